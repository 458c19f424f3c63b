# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)


# %% measure
def measure(f: Callable[[np.ndarray], float], x: np.ndarray) -> np.ndarray:
    """Estimate the gradient of f at x. The result has the shape of x."""
    h, slopes = 1e-5, np.zeros(x.shape)
    for index in np.ndindex(x.shape):  # every position in the array
        nudge = np.zeros(x.shape)
        nudge[index] = h
        slopes[index] = (f(x + nudge) - f(x - nudge)) / (2 * h)
    return slopes


def height(p: np.ndarray) -> float:
    return p[0] ** 2 + 3 * p[1] ** 2


here = np.array([2.0, 1.0])
print(measure(height, here).round(6))


# %% draw_partial
a, x, y = rng.integers(2, 6), rng.integers(2, 7), rng.integers(2, 7)

# %% valley_plot
grid = np.array(np.meshgrid(np.linspace(-3.6, 4.4, 80), np.linspace(-2, 3, 60)))
fig, ax = plt.subplots(figsize=(6, 3.9))
rings = ax.contour(*grid, height(grid), [1, 3, 7, 12], colors="gray", linewidths=1)
ax.clabel(rings, manual=[(0, -0.6), (0, -1), (0, -1.5), (-3, -1)])
arrow = measure(height, here) / 5
ax.arrow(*here, *arrow, color="C1", width=0.04, length_includes_head=True)
ax.plot(*(here + np.outer([-1, 1], [arrow[1], -arrow[0]])).T, "--", color="C0")
ax.plot(*here, "ko")
ax.text(2.5, 2.35, "steepest climb", color="C1")
ax.text(0.1, 2.1, "no climb", color="C0")
ax.set(xlabel="$x$ (east)", ylabel="$y$ (north)", aspect="equal")
plt.show()


# %% draw_step
value, g = int(rng.integers(5, 20)), rng.integers(1, 5, 2) * 2 - [1, 0]

# %% routes_plot
places = {"x": (0, 0), "u": (2, 1), "v": (2, -1), "f": (4, 0)}
labels = {
    "x": "$x = 2$",
    "u": "$u = x^2 = 4$",
    "v": "$v = 3x + 1 = 7$",
    "f": "$f = uv$",
}
links = {"xu": "$2x = 4$", "uf": "$v = 7$", "xv": "$3$", "vf": "$u = 4$"}
fig, ax = plt.subplots(figsize=(6, 2.8))
for name, place in places.items():
    box = {"boxstyle": "round", "facecolor": "w", "edgecolor": "k"}
    ax.text(*place, labels[name], ha="center", va="center", bbox=box)
for link, slope in links.items():
    start, end = np.array(places[link[0]]), np.array(places[link[1]])
    colour, step = "C0" if "u" in link else "C1", end - start
    style = {"arrowstyle": "-|>", "color": colour, "lw": 2}
    ax.annotate("", start + 0.77 * step, start + 0.23 * step, arrowprops=style)
    spot = 1.4 * ((start + end) / 2 - [2, 0]) + [2, 0]
    ax.text(*spot, slope, color=colour, ha="center", va="center")
ax.set(xlim=(-0.5, 4.5), ylim=(-1.3, 1.3))
ax.axis("off")
plt.show()
two_routes = measure(lambda x: x[0] ** 2 * (3 * x[0] + 1), np.array([2.0]))[0]


# %% draw_routes
a, b, c, d = rng.integers(2, 7, 4)

# %% draw_back
A, g = rng.integers(1, 7, (2, 2)), rng.integers(1, 6, 2)

# %% formulas
A, x = np.array([[1, 2], [3, 4]]), np.array([3.0, 4.0])
print(measure(lambda x: x @ A @ x, x).round(4), (A + A.T) @ x)
print(measure(np.linalg.norm, x).round(4), x / np.linalg.norm(x))

# %% draw_error
a, b = rng.integers(3, 7, 2), rng.integers(1, 5)
u = a.sum() - b

# %% curvature_plot
east, north = np.meshgrid(np.linspace(-1, 1, 41), np.linspace(-1, 1, 41))
t = np.linspace(-1, 1, 41)
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.3))
surface = east**2 + 4 * east * north + north**2
rings = left.contour(east, north, surface, [-1, 0, 1, 3], colors="gray", linewidths=1)
left.clabel(rings, manual=[(-0.5, 0.95), (0.2, -0.8), (0.15, 0.7), (0.9, 0.5)])
for (dx, dy), colour in [((1, 1), "C0"), ((1, 0), "C2"), ((1, -1), "C1")]:
    px, py = np.outer([dx, dy], t) / np.hypot(dx, dy)
    left.plot(px, py, color=colour)
    right.plot(t, px**2 + 4 * px * py + py**2, color=colour, label=f"({dx}, {dy})")
