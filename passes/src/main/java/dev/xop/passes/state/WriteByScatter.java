package dev.xop.passes.state;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.DynamicSlice;
import dev.xop.ir.op.core.DynamicUpdateSlice;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Scatter;
import dev.xop.ir.op.core.Transpose;
import dev.xop.ir.op.core.While;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.workaround.common.Clamping;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import java.util.List;
import java.util.Optional;

/**
 * Writes a window by a scatter where the tensor is then both kept and read in another shape, as a KV cache is by a product at batch 1. XLA would repeat the write inside the reshape, on a copy. It fuses no scatter to two places or more.
 */
final class WriteByScatter {
    static final String NAME = "WriteByScatter";

    private WriteByScatter() {}

    static void walk(Rewriter b, Graph old) {
        for (Node node : old.nodes()) {
            if (suits(b, node)) {
                b.at(node.span());
                List<Value> operands = b.get(node.operands());
                b.replace(
                        node.result(), node.op() instanceof Scatter op ? twice(b, op, operands) : scatter(b, operands));
                b.fired(NAME);
            } else {
                b.copy(node);
            }
        }
    }

    private static boolean suits(Rewriter b, Node write) {
        Value x = write.result();
        return Writes.isPartial(write)
                && !write.isAsWritten()
                && Writes.isLarge(b, x)
                && x.dtype() != DType.BF16
                && (write.op() instanceof Scatter
                        ? mayHaveOnePlace(write.operand(1)) && isSmall(b, write.operand(2), x)
                        : isSmallWindow(b, x, write.operand(1)))
                && b.oldUsers().count(x) > 1
                && mayBeRepeated(x, Lists.map(b.oldUsers().of(x), Node::op));
    }

    private static boolean mayHaveOnePlace(Value indices) {
        return indices.shape().range(0, indices.rank() - 1).dims().stream()
                .allMatch(size -> !size.isConstant() || size.is(1));
    }

    private static boolean isSmallWindow(Rewriter b, Value x, Value update) {
        List<Integer> axes = partialAxes(x, update);
        return !axes.isEmpty()
                && !update.shape().isEmpty()
                && update.shape().select(axes).isStatic()
                && isSmall(b, update, x);
    }

    private static boolean isSmall(Rewriter b, Value update, Value x) {
        return Estimate.size(update) * b.tuning().updating().writtenShare() <= Estimate.size(x);
    }

    /** A write that is repeated inside a slice needs a copy only if a loop reads its result too, as with the layers of a stacked cache. */
    private static boolean mayBeRepeated(Value x, List<Op> readers) {
        return readers.stream().anyMatch(reader -> mayReshape(reader, x))
                || (readers.stream().anyMatch(While.class::isInstance)
                        && readers.stream().anyMatch(DynamicSlice.class::isInstance));
    }

    /** XLA drops an axis of length 1 before much else. */
    private static boolean mayReshape(Op reader, Value x) {
        boolean mayHaveUnitAxis = x.shape().dims().stream().anyMatch(size -> !size.isConstant() || size.is(1));
        boolean takesAsItIs =
                reader instanceof DynamicSlice || reader instanceof DynamicUpdateSlice || reader instanceof While;
        return reader instanceof Dot
                || reader instanceof Reshape
                || reader instanceof Transpose
                || (mayHaveUnitAxis && !takesAsItIs);
    }

    private static Value scatter(Builder b, List<Value> operands) {
        Value x = operands.get(0);
        Value update = operands.get(1);
        List<Integer> axes = partialAxes(x, update);
        Shape window = update.shape().select(axes);
        Value parts = b.transpose(update, Lists.join(axes, x.shape().otherAxes(axes)));
        List<Value> indices = Lists.generate(axes.size(), i -> {
            int axis = axes.get(i);
            Value start = b.broadcast(Clamping.start(b, operands.get(2 + axis), x.dim(axis), update.dim(axis)), window);
            return b.binary(Binary.Kind.ADD, start, b.iota(start.dtype(), window, i));
        });
        Scatter op = new Scatter(axes, Optional.empty(), false);
        List<Value> scattered = List.of(x, b.stack(indices, window.rank()), parts);
        return window.elements().is(1)
                ? twice(b, op, scattered)
                : b.addAll(op, scattered).get(0);
    }

    /** XLA turns a scatter to one place back into a window, so each write gets a twin that is out of range. */
    private static Value twice(Builder b, Scatter op, List<Value> operands) {
        Value indices = operands.get(1);
        Value updates = operands.get(2);
        return b.add(
                new Scatter(op.axes(), op.combiner(), false),
                operands.get(0),
                b.stack(List.of(indices, b.like(indices, -1)), 0),
                b.broadcast(updates, updates.shape().inserting(0, Dim.of(2))));
    }

    private static List<Integer> partialAxes(Value x, Value update) {
        return x.shape().axes().stream()
                .filter(axis -> !update.dim(axis).equals(x.dim(axis)))
                .toList();
    }
}
