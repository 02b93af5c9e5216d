package dev.xop.passes.workaround.iree.dynamic;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Sized;
import dev.xop.ir.op.core.Truncate;
import dev.xop.passes.lower.SizeValues;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Workaround;
import dev.xop.tensor.type.DType;
import java.util.List;

/** Truncates with a slice of run-time length, for a consumer that has dynamic sizes and no bounds on them. */
public final class TruncateBySlicing extends Workaround<Truncate> {
    public TruncateBySlicing() {
        super(Truncate.class, Fault.IREE_NO_TRUNCATE);
    }

    @Override
    protected List<Value> apply(Truncate op, Node node, Rewriter b) {
        Value x = node.operand(0);
        Value sizes = x.op() instanceof Sized earlier && earlier.op() instanceof Truncate
                ? x.operand(3)
                : SizeValues.vector(b, x.shape().dims(), DType.I32);
        Value isAxis = b.compare(Compare.Kind.EQ, b.iota(DType.I32, sizes.shape(), 0), op.axis());
        Value limits = b.select(isAxis, b.broadcast(node.operand(1), sizes.shape()), sizes);
        return List.of(b.add(new Sized(op, 3), x, node.operand(1), b.like(sizes, 0), limits, b.like(sizes, 1)));
    }
}
