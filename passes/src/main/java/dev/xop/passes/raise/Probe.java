package dev.xop.passes.raise;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.interpreter.Interpreter;
import dev.xop.ir.op.composite.TotalOrderKey;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Convert;
import dev.xop.ir.op.core.Select;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.Unary;
import dev.xop.passes.rewrite.ScalarRegions;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.Tensor;
import dev.xop.tensor.Words;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Learns what a scalar region means by running it. That is a proof for a region that only compares its operands and chooses among them: it
 * can tell no more than their classes and their order, and {@link #samples} has two elements of every class that has several.
 */
final class Probe {
    /** The family of flags and constants, which may meet any other. */
    private static final int ANY = -1;

    private Probe() {}

    /** Zeros, numbers, infinities and NaNs of both signs, with NaNs on both sides of the usual one; or the ends of an integer type. */
    static List<Scalar> samples(DType dtype) {
        if (!dtype.isFloat()) {
            return LongStream.of(dtype.minInteger(), dtype.minInteger() + 1, dtype.maxInteger() - 1, dtype.maxInteger())
                    .distinct()
                    .mapToObj(word -> new Scalar(dtype, word))
                    .toList();
        }
        LongStream numbers =
                Stream.of(0.0, 1.0, 2.0, Double.POSITIVE_INFINITY).mapToLong(number -> bits(Scalar.of(dtype, number)));
        long usual = bits(Scalar.of(dtype, Double.NaN));
        return LongStream.concat(numbers, LongStream.rangeClosed(usual - 2, usual + 2))
                .flatMap(magnitude -> LongStream.of(magnitude, magnitude | 1L << (dtype.bits() - 1)))
                .mapToObj(bits -> new Scalar(dtype, Words.ofBits(dtype, bits)))
                .toList();
    }

    /** Every ordered pair of samples. */
    static List<List<Scalar>> pairs(DType dtype) {
        List<Scalar> samples = samples(dtype);
        return samples.stream()
                .flatMap(first -> samples.stream().map(second -> List.of(first, second)))
                .toList();
    }

    /** Whether running a region on the samples tells all. It takes a scalar from each of {@code operands} tensors, and perhaps then another. */
    static boolean isConclusive(Graph region, int operands) {
        if (!region.captures().isEmpty() || !ScalarRegions.isElementwise(region)) {
            return false;
        }
        // Values may meet only within a family: the elements of one operand, or their keys.
        Map<Value, Integer> families = new HashMap<>();
        for (Value parameter : region.parameters()) {
            families.put(parameter, parameter.dtype().isBool() ? ANY : families.size() % operands);
        }
        for (Node node : region.nodes()) {
            List<Integer> met = node.operands().stream()
                    .map(families::get)
                    .filter(family -> family != ANY)
                    .distinct()
                    .toList();
            if (met.size() > 1 || !seesOnlyOrder(node)) {
                return false;
            }
            int shift = node.op() instanceof TotalOrderKey ? operands : 0;
            families.put(node.result(), met.isEmpty() || node.result().dtype().isBool() ? ANY : met.get(0) + shift);
        }
        // A reducer must not put an element where an index belongs.
        return IntStream.range(0, region.results().size())
                .allMatch(i ->
                        Set.of(ANY, i).contains(families.get(region.results().get(i))));
    }

    private static boolean seesOnlyOrder(Node node) {
        Op op = node.op();
        DType dtype = node.result().dtype();
        if (op instanceof Splat splat) {
            double value = splat.value().toDouble();
            return dtype.isBool()
                    || (dtype.isFloat()
                            && (value == 0
                                    || Double.isInfinite(value)
                                    || splat.value().equals(Scalar.of(dtype, Double.NaN))));
        }
        if (op instanceof Convert) {
            DType from = node.operand(0).dtype();
            return from.isFloat() && dtype.isFloat() && from.bits() < dtype.bits();
        }
        if (op instanceof Unary unary) {
            return dtype.isBool()
                    || (dtype.isFloat() && (unary.kind() == Unary.Kind.NEGATE || unary.kind() == Unary.Kind.ABS));
        }
        if (op instanceof Binary binary) {
            return dtype.isBool() || binary.kind() == Binary.Kind.MINIMUM || binary.kind() == Binary.Kind.MAXIMUM;
        }
        return op instanceof Compare
                || op instanceof Select
                || (op instanceof TotalOrderKey && !(node.producer(0) instanceof Splat));
    }

    /** The region's results for each list of arguments. */
    static List<List<Scalar>> run(Graph region, List<List<Scalar>> calls) {
        List<TensorType> types = Lists.map(region.parameterTypes(), type -> type.with(Shape.of(calls.size())));
        Builder b = new Builder();
        Graph together = b.build(ScalarRegions.onTensors(b, region, b.parameters(types)));
        List<Tensor> results = Interpreter.run(
                together,
                Lists.generate(
                        types.size(),
                        i -> Tensor.generate(
                                types.get(i), call -> calls.get(call).get(i).word())));
        return Lists.generate(calls.size(), call -> Lists.map(results, result -> result.get(call)));
    }

    static boolean isNaN(Scalar element) {
        return Double.isNaN(element.toDouble());
    }

    /** Compares as xop sorts: NaN is greatest, and the zeros are equal. */
    static int compare(Scalar first, Scalar second) {
        if (first.dtype().isFloat()) {
            return Double.compare(first.toDouble() + 0.0, second.toDouble() + 0.0);
        }
        return first.dtype().isSigned()
                ? Long.compare(first.word(), second.word())
                : Long.compareUnsigned(first.word(), second.word());
    }

    /** Compares floats in the total order of IEEE 754. */
    static int compareTotally(Scalar first, Scalar second) {
        return Long.compare(totalKey(first), totalKey(second));
    }

    private static long totalKey(Scalar element) {
        long bits = bits(element) << (Long.SIZE - element.dtype().bits());
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    private static long bits(Scalar element) {
        return Words.toBits(element.dtype(), element.word());
    }
}
