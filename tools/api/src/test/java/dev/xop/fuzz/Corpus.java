package dev.xop.fuzz;

import dev.xop.frontend.syntax.Parser;
import dev.xop.ir.source.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The programs in {@code testdata}, as seeds for tests that vary them. */
final class Corpus {
    static final Path TESTDATA = Path.of(System.getProperty("xop.root"), "testdata");

    private Corpus() {}

    /** Those that parse. */
    static List<SourceFile> programs() {
        try (Stream<Path> files = Files.walk(TESTDATA)) {
            List<SourceFile> programs = new ArrayList<>();
            for (Path path : files.filter(file -> file.toString().endsWith(".xop"))
                    .sorted()
                    .toList()) {
                String text = new String(Files.readAllBytes(path), StandardCharsets.UTF_8);
                programs.add(new SourceFile(TESTDATA.relativize(path).toString(), text));
            }
            return programs.stream()
                    .filter(file -> Parser.parse(file).errors().isEmpty())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
