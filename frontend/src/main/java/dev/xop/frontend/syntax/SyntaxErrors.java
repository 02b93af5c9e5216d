package dev.xop.frontend.syntax;

import dev.xop.frontend.diagnostic.CompileError;
import dev.xop.frontend.diagnostic.ErrorKind;
import dev.xop.grammar.XopLexer;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Says in a user's words why a line does not parse. The most specific explanation that fits is given. */
final class SyntaxErrors {
    private static final int LONGEST_QUOTE = 40;

    private final BrokenLine line;
    private final int at;

    private SyntaxErrors(BrokenLine line) {
        this.line = line;
        this.at = line.at();
    }

    /** @param expected the tokens that the parser could have taken; empty if it does not know */
    static CompileError explain(BrokenLine line, IntervalSet expected, boolean wantsType) {
        SyntaxErrors errors = new SyntaxErrors(line);
        return ForeignSyntax.explain(line)
                .or(errors::badToken)
                .or(errors::badBracket)
                .or(errors::misplacedLine)
                .or(errors::notAnAssignment)
                .orElseGet(() -> errors.unexpected(expected, wantsType));
    }

    private Optional<CompileError> badToken() {
        for (int i = at; i < line.tokens().size(); i++) {
            String text = line.text(i);
            CompileError error = switch (line.type(i)) {
                case XopLexer.BAD_NUMBER ->
                    new CompileError(ErrorKind.BAD_LITERAL, line.span(i), quote(text) + " is not a number")
                            .help("numbers look like 12, 1_000, 0xFF, 1.5 and 1e-3; to give one a type, write"
                                    + " `f32(1.5)`");
                case XopLexer.BAD_STRING ->
                    text.startsWith("'")
                            ? null
                            : new CompileError(ErrorKind.BAD_LITERAL, line.span(i), "this string is never closed")
                                    .help("end it with `\"` on the same line");
                case XopLexer.BAD_CHARACTER -> i == at ? badCharacter(text.codePointAt(0)) : null;
                case XopLexer.RESERVED -> i == at ? reserved(text) : null;
                default -> null;
            };
            if (error != null) {
                return Optional.of(error);
            }
        }
        return Optional.empty();
    }

    private CompileError badCharacter(int c) {
        String name = c > ' ' && c < 0x7F
                ? "`" + (char) c + "`"
                : String.format(
                        Locale.ROOT,
                        "U+%04X (%s)",
                        c,
                        Objects.requireNonNullElse(Character.getName(c), "unassigned")
                                .toLowerCase(Locale.ROOT));
        CompileError error = error(at, "unexpected character " + name);
        if (c == '\\') {
            return error.help("to continue a statement, end the line with an operator or inside brackets");
        }
        if (c == 0) {
            return error.help("the file may be UTF-16 or not text at all; save it with the encoding UTF-8");
        }
        return c >= 0x7F ? error.help("it may have been pasted from formatted text; type it again") : error;
    }

    private CompileError reserved(String word) {
        return error(at, "`" + word + "` is reserved, and has no meaning yet")
                .help("to convert a value, call the type: `f32(x)`");
    }

    private Optional<CompileError> badBracket() {
        int open = line.openBracket(at);
        boolean closer = line.nesting(at) < 0;
        if (open < 0) {
            return closer ? Optional.of(error(at, "this " + found() + " closes nothing")) : Optional.empty();
        }
        String opened = "`" + line.text(open) + "`";
        if (closer && !found().equals(closing(open))) {
            return Optional.of(error(at, "expected " + closing(open) + ", found " + found())
                    .label(line.span(open), "to close this " + opened));
        }
        if (line.neverCloses(open)
                && (line.atEnd()
                        || line.offending().getLine()
                                > line.tokens().get(at - 1).getLine())) {
            return Optional.of(
                    error(open, "this " + opened + " is never closed").help("add the missing " + closing(open)));
        }
        return Optional.empty();
    }

    /** A line that would be right somewhere else. */
    private Optional<CompileError> misplacedLine() {
        String first = line.text(0);
        boolean declares = switch (line.type(0)) {
            case XopLexer.DEF, XopLexer.IMPORT -> true;
            case XopLexer.OP, XopLexer.CONST, XopLexer.MESH -> line.type(1) == XopLexer.NAME;
            case XopLexer.TEST -> line.type(1) == XopLexer.STRING;
            default -> false;
        };
        if (line.place() == BrokenLine.Place.BLOCK && declares) {
            CompileError error = error(0, "`" + first + "` is only allowed at the top level of a file");
            return Optional.of(
                    switch (line.type(0)) {
                        case XopLexer.CONST ->
                            error.help("write `" + line.text(1) + " = ...`; it is still known at compile time");
                        case XopLexer.DEF ->
                            error.help("move it out, or bind a lambda: `" + line.text(1) + " = x => ...`");
                        default -> error.help("move it out, or close the block before it with `}`");
                    });
        }
        if (at > 0 || line.place() == BrokenLine.Place.EXPRESSION) {
            return Optional.empty();
        }
        if (Scanner.isBinaryOperator(line.offending())
                || line.type(0) == XopLexer.DOT
                || line.type(0) == XopLexer.ASSIGN
                || line.type(0) == XopLexer.ARROW) {
            return Optional.of(error(0, "a line cannot start with " + found())
                    .help("move it to the end of the line before, or put the whole expression in parentheses"));
        }
        if (line.place() == BrokenLine.Place.FILE) {
            CompileError error =
                    error(0, "expected `op`, `def`, `const`, `import`, `mesh` or `test`, found " + found());
            return Optional.of(
                    line.type(1) == XopLexer.ASSIGN
                            ? error.help("outside an op, write `const " + first + " = ...`")
                            : error.suggest(first, List.of("op", "def", "const", "import", "mesh", "test")));
        }
        return Optional.empty();
    }

