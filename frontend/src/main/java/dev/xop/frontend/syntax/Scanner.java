package dev.xop.frontend.syntax;

import dev.xop.grammar.XopLexer;
import dev.xop.ir.source.SourceFile;
import dev.xop.ir.source.Span;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** The lexer over one file. It also places tokens: ANTLR counts code points, where a span counts UTF-16 units. */
final class Scanner extends XopLexer {
    private final SourceFile file;
    /** The code-point offsets of the characters that take two units. */
    private final int[] wide;

    Scanner(SourceFile file) {
        super(CharStreams.fromString(file.text()));
        removeErrorListeners();
        this.file = file;
        String text = file.text();
        IntStream.Builder found = IntStream.builder();
        for (int unit = 0, point = 0; unit < text.length(); point++) {
            int width = Character.charCount(text.codePointAt(unit));
            if (width == 2) {
                found.add(point);
            }
            unit += width;
        }
        this.wide = found.build().toArray();
    }

    Span span(Token token) {
        return span(token, token);
    }

    Span span(Token first, Token last) {
        return new Span(file, offset(first.getStartIndex()), offset(last.getStopIndex() + 1));
    }

    private int offset(int point) {
        int found = Arrays.binarySearch(wide, point);
        return point + (found >= 0 ? found : -found - 1);
    }

    static boolean isName(Token token) {
        return switch (token.getType()) {
            case NAME, OP, CONST, TEST, EXPECT, MESH, OVER, INOUT -> true;
            default -> false;
        };
    }

    /** Whether an expression can stop after this token. */
    static boolean endsOperand(Token token) {
        return switch (token.getType()) {
            case INTEGER, FLOAT, STRING, TRUE, FALSE, NONE, INF, NAN, RPAREN, RBRACKET -> true;
            default -> isName(token);
        };
    }

    static boolean isBinaryOperator(Token token) {
        int type = token.getType();
        return (type >= POWER && type <= GREATER_EQUAL && type != TILDE) || type == AND || type == OR;
    }

    /** Whether something has to follow this token, so that a line end after it ends nothing. */
    static boolean awaitsMore(Token token) {
        return switch (token.getType()) {
            case ASSIGN, UPDATE, ARROW, MAPS_TO, DOT, TILDE, NOT, IF, ELSE, IN -> true;
            default -> isBinaryOperator(token);
        };
    }
}
