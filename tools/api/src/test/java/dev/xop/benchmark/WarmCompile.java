package dev.xop.benchmark;

import dev.xop.api.CompiledOp;
import dev.xop.api.Options;
import dev.xop.api.Source;
import dev.xop.api.Xop;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** For {@code tools/benchmarks/compile_time.py}: the median time from a file to its modules' text in a warm JVM. */
public final class WarmCompile {
    private static final int WARM_UP_ROUNDS = 300;
    private static final int TIMED_ROUNDS = 101;
    private static final Pattern SIZE_TO_BIND = Pattern.compile("-D (\\w+)=SIZE");

    private record Job(Source source, Options options) {
        /** Vectors and vocabularies are many, so that selection is planned in earnest; other sizes are 64. */
        static Job of(String file) {
            Source source = Source.file(Path.of(file));
            Options options = Options.defaults();
            Matcher size = SIZE_TO_BIND.matcher(
                    Xop.compile(source, options).diagnostics().toString());
            while (size.find()) {
                options = options.withDefine(size.group(1), size.group(1).matches("[NV]") ? 262144 : 64);
            }
            return new Job(source, options);
        }

        double milliseconds() {
            long start = System.nanoTime();
            Xop.compile(source, options).ops().forEach(CompiledOp::stableHlo);
            return (System.nanoTime() - start) / 1e6;
        }
    }

    private WarmCompile() {}

    public static void main(String[] files) {
        List<Job> jobs = Arrays.stream(files).map(Job::of).toList();
        for (int i = 0; i < WARM_UP_ROUNDS; i++) {
            jobs.forEach(Job::milliseconds);
        }
        System.out.println("| File | Warm compile |\n|---|---|");
        for (Job job : jobs) {
            double[] times = IntStream.range(0, TIMED_ROUNDS)
                    .mapToDouble(i -> job.milliseconds())
                    .sorted()
                    .toArray();
            System.out.printf(
                    Locale.ROOT, "| %s | %.1f ms |%n", job.source().path().getFileName(), times[TIMED_ROUNDS / 2]);
        }
    }
}
