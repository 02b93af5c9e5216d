package dev.xop.ir.build;

import dev.xop.ir.graph.Graph;
import dev.xop.ir.graph.GraphBuilder;
import dev.xop.ir.graph.Lists;
import dev.xop.ir.graph.Node;
import dev.xop.ir.graph.Region;
import dev.xop.ir.graph.Types;
import dev.xop.ir.graph.Value;
import dev.xop.ir.op.Edge;
import dev.xop.ir.op.Range;
import dev.xop.ir.op.core.Binary;
import dev.xop.ir.op.core.Bitcast;
import dev.xop.ir.op.core.Broadcast;
import dev.xop.ir.op.core.Combiner;
import dev.xop.ir.op.core.Compare;
import dev.xop.ir.op.core.Concat;
import dev.xop.ir.op.core.Constant;
import dev.xop.ir.op.core.Convert;
import dev.xop.ir.op.core.DynamicSlice;
import dev.xop.ir.op.core.DynamicUpdateSlice;
import dev.xop.ir.op.core.Gather;
import dev.xop.ir.op.core.If;
import dev.xop.ir.op.core.Iota;
import dev.xop.ir.op.core.Pad;
import dev.xop.ir.op.core.Reduce;
import dev.xop.ir.op.core.Reshape;
import dev.xop.ir.op.core.Reverse;
import dev.xop.ir.op.core.Scatter;
import dev.xop.ir.op.core.Select;
import dev.xop.ir.op.core.Slice;
import dev.xop.ir.op.core.Splat;
import dev.xop.ir.op.core.Transpose;
import dev.xop.ir.op.core.Unary;
import dev.xop.ir.op.core.While;
import dev.xop.ir.op.intent.Reduction;
import dev.xop.ir.op.intent.SizeOf;
import dev.xop.ir.source.Span;
import dev.xop.tensor.Scalar;
import dev.xop.tensor.Tensor;
import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Dim;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds graphs in few words. A shape op or cast that would change nothing gives its operand back. */
public class Builder extends GraphBuilder {
    public Builder() {
        super(null);
    }

    protected Builder(@Nullable Builder outer) {
        super(outer);
    }

    /** A builder for a region, which may use the values of this one. Finish it with {@link #region}. */
    public Builder nested() {
        return new Builder(this);
    }

    /** A whole region, from its parameter types and a function that builds its results. */
    public Region region(List<TensorType> parameters, BiFunction<Builder, List<Value>, List<Value>> body) {
        Builder inner = nested();
        return inner.region(body.apply(inner, inner.parameters(parameters)));
    }

    /** A reducer or comparator, which takes an element of each tensor and then another of each. */
    public Region pairwise(List<Value> tensors, BiFunction<Builder, List<Value>, List<Value>> body) {
        List<TensorType> elements = Lists.map(tensors, tensor -> tensor.type().element());
        return region(Lists.join(elements, elements), body);
    }

    // Constants

    public Value scalar(Scalar value) {
        return splat(value, Shape.SCALAR);
    }

    public Value splat(Scalar value, Shape shape) {
        return add(new Splat(value, shape));
    }

    public Value splat(TensorType type, long value) {
        return splat(Scalar.of(type.dtype(), value), type.shape());
    }

    /** A tensor of {@code model}'s type, filled with a number. */
    public Value like(Value model, long value) {
        return splat(model.type(), value);
    }

    public Value like(Value model, double value) {
        return splat(Scalar.of(model.dtype(), value), model.shape());
    }

    public Value constant(Tensor value) {
        Optional<Scalar> uniform = value.size() == 0 ? Optional.of(Scalar.of(value.dtype(), 0)) : value.uniform();
        return uniform.isPresent() ? splat(uniform.get(), value.shape()) : add(new Constant(value));
    }

    public Value iota(DType dtype, Shape shape, int axis) {
        return add(new Iota(new TensorType(dtype, shape), axis));
    }

    /** A size as a scalar of any type. */
    public Value size(Dim size, DType dtype) {
        return size.isConstant() ? scalar(Scalar.of(dtype, size.constant())) : convert(add(new SizeOf(size)), dtype);
    }

    // Elementwise

    public Value unary(Unary.Kind kind, Value x) {
        return add(new Unary(kind), x);
    }

    public Value binary(Binary.Kind kind, Value x, Value y) {
        return add(new Binary(kind), x, y);
    }

    public Value binary(Binary.Kind kind, Value x, long y) {
        return binary(kind, x, like(x, y));
    }

    public Value compare(Compare.Kind kind, Value x, Value y) {
        return add(new Compare(kind), x, y);
    }

    public Value compare(Compare.Kind kind, Value x, long y) {
        return compare(kind, x, like(x, y));
    }

    public Value select(Value condition, Value ifTrue, Value ifFalse) {
        return add(new Select(), condition, ifTrue, ifFalse);
    }

