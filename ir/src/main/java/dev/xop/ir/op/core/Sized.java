package dev.xop.ir.op.core;

import dev.xop.ir.graph.Op;
import dev.xop.tensor.type.TensorType;
import java.util.List;

/** An op whose attributes hold dynamic sizes, with those sizes also given as its last {@code count} operands, since StableHLO has no names for them. It means what {@code op} means. */
public record Sized(CoreOp op, int count) implements CoreOp {

    /** What any op means, whether or not it has been given its sizes. */
    public static Op meaning(Op op) {
        return op instanceof Sized sized ? sized.op() : op;
    }

    @Override
    public List<TensorType> infer(List<TensorType> operands) {
        return op.infer(operands.subList(0, operands.size() - count));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
