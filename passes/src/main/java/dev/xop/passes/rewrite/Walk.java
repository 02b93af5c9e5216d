package dev.xop.passes.rewrite;

import dev.xop.ir.graph.Graph;

/** Goes through the nodes of an old graph, and sees to it that each result is copied or replaced. */
@FunctionalInterface
public interface Walk {
    void walk(Rewriter b, Graph old);
}
