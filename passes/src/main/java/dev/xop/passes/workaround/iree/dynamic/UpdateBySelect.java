package dev.xop.passes.workaround.iree.dynamic;

import dev.xop.ir.build.Term;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.DynamicUpdateSlice;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Clamping;
import dev.xop.passes.workaround.common.Workaround;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.Shape;
import java.util.ArrayList;
import java.util.List;

/** Replaces a window of a dynamic shape by choosing each element, for a consumer that cannot do it otherwise. */
public final class UpdateBySelect extends Workaround<DynamicUpdateSlice> {
    public UpdateBySelect() {
        super(DynamicUpdateSlice.class, Fault.IREE_NO_DYNAMIC_UPDATE);
    }

    @Override
    protected List<Value> apply(DynamicUpdateSlice op, Node node, Rewriter b) {
        Value x = node.operand(0);
        Value update = node.operand(1);
        Shape shape = x.shape();
        if (shape.isStatic()) {
            return DECLINED;
        }
        List<Value> starts = Lists.map(
                shape.axes(), axis -> Clamping.start(b, node.operand(2 + axis), x.dim(axis), update.dim(axis)));
        return List.of(overlaid(b, x, update, starts));
    }

    /** {@code ground} with a window laid over it at some starts, which may leave part of the window outside. */
    public static Value overlaid(Rewriter b, Value ground, Value window, List<Value> starts) {
        Shape shape = ground.shape();
        if (window.shape().isEmpty()) {
            return ground;
        }
        Term inside = new Term(b, b.splat(Scalar.of(true), shape));
        List<Value> coordinates = new ArrayList<>();
        for (int axis : shape.axes()) {
            Term start = new Term(b, b.broadcast(starts.get(axis), shape));
            Term place = start.with(b.iota(start.dtype(), shape, axis)).minus(start);
            Term limit = start.with(b.broadcast(b.size(window.dim(axis), start.dtype()), shape));
            inside = inside.and(place.is(Compare.Kind.GE, 0)).and(place.is(Compare.Kind.LT, limit));
            coordinates.add(place.value());
        }
        return b.select(inside.value(), GatherByElement.at(b, window, coordinates), ground);
    }
}
