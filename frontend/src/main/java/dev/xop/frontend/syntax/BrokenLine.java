package dev.xop.frontend.syntax;

import dev.xop.grammar.XopLexer;
import dev.xop.ir.source.Span;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;

/**
 * The tokens around a syntax error, from the start of its statement to the separator or brace that ends it.
 *
 * @param at the position in {@code tokens} of the one that the parser could not take
 */
record BrokenLine(Scanner scanner, List<Token> tokens, int at, Place place) {
    /** What the line stands in. */
    enum Place {
        FILE,
        BLOCK,
        EXPRESSION
    }

    /** Leaves the stream at the offending token. */
    static BrokenLine around(Scanner scanner, TokenStream stream, Token offending, Place place) {
        int first = offending.getTokenIndex();
        while (first > 0 && !isBoundary(stream.get(first - 1))) {
            first--;
        }
        stream.seek(first);
        List<Token> tokens = new ArrayList<>();
        do {
            tokens.add(stream.LT(tokens.size() + 1));
        } while (!isBoundary(tokens.get(tokens.size() - 1)));
        stream.seek(offending.getTokenIndex());
        return new BrokenLine(scanner, tokens, offending.getTokenIndex() - first, place);
    }

    private static boolean isBoundary(Token token) {
        return switch (token.getType()) {
            case Token.EOF, XopLexer.NEWLINE, XopLexer.SEMICOLON, XopLexer.LBRACE, XopLexer.RBRACE -> true;
            default -> false;
        };
    }

    Token offending() {
        return tokens.get(at);
    }

    /** The type of the token at a position; outside the line, that of a line end. */
    int type(int position) {
        return position >= 0 && position < tokens.size() ? tokens.get(position).getType() : XopLexer.NEWLINE;
    }

    String text(int position) {
        return position >= 0 && position < tokens.size() ? tokens.get(position).getText() : "";
    }

    Span span(int position) {
        return scanner.span(tokens.get(position));
    }

    /** The whole line but the token that ends it. */
    Span span() {
        return scanner.span(tokens.get(0), tokens.get(Math.max(0, tokens.size() - 2)));
    }

    boolean atEnd() {
        return at == tokens.size() - 1;
    }

    /** The position of the innermost bracket that is open before a position, or -1. */
    int openBracket(int before) {
        int closed = 0;
        for (int i = before - 1; i >= 0; i--) {
            closed -= nesting(i);
            if (closed < 0) {
                return i;
            }
        }
        return -1;
    }

    /** Whether the line ends before the bracket at this position does. */
    boolean neverCloses(int bracket) {
        int depth = 0;
        for (int i = bracket; i < tokens.size(); i++) {
            depth += nesting(i);
            if (depth == 0) {
                return false;
            }
        }
        return true;
    }

    /** The position of the first {@code =} or {@code +=} outside brackets, or -1. */
    int assignment() {
        int depth = 0;
        for (int i = 0; i < tokens.size(); i++) {
            depth += nesting(i);
            if (depth == 0 && (type(i) == XopLexer.ASSIGN || type(i) == XopLexer.UPDATE)) {
                return i;
            }
        }
        return -1;
    }

    /** 1 for a bracket that opens, -1 for one that closes, and otherwise 0. */
    int nesting(int position) {
        return switch (type(position)) {
            case XopLexer.LPAREN, XopLexer.LBRACKET, XopLexer.RECORD_OPEN -> 1;
            case XopLexer.RPAREN, XopLexer.RBRACKET, XopLexer.RECORD_CLOSE -> -1;
            default -> 0;
        };
    }
}
