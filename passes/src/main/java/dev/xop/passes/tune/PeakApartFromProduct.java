package dev.xop.passes.tune;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Trait;
import dev.xop.passes.target.Tuning;
import dev.xop.passes.workaround.algebra.Opaque;
import java.util.List;

/**
 * Keeps the vector library from fusing a softmax with a product whose right side does not fit the cache. It would multiply a few rows at a time, and read that
 * side from memory for each lot, which takes up to twice as long. The library takes no select.
 */
final class PeakApartFromProduct extends Rule<Reduction> {
    PeakApartFromProduct() {
        super(Reduction.class);
    }

    @Override
    protected List<Value> apply(Reduction op, Node node, Rewriter b) {
        Value scores = node.operand(0);
        Value source = scores;
        while (source.op() instanceof Binary) {
            source = source.operand(0);
        }
        Tuning.Tiling tiling = b.tuning().tiling();
        boolean suits = op.combiner() == Combiner.PEAK
                && source.op() instanceof Dot dot
                && dot.left().batch().isEmpty()
                && b.target().has(Trait.VECTOR_LIBRARY)
                && Estimate.size(node.result()) > tiling.turnedRows()
                && source.operand(1).shape().isStatic()
                && Estimate.size(source.operand(1)) > tiling.heldElements();
        return suits ? List.of(Opaque.selected(b, b.addFinal(op, scores))) : DECLINED;
    }
}
