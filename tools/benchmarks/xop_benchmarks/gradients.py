"""The benchmark's derivatives. Each peer is `jax.grad` of the program that a user would write."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
from xop.arrays import Array

from .programs import LOSS_INPUTS, attention, cross_entropy, ids
from .workload import Input, Workload, values


def partition_gradient(x: Any, w: Any) -> Any:
    return jax.grad(lambda x, w: jax.nn.logsumexp(x @ w.T, axis=1).mean(), (0, 1))(x, w)


def odd_partition_gradient(x: Any, w: Any) -> Any:
    return partition_gradient(x, w)


def cross_entropy_gradient(labels: Any, x: Any, w: Any) -> Any:
    return jax.grad(lambda x, w: cross_entropy(labels, x, w).mean(), (0, 1))(x, w)


def attention_gradient(q: Any, k: Any, v: Any) -> Any:
    return jax.grad(lambda q, k, v: (attention(q, k, v) ** 2).sum(), (0, 1, 2))(q, k, v)


def classifier_loss(weights: Sequence[Any], x: Any, labels: Any) -> Any:
    w1, b1, w2, b2, w3, b3 = weights
    logits = jax.nn.relu(jax.nn.relu(x @ w1 / 28 + b1) @ w2 / 16 + b2) @ w3 / 16 + b3
    return -jax.nn.log_softmax(logits)[np.arange(len(labels)), labels].mean()


def training_step(labels: Any, *rest: Any) -> Any:
    *weights, x = rest
    slopes = jax.grad(classifier_loss)(weights, x, labels)
    return [w - 0.1 * slope for w, slope in zip(weights, slopes, strict=True)]


def derivative(
    title: str, inputs: Sequence[Input], peer: Callable[..., Any], goal: float | None
) -> Workload:
    def check(inputs: Sequence[Array], results: Sequence[Array]) -> None:
        """Against the peer, where that is a number: a zero cotangent stops a NaN only in xop."""
        for actual, given in zip(results, jax.jit(peer)(*inputs), strict=True):
            expected = np.asarray(given)
            known = ~np.isnan(expected)
            scale = np.abs(expected[known]).max(initial=0)
            np.testing.assert_allclose(actual[known], expected[known], 1e-3, 1e-4 * scale)

    return Workload(peer.__name__, title, inputs, peer, check, goal)


LAYERS = [
    each for n, m in [(784, 256), (256, 256), (256, 10)] for each in (values(n, m), values(m))
]

GRADIENTS = [
    derivative("gradient of the `logsumexp` loss", LOSS_INPUTS, partition_gradient, 1.5),
    derivative(
        "the same, 509×128 against 50257",
        [values(509, 128), values(50257, 128)],
        odd_partition_gradient,
        None,
    ),
    derivative(
        "gradient of the cross-entropy",
        [ids(512, below=65536), *LOSS_INPUTS],
        cross_entropy_gradient,
        None,
    ),
    derivative("gradient of causal attention", [values(8, 2048, 64)] * 3, attention_gradient, 1.5),
    derivative(
        "training step of an MLP, 784-256-256-10, batch 256",
        [ids(256, below=10), *LAYERS, values(256, 784)],
        training_step,
        1,
    ),
]
