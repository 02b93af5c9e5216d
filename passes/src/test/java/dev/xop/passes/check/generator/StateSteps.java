package dev.xop.passes.check.generator;

import dev.xop.tensor.type.DType;
import dev.xop.tensor.type.Shape;
import dev.xop.tensor.type.TensorType;

/** Steps that update a tensor, and read it before or after. */
final class StateSteps {

    private StateSteps() {}

    static Variable swap(Draft d, Variable x) {
        Variable state = state(d, x);
        d.line(
                "%s[%s], %1$s[%s] = %1$s[%3$s], %1$s[%2$s]",
                state, d.parameter(TensorType.scalar(DType.I32)), position(d));
        return read(d, state);
    }

    static Variable swapInLoop(Draft d, Variable x) {
        Variable state = state(d, d.some(DType.BF16, Shape.of(7)));
        Variable round = d.let("i32(0)");
        d.line(
                "while %2$s < 3 { if %1$s[%2$s] > 0 { %1$s[%2$s], %1$s[%3$s] = %1$s[%3$s], %1$s[%2$s] }; %2$s += 1 }",
                state, round, position(d));
        return read(d, state);
    }

    static Variable writeInBranch(Draft d, Variable x) {
        Variable state = state(d, x);
        String other = d.flag() ? "" : " else { %s[0] = %1$s[%s] }".formatted(state, position(d));
        d.line(
                "if %s { %s[%s] = %s }%s",
                d.some(TensorType.scalar(DType.BOOL)), state, position(d), d.number(x.dtype()), other);
        return read(d, state);
    }

    /** The cache has a shape of its own, since few others suit both rules that this is for. */
    static Variable readCache(Draft d, Variable x) {
        Variable cache = state(d, d.some(DType.F32, Shape.of(7, 3)));
        d.line("%s[%s] = %s", cache, position(d), d.number(DType.F32));
        d.output(cache);
        d.output(d.let(
                "f32(%s) @ where(%s[:, none], %s, 0)",
                d.some(DType.U8, Shape.of(2, 7)), d.some(DType.BOOL, Shape.of(7)), cache));
        return x;
    }

    /** A layer of a stacked cache, in one of several types and orders, with a slot written for all rows or for each. */
    static Variable readLayer(Draft d, Variable x) {
        DType dtype = d.pick(DType.F32, DType.BF16, DType.F16, DType.I8);
        boolean headsFirst = d.flag();
        Variable cache = state(d, d.some(dtype, headsFirst ? Shape.of(2, 2, 7, 3) : Shape.of(2, 7, 2, 3)));
        Object layer = d.flag() ? d.between(0, 1) : position(d);
        boolean eachHead = d.flag();
        Object heads = eachHead ? "arange(2)" : ":";
        Variable slot = eachHead ? d.some(DType.I32, Shape.of(2)) : position(d);
        d.line(
                "%s[%s, %s, %s] = %s",
                cache, layer, headsFirst ? heads : slot, headsFirst ? slot : heads, d.some(dtype, Shape.of(2, 3)));
        d.output(cache);
        boolean weighsSlots = d.flag();
        d.output(d.let(
                "einsum(\"%s,%s->%s\", f32(%s), f32(%s[%s]))",
                weighsSlots ? "hs" : "hd",
                headsFirst ? "hsd" : "shd",
                weighsSlots ? "hd" : "hs",
                d.some(DType.U8, Shape.of(2, weighsSlots ? 7 : 3)),
                cache,
                layer));
        return x;
    }

    /** The tensor from before a write is a result too. */
    static Variable keepOld(Draft d, Variable x) {
        Variable state = state(d, x);
        d.line("%s[0] = %s", state, d.number(x.dtype()));
        d.output(x);
        return read(d, state);
    }

    private static Variable state(Draft d, Variable x) {
        d.require(x.rank() > 0
                && !x.shape().isEmpty()
                && (x.shape().dim(0).isConstant() || x.shape().dim(0).isName()));
        return d.let("%s", x);
    }

    /** An update that nothing reads is an error, and the next step may turn out not to suit. */
    private static Variable read(Draft d, Variable state) {
        return d.let("%s", state);
    }

    private static Variable position(Draft d) {
        return d.some(TensorType.scalar(DType.I32));
    }
}
