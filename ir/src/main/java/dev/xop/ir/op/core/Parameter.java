package dev.xop.ir.op.core;

import dev.xop.ir.op.Rules;
import dev.xop.ir.type.TensorType;
import java.util.List;

/** A parameter or a capture of a graph. */
public record Parameter(TensorType type) implements CoreOp {

    @Override
    public List<TensorType> infer(List<TensorType> operands) {
        Rules.requireCount(operands, 0);
        Rules.requireSizes(type.shape());
        return List.of(type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
