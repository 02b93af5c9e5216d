package dev.xop.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.xop.api.Backend;
import dev.xop.api.Diagnostic;
import dev.xop.api.Options;
import dev.xop.api.Runner;
import dev.xop.api.Source;
import dev.xop.api.Target;
import dev.xop.api.TestResult;
import dev.xop.driver.files.SourceTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs the tests in {@code testdata} on every backend, plainly lowered and optimised. */
class TestdataTest {
    private static final Path TESTDATA = Path.of(System.getProperty("xop.root"), "testdata");
    private static final List<String> LOWERED_DIFFERENTLY = List.of("edge-cases", "reductions", "selection", "tiles");
    private static final int WORKERS = Math.min(4, Runtime.getRuntime().availableProcessors());

    private record Outcome(Options options, TestResult result) {
        String key() {
            return TESTDATA.relativize(result.file()).toString().replace('\\', '/') + " | " + result.title();
        }

        String name() {
            return key() + " (" + options.target() + ", " + (options.optimises() ? "-O1" : "-O0")
                    + (options.dynamicSizes().isEmpty() ? ")" : ", dynamic)");
        }
    }

    @TestFactory
    List<DynamicTest> builtin() throws Exception {
        return on(Backend.BUILTIN, plain(Target.CPU), optimised(Target.CPU));
    }

    @TestFactory
    @Tag("python")
    List<DynamicTest> xla() throws Exception {
        return on(Backend.XLA, plain(Target.CPU), optimised(Target.CPU), optimised(Target.GPU), optimised(Target.TPU));
    }

    @TestFactory
    @Tag("python")
    List<DynamicTest> reference() throws Exception {
        return on(Backend.REFERENCE, plain(Target.CPU), optimised(Target.CPU));
    }

    @TestFactory
    @Tag("python")
    List<DynamicTest> iree() throws Exception {
        return on(Backend.IREE, plain(Target.IREE), optimised(Target.IREE));
    }

    private static Options optimised(Target target) {
        return Options.defaults().withTarget(target);
    }

    private static Options plain(Target target) {
        return optimised(target).withOptimisation(false);
    }

    private static List<DynamicTest> on(Backend backend, Options... configurations) throws Exception {
        Map<String, String> unsupported = unsupported(backend);
        Set<String> failing = new HashSet<>();
        List<DynamicTest> tests = new ArrayList<>();
        for (Outcome outcome : outcomes(backend, configurations)) {
            if (!outcome.result().passed()) {
                failing.add(outcome.key());
            }
            tests.add(DynamicTest.dynamicTest(outcome.name(), () -> {
                if (!outcome.result().passed() && unsupported.containsKey(outcome.key())) {
                    abort(unsupported.get(outcome.key()));
                }
                assertThat(outcome.result().diagnostics())
                        .as(backend + ": " + outcome.name())
                        .noneMatch(Diagnostic::isError);
            }));
        }
        assertThat(tests).isNotEmpty();
        tests.add(DynamicTest.dynamicTest(
                "unsupported.txt lists only what fails",
                () -> assertThat(unsupported.keySet())
                        .as(backend + " in unsupported.txt")
                        .allMatch(failing::contains)));
        return tests;
    }

    /** Each worker keeps one backend process, and takes a file at a time so that it can reuse a compiled module. */
    private static List<Outcome> outcomes(Backend backend, Options... configurations) throws Exception {
        Queue<Path> files = new ConcurrentLinkedQueue<>(
                SourceTree.files(List.of(TESTDATA.resolve("tests"), TESTDATA.resolve("examples"))));
        Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();
        Callable<Void> worker = () -> {
            try (Runner runner = Runner.open(backend)) {
                for (Path file = files.poll(); file != null; file = files.poll()) {
                    for (Options options : variations(file, configurations)) {
                        runner.test(
                                List.of(Source.file(file)),
                                options,
                                title -> true,
                                result -> outcomes.add(new Outcome(options, result)));
                    }
                }
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(WORKERS);
        try {
            for (Future<Void> done : threads.invokeAll(Collections.nCopies(WORKERS, worker))) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
        return outcomes.stream().sorted(Comparator.comparing(Outcome::name)).toList();
    }

    /** The tests of dynamic sizes leave {@code B} open. The examples do so in one more optimised run. */
    private static List<Options> variations(Path file, Options... configurations) {
        if (file.startsWith(TESTDATA.resolve("tests/dynamic"))) {
            return Stream.of(configurations)
                    .map(options -> options.withDynamicSize("B"))
                    .toList();
        }
        List<Options> variations = new ArrayList<>(List.of(configurations));
        // IREE compiles slowly, so it gets the plain lowering only where that is another algorithm.
        if (LOWERED_DIFFERENTLY.stream()
                .noneMatch(folder -> file.startsWith(TESTDATA.resolve("tests").resolve(folder)))) {
            variations.removeIf(options -> options.target() == Target.IREE && !options.optimises());
        }
        if (file.startsWith(TESTDATA.resolve("examples"))) {
            variations.add(variations.stream()
                    .filter(Options::optimises)
                    .findFirst()
                    .orElseThrow()
                    .withDynamicSize("B"));
        }
        return variations;
    }

    /** The reasons, by file and title. */
    private static Map<String, String> unsupported(Backend backend) throws IOException {
        return Files.readAllLines(TESTDATA.resolve("unsupported.txt")).stream()
                .map(line -> line.split(" +\\| +"))
                .filter(fields ->
                        List.of(fields[0].split(" +")).contains(backend.toString()) && !fields[0].startsWith("#"))
                .collect(Collectors.toMap(fields -> fields[1] + " | " + fields[2], fields -> fields[3]));
    }
}
