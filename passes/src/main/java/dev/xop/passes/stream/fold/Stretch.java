package dev.xop.passes.stream.fold;

import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.DynamicSlice;
import dev.xop.ir.op.core.Iota;
import dev.xop.ir.op.core.Slice;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import java.util.List;

/**
 * The part of an axis that one round of a loop works on. All have one length, so the last starts early where that does not divide the axis.
 *
 * @param due where it would start otherwise: what lies before that belongs to another round
 */
public record Stretch(Rewriter b, Value start, Value due, Dim length) {
    /** The stretch with a given number, along an axis of length {@code total}. */
    public static Stretch numbered(Rewriter b, Value number, long length, Dim total) {
        Value due = b.binary(Binary.Kind.MULTIPLY, number, length);
        Dim actual = total.atMost(length);
        boolean divides = total.isConstant() && total.constant() % length == 0;
        return new Stretch(
                b,
                divides ? due : b.binary(Binary.Kind.MINIMUM, due, b.size(total.minus(actual), due.dtype())),
                due,
                actual);
    }

    /** This stretch of a tensor. XLA slices bf16 as f32, and would widen the whole before the loop. So the bits are sliced, behind a barrier that ties their cast to this round. */
    public Value of(Value whole, int axis) {
        Value source = whole.dtype() == DType.BF16 ? b.bitcast(b.add(new Barrier(), whole, start), DType.I16) : whole;
        return b.bitcast(b.stretch(source, axis, start, length), whole.dtype());
    }

    /** This stretch of an op's results, from those of its operands. */
    public List<Value> of(Op whole, int axis, List<Value> operands) {
        if (whole instanceof Iota iota) {
            DType dtype = iota.type().dtype();
            Shape shape = iota.type().shape().with(axis, length);
            return List.of(
                    iota.axis() == axis ? positions(shape, axis).as(dtype).value() : b.iota(dtype, shape, iota.axis()));
        }
        Op op = whole.resized(axis, length);
        // XLA would first store the bf16 that it is to slice, such as a stretch of every layer of a stack.
        if ((op instanceof Slice || op instanceof DynamicSlice)
                && operands.get(0).dtype() == DType.BF16) {
            Value bits = b.bitcast(operands.get(0), DType.I16);
            return List.of(b.bitcast(b.addAll(op, Lists.with(operands, 0, bits)).get(0), DType.BF16));
        }
        return b.addAll(op, operands);
    }

    /** Where each element of a tile lies in the whole axis. */
    public Term positions(Shape tile, int axis) {
        return new Term(b, b.iota(start.dtype(), tile, axis)).plus(new Term(b, b.broadcast(start, tile)));
    }

    /** A tile with a scalar in place of the elements that belong to another round. */
    Value own(Value tile, int axis, Value fill) {
        if (start.equals(due)) {
            return tile;
        }
        Term positions = positions(tile.shape(), axis);
        return b.select(
                positions
                        .is(Compare.Kind.GE, positions.with(b.broadcast(due, tile.shape())))
                        .value(),
                tile,
                b.broadcast(fill, tile.shape()));
    }

    public Value own(Value tile, int axis, Scalar fill) {
        return own(tile, axis, b.scalar(fill));
    }

    /** A tile that adds nothing to a sum where it belongs to another round. */
    public Value ownOrZero(Value tile, int axis) {
        return own(tile, axis, Scalar.of(tile.dtype(), 0));
    }
}
