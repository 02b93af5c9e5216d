package dev.xop.ir.build;

import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.ir.op.core.Unary;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Shape;
import java.util.List;
import java.util.function.UnaryOperator;

/** A tensor with its builder, so that an elementwise formula reads as one. Numbers take its type, and other terms must have it. */
public record Term(Builder builder, Value value) {
    public DType dtype() {
        return value.dtype();
    }

    public Term with(Value other) {
        return new Term(builder, other);
    }

    /** A term of this type, filled with a number. */
    public Term filled(long number) {
        return with(builder.like(value, number));
    }

    public Term filled(double number) {
        return with(builder.like(value, number));
    }

    public Term as(DType dtype) {
        return with(builder.convert(value, dtype));
    }

    public Term bitsAs(DType dtype) {
        return with(builder.bitcast(value, dtype));
    }

    public Term apply(Unary.Kind kind) {
        return with(builder.unary(kind, value));
    }

    public Term apply(Binary.Kind kind, Term other) {
        return with(builder.binary(kind, value, other.value));
    }

    public Term apply(Binary.Kind kind, long number) {
        return apply(kind, filled(number));
    }

    public Term apply(Elementwise op) {
        return with(builder.add(op, value));
    }

    public Term fold(Combiner combiner, List<Integer> axes) {
        return with(builder.reduce(combiner, value, axes));
    }

    /** Repeats a {@link #fold} of {@code model} along the axes that were folded. */
    public Term spread(Term model, List<Integer> axes) {
        Shape shape = model.value.shape();
        return with(builder.broadcast(value, shape, shape.otherAxes(axes)));
    }

    public Term plus(Term other) {
        return apply(Binary.Kind.ADD, other);
    }

    public Term plus(long number) {
        return plus(filled(number));
    }

    public Term plus(double number) {
        return plus(filled(number));
    }

    public Term minus(Term other) {
        return apply(Binary.Kind.SUBTRACT, other);
    }

    public Term times(Term other) {
        return apply(Binary.Kind.MULTIPLY, other);
    }

    public Term times(long number) {
        return times(filled(number));
    }

    public Term times(double number) {
        return times(filled(number));
    }

    public Term over(Term other) {
        return apply(Binary.Kind.DIVIDE, other);
    }

    public Term squared() {
        return times(this);
    }

    /** Unsigned integers wrap. */
    public Term negated() {
        return dtype().isUnsigned() ? filled(0).minus(this) : apply(Unary.Kind.NEGATE);
    }

    public Term abs() {
        return dtype().isUnsigned() || dtype().isBool() ? this : apply(Unary.Kind.ABS);
    }

    public Term maximum(Term other) {
        return apply(dtype().isBool() ? Binary.Kind.OR : Binary.Kind.MAXIMUM, other);
    }

    public Term minimum(Term other) {
        return apply(dtype().isBool() ? Binary.Kind.AND : Binary.Kind.MINIMUM, other);
    }

    public Term and(Term other) {
        return apply(Binary.Kind.AND, other);
    }

    public Term or(Term other) {
        return apply(Binary.Kind.OR, other);
    }

    public Term xor(Term other) {
        return apply(Binary.Kind.XOR, other);
    }

    public Term is(Compare.Kind kind, Term other) {
        return with(builder.compare(kind, value, other.value));
    }

    public Term is(Compare.Kind kind, long number) {
        return is(kind, filled(number));
    }

    public Term is(Compare.Kind kind, double number) {
        return is(kind, filled(number));
    }

    public Term isNaN() {
        return dtype().isFloat() ? is(Compare.Kind.NE, this) : always(false);
    }

    public Term isInfinite() {
        return dtype().isFloat() ? abs().is(Compare.Kind.EQ, Double.POSITIVE_INFINITY) : always(false);
    }

    public Term isFinite() {
        return dtype().isFloat() ? abs().is(Compare.Kind.LT, Double.POSITIVE_INFINITY) : always(true);
    }

    /** Chooses by this condition. */
    public Term select(Term ifTrue, Term ifFalse) {
        return with(builder.select(value, ifTrue.value, ifFalse.value));
    }

    /** Applies a formula of several steps, in f32 if this is a 16-bit float, so that it rounds once. */
    public Term precisely(UnaryOperator<Term> formula) {
        return formula.apply(widened()).as(dtype());
    }

    /** In f32 if this is a 16-bit float. */
    public Term widened() {
        return as(dtype().widened());
    }

    /** The polynomial in this term with these coefficients, the constant one first. */
    public Term polynomial(double... coefficients) {
        Term sum = filled(coefficients[coefficients.length - 1]);
        for (int i = coefficients.length - 2; i >= 0; i--) {
            sum = sum.times(this).plus(coefficients[i]);
        }
        return sum;
    }

    private Term always(boolean truth) {
        return with(builder.splat(Scalar.of(truth), value.shape()));
    }
}
