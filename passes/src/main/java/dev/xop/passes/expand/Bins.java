package dev.xop.passes.expand;

import dev.xop.ir.graph.Builder;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Binning;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.tensor.Scalar;
import dev.xop.ir.type.DType;
import dev.xop.ir.type.Shape;
import dev.xop.passes.rewrite.Lists;
import java.util.ArrayList;
import java.util.List;

/** Deals an axis into bins by stride, so that a run of good elements, as in sorted data, is spread over them all. */
final class Bins {
    private Bins() {}

    /** Splits an axis in two: the place within a bin, then the bin. Short bins end in {@code fill}. */
    static Value deal(Builder b, Value x, int axis, long bins, Value fill) {
        long n = x.size(axis);
        long depth = (n - 1) / bins + 1;
        return b.reshape(
                b.pad(x, axis, new Edge(0, depth * bins - n), fill), x.shape().splitting(axis, depth, bins));
    }

    /** The keys and indices of the candidates of a plan, along the last axis. */
    static List<Value> candidates(Builder b, Value keys, Binning plan) {
        int axis = keys.rank() - 1;
        DType index = DType.indexing(keys.dim(axis));
        Value lowest = b.scalar(Scalar.lowest(keys.dtype()));
        Value dealt = deal(b, keys, axis, plan.bins(), lowest);
        Shape shape = dealt.shape();
        Value places = b.iota(index, shape, axis);
        Ranking ranking = Ranking.byKey(b, Order.LARGEST);
        List<Value> remaining = List.of(dealt, places);
        List<Value> inits = ranking.indexedInits(List.of(lowest), remaining);
        List<Value> bestKeys = new ArrayList<>();
        List<Value> indices = new ArrayList<>();
        for (int round = 0; round < plan.keep(); round++) {
            List<Value> best = ranking.best(remaining, inits, axis);
            Value place = best.get(1);
            bestKeys.add(best.get(0));
            indices.add(b.binary(
                    Binary.Kind.ADD,
                    b.binary(Binary.Kind.MULTIPLY, place, plan.bins()),
                    b.iota(index, place.shape(), axis)));
            Value taken = b.compare(Compare.Kind.EQ, places, b.broadcast(place, shape, shape.otherAxes(List.of(axis))));
            List<Value> before = remaining;
            remaining = Lists.generate(2, i -> b.select(taken, b.broadcast(inits.get(i), shape), before.get(i)));
        }
        return List.of(b.concat(bestKeys, axis), b.concat(indices, axis));
    }
}
