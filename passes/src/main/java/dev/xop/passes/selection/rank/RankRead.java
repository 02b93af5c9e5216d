package dev.xop.passes.selection.rank;

import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Constant;
import dev.xop.ir.op.core.Convert;
import dev.xop.ir.op.core.DynamicSlice;
import dev.xop.ir.op.core.Gather;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Slice;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.Unary;
import dev.xop.passes.keys.Order;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.TensorType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A slice or a gather that reads a few places along a sorted axis. */
record RankRead(Node node, int axis) {
    private static final long MOST_RANKS = 8;

    static Optional<RankRead> of(Node node, int axis) {
        Op op = node.op();
        boolean few = (op instanceof Slice slice
                        && slice.ranges().get(axis).isStatic()
                        && slice.ranges().get(axis).size().constant() <= MOST_RANKS)
                || (op instanceof Gather gather
                        && gather.axes().contains(axis)
                        && gather.window().dim(axis).is(1))
                || (op instanceof DynamicSlice window
                        && window.window().dim(axis).is(1));
        return few && !node.result().shape().isEmpty() ? Optional.of(new RankRead(node, axis)) : Optional.empty();
    }

    /** How many elements it reads of each row. */
    double searches() {
        Dim rows = node.operand(0).shape().without(List.of(axis)).elements();
        Dim read = node.result().shape().elements();
        return rows.isConstant() && read.isConstant()
                ? (double) read.constant() / rows.constant()
                : read.dividedBy(rows)
                        .filter(Dim::isConstant)
                        .map(each -> (double) each.constant())
                        .orElse(Double.POSITIVE_INFINITY);
    }

    /** What a read gives, and the keys that it has found. */
    record Found(Value result, List<Value> keys) {}

    /** Whether each place that it reads is the one that another read does, or the next, as the two sides of a quantile are. */
    boolean follows(RankRead earlier) {
        if (node.op() instanceof Slice slice && earlier.node.op() instanceof Slice before) {
            Range range = before.ranges().get(axis);
            return slice.ranges()
                    .equals(Lists.with(
                            before.ranges(), axis, new Range(range.start().plus(1), range.size(), range.stride())));
        }
        return node.op() instanceof Gather gather
                && gather.axes().size() == 1
                && gather.equals(earlier.node.op())
                && isSameOrNext(earlier.node.operand(1), node.operand(1));
    }

    /** For constants, and for a floor and a ceiling that are then clipped and cast alike. */
    private static boolean isSameOrNext(Value low, Value high) {
        if (!low.type().equals(high.type())) {
            return false;
        }
        if (low.op() instanceof Constant first && high.op() instanceof Constant second) {
            return low.dtype().isSigned()
                    && IntStream.range(0, first.value().size())
                            .allMatch(i -> areNeighbours(
                                    first.value().word(i), second.value().word(i)));
        }
        if (low.op() instanceof Splat first && high.op() instanceof Splat second) {
            return low.dtype().isSigned()
                    && areNeighbours(first.value().word(), second.value().word());
        }
        if (low.op().equals(new Unary(Unary.Kind.FLOOR)) && high.op().equals(new Unary(Unary.Kind.CEIL))) {
            return low.operand(0).equals(high.operand(0));
        }
        Op op = low.op();
        boolean clips = op instanceof Binary binary
                && (binary.kind() == Binary.Kind.MINIMUM || binary.kind() == Binary.Kind.MAXIMUM);
        boolean keeps = op instanceof Reshape
                || op instanceof Broadcast
                || (op instanceof Convert
                        && low.dtype().isSigned()
                        && low.dtype().bits() >= low.operand(0).dtype().bits());
        if (!op.equals(high.op()) || !(clips || keeps)) {
            return false;
        }
        int side = clips && low.operand(0).equals(high.operand(0)) ? 1 : 0;
        return (keeps || low.operand(1 - side).equals(high.operand(1 - side)))
                && isSameOrNext(low.operand(side), high.operand(side));
    }

    private static boolean areNeighbours(long low, long high) {
        return low == high || (low < high && low + 1 == high);
    }

    /**
     * Builds it from the sort's operand {@code x} and from what is read, which is in the order of {@code x}. After a read that it {@link #follows},
     * one pass takes the place of a search.
     */
    Found build(Rewriter b, Value x, Order order, Value source, Optional<Found> earlier) {
        Value rows = wholeRows(b, x);
        int place = node.op() instanceof Gather gather
                ? node.operand(1).rank()
                        - 1
                        + x.shape().otherAxes(stillCollapsed(gather)).indexOf(axis)
                : axis;
        KeySearch search = KeySearch.of(b, rows, place, order);
        List<Value> ranks = ranks(b, new TensorType(search.index(), search.rows()));
        List<Value> keys =
                earlier.map(found -> search.keysAfter(found.keys(), ranks)).orElseGet(() -> search.keysAt(ranks));
        List<Value> read = source.equals(x)
                ? search.elements(rows, order, ranks, keys)
                : byIndex(search, ranks, keys, wholeRows(b, source));
        return new Found(b.reshape(b.stack(read, place), node.result().shape()), keys);
    }

    private static List<Value> byIndex(KeySearch search, List<Value> ranks, List<Value> keys, Value source) {
        return Lists.generate(
                ranks.size(),
                i -> search.take(search.b(), source, search.indexAt(search.b(), ranks.get(i), keys.get(i))));
    }

    /** The same read, but of the whole axis. A start along that is then clamped to 0. */
    private Value wholeRows(Rewriter b, Value x) {
        Op op = node.op() instanceof Gather gather
                ? new Gather(gather.axes(), gather.window().with(axis, x.dim(axis)), stillCollapsed(gather))
                : node.op().resized(axis, x.dim(axis));
        return b.addAll(op, Lists.with(b.get(node.operands()), 0, x)).get(0);
    }

    private List<Integer> stillCollapsed(Gather gather) {
        return gather.collapsed().stream().filter(each -> each != axis).toList();
    }

    private List<Value> ranks(Rewriter b, TensorType type) {
        if (node.op() instanceof Slice slice) {
            Range range = slice.ranges().get(axis);
            return Lists.generate(
                    (int) range.size().constant(),
                    i -> b.splat(type, range.start().constant() + i * range.stride()));
        }
        Value start = node.op() instanceof Gather gather
                ? b.sliceAt(
                        b.get(node.operand(1)),
                        node.operand(1).rank() - 1,
                        gather.axes().indexOf(axis))
                : b.get(node.operand(1 + axis));
        Term clamped = new Term(b, start)
                .apply(Binary.Kind.MAXIMUM, 0)
                .apply(Binary.Kind.MINIMUM, node.operand(0).size(axis) - 1);
        return List.of(b.broadcast(
                clamped.as(type.dtype()).value(), type.shape(), start.shape().axes()));
    }
}
