package dev.xop.passes.padding;

import dev.xop.ir.graph.Builder;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Pad;
import dev.xop.ir.type.Dim;
import dev.xop.passes.rewrite.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where the elements of a pad's operand lie along one axis of its result, or of a slice of that.
 *
 * @param source the operand's elements that are there
 * @param edge the fill around and between them, which never crops
 */
public record Layout(Range source, Edge edge) {
    /** The layout of {@code range} of an axis of n elements padded by {@code edge}, which may crop. */
    public static Layout of(long n, Edge edge, Range range) {
        long start = range.start().constant();
        long size = range.size().constant();
        long stride = range.stride();
        long spacing = edge.interior() + 1;
        // Element j lies at low + j * spacing, and is picked if that is start + i * stride.
        long common =
                BigInteger.valueOf(spacing).gcd(BigInteger.valueOf(stride)).longValueExact();
        long step = stride / common;
        long distance = start - edge.low();
        if (distance % common == 0) {
            BigInteger period = BigInteger.valueOf(step);
            long phase = BigInteger.valueOf(spacing / common)
                    .modInverse(period)
                    .multiply(BigInteger.valueOf(distance / common))
                    .mod(period)
                    .longValueExact();
            long lowest = Math.max(0, -Math.floorDiv(-distance, spacing));
            long first = lowest + Math.floorMod(phase - lowest, step);
            long highest = Math.min(n - 1, Math.floorDiv(distance + (size - 1) * stride, spacing));
            if (size > 0 && first <= highest) {
                long count = (highest - first) / step + 1;
                long low = (first * spacing - distance) / stride;
                long interior = count == 1 ? 0 : spacing / common - 1;
                return new Layout(
                        Range.of(first, count, step),
                        new Edge(low, size - low - count - (count - 1) * interior, interior));
            }
        }
        return new Layout(Range.of(0, 0), new Edge(0, size));
    }

    /** Ranges of a pad's result as a pad of a slice, unless a padded axis is dynamic and sliced. */
    static Optional<Value> slice(Node node, List<Range> ranges, Builder b) {
        Value x = node.operand(0);
        List<Layout> layouts = new ArrayList<>();
        for (Edge edge : ((Pad) node.op()).edges()) {
            Range range = ranges.get(layouts.size());
            Dim size = x.dim(layouts.size());
            if (edge.isNone()) {
                layouts.add(new Layout(range, edge));
            } else if (size.isConstant() && range.isStatic()) {
                layouts.add(of(size.constant(), edge, range));
            } else if (range.covers(edge.padded(size)) && !edge.crops()) {
                layouts.add(new Layout(Range.all(size), edge));
            } else {
                return Optional.empty();
            }
        }
        Value kept = b.slice(x, Lists.map(layouts, Layout::source));
        b.at(node.span());
        return Optional.of(b.pad(kept, Lists.map(layouts, Layout::edge), node.operand(1)));
    }
}
