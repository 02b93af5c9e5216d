package dev.xop.passes.lower;

import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Op;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Barrier;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.CoreOp;
import dev.xop.ir.op.core.DynamicSlice;
import dev.xop.ir.op.core.Gather;
import dev.xop.ir.op.core.Iota;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Sized;
import dev.xop.ir.op.core.Slice;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.While;
import dev.xop.ir.op.intent.SizeOf;
import dev.xop.passes.rewrite.PassContext;
import dev.xop.passes.rewrite.Rewriter;
import dev.xop.passes.rewrite.Rule;
import dev.xop.passes.rewrite.RuleSet;
import dev.xop.passes.target.Trait;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Gives each op that names a dynamic size that size as a value too. */
final class DynamicForms extends Rule<Op> {
    private final Optional<SizeBounds> bounds;
    private final RunTimeSizes sizes;

    private DynamicForms(Optional<SizeBounds> bounds) {
        super(Op.class);
        this.bounds = bounds;
        this.sizes = new RunTimeSizes(bounds);
    }

    static Graph apply(Graph body, PassContext context) {
        if (body.parameters().stream().allMatch(parameter -> parameter.shape().isStatic())) {
            return body;
        }
        DynamicForms forms = new DynamicForms(SizeBounds.of(body, context.target()));
        return RuleSet.of(forms).sweep(body, context, (b, old) -> {
            if (old.equals(body)) {
                forms.copyOutermost(b, old);
            } else {
                forms.copyAll(b, old);
            }
        });
    }

    private void copyOutermost(Rewriter b, Graph body) {
        List<Value> arguments = b.get(body.parameters());
        sizes.read(b, body);
        if (bounds.isPresent()) {
            body.parameters().stream()
                    .filter(parameter -> !parameter.shape().isStatic())
                    .forEach(parameter -> b.replace(parameter, bounded(b, b.get(parameter))));
        }
        bounds.filter(SizeBounds::isTight)
                .ifPresent(tight -> b.context()
                        .applied(
                                b.span(),
                                String.format(
                                        Locale.ROOT,
                                        "takes dynamic sizes of up to %,d, so that IREE can place the tensors of a loop or branch",
                                        tight.most())));
        copyAll(b, body);
        sizes.assertAgreement(b, body, arguments);
    }

    /** IREE learns the sizes of a loop's results only after it has planned the kernels that read them, and may then not run those at all. */
    private void copyAll(Rewriter b, Graph graph) {
        for (Node node : graph.nodes()) {
            b.copy(node);
            if (bounds.isPresent() && node.op() instanceof While) {
                node.results().forEach(result -> b.replace(result, bounded(b, b.get(result))));
            }
        }
    }

    @Override
    protected List<Value> apply(Op op, Node node, Rewriter b) {
        if (op instanceof SizeOf sizeOf) {
            return List.of(sizes.asData(b, sizeOf.size()));
        }
        Shape shape = node.result().shape();
        if (op instanceof Slice slice && !slice.ranges().stream().allMatch(Range::isStatic)) {
            List<Range> ranges = slice.ranges();
            Value starts = sizes.vector(b, Lists.map(ranges, Range::start));
            Value limits = sizes.vector(b, Lists.map(ranges, Range::limit));
            if (ranges.stream()
                    .anyMatch(range -> range.stride() > 1 && !range.size().isConstant())) {
                // A range with a stride that turns out empty has its limit before its start.
                limits = b.binary(Binary.Kind.MAXIMUM, limits, 0);
                starts = b.binary(Binary.Kind.MINIMUM, starts, limits);
            }
            Value strides = sizes.vector(b, Lists.map(ranges, range -> Dim.of(range.stride())));
            Value part = b.add(new Sized(slice, 3), node.operand(0), starts, limits, strides);
            // A second slice is no longer a plain view, which a sort or scatter needs.
            boolean isBounded = ranges.stream()
                    .allMatch(range -> range.isStatic() || (range.size().isName() && range.covers(range.size())));
            return List.of(isBounded ? part : bounded(b, part));
        }
        if (op instanceof Gather gather) {
            return gather.window().isStatic()
                    ? DECLINED
                    : sized(b, node, gather.window().dims());
        }
        if (shape.isStatic()) {
            return DECLINED;
        }
        if (op instanceof Barrier && b.target().has(Trait.STATIC_BARRIERS)) {
            return node.operands();
        }
        if (op instanceof Splat splat) {
            return List.of(b.add(new Broadcast(shape, List.of()), b.scalar(splat.value())));
        }
        if (op instanceof DynamicSlice slice) {
            Value starts = b.convert(b.stack(node.operands().subList(1, shape.rank() + 1), 0), DType.I32);
            Value limits = b.binary(Binary.Kind.ADD, starts, sizes.vector(b, shape.dims()));
            List<Value> operands = Lists.join(node.operands(), List.of(starts, limits, b.like(starts, 1)));
            return List.of(bounded(b, b.addAll(new Sized(slice, 3), operands).get(0)));
        }
        return op instanceof Broadcast || op instanceof Reshape || op instanceof Iota
                ? sized(b, node, shape.dims())
                : DECLINED;
    }

    @SafeVarargs
    private List<Value> sized(Rewriter b, Node node, List<Dim>... vectors) {
        List<Value> operands = new ArrayList<>(node.operands());
        for (List<Dim> vector : vectors) {
            operands.add(bounds.map(known ->
                            b.stack(Lists.map(vector, size -> known.computed(b, sizes.of(b, size))), 0))
                    .orElseGet(() -> sizes.vector(b, vector)));
        }
        return b.addAll(new Sized((CoreOp) node.op(), vectors.length), operands);
    }

    private Value bounded(Rewriter b, Value x) {
        return bounds.filter(unused -> !x.shape().isStatic())
                .map(known -> known.tensor(b, x, sizes.vector(b, x.shape().dims())))
                .orElse(x);
    }
}
