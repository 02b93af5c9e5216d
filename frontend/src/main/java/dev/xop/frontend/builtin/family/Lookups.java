package dev.xop.frontend.builtin.family;

import dev.xop.frontend.builtin.call.Argument;
import dev.xop.frontend.builtin.call.Builtin;
import dev.xop.frontend.builtin.call.Call;
import dev.xop.frontend.builtin.call.Family;
import dev.xop.frontend.builtin.expansion.Accumulation;
import dev.xop.frontend.builtin.expansion.Positions;
import dev.xop.frontend.builtin.expansion.SizeArithmetic;
import dev.xop.frontend.diagnostic.ErrorKind;
import dev.xop.frontend.value.Conversions;
import dev.xop.frontend.value.Datum;
import dev.xop.ir.build.Builder;
import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Transpose;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reading and writing at run-time positions. */
public final class Lookups {
    private static final String SEGMENTS = "(x, ids, n";

    public static final Family FAMILY = new Family(
            "Indexing",
            "A run-time index or start counts from the end if it is negative, and is then clamped. `bincount` and the"
                    + " segment functions instead ignore ids out of range, negative ones too. Their `ids` have the shape"
                    + " of the leading axes of `x`.",
            Builtin.tensor(
                    "take(x, indices, axis=none)",
                    "The slices at `indices` along an axis, or the elements of the flattened tensor.",
                    Lookups::take),
            Builtin.tensor(
                    "take_along_axis(x, indices, axis=-1)",
                    "One element for each index, which has the rank of `x`, as from `argsort` or `top_k`. The other"
                            + " axes broadcast.",
                    Lookups::takeAlongAxis),
            Builtin.tensor(
                    "dynamic_slice(x, starts, sizes)",
                    "A window of fixed sizes at run-time starts, which are clamped so that it fits.",
                    Lookups::dynamicSlice),
            Builtin.tensor(
                    "dynamic_update_slice(x, update, starts)",
                    "`x` with a window replaced. The starts are clamped so that it fits.",
                    Lookups::dynamicUpdateSlice),
            Builtin.tensor(
                    "searchsorted(a, v, side=\"left\", dtype=i32)",
                    "Where each of `v` would go in the sorted vector `a`: before its equals, or with `side=\"right\"`"
                            + " after them.",
                    BinarySearch::expand),
            Builtin.tensor(
                    "bincount(x, length, weights=none)",
                    "How often each id below `length` occurs, or the sum of its `weights`.",
                    Lookups::bincount),
            Builtin.tensor(
                    "segment_sum" + SEGMENTS + ", dtype=none)",
                    "For each id below `n`, the sum of the rows that have it.",
                    call -> segmentSum(
                            call,
                            call.get("x"),
                            call.get("ids"),
                            call.get("n"),
                            Accumulation.of(call.x().dtype(), call.get("dtype")))),
            Builtin.tensor(
                    "segment_mean" + SEGMENTS + ", dtype=none)",
                    "Likewise the average, with the type of `mean`. An empty segment has NaN.",
                    Lookups::segmentMean),
            Builtin.tensor(
                    "segment_max" + SEGMENTS + ")",
                    "Likewise the maximum. An empty segment has the least value of the type.",
                    call -> segmentExtreme(call, Combiner.MAX)),
            Builtin.tensor(
                    "segment_min" + SEGMENTS + ")",
                    "Likewise the minimum. An empty segment has the greatest value of the type.",
                    call -> segmentExtreme(call, Combiner.MIN)));

    private Lookups() {}

    private static Value take(Call call) {
        Builder b = call.builder();
        boolean flat = call.get("axis").isNone();
        Value x = flat ? Shapes.flatten(b, call.x()) : call.x();
        int axis = flat ? 0 : call.get("axis").axis(x.rank());
        return Positions.take(b, x, axis, indices(call, x, axis));
    }

