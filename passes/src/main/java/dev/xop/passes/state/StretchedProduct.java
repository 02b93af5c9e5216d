package dev.xop.passes.state;

import dev.xop.ir.graph.AxisMap;
import dev.xop.ir.graph.AxisRole;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Dot;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.stream.fold.Fold;
import dev.xop.passes.stream.fold.FoldedAxis;
import dev.xop.passes.stream.fold.Stretch;
import dev.xop.tensor.type.Dim;
import java.util.List;

/** A product in a loop, each of whose rounds makes only one stretch of a cache's view. {@code axis} is one of the view's, and has a fixed size. */
record StretchedProduct(Node product, CacheView view, int axis, long length) {
    /** In about this many stretches. */
    static StretchedProduct in(long stretches, Node product, CacheView view, int axis) {
        return new StretchedProduct(product, view, axis, (view.value().size(axis) - 1) / stretches + 1);
    }

    long rounds() {
        return (view.value().size(axis) - 1) / length + 1;
    }

    /** Runs some rounds on a first value of the result, in f32 if that is a narrower float. They add to it if the axis is contracted, and overwrite it if not. */
    Value build(Rewriter b, Value rounds, Value first) {
        Dim total = view.value().dim(axis);
        return b.countedLoop(
                        rounds,
                        List.of(first),
                        (r, number, carried) -> round(Stretch.numbered((Rewriter) r, number, length, total), carried))
                .get(0);
    }

    private List<Value> round(Stretch stretch, List<Value> carried) {
        Rewriter b = stretch.b();
        Dot dot = (Dot) product.op();
        AxisMap map = product.axisMap().orElseThrow();
        AxisRole role = map.role(view.side(), axis);
        int pair = dot.sides().get(view.side()).contracted().indexOf(axis);
        List<Integer> axes = Lists.generate(
                2,
                side -> role.isFolded()
                        ? dot.sides().get(side).contracted().get(pair)
                        : map.source(side, role.resultAxis()));
        List<Value> parts = Lists.generate(
                2,
                side -> side == view.side()
                        ? view.part(stretch, axis)
                        : axes.get(side) < 0
                                ? product.operand(side)
                                : stretch.of(product.operand(side), axes.get(side)));
        if (role.isFolded()) {
            Fold sum = new FoldedAxis(product, axes).plain().orElseThrow();
            return sum.add(stretch, b.local(parts), carried);
        }
        Value part = b.add(dot.accumulatingIn(carried.get(0).dtype()), parts.get(0), parts.get(1));
        return List.of(b.withStretch(carried.get(0), role.resultAxis(), stretch.start(), part));
    }
}
