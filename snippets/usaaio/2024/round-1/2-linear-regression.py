# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sympy as sp
from scipy.linalg import hilbert
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

SEED = 0

# %% three_points
X3 = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
y3 = np.array([1.0, 2.0, 6.0])


def loss(X: np.ndarray, y: np.ndarray, beta: np.ndarray) -> float:
    return np.sum((X @ beta - y) ** 2)


# %% numeric_gradient
def numeric_gradient(X: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    h = 1e-4
    nudges = h * np.eye(len(beta))  # row j moves beta[j] and nothing else
    rises = [loss(X, y, beta + e) - loss(X, y, beta - e) for e in nudges]
    return np.array(rises) / (2 * h)


guess = np.array([0.0, 1.0])
print("measured:", numeric_gradient(X3, y3, guess).round(6))
print("formula: ", 2 * X3.T @ (X3 @ guess - y3))

# %% bowl_plot
best3 = np.linalg.lstsq(X3, y3)[0]
fig, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3.5))
left.vlines(X3[:, 1], X3 @ guess, y3, color="C1", label="residual")
left.plot(X3[:, 1], X3 @ guess, label="the guess")
left.plot(X3[:, 1], y3, "ko", label="data")
left.set(xlabel="$x$", ylabel="$y$", title="One line", xticks=[0, 1, 2])
left.legend()

b0, b1 = np.meshgrid(np.linspace(-1.5, 2.5, 60), np.linspace(0, 4, 60))
heights = np.sum((np.stack([b0, b1], axis=-1) @ X3.T - y3) ** 2, axis=-1)
rings = right.contour(b0, b1, heights, [2, 4, 9, 18, 40], colors="gray", linewidths=1)
right.clabel(rings, fontsize=9, manual=[(1, 1.2), (2, 2.5), (2, 3.2), (-1, 0.7)])
tip = guess - numeric_gradient(X3, y3, guess) / 24
right.annotate("", tip, guess, arrowprops={"arrowstyle": "-|>", "color": "C1", "lw": 2})
right.plot(*guess, "o", color="C0")
right.plot(*best3, "k*", markersize=10)
right.set(xlabel=r"intercept $\beta_0$", ylabel=r"slope $\beta_1$", aspect="equal")
right.set_title("The loss of every line")
plt.show()


# %% symbolic_proofs
def symbols(name: str, rows: int, columns: int = 1) -> sp.Matrix:
    return sp.Matrix(rows, columns, sp.symbols(f"{name}:{rows * columns}"))


A, t, b, v = symbols("x", 3, 2), symbols("y", 3), symbols("b", 2), symbols("v", 2)
r = A * b - t
slope = 2 * A.T * r
gradient_gap = (r.T * r).jacobian(b).T - slope
moved = r + A * v
step_gap = moved.T * moved - (r.T * r + v.T * slope + (A * v).T * (A * v))
print(gradient_gap.expand().is_zero_matrix, step_gap.expand().is_zero_matrix)

# %% projection_plot
column, target = np.array([3.0, 1.0]), np.array([1.2, 2.4])
foot = column * (column @ target) / (column @ column)
other = 0.95 * column
along, up = 0.2 * column / np.linalg.norm(column), 0.1 * (target - foot)
corner = np.array([foot - along, foot - along + up, foot + up])

fig, ax = plt.subplots(figsize=(5.6, 3.6))
ax.plot(*np.outer(column, [-0.1, 1.35]), color="C0")
ax.plot(*np.column_stack([target, foot]), color="C1")
ax.plot(*np.column_stack([target, other]), "--", color="gray")
ax.plot(*corner.T, color="k", linewidth=1)
ax.plot(*np.column_stack([target, foot, other, [0, 0]]), "ko")
ax.text(*target + [-0.05, 0.14], "$y$")
ax.text(*foot + [-0.05, -0.32], r"$X\hat\beta$")
ax.text(*other + [-0.05, -0.32], r"$X\beta$")
ax.text(-0.05, -0.3, "0")
ax.text(1.35, 1.35, "shortest\nresidual", color="C1", ha="right")
ax.text(3.15, 1.45, "all possible\npredictions", color="C0")
ax.set(aspect="equal", ylim=(-0.4, 2.8))
ax.axis("off")
plt.show()


