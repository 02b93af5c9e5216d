package dev.xop.frontend.ast;

import dev.xop.ir.source.Span;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A written type, such as {@code f32[..., N over chips, 2 * D]}; a scalar has no axes. */
public record Annotation(Span span, Name element, List<Axis> axes) {
    /** One axis, or with no size, the {@code ...}. */
    public record Axis(
            Span span, @Nullable Expr size, @Nullable Name mesh) {}

    /** Whether it starts with {@code ...}, the only place where the parser lets that stand. */
    public boolean hasLeadingAxes() {
        return !axes.isEmpty() && axes.get(0).size() == null;
    }

    /** The sizes that are just a name, which an argument can bind. */
    public List<Name> bareSizes() {
        return axes.stream()
                .flatMap(axis -> axis.size() instanceof Expr.Variable name ? Stream.of(name.asName()) : Stream.empty())
                .toList();
    }

    /** The element type's name, then {@link #bareSizes}. */
    public List<Name> bareNames() {
        return Stream.concat(Stream.of(element), bareSizes().stream()).toList();
    }

    /** The axes after the {@code ...}, or all of them. */
    public List<Axis> sizedAxes() {
        return hasLeadingAxes() ? axes.subList(1, axes.size()) : axes;
    }
}
