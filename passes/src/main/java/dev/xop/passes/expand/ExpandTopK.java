package dev.xop.passes.expand;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.intent.TopK;
import dev.xop.ir.op.intent.TopKeys;
import dev.xop.ir.type.DType;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.sizing.ExactPlanner;
import java.util.List;

/** An exact top-k, by the maxima of blocks where the axis is long. */
final class ExpandTopK extends Rule<TopK> {
    ExpandTopK() {
        super(TopK.class);
    }

    @Override
    protected List<Value> apply(TopK op, Node node, Rewriter b) {
        Value x = node.operand(0);
        int last = x.rank() - 1;
        Order order = Order.selecting(op.largest());
        Value indices;
        if (op.k() == 1) {
            indices = b.reshape(
                    ExpandArgBest.index(b, x, op.axis(), order), node.result().shape());
        } else {
            ExactPlanner planner = new ExactPlanner(b.target().costs(), x, op.axis(), op.k());
            indices = b.moveAxis(select(b, b.moveAxis(x, op.axis(), last), order, op.k(), planner), last, op.axis());
        }
        // Keys have lost the sign of zero and NaN's payload.
        return List.of(b.takeAlong(x, op.axis(), indices), indices);
    }

    /** The indices of the best k along the last axis. */
    private static Value select(Rewriter b, Value x, Order order, long k, ExactPlanner planner) {
        int axis = x.rank() - 1;
        long width = b.context().optimize() ? planner.plan(x.size(axis)).width() : 1;
        if (width == 1) {
            return b.addAll(new TopKeys(k), List.of(order.keys(b, x))).get(1);
        }
        DType index = DType.indexing(x.dim(axis));
        Blocks blocks = new Blocks(b, x, width);
        Value best = select(b, blocks.maxima(order), Order.LARGEST, k, planner);
        Value chosen = b.convert(Ascending.of(b, best).get(0), index);
        return blocks.indices(chosen, b.convert(select(b, blocks.candidates(chosen), order, k, planner), index));
    }
}
