package dev.xop.passes.keys;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Sort;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.tensor.type.DType;
import java.util.List;

/** Sorts of integers. They ascend, since consumers mistake a sort by one "greater than" for a top-k. */
public final class KeySorts {
    private KeySorts() {}

    /** Sorts tensors together by the first. */
    public static List<Value> byFirst(Builder b, List<Value> operands, int axis) {
        Region before = b.pairwise(
                operands, (r, both) -> List.of(r.compare(Compare.Kind.LT, both.get(0), both.get(operands.size()))));
        return b.addAll(new Sort(axis, before.graph()), operands);
    }

    public static Value ascending(Builder b, Value integers, int axis) {
        return byFirst(b, List.of(integers), axis).get(0);
    }

    /** Best first: by falling key, then by rising index. */
    public static Winners bestFirst(Rewriter b, Winners winners, int axis) {
        if (winners.indices().dtype() == DType.I32
                && PackedKeys.suits(
                        b.target(), winners.keys().dtype(), winners.keys().dim(axis))) {
            return PackedKeys.unpack(b, ascending(b, PackedKeys.pack(b, winners.keys(), winners.indices()), axis));
        }
        List<Value> operands = List.of(winners.keys(), winners.indices());
        return Winners.of(b.addAll(
                new Sort(axis, Ranking.byKey(b, Order.LARGEST).comparator(operands)), operands));
    }
}
