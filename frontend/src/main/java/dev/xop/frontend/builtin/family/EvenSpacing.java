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
import dev.xop.tensor.type.Shape;
import java.util.List;
import java.util.function.UnaryOperator;

/** Expands {@code linspace}. */
final class EvenSpacing {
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
        Term points = points(start, stop, count, endpoint, axis);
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
        // XLA runs a loop on vectors only if its threads share it evenly, so an odd count has its end joined on.
        boolean joinsEnd = endpoint && count.isConstant() && count.constant() > 1 && count.constant() % 2 == 1;
        Shape shape = start.value().shape().inserting(axis, joinsEnd ? count.plus(-1) : count);
        Term index = start.with(b.iota(DType.indexing(count), shape, axis));
        UnaryOperator<Term> spread = each -> each.spread(index, List.of(axis));
        Term steps = steps(start, count, endpoint).maximum(start.filled(1));
        Term distance = stop.minus(start);
        Term position = index.as(start.dtype());
        Term offset = position.times(spread.apply(distance.over(steps)));
        // As in NumPy, a step that underflows is formed last. The choice also keeps the product from being fused into
        // the sum, so that 0 comes out as 0.
        Term small = position.times(spread.apply(start.filled(1).over(steps))).times(spread.apply(distance));
        Term points = offset.is(Compare.Kind.EQ, 0).select(small, offset).plus(spread.apply(start));
        if (!endpoint) {
            return points;
        }
        if (joinsEnd) {
            return points.with(b.concat(List.of(points.value(), b.reshape(stop.value(), shape.with(axis, 1))), axis));
        }
        Term last = index.with(b.size(count.plus(-1), index.dtype()));
        Term isEnd = index.is(
                Compare.Kind.EQ,
                index.with(b.broadcast(last.maximum(last.filled(1)).value(), shape)));
        return isEnd.select(spread.apply(stop), points);
    }

    private static Term steps(Term model, Dim count, boolean endpoint) {
        Builder b = model.builder();
        return model.with(b.broadcast(
                b.size(count.plus(endpoint ? -1 : 0), model.dtype()),
                model.value().shape()));
    }
}
