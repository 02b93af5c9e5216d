"""Exports JAX programs, and judges on XLA what `xop opt` has made of them.

`write FOLDER` writes NAME.mlir, and prints what `explain` must say of each. `check FOLDER` runs
each NAME.opt.mlir beside its NAME.mlir, and prints the differences.
"""

import json
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from xop import modules
from xop.arrays import DTYPES, mlir_element_type
from xop_backends import xla

BY_MLIR_NAME = {mlir_element_type(dtype): dtype for dtype in DTYPES.values()}
SPECIAL = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0]


def of(*shape, dtype=np.float32):
    return jax.ShapeDtypeStruct(shape, dtype)


def ends(x):
    order = jnp.argsort(x, descending=True)
    return jnp.take_along_axis(x, order, 1)[:, :5], jnp.sort(x[::-1])[:, -3:]


def top_p(x):
    ordered = jnp.sort(x, descending=True)
    shares = jax.nn.softmax(ordered)
    return jnp.where(jnp.cumsum(shares, 1) - shares < 0.9, ordered, jnp.inf).min(1)


def attention(q):
    return jax.nn.dot_product_attention(q, q, jnp.ones_like(q).cumsum(1), is_causal=True)


def loss(x, w, labels):
    return jax.nn.log_softmax(x @ w.T)[jnp.arange(len(labels)), labels].mean()


def partition(x, w):
    rows, pull_back = jax.vjp(lambda x, w: jax.nn.logsumexp(x @ w.T, 1), x, w)
    return rows, *pull_back(jnp.ones_like(rows))


ROWS = of(6, 12000)
QUERIES, TABLE = of(64, 4), of(65536, 4)
IDS = of(64, dtype=np.int32)

# What `explain` says, whether results may be rounded otherwise, the program and its inputs.
PROGRAMS = {
    "top_k": ("exact top 7", False, lambda x: lax.top_k(x, 7), ROWS),
    "top_k_bf16": ("exact top 7", False, lambda x: lax.top_k(x, 7), of(6, 900, dtype=jnp.bfloat16)),
    "search": ("tiles", False, lambda q, db: lax.top_k(q @ db.T + 0.5, 3)[0] > 2, QUERIES, TABLE),
    "ends": ("this is a top-k", False, ends, ROWS),
    "ordered": ("this is a top-k", False, lambda x: x.T[jnp.argsort(-x[0])][:5], ROWS),
    "pairs": ("sort by one key", False, lambda k, v: lax.sort((k, v), 0), of(50, 3), of(50, 3)),
    "argmax": ("an argmax", False, lambda x: (x.argmax(1), x.argmin(0), (x > 1).argmax()), ROWS),
    "scans": ("a scan", True, lambda x: (x.cumsum(1), lax.cummin(x, 0, True)), of(6, 70)),
    "nonzero": (
        "a nonzero",
        False,
        lambda x: jnp.nonzero(x > 1, size=99, fill_value=-1),
        of(9, 40),
    ),
    "argwhere": ("a nonzero", False, lambda x: jnp.argwhere(x > 1, size=900), of(3000)),
    "median": ("bisection", True, lambda x: jnp.median(x, 1), ROWS),
    "quantiles": ("bisection", True, lambda x: jnp.quantile(x, jnp.array([0.1, 0.7]), 1), ROWS),
    "nanmedian": ("bisection", True, lambda x: jnp.nanmedian(x, 1), ROWS),
    "top_p": ("bisection", True, top_p, ROWS),
    "softmax": ("a softmax", True, lambda x: jax.nn.softmax(x, where=x < 2), of(6, 70)),
    "logsumexp": ("a logsumexp", True, lambda x: jax.nn.logsumexp(x, 1, keepdims=True), ROWS),
    "attention": ("tiles", True, attention, of(1, 1024, 4, 2)),
    "loss": ("tiles", True, loss, QUERIES, TABLE, IDS),
    "gradient": ("tiles", True, jax.grad(loss, (0, 1)), QUERIES, TABLE, IDS),
    "partition": ("tiles", True, partition, QUERIES, TABLE),
    "one_hot": ("segment sum", True, lambda i, x: jax.nn.one_hot(i, 9000).T @ x, IDS, QUERIES),
    "take": (
        "tiles",
        True,
        lambda x, i: jnp.take(x, i, 0).sum(1),
        of(5, 64),
        of(1024, 64, dtype=np.int32),
    ),
}


def hard_input(random, shape, dtype, share):
    """Few distinct numbers, so that many tie, and a share of special ones."""
    numbers = random.integers(-8, 9, shape)
    if not jnp.issubdtype(dtype, jnp.floating):
        return (numbers > 3 if dtype == np.bool_ else numbers).astype(dtype)
    special = random.choice(SPECIAL, shape)
    return np.where(random.random(shape) < share, special, numbers / 4).astype(dtype)


def differences(name, rounds, before, after):
    parsed = [modules.parse(text) for text in (before, after)]
    inputs = modules.main_function(parsed[0]).type.inputs
    written, raised = map(xla.Executable, parsed)
    random = np.random.default_rng(0)
    for share in 0, 2e-4, 0.02, 0.9:
        arrays = [
            hard_input(random, t.shape, BY_MLIR_NAME[str(t.element_type)], share) for t in inputs
        ]
        for pair in zip(written.run(arrays), raised.run(arrays), strict=True):
            expected, actual = (result.astype(np.float64) for result in pair)
            tolerance = 1e-4 if rounds else 0
            same = np.isclose(actual, expected, tolerance, tolerance, equal_nan=True)
            if not rounds:
                same &= np.isnan(expected) | (np.signbit(actual) == np.signbit(expected))
            if not same.all():
                yield f"{name}, {share} special: {actual[~same][:5]} for {expected[~same][:5]}"


def write(folder):
    for name, (_, _, program, *inputs) in PROGRAMS.items():
        with jax.enable_x64(False):
            (folder / f"{name}.mlir").write_text(jax.jit(program).lower(*inputs).as_text())
    return {name: said for name, (said, *_) in PROGRAMS.items()}


def check(folder):
    found = []
    for path in sorted(folder.glob("*.opt.mlir")):
        name = path.name.removesuffix(".opt.mlir")
        before = (folder / f"{name}.mlir").read_text()
        rounds = PROGRAMS[name][1] if name in PROGRAMS else "stablehlo.exponential" in before
        found += differences(name, rounds, before, path.read_text())
    return found


xla.client()
print(json.dumps({"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))))
