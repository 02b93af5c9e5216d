package dev.xop.frontend.syntax;

import dev.xop.grammar.XopLexer;
import dev.xop.ir.source.SourceFile;
import dev.xop.ir.source.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** The lexer over one file. It also places tokens: ANTLR counts code points, where a span counts UTF-16 units. */
final class Scanner extends XopLexer {
    private final SourceFile file;
    /** The code-point offsets of the characters that take two units. */
    private final int[] wide;

    private final Deque<Token> ahead = new ArrayDeque<>();
    /** For each open brace, whether it is a record's. */
    private final Deque<Boolean> braces = new ArrayDeque<>();

    private boolean afterOperand;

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

    /** Gives a record's braces their own types. One opens where an operand is expected, if a name and `:` follow, as they never do in a block. */
    @Override
    public Token nextToken() {
        CommonToken token = (CommonToken) (ahead.isEmpty() ? super.nextToken() : ahead.remove());
        if (token.getType() == LBRACE) {
            boolean isRecord =
                    !afterOperand && isName(following(0)) && following(1).getType() == COLON;
            braces.push(isRecord);
            token.setType(isRecord ? RECORD_OPEN : LBRACE);
        } else if (token.getType() == RBRACE && Boolean.TRUE.equals(braces.poll())) {
            token.setType(RECORD_CLOSE);
        } else if (isNeverInExpression(token)) {
            // The records that are still open lack their `}`, and must not take the block's.
            while (Boolean.TRUE.equals(braces.peek())) {
                braces.pop();
            }
        }
        afterOperand = isLayout(token) ? afterOperand : endsOperand(token) && token.getType() != EXPECT;
        return token;
    }

    /** A token to come, not counting line ends and comments. */
    private Token following(int skipped) {
        List<Token> found =
                new ArrayList<>(ahead.stream().filter(token -> !isLayout(token)).toList());
        while (found.size() <= skipped) {
            ahead.add(super.nextToken());
            if (!isLayout(ahead.getLast())) {
                found.add(ahead.getLast());
            }
        }
        return found.get(skipped);
    }

    private static boolean isLayout(Token token) {
        return token.getType() == NEWLINE || token.getType() == COMMENT;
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
            case INTEGER, FLOAT, STRING, TRUE, FALSE, NONE, INF, NAN, RPAREN, RBRACKET, RECORD_CLOSE -> true;
            default -> isName(token);
        };
    }

    /** Whether no expression holds this keyword, so that one before it was left unfinished. */
    static boolean isNeverInExpression(Token token) {
        return switch (token.getType()) {
            case RETURN, BREAK, CONTINUE, WHILE, ASSERT, IMPORT, DEF -> true;
            default -> false;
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