# %% least_squares
def least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the beta of shape (d,) that minimises |X beta - y|^2."""
    return np.linalg.solve(X.T @ X, X.T @ y)


# %% check_least_squares
from collections.abc import Callable

import numpy as np


def check_least_squares(least_squares: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, d in [(2, 1), (3, 2), (4, 4), (50, 6)]:
        X, y = rng.normal(size=(n, d)).round(1), rng.normal(size=n).round(1)
        beta = least_squares(X.copy(), y.copy())
        assert np.shape(beta) == (d,), f"expected shape {(d,)}, got {np.shape(beta)}"
        overlap = X.T @ (X @ beta - y)
        assert np.allclose(overlap, 0, atol=1e-7), "another beta has a smaller loss"


# %% three_methods
METHODS = {
    "inv": lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y,
    "solve": least_squares,
    "lstsq": lambda X, y: np.linalg.lstsq(X, y)[0],
}


def powers(degree: int) -> np.ndarray:
    return np.vander(np.linspace(0, 1, 50), degree + 1, increasing=True)


def weight_error(method: str, degree: int) -> float:
    X, truth = powers(degree), np.ones(degree + 1)
    return np.linalg.norm(METHODS[method](X, X @ truth) - truth)


# %% digits_plot
degrees = range(2, 12)
kappas = np.array([np.linalg.cond(powers(degree)) for degree in degrees])
fig, ax = plt.subplots()
for method, marker in zip(METHODS, "^so", strict=True):
    errors = [weight_error(method, degree) for degree in degrees]
    ax.loglog(kappas, errors, marker, label=method)
ax.loglog(kappas, 1e-16 * kappas**2, "--", color="gray", label=r"$10^{-16}\kappa^2$")
ax.loglog(kappas, 1e-16 * kappas, ":", color="gray", label=r"$10^{-16}\kappa$")
ax.set(xlabel=r"condition number $\kappa$ of $X$", ylabel="error in the weights")
ax.legend()
plt.show()


# %% gradient_descent
def gradient_descent(
    X: np.ndarray, y: np.ndarray, rate: float, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Start at zero. Return the last beta, and the MSE before each step."""
    n, d = X.shape
    beta, losses = np.zeros(d), np.zeros(steps)
    for step in range(steps):
        residual = X @ beta - y  # shape (n,)
        losses[step] = np.mean(residual**2)
        beta = beta - rate * (2 / n) * (X.T @ residual)
    return beta, losses


# %% check_gradient_descent
from collections.abc import Callable

import numpy as np


def check_gradient_descent(gradient_descent: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for n, d, rate, steps in [(3, 1, 0.1, 1), (3, 2, 0.2, 3), (40, 4, 0.05, 300)]:
        X, y = rng.normal(size=(n, d)).round(1), rng.normal(size=n).round(1)
        # The whole path in closed form, so that no particular loop is assumed.
        best = np.linalg.lstsq(X, y, rcond=None)[0]
        shrink = np.eye(d) - rate * 2 / n * X.T @ X
        power = np.linalg.matrix_power
        path = np.array([best - power(shrink, t) @ best for t in range(steps + 1)])
        mse = np.mean((path[:-1] @ X.T - y) ** 2, axis=1)

        beta, losses = gradient_descent(X.copy(), y.copy(), rate, steps)
        assert np.shape(beta) == (d,), f"expected shape {(d,)}, got {np.shape(beta)}"
        assert np.shape(losses) == (steps,), "expected one loss for each step"
        assert np.allclose(beta, path[-1]), f"expected beta {path[-1]}, got {beta}"
        assert np.allclose(losses, mse), "expected the MSE before each step"


# %% diabetes
def with_ones(F: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(F)), F])


