package dev.xop.passes.fusion;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.AxisGroups;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** {@code sum(reshape(x)) -> reshape(sum(x))}, if each run of axes that the reshape regroups is all reduced or all kept. */
final class ReduceBeforeReshape extends Rule<Reduction> {
    ReduceBeforeReshape() {
        super(Reduction.class);
    }

    @Override
    protected List<Value> apply(Reduction op, Node node, Rewriter b) {
        Value reshaped = node.operand(0);
        if (!(reshaped.op() instanceof Reshape)) {
            return DECLINED;
        }
        Value x = reshaped.operand(0);
        List<Integer> axes = new ArrayList<>();
        for (AxisGroups group : AxisGroups.of(x.shape(), reshaped.shape())) {
            List<Integer> longer = reshaped.shape().withoutUnits(group.after());
            if (op.axes().containsAll(longer)) {
                axes.addAll(group.before());
            } else if (!Collections.disjoint(op.axes(), longer)) {
                return DECLINED;
            }
        }
        b.context().applied(node.span(), "reduces before the reshape");
        return List.of(b.reshape(b.reduce(op.combiner(), x, axes), node.result().shape()));
    }
}
