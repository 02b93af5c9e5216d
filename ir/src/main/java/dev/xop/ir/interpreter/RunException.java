package dev.xop.ir.interpreter;

import dev.xop.ir.source.Span;

/** A run that cannot go on, through no fault of the compiler: it needs too much memory, or its sizes do not fit the program. */
public final class RunException extends RuntimeException {
    private final Span span;

    RunException(Span span, String message) {
        super(message);
        this.span = span;
    }

    /** The place of the op that failed. */
    public Span span() {
        return span;
    }
}
