package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.DynamicSlice;
import dev.xop.ir.op.core.DynamicUpdateSlice;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Workaround;
import java.util.List;

/** Stores a part of a tensor before it is written elsewhere in the same, as in {@code x[1:] = x[:-1]}. IREE refuses a copy whose two ranges overlap. */
public final class StoreShifted extends Workaround<DynamicUpdateSlice> {
    public StoreShifted() {
        super(DynamicUpdateSlice.class, Fault.IREE_NO_OVERLAPPING_COPY);
    }

    @Override
    protected List<Value> apply(DynamicUpdateSlice op, Node node, Rewriter b) {
        Value update = node.operand(1);
        Value part = Match.behindViews(update);
        Value source = part.op() instanceof DynamicSlice ? Match.behindViews(part.operand(0)) : part;
        return source.equals(node.operand(0))
                ? b.addAll(op, Lists.with(node.operands(), 1, Stored.of(b, update)))
                : DECLINED;
    }
}
