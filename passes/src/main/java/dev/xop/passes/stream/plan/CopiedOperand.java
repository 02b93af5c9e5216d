package dev.xop.passes.stream.plan;

import dev.xop.ir.graph.Node;
import dev.xop.ir.op.core.Dot;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.tensor.type.Shape;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** The large side of a contraction, such as a database, whose tiles a loop must copy. With few rows on the other side, that costs more than it saves. */
public final class CopiedOperand {
    private CopiedOperand() {}

    /** The rows of the other side, if the cut copies such an operand and would not have to widen it anyway. */
    public static Optional<Shape> rowsBeside(Cut cut) {
        Node anchor = cut.cluster().anchor();
        if (!(anchor.op() instanceof Dot dot)
                || Cluster.widened(anchor).findAny().isPresent()) {
            return Optional.empty();
        }
        return Stream.of(0, 1)
                .filter(side -> cut.reads(anchor).get(side).axis() >= 0
                        && !cut.isMade(cut.reads(anchor).get(side))
                        && Estimate.size(anchor.operand(side)) > Estimate.size(anchor.result()))
                .map(side -> anchor.operand(1 - side)
                        .shape()
                        .without(dot.sides().get(1 - side).bound()))
                .min(Comparator.comparingDouble(Estimate::size));
    }
}
