package dev.xop.passes.simplify;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.Transpose;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/** {@code (a @ b).T -> b.T @ a.T}, in which the contraction reads its sides as they are. The gradient of a product with a transpose has this form. */
final class SwapTransposedProduct extends Rule<Transpose> {
    SwapTransposedProduct() {
        super(Transpose.class);
    }

    @Override
    protected List<Value> apply(Transpose op, Node node, Rewriter b) {
        Value product = node.operand(0);
        if (!(product.op() instanceof Dot dot) || !b.hasOneUse(product)) {
            return DECLINED;
        }
        List<Integer> axes = product.shape().axes();
        int batch = dot.left().batch().size();
        int firstRight = batch + dot.left().free(product.operand(0).shape()).size();
        List<Integer> swapped = Lists.join(
                axes.subList(0, batch),
                Lists.join(axes.subList(firstRight, axes.size()), axes.subList(batch, firstRight)));
        return op.order().equals(swapped)
                ? List.of(b.add(dot.swapped(), product.operand(1), product.operand(0)))
                : DECLINED;
    }
}
