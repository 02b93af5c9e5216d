package dev.xop.passes.expand;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.intent.TopK;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/** An exact top-k. */
final class ExpandTopK extends Rule<TopK> {
    ExpandTopK() {
        super(TopK.class);
    }

    @Override
    protected List<Value> apply(TopK op, Node node, Rewriter b) {
        Value x = node.operand(0);
        int last = x.rank() - 1;
        Order order = Order.selecting(op.largest());
        Value indices = op.k() == 1
                ? b.reshape(
                        ExpandArgBest.index(b, x, op.axis(), order),
                        node.result().shape())
                : b.moveAxis(
                        ExactSelection.of(b, b.moveAxis(x, op.axis(), last), order, op.k())
                                .indices(),
                        last,
                        op.axis());
        // Keys have lost the sign of zero and NaN's payload.
        return List.of(b.takeAlong(x, op.axis(), indices), indices);
    }
}
