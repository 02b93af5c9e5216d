package dev.xop.passes.raise;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Parameter;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.composite.TotalOrderKey;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Reverse;
import dev.xop.ir.op.core.Unary;
import dev.xop.ir.op.intent.Sorted;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.ScalarRegions;
import dev.xop.tensor.type.DType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * What to sort in xop's order, so that some tensors come out as a comparator would leave them.
 *
 * @param source the operand that {@code back} gives from the sorted keys, or -1
 * @param placesNaN false if the comparator agrees with the keys only where they have no NaN
 */
record SortKeys(
        List<Value> operands,
        int axis,
        Value keys,
        int source,
        UnaryOperator<Value> back,
        boolean descending,
        boolean tiesLast,
        boolean placesNaN) {
    /** Bounds the recursion through a comparator. */
    private static final int MOST_NODES = 256;

    static Optional<SortKeys> of(Builder b, Graph written, List<Value> operands, int axis) {
        Graph comparator = Comparators.opened(written);
        if (!operands.get(0).dim(axis).isConstant() || comparator.nodes().size() > MOST_NODES) {
            return Optional.empty();
        }
        return ComparatorMeaning.of(comparator, operands, axis)
                .map(meaning -> byMeaning(b, meaning, operands, axis))
                .or(() -> byFormula(b, comparator, operands, axis));
    }

    /** Sorting flipped tensors differs only in its ties, which is how JAX writes a descending sort. */
    private static SortKeys byMeaning(Builder b, ComparatorMeaning meaning, List<Value> given, int axis) {
        Reverse flip = new Reverse(List.of(axis));
        boolean flipped = given.get(meaning.operand()).op().equals(flip);
        List<Value> operands =
                Lists.map(given, x -> !flipped ? x : x.op().equals(flip) ? x.operand(0) : b.add(flip, x));
        Value x = operands.get(meaning.operand());
        boolean total = meaning.floats() == ComparatorMeaning.Floats.TOTAL;
        return new SortKeys(
                operands,
                axis,
                total ? TotalOrderKey.of(b, x) : x,
                meaning.operand(),
                keys -> total ? TotalOrderKey.floats(b, keys, x.dtype()) : keys,
                meaning.descending(),
                meaning.tiesLast() != flipped,
                meaning.floats() != ComparatorMeaning.Floats.NUMBERS_ONLY);
    }

    /** For {@code f(first) < f(second)}, whatever {@code f} is. */
    private static Optional<SortKeys> byFormula(Builder b, Graph comparator, List<Value> operands, int axis) {
        Value result = comparator.results().get(0);
        if (!(result.op() instanceof Compare compare)
                || (compare.kind() != Compare.Kind.LT && compare.kind() != Compare.Kind.GT)
                || !comparator.captures().isEmpty()
                || !ScalarRegions.isElementwise(comparator)) {
            return Optional.empty();
        }
        for (int side = 0; side < 2; side++) {
            if (mirrors(result.operand(side), result.operand(1 - side), comparator, new HashSet<>())) {
                Value keys = ScalarRegions.onTensors(b, comparator, Lists.join(operands, operands))
                        .get(0);
                if (!(keys.op() instanceof Compare)) {
                    break;
                }
                Value key = keys.operand(0);
                return Optional.of(new SortKeys(
                        operands,
                        axis,
                        key,
                        -1,
                        UnaryOperator.identity(),
                        (compare.kind() == Compare.Kind.GT) == (side == 0),
                        false,
                        !key.dtype().isFloat()));
            }
        }
        return Optional.empty();
    }

    /** Whether one value is made from the comparator's first scalars just as the other is from its second. */
    private static boolean mirrors(Value first, Value second, Graph comparator, Set<List<Value>> seen) {
        List<Value> parameters = comparator.parameters();
        if (first.op() instanceof Parameter) {
            return parameters.indexOf(first) + parameters.size() / 2 == parameters.indexOf(second);
        }
        return !seen.add(List.of(first, second))
                || (first.op().equals(second.op())
                        && IntStream.range(0, first.node().operands().size())
                                .allMatch(i -> mirrors(first.operand(i), second.operand(i), comparator, seen)));
    }

    /** The same order of numbers, with NaN at the front or at the back. */
    SortKeys withNaN(Builder b, boolean first) {
        return descending == first
                ? this
                : new SortKeys(
                        operands,
                        axis,
                        b.unary(Unary.Kind.NEGATE, keys),
                        source,
                        sorted -> back.apply(b.unary(Unary.Kind.NEGATE, sorted)),
                        first,
                        tiesLast,
                        placesNaN);
    }

    /** The keys in order, and their indices. */
    List<Value> sorted(Builder b) {
        List<Value> both = b.addAll(new Sorted(axis, descending != tiesLast), List.of(keys));
        return Lists.map(both, each -> b.reverse(each, tiesLast ? List.of(axis) : List.of()));
    }

    /** Whether some operand must be gathered or converted, since it is neither the keys nor their positions as a sort gives them. */
    boolean derivesOperands() {
        return IntStream.range(0, operands.size())
                .anyMatch(i -> i != source
                        && (Match.countingAxis(operands.get(i)) != axis
                                || operands.get(i).dtype() != DType.I32));
    }

    /** What each operand holds at the places of some keys, given with their indices. */
    List<Value> operandsAt(Builder b, List<Value> chosen) {
        return Lists.generate(operands.size(), i -> {
            Value x = operands.get(i);
            if (i == source) {
                return back.apply(chosen.get(0));
            }
            return Match.countingAxis(x) == axis
                    ? b.convert(chosen.get(1), x.dtype())
                    : b.takeAlong(x, axis, chosen.get(1));
        });
    }
}
