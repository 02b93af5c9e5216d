package dev.xop.passes.keys;

import static dev.xop.ir.op.core.Binary.Kind.AND;
import static dev.xop.ir.op.core.Binary.Kind.OR;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Unary;
import dev.xop.passes.rewrite.ScalarRegions;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Shape;
import java.util.List;

/**
 * A strict order on the elements of tensors that move together, of which the last holds each element's index and breaks ties.
 *
 * @param better whether the first scalars, without their index, beat the second
 */
public record Ranking(Builder b, Relation better) {
    @FunctionalInterface
    public interface Relation {
        Value holds(Builder b, List<Value> first, List<Value> second);
    }

    /** By the keys of the first tensor. */
    public static Ranking byKey(Builder b, Order order) {
        return new Ranking(
                b,
                (r, first, second) ->
                        r.compare(Compare.Kind.GT, order.keys(r, first.get(0)), order.keys(r, second.get(0))));
    }

    /** By a user's comparator. */
    public static Ranking by(Builder b, Graph comparator) {
        return new Ranking(
                b,
                (r, first, second) -> first.get(0).rank() == 0
                        ? r.inline(comparator, Lists.join(first, second)).get(0)
                        : ScalarRegions.onTensors(r, comparator, Lists.join(first, second))
                                .get(0));
    }

    /** The tensors, then their indices along an axis. */
    public List<Value> indexed(List<Value> tensors, int axis) {
        Value first = tensors.get(0);
        return Lists.join(tensors, List.of(b.iota(DType.indexing(first.dim(axis)), first.shape(), axis)));
    }

    /** The inits, then an index that loses every tie. */
    public List<Value> indexedInits(List<Value> inits, List<Value> indexed) {
        return Lists.join(
                inits, List.of(b.scalar(Scalar.highest(indexed.get(inits.size()).dtype()))));
    }

    public Graph comparator(List<Value> indexed) {
        return b.pairwise(indexed, (r, both) -> List.of(before(r, both))).graph();
    }

    /** The best element along an axis. */
    public List<Value> best(List<Value> indexed, List<Value> inits, int axis) {
        int count = indexed.size();
        return b.reduce(indexed, inits, List.of(axis), b.pairwise(indexed, (r, both) -> {
            Value keepFirst = before(r, both);
            return Lists.generate(count, i -> r.select(keepFirst, both.get(i), both.get(count + i)));
        }));
    }

    /** For each row, how many elements come before the one that {@code chosen} holds in place of the axis. */
    public Value countBefore(List<Value> indexed, List<Value> chosen, int axis) {
        Shape shape = indexed.get(0).shape();
        List<Value> repeated = Lists.map(chosen, each -> b.broadcast(each, shape, shape.otherAxes(List.of(axis))));
        Value earlier = before(b, Lists.join(indexed, repeated));
        return b.reduce(Combiner.SUM, b.convert(earlier, DType.indexing(shape.dim(axis))), List.of(axis));
    }

    private Value before(Builder r, List<Value> both) {
        int index = both.size() / 2 - 1;
        List<Value> first = both.subList(0, index);
        List<Value> second = both.subList(index + 1, 2 * index + 1);
        Value earlier = r.compare(Compare.Kind.LT, both.get(index), both.get(2 * index + 1));
        Value notWorse = r.unary(Unary.Kind.NOT, better.holds(r, second, first));
        return r.binary(OR, better.holds(r, first, second), r.binary(AND, notWorse, earlier));
    }
}
