"""Tiles, padding, indexing and control flow."""

import numpy as np

from .case import case, equals, troubling_iree, widened
from .data import awkward, tame


def tiles(random, dtype, shape, splits, paddings):
    x = awkward(random, dtype, *shape)
    parts = [np.pad(x, [(0, padding) for padding in paddings])]
    for axis, count in enumerate(splits):
        parts = [piece for part in parts for piece in np.split(part, count, axis)]
    split = f"split_nd(x, {splits}, {paddings})"
    claims = [
        equals(split, *parts),
        equals(f"concat_nd([t + t for t in {split}], {splits}, {paddings})", x + x),
        equals(f"[max(t) for t in {split}]", *(widened(part).max() for part in parts)),
    ]
    return case("tiles", {"x": x}, claims)


def pads(random, n):
    x = awkward(random, "f32", 9, n)
    padded = np.pad(widened(x), ((1, 2), (3, 5)), constant_values=2)
    spread = np.full((17, n), 7.0)
    spread[::2] = x
    call = "pad(x, [(1, 2), (3, 5)], 2)"
    claims = [
        equals(f"sum({call}, axis=1)", padded.sum(1)),
        equals(f"min({call}.T, axis=0)", padded.min(1)),
        equals(f"({call} * 3)[::2, 2::3]", padded[::2, 2::3] * 3),
        equals(f"pad({call}, (-2, 1))", np.pad(padded[2:, 2:], (0, 1))),
        equals("pad(x, [(-1, 0, 1), (0, -2, 0)], 7)", spread[1:, :-2]),
        equals("roll(x, 5, axis=1)[::-1, ::-7]", np.roll(x, 5, 1)[::-1, ::-7]),
    ]
    return case("pads", {"x": x}, claims)


def indexing(random, dtype, n):
    x, updates = awkward(random, dtype, n, 3), tame(random, dtype, 300, 3)
    ids = random.integers(-n - 40, n + 40, 300).astype(np.int32)
    ids[:4] = [-(2**31), 2**31 - 1, 5, 5]
    wrapped = np.where(ids < 0, ids.astype(np.int64) + n, ids)
    read, written = wrapped.clip(0, n - 1), (wrapped >= 0) & (wrapped < n)
    added, replaced = x.copy(), x.copy()
    np.add.at(added, wrapped[written], updates[written])
    replaced[wrapped[written], 1] = 7
    segments = ids % 23 - 3
    members = segments == np.arange(17)[:, None]
    table = np.sort(x[:, 0])
    claims = [
        equals("x[ids]", x[read]),
        equals("x[ids, ids % 3]", x[read, ids % 3]),
        equals("x[u8(ids)]", x[ids.astype(np.uint8)]),
        equals("added(x, ids, updates)", added),
        equals("replaced(x, ids)", replaced),
        equals("x", x),
        equals("dynamic_slice(x, (ids[1], 0), (4, 2))", x[-4:, :2]),
        equals("segment_sum(updates, ids % 23 - 3, 17)", members @ widened(updates)),
        equals("bincount(ids % 23 - 3, 17)", members.sum(1)),
        equals("searchsorted(table, x[:, 1])", np.searchsorted(table, x[:, 1])),
    ]
    prelude = """
def added(x, ids, updates) { x[ids] += updates; return x }
def replaced(x, ids) { x[ids, 1] = 7; return x }"""
    return case("index", {"x": x, "ids": ids, "updates": updates, "table": table}, claims, prelude)


def control_flow(random):
    x = tame(random, "f32", 5, 4099)
    x[3, -1] = np.nan
    rest, rounds = x[0].copy(), 0
    while rest.max() > 4:
        rest[rest.argmax()] = 0
        rounds += 1
    running = np.maximum.accumulate(x, 0)
    prelude = """
def drain(row) {
  rounds = 0
  while max(row) > 4 { row[argmax(row)] = 0; rounds += 1 }
  return row, rounds
}
def step(best, row) = maximum(best, row), max(maximum(best, row))"""
    claims = [
        equals("drain(x[0])", rest, rounds),
        equals("scan(step, x[0], x)", running[-1], running.max(1)),
        equals("x[1] if isnan(max(x)) else x[2]", x[1]),
    ]
    return case("control", {"x": x}, claims, prelude)


def cases(random):
    yield tiles(random, "f32", (4099, 5), (3, 2), (2, 1))
    yield tiles(random, "u16", (3, 2, 7), (2, 1, 2), (5, 0, 1))
    yield pads(random, 4099)
    yield indexing(random, "f32", 4099)
    yield troubling_iree(indexing(random, "u32", 257))
    yield control_flow(random)
