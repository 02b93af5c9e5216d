package dev.xop.maven;

import dev.xop.api.Compilation;
import dev.xop.api.CompiledOp;
import dev.xop.api.Options;
import dev.xop.api.Source;
import dev.xop.api.Xop;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Compiles one source at a time to the files that it yields, without writing them. */
record SourceCompiler(Path sourceRoot, Path outputRoot, Options options, List<Variant> variants, Problems problems) {
    /** What one source yields, and what that depends on. */
    static final class Product {
        final Map<Path, String> outputs = new LinkedHashMap<>();
        final Set<Path> inputs = new TreeSet<>();
        final Set<String> ops = new TreeSet<>();
        final Set<String> usedDefines = new TreeSet<>();
    }

    /** All that decides the outputs, other than the files read. */
    String settings() {
        return Xop.version() + " " + sourceRoot + " " + outputRoot + " " + options + " " + variants + " "
                + problems.warningsAsErrors();
    }

    Product compile(Path file) {
        Product product = new Product();
        Source source = Source.file(file);
        product.ops.addAll(Xop.opNames(source));
        if (variants.stream().noneMatch(variant -> product.ops.contains(variant.op))) {
            add(file, "", Xop.compile(source, options), product);
            return product;
        }
        for (String op : product.ops) {
            List<Variant> ofOp =
                    variants.stream().filter(variant -> variant.op.equals(op)).toList();
            if (ofOp.isEmpty()) {
                add(file, "", Xop.compile(source, options.withOp(op)), product);
            }
            for (Variant variant : ofOp) {
                Options varied = XopMojo.withDefines(options.withOp(op), variant.defines);
                add(file, "-" + variant.name, Xop.compile(source, varied), product);
            }
        }
        return product;
    }

    private void add(Path file, String suffix, Compilation compilation, Product product) {
        product.inputs.addAll(compilation.filesRead());
        product.inputs.addAll(compilation.filesMissed());
        product.usedDefines.addAll(compilation.usedDefines());
        // A define that this source ignores may serve another, so the whole build judges that.
        compilation.diagnostics().stream()
                .filter(diagnostic -> !diagnostic.code().equals("unused-define"))
                .forEach(problems::report);
        if (!compilation.succeeded()) {
            return;
        }
        Path mirrored = outputRoot.resolve(sourceRoot.relativize(file));
        for (CompiledOp op : compilation.ops()) {
            String module = op.name() + suffix + ".mlir";
            if (product.outputs.put(mirrored.resolveSibling(module), op.stableHlo()) != null) {
                problems.error("two variants are both written to " + module);
            }
            product.outputs.put(mirrored.resolveSibling(op.name() + suffix + ".json"), op.manifest(module));
        }
    }
}
