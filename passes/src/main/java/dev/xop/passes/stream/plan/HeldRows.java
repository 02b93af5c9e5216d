package dev.xop.passes.stream.plan;

import dev.xop.ir.graph.Node;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.Gather;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.stream.op.SparseWrites;
import dev.xop.passes.target.Tuning;
import dev.xop.tensor.type.DType;
import java.util.List;
import java.util.Optional;

/**
 * Where tiles of columns would have to be made twice, as in the gradient of a softmax over many classes, a few whole rows can be made once and kept.
 * That trades a contraction for reading its other side, and the totals, once for each lot of rows.
 */
final class HeldRows {
    /** The number of rows is a multiple of this, to fill vectors. */
    private static final long UNIT = 8;

    /** With a multiple of this many rows, a product's reads fall on the same few lines of the cache. */
    private static final long CLASHING = 128;

    private HeldRows() {}

    /** What to do in place of a choice, if anything. */
    static Optional<TileChoice> insteadOf(TileChoice twice, List<Cut> cuts, Tuning.Tiling tiling) {
        if (!isDeepProduct(twice.cut().cluster(), tiling) || TileChoice.passes(twice.cut()) == 1) {
            return Optional.empty();
        }
        return cuts.stream()
                .filter(cut -> TileChoice.passes(cut) == 1 && !cut.folds().isEmpty())
                .filter(cut -> cut.folds().stream().allMatch(fold -> fold.node().op() instanceof Dot))
                .flatMap(cut -> fitting(cut, tiling).stream())
                .findFirst();
    }

    /** Whether the tiles come from a plain product of f32 matrices that is costly to repeat, and nothing indexes them. */
    private static boolean isDeepProduct(Cluster cluster, Tuning.Tiling tiling) {
        Node anchor = cluster.anchor();
        return anchor.op() instanceof Dot
                && anchor.result().rank() == 2
                && anchor.result().shape().isStatic()
                && anchor.operand(0).dtype() == DType.F32
                && Cluster.widened(anchor).findAny().isEmpty()
                && Estimate.size(anchor.operand(0)) / anchor.result().size(0) >= tiling.heldDepth()
                && cluster.nodes().stream()
                        .noneMatch(node -> node.op() instanceof SparseWrites || node.op() instanceof Gather);
    }

    private static Optional<TileChoice> fitting(Cut cut, Tuning.Tiling tiling) {
        long total = cut.total().constant();
        long width = cut.cluster().anchor().result().size(1 - cut.axis());
        long unit = Math.min(UNIT, tiling.turnedRows());
        long most = tiling.heldElements() / width / unit * unit;
        if (2 * most < tiling.turnedRows() || 2 * Math.min(most, tiling.turnedRows()) > total) {
            return Optional.empty();
        }
        long lots = Math.max(2, (total - 1) / most + 1);
        long rows = ((total - 1) / lots / unit + 1) * unit;
        return Optional.of(new TileChoice(cut, rows % CLASHING == 0 ? rows + unit : rows, true));
    }
}
