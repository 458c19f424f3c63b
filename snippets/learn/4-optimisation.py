# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)


def descend(gradient: Callable, w: np.ndarray, eta: float, steps: int) -> np.ndarray:
    """Return all the points visited, one in each row."""
    path = [w]
    for _ in range(steps):
        w = w - eta * gradient(w)
        path.append(w)
    return np.array(path)


# %% draw_wall
b = rng.integers(1, 8)
a = b + rng.integers(2, 13)

# %% road_plot
fig, ax = plt.subplots(figsize=(5.6, 3.9))
x, y = np.meshgrid(np.linspace(-1.5, 5.5, 70), np.linspace(-0.8, 4, 60))
rings = ax.contour(x, y, x**2 + y**2, [1, 5, 10], colors="gray", linewidths=1)
ax.clabel(rings, manual=[(0.9, 0.4), (2.2, 0.3), (3.1, -0.3)])
ax.plot([-1.5, 5.5], [3.25, -0.25], color="C0")
ax.text(3.9, 0.75, "the road", color="C0")
for point in np.array([[1, 2], [3, 1]]):
    ax.arrow(*point, *point / 2, color="C1", width=0.035, length_includes_head=True)
    ax.plot(*point, "ko")
    ax.text(*1.52 * point, r"$\nabla f$", color="C1")
ax.set(xlabel="$x$", ylabel="$y$", aspect="equal")
plt.show()


# %% road_search
y = np.arange(-500, 501) / 100
x = 5 - 2 * y  # every (x, y) is on the road
best = (x**2 + y**2).argmin()
print(x[best], y[best])

# %% draw_road
a, x = int(rng.integers(3, 6)), int(rng.integers(1, 6))
b = (1 + a * a) * x

# %% dual_plot
along = np.linspace(0.8, 3.2, 60)
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.1), sharey=True)
left.plot(along, (5 - 2 * along) ** 2 + along**2)
left.set(ylim=(0, 10), xlabel="$y$, along the road", ylabel="value")
left.set_title("primal: $f$")
lam = np.linspace(0, 4, 60)
right.plot(lam, 5 * lam - 5 * lam**2 / 4, color="C1")
right.set(xlabel=r"multiplier $\lambda$", title="dual: $g$")
for ax in (left, right):
    ax.axhline(5, color="k", linestyle="--", linewidth=1)
plt.show()

# %% draw_dual
w, b = int(rng.integers(1, 5)), int(rng.integers(5, 10))

# %% between
# Minimise w**2 + 7 where w >= b. Then g(0) is 7, and f is 9 at w = sqrt(2).
minima = [max(b, 0) ** 2 + 7 for b in (-1, 0.5, 1)]

# %% ascent
lam = 0.0
for _ in range(50):
    x, y = lam / 2, lam  # the minimiser of the Lagrangian
    c = 5 - x - 2 * y
    lam = max(0.0, lam + c / 5)  # a step uphill, with the rate 1/5
print(round(lam, 3), round(x, 3), round(y, 3))

# %% draw_slack
a, b = int(rng.integers(1, 4)), int(rng.integers(4, 15))

# %% two_steps
H = np.array([[2, 1], [1, 2]])  # the gradient is H @ w
after_two = descend(lambda w: H @ w, np.array([4, 0]), 1 / 4, 2)[-1]


# %% options
w = np.linspace(-3, 3, 61)
examples = [w, -w, w**2, (w - 2) ** 2, w**2 - 1, abs(w), np.exp(w)]
recipes = {
    "A": lambda f, g: f - g,
    "B": np.maximum,
    "C": np.minimum,
    "D": lambda f, g: f * g,
    "E": lambda f, g: f**2,
}
# On a grid, a convex function has no negative second difference.
survives = {
    name: all(
        np.diff(combine(f, g), 2).min() > -1e-9 for f in examples for g in examples
    )
    for name, combine in recipes.items()
}


# %% limit
H = np.array([[6, 4], [4, 12]])
safe, unsafe = 0.0, 1.0
for _ in range(30):
    eta = (safe + unsafe) / 2
    many_steps = np.linalg.matrix_power(np.eye(2) - eta * H, 64)
    if np.linalg.norm(many_steps, 2) < 1:  # every start has moved closer
        safe = eta
    else:
        unsafe = eta


# %% share
from scipy.optimize import minimize, minimize_scalar


def least_time(a: float, b: float) -> float:
    return minimize_scalar(lambda x: a / x + b / (1 - x), bounds=(0, 1)).fun


# %% two_prices
def lowest_lagrangian(a: float, b: float) -> float:
    def lagrangian(p: np.ndarray) -> float:
        return p @ p + a * (4 - p[0] - p[1]) + b * (3 - p[0])

    return minimize(lagrangian, np.zeros(2)).fun


# %% closest
def closest(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Return the shortest x, of shape (d,), with A @ x >= b in every entry."""
    lam = np.zeros(len(A))
    for _ in range(2000):
        x = A.T @ lam / 2  # the minimiser of the Lagrangian
        lam = np.maximum(0, lam + (b - A @ x) * 2 / len(A))
    return x


# %% check_closest
from collections.abc import Callable

import numpy as np


def check_closest(closest: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for m, d, active in [(1, 2, 1), (2, 2, 1), (2, 3, 0), (3, 4, 2), (6, 8, 4)]:
        A = rng.normal(size=(m, d))
        A /= np.linalg.norm(A, axis=1, keepdims=True)
        # Choose the answer first, and build a problem whose KKT conditions it meets.
        tight = rng.permutation(m) < active
        x = A.T @ (tight * rng.uniform(1, 2, m))
        b = A @ x - ~tight * rng.uniform(1, 2, m)
        found = closest(A.copy(), b.copy())
        np.testing.assert_allclose(found, x, atol=1e-3, strict=True)


# %% closest_example
rules = np.array([[1, 1], [1, 0]])
lengths = np.sqrt((rules**2).sum(axis=1))
corner = closest(rules / lengths[:, None], np.array([4, 3]) / lengths)
