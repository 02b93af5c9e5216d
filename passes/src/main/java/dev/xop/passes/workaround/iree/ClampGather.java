package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Gather;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Clamping;
import dev.xop.passes.workaround.common.Workaround;
import java.util.List;

/** Clamps a gather's indices, for a consumer that would read outside its buffer. */
public final class ClampGather extends Workaround<Gather> {
    public ClampGather() {
        super(Gather.class, Fault.IREE_GATHER_UNCLAMPED);
    }

    @Override
    protected List<Value> apply(Gather op, Node node, Rewriter b) {
        return List.of(b.addFinal(op, node.operand(0), Clamping.indices(b, op, node)));
    }
}
