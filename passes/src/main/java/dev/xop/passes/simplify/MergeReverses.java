package dev.xop.passes.simplify;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Reverse;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/** {@code reverse(reverse(x)) -> reverse(x)}, of the axes that only one of them flips. */
final class MergeReverses extends Rule<Reverse> {
    MergeReverses() {
        super(Reverse.class);
    }

    @Override
    protected List<Value> apply(Reverse op, Node node, Rewriter b) {
        Value x = node.operand(0);
        if (!(x.op() instanceof Reverse first)) {
            return DECLINED;
        }
        return List.of(b.reverse(
                x.operand(0),
                x.shape().axes().stream()
                        .filter(axis -> op.axes().contains(axis) != first.axes().contains(axis))
                        .toList()));
    }
}
