package dev.xop.passes.state;

import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.Select;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.tensor.type.DType;
import java.util.List;

/**
 * {@code p @ where(filled[:, none], cache, 0) -> where(filled, p, 0 * p) @ cache}, since XLA would make the masked cache whole. The two differ only where a masked slot is not finite, which shows as a NaN. A loop then masks and multiplies a stretch at a time.
 */
final class MaskSmallerSide extends Rule<Dot> {
    MaskSmallerSide() {
        super(Dot.class);
    }

    @Override
    protected List<Value> apply(Dot dot, Node node, Rewriter b) {
        return CacheView.of(node, b.tuning().updating())
                .filter(view -> isMaskedCache(view, dot) && b.hasOneUse(view.value()))
                .map(view -> List.of(checked(b, node, view, withMaskedWeights(b, node, view))))
                .orElse(DECLINED);
    }

    private static boolean isMaskedCache(CacheView view, Dot dot) {
        Value x = view.value();
        Dot.Axes axes = view.axes();
        return x.op() instanceof Select
                && Match.is(x.operand(2), 0)
                && Writes.isWritten(x.operand(1))
                && view.suitsLibrary()
                && x.dtype().isFloat()
                && x.dtype() == dot.dtype()
                && axes.contracted().size() == 1
                && x.shape().select(axes.contracted()).isStatic()
                && view.isSeparable(axes.contracted().get(0))
                && x.operand(0).op() instanceof Broadcast mask
                && mask.axes().stream()
                        .allMatch(axis -> axes.bound().contains(axis)
                                || x.operand(0)
                                        .operand(0)
                                        .dim(mask.axes().indexOf(axis))
                                        .is(1));
    }

    private static Value withMaskedWeights(Rewriter b, Node node, CacheView view) {
        Dot dot = (Dot) node.op();
        Value mask = view.value().operand(0);
        List<Integer> maskAxes = ((Broadcast) mask.op()).axes();
        List<Integer> bound = view.axes().bound();
        List<Integer> axes = maskAxes.stream().filter(bound::contains).toList();
        Value flags = b.reshape(mask.operand(0), mask.operand(0).shape().select(Lists.map(axes, maskAxes::indexOf)));

        Term weights = new Term(b, node.operand(1 - view.side()));
        List<Integer> weightAxes = dot.sides().get(1 - view.side()).bound();
        Term kept = weights.with(
                b.spread(flags, weights.value().shape(), Lists.map(axes, axis -> weightAxes.get(bound.indexOf(axis)))));
        Value masked = kept.select(weights, weights.times(0)).value();
        Value cache = view.value().operand(1);
        return view.side() == 0 ? b.addFinal(dot, cache, masked) : b.addFinal(dot, masked, cache);
    }

    /** The quick product, or if it has a NaN, the one that was asked for. */
    private static Value checked(Rewriter b, Node node, CacheView view, Value product) {
        StretchedProduct loop = StretchedProduct.in(
                b.tuning().updating().heldShare(),
                node,
                view,
                view.axes().contracted().get(0));
        Term quick = new Term(b, product);
        List<Integer> all = product.shape().axes();
        Term failed = quick.isNaN().fold(Combiner.OR, all);
        Term first = failed.spread(quick, all).select(quick.filled(0), quick);
        return loop.build(b, failed.as(DType.I32).times(loop.rounds()).value(), first.value());
    }
}
