# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import HuberRegressor, LinearRegression, RANSACRegressor
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import KFold

SEED = 0

# %% records
NOISE = 0.1


def make_data(seed: int, false_rows: int = 60) -> tuple[np.ndarray, ...]:
    """Return 180 training rows with their targets, and 500 test rows with theirs."""
    rng, n = np.random.default_rng(seed), 180 + 500
    a, b = rng.uniform(-10, 10, (2, n))
    X = np.c_[a, b, rng.normal(0, 4.5, n), 0.6 * (a + b) + rng.normal(0, 3, n)]
    effort = X @ [0.55, 0.55, 0.35, 0.7]
    y = 5 + effort + rng.normal(0, NOISE, n)
    false = rng.permutation(180)[:false_rows]
    y[false] = 2 - 0.75 * effort[false] + rng.normal(0, 1, false_rows)
    return X[:180], y[:180], X[180:], y[180:]


data = make_data(0)
X, y = data[:2]  # the other two are the test set, which is for the scorer


# %% baseline
def predict(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Learn from X and y. Return the teacher's score for each test row."""
    return LinearRegression().fit(X, y).predict(X_test)


# %% training_plot
fig, axes = plt.subplots(2, 2, figsize=(6.4, 4.6), sharey=True)
for i, ax in enumerate(axes.flat):
    ax.plot(X[:, i], y, ".")
    ax.set_xlabel(f"feature {i + 1}")
fig.supylabel("exam score")
plt.show()


# %% metric
def mse(guess: np.ndarray, truth: np.ndarray) -> float:
    """Return the mean squared error. Lower is better."""
    return float(np.mean((guess - truth) ** 2))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable[..., np.ndarray], data: tuple, mse: Callable) -> float:
    X, y, X_test, truth = data
    guess = np.asarray(predict(X.copy(), y.copy(), X_test.copy()))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert guess.dtype.kind in "iuf", "the predictions must be numbers"
    assert np.isfinite(guess).all(), "a prediction is NaN or infinite"
    return mse(guess, truth)


# %% data_plot
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.4), sharey=True)
left.plot(X[:, 2], y, ".", color="gray")
left.set(xlabel="feature 3", ylabel="exam score")
right.plot(X.sum(axis=1), y, ".", color="gray")
right.plot(X.sum(axis=1), predict(X, y, X), ".", color="C1", ms=3, label="baseline")
right.set(xlabel="sum of the four features")
right.legend(loc="upper center")
plt.show()


