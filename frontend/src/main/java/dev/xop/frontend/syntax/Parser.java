package dev.xop.frontend.syntax;

import dev.xop.frontend.ast.Declaration;
import dev.xop.frontend.ast.Expr;
import dev.xop.frontend.diagnostic.CompileError;
import dev.xop.frontend.diagnostic.ErrorKind;
import dev.xop.frontend.diagnostic.SourceDiagnostic;
import dev.xop.grammar.XopParser;
import dev.xop.ir.source.SourceFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.jspecify.annotations.Nullable;

/** Parses source text. */
public final class Parser {
    /**
     * A file's declarations, with error nodes for the statements and declarations that do not parse.
     *
     * @param confinesErrors whether the rest of the tree means what it will once the errors are mended. A missing brace,
     *     for one, moves statements into another block.
     */
    public record Parsed(List<Declaration> declarations, List<SourceDiagnostic> errors, boolean confinesErrors) {}

    private final List<SourceDiagnostic> errors = new ArrayList<>();
    private final AstBuilder builder;
    private final BoundedParser rules;

    private Parser(SourceFile file) {
        Scanner scanner = new Scanner(file);
        this.builder = new AstBuilder(scanner, errors);
        this.rules = new BoundedParser(scanner, builder, errors);
    }

    public static Parsed parse(SourceFile file) {
        return DeepStack.call(() -> new Parser(file).file());
    }

    /** Parses a text that is one expression, such as the value of a {@code -D}; throws {@link CompileError}. */
    public static Expr parseExpression(SourceFile text) {
        return DeepStack.call(() -> new Parser(text).expression());
    }

    private Parsed file() {
        try {
            rules.file();
        } catch (CompileError limit) {
            errors.add(limit.diagnostic());
        }
        errors.sort(Comparator.comparingInt(error -> error.span().start()));
        return new Parsed(builder.declarations(), List.copyOf(errors), builder.confinesErrors());
    }

    private Expr expression() {
        XopParser.LoneExpressionContext rule = rules.loneExpression();
        if (errors.isEmpty()) {
            Expr expression = builder.expression(rule.expression());
            if (errors.isEmpty()) {
                return expression;
            }
        }
        throw new CompileError(errors.get(0));
    }

    /** Lets go of the tokens of finished statements, which would outweigh the syntax tree. */
    private static final class ReleasingTokens extends CommonTokenStream {
        private int released;

        ReleasingTokens(LineLayout source) {
            super(source);
        }

        void releaseBefore(Token token) {
            for (; released < token.getTokenIndex(); released++) {
                tokens.set(released, null);
            }
        }
    }

    /** The generated parser, with a bound on its recursion, feeding the builder as it goes. */
    private static final class BoundedParser extends XopParser {
        private final Scanner scanner;
        private final AstBuilder builder;
        private int depth;

        BoundedParser(Scanner scanner, AstBuilder builder, List<SourceDiagnostic> errors) {
            super(new ReleasingTokens(new LineLayout(scanner, errors)));
            this.scanner = scanner;
            this.builder = builder;
            removeErrorListeners();
            setErrorHandler(new Recovery(scanner, builder, errors));
            // No decision of the grammar depends on the rules around it, so the fast mode is exact.
            getInterpreter().setPredictionMode(PredictionMode.SLL);
        }

        @Override
        public void enterRule(ParserRuleContext rule, int state, int index) {
            descend();
            super.enterRule(rule, state, index);
        }

        @Override
        public void enterRecursionRule(ParserRuleContext rule, int state, int index, int precedence) {
            descend();
            super.enterRecursionRule(rule, state, index, precedence);
        }

        @Override
        public void unrollRecursionContexts(ParserRuleContext parent) {
            depth--;
            super.unrollRecursionContexts(parent);
        }

        @Override
        public void exitRule() {
            ParserRuleContext rule = getContext();
            depth--;
            super.exitRule();
            if (rule instanceof SeparatorContext end && isWhole(end)) {
                ((ReleasingTokens) getTokenStream()).releaseBefore(end.getStart());
            } else if (rule instanceof TerminatedStatementContext line && isWhole(line.separator())) {
                builder.add((BlockContext) line.getParent(), line.statement());
            } else if (rule instanceof TerminatedDeclarationContext line && isWhole(line.separator())) {
                builder.add(line.declaration());
            }
            if (rule.getParent() instanceof BlockContext || rule.getParent() instanceof FileContext) {
                rule.getParent().removeLastChild();
            }
        }

        private static boolean isWhole(@Nullable SeparatorContext end) {
            return end != null && end.getChildCount() > 0;
        }

        private void descend() {
            if (++depth > SyntaxLimits.RULE_DEPTH) {
                throw new CompileError(
                                ErrorKind.LIMIT_EXCEEDED,
                                scanner.span(getCurrentToken()),
                                "this expression nests too deeply")
                        .help("split it into several statements");
            }
        }
    }
}
