# %% setup
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA as LibraryPCA

SEED = 0
rng = np.random.default_rng(SEED)


# %% k_means
def assign(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The index of the nearest centre, for each row of X."""
    return ((X[:, None, :] - centres) ** 2).sum(axis=2).argmin(axis=1)


def k_means(X: np.ndarray, start: np.ndarray, rounds: int = 20) -> np.ndarray:
    centres = start.astype(float)
    for _ in range(rounds):
        cluster = assign(X, centres)
        for c in np.unique(cluster):  # a centre with no points stays where it is
            centres[c] = X[cluster == c].mean(axis=0)
    return centres


def cost(X: np.ndarray, centres: np.ndarray) -> float:
    return np.sum((X - centres[assign(X, centres)]) ** 2)


middles = np.array([[0, 0], [9, 2], [9, -2]])
clouds = np.repeat(middles, 40, axis=0) + rng.normal(0, 0.6, (120, 2))
good = k_means(clouds, clouds[[0, 40, 80]])  # starts with one centre in each cloud

# %% marks
marks = np.array([[2, 4], [4, 2], [6, 8], [8, 6]])
centred = marks - marks.mean(axis=0)
S = centred.T @ centred / len(marks)
print(S)

# %% directions_plot
degrees = np.arange(181)
directions = np.c_[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]
spread = (centred @ directions.T).var(axis=0)

fig, (left, right) = plt.subplots(1, 2, figsize=(6.6, 3.2))
best = directions[spread.argmax()]
left.plot([-4, 4], [-4, 4], "k", lw=1)
for point in centred:
    left.plot(*np.c_[point, (point @ best) * best], ":", color="gray")
left.plot(*centred.T, "o")
left.plot(*np.outer(centred @ best, best).T, "s")
left.set(xlabel="maths, centred", ylabel="physics, centred", aspect="equal")
right.plot(degrees, spread)
right.set(xlabel="angle of $u$, in degrees", ylabel="variance along $u$")
right.set(xticks=range(0, 181, 45), ylim=(0, 9))
plt.show()

# %% eigen
values, vectors = np.linalg.eigh(S)  # smallest first; the vectors are columns
u = vectors[:, -1]
print("variances:", values.round(2))
print("rebuilt:", (marks.mean(axis=0) + np.outer(centred @ u, u)).round(2).tolist())

# %% digits_plot
digits = load_digits().data
mean_digit = digits.mean(axis=0)
variances, U = np.linalg.eigh(np.cov(digits.T, bias=True))
share = np.cumsum(variances[::-1]) / variances.sum()

fig, axes = plt.subplots(4, 8, figsize=(6.4, 3.3))
for row, r in zip(axes, (2, 8, 20, 64)):
    kept = U[:, -r:]
    rebuilt = mean_digit + (digits[:8] - mean_digit) @ kept @ kept.T
    for ax, picture in zip(row, rebuilt):
        ax.imshow(picture.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
        ax.set(xticks=[], yticks=[], frame_on=False)
    row[0].set_ylabel(f"$r = {r}$")
plt.show()


# %% by_hand
numbers = np.array([[0.0], [2], [4], [9], [12]])
final = KMeans(2, init=numbers[:2], n_init=1, tol=0).fit(numbers)

# %% four_points
four = np.array([[0, 1], [2, 1], [4, 1], [6, 5]])
first_share = LibraryPCA().fit(four).explained_variance_ratio_[0]


# %% merging
def rise_in_cost(a: int, b: int, D: float) -> float:
    """Make two clusters whose means are D apart, and measure what joining costs."""
    rng = np.random.default_rng(SEED)
    A, B = rng.normal(size=(a, 3)), rng.normal(size=(b, 3))
    A, B = A - A.mean(axis=0), B - B.mean(axis=0) + [D, 0, 0]
    both, first, second = (len(G) * G.var(axis=0).sum() for G in (np.r_[A, B], A, B))
    return both - first - second


# %% far_apart
def far_apart(X: np.ndarray, k: int) -> list[int]:
    """Return the indices of k starting centres, in the order of choice."""
    chosen = [0]
    for _ in range(k - 1):
        D = ((X[:, None, :] - X[chosen]) ** 2).sum(axis=2)  # (n, centres so far)
        chosen.append(int(D.min(axis=1).argmax()))
    return chosen


# %% check_far_apart
import math
from collections.abc import Callable

import numpy as np


def check_far_apart(far_apart: Callable[..., list[int]]) -> None:
    rng = np.random.default_rng(0)
    for n, d, k in [(2, 1, 1), (4, 1, 3), (6, 2, 4), (50, 3, 8)]:
        X = rng.normal(size=(n, d)).round(3)
        expected = [0]
        while len(expected) < k:
            gaps = [min(math.dist(x, X[c]) for c in expected) for x in X]
            expected.append(gaps.index(max(gaps)))
        found = np.asarray(far_apart(X.copy(), k)).tolist()
        assert found == expected, f"Expected {expected}, but got {found}."


# %% pca_class
class PCA:
    def __init__(self, r: int) -> None:
        self.r = r

    def fit(self, X: np.ndarray) -> "PCA":
        """Set mean_, components_ and variances_, and return self."""
        self.mean_ = X.mean(axis=0)
        centred = X - self.mean_
        values, vectors = np.linalg.eigh(centred.T @ centred / len(X))
        self.variances_ = values[::-1][: self.r]
        self.components_ = vectors.T[::-1][: self.r]
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Turn points (m, d) into coordinates (m, r)."""
        return (X - self.mean_) @ self.components_.T

    def inverse_transform(self, T: np.ndarray) -> np.ndarray:
        """Turn coordinates (m, r) into points (m, d)."""
        return T @ self.components_ + self.mean_


# %% check_pca
import numpy as np


def check_pca(PCA: type) -> None:
    rng = np.random.default_rng(0)
    for n, d, r in [(4, 2, 1), (9, 3, 3), (50, 5, 2)]:
        X = rng.normal(size=(n, d)) @ rng.normal(size=(d, d)) + rng.normal(3, 1, d)
        new = rng.normal(size=(6, d))

        def agree(name: str, found: np.ndarray, expected: np.ndarray) -> None:
            message = f"`{name}` is wrong."
            np.testing.assert_allclose(
                found, expected, atol=1e-8, err_msg=message, strict=True
            )

        model = PCA(r)
        assert model.fit(X.copy()) is model, "`fit` must return self."
        mean = X.mean(axis=0)
        _, singular, rows = np.linalg.svd(X - mean)
        agree("mean_", model.mean_, mean)
        agree("variances_", model.variances_, singular[:r] ** 2 / n)
        shape = np.shape(model.components_)
        assert shape == (r, d), f"`components_` has shape {shape}, not {(r, d)}."
        signs = np.where((model.components_ * rows[:r]).sum(axis=1) < 0, -1, 1)
        U = signs[:, None] * rows[:r]  # either sign of a component is right
        agree("components_", model.components_, U)
        T = (new - mean) @ U.T
        agree("transform", model.transform(new.copy()), T)
        agree("inverse_transform", model.inverse_transform(T.copy()), T @ U + mean)


# %% compare
ours, library = PCA(8).fit(digits), LibraryPCA(8, svd_solver="full").fit(digits)
our_rebuilt = ours.inverse_transform(ours.transform(digits))
library_rebuilt = library.inverse_transform(library.transform(digits))

# %% error_test
error = ((digits - our_rebuilt) ** 2).sum(axis=1).mean()
dropped = variances[:-8].sum()

tries = rng.normal(size=(500, 64)) * 0.01 + ours.components_[1]
tries -= np.outer(tries @ ours.components_[0], ours.components_[0])
tries /= np.linalg.norm(tries, axis=1, keepdims=True)
best_try = (digits @ tries.T).var(axis=0).max()


# %% draw_coordinate
m1, m2, c1 = rng.integers(2, 9), rng.integers(2, 9), rng.integers(1, 8)
c2 = 3 * c1 % 5 + 5 * rng.integers(0, 3)  # makes the answer a whole number

# %% draw_variance
v1, v2, both = 2 * rng.integers(3, 12), 2 * rng.integers(3, 12), rng.integers(1, 6)

# %% draw_share
l1, l2, l3, l4 = (
    int(rng.integers(*ends)) for ends in [(10, 20), (6, 10), (3, 6), (1, 3)]
)
kept_share = Fraction(l1 + l2, l1 + l2 + l3 + l4)

# %% draw_rebuild
m1, m2, steps = rng.integers(2, 12), rng.integers(2, 12), rng.choice([-2, -1, 1, 2, 3])
