# %% setup
import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans

OFFICIAL_OUTPUT = [[2, 7.3333], [10, 2]]

# %% example
points = [(2, 4), (2, 8), (2, 10), (10, 2), (10, 4), (10, 0)]
start = [(2, 2), (10, 1)]


# %% k_means
def k_means(points: list, start: list, rounds: int) -> np.ndarray:
    """Return the centres after at most so many rounds, to four decimals."""
    X = np.array(points)  # (n, d)
    centres = np.array(start, dtype=float)  # (k, d)
    for _ in range(rounds):
        squared = ((X[:, None] - centres) ** 2).sum(axis=2)  # (n, k)
        nearest = squared.argmin(axis=1)  # a tie goes to the first centre
        old = centres.copy()
        for j in np.unique(nearest):  # only the centres that have points
            centres[j] = X[nearest == j].mean(axis=0)
        if np.array_equal(centres, old):
            break
    return centres.round(4)


# %% check_k_means
from collections.abc import Callable
from math import dist

import numpy as np


def slow_k_means(points: list, centres: list, rounds: int) -> np.ndarray:
    for _ in range(rounds):
        groups = [[] for _ in centres]
        for p in points:
            distances = [dist(p, c) for c in centres]
            groups[distances.index(min(distances))].append(p)
        centres = [np.mean(g, axis=0) if g else c for g, c in zip(groups, centres)]
    return np.round(centres, 4)


def check_k_means(k_means: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    cases = [
        ([(0, 0), (1, 0), (8, 0)], [(0, 0), (9, 0)], 1),
        ([(0, 0), (1, 0)], [(0, 0), (9, 9)], 3),  # a centre with no points
        ([(0, 0), (2, 0), (4, 0)], [(0, 0), (4, 0)], 3),  # a tie
    ]
    for n, d, k, rounds in [(12, 2, 3, 1), (40, 2, 4, 2), (40, 3, 4, 10)]:
        points = list(map(tuple, rng.uniform(0, 10, (n, d)).tolist()))
        cases.append((points, points[:k], rounds))
    for points, start, rounds in cases:
        expected = slow_k_means(points, start, rounds)
        got = np.asarray(k_means(list(points), list(start), rounds), dtype=float)
        assert got.shape == expected.shape, f"expected {expected.shape}: {got.shape}"
        close = np.allclose(got, expected, rtol=0, atol=1e-7)
        assert close, f"expected {expected.tolist()}, got {got.tolist()}"


# %% moves_plot
X, final = np.array(points), k_means(points, start, 10)
fig, ax = plt.subplots(figsize=(5.4, 3.8))
ax.plot(*X[:3].T, "o", label="first cluster")
ax.plot(*X[3:].T, "s", label="second cluster")
ax.plot(*np.transpose(start), "x", color="gray", markersize=9, label="start")
ax.plot(*final.T, "k+", markersize=15, label="after one round")
ax.set(xlabel="$x$", ylabel="$y$", xlim=(0, 12))
ax.legend(loc="upper right")
plt.show()

# %% library
library = KMeans(2, init=start, n_init=1).fit(points).cluster_centers_

# %% drills
rectangle = [(0, 0), (0, 2), (10, 0), (10, 2)]
stuck = k_means(rectangle, [(5, 0), (5, 2)], 10)
twins = k_means([(0,), (2,), (10,)], [(0,), (0,)], 10)
