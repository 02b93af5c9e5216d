"""Sorts, top-k and argmax."""

import numpy as np
from jaxlib import _jax

from .case import Claim, case, equals, troubling_iree, widened
from .data import awkward, distinct


def order(x, axis=-1, descending=False):
    """The stable order in which NaN is greatest. `unique` takes NaNs as one, and zeros too."""
    ranks = np.unique(widened(x), return_inverse=True)[1].reshape(x.shape)
    return np.argsort(-ranks if descending else ranks, axis, stable=True)


def top_k(x, k, axis=-1, largest=True):
    indices = order(x, axis, largest).take(range(k), axis)
    return np.take_along_axis(x, indices, axis), indices


def exact_claims(x, k, axis):
    wide = widened(x)
    return [
        equals(f"top_k(x, {k}, axis={axis})", *top_k(x, k, axis)),
        equals(f"top_k(x, {k}, axis={axis}, largest=false)", *top_k(x, k, axis, largest=False)),
        equals(f"argmax(x, axis={axis})", wide.argmax(axis)),
        equals(f"argmin(x, axis={axis})", wide.argmin(axis)),
    ]


def exact(random, dtype, shape, axis, k):
    x = awkward(random, dtype, *shape)
    flat = equals("argmax(x)", widened(x).argmax())
    return case("top_k", {"x": x}, [*exact_claims(x, k, axis), flat])


def mostly_filler(random, n, k):
    """Rows of the values that padding might be mistaken for."""
    x = np.repeat(np.float32([[-np.inf], [np.inf], [np.nan], [-0.0]]), n, axis=1)
    x[:, random.integers(n, size=3)] = [0, 1e-42, -1e-42]
    # Only top-k promises to order subnormals, so argmax is left out.
    return case("filler", {"x": x}, exact_claims(x, k, 1)[:2])


def sorts(random, dtype, shape, axis):
    x = awkward(random, dtype, *shape)
    up, down = order(x, axis), order(x, axis, descending=True)
    start, end = (", ".join([":"] * axis + [part]) for part in (":5", "-5:"))
    claims = [
        equals(f"sort(x, axis={axis})", np.take_along_axis(x, up, axis)),
        equals(f"argsort(x, axis={axis}, descending=true)", down),
    ]
    sliced = [
        equals(f"argsort(y, axis={axis})[{start}]", up.take(range(5), axis)),
        equals(f"argsort(z, axis={axis})[{end}]", up.take(range(-5, 0), axis)),
    ]
    return case("sort", {"x": x, "y": x, "z": x}, claims + sliced)


def candidate_count(n, rank, k, recall):
    xla_count = _jax.approx_top_k_reduction_output_size(n, rank, k, recall, False)[0]
    return min(n, max(k, xla_count))


def approximates(expression, x, k, axis=-1, largest=True, recall=0.95, count=None):
    """Values and distinct indices that hold enough of the top k; best first unless `count`."""
    rows = np.moveaxis(widened(x), axis, -1)

    def check(values, indices):
        values, indices = np.moveaxis(values, axis, -1), np.moveaxis(indices, axis, -1)
        assert indices.shape == (*rows.shape[:-1], count or k), indices.shape
        assert ((indices >= 0) & (indices < rows.shape[-1])).all(), "an index is out of range"
        assert (np.diff(np.sort(indices)) > 0).all(), "an index repeats"
        np.testing.assert_array_equal(values, np.take_along_axis(rows, indices, -1))
        if count is None:
            np.testing.assert_array_equal(values, top_k(values, k, largest=largest)[0])
        best = top_k(rows, k, largest=largest)[1]
        found = (best[..., :, None] == indices[..., None, :]).any(-1).mean()
        # Recall is promised in expectation, so allow four standard errors.
        assert found >= recall - 4 * np.sqrt(recall * (1 - recall) / best.size), f"recall {found}"

    return Claim(expression, 2, check)


def approximate(random, dtype, shape, axis, k, recall):
    x = distinct(random, dtype, *shape)
    if dtype[0] == "f":
        x.flat[random.integers(x.size, size=3)] = [-np.nan, np.inf, -np.inf]
    call = f"approx_top_k(X, {k}, axis={axis}, recall={recall}"
    of_x, of_y = call.replace("X", "x"), call.replace("X", "y")
    ascending = np.sort(x, axis)
    count = candidate_count(shape[axis], len(shape), k, recall)
    claims = [
        approximates(of_x + ")", x, k, axis, recall=recall),
        approximates(of_x + ", largest=false)", x, k, axis, False, recall),
        approximates(of_x + ", aggregate=false)", x, k, axis, recall=recall, count=count),
        approximates(of_y + ")", ascending, k, axis, recall=recall),
    ]
    return case("approx", {"x": x, "y": ascending}, claims)


def approximate_by(random, rows, n, k):
    """Orders by a pair, of which neither part decides alone."""
    rank = distinct(random, "i32", rows, n)
    inputs = {"high": (rank // 7).astype(np.float32), "low": (rank % 7).astype(np.uint8)}
    call = (
        f"approx_top_k_by((high, low, broadcast_to(arange({n}), low.shape)), {k}, better, "
        "(-inf, 0, -1), recall=0.9)"
    )
    pairs = approximates(call, rank, k, recall=0.9).check
    claim = Claim(call, 3, lambda high, low, ids: pairs(high.astype(np.int32) * 7 + low, ids))
    better = "def better(a, b) = a[0] > b[0] or (a[0] == b[0] and a[1] > b[1])"
    return case("approx_by", inputs, [claim], better)


def cases(random):
    yield exact(random, "f32", (5, 4099), 1, 17)
    yield exact(random, "f32", (50257,), 0, 40)
    yield exact(random, "f32", (8192, 3), 0, 1)
    yield exact(random, "f32", (67, 13), 1, 13)
    yield exact(random, "bf16", (2, 8191, 2), 1, 50)
    yield exact(random, "f16", (3, 4096), 1, 3)
    yield exact(random, "f64", (3, 4099), 1, 9)
    yield exact(random, "i32", (3, 10007), 1, 100)
    yield exact(random, "u32", (4099, 2), 0, 8)
    yield exact(random, "i8", (2, 4111), 1, 30)
    yield exact(random, "u64", (2, 4099), 1, 5)
    yield exact(random, "bool", (2, 4099), 1, 4)
    yield mostly_filler(random, 4099, 20)
    yield troubling_iree(sorts(random, "f32", (10007,), 0))
    yield sorts(random, "bf16", (131, 3), 0)
    yield sorts(random, "u16", (2, 257), 1)
    yield approximate(random, "f32", (8, 8191), 1, 24, 0.9)
    yield approximate(random, "i32", (4099, 5), 0, 1, 0.95)
    yield approximate(random, "f64", (50021,), 0, 300, 0.8)
    yield approximate_by(random, 6, 4099, 20)
