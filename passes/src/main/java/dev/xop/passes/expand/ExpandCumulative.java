package dev.xop.passes.expand;

import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.type.DType;
import dev.xop.ir.type.Dim;
import dev.xop.ir.type.Shape;
import dev.xop.passes.target.Trait;
import java.util.function.UnaryOperator;
import java.util.ArrayList;
import java.util.function.BinaryOperator;
import dev.xop.ir.graph.Builder;
import dev.xop.ir.op.Combiner;
import dev.xop.ir.op.intent.Cumulative;
import dev.xop.ir.op.Edge;
import java.util.List;
import dev.xop.passes.rewrite.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.op.Range;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.ir.tensor.Scalar;
import dev.xop.ir.graph.Value;

/** A radix-4 scan: total each group of four, scan the totals, and carry each into the next group. */
final class ExpandCumulative extends Rule<Cumulative> {
  private static final int RADIX = 4;

  ExpandCumulative() { super(Cumulative.class); }

  @Override
  protected List<Value> apply(Cumulative op, Node node, Rewriter b) {
    List<Integer> flipped = op.reverse() ? List.of(op.axis()) : List.of();
    return List.of(b.reverse(scan(b, op.combiner(), b.reverse(node.operand(0), flipped), op.axis(), true), flipped));
  }

  /** The totals are scanned exclusively, which needs no shift to line them up with the groups. */
  private static Value scan(Rewriter b, Combiner combiner, Value x, int axis, boolean inclusive) {
    long n = x.size(axis);
    Scalar identity = combiner.identity(x.dtype());
    if (n == 1) {
      return inclusive ? x : b.splat(identity, x.shape());
    }
    int radix = (int) Math.min(RADIX, n);
    long groups = (n - 1) / radix + 1;
    Value padded = b.pad(x, axis, new Edge(0, groups * radix - n), b.scalar(identity));
    List<Value> members = Lists.generate(radix, i -> b.slice(padded, axis, Range.of(i, groups, radix)));
    BinaryOperator<Value> combine = (left, right) -> b.binary(combiner.kind(), left, right);
    // XLA would compute each level again inside the next, and joins along the last axis one element at a time.
boolean tuned = b.context().optimize() && b.target().has(Trait.NARROW_REDUCTIONS) && axis == x.rank() - 1 && !b.isDistributed();
UnaryOperator<Value> apart = value -> tuned ? b.add(new Barrier(), value) : value;
Value totals = apart.apply(members.stream().reduce(combine).orElseThrow());
List<Value> running = new ArrayList<>(List.of(scan(b, combiner, totals, axis, false)));
    members.forEach(member -> running.add(combine.apply(running.get(running.size() - 1), member)));
    List<Value> prefixes = inclusive ? running.subList(1, radix + 1) : running.subList(0, radix);
    Value joined = tuned ? apart.apply(stackBySelecting(b, prefixes)) : b.stack(prefixes, axis + 1);
return b.slice(b.reshape(joined, padded.shape()), axis, Range.of(0, n));
}

private static Value stackBySelecting(Builder b, List<Value> parts) {
List<Integer> axes = parts.get(0).shape().axes();
Shape shape = parts.get(0).shape().inserting(axes.size(), Dim.of(parts.size()));
Value place = b.iota(DType.I32, shape, axes.size());
Value stacked = b.broadcast(parts.get(0), shape, axes);
for (int i = 1; i < parts.size(); i++) {
stacked = b.select(b.compare(Compare.Kind.EQ, place, i), b.broadcast(parts.get(i), shape, axes), stacked);
}
return stacked;
}
}