    /** A statement without a keyword that does not have the form {@code targets = ...}. */
    private Optional<CompileError> notAnAssignment() {
        Token first = line.tokens().get(0);
        boolean keyword = switch (first.getType()) {
            case XopLexer.LPAREN, XopLexer.LBRACKET, XopLexer.TILDE, XopLexer.NOT -> false;
            case XopLexer.EXPECT -> true;
            default -> !Scanner.endsOperand(first);
        };
        int assignment = line.assignment();
        if (line.place() != BrokenLine.Place.BLOCK || keyword || (assignment >= 0 && assignment < at)) {
            return Optional.empty();
        }
        if (at == 1 && Scanner.isName(first) && Scanner.endsOperand(line.offending())) {
            return Optional.of(error(at, "expected `=` after " + quote(line.text(0)) + ", found " + found())
                    .suggest(line.text(0), List.of("return", "while", "assert", "expect", "for", "if")));
        }
        if (assignment < 0) {
            return Optional.of(new CompileError(ErrorKind.SYNTAX, line.span(), "a bare expression is not a statement")
                    .help("bind it with `name = ...`, `return` it, or in a test `expect` it"));
        }
        CompileError error = new CompileError(
                ErrorKind.SYNTAX, line.span(0).through(line.span(assignment - 1)), "cannot assign to this");
        return Optional.of(error.help("assign to a name, to several, or to a part of one such as `x[i]` or `p.w`"));
    }

    private CompileError unexpected(IntervalSet expected, boolean wantsType) {
        if (line.type(at) == XopLexer.ELSE) {
            return error(at, "this `else` follows no `if`");
        }
        int open = line.openBracket(at);
        boolean afterOperand = at > 0 && Scanner.endsOperand(line.tokens().get(at - 1));
        String wanted;
        if (wantsType || line.type(at - 1) == XopLexer.ARROW) {
            wanted = "a type such as `f32[N]`";
        } else if (expected.contains(XopLexer.ELSE) && expected.size() == 1) {
            return error(at, "expected `else`, found " + found()).help("a choice has both sides: `a if c else b`");
        } else if (expected.contains(XopLexer.IN)) {
            wanted = "`in`";
        } else if (open >= 0 && afterOperand) {
            wanted = "`,` or " + closing(open);
        } else {
            wanted = describe(expected);
        }
        boolean dangling = at > 0 && Scanner.awaitsMore(line.tokens().get(at - 1));
        CompileError error = error(
                at,
                "expected " + wanted + (dangling ? " after `" + line.text(at - 1) + "`" : "") + ", found " + found());
        return line.type(at) == XopLexer.ASSIGN && afterOperand && open < 0
                ? error.help("`=` binds a name, once in a statement; `==` compares")
                : error;
    }

    private String describe(IntervalSet expected) {
        if (expected.contains(XopLexer.RETURN)) {
            return "a statement";
        } else if (expected.contains(XopLexer.NEWLINE) || expected.contains(Token.EOF)) {
            return "the end of the line";
        } else if (expected.contains(XopLexer.INTEGER) || expected.isNil()) {
            return "an expression";
        } else if (expected.contains(XopLexer.NAME) || line.type(at - 1) == XopLexer.COMMA) {
            return "a name";
        } else if (expected.contains(XopLexer.STRING)) {
            return line.type(0) == XopLexer.TEST ? "a title in double quotes" : "a path in double quotes";
        }
        return expected.toList().stream()
                .map(XopLexer.VOCABULARY::getLiteralName)
                .filter(Objects::nonNull)
                .map(literal -> literal.replace('\'', '`'))
                .collect(Collectors.joining(" or "));
    }

    private String closing(int bracket) {
        return switch (line.type(bracket)) {
            case XopLexer.LPAREN -> "`)`";
            case XopLexer.LBRACKET -> "`]`";
            default -> "`}`";
        };
    }

    private String found() {
        return switch (line.type(at)) {
            case Token.EOF -> "nothing";
            case XopLexer.NEWLINE -> "the end of the line";
            default -> quote(line.text(at));
        };
    }

    private static String quote(String text) {
        return "`" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "`";
    }

    private CompileError error(int position, String message) {
        return new CompileError(ErrorKind.SYNTAX, line.span(position), message);
    }
}
