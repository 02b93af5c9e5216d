package dev.xop.frontend.ast;

import dev.xop.ir.source.Span;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the comma-separated parts of {@code x[...]}. */
public sealed interface Subscript {
    record Item(Expr value) implements Subscript {}

    record Slice(
            Span span,
            @Nullable Expr start,
            @Nullable Expr stop,
            @Nullable Expr step) implements Subscript {}

    record Ellipsis(Span span) implements Subscript {}

    /** The expressions in this subscript, in order. */
    default List<Expr> parts() {
        if (this instanceof Slice slice) {
            return Stream.of(slice.start(), slice.stop(), slice.step())
                    .filter(Objects::nonNull)
                    .toList();
        }
        return this instanceof Item item ? List.of(item.value()) : List.of();
    }
}
