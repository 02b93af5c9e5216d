package dev.xop.passes.fusion;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Reduce;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Shape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Joins reductions of the same shape and axes into one that reads its inputs in one loop. A node's level is the greatest number of reductions on a path to it.
 * Those of one level cannot depend on one another, and levels order the groups, so fusing makes no cycle.
 */
final class FuseSiblings {
    static final String NAME = "FuseSiblings";

    private record Kin(int level, Shape shape, List<Integer> axes) {}

    private final Rewriter b;
    /** By the id of a node's first result. */
    private final int[] levels;

    private final Map<Node, List<Node>> groups = new HashMap<>();

    private FuseSiblings(Rewriter b, Graph old) {
        this.b = b;
        this.levels = new int[old.idLimit()];
    }

    static void walk(Rewriter b, Graph old) {
        FuseSiblings fusion = new FuseSiblings(b, old);
        fusion.families(old).stream()
                .filter(family -> family.size() > 1)
                .forEach(
                        family -> fusion.byPrecision(fusion.worthFusing(family)).forEach(fusion::group));
        if (fusion.groups.isEmpty()) {
            b.copyAll(old);
            return;
        }
        // A level's reductions follow all its other nodes, so that every member's inputs are there.
        for (Node node : old.nodes().stream()
                .sorted(Comparator.comparingInt(each -> 2 * fusion.level(each) + (reduces(each) ? 1 : 0)))
                .toList()) {
            List<Node> group = fusion.groups.get(node);
            if (group == null) {
                b.copy(node);
            } else if (group.get(0).equals(node)) {
                fusion.fuse(group);
            }
        }
    }

    private Collection<List<Node>> families(Graph old) {
        Map<Kin, List<Node>> families = new LinkedHashMap<>();
        for (Node node : old.nodes()) {
            int level = 0;
            for (Value operand : node.operands()) {
                level = Math.max(level, level(operand.node()) + (reduces(operand.node()) ? 1 : 0));
            }
            levels[node.result().id()] = level;
            if (reduces(node)
                    && !axes(node).isEmpty()
                    && !(node.op() instanceof Reduction op && op.combiner() == Combiner.PEAK)) {
                families.computeIfAbsent(new Kin(level, node.operand(0).shape(), axes(node)), kin -> new ArrayList<>())
                        .add(node);
            }
        }
        return families.values();
    }

    private List<Node> worthFusing(List<Node> family) {
        List<Node> members = new ArrayList<>();
        for (Node node : family) {
            Optional<String> reason = b.isDistributed()
                    ? Optional.of("devices combine partial results only of a plain reduction")
                    : b.target().costs().reasonNotToFuse(node, axes(node), b.tuning());
            reason.ifPresentOrElse(why -> decline(node, why), () -> members.add(node));
        }
        return members;
    }

    /** XLA refuses a reduction of floats of two types. Integers and bools go with the first floats. */
    private Collection<List<Node>> byPrecision(List<Node> members) {
        List<DType> first = members.stream()
                .map(FuseSiblings::floats)
                .filter(types -> !types.isEmpty())
                .findFirst()
                .orElse(List.of());
        Map<List<DType>, List<Node>> lots = members.stream()
                .collect(Collectors.groupingBy(
                        node -> floats(node).isEmpty() ? first : floats(node),
                        LinkedHashMap::new,
                        Collectors.toList()));
        lots.values().stream()
                .filter(lot -> lots.size() > 1 && lot.size() == 1)
                .forEach(lot -> decline(lot.get(0), "one reduction holds floats of only one type"));
        return lots.values();
    }

    private static List<DType> floats(Node node) {
        return node.results().stream()
                .map(Value::dtype)
                .filter(DType::isFloat)
                .distinct()
                .sorted()
                .toList();
    }

    private void decline(Node node, String reason) {
        b.context().declined(node.span(), "not fused with its siblings: " + reason);
    }

    private void group(List<Node> members) {
        List<Node> group = new ArrayList<>();
        int inputs = 0;
        for (Node node : members) {
            if (inputs + node.results().size() > b.tuning().reducing().fusedInputs()) {
                close(group);
                group = new ArrayList<>();
                inputs = 0;
            }
            group.add(node);
            inputs += node.results().size();
        }
        close(group);
    }

    private void close(List<Node> group) {
        if (group.size() > 1) {
            group.forEach(member -> groups.put(member, group));
        }
    }

    private void fuse(List<Node> group) {
        Node first = group.get(0);
        b.at(first.span());
        List<Value> inputs = new ArrayList<>();
        List<Value> inits = new ArrayList<>();
        for (Node member : group) {
            List<Value> operands = b.get(member.operands());
            int count = member.results().size();
            inputs.addAll(operands.subList(0, count));
            inits.addAll(
                    member.op() instanceof Reduction op
                            ? List.of(b.scalar(
                                    op.combiner().identity(operands.get(0).dtype())))
                            : operands.subList(count, 2 * count));
        }

        Iterator<Value> results = b.reduce(
                        inputs, inits, axes(first), b.pairwise(inits, (r, both) -> body(group, r, both)))
                .iterator();
        group.forEach(member -> member.results().forEach(result -> b.replace(result, results.next())));
        String lines = group.stream()
                .map(member -> member.span().line())
                .distinct()
                .sorted()
                .map(String::valueOf)
                .collect(Collectors.joining(", "));
        b.fired(NAME);
        b.context()
                .applied(
                        first.span(),
                        "fused " + group.size() + " reductions of "
                                + first.operand(0).shape() + " into one (" + (lines.contains(",") ? "lines " : "line ")
                                + lines + ")");
    }

    private static List<Value> body(List<Node> group, Builder r, List<Value> both) {
        List<Value> folded = new ArrayList<>();
        int half = both.size() / 2;
        for (Node member : group) {
            int from = folded.size();
            int to = from + member.results().size();
            List<Value> pair = Lists.join(both.subList(from, to), both.subList(half + from, half + to));
            folded.addAll(
                    member.op() instanceof Reduction op
                            ? r.addAll(new Binary(op.combiner().kind()), pair)
                            : r.inline(((Reduce) member.op()).body(), pair));
        }
        return folded;
    }

    private int level(Node node) {
        return levels[node.result().id()];
    }

    private static boolean reduces(Node node) {
        return node.op() instanceof Reduction || node.op() instanceof Reduce;
    }

    private static List<Integer> axes(Node node) {
        return node.op() instanceof Reduction reduction ? reduction.axes() : ((Reduce) node.op()).axes();
    }
}
