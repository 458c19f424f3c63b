# %% setup
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans

SEED = 0

# %% assign
X = np.column_stack(
    [
        [1.90, 1.76, 2.32, 2.31, 1.14, 5.02, 5.74, 2.25, 4.71, 3.17],
        [0.97, 0.84, 1.63, 2.09, 2.11, 3.02, 3.84, 3.47, 3.60, 4.96],
    ]
)
start = X[[0, 9]]


def distances(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X[:, None] - centres, axis=2)  # (points, centres)


first = distances(X, start)
cluster = first.argmin(axis=1)  # 0 is A, and 1 is B
for i, (to_a, to_b) in enumerate(first):
    print(f"{i + 1:2}  to A {to_a:.2f}  to B {to_b:.2f}  {'AB'[cluster[i]]}")


# %% assign_plot
def draw(ax: plt.Axes, centres: np.ndarray) -> None:
    groups = distances(X, centres).argmin(axis=1)
    for j, marker in enumerate("os"):
        ax.plot(*X[groups == j].T, marker, color=f"C{j}", label="AB"[j])
    ax.plot(*centres.T, "k+", markersize=15, label="centre")
    dx, dy = centres[1] - centres[0]
    ax.axline(centres.mean(axis=0), slope=-dx / dy, color="gray", linestyle="--")
    for i, point in enumerate(X, 1):
        ax.annotate(
            i, point, (-15, -10) if i == 2 else (6, 5), textcoords="offset points"
        )
    ax.set(xlabel="$x$", ylabel="$y$", aspect="equal", xlim=(0.5, 6.5), ylim=(0.2, 5.6))
    ax.legend(loc="upper right")


fig, ax = plt.subplots(figsize=(4.8, 4.2))
draw(ax, start)
plt.show()

# %% update
centres = np.array([X[cluster == j].mean(axis=0) for j in (0, 1)])
library = KMeans(2, init=start, n_init=1, max_iter=1).fit(X).cluster_centers_
second = distances(X, centres)

# %% update_plot
fig, ax = plt.subplots(figsize=(4.8, 4.2))
draw(ax, centres)
for old, new in zip(start, centres):
    ax.annotate("", new, old, arrowprops={"arrowstyle": "->", "color": "gray"})
plt.show()


# %% proof_test
def cost(X: np.ndarray, groups: np.ndarray) -> float:
    """Return J, with each centre at the mean of its cluster."""
    clusters = [X[groups == j] for j in np.unique(groups)]
    return sum(np.sum((C - C.mean(axis=0)) ** 2) for C in clusters)


def costs_of_run(X: np.ndarray, k: int) -> list[float]:
    centres, groups, costs = X[:k].copy(), None, []
    while not np.array_equal(groups, new := distances(X, centres).argmin(axis=1)):
        groups = new
        for j in np.unique(groups):
            centres[j] = X[groups == j].mean(axis=0)
        costs.append(cost(X, groups))
    return costs


RUNS = 100
rng = np.random.default_rng(SEED)
runs = [costs_of_run(rng.normal(size=(60, 2)), 4) for _ in range(RUNS)]
always_falls = all((np.diff(costs) < 0).all() for costs in runs)

point, mean = rng.normal(size=2), X.mean(axis=0)
extra = np.sum((X - point) ** 2) - np.sum((X - mean) ** 2)
identity_holds = np.isclose(extra, len(X) * np.sum((mean - point) ** 2))

# %% best_split
splits = [np.array((0, *rest)) for rest in product((0, 1), repeat=9)]
best = min(splits, key=lambda groups: cost(X, groups))

# %% median_drill
line = np.array([0, 1, 8])
total = {c: np.abs(line - c).sum() for c in range(9)}
