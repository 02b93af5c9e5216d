package dev.xop.codegen;

import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Sized;
import dev.xop.ir.op.core.Truncate;
import dev.xop.ir.source.Span;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.Tensor;
import dev.xop.tensor.Words;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.Sharding;
import dev.xop.tensor.type.TensorType;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** MLIR's spelling of types, literals and strings. */
final class Syntax {
    /** Larger constants are written in hexadecimal, which is exact, short and quick to parse. */
    private static final int MOST_READABLE_ELEMENTS = 128;

    private static final Pattern BARE_SYMBOL = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private Syntax() {}

    static String type(TensorType type) {
        return type(type, Set.of(), false);
    }

    /** The type of a value, in which a truncated axis is dynamic; and bounded too, unless a slice cut it. */
    static String type(Value value) {
        Set<Integer> truncated = new HashSet<>();
        for (Value inner = value; Sized.meaning(inner.op()) instanceof Truncate truncate; inner = inner.operand(0)) {
            truncated.add(truncate.axis());
        }
        return type(value.type(), truncated, value.op() instanceof Truncate);
    }

    static String literal(Scalar value) {
        if (value.dtype().isFloat() && !Double.isFinite(value.toDouble())) {
            return "0x"
                    + Long.toHexString(Words.toBits(value.dtype(), value.word()))
                            .toUpperCase(Locale.ROOT);
        }
        return value.toString();
    }

    static String literal(Tensor tensor) {
        // MLIR's versions disagree on how bools are packed in hexadecimal.
        if (tensor.size() <= MOST_READABLE_ELEMENTS || tensor.dtype().isBool()) {
            return nested(tensor, 0, 0);
        }
        HexFormat hex = HexFormat.of().withUpperCase();
        StringBuilder text = new StringBuilder("\"0x");
        for (int i = 0; i < tensor.size(); i++) {
            long bits = Words.toBits(tensor.dtype(), tensor.word(i));
            for (int shift = 0; shift < tensor.dtype().bits(); shift += Byte.SIZE) {
                hex.toHexDigits(text, (byte) (bits >>> shift));
            }
        }
        return text.append('"').toString();
    }

    /** A string literal in which nothing of {@code text} is syntax. */
    static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (byte unit : text.getBytes(StandardCharsets.UTF_8)) {
            if (unit < ' ' || unit > '~' || unit == '"' || unit == '\\') {
                quoted.append('\\').append(HexFormat.of().withUpperCase().toHexDigits(unit));
            } else {
                quoted.append((char) unit);
            }
        }
        return quoted.append('"').toString();
    }

    static String symbol(String name) {
        return BARE_SYMBOL.matcher(name).matches() ? name : quoted(name);
    }

    /** Without the file's folder, which would make the module depend on where it was built. */
    static String location(Span span) {
        return quoted(new File(span.file().path()).getName()) + ":" + span.line() + ":" + span.column();
    }

    static Model.Split split(Sharding sharding, Shape shape) {
        return new Model.Split(shape.axes().stream()
                .map(sharding.splits()::get)
                .map(group -> group == null ? "" : quoted(group.name()))
                .toList());
    }

    private static String type(TensorType type, Set<Integer> truncated, boolean bounded) {
        StringBuilder text = new StringBuilder("tensor<");
        for (int axis = 0; axis < type.rank(); axis++) {
            text.append(type.dim(axis).isConstant() && !truncated.contains(axis) ? type.dim(axis) : "?")
                    .append('x');
        }
        DType dtype = type.dtype();
        text.append(dtype.mlirName());
        if (bounded) {
            text.append(type.shape().axes().stream()
                    .map(axis -> truncated.contains(axis) ? type.dim(axis).toString() : "?")
                    .collect(Collectors.joining(", ", ", #stablehlo.bounds<", ">")));
        }
        return text.append('>').toString();
    }

    private static String nested(Tensor tensor, int axis, int position) {
        if (axis == tensor.shape().rank()) {
            return literal(tensor.get(position));
        }
        int size = (int) tensor.shape().size(axis);
        return IntStream.range(0, size)
                .mapToObj(i -> nested(tensor, axis + 1, position * size + i))
                .collect(Collectors.joining(", ", "[", "]"));
    }
}
