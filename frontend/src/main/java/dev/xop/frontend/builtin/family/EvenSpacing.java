package dev.xop.frontend.builtin.family;

import dev.xop.frontend.builtin.call.Call;
import dev.xop.frontend.builtin.expansion.Accumulation;
import dev.xop.frontend.builtin.expansion.Broadcasting;
import dev.xop.frontend.value.Bounds;
import dev.xop.frontend.value.Conversions;
import dev.xop.frontend.value.Datum;
import dev.xop.frontend.value.Operand;
import dev.xop.ir.build.Builder;
import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Unary;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import java.util.List;
import java.util.function.UnaryOperator;

/** Expands {@code linspace}. */
final class EvenSpacing {
    /** Fewer points run on one thread. Joining would gain nothing there, and it slows a lookup among them. */
    private static final int LONG = 1024;

    private EvenSpacing() {}

    static Datum expand(Call call) {
        Builder b = call.builder();
        List<Operand> bounds =
                List.of(call.get("start").operand(), call.get("stop").operand());
        List<Value> ends = Broadcasting.together(b, bounds, ends(call, bounds));
        DType natural = isKnown(bounds)
                ? DType.F32
                : Accumulation.fractional(Conversions.commonType(bounds)).result();
        DType dtype = call.get("dtype").dtypeOr(natural);
        if (dtype.isBool()) {
            throw call.get("dtype").invalid("must be a type of numbers, but is bool");
        }
        DType working = dtype == DType.F64 ? dtype : ends.get(0).dtype();
        Term start = new Term(b, ends.get(0)).as(working);
        Term stop = start.with(ends.get(1)).as(working);
        Dim count = call.get("num").size();
        boolean endpoint = call.get("endpoint").flag();
        int axis = call.get("axis").axis(start.value().rank() + 1);
        Bounds.checkShape(start.value().shape().inserting(axis, count), call.span());
        boolean joinsEnd = endpoint && count.isConstant() && count.constant() > LONG && count.constant() % 2 == 1;
        Term points = joinsEnd ? joinedToEnd(start, stop, count, axis) : points(start, stop, count, endpoint, axis);
        Value result = (dtype.isInteger() ? points.apply(Unary.Kind.FLOOR) : points)
                .as(dtype)
                .value();
        if (!call.get("retstep").flag()) {
            return Datum.of(result);
        }
        Term steps = steps(start, count, endpoint);
        Term step = steps.is(Compare.Kind.GT, 0).select(stop.minus(start).over(steps), start.filled(Double.NaN));
        return Datum.ofTensors(
                List.of(result, step.as(dtype.isFloat() ? dtype : natural).value()));
    }

    /** The bounds as floats of the type in which NumPy spaces them: f64, unless a tensor of narrower floats is among them. */
    static List<Value> ends(Call call, List<Operand> bounds) {
        DType common = isKnown(bounds) ? DType.F64 : Conversions.commonType(bounds);
        DType working = common.isFloat() ? Accumulation.widened(common) : DType.F64;
        return Lists.map(bounds, bound -> Conversions.cast(call.context(), bound, working));
    }

    private static boolean isKnown(List<Operand> bounds) {
        return bounds.stream()
                .flatMap(bound -> Conversions.leaves(bound).stream())
                .allMatch(Datum::isNumber);
    }

    /** {@code count} points from {@code start} towards {@code stop}, along a new axis. */
    static Term points(Term start, Term stop, Dim count, boolean endpoint, int axis) {
        Builder b = start.builder();
        Term index = indices(start, count, axis);
        Term points = pointsAt(index, start, stop, steps(start, count, endpoint), axis);
        if (!endpoint) {
            return points;
        }
        Term last = index.with(b.size(count.plus(-1), index.dtype()));
        Term isEnd = index.is(
                Compare.Kind.EQ,
                index.with(b.broadcast(
                        last.maximum(last.filled(1)).value(), index.value().shape())));
        return isEnd.select(stop.spread(index, List.of(axis)), points);
    }

    /** XLA runs a long loop on vectors only if its threads share it evenly, so an odd count has its end joined on. */
    private static Term joinedToEnd(Term start, Term stop, Dim count, int axis) {
        Builder b = start.builder();
        Value rest = pointsAt(indices(start, count.plus(-1), axis), start, stop, steps(start, count, true), axis)
                .value();
        return start.with(b.concat(
                List.of(rest, b.reshape(stop.value(), rest.shape().with(axis, 1))), axis));
    }

    private static Term indices(Term start, Dim count, int axis) {
        return start.with(start.builder()
                .iota(DType.indexing(count), start.value().shape().inserting(axis, count), axis));
    }

    private static Term pointsAt(Term index, Term start, Term stop, Term steps, int axis) {
        UnaryOperator<Term> spread = each -> each.spread(index, List.of(axis));
        Term divisor = steps.maximum(start.filled(1));
        Term distance = stop.minus(start);
        Term position = index.as(start.dtype());
        Term offset = position.times(spread.apply(distance.over(divisor)));
        // As in NumPy, a step that underflows is formed last. The choice also keeps the product from being fused into
        // the sum, so that 0 comes out as 0.
        Term small = position.times(spread.apply(start.filled(1).over(divisor))).times(spread.apply(distance));
        return offset.is(Compare.Kind.EQ, 0).select(small, offset).plus(spread.apply(start));
    }

    private static Term steps(Term model, Dim count, boolean endpoint) {
        Builder b = model.builder();
        return model.with(b.broadcast(
                b.size(count.plus(endpoint ? -1 : 0), model.dtype()),
                model.value().shape()));
    }
}
