package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Conv;
import dev.xop.ir.op.core.CoreOp;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.Reverse;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Workaround;
import dev.xop.tensor.type.DType;
import java.util.List;

/** Reverses and contracts unsigned integers in signed types, for a consumer that forgets which they are. */
public final class AvoidUnsigned extends Workaround<CoreOp> {
    public AvoidUnsigned() {
        super(CoreOp.class, Fault.IREE_NO_UNSIGNED_MOVES);
    }

    @Override
    protected List<Value> apply(CoreOp op, Node node, Rewriter b) {
        DType dtype = node.result().dtype();
        if (!dtype.isUnsigned()) {
            return DECLINED;
        }
        CoreOp signed;
        if (op instanceof Dot dot) {
            signed = dot.accumulatingIn(dtype.signed());
        } else if (op instanceof Conv conv) {
            signed = new Conv(conv.slides(), conv.groups(), dtype.signed());
        } else if (op instanceof Reverse) {
            signed = op;
        } else {
            return DECLINED;
        }
        return List.of(b.convert(
                b.addAll(signed, Lists.map(node.operands(), operand -> b.convert(operand, dtype.signed())))
                        .get(0),
                dtype));
    }
}
