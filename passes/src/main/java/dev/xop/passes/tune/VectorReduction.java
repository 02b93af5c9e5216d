package dev.xop.passes.tune;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Reduce;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.target.Trait;
import dev.xop.passes.target.Tuning;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import java.util.List;
import java.util.Optional;

/**
 * Reduces integers in a form that XLA runs on vectors. On a CPU it cuts a lone reduction of long rows into windows, which it does not fuse with their
 * producer: that costs a temporary of full size, and several times the time.
 */
final class VectorReduction extends Rule<Reduction> {
    VectorReduction() {
        super(Reduction.class);
    }

    @Override
    protected List<Value> apply(Reduction op, Node node, Rewriter b) {
        Value x = node.operand(0);
        boolean small = x.shape().isStatic()
                && x.shape().elements().constant() <= b.tuning().faults().vectorLibrary();
        return x.dtype().isFloat() || small || b.isDistributed() || !b.target().has(Trait.NARROW_REDUCTIONS)
                ? DECLINED
                : List.of(reduce(b, op.combiner(), x, op.axes()));
    }

    private static Value reduce(Rewriter b, Combiner combiner, Value x, List<Integer> axes) {
        Tuning.Reducing tuning = b.tuning().reducing();
        int first = axes.get(0);
        int end = first + axes.size();
        Shape shape = x.shape();
        if (axes.get(axes.size() - 1) != end - 1 || !shape.select(axes).isStatic()) {
            return TwinReduction.of(b, combiner, x, axes);
        }
        long n = shape.select(axes).elements().constant();
        Dim rows = shape.without(axes).elements();
        boolean trailing = shape.isInnermost(end - 1);
        if (n <= (trailing ? tuning.plainRow() : tuning.plainColumn())) {
            return b.addFinal(new Reduction(combiner, axes), apart(b, x));
        }
        Optional<RowShares> shares = RowShares.of(b.tuning(), shape, first);
        if (trailing && shares.isPresent()) {
            b.chose(RowShares.class);
            return shares.get().reduce(b, combiner, shares.get().split(b, x), axes);
        }
        boolean fewLongRows = n >= 4 * tuning.piece() && rows.isConstant() && rows.constant() < tuning.fewRows();
        // Joining pieces takes arithmetic, which in 8 bits would need a workaround.
        boolean wraps = x.dtype().bits() == Byte.SIZE && !combiner.isIdempotent();
        if ((trailing && !fewLongRows) || wraps) {
            return TwinReduction.of(b, combiner, x, axes);
        }
        Value flat = b.reshape(x, shape.without(axes).inserting(first, Dim.of(n)));
        return inPieces(b, combiner, flat, first, trailing ? tuning.piece() : tuning.plainColumn());
    }

    private static Value inPieces(Rewriter b, Combiner combiner, Value x, int axis, long width) {
        boolean trailing = x.shape().isInnermost(axis);
        long n = x.size(axis);
        long whole = n - n % width;
        Value pieces = b.reshape(b.slice(x, axis, Range.of(0, whole)), x.shape().splitting(axis, whole / width, width));
        Value ofEachPiece = reduce(b, combiner, pieces, List.of(axis + 1));
        // XLA would fuse a second reduction of a leading axis with the first, into a loop that is not on vectors.
        Value folded = trailing
                ? reduce(b, combiner, ofEachPiece, List.of(axis))
                : Slices.foldAxis(b, combiner, ofEachPiece, axis);
        if (whole == n) {
            return folded;
        }
        Value rest = b.slice(x, axis, Range.of(whole, n - whole));
        return b.binary(combiner.kind(), folded, reduce(b, combiner, rest, List.of(axis)));
    }

    /** XLA would merge a reduction of a reduction into one that is too wide. */
    private static Value apart(Builder b, Value x) {
        Value source = Match.behindViews(x);
        boolean reduced = source.op() instanceof Reduction
                || (source.op() instanceof Reduce && source.node().results().size() == 1);
        return reduced ? b.add(new Barrier(), x) : x;
    }
}