    private static Value takeAlongAxis(Call call) {
        Builder b = call.builder();
        boolean flat = call.get("axis").isNone();
        Value x = flat ? Shapes.flatten(b, call.x()) : call.get("x").tensorOfRank(1);
        int axis = flat ? 0 : call.get("axis").axis(x.rank());
        Value indices = indices(call, x, axis);
        boolean fits = indices.rank() == x.rank()
                && x.shape().otherAxes(List.of(axis)).stream()
                        .allMatch(each -> x.dim(each).equals(indices.dim(each))
                                || x.dim(each).is(1)
                                || indices.dim(each).is(1));
        if (!fits) {
            throw call.get("indices")
                    .error(
                            ErrorKind.SHAPE_MISMATCH,
                            "must match the shape " + x.shape() + " except along axis " + axis + ", but has shape "
                                    + indices.shape())
                    .label(call.get("x").operand().span(), "this is " + x.type());
        }
        // Along an axis where the indices broadcast, whole slices are read at once.
        List<Integer> addressed = x.shape().axes().stream()
                .filter(each -> each == axis || !indices.dim(each).is(1))
                .toList();
        Value places = b.reshape(indices, indices.shape().select(addressed));
        List<Value> coordinates = addressed.stream()
                .map(each -> each == axis
                        ? places
                        : x.dim(each).is(1)
                                ? b.like(places, 0)
                                : b.iota(places.dtype(), places.shape(), addressed.indexOf(each)))
                .toList();
        List<Integer> layout = Stream.concat(addressed.stream(), x.shape().otherAxes(addressed).stream())
                .toList();
        return b.transpose(Positions.gather(b, x, addressed, coordinates), new Transpose(layout).inverse());
    }

    /** The argument {@code indices}, counted from the start. Those known at compile time must be in range. */
    private static Value indices(Call call, Value x, int axis) {
        Argument given = call.get("indices");
        Value indices = given.integers();
        for (Datum leaf : Conversions.leaves(given.operand())) {
            if (leaf instanceof Datum.Int) {
                SizeArithmetic.position(given.operand().with(leaf), x.dim(axis), "axis " + axis + " of " + x.type());
            }
        }
        return Positions.resolve(call.builder(), indices, x.dim(axis), Positions.type(x.shape(), List.of(indices)));
    }

    private static Value dynamicSlice(Call call) {
        Value x = call.x();
        Shape window = call.get("sizes").shape();
        requireWindow(call.get("sizes"), window, x);
        return call.builder().dynamicSlice(x, starts(call, x), window);
    }

    private static Value dynamicUpdateSlice(Call call) {
        List<Value> both = Conversions.tensors(
                call.context(),
                List.of(call.get("x").operand(), call.get("update").operand()));
        requireWindow(call.get("update"), both.get(1).shape(), both.get(0));
        return call.builder().dynamicUpdateSlice(both.get(0), both.get(1), starts(call, both.get(0)));
    }

    private static void requireWindow(Argument argument, Shape window, Value x) {
        if (window.rank() != x.rank()
                || !window.axes().stream().allMatch(axis -> SizeArithmetic.atMost(window.dim(axis), x.dim(axis)))) {
            throw argument.operand()
                    .error(ErrorKind.SHAPE_MISMATCH, "a window of shape " + window + " does not fit in " + x.type());
        }
    }

    private static List<Value> starts(Call call, Value x) {
        Argument given = call.get("starts");
        boolean bare = x.rank() == 1
                && (given.datum().isNumber()
                        || (given.datum() instanceof Datum.Tensor tensor
                                && tensor.value().rank() == 0));
        List<Value> starts = (bare ? List.of(given) : given.perAxis(x.rank()))
                .stream().map(Argument::integerScalar).toList();
        DType type = Positions.type(x.shape(), starts);
        return x.shape().axes().stream()
                .map(axis -> Positions.resolve(call.builder(), starts.get(axis), x.dim(axis), type))
                .toList();
    }

