package dev.xop.passes.workaround.iree.dynamic;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Gather;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Clamping;
import dev.xop.passes.workaround.common.Workaround;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;
import java.util.ArrayList;
import java.util.List;

/** Gives a gather of dynamic shape a full coordinate for each element, the one form that a consumer with few dynamic forms compiles. */
public final class GatherByElement extends Workaround<Gather> {
    public GatherByElement() {
        super(Gather.class, Fault.IREE_NO_DYNAMIC_GATHER);
    }

    /** The elements of {@code x} at a coordinate for each of its axes. Reads clamp. */
    static Value at(Rewriter b, Value x, List<Value> coordinates) {
        return b.gather(x, x.shape().axes(), coordinates);
    }

    @Override
    protected List<Value> apply(Gather op, Node node, Rewriter b) {
        Value x = node.operand(0);
        Shape shape = node.result().shape();
        boolean byElement = op.axes().size() == x.rank() && op.collapsed().size() == x.rank();
        if (shape.isStatic() || (byElement && x.rank() > 1)) {
            return DECLINED;
        }
        Value indices = node.operand(1);
        int memberAxis = indices.rank() - 1;
        TensorType type = new TensorType(indices.dtype(), shape);
        List<Value> coordinates = new ArrayList<>();
        int windowAxis = memberAxis;
        for (int axis : x.shape().axes()) {
            Value coordinate =
                    op.collapsed().contains(axis) ? b.splat(type, 0) : b.iota(type.dtype(), shape, windowAxis++);
            if (op.axes().contains(axis)) {
                Value member = b.sliceAt(indices, memberAxis, op.axes().indexOf(axis));
                Value start = Clamping.start(b, member, x.dim(axis), op.window().dim(axis));
                coordinate = b.binary(
                        Binary.Kind.ADD,
                        coordinate,
                        b.broadcast(start, shape, start.shape().axes()));
            }
            coordinates.add(coordinate);
        }
        if (x.rank() > 1) {
            return List.of(at(b, x, coordinates));
        }
        // A gather along a single axis takes another path through the consumer.
        return List.of(at(
                b, b.reshape(x, x.shape().inserting(0, Dim.ONE)), List.of(b.splat(type, 0), coordinates.get(0))));
    }
}
