package dev.xop.passes.stream.op;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.AxisMap;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Rules;
import dev.xop.ir.op.composite.CompositeOp;
import dev.xop.tensor.type.TensorType;
import java.util.List;
import java.util.Optional;

/** Gives its operand back. It marks a tile that is made once and kept, for inner loops to read in smaller tiles. */
public record Held() implements CompositeOp {
    @Override
    public List<TensorType> infer(List<TensorType> operands) {
        return List.of(Rules.only(operands));
    }

    @Override
    public Optional<AxisMap> axisMap(List<TensorType> operands) {
        return AxisMap.along(operands, axis -> false);
    }

    @Override
    public List<Value> define(Builder b, List<Value> operands) {
        return operands;
    }
}
