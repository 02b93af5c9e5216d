package dev.xop.passes.legalize.reduction;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Compare;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/**
 * Keeps an elementwise float {@code maximum} or {@code minimum} from the vector library, which would fuse it into a later sum or pool and lose its NaN. The
 * library takes no select. Each one is shielded, whatever reads it, because XLA makes sums of its own out of contractions.
 */
public final class ShieldExtremum extends Rule<Binary> {
    public ShieldExtremum() {
        super(Binary.class);
    }

    @Override
    protected List<Value> apply(Binary op, Node node, Rewriter b) {
        boolean extremum = op.kind() == Binary.Kind.MAXIMUM || op.kind() == Binary.Kind.MINIMUM;
        if (!extremum || !VectorLibrary.takes(b.target(), node.result())) {
            return DECLINED;
        }
        Value result = b.addFinal(op, node.operand(0), node.operand(1));
        return List.of(b.select(b.compare(Compare.Kind.NE, result, result), b.like(result, Double.NaN), result));
    }
}
