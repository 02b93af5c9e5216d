package dev.xop.passes.expand;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Sort;
import dev.xop.ir.op.intent.Sorted;
import dev.xop.ir.type.TensorType;
import dev.xop.passes.rewrite.Lists;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.List;

/** A stable sort by keys. Simplification drops the operands whose results nobody reads. */
final class ExpandSorted extends Rule<Sorted> {
    ExpandSorted() {
        super(Sorted.class);
    }

    @Override
    protected List<Value> apply(Sorted op, Node node, Rewriter b) {
        Value x = node.operand(0);
        // The least key comes first, since consumers mistake a sort by one "greater than" for a top-k.
        Value keys = Order.selecting(!op.descending()).keys(b, x);
        List<Value> operands = List.of(keys, x, b.iota(node.results().get(1).dtype(), x.shape(), op.axis()));
        List<TensorType> scalars = Lists.map(operands, operand -> operand.type().element());
        Region before = b.region(
                Lists.join(scalars, scalars),
                (r, both) -> List.of(r.compare(Compare.Kind.LT, both.get(0), both.get(3))));
        return b.addAll(new Sort(op.axis(), before.graph()), operands).subList(1, 3);
    }
}
