package dev.xop.passes.legalize;

import dev.xop.ir.op.core.Binary;
import dev.xop.ir.graph.Builder;
import dev.xop.ir.op.Combiner;
import dev.xop.ir.type.Dim;
import java.util.List;
import dev.xop.ir.graph.Node;
import dev.xop.passes.expand.Order;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Trait;
import dev.xop.ir.graph.Value;

/** Writes out a named reduction's region, in a form that the consumer gets right and runs on vectors. */
final class LowerReduction extends Rule<Reduction> {
  /** XLA loses NaN from 4,096 elements, and below this many speed is of no account. The margin allows for other versions. */
  private static final long FEW_ELEMENTS = 512;

  LowerReduction() { super(Reduction.class); }

  @Override
  protected List<Value> apply(Reduction op, Node node, Rewriter b) {
    Value x = node.operand(0);
    Combiner combiner = op.combiner();
    Dim elements = x.shape().elements();
    boolean few = elements.isConstant() && elements.constant() <= FEW_ELEMENTS;
    if (x.dtype().isFloat() && (combiner == Combiner.MAX || combiner == Combiner.MIN) && !few && b.target().has(Trait.REDUCTION_LOSES_NAN)) {
      return List.of(throughKeys(b, op, x));
    }
    ReduceForms forms = new ReduceForms(b, combiner);
    boolean tuned = b.context().optimize() && b.target().has(Trait.NARROW_REDUCTIONS) && !b.isDistributed() && !few && !x.dtype().isFloat();
    return List.of(tuned ? forms.onVectors(x, op.axes()) : forms.plain(x, op.axes()));
  }

  private static Value throughKeys(Builder b, Reduction op, Value x) {
    Order order = Order.reducing(op.combiner() == Combiner.MAX);
    Value keys = b.reduce(Combiner.MAX, order.keys(b, x), op.axes());
    // An axis that turns out empty at run time leaves the lowest integer, which is no float's key.
    if (!x.shape().select(op.axes()).isStatic()) {
      keys = b.binary(Binary.Kind.MAXIMUM, keys, order.keys(b, b.splat(op.combiner().identity(x.dtype()), keys.shape())));
    }
    return order.elements(b, keys, x.dtype());
  }
}
