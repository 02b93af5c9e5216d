package dev.xop.frontend.syntax;

import dev.xop.frontend.diagnostic.CompileError;
import dev.xop.frontend.diagnostic.ErrorKind;
import dev.xop.grammar.XopLexer;
import java.util.Optional;

/** Recognises the syntax of other languages in a line that does not parse, and gives the xop spelling. */
final class ForeignSyntax {
    private static final String BRACES = "put the block between `{` and `}`";
    private static final String COMMENTS = "a comment starts with `#`";

    private ForeignSyntax() {}

    static Optional<CompileError> explain(BrokenLine line) {
        return byFirstWord(line).or(() -> byLambda(line)).or(() -> byOffendingToken(line));
    }

    private static Optional<CompileError> byFirstWord(BrokenLine line) {
        if (line.place() == BrokenLine.Place.EXPRESSION || (line.at() > 1 && line.assignment() == 1)) {
            return Optional.empty();
        }
        String word = line.text(0);
        boolean nameFollows = line.type(1) == XopLexer.NAME;
        return switch (word) {
            case "elif" -> habit(line, 0, "xop has no `elif`", "write `else if`");
            case "pass" -> habit(line, 0, "xop has no `pass`", "a block may be empty: `{ }`");
            case "@" ->
                onlyIf(
                        nameFollows && line.place() == BrokenLine.Place.FILE,
                        habit(
                                line,
                                0,
                                "xop has no decorators",
                                "declare an entry point with `op` and a helper with `def`; both are always compiled"));
            case "//" -> habit(line, 0, "`//` is floor division, not a comment", COMMENTS);
            case "/" -> onlyIf(line.text(1).startsWith("*"), habit(line, 0, "xop has no `/* */` comments", COMMENTS));
            case "\"\"" -> onlyIf(line.at() <= 1, habit(line, 0, "xop has no docstrings", COMMENTS));
            case "from", "import" ->
                onlyIf(
                        nameFollows,
                        habit(
                                line,
                                0,
                                "xop has no modules to import by name",
                                "builtins need no import; for a file of your own, write `import \"file.xop\"`"));
            case "let", "var", "val" ->
                onlyIf(
                        nameFollows,
                        habit(
                                line,
                                0,
                                "a variable needs no `" + word + "`",
                                "write `" + (line.place() == BrokenLine.Place.FILE ? "const " : "") + line.text(1)
                                        + " = ...`"));
            case "fn", "func", "function" ->
                onlyIf(
                        nameFollows,
                        habit(
                                line,
                                0,
                                "xop has no `" + word + "`",
                                "declare an entry point with `op` and a helper with `def`"));
            default -> Optional.empty();
        };
    }

    private static Optional<CompileError> byLambda(BrokenLine line) {
        int word = line.at() - 1;
        return line.text(word).equals("lambda")
                ? habit(line, word, "xop has no `lambda`", "write `x => x + 1` or `(a, b) => a + b`")
                : Optional.empty();
    }

    private static Optional<CompileError> byOffendingToken(BrokenLine line) {
        int at = line.at();
        int bracket = line.openBracket(at);
        String text = line.text(at);
        return switch (text) {
            case ":" -> onlyIf(bracket < 0, colon(line));
            case "else" ->
                onlyIf(line.type(at + 1) == XopLexer.COLON, habit(line, at, "a block does not start with `:`", BRACES));
            case "&&" -> habit(line, at, "xop has no `&&`", "write `and`");
            case "||" -> habit(line, at, "xop has no `||`", "write `or`");
            case "!" -> habit(line, at, "xop has no `!`", "write `not`");
            case "?" ->
                habit(
                        line,
                        at,
                        "xop has no `?`",
                        "choose with `a if c else b`; to leave a size open, name it and pass `--dynamic NAME`");
            case "is" -> habit(line, at, "xop has no `is`", "compare with `==` or `!=`, also against `none`");
            case "*", "**" ->
                onlyIf(
                        bracket >= 0 && (bracket == at - 1 || line.type(at - 1) == XopLexer.COMMA),
                        habit(
                                line,
                                at,
                                "`" + text + "` does not unpack a sequence",
                                "pass the sequence itself, and join sequences with `+`"));
            case "for" ->
                onlyIf(
                        line.type(bracket) == XopLexer.LPAREN && !line.neverCloses(bracket),
                        habit(
                                line,
                                at,
                                "xop has no generator expressions",
                                "put the comprehension in square brackets: `[f(x) for x in xs]`"));
            case "in" ->
                onlyIf(
                        line.tokens().stream().noneMatch(token -> token.getType() == XopLexer.FOR),
                        habit(
                                line,
                                at,
                                "`in` does not test membership",
                                "compare and reduce: `any([x == y for y in ys])`"));
            default ->
                onlyIf(
                        text.length() > 1 && text.startsWith("'"),
                        habit(line, at, "strings take double quotes", "write " + text.replace('\'', '"')));
        };
    }

    private static Optional<CompileError> colon(BrokenLine line) {
        return switch (line.type(0)) {
            case XopLexer.DEF, XopLexer.OP ->
                habit(
                        line,
                        line.at(),
                        "a body does not start with `:`",
                        "put it between `{` and `}`, or write `= expression`");
            case XopLexer.IF, XopLexer.ELSE, XopLexer.FOR, XopLexer.WHILE, XopLexer.TEST ->
                habit(line, line.at(), "a block does not start with `:`", BRACES);
            default ->
                onlyIf(
                        line.assignment() > line.at(),
                        habit(
                                line,
                                line.at(),
                                "only parameters and results take a type",
                                "drop the type, or convert the value: `" + line.text(line.at() - 1) + " = f32(...)`"));
        };
    }

    private static Optional<CompileError> onlyIf(boolean applies, Optional<CompileError> error) {
        return applies ? error : Optional.empty();
    }

    private static Optional<CompileError> habit(BrokenLine line, int position, String message, String repair) {
        return Optional.of(new CompileError(ErrorKind.FOREIGN_SYNTAX, line.span(position), message).help(repair));
    }
}
