"""USAAIO 2026 Round 1, Problem 1: an experiment for each of the five questions."""

# %% setup
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sympy as sp
from scipy.optimize import approx_fprime, brentq
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_regression, make_swiss_roll
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from sklearn.naive_bayes import GaussianNB

SEED = 0
rng = np.random.default_rng(SEED)  # side experiments derive their own generators

# %% customers
shop_rng = np.random.default_rng([SEED, 1])
habits = np.repeat([[3, 25], [9, 70], [15, 30]], 60, axis=0)
customers = shop_rng.normal(habits, [1.2, 6])  # visits a month, dollars a visit
used_coupon = customers[:, 0] + shop_rng.normal(0, 0.4, len(customers)) > 9

scaled = (customers - customers.mean(axis=0)) / customers.std(axis=0)
classifier = LogisticRegression(C=100).fit(scaled, used_coupon)  # X and y
clusterer = KMeans(3, n_init=5, random_state=SEED).fit(scaled)  # X alone

# %% customers_plot
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.3), sharey=True)
for ax, model, title, first_colour in [
    (axes[0], classifier, "Classifier: fit(X, y)", 0),
    (axes[1], clusterer, "k-means: fit(X)", 2),
]:
    groups = model.predict(scaled)
    for i, group in enumerate(np.unique(groups), first_colour):
        ax.scatter(*customers[groups == group].T, s=16, c=f"C{i}", marker="o^sDv"[i])
    ax.set(title=title, xlabel="visits a month")
axes[0].set_ylabel("dollars a visit")
axes[0].legend(["no coupon", "coupon"], loc="upper left", handletextpad=0)
axes[0].set_ylim(0, 115)
plt.show()


# %% shuffle_test
def learns_from_y(model: BaseEstimator, X: np.ndarray, y: np.ndarray) -> bool:
    new_rows = shop_rng.normal(X.mean(axis=0), X.std(axis=0), X.shape)
    before = model.fit(X, y).predict(new_rows)
    after = model.fit(X, shop_rng.permutation(y)).predict(new_rows)
    return not np.array_equal(before, after)


# %% five_tasks
tasks = {
    "A": (LinearRegression(), *make_regression(300, 5, random_state=SEED)),
    "B": (GaussianNB(), *make_blobs(300, 20, centers=2, random_state=SEED)),
    "C": (KMeans(3, n_init=5, random_state=SEED), scaled, used_coupon),
    "D": (GaussianNB(), *make_blobs(300, 30, centers=2, random_state=SEED)),
    "E": (GaussianNB(), *make_blobs(300, 64, centers=10, random_state=SEED)),
}

supervised = {letter: learns_from_y(*task) for letter, task in tasks.items()}
print(supervised)

# %% one_weight
Z_EXAMPLE, LAM_EXAMPLE = 0.3, 0.5


def l1_weight(z: np.ndarray | float, lam: float) -> np.ndarray:
    return np.sign(z) * np.maximum(np.abs(z) - lam, 0)


def l2_weight(z: np.ndarray | float, lam: float) -> np.ndarray | float:
    return z / (1 + 2 * lam)


# %% one_weight_plot
fig, (left, right) = plt.subplots(1, 2, figsize=(6.6, 3.4))
w, z = np.linspace(-0.3, 0.5, 161), np.linspace(-1.5, 1.5, 121)
right.plot(z, z, ":", color="gray", label="no penalty")
for name, power, weight, style in [
    (r"$\ell_1$", 1, l1_weight, "C0-"),
    (r"$\ell_2$", 2, l2_weight, "C1--"),
]:
    cost = (w - Z_EXAMPLE) ** 2 / 2 + LAM_EXAMPLE * np.abs(w) ** power
    left.plot(w, cost, style, label=name)
    left.plot(w[cost.argmin()], cost.min(), "o", color=style[:2])
    right.plot(z, weight(z, LAM_EXAMPLE), style, label=name)
left.set(title=f"The cost when $z$ = {Z_EXAMPLE}", xlabel="weight $w$", ylabel="cost")
right.set(title="The best weight", xlabel="$z$", ylabel="best $w$")
left.legend()
right.legend(handlelength=1.4)
plt.show()

