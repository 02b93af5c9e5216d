package dev.xop.passes.lower;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.If;
import dev.xop.ir.op.core.Sized;
import dev.xop.ir.op.core.Slice;
import dev.xop.ir.op.core.While;
import dev.xop.passes.target.Fault;
import dev.xop.passes.target.TargetProfile;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Keeps every size plainly within bounds, for IREE. Where it cannot tell that the offset of a tensor in a buffer fits 63 bits, it forgets that offset on the way
 * into a loop or out of a branch, and reads another tensor.
 *
 * @param most the largest that a named size may be. It is less than {@code i32} allows only if some tensor has several dynamic axes.
 */
record SizeBounds(long most) {
    private static final double MOST_BYTES = 0x1p62;

    /** No machine can allocate 2³¹ rows of this many bytes. */
    private static final long ROW = 1 << 16;

    static Optional<SizeBounds> of(Graph body, TargetProfile target) {
        if (!target.has(Fault.IREE_LOOP_LOSES_OFFSET)
                || body.nodes().stream().noneMatch(node -> node.op() instanceof While || node.op() instanceof If)) {
            return Optional.empty();
        }
        Map<TensorType, Long> counts = body.allNodes()
                .flatMap(node -> node.results().stream())
                .collect(Collectors.groupingBy(Value::type, Collectors.counting()));
        long most = 1L << 31;
        while (most > 1 && bytes(counts, most) > MOST_BYTES) {
            most /= 2;
        }
        return Optional.of(new SizeBounds(Math.min(most, Integer.MAX_VALUE)));
    }

    /** What all tensors together would take, by the ranges that IREE works out. */
    private static double bytes(Map<TensorType, Long> counts, long most) {
        return counts.entrySet().stream()
                .mapToDouble(each -> each.getKey().shape().dims().stream()
                        .mapToDouble(dim -> Math.min(Integer.MAX_VALUE, highest(dim, most)))
                        .reduce((double) each.getValue() * each.getKey().dtype().bytes(), (x, y) -> x * y))
                .sum();
    }

    private static double highest(Dim dim, long most) {
        return dim.terms().stream()
                .mapToDouble(term -> Math.abs(term.coefficient())
                        * Math.pow((double) most, term.names().size()))
                .sum();
    }

    boolean isTight() {
        return most < Integer.MAX_VALUE;
    }

    /** A size that is computed from named ones. */
    Value computed(Builder b, Value size) {
        return b.binary(Binary.Kind.MAXIMUM, size, 0);
    }

    Value named(Builder b, Value size) {
        return isTight() ? b.binary(Binary.Kind.MINIMUM, computed(b, size), most) : computed(b, size);
    }

    /** A tensor sliced to its own sizes, which IREE then takes from the slice. */
    Value tensor(Builder b, Value x, Value sizes) {
        Value limits = computed(b, sizes);
        Slice whole = new Slice(Lists.map(x.shape().dims(), Range::all));
        return b.add(new Sized(whole, 3), x, b.like(limits, 0), limits, b.like(limits, 1));
    }

    /**
     * A zero, unless an argument's size is past the bound, which would cut it short. Then the run fails instead: IREE drops assertions, so the zero is read from
     * a tensor that is too large to allocate.
     *
     * @param anySize a dynamic size, for that tensor's type
     */
    Value zeroOrFailure(Builder b, Value largest, Dim anySize) {
        Value isPast = b.compare(Compare.Kind.GT, largest, most);
        Value rows = computed(
                b, b.add(new Barrier(), b.select(isPast, b.like(largest, Integer.MAX_VALUE), b.like(largest, 1))));
        Value sizes = b.stack(List.of(rows, b.like(rows, ROW)), 0);
        Value zero = b.add(new Barrier(), b.scalar(Scalar.of(DType.I8, 0)));
        Value zeros =
                b.add(new Sized(new Broadcast(Shape.of(anySize.plus(1), Dim.of(ROW)), List.of()), 1), zero, sizes);
        Value stored = b.pad(zeros, 1, new Edge(0, 1), zero);
        Value first = b.dynamicSlice(stored, Collections.nCopies(2, b.convert(zero, DType.I32)), Shape.of(1, 1));
        return b.convert(b.reshape(first, Shape.SCALAR), DType.I32);
    }
}