# %% trim
def trim(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    errors = np.abs(y - predict(X, y, X))
    keep = errors <= np.quantile(errors, 2 / 3)
    return predict(X[keep], y[keep], X_test)


# %% robust
def huber(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    return HuberRegressor(max_iter=500).fit(X, y).predict(X_test)


def ransac(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    return RANSACRegressor(random_state=0).fit(X, y).predict(X_test)


# %% published
def four_arms(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    along = PCA(1).fit_transform(X).ravel()
    along *= np.sign(np.corrcoef(along, y)[0, 1])
    plane = np.c_[along / along.std(), y / y.std()]
    arm = KMeans(4, n_init=20, random_state=0).fit_predict(plane)
    arms = [arm == k for k in range(4) if np.sum(arm == k) >= 6]
    rising = [rows for rows in arms if np.cov(along[rows], y[rows])[0, 1] > 0]
    keep = np.any(rising or arms, axis=0)
    return huber(X[keep], y[keep], X_test)


def two_clouds(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    rows = np.c_[X / X.std(axis=0), y / y.std()]
    mixture = GaussianMixture(2, n_init=10, random_state=0).fit(rows)
    shares = mixture.predict_proba(rows).T
    teacher = max(shares, key=lambda w: np.cov(X.sum(axis=1), y, aweights=w)[0, 1])
    return HuberRegressor(max_iter=500).fit(X, y, teacher).predict(X_test)


# %% two_lines
def fit_lines(X: np.ndarray, y: np.ndarray, rounds: int = 30) -> tuple[np.ndarray, ...]:
    """Return the weights of two lines, and each row's shares in them."""
    A, effort = np.c_[np.ones(len(X)), X], X.sum(axis=1)
    rising = (effort - effort.mean()) * (y - y.mean()) > 0
    shares = np.array([rising, ~rising], dtype=float)  # (2, n)
    for _ in range(rounds):
        # Fit each line to its share of the rows.
        lines = np.array([np.linalg.solve(A.T * w @ A, A.T * w @ y) for w in shares])
        squares = (y - lines @ A.T) ** 2  # (2, n)
        variance = np.average(squares, axis=1, weights=shares, keepdims=True)
        # Share the rows out again. Logarithms keep tiny numbers from becoming 0.
        p = shares.mean(axis=1, keepdims=True)
        logs = np.log(p / np.sqrt(variance)) - squares / (2 * variance)
        shares = np.exp(logs - np.logaddexp(*logs))
    return lines, shares


def two_lines(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    lines, _ = fit_lines(X, y)
    teacher = max(lines, key=lambda line: line[1:].sum())  # effort must help
    return teacher[0] + X_test @ teacher[1:]


# %% lines_plot
lines, shares = fit_lines(X, y)
fig, axes = plt.subplots(1, 2, figsize=(7, 3.3), sharey=True)
for ax, rounds in zip(axes, (1, 30), strict=True):
    step_lines, step_shares = fit_lines(X, y, rounds)
    errors = y - step_lines[0, 0] - X @ step_lines[0, 1:]
    colours = np.where(step_shares[0] > 0.5, "C0", "C1")
    ax.scatter(X.sum(axis=1), errors, s=9, c=colours, rasterized=True)
    ax.set(xlabel="sum of the four features", title=f"After round {rounds}")
    ax.set_ylim(-6, 6)
axes[0].set_ylabel("error of the rising line")
plt.show()

# %% ladder
methods = {
    "least squares": predict,
    "drop the worst third": trim,
    "RANSAC": ransac,
    "Huber": huber,
    "two clouds": two_clouds,
    "four arms": four_arms,
    "two lines": two_lines,
}
SEEDS = range(1000 + 40 * SEED, 1040 + 40 * SEED)
sets = [make_data(seed) for seed in SEEDS]
scores = pd.DataFrame(
    {name: score(m, d, mse) for name, m in methods.items()} for d in sets
)
median = scores.median()

# For the practice notebook: every method on its one data set, worst first.
practice = {name: score(method, data, mse) for name, method in methods.items()}
ladder = dict(sorted(practice.items(), key=lambda rung: -rung[1]))

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.5))
for row, name in enumerate(scores):
    ax.semilogx(scores[name], np.full(len(scores), row), "|", color="gray", ms=10)
ax.plot(median, range(len(median)), "o")
ax.axvline(NOISE**2, color="k", linestyle=":", linewidth=1)
ax.set_yticks(range(len(median)), median.index)
ax.set_xlabel("test MSE")
ax.invert_yaxis()
plt.show()

# %% outnumbered
FALSE_ROWS = 120
harder = [make_data(seed, FALSE_ROWS) for seed in SEEDS[:20]]
solved = {
    name: sum(score(methods[name], d, mse) < 1 for d in harder)
    for name in ("Huber", "RANSAC", "four arms", "two lines")
}


# %% validation
def held_out_errors(method: Callable) -> np.ndarray:
    folds = KFold(5).split(X)
    return np.concatenate([method(X[a], y[a], X[b]) - y[b] for a, b in folds])


plain, ours = held_out_errors(predict) ** 2, held_out_errors(two_lines) ** 2

# %% tests
hand_score = score(lambda *_: np.array([1, 5]), (X, y, X[:2], np.array([2, 2])), mse)

# %% drills
guesses = np.arange(-100, 101) / 10
values = np.array([10, 10, -5])
by_squares = guesses[((guesses[:, None] - values) ** 2).sum(axis=1).argmin()]
by_distances = guesses[np.abs(guesses[:, None] - values).sum(axis=1).argmin()]
clean_draw = (2 / 3) ** 5
draws = np.ceil(np.log(1 / 100) / np.log(1 - clean_draw))


# %% submission
def write_submission(predict: Callable, data: tuple) -> None:
    X, y, X_test, _ = data
    ids = range(len(X_test))  # in the contest, take these from the test file
    table = pd.DataFrame({"ID": ids, "Target": predict(X, y, X_test)})
    table.to_csv("submission.csv", index=False)
    saved = pd.read_csv("submission.csv")
    assert list(saved) == ["ID", "Target"], "wrong header"
    assert len(saved) == len(X_test), "wrong number of rows"
    assert np.isfinite(saved["Target"]).all(), "a prediction is missing or infinite"
