package dev.xop.passes.sizing;

import dev.xop.ir.graph.Value;
import dev.xop.ir.type.DType;
import dev.xop.ir.type.Dim;
import dev.xop.passes.expand.Order;
import dev.xop.passes.target.CostModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the cheapest way to an exact top k: directly, or through the maxima of blocks and two smaller selections. */
public final class ExactPlanner {
    /** The width of the blocks, or 1 to select directly. */
    public record Plan(long width, double cost) {}

    /** Below this many elements in all, each extra op costs more than it saves. */
    private static final long FEWEST_ELEMENTS = 2048;

    private static final long NARROWEST = 4;
    private static final long WIDEST = 1024;

    private final CostModel costs;
    private final long k;
    private final DType keys;
    private final long rows;
    private final Map<Long, Plan> known = new HashMap<>();

    /** A planner for selections along one axis of {@code x}, and along the shorter ones that come of it. */
    public ExactPlanner(CostModel costs, Value x, int axis, long k) {
        this.costs = costs;
        this.k = k;
        this.keys = Order.keyType(x.dtype());
        Dim others = x.shape().without(List.of(axis)).elements();
        this.rows = others.isConstant() ? others.constant() : 1;
    }

    public Plan plan(long n) {
        Plan plan = known.get(n);
        if (plan == null) {
            plan = cheapest(n);
            known.put(n, plan);
        }
        return plan;
    }

    /** What it costs to put k indices in ascending order. */
    public double reordering() {
        return Math.min(costs.sort(k), costs.topKeys(k + 1, k, DType.I32));
    }

    private Plan cheapest(long n) {
        Plan best = new Plan(1, costs.topKeys(n, k, keys));
        if ((double) n * rows < FEWEST_ELEMENTS) {
            return best;
        }
        for (long width = NARROWEST; width <= WIDEST && 2 * (k + 1) <= n / width; width *= 2) {
            double cost = costs.blockMaxima(n, width)
                    + plan(n / width).cost()
                    + reordering()
                    + costs.gather(k, width)
                    + plan(k * width + n % width).cost();
            if (cost < best.cost()) {
                best = new Plan(width, cost);
            }
        }
        return best;
    }
}
