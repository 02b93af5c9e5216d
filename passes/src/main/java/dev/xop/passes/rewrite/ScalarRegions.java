package dev.xop.passes.rewrite;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Elementwise;
import dev.xop.ir.op.core.Splat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Applies a region over scalars, such as a comparator, to whole tensors. */
public final class ScalarRegions {
    private ScalarRegions() {}

    /** The results of an {@linkplain #isElementwise elementwise} region for each place in some tensors of one shape. */
    public static List<Value> onTensors(Builder b, Graph region, List<Value> arguments) {
        Map<Value, Value> tensors = new HashMap<>();
        region.parameters().forEach(parameter -> tensors.put(parameter, arguments.get(tensors.size())));
        for (Node node : region.nodes()) {
            Op op = node.op() instanceof Splat splat
                    ? new Splat(splat.value(), arguments.get(0).shape())
                    : node.op();
            tensors.put(
                    node.result(),
                    b.addAll(op, Lists.map(node.operands(), tensors::get)).get(0));
        }
        return Lists.map(region.results(), result -> Objects.requireNonNull(tensors.get(result)));
    }

    /** Whether a region can be applied to whole tensors. */
    public static boolean isElementwise(Graph region) {
        return region.nodes().stream()
                .allMatch(node ->
                        node.result().rank() == 0 && (node.op() instanceof Elementwise || node.op() instanceof Splat));
    }
}
