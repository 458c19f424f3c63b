# %% setup
from collections.abc import Callable
from itertools import combinations_with_replacement, permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

SEED = 0


# %% cubes
def cubes(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Return n arrays of shape (5, 5, 5, 6), and the three targets of each."""
    wave = np.cos(np.linspace(0, np.pi, 5))
    C = np.stack(np.meshgrid(wave, wave, wave, indexing="ij"), axis=-1)
    patterns = np.concatenate([C, C * np.roll(C, 1, axis=-1)], axis=-1)
    levels = 4 * np.arange(6) + rng.normal(size=(n, 1, 1, 1, 6))
    X = np.sort(levels + patterns @ rng.normal(0, 0.6, (n, 1, 1, 6, 6)), axis=-1)
    low, high, mean = (f(X, axis=(1, 2, 3)) for f in (np.min, np.max, np.mean))
    y = np.c_[mean[:, 2], low[:, 3] - high[:, 2], high[:, 4] - low[:, 4]]
    return X + rng.normal(0, 0.1, X.shape), y + rng.normal(0, 0.05, y.shape)


def make_data(seed: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(seed)
    return *cubes(rng, 2000), *cubes(rng, 1000)


data = make_data(0)
X, y = data[:2]  # the other two are the test set, which is for the scorer
X_val, y_val = cubes(np.random.default_rng(1), 400)


# %% baseline
def prepare(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> tuple:
    """Return the training features, their targets, and the test features."""
    return X.reshape(len(X), -1)[:, :300], y, X_test.reshape(len(X_test), -1)[:, :300]


# %% scorer
from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LinearRegression


def errors(prepare: Callable[..., tuple], data: tuple) -> np.ndarray:
    """Return the weighted RMSE of each target."""
    X, y, X_test, truth = data
    F, targets, F_test = prepare(X.copy(), y.copy(), X_test.copy())
    assert F.shape[1] <= 300, f"expected at most 300 features, got {F.shape[1]}"
    guess = LinearRegression().fit(F, targets).predict(F_test)
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    return np.sqrt(np.mean((guess - truth) ** 2, axis=0)) * [100 / 15, 100 / 8, 1]


def score(prepare: Callable[..., tuple], data: tuple) -> float:
    return float(errors(prepare, data).mean())


# %% first_look
validation = (X, y, X_val, y_val)
first_errors = errors(prepare, validation)

# %% data_plot
fig, ax = plt.subplots(figsize=(6.4, 3.6))
example = X[y[:, 1] > 1.5][0].reshape(125, 6)
for b, values in enumerate(example.T):
    ax.plot(values, color=f"C{b}")
    ax.text(126, values.mean(), f"thread {b}", va="center")
ax.axhspan(example[:, 2].max(), example[:, 3].min(), xmax=0.86, color="gray", alpha=0.3)
ax.set(xlabel="cell of the cube, in flattened order", ylabel="value", xlim=(0, 145))
plt.show()

# %% symmetry
CELLS = np.array(list(combinations_with_replacement(range(5), 3)))  # i <= j <= k


def copies(X: np.ndarray) -> list[np.ndarray]:
    return [X.transpose(0, *order, 4) for order in permutations((1, 2, 3))]


def averaged(X: np.ndarray) -> np.ndarray:
    i, j, k = CELLS.T
    return (sum(copies(X)) / 6)[:, i, j, k].reshape(len(X), -1)  # (n, 35 * 6)


# %% extremes
def extremes(X: np.ndarray) -> np.ndarray:
    return np.c_[X.min(axis=(1, 2, 3)), X.max(axis=(1, 2, 3))]  # (n, 12)


def gap(X: np.ndarray) -> np.ndarray:
    return X[..., 3].min(axis=(1, 2, 3)) - X[..., 2].max(axis=(1, 2, 3))


# %% gap_plot
linear_guess = LinearRegression().fit(averaged(X), y[:, 1]).predict(averaged(X_val))
fig, axes = plt.subplots(1, 2, figsize=(7, 3.2), sharey=True)
axes[0].scatter(linear_guess, y_val[:, 1], s=7, rasterized=True)
axes[0].set(xlabel="prediction from 210 averages", ylabel="target 1")
axes[1].scatter(gap(X_val), y_val[:, 1], s=7, c="C1", rasterized=True)
axes[1].set(xlabel="gap between threads 2 and 3")
plt.show()

# %% ranked
RANKS = [0, 1, 2, 5, 15, 31, 62, 93, 109, 119, 122, 123, 124]


def ranked(X: np.ndarray) -> np.ndarray:
    in_order = np.sort(X.reshape(len(X), 125, 6), axis=1)
    return in_order[:, RANKS].reshape(len(X), -1)  # (n, 13 * 6)


def means(X: np.ndarray) -> np.ndarray:
    return X.mean(axis=(1, 2, 3))  # (n, 6)


def using(*makers: Callable) -> Callable:
    """Return a prepare function that puts these features side by side."""

    def features(X: np.ndarray) -> np.ndarray:
        return np.column_stack([make(X) for make in makers])

    return lambda X, y, X_test: (features(X), y, features(X_test))


large = score(using(averaged, ranked), validation)
small = score(using(means, ranked), validation)
final = using(means, ranked)


# %% ladder
def official(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> tuple:
    X, y = np.concatenate(copies(X)), np.tile(y, (6, 1))
    pca = PCA(299, svd_solver="covariance_eigh").fit(X.reshape(len(X), -1))
    return using(lambda X: pca.transform(X.reshape(len(X), -1)), gap)(X, y, X_test)


methods = {
    "first 300 values": prepare,
    "averages": using(averaged),
    "copies, PCA, gap": official,
    "averages, extremes": using(averaged, extremes),
    "means, ranked values": final,
}
runs = np.array(  # (data set, method, target)
    [
        [errors(method, fresh) for method in methods.values()]
        for fresh in (make_data(100 + 3 * SEED + i) for i in range(3))
    ]
)
scores = runs.mean(axis=2)
table = pd.DataFrame(runs.mean(axis=0), index=list(methods))
ladder = {name: score(method, data) for name, method in methods.items()}

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
(table / 3).add_prefix("target ").plot.barh(stacked=True, ax=ax, width=0.7)
ax.plot(scores.T, np.arange(len(methods)), "k|")
ax.set(xlabel="test score (lower is better)")
ax.invert_yaxis()
plt.show()

# %% tests
zeros = np.zeros((2, 1))
misses = np.array([[3, 2, 1], [-3, 2, 7]])
hand_score = score(lambda *given: given, (zeros, np.zeros((2, 3)), zeros, misses))

on_copies = LinearRegression().fit(
    np.concatenate(copies(X)).reshape(-1, 750), np.tile(y[:, 1], 6)
)
difference = np.abs(on_copies.predict(X_val.reshape(-1, 750)) - linear_guess).max()

# %% too_early
too_early = score(using(averaged, lambda X: extremes(sum(copies(X)) / 6)), validation)
in_time = score(using(averaged, extremes), validation)

# %% cells_drill
groups = len({tuple(sorted(cell)) for cell in np.ndindex(4, 4, 4)})

# %% max_drill
corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
plane = LinearRegression().fit(corners, corners.max(axis=1))
plane_rmse = np.sqrt(np.mean((plane.predict(corners) - corners.max(axis=1)) ** 2))
