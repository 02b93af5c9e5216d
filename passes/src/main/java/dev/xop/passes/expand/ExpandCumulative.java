package dev.xop.passes.expand;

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
  private static Value scan(Builder b, Combiner combiner, Value x, int axis, boolean inclusive) {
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
    List<Value> running = new ArrayList<>(List.of(scan(b, combiner, members.stream().reduce(combine).orElseThrow(), axis, false)));
    members.forEach(member -> running.add(combine.apply(running.get(running.size() - 1), member)));
    List<Value> prefixes = inclusive ? running.subList(1, radix + 1) : running.subList(0, radix);
    return b.slice(b.reshape(b.stack(prefixes, axis + 1), padded.shape()), axis, Range.of(0, n));
  }
}
