package dev.xop.passes.state;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.DynamicSlice;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.ir.op.core.Iota;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Slice;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.Transpose;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.stream.fold.Stretch;
import dev.xop.passes.stream.plan.Cut;
import dev.xop.passes.target.Tuning;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The much larger side of a product, where that is a tensor that has been written to, or a slice, cast or mask of one.
 *
 * @param steps the large values that lead to it, which XLA can fuse
 */
record CacheView(int side, Value value, Dot.Axes axes, Set<Value> steps) {
    private static final int MOST_STEPS = 32;

    static Optional<CacheView> of(Node product, Tuning.Updating limits) {
        int side = Estimate.size(product.operand(0)) > Estimate.size(product.operand(1)) ? 0 : 1;
        Value value = product.operand(side);
        double small = Estimate.size(value) / limits.writtenShare();
        if (Estimate.size(value) < limits.leastLooped()
                || Math.max(Estimate.size(product.operand(1 - side)), Estimate.size(product.result())) > small) {
            return Optional.empty();
        }
        Set<Value> steps = new HashSet<>();
        boolean readsCache = false;
        Deque<Value> left = new ArrayDeque<>(List.of(value));
        while (!left.isEmpty() && steps.size() <= MOST_STEPS) {
            Value x = left.pop();
            if (Writes.isWritten(x)) {
                readsCache = true;
            } else if (!fuses(x) && Estimate.size(x) >= Estimate.size(value)) {
                // Another whole tensor takes part, as the scores do in the gradient of a cross-entropy.
                return Optional.empty();
            } else if (fuses(x) && steps.add(x)) {
                // A cache may be repeated for many heads, and so be small beside its view.
                x.node().operands().stream()
                        .filter(operand -> Estimate.size(operand) * limits.heldShare() * limits.writtenShare()
                                > Estimate.size(value))
                        .forEach(left::add);
            }
        }
        return left.isEmpty() && readsCache
                ? Optional.of(
                        new CacheView(side, value, ((Dot) product.op()).sides().get(side), steps))
                : Optional.empty();
    }

    private static boolean fuses(Value x) {
        Op op = x.op();
        return op instanceof Elementwise
                || (op instanceof Barrier && x.node().operands().size() == 1)
                || op instanceof Broadcast
                || op instanceof Reshape
                || op instanceof Transpose
                || op instanceof Slice
                || op instanceof DynamicSlice
                || op instanceof Iota
                || op instanceof Splat;
    }

    /** Whether XLA's libraries can read a cache of this type and order of axes where it lies. They take 32 bits or more, with the batch axes first. */
    boolean suitsLibrary() {
        List<Integer> longAxes = value.shape().withoutUnits(value.shape().axes());
        List<Integer> batch = value.shape().withoutUnits(axes.batch());
        return value.dtype().bits() >= Float.SIZE
                && longAxes.subList(0, batch.size()).equals(batch);
    }

    /** Whether each stretch of an axis of the view can be made from one stretch of each cache. */
    boolean isSeparable(int axis) {
        return isSeparable(new Cut.Along(value, axis), new HashSet<>());
    }

    private boolean isSeparable(Cut.Along each, Set<Cut.Along> seen) {
        Value x = each.value();
        if (each.axis() < 0 || !steps.contains(x) || !seen.add(each)) {
            return true;
        }
        boolean keepsAxis = x.op() instanceof Barrier
                || x.op() instanceof Iota
                || x.node()
                        .axisMap()
                        .filter(map -> map.isSeparable(each.axis()))
                        .isPresent();
        return keepsAxis && reads(each).stream().allMatch(operand -> isSeparable(operand, seen));
    }

    /** One stretch of a separable axis, made from those of the caches. */
    Value part(Stretch stretch, int axis) {
        return part(stretch, new Cut.Along(value, axis), new HashMap<>());
    }

    private Value part(Stretch stretch, Cut.Along each, Map<Cut.Along, Value> made) {
        Value x = each.value();
        if (each.axis() < 0) {
            return x;
        }
        if (!steps.contains(x)) {
            return stretch.of(x, each.axis());
        }
        if (!made.containsKey(each)) {
            List<Value> operands = Lists.map(reads(each), operand -> part(stretch, operand, made));
            made.put(each, stretch.of(x.op(), each.axis(), operands).get(0));
        }
        return Objects.requireNonNull(made.get(each));
    }

    private static List<Cut.Along> reads(Cut.Along each) {
        Value x = each.value();
        return x.op() instanceof Barrier
                ? List.of(new Cut.Along(x.operand(0), each.axis()))
                : Cut.reads(x.node(), each.axis());
    }
}
