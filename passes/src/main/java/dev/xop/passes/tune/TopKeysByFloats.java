package dev.xop.passes.tune;

import dev.xop.ir.build.Builder;
import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Sort;
import dev.xop.ir.op.intent.TopKeys;
import dev.xop.passes.keys.KeySorts;
import dev.xop.passes.keys.Winners;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Trait;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import java.util.List;

/**
 * The top few i32 keys by two top-ks of f32, the only kind that a GPU has a kernel for. It compares them as numbers, and an f32 holds 24 bits
 * exactly. So the first finds the high 24 bits of the k-th key, and the second settles the ties with it by their low 8.
 */
final class TopKeysByFloats extends Rule<TopKeys> {
    /** The largest k that the kernel takes. Beyond it XLA sorts, and one sort of integers is better than two of floats. */
    private static final long LARGEST_K = 16;

    private static final int LOW_BITS = 8;

    TopKeysByFloats() {
        super(TopKeys.class);
    }

    @Override
    protected List<Value> apply(TopKeys op, Node node, Rewriter b) {
        Value all = node.operand(0);
        Dim n = all.dim(all.rank() - 1);
        boolean suits = all.dtype() == DType.I32
                && DType.indexing(n) == DType.I32
                && op.k() <= LARGEST_K
                && n.constant() >= b.tuning().selecting().floatKernelRow();
        if (!suits || !b.target().has(Trait.FLOAT_TOP_K_KERNEL)) {
            return DECLINED;
        }
        List<Integer> row = List.of(1);
        Term keys = new Term(
                b, b.reshape(all, Shape.of(all.shape().range(0, all.rank() - 1).elements(), n)));
        Term high = keys.apply(Binary.Kind.SHIFT_RIGHT, LOW_BITS).as(DType.F32);
        Term least = keys.with(topOfFloats(b, high.value(), op.k()).get(0))
                .fold(Combiner.MIN, row)
                .spread(keys, row);
        Term low = keys.apply(Binary.Kind.AND, (1 << LOW_BITS) - 1).as(DType.F32);
        Term ofTies = high.is(Compare.Kind.EQ, least).select(low, low.filled(-1));
        Value indices = topOfFloats(
                        b,
                        high.is(Compare.Kind.GT, least)
                                .select(low.filled(1 << LOW_BITS), ofTies)
                                .value(),
                        op.k())
                .get(1);
        Winners best = KeySorts.bestFirst(b, new Winners(b.takeAlong(keys.value(), 1, indices), indices), 1);
        return Lists.map(
                List.of(best.keys(), best.indices()),
                result -> b.reshape(result, node.result().shape()));
    }

    /** The form that XLA swaps for its kernel: a stable sort beside an iota by one "greater than", and slices from the start. */
    private static List<Value> topOfFloats(Builder b, Value rows, long k) {
        List<Value> operands = List.of(rows, b.iota(DType.I32, rows.shape(), 1));
        Region greater =
                b.pairwise(operands, (r, both) -> List.of(r.compare(Compare.Kind.GT, both.get(0), both.get(2))));
        return Lists.map(
                b.addAll(new Sort(1, greater.graph()), operands), sorted -> b.slice(sorted, 1, Range.of(0, k)));
    }
}