# %% one_weight_test
candidates = np.linspace(-3, 3, 6001)
weight_gap = 0.0
for z, lam in np.random.default_rng([SEED, 2]).uniform([-3, 0], [3, 2], (200, 2)):
    for power, formula in [(1, l1_weight), (2, l2_weight)]:
        cost = (candidates - z) ** 2 / 2 + lam * np.abs(candidates) ** power
        weight_gap = max(weight_gap, abs(candidates[cost.argmin()] - formula(z, lam)))

# %% diamond_plot
best = np.array([0.55, 1.75])  # the weights with no penalty
angle = np.linspace(0, 2 * np.pi, 2001)
circle = np.column_stack([np.cos(angle), np.sin(angle)])
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.7), sharey=True)
for ax, power in zip(axes, (1, 2), strict=True):
    edge = circle / np.linalg.norm(circle, power, axis=1, keepdims=True)
    distance = np.linalg.norm(edge - best, axis=1)
    ax.fill(*edge.T, color=f"C{power - 1}", alpha=0.35)
    for share in (0.33, 0.66, 1):
        ax.plot(*(best + share * distance.min() * circle).T, color="gray", lw=1.2)
    ax.axhline(0, color="k", lw=0.6)
    ax.axvline(0, color="k", lw=0.6)
    ax.plot(*best, "k+", ms=9)
    ax.plot(*edge[distance.argmin()], "ko")
    ax.set(title=rf"$\ell_{power}$ budget", xlabel="$w_1$", aspect="equal")
    ax.set(xlim=(-1.6, 1.9), ylim=(-1.2, 2.9))
axes[0].set_ylabel("$w_2$")
plt.show()

# %% sparsity
N, FEATURES, NOISE = 200, 50, 0.5
LAMBDAS = (0.05, 0.2, 0.5)
TRUE_WEIGHTS = np.r_[3, -2, 1.5, 1, -1, np.zeros(FEATURES - 5)]


