package dev.xop.passes.rewrite;

import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Who reads each value of one graph. */
public final class Users {
    private final List<List<Node>> readers;
    private final int[] returns;

    public Users(Graph graph) {
        readers = new ArrayList<>(Collections.nCopies(graph.idLimit(), List.of()));
        returns = new int[graph.idLimit()];
        for (Node node : graph.nodes()) {
            for (Value operand : node.operands()) {
                if (of(operand).isEmpty()) {
                    readers.set(operand.id(), new ArrayList<>(2));
                }
                of(operand).add(node);
            }
        }
        graph.results().forEach(result -> returns[result.id()]++);
    }

    /** The nodes that read a value, once for each time that they do. */
    public List<Node> of(Value value) {
        return readers.get(value.id());
    }

    public boolean isReturned(Value value) {
        return returns[value.id()] > 0;
    }

    public int count(Value value) {
        return of(value).size() + returns[value.id()];
    }
}
