package dev.xop.passes.stream.fold;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Dot;
import dev.xop.passes.rewrite.Rewriter;
import java.util.List;

/** Adds each tile of an {@link AddedProduct} to its place in the total, which has the tiles' axis at {@code axis}. */
public record TotalFold(Dot op, Value total, int axis) implements Fold {
    @Override
    public List<Value> start(Builder b) {
        return List.of(total);
    }

    @Override
    public List<Value> add(Stretch stretch, List<Value> operands, List<Value> carried) {
        Rewriter b = stretch.b();
        Value product = stretch.ownOrZero(b.add(op, operands.get(0), operands.get(1)), axis);
        Value sum = b.binary(Binary.Kind.ADD, stretch.of(carried.get(0), axis), product);
        return List.of(b.withStretch(carried.get(0), axis, stretch.start(), sum));
    }
}
