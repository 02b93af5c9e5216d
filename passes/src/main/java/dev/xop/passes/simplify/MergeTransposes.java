package dev.xop.passes.simplify;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Transpose;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/** {@code transpose(transpose(x)) -> transpose(x)}, and a transpose that moves only axes of size 1 is a reshape. */
final class MergeTransposes extends Rule<Transpose> {
    MergeTransposes() {
        super(Transpose.class);
    }

    @Override
    protected List<Value> apply(Transpose op, Node node, Rewriter b) {
        Value x = node.operand(0);
        if (x.op() instanceof Transpose first) {
            return List.of(b.transpose(x.operand(0), Lists.select(first.order(), op.order())));
        }
        List<Integer> moved = x.shape().withoutUnits(op.order());
        return Lists.ascends(moved) && x.shape().isStatic()
                ? List.of(b.reshape(x, node.result().shape()))
                : DECLINED;
    }
}
