package dev.xop.passes.expand;

import dev.xop.ir.graph.Builder;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Combiner;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.intent.Cumulative;
import dev.xop.passes.rewrite.Lists;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/** A radix-4 scan: scan each group of four, scan the groups' totals, and carry each total into the next group. */
final class ExpandCumulative extends Rule<Cumulative> {
    private static final int RADIX = 4;

    ExpandCumulative() {
        super(Cumulative.class);
    }

    @Override
    protected List<Value> apply(Cumulative op, Node node, Rewriter b) {
        List<Integer> flipped = op.reverse() ? List.of(op.axis()) : List.of();
        return List.of(b.reverse(scan(b, op.combiner(), b.reverse(node.operand(0), flipped), op.axis()), flipped));
    }

    private static Value scan(Builder b, Combiner combiner, Value x, int axis) {
        long n = x.size(axis);
        if (n == 1) {
            return x;
        }
        int radix = (int) Math.min(RADIX, n);
        long groups = (n - 1) / radix + 1;
        Value identity = b.scalar(combiner.identity(x.dtype()));
        Value padded = b.pad(x, axis, new Edge(0, groups * radix - n), identity);
        List<Value> members = Lists.generate(radix, i -> b.slice(padded, axis, Range.of(i, groups, radix)));
        BinaryOperator<Value> combine = (left, right) -> b.binary(combiner.kind(), left, right);
        List<Value> prefixes = new ArrayList<>(members);
        if (groups > 1) {
            Value totals = scan(b, combiner, members.stream().reduce(combine).orElseThrow(), axis);
            Value carried = b.pad(b.slice(totals, axis, Range.of(0, groups - 1)), axis, new Edge(1, 0), identity);
            prefixes.set(0, combine.apply(carried, members.get(0)));
        }
        for (int i = 1; i < radix; i++) {
            prefixes.set(i, combine.apply(prefixes.get(i - 1), members.get(i)));
        }
        return b.slice(b.reshape(b.stack(prefixes, axis + 1), padded.shape()), axis, Range.of(0, n));
    }
}
