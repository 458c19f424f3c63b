# %% setup
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)


def softmax(s: np.ndarray) -> np.ndarray:
    e = np.exp(s - s.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


# %% overflow
s = np.array([1000.0, 1001.0])
with np.errstate(all="ignore"):
    print(np.exp(s) / np.exp(s).sum(), softmax(s).round(3))


# %% merge
def summary(s: np.ndarray, v: np.ndarray) -> tuple:
    e = np.exp(s - s.max())
    return s.max(), e.sum(), e @ v


def merge(A: tuple, B: tuple) -> tuple:
    m = max(A[0], B[0])
    a, b = np.exp(A[0] - m), np.exp(B[0] - m)
    return m, a * A[1] + b * B[1], a * A[2] + b * B[2]


s, v = rng.normal(size=9) * 3, rng.normal(size=9)
merged = merge(summary(s[:4], v[:4]), summary(s[4:], v[4:]))

# %% by_hand
whole = summary(np.log([1, 3, 4]), np.array([8, 4, 1]))


# %% absorb
def absorb(
    Q: np.ndarray, K: np.ndarray, V: np.ndarray, start: int, state: tuple
) -> tuple:
    """Return the summaries (m, z, u) after one more block of keys."""
    m, z, u = state
    allowed = start + np.arange(len(K)) <= np.arange(len(Q))[:, None]
    S = np.where(allowed, Q @ K.T / np.sqrt(Q.shape[1]), -np.inf)
    m_new = np.maximum(m, S.max(axis=1))
    shift = np.where(np.isfinite(m_new), m_new, 0)
    old, E = np.exp(m - shift), np.exp(S - shift[:, None])
    return m_new, old * z + E.sum(axis=1), old[:, None] * u + E @ V


# %% check_absorb
from collections.abc import Callable

import numpy as np


def check_absorb(absorb: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for n, d, size, scale, starts in [
        (2, 2, 2, 1, [0]),
        (5, 3, 2, 1, [0, 2, 4]),
        (7, 4, 3, 1, [6, 0, 3]),
        (7, 4, 3, 60, [3, 6, 0]),
    ]:
        Q, K = (rng.normal(size=(2, n, d)) * scale).round(2)
        V = rng.normal(size=(n, d + 2)).round(2)
        state, seen = (np.full(n, -np.inf), np.zeros(n), np.zeros((n, d + 2))), []
        for start in starts:
            block = slice(start, start + size)
            state = absorb(Q, K[block], V[block], start, state)
            seen += range(n)[block]
            for i in range(n):
                keys = [j for j in seen if j <= i]
                s = K[keys] @ Q[i] / d**0.5
                m = max(s, default=-np.inf)
                expected = m, np.exp(s - m).sum(), np.exp(s - m) @ V[keys]
                for found, right in zip(state, expected, strict=True):
                    np.testing.assert_allclose(found[i], right, atol=1e-8)


# %% score_gradient
s, values, g = rng.normal(size=5), rng.normal(size=(5, 3)), rng.normal(size=3)
p = softmax(s)
formula = p * (values @ g - p @ values @ g)
nudges = 1e-6 * np.eye(5)
measured = (softmax(s + nudges) - softmax(s - nudges)) @ values @ g / 2e-6


# %% backward
def backward(
    Q: np.ndarray,
    K: np.ndarray,
    V: np.ndarray,
    out: np.ndarray,
    G: np.ndarray,
    c: np.ndarray,
) -> tuple:
    """Return this block's share of dL/dQ, and dL/dK and dL/dV for its rows."""
    scale = 1 / np.sqrt(Q.shape[1])
    P = np.exp(scale * Q @ K.T - c[:, None])
    dS = P * (G @ V.T - (G * out).sum(axis=1, keepdims=True))
    return scale * dS @ K, scale * dS.T @ Q, P.T @ G


# %% check_backward
from collections.abc import Callable

import numpy as np


def check_backward(backward: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    n, d, e = 5, 4, 6
    Q, K, V, G = (rng.normal(size=(n, width)).round(2) for width in (d, d, e, e))

    def weights() -> np.ndarray:
        return np.exp(Q @ K.T / d**0.5)

    def output() -> np.ndarray:
        return weights() @ V / weights().sum(axis=1, keepdims=True)

    def measured(X: np.ndarray) -> np.ndarray:
        slopes = np.zeros(X.shape)
        for index in np.ndindex(X.shape):
            for h in (1e-6, -1e-6):
                X[index] += h
                slopes[index] += (G * output()).sum() / (2 * h)
                X[index] -= h
        return slopes

    c = np.log(weights().sum(axis=1))
    blocks = [backward(Q, K[b], V[b], output(), G, c) for b in ([0, 1], [2, 3, 4])]
    dQ, dK, dV = zip(*blocks, strict=True)
    for found, X in [(sum(dQ), Q), (np.vstack(dK), K), (np.vstack(dV), V)]:
        np.testing.assert_allclose(found, measured(X), atol=1e-6)
