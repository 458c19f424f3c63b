# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)


# %% forgotten_self
class Forgetful:
    def fit(self, X: np.ndarray) -> None:
        mean_ = X.mean(axis=0)  # noqa: F841

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X - self.mean_


forgetful, outcome = Forgetful(), "A"
for letter, method in [("B", forgetful.fit), ("C", forgetful.transform)]:
    try:
        method(np.ones((2, 1)))
    except AttributeError:
        outcome = letter
        break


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


homes = np.array([[1.0], [2], [3], [10], [14]])
for rounds in range(3):
    centres = k_means(homes, homes[:2], rounds)
    print(f"round {rounds}: centres {centres[:, 0]}, cost {cost(homes, centres):.1f}")

# %% starts_plot
middles = np.array([[0, 0], [9, 2], [9, -2]])
clouds = np.repeat(middles, 40, axis=0) + rng.normal(0, 0.6, (120, 2))
good, bad = k_means(clouds, clouds[[0, 40, 80]]), k_means(clouds, clouds[[0, 1, 40]])

fig, axes = plt.subplots(1, 2, figsize=(6.6, 2.8), sharey=True)
for ax, centres, title in zip(axes, (good, bad), ("A good start", "A bad start")):
    for c, marker in enumerate("o^s"):
        ax.plot(*clouds[assign(clouds, centres) == c].T, marker, ms=3)
    ax.plot(*centres.T, "kx", ms=9, mew=2)
    ax.set(title=title, xlabel="$x_1$", aspect="equal")
axes[0].set_ylabel("$x_2$")
plt.show()


# %% tally
class Tally:
    def __init__(self, start: int) -> None:
        self.total = start

    def add(self, number: int) -> None:
        self.total = self.total + number


a, b = Tally(10), Tally(0)
a.add(5)
print(a.total, b.total)


# %% centre_class
class Centre:
    def fit(self, X: np.ndarray) -> "Centre":
        self.mean_ = X.mean(axis=0)  # learned from the training data, and kept
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X - self.mean_


print(Centre().fit(homes).transform(np.array([[9]])))


# %% k_means_class
class KMeans:
    def __init__(self, k: int, rounds: int) -> None:
        self.k = k
        self.rounds = rounds

    def fit(self, X: np.ndarray) -> "KMeans":
        """Set centres_, and return self."""
        self.centres_ = X[: self.k].copy()
        for _ in range(self.rounds):
            cluster = self.predict(X)
            for c in range(self.k):
                self.centres_[c] = X[cluster == c].mean(axis=0)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return the index of the nearest centre, for each row of X."""
        return ((X[:, None, :] - self.centres_) ** 2).sum(axis=2).argmin(axis=1)


# %% check_k_means
import math

import numpy as np


def check_k_means(KMeans: type) -> None:
    def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
        return np.argmin([[math.dist(x, c) for c in centres] for x in points], axis=1)

    rng = np.random.default_rng(0)
    for n, d, k, rounds in [(4, 1, 2, 1), (12, 2, 2, 2), (60, 3, 4, 3)]:
        X, new = rng.normal(size=(n, d)).round(3), rng.normal(size=(20, d)).round(3)
        centres = X[:k]
        for _ in range(rounds):
            member = np.eye(k)[nearest(X, centres)]
            centres = member.T @ X / member.sum(axis=0)[:, None]
        model, handed = KMeans(k, rounds), X.copy()
        assert model.fit(handed) is model, "`fit` must return self."
        assert np.array_equal(handed, X), "`fit` must not change X."
        np.testing.assert_allclose(model.centres_, centres, atol=1e-9, strict=True)
        np.testing.assert_array_equal(model.predict(new), nearest(new, centres))


# %% draw_cost
p1, p2, p3 = rng.integers(1, 5), rng.integers(7, 11), rng.integers(15, 19)

# %% draw_round
p1, p2, p3, p4 = (
    low + 2 * rng.integers(n) for low, n in [(1, 2), (5, 3), (12, 3), (18, 5)]
)

# %% draw_tally
start, other, more = rng.integers(2, 15, 3)
a, b = Tally(start), Tally(other)
a.add(more)
b.add(a.total)
