package dev.xop.benchmark;

import dev.xop.api.CompiledOp;
import dev.xop.api.Options;
import dev.xop.api.Source;
import dev.xop.api.Xop;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** For {@code tools/benchmarks/compile_time.py}: the median time from a file to its modules' text in a warm JVM. */
public final class WarmCompile {
    private static final int WARM_UP_ROUNDS = 300;
    private static final int TIMED_ROUNDS = 101;

    private WarmCompile() {}

    public static void main(String[] arguments) {
        List<Path> files = Arrays.stream(arguments)
                .map(Path::of)
                .filter(file ->
                        Xop.compile(Source.file(file), Options.defaults()).succeeded())
                .toList();
        for (int i = 0; i < WARM_UP_ROUNDS; i++) {
            files.forEach(WarmCompile::milliseconds);
        }
        System.out.println("| File | Warm compile |\n|---|---|");
        for (Path file : files) {
            double[] times = IntStream.range(0, TIMED_ROUNDS)
                    .mapToDouble(i -> milliseconds(file))
                    .sorted()
                    .toArray();
            System.out.printf(Locale.ROOT, "| %s | %.1f ms |%n", file.getFileName(), times[TIMED_ROUNDS / 2]);
        }
    }

    private static double milliseconds(Path file) {
        long start = System.nanoTime();
        Xop.compile(Source.file(file), Options.defaults()).ops().forEach(CompiledOp::stableHlo);
        return (System.nanoTime() - start) / 1e6;
    }
}