    public Value convert(Value x, DType dtype) {
        return x.dtype() == dtype ? x : add(new Convert(dtype), x);
    }

    public Value bitcast(Value x, DType dtype) {
        return x.dtype() == dtype ? x : add(new Bitcast(dtype), x);
    }

    // Shapes

    public Value broadcast(Value x, Shape shape, List<Integer> axes) {
        if (x.shape().equals(shape)) {
            return x;
        }
        return x.op() instanceof Splat splat ? splat(splat.value(), shape) : add(new Broadcast(shape, axes), x);
    }

    /** Broadcasts as NumPy does, lining up the last axes. */
    public Value broadcast(Value x, Shape shape) {
        return broadcast(x, shape, shape.axes().subList(shape.rank() - x.rank(), shape.rank()));
    }

    /** Broadcasts each axis of {@code x} to its own place in a shape, in any order. */
    public Value spread(Value x, Shape shape, List<Integer> places) {
        List<Integer> ascending = places.stream().sorted().toList();
        return broadcast(transpose(x, Lists.map(ascending, places::indexOf)), shape, ascending);
    }

    public Value reshape(Value x, Shape shape) {
        return x.shape().equals(shape) ? x : add(new Reshape(shape), x);
    }

    public Value transpose(Value x, List<Integer> order) {
        return order.equals(x.shape().axes()) ? x : add(new Transpose(order), x);
    }

    /** Moves one axis, keeping the order of the others. */
    public Value moveAxis(Value x, int from, int to) {
        List<Integer> order = new ArrayList<>(x.shape().otherAxes(List.of(from)));
        order.add(to, from);
        return transpose(x, List.copyOf(order));
    }

    public Value reverse(Value x, List<Integer> axes) {
        return axes.isEmpty() ? x : add(new Reverse(axes), x);
    }

    public Value slice(Value x, List<Range> ranges) {
        boolean whole =
                x.shape().axes().stream().allMatch(axis -> ranges.get(axis).covers(x.dim(axis)));
        return whole ? x : add(new Slice(List.copyOf(ranges)), x);
    }

    /** Slices one axis. */
    public Value slice(Value x, int axis, Range range) {
        return slice(
                x,
                x.shape().axes().stream()
                        .map(each -> each == axis ? range : Range.all(x.dim(each)))
                        .toList());
    }

    /** What lies at one position along an axis, without that axis. */
    public Value sliceAt(Value x, int axis, long position) {
        return reshape(slice(x, axis, Range.of(position, 1)), x.shape().without(List.of(axis)));
    }

    public Value pad(Value x, List<Edge> edges, Value fill) {
        return edges.stream().allMatch(Edge::isNone) ? x : add(new Pad(List.copyOf(edges)), x, fill);
    }

    /** Pads one axis. */
    public Value pad(Value x, int axis, Edge edge, Value fill) {
        return pad(
                x,
                x.shape().axes().stream()
                        .map(each -> each == axis ? edge : Edge.NONE)
                        .toList(),
                fill);
    }

    public Value concat(List<Value> parts, int axis) {
        return parts.size() == 1
                ? parts.get(0)
                : addAll(new Concat(axis), parts).get(0);
    }

    /** Joins tensors of one type along a new axis. */
    public Value stack(List<Value> parts, int axis) {
        return concat(
                parts.stream()
                        .map(part -> reshape(part, part.shape().inserting(axis, Dim.ONE)))
                        .toList(),
                axis);
    }

    // Indexing

    public Value dynamicSlice(Value x, List<Value> starts, Shape window) {
        return addAll(
                        new DynamicSlice(window),
                        Stream.concat(Stream.of(x), starts.stream()).toList())
                .get(0);
    }

    public Value dynamicUpdateSlice(Value x, Value update, List<Value> starts) {
        return addAll(
                        new DynamicUpdateSlice(),
                        Stream.concat(Stream.of(x, update), starts.stream()).toList())
                .get(0);
    }

    /** The part of one axis that begins at a run-time start, which is clamped. */
    public Value stretch(Value x, int axis, Value start, Dim length) {
        return dynamicSlice(x, corner(x, axis, start), x.shape().with(axis, length));
    }

    /** {@code x} with a {@link #stretch} replaced. */
    public Value withStretch(Value x, int axis, Value start, Value update) {
        return dynamicUpdateSlice(x, update, corner(x, axis, start));
    }

    private List<Value> corner(Value x, int axis, Value start) {
        return Lists.generate(x.rank(), each -> each == axis ? start : like(start, 0));
    }

    /** Indexes ascending {@code axes} by one tensor each, all of one type. The result has their shape, then the other axes. Reads clamp. */
    public Value gather(Value x, List<Integer> axes, List<Value> indices) {
        Shape window = x.shape();
        for (int axis : axes) {
            window = window.with(axis, 1);
        }
        return add(
                new Gather(axes, window, axes), x, stack(indices, indices.get(0).rank()));
    }

