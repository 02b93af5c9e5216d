"""One module at several batch sizes, and one op over several devices."""

import numpy as np
from scipy import special

from .case import Case, Trial, equals, source_of, widened
from .data import awkward, distinct, tame
from .selection import approximates, exact_claims, top_k

BATCH_SIZES = (1, 3, 8)


def dynamic(name, trial_of, batched, prelude=""):
    trials = [trial_of(batch) for batch in BATCH_SIZES]
    source = source_of(trials[0], prelude, dict.fromkeys(batched, "B"))
    return Case(f"dynamic-{name}", source, trials, dynamic=["B"], troubles_iree=True)


def batched_selection(random, batch):
    x, y = awkward(random, "f32", batch, 4099), distinct(random, "f32", batch, 4099)
    claims = [*exact_claims(x, 9, 1), approximates("approx_top_k(y, 20)", y, 20)]
    return Trial({"x": x, "y": y}, claims)


def batched_arithmetic(random, batch):
    x, w = tame(random, "f32", batch, 6, 10), tame(random, "f32", 10, 4)
    ids = random.integers(0, 10, batch).astype(np.int32)
    claims = [
        equals("softmax(x @ w + w[0])", special.softmax(widened(x @ w + w[0]), -1), dtype="f32"),
        equals("mean(x, axis=0)", x.mean(0), dtype="f32"),
        equals("var(x, axis=(1, 2))", widened(x).var((1, 2)), dtype="f32"),
        equals("reshape(x, (B * 3, 20))[:, 1::2]", x.reshape(batch * 3, 20)[:, 1::2]),
        equals("cumsum(x, 2)", x.cumsum(2)),
        equals("w[ids]", w[ids]),
        equals("x[arange(B), 0, ids]", x[np.arange(batch), 0, ids]),
        equals("concat((x, x * 2))", np.concatenate((x, x * 2))),
    ]
    return Trial({"x": x, "w": w, "ids": ids}, claims)


def batched_movement(random, batch):
    """The forms that IREE compiles only when they are spelt another way."""
    x, kernel = tame(random, "u8", batch, 8, 4) * 25, tame(random, "u8", 1, 2, 4)
    column = np.asarray(2, np.int32)
    updated = x.copy()
    updated[:, column] = 7
    halves = zip(np.split(x.astype(int), 2, 2), np.split(kernel[0], 2, 1), strict=True)
    claims = [
        equals("updated(x, column)", updated),
        equals("x[:, column], x[:, i32([5, 1])]", x[:, column], x[:, [5, 1]]),
        equals("x @ kernel[0, 0]", x.astype(int) @ kernel[0, 0]),
        equals("conv(x, kernel, groups=2)", np.concatenate([a @ b for a, b in halves], 2)),
        equals("max_pool(x, 2)", x.reshape(batch, 4, 2, 4).max(2)),
    ]
    return Trial({"x": x, "kernel": kernel, "column": column}, claims)


def sharded(random, devices):
    """Of sorted data, one device holds all the winners."""
    x = awkward(random, "f32", devices * 1031, 3)
    ascending = np.sort(distinct(random, "f32", devices * 1031, 3), 0)
    claims = [
        *exact_claims(x, 12, 0),
        approximates("approx_top_k(ascending, 30, axis=0)", ascending, 30, axis=0),
        equals("max(x, axis=0)", x.max(0)),
        equals("sum(x, axis=0)", x.sum(0)),
        equals("cumsum(i32(x > 0), 0)", (x > 0).cumsum(0)),
    ]
    trial = Trial({"x": x, "ascending": ascending}, claims)
    split = dict.fromkeys(trial.inputs, f"{len(x)} over chips")
    return Case(f"sharded-{devices}", source_of(trial, f"mesh chips = {devices}", split), [trial])


def sharded_state(random):
    """Two groups of devices, and an `inout` parameter whose result stays split."""
    w, x = tame(random, "f32", 6, 1032), tame(random, "f32", 6, 1032)
    source = """
mesh rows = 2
mesh columns = 4
op f(inout w: f32[6 over rows, 1032 over columns], x: f32[6, 1032 over columns]) {
  w += x
  return top_k(w, 5), sum(w, axis=0)
}"""
    claim = equals("the results", *top_k(w + x, 5), (w + x).sum(0), w + x)
    return Case("sharded-state", source, [Trial({"w": w, "x": x}, [claim])])


def sharded_nans():
    """Each device holds the NaN of one column, and XLA's all-reduce of a maximum can lose it."""
    x = np.where(np.eye(4, 5), np.nan, 1).astype(np.float32)
    claims = [
        equals("max(x, axis=0), min(x, axis=0)", x.max(0), x.min(0)),
        equals("segment_max(x, ids, 1), segment_min(x, ids, 1)", [x.max(0)], [x.min(0)]),
    ]
    trial = Trial({"x": x, "ids": np.zeros(4, np.int32)}, claims)
    split = dict.fromkeys(trial.inputs, "4 over chips")
    return Case("sharded-nans", source_of(trial, "mesh chips = 4", split), [trial])


def cases(random):
    yield dynamic("selection", lambda batch: batched_selection(random, batch), ["x", "y"])
    yield dynamic("arithmetic", lambda batch: batched_arithmetic(random, batch), ["x", "ids"])
    updated = "def updated(x, column) { x[:, column] = 7; return x }"
    yield dynamic("movement", lambda batch: batched_movement(random, batch), ["x"], updated)
    yield from (sharded(random, devices) for devices in (2, 4, 8))
    yield sharded_state(random)
    yield sharded_nans()
