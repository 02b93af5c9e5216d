"""Workloads away from the benchmark's shapes: odd lengths, other k, batches, axes and types."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from . import checks
from .workload import Input, Workload, flags, values

LENGTHS = (61, 1021, 4099, 50257, 151936, 1000003)
ELEMENTS = (2**17, 2**22)
"""Each length is batched up to about these totals."""


@dataclass(frozen=True)
class Point:
    operation: str
    batch: int
    n: int
    k: int = 0
    axis: int = 1
    dtype: str = "f32"

    @property
    def shape(self) -> tuple[int, int]:
        return (self.batch, self.n) if self.axis == 1 else (self.n, self.batch)

    @property
    def name(self) -> str:
        k = f"_k{self.k}" if self.k else ""
        return f"{self.operation}_{self.dtype}_{self.shape[0]}x{self.shape[1]}_axis{self.axis}{k}"

    def source(self) -> str:
        if self.operation == "argwhere":
            arguments = f"size={self.k}"
        else:
            arguments = f"{self.k}, axis={self.axis}" if self.k else f"axis={self.axis}"
        parameter = f"x: {self.dtype}{list(self.shape)}"
        return f"op {self.name}({parameter}) = {self.operation}(x, {arguments})\n"

    def workload(self) -> Workload:
        peer, check = self.peer_and_check()
        return Workload(self.name, self.name, [self.input()], peer, check, goal=0.8)

    def input(self) -> Input:
        if self.dtype == "bool":
            return flags(*self.shape, share=self.k / (2 * self.batch * self.n))
        return values(*self.shape, dtype=self.dtype)

    def peer_and_check(self) -> tuple[Callable[..., Any], checks.Check]:
        k, axis = self.k, self.axis
        match self.operation:
            case "top_k":
                return lambda x: lax.top_k(x, k, axis=axis), checks.exact_selection(k, axis=axis)
            case "approx_top_k":
                check = checks.approximate_selection(k, axis=axis)
                return lambda x: lax.approx_max_k(x, k, axis), check
            case "argwhere":
                return lambda x: jnp.argwhere(x, size=k), checks.padded_argwhere(k)
            case "argsort":
                check = checks.like_numpy(lambda x: [x.argsort(axis, stable=True)])
                return lambda x: x.argsort(axis), check
            case name:
                check = checks.like_numpy(lambda x: [getattr(np, name)(x, axis)])
                return lambda x: getattr(jnp, name)(x, axis), check


def variations(point: Point) -> Iterator[Point]:
    """The point, and at two of the lengths the same along the leading axis and in other types."""
    yield point
    if point.n in (1021, 50257):
        yield replace(point, axis=0)
        yield from (replace(point, dtype=dtype) for dtype in ("bf16", "i32"))


def points() -> list[Point]:
    found: list[Point] = []
    for n, elements in product(LENGTHS, ELEMENTS):
        batch = max(1, elements // n)
        for operation in ("top_k", "approx_top_k"):
            found += (Point(operation, batch, n, k) for k in (1, 5, 256, 4000) if k < n)
            found += variations(Point(operation, batch, n, k=40))
        for operation in ("argmax", "cumsum", "sum", "max"):
            found += variations(Point(operation, batch, n))
        if elements == ELEMENTS[0]:
            found += variations(Point("argsort", batch, n))
        for share in (1, 256):
            found.append(Point("argwhere", batch, n, k=batch * n // share, dtype="bool"))
    # JAX approximates floats only.
    return [p for p in found if (p.operation, p.dtype) != ("approx_top_k", "i32")]
