package dev.xop.passes.tune;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Dot;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Trait;
import dev.xop.passes.target.Tuning;
import dev.xop.tensor.type.DType;
import java.util.List;

/** {@code few @ table.T -> (table @ few.T).T}. The vector library copies the right side of a product into its own layout, which takes longer than a few rows do. A barrier keeps XLA from turning the product back. */
final class MatrixOnTheLeft extends Rule<Dot> {
    MatrixOnTheLeft() {
        super(Dot.class);
    }

    @Override
    protected List<Value> apply(Dot op, Node node, Rewriter b) {
        Value few = node.operand(0);
        Value table = node.operand(1);
        boolean multipliesRows = op.left().batch().isEmpty()
                && table.shape().rank() == 2
                && op.right().contracted().equals(List.of(1))
                && few.shape().isStatic()
                && table.shape().isStatic();
        if (!multipliesRows
                || few.dtype() != DType.F32
                || op.dtype() != DType.F32
                || !b.target().has(Trait.PACKS_RIGHT_SIDE)) {
            return DECLINED;
        }
        Tuning.Multiplying limits = b.tuning().multiplying();
        long rows = few.shape().without(op.left().contracted()).elements().constant();
        // XLA has a loop of its own for one row.
        if (rows < 2
                || rows > limits.fewRows()
                || table.size(0) < limits.tableRows()
                || table.size(1) < limits.depth()) {
            return DECLINED;
        }
        Value turned = b.addFinal(op.swapped(), table, few);
        int rank = turned.shape().rank();
        return List.of(b.transpose(b.add(new Barrier(), turned), Lists.generate(rank, axis -> (axis + 1) % rank)));
    }
}
