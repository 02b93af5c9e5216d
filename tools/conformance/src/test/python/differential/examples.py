"""The programs in testdata/examples, against NumPy versions written the plain way, with loops."""

from pathlib import Path

import numpy as np
from scipy import special

from .case import Case, Claim, Trial, equals
from .selection import top_k

EXAMPLES = Path(__file__).resolve().parents[6] / "testdata" / "examples"


def example(file, inputs, claim, op=None, large=False, **defines):
    source = (EXAMPLES / f"{file}.xop").read_text(encoding="utf-8")
    trial = Trial({name: np.asarray(value) for name, value in inputs.items()}, [claim])
    name = f"example-{file}{'-large' if large else ''}"
    return Case(name, source, [trial], op or file, defines, large=large)


def near(*expected, scale=5.0):
    return equals("the results", *expected, dtype="f32", scale=scale)


def normal(random, *shape):
    return random.standard_normal(shape, np.float32)


def search(random, b, n, d, large=False):
    queries, db = normal(random, b, d), normal(random, n, d)
    scores = queries / np.linalg.norm(queries, axis=1, keepdims=True) @ db.T

    def check(values, ids):
        np.testing.assert_allclose(values, np.take_along_axis(scores, ids, 1), 1e-4)
        assert (np.diff(values) <= 0).all(), "the values are not best first"
        best = np.argpartition(-scores, 100)[:, :100]
        recall = np.mean([len({*found} & {*true}) for found, true in zip(ids, best, strict=True)])
        # Few queries measure recall too roughly to hold them to the target itself.
        assert recall >= (95 if large else 91), f"recall is {recall}%"

    inputs = {"queries": queries, "db": db}
    return example("search", inputs, Claim("search", 2, check), large=large, B=b, N=n, D=d)


def filtered_search(random, b=5, n=4099, d=16, k=20):
    queries, db = (random.integers(-128, 128, (rows, d), np.int8) for rows in (b, n))
    scales = random.random(n, np.float32)
    tags = random.integers(0, 1024, n, np.uint32)
    wanted = np.uint32([0, 1, 6, 511, 1024])
    values, ids = np.full((b, k), -np.inf), np.full((b, k), -1)
    for row in range(b):
        allowed = np.flatnonzero(tags & wanted[row] == wanted[row])
        scores = np.float32(db[allowed].astype(int) @ queries[row]) * scales[allowed]
        best, places = top_k(scores, min(k, len(allowed)))
        values[row, : len(best)], ids[row, : len(best)] = best, allowed[places]
    inputs = {"queries": queries, "wanted": wanted, "db": db, "scales": scales, "tags": tags}
    return example("filtered_search", inputs, near(values, ids), B=b, N=n, D=d, K=k)


def sampling(random, b=2000, v=37, k=8):
    """Every row is the same, so the tokens drawn show the distribution."""
    logits = normal(random, v)
    history = np.int32([logits.argmax(), logits.argmin(), logits.argmax()])
    penalised = logits.astype(np.float64)
    for token in set(history):
        penalised[token] *= 1 / 1.5 if logits[token] > 0 else 1.5
    best = np.argsort(-penalised)[:k]
    expected = np.zeros(v)
    for token, probability in zip(best, special.softmax(penalised[best] / 0.7), strict=True):
        if expected.sum() < 0.8:
            expected[token] = probability
    expected /= expected.sum()

    def check(tokens):
        error = abs(np.bincount(tokens, minlength=v) / b - expected)
        assert (error <= 5 * np.sqrt(expected * (1 - expected) / b)).all(), f"off by {error}"

    inputs = {"logits": np.tile(logits, (b, 1)), "history": np.tile(history, (b, 1))}
    inputs |= {"penalty": 1.5, "temperature": 0.7, "top_p": 0.8, "seed": random.integers(2**32)}
    return example("sampling", inputs, Claim("tokens", 1, check), "sample", B=b, V=v, H=3, K=k)


def moe(random, t=67, d=8, e=5, capacity=24):
    x, router, experts = normal(random, t, d), normal(random, d, e), normal(random, e, d, d)
    y, load = np.zeros((t, d)), np.zeros(e, int)
    for token in range(t):
        logits, chosen = top_k(x[token] @ router, 2)
        for gate, expert in zip(special.softmax(logits), chosen, strict=True):
            load[expert] += 1
            if load[expert] <= capacity:
                y[token] += gate * np.maximum(x[token] @ experts[expert], 0)
    inputs = {"x": x, "router": router, "experts": experts}
    claim = near(y, np.maximum(load - capacity, 0).sum())
    return example("moe", inputs, claim, T=t, D=d, E=e, CAPACITY=capacity)


def nms(random, n=257, most=30):
    corners = random.integers(0, 30, (n, 2))
    boxes = np.hstack([corners, corners + random.integers(8, 20, (n, 2))])
    cells = [{(x, y) for x in range(x0, x1) for y in range(y0, y1)} for x0, y0, x1, y1 in boxes]
    scores, kept = random.random(n, np.float32), []
    for box in np.argsort(-scores):
        if all(4 * len(cells[box] & cells[k]) <= len(cells[box] | cells[k]) for k in kept):
            kept.append(box)
    claim = near([*kept, *[-1] * most][:most], min(len(kept), most))
    inputs = {"boxes": boxes, "scores": scores, "threshold": 0.25}
    return example("nms", inputs, claim, N=n, MAX_BOXES=most)


