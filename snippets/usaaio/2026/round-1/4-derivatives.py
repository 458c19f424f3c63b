# %% setup
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp


# %% measured_slope
def tanh(x: np.ndarray) -> np.ndarray:
    return (np.exp(x) - np.exp(-x)) / (np.exp(x) + np.exp(-x))


def measured_slope(x: np.ndarray, h: float = 1e-5) -> np.ndarray:
    return (tanh(x + h) - tanh(x - h)) / (2 * h)


# %% tanh_plot
xs, marks = np.linspace(-4, 4, 161), np.linspace(-4, 4, 17)
fig, ax = plt.subplots()
ax.axhline(0, color="gray", lw=0.8)
ax.plot(xs, tanh(xs), label=r"$\tanh x$")
ax.plot(xs, 1 - tanh(xs) ** 2, label=r"$1 - \tanh^2 x$")
ax.plot(marks, measured_slope(marks), "ko", ms=4, label="measured slope")
ax.set(xlabel="$x$", ylabel="value")
ax.legend(loc="lower right")
plt.show()

# %% symbolic_slope
z = sp.symbols("z", real=True)
top, bottom = sp.exp(z) - sp.exp(-z), sp.exp(z) + sp.exp(-z)
slope = sp.diff(top / bottom, z)
forms = [1 - (top / bottom) ** 2, 4 / bottom**2]
print([sp.simplify(slope - form) for form in forms])


# %% my_fun_derivative
def my_fun_derivative(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Return the gradient of the mean squared error, with shape (d,)."""
    prediction = np.sum(X * theta, axis=1)  # (N, d) * (d,), then add along each row
    error = y - prediction  # (N,)
    weighted = error[:, None] * X  # (N, 1) * (N, d)
    return -2 * np.mean(weighted, axis=0)  # average down each column


# %% check_my_fun_derivative
from collections.abc import Callable

import numpy as np


def check_my_fun_derivative(my_fun_derivative: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for N, d in [(2, 2), (3, 2), (1, 3), (4, 1), (5, 5), (40, 7)]:
        X, y, theta = (rng.normal(size=size).round(1) for size in [(N, d), N, d])
        # The loss is a parabola in each weight, so a central difference is exact.
        up = np.mean((y - (theta + np.eye(d)) @ X.T) ** 2, axis=1)
        down = np.mean((y - (theta - np.eye(d)) @ X.T) ** 2, axis=1)
        expected = (up - down) / 2

        got = my_fun_derivative(X.copy(), y.copy(), theta.copy())
        assert isinstance(got, np.ndarray), f"expected an array, got {type(got)}"
        assert got.shape == (d,), f"expected shape {(d,)}, got {got.shape}"
        assert np.allclose(got, expected, atol=1e-6), f"expected {expected}, got {got}"


# %% example
X = np.array([[1, 2], [3, 0], [0, 1]])
y = np.array([4, 1, 3])
theta = np.array([1, 1])
print(my_fun_derivative(X, y, theta).round(3))

# %% broadcast_plot
error = y - np.sum(X * theta, axis=1)


def draw(ax: plt.Axes, table: np.ndarray, left: float, top: float, colour: str) -> None:
    for (row, column), entry in np.ndenumerate(table):
        centre = np.array([left + column, top + row])
        cell = plt.Rectangle(centre - 0.46, 0.92, 0.92, facecolor=colour, alpha=0.3)
        ax.add_patch(cell)
        ax.text(*centre, entry, ha="center", va="center")


fig, (first, second) = plt.subplots(2, 1, figsize=(5.4, 5.6), height_ratios=[4, 5.3])
draw(first, X, 0, 0, "gray")
draw(first, theta[None, :], 3, 0, "C0")
draw(first, np.tile(theta, (2, 1)), 3, 1, "w")
draw(first, X * theta, 6, 0, "gray")
draw(first, np.sum(X * theta, axis=1)[:, None], 9, 0, "C2")
first.text(8, 1, "→", ha="center", va="center")
first.text(9, -0.8, "axis=1", ha="center")
first.set(title="The predictions: add along each row", ylim=(2.7, -1.3))

draw(second, X, 0, 0, "gray")
draw(second, error[:, None], 3, 0, "C1")
draw(second, error[:, None], 4, 0, "w")
draw(second, error[:, None] * X, 6, 0, "gray")
draw(second, np.sum(error[:, None] * X, axis=0)[None, :], 6, 3.7, "C2")
second.text(6.5, 2.85, "↓", ha="center", va="center")
second.text(7.7, 3.7, "axis=0", va="center")
second.set(title="The gradient: add down each column", ylim=(4.3, -1.3))

for ax, name in [(first, "theta"), (second, "error[:, None]")]:
    for left, top, text in [(0.5, -0.8, "X"), (3.5, -0.8, name)]:
        ax.text(left, top, text, ha="center")
    for left, sign in [(2, "×"), (5, "=")]:
        ax.text(left, 1, sign, ha="center", va="center")
    ax.set(xlim=(-0.6, 9.9), aspect="equal")
    ax.axis("off")
plt.show()

# %% sigmoid_drill
sigmoid = 1 / (1 + sp.exp(-z))
print(sp.simplify(sp.diff(sigmoid, z) - sigmoid * (1 - sigmoid)))


# %% neuron_drill
def neuron_gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    output = np.tanh(np.sum(X * theta, axis=1))
    factor = (y - output) * (1 - output**2)
    return -2 * np.mean(factor[:, None] * X, axis=0)


weights = sp.symbols("w:2")
neuron_loss = sum((t - sp.tanh(row @ weights)) ** 2 for row, t in zip(X, y)) / len(y)
at_theta = dict(zip(weights, theta, strict=True))
exact = [float(sp.diff(neuron_loss, w).subs(at_theta)) for w in weights]
print(np.allclose(neuron_gradient(X, y, theta), exact))
