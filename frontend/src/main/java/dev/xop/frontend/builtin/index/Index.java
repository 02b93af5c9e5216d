package dev.xop.frontend.builtin.index;

import dev.xop.frontend.value.Operand;
import dev.xop.ir.source.Span;
import org.jspecify.annotations.Nullable;

/** One of the things between the commas of {@code x[...]}. */
public sealed interface Index {
    Span span();

    /** An expression: an integer, an integer tensor or {@code none}. */
    record Item(Operand operand) implements Index {
        @Override
        public Span span() {
            return operand.span();
        }
    }

    /** {@code start:stop:step}. */
    record Slice(
            @Nullable Operand start,
            @Nullable Operand stop,
            @Nullable Operand step,
            Span span) implements Index {}

    /** {@code ...}, which stands for as many whole axes as are left over. */
    record Ellipsis(Span span) implements Index {}
}
