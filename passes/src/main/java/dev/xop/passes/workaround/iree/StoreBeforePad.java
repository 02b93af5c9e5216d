package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Conv;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.ir.op.core.Gather;
import dev.xop.ir.op.core.Pad;
import dev.xop.ir.op.core.Reverse;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Workaround;
import dev.xop.passes.workaround.iree.dynamic.UpdateBySelect;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.DType;
import java.util.List;

/** Stores a computed tensor before it is padded. IREE would write it straight into the padded one, and then may not compile that. */
public final class StoreBeforePad extends Workaround<Pad> {
    public StoreBeforePad() {
        super(Pad.class, Fault.IREE_NO_PAD_OF_FLIP);
    }

    @Override
    protected List<Value> apply(Pad op, Node node, Rewriter b) {
        Value source = Match.behindViews(node.operand(0));
        boolean moved = source.op() instanceof Reverse || source.op() instanceof Gather || source.op() instanceof Conv;
        boolean inFront = op.edges().stream().anyMatch(edge -> edge.low() > 0);
        Value x = node.operand(0);
        if (!x.shape().isStatic()) {
            return (moved || source.op() instanceof Pad) && inFront && onlyWidensStaticAxes(op, x)
                    ? List.of(bySelect(op, node, b))
                    : DECLINED;
        }
        return moved || source.op() instanceof Elementwise || source.op() instanceof Reduction
                ? List.of(b.add(op, b.add(new Barrier(), x), node.operand(1)))
                : DECLINED;
    }

    private static boolean onlyWidensStaticAxes(Pad op, Value x) {
        return !op.hasInterior()
                && x.shape().axes().stream()
                        .allMatch(axis ->
                                x.dim(axis).isConstant() || op.edges().get(axis).equals(new Edge(0, 0)));
    }

    /** A dynamic shape cannot pass a barrier, so each element is chosen instead. */
    private static Value bySelect(Pad op, Node node, Rewriter b) {
        List<Value> starts = Lists.map(op.edges(), edge -> b.scalar(Scalar.of(DType.I32, edge.low())));
        return UpdateBySelect.overlaid(
                b, b.broadcast(node.operand(1), node.result().shape()), node.operand(0), starts);
    }
}
