package dev.xop.passes.stream.plan;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Convert;
import dev.xop.ir.op.core.Dot;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.ir.op.core.Gather;
import dev.xop.ir.op.core.PerShard;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.stream.op.Held;
import dev.xop.passes.stream.op.SparseWrites;
import dev.xop.passes.target.Tuning;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Large values that need never be held, since all that reads them ends in small ones.
 *
 * @param anchor the node that makes the first of them, or a contraction that would widen a large operand
 * @param nodes those that make or read them
 */
public record Cluster(Node anchor, Set<Value> values, Set<Node> nodes, Flows flows) {
    /** Bounds the time that planning takes, and the depth of its recursion. */
    static final int MOST_NODES = 256;

    /** The large value that a node would leave in memory if it ran whole, if there is one. */
    public static Optional<Value> heldBy(Node node, Flows flows, Tuning.Tiling tiling) {
        Value result = node.result();
        boolean expands = node.op() instanceof Elementwise
                && flows.isLazy(result)
                && !flows.isPositional(result)
                && flows.drains(result);
        Stream<Value> made = node.op() instanceof Dot
                        || node.op() instanceof Gather
                        || node.op() instanceof SparseWrites
                        || node.op() instanceof Held
                        || expands
                ? Stream.of(result)
                : Stream.empty();
        // A mask may rule out most of a tensor that is too small to repay a loop otherwise.
        return Stream.concat(
                        made.filter(value -> flows.drains(value) && Estimate.size(value) >= tiling.least()),
                        widened(node).filter(value -> Estimate.size(value) >= tiling.large() && !flows.isLazy(value)))
                .findFirst();
    }

    /** A consumer widens a narrow operand whole before a product with a matrix, though not, once tuned, before one with a vector. */
    static Stream<Value> widened(Node node) {
        if (!(node.op() instanceof Dot dot)) {
            return Stream.empty();
        }
        return Stream.of(0, 1)
                .filter(side -> rowsBeside(node, side) > 1)
                .map(node::operand)
                .filter(operand ->
                        stored(operand).dtype().bits() < Math.max(dot.dtype().bits(), Float.SIZE));
    }

    /** How many rows of a contraction's other side meet each row of one side. */
    public static double rowsBeside(Node node, int side) {
        return Estimate.size(node.operand(1 - side)
                .shape()
                .without(((Dot) node.op()).sides().get(1 - side).bound()));
    }

    /** What a cast and a scaling start from. */
    private static Value stored(Value x) {
        Value cast = x.op() instanceof Binary && x.operand(0).op() instanceof Convert ? x.operand(0) : x;
        return cast.op() instanceof Convert ? cast.operand(0) : cast;
    }

    /** All that hangs together with the anchor, unless that is too much. */
    public static Optional<Cluster> around(Node anchor, Value held, Flows flows, Tuning.Tiling tiling) {
        Cluster cluster = new Cluster(anchor, new LinkedHashSet<>(), new LinkedHashSet<>(), flows);
        double least = Math.min(Estimate.size(held) / Flows.SHRINKING + 1, (double) tiling.large());
        Deque<Node> pending = new ArrayDeque<>(List.of(anchor));
        while (!pending.isEmpty() && cluster.nodes.size() <= MOST_NODES) {
            Node node = pending.pop();
            if (cluster.nodes.add(node)) {
                Stream<Value> results = node.op() instanceof PerShard ? Stream.empty() : node.results().stream();
                Stream.concat(
                                results,
                                node.operands().stream()
                                        .filter(operand ->
                                                node.op() instanceof Elementwise && cluster.isMadeAlike(operand)))
                        .filter(value ->
                                Estimate.size(value) >= least && flows.drains(value) && cluster.values.add(value))
                        .forEachOrdered(value -> {
                            pending.add(value.node());
                            pending.addAll(flows.users().of(value));
                        });
            }
        }
        return pending.isEmpty() ? Optional.of(cluster) : Optional.empty();
    }

    /** Whether another operand of an elementwise step belongs here with its own readers. A mask does not: many layers may share it. */
    private boolean isMadeAlike(Value operand) {
        Op op = operand.op();
        if (flows.isLazy(operand)) {
            return flows.isLazy(anchor.result()) && op instanceof Elementwise && !flows.isPositional(operand);
        }
        return op instanceof Elementwise || op instanceof Dot || op instanceof Gather || op instanceof SparseWrites;
    }

    /** The nodes whose results leave the cluster, in the graph's order. */
    public List<Node> sinks() {
        return nodes.stream()
                .filter(node -> node.results().stream().anyMatch(result -> !values.contains(result)))
                .sorted(Comparator.comparingInt(node -> node.result().id()))
                .toList();
    }

    /** The largest value that is no longer held. */
    public Value largest() {
        return Stream.concat(values.stream(), widened(anchor))
                .max(Comparator.comparingDouble(Estimate::size))
                .orElseThrow();
    }
}