def distance(beta: np.ndarray, exact: np.ndarray) -> float:
    return np.linalg.norm(beta - exact) / np.linalg.norm(exact)


F, y = load_diabetes(return_X_y=True, scaled=False)
mean, spread = F.mean(axis=0), F.std(axis=0)
X_raw = with_ones(F)
X_std = with_ones((F - mean) / spread)  # standardise first, then add the ones

exact = least_squares(X_std, y)
descended, _ = gradient_descent(X_std, y, rate=0.1, steps=20_000)


# %% curvatures
def curvatures(X: np.ndarray) -> np.ndarray:
    """Return the eigenvalues of H, smallest first."""
    return np.linalg.eigvalsh(2 / len(X) * X.T @ X)


rate_limit = 2 / curvatures(X_std)[-1]

# %% rates_plot
SHARES = (0.02, 0.5, 0.98, 1.02)
curves = {
    share: gradient_descent(X_std, y, share * rate_limit, steps=150)[1]
    for share in SHARES
}
fig, ax = plt.subplots()
for (share, losses), colour in zip(curves.items(), ["C0", "C2", "C3", "C1"]):
    ax.semilogy(losses, color=colour, label=f"{share} × the limit")
ax.axhline(loss(X_std, y, exact) / len(y), color="k", linewidth=1, linestyle=":")
ax.set(xlabel="step", ylabel="mean squared error", ylim=(2e3, 1e5))
ax.legend(loc="upper right")
plt.show()

# %% valley_plot
x = np.linspace(0, 4, 21)
line = 4 + x
fig, axes = plt.subplots(1, 2, figsize=(7.2, 3.3))
versions = {"Raw": x, "Standardised": (x - x.mean()) / x.std()}
for ax, (name, feature) in zip(axes, versions.items(), strict=True):
    X = with_ones(feature)
    rate = 0.75 * 2 / curvatures(X)[-1]
    path = np.array([gradient_descent(X, line, rate, t)[0] for t in range(13)])
    b0, b1 = np.meshgrid(np.linspace(-1, 10, 90), np.linspace(-3, 6, 90))
    heights = np.mean((np.stack([b0, b1], axis=-1) @ X.T - line) ** 2, axis=-1)
    ax.contour(b0, b1, heights, [1, 4, 16, 36], colors="gray", linewidths=0.8)
    ax.plot(*path.T, ".-", color="C1", linewidth=1)
    ax.plot(*least_squares(X, line), "k*", markersize=10)
    ax.set(xlabel=r"intercept $\beta_0$", ylabel=r"slope $\beta_1$", aspect="equal")
    ax.set_title(f"{name}\ncondition number {np.linalg.cond(X.T @ X):.0f}")
plt.show()


# %% steps_needed
def distance_after(X: np.ndarray, steps: int) -> float:
    """Predict the distance from the formula, for the rate 1 / h_max."""
    h, directions = np.linalg.eigh(2 / len(X) * X.T @ X)
    start = directions.T @ least_squares(X, y)
    return np.linalg.norm((1 - h / h[-1]) ** steps * start) / np.linalg.norm(start)


def steps_needed(X: np.ndarray) -> int:
    low, high = 0, 10**10
    while high - low > 1:  # the distance only falls, so we can bisect
        middle = (low + high) // 2
        close = distance_after(X, middle) < 1e-3
        low, high = (low, middle) if close else (middle, high)
    return high


def really_run(X: np.ndarray, steps: int) -> dict[str, float]:
    beta, _ = gradient_descent(X, y, 1 / curvatures(X)[-1], steps)
    gap = distance(beta, least_squares(X, y))
    return {"distance": gap, "mse": loss(X, y, beta) / len(y)}


steps_raw, steps_std = steps_needed(X_raw), steps_needed(X_std)
run_raw, run_std = really_run(X_raw, steps_std), really_run(X_std, steps_std)

# %% undo_scaling
slopes = exact[1:] / spread
intercept = exact[0] - slopes @ mean
print(np.allclose([intercept, *slopes], least_squares(X_raw, y)))


