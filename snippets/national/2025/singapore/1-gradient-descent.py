# %% setup
import matplotlib.pyplot as plt
import numpy as np

OFFICIAL_OUTPUT = [0.003, 0.9987]

# %% example
X = np.array([[2, 2], [2, 4], [2, 6]])
y = np.array([2, 4, 6])


# %% descend
def descend(X: np.ndarray, y: np.ndarray, rate: float, steps: int) -> np.ndarray:
    """Start at zero, take the steps, and return theta rounded to four decimals."""
    m, d = X.shape
    theta = np.zeros(d)
    for _ in range(steps):
        errors = X @ theta - y  # shape (m,)
        theta = theta - rate / m * X.T @ errors
    return theta.round(4)


# %% check_descend
from collections.abc import Callable

import numpy as np


def check_descend(descend: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    cases = [(np.array([[2, 2], [2, 4], [2, 6]]), np.array([2, 4, 6]), 0.01, 1)]
    cases.append((*cases[0][:3], 1000))
    for m, d, steps in [(4, 2, 3), (30, 4, 200)]:
        cases.append((rng.normal(size=(m, d)), rng.normal(size=m), 0.05, steps))
    for X, y, rate, steps in cases:
        best = np.linalg.lstsq(X, y, rcond=None)[0]
        shrink = np.eye(len(best)) - rate / len(y) * X.T @ X
        expected = (best - np.linalg.matrix_power(shrink, steps) @ best).round(4)
        theta = np.asarray(descend(X.copy(), y.copy(), rate, steps))
        assert theta.shape == best.shape, f"expected {best.shape}, got {theta.shape}"
        close = np.allclose(theta, expected, rtol=0, atol=1e-7)
        assert close, f"expected {expected}, got {theta}"


# %% directions
RATE, STEPS = 0.01, 1000
curvatures, directions = np.linalg.eigh(X.T @ X / len(y))  # flattest first
factors = 1 - RATE * curvatures
best = np.linalg.lstsq(X, y)[0]


def after(steps: int) -> np.ndarray:
    """Return theta after so many steps, with no loop."""
    return best - directions @ (factors**steps * (directions.T @ best))


# %% valley_plot
path = np.array([after(t) for t in range(STEPS + 1)])
a, b = np.meshgrid(np.linspace(-0.3, 0.8, 90), np.linspace(-0.05, 1.2, 90))
loss = np.mean((np.stack([a, b], axis=-1) @ X.T - y) ** 2, axis=-1) / 2
fig, ax = plt.subplots(figsize=(4.8, 4.4))
ax.contour(a, b, loss, [0.01, 0.1, 0.5, 2, 5], colors="gray", linewidths=0.8)
ax.plot(*path.T, color="C1")
for t, shift in [(0, (8, 0)), (1, (8, 3)), (5, (8, -4)), (20, (8, 0)), (200, (6, 6))]:
    ax.plot(*path[t], "o", color="C1")
    ax.annotate(f"step {t}", path[t], shift, textcoords="offset points")
ax.plot(*best, "k*", markersize=11)
ax.set(xlabel=r"$\theta_0$", ylabel=r"$\theta_1$", aspect="equal")
plt.show()

# %% drills
limit = 2 / curvatures[-1]
centred = np.c_[X[:, 0], X[:, 1] - 4]
centred_curvatures = np.linalg.eigvalsh(centred.T @ centred / 3)
