package dev.xop.frontend.ast;

import dev.xop.ir.source.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a file is made of. */
public sealed interface Declaration {
    Span span();

    /** The statements of an op, def or test. */
    default List<Statement> body() {
        return List.of();
    }

    /** A declaration that other code refers to by name. */
    sealed interface Named extends Declaration {
        Name name();
    }

    /**
     * An {@code op} or a {@code def}. A body written {@code = e} is held as {@code return e}.
     *
     * @param results empty if the signature leaves them open
     */
    record Function(
            Span span, boolean isOp, Name name, List<Parameter> parameters, List<Result> results, List<Statement> body)
            implements Named {}

    record Parameter(
            Name name,
            boolean inout,
            @Nullable Annotation type,
            @Nullable Expr fallback) {}

    record Result(@Nullable Name name, Annotation type) {}

    record Constant(Span span, Name name, Expr value) implements Named {}

    record Mesh(Span span, Name name, Expr devices) implements Named {}

    /** An import, whose span is that of the quoted path. */
    record Import(Span span, String path) implements Declaration {}

    /** A test, whose span is that of the keyword and the title. */
    record Test(Span span, String title, List<Statement> body) implements Declaration {}
}
