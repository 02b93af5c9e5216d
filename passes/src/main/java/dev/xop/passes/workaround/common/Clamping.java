package dev.xop.passes.workaround.common;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Gather;
import dev.xop.passes.lower.SizeValues;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Trait;
import dev.xop.tensor.type.Dim;
import java.util.List;

/** Brings starts into range. */
public final class Clamping {
    private Clamping() {}

    /** Clamps starts so that a window fits an axis. */
    public static Value start(Builder b, Value start, Dim size, Dim window) {
        return between(b, start, b.broadcast(b.size(size.minus(window), start.dtype()), start.shape()));
    }

    /** A gather's indices, within the range in which its window fits. */
    public static Value indices(Rewriter b, Gather op, Node node) {
        Value x = node.operand(0);
        Value indices = node.operand(1);
        return between(
                b,
                indices,
                perMember(
                        b,
                        indices,
                        Lists.map(
                                op.axes(), axis -> x.dim(axis).minus(op.window().dim(axis)))));
    }

    public static Value between(Builder b, Value starts, Value highest) {
        return b.binary(Binary.Kind.MINIMUM, b.binary(Binary.Kind.MAXIMUM, starts, 0), highest);
    }

    /** A size for each member of an index vector, spread over all of {@code indices}. */
    public static Value perMember(Rewriter b, Value indices, List<Dim> sizes) {
        Value vector = SizeValues.vector(b, sizes, indices.dtype());
        boolean isMiscounted = b.target().has(Trait.MISCOUNTS_SIZE_VECTORS)
                && indices.shape().isStatic()
                && !sizes.stream().allMatch(Dim::isConstant);
        return b.broadcast(isMiscounted ? b.add(new Barrier(), vector) : vector, indices.shape());
    }
}
