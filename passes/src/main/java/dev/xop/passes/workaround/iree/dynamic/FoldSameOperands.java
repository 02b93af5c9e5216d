package dev.xop.passes.workaround.iree.dynamic;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Compare;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Workaround;
import java.util.List;
import java.util.Set;

/** {@code x - x -> 0}, and likewise {@code ^} and comparisons of integers. IREE would make a constant of dynamic shape, which is not valid. */
public final class FoldSameOperands extends Workaround<Op> {
    private static final Set<Binary.Kind> CANCELLING = Set.of(Binary.Kind.SUBTRACT, Binary.Kind.XOR);
    private static final Set<Compare.Kind> HOLDING = Set.of(Compare.Kind.EQ, Compare.Kind.LE, Compare.Kind.GE);

    public FoldSameOperands() {
        super(Op.class, Fault.IREE_NO_DYNAMIC_CONSTANT);
    }

    @Override
    protected List<Value> apply(Op op, Node node, Rewriter b) {
        boolean folds = (op instanceof Compare || (op instanceof Binary binary && CANCELLING.contains(binary.kind())))
                && node.operand(0).equals(node.operand(1))
                && !node.operand(0).dtype().isFloat()
                && !node.result().shape().isStatic();
        return folds
                ? List.of(b.like(
                        node.result(), op instanceof Compare compare && HOLDING.contains(compare.kind()) ? 1 : 0))
                : DECLINED;
    }
}
