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


# %% metric
def weighted_errors(guess: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Return the weighted RMSE of each of the three targets."""
    return np.sqrt(np.mean((guess - truth) ** 2, axis=0)) * [100 / 15, 100 / 8, 1]


def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    return float(weighted_errors(guess, truth).mean())


# %% scorer
from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LinearRegression


def errors(prepare: Callable, data: tuple, measure: Callable) -> np.ndarray | float:
    """Fit the fixed model to the features, and measure its test predictions."""
    X, y, X_test, truth = data
    arrays = [np.asarray(a) for a in prepare(X.copy(), y.copy(), X_test.copy())]
    assert len(arrays) == 3, "return the features, the targets and the test features"
    F, targets, F_test = arrays
    assert F.ndim == 2, f"expected features of shape (n, d), got {F.shape}"
    n, d = F.shape
    assert d <= 300, f"expected at most 300 features, got {d}"
    assert targets.shape == (n, 3), f"expected targets {(n, 3)}, got {targets.shape}"
    shape = (len(X_test), d)
    assert F_test.shape == shape, f"expected test features {shape}, got {F_test.shape}"
    assert all(np.isfinite(a).all() for a in arrays), "a value is NaN or infinite"
    return measure(LinearRegression().fit(F, targets).predict(F_test), truth)


def score(prepare: Callable[..., tuple], data: tuple, metric: Callable) -> float:
    return float(errors(prepare, data, metric))


# %% train_plot
fig, axes = plt.subplots(2, 3, figsize=(6.4, 4))
for thread, ax in enumerate(axes.flat):
    fig.colorbar(ax.imshow(X[0, :, :, 0, thread]))
    ax.set(title=f"Thread {thread}", xticks=[], yticks=[])
fig.suptitle("One slice of the first training cube")
plt.show()


# %% submission
def write_submission(prepare: Callable, data: tuple) -> None:
    F, targets, F_test = prepare(*data[:3])
    guess = LinearRegression().fit(F, targets).predict(F_test)
    table = pd.DataFrame(guess, columns=["y1", "y2", "y3"])
    table.to_csv("predictions.csv", index_label="ID")
    saved = pd.read_csv("predictions.csv")
    assert list(saved) == ["ID", "y1", "y2", "y3"], f"wrong columns: {list(saved)}"
    assert len(saved) == len(data[2]), "the file needs one row for each test cube"
    assert np.isfinite(saved.to_numpy()).all(), "a prediction is NaN or infinite"


# %% first_look
validation = (X, y, X_val, y_val)
first_errors = errors(prepare, validation, weighted_errors)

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


large = score(using(averaged, ranked), validation, metric)
small = score(using(means, ranked), validation, metric)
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
        [errors(method, fresh, weighted_errors) for method in methods.values()]
        for fresh in (make_data(100 + 3 * SEED + i) for i in range(3))
    ]
)
scores = runs.mean(axis=2)
table = pd.DataFrame(runs.mean(axis=0), index=list(methods))
ladder = {name: score(method, data, metric) for name, method in methods.items()}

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
hand_score = score(
    lambda *given: given, (zeros, np.zeros((2, 3)), zeros, misses), metric
)

on_copies = LinearRegression().fit(
    np.concatenate(copies(X)).reshape(-1, 750), np.tile(y[:, 1], 6)
)
difference = np.abs(on_copies.predict(X_val.reshape(-1, 750)) - linear_guess).max()

# %% too_early
too_early = score(
    using(averaged, lambda X: extremes(sum(copies(X)) / 6)), validation, metric
)
in_time = score(using(averaged, extremes), validation, metric)

# %% cells_drill
groups = len({tuple(sorted(cell)) for cell in np.ndindex(4, 4, 4)})

# %% max_drill
corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
plane = LinearRegression().fit(corners, corners.max(axis=1))
plane_rmse = np.sqrt(np.mean((plane.predict(corners) - corners.max(axis=1)) ** 2))
