package dev.xop.passes.state;

import dev.xop.ir.build.Builder;
import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.CoreOp;
import dev.xop.ir.op.core.Scatter;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Writes bf16 as integers, in one pass over the tensor that XLA makes in place. It has no write of bf16, and would widen a copy and round that again. The pass is
 * a loop that runs once, since XLA would otherwise repeat it inside each later read, and keep the old tensor for that.
 */
final class WriteAsBits extends Rule<CoreOp> {
    WriteAsBits() {
        super(CoreOp.class);
    }

    private static boolean suits(Rewriter b, Node write) {
        Value x = write.result();
        return Writes.isPartial(write)
                && x.dtype() == DType.BF16
                && Writes.isLarge(b, x)
                && (!(write.op() instanceof Scatter scatter) || replacesRows(b, scatter, write));
    }

    private static boolean replacesRows(Rewriter b, Scatter scatter, Node write) {
        Value x = write.result();
        return scatter.combiner().isEmpty()
                && !write.operand(2).shape().isEmpty()
                && Estimate.size(x.shape().without(scatter.axes()))
                        >= b.tuning().updating().heldShare();
    }

    @Override
    protected List<Value> apply(CoreOp op, Node node, Rewriter b) {
        if (!suits(b, node)) {
            return DECLINED;
        }
        List<Value> operands = node.operands();
        if (op instanceof Scatter scatter) {
            Value sources = sources(b, scatter, node);
            Value rows = b.bitcast(node.operand(2), DType.I16);
            // The barrier keeps XLA from fetching the rows before the loop, into a tensor of their own.
            return once(b, node.operand(0), (r, x) -> picked(r, scatter, x, r.add(new Barrier(), sources, x), rows));
        }
        Value window = b.bitcast(node.operand(1), DType.I16);
        return once(
                b, node.operand(0), (r, x) -> r.dynamicUpdateSlice(x, window, operands.subList(2, operands.size())));
    }

    private static List<Value> once(Builder b, Value x, BiFunction<Builder, Value, Value> write) {
        Value hiddenOne = b.add(new Barrier(), b.size(Dim.ONE, DType.I32));
        return b.countedLoop(
                hiddenOne,
                List.of(x),
                (r, round, carried) ->
                        List.of(r.bitcast(write.apply(r, r.bitcast(carried.get(0), DType.I16)), DType.BF16)));
    }

    /** For each place along the scattered axes, the number of the update that lands there, or -1. */
    private static Value sources(Builder b, Scatter scatter, Node node) {
        Value indices = node.operand(1);
        Shape places = indices.shape().range(0, indices.rank() - 1);
        Shape targets = node.result().shape().select(scatter.axes());
        return b.add(
                new Scatter(targets.axes(), Optional.empty(), scatter.unique()),
                b.splat(new TensorType(DType.I32, targets), -1),
                indices,
                b.reshape(b.iota(DType.I32, Shape.of(places.elements()), 0), places));
    }

    /** XLA fuses no scatter, so each row fetches its update instead. A row is what follows the last scattered axis, so that none is transposed. */
    private static Value picked(Builder b, Scatter scatter, Value x, Value sources, Value updates) {
        Shape leading = x.shape().range(0, Collections.max(scatter.axes()) + 1);
        Shape between = leading.without(scatter.axes());
        Shape row = x.shape().range(leading.rank(), x.rank());
        Shape allRows = updates.shape().range(0, updates.rank() - row.rank());
        Value given = b.reshape(updates, Shape.of(allRows.elements()).concat(row));
        // XLA refuses to gather from no rows, which a dynamic size may turn out to mean.
        Value rows = allRows.isStatic()
                ? given
                : b.pad(given, 0, new Edge(0, 1), b.splat(given.type().element(), 0));

        Term source = new Term(b, b.broadcast(sources, leading, scatter.axes()));
        Value rowsOfEach = b.broadcast(b.size(between.elements(), DType.I32), leading);
        Value within = b.reshape(b.iota(DType.I32, Shape.of(between.elements()), 0), between);
        Term number = source.times(source.with(rowsOfEach))
                .plus(source.with(b.broadcast(within, leading, leading.otherAxes(scatter.axes()))));
        Value isWritten = b.broadcast(source.is(Compare.Kind.GE, 0).value(), x.shape(), leading.axes());
        return b.select(isWritten, b.gather(rows, List.of(0), List.of(number.value())), x);
    }
}
