package dev.xop.passes.rewrite;

import dev.xop.ir.graph.Value;
import dev.xop.tensor.type.CappedSize;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;

/** Numbers of elements to plan by, for dynamic shapes too. */
public final class Estimate {
    /** A dynamic size is taken to be large. The module asks again once it is known. */
    private static final long DYNAMIC_SIZE = 1 << 14;

    private Estimate() {}

    public static double size(Dim dim) {
        return dim.terms().stream()
                .mapToDouble(term -> term.names().stream()
                        .mapToDouble(Estimate::size)
                        .reduce((double) term.coefficient(), (x, y) -> x * y))
                .sum();
    }

    private static double size(String name) {
        return (double) CappedSize.parse(name).map(CappedSize::cap).orElse(DYNAMIC_SIZE);
    }

    public static double size(Shape shape) {
        double elements = 1;
        for (Dim dim : shape.dims()) {
            elements *= dim.isConstant() ? (double) dim.constant() : size(dim);
        }
        return elements;
    }

    public static double size(Value value) {
        return size(value.shape());
    }
}
