package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.CoreOp;
import dev.xop.ir.op.core.DynamicSlice;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.ir.op.core.Gather;
import dev.xop.ir.op.core.Reduce;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Reverse;
import dev.xop.ir.op.core.Slice;
import dev.xop.ir.op.core.Transpose;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Workaround;
import dev.xop.tensor.type.DType;
import java.util.List;

/** Stores what a gather or a reversal reads, if that may be a strided view. IREE would fuse the view into the read, and then not compile it. */
public final class CopyStridedSource extends Workaround<CoreOp> {
    /** How many ops back a slice is looked for. */
    private static final int REACH = 5;

    public CopyStridedSource() {
        super(CoreOp.class, Fault.IREE_NO_STRIDED_SOURCE);
    }

    @Override
    protected List<Value> apply(CoreOp op, Node node, Rewriter b) {
        if (!(op instanceof Gather || op instanceof Reverse) || !isStrided(node.operand(0), REACH)) {
            return DECLINED;
        }
        Value source = node.operand(0);
        Value copy = source.shape().isStatic() ? b.add(new Barrier(), source) : gathered(b, source, REACH);
        return copy.equals(source) ? DECLINED : b.addAll(op, Lists.with(node.operands(), 0, copy));
    }

    /** Whether it comes, through ops that the consumer fuses, from a slice whose neighbouring elements lie apart. */
    private static boolean isStrided(Value x, int reach) {
        // IREE may find a dynamic slice's start to be a constant, and move a transpose behind it.
        return isStridedSlice(x)
                || x.op() instanceof DynamicSlice
                || (isFused(x)
                        && reach > 0
                        && x.node().operands().stream().anyMatch(operand -> isStrided(operand, reach - 1)));
    }

    /** A dynamic shape cannot pass a barrier, so it is made again with a gather for each such slice. */
    private static Value gathered(Rewriter b, Value x, int reach) {
        if (x.op() instanceof Slice slice && isStridedSlice(x)) {
            int last = x.rank() - 1;
            Range range = slice.ranges().get(last);
            Value whole = x.operand(0);
            if (whole.dim(last).is(1)) {
                return x;
            }
            Value rows = b.slice(whole, Lists.with(slice.ranges(), last, Range.all(whole.dim(last))));
            Value steps = b.binary(Binary.Kind.MULTIPLY, b.iota(DType.I32, x.shape(), last), range.stride());
            Value start = b.broadcast(b.size(range.start(), DType.I32), x.shape());
            return b.takeAlong(rows, last, b.binary(Binary.Kind.ADD, start, steps));
        }
        if (!isFused(x) || reach == 0 || !isStrided(x, reach)) {
            return x;
        }
        List<Value> operands = Lists.map(x.node().operands(), operand -> gathered(b, operand, reach - 1));
        return operands.equals(x.node().operands())
                ? x
                : b.addAll(x.op(), operands).get(0);
    }

    private static boolean isStridedSlice(Value x) {
        if (!(x.op() instanceof Slice slice)) {
            return false;
        }
        Range last = slice.ranges().get(x.rank() - 1);
        return last.stride() > 1 || last.size().is(1);
    }

    private static boolean isFused(Value x) {
        Op op = x.op();
        return op instanceof Slice
                || op instanceof Reshape
                || ((op instanceof Reduction || op instanceof Reduce)
                        && x.node().results().size() == 1
                        && x.operand(0).shape().elements().equals(x.shape().elements()))
                || op instanceof Broadcast
                || op instanceof Transpose
                || op instanceof Elementwise;
    }
}