    /** NumPy's {@code take_along_axis}, for indices whose other axes are those of {@code x}. Reads clamp. */
    public Value takeAlong(Value x, int axis, Value indices) {
        return gather(x, x.shape().axes(), coordinates(axis, indices));
    }

    /** Undoes {@link #takeAlong}, for indices that are a permutation of the axis. */
    public Value putAlong(Value x, int axis, Value indices) {
        return scatter(like(x, 0), x.shape().axes(), coordinates(axis, indices), x, Optional.empty());
    }

    private List<Value> coordinates(int axis, Value indices) {
        return Lists.generate(
                indices.rank(), each -> each == axis ? indices : iota(indices.dtype(), indices.shape(), each));
    }

    /** Writes where {@link #gather} would read. Writes out of range are dropped. */
    public Value scatter(Value x, List<Integer> axes, List<Value> indices, Value updates, Optional<Combiner> combiner) {
        return add(
                new Scatter(axes, combiner, false),
                x,
                stack(indices, indices.get(0).rank()),
                updates);
    }

    // Reductions and control flow

    public Value reduce(Combiner combiner, Value x, List<Integer> axes) {
        return axes.isEmpty()
                ? x
                : add(new Reduction(combiner, axes.stream().sorted().toList()), x);
    }

    public List<Value> reduce(List<Value> inputs, List<Value> inits, List<Integer> axes, Region body) {
        List<Value> operands = Lists.join(inputs, inits);
        return addAll(new Reduce(axes.stream().sorted().toList(), body.graph()), operands, List.of(body));
    }

    public List<Value> loop(List<Value> carried, Region condition, Region body) {
        return addAll(new While(condition.graph(), body.graph()), carried, List.of(condition, body));
    }

    /** One round of a {@link #countedLoop}, which gives the next values of those carried. */
    @FunctionalInterface
    public interface Round {
        List<Value> build(Builder b, Value round, List<Value> carried);
    }

    /** Runs a body for the rounds from 0 up to a scalar, and gives the last values of those carried. */
    public List<Value> countedLoop(Value rounds, List<Value> carried, Round body) {
        List<Value> start = Lists.join(List.of(like(rounds, 0)), carried);
        Region more = region(Types.of(start), (r, state) -> List.of(r.compare(Compare.Kind.LT, state.get(0), rounds)));
        Region next = region(
                Types.of(start),
                (r, state) -> Lists.join(
                        List.of(r.binary(Binary.Kind.ADD, state.get(0), 1)),
                        body.build(r, state.get(0), state.subList(1, state.size()))));
        return loop(start, more, next).subList(1, start.size());
    }

    /** Builds both sides, of which a bool scalar chooses the one that runs. */
    public List<Value> branch(
            Value condition, Function<Builder, List<Value>> whenTrue, Function<Builder, List<Value>> whenFalse) {
        return branch(
                condition,
                region(List.of(), (r, none) -> whenTrue.apply(r)),
                region(List.of(), (r, none) -> whenFalse.apply(r)));
    }

    public List<Value> branch(Value condition, Region whenTrue, Region whenFalse) {
        return addAll(new If(whenTrue.graph(), whenFalse.graph()), List.of(condition), List.of(whenTrue, whenFalse));
    }

    /** Builds the nodes of a graph here, on arguments for its parameters and then its captures, and gives its results. Values keep their names, and nodes their marks. */
    public List<Value> inline(Graph graph, List<Value> arguments) {
        Value[] copies = new Value[graph.idLimit()];
        Iterator<Value> given = arguments.iterator();
        Stream.concat(graph.parameters().stream(), graph.captures().stream())
                .forEachOrdered(input -> copies[input.id()] = given.next().named(input.name()));
        Span caller = span();
        boolean marking = markAsWritten(false);
        for (Node node : graph.nodes()) {
            at(node.span());
            markAsWritten(node.isAsWritten());
            List<Value> results = addAll(
                    node.op(),
                    node.operands().stream()
                            .map(operand -> copies[operand.id()])
                            .toList());
            node.results()
                    .forEach(result ->
                            copies[result.id()] = results.get(result.index()).named(result.name()));
        }
        at(caller);
        markAsWritten(marking);
        return graph.results().stream().map(result -> copies[result.id()]).toList();
    }

    /** One loop that folds each of several tensors of one type. */
    public List<Value> reduceTogether(Combiner combiner, List<Value> inputs, List<Integer> axes) {
        int count = inputs.size();
        TensorType element = inputs.get(0).type().element();
        Region body = pairwise(
                inputs,
                (r, both) -> Lists.generate(count, i -> r.binary(combiner.kind(), both.get(i), both.get(count + i))));
        return reduce(inputs, Collections.nCopies(count, scalar(combiner.identity(element.dtype()))), axes, body);
    }
}
