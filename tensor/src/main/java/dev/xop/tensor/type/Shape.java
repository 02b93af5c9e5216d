package dev.xop.tensor.type;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sizes of a tensor's axes. */
public record Shape(List<Dim> dims) {
    public static final Shape SCALAR = new Shape(List.of());

    public Shape {
        dims = List.copyOf(dims);
    }

    public static Shape of(long... sizes) {
        return new Shape(Arrays.stream(sizes).mapToObj(Dim::of).toList());
    }

    public static Shape of(Dim first, Dim... rest) {
        return new Shape(List.of(rest)).inserting(0, first);
    }

    public int rank() {
        return dims.size();
    }

    /** Every axis, in order. */
    public List<Integer> axes() {
        return otherAxes(List.of());
    }

    /** The axes that are not among {@code axes}, in order. */
    public List<Integer> otherAxes(Collection<Integer> axes) {
        List<Integer> others = new ArrayList<>(rank());
        for (int axis = 0; axis < rank(); axis++) {
            if (!axes.contains(axis)) {
                others.add(axis);
            }
        }
        return List.copyOf(others);
    }

    /** Those of {@code axes} whose size may be other than 1, in the same order. */
    public List<Integer> withoutUnits(List<Integer> axes) {
        return axes.stream().filter(axis -> !dim(axis).is(1)).toList();
    }

    /** Whether only axes of size 1 follow this one, so that neighbours along it are neighbours in memory. */
    public boolean isInnermost(int axis) {
        return range(axis + 1, rank()).elements().is(1);
    }

    public Dim dim(int axis) {
        return dims.get(axis);
    }

    /** The number along an axis; throws {@link DynamicSizeException} if it has none. */
    public long size(int axis) {
        return dim(axis).constant();
    }

    public long[] sizes() {
        return dims.stream().mapToLong(Dim::constant).toArray();
    }

    public boolean isStatic() {
        for (Dim dim : dims) {
            if (!dim.isConstant()) {
                return false;
            }
        }
        return true;
    }

    /** Whether it is known to have no elements. */
    public boolean isEmpty() {
        return dims.contains(Dim.ZERO);
    }

    public Dim elements() {
        if (isEmpty()) {
            return Dim.ZERO;
        }
        Dim product = Dim.ONE;
        for (Dim dim : dims) {
            product = product.times(dim);
        }
        return product;
    }

    /**
     * The product of some sizes, for comparing with a limit. It cannot overflow, and an empty axis counts as 1, since the
     * strides of the others must still fit.
     */
    public static double extent(long... sizes) {
        return Arrays.stream(sizes)
                .mapToDouble(size -> (double) Math.max(size, 1))
                .reduce(1, (a, b) -> a * b);
    }

    public Shape with(int axis, Dim dim) {
        return replacing(axis, axis + 1, List.of(dim));
    }

    public Shape with(int axis, long size) {
        return with(axis, Dim.of(size));
    }

    public Shape inserting(int axis, Dim dim) {
        return replacing(axis, axis, List.of(dim));
    }

    /** With one axis split into several of the given sizes. */
    public Shape splitting(int axis, long... sizes) {
        return replacing(axis, axis + 1, of(sizes).dims);
    }

    public Shape without(Collection<Integer> axes) {
        return select(otherAxes(axes));
    }

    /** The sizes of the given axes, in the given order. */
    public Shape select(List<Integer> axes) {
        Dim[] selected = new Dim[axes.size()];
        for (int i = 0; i < selected.length; i++) {
            selected[i] = dims.get(axes.get(i));
        }
        return new Shape(List.of(selected));
    }

    public Shape range(int from, int to) {
        return new Shape(dims.subList(from, to));
    }

    public Shape concat(Shape other) {
        return replacing(rank(), rank(), other.dims);
    }

    /** The index along each axis of the element at a row-major position. */
    public List<Long> coordinates(long position) {
        Long[] index = new Long[rank()];
        long rest = position;
        for (int axis = rank() - 1; axis >= 0; axis--) {
            index[axis] = rest % size(axis);
            rest /= size(axis);
        }
        return List.of(index);
    }

    /** With every name replaced by its number. */
    public Shape evaluate(Map<String, Long> sizes) {
        return isStatic()
                ? this
                : of(dims.stream().mapToLong(dim -> dim.evaluate(sizes)).toArray());
    }

    private Shape replacing(int from, int to, List<Dim> replacement) {
        List<Dim> changed = new ArrayList<>(dims.subList(0, from));
        changed.addAll(replacement);
        changed.addAll(dims.subList(to, rank()));
        return new Shape(changed);
    }

    // Written out, since the generated forms are slow until compiled and every node's shape passes through them.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Shape shape && dims.equals(shape.dims));
    }

    @Override
    public int hashCode() {
        return dims.hashCode();
    }

    @Override
    public String toString() {
        return dims.toString();
    }
}
