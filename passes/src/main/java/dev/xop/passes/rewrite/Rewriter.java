package dev.xop.passes.rewrite;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Types;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.ApproxTopKCall;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Foreign;
import dev.xop.ir.op.core.PerShard;
import dev.xop.ir.op.core.Reduce;
import dev.xop.ir.op.core.Sort;
import dev.xop.ir.op.core.Splat;
import dev.xop.passes.target.TargetProfile;
import dev.xop.passes.target.Tuning;
import dev.xop.tensor.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds a graph in one forward sweep. Each node, whether copied or made by a rule, is first looked up among those already built, then offered
 * to the rules. So a rule sees operands that are already rewritten, and what it builds is rewritten in turn.
 */
public final class Rewriter extends Builder {
    /** The use count of a value whose users this sweep has changed. The next sweep knows it again. */
    private static final int UNKNOWN = Integer.MAX_VALUE;

    /** A rule that builds what it matches walks down a chain of ops, on the stack. Past this many it leaves the rest to the next sweep. */
    private static final int DEEPEST = 24;

    /** A sweep may build this many nodes, and a few for each that it copies. One scan or selection becomes hundreds. */
    private static final int MOST_NEW_NODES = 200_000;

    private static final int NODES_FOR_EACH_COPIED = 4;

    private final RuleSet rules;
    private final PassContext context;
    private final Rewriter root;
    private Map<NodeKey, List<Value>> built = new HashMap<>();
    private int[] uses = {};
    private final Set<Value> onlyReturned = new HashSet<>();
    private Value[] replacements = {};
    private @Nullable Users users;
    private Walk walk = Rewriter::copyAll;
    private int depth;
    private long nodesLeft = MOST_NEW_NODES;
    private boolean changed;
    private boolean replaced;
    private boolean cutShort;
    private boolean perShard;
    private boolean scalarRegion;

    Rewriter(RuleSet rules, PassContext context) {
        this.rules = rules;
        this.context = context;
        this.root = this;
    }

    private Rewriter(Rewriter outer) {
        super(outer);
        this.rules = outer.rules;
        this.context = outer.context;
        this.root = outer.root;
        this.walk = outer.walk;
        this.perShard = outer.perShard;
        this.scalarRegion = outer.scalarRegion;
    }

    public PassContext context() {
        return context;
    }

    public TargetProfile target() {
        return context.target();
    }

    public Tuning tuning() {
        return target().tuning();
    }

    /** Whether the consumer will split these nodes over devices, so that cutting an axis anew may move data between them. */
    public boolean isDistributed() {
        return !perShard && !context.signature().mesh().isEmpty();
    }

    /** Whether these nodes are the body of a reduction or the comparator of a sort. */
    public boolean isInScalarRegion() {
        return scalarRegion;
    }

    // For rules

    @Override
    public Rewriter nested() {
        return new Rewriter(this);
    }

    @Override
    public List<Value> addAll(Op op, List<Value> operands) {
        List<Value> local = local(operands);
        local.forEach(operand -> setUses(operand, UNKNOWN));
        return rewritten(op, local, null);
    }

    /** As {@link #branch}, for sides that need a rewriter. */
    public List<Value> either(
            Value condition, Function<Rewriter, List<Value>> whenTrue, Function<Rewriter, List<Value>> whenFalse) {
        return branch(condition, r -> whenTrue.apply((Rewriter) r), r -> whenFalse.apply((Rewriter) r));
    }

    /** Adds a node that no rule sees, for a rule that wraps an op in others and must not meet it again. */
    public Value addFinal(Op op, Value... operands) {
        return super.addAll(op, List.of(operands)).get(0);
    }

    /** A test that always holds, though no consumer can see that. What is chosen by it stays a value of its own. */
    public Value hiddenTrue() {
        return add(new Barrier(), scalar(Scalar.of(true)));
    }

