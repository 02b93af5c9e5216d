package dev.xop.passes.simplify;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Reshape;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/** {@code broadcast(broadcast(x)) -> broadcast(x)}; likewise of a reshape that only adds axes of size 1, as {@code keepdims} does. */
final class MergeBroadcasts extends Rule<Broadcast> {
    MergeBroadcasts() {
        super(Broadcast.class);
    }

    @Override
    protected List<Value> apply(Broadcast op, Node node, Rewriter b) {
        Value x = node.operand(0);
        if (x.op() instanceof Broadcast first) {
            return List.of(b.broadcast(x.operand(0), op.shape(), Lists.select(op.axes(), first.axes())));
        }
        List<Integer> longer = x.shape().withoutUnits(x.shape().axes());
        if (x.op() instanceof Reshape && x.operand(0).shape().equals(x.shape().select(longer))) {
            return List.of(b.broadcast(x.operand(0), op.shape(), Lists.select(op.axes(), longer)));
        }
        return DECLINED;
    }
}
