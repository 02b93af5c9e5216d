package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Pad;
import dev.xop.ir.op.core.Slice;
import dev.xop.passes.rewrite.Rewriter;
import java.util.List;

/** A tensor that IREE writes to memory, instead of computing it inside each kernel that reads it. */
final class Stored {
    /** With just one more row, the updates of {@code x[i] += x} would be the same tensor as x with its spare slot. */
    static final Edge MORE = new Edge(0, 2);

    private Stored() {}

    /** A dynamic shape cannot pass a barrier. A pad is written to memory too, so it is padded and cut back. */
    static Value of(Rewriter b, Value x) {
        if (x.shape().isStatic()) {
            return b.add(new Barrier(), x);
        }
        List<Edge> edges = Lists.map(x.shape().axes(), axis -> axis == 0 ? MORE : Edge.NONE);
        Value longer = b.addFinal(new Pad(edges), x, b.splat(x.type().element(), 0));
        return b.addFinal(new Slice(Lists.map(x.shape().dims(), Range::all)), longer);
    }
}
