package dev.xop.passes.tune;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Convert;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Trait;
import dev.xop.tensor.type.DType;
import java.util.List;

/** {@code bool(bf16) -> f32(bf16) != 0}. XLA does not run the direct cast on vectors. */
final class WidenBeforeBool extends Rule<Convert> {
    WidenBeforeBool() {
        super(Convert.class);
    }

    @Override
    protected List<Value> apply(Convert op, Node node, Rewriter b) {
        Value x = node.operand(0);
        return op.dtype().isBool() && x.dtype() == DType.BF16 && b.target().has(Trait.NARROW_REDUCTIONS)
                ? List.of(b.compare(Compare.Kind.NE, b.convert(x, DType.F32), 0))
                : DECLINED;
    }
}
