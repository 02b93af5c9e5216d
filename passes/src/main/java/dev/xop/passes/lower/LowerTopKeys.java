package dev.xop.passes.lower;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.composite.TotalOrderKey;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Sort;
import dev.xop.ir.op.intent.TopKeys;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Trait;
import dev.xop.tensor.type.DType;
import java.util.List;

/**
 * A sort and two slices. XLA swaps them for its TopK kernel if the sort is of f32 and an iota, by bit pattern, and k is below n. So keys travel as
 * the floats whose bit patterns are in their order, and the comparator, which turns them back, is right on a consumer without the kernel too.
 */
final class LowerTopKeys extends Rule<TopKeys> {
    LowerTopKeys() {
        super(TopKeys.class);
    }

    @Override
    protected List<Value> apply(TopKeys op, Node node, Rewriter b) {
        Value keys = node.operand(0);
        int axis = keys.rank() - 1;
        DType index = node.results().get(1).dtype();
        boolean kernel = b.target().has(Trait.TOP_K_KERNEL) && keys.dtype() == DType.I32 && index == DType.I32;
        Value sortable = kernel ? TotalOrderKey.floats(b, keys, DType.F32) : keys;
        List<Value> operands = List.of(sortable, b.iota(index, sortable.shape(), axis));
        Region before = b.pairwise(
                operands,
                (r, both) -> List.of(
                        kernel
                                ? r.compare(Compare.Kind.GT, key(r, both.get(0)), key(r, both.get(2)))
                                // IREE would take one "greater than" for its own top-k, which scrambles ties.
                                : r.compare(Compare.Kind.LT, both.get(2), both.get(0))));
        List<Value> sorted = b.addAll(new Sort(axis, before.graph()), operands);
        List<Value> best = Lists.map(sorted, tensor -> b.slice(tensor, axis, Range.of(0, op.k())));
        // XLA would merge a later slice of the indices into this one, and then miss its kernel.
        return kernel ? List.of(key(b, best.get(0)), b.add(new Barrier(), best.get(1))) : best;
    }

    private static Value key(Builder b, Value pattern) {
        return new TotalOrderKey().define(b, List.of(pattern)).get(0);
    }
}