def regression_data(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    X = rng.normal(size=(N, FEATURES))
    return X, X @ TRUE_WEIGHTS + rng.normal(0, NOISE, N)


def fit_both(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    lasso = Lasso(alpha=lam, fit_intercept=False, tol=1e-10)
    ridge = Ridge(alpha=2 * len(y) * lam, fit_intercept=False)  # see the warning
    return np.array([lasso.fit(X, y).coef_, ridge.fit(X, y).coef_])


X, y = regression_data(rng)
kept = {lam: np.count_nonzero(fit_both(X, y, lam), axis=1) for lam in LAMBDAS}
for lam, (lasso_count, ridge_count) in kept.items():
    print(f"lambda {lam:<4}  lasso keeps {lasso_count:2}  ridge keeps {ridge_count}")

# %% paths_plot
strengths = np.geomspace(0.003, 5, 60)
paths = np.abs([fit_both(X, y, lam) for lam in strengths])
fig, axes = plt.subplots(1, 2, figsize=(6.6, 3.6), sharey=True)
for i, (ax, title) in enumerate(zip(axes, ("Lasso", "Ridge"), strict=True)):
    ax.plot(strengths, paths[:, i, 5:], color="gray", lw=0.6, alpha=0.6)
    ax.plot(strengths, paths[:, i, :5], color=f"C{i}", lw=1.6)
    ax.set(title=rf"{title} ($\ell_{i + 1}$)", xlabel=r"$\lambda$", xscale="log")
axes[0].set_yscale("symlog", linthresh=0.01)
axes[0].set(ylabel="size of the weight", ylim=(-0.001, 5))
plt.show()

# %% tally
TRIALS, LAMBDA_RANGE = 200, (0.0001, 1)
tally_rng = np.random.default_rng([SEED, 3])
trial_lambdas = np.geomspace(*LAMBDA_RANGE, TRIALS)
fitted = [fit_both(*regression_data(tally_rng), lam) for lam in trial_lambdas]
count_a, count_b = np.count_nonzero(fitted, axis=2).T

how_often = {
    "A": np.mean(count_a == count_b),
    "B": np.mean(count_a < count_b),
    "C": np.mean(count_a > count_b),
    "D": np.mean((count_a == FEATURES) & (count_b == FEATURES)),
}


# %% optimum_test
def ridge_slope(alpha: float, lam: float) -> float:
    """The steepest slope of our l2 objective at scikit-learn's weights."""
    w = Ridge(alpha=alpha, fit_intercept=False).fit(X, y).coef_
    return np.abs(-X.T @ (y - X @ w) / N + 2 * lam * w).max()


slope_matched = max(ridge_slope(2 * N * lam, lam) for lam in LAMBDAS)
slope_halved = max(ridge_slope(N * lam, lam) for lam in LAMBDAS)

w_lasso = fit_both(X, y, LAMBDAS[0])[0]
pull = X.T @ (y - X @ w_lasso) / N
zeros_are_weak = np.all(np.abs(pull[w_lasso == 0]) <= LAMBDAS[0])
others_balance = np.allclose(np.abs(pull[w_lasso != 0]), LAMBDAS[0])

# %% polynomials
POINTS, SIGMA, REPEATS = 30, 0.3, 300
TEST_RANGE, TEST_POINTS = (0.05, 0.95), 200
x_test = np.linspace(*TEST_RANGE, TEST_POINTS)


def f(x: np.ndarray) -> np.ndarray:
    return np.sin(2 * np.pi * x)


def many_fits(degree: int, rng: np.random.Generator, sigma: float) -> np.ndarray:
    """One row of predictions at x_test for each new training set."""
    rows = []
    for _ in range(REPEATS):
        x = rng.random(POINTS)
        y = f(x) + rng.normal(0, sigma, POINTS)
        rows.append(np.polyval(np.polyfit(x, y, degree), x_test))
    return np.array(rows)


fits = np.array([many_fits(degree, rng, SIGMA) for degree in range(10)])

# %% fits_plot
fig, axes = plt.subplots(2, 2, figsize=(6.4, 5), sharex=True, sharey=True)
for ax, degree in zip(axes.flat, (0, 1, 3, 9), strict=True):
    single = ax.plot(x_test, fits[degree, :20].T, color="C0", lw=0.7, alpha=0.5)
    truth = ax.plot(x_test, f(x_test), "k--")
    ax.set(title=f"degree {degree}", ylim=(-2, 2))
fig.legend(
    [single[0], truth[0]], ["one fit", "the truth"], loc="outside upper center", ncols=2
)
plt.setp(axes[1], xlabel="$x$")
plt.setp(axes[:, 0], ylabel="prediction")
plt.show()

# %% bias_variance
# fits has shape (degree, training set, test point).
bias2 = ((fits.mean(axis=1) - f(x_test)) ** 2).mean(axis=1)
variance = fits.var(axis=1).mean(axis=1)
for degree in range(10):
    print(f"degree {degree}  bias² {bias2[degree]:.4f}  var {variance[degree]:7.4f}")

# %% tradeoff_plot
fig, ax = plt.subplots()
ax.semilogy(bias2 + variance, color="gray", lw=6, alpha=0.4, label="their sum")
ax.semilogy(bias2, "o-", label="bias², as measured")
ax.semilogy(variance, "s-", label="variance")
ax.semilogy(variance / REPEATS, ":", color="C1", label=f"variance / {REPEATS}")
ax.set(xlabel="degree of the polynomial", ylabel="squared error", xticks=range(10))
ax.legend(loc="upper left", ncols=2)
plt.show()

# %% luck
squared_spread = ((fits[9] - fits[9].mean(axis=0)) ** 2).mean(axis=1)
worst_share = squared_spread.max() / squared_spread.sum()

seeds = np.random.default_rng([SEED, 4]).spawn(20)
reruns = {
    degree: [many_fits(degree, seed, SIGMA).var(axis=0).mean() for seed in seeds]
    for degree in (0, 3, 7, 9)
}
for degree, values in reruns.items():
    low, middle, high = np.quantile(values, [0, 0.5, 1])
    print(f"degree {degree}  min {low:.3f}  median {middle:.3f}  max {high:.3f}")

# %% clean_bias
clean_rng = np.random.default_rng([SEED, 5])
average_fit = np.array([many_fits(d, clean_rng, 0).mean(axis=0) for d in range(10)])
clean_bias2 = ((average_fit - f(x_test)) ** 2).mean(axis=1)

bias_trend = np.sign(clean_bias2[9] - clean_bias2[0])
variance_trend = np.sign(np.median(reruns[9]) - np.median(reruns[0]))
trends = {(1, 1): "A", (-1, -1): "B", (0, 0): "C", (-1, 1): "D", (1, -1): "E"}

# %% decomposition_test
test_rng = np.random.default_rng([SEED, 6])
fresh_y = f(x_test) + test_rng.normal(0, SIGMA, fits.shape)
measured_error = ((fresh_y - fits) ** 2).mean(axis=(1, 2))
error_gap = np.abs(measured_error / (bias2 + variance + SIGMA**2) - 1).max()

# An unbiased model of variance 1: what bias² does an average of REPEATS fits show?
false_bias2 = np.mean(test_rng.normal(size=(10_000, REPEATS)).mean(axis=1) ** 2)

# %% always_negative
PATIENTS, ILL_RATE = 10_000, 0.01
ill = rng.random(PATIENTS) < ILL_RATE
lazy = np.zeros(PATIENTS, dtype=bool)  # "healthy", whoever comes in
print(f"accuracy {np.mean(lazy == ill):.3f}  F1 {f1_score(ill, lazy):.3f}")

# %% blood_test
SHIFT, THRESHOLD = 3, 2.3
level = np.random.default_rng([SEED, 7]).normal(SHIFT * ill, 1)
alarm = level > THRESHOLD

TP, FN = np.sum(alarm & ill), np.sum(~alarm & ill)
FP, TN = np.sum(alarm & ~ill), np.sum(~alarm & ~ill)
accuracy = (TP + TN) / PATIENTS
precision, recall = TP / (TP + FP), TP / (TP + FN)
f1 = 2 * TP / (2 * TP + FP + FN)

# %% rarity_plot
rate = np.geomspace(0.5, 0.001, 100)
hits, false_alarms = rate * recall, (1 - rate) * FP / (FP + TN)
errors = rate - hits + false_alarms
fig, axes = plt.subplots(1, 2, figsize=(6.6, 3.4), sharex=True, sharey=True)
for ax, title, test_score, lazy_score in [
    (axes[0], "Accuracy", 1 - errors, 1 - rate),
    (axes[1], "F1", 2 * hits / (2 * hits + errors), 0 * rate),
]:
    ax.semilogx(rate, test_score, label="blood test")
    ax.semilogx(rate, lazy_score, "--", label='always "healthy"')
    ax.set(title=title, xlabel="share who are ill", xlim=(0.5, 0.001))
    ax.set_xticks([0.5, 0.1, 0.01, 0.001], ["50%", "10%", "1%", "0.1%"])
axes[0].set_ylabel("score")
axes[0].legend(loc="lower right")
plt.show()

# %% five_settings
USUAL_RATE = 0.4
settings_rng = np.random.default_rng([SEED, 8])


def gain(
    rows: int = 10_000, rate: float = USUAL_RATE, width: int = 5, linear: bool = False
) -> dict[str, float]:
    """How far a trained model beats "always negative" on new data, by each measure."""
    y_train, y_test = settings_rng.random((2, rows)) < rate
    X_train, X_test = settings_rng.normal(size=(2, rows, width))
    X_train[:, 0] += SHIFT * y_train
    X_test[:, 0] += SHIFT * y_test
    model = LogisticRegression() if linear else GaussianNB()
    guess = model.fit(X_train, y_train).predict(X_test)
    return {
        "accuracy": np.mean(guess == y_test) - np.mean(~y_test),
        "F1": f1_score(y_test, guess),  # "always negative" has an F1 of 0
    }


# %% gains
gains = pd.DataFrame(
    {
        "A": gain(rows=200_000),
        "B": gain(rate=0.5),
        "C": gain(linear=True),
        "D": gain(rate=ILL_RATE),
        "E": gain(width=100),
    }
)
print(gains.round(3))

# %% f1_test
tp, fp, fn = sp.symbols("TP FP FN", positive=True)
P, R = tp / (tp + fp), tp / (tp + fn)
f1_difference = sp.simplify(2 * P * R / (P + R) - 2 * tp / (2 * tp + fp + fn))

more_healthy = np.zeros(10 * PATIENTS, dtype=bool)
f1_padded = f1_score(np.r_[ill, more_healthy], np.r_[alarm, more_healthy])

pr_auc, roc_auc = average_precision_score(ill, level), roc_auc_score(ill, level)

# %% graph
K = 15


def excess_weight(sigma: float, gaps: np.ndarray) -> float:
    return np.exp(-gaps / sigma).sum() - np.log2(K)


def neighbour_graph(X: np.ndarray) -> np.ndarray:
    """The (n, n) matrix p of link strengths between the rows of X."""
    v = np.zeros((len(X), len(X)))
    for i, d in enumerate(cdist(X, X)):
        near = np.argsort(d)[1 : K + 1]  # place 0 is the point itself
        gaps = d[near] - d[near[0]]
        sigma = brentq(excess_weight, 1e-9, 1e9, args=(gaps,))
        v[i, near] = np.exp(-gaps / sigma)
    return v + v.T - v * v.T  # "i chose j, or j chose i"


# %% layout
def attraction(u: np.ndarray) -> np.ndarray:
    return -2 * u / (1 + np.sum(u**2, axis=-1, keepdims=True))


def repulsion(u: np.ndarray, softening: float = 1e-3) -> np.ndarray:
    r2 = np.sum(u**2, axis=-1, keepdims=True)
    return 2 * u / ((softening + r2) * (1 + r2))  # softening avoids 0 / 0


def layout(p: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A position in the plane for each point. It sees p, and never the data."""
    Y = rng.normal(size=(len(p), 2))
    links = np.argwhere(p > 0)
    strength = p[p > 0]
    for t in np.linspace(0, 1, 400):
        step = 0.25 * (1 - t)
        i, j = links[rng.random(len(links)) < strength].T
        strangers = rng.integers(len(Y), size=(5, len(i)))
        push = repulsion(Y[i] - Y[strangers]).clip(-4, 4).sum(axis=0)
        pull = attraction(Y[i] - Y[j])
        np.add.at(Y, i, step * (pull + t**2 * push))  # gentle pushes at first
        np.add.at(Y, j, -step * pull)
    return Y


# %% roll
ROLL_POINTS = 600
map_rng = np.random.default_rng([SEED, 9])
roll, along_roll = make_swiss_roll(ROLL_POINTS, random_state=SEED)
roll[:, 1] *= 1.5  # a wider sheet
maps = {
    "PCA": PCA(2).fit_transform(roll),
    "UMAP": layout(neighbour_graph(roll), map_rng),
}

# %% roll_plot
fig = plt.figure(figsize=(6.4, 5.6))
axes = fig.subplot_mosaic(
    [["data", "data"], ["PCA", "UMAP"]], per_subplot_kw={"data": {"projection": "3d"}}
)
axes["data"].scatter(*roll.T, c=along_roll, s=9, depthshade=False)
axes["data"].view_init(elev=10, azim=-80)
axes["data"].set_box_aspect(np.ptp(roll, axis=0), zoom=1.6)
axes["data"].set_axis_off()
axes["data"].set_title("The data, in three dimensions")
for name, Y in maps.items():
    axes[name].scatter(*Y.T, c=along_roll, s=9)
    axes[name].set(title=name, xticks=[], yticks=[], xlabel="axis 1", ylabel="axis 2")
    axes[name].set_aspect("equal", adjustable="datalim")
plt.show()


# %% map_scores
def nearest(X: np.ndarray) -> np.ndarray:
    """Entry (i, j) says whether j is among the K nearest neighbours of i."""
    rank = cdist(X, X).argsort(axis=1).argsort(axis=1)
    return (rank >= 1) & (rank <= K)


def unexplained(source: np.ndarray, target: np.ndarray) -> float:
    """The share of target's variance that the best linear map from source misses."""
    residual = target - LinearRegression().fit(source, target).predict(source)
    return residual.var(axis=0).sum() / target.var(axis=0).sum()


def judge(Y: np.ndarray) -> dict[str, float]:
    return {
        "neighbours": np.sum(nearest(roll) & nearest(Y)) / (K * len(Y)),
        "distances": spearmanr(pdist(roll), pdist(Y)).statistic,
        "nonlinearity": unexplained(roll, Y),
        "reconstruction": unexplained(Y, roll),
    }


pca, umap = judge(maps["PCA"]), judge(maps["UMAP"])

# %% clusters
COUNTS = (60, 60, 240)
cluster = np.repeat([0, 1, 2], COUNTS)
shape = np.random.default_rng([SEED, 10]).normal(size=(len(cluster), 2))
even = shape + np.array([[0, 0], [20, 0], [10, 17]])[cluster]

spreads = np.array([[1], [6], [1]])
uneven = spreads[cluster] * shape + np.array([[0, 0], [90, 20], [0, 17]])[cluster]

graph_change = np.abs(neighbour_graph(even) - neighbour_graph(uneven)).max()
picture = layout(neighbour_graph(uneven), map_rng)
radius = [np.sqrt(picture[cluster == c].var(axis=0).sum()) for c in range(3)]

# %% clusters_plot
fig, axes = plt.subplot_mosaic(
    [["Data set 1", "UMAP of either"], ["Data set 2", "UMAP of either"]]
)
for ax, points in zip(axes.values(), (even, picture, uneven), strict=True):
    for c, count in enumerate(COUNTS):
        label = f"{count} points"
        ax.scatter(*points[cluster == c].T, s=7, marker="o^s"[c], label=label)
    ax.set(title=ax.get_label(), xticks=[], yticks=[])
    ax.spines[:].set_visible(True)
for name in ("Data set 1", "Data set 2"):
    axes[name].set(xlim=(-10, 115), ylim=(-15, 45), aspect="equal")
axes["UMAP of either"].set_aspect("equal", adjustable="datalim")
fig.legend(handles=ax.collections, loc="outside lower center", ncols=3, markerscale=2)
plt.show()


# %% forces_test
def pair_loss(u: np.ndarray, p: float) -> float:
    q = 1 / (1 + u @ u)
    return -p * np.log(q) - (1 - p) * np.log(1 - q)


force_rng = np.random.default_rng([SEED, 11])
force_gap = 0.0
for u, p in zip(force_rng.normal(size=(50, 2)), force_rng.random(50), strict=True):
    force = p * attraction(u) + (1 - p) * repulsion(u, softening=0)
    slope = approx_fprime(u, pair_loss, 1e-8, p)
    force_gap = max(force_gap, np.abs(force + slope).max())

# %% map_claims
keeps_neighbours = umap["neighbours"] > pca["neighbours"]
true_of_umap = {
    "A": np.allclose(pdist(roll), pdist(maps["UMAP"])),
    "B": keeps_neighbours and umap["distances"] < pca["distances"],
    "C": umap["nonlinearity"] < 1e-6,
    "D": umap["reconstruction"] <= pca["reconstruction"] + 1e-6,
    "E": max(radius) < 1.2 * min(radius),
}

# %% weights_drill
DRILL_Z = np.array([4, -1, 2, -6])
drill_l1, drill_l2 = l1_weight(DRILL_Z, 2), l2_weight(DRILL_Z, 2)

# %% neighbours_drill
drill_rng = np.random.default_rng([SEED, 12])
ks = np.arange(1, 9)
drill_formula = (ks + 1) ** 2 / 4 + 36 / ks
drill_y = ks + drill_rng.normal(0, 6, (200_000, len(ks)))
drill_measured = np.mean((drill_y.cumsum(axis=1) / ks) ** 2, axis=0)
