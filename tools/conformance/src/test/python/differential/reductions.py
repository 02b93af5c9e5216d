"""Reductions, scans and compaction."""

import numpy as np
from scipy import special

from .case import case, equals, troubling_iree, widened
from .data import awkward, is_float, tame


def accumulated(values, dtype):
    """Wraps integer totals to the type in which xop accumulates."""
    if is_float(dtype) or dtype.endswith("64"):
        return values
    return np.asarray(values).astype(np.uint32 if dtype[0] == "u" else np.int32)


def reductions(random, dtype, shape, axis):
    x, y = awkward(random, dtype, *shape), tame(random, dtype, *shape)
    mask = tame(random, "bool", *shape)
    a, b = widened(x), widened(y)
    axes = f"axis={axis}"
    real = dtype if is_float(dtype) else "f64" if dtype.endswith("64") else "f32"
    lowest = -np.inf if is_float(dtype) else np.iinfo(x.dtype).min
    claims = [
        equals(f"sum(x, {axes})", accumulated(a.sum(axis), dtype), dtype=dtype),
        equals(f"sum(y, {axes}, where=mask)", b.sum(axis, where=mask), dtype=dtype),
        equals(f"max(x, {axes})", a.max(axis)),
        equals(f"min(x, {axes}, keepdims=true)", a.min(axis, keepdims=True)),
        equals(f"max(x, {axes}, where=mask)", a.max(axis, where=mask, initial=lowest)),
        equals(f"count_nonzero(x, {axes})", np.count_nonzero(a, axis)),
        equals(f"any(x != x, {axes})", (a != a).any(axis)),
        equals(f"all(x < 9, {axes})", (a < 9).all(axis)),
        equals(f"mean(y, {axes})", b.mean(axis), dtype=real),
        equals(f"var(y, {axes}, ddof=1)", b.var(axis, ddof=1), dtype=real),
        equals(f"std(y, {axes}, where=mask)", b.std(axis, where=mask), dtype=real),
        equals("max(x)", a.max()),
    ]
    if is_float(dtype):
        claims += [
            equals(f"logsumexp(x, {axes})", special.logsumexp(a, axis), dtype=dtype),
            equals("softmax(x)", special.softmax(a, -1), dtype=dtype, scale=1e-2),
            equals("log_softmax(y)", special.log_softmax(b, -1), dtype=dtype),
        ]
    return case("reduce", {"x": x, "y": y, "mask": mask}, claims)


def custom(random, shape):
    v, w = awkward(random, "u32", *shape), awkward(random, "f32", *shape)
    both = "reduce((v, w), (a, b) => (a[0] ^ b[0], maximum(a[1], b[1])), (0, -inf), axis=1)"
    extremes = "(a, b) => (maximum(a[0], b[0]), minimum(a[1], b[1]))"
    mixed = f"reduce((w, bf16(w)), {extremes}, (-inf, inf), axis=0)"
    claims = [
        equals(both, np.bitwise_xor.reduce(v, 1), w.max(1)),
        equals("reduce(w, minimum, inf)", w.min()),
        equals(mixed, w.max(0), w.min(0)),
        equals("prod(v | 1, axis=1)", (v | 1).prod(1, dtype=np.uint32)),
    ]
    return case("custom_reduce", {"v": v, "w": w}, claims)


def library_faults(random):
    """Shapes at which the vector library under XLA's CPU backend has given wrong answers."""
    x, w = tame(random, "f32", 32769, 3), tame(random, "f32", 3, 2)
    deep = tame(random, "f32", 2, 3, 4, 2, 5, 4, 6)
    claims = [
        equals("sum(x @ w, axis=1)", (x @ w).sum(1)),
        equals("sum(deep * deep[:, :1], axis=(1, 6))", (deep * deep[:, :1]).sum((1, 6))),
    ]
    return case("library_faults", {"x": x, "w": w, "deep": deep}, claims)


def scans(random, dtype, shape, axis):
    x = awkward(random, dtype, *shape)
    a, backwards = widened(x), np.flip(widened(x), axis)
    signs = np.where(a < 1, 1, -1).cumprod(axis)
    reverse_sum = np.flip(backwards.cumsum(axis), axis)
    claims = [
        equals(f"cumsum(x, {axis})", accumulated(a.cumsum(axis), dtype), dtype=dtype),
        equals(f"cumsum(x, {axis}, reverse=true)", accumulated(reverse_sum, dtype), dtype=dtype),
        equals(f"cummax(x, {axis})", np.maximum.accumulate(a, axis)),
        equals(f"cumprod(where(x < 1, 1, -1), {axis})", signs),
    ]
    return case("scan", {"x": x}, claims)


def fitted(rows, size, fill):
    kept = rows[:size]
    widths = [(0, size - len(kept))] + [(0, 0)] * (rows.ndim - 1)
    return np.pad(kept, widths, constant_values=fill), len(rows)


def compaction(random, dtype, shape, share, size):
    x = awkward(random, dtype, *shape)
    x[random.random(shape) >= share] = 0
    rows, keep = awkward(random, dtype, *shape), random.random(shape[0]) < share
    kept = rows[keep][:size]
    claims = [
        equals(f"argwhere(x, size={size}, fill=-1)", *fitted(np.argwhere(widened(x)), size, -1)),
        equals(f"filter(rows, keep, size={size}, fill=1)", *fitted(rows[keep], size, 1)),
        equals(f"truncate(filter(rows, keep, size={size})[0], sum(keep))", kept),
    ]
    return case("compact", {"x": x, "rows": rows, "keep": keep}, claims)


def cases(random):
    yield reductions(random, "f32", (9, 4099), 1)
    yield reductions(random, "f32", (4096, 7), 0)
    yield reductions(random, "f64", (67, 9, 11), (0, -1))
    yield reductions(random, "bf16", (8, 1031), -1)
    yield reductions(random, "i32", (5, 4099), 1)
    yield reductions(random, "u8", (1031, 5), 0)
    yield custom(random, (9, 4099))
    yield library_faults(random)
    yield scans(random, "i32", (4099,), 0)
    yield scans(random, "f32", (7, 1031), 1)
    yield scans(random, "i8", (67, 5), 0)
    yield compaction(random, "f32", (4099, 3), 0.5, 4099)
    yield compaction(random, "i16", (50021,), 0.002, 128)
    yield troubling_iree(compaction(random, "u8", (8191,), 0.3, 16))
