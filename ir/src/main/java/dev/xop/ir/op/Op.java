package dev.xop.ir.op;

import dev.xop.ir.graph.Graph;
import dev.xop.ir.type.TensorType;
import java.util.List;

/** What a node does. Ops are records of attributes, and nothing is implicit: no broadcasting, no change of element type. */
public interface Op {
    /** The type rule: the result types for the op's own operands. Throws {@link TypeRuleException} if they do not fit. */
    List<TensorType> infer(List<TensorType> operands);

    default List<Graph> regions() {
        return List.of();
    }

    /** This op with other regions in place of its own. */
    default Op withRegions(List<Graph> regions) {
        return this;
    }
}
