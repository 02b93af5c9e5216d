package dev.xop.frontend.syntax;

import dev.xop.frontend.diagnostic.CompileError;
import dev.xop.frontend.diagnostic.ErrorKind;
import dev.xop.grammar.XopLexer;
import dev.xop.ir.source.Span;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of literal tokens. */
final class Literals {
    private Literals() {}

    /** What {@link Expr.Literal} holds for a token; throws {@link CompileError} if it stands for nothing. */
    static @Nullable Object value(int type, Span span) {
        return switch (type) {
            case XopLexer.INTEGER -> integer(span);
            case XopLexer.FLOAT -> real(span);
            case XopLexer.STRING -> string(span);
            case XopLexer.TRUE -> true;
            case XopLexer.FALSE -> false;
            case XopLexer.INF -> Double.POSITIVE_INFINITY;
            case XopLexer.NAN -> Double.NaN;
            default -> null;
        };
    }

    private static BigInteger integer(Span span) {
        String digits = digits(span);
        return digits.startsWith("0x") ? new BigInteger(digits.substring(2), 16) : new BigInteger(digits);
    }

    private static double real(Span span) {
        String digits = digits(span);
        double value = Double.parseDouble(digits);
        boolean vanished = value == 0 && digits.chars().takeWhile(c -> c != 'e').anyMatch(c -> c >= '1' && c <= '9');
        if (Double.isInfinite(value) || vanished) {
            throw new CompileError(ErrorKind.BAD_LITERAL, span, "this number is beyond the range of f64")
                    .help(vanished ? "write `0.0`" : "write `inf`");
        }
        return value;
    }

    private static String digits(Span span) {
        if (span.end() - span.start() > SyntaxLimits.NUMBER_LENGTH) {
            throw SyntaxLimits.exceeded(span, "this number is longer than %,d characters", SyntaxLimits.NUMBER_LENGTH);
        }
        return span.text().replace("_", "").toLowerCase(Locale.ROOT);
    }

    private static String string(Span span) {
        String quoted = span.text();
        StringBuilder text = new StringBuilder();
        int next = 1;
        while (next < quoted.length() - 1) {
            char c = quoted.charAt(next++);
            if (c == '\\') {
                int escape = "\\\"nt".indexOf(quoted.charAt(next++));
                if (escape < 0) {
                    Span place = new Span(span.file(), span.start() + next - 2, span.start() + next - 1);
                    throw new CompileError(ErrorKind.BAD_LITERAL, place, "this `\\` starts no escape")
                            .help("the escapes are \\\\, \\\", \\n and \\t; in a path, use `/`");
                }
                c = "\\\"\n\t".charAt(escape);
            }
            text.append(c);
        }
        return text.toString();
    }
}
