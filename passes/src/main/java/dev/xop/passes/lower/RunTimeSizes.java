package dev.xop.passes.lower;

import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.AssertSize;
import dev.xop.ir.op.core.AxisSize;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Sized;
import dev.xop.ir.op.core.Truncate;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.UnsupportedProgramException;
import dev.xop.passes.target.Trait;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.CappedSize;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.DerivedSize;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.StridedSize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The dynamic sizes of one module as values: it reads the named ones from the arguments, and asserts that these agree. */
final class RunTimeSizes {
    private final Map<String, Value> named = new HashMap<>();
    private final Optional<SizeBounds> bounds;
    private @Nullable Rewriter outermost;

    RunTimeSizes(Optional<SizeBounds> bounds) {
        this.bounds = bounds;
    }

    void read(Rewriter b, Graph body) {
        outermost = b;
        Map<String, Value> given = new LinkedHashMap<>();
        for (Value parameter : body.parameters()) {
            for (int axis : parameter.shape().axes()) {
                if (parameter.dim(axis).isName()) {
                    given.computeIfAbsent(
                            parameter.dim(axis).names().get(0), name -> axisSize(b, b.get(parameter), axis));
                }
            }
        }
        UnaryOperator<Value> checked = checking(b, given);
        given.forEach(
                (name, size) -> named.put(name, bounded(b, checked.apply(size)).named(name)));
    }

    /** Under a tight bound, makes a size wait for the check that none of the given ones exceeds it. */
    private UnaryOperator<Value> checking(Rewriter b, Map<String, Value> given) {
        if (given.isEmpty() || bounds.isEmpty() || !bounds.get().isTight()) {
            return size -> size;
        }
        Value largest = given.values().stream()
                .reduce((x, y) -> b.binary(Binary.Kind.MAXIMUM, x, y))
                .orElseThrow();
        Value zero = bounds.get()
                .zeroOrFailure(b, largest, Dim.named(given.keySet().iterator().next()));
        return size -> b.binary(Binary.Kind.ADD, size, zero);
    }

    private Value bounded(Rewriter b, Value size) {
        return bounds.map(known -> known.named(b, size)).orElse(size);
    }

    /** The assertions hang on the first result, which keeps them alive. */
    void assertAgreement(Rewriter b, Graph body, List<Value> arguments) {
        Optional<Value> anchor = body.results().stream()
                .filter(result -> !(Sized.meaning(result.op()) instanceof Truncate))
                .findFirst();
        for (int i = 0; i < arguments.size(); i++) {
            Value parameter = body.parameters().get(i);
            for (int axis : parameter.shape().axes()) {
                Dim size = parameter.dim(axis);
                Value actual = bounded(b, axisSize(b, arguments.get(i), axis));
                if (anchor.isPresent() && !size.isConstant() && !actual.equals(of(b, size))) {
                    String message = "axis " + axis + " of " + parameter.name() + " must have the size " + size;
                    b.replace(
                            anchor.get(),
                            b.add(
                                    new AssertSize(message),
                                    b.get(anchor.get()),
                                    b.compare(Compare.Kind.EQ, actual, of(b, size))));
                }
            }
        }
    }

    private static Value axisSize(Rewriter b, Value x, int axis) {
        boolean signless = x.dtype().isUnsigned() && b.target().has(Trait.SIGNLESS_INTEGERS);
        return b.add(new AxisSize(axis), signless ? b.bitcast(x, x.dtype().signed()) : x);
    }

    Value vector(Rewriter b, List<Dim> sizes) {
        return sizes.stream().allMatch(Dim::isConstant)
                ? SizeValues.vector(b, sizes, DType.I32)
                : b.stack(Lists.map(sizes, size -> of(b, size)), 0);
    }

    /** A size to compute with. IREE cannot schedule a scalar that kernels read both in a region and outside, so there it passes a barrier as another number. */
    Value asData(Rewriter b, Dim size) {
        Value value = of(b, size);
        boolean isInRegion = bounds.isPresent() && !b.equals(outermost);
        return isInRegion
                ? b.binary(Binary.Kind.ADD, b.add(new Barrier(), b.binary(Binary.Kind.SUBTRACT, value, 1)), 1)
                : value;
    }

    Value of(Rewriter b, Dim size) {
        List<Value> terms = new ArrayList<>();
        for (Dim.Term term : size.terms()) {
            List<Value> factors = new ArrayList<>(Lists.map(term.names(), name -> named(b, name)));
            if (term.coefficient() != 1 || factors.isEmpty()) {
                factors.add(b.scalar(Scalar.of(DType.I32, term.coefficient())));
            }
            terms.add(factors.stream()
                    .reduce((x, y) -> b.binary(Binary.Kind.MULTIPLY, x, y))
                    .orElseThrow());
        }
        return terms.stream()
                .reduce((x, y) -> b.binary(Binary.Kind.ADD, x, y))
                .orElseGet(() -> b.scalar(Scalar.of(DType.I32, 0)));
    }

    private Value named(Rewriter b, String name) {
        DerivedSize derived = DerivedSize.named(name).orElse(null);
        if (derived instanceof CappedSize capped) {
            return b.binary(Binary.Kind.MINIMUM, named(b, capped.name()), Math.min(capped.cap(), Integer.MAX_VALUE));
        }
        if (derived instanceof StridedSize strided) {
            return b.binary(
                    Binary.Kind.DIVIDE,
                    b.binary(Binary.Kind.ADD, named(b, strided.name()), strided.offset()),
                    strided.stride());
        }
        Value size = named.get(name);
        if (size == null) {
            throw new UnsupportedProgramException(
                    b.span(),
                    "the dynamic size `" + name
                            + "` is not the whole of any parameter's axis, so a module cannot know it",
                    "bind it with -D " + name + "=...");
        }
        return b.local(List.of(size)).get(0);
    }
}
