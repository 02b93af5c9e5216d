package dev.xop.passes.sums;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.target.Tuning;
import dev.xop.passes.tune.Slices;
import dev.xop.passes.workaround.common.Workaround;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** XLA sums one axis accurately at any length, but over several it adds 32 elements of each in sequence, which makes runs of thousands. */
public final class SumOneAxisAtATime extends Workaround<Reduction> {
    public SumOneAxisAtATime() {
        super(Reduction.class, Fault.LONG_RUNS_OVER_SEVERAL_AXES);
    }

    @Override
    protected List<Value> apply(Reduction op, Node node, Rewriter b) {
        Value x = node.operand(0);
        List<Integer> axes = x.shape().withoutUnits(op.axes());
        Dim terms = x.shape().select(axes).elements();
        if (op.combiner() != Combiner.SUM
                || x.dtype() != DType.F32
                || axes.size() < 2
                || (terms.isConstant()
                        && terms.constant() <= b.tuning().summing().longestRun())) {
            return DECLINED;
        }
        int first = firstAxis(b, x, axes);
        // The barrier keeps XLA from merging the two sums.
        Value partial = b.add(new Barrier(), b.reduce(Combiner.SUM, x, List.of(first)));
        return List.of(b.reduce(Combiner.SUM, partial, op.axesLeftAfter(first)));
    }

    /** Rows are read fastest, unless they are short, and then a few wide slices. Otherwise the longest axis leaves the least for the second sum. */
    private static int firstAxis(Rewriter b, Value x, List<Integer> axes) {
        Tuning.Reducing tuning = b.tuning().reducing();
        ToLongFunction<Integer> length = axis -> x.dim(axis).isConstant() ? x.size(axis) : Long.MAX_VALUE;
        int last = x.rank() - 1;
        if (axes.contains(last) && length.applyAsLong(last) >= tuning.libraryRow()) {
            return last;
        }
        return axes.stream()
                .filter(axis -> Slices.replaceLibrary(b, x, axis) && x.size(axis) >= tuning.plainColumn())
                .findFirst()
                .orElse(Collections.max(axes, Comparator.comparingLong(length)));
    }
}
