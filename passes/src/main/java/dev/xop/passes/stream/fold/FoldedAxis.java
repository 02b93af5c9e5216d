package dev.xop.passes.stream.fold;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.op.composite.LogSumExp;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.Gather;
import dev.xop.ir.op.core.Reduce;
import dev.xop.ir.op.core.Scatter;
import dev.xop.ir.op.intent.ApproxTopK;
import dev.xop.ir.op.intent.ArgBest;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.ir.op.intent.TopK;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.stream.op.ExpSum;
import dev.xop.passes.stream.op.SoftmaxProduct;
import dev.xop.passes.sums.SumProducts;
import dev.xop.passes.target.Tuning;
import dev.xop.tensor.type.Shape;
import java.util.List;
import java.util.Optional;

/**
 * An axis that a node consumes whole, but can take in tiles.
 *
 * @param axes that axis in each operand, or -1 where it has none
 */
public record FoldedAxis(Node node, List<Integer> axes) {
    /** A selection keeps about this share of the {@linkplain Tuning.Tiling#shortestTile shortest tile} for each winner. */
    private static final long SHORTEST_TILE_A_WINNER = 16;

    /** For one axis of one operand, if the op has a fold. */
    public static Optional<FoldedAxis> of(Node node, int position, int axis, Tuning tuning) {
        Op op = node.op() instanceof SoftmaxProduct product ? product.dot() : node.op();
        if (op instanceof Dot dot) {
            int pair = dot.sides().get(position).contracted().indexOf(axis);
            return SumProducts.takes(dot, node, tuning)
                    ? Optional.empty()
                    : Optional.of(new FoldedAxis(
                            node,
                            Lists.map(dot.sides(), side -> side.contracted().get(pair))));
        }
        if (op instanceof Scatter scatter) {
            boolean suits = position > 0
                    && axis < node.operand(1).rank() - 1
                    && scatter.combiner().isPresent()
                    && Match.splat(node.operand(0)).isPresent();
            return suits ? Optional.of(new FoldedAxis(node, List.of(-1, axis, axis))) : Optional.empty();
        }
        boolean folds = op instanceof Reduction
                || (op instanceof Reduce reduce && ReduceFold.suits(reduce, node))
                || op instanceof ArgBest
                || op instanceof LogSumExp
                || op instanceof ExpSum
                || op instanceof TopK
                || (op instanceof ApproxTopK approximate
                        && approximate.request().aggregate())
                || (op instanceof Gather gather
                        && position == 0
                        && gather.axes().contains(axis)
                        && gather.window().dim(axis).is(1));
        Shape shape = node.operand(position).shape();
        List<Integer> axes = Lists.generate(
                node.operands().size(),
                i -> i == position
                                || (op instanceof Reduce
                                        && node.operand(i).shape().equals(shape))
                        ? axis
                        : -1);
        return folds ? Optional.of(new FoldedAxis(node, axes)) : Optional.empty();
    }

    /** The axis in the first operand. */
    int axis() {
        return axes.get(0);
    }

    /** Which operand holds the scores. */
    public int side() {
        return node.op() instanceof SoftmaxProduct product ? product.side() : 0;
    }

    public boolean selects() {
        return node.op() instanceof TopK || node.op() instanceof ApproxTopK;
    }

    /** A selection needs tiles much longer than what it keeps of them. */
    public long shortestTile(Tuning.Tiling tiling) {
        return selects() ? node.result().size(axis()) * Math.max(2, tiling.shortestTile() / SHORTEST_TILE_A_WINNER) : 1;
    }

    /** The fold, unless it depends on the tiles' length. */
    public Optional<Fold> plain() {
        Op op = node.op();
        if (op instanceof LogSumExp || op instanceof ExpSum || op instanceof SoftmaxProduct) {
            return Optional.of(new ExpFold(this));
        }
        if (op instanceof Reduction reduction) {
            return Optional.of(new ReductionFold(this, reduction));
        }
        if (op instanceof Reduce reduce) {
            return Optional.of(new ReduceFold(this, reduce));
        }
        if (op instanceof ArgBest best) {
            return Optional.of(new ArgBestFold(this, best));
        }
        if (op instanceof Scatter scatter) {
            return Optional.of(new ScatterFold(this, scatter));
        }
        if (op instanceof Dot dot) {
            return Optional.of(new DotFold(this, dot, false));
        }
        return op instanceof Gather gather ? Optional.of(new GatherFold(this, gather)) : Optional.empty();
    }

    public Fold fold(Rewriter b, long length) {
        Shape total = node.result().shape();
        if (node.op() instanceof Dot dot
                && total.isStatic()
                && total.elements().constant() >= b.tuning().tiling().least()) {
            return new DotFold(this, dot, true);
        }
        return plain().orElseGet(() -> {
            BlocksFold exact = BlocksFold.of(this, length, b.tuning());
            return BinsFold.of(b, exact, length).orElse(exact);
        });
    }
}
