package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Scatter;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Clamping;
import dev.xop.passes.workaround.common.Workaround;
import java.util.List;

/** Sends writes out of range to a spare slot that is then cut off, for a consumer that would write outside its buffer. */
public final class ScatterToSpareSlot extends Workaround<Scatter> {
    public ScatterToSpareSlot() {
        super(Scatter.class, Fault.IREE_SCATTER_OUT_OF_RANGE);
    }

    @Override
    protected List<Value> apply(Scatter op, Node node, Rewriter b) {
        Value x = node.operand(0);
        Value indices = node.operand(1);
        Value sizes = Clamping.perMember(b, indices, x.shape().select(op.axes()).dims());
        if (indices.rank() == 1 && !x.shape().isStatic()) {
            // IREE gives these an axis, and miscounts their bytes if it has made them from sizes.
            indices = b.add(new Barrier(), indices);
        }
        Value inRange = b.binary(
                Binary.Kind.AND, b.compare(Compare.Kind.GE, indices, 0), b.compare(Compare.Kind.LT, indices, sizes));
        List<Edge> spare =
                Lists.map(x.shape().axes(), axis -> new Edge(0, op.axes().contains(axis) ? 1 : 0));
        Value roomy = b.pad(x, spare, b.splat(x.type().element(), 0));
        // Many writes may now share the spare slot.
        Value written = b.addFinal(
                new Scatter(op.axes(), op.combiner(), false),
                roomy,
                b.select(inRange, indices, sizes),
                node.operand(2));
        return List.of(b.slice(written, Lists.map(x.shape().dims(), Range::all)));
    }
}
