package dev.xop.passes.state;

import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Foreign;
import dev.xop.ir.op.core.Scatter;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.While;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Shape;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Finishes the small reads of a tensor before a write to it begins, as in {@code t = x[i]; x[i] = x[j]; x[j] = t}. XLA would fuse the read into its last user, and copy the tensor to keep it for then. So the read is divided by a hidden 1, since XLA never repeats a division, and the write's position is made to depend on the quotient.
 */
final class ReadBeforeWrite {
    static final String NAME = "ReadBeforeWrite";

    /** How many nodes are followed from one value, which keeps compile time linear. */
    private static final int REACH = 256;

    private final Rewriter b;
    private final Map<Node, Integer> places = new HashMap<>();

    private ReadBeforeWrite(Rewriter b, Graph old) {
        this.b = b;
        old.nodes().forEach(node -> places.put(node, places.size()));
    }

    static void walk(Rewriter b, Graph old) {
        new ReadBeforeWrite(b, old).copy(old);
    }

    private void copy(Graph old) {
        Map<Node, List<Value>> awaited = new HashMap<>();
        Set<Value> held = new HashSet<>();
        for (Node write : old.nodes()) {
            List<Value> reads = Writes.targets(write).stream()
                    .filter(x -> Writes.isLarge(b, x)
                            && !write.isAsWritten()
                            && trigger(write).isPresent())
                    .flatMap(x -> reads(x, write).stream())
                    .filter(read -> outlives(read, write))
                    .distinct()
                    .toList();
            if (!reads.isEmpty()) {
                awaited.put(write, reads);
                held.addAll(reads);
            }
        }
        Map<Value, Value> zeros = new HashMap<>();
        for (Node node : old.nodes()) {
            b.at(node.span());
            List<Value> reads = awaited.get(node);
            if (reads == null) {
                b.copy(node);
            } else {
                copyAfter(node, Lists.map(reads, read -> Objects.requireNonNull(zeros.get(read))));
            }
            node.results().stream().filter(held::contains).forEach(read -> zeros.put(read, hold(read)));
        }
    }

    /** An operand that a write must wait for, and that adding a zero to costs nothing. */
    private static Optional<Value> trigger(Node write) {
        List<Value> operands = write.ownOperands();
        if (write.op() instanceof While) {
            return operands.stream()
                    .filter(x -> x.rank() == 0 && !x.dtype().isFloat())
                    .findFirst();
        }
        List<Value> positions =
                write.op() instanceof Scatter ? operands.subList(1, 2) : operands.subList(2, operands.size());
        return positions.stream().min(Comparator.comparing(position -> position.op() instanceof Splat));
    }

    /** The small values in which all reading of {@code x} ends before the write, or none if some of it does not. */
    private Set<Value> reads(Value x, Node write) {
        Set<Value> small = new LinkedHashSet<>();
        Set<Node> seen = new HashSet<>();
        Deque<Value> large = new ArrayDeque<>(List.of(x));
        while (!large.isEmpty()) {
            Value value = large.pop();
            if (b.oldUsers().isReturned(value) || b.oldUsers().count(value) > REACH) {
                return Set.of();
            }
            for (Node reader : b.oldUsers().of(value)) {
                if ((reader.equals(write) && value.equals(x)) || !seen.add(reader)) {
                    continue;
                }
                if (place(reader) >= place(write)
                        || seen.size() > REACH
                        || reader.op() instanceof Foreign
                        || Writes.targets(reader).contains(x)) {
                    return Set.of();
                }
                for (Value result : reader.results()) {
                    boolean isSmall =
                            Estimate.size(result) * b.tuning().updating().heldShare() <= Estimate.size(x);
                    (isSmall && result.shape().isStatic() ? small : large).add(result);
                }
            }
        }
        small.removeIf(value -> value.shape().isEmpty());
        return small;
    }

    /** Whether a read serves anything but the write itself. */
    private boolean outlives(Value read, Node write) {
        Set<Node> seen = new HashSet<>();
        Deque<Value> left = new ArrayDeque<>(List.of(read));
        while (!left.isEmpty()) {
            Value value = left.pop();
            if (b.oldUsers().isReturned(value) || seen.size() + b.oldUsers().count(value) > REACH) {
                return true;
            }
            for (Node user : b.oldUsers().of(value)) {
                if (place(user) > place(write)) {
                    return true;
                }
                if (!user.equals(write) && seen.add(user)) {
                    left.addAll(user.results());
                }
            }
        }
        return false;
    }

    /** Keeps a read in a buffer of its own, and gives a zero that is known only once it is there. */
    private Value hold(Value read) {
        Value x = b.get(read);
        DType dtype = x.dtype();
        Value bits = dtype.isFloat() ? b.bitcast(x, dtype.signed()) : dtype.isBool() ? b.convert(x, DType.I32) : x;
        Value stored = b.binary(Binary.Kind.DIVIDE, bits, b.add(new Barrier(), b.like(bits, 1)));
        b.replace(read, dtype.isFloat() ? b.bitcast(stored, dtype) : b.convert(stored, dtype));
        Value first = b.reshape(b.slice(stored, Collections.nCopies(x.rank(), Range.of(0, 1))), Shape.SCALAR);
        return b.convert(b.binary(Binary.Kind.AND, first, b.add(new Barrier(), b.like(first, 0))), DType.I32);
    }

    private void copyAfter(Node write, List<Value> zeros) {
        Value trigger = trigger(write).orElseThrow();
        Value plain = b.get(trigger);
        Value zero =
                zeros.stream().reduce((x, y) -> b.binary(Binary.Kind.OR, x, y)).orElseThrow();
        b.replace(trigger, b.binary(Binary.Kind.OR, plain, b.broadcast(b.convert(zero, plain.dtype()), plain.shape())));
        b.copy(write);
        b.replace(trigger, plain);
        b.fired(NAME);
    }

    private int place(Node node) {
        return Objects.requireNonNull(places.get(node));
    }
}
