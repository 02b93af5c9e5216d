package dev.xop.api;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * How one test went. A file that does not compile counts as one failed test.
 *
 * @param diagnostics why it failed, and any warnings
 */
public record TestResult(Path file, String title, Duration time, List<Diagnostic> diagnostics) {
    public TestResult {
        diagnostics = List.copyOf(diagnostics);
    }

    public boolean passed() {
        return diagnostics.stream().noneMatch(Diagnostic::isError);
    }
}
