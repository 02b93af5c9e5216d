package dev.xop.passes.stream.op;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.AxisMap;
import dev.xop.ir.graph.AxisRole;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Rules;
import dev.xop.ir.op.composite.CompositeOp;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Dot;
import dev.xop.tensor.type.TensorType;
import java.util.List;
import java.util.Optional;

/** A contraction that is added to a large total: {@code (left, right, total)}. A loop can add it a tile at a time, so that it needs no memory of its own. */
public record AddedProduct(Dot dot) implements CompositeOp {
    @Override
    public List<TensorType> infer(List<TensorType> operands) {
        Rules.requireCount(operands, 3);
        Rules.require(
                dot.infer(operands.subList(0, 2)).equals(operands.subList(2, 3)), "a total of the product's type");
        return operands.subList(2, 3);
    }

    @Override
    public Optional<AxisMap> axisMap(List<TensorType> operands) {
        AxisMap product = dot.axisMap(operands.subList(0, 2)).orElseThrow();
        return AxisMap.of(
                operands, (position, axis) -> position < 2 ? product.role(position, axis) : AxisRole.aligned(axis));
    }

    @Override
    public List<Value> define(Builder b, List<Value> operands) {
        return List.of(b.binary(Binary.Kind.ADD, operands.get(2), b.add(dot, operands.get(0), operands.get(1))));
    }
}
