package dev.xop.api;

import dev.xop.frontend.diagnostic.CompileError;
import java.util.List;
import java.util.stream.Collectors;

/** A mistake in a program, its inputs or the set-up of a backend. Any other exception is a bug in xop or its caller. */
public final class XopException extends RuntimeException {
    private final List<Diagnostic> diagnostics;

    XopException(List<Diagnostic> diagnostics) {
        super(diagnostics.stream()
                .map(Diagnostic::toString)
                .collect(Collectors.joining())
                .stripTrailing());
        this.diagnostics = List.copyOf(diagnostics);
    }

    static XopException of(CompileError error) {
        return new XopException(List.of(new Diagnostic(error.diagnostic())));
    }

    /** At least one error, and any warnings. */
    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
