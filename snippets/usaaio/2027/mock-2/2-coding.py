# %% setup
import matplotlib.pyplot as plt
import numpy as np
import torch
from sklearn.cluster import KMeans
from sklearn.linear_model import Lasso
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)


# %% fill_gaps
def fill_gaps(train: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Return the d filled columns of `new`, and then d columns of flags."""
    medians = np.nanmedian(train, axis=0)  # (d,)
    missing = np.isnan(new)  # (m, d)
    filled = np.where(missing, medians, new)
    return np.hstack([filled, missing])


# %% check_fill_gaps
from collections.abc import Callable

import numpy as np


def check_fill_gaps(fill_gaps: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, m, d in [(3, 2, 1), (4, 3, 2), (7, 1, 3), (30, 12, 5)]:
        train, new = (
            rng.exponential(5, (n, d)).round(),
            rng.normal(size=(m, d)).round(1),
        )
        train[1:][rng.random((n - 1, d)) < 0.3] = np.nan
        new[rng.random((m, d)) < 0.3] = np.nan
        new[0, 0] = np.nan
        expected = np.c_[new, np.zeros((m, d))]
        for i, j in np.argwhere(np.isnan(new)):
            known = [value for value in train[:, j] if not np.isnan(value)]
            expected[i, j], expected[i, d + j] = np.median(known), 1

        passed = train.copy(), new.copy()
        got = fill_gaps(*passed)
        for now, before in zip(passed, (train, new)):
            assert np.array_equal(now, before, equal_nan=True), "an input was changed"
        shape = np.shape(got)
        assert shape == (m, 2 * d), f"expected shape {(m, 2 * d)}, got {shape}"
        assert np.allclose(got, expected), f"expected\n{expected}\ngot\n{got}"


# %% majority
def majority(p: np.ndarray) -> float:
    """Return the probability that more than half of the classifiers are right."""
    chance = np.array([1.0])  # chance[r]: exactly r are right so far
    for right in p:
        chance = np.append(chance, 0) * (1 - right) + np.append(0, chance) * right
    return float(chance[len(p) // 2 + 1 :].sum())


# %% check_majority
from collections.abc import Callable

import numpy as np


def check_majority(majority: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    cases = [rng.uniform(0.1, 0.95, n).round(2) for n in (1, 3, 5, 11, 101)]
    for p in [*cases, np.array([0.0, 1.0, 0.3])]:
        # The chances are the coefficients of the product of all (1 - p + p t).
        # We recover them from its values, by a Fourier transform.
        n = len(p)
        t = np.exp(2j * np.pi * np.arange(n + 1) / (n + 1))
        chance = np.fft.fft(np.prod(1 - p + p * t[:, None], axis=1)).real / (n + 1)
        expected = chance[2 * np.arange(n + 1) > n].sum()
        got = majority(p.copy())
        assert np.ndim(got) == 0, f"expected one number, got the shape {np.shape(got)}"
        assert abs(got - expected) < 1e-9, f"expected {expected:.10f}, got {got}"


# %% vote_plot
ACCURACY = 0.6
sizes = np.arange(1, 102, 4)
wrong = np.array([1 - majority(np.full(n, ACCURACY)) for n in sizes])
bound = np.exp(-2 * sizes * (ACCURACY - 1 / 2) ** 2)
fig, ax = plt.subplots(figsize=(5.8, 3.4))
ax.plot(sizes, bound, "--", color="C1", label="Hoeffding's bound")
ax.plot(sizes, wrong, "o-", color="C0", ms=4, label="exact")
ax.set(xlabel="number of classifiers", ylabel="chance of a wrong vote", ylim=(0, 1))
ax.legend()
plt.show()


# %% components
def components(X: np.ndarray, r: int) -> np.ndarray:
    """Return the first r principal components, as the rows of an (r, d) array."""
    centred = X - X.mean(axis=0)
    S = centred.T @ centred / len(X)
    rng = np.random.default_rng(0)
    found = []
    for _ in range(r):
        v = rng.normal(size=len(S))
        for _ in range(100):
            v = S @ v
            v = v / np.sqrt(v @ v)
        found.append(v)
        eigenvalue = v @ S @ v
        S = S - eigenvalue * np.outer(v, v)  # this eigenvalue becomes 0
    return np.array(found)


# %% check_components
from collections.abc import Callable

import numpy as np


def check_components(components: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(1)
    for n, d, r in [(4, 2, 1), (5, 2, 2), (8, 3, 2), (60, 7, 4)]:
        # Build data whose components are the rows of V.
        V = np.linalg.qr(rng.normal(size=(d, d)))[0]
        noise = rng.normal(size=(n, d))
        white = np.sqrt(n) * np.linalg.qr(noise - noise.mean(axis=0))[0]
        X = rng.normal(0, 9, d) + (white * 8 * 0.6 ** np.arange(d)) @ V

        got = np.asarray(components(X.copy(), r))
        assert got.shape == (r, d), f"expected shape {(r, d)}, got {got.shape}"
        for j, (row, true) in enumerate(zip(got, V)):
            gap = min(np.abs(row - true).max(), np.abs(row + true).max())
            assert gap < 1e-4, f"row {j}: expected ±{true}, got {row}"


# %% spread_labels
def spread_labels(X: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    """Return a copy of y, with each -1 replaced by its cluster's vote, if any."""
    cluster = KMeans(k, n_init=10, random_state=0).fit_predict(X)
    result = y.copy()
    for c in range(k):
        known = y[(cluster == c) & (y >= 0)]
        if len(known) > 0:
            winner = np.bincount(known).argmax()  # the first of equal counts
            result[(cluster == c) & (y < 0)] = winner
    return result


# %% check_spread_labels
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
from sklearn.cluster import KMeans


def check_spread_labels(spread_labels: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    # For each cluster: its known labels, and what its other rows must get.
    small = [([1], 1), ([0], 0)]
    large = [([4, 4, 1], 4), ([3, 2], 2), ([], -1), ([0, 4, 4], 4), ([5, 0], 0)]
    for clusters, gaps in [(small, 1), (small + [([], -1)], 2), (large, 6)]:
        k = len(clusters)
        y = np.array([v for known, _ in clusters for v in known + [-1] * gaps])
        full = np.array([v for known, vote in clusters for v in known + [vote] * gaps])
        group = np.repeat(range(k), [len(known) + gaps for known, _ in clusters])
        X = rng.normal(50 * np.c_[group, group % 2]).round(1)  # far apart
        order = rng.permutation(len(y))
        X, y, expected = X[order], y[order], full[order]

        passed = y.copy()
        with patch.object(KMeans, "fit", autospec=True, side_effect=KMeans.fit) as fit:
            got = spread_labels(X.copy(), passed, k)
        assert fit.called, "cluster the rows with KMeans"
        model = fit.call_args.args[0]
        settings = model.n_clusters, model.n_init, model.random_state
        message = (
            f"expected n_clusters, n_init, random_state = {k, 10, 0}, got {settings}"
        )
        assert settings == (k, 10, 0), message
        assert np.array_equal(passed, y), "y must not change"
        assert np.array_equal(got, expected), f"expected {expected}, got {got}"


# %% lasso
def lasso(X: np.ndarray, y: np.ndarray, lam: float, sweeps: int) -> np.ndarray:
    """Start at zero, and return the weights after the last sweep."""
    n, d = X.shape
    w = np.zeros(d)
    for _ in range(sweeps):
        for j in range(d):
            x = X[:, j]
            r = y - X @ w + w[j] * x  # what the other weights leave unexplained
            a, z = x @ x / n, x @ r / n
            w[j] = np.sign(z) * max(abs(z) - lam, 0) / a
    return w


# %% check_lasso
from collections.abc import Callable

import numpy as np


def best_weight(
    X: np.ndarray, y: np.ndarray, lam: float, w: np.ndarray, j: int
) -> float:
    """Halve an interval until we find where the slope for w[j] changes sign."""
    low, high, trial = -1e3, 1e3, w.copy()
    for _ in range(45):
        trial[j] = (low + high) / 2
        slope = np.mean(X[:, j] * (X @ trial - y)) + lam * np.sign(trial[j])
        low, high = (low, trial[j]) if slope > 0 else (trial[j], high)
    return trial[j]


def check_lasso(lasso: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    cases = [(2, 1, 0.1, 1), (3, 2, 0.0, 1), (3, 2, 0.2, 2), (20, 6, 0.8, 3)]
    for n, d, lam, sweeps in cases:
        X = rng.normal(0.5, 2, (n, d)).round(1)
        y = rng.normal(2 * X[:, 0] - X[:, -1] * 3).round(1)
        expected = np.zeros(d)
        for j in list(range(d)) * sweeps:
            expected[j] = best_weight(X, y, lam, expected, j)
        got = lasso(X.copy(), y.copy(), lam, sweeps)
        assert np.shape(got) == (d,), f"expected shape {(d,)}, got {np.shape(got)}"
        same = np.allclose(got, expected, atol=1e-6)
        assert same, f"expected {expected.round(6)}, got {got}"


# %% lasso_test
X = rng.normal(size=(50, 8))
y = rng.normal(X[:, 0] - 2 * X[:, 1])
library = Lasso(alpha=0.3, fit_intercept=False, tol=1e-12).fit(X, y)
lasso_gap = np.abs(lasso(X, y, 0.3, sweeps=100) - library.coef_).max()

# %% sweeps_plot
X, y, lam = np.array([[2.0, 2], [0, 1]]), np.array([4.0, 3]), 0.5
w0, w1 = np.meshgrid(np.linspace(-0.7, 2.3, 121), np.linspace(-0.3, 2.7, 121))
W = np.stack([w0, w1], axis=-1)
height = np.mean((W @ X.T - y) ** 2, axis=-1) / 2 + lam * np.abs(W).sum(axis=-1)
ends = np.array([lasso(X, y, lam, sweeps) for sweeps in range(9)])

fig, ax = plt.subplots(figsize=(4.6, 4))
ax.contour(w0, w1, height, [1.35, 1.6, 2, 2.6, 3.5, 5], colors="gray", linewidths=0.8)
ax.step(*ends.T, where="post", color="C1", label="the path")
ax.plot(*ends[0], "ko", label="start")
ax.plot(*ends[-1], "k*", ms=11, label="end")
ax.set(xlabel="$w_0$", ylabel="$w_1$", aspect="equal")
fig.legend(loc="outside upper center", ncols=3)
plt.show()


# %% pool_backward
def pool_backward(X: np.ndarray, G: np.ndarray, s: int) -> np.ndarray:
    """Return the derivatives of the loss with respect to X."""
    B, C, rows, columns = G.shape
    blocks = X.reshape(B, C, rows, s, columns, s).swapaxes(3, 4)
    windows = blocks.reshape(B, C, rows, columns, s * s)  # one window in each row
    wins = np.arange(s * s) == windows.argmax(axis=-1)[..., None]
    slopes = wins * G[..., None]
    return slopes.reshape(blocks.shape).swapaxes(3, 4).reshape(X.shape)


# %% check_pool_backward
from collections.abc import Callable

import numpy as np


def check_pool_backward(pool_backward: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    cases = [((1, 1, 1, 1), 2), ((1, 1, 2, 3), 2), ((1, 2, 2, 1), 1), ((2, 3, 4, 5), 3)]
    for (B, C, rows, columns), s in cases:
        X = rng.integers(-2, 2, (B, C, rows * s, columns * s)).astype(float)
        G = rng.normal(size=(B, C, rows, columns)).round(2)
        expected = np.zeros(X.shape)
        for b, c, i, j in np.ndindex(G.shape):
            window = X[b, c, i * s : i * s + s, j * s : j * s + s]
            down, across = np.argwhere(window == window.max())[0]
            expected[b, c, i * s + down, j * s + across] = G[b, c, i, j]
        got = pool_backward(X.copy(), G.copy(), s)
        assert np.shape(got) == X.shape, (
            f"expected shape {X.shape}, got {np.shape(got)}"
        )
        assert np.allclose(got, expected), f"expected\n{expected}\ngot\n{got}"


# %% pool_plot
X = np.array([[1.0, 5, 2, 2], [3, 0, 1, 2], [4, 1, 0, 3], [6, 2, 7, 1]])
G = np.array([[10.0, 20], [30, 40]])
back = pool_backward(X[None, None], G[None, None], 2)[0, 0]

fig, axes = plt.subplots(1, 2, figsize=(5.8, 3.1))
for ax, values, title in zip(axes, (X, back), ("Input", "Its derivatives")):
    for (i, j), value in np.ndenumerate(values):
        colour = "C1" if back[i, j] else "gray"
        ax.add_patch(plt.Rectangle((j, i), 1, 1, color=colour, alpha=0.25, lw=0))
        ax.text(j + 0.5, i + 0.5, f"{value:g}", ha="center", va="center", size=13)
    ax.plot([2, 2, np.nan, 0, 4], [0, 4, np.nan, 2, 2], "k")
    ax.set(title=title, xlim=(0, 4), ylim=(4, 0), aspect="equal")
    ax.axis("off")
plt.show()

# %% pool_test
pictures = torch.tensor(rng.normal(size=(2, 3, 6, 9)), requires_grad=True)
G = rng.normal(size=(2, 3, 2, 3))
nn.MaxPool2d(3)(pictures).backward(torch.tensor(G))
ours = pool_backward(pictures.detach().numpy(), G, 3)


# %% train_best
def train_best(
    model: nn.Module, train: tuple, valid: tuple, rate: float, epochs: int
) -> list[float]:
    """Train, leave the model at its best epoch, and return the validation losses."""

    def loss(X: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        return torch.mean((model(X)[:, 0] - y) ** 2)

    optimiser = torch.optim.SGD(model.parameters(), lr=rate)
    losses = []
    for _ in range(epochs):
        model.train()
        optimiser.zero_grad()
        loss(*train).backward()
        optimiser.step()

        model.eval()
        with torch.no_grad():
            score = loss(*valid).item()
        if not losses or score < min(losses):
            best = {name: t.clone() for name, t in model.state_dict().items()}
        losses.append(score)
    model.load_state_dict(best)
    return losses


# %% check_train_best
from collections.abc import Callable
from copy import deepcopy

import torch
from torch import nn


def history(
    model: nn.Module, train: tuple, valid: tuple, rate: float, epochs: int
) -> list:
    """Return the validation loss and a copy of the model after each epoch."""
    result = []
    for _ in range(epochs):
        model = deepcopy(model).train()
        loss = nn.functional.mse_loss(model(train[0]).flatten(), train[1])
        slopes = torch.autograd.grad(loss, list(model.parameters()))
        for parameter, slope in zip(model.parameters(), slopes):
            parameter.data -= rate * slope
        loss = nn.functional.mse_loss(model.eval()(valid[0]).flatten(), valid[1])
        result.append((loss.item(), model))
    return result


def check_train_best(train_best: Callable[..., list]) -> None:
    rng = torch.Generator().manual_seed(0)
    for has_norm, rate, epochs in [(False, 0.1, 1), (False, 0.1, 8), (True, 0.05, 12)]:
        middle = nn.BatchNorm1d(3) if has_norm else nn.Tanh()
        model = nn.Sequential(nn.Linear(2, 3), middle, nn.Linear(3, 1)).double().eval()
        for parameter in model.parameters():
            parameter.data.normal_(0, 0.5, generator=rng)
        X, X_valid = torch.randn(2, 8, 2, generator=rng, dtype=torch.float64)
        # Training overshoots the validation targets, so the last epoch is not best.
        train, valid = (X, X[:, 0] + 4), (X_valid, X_valid[:, 0] + 2)
        past = history(model, train, valid, rate, epochs)
        expected = [loss for loss, _ in past]
        best = expected.index(min(expected))

        got = [float(loss) for loss in train_best(model, train, valid, rate, epochs)]
        assert len(got) == epochs, f"expected {epochs} losses, got {len(got)}"
        same = all(abs(a - b) < 1e-5 for a, b in zip(got, expected))
        assert same, f"expected the losses {expected}, got {got}"
        assert not model.training, "leave the model in evaluation mode"
        for name, tensor in past[best][1].state_dict().items():
            same = torch.allclose(model.state_dict()[name], tensor, atol=1e-6)
            assert same, f"`{name}` is not as it was after epoch {best} (from 0)"
