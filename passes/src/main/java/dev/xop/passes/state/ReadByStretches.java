package dev.xop.passes.state;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.Reshape;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Tuning;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Multiplies by a cache a stretch at a time, where XLA would first copy all of it: to take out a layer, to widen it, or to put its heads first. */
final class ReadByStretches extends Rule<Dot> {
    ReadByStretches() {
        super(Dot.class);
    }

    @Override
    protected List<Value> apply(Dot dot, Node node, Rewriter b) {
        Tuning.Updating limits = b.tuning().updating();
        return CacheView.of(node, limits)
                .filter(view -> !view.suitsLibrary() || !view.steps().stream().allMatch(x -> x.op() instanceof Reshape))
                .flatMap(view -> plan(node, view, limits))
                .map(loop -> List.of(product(b, loop)))
                .orElse(DECLINED);
    }

    private static Optional<StretchedProduct> plan(Node node, CacheView view, Tuning.Updating limits) {
        Value x = view.value();
        long stretches = (long) Math.min((double) limits.heldShare(), Estimate.size(x) / limits.leastLooped());
        return x.shape().axes().stream()
                .filter(axis -> x.dim(axis).isConstant() && view.isSeparable(axis))
                .max(Comparator.comparingLong(x::size))
                .map(axis -> StretchedProduct.in(stretches, node, view, axis))
                .filter(loop -> loop.rounds() > 1);
    }

    private static Value product(Rewriter b, StretchedProduct loop) {
        Value result = loop.product().result();
        Value zeros = b.splat(result.type().with(result.dtype().widened()), 0);
        return b.convert(loop.build(b, b.size(Dim.of(loop.rounds()), DType.I32), zeros), result.dtype());
    }
}
