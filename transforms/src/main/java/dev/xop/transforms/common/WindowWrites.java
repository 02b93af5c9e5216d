package dev.xop.transforms.common;

import dev.xop.ir.build.Builder;
import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Gather;
import dev.xop.tensor.type.Shape;
import java.util.List;
import java.util.Optional;

/** Writes where a {@link Gather} reads. Its starts are clamped and its windows may be wide, and a {@link Scatter} has neither. */
public final class WindowWrites {
    private WindowWrites() {}

    /** The updates have the type of what {@code gather} gives. */
    public static Value of(
            Builder b, Gather gather, Value target, Value indices, Value updates, Optional<Combiner> combiner) {
        Shape window = gather.window();
        Shape places = indices.shape().range(0, indices.rank() - 1);
        List<Integer> indexed = window.axes().stream()
                .filter(axis ->
                        gather.axes().contains(axis) || !window.dim(axis).equals(target.dim(axis)))
                .toList();
        List<Integer> wide = window.withoutUnits(indexed);
        List<Integer> whole = window.otherAxes(indexed);
        Shape grid = places.concat(window.select(wide));

        List<Value> coordinates = Lists.map(indexed, axis -> {
            Term start = new Term(
                    b,
                    gather.axes().contains(axis)
                            ? b.broadcast(start(b, gather, target, indices, axis), grid, places.axes())
                            : b.splat(indices.type().with(grid), 0));
            return (wide.contains(axis)
                            ? start.plus(start.with(b.iota(indices.dtype(), grid, places.rank() + wide.indexOf(axis))))
                            : start)
                    .value();
        });
        List<Integer> order =
                Lists.join(places.axes(), Lists.map(Lists.join(indexed, whole), axis -> places.rank() + axis));
        Value ordered = b.transpose(b.reshape(updates, places.concat(window)), order);
        return b.scatter(target, indexed, coordinates, b.reshape(ordered, grid.concat(window.select(whole))), combiner);
    }

    private static Value start(Builder b, Gather gather, Value target, Value indices, int axis) {
        Term start = new Term(b, coordinate(b, indices, gather.axes().indexOf(axis)));
        Value last = b.size(target.dim(axis).minus(gather.window().dim(axis)), indices.dtype());
        return start.minimum(start.with(b.broadcast(last, start.value().shape())))
                .maximum(start.filled(0))
                .value();
    }

    /** One of the coordinates that the last axis of some indices holds. */
    public static Value coordinate(Builder b, Value indices, int which) {
        int last = indices.rank() - 1;
        return b.reshape(
                b.slice(indices, last, Range.of(which, 1)), indices.shape().range(0, last));
    }
}
