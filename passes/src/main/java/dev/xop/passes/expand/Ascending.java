package dev.xop.passes.expand;

import dev.xop.ir.graph.Builder;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Unary;
import dev.xop.ir.op.intent.TopKeys;
import java.util.List;

/** Puts indices in ascending order along the last axis. */
final class Ascending {
    private Ascending() {}

    /** The sorted indices, and where each was. */
    static List<Value> of(Builder b, Value indices) {
        List<Value> sorted =
                b.addAll(new TopKeys(indices.size(indices.rank() - 1)), List.of(b.unary(Unary.Kind.NOT, indices)));
        return List.of(b.unary(Unary.Kind.NOT, sorted.get(0)), sorted.get(1));
    }
}
