package dev.xop.frontend.diagnostic;

import dev.xop.ir.source.Span;
import java.util.Collection;

/**
 * Abandons the statement being elaborated. The evaluator catches it, adds the chain of calls and goes on, so none
 * leaves the frontend. Written as {@code throw new CompileError(kind, span, message).help(repair)}.
 */
public final class CompileError extends RuntimeException {
    private final Diagnostic diagnostic;

    public CompileError(ErrorKind kind, Span span, String message) {
        this(Diagnostic.of(kind, span, message));
    }

    public CompileError(Diagnostic diagnostic) {
        super(diagnostic.message(), null, false, false);
        this.diagnostic = diagnostic;
    }

    public Diagnostic diagnostic() {
        return diagnostic;
    }

    public CompileError label(Span place, String text) {
        return new CompileError(diagnostic.withLabel(place, text));
    }

    public CompileError note(String text) {
        return new CompileError(diagnostic.withNote(text));
    }

    public CompileError help(String text) {
        return new CompileError(diagnostic.withHelp(text));
    }

    /** Offers the candidate that {@code written} most likely misspells, if there is one. */
    public CompileError suggest(String written, Collection<String> candidates) {
        return Spelling.closest(written, candidates)
                .map(name -> help("did you mean `" + name + "`?"))
                .orElse(this);
    }
}
