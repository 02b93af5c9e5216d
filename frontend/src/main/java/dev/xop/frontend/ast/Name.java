package dev.xop.frontend.ast;

import dev.xop.ir.source.Span;

/** A name where it is declared or bound. */
public record Name(Span span, String text) {
    /** Whether this is {@code _}, which binds nothing. */
    public boolean isWildcard() {
        return text.equals("_");
    }
}
