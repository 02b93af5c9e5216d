package dev.xop.passes.simplify;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Select;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/** {@code select(true, x, y) -> x}, and {@code select(c, x, x) -> x}. */
final class DecideSelect extends Rule<Select> {
    DecideSelect() {
        super(Select.class);
    }

    @Override
    protected List<Value> apply(Select op, Node node, Rewriter b) {
        if (Match.is(node.operand(0), 1) || node.operand(1).equals(node.operand(2))) {
            return List.of(node.operand(1));
        }
        return Match.is(node.operand(0), 0) ? List.of(node.operand(2)) : DECLINED;
    }
}