left.set(xlabel="$x$", ylabel="$y$", aspect="equal", title="From above")
right.set(xlabel="distance along the line", ylabel="$f$", title="From the side")
right.legend(title="direction", loc="upper center")
plt.show()


# %% circle
angles = np.radians(np.arange(360))
x, y = np.cos(angles) / 10, np.sin(angles) / 10
around = x**2 + 2 * x * y + 3 * y**2  # the value at the origin is 0


# %% walk
def after_walking(distance: np.ndarray) -> float:
    x, y = np.array([2, 1]) + distance[0] * np.array([3, 4]) / 5
    return x**2 * y + y**3


walking_slope = measure(after_walking, np.zeros(1))[0]


# %% twice
def slope_of_twice(w: float, x: float) -> float:
    return measure(lambda w: np.sin(w[0] * np.sin(w[0] * x)), np.array([w]))[0]


# %% options
a, b, x = rng.normal(size=(3, 4))
formulas = {
    "A": a + b,
    "B": (a @ x) * a + (b @ x) * b,
    "C": (b @ x) * a + (a @ x) * b,
    "D": 2 * (b @ x) * a,
    "E": 2 * (a @ b) * x,
}
measured = measure(lambda x: (a @ x) * (b @ x), x)
matches = {name: np.allclose(value, measured) for name, value in formulas.items()}


# %% bends
def cubic(p: np.ndarray) -> np.ndarray:
    return p[0] ** 3 - 3 * p[0] * p[1] + p[1] ** 3


angles = np.radians(np.arange(180))
steps = np.array([np.cos(angles), np.sin(angles)]) / 100
bends = (cubic(1 + steps) - 2 * cubic(np.ones(2)) + cubic(1 - steps)) * 100**2


# %% cosine_gradient
def cosine_gradient(x: np.ndarray, a: np.ndarray) -> np.ndarray:
    """Return the gradient, with respect to x, of the cosine between x and a."""
    x_length, a_length = np.sqrt(np.sum(x * x)), np.sqrt(np.sum(a * a))
    c = np.sum(a * x) / (a_length * x_length)
    return a / (a_length * x_length) - c * x / x_length**2


# %% check_cosine_gradient
from collections.abc import Callable

import numpy as np


def check_cosine_gradient(cosine_gradient: Callable[..., np.ndarray]) -> None:
    def cosine(x: np.ndarray, a: np.ndarray) -> float:
        return x @ a / np.linalg.norm(x) / np.linalg.norm(a)

    rng = np.random.default_rng(0)
    for d in (2, 3, 20):
        x, a = rng.uniform(-3, 3, size=(2, d)).round(1)
        rises = [cosine(x + e, a) - cosine(x - e, a) for e in 1e-5 * np.eye(d)]
        found = cosine_gradient(x.copy(), a.copy())
        expected = np.array(rises) / 2e-5
        np.testing.assert_allclose(found, expected, atol=1e-6, strict=True)


# %% map_gradient
def map_gradient(X: np.ndarray, T: np.ndarray) -> np.ndarray:
    """Return the gradient of L with respect to X, with the shape (n, d)."""
    gaps = X[:, None] - X[None, :]  # (n, n, d): row i minus row j
    G = 2 * (np.sum(gaps**2, axis=2) - T)  # (n, n): the slope of L for each S_ij
    pull = G + G.T
    return 2 * np.sum(pull[:, :, None] * gaps, axis=1)


# %% check_map_gradient
from collections.abc import Callable

import numpy as np


def check_map_gradient(map_gradient: Callable[..., np.ndarray]) -> None:
    def loss(X: np.ndarray, T: np.ndarray) -> float:
        pairs = np.ndindex(T.shape)
        return sum((np.sum((X[i] - X[j]) ** 2) - T[i, j]) ** 2 for i, j in pairs)

    rng = np.random.default_rng(0)
    for n, d in [(2, 1), (3, 3), (7, 2)]:
        X = rng.uniform(-2, 2, size=(n, d)).round(1)
        T = rng.uniform(1, 9, size=(n, n)).round(1) * (1 - np.eye(n))
        nudges = 1e-5 * np.eye(n * d).reshape(-1, n, d)
        rises = [loss(X + e, T) - loss(X - e, T) for e in nudges]
        expected = np.reshape(rises, (n, d)) / 2e-5
        found = map_gradient(X.copy(), T.copy())
        np.testing.assert_allclose(found, expected, atol=1e-4, strict=True)