def kmeans(random, n=301, d=3, k=4):
    points = normal(random, n, d) + 6 * np.eye(k, d, dtype=np.float32)[random.integers(k, size=n)]
    centres, history = points[:k].astype(np.float64), []
    while True:
        history.append([np.linalg.norm(centres - point, axis=1).argmin() for point in points])
        if len(history) > 1 and history[-1] == history[-2]:
            break
        for cluster in set(history[-1]):
            centres[cluster] = points[np.equal(history[-1], cluster)].mean(0, np.float64)
    claim = near(centres, history[-1], len(history) - 1)
    return example("kmeans", {"points": points, "centres": points[:k]}, claim, N=n, D=d, K=k)


def decode(random, b=2, d=24, g=2, q=3, h=8, s=11, position=6):
    shapes = {"x": (b, d), "gain": (d,), "wq": (d, g, q, h), "wk": (d, g, h), "wv": (d, g, h)}
    shapes |= {"wo": (g, q, h, d), "keys": (b, g, s, h), "values": (b, g, s, h)}
    inputs = {name: normal(random, *shape) / 3 for name, shape in shapes.items()}
    x, gain, wq, wk, wv, wo, keys, values = (a.astype(np.float64) for a in inputs.values())

    def rotated(vector):
        turns = np.exp(1j * position / 10000 ** (np.arange(h // 2) * 2 / h))
        pairs = (vector[: h // 2] + 1j * vector[h // 2 :]) * turns
        return np.concatenate([pairs.real, pairs.imag])

    y = x.copy()
    for row, group in np.ndindex(b, g):
        normed = x[row] / np.sqrt(np.mean(x[row] ** 2) + 1e-6) * gain
        keys[row, group, position] = rotated(normed @ wk[:, group])
        values[row, group, position] = normed @ wv[:, group]
        for head in range(q):
            scores = keys[row, group, : position + 1] @ rotated(normed @ wq[:, group, head])
            mixed = special.softmax(scores / np.sqrt(h)) @ values[row, group, : position + 1]
            y[row] += mixed @ wo[group, head]
    inputs["position"] = position
    return example("decode", inputs, near(y, keys, values), B=b, D=d, G=g, Q=q, H=h, S=s)


def statistics(random, n=1031, c=4):
    # Quarters keep the bins' edges exact.
    x = np.round(normal(random, n, c) * 16) / 4
    x[random.random((n, c)) < 0.1] = np.nan
    columns = [column[~np.isnan(column)].astype(np.float64) for column in x.T]
    measures = [len, np.mean, np.std, np.min, np.max]
    measures += [lambda v: np.histogram(v, 4)[0], lambda v: np.quantile(v, [0.25, 0.5, 0.75])]
    claim = near(*(np.transpose([measure(column) for column in columns]) for measure in measures))
    return example("statistics", {"x": x}, claim, N=n, C=c)


def adam(random, r=67, c=5, step=40):
    w, m, v, g = (normal(random, r, c) for _ in range(4))
    inputs = {"w": w, "m": m, "v": abs(v), "step": step, "g": g, "rate": 0.1}
    m, v = 0.9 * m + 0.1 * g, 0.999 * abs(v) + 0.001 * g**2
    m_hat, v_hat = m / (1 - 0.9 ** (step + 1)), v / (1 - 0.999 ** (step + 1))
    claim = near(w - 0.1 * m_hat / (np.sqrt(v_hat) + 1e-8), m, v, step + 1)
    return example("adam", inputs, claim, R=r, C=c)


def beam_search(random, b=2, w=4, v=1031, length=5, position=3):
    logits, scores = normal(random, b, w, v) * 4, -random.random((b, w), np.float32)
    tokens, finished = random.integers(1, v, (b, w, length)), np.eye(b, w, dtype=bool)
    new_scores, new_tokens = np.zeros((b, w)), np.zeros_like(tokens)
    for row in range(b):
        options = []
        for beam in range(w):
            steps = [0] if finished[row, beam] else special.log_softmax(logits[row, beam])
            options += [(scores[row, beam] + step, beam, i) for i, step in enumerate(steps)]
        for place, (score, beam, token) in enumerate(sorted(options, reverse=True)[:w]):
            new_scores[row, place], new_tokens[row, place] = score, tokens[row, beam]
            new_tokens[row, place, position] = token
    inputs = {"logits": logits, "position": position, "scores": scores}
    inputs |= {"tokens": tokens, "finished": finished}
    claim = near(new_scores, new_tokens, new_tokens[..., position] == 0)
    return example("beam_search", inputs, claim, "beam_step", B=b, W=w, V=v, L=length)


def recurrence(random, d=3, h=5):
    xs, w, u = normal(random, 1000, d), normal(random, d, h), normal(random, h, h) / 8
    states = [np.zeros(h)]
    for x in xs:
        states.append(np.tanh(x @ w + states[-1] @ u))
    claim = near(states[-1], states[1:])
    return example("recurrence", {"xs": xs, "w": w, "u": u}, claim, D=d, H=h)


def cases(random):
    yield search(random, 6, 8191, 8)
    yield search(random, 64, 262144, 32, large=True)
    for build in (filtered_search, sampling, moe, nms, kmeans, decode, statistics, adam):
        yield build(random)
    yield beam_search(random)
    yield recurrence(random)
