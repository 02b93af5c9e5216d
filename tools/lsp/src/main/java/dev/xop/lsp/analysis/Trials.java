package dev.xop.lsp.analysis;

import dev.xop.frontend.Listener;
import dev.xop.frontend.Unit;
import dev.xop.frontend.ast.Annotation;
import dev.xop.frontend.ast.Declaration;
import dev.xop.frontend.ast.Expr;
import dev.xop.frontend.ast.Name;
import dev.xop.frontend.builtin.Builtins;
import dev.xop.frontend.names.Uses;
import dev.xop.frontend.value.Datum;
import dev.xop.ir.source.Span;
import dev.xop.ir.type.DType;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds types where symbolic sizes do not reach: after {@code N // 2}, say, or under an open element type. A function
 * is evaluated twice, with different stand-ins for the names that its signature leaves open. A word that is the same
 * both times is kept, one that follows a stand-in gets its name, and any other becomes {@code ?}.
 */
final class Trials {
    /** Stand-ins are multiples of this, so that the usual tiles, heads and meshes divide them. */
    private static final int GRAIN = 192;

    /** A loop over a stand-in may be far longer than any that its author has in mind. */
    private static final int MOST_EXPRESSIONS = 100_000;

    private static final Pattern WORD_EDGE = Pattern.compile("(?<=[\\w.])(?![\\w.])|(?<![\\w.])(?=[\\w.])");

    private final Unit unit;
    private final Set<String> defined;
    private final Runnable checkpoint;

    /** @param checkpoint is run now and then, and may throw to stop the work */
    Trials(Unit unit, Set<String> defined, Runnable checkpoint) {
        this.unit = unit;
        this.defined = defined;
        this.checkpoint = checkpoint;
    }

    /** Whether its annotations say enough to evaluate it without a caller. */
    static boolean standsAlone(Declaration.Function function) {
        return function.parameters().stream()
                .allMatch(parameter ->
                        parameter.type() != null && !parameter.type().hasLeadingAxes());
    }

    /** Evaluates a function once, with its open sizes symbolic. */
    void symbolic(Declaration.Function function, Values into) {
        evaluate(function, Map.of(), into);
    }

    void withStandIns(Declaration.Function function, Values into) {
        Map<String, Datum> first = standIns(function, false);
        if (first.isEmpty()) {
            return;
        }
        Map<String, Datum> second = standIns(function, true);
        Map<List<String>, String> names = new HashMap<>();
        first.forEach(
                (name, value) -> names.putIfAbsent(List.of(value.toString(), String.valueOf(second.get(name))), name));
        Values one = evaluate(function, first, new Values(unit.scope().file()));
        Values other = evaluate(function, second, new Values(unit.scope().file()));
        for (Span place : one.places()) {
            Iterator<Shown> others = other.at(place).iterator();
            for (Shown value : one.at(place)) {
                if (others.hasNext()) {
                    generalise(value, others.next(), names).ifPresent(general -> into.add(place, general));
                }
            }
        }
    }

    private Map<String, Datum> standIns(Declaration.Function function, boolean second) {
        Map<String, Datum> values = new LinkedHashMap<>();
        for (Declaration.Parameter parameter : function.parameters()) {
            Annotation type = Objects.requireNonNull(parameter.type());
            for (Annotation.Axis axis : type.axes()) {
                for (Name size : Uses.free(Objects.requireNonNull(axis.size()))) {
                    if (isOpen(size)
                            && (axis.size() instanceof Expr.Variable
                                    || Builtins.lookup(size.text()).isEmpty())) {
                        // The two series are not in proportion, so no sum or multiple of sizes passes for another.
                        long rank = values.size() + 1L;
                        values.putIfAbsent(
                                size.text(), Datum.of(GRAIN * (second ? rank * rank + 3 * rank + 7 : rank + 5)));
                    }
                }
            }
            if (isOpen(type.element())) {
                values.putIfAbsent(type.element().text(), new Datum.Type(second ? DType.F64 : DType.F32));
            }
        }
        return values;
    }

    private boolean isOpen(Name name) {
        return DType.named(name.text()).isEmpty()
                && !defined.contains(name.text())
                && !unit.scope().hasConstant(name.text());
    }

    private static Optional<Shown> generalise(Shown one, Shown other, Map<List<String>, String> names) {
        String[] words = WORD_EDGE.split(one.text(), -1);
        String[] others = WORD_EDGE.split(other.text(), -1);
        if (words.length != others.length) {
            return Optional.empty();
        }
        String text = IntStream.range(0, words.length)
                .mapToObj(i ->
                        words[i].equals(others[i]) ? words[i] : names.getOrDefault(List.of(words[i], others[i]), "?"))
                .collect(Collectors.joining());
        return Optional.of(new Shown(text, one.isType()));
    }

    private Values evaluate(Declaration.Function function, Map<String, Datum> given, Values into) {
        try {
            unit.explore(function, given, new Listener() {
                private int expressions;

                @Override
                public void evaluated(Span expression, Datum value) {
                    checkpoint.run();
                    if (++expressions > MOST_EXPRESSIONS) {
                        throw new TooLong();
                    }
                    into.add(expression, value);
                }

                @Override
                public void bound(Name name, Datum value) {
                    into.add(name.span(), value);
                }
            });
            return into;
        } catch (TooLong stopped) {
            return into;
        }
    }

    private static final class TooLong extends RuntimeException {}
}
