package dev.xop.passes.stream;

import dev.xop.ir.build.Builder;
import dev.xop.ir.build.Term;
import dev.xop.ir.graph.AxisMap;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.composite.Softmax;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.Select;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.stream.op.SoftmaxProduct;
import java.util.List;

/**
 * {@code softmax(s, where=m) @ v -> where(any(m), softmax(where(m, s, -inf)) @ v, sum(0 * v))}, so that the product reads the softmax itself and can stream. In a row that keeps anything, the masked weights are 0 already, or else the kept ones are NaN too.
 */
final class MaskAfterProduct extends Rule<Dot> {
    MaskAfterProduct() {
        super(Dot.class);
    }

    @Override
    protected List<Value> apply(Dot dot, Node node, Rewriter b) {
        for (int side = 0; side < 2; side++) {
            Value weights = node.operand(side);
            List<Integer> axes = new SoftmaxProduct(dot, side).axes();
            if (Estimate.size(weights) >= b.tuning().tiling().least()
                    && dot.dtype() == weights.dtype()
                    && isMaskedSoftmax(weights, axes)) {
                Value product = b.addAll(dot, Lists.with(node.operands(), side, weights.operand(1)))
                        .get(0);
                Value anyKept = spread(b, anyAlong(b, weights.operand(0), axes), node, side);
                Term values = new Term(b, node.operand(1 - side));
                Value ofZeros = values.times(0)
                        .fold(Combiner.SUM, dot.sides().get(1 - side).contracted())
                        .value();
                return List.of(b.select(anyKept, product, spread(b, ofZeros, node, 1 - side)));
            }
        }
        return DECLINED;
    }

    private static boolean isMaskedSoftmax(Value weights, List<Integer> axes) {
        if (!(weights.op() instanceof Select)
                || !Match.is(weights.operand(2), 0)
                || !weights.operand(1).op().equals(new Softmax(axes, false))) {
            return false;
        }
        Value scores = weights.operand(1).operand(0);
        return scores.op() instanceof Select
                && scores.operand(0).equals(weights.operand(0))
                && Combiner.MAX.isIdentity(scores.operand(2));
    }

    /** Reads a mask that heads or rows share only once. */
    private static Value anyAlong(Builder b, Value mask, List<Integer> axes) {
        if (!(mask.op() instanceof Broadcast broadcast)) {
            return b.reduce(Combiner.OR, mask, axes);
        }
        Value shared = mask.operand(0);
        List<Integer> rows = mask.shape().otherAxes(axes);
        List<Integer> folded = shared.shape().axes().stream()
                .filter(axis -> axes.contains(broadcast.axes().get(axis)))
                .toList();
        List<Integer> places = broadcast.axes().stream()
                .filter(rows::contains)
                .map(rows::indexOf)
                .toList();
        return b.spread(b.reduce(Combiner.OR, shared, folded), mask.shape().without(axes), places);
    }

    /** Repeats over the product what is left of one side without its contracted axes. */
    private static Value spread(Builder b, Value rest, Node product, int side) {
        AxisMap map = product.axisMap().orElseThrow();
        List<Integer> places = Lists.map(
                product.operand(side).shape().otherAxes(map.folded(side)),
                axis -> map.role(side, axis).resultAxis());
        return b.spread(rest, product.result().shape(), places);
    }
}
