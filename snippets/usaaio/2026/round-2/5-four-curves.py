# %% setup
import warnings
from collections.abc import Callable
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pooch
from scipy.cluster.vq import kmeans2
from scipy.optimize import curve_fit

SEED = 0


# %% data
CURVES = [
    lambda x, a0, a1, a2: a0 * np.exp(a1 * x) + a2,
    lambda x, b0, b1: b0 * np.log(x) + b1,
    lambda x, c0, c1, c2, c3: c0 * np.sin(c1 * x + c2) + c3,
    lambda x, d0, d1: d0 * x + d1,
]
SLOTS = [slice(0, 3), slice(3, 5), slice(5, 9), slice(9, 11)]  # of the 11 parameters


def heights(x: np.ndarray, p: np.ndarray) -> np.ndarray:
    """Return all four curves at x, with shape (4, len(x))."""
    return np.array([CURVES[k](x, *p[SLOTS[k]]) for k in range(4)])


def make_groups(n: int, seed: int) -> tuple:
    """Return points (n, 400, 2), parameters (n, 11) and hidden labels (n, 400)."""
    rng = np.random.default_rng(seed)
    least = [0.5, 0.2, -3, 1, -3, 1, 1, -np.pi / 2, -3, -2, -3]
    most = [2, 0.6, 3, 3, 3, 3, 3, np.pi / 2, 3, 2, 3]
    params = rng.uniform(least, most, (n, 11))
    labels = rng.permuted(np.tile(np.arange(400) // 100, (n, 1)), axis=1)
    x, y = rng.uniform(0.1, 5, (n, 400)), rng.normal(0, 0.1, (n, 400))
    for i in range(n):
        y[i] += heights(x[i], params[i])[labels[i], np.arange(400)]
    return np.stack([x, y], axis=-1), params, labels


train_points, train_params, _ = make_groups(400, seed=10 * SEED + 1)


# %% data_plot
fig, axes = plt.subplots(1, 2, figsize=(7.2, 3.2))
for i, ax in enumerate(axes):
    ax.plot(*train_points[i].T, ".", markersize=3)
    ax.set(xlabel="$x$", ylabel="$y$", title=f"Training group {i}")
plt.show()


# %% metric
def rmse(guess: np.ndarray, truth: np.ndarray) -> float:
    """Return one RMSE over all the parameters of all the groups. Lower is better."""
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert np.isfinite(guess).all(), "a parameter is nan or inf"
    return float(np.sqrt(np.mean((guess - truth) ** 2)))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable, make_groups: Callable, rmse: Callable) -> float:
    points, params, _ = make_groups(200, seed=4)
    guesses = [np.asarray(predict(x, y)) for x, y in points.transpose(0, 2, 1)]
    for guess in guesses:
        assert guess.shape == (11,), f"expected shape (11,), got {guess.shape}"
        assert guess.dtype.kind in "iuf", "the parameters must be real numbers"
    return rmse(np.array(guesses), params)


# %% baseline
def baseline(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Fit each curve to each of four k-means clusters, and keep its best fit."""
    p = train_params.mean(axis=0)
    start, best = p.copy(), np.full(4, np.inf)
    cluster = kmeans2(np.column_stack([x, y]), 4, minit="++", rng=SEED)[1]
    for j, k in np.ndindex(4, 4):
        u, v = x[cluster == j], y[cluster == j]
        try:
            with warnings.catch_warnings(action="ignore"):
                fit = curve_fit(CURVES[k], u, v, start[SLOTS[k]], maxfev=100)[0]
        except (RuntimeError, TypeError):  # no convergence, or too few points
            continue
        error = np.mean((CURVES[k](u, *fit) - v) ** 2)
        if error < best[k]:
            best[k], p[SLOTS[k]] = error, fit
    return p


# %% clusters_plot
NAMES = ["exponential", "logarithm", "sine", "line"]
x, y = train_points[0].T
cluster = kmeans2(train_points[0], 4, minit="++", rng=SEED)[1]
hidden = make_groups(400, seed=10 * SEED + 1)[2][0]
fig, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3.4), sharey=True)
for k in range(4):
    left.plot(x[hidden == k], y[hidden == k], "os^v"[k], ms=2.5, label=NAMES[k])
    right.plot(x[cluster == k], y[cluster == k], "os^v"[k], ms=2.5, color=f"C{k + 3}")
left.set(xlabel="$x$", ylabel="$y$", title="The hidden labels")
right.set(xlabel="$x$", title="The k-means clusters")
fig.legend(markerscale=2, loc="outside lower center", ncols=4)
plt.show()


# %% prior
low, high = train_params.min(axis=0), train_params.max(axis=0)
mean, spread = train_params.mean(axis=0), train_params.std(axis=0)


# %% shares
def shares(residual: np.ndarray, sigma: float) -> np.ndarray:
    """Share each point among the curves. Both arrays have shape (4, n)."""
    z = residual**2 / (2 * sigma**2)
    bell = np.exp(z.min(axis=0) - z)  # the nearest curve gets 1, so no 0 / 0
    return bell / bell.sum(axis=0)


pairs = zip(train_points[:50], train_params, strict=False)
residual = np.hstack([g[:, 1] - heights(g[:, 0], p) for g, p in pairs])
sigma = 1.0
for _ in range(20):
    sigma = np.sqrt(np.sum(shares(residual, sigma) * residual**2, axis=0).mean())


# %% slopes
OWNER = np.repeat(np.arange(4), [3, 2, 4, 2])  # the curve of each parameter


def slopes(x: np.ndarray, p: np.ndarray) -> np.ndarray:
    """Row j is the derivative, with respect to p[j], of the curve that owns it."""
    grow, angle, one = np.exp(p[1] * x), p[6] * x + p[7], np.ones_like(x)
    turn = p[5] * np.cos(angle)
    of_exp, of_sine = [grow, p[0] * x * grow, one], [np.sin(angle), x * turn, turn, one]
    return np.array([*of_exp, np.log(x), one, *of_sine, x, one])


x, p, h = train_points[0, :, 0], train_params[0], 1e-6
rises = [(heights(x, p + e) - heights(x, p - e)).sum(axis=0) for e in h * np.eye(11)]
slope_gap = np.abs(np.array(rises) / (2 * h) - slopes(x, p)).max()


# %% em
def em(x: np.ndarray, y: np.ndarray, p: np.ndarray, steps: int = 12) -> np.ndarray:
    same_curve = OWNER[:, None] == OWNER
    for _ in range(steps):
        residual = y - heights(x, p)
        # While the curves are far from the points, treat the noise as large.
        s = max(sigma, np.sqrt(np.min(residual**2, axis=0).mean()))
        w = shares(residual, s)  # E step

        J = slopes(x, p)  # M step: four weighted regressions in one system
        weighted = J * w[OWNER] / s**2
        H = (weighted @ J.T) * same_curve + np.diag(1 / spread**2)
        pull = np.sum(weighted * residual[OWNER], axis=1) + (mean - p) / spread**2
        p = p + np.linalg.solve(H, pull)
    return p


# %% candidates
DRAWS = [2000, 600, 8000, 600]  # more for the curves with more inner parameters


def candidates(x: np.ndarray, y: np.ndarray, k: int, rng: np.random.Generator) -> tuple:
    """Return guesses for curve k, and each point's vote for each guess."""
    least, most = low[SLOTS[k]], high[SLOTS[k]]
    q = rng.uniform(least, most, (DRAWS[k], len(least)))
    i, j = rng.integers(len(x), size=(2, DRAWS[k]))
    g_i, g_j = (CURVES[k](x[at], 1, *q.T[1:-1], 0) for at in (i, j))
    with np.errstate(all="ignore"):  # i == j gives nan, which the range test drops
        q[:, 0] = (y[i] - y[j]) / (g_i - g_j)  # the scale
        q[:, -1] = y[i] - q[:, 0] * g_i  # the offset
    q = q[np.all((least <= q) & (q <= most), axis=1)]
    curves = CURVES[k](np.float32(x), *np.float32(q.T[:, :, None]))  # float32 is faster
    miss = (np.float32(y) - curves) / np.float32(3 * sigma)
    return q, np.maximum(1 - miss**2, 0)


# %% search
ORDERS = list(permutations(range(4)))


def starts(x: np.ndarray, y: np.ndarray, orders: list, seed: int) -> list[np.ndarray]:
    """Pick four curves in each order. Return the five best sets of parameters."""
    rng = np.random.default_rng(seed)
    q, votes = zip(*(candidates(x, y, k, rng) for k in range(4)), strict=True)
    left_over = {}
    for order in orders:
        free, pick = np.ones(len(x), np.float32), [0] * 4
        for k in order:
            pick[k] = np.argmax(votes[k] @ free)  # the most votes from free points
            free = free * (votes[k][pick[k]] == 0)
        left_over[tuple(pick)] = free.sum()
    best = sorted(left_over, key=left_over.get)[:5]
    return [np.concatenate([q[k][pick[k]] for k in range(4)]) for pick in best]


# %% retry
def log_likelihood(x: np.ndarray, y: np.ndarray, p: np.ndarray) -> float:
    """Leave out the constant terms, which no comparison needs."""
    return np.logaddexp.reduce(-((y - heights(x, p)) ** 2) / (2 * sigma**2)).sum()


def search(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    fits = []
    for attempt in range(6):
        fits += [em(x, y, p) for p in starts(x, y, ORDERS, SEED + attempt)]
        best = max(fits, key=lambda p: log_likelihood(x, y, p))
        if np.abs(y - heights(x, best)).min(axis=0).max() < 4 * sigma:
            break  # every point is near a curve
    return best


# %% stuck_plot
valid_points, valid_params, _ = make_groups(50, seed=10 * SEED + 3)
from_mean = np.array([em(*group.T, mean, 30) for group in valid_points])
misses = np.abs(from_mean - valid_params).max(axis=1)
x, y = valid_points[np.argsort(misses, kind="stable")[30]].T  # a typical failure
line = np.linspace(x.min(), x.max(), 100)
fits = {"EM from the mean": em(x, y, mean, 30), "EM after the search": search(x, y)}
fig, axes = plt.subplots(1, 2, figsize=(7.2, 3.6), sharey=True)
for ax, (title, p) in zip(axes, fits.items(), strict=True):
    ax.plot(x, y, ".", color="gray", markersize=3, rasterized=True)
    curves = ax.plot(line, heights(line, p).T, linewidth=1.3)
    ax.set(xlabel="$x$", title=title)
axes[0].set_ylabel("$y$")
fig.legend(curves, NAMES, loc="outside lower center", ncols=4)
plt.show()


# %% average
def valley(x: np.ndarray, y: np.ndarray, w: np.ndarray) -> tuple:
    """Return a grid of (a0, a1, a2), and the probability of each of its points."""
    a0 = np.linspace(low[0], high[0], 200)[:, None]
    a1 = np.linspace(low[1], high[1], 200)
    g = np.exp(a1[:, None] * x)
    g_mean, y_mean = g @ w / w.sum(), y @ w / w.sum()
    g, y = g - g_mean[:, None], y - y_mean
    a2 = y_mean - a0 * g_mean  # the best offset for each (a0, a1)
    squares = y**2 @ w - 2 * a0 * (g @ (w * y)) + a0**2 * (g**2 @ w)
    squares = np.where((low[2] <= a2) & (a2 <= high[2]), squares, np.inf)
    chance = np.exp((squares.min() - squares) / (2 * sigma**2))
    return np.array(np.broadcast_arrays(a0, a1, a2)), chance / chance.sum()


def average(x: np.ndarray, y: np.ndarray, p: np.ndarray) -> np.ndarray:
    grid, chance = valley(x, y, shares(y - heights(x, p), sigma)[0])
    return np.r_[np.sum(grid * chance, axis=(1, 2)), p[3:]]


def predict(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return average(x, y, search(x, y))


# %% valley_plot
i = np.argmin(valid_params[:, 0] * valid_params[:, 1] ** 2)  # the least bent at x = 0
x, y = valid_points[i].T
grid, chance = valley(x, y, shares(y - heights(x, search(x, y)), sigma)[0])
picks = np.random.default_rng(SEED).choice(chance.size, 150, p=chance.ravel())
a0, a1, a2 = grid.reshape(3, -1)[:, picks]
fig, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3.2))
left.plot(a0, a2, ".", label="plausible")
left.plot(*valid_params[i, [0, 2]], "k*", markersize=10, label="true")
left.set(xlabel="$a_0$", ylabel="$a_2$", title="Different parameters")
left.legend()
curves = CURVES[0](line[:, None], a0, a1, a2)[:, :30]
right.plot(line, curves, color="C0", linewidth=0.5)
right.set(xlabel="$x$", ylabel="$y$", title="Almost the same curve")
plt.show()


# %% ladder
def all_rungs(x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    found = search(x, y)
    return {
        "k-means": baseline(x, y),
        "training mean": mean,
        "EM": em(x, y, mean, 30),
        "one order": em(x, y, starts(x, y, ORDERS[:1], SEED)[0]),
        "search": found,
        "average": average(x, y, found),  # this is `predict`
    }


def run(points: np.ndarray) -> dict[str, np.ndarray]:
    rows = [all_rungs(*group.T) for group in points]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


valid = {name: rmse(guess, valid_params) for name, guess in run(valid_points).items()}
points, params, _ = make_groups(200, seed=10 * SEED + 4)  # as in the scorer
guesses = run(points)
test = {name: rmse(guess, params) for name, guess in guesses.items()}
batches = np.split(np.arange(200), 4)
by_batch = {n: [rmse(g[b], params[b]) for b in batches] for n, g in guesses.items()}
bad = {n: np.mean(np.abs(g - params).max(axis=1) > 1) for n, g in guesses.items()}

# For comparison only: a method that is given the true answer as its start.
pairs = zip(points, params, strict=True)
ideal = rmse(np.array([average(*g.T, em(*g.T, p)) for g, p in pairs]), params)
squares = np.sum((guesses["average"] - params) ** 2, axis=0)
valley_share = squares[[0, 2]].sum() / squares.sum()


# %% real_file
path = pooch.retrieve(
    "https://raw.githubusercontent.com/scvcoder/ioai-colab/c33bb17d3f56c6fb274c6b923ae7ae67b4919869/data/2026-round2-mix-functions/test.csv",
    "sha256:88de77976705437ba5cb78fe5a8cdcfcefaf9d7f5cbef8be925eaec48ce2bb5b",
)
real = np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:].reshape(-1, 400, 2)
left_parts = [group[group[:, 0] <= 0].T for group in real]  # only the line is here
variances = [np.polyfit(u, v, 1, full=True)[1] / (len(u) - 2) for u, v in left_parts]

# %% real_search
sigma = np.sqrt(np.mean(variances))
low = np.array([0.5, 0.1, -0.5, 0.5, -1, 1, 0.5, -1, 0, 0.3, -2])
high = np.array([3, 0.8, 0.5, 3, 1, 3, 2, 1, 2, 1.5, 2])
mean, spread = (low + high) / 2, (high - low) / np.sqrt(12)  # as for uniform values

real_fits, explained, left_rmse = [], [], []
for group, (u, v) in zip(real, left_parts, strict=True):
    x, y = group[group[:, 0] > 0].T
    p = search(x, y)
    real_fits.append(p)
    explained.append(np.abs(y - heights(x, p)).min(axis=0).max() < 4 * sigma)
    left_rmse.append(rmse(CURVES[3](u, *p[SLOTS[3]]), v))

# %% real_plot
SPANS = [(0, 5), (1, 10), (0, 12.6), (-3, 5)]  # of x, judged by eye; only for drawing
fig, axes = plt.subplots(1, 2, figsize=(7.2, 3.6))
for ax, i in zip(axes, [2, 5], strict=True):
    ax.plot(*real[i].T, ".", color="gray", markersize=3, rasterized=True)
    for k, span in enumerate(SPANS):
        x = np.linspace(*span, 200)
        ax.plot(x, CURVES[k](x, *real_fits[i][SLOTS[k]]), linewidth=1.1, label=NAMES[k])
    ax.set(xlabel="$x$", ylim=(-4, 12))
axes[0].set_ylabel("$y$")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4)
plt.show()


# %% sine_drill
x = np.linspace(0, 5, 50)
same_wave = np.allclose(
    CURVES[2](x, -2, -3, 7, 1), CURVES[2](x, 2, 3, 2 * np.pi - 7, 1)
)
