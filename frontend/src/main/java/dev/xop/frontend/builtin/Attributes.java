package dev.xop.frontend.builtin;

import dev.xop.frontend.builtin.family.Shapes;
import dev.xop.frontend.diagnostic.CompileError;
import dev.xop.frontend.diagnostic.ErrorKind;
import dev.xop.frontend.value.Context;
import dev.xop.frontend.value.Conversions;
import dev.xop.frontend.value.Datum;
import dev.xop.frontend.value.Operand;
import dev.xop.ir.graph.Value;
import dev.xop.ir.source.Span;
import java.util.List;

/** {@code x.shape} and the like. A number or a sequence answers as the tensor that it would become. */
public final class Attributes {
    public static final List<String> NAMES = List.of("T", "dtype", "ndim", "shape", "size");

    private Attributes() {}

    public static Datum read(Context context, Operand target, String name, Span span) {
        if (!NAMES.contains(name)) {
            CompileError error = new CompileError(
                    ErrorKind.UNKNOWN_NAME, span, target.datum().describe() + " has no attribute `" + name + "`");
            throw Builtins.lookup(name).isPresent()
                    ? error.help("to call the function, write `" + target.source() + "." + name + "()`")
                    : error.note("the attributes are " + String.join(", ", NAMES))
                            .suggest(name, NAMES);
        }
        Value x = Conversions.tensor(context, target);
        return switch (name) {
            case "shape" -> Datum.of(x.shape().dims().stream().map(Datum::of).toList());
            case "ndim" -> Datum.of(x.rank());
            case "size" -> Datum.of(x.shape().elements());
            case "dtype" -> new Datum.Type(x.dtype());
            default -> Datum.of(Shapes.reverseAxes(context.builder(), x));
        };
    }
}
