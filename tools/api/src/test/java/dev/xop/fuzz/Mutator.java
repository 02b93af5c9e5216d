package dev.xop.fuzz;

import dev.xop.frontend.builtin.Builtins;
import dev.xop.frontend.syntax.Lexeme;
import dev.xop.ir.source.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;

/** Damages valid programs the way that editing does, and a few ways that it does not. */
final class Mutator {
    private static final List<String> SYMBOLS = List.of(
            "( ) [ ] { } , : ; . ... = += -> => + - * / // % ** @ ~ & | ^ << >> == != < >= \" ' # \\ \r \n \0 é 𝜇 \uFEFF if else for in while return assert expect and or not def op const mesh over inout test import _"
                    .split(" "));
    private static final List<String> VALUES = List.of(
            "0 1 -1 2 3 0.5 -0. inf nan true false none [] () [[]] [1,2] (0,) \"\" 2**31 2**63 -2**63 2**200 1e300 f16 bool u64 zeros(0) ones((2,1),i8) i32(1) bool(1) u8([1,2]) (x=>x) ((a,b)=>a) sum B N truncate(ones(3),1)"
                    .split(" "));
    private static final List<String> OPERATORS = List.of("+ - * / // % ** @ & | << == < and or".split(" "));

    private final Random random;

    Mutator(Random random) {
        this.random = random;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Most changes keep the syntax, so that they reach the evaluator. */
    String mutate(String program) {
        List<Lexeme> lexemes = Lexeme.of(new SourceFile("", program));
        if (lexemes.isEmpty()) {
            return oneOf(SYMBOLS);
        }
        List<Lexeme> operands = lexemes.stream().filter(Mutator::isOperand).toList();
        Lexeme any = oneOf(lexemes);
        Lexeme operand = operands.isEmpty() ? any : oneOf(operands);
        return switch (random.nextInt(14)) {
            case 0 -> replace(any, random.nextBoolean() ? "" : oneOf(SYMBOLS));
            case 1 -> replace(any, oneOf(SYMBOLS) + " " + any.text());
            case 2 ->
                program.substring(0, any.span().start())
                        + program.substring(oneOf(lexemes).span().start());
            case 3, 4, 5 -> replace(operand, oneOf(VALUES));
            case 6, 7, 8 ->
                replace(operand, operands.isEmpty() ? "" : oneOf(operands).text());
            case 9 -> replace(operand, oneOf(List.copyOf(new TreeSet<>(Builtins.names()))));
            case 10 -> replace(operand, operand.text() + " " + oneOf(OPERATORS) + " " + oneOf(VALUES));
            case 11 ->
                replace(
                        operand,
                        "(" + operand.text() + " if " + oneOf(List.of("bool(1)", "true")) + " else " + oneOf(VALUES)
                                + ")");
            default -> mutateLine(program);
        };
    }

    private String mutateLine(String program) {
        List<String> lines = new ArrayList<>(program.lines().toList());
        int at = random.nextInt(lines.size());
        String line = lines.get(at);
        lines.set(
                at,
                switch (random.nextInt(5)) {
                    case 0 -> "";
                    case 1 -> oneOf(lines) + "\n" + line;
                    case 2 -> "if bool(1) {\n" + line + "\n}";
                    case 3 -> "round = 0; while round < 2 { round += 1\n" + line + "\n}";
                    default -> "for round in range(2) {\n" + line + "\n}";
                });
        return String.join("\n", lines);
    }

    private static boolean isOperand(Lexeme lexeme) {
        return lexeme.kind() == Lexeme.Kind.NAME || lexeme.kind() == Lexeme.Kind.LITERAL;
    }

    private static String replace(Lexeme lexeme, String text) {
        String program = lexeme.span().file().text();
        return program.substring(0, lexeme.span().start())
                + text
                + program.substring(lexeme.span().end());
    }
}
