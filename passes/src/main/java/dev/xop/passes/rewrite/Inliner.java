package dev.xop.passes.rewrite;

import dev.xop.ir.graph.Builder;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Builds the nodes of one graph in another. */
public final class Inliner {
    private Inliner() {}

    /** The graph's results, given arguments for its parameters and then its captures. */
    public static List<Value> inline(Builder b, Graph graph, List<Value> arguments) {
        Value[] copies = new Value[graph.idLimit()];
        Iterator<Value> given = arguments.iterator();
        Stream.concat(graph.parameters().stream(), graph.captures().stream())
                .forEach(input -> copies[input.id()] = given.next());
        for (Node node : graph.nodes()) {
            List<Value> results = b.addAll(
                    node.op(),
                    node.operands().stream()
                            .map(operand -> copies[operand.id()])
                            .toList());
            node.results().forEach(result -> copies[result.id()] = results.get(result.index()));
        }
        return graph.results().stream().map(result -> copies[result.id()]).toList();
    }
}
