package dev.xop.passes.state;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Bitcast;
import dev.xop.ir.op.core.DynamicSlice;
import dev.xop.ir.op.core.DynamicUpdateSlice;
import dev.xop.ir.op.core.Gather;
import dev.xop.ir.op.core.Scatter;
import dev.xop.ir.op.core.Slice;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.tensor.type.DType;
import java.util.List;

/** {@code bitcast(bits)[i] -> bitcast(bits[i])}, and likewise for a write, where large bf16 is made from integers. */
final class IndexBits extends Rule<Op> {
    IndexBits() {
        super(Op.class);
    }

    static boolean isMadeOfBits(Value x) {
        return x.dtype() == DType.BF16
                && x.op() instanceof Bitcast
                && x.operand(0).dtype() == DType.I16;
    }

    /** Whether an op only moves elements into or out of its first operand. */
    static boolean indexes(Op op) {
        return op instanceof Slice
                || op instanceof DynamicSlice
                || op instanceof Gather
                || op instanceof DynamicUpdateSlice
                || (op instanceof Scatter scatter && scatter.combiner().isEmpty());
    }

    @Override
    protected List<Value> apply(Op op, Node node, Rewriter b) {
        boolean castsBack = op instanceof Bitcast && node.result().dtype() == DType.I16;
        if (!(castsBack || indexes(op)) || !isMadeOfBits(node.operand(0)) || !Writes.isLarge(b, node.operand(0))) {
            return DECLINED;
        }
        if (castsBack) {
            return List.of(node.operand(0).operand(0));
        }
        List<Value> bits = Lists.map(node.operands(), x -> x.dtype() == DType.BF16 ? b.bitcast(x, DType.I16) : x);
        return List.of(b.bitcast(b.addAll(op, bits).get(0), DType.BF16));
    }
}