    /** Counts nodes against the limit of growth. A pass that only plans can count those to come, and so refuse a program before it plans them all. */
    public void reserve(int nodes) {
        root.nodesLeft -= nodes;
        if (root.nodesLeft < 0) {
            throw new ProgramTooLargeException(
                    span(),
                    String.format(
                            Locale.ROOT, "lowering this op would add more than %,d operations to it", MOST_NEW_NODES));
        }
    }

    /** How often a new value is read. It may overstate, and never understates. */
    public int uses(Value value) {
        return value.id() < uses.length ? uses[value.id()] : UNKNOWN;
    }

    /** Whether a copied node's result leaves the graph without any node reading it. */
    public boolean isOnlyReturned(Value value) {
        return onlyReturned.contains(value);
    }

    public boolean hasOneUse(Value value) {
        return uses(value) == 1;
    }

    // For walks

    /** The plain walk. */
    public void copyAll(Graph old) {
        old.nodes().forEach(this::copy);
    }

    /** Who reads the values of the old graph. */
    public Users oldUsers() {
        return Objects.requireNonNull(users);
    }

    /** The new value that stands for an old one. */
    public Value get(Value old) {
        return Objects.requireNonNull(replacements[old.id()]);
    }

    public List<Value> get(List<Value> old) {
        return Lists.generate(old.size(), i -> get(old.get(i)));
    }

    /** Copies an old node, sweeping its regions. */
    public void copy(Node old) {
        at(old.span());
        Op op = old.op();
        List<Value> operands = get(old.ownOperands());
        if (!op.regions().isEmpty()) {
            List<Value> all = new ArrayList<>(operands);
            List<Graph> graphs = new ArrayList<>();
            for (Graph graph : op.regions()) {
                Region region = sweepRegion(graph, get(old.captured(graphs.size())), op);
                graphs.add(region.graph());
                all.addAll(region.captured());
            }
            op = op.withRegions(graphs);
            operands = List.copyOf(all);
        }
        boolean marking = markAsWritten(old.isAsWritten());
        List<Value> results = rewritten(op, operands, old);
        markAsWritten(marking);
        for (int i = 0; i < results.size(); i++) {
            bind(old.results().get(i), results.get(i));
        }
    }

    /** Old values in a nested builder: made there {@code anew} as far back as their nodes are, from what stands here for the rest. */
    public List<Value> remake(Builder inner, List<Value> old, Predicate<Node> anew) {
        Map<Node, List<Value>> made = new HashMap<>();
        return Lists.map(old, value -> remake(inner, value, anew, made));
    }

    private Value remake(Builder inner, Value old, Predicate<Node> anew, Map<Node, List<Value>> made) {
        Node node = old.node();
        if (!anew.test(node)) {
            return get(old);
        }
        if (!made.containsKey(node)) {
            List<Value> operands = Lists.map(node.operands(), operand -> remake(inner, operand, anew, made));
            inner.at(node.span());
            made.put(node, inner.addAll(node.op(), operands));
        }
        return Objects.requireNonNull(made.get(node)).get(old.index());
    }

    /** Lets a value that the walk has built stand for an old one. */
    public void replace(Value old, Value replacement) {
        replaced = true;
        setUses(replacement, UNKNOWN);
        bind(old, replacement);
    }

    public void replace(Node old, List<Value> results) {
        old.results().forEach(result -> replace(result, results.get(result.index())));
    }

    /** Notes that a rewrite has been made. */
    public void fired(String rule) {
        root.changed = true;
        context.listener().fired(rule);
    }

    /** Notes which of its algorithms a rule has picked. */
    public void chose(Class<?> algorithm) {
        context.listener().fired(algorithm.getSimpleName());
    }

    boolean changed() {
        return changed;
    }

    boolean wasCutShort() {
        return cutShort;
    }

    Graph sweep(Graph old, Walk how) {
        walk = how;
        List<Value> results = run(old, List.of());
        return !changed && isCopyOf(old) ? old : build(results);
    }

