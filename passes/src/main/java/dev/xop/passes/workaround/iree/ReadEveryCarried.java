package dev.xop.passes.workaround.iree;

import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Parameter;
import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Types;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.While;
import dev.xop.passes.rewrite.Match;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Users;
import dev.xop.passes.target.Fault;
import dev.xop.passes.workaround.common.Workaround;
import dev.xop.tensor.type.TensorType;
import java.util.List;

/**
 * Makes a loop choose between a variable's new value and its old one, by a test that always holds, as for {@code previous = x}. IREE loses the sizes of
 * a dynamic variable that the body never reads, and cannot hand one variable's buffer to another.
 */
public final class ReadEveryCarried extends Workaround<While> {
    public ReadEveryCarried() {
        super(While.class, Fault.IREE_UNREAD_LOOP_VARIABLE);
    }

    @Override
    protected List<Value> apply(While op, Node node, Rewriter b) {
        Graph body = op.body();
        Users users = new Users(body);
        List<Boolean> mended = Lists.map(
                body.parameters(),
                old -> users.count(old) == 0
                        && !old.shape().isEmpty()
                        && (!old.shape().isStatic()
                                || isHandedOver(
                                        body.results().get(body.parameters().indexOf(old)))));
        if (!mended.contains(true)) {
            return DECLINED;
        }
        List<TensorType> types = Types.of(node.ownOperands());
        Value always = b.hiddenTrue();
        Region more = b.region(types, (r, old) -> r.inline(op.condition(), Lists.join(old, node.captured(0))));
        Region next = b.region(types, (r, old) -> {
            List<Value> fresh = r.inline(body, Lists.join(old, node.captured(1)));
            return Lists.generate(
                    old.size(),
                    i -> mended.get(i)
                            ? r.select(r.broadcast(always, old.get(i).shape()), fresh.get(i), old.get(i))
                            : fresh.get(i));
        });
        return b.loop(node.ownOperands(), more, next);
    }

    private static boolean isHandedOver(Value x) {
        Value source = Match.behindViews(x);
        return source.op() instanceof Broadcast
                ? isHandedOver(source.operand(0))
                : source.rank() > 0 && source.op() instanceof Parameter;
    }
}
