package dev.xop.frontend.value;

import dev.xop.ir.source.Span;
import java.util.Arrays;
import java.util.List;

/** The arguments of one call, whose whole text is at {@code span}. */
public record Arguments(Span span, List<Operand> positional, List<Named> named) {
    /** An argument given by name. */
    public record Named(String name, Span nameSpan, Operand operand) {}

    /** The arguments of a call that a builtin makes on behalf of the expression at {@code span}. */
    public static Arguments of(Span span, Datum... values) {
        return new Arguments(
                span,
                Arrays.stream(values).map(value -> new Operand(value, span)).toList(),
                List.of());
    }
}
