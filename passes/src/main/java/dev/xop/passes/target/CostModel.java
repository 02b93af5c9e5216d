package dev.xop.passes.target;

import dev.xop.ir.graph.Node;
import dev.xop.ir.type.DType;
import java.util.List;
import java.util.Optional;

/** What the steps of an algorithm cost on a target, in nanoseconds for one row. Only their ratios matter. */
public interface CostModel {
    /** Finding the maximum of each block of {@code width} neighbours among n elements. */
    double blockMaxima(long n, long width);

    /** Finding the best {@code keep} elements of each strided bin among n, and their indices. */
    double binning(long n, long bins, int keep);

    /** Reading {@code count} blocks of {@code width} neighbours. */
    double gather(long count, long width);

    /** Finding the top k of n keys directly. */
    double topKeys(long n, long k, DType keys);

    double sort(long n);

    /** Why reductions of one shape run better apart than as one, if they do. */
    Optional<String> reasonNotToFuse(Node reduction, List<Integer> axes);
}