    private static Value bincount(Call call) {
        Argument ids = call.get("x");
        Value weights = weights(call, ids.integers().shape(), "the ids");
        return segmentSum(
                call,
                call.get("weights").with(Datum.of(weights)),
                ids,
                call.get("length"),
                Accumulation.of(weights.dtype()));
    }

    /** The argument {@code weights}, or else a one for each element that is counted. */
    static Value weights(Call call, Shape shape, String counted) {
        Argument given = call.get("weights");
        Value weights = given.isNone()
                ? call.builder().splat(new TensorType(DType.indexing(shape.elements()), shape), 1)
                : given.tensor();
        if (!weights.shape().equals(shape)) {
            throw given.error(
                    ErrorKind.SHAPE_MISMATCH,
                    "must have the shape of " + counted + ", " + shape + ", but has shape " + weights.shape());
        }
        return weights;
    }

    private static Value segmentMean(Call call) {
        Builder b = call.builder();
        Argument ids = call.get("ids");
        Accumulation accumulation = Accumulation.fractional(call.x().dtype(), call.get("dtype"));
        Value x = accumulation.widen(b, call.x());
        Dim n = call.get("n").size();
        boolean isSparse =
                n.isConstant() && x.shape().isStatic() && x.shape().elements().constant() < n.constant();
        if (x.dtype() == DType.F32 && x.shape().equals(ids.integers().shape()) && !isSparse) {
            // Finding a place costs more than adding to it, so each number brings along the one that counts it.
            Value column = b.reshape(x, x.shape().inserting(x.rank(), Dim.ONE));
            Value pairs =
                    b.pad(column, x.rank(), new Edge(0, 1), b.splat(x.type().element(), 1));
            Value totals = segments(b, pairs, ids, call.get("n"), Combiner.SUM);
            return accumulation.finish(
                    b, b.binary(Binary.Kind.DIVIDE, b.sliceAt(totals, 1, 0), b.sliceAt(totals, 1, 1)));
        }
        Term sums = new Term(b, segments(b, x, ids, call.get("n"), Combiner.SUM));
        Shape counted = ids.integers().shape();
        Value ones = b.splat(new TensorType(DType.indexing(counted.elements()), counted), 1);
        Value counts = b.convert(segments(b, ones, ids, call.get("n"), Combiner.SUM), sums.dtype());
        return accumulation.finish(
                b,
                sums.over(sums.with(b.broadcast(counts, sums.value().shape(), List.of(0))))
                        .value());
    }

    private static Value segmentSum(Call call, Argument x, Argument ids, Argument n, Accumulation accumulation) {
        Builder b = call.builder();
        return accumulation.finish(b, segments(b, accumulation.widen(b, x.tensor()), ids, n, Combiner.SUM));
    }

    private static Value segmentExtreme(Call call, Combiner combiner) {
        Value x = call.x();
        return segments(call.builder(), x, call.get("ids"), call.get("n"), Extent.extreme(combiner, x.dtype()));
    }

    private static Value segments(Builder b, Value x, Argument given, Argument n, Combiner combiner) {
        Value ids = given.integers();
        if (ids.rank() > x.rank() || !x.shape().range(0, ids.rank()).equals(ids.shape())) {
            throw given.error(
                    ErrorKind.SHAPE_MISMATCH,
                    "must have the shape of the leading axes of " + x.type() + ", but has shape " + ids.shape());
        }
        Value empty = b.splat(
                combiner.identity(x.dtype()),
                x.shape().range(ids.rank(), x.rank()).inserting(0, n.size()));
        if (x.shape().isEmpty() || empty.shape().isEmpty()) {
            return empty;
        }
        return b.scatter(
                empty,
                List.of(0),
                List.of(Positions.convert(b, ids, Positions.type(empty.shape(), List.of(ids)))),
                x,
                Optional.of(combiner));
    }
}
