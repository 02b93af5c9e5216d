package dev.xop.ir.graph;

import dev.xop.ir.source.Span;

/** An entry point. The body's results are those returned, then the last value of each {@code inout} parameter. */
public record Program(String name, Span span, Signature signature, Graph body) {
    public Program with(Graph other) {
        return new Program(name, span, signature, other);
    }
}
