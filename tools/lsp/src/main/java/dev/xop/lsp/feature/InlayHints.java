package dev.xop.lsp.feature;

import dev.xop.frontend.ast.Declaration;
import dev.xop.frontend.ast.Name;
import dev.xop.frontend.ast.Statement;
import dev.xop.frontend.syntax.Lexeme;
import dev.xop.ir.source.Span;
import dev.xop.lsp.analysis.Analysis;
import dev.xop.lsp.analysis.Shown;
import dev.xop.lsp.analysis.Symbols;
import dev.xop.lsp.analysis.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.eclipse.lsp4j.InlayHint;
import org.eclipse.lsp4j.InlayHintKind;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.jsonrpc.messages.Either;

/** Inlay hints: the tensor types of variables, parameters and results, where the text does not give them. */
public final class InlayHints {
    private static final int MOST_CHARACTERS = 60;

    private final Analysis analysis;
    private final int from;
    private final int to;
    private final List<InlayHint> hints = new ArrayList<>();

    private InlayHints(Analysis analysis, Range range) {
        this.analysis = analysis;
        this.from = analysis.offset(range.getStart());
        this.to = analysis.offset(range.getEnd());
    }

    public static List<InlayHint> in(Analysis analysis, Range range) {
        InlayHints found = new InlayHints(analysis, range);
        for (Declaration declaration : analysis.scope().all(Declaration.class)) {
            Symbols.bindings(declaration).forEach(found::variable);
            if (declaration instanceof Declaration.Function function
                    && function.results().isEmpty()) {
                found.results(function);
            } else if (declaration instanceof Declaration.Constant constant) {
                found.variable(constant.name());
            }
        }
        found.hints.sort(Comparator.comparingInt(hint -> analysis.offset(hint.getPosition())));
        return found.hints;
    }

    private void variable(Name name) {
        Lexeme next = analysis.tokens().get(analysis.tokens().before(name.span().end()));
        if (!next.is(":") && !next.is("[") && !next.is(".")) {
            add(name.span().end(), ": ", List.of(name.span()));
        }
    }

    private void results(Declaration.Function function) {
        List<Span> returned = new ArrayList<>();
        Statement.walk(function.body(), statement -> {
            if (statement instanceof Statement.Return returns && returns.value() != null) {
                returned.add(returns.value().span());
            }
        });
        Tokens tokens = analysis.tokens();
        int closing = tokens.closing(tokens.before(function.name().span().end()));
        add(tokens.get(closing).span().end(), " -> ", returned);
    }

    private void add(int offset, String lead, List<Span> places) {
        if (offset < from || offset > to) {
            return;
        }
        List<Shown> values = places.stream()
                .flatMap(place -> analysis.inferred(place).stream())
                .flatMap(inferred -> inferred.values().stream())
                .distinct()
                .toList();
        if (values.stream().anyMatch(Shown::isType)) {
            String label = Shown.shorten(values.get(0).text(), MOST_CHARACTERS) + (values.size() > 1 ? " | …" : "");
            InlayHint hint =
                    new InlayHint(analysis.places().position(analysis.file(), offset), Either.forLeft(lead + label));
            hint.setKind(InlayHintKind.Type);
            hints.add(hint);
        }
    }
}
