package dev.xop.ir.op.core;

import dev.xop.ir.graph.AxisMap;
import dev.xop.ir.graph.AxisRole;
import dev.xop.ir.op.Rules;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A contraction of two operands of one element type, which accumulates in {@code dtype}, the same or wider. The result has the batch axes, then the left operand's free axes, then the right's. */
public record Dot(Axes left, Axes right, DType dtype, boolean highest) implements CoreOp {
    /** The roles of one operand's axes. */
    public record Axes(List<Integer> batch, List<Integer> contracted) {
        public List<Integer> bound() {
            return Stream.concat(batch.stream(), contracted.stream()).toList();
        }

        public List<Integer> free(Shape operand) {
            return operand.otherAxes(bound());
        }
    }

    @Override
    public List<TensorType> infer(List<TensorType> operands) {
        Rules.requireCount(operands, 2);
        Shape a = operands.get(0).shape();
        Shape b = operands.get(1).shape();
        checkAccumulator(operands, dtype);
        Rules.requireDistinctAxes(left.bound(), a.rank());
        Rules.requireDistinctAxes(right.bound(), b.rank());
        Rules.require(
                left.batch().size() == right.batch().size()
                        && a.select(left.bound()).equals(b.select(right.bound())),
                "sizes that agree");
        return List.of(new TensorType(
                dtype, a.select(left.batch()).concat(a.without(left.bound())).concat(b.without(right.bound()))));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }

    /** The product of the same operands in the other order, whose free axes then change places too. */
    public Dot swapped() {
        return new Dot(right, left, dtype, highest);
    }

    public Dot accumulatingIn(DType other) {
        return new Dot(left, right, other, highest);
    }

    /** The left operand's axes, then the right's. */
    public List<Axes> sides() {
        return List.of(left, right);
    }

    @Override
    public Optional<AxisMap> axisMap(List<TensorType> operands) {
        return AxisMap.of(operands, (side, axis) -> {
            Axes axes = sides().get(side);
            if (axes.contracted().contains(axis)) {
                return AxisRole.FOLDED;
            }
            int firstFree = side == 0
                    ? left.batch().size()
                    : operands.get(0).rank() - left.contracted().size();
            return AxisRole.aligned(
                    axes.batch().contains(axis)
                            ? axes.batch().indexOf(axis)
                            : firstFree + axes.free(operands.get(side).shape()).indexOf(axis));
        });
    }

    static void checkAccumulator(List<TensorType> operands, DType dtype) {
        DType given = operands.get(0).dtype();
        Rules.require(given == operands.get(1).dtype() && !given.isBool(), "numbers of one type");
        Rules.require(
                given == dtype || (given.isFloat() == dtype.isFloat() && given.bits() < dtype.bits()),
                "an accumulator of the same type or wider");
    }
}
