"""Prints random approximate top-k requests, each with jaxlib's count of its candidates."""

import numpy as np
from jaxlib import _jax

random = np.random.default_rng(0)
for _ in range(20_000):
    # Rounding goes wrong beside powers of two, if anywhere.
    n = int(2 ** random.uniform(0, 31) if random.random() < 0.6 else 2 ** random.integers(2, 31))
    n = max(1, n + int(random.integers(-2, 3)))
    k = int(min(n, 2 ** random.uniform(0, 14)))
    rank = int(random.integers(1, 4))
    recall = float(random.choice([0.5, 0.9, 0.95, 0.99, 1.0, random.uniform(0.01, 1)]))
    total = n * int(random.choice([1, 1, 2, 7, 256]))
    count = _jax.approx_top_k_reduction_output_size(n, rank, k, recall, False, total)[0]
    print(n, rank, k, recall, total, count)
