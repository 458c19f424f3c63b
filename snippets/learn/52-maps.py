# %% setup
import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import KNeighborsClassifier

SEED = 0
rng = np.random.default_rng(SEED)


# %% graph
def squared_distances(X: np.ndarray) -> np.ndarray:
    lengths = (X**2).sum(axis=1)
    return lengths[:, None] + lengths - 2 * X @ X.T


def neighbour_graph(X: np.ndarray, k: int) -> np.ndarray:
    """Return a matrix with 1 where either point is among the other's k nearest."""
    order = squared_distances(X).argsort(axis=1, kind="stable")
    nearest = order[:, 1 : k + 1]  # column 0 is the point itself
    A = np.zeros((len(X), len(X)))
    A[np.arange(len(X))[:, None], nearest] = 1
    return np.maximum(A, A.T)


print(neighbour_graph(np.array([[0], [1], [3], [10], [11]]), k=1))

# %% draw_graph
gaps = rng.choice(np.arange(1, 12), 4, replace=False)
line = np.cumsum([rng.integers(0, 9), *gaps])
partner = line[np.argsort(abs(line[:, None] - line), axis=1)[:, 1]]
edges = sorted({(int(min(e)), int(max(e))) for e in zip(line, partner, strict=True)})

# %% laplacian
A = np.zeros((6, 6))
for i, j in [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]:
    A[i, j] = A[j, i] = 1
L = np.diag(A.sum(axis=1)) - A
values, vectors = np.linalg.eigh(L)  # the smallest eigenvalue comes first
v = vectors[:, 1] * np.sign(vectors[0, 1])  # either sign is right; we fix one
print(v.round(2))

# %% triangles_plot
at = np.array([[0, 1], [0, -1], [1.5, 0], [3.5, 0], [5, 1], [5, -1]])
fig, ax = plt.subplots(figsize=(4.6, 2))
for edge in np.argwhere(np.triu(A)):
    ax.plot(*at[edge].T, color="gray", zorder=0)
ax.scatter(*at.T, s=500, c="w", edgecolors=["C0"] * 3 + ["C1"] * 3, linewidths=2)
for i, place in enumerate(at):
    ax.text(*place, str(i), ha="center", va="center")
ax.set(xlim=(-0.6, 5.6), ylim=(-1.5, 1.5))
ax.axis("off")
plt.show()

# %% draw_energy
a, b, c = rng.choice(np.arange(0, 9), 3, replace=False)

# %% digits
pictures, digit = load_digits(return_X_y=True)
chosen = rng.permutation(len(pictures))[:600]
X, y = pictures[chosen], digit[chosen]

spectral = SpectralClustering(
    10, affinity="nearest_neighbors", n_neighbors=10, random_state=SEED
)
k_means = KMeans(10, n_init=10, random_state=SEED)
spectral_ari = adjusted_rand_score(y, spectral.fit_predict(X))
k_means_ari = adjusted_rand_score(y, k_means.fit_predict(X))

# %% draw_closeness
dx, dy, shift = rng.integers(1, 6), rng.integers(1, 6), rng.integers(1, 5)


# %% tsne
def small_tsne(A: np.ndarray) -> np.ndarray:
    P = A / A.sum()
    Y = rng.normal(scale=0.01, size=(len(A), 2))
    for _ in range(500):
        W = 1 / (1 + squared_distances(Y))
        np.fill_diagonal(W, 0)  # a point makes no pair with itself
        pull = (P - W / W.sum()) * W
        gradient = 4 * (pull.sum(axis=1)[:, None] * Y - pull @ Y)
        Y -= 200 * gradient
    return Y


# %% umap
def small_umap(A: np.ndarray) -> np.ndarray:
    i, j = np.nonzero(A)  # the two ends of every edge, in both orders
    Y = rng.normal(size=(len(A), 2))
    for rate in np.linspace(0.5, 0, 500):
        to_neighbour = Y[j] - Y[i]
        to_random = Y[rng.integers(len(A), size=len(i))] - Y[i]
        d2 = (to_neighbour**2).sum(axis=1, keepdims=True)
        r2 = (to_random**2).sum(axis=1, keepdims=True)
        move = to_neighbour / (1 + d2) - to_random / ((0.1 + r2) * (1 + r2))
        np.add.at(Y, i, rate * move)  # add up the moves of each point's edges
    return Y


# %% maps
graph = neighbour_graph(X, k=10)
maps = {
    "PCA": PCA(2).fit_transform(X),
    "t-SNE": TSNE(perplexity=30, random_state=SEED).fit_transform(X),
    "our small t-SNE": small_tsne(graph),
    "our small UMAP": small_umap(graph),
}
accuracy = {
    name: KNeighborsClassifier(3).fit(Y[:300], y[:300]).score(Y[300:], y[300:])
    for name, Y in maps.items()
}

# %% maps_plot
fig, axes = plt.subplots(2, 2, figsize=(6.8, 6.4))
for ax, (name, Y) in zip(axes.flat, maps.items(), strict=True):
    for d in range(10):
        shown = Y[:300][y[:300] == d]
        ax.scatter(*shown.T, marker=f"${d}$", color=f"C{d % 7}", s=30, linewidths=0.2)
    ax.set(title=name, xticks=[], yticks=[])
plt.show()

# %% sizes_plot
tight, wide = rng.normal(size=(80, 2)) * 0.3, rng.normal(size=(80, 2)) * 3 + [20, 0]
clouds = np.vstack([tight, wide])
mapped = TSNE(perplexity=20, random_state=SEED).fit_transform(clouds)
ratio = mapped[80:].std(axis=0).mean() / mapped[:80].std(axis=0).mean()
fig, axes = plt.subplots(1, 2, figsize=(6.6, 2.6))
for ax, Y, name in zip(axes, [clouds, mapped], ["the data", "its map"], strict=True):
    ax.scatter(*Y[:80].T, s=8)
    ax.scatter(*Y[80:].T, s=8, marker="^")
    ax.set(title=name, xticks=[], yticks=[])
    ax.set_aspect("equal", adjustable="datalim")
plt.show()


# %% map_loss
def map_loss(X: np.ndarray, Y: np.ndarray, k: int) -> float:
    """Return the loss of our small t-SNE for the map Y of the points X."""
    A = neighbour_graph(X, k)
    W = 1 / (1 + squared_distances(Y))
    np.fill_diagonal(W, 0)
    P, Q = A / A.sum(), W / W.sum()
    linked = A == 1
    return -np.sum(P[linked] * np.log(Q[linked]))


# %% check_map_loss
import math
from collections.abc import Callable

import numpy as np


def check_map_loss(map_loss: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    for n, d, k in [(2, 1, 1), (4, 3, 1), (12, 5, 3)]:
        X, Y = rng.normal(size=(n, d)).round(3), rng.normal(size=(n, 2)).round(3)
        pairs = [(i, j) for i in range(n) for j in range(n) if i != j]
        w = {(i, j): 1 / (1 + math.dist(Y[i], Y[j]) ** 2) for i, j in pairs}
        edges = set()
        for i in range(n):
            others = sorted((math.dist(X[i], X[j]), j) for j in range(n) if j != i)
            for _, j in others[:k]:
                edges |= {(i, j), (j, i)}
        losses = [-math.log(w[edge] / sum(w.values())) for edge in edges]
        np.testing.assert_allclose(map_loss(X, Y, k), np.mean(losses), rtol=1e-6)
