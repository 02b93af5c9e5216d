package dev.xop.frontend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xop.frontend.ast.Declaration;
import dev.xop.frontend.diagnostic.Diagnostic;
import dev.xop.frontend.diagnostic.Renderer;
import dev.xop.frontend.format.Formatter;
import dev.xop.frontend.syntax.DeepStack;
import dev.xop.frontend.syntax.Parser;
import dev.xop.ir.graph.Program;
import dev.xop.ir.graph.Verifier;
import dev.xop.ir.source.SourceFile;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Whatever is done to a valid program, the outcome is programs that verify or diagnostics that have a place. For a
 * longer run, set {@code XOP_FUZZ_INPUTS}, and {@code XOP_FUZZ_SEED} for other inputs.
 */
class FuzzTest {
    private static final int INPUTS = Integer.parseInt(System.getenv().getOrDefault("XOP_FUZZ_INPUTS", "3000"));
    private static final long SEED = Long.parseLong(System.getenv().getOrDefault("XOP_FUZZ_SEED", "1"));
    private static final Pattern SIZE_NAME = Pattern.compile("\\b[A-SU-Z]\\b");

    private int compiled;
    private int unparsed;
    private int refused;

    @Test
    void everyOutcomeIsAProgramOrADiagnostic() {
        List<String> seeds =
                Corpus.programs().stream().flatMap(FuzzTest::pieces).toList();
        Map<String, String> crashes = new TreeMap<>();
        for (int i = 0; i < INPUTS; i++) {
            Random random = new Random(new SplittableRandom(SEED * 1_000_000_007L + i).nextLong());
            Mutator mutator = new Mutator(random);
            String text = mutator.mutate(mutator.oneOf(seeds));
            while (random.nextInt(3) == 0) {
                text = mutator.mutate(text);
            }
            String input = text;
            try {
                DeepStack.run(() -> attempt(input, random));
            } catch (RuntimeException | StackOverflowError | AssertionError crash) {
                String place = Arrays.stream(crash.getStackTrace())
                        .map(Object::toString)
                        .filter(frame -> frame.contains("xop.frontend"))
                        .findFirst()
                        .orElse("");
                crashes.merge(place, crash + "\n" + input, (a, b) -> a.length() <= b.length() ? a : b);
            }
        }
        assertThat(crashes).isEmpty();
        assertThat(List.of(compiled, unparsed, refused)).allMatch(count -> count > INPUTS / 20);
    }

    /** Each op or test of a file, with the declarations that it names. Small inputs make for many. */
    private static Stream<String> pieces(SourceFile file) {
        List<Declaration> all = Parser.parse(file).declarations();
        return all.stream()
                .filter(root -> root instanceof Declaration.Test
                        || (root instanceof Declaration.Function function && function.isOp()))
                .map(root -> withDependencies(root.span().text(), all))
                // A mutant of a program that reaches a limit would take a second to reach it again.
                .filter(text -> !text.contains("forever"));
    }

    private static String withDependencies(String text, List<Declaration> all) {
        Set<String> words = new HashSet<>(List.of(text.split("\\W+")));
        return all.stream()
                .filter(other -> other instanceof Declaration.Named named
                        && words.contains(named.name().text()))
                .map(other -> other.span().text())
                .filter(other -> !text.contains(other))
                .findFirst()
                .map(other -> withDependencies(other + "\n" + text, all))
                .orElse(text);
    }

    private void attempt(String text, Random random) {
        Map<String, String> sizes = new HashMap<>(Map.of("T", random.nextBoolean() ? "f32" : "i8"));
        SIZE_NAME.matcher(text).results().forEach(name -> sizes.put(name.group(), "" + random.nextInt(9)));
        Set<String> dynamic = random.nextInt(4) == 0 ? Set.of("B", "N", "R") : Set.of();
        Unit unit = Folder.of(text).open(new Settings(sizes, List.of(), dynamic));
        boolean parses = Formatter.format(unit.scope().file()).errors().isEmpty();
        if (random.nextInt(4) == 0) {
            unit.analyse(Listener.NONE);
        }
        unit.check();
        for (OpSignature op : unit.ops()) {
            Optional<Program> program = unit.compile(op.name());
            program.ifPresent(Verifier::verify);
            assertThat(program.isPresent() || unit.hasErrors()).isTrue();
        }
        for (Diagnostic found : unit.diagnostics()) {
            assertThat(Renderer.render(found, false))
                    .matches("(?s)(main\\.xop|-D \\w+):\\d+:\\d+: (error|warning): .*");
            assertThat(found.message()).doesNotContain(" null", "dev.xop", "expected ,");
        }
        unparsed += parses ? 0 : 1;
        refused += parses && unit.hasErrors() ? 1 : 0;
        compiled += unit.hasErrors() ? 0 : 1;
    }
}
