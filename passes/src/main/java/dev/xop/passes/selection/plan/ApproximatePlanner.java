package dev.xop.passes.selection.plan;

import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.op.Approximation;
import dev.xop.ir.op.SelectionPlan;
import dev.xop.ir.op.intent.ApproxTopK;
import dev.xop.ir.op.intent.ApproxTopKBy;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.ScalarRegions;
import dev.xop.passes.target.CostModel;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.type.DType;
import java.util.Locale;
import java.util.Optional;

/** Finds for an approximate top-k the cheapest plan that meets its recall, unless the exact answer costs about the same. */
public final class ApproximatePlanner {
    private static final double RARE = 0.05;

    private final Node node;
    private final Rewriter b;
    private final int axis;
    private final Approximation request;
    private final Optional<SelectionPlan> recorded;
    private final boolean byComparator;
    private final long n;

    /** For a node whose op is an {@link ApproxTopK} or an {@link ApproxTopKBy}. */
    public ApproximatePlanner(Node node, Rewriter b) {
        this.node = node;
        this.b = b;
        if (node.op() instanceof ApproxTopKBy op) {
            axis = op.axis();
            request = op.request();
            recorded = op.plan();
            byComparator = true;
        } else {
            ApproxTopK op = (ApproxTopK) node.op();
            axis = op.axis();
            request = op.request();
            recorded = op.plan();
            byComparator = false;
        }
        this.n = node.operand(0).size(axis);
    }

    /** The plan that sizing has recorded, or else the target's own call, which needs no sizing. */
    public Optional<ApproximatePlan> recorded() {
        return recorded.map(ApproximatePlan.class::cast).or(this::nativeCall);
    }

    /** The node's op with its plan. */
    public Op planned() {
        Optional<SelectionPlan> plan = plan().map(SelectionPlan.class::cast);
        return node.op() instanceof ApproxTopKBy op
                ? new ApproxTopKBy(axis, request, plan, op.better())
                : new ApproxTopK(axis, ((ApproxTopK) node.op()).largest(), request, plan);
    }

    private Optional<ApproximatePlan> nativeCall() {
        return ApproximatePlan.Native.of(
                b.target(),
                request,
                node.operand(0).shape(),
                axis,
                byComparator ? node.results().size() : 1);
    }

    private Optional<ApproximatePlan> plan() {
        Optional<ApproximatePlan> call = nativeCall();
        if (call.isPresent()) {
            b.context().info(node.span(), subject() + "left to " + call.get().describe());
            return call;
        }
        long count = node.result().size(axis);
        if (count == 1) {
            return exact("one reduction finds the best");
        }
        if (request.recall() == 1) {
            return exact("recall 1 allows no miss");
        }
        if (request.aggregate() && node.op() instanceof ApproxTopKBy op && !ScalarRegions.isElementwise(op.better())) {
            return exact("its misses cannot be counted with a comparator that is not elementwise");
        }
        if (count == 0 || count == n) {
            return exact("there is nothing to leave out");
        }
        return binned(count);
    }

    /**
     * Bins for scores that are made in tiles, if between {@code fewest} and {@code most} meet the recall. They are a power of two, and at least
     * twice as many as random data needs, which costs next to nothing here and leaves room for data that is not random.
     */
    public Optional<ApproximatePlan.Streamed> streamed(long fewest, long most) {
        Optional<Binning> needed = request.recall() == 1
                ? Optional.empty()
                : bins(request.recall()).cheapest(1, Binning::candidates);
        return needed.map(least -> new Binning(
                        Math.max(Long.highestOneBit(fewest), 2 * Long.highestOneBit(2 * least.bins() - 1)), 1))
                .filter(binning -> binning.bins() <= most)
                .map(binning -> announced(new ApproximatePlan.Streamed(binning), binning));
    }

    private Optional<ApproximatePlan> binned(long count) {
        int mostKept = byComparator ? 1 : BinPlanner.MOST_KEPT;
        Binning binning = (request.aggregate()
                        ? bins(recallWithMargin()).cheapest(mostKept, this::cost)
                        : bins(request.recall()).withCandidates(count, mostKept))
                .orElse(null);
        if (binning == null) {
            return exact("no bins reach that recall with fewer candidates");
        }
        double exactCost = byComparator
                ? b.target().costs().sort(n)
                : exactPlanner(count).plan(n, false).cost();
        if (cost(binning) > b.tuning().selecting().binsCostShare() * exactCost) {
            return exact("bins would save little or nothing here; " + summary(binning));
        }
        Optional<ExactPlan> among = byComparator || !request.aggregate()
                ? Optional.empty()
                : Optional.of(exactPlanner(count).plan(binning.candidates(), false));
        return Optional.of(announced(new ApproximatePlan.Bins(binning, among), binning));
    }

    private double cost(Binning plan) {
        CostModel costs = b.target().costs();
        double binning = costs.binning(n, plan.bins(), plan.keep());
        if (!request.aggregate()) {
            return binning;
        }
        double counting = costs.blockMaxima(n, n);
        if (byComparator) {
            return binning + counting + costs.sort(plan.candidates());
        }
        ExactPlanner last = exactPlanner(request.k());
        double search = costs.gather(request.k() * (n / plan.bins()), 1);
        return binning + last.plan(plan.candidates(), false).cost() + search + last.ordering() + counting;
    }

    /** A recall at which random data exceeds the allowed misses, and takes the exact path as well, in about one call of twenty at most. */
    private double recallWithMargin() {
        double winners = (double) exactPlanner(request.k()).rows() * request.k();
        double allowed = Math.floor(winners * (1 - request.recall()));
        // The count of misses is about Poisson, and this mean is two standard deviations below what is allowed.
        double mean = Math.max(RARE, Math.pow(Math.sqrt(allowed + 1) - 1, 2));
        return Math.max(request.recall(), 1 - request.recall() * mean / winners);
    }

    /** Only candidates can count on other shards for most of the winners. The best k are held to the recall by themselves. */
    private BinPlanner bins(double recall) {
        return new BinPlanner(
                n,
                new Approximation(
                        request.k(), recall, request.aggregate(), request.aggregate() ? n : request.totalSize()));
    }

    private ExactPlanner exactPlanner(long k) {
        return new ExactPlanner(b.target(), node.operand(0).type(), axis, k);
    }

    private <P extends ApproximatePlan> P announced(P plan, Binning binning) {
        b.context().applied(node.span(), subject() + summary(binning));
        return plan;
    }

    private Optional<ApproximatePlan> exact(String reason) {
        b.context().applied(node.span(), subject() + "exact, with recall 1, since " + reason);
        return Optional.empty();
    }

    private String summary(Binning binning) {
        return String.format(
                Locale.ROOT,
                "%d bins keeping %d each give %d candidates (XLA keeps %d) and an expected recall of %.4f",
                binning.bins(),
                binning.keep(),
                binning.candidates(),
                request.xlaCandidates(node.operand(0).rank(), n),
                bins(request.recall()).recall(binning));
    }

    private String subject() {
        String shard =
                request.totalSize() == n || request.aggregate() ? "" : " (a shard of " + request.totalSize() + ")";
        return "top " + request.k() + " of " + n + shard + " at recall " + Scalar.of(DType.F64, request.recall())
                + ": ";
    }
}