# %% sgd
def sgd(
    X: np.ndarray, y: np.ndarray, epochs: int, batch: int, rng: np.random.Generator
) -> np.ndarray:
    """Start at zero. Return beta after the last epoch."""
    n, d = X.shape
    beta = np.zeros(d)
    for epoch in range(epochs):
        rate = 0.001 + (0.1 - 0.001) * (1 + np.cos(np.pi * epoch / epochs)) / 2
        order = rng.permutation(n)
        for start in range(0, n, batch):
            rows = order[start : start + batch]
            residual = X[rows] @ beta - y[rows]
            beta = beta - rate * (2 / len(rows)) * (X[rows].T @ residual)
    return beta


# %% check_sgd
from collections.abc import Callable

import numpy as np


def check_sgd(sgd: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    # When all rows are the same, every way of shuffling gives the same answer.
    for n, epochs, batch in [(2, 1, 2), (2, 3, 2), (5, 3, 2)]:
        X, y = np.tile([1.0, 0.5], (n, 1)), np.full(n, 5.0)
        rates = 0.0505 + 0.0495 * np.cos(np.pi * np.arange(epochs) / epochs)
        left = np.prod(1 - 2.5 * rates) ** np.ceil(n / batch)
        expected = (1 - left) * np.array([4.0, 2.0])
        beta = sgd(X, y, epochs, batch, rng)
        assert np.shape(beta) == (2,), f"expected shape (2,), got {np.shape(beta)}"
        assert np.allclose(beta, expected), f"expected {expected}, got {beta}"

    # Row i moves only beta[i], so beta shows how often each row was visited.
    beta = sgd(np.eye(6), np.arange(6.0), 1, 2, rng)
    assert np.allclose(beta, 0.1 * np.arange(6)), "use each row once in an epoch"

    # Two rows over two epochs can come in four orders, each with its own result.
    X, y = np.ones((2, 1)), np.array([0.0, 1.0])
    results = {round(float(sgd(X, y, 2, 1, rng)[0]), 9) for _ in range(100)}
    assert len(results) == 4, "shuffle the rows again in every epoch"


# %% sgd_distances
EPOCHS = (100, 1_000, 5_000)
rng = np.random.default_rng(SEED)
gaps = {
    epochs: [distance(sgd(X_std, y, epochs, 32, rng), exact) for _ in range(5)]
    for epochs in EPOCHS
}
short_run = sgd(X_std, y, EPOCHS[0], 32, rng)
extra_loss = loss(X_std, y, short_run) / loss(X_std, y, exact) - 1

# %% flat_direction
h, directions = np.linalg.eigh(2 / len(y) * X_std.T @ X_std)
miss = directions.T @ (short_run - exact)
flat_share = miss[0] ** 2 / np.sum(miss**2)


# %% ridge
def ridge(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return the ridge weights. Column 0 of X is all ones and has no penalty."""
    D = np.eye(X.shape[1])
    D[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * D, X.T @ y)


# %% check_ridge
from collections.abc import Callable

import numpy as np


def check_ridge(ridge: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, d, lam in [(3, 2, 0.0), (3, 2, 2.0), (3, 5, 0.5), (40, 6, 30.0)]:
        X, y = rng.normal(1, 1, (n, d)).round(1), rng.normal(9, 1, n).round(1)
        X[:, 0] = 1
        beta = ridge(X.copy(), y.copy(), lam)
        assert np.shape(beta) == (d,), f"expected shape {(d,)}, got {np.shape(beta)}"
        # The objective is convex, so no nudge may lower it.
        nudges = 1e-5 * np.vstack([np.zeros(d), np.eye(d), -np.eye(d)])
        tried = beta + nudges
        value = np.sum((tried @ X.T - y) ** 2, 1) + lam * np.sum(tried[:, 1:] ** 2, 1)
        assert np.isfinite(value).all(), "beta holds nan or inf"
        assert value.argmin() == 0, f"changing beta[{(value.argmin() - 1) % d}] helps"


# %% ridge_tests
LAM, SHIFT = 100, 1_000
beta = ridge(X_std, y, LAM)
library = Ridge(alpha=LAM).fit(X_std[:, 1:], y)
print(np.allclose(beta, [library.intercept_, *library.coef_]))


def penalise_all(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


moves = {
    fit.__name__: np.mean(X_std @ (fit(X_std, y + SHIFT, LAM) - fit(X_std, y, LAM)))
    for fit in (ridge, penalise_all)
}

# %% shrink_plot
Z = X_std[:, 1:]
s, V = np.linalg.eigh(Z.T @ Z)
lams = np.logspace(-2, 5, 60)
kept = np.array([V.T @ ridge(X_std, y, lam)[1:] for lam in lams]) / (V.T @ exact[1:])
fig, ax = plt.subplots()
ax.semilogx(lams, kept[:, 1:-1], color="gray", linewidth=0.7)
ax.semilogx(lams, kept[:, 0], color="C1", label="flattest direction")
ax.semilogx(lams, kept[:, -1], color="C0", label="steepest direction")
ax.set(xlabel=r"penalty $\lambda$", ylabel="share of the weight that is kept")
ax.legend(loc="lower left")
plt.show()

# %% scaled_ones
with np.errstate(invalid="ignore"):
    divided = (X_raw - X_raw.mean(axis=0)) / X_raw.std(axis=0)
zeroed = StandardScaler().fit_transform(X_raw)
no_intercept, _ = gradient_descent(zeroed, y, rate=0.1, steps=5_000)
rmse_zeroed = np.sqrt(loss(zeroed, y, no_intercept) / len(y))
rmse_right = np.sqrt(loss(X_std, y, exact) / len(y))

# %% houses
from dabl.datasets import load_ames

ames = load_ames()
houses = ames.drop(columns=["Order", "PID", "SalePrice"])
log_price = np.log(ames["SalePrice"].to_numpy())


def split(seed: int) -> tuple[pd.DataFrame, np.ndarray, pd.DataFrame, np.ndarray]:
    """Return the training table, its targets, the test table and its targets."""
    order = np.random.default_rng(seed).permutation(len(houses))
    test, train = np.split(order, [len(order) // 5])
    return houses.iloc[train], log_price[train], houses.iloc[test], log_price[test]


# %% baseline
def predict(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame) -> np.ndarray:
    """Learn from `train` and its log prices y. Return the log prices of `test`."""
    return np.full(len(test), y.mean())


# %% training_plot
fig, ax = plt.subplots(figsize=(6, 3))
ax.hist(split(0)[1], bins=40)
ax.set(xlabel="log price", ylabel="training houses")
plt.show()


# %% metric
def rmse(guess: np.ndarray, y: np.ndarray) -> float:
    """Return the root mean squared error. Lower is better."""
    return float(np.sqrt(np.mean((guess - y) ** 2)))


# %% score_prices
from collections.abc import Callable

import numpy as np


def score_prices(predict: Callable, split: Callable, rmse: Callable) -> float:
    train, y, test, truth = split(0)
    guess = np.asarray(predict(train, y, test))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert guess.dtype.kind in "iuf", "the predictions must be numbers"
    assert np.isfinite(guess).all(), "a prediction is NaN or infinite"
    return rmse(guess, truth)


# %% prepare
def log_areas(table: pd.DataFrame) -> pd.DataFrame:
    areas = table.filter(regex="Area|SF|Porch")
    return table.assign(**np.log1p(areas))


def prepare(train: pd.DataFrame, new: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return X for both tables. Everything is learned from `train` alone."""
    train = pd.get_dummies(train)
    new = pd.get_dummies(new).reindex(columns=train.columns, fill_value=0)
    return standardise(train.to_numpy(float), new.to_numpy(float))


def standardise(F: np.ndarray, F_new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Scale both by F, drop the columns that are constant in F, and add the ones."""
    mean, spread = np.nanmean(F, axis=0), np.nanstd(F, axis=0)
    keep = spread > 0

    def scale(A: np.ndarray) -> np.ndarray:
        Z = (A[:, keep] - mean[keep]) / spread[keep]
        Z[np.isnan(Z)] = 0  # 0 is now the training mean: a fair value for a gap
        return np.column_stack([np.ones(len(Z)), Z])

    return scale(F), scale(F_new)


# %% cross_validate
LAMBDAS = (0.01, 0.1, 1, 10, 100, 1_000, 10_000)


def ridge_sweep(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return `ridge` for each lambda, one per row. X.T @ X is computed only once."""
    A, b, D = X.T @ X, X.T @ y, np.diag(np.arange(X.shape[1]) > 0)
    return np.array([np.linalg.solve(A + lam * D, b) for lam in LAMBDAS])


def fold_errors(table: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Return the validation RMSE, one row per fold and one column per lambda."""
    fold = np.arange(len(y)) % 5  # the rows are already shuffled
    # A value seen only in the held fold is a constant column, and gets dropped.
    F = pd.get_dummies(table).to_numpy(float)
    errors = []
    for k in range(5):
        fit, held = fold != k, fold == k
        X, X_held = standardise(F[fit], F[held])
        guesses = ridge_sweep(X, y[fit]) @ X_held.T
        errors.append([rmse(guess, y[held]) for guess in guesses])
    return np.array(errors)


# %% predict
def predict(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame) -> np.ndarray:
    """Learn from `train` and its log prices y. Return the log prices of `test`."""
    train, test = log_areas(train), log_areas(test)
    lam = LAMBDAS[fold_errors(train, y).mean(axis=0).argmin()]
    X, X_test = prepare(train, test)
    return X_test @ ridge(X, y, lam)


# %% sweep
train, y_train, _, _ = split(SEED)
train = log_areas(train)
errors = fold_errors(train, y_train)
cv = dict(zip(LAMBDAS, errors.mean(axis=0), strict=True))
winners = [LAMBDAS[i] for i in errors.argmin(axis=1)]
best_lam = min(cv, key=cv.get)

held = np.arange(len(y_train)) % 5 == 0  # the first fold, for the figures
X_fit, X_held = prepare(train[~held], train[held])
y_fit, y_held = y_train[~held], y_train[held]

# %% sweep_plot
fitted = [rmse(X_fit @ ridge(X_fit, y_fit, lam), y_fit) for lam in LAMBDAS]
fig, ax = plt.subplots()
single = ax.semilogx(LAMBDAS, errors.T, color="gray", linewidth=0.8)
single[0].set_label("validation, each fold")
ax.semilogx(LAMBDAS, errors.mean(axis=0), "o-", color="C1", label="validation, mean")
ax.semilogx(LAMBDAS, fitted, "s-", color="C0", label="training, first fold")
ax.set(xlabel=r"penalty $\lambda$", ylabel="RMSE of the log price")
ax.set_ylim(0.09, 0.225)
ax.legend(loc="upper left")
plt.show()


# %% ladder
def plain_fit(choose: Callable[[pd.DataFrame], pd.DataFrame]) -> Callable:
    """Make a model that runs least squares on the columns that `choose` returns."""

    def model(train: pd.DataFrame, y: np.ndarray, test: pd.DataFrame) -> np.ndarray:
        X, X_test = prepare(choose(train), choose(test))
        return X_test @ np.linalg.lstsq(X, y)[0]

    return model


RUNGS = {
    "mean": lambda train, y, test: np.full(len(test), y.mean()),
    "living area": plain_fit(lambda table: table[["Gr Liv Area"]]),
    "all numbers": plain_fit(lambda table: table.select_dtypes("number")),
    "log areas": plain_fit(lambda table: log_areas(table.select_dtypes("number"))),
    "categories": plain_fit(log_areas),
    "ridge": predict,
}
splits = [split(0)] + [split(SEED + i) for i in range(1, 8)]
scores = pd.DataFrame(
    {name: rmse(model(a, y_a, b), y_b) for name, model in RUNGS.items()}
    for a, y_a, b, y_b in splits
)
gains = -scores.diff(axis=1)  # each rung against the one before, split by split
ladder = scores.iloc[0].sort_values(ascending=False).to_dict()  # on split(0)

# %% ladder_plot
shown = scores.loc[:, "all numbers":]
fig, ax = plt.subplots()
single = ax.plot(shown.columns, shown.T, ".-", color="gray", linewidth=0.8)
single[0].set_label("one split")
ax.plot(shown.columns, shown.mean(), "o-", color="C1", label="mean")
ax.set(ylabel="test RMSE of the log price")
ax.legend()
plt.show()

# %% loss_curves_plot
house_rate = 1 / curvatures(X_fit)[-1]
level = y_fit.mean()  # subtracting it starts the descent at the baseline
stops = [2**k for k in range(13)]
# The steps of `gradient_descent`, with the two large products taken out of the loop.
H, pull = 2 / len(X_fit) * X_fit.T @ X_fit, 2 / len(X_fit) * X_fit.T @ (y_fit - level)
beta, path = np.zeros(len(H)), []
for step in range(1, stops[-1] + 1):
    beta = beta - house_rate * (H @ beta - pull)
    if step in stops:
        path.append(beta)
fit_curve = np.array([rmse(level + X_fit @ beta, y_fit) for beta in path])
held_curve = np.array([rmse(level + X_held @ beta, y_held) for beta in path])
fig, ax = plt.subplots()
ax.semilogx(stops, fit_curve, "s-", label="training")
ax.semilogx(stops, held_curve, "o-", label="validation")
ax.set(xlabel="step", ylabel="RMSE of the log price")
ax.legend()
plt.show()

# %% bias_variance
SAMPLE = 300
rng = np.random.default_rng(SEED)
numbers = pd.get_dummies(train).to_numpy(float)
guesses = []
for _ in range(20):
    rows = rng.choice(np.flatnonzero(~held), SAMPLE, replace=False)
    X, X_new = standardise(numbers[rows], numbers[held])
    guesses.append(ridge_sweep(X, y_train[rows]) @ X_new.T)
guesses = np.array(guesses)  # shape (sample, lambda, house)

variance = guesses.var(axis=0).mean(axis=1)
bias_and_noise = np.mean((guesses.mean(axis=0) - y_held) ** 2, axis=1)
total = np.mean((guesses - y_held) ** 2, axis=(0, 2))

# %% bias_variance_plot
fig, ax = plt.subplots()
ax.semilogx(LAMBDAS, total, "o-", color="k", label="mean squared error")
ax.semilogx(LAMBDAS, bias_and_noise, "s-", label="bias² + noise")
ax.semilogx(LAMBDAS, variance, "^-", label="variance")
ax.set(xlabel=r"penalty $\lambda$", ylabel="squared error of the log price")
ax.legend()
plt.show()

# %% residual_plot
guess = X_held @ ridge(X_fit, y_fit, best_lam)
residual = guess - y_held
worst = np.argsort(-np.abs(residual))[:5]
worst_share = np.sum(residual[worst] ** 2) / np.sum(residual**2)
fig, ax = plt.subplots()
ax.scatter(guess, residual, s=10, alpha=0.6)
ax.scatter(guess[worst], residual[worst], color="C1", label="the five worst")
ax.axhline(0, color="k", linewidth=1)
ax.set(xlabel="predicted log price", ylabel="predicted − true")
ax.legend()
plt.show()

# %% inverse_drill
A = hilbert(12)
b = A @ np.ones(12)
by_inv, by_solve = np.linalg.inv(A) @ b, np.linalg.solve(A, b)
left_by_inv = np.linalg.norm(A @ by_inv - b)
left_by_solve = np.linalg.norm(A @ by_solve - b)


# %% explosion_drill
def history(rate: float) -> np.ndarray:
    beta, weights, losses = np.array([30.0, 1.0]), np.array([1, 10]), []
    for _ in range(60):
        losses.append(weights @ beta**2)
        beta = beta - rate * 2 * weights * beta
    return np.array(losses)
