package dev.xop.passes.tune;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.composite.Matrices;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Concat;
import dev.xop.ir.op.core.LapackCall;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/**
 * Joins a matrix and its right sides before XLA transposes them for LAPACK. In one loop it would read down the columns of the matrix itself, which at some
 * sizes fall on a few lines of the cache. XLA fuses nothing out of a branch, so the join is made in one that is always taken.
 */
final class JoinBeforeTransposing extends Rule<LapackCall> {
    JoinBeforeTransposing() {
        super(LapackCall.class);
    }

    @Override
    protected List<Value> apply(LapackCall op, Node node, Rewriter b) {
        Value system = node.operand(0);
        if (op.routine() != LapackCall.Routine.LU
                || !(system.op() instanceof Concat join)
                || Matrices.height(system).constant() % b.tuning().factoring().clashingRow() != 0) {
            return DECLINED;
        }
        List<Value> joined = b.branch(
                b.hiddenTrue(),
                // Without this barrier XLA would turn so cheap a branch into a select.
                r -> List.of(r.add(
                        new Barrier(), r.addAll(join, system.node().operands()).get(0))),
                r -> List.of(r.like(system, 0)));
        return b.addAll(op, joined);
    }
}
