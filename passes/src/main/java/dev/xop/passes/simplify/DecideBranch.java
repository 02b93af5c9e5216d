package dev.xop.passes.simplify;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.If;
import dev.xop.ir.op.core.Splat;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/** A branch on a constant becomes the side that runs. */
final class DecideBranch extends Rule<If> {
    DecideBranch() {
        super(If.class);
    }

    @Override
    protected List<Value> apply(If op, Node node, Rewriter b) {
        if (!(node.producer(0) instanceof Splat condition)) {
            return DECLINED;
        }
        int side = condition.value().is(1) ? 0 : 1;
        return b.inline(op.regions().get(side), node.captured(side));
    }
}
