# %% setup
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from sklearn.metrics import roc_auc_score
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)


# %% pair_score
def pair_score(scores: np.ndarray, y: np.ndarray) -> float:
    """Return the mean mark of all pairs of a positive and a negative example."""
    positive = scores[y == 1][:, None]  # a column
    negative = scores[y == 0]  # a row
    marks = (positive > negative) + (positive == negative) / 2
    return float(marks.mean())


# %% check_pair_score
from collections.abc import Callable

import numpy as np


def check_pair_score(pair_score: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    cases = [
        (n, levels, 1 / 4) for n, levels in [(2, 9), (4, 9), (5, 2), (6, 1), (12, 4)]
    ]
    for n, levels, step in [*cases, (80, 30, 1 / 4), (8, 4, 1e-13)]:
        scores = rng.integers(levels, size=n) * step - 1
        y = rng.permutation(np.r_[0, 1, rng.integers(2, size=n - 2)])
        signs = [np.sign(p - q) for p in scores[y == 1] for q in scores[y == 0]]
        expected = (np.mean(signs) + 1) / 2
        got = pair_score(scores.copy(), y.copy())
        assert np.ndim(got) == 0, f"expected one number, got the shape {np.shape(got)}"
        hint = ". These scores are close, but only equal ones tie" if step < 0.1 else ""
        assert np.isclose(got, expected), f"expected {expected}, got {got}{hint}"


# %% area_test
labels = rng.permutation(np.arange(200) % 2)
scores = rng.normal(labels).round(1)  # rounding makes ties
area_gap = abs(pair_score(scores, labels) - roc_auc_score(labels, scores))


# %% earlier_mean
def earlier_mean(table: pd.DataFrame) -> pd.Series:
    """Return, for each row, the mean of `sold` at its shop on earlier days."""
    ordered = table.sort_values("day")
    groups = ordered.groupby("shop")["sold"]
    total = groups.cumsum() - ordered["sold"]  # leave out the row itself
    count = groups.cumcount().replace(0, np.nan)  # earlier rows of this shop
    return (total / count).reindex(table.index)


# %% check_earlier_mean
from collections.abc import Callable

import numpy as np
import pandas as pd


def check_earlier_mean(earlier_mean: Callable[..., pd.Series]) -> None:
    rng = np.random.default_rng(0)
    for n in (4, 7, 40):
        cells = rng.choice(3 * n, n, replace=False)  # no shop has a day twice
        shop, day = np.array(["east", "north", "west"])[cells % 3], cells // 3
        sold = rng.integers(20, size=n).astype(float)
        columns = {"shop": shop, "day": day, "sold": sold}
        table = pd.DataFrame(columns, index=10 + rng.permutation(n))
        past = [sold[(shop == s) & (day < d)] for s, d in zip(shop, day)]
        expected = np.array([p.mean() if len(p) else np.nan for p in past])

        passed = table.copy()
        got = earlier_mean(passed)
        assert passed.equals(table), "the table must not change"
        assert isinstance(got, pd.Series), f"expected a Series, got {type(got)}"
        assert got.index.equals(table.index), "keep the table's index and its order"
        values = got.to_numpy(float, na_value=np.nan)
        same = np.allclose(values, expected, equal_nan=True)
        assert same, f"expected {expected}, got {values}"


# %% conv_matrix
def conv_matrix(w: np.ndarray, n: int, stride: int, padding: int) -> np.ndarray:
    """Return the (m, n) matrix M for which M @ x is the layer's output."""
    K = len(w)
    m = (n + 2 * padding - K) // stride + 1
    start = stride * np.arange(m) - padding  # where each window begins in x
    place = np.arange(n) - start[:, None]  # (m, n): which weight meets x[j]
    inside = (place >= 0) & (place < K)
    return np.where(inside, w[place % K], 0.0)  # % K keeps every index legal


# %% check_conv_matrix
from collections.abc import Callable

import numpy as np


def check_conv_matrix(conv_matrix: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    cases = [(2, 3, 1, 0), (3, 4, 1, 1), (3, 6, 2, 0), (5, 2, 1, 2), (2, 11, 3, 3)]
    for K, n, stride, padding in cases:
        w = rng.normal(size=K).round(2)
        # Column j is the layer's output for the input that is 1 at j alone.
        inputs = np.pad(np.eye(n), [(0, 0), (padding, padding)])
        expected = np.array([np.correlate(x, w)[::stride] for x in inputs]).T
        got = conv_matrix(w.copy(), n, stride, padding)
        shape = np.shape(got)
        assert shape == expected.shape, f"expected shape {expected.shape}, got {shape}"
        assert np.allclose(got, expected), f"expected\n{expected}\ngot\n{got}"


# %% matrix_plot
M = conv_matrix(np.array([1.0, 2, 3]), n=8, stride=2, padding=1)
fig, ax = plt.subplots(figsize=(5.6, 3.1))
for (i, j), value in np.ndenumerate(M):
    ax.add_patch(
        plt.Rectangle(
            (j - 0.47, i - 0.47),
            0.94,
            0.94,
            lw=0,
            alpha=0.3,
            color="C0" if value else "gray",
        )
    )
    ax.text(
        j,
        i,
        f"{value:g}",
        ha="center",
        va="center",
        weight="bold" if value else "normal",
    )
ax.set(xlim=(-0.5, 7.5), ylim=(3.5, -0.5), xticks=range(8), yticks=range(4))
ax.set(xlabel="input $j$", ylabel="output $i$", aspect="equal")
ax.grid(False)
plt.show()


# %% nearest_mean
def nearest_mean(K: np.ndarray, y: np.ndarray, K_new: np.ndarray) -> np.ndarray:
    """Return the class with the nearest mean, for each row of K_new."""
    member = y[:, None] == np.arange(y.max() + 1)  # (n, k)
    A = member / member.sum(axis=0)  # column c averages over class c
    squared_length = np.sum(A * (K @ A), axis=0)  # (k,)
    return np.argmin(squared_length - 2 * K_new @ A, axis=1)


# %% check_nearest_mean
from collections.abc import Callable

import numpy as np


def check_nearest_mean(nearest_mean: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, k, m, d in [(2, 2, 3, 1), (5, 2, 4, 2), (9, 3, 30, 2), (30, 4, 100, 5)]:
        y = rng.permutation(np.r_[np.arange(k), rng.integers(k, size=n - k)])
        # We know the features, so we can measure the distances directly.
        features, new = rng.normal(1, 1, (n, d)), rng.normal(1, 1, (m, d))
        means = np.array([features[y == c].mean(axis=0) for c in range(k)])
        expected = np.linalg.norm(new[:, None] - means, axis=2).argmin(axis=1)
        got = nearest_mean(features @ features.T, y.copy(), new @ features.T)
        assert np.shape(got) == (m,), f"expected shape {(m,)}, got {np.shape(got)}"
        assert np.array_equal(got, expected), f"expected {expected}, got {got}"


# %% ring_plot
ring = np.repeat([0, 1], 30)
angle = np.tile(np.linspace(0, 2 * np.pi, 30, endpoint=False), 2)
radius = np.where(ring, rng.normal(2, 0.1, 60), rng.uniform(0.1, 0.8, 60))
points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
across, up = np.meshgrid(np.linspace(-2.6, 2.6, 120), np.linspace(-2.6, 2.6, 120))
places = np.column_stack([across.ravel(), up.ravel()])

fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.7), sharey=True)
for ax, power, title in zip(axes, (1, 2), ("Dot product", "Its square")):
    guess = nearest_mean(
        (points @ points.T) ** power, ring, (places @ points.T) ** power
    )
    regions = guess.reshape(across.shape)
    ax.contourf(across, up, regions, [-1, 0.5, 2], colors=["C0", "C1"], alpha=0.15)
    ax.plot(*points[ring == 0].T, "o", color="C0", ms=3)
    ax.plot(*points[ring == 1].T, "^", color="C1", ms=4)
    ax.set(title=title, xlabel="$x_1$", aspect="equal")
axes[0].set_ylabel("$x_2$")
plt.show()


# %% hinge
def hinge(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the loss, and its gradient with the shape of W."""
    S = np.sum(X[:, None, :] * W, axis=2)  # (n, k)
    is_true = y[:, None] == np.arange(len(W))  # (n, k)
    shortfall = 1 + S - S[is_true][:, None]
    active = (shortfall > 0) & ~is_true
    loss = shortfall[active].sum() / len(X)

    G = active - is_true * active.sum(axis=1, keepdims=True)  # slopes for S
    return loss, np.mean(G[:, :, None] * X[:, None, :], axis=0)


# %% check_hinge
from collections.abc import Callable

import numpy as np


def by_definition(W: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    total = 0.0
    for s, true in zip(X @ W.T, y):
        total += sum(max(0, 1 + s[c] - s[true]) for c in range(len(W)) if c != true)
    return total / len(X)


def check_hinge(hinge: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for n, d, k in [(1, 1, 2), (2, 2, 3), (5, 3, 2), (20, 3, 5)]:
        W, X = rng.normal(size=(k, d)), rng.normal(size=(n, d))
        y = rng.integers(k, size=n)
        expected = by_definition(W, X, y)
        nudges = 1e-6 * np.eye(k * d).reshape(-1, k, d)
        rises = [by_definition(W + e, X, y) - expected for e in nudges]
        slopes = np.reshape(rises, (k, d)) / 1e-6

        loss, gradient = hinge(W.copy(), X.copy(), y.copy())
        assert np.ndim(loss) == 0, "the loss must be one number"
        assert np.isclose(loss, expected), f"expected the loss {expected}, got {loss}"
        shape = np.shape(gradient)
        assert shape == (k, d), f"expected a gradient of shape {(k, d)}, got {shape}"
        same = np.allclose(gradient, slopes, atol=1e-5)
        assert same, f"expected the gradient\n{slopes.round(5)}\ngot\n{gradient}"


# %% left_out
def left_out(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Predict each row by ridge regression on all the other rows."""
    A = X.T @ X + lam * np.eye(X.shape[1])  # (d, d)
    b = X.T @ y  # (d,)
    A_without = A - X[:, :, None] * X[:, None, :]  # (n, d, d)
    b_without = b - X * y[:, None]  # (n, d)
    weights = np.linalg.solve(A_without, b_without[:, :, None])  # (n, d, 1)
    return np.sum(X * weights[:, :, 0], axis=1)


# %% check_left_out
from collections.abc import Callable

import numpy as np


def check_left_out(left_out: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, d, lam in [(2, 1, 1.0), (3, 2, 0.5), (3, 3, 2.0), (4, 6, 0.1), (40, 5, 3.0)]:
        X, y = rng.normal(size=(n, d)).round(1), rng.normal(size=n).round(1)
        expected = np.zeros(n)
        for i in range(n):
            # The penalty acts like d extra rows, each with the target 0.
            rows = np.vstack([np.delete(X, i, axis=0), np.sqrt(lam) * np.eye(d)])
            targets = np.append(np.delete(y, i), np.zeros(d))
            expected[i] = X[i] @ np.linalg.lstsq(rows, targets, rcond=None)[0]
        got = left_out(X.copy(), y.copy(), lam)
        assert np.shape(got) == (n,), f"expected shape {(n,)}, got {np.shape(got)}"
        assert np.allclose(got, expected), f"expected {expected}, got {got}"


# %% one_fit
def hat_matrix(X: np.ndarray, lam: float) -> np.ndarray:
    return X @ np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T)


X = rng.normal(size=(30, 25))
y = X @ rng.normal(0, 0.3, 25) + rng.normal(size=30)

H = hat_matrix(X, lam=2)
h = np.diag(H)
shortcut_gap = np.abs((H @ y - h * y) / (1 - h) - left_out(X, y, lam=2)).max()

# %% penalty_plot
penalties = np.logspace(-2, 3, 30)
seen = np.array([np.mean((hat_matrix(X, lam) @ y - y) ** 2) for lam in penalties])
unseen = np.array([np.mean((left_out(X, y, lam) - y) ** 2) for lam in penalties])
fig, ax = plt.subplots(figsize=(5.8, 3.4))
ax.semilogx(penalties, unseen, label="row left out")
ax.semilogx(penalties, seen, "--", label="row in the training set")
ax.set(xlabel=r"penalty $\lambda$", ylabel="mean squared error")
ax.legend()
plt.show()


# %% merge
def merge(linear: nn.Linear, norm: nn.BatchNorm1d) -> nn.Linear:
    """Return one new layer that computes norm(linear(x)) in evaluation mode."""
    merged = nn.Linear(linear.in_features, linear.out_features)
    with torch.no_grad():
        b = 0 if linear.bias is None else linear.bias
        scale = norm.weight / torch.sqrt(norm.running_var + norm.eps)
        merged.weight.copy_(scale[:, None] * linear.weight)  # one scale for each row
        merged.bias.copy_(scale * (b - norm.running_mean) + norm.bias)
    return merged


# %% check_merge
from collections.abc import Callable

import torch
from torch import nn


def check_merge(merge: Callable[..., nn.Linear]) -> None:
    rng = torch.Generator().manual_seed(0)
    for d, m, bias, eps in [(1, 1, True, 1e-5), (3, 3, True, 0.5), (4, 2, False, 0.1)]:
        linear, norm = nn.Linear(d, m, bias=bias), nn.BatchNorm1d(m, eps=eps)
        pair = nn.Sequential(linear, norm).eval()
        with torch.no_grad():
            for tensor in [*pair.parameters(), norm.running_mean]:
                tensor.normal_(generator=rng)
            norm.running_var.uniform_(0.5, 2, generator=rng)
        x = torch.randn(6, d, generator=rng)
        expected = pair(x).detach()

        merged = merge(linear, norm)
        assert type(merged) is nn.Linear, f"expected an nn.Linear, got {type(merged)}"
        assert torch.allclose(pair(x), expected), "the two layers must not change"
        got = merged(x).detach()
        assert got.shape == (6, m), f"expected shape {(6, m)}, got {tuple(got.shape)}"
        same = torch.allclose(got, expected, atol=1e-4)
        assert same, f"for the input\n{x}\nexpected\n{expected}\ngot\n{got}"
