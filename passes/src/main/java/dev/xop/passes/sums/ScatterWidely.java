package dev.xop.passes.sums;

import dev.xop.ir.build.Builder;
import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Pad;
import dev.xop.ir.op.core.Scatter;
import dev.xop.ir.op.core.Unary;
import dev.xop.ir.op.intent.Cumulative;
import dev.xop.ir.op.intent.Sorted;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Adds many updates of f32 in f64. Any number of them may go to one place, where consumers add them in sequence. */
public final class ScatterWidely extends Rule<Scatter> {

    /** Fewer tiles of updates than this are widened at once. */
    private static final int FEWEST_TILES = 3;

    public ScatterWidely() {
        super(Scatter.class);
    }

    @Override
    protected List<Value> apply(Scatter op, Node node, Rewriter b) {
        Value x = node.operand(0);
        Value indices = node.operand(1);
        Dim count = indices.shape().range(0, indices.rank() - 1).elements();
        boolean few =
                count.isConstant() && count.constant() <= b.tuning().summing().longestRun();
        if (x.dtype() != DType.F32 || !op.combiner().equals(Optional.of(Combiner.SUM)) || op.unique() || few) {
            return DECLINED;
        }
        boolean sparse = x.shape().isStatic()
                && count.isConstant()
                && !b.isDistributed()
                && x.shape().elements().constant()
                        > 2 * node.operand(2).shape().elements().constant()
                                + b.tuning().summing().sortingCost() * count.constant();
        if (sparse) {
            return List.of(ofTotals(op, node, count.constant(), b));
        }
        Shape updates = node.operand(2).shape();

        boolean large = updates.isStatic()
                && !b.isDistributed()
                && updates.elements().constant()
                        > FEWEST_TILES * b.tuning().summing().widenedTogether();
        if (!large) {
            return List.of(WideSums.of(b, op, node.operands()));
        }
        Function<Builder, Value> widely =
                r -> byTiles(op, node, r, b.tuning().summing().widenedTogether());
        return List.of(ShortRuns.suit(op, node, b) ? ShortRuns.add(op, node, b, widely) : widely.apply(b));
    }

    /** Widens a few updates at a time, which then stay in the cache. */
    private static Value byTiles(Scatter op, Node node, Builder b, long together) {
        long n = node.operand(2).size(0);
        long perRow = node.operand(2).shape().elements().constant() / n;
        Pieces tiles = new Pieces(0, n, Math.max(1, together / perRow));
        Value totals = b.convert(node.operand(0), DType.F64);
        if (tiles.hasRest()) {
            totals = b.add(
                    op, totals, tiles.rest(b, node.operand(1)), b.convert(tiles.rest(b, node.operand(2)), DType.F64));
        }
        Builder.Round addTile = (r, round, carried) -> {
            Value start = r.binary(Binary.Kind.MULTIPLY, round, tiles.length());
            Value updates = tile(r, node.operand(2), start, Dim.of(tiles.length()));
            return List.of(r.add(
                    op,
                    carried.get(0),
                    r.stretch(node.operand(1), 0, start, Dim.of(tiles.length())),
                    r.convert(updates, DType.F64)));
        };
        return b.convert(
                b.countedLoop(b.size(Dim.of(tiles.count()), DType.indexing(Dim.of(n))), List.of(totals), addTile)
                        .get(0),
                DType.F32);
    }

    /** Rows that are padded, as a mean's are with the ones that count them, are padded a tile at a time. */
    private static Value tile(Builder b, Value rows, Value start, Dim length) {
        return rows.op() instanceof Pad pad && pad.edges().get(0).isNone()
                ? b.add(pad, b.stretch(rows.operand(0), 0, start, length), rows.operand(1))
                : b.stretch(rows, 0, start, length);
    }

    /** Totals the updates of each place first, so that a large tensor is still updated in place and never widened. */
    private static Value ofTotals(Scatter op, Node node, long count, Rewriter b) {
        Value x = node.operand(0);
        Value indices = b.reshape(node.operand(1), Shape.of(count, op.axes().size()));
        Value updates = b.reshape(node.operand(2), x.shape().without(op.axes()).inserting(0, Dim.of(count)));
        Shape places = x.shape().select(op.axes());
        Term place = new Term(b, placeNumbers(b, places, indices));
        Term position = place.with(b.iota(DType.indexing(Dim.of(count)), Shape.of(count), 0));
        boolean fewPlaces = places.elements().constant() <= b.tuning().summing().sortingCost() * count;
        Term first = fewPlaces ? firstByTable(b, place, position, places) : firstBySorting(b, place, position);
        Term isFirst = first.is(Compare.Kind.EQ, position);
        Value wide = b.convert(updates, DType.F64);
        Value totals = b.scatter(b.like(wide, 0), List.of(0), List.of(first.value()), wide, op.combiner());

        Value targets = b.convert(indices, DType.I64);
        Value nowhere = b.unary(Unary.Kind.NOT, b.iota(DType.I64, targets.shape(), 0));
        Value once = b.select(b.broadcast(isFirst.value(), targets.shape(), List.of(0)), targets, nowhere);
        return b.add(new Scatter(op.axes(), op.combiner(), true), x, once, b.convert(totals, DType.F32));
    }

    /** For each update, the position of the first that has its place, or -1 if that is out of range. */
    private static Term firstByTable(Builder b, Term place, Term position, Shape places) {
        Value none = b.splat(Scalar.highest(position.dtype()), Shape.of(places.elements()));
        List<Value> at = List.of(place.value());
        Value table = b.scatter(none, List.of(0), at, position.value(), Optional.of(Combiner.MIN));
        return place.is(Compare.Kind.LT, 0).select(position.filled(-1), position.with(b.gather(table, List.of(0), at)));
    }

    /** The same, where a table of all the places would take longer to fill. */
    private static Term firstBySorting(Builder b, Term place, Term position) {
        List<Value> sorted = b.addAll(new Sorted(0, false), List.of(place.value()));
        Term rising = place.with(sorted.get(0));
        Term before = place.with(b.pad(
                rising.value(),
                0,
                new Edge(1, -1),
                b.splat(rising.value().type().element(), -1)));
        // The places out of range are numbered -1, so none of them begins a run.
        Term starts = rising.is(Compare.Kind.NE, before).select(position, position.filled(-1));
        Term start = starts.with(b.add(new Cumulative(Combiner.MAX, 0, false), starts.value()));
        Term first = position.with(b.gather(sorted.get(1), List.of(0), List.of(start.value())))
                .as(position.dtype());
        Value inOrder = start.is(Compare.Kind.LT, 0).select(start, first).value();
        return position.with(
                b.scatter(position.value(), List.of(0), List.of(sorted.get(1)), inOrder, Optional.empty()));
    }

    /** One number for each row of coordinates, or -1 if it is out of range. */
    private static Value placeNumbers(Builder b, Shape places, Value indices) {
        DType index = DType.indexing(places.elements());
        Term number =
                new Term(b, b.splat(new TensorType(DType.I64, indices.shape().range(0, 1)), 0));
        Term inside = number.with(b.splat(Scalar.of(true), number.value().shape()));
        for (int axis : places.axes()) {
            Term coordinate = number.with(b.sliceAt(indices, 1, axis)).as(DType.I64);
            inside = inside.and(coordinate.is(Compare.Kind.GE, 0))
                    .and(coordinate.is(Compare.Kind.LT, coordinate.filled(places.size(axis))));
            number = number.apply(Binary.Kind.MULTIPLY, places.size(axis)).plus(coordinate);
        }
        return inside.select(number, number.filled(-1)).as(index).value();
    }
}
