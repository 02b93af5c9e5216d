package dev.xop.passes.rewrite;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.AxisRole;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Constant;
import dev.xop.ir.op.core.Convert;
import dev.xop.ir.op.core.Iota;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Slice;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.Transpose;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.tensor.Scalar;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Questions that rules ask of values. */
public final class Match {
    private Match() {}

    /** The element that fills a value, if that is known at compile time. */
    public static Optional<Scalar> splat(Value value) {
        return value.op() instanceof Splat splat ? Optional.of(splat.value()) : Optional.empty();
    }

    /** Whether a value is filled with a number. {@code -0} counts as 0. */
    public static boolean is(Value value, int number) {
        return value.op() instanceof Splat splat && splat.value().is(number);
    }

    /** Whether one scalar, perhaps known only at run time, fills a value. */
    public static boolean isUniform(Value value) {
        return value.op() instanceof Splat
                || (value.op() instanceof Broadcast && value.operand(0).rank() == 0);
    }

    /** The scalar that fills a {@linkplain #isUniform uniform} value. */
    public static Value element(Value uniform, Builder b) {
        return uniform.op() instanceof Splat splat ? b.scalar(splat.value()) : uniform.operand(0);
    }

    /** The ranges of its {@link #source} that a value is. */
    public static List<Range> ranges(Value value) {
        return value.op() instanceof Slice slice
                ? slice.ranges()
                : Lists.map(value.shape().dims(), Range::all);
    }

    /** What a value is a slice of, or else the value itself. */
    public static Value source(Value value) {
        return value.op() instanceof Slice ? value.operand(0) : value;
    }

    /** What a value is made from by reshaping and slicing alone, or else the value itself. */
    public static Value behindViews(Value value) {
        Value source = value;
        while (source.op() instanceof Reshape || source.op() instanceof Slice) {
            source = source.operand(0);
        }
        return source;
    }

    /** Whether a graph or a region within it has such an op. */
    public static boolean any(Graph graph, Predicate<Op> wanted) {
        for (Node node : graph.nodes()) {
            if (wanted.test(node.op())) {
                return true;
            }
            for (Graph region : node.op().regions()) {
                if (any(region, wanted)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The reduction whose result a value repeats along the very axes that it has folded. */
    public static Optional<Node> spreadFrom(Value repeated) {
        if (!(repeated.op() instanceof Broadcast broadcast)) {
            return Optional.empty();
        }
        Value given = repeated.operand(0);
        Value folded = given.op() instanceof Reshape ? given.operand(0) : given;
        if (!(folded.op() instanceof Reduction reduction)
                || !folded.operand(0).shape().equals(repeated.shape())) {
            return Optional.empty();
        }
        List<Integer> varying = Lists.select(
                broadcast.axes(), given.shape().withoutUnits(given.shape().axes()));
        List<Integer> kept = repeated.shape().withoutUnits(repeated.shape().otherAxes(reduction.axes()));
        return varying.equals(kept) ? Optional.of(folded.node()) : Optional.empty();
    }

    /** The axis along which a value counts from 0 in an integer type that holds every position, or -1. */
    public static int countingAxis(Value x) {
        int axis = -1;
        if (x.op() instanceof Iota iota) {
            axis = iota.axis();
        } else if (x.op() instanceof Constant constant && x.rank() == 1) {
            axis = IntStream.range(0, constant.value().size())
                            .allMatch(i -> constant.value().word(i) == i)
                    ? 0
                    : -1;
        } else if (x.op() instanceof Broadcast
                || x.op() instanceof Convert
                || x.op() instanceof Reshape
                || x.op() instanceof Transpose) {
            int before = countingAxis(x.operand(0));
            AxisRole role = before < 0
                    ? AxisRole.WHOLE
                    : x.node().axisMap().orElseThrow().role(0, before);
            axis = role.isAligned() ? role.resultAxis() : -1;
        }
        boolean fits = axis >= 0
                && x.dtype().isInteger()
                && (x.dim(axis).isConstant()
                        ? Long.compareUnsigned(x.size(axis), x.dtype().maxInteger()) <= 0
                        : x.dtype().bits() >= Integer.SIZE);
        return fits ? axis : -1;
    }
}
