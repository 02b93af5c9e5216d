package dev.xop.passes.selection.emit;

import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.passes.keys.Order;
import dev.xop.passes.keys.PackedKeys;
import dev.xop.passes.keys.Ranking;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.selection.plan.BestPlan;
import dev.xop.passes.target.Tuning;
import dev.xop.passes.tune.Slices;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.Words;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.TensorType;
import java.util.List;

/** Builds a {@link BestPlan}: the best element along an axis, and its index. */
public record BestIndex(Rewriter b, Value x, int axis, Order order) {
    private static final int REPEATED_STEPS = 3;

    /** The element and its index, without the axis. */
    public List<Value> withElement(BestPlan plan) {
        if (plan instanceof BestPlan.Carried) {
            b.chose(plan.getClass());
            return paired(List.of(order.keys(b, x), x)).subList(1, 3);
        }
        if (plan instanceof BestPlan.Unrolled) {
            b.chose(plan.getClass());
            return unrolled();
        }
        Value index = build(plan);
        return List.of(
                b.reshape(Rows.take(b, x, axis, b.reshape(index, x.shape().with(axis, 1))), index.shape()), index);
    }

    private Value build(BestPlan plan) {
        b.chose(plan.getClass());
        if (plan instanceof BestPlan.BestBlock two) {
            BlockedAxis blocks = new BlockedAxis(b, x, two.width());
            return within(blocks, new BestIndex(b, blocks.maxima(order), axis, Order.LARGEST).build(two.among()));
        }
        if (plan instanceof BestPlan.FusedBlocks fused) {
            return within(new BlockedAxis(b, x, fused.width()), bestBlock(fused));
        }

        Value keys = order.keys(b, x);
        return plan instanceof BestPlan.Paired
                ? paired(List.of(keys)).get(1)
                : plan instanceof BestPlan.Packed ? packed(keys) : twoPasses(keys);
    }

    /** The best of some tensors by the first, and its index. */
    private List<Value> paired(List<Value> tensors) {
        Tuning.Reducing tuning = b.tuning().reducing();
        Value keys = tensors.get(0);
        // Along a short axis, only a loop that LLVM unrolls whole runs on vectors.
        // A producer makes the loop too long for that.
        boolean halves = Slices.repay(b, keys)
                && keys.size(axis) <= b.tuning().selecting().carriedAxis()
                && x.op() instanceof Elementwise
                && 2 * keys.size(axis) > 3 * tuning.plainColumn();
        if (!halves) {
            return inOneLoop(tensors);
        }
        long n = keys.size(axis);
        List<Value> first = inOneLoop(Lists.map(tensors, tensor -> b.slice(tensor, axis, Range.of(0, n / 2))));
        List<Value> second = inOneLoop(Lists.map(tensors, tensor -> b.slice(tensor, axis, Range.of(n / 2, n - n / 2))));
        List<Value> later =
                Lists.with(second, tensors.size(), b.binary(Binary.Kind.ADD, second.get(tensors.size()), n / 2));
        Value beats = b.compare(Compare.Kind.GT, later.get(0), first.get(0));
        return Lists.generate(first.size(), i -> b.select(beats, later.get(i), first.get(i)));
    }

    private List<Value> inOneLoop(List<Value> tensors) {
        Ranking ranking = Ranking.byKey(b, Order.LARGEST);
        List<Value> indexed = ranking.indexed(tensors, axis);
        List<Value> lowest = Lists.map(tensors, tensor -> b.scalar(Scalar.lowest(tensor.dtype())));
        return ranking.best(indexed, ranking.indexedInits(lowest, indexed), axis);
    }

    private Value bestBlock(BestPlan.FusedBlocks plan) {
        List<Value> maxima = Lists.map(
                plan.shares().split(b, x),
                share -> PackedKeys.indexed(b, new BlockedAxis(b, share, plan.width()).maxima(order), axis));
        return PackedKeys.unpack(b, plan.shares().reduce(b, Combiner.MIN, maxima, List.of(axis)))
                .indices();
    }

    /** Searches one block of each row, and the tail. */
    private Value within(BlockedAxis blocks, Value block) {
        Value chosen = asColumn(block);
        Value keys = blocks.candidates(chosen, order);
        Value position = asColumn(
                new BestIndex(b, keys, axis, Order.LARGEST).build(BestPlan.whole(b.target(), keys.type(), axis)));
        return b.reshape(blocks.indices(chosen, position), x.shape().without(List.of(axis)));
    }

    private Value asColumn(Value indices) {
        return b.reshape(
                b.convert(indices, DType.indexing(x.dim(axis))), x.shape().with(axis, 1));
    }

    private List<Value> unrolled() {
        Term element = new Term(b, at(x, 0, REPEATED_STEPS));
        Term best = element.with(order.keys(b, element.value()));
        Term index = best.with(b.splat(new TensorType(DType.I32, best.value().shape()), 0));
        for (long place = 1; place < x.size(axis); place++) {
            Term next = best.with(at(x, place, REPEATED_STEPS));
            Term key = best.with(order.keys(b, next.value()));
            Term wins = key.is(Compare.Kind.GT, best);
            element = wins.select(next, element);
            index = wins.select(index.filled(place), index);
            best = best.maximum(key);
        }
        return List.of(element.value(), index.value());
    }

    /** One place along the axis, cut out before the last few elementwise steps, since XLA stores a tensor that many slices read. */
    private Value at(Value whole, long place, int steps) {
        return steps > 0 && whole.op() instanceof Elementwise
                ? b.addAll(whole.op(), Lists.map(whole.node().operands(), operand -> at(operand, place, steps - 1)))
                        .get(0)
                : b.sliceAt(whole, axis, place);
    }

    private Value packed(Value keys) {
        return PackedKeys.unpack(b, b.reduce(Combiner.MIN, PackedKeys.indexed(b, keys, axis), List.of(axis)))
                .indices();
    }

    private Value twoPasses(Value keys) {
        List<Integer> axes = List.of(axis);
        Term all = new Term(b, keys);
        Term isMaximum = all.is(Compare.Kind.EQ, all.fold(Combiner.MAX, axes).spread(all, axes));
        Term places = all.with(b.iota(DType.indexing(keys.dim(axis)), keys.shape(), axis));
        return isMaximum
                .select(places, places.filled(Words.highest(places.dtype())))
                .fold(Combiner.MIN, axes)
                .value();
    }
}
