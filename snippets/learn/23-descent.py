# %% setup
from collections.abc import Callable
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% graphs
w = np.linspace(-3, 3, 61)
graphs = {"A": w**3, "B": np.exp(-w) + w**2, "C": w**4 - w**2, "D": np.sin(w)}


# %% descend
def descend(gradient: Callable, w: np.ndarray, eta: float, steps: int) -> np.ndarray:
    """Return all the points visited, one in each row."""
    path = [w]
    for _ in range(steps):
        w = w - eta * gradient(w)
        path.append(w)
    return np.array(path)


print(descend(lambda w: np.array([2, 4]) * w, np.array([4, 2]), eta=1 / 8, steps=2))

# %% draw_step
x, y = 2 * rng.integers(1, 7, 2)

# %% rates
for eta in [0.1, 0.5, 0.9, 1.1]:
    path = descend(lambda w: 2 * w, np.array([8.0]), eta, steps=3)
    print("rate", eta, path[:, 0].round(1))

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


# %% draw_limit
a = int(rng.integers(3, 16))
halfway = Fraction(1, 2 * a)

# %% draw_batch
w, y = rng.integers(1, 4), 2 * rng.choice(np.arange(2, 10), 2, replace=False)
slope = 2 * w - y.sum()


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


# %% draw_chord
a, m = rng.integers(1, 12), rng.integers(2, 7)

# %% draw_bowl
a, b = int(rng.integers(2, 5)), int(rng.integers(3, 9))
