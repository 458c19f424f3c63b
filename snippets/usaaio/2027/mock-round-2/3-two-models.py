# %% setup
import itertools

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import linprog

SEED = 0
rng = np.random.default_rng(SEED)

# %% example
p = np.array([0.4, 0.3, 0.2, 0.1])
q = np.array([0.1, 0.2, 0.2, 0.5])
kept = q * np.minimum(1, p / q)

# %% repair
r = np.maximum(p - q, 0) / np.maximum(p - q, 0).sum()
print(r.round(2), (kept + (1 - kept.sum()) * r).round(2))

# %% best_rule
# Search all tables of P(draft = i, output = j) with the right row and column sums.
sums = np.vstack([np.kron(np.eye(4), np.ones(4)), np.kron(np.ones(4), np.eye(4))])
most = -linprog(-np.eye(4).ravel(), A_eq=sums, b_eq=[*q, *p]).fun


# %% enumerate
def mean_tokens(alpha: float, k: int) -> float:
    """Go through every pattern of passed and failed tests."""
    total = 0.0
    for passed in itertools.product([True, False], repeat=k):
        chance = np.prod(np.where(passed, alpha, 1 - alpha))
        total += chance * ([*passed, False].index(False) + 1)
    return total


# %% speed_plot
ks = np.arange(1, 21)
speed = (1 - 0.8 ** (ks + 1)) / (1 - 0.8) / (1 + 0.1 * ks)
fig, ax = plt.subplots(figsize=(4.8, 3))
ax.plot(ks, speed, "o-")
ax.set(xlabel="draft length $k$", ylabel="tokens per unit of time", xticks=ks[1::2])
plt.show()


# %% verify
def verify(
    draft: np.ndarray, P: np.ndarray, Q: np.ndarray, u: np.ndarray
) -> tuple[int, np.ndarray]:
    """Return how many tokens are kept, and the distribution of the next one."""
    for i, token in enumerate(draft):
        if u[i] >= P[i, token] / Q[i, token]:
            missing = np.maximum(P[i] - Q[i], 0)
            return i, missing / missing.sum()
    return len(draft), P[-1]


# %% check_verify
from collections.abc import Callable

import numpy as np


def check_verify(verify: Callable[..., tuple]) -> None:
    P = np.array([[0.25, 0.5, 0.25], [0, 0.5, 0.5], [0.75, 0.125, 0.125]])
    Q = np.array([[0.5, 0.125, 0.375], [0.5, 0.25, 0.25]])
    for draft, u, count, distribution in [
        ([0, 1], [0.4, 0.9], 2, P[2]),
        ([0, 1], [0.6, 0.1], 0, [0, 1, 0]),
        ([0, 1], [0.5, 0.1], 0, [0, 1, 0]),
        ([1, 0], [0.9, 0.0], 1, [0, 0.5, 0.5]),
        ([2, 0], [0.7, 0.3], 0, [0, 1, 0]),
        ([2, 2], [0.6, 0.3], 2, P[2]),
    ]:
        found = verify(np.array(draft), P.copy(), Q.copy(), np.array(u))
        assert found[0] == count, f"Expected {count} kept tokens, got {found[0]}."
        np.testing.assert_allclose(found[1], distribution)
    P = np.array([[0.4, 0.3, 0.2, 0.1], [0.25] * 4])
    Q = np.array([[0.1, 0.2, 0.2, 0.5]])
    found = verify(np.array([3]), P, Q, np.array([0.5]))
    np.testing.assert_allclose(found[1], [0.75, 0.25, 0, 0])
