# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np


# %% descend
def descend(gradient: Callable, w: np.ndarray, eta: float, steps: int) -> np.ndarray:
    """Return all the points visited, one in each row."""
    path = [w]
    for _ in range(steps):
        w = w - eta * gradient(w)
        path.append(w)
    return np.array(path)


RATES = (0.1, 0.5, 0.9, 1.1)
for eta in RATES:
    path = descend(lambda w: 2 * w, np.array([8.0]), eta, 3)
    print(f"rate {eta}:", path[:, 0].round(1))

# %% valley_plot
x, y = np.meshgrid(np.linspace(-1, 9, 60), np.linspace(-2.4, 2.4, 40))
fig, axes = plt.subplots(2, 1, figsize=(5.6, 5), sharex=True)
for ax, eta in zip(axes, (0.02, 0.09)):
    path = descend(lambda w: np.array([2, 20]) * w, np.array([8.0, 2.0]), eta, 12)
    ax.contour(x, y, x**2 + 10 * y**2, [2, 10, 25, 50, 80], colors="gray", alpha=0.5)
    ax.plot(*path.T, "o-", color="C1", markersize=4, linewidth=1.5)
    ax.plot(0, 0, "k*", markersize=11)
    ax.set(title=f"12 steps at the rate {eta}", ylabel="$y$", aspect="equal")
axes[1].set_xlabel("$x$")
plt.show()


# %% chords_plot
def two_dips(w: np.ndarray) -> np.ndarray:
    return w**4 - 4 * w**2 + w


w = np.linspace(-2.1, 2.1, 100)
fig, axes = plt.subplots(1, 2, figsize=(7, 3))
curves = {"convex: $w^2$": np.square, "not convex: $w^4 - 4w^2 + w$": two_dips}
for ax, (title, curve) in zip(axes, curves.items()):
    ends = np.array([-1.2, 1.7])
    ax.plot(w, curve(w))
    ax.plot(ends, curve(ends), "o--", color="C1")
    ax.set(title=title, xlabel="$w$")
axes[0].set_ylabel("$f(w)$")
plt.show()
stops = descend(lambda w: 4 * w**3 - 8 * w + 1, np.array([-2, 2]), 0.01, 500)[-1]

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
along = np.linspace(-5, 5, 1001)
road = np.column_stack([5 - 2 * along, along])
closest_on_road = road[(road**2).sum(axis=1).argmin()]


# %% ascent
def shortfall(lam: float) -> float:
    x, y = lam / 2, lam  # the best reply to this price
    return 5 - x - 2 * y


lam = 0.0
for _ in range(50):
    lam = max(0.0, lam + shortfall(lam) / 5)

# %% dual_plot
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.1), sharey=True)
left.plot(road[:, 1], (road**2).sum(axis=1))
left.set(xlim=(0.8, 3.2), ylim=(0, 10), xlabel="$y$, along the road", ylabel="value")
left.set_title("primal: $f$")
prices = np.linspace(0, 4, 60)
right.plot(prices, 5 * prices - 5 * prices**2 / 4, color="C1")
right.set(xlabel=r"price $\lambda$", title="dual: $g$")
for ax in (left, right):
    ax.axhline(5, color="k", linestyle="--", linewidth=1)
plt.show()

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
    name: all(np.diff(mix(f, g), 2).min() > -1e-9 for f in examples for g in examples)
    for name, mix in recipes.items()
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
        x = A.T @ lam / 2  # the best reply to these prices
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
