# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import make_regression
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor

SEED = 0


# %% l1_gradient
def l1_negative_gradient(y: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    """Return the negative gradient of the L1 loss for each example."""
    return np.sign(y - y_pred)


# %% check_l1_gradient
from collections.abc import Callable

import numpy as np


def check_l1_gradient(l1_negative_gradient: Callable) -> None:
    got = l1_negative_gradient(np.array([5.0, 1, 2]), np.array([2.0, 1.5, 2]))
    np.testing.assert_array_equal(got, [1, -1, 0])
    y, p = np.random.default_rng(0).normal(size=(2, 3, 5))
    slope = (abs(y - p - 1e-6) - abs(y - p + 1e-6)) / 2e-6
    np.testing.assert_allclose(l1_negative_gradient(y, p), -slope, atol=1e-6)


# %% l2_gradient
def l2_negative_gradient(y: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    """Return the negative gradient of the L2 loss for each example."""
    return y - y_pred


# %% check_l2_gradient
from collections.abc import Callable

import numpy as np


def check_l2_gradient(l2_negative_gradient: Callable) -> None:
    for shape in [(3,), (3, 5)]:
        y, p = np.random.default_rng(0).normal(size=(2, *shape))
        slope = ((y - p - 1e-3) ** 2 / 2 - (y - p + 1e-3) ** 2 / 2) / 2e-3
        np.testing.assert_allclose(l2_negative_gradient(y, p), -slope, atol=1e-6)


# %% l1_start
def l1_initial_prediction(y: np.ndarray) -> float:
    """Return the best constant under the L1 loss."""
    return float(np.median(y))


# %% check_l1_start
from collections.abc import Callable

import numpy as np


def check_l1_start(l1_initial_prediction: Callable) -> None:
    cases = [([1, 9, 2], 2), ([8, 1, 2, 3], 2.5), ([[1, 7, 4], [0, 2, 30]], 3)]
    for y, expected in cases:
        got = l1_initial_prediction(np.array(y))
        assert np.ndim(got) == 0, "return one number"
        assert np.isclose(got, expected), f"expected {expected}, got {got}"


# %% l2_start
def l2_initial_prediction(y: np.ndarray) -> float:
    """Return the best constant under the L2 loss."""
    return float(np.mean(y))


# %% check_l2_start
from collections.abc import Callable

import numpy as np


def check_l2_start(l2_initial_prediction: Callable) -> None:
    cases = [([1, 9, 2], 4), ([8, 1, 2, 3], 3.5), ([[1, 7, 4], [0, 2, 31]], 7.5)]
    for y, expected in cases:
        got = l2_initial_prediction(np.array(y))
        assert np.ndim(got) == 0, "return one number"
        assert np.isclose(got, expected), f"expected {expected}, got {got}"


# %% constants_plot
targets, c = np.array([1, 2, 9]), np.linspace(0, 8, 161)
l1_total = np.abs(targets - c[:, None]).sum(axis=1)
l2_total = ((targets - c[:, None]) ** 2 / 2).sum(axis=1)
fig, ax = plt.subplots()
for name, total in [("L1 loss", l1_total), ("L2 loss", l2_total)]:
    (curve,) = ax.plot(c, total, label=name)
    ax.plot(c[total.argmin()], total.min(), "o", color=curve.get_color())
ax.set(xlabel="constant prediction $c$", ylabel="total loss")
ax.legend()
plt.show()


# %% predict
def predict(X: np.ndarray, start: float, trees: list, rate: float) -> np.ndarray:
    """Return the model's prediction for each row of X."""
    F = np.full(len(X), start, dtype=float)
    for tree in trees:
        F += rate * tree.predict(X)
    return F


# %% check_predict
from collections.abc import Callable
from types import SimpleNamespace

import numpy as np


def check_predict(predict: Callable) -> None:
    X = np.array([[1.0, 10], [2, 20], [3, 50]])
    trees = [SimpleNamespace(predict=lambda X, j=j: X[:, j].copy()) for j in (0, 1)]
    for count, expected in enumerate([[4, 4, 4], [4.5, 5, 5.5], [9.5, 15, 30.5]]):
        got = predict(X, 4.0, trees[:count], 0.5)
        assert np.shape(got) == (3,), f"expected shape (3,), got {np.shape(got)}"
        np.testing.assert_allclose(got, expected)


# %% helpers
START = {"l1": l1_initial_prediction, "l2": l2_initial_prediction}
GRADIENT = {"l1": l1_negative_gradient, "l2": l2_negative_gradient}


def choose_rows(n: int, subsample: float, rng: np.random.Generator) -> np.ndarray:
    """Return the indices of a random share of n rows."""
    return np.sort(rng.choice(n, int(n * subsample), replace=False))


# %% fit
def fit(
    X: np.ndarray,
    y: np.ndarray,
    make_tree: Callable,
    loss: str,
    n_trees: int,
    rate: float,
    subsample: float,
    rng: np.random.Generator,
) -> tuple[float, list]:
    """Return the starting constant and the list of fitted trees."""
    start, trees = START[loss](y), []
    F = np.full(len(y), start)
    for _ in range(n_trees):
        r = GRADIENT[loss](y, F)
        rows = choose_rows(len(y), subsample, rng)
        tree = make_tree().fit(X[rows], r[rows])
        F += rate * tree.predict(X)  # every row, also those left out
        trees.append(tree)
    return start, trees


# %% check_fit
from collections.abc import Callable

import numpy as np


class Stump:
    """A tree with one fixed split. It remembers what it was trained on."""

    def fit(self, X: np.ndarray, r: np.ndarray) -> "Stump":
        self.rows, self.r = X[:, 0].astype(int), np.array(r)
        self.leaves = [r[X[:, 1] == side].mean() for side in (0, 1)]
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.where(X[:, 1] == 0, *self.leaves)


def check_fit(fit: Callable) -> None:
    rng = np.random.default_rng(0)
    X = np.c_[np.arange(20.0), np.arange(20) % 2]
    y = rng.normal(size=20) + 2 * X[:, 1]
    for loss, subsample in [("l2", 1.0), ("l1", 1.0), ("l2", 0.75), ("l1", 0.75)]:
        start, trees = fit(X.copy(), y.copy(), Stump, loss, 4, 0.5, subsample, rng)
        F = np.full(20, np.mean(y) if loss == "l2" else np.median(y))
        assert np.isclose(start, F[0]), f"wrong starting constant for {loss}"
        assert len(trees) == len(set(map(id, trees))) == 4, "expected 4 separate trees"
        for m, tree in enumerate(trees, 1):
            assert len(set(tree.rows)) == 20 * subsample, "wrong number of rows"
            r = y - F if loss == "l2" else np.sign(y - F)
            assert np.allclose(tree.r, r[tree.rows]), f"tree {m} got wrong targets"
            F = F + 0.5 * tree.predict(X)
        draws = {frozenset(tree.rows) for tree in trees}
        assert subsample == 1 or len(draws) > 1, "draw new rows for each tree"


# %% experiment
X, y = make_regression(n_samples=1000, n_features=10, noise=10, random_state=42)
X, X_test, y, y_test = train_test_split(X, y, test_size=0.2, random_state=42)
rng = np.random.default_rng(SEED)


def make_tree() -> DecisionTreeRegressor:
    return DecisionTreeRegressor(max_depth=3, random_state=SEED)


guess = {"constant": np.full(len(y_test), y.mean())}
for loss in ["l1", "l2"]:
    start, trees = fit(X, y, make_tree, loss, 100, 0.1, 1.0, rng)
    guess[loss] = predict(X_test, start, trees, 0.1)
for loss in ["absolute_error", "squared_error"]:
    library = GradientBoostingRegressor(loss=loss, random_state=SEED).fit(X, y)
    guess[loss] = library.predict(X_test)
rmse = {name: np.sqrt(np.mean((y_test - g) ** 2)) for name, g in guess.items()}
library_gap = np.abs(predict(X, start, trees, 0.1) - library.predict(X)).max()

# %% predictions_plot
fig, ax = plt.subplots()
ax.axline((0, 0), slope=1, color="gray", linestyle="--", label="perfect")
ax.plot(y_test, guess["l1"], "s", markersize=3, label="L1 loss")
ax.plot(y_test, guess["l2"], "o", markersize=3, label="L2 loss")
ax.set(xlabel="true target", ylabel="prediction")
ax.legend()
plt.show()


# %% fit_early
def fit_early(
    train: tuple,
    valid: tuple,
    make_tree: Callable,
    loss: str,
    n_trees: int,
    rate: float,
    patience: int,
    min_delta: float,
) -> tuple[float, list]:
    """Return the starting constant, and the trees up to the last improvement."""
    (X, y), (X_val, y_val) = train, valid
    start, trees = START[loss](y), []
    F, F_val = np.full(len(y), start), np.full(len(y_val), start)
    best_error, best_count = np.inf, 0
    for count in range(1, n_trees + 1):
        tree = make_tree().fit(X, GRADIENT[loss](y, F))
        trees.append(tree)
        F += rate * tree.predict(X)
        F_val += rate * tree.predict(X_val)
        miss = np.abs(y_val - F_val)
        error = np.mean(miss if loss == "l1" else miss**2)
        if error < best_error - min_delta:
            best_error, best_count = error, count
        elif count - best_count >= patience:
            break
    return start, trees[:best_count]


# %% check_fit_early
from collections.abc import Callable

import numpy as np


class Scripted:
    """A tree that predicts a step of our choice, whatever it was trained on."""

    def __init__(self, step: float) -> None:
        self.step, self.r = step, None

    def fit(self, X: np.ndarray, r: np.ndarray) -> "Scripted":
        self.r = np.array(r)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.full(len(X), self.step)


def check_fit_early(fit_early: Callable) -> None:
    y = np.array([9.0, 10, 11])
    train, valid = (np.zeros((3, 1)), y), (np.zeros((2, 1)), np.array([0.0, 2]))
    cases = [  # the prediction after each tree, loss, min_delta, trees kept and fitted
        ([8, 6, 4], "l2", 0, 3, 3),
        ([8, 6, 7, 7, 2, 2], "l2", 0, 2, 4),
        ([3, 1, -1, -1], "l2", 0, 2, 4),
        ([8, 9, 6, 7, 4, 4, 4, 2], "l1", 0, 5, 7),
        ([8, 7.75, 7.75, 7.75, 2], "l1", 1, 1, 3),
        ([8, 7.75, 7.75, 7.75, 2], "l2", 1, 2, 4),
        ([8, 7.75, 7.75, 7.75, 2], "l2", 5, 1, 3),
    ]
    for path, loss, delta, kept, fitted in cases:
        made = [Scripted(2.0 * step) for step in np.diff([10, *path])]
        make = iter(made).__next__
        start, trees = fit_early(train, valid, make, loss, len(path), 0.5, 2, delta)
        case = f"with predictions {path}, {loss}, patience 2 and min_delta {delta}"
        assert start == 10, "start from the training targets"
        assert list(trees) == made[:kept], f"{case}, keep {kept} trees"
        count = sum(tree.r is not None for tree in made)
        assert count == fitted, f"{case}, fit {fitted} trees, not {count}"
        for tree, F in zip(made[:fitted], [10, *path], strict=False):
            r = y - F if loss == "l2" else np.sign(y - F)
            assert np.allclose(tree.r, r), "a tree got wrong targets"


# %% stopping
noise_rng = np.random.default_rng(SEED)
points = noise_rng.uniform(0, 6, (1100, 1))
heights = np.sin(points[:, 0]) + noise_rng.normal(0, 0.5, 1100)
train, valid = (points[:100], heights[:100]), (points[100:], heights[100:])
kept = len(fit_early(train, valid, make_tree, "l2", 200, 0.1, 10, 1e-4)[1])
start, trees = fit(*train, make_tree, "l2", 200, 0.1, 1.0, rng)
errors = {}
for name, (inputs, wanted) in {"training": train, "validation": valid}.items():
    stages = start + 0.1 * np.cumsum([tree.predict(inputs) for tree in trees], axis=0)
    errors[name] = np.mean((stages - wanted) ** 2, axis=1)
fig, ax = plt.subplots()
for name, curve in errors.items():
    ax.plot(np.arange(1, 201), curve, label=name)
ax.axvline(kept, color="gray", linestyle="--", label="trees kept")
ax.set(xlabel="number of trees", ylabel="mean squared error")
ax.legend()
plt.show()

# %% drills
corners, values = np.array([[0.0], [1.0]]), np.array([-1.0, 1.0])
perfect = fit(corners, values, make_tree, "l2", 10, 0.1, 1.0, rng)
left = (values - predict(corners, *perfect, 0.1))[1]
