package dev.xop.frontend.syntax;

import dev.xop.frontend.diagnostic.ErrorKind;
import dev.xop.frontend.diagnostic.SourceDiagnostic;
import dev.xop.grammar.XopLexer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenFactory;
import org.antlr.v4.runtime.TokenSource;
import org.jspecify.annotations.Nullable;

/**
 * Stands between lexer and parser and decides where statements end. The parser gets a line end after each statement
 * and nowhere else, and braces that balance, which is what lets it resume after an error.
 */
final class LineLayout implements TokenSource {
    /** An open block. A lambda's stands inside an expression, which goes on after it within so many brackets. */
    private record Block(Token brace, boolean ofLambda, int brackets) {}

    private final Scanner scanner;
    private final List<SourceDiagnostic> errors;
    private final Deque<Token> ready = new ArrayDeque<>();
    private final Deque<Block> openBraces = new ArrayDeque<>();
    private int openBrackets;
    private @Nullable Token previous;
    private @Nullable Token lookahead;
    private boolean lineEnded;
    private boolean blockEnded;
    private int fileTokens;
    private int statementTokens;

    LineLayout(Scanner scanner, List<SourceDiagnostic> errors) {
        this.scanner = scanner;
        this.errors = errors;
    }

    @Override
    public Token nextToken() {
        while (ready.isEmpty()) {
            Token token = peek();
            lookahead = null;
            if (token.getType() == XopLexer.NEWLINE) {
                lineEnded = true;
            } else if (token.getType() != XopLexer.COMMENT) {
                place(token);
                lineEnded = false;
            }
        }
        return ready.remove();
    }

    private Token peek() {
        if (lookahead == null) {
            lookahead = scanner.nextToken();
        }
        return lookahead;
    }

    private void place(Token token) {
        if (token.getType() == Token.EOF || startsDeclaration(token)) {
            endStatement();
            closeBlocks();
        } else if (endsStatementBefore(token)) {
            endStatement();
        }
        blockEnded = false;
        switch (token.getType()) {
            case XopLexer.LPAREN, XopLexer.LBRACKET, XopLexer.RECORD_OPEN -> openBrackets++;
            case XopLexer.RPAREN, XopLexer.RBRACKET, XopLexer.RECORD_CLOSE ->
                openBrackets = Math.max(0, openBrackets - 1);
            case XopLexer.SEMICOLON -> statementTokens = 0;
            case XopLexer.LBRACE -> {
                openBraces.push(
                        new Block(token, previous != null && previous.getType() == XopLexer.MAPS_TO, openBrackets));
                openBrackets = 0;
            }
            case XopLexer.RBRACE -> {
                Block closed = openBraces.poll();
                if (closed == null) {
                    errors.add(SourceDiagnostic.of(ErrorKind.SYNTAX, scanner.span(token), "this `}` closes nothing"));
                    return;
                }
                blockEnded = !closed.ofLambda();
                openBrackets = closed.ofLambda() ? closed.brackets() : 0;
            }
            default -> {}
        }
        checkLimits(token);
        emit(token);
    }

    private boolean endsStatementBefore(Token token) {
        if (previous == null) {
            return false;
        }
        return switch (token.getType()) {
            case XopLexer.RBRACE -> true;
            case XopLexer.LBRACE, XopLexer.ELSE -> false;
            default ->
                blockEnded
                        || (lineEnded
                                && (Scanner.isNeverInExpression(token)
                                        || (openBrackets == 0 && !Scanner.awaitsMore(previous))));
        };
    }

    /** An unindented {@code def}, {@code op name} or {@code test "title"}, which no block or bracket can hold. */
    private boolean startsDeclaration(Token token) {
        return token.getCharPositionInLine() == 0
                && switch (token.getType()) {
                    case XopLexer.DEF -> true;
                    case XopLexer.OP -> peek().getType() == XopLexer.NAME;
                    case XopLexer.TEST -> peek().getType() == XopLexer.STRING;
                    default -> false;
                };
    }

    private void closeBlocks() {
        if (!openBraces.isEmpty()) {
            errors.add(SourceDiagnostic.of(
                            ErrorKind.SYNTAX, scanner.span(openBraces.element().brace()), "this `{` is never closed")
                    .withHelp("end the block with `}`"));
        }
        while (openBraces.poll() != null) {
            insert(XopLexer.RBRACE);
            endStatement();
        }
    }

    private void endStatement() {
        openBrackets = 0;
        statementTokens = 0;
        if (previous != null && previous.getType() != XopLexer.NEWLINE) {
            insert(XopLexer.NEWLINE);
        }
    }

    /** Adds an empty token right after the last one. */
    private void insert(int type) {
        int end = Objects.requireNonNull(previous).getStopIndex();
        CommonToken token = new CommonToken(type, "");
        token.setStartIndex(end + 1);
        token.setStopIndex(end);
        token.setLine(previous.getLine());
        emit(token);
    }

    private void emit(Token token) {
        ready.add(token);
        previous = token;
    }

    private void checkLimits(Token token) {
        if (openBrackets + openBraces.size() > SyntaxLimits.BRACKET_DEPTH) {
            throw SyntaxLimits.exceeded(
                    scanner.span(token), "brackets and blocks nest more than %d deep", SyntaxLimits.BRACKET_DEPTH);
        }
        if (++statementTokens > SyntaxLimits.STATEMENT_TOKENS) {
            throw SyntaxLimits.exceeded(
                            scanner.span(token),
                            "this statement is longer than %,d tokens",
                            SyntaxLimits.STATEMENT_TOKENS)
                    .help("keep large constants in an .npy file, and read it with `load`");
        }
        if (++fileTokens > SyntaxLimits.FILE_TOKENS) {
            throw SyntaxLimits.exceeded(
                    scanner.span(token), "the file is longer than %,d tokens", SyntaxLimits.FILE_TOKENS);
        }
    }

    @Override
    public int getLine() {
        return scanner.getLine();
    }

    @Override
    public int getCharPositionInLine() {
        return scanner.getCharPositionInLine();
    }

    @Override
    public CharStream getInputStream() {
        return scanner.getInputStream();
    }

    @Override
    public String getSourceName() {
        return scanner.getSourceName();
    }

    @Override
    public void setTokenFactory(TokenFactory<?> factory) {
        scanner.setTokenFactory(factory);
    }

    @Override
    public TokenFactory<?> getTokenFactory() {
        return scanner.getTokenFactory();
    }
}
