package dev.xop.passes.workaround.iree;

import static dev.xop.ir.op.core.Binary.Kind.AND;
import static dev.xop.ir.op.core.Binary.Kind.MULTIPLY;
import static dev.xop.ir.op.core.Binary.Kind.OR;
import static dev.xop.ir.op.core.Compare.Kind.EQ;
import static dev.xop.ir.op.core.Compare.Kind.LT;
import static dev.xop.ir.op.core.Compare.Kind.NE;
import static dev.xop.ir.op.core.Unary.Kind.ABS;
import static dev.xop.ir.op.core.Unary.Kind.FLOOR;
import static dev.xop.ir.op.core.Unary.Kind.NEGATE;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Unary;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Workaround;
import java.util.List;

/** Gives {@code power} and {@code atan2} C's signs and special values, on a consumer that is right only for positive arguments. */
public final class MendSpecialCases extends Workaround<Binary> {
    public MendSpecialCases() {
        super(Binary.class, Fault.IREE_SPECIAL_CASES);
    }

    @Override
    protected List<Value> apply(Binary op, Node node, Rewriter b) {
        if (!node.result().dtype().isFloat()) {
            return DECLINED;
        }
        return switch (op.kind()) {
            case POWER -> List.of(power(op, node.operand(0), node.operand(1), b));
            case ATAN2 -> List.of(atan2(op, node.operand(0), node.operand(1), b));
            default -> DECLINED;
        };
    }

    private static Value power(Binary op, Value x, Value y, Rewriter b) {
        Value size = b.unary(ABS, x);
        Value one = b.binary(
                OR,
                b.compare(EQ, y, 0),
                b.binary(OR, b.compare(EQ, x, 1), b.binary(AND, b.compare(EQ, size, 1), b.compare(EQ, y, y))));
        // IREE's formula is undefined for NaN, which shows once an argument is a constant.
        Value numbers = b.binary(AND, b.compare(EQ, x, x), b.compare(EQ, y, y));
        Value magnitude =
                b.select(one, b.like(x, 1), b.select(numbers, b.addFinal(op, size, y), b.like(x, Double.NaN)));
        Value whole = isWhole(b, y);
        Value odd = b.binary(AND, whole, b.unary(Unary.Kind.NOT, isWhole(b, b.binary(MULTIPLY, y, b.like(y, 0.5)))));
        Value signed = b.select(b.binary(AND, odd, hasSign(b, x)), b.unary(NEGATE, magnitude), magnitude);
        Value finiteNegative =
                b.binary(AND, b.compare(LT, x, 0), b.compare(NE, size, b.like(x, Double.POSITIVE_INFINITY)));
        return b.select(b.binary(AND, finiteNegative, b.unary(Unary.Kind.NOT, whole)), b.like(x, Double.NaN), signed);
    }

    private static Value atan2(Binary op, Value y, Value x, Rewriter b) {
        Value rise = b.unary(ABS, y);
        Value run = b.unary(ABS, x);
        Value acute = b.select(b.compare(EQ, rise, run), b.like(x, Math.PI / 4), b.addFinal(op, rise, run));
        Value flat = b.binary(AND, b.compare(EQ, rise, 0), b.compare(EQ, x, x));
        Value angle = b.select(flat, b.like(x, 0), acute);
        Value upper = b.select(hasSign(b, x), b.binary(Binary.Kind.SUBTRACT, b.like(x, Math.PI), angle), angle);
        return b.select(hasSign(b, y), b.unary(NEGATE, upper), upper);
    }

    private static Value isWhole(Builder b, Value x) {
        return b.compare(EQ, b.unary(FLOOR, x), x);
    }

    private static Value hasSign(Builder b, Value x) {
        return b.compare(LT, b.bitcast(x, x.dtype().signed()), 0);
    }
}
