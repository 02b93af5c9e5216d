package dev.xop.frontend.syntax;

import dev.xop.frontend.ast.Declaration;
import dev.xop.frontend.ast.Expr;
import dev.xop.frontend.ast.Name;
import dev.xop.frontend.ast.Statement;
import dev.xop.ir.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A stretch of text that does not parse. Its error nodes take from its words the names that it was meant to bind. */
final class BrokenText {
    private static final Set<String> STATEMENT_KEYWORDS =
            Set.of("return", "if", "for", "while", "break", "continue", "assert", "expect");
    private static final Set<String> NAMING_KEYWORDS = Set.of("op", "def", "const", "mesh");
    private static final Set<String> STATEMENT_ENDS = Set.of("\n", ";", "{", "}");

    private final Span span;
    private final List<Lexeme> lexemes;

    BrokenText(Span span) {
        this.span = span;
        this.lexemes = Lexeme.of(span).stream()
                .filter(lexeme -> lexeme.kind() != Lexeme.Kind.COMMENT)
                .toList();
    }

    /**
     * Whether {@link #statement} has every name that it might have bound. It does not if this may be the rest of the line
     * before, a misspelt keyword, or two statements run together.
     */
    boolean startsLikeStatement() {
        int assignments = 0;
        int brackets = 0;
        for (int i = 0; !STATEMENT_ENDS.contains(text(i)); i++) {
            brackets += nesting(i);
            assignments += brackets <= 0 && assigns(i) ? 1 : 0;
            boolean lacksName = text(i).equals(",") && (i == 0 || text(i - 1).equals(","));
            if (lacksName && brackets <= 0) {
                return false;
            }
        }
        return assignments == (STATEMENT_KEYWORDS.contains(text(0)) ? 0 : 1)
                && (assignments == 0 || !targets(0).isEmpty());
    }

    /** Whether {@link #declarations} has every name that it might have made visible. */
    boolean startsLikeDeclaration() {
        return (declares(0) || text(0).equals("test")) && !contains("import");
    }

    Statement.Broken statement() {
        return statementFrom(0);
    }

    /** An unclosed bracket draws the following lines in, so those that are not indented further may bind names too. */
    private Statement.Broken statementFrom(int first) {
        List<Name> bound = new ArrayList<>();
        int brackets = 0;
        for (int i = first; i < lexemes.size(); i++) {
            if (startsLine(i) && (brackets <= 0 || lexemes.get(i).span().column() <= span.column())) {
                bound.addAll(targets(i));
            }
            brackets = text(i).equals("{") ? 0 : brackets + nesting(i);
        }
        return new Statement.Broken(span, List.copyOf(bound), contains("return"));
    }

    /** One for each keyword, such as {@code const}, that has a name after it. */
    List<Declaration> declarations() {
        List<Declaration> found = new ArrayList<>();
        int end = span.end();
        for (int i = lexemes.size() - 1; i >= 0; i--) {
            if (declares(i)) {
                Span text = new Span(span.file(), lexemes.get(i).span().start(), end);
                boolean isFunction = text(i).equals("op") || text(i).equals("def");
                found.add(
                        0,
                        new Declaration.Broken(
                                text,
                                text(i),
                                name(i + 1),
                                isFunction ? signatureNames(i + 2) : List.of(),
                                isFunction ? List.of(new BrokenText(text).statementFrom(1)) : List.of()));
                end = text.start();
            }
        }
        return found;
    }

    /** The names before the {@code =} of the line that starts at a lexeme, or before the {@code in} of a {@code for}. */
    private List<Name> targets(int start) {
        List<Name> names = new ArrayList<>();
        boolean isLoop = text(start).equals("for");
        if (!isLoop && STATEMENT_KEYWORDS.contains(text(start))) {
            return names;
        }
        int brackets = 0;
        // Brackets after a name hold indices or arguments, which are read and not bound.
        int readFrom = Integer.MAX_VALUE;
        for (int i = start; !STATEMENT_ENDS.contains(text(i)); i++) {
            if (isLoop ? text(i).equals("in") : brackets == 0 && assigns(i)) {
                return names;
            }
            brackets += nesting(i);
            if (nesting(i) > 0 && isName(i - 1)) {
                readFrom = Math.min(readFrom, brackets);
            } else if (brackets < readFrom) {
                readFrom = Integer.MAX_VALUE;
                if (isName(i) && !name(i).isWildcard()) {
                    names.add(name(i));
                }
            }
        }
        return isLoop ? names : List.of();
    }

    /** The parameters of the signature that opens at a lexeme, and the names in their types. */
    private List<Name> signatureNames(int opening) {
        List<Name> names = new ArrayList<>();
        int brackets = nesting(opening);
        for (int i = opening + 1; brackets > 0 && i < lexemes.size() && !text(i).equals("{"); i++) {
            brackets += nesting(i);
            boolean isKeyword = (text(i).equals("inout") || text(i).equals("over")) && isName(i + 1);
            boolean isRead = text(i - 1).equals("=") || text(i + 1).equals("(");
            if (isName(i) && !isKeyword && !isRead) {
                names.add(name(i));
            }
        }
        return List.copyOf(names);
    }

    private boolean declares(int index) {
        return NAMING_KEYWORDS.contains(text(index)) && isName(index + 1);
    }

    private boolean assigns(int index) {
        return text(index).endsWith("=")
                && !Expr.Binary.COMPARISONS.contains(text(index))
                && lexemes.get(index).kind() == Lexeme.Kind.CONNECTIVE;
    }

    private boolean startsLine(int index) {
        return STATEMENT_ENDS.contains(text(index - 1));
    }

    private boolean contains(String keyword) {
        return lexemes.stream().anyMatch(lexeme -> lexeme.is(keyword));
    }

    private int nesting(int index) {
        return switch (text(index)) {
            case "(", "[" -> 1;
            case ")", "]" -> -1;
            default -> 0;
        };
    }

    private boolean isName(int index) {
        return index >= 0 && index < lexemes.size() && lexemes.get(index).kind() == Lexeme.Kind.NAME;
    }

    private Name name(int index) {
        return lexemes.get(index).asName();
    }

    /** Before the first lexeme and after the last, a line end. */
    private String text(int index) {
        return index >= 0 && index < lexemes.size() ? lexemes.get(index).text() : "\n";
    }
}
