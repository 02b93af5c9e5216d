package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.DynamicUpdateSlice;
import dev.xop.ir.op.core.Truncate;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.PassContext;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.RuleSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Returns a copy of a tensor that another op updates, as in {@code y = x; y[0] = 1; return x, y}. IREE would make the update in the very buffer that it returns. */
public final class CopyOverwrittenResults {
    public static final String NAME = "CopyOverwrittenResults";

    private CopyOverwrittenResults() {}

    public static Graph apply(Graph body, PassContext context) {
        Set<Value> overwritten = body.nodes().stream()
                .flatMap(node -> atRisk(node).stream())
                .map(CopyOverwrittenResults::buffer)
                .collect(Collectors.toSet());
        List<Value> endangered = body.results().stream()
                .filter(result ->
                        result.rank() > 0 && !(result.op() instanceof Truncate) && overwritten.contains(buffer(result)))
                .distinct()
                .toList();
        return endangered.isEmpty()
                ? body
                : RuleSet.NONE.sweep(body, context, (b, old) -> {
                    b.copyAll(old);
                    if (old.equals(body)) {
                        endangered.forEach(result -> b.replace(result, copy(b, b.get(result))));
                        b.fired(NAME);
                    }
                });
    }

    /** IREE may unroll a loop or decide a branch, after which a write inside it can be to any tensor that goes in or comes out. */
    private static List<Value> atRisk(Node node) {
        if (node.isAsWritten()) {
            return List.of();
        }
        if (node.op() instanceof DynamicUpdateSlice) {
            return List.of(node.operand(0));
        }
        boolean writes = node.op().regions().stream()
                .anyMatch(region -> Match.any(region, DynamicUpdateSlice.class::isInstance));
        return writes ? Lists.join(node.operands(), node.results()) : List.of();
    }

    /** The value whose buffer another may share, since IREE may find that an op of one operand moves nothing. */
    private static Value buffer(Value x) {
        Value source = x;
        while (source.node().operands().size() == 1
                && source.operand(0).dtype().bits() == x.dtype().bits()
                && source.operand(0).shape().elements().equals(x.shape().elements())) {
            source = source.operand(0);
        }
        return source;
    }

    private static Value copy(Rewriter b, Value x) {
        return b.select(b.broadcast(b.hiddenTrue(), x.shape()), x, b.like(x, 0));
    }
}
