package dev.xop.passes.tune;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.ir.op.core.Select;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Tuning;
import dev.xop.passes.workaround.algebra.Opaque;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * {@code sum(select(...)) -> sum(slice + slice + ...)}. The vector library takes no select, so XLA would write all the terms to
 * memory for it. Adding a few slices in the select's own loop leaves only a fraction to write. A sum of very wide rows is added by slices to the end, whatever its terms.
 */
final class SumSlicesFirst extends Rule<Reduction> {
    /** How many elementwise steps back a select is looked for. */
    private static final int REACH = 6;

    SumSlicesFirst() {
        super(Reduction.class);
    }

    @Override
    protected List<Value> apply(Reduction op, Node node, Rewriter b) {
        Value x = node.operand(0);
        if (op.combiner() != Combiner.SUM || !x.dtype().isFloat() || !Slices.repay(b, x)) {
            return DECLINED;
        }
        Tuning.Reducing tuning = b.tuning().reducing();
        int axis = Collections.max(op.axes(), Comparator.comparingLong(x::size));
        long n = x.size(axis);
        boolean trailing = x.shape().isInnermost(axis);
        if (n > 1 && Slices.replaceLibrary(b, x, axis)) {
            Value folded = Slices.sumAxis(b, x, axis);
            return List.of(b.reduce(Combiner.SUM, folded, op.axesLeftAfter(axis)));
        }
        if (n == 1 || !readsOwnSelect(b, node, REACH)) {
            return DECLINED;
        }
        if (trailing && n <= tuning.plainRow()) {
            return List.of(TwinReduction.of(b, Combiner.SUM, x, op.axes()));
        }
        // Along a row, a slice must be long enough to fill some vectors.
        long most = trailing && n < 4 * tuning.libraryRow() ? tuning.slices() / 2 : tuning.plainColumn();
        return List.of(b.addFinal(op, Opaque.selected(b, Slices.foldRuns(b, Combiner.SUM, x, axis, most))));
    }

    /** A select that has other readers goes to memory in any case. */
    private static boolean readsOwnSelect(Rewriter b, Node reader, int steps) {
        return reader.operands().stream()
                .distinct()
                .filter(x -> b.uses(x) <= Collections.frequency(reader.operands(), x))
                .anyMatch(x -> x.op() instanceof Select
                        || (steps > 0 && x.op() instanceof Elementwise && readsOwnSelect(b, x.node(), steps - 1)));
    }
}
