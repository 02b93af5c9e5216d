package dev.xop.passes.legalize.reduction;

import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Combiner;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Reduce;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Slice;
import dev.xop.ir.type.Dim;
import dev.xop.ir.type.Shape;
import dev.xop.ir.type.TensorType;
import dev.xop.passes.rewrite.Lists;
import dev.xop.passes.rewrite.Rewriter;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Forms of one reduction. XLA on a CPU cuts a lone integer reduction of more than 32 elements into windows, which it does not fuse with their producer: that costs
 * a full-size temporary and several times the time.
 */
record ReduceForms(Rewriter b, Combiner combiner) {
    private static final long WIDEST = 32;
    /** Across a leading axis, the loop runs on vectors only if LLVM unrolls it whole. */
    private static final long WIDEST_ACROSS = 8;
    /** XLA shares a reduction among threads by rows, so a few long rows are first cut into pieces. */
    private static final long FEW_ROWS = 16;

    private static final long PIECE = 4096;
    private static final int STREAMS = 4;
    private static final long BEYOND_CACHE = 1 << 20;

    Value plain(Value x, List<Integer> axes) {
        return together(List.of(x), axes).get(0);
    }

    Value onVectors(Value x, List<Integer> axes) {
        int first = axes.get(0);
        int end = first + axes.size();
        Shape shape = x.shape();
        if (axes.get(axes.size() - 1) != end - 1 || !shape.select(axes).isStatic()) {
            return twice(x, axes);
        }
        long n = shape.select(axes).elements().constant();
        Dim rows = shape.without(axes).elements();
        boolean trailing = shape.range(end, shape.rank()).elements().is(1);
        Optional<Integer> spread = shape.axes().subList(0, first).stream()
                .filter(axis -> sharesOut(shape.dim(axis)))
                .findFirst();
        if (trailing
                && n >= WIDEST
                && spread.isPresent()
                && shape.isStatic()
                && shape.elements().constant() >= BEYOND_CACHE) {
            return inStreams(x, axes, spread.get());
        }
        if (n <= (trailing ? WIDEST : WIDEST_ACROSS)) {
            return plain(apart(x), axes);
        }
        if (trailing && (n < 4 * PIECE || !rows.isConstant() || rows.constant() >= FEW_ROWS)) {
            return twice(x, axes);
        }
        Shape flat = shape.without(axes).inserting(first, Dim.of(n));
        return inPieces(b.reshape(x, flat), first, trailing ? PIECE : WIDEST_ACROSS);
    }

    private static boolean sharesOut(Dim rows) {
        return rows.isConstant() && (rows.constant() >= 8 * STREAMS || rows.constant() % (2 * STREAMS) == 0);
    }

    /** A core reads memory faster from several places at once. Where the rows do not divide, the last two shares overlap. */
    private Value inStreams(Value x, List<Integer> axes, int along) {
        long rows = x.size(along);
        long share = (rows - 1) / STREAMS + 1;
        List<Value> folded = together(
                Lists.generate(STREAMS, i -> b.slice(x, along, Range.of(Math.min(i * share, rows - share), share))),
                axes);
        long overlap = STREAMS * share - rows;
        return b.concat(
                Lists.with(
                        folded,
                        STREAMS - 1,
                        b.slice(folded.get(STREAMS - 1), along, Range.of(overlap, share - overlap))),
                along);
    }

    private Value inPieces(Value x, int axis, long width) {
        long n = x.size(axis);
        long whole = n - n % width;
        Value pieces = b.reshape(b.slice(x, axis, Range.of(0, whole)), x.shape().splitting(axis, whole / width, width));
        Value folded = onVectors(onVectors(pieces, List.of(axis + 1)), List.of(axis));
        return whole == n
                ? folded
                : b.binary(
                        combiner.kind(),
                        folded,
                        onVectors(b.slice(x, axis, Range.of(whole, n - whole)), List.of(axis)));
    }

    /** XLA leaves a reduction of two operands whole, if both results are read. LLVM then finds that they are the same. */
    Value twice(Value x, List<Integer> axes) {
        return b.addAll(
                        new Binary(x.dtype().isFloat() ? Binary.Kind.MAXIMUM : Binary.Kind.AND),
                        together(List.of(x, x), axes))
                .get(0);
    }

    /** XLA would merge a reduction of a reduction into one that is too wide. */
    private Value apart(Value x) {
        Value source = x;
        while (source.op() instanceof Reshape || source.op() instanceof Slice) {
            source = source.operand(0);
        }
        return source.op() instanceof Reduce && source.node().results().size() == 1 ? b.add(new Barrier(), x) : x;
    }

    private List<Value> together(List<Value> inputs, List<Integer> axes) {
        int count = inputs.size();
        TensorType element = inputs.get(0).type().element();
        Region body = b.region(
                Collections.nCopies(2 * count, element),
                (r, both) -> Lists.generate(count, i -> r.binary(combiner.kind(), both.get(i), both.get(count + i))));
        List<Value> inits = Collections.nCopies(count, b.scalar(combiner.identity(element.dtype())));
        return b.addFinal(
                        new Reduce(axes, body.graph()),
                        Lists.join(inputs, inits).toArray(Value[]::new))
                .node()
                .results();
    }
}
