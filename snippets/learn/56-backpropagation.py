# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

SEED = 0


def relu(z: np.ndarray) -> np.ndarray:
    return np.maximum(z, 0)


def slopes(f: Callable[..., float], point: list[float]) -> np.ndarray:
    """All the partial derivatives of f, by finite differences, to check answers."""
    steps = np.eye(len(point)) / 10**5
    rises = np.array([f(*(point + h)) - f(*(point - h)) for h in steps])
    return (rises * 10**5 / 2).round(4)


# %% chain_plot
values = {"$w$": 2, "$z$": 5, "$h$": 5, r"$\hat y$": 10, "$L$": 2}
derivatives = (12, 4, 4, 2, 1)
local = ("× 3", "× 1", "× 2", "× 2")
fig, ax = plt.subplots(figsize=(6.4, 2))
for i, (name, value) in enumerate(values.items()):
    box = {"boxstyle": "round,pad=0.4", "fc": "w", "ec": "C0"}
    ax.text(i, 1, f"{name} = {value}", ha="center", va="center", bbox=box)
    ax.text(i, 0, derivatives[i], ha="center", va="center", bbox=box | {"ec": "C1"})
for i, factor in enumerate(local):
    arrow = {"arrowstyle": "->", "color": "C0"}
    ax.annotate("", (i + 0.68, 1), (i + 0.32, 1), arrowprops=arrow)
    ax.annotate("", (i + 0.2, 0), (i + 0.8, 0), arrowprops=arrow | {"color": "C1"})
    ax.text(i + 0.5, 0.1, factor, ha="center")
ax.text(2, 1.4, "forward: the values", ha="center", color="C0")
ax.text(2, -0.55, "backward: the derivatives of $L$", ha="center", color="C1")
ax.set(xlim=(-0.4, 4.4), ylim=(-0.7, 1.7))
ax.axis("off")
plt.show()


# %% test
def loss(w: float, b: float, v: float) -> float:
    return (v * max(w * 3 + b, 0) - 8) ** 2 / 2


step, before = 1e-6, loss(2, -1, 2)
print("w:", round((loss(2 + step, -1, 2) - before) / step, 2))
print("b:", round((loss(2, -1 + step, 2) - before) / step, 2))
print("v:", round((loss(2, -1, 2 + step) - before) / step, 2))


# %% gradients
def gradients(
    X: np.ndarray, Y: np.ndarray, weights: list[np.ndarray]
) -> list[np.ndarray]:
    """The gradients of the mean squared error. dZ means dL/dZ, and so on."""
    W1, b1, W2, b2 = weights
    Z = X @ W1.T + b1
    H = relu(Z)
    Y_hat = H @ W2.T + b2

    dY_hat = 2 * (Y_hat - Y) / Y.size
    dH = dY_hat @ W2
    dZ = dH * (Z > 0)
    return [dZ.T @ X, dZ.sum(axis=0), dY_hat.T @ H, dY_hat.sum(axis=0)]


# %% train
ETA, STEPS = 0.05, 1500  # the learning rate, and the number of steps
rng = np.random.default_rng(SEED)
X = np.linspace(-2, 2, 41)[:, None]
Y = np.exp(-2 * X**2)  # a hill

start = [rng.normal(0, 0.4, shape) for shape in [(32, 1), (32,), (1, 32), (1,)]]
weights = start
for _ in range(STEPS):
    weights = [W - ETA * dW for W, dW in zip(weights, gradients(X, Y, weights))]


# %% fit_plot
def predict(weights: list[np.ndarray]) -> np.ndarray:
    W1, b1, W2, b2 = weights
    return relu(X @ W1.T + b1) @ W2.T + b2


fig, ax = plt.subplots(figsize=(6.4, 3))
ax.plot(X, Y, ".", color="gray", label="targets")
ax.plot(X, predict(start), "--", color="C1", label="at the start")
ax.plot(X, predict(weights), color="C0", label="after training")
ax.set(xlabel="$x$", ylabel="$y$")
fig.legend(loc="outside upper center", ncols=3)
plt.show()


# %% draw_back
weight, given, back = rng.integers(2, 5), rng.integers(5, 9), -rng.integers(2, 6)

# %% draw_paths
w1, w2, d1 = rng.integers(2, 7, 3)
d2 = -rng.integers(1, 5)

# %% draw_row
a1, a2, c1, c2 = rng.integers(1, 6, 4)
d1, d2 = rng.integers(2, 5), -rng.integers(1, 4)
