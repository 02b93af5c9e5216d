package dev.xop.frontend.ast;

import dev.xop.ir.source.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement. */
public sealed interface Statement {
    Span span();

    <R> R accept(Visitor<R> visitor);

    /** One method for each kind of statement. */
    interface Visitor<R> {
        R assign(Assign assign);

        R returns(Return returns);

        R branch(If branch);

        R forLoop(For loop);

        R whileLoop(While loop);

        R asserts(Assert asserts);

        R expect(Expect expect);
    }

    /** @param operator {@code "+"} for {@code +=}, and null for a plain {@code =} */
    record Assign(Span span, Target target, @Nullable String operator, Expr value) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.assign(this);
        }
    }

    record Return(Span span, @Nullable Expr value) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.returns(this);
        }
    }

    /** An {@code else if} is an {@code If} alone in {@code otherwise}. */
    record If(Span span, Expr condition, List<Statement> then, List<Statement> otherwise) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.branch(this);
        }
    }

    record For(Span span, Target target, Expr source, List<Statement> body) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.forLoop(this);
        }
    }

    record While(Span span, Expr condition, List<Statement> body) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.whileLoop(this);
        }
    }

    record Assert(Span span, Expr condition, @Nullable Expr message) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.asserts(this);
        }
    }

    record Expect(Span span, Expr claim) implements Statement {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.expect(this);
        }
    }
}
