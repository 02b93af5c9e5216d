package dev.xop.passes.tune;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Tuning;
import dev.xop.passes.workaround.algebra.Opaque;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * {@code sum(x) -> sum(slice + slice + ...)} for floats, where XLA has no vector library. It would write every term to
 * memory, and then add them one at a time. A few slices are added on vectors, in the loop that computes them, and leave
 * a fraction of that work.
 */
final class SumWithoutLibrary extends Rule<Reduction> {
    SumWithoutLibrary() {
        super(Reduction.class);
    }

    @Override
    protected List<Value> apply(Reduction op, Node node, Rewriter b) {
        Value x = node.operand(0);
        if (op.combiner() != Combiner.SUM || !Slices.lackLibrary(b, x)) {
            return DECLINED;
        }
        Tuning.Reducing tuning = b.tuning().reducing();
        int axis = Collections.max(op.axes(), Comparator.comparingLong(x::size));
        long n = x.size(axis);
        boolean trailing = x.shape().isInnermost(axis);
        if (n <= (trailing ? tuning.plainRow() : 1)) {
            return DECLINED;
        }
        // XLA keeps a long sum apart from its producer. It fuses a short one, into a loop that is not on vectors.
        boolean staysApart = n > tuning.plainRow() * tuning.plainColumn();
        if (!trailing && !staysApart) {
            return List.of(
                    b.reduce(Combiner.SUM, Opaque.stored(b, Slices.sumAxis(b, x, axis)), op.axesLeftAfter(axis)));
        }
        // A slice of a short row must still fill some vectors.
        Value shorter =
                Slices.foldRuns(b, Combiner.SUM, x, axis, staysApart ? tuning.plainColumn() : tuning.slices() / 2);
        return List.of(b.addFinal(op, staysApart ? shorter : Opaque.stored(b, shorter)));
    }
}
