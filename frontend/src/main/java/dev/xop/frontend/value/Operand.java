package dev.xop.frontend.value;

import dev.xop.frontend.diagnostic.CompileError;
import dev.xop.frontend.diagnostic.ErrorKind;
import dev.xop.ir.graph.Value;
import dev.xop.ir.source.Span;

/** A value with the expression that gave it, at which errors about it point. */
public record Operand(Datum datum, Span span) {
    /** Another value at the same place, such as one of this sequence's items. */
    public Operand with(Datum other) {
        return new Operand(other, span);
    }

    public Operand with(Value tensor) {
        return with(Datum.of(tensor));
    }

    public CompileError error(ErrorKind kind, String message) {
        return new CompileError(kind, span, message);
    }

    /** The error for a value of the wrong kind, where {@code wanted} is a phrase such as "an integer". */
    public CompileError expected(String wanted) {
        return error(ErrorKind.WRONG_KIND, "expected " + wanted + ", found " + datum.describe());
    }

    /** The expression as a suggested repair quotes it. */
    public String source() {
        String text = span.text();
        return text.isEmpty() || text.length() > 40 || text.contains("\n") ? "..." : text;
    }
}
