package dev.xop.passes.state;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.DynamicUpdateSlice;
import dev.xop.ir.op.core.Scatter;
import dev.xop.ir.op.core.While;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Rewriter;
import java.util.List;

/** The nodes whose result can take over the buffer of an operand. */
final class Writes {
    private Writes() {}

    static boolean isPartial(Node node) {
        return node.op() instanceof DynamicUpdateSlice || node.op() instanceof Scatter;
    }

    /** Whether a value comes straight from a write or a loop. */
    static boolean isWritten(Value x) {
        return !targets(x.node()).isEmpty();
    }

    /** The operands that a node overwrites, in the order of its results. */
    static List<Value> targets(Node node) {
        return isPartial(node) ? List.of(node.operand(0)) : node.op() instanceof While ? node.ownOperands() : List.of();
    }

    /** The value that a chain of writes began with. */
    static Value origin(Value x) {
        Value earlier = x;
        while (isWritten(earlier)) {
            earlier = earlier.operand(earlier.index());
        }
        return earlier;
    }

    static boolean isLarge(Rewriter b, Value x) {
        return Estimate.size(x) >= b.tuning().updating().least();
    }
}
