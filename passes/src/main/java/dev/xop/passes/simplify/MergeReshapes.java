package dev.xop.passes.simplify;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Reshape;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/** {@code reshape(reshape(x)) -> reshape(x)}. */
public final class MergeReshapes extends Rule<Reshape> {
    public MergeReshapes() {
        super(Reshape.class);
    }

    @Override
    protected List<Value> apply(Reshape op, Node node, Rewriter b) {
        return node.producer(0) instanceof Reshape
                ? List.of(b.reshape(node.operand(0).operand(0), op.shape()))
                : DECLINED;
    }
}
