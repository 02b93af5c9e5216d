package dev.xop.passes.legalize;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Combiner;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Reduce;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.ir.type.Dim;
import dev.xop.ir.type.Shape;
import dev.xop.ir.type.TensorType;
import dev.xop.passes.expand.Order;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Trait;
import java.util.List;

/** Writes out a named reduction's region, in a form that the consumer gets right and runs on vectors. */
final class LowerReduction extends Rule<Reduction> {
    /** XLA cuts a wider reduction into windows, which it does not fuse with their producer: that costs a full-size temporary. */
    private static final long WIDEST = 32;

    /** XLA loses NaN from 4,096 elements. The margin allows for other versions. */
    private static final long SAFE_ELEMENTS = 512;

    LowerReduction() {
        super(Reduction.class);
    }

    @Override
    protected List<Value> apply(Reduction op, Node node, Rewriter b) {
        Value x = node.operand(0);
        Combiner combiner = op.combiner();
        Dim elements = x.shape().elements();
        boolean small = elements.isConstant() && elements.constant() <= SAFE_ELEMENTS;
        if (x.dtype().isFloat()
                && combiner.isIdempotent()
                && !small
                && b.target().has(Trait.REDUCTION_LOSES_NAN)) {
            Order order = Order.reducing(combiner == Combiner.MAX);
            Value keys = b.reduce(Combiner.MAX, order.keys(b, x), op.axes());
            // An axis that turns out empty at run time leaves the lowest integer, which is no float's key.
            if (!x.shape().select(op.axes()).isStatic()) {
                keys = b.binary(
                        Binary.Kind.MAXIMUM, keys, order.keys(b, b.splat(combiner.identity(x.dtype()), keys.shape())));
            }
            return List.of(order.floats(b, keys, x.dtype()));
        }
        boolean stages = b.context().optimize()
                && b.target().has(Trait.NARROW_REDUCTIONS)
                && !b.isDistributed()
                && !small
                && !x.dtype().isFloat();
        if (stages
                && x.shape().select(op.axes()).isStatic()
                && op.axes().get(0) == x.rank() - op.axes().size()
                && x.shape().select(op.axes()).elements().constant() > WIDEST) {
            return List.of(inStages(b, combiner, x, op.axes()));
        }
        return List.of(plain(b, combiner, x, op.axes()));
    }

    private static Value inStages(Rewriter b, Combiner combiner, Value x, List<Integer> axes) {
        int axis = axes.get(0);
        long n = x.shape().select(axes).elements().constant();
        Shape rows = x.shape().range(0, axis + 1).with(axis, n);
        Value flat = b.reshape(x, rows);
        long whole = n - n % WIDEST;
        Value blocks = b.reshape(b.slice(flat, axis, Range.of(0, whole)), rows.splitting(axis, whole / WIDEST, WIDEST));
        Value folded = b.reduce(combiner, plain(b, combiner, blocks, List.of(axis + 1)), List.of(axis));
        return whole == n
                ? folded
                : b.binary(
                        combiner.kind(),
                        folded,
                        plain(b, combiner, b.slice(flat, axis, Range.of(whole, n - whole)), List.of(axis)));
    }

    private static Value plain(Rewriter b, Combiner combiner, Value x, List<Integer> axes) {
        TensorType element = x.type().element();
        Region body = b.region(
                List.of(element, element), (r, both) -> List.of(r.binary(combiner.kind(), both.get(0), both.get(1))));
        return b.addFinal(new Reduce(axes, body.graph()), x, b.scalar(combiner.identity(x.dtype())));
    }
}
