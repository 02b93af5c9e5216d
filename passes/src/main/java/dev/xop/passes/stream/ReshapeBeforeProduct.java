package dev.xop.passes.stream;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.Reshape;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.tensor.type.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** {@code reshape(a @ b) -> reshape(a) @ reshape(b)} where that only splits a large product's axes, each part of which can then be cut into tiles. */
final class ReshapeBeforeProduct extends Rule<Reshape> {
    ReshapeBeforeProduct() {
        super(Reshape.class);
    }

    @Override
    protected List<Value> apply(Reshape op, Node node, Rewriter b) {
        Value product = node.operand(0);
        if (!(product.op() instanceof Dot dot)
                || product.rank() != 2
                || !dot.left().batch().isEmpty()
                || !b.hasOneUse(product)
                || !op.shape().isStatic()
                || product.operand(0).rank() != 2
                || b.isDistributed()
                || dot.left().free(product.operand(0).shape()).size() != 1
                || Estimate.size(product) < b.tuning().tiling().large()) {
            return DECLINED;
        }
        int middle = IntStream.range(1, op.shape().rank())
                .filter(axis -> op.shape().range(0, axis).elements().equals(product.dim(0)))
                .findFirst()
                .orElse(-1);
        if (middle < 0) {
            return DECLINED;
        }
        List<Shape> parts = List.of(
                op.shape().range(0, middle), op.shape().range(middle, op.shape().rank()));
        List<Value> operands = new ArrayList<>();
        List<Dot.Axes> axes = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            Value x = product.operand(side);
            int free = dot.sides().get(side).free(x.shape()).get(0);
            int added = parts.get(side).rank() - 1;
            operands.add(b.reshape(x, x.shape().splitting(free, parts.get(side).sizes())));
            axes.add(new Dot.Axes(
                    List.of(),
                    Lists.map(dot.sides().get(side).contracted(), axis -> axis > free ? axis + added : axis)));
        }
        return b.addAll(new Dot(axes.get(0), axes.get(1), dot.dtype(), dot.highest()), operands);
    }
}
