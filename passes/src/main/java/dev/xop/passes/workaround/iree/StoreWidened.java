package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Parameter;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Convert;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Reverse;
import dev.xop.ir.op.core.Scatter;
import dev.xop.ir.op.core.Slice;
import dev.xop.ir.op.core.Sort;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.Transpose;
import dev.xop.ir.op.intent.TopKeys;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.target.Tuning;
import dev.xop.passes.workaround.common.Workaround;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Stores what a sort or a scatter reads, and what a slice reads if that comes from a narrower type. IREE moves a widening or a broadcast into every kernel
 * that reads it, and such a kernel then wants the whole tensor on its stack.
 */
public final class StoreWidened extends Workaround<Op> {
    /** How many elementwise ops back a widening is looked for. */
    private static final int REACH = 8;

    public StoreWidened() {
        super(Op.class, Fault.IREE_NO_WIDENED_OPERAND);
    }

    @Override
    protected List<Value> apply(Op op, Node node, Rewriter b) {
        boolean takesWhole = op instanceof Sort || op instanceof TopKeys || op instanceof Scatter;
        boolean takesPart = op instanceof Slice slice
                && (!node.result().shape().isStatic() || slice.ranges().stream().anyMatch(range -> range.stride() > 1));
        if (!takesWhole && !takesPart) {
            return DECLINED;
        }
        if (op instanceof Scatter scatter
                && !node.operand(2).shape().isStatic()
                && node.operand(1).rank() > 1) {
            return mayBeMovedIn(node.operand(1)) || mayBeMovedIn(node.operand(2))
                    ? List.of(withDroppedWrites(scatter, node, b))
                    : DECLINED;
        }
        List<Value> operands = Lists.map(
                node.operands(),
                x -> isLarge(x, b.tuning()) && (takesWhole ? mayBeMovedIn(x) : isWidened(x, REACH, new HashSet<>()))
                        ? Stored.of(b, x)
                        : x);
        return operands.equals(node.operands()) ? DECLINED : b.addAll(op, operands);
    }

    /** A scatter would copy a slice onto its stack too. So its operands are padded and not cut back, with updates that are out of range. */
    private static Value withDroppedWrites(Scatter op, Node node, Rewriter b) {
        Value indices = node.operand(1);
        Value updates = node.operand(2);
        return b.add(
                new Scatter(op.axes(), op.combiner(), false),
                node.operand(0),
                b.pad(indices, 0, Stored.MORE, b.splat(indices.type().element(), -1)),
                b.pad(updates, 0, Stored.MORE, b.splat(updates.type().element(), 0)));
    }

    private static boolean isLarge(Value x, Tuning tuning) {
        return !x.shape().isStatic()
                || x.shape().elements().constant() > tuning.faults().sortOnStack();
    }

    private static boolean mayBeMovedIn(Value x) {
        Op op = x.op();
        return fuses(op)
                || op instanceof Parameter
                || op instanceof Broadcast
                || (op instanceof Splat && !x.shape().isStatic());
    }

    private static boolean isWidened(Value x, int reach, Set<Value> seen) {
        if (x.op() instanceof Convert && x.operand(0).dtype().bits() < x.dtype().bits()) {
            return true;
        }
        return fuses(x.op())
                && reach > 0
                && seen.add(x)
                && x.node().operands().stream().anyMatch(operand -> isWidened(operand, reach - 1, seen));
    }

    private static boolean fuses(Op op) {
        return op instanceof Elementwise || op instanceof Reshape || op instanceof Transpose || op instanceof Reverse;
    }
}
