package dev.xop.passes.sums;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Parameter;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Compare;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Trait;
import dev.xop.passes.workaround.algebra.Opaque;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import java.util.List;

/**
 * A running sum of floats that never steps against its terms, and stays level at a zero.
 *
 * <p>Neighbours are summed in sequence, then the totals of neighbouring groups, and so on up. Each level adds its carry to the finished level inside
 * it. A group then starts exactly where the one before it ended, which a scan that passes its carries down does not, after rounding.
 */
public record OrderedScan(Rewriter b, int axis, int width) {
    public Value inclusive(Value x) {
        long n = x.size(axis);
        // A product would be fused into the additions of one reader and not of the other.
        Value terms = x.op() instanceof Parameter ? x : Opaque.selected(b, x);
        Value groups = grouped(terms);
        Value sums = withinGroups(groups, true);
        Shape shape = sums.shape();
        Value level = groups;
        for (long span = 1; level.size(axis) > 1; span *= width) {
            level = grouped(Opaque.stored(b, totals(level)));
            Value carries = flattened(Opaque.stored(b, withinGroups(level, false)));
            sums = b.binary(
                    Binary.Kind.ADD,
                    b.broadcast(repeated(carries, span, shape.size(axis)), shape, shape.otherAxes(List.of(axis + 1))),
                    sums);
        }
        // XLA would move the reshape up through the additions, and index by division.
        return b.slice(
                flattened(b.target().has(Trait.FREE_BARRIERS) ? b.add(new Barrier(), sums) : sums),
                axis,
                Range.of(0, n));
    }

    /** The axis becomes two: the group, then the place within it. Zeros fill the last group. */
    private Value grouped(Value x) {
        long n = x.size(axis);
        long size = Math.min(width, n);
        long count = (n - 1) / size + 1;
        return b.reshape(
                b.pad(x, axis, new Edge(0, count * size - n), b.splat(x.type().element(), 0)),
                x.shape().splitting(axis, count, size));
    }

    private Value flattened(Value groups) {
        return b.reshape(
                groups,
                groups.shape().without(List.of(axis + 1)).with(axis, groups.size(axis) * groups.size(axis + 1)));
    }

    private List<Value> members(Value groups) {
        return Lists.generate((int) groups.size(axis + 1), i -> b.sliceAt(groups, axis + 1, i));
    }

    private Value totals(Value groups) {
        return inSequence(members(groups));
    }

    /** Each member is added to the places from its own on, or after its own. That runs on vectors, where joining the sums would not. */
    private Value withinGroups(Value groups, boolean inclusive) {
        Shape shape = groups.shape();
        Value place = b.iota(DType.I32, shape, axis + 1);
        List<Value> members = members(groups);
        return inSequence(Lists.generate(
                members.size(),
                i -> b.select(
                        b.compare(inclusive ? Compare.Kind.GE : Compare.Kind.GT, place, i),
                        b.broadcast(members.get(i), shape, shape.otherAxes(List.of(axis + 1))),
                        b.like(groups, 0))));
    }

    private Value inSequence(List<Value> terms) {
        return terms.stream()
                .reduce((sum, term) -> b.binary(Binary.Kind.ADD, sum, term))
                .orElseThrow();
    }

    /** Each element {@code times} over, cut to a length. */
    private Value repeated(Value x, long times, long length) {
        Shape shape = x.shape().inserting(axis + 1, Dim.of(times));
        return b.slice(flattened(b.broadcast(x, shape, shape.otherAxes(List.of(axis + 1)))), axis, Range.of(0, length));
    }
}
