package dev.xop.passes.stream.fold;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Dot;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.stream.op.AddedProduct;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Adds up the contractions of the tiles, in f32 if the result is a narrower float.
 *
 * @param byInnerLoop whether the total is so large that a loop within should add to it piece by piece
 */
record DotFold(FoldedAxis folded, Dot op, boolean byInnerLoop) implements Fold {
    @Override
    public List<Value> start(Builder b) {
        return List.of(b.splat(folded.node().result().type().with(op.dtype().widened()), 0));
    }

    @Override
    public List<Value> add(Stretch stretch, List<Value> operands, List<Value> carried) {
        Rewriter b = stretch.b();
        List<Value> sides = Lists.generate(
                2, side -> stretch.ownOrZero(operands.get(side), folded.axes().get(side)));
        AddedProduct added = new AddedProduct(op.accumulatingIn(op.dtype().widened()));
        List<Value> all = Lists.join(sides, carried);
        return byInnerLoop ? b.addAll(added, all) : added.define(b, all);
    }

    @Override
    public List<Value> finish(Rewriter b, List<Value> carried, BiFunction<Rewriter, Fold, List<Value>> again) {
        return List.of(b.convert(carried.get(0), op.dtype()));
    }
}
