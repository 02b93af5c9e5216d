package dev.xop.passes.state;

import dev.xop.ir.build.Builder;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Types;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Bitcast;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.While;
import dev.xop.passes.rewrite.Estimate;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.rewrite.Users;
import dev.xop.tensor.type.DType;
import java.util.List;

/**
 * Carries a bf16 tensor as integers through a loop that only reads and writes small parts of it. XLA writes those in place, where each write of bf16 would
 * pass over the whole tensor. {@link IndexBits} then removes the casts from the loop.
 */
final class CarryAsBits extends Rule<While> {
    CarryAsBits() {
        super(While.class);
    }

    @Override
    protected List<Value> apply(While op, Node node, Rewriter b) {
        List<Value> start = node.ownOperands();
        List<DType> carried = Lists.generate(
                start.size(),
                i -> suits(b, op, start.get(i), i) ? DType.I16 : start.get(i).dtype());
        List<DType> own = Lists.map(start, Value::dtype);
        if (carried.equals(own)) {
            return DECLINED;
        }
        List<Value> bits = cast(b, start, carried);
        Region more = b.region(
                Types.of(bits),
                (r, state) -> r.inline(op.condition(), Lists.join(cast(r, state, own), node.captured(0))));
        Region next = b.region(
                Types.of(bits),
                (r, state) -> cast(r, r.inline(op.body(), Lists.join(cast(r, state, own), node.captured(1))), carried));
        return cast(b, b.loop(bits, more, next), own);
    }

    private static boolean suits(Rewriter b, While loop, Value start, int position) {
        // A branch has become a loop that runs once, which alone would not repay the casts around it.
        boolean isBranch = loop.condition().nodes().isEmpty()
                && loop.body().results().stream().anyMatch(x -> x.dtype().isBool() && x.op() instanceof Splat);
        Value end = loop.body().results().get(position);
        return start.dtype() == DType.BF16
                && (Writes.isWritten(end) || IndexBits.isMadeOfBits(end))
                && Writes.isLarge(b, start)
                && (IndexBits.isMadeOfBits(start) || !isBranch)
                && isOnlyIndexed(b, loop, position);
    }

    private static boolean isOnlyIndexed(Rewriter b, While loop, int position) {
        return loop.regions().stream()
                .allMatch(region ->
                        isOnlyIndexed(b, new Users(region), region.parameters().get(position)));
    }

    /** Follows a tensor through its writes and inner loops, and asks that all else reads little of it. */
    private static boolean isOnlyIndexed(Rewriter b, Users users, Value x) {
        Value current = x;
        while (true) {
            Value read = current;
            List<Node> whole = users.of(read).stream()
                    .filter(reader -> !IndexBits.indexes(reader.op())
                            || Estimate.size(reader.result())
                                            * b.tuning().updating().heldShare()
                                    > Estimate.size(read))
                    .toList();
            if (whole.size() != 1) {
                return whole.isEmpty();
            }
            Node next = whole.get(0);
            int place = next.op() instanceof Bitcast ? 0 : Writes.targets(next).indexOf(read);
            boolean handsOn = place >= 0
                    && (next.op() instanceof While inner
                            ? isOnlyIndexed(b, inner, place)
                            : next.op() instanceof Bitcast || IndexBits.indexes(next.op()));
            if (!handsOn) {
                return false;
            }
            current = next.results().get(place);
        }
    }

    private static List<Value> cast(Builder b, List<Value> values, List<DType> dtypes) {
        return Lists.generate(values.size(), i -> b.bitcast(values.get(i), dtypes.get(i)));
    }
}
