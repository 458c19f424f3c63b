# %% setup
import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster.hierarchy import dendrogram, linkage
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import load_digits, make_moons
from sklearn.metrics import adjusted_rand_score, rand_score
from sklearn.model_selection import train_test_split

SEED = 0
rng = np.random.default_rng(SEED)

# %% moons_plot
moons, moon = make_moons(300, noise=0.05, random_state=SEED)
points = np.vstack([moons, [[-0.9, -0.5], [1.9, 1.1], [1.3, 1.3]]])
by_means = KMeans(2, n_init=5, random_state=SEED).fit_predict(points)
by_density = DBSCAN(eps=0.2, min_samples=5).fit_predict(points)
fig, axes = plt.subplots(1, 2, figsize=(6.6, 2.6), sharey=True)
for ax, found, name in zip(
    axes, [by_means, by_density], ["k-means", "DBSCAN"], strict=True
):
    for label, marker, colour in [(0, "o", "C0"), (1, "^", "C1"), (-1, "x", "k")]:
        ax.scatter(*points[found == label].T, marker=marker, c=colour, s=14)
    ax.set(title=name, xlabel="feature 1")
axes[0].set(ylabel="feature 2")
plt.show()

# %% core
homes = np.array([1, 2, 3, 4, 9, 15, 16, 17])
near = np.abs(homes[:, None] - homes) <= 1
core = near.sum(axis=1) >= 3
print("neighbours:", near.sum(axis=1))
print("core points:", homes[core])

# %% draw_core
eps = int(rng.integers(2, 7))
street = np.sort(rng.choice(np.arange(1, 30), 6, replace=False))


# %% groups
def groups(linked: np.ndarray) -> np.ndarray:
    """Give each point the smallest index that it can reach along links."""
    n = len(linked)
    labels = np.arange(n)
    for _ in range(n):  # no chain has more than n points
        labels = np.where(linked, labels, n).min(axis=1)
    return labels


print(groups(near[core][:, core]))

# %% draw_noise
left, gap = int(rng.integers(1, 30)), int(rng.integers(4, 9))
row = np.array([0, 1, 2, 4, 4 + gap, 9 + gap, 10 + gap, 11 + gap]) + left

# %% merges
x = np.array([0, 1, 3, 7, 12])
clusters = [[int(value)] for value in x]


def complete(a: list[int], b: list[int]) -> int:
    return max(abs(p - q) for p in a for q in b)


while len(clusters) > 1:
    pairs = [(complete(a, b), a, b) for a in clusters for b in clusters if a < b]
    distance, a, b = min(pairs)
    print("join", a, "and", b, "at distance", distance)
    clusters = [c for c in clusters if c not in (a, b)] + [a + b]

# %% tree_plot
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.9), sharey=True)
for ax, method in zip(axes, ["single", "complete"], strict=True):
    tree = linkage(x[:, None], method)
    dendrogram(tree, labels=x, ax=ax, link_color_func=lambda _: "C0")
    ax.set(title=f"{method} linkage", xlabel="point", ylim=(0, 13))
axes[1].axhline(8, ls="--", color="C1")
axes[0].set(ylabel="distance at the join")
plt.show()

# %% draw_linkage
p, q, r, s = np.sort(rng.choice(np.arange(1, 30), 4, replace=False))

# %% draw_cut
gaps = rng.choice(np.arange(1, 16), 5, replace=False)
line = np.cumsum([1, *gaps])
ordered = np.sort(gaps)

# %% rand
print(rand_score([0, 0, 1, 1], [1, 1, 0, 0]), rand_score([0, 0, 1, 1], [0, 0, 0, 1]))

# %% draw_rand
big, small = rng.integers(2, 9), rng.integers(2, 9)

# %% digits
pictures, digit = load_digits(return_X_y=True)


def ari(method: object, X: np.ndarray, y: np.ndarray) -> float:
    return adjusted_rand_score(y, method.fit_predict(X))


scores = {"k-means": [], "DBSCAN": [], "single": [], "Ward": []}
for split in range(SEED, SEED + 5):
    X_try, X_test, y_try, y_test = train_test_split(
        pictures, digit, test_size=0.5, random_state=split
    )
    tried = {r: ari(DBSCAN(r, min_samples=5), X_try, y_try) for r in range(18, 29)}
    methods = {
        "k-means": KMeans(10, n_init=10, random_state=split),
        "DBSCAN": DBSCAN(max(tried, key=tried.get), min_samples=5),
        "single": AgglomerativeClustering(10, linkage="single"),
        "Ward": AgglomerativeClustering(10, linkage="ward"),
    }
    for name, method in methods.items():
        scores[name].append(ari(method, X_test, y_test))


# %% dbscan
def dbscan(X: np.ndarray, eps: float, m: int) -> np.ndarray:
    """Return a cluster label for each row of X, and -1 for noise."""
    distance = np.linalg.norm(X[:, None] - X, axis=2)
    near = distance <= eps
    core = near.sum(axis=1) >= m
    if not core.any():
        return np.full(len(X), -1)
    core_labels = groups(near[core][:, core])
    nearest = distance[:, core].argmin(axis=1)
    return np.where(near[:, core].any(axis=1), core_labels[nearest], -1)


# %% check_dbscan
from collections.abc import Callable

import numpy as np


def check_dbscan(dbscan: Callable[..., np.ndarray]) -> None:
    cases = [  # points on a line, eps, m, and one right answer
        ([1, 2, 3, 4, 9, 15, 16, 17], 1, 3, [0, 0, 0, 0, -1, 1, 1, 1]),
        ([0, 5, 10], 1, 2, [-1, -1, -1]),
        ([0, 5, 6], 1, 1, [0, 1, 1]),
        ([0, 1, 5, 6, 20, 21], 1, 2, [0, 0, 1, 1, 2, 2]),
        ([6, 0, 4, 2, 1, 5, 3, 7, 20], 1, 3, [0] * 8 + [-1]),
        ([0, 1, 2, 3, 8, 12, 14, 15, 16], 5, 4, [0, 0, 0, 0, 1, 1, 1, 1, 1]),
    ]
    cases = [(np.array(x, float)[:, None], *rest) for x, *rest in cases]
    plane = np.array([[0, 0], [3, 4], [20, 0], [24, 4], [40, 0], [40, 1]], float)
    cases.append((plane, 5.1, 2, [0, 0, -1, -1, 1, 1]))
    for X, eps, m, expected in cases:
        found, right = np.asarray(dbscan(X, eps, m)), np.array(expected)
        assert found.shape == right.shape, "Return one label for each row."
        message = f"Got {found}. One right answer is {right}."
        assert ((found == -1) == (right == -1)).all(), message
        assert ((found[:, None] == found) == (right[:, None] == right)).all(), message
