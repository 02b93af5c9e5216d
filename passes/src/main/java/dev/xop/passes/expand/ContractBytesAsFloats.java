package dev.xop.passes.expand;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Convert;
import dev.xop.ir.op.core.Dot;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Trait;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import java.util.List;
import java.util.stream.IntStream;

/** Multiplies matrices of 8-bit integers in f32, which a CPU's library does several times faster, over stretches short enough for every sum to be exact. */
final class ContractBytesAsFloats extends Rule<Dot> {
    /** An f32 holds every whole number up to here. */
    private static final long EXACT = 1 << 24;

    private static final long MOST_STRETCHES = 16;

    ContractBytesAsFloats() {
        super(Dot.class);
    }

    @Override
    protected List<Value> apply(Dot op, Node node, Rewriter b) {
        List<Value> bytes = Lists.map(
                node.operands(), x -> x.op() instanceof Convert && x.dtype().bits() > Byte.SIZE ? x.operand(0) : x);
        Dim depth = node.operand(0).shape().select(op.left().contracted()).elements();
        boolean suits = b.context().optimize()
                && b.target().has(Trait.CACHED_TILES)
                && op.dtype() == DType.I32
                && op.left().contracted().size() == 1
                && depth.isConstant()
                && IntStream.range(0, 2)
                        .allMatch(side -> isByte(bytes.get(side), node.operand(side))
                                && !bytes.get(side)
                                        .shape()
                                        .without(op.sides().get(side).bound())
                                        .elements()
                                        .is(1));
        if (!suits) {
            return DECLINED;
        }
        long longest = EXACT / (magnitude(bytes.get(0)) * magnitude(bytes.get(1)));
        long stretches = (depth.constant() - 1) / longest + 1;
        if (stretches > MOST_STRETCHES) {
            return DECLINED;
        }
        List<Value> parts = Lists.generate(
                (int) stretches,
                i -> product(b, op, bytes, Range.of(i * longest, Math.min(longest, depth.constant() - i * longest))));
        return parts.stream().reduce((sum, part) -> b.binary(Binary.Kind.ADD, sum, part)).stream()
                .toList();
    }

    private static Value product(Rewriter b, Dot op, List<Value> bytes, Range stretch) {
        List<Value> floats = Lists.generate(2, side -> {
            int axis = op.sides().get(side).contracted().get(0);
            return b.convert(b.slice(bytes.get(side), axis, stretch), DType.F32);
        });
        return b.convert(b.addAll(op.accumulatingIn(DType.F32), floats).get(0), DType.I32);
    }

    /** Whether it has 8 bits, and kept its value on the way to the operand. */
    private static boolean isByte(Value x, Value operand) {
        return x.dtype().isInteger()
                && x.dtype().bits() == Byte.SIZE
                && (x.dtype().isUnsigned() || operand.dtype().isSigned());
    }

    private static long magnitude(Value bytes) {
        return bytes.dtype().isSigned() ? 128 : 255;
    }
}
