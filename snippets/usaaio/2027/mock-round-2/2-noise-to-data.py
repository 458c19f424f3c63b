# %% setup
import matplotlib.pyplot as plt
import numpy as np
import torch
from scipy.integrate import solve_ivp
from sklearn.datasets import load_digits

SEED = 0
rng = np.random.default_rng(SEED)

# %% integrals
GRID = np.linspace(-12, 12, 4001)
BELL = np.exp(-(GRID**2) / 2) / np.exp(-(GRID**2) / 2).sum()


def variance_by_sum(t: float, sigma: float) -> float:
    points, weights = GRID[::20], BELL[::20] / BELL[::20].sum()
    y = (1 - t) * points[:, None] + t * sigma * points
    return weights @ y**2 @ weights


def velocity_by_bayes(y: float, t: float, mu: float, sigma: float) -> float:
    """Average x - z over a fine grid of x, each with the z that leads to y."""
    x = mu + sigma * GRID
    z = (y - t * x) / (1 - t)
    return np.average(x - z, weights=BELL * np.exp(-(z**2) / 2))


def two_steps(z: float, mu: float, sigma: float) -> float:
    half = z + velocity_by_bayes(z, 0, mu, sigma) / 2
    return half + velocity_by_bayes(half, 0.5, mu, sigma) / 2


# %% paths_plot
MU, SIGMA = 2.0, 0.5


def field(t: float, y: np.ndarray) -> np.ndarray:
    variance = (1 - t) ** 2 + t**2 * SIGMA**2
    return MU + (t * SIGMA**2 - (1 - t)) / variance * (y - t * MU)


starts, times = np.linspace(-2, 2, 7), np.linspace(0, 1, 50)
paths = solve_ivp(field, (0, 1), starts, t_eval=times, rtol=1e-9, atol=1e-9).y
fig, ax = plt.subplots(figsize=(5, 3.2))
ax.plot(times, paths.T, color="C0")
ax.plot([0, 1], [starts, np.full(7, MU)], "--", color="gray", linewidth=0.8)
ax.set(xlabel="time $t$", ylabel="position $y$")
plt.show()


# %% velocity
def velocity(Y: np.ndarray, t: float, X: np.ndarray) -> np.ndarray:
    """Return the best velocity at each row of Y, for the data set X."""
    logits = -((Y[:, None] - t * X) ** 2).sum(axis=2) / (2 * (1 - t) ** 2)
    W = np.exp(logits - logits.max(axis=1, keepdims=True))
    W /= W.sum(axis=1, keepdims=True)
    return (W @ X - Y) / (1 - t)


# %% check_velocity
from collections.abc import Callable

import numpy as np


def check_velocity(velocity: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for m, n, d, t in [(1, 2, 1, 0.5), (2, 3, 4, 0), (4, 5, 3, 0.3), (3, 6, 9, 0.99)]:
        Y, X = rng.normal(size=(m, d)).round(2), rng.normal(size=(n, d)).round(2)
        expected = []
        for y in Y:
            Z = (y - t * X) / (1 - t)
            log_density = -(Z**2).sum(axis=1) / 2
            weights = np.exp(log_density - np.logaddexp.reduce(log_density))
            expected.append(weights @ (X - Z))
        np.testing.assert_allclose(velocity(Y, t, X), expected, atol=1e-7)


# %% flow_loss
def flow_loss(
    model: torch.nn.Module, x: torch.Tensor, z: torch.Tensor, t: torch.Tensor
) -> torch.Tensor:
    """Return the mean over the batch of each picture's summed squared error."""
    time = t[:, None, None, None]
    y = (1 - time) * z + time * x
    error = model(y, t) - (x - z)
    return error.square().flatten(1).sum(dim=1).mean()


# %% check_flow_loss
from collections.abc import Callable

import torch


def check_flow_loss(flow_loss: Callable[..., torch.Tensor]) -> None:
    generator = torch.Generator().manual_seed(0)
    w = torch.tensor(0.7, requires_grad=True)

    def model(y: torch.Tensor, t: torch.Tensor) -> torch.Tensor:
        assert t.shape == (len(y),), "The model takes times of the shape (B,)."
        return w * y + t.reshape(-1, 1, 1, 1)

    for shape in [(2, 1, 2, 2), (3, 2, 4, 5)]:
        x, z = torch.randn(2, *shape, generator=generator)
        t = torch.rand(shape[0], generator=generator)
        expected = sum(
            ((w * torch.lerp(noise, data, time) + time - data + noise) ** 2).sum()
            for data, noise, time in zip(x, z, t, strict=True)
        ) / len(x)
        found = flow_loss(model, x, z, t)
        torch.testing.assert_close(found, expected)
        assert found.requires_grad, "The loss must keep its gradient."


# %% copies_plot
X = load_digits().data[:500] / 8 - 1
Y = rng.normal(size=(8, 64))
for t in np.arange(50) / 50:
    Y = Y + velocity(Y, t, X) / 50
nearest = X[((Y[:, None] - X) ** 2).sum(axis=2).argmin(axis=1)]

fig, axes = plt.subplots(2, 8, figsize=(6.4, 1.8))
for ax, picture in zip(axes.flat, [*Y, *nearest], strict=True):
    ax.imshow(picture.reshape(8, 8), cmap="gray")
    ax.axis("off")
plt.show()
