package dev.xop.passes.raise;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.AxisMap;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.Unary;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * A value that is an elementwise function of one reduction, however its axes of size 1 and its broadcasts are arranged.
 *
 * @param function from the reduction's element to the value's
 * @param places the value's axis for each of the reduction's that is longer than 1
 */
record RowFunction(Value value, Node reduction, Graph function, List<Integer> places) {
    private static final int REACH = 10;

    static Optional<RowFunction> of(Value value, Combiner combiner) {
        Builder scalars = new Builder();
        Tracer tracer = new Tracer(scalars, scalars.parameter(value.type().element()), new HashMap<>());
        return tracer.trace(value, REACH)
                .filter(found -> ((Reduction) found.reduction().op()).combiner() == combiner)
                .map(found -> new RowFunction(
                        value, found.reduction(), scalars.build(List.of(found.scalar())), found.places()));
    }

    List<Integer> axes() {
        return ((Reduction) reduction.op()).axes();
    }

    /** Whether each element of what was reduced finds its own row's number at its own place in the value. */
    boolean isSpread() {
        Shape whole = reduction.operand(0).shape();
        return value.shape().equals(whole)
                && places.equals(longer(whole).stream()
                        .filter(axis -> !axes().contains(axis))
                        .toList());
    }

    /** Whether the function is just these steps. */
    boolean is(Unary.Kind... steps) {
        return Lists.map(function.nodes(), Node::op).equals(Lists.map(List.of(steps), Unary::new));
    }

    /** Whether the function gives what is expected of every element but NaN. */
    boolean gives(DoubleUnaryOperator expected) {
        List<Scalar> samples = Probe.samples(value.dtype()).stream()
                .filter(sample -> !Probe.isNaN(sample))
                .toList();
        if (!Probe.isConclusive(function, 1)) {
            return false;
        }
        List<List<Scalar>> results = Probe.run(function, Lists.map(samples, List::of));
        return IntStream.range(0, samples.size())
                .allMatch(i -> results.get(i).get(0).toDouble()
                        == expected.applyAsDouble(samples.get(i).toDouble()));
    }

    private static List<Integer> longer(Shape shape) {
        return shape.withoutUnits(shape.axes());
    }

    private record Traced(Node reduction, Value scalar, List<Integer> places) {}

    private record Tracer(Builder scalars, Value element, Map<Value, Optional<Traced>> known) {
        Optional<Traced> trace(Value x, int reach) {
            if (!known.containsKey(x)) {
                known.put(x, reach == 0 ? Optional.empty() : step(x, reach - 1));
            }
            return Objects.requireNonNull(known.get(x));
        }

        private Optional<Traced> step(Value x, int reach) {
            if (x.op() instanceof Reduction) {
                return x.dtype() == element.dtype()
                        ? Optional.of(new Traced(x.node(), element, longer(x.shape())))
                        : Optional.empty();
            }
            if (x.op() instanceof Broadcast || x.op() instanceof Reshape) {
                AxisMap map = x.node().axisMap().orElseThrow();
                return trace(x.operand(0), reach)
                        .filter(before -> before.places().stream()
                                .allMatch(axis -> map.role(0, axis).isAligned()))
                        .map(before -> new Traced(
                                before.reduction(),
                                before.scalar(),
                                Lists.map(
                                        before.places(),
                                        axis -> map.role(0, axis).resultAxis())));
            }
            return x.op() instanceof Elementwise ? elementwise(x, reach) : Optional.empty();
        }

        private Optional<Traced> elementwise(Value x, int reach) {
            Traced first = null;
            List<Value> operands = new ArrayList<>();
            for (Value operand : x.node().operands()) {
                if (operand.op() instanceof Splat splat) {
                    operands.add(scalars.scalar(splat.value()));
                    continue;
                }
                Traced each = trace(operand, reach).orElse(null);
                if (each == null
                        || (first != null
                                && !(first.reduction().equals(each.reduction())
                                        && first.places().equals(each.places())))) {
                    return Optional.empty();
                }
                first = each;
                operands.add(each.scalar());
            }
            return Optional.ofNullable(first)
                    .map(any -> new Traced(
                            any.reduction(), scalars.addAll(x.op(), operands).get(0), any.places()));
        }
    }
}