    /** Whether the sweep has only repeated the old graph. Keeping that one spares the verifier, and a later run of the same pass. */
    private boolean isCopyOf(Graph old) {
        if (nodeCount() != old.nodes().size() || replaced) {
            return false;
        }
        int lastId = -1;
        for (Node node : old.nodes()) {
            Value copy = replacements[node.result().id()];
            if (copy == null
                    || copy.id() <= lastId
                    || !copy.op().equals(node.op())
                    || !copy.name().equals(node.result().name())) {
                return false;
            }
            lastId = copy.id();
        }
        return true;
    }

    private Region sweepRegion(Graph old, List<Value> captured, Op owner) {
        Rewriter inner = nested();
        inner.perShard |= owner instanceof PerShard;
        inner.scalarRegion |= owner instanceof Reduce || owner instanceof Sort || owner instanceof ApproxTopKCall;
        return inner.region(inner.run(old, captured));
    }

    private List<Value> run(Graph old, List<Value> captured) {
        replacements = new Value[old.idLimit()];
        users = new Users(old);
        built = new HashMap<>(2 * old.nodes().size());
        root.nodesLeft += (long) NODES_FOR_EACH_COPIED * old.nodes().size();
        for (Value parameter : old.parameters()) {
            at(parameter.node().span());
            bind(parameter, parameter(parameter.type()));
        }
        List<Value> local = local(captured);
        for (int i = 0; i < local.size(); i++) {
            bind(old.captures().get(i), local.get(i));
        }
        walk.walk(this, old);
        return get(old.results());
    }

    private void bind(Value old, Value replacement) {
        replacements[old.id()] = replacement.op() instanceof Splat ? replacement : replacement.named(old.name());
    }

    private List<Value> rewritten(Op op, List<Value> operands, @Nullable Node old) {
        NodeKey key = NodeKey.of(op, operands, marks(op));
        List<Value> results = built.get(key);
        if (results != null && !(op instanceof Foreign foreign && foreign.hasEffect())) {
            results.forEach(result -> setUses(result, UNKNOWN));
            // Only a second sweep can tell what else this makes possible.
            root.changed |= old != null && !(op instanceof Splat);
            return results;
        }
        reserve(1);
        results = old != null && op.regions().isEmpty() ? addLike(old, operands) : super.addAll(op, operands);
        boolean allRead = true;
        for (int i = 0; old != null && i < results.size(); i++) {
            Value before = old.results().get(i);
            setUses(results.get(i), oldUsers().count(before));
            allRead &= oldUsers().count(before) > 0;
            if (oldUsers().isOnlyReturned(before)) {
                onlyReturned.add(results.get(i));
            }
        }
        Node node = results.get(0).node();
        if (node.isAsWritten() && rules.imported() == RuleSet.Imported.SPARED) {
            built.put(key, results);
            return results;
        }
        if (root.depth < DEEPEST) {
            root.depth++;
            boolean marking = markAsWritten(node.isAsWritten() && rules.imported() == RuleSet.Imported.REWORDED);
            results = applyRules(node);
            markAsWritten(marking);
            root.depth--;
        } else {
            root.cutShort = true;
        }
        // A rule may put anything in place of a result that nothing reads, but an equal node's may be read.
        if (allRead || results.equals(node.results())) {
            built.put(key, results);
        }
        return results;
    }

    private List<Value> applyRules(Node node) {
        List<Rule<?>> candidates = rules.concerning(node.op());
        for (int i = 0; i < candidates.size(); i++) {
            Rule<?> rule = candidates.get(i);
            List<Value> results = rule.tryOn(node, this);
            at(node.span());
            if (!results.isEmpty()) {
                if (!Types.match(results, node.results())) {
                    throw new IllegalStateException(rule.name() + " replaced " + node + " by " + results);
                }
                fired(rule.name());
                results.forEach(result -> setUses(result, UNKNOWN));
                return results;
            }
        }
        return node.results();
    }

    private void setUses(Value value, int count) {
        int known = uses.length;
        if (value.id() >= known) {
            uses = Arrays.copyOf(uses, 2 * value.id() + 2);
            Arrays.fill(uses, known, uses.length, UNKNOWN);
        }
        uses[value.id()] = count;
    }
}
