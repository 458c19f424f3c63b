# %% setup
import math
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)


def slope(f: Callable[[float], float], x: float) -> float:
    """Estimate the derivative of the function f at the input x."""
    h = 0.00001
    rise = f(x + h) - f(x - h)
    return round(rise / (2 * h), 6)


# %% chain_plot
fig, ax = plt.subplots(figsize=(4.2, 1.6))
box = {"boxstyle": "round,pad=0.5", "facecolor": "w", "edgecolor": "k"}
for place, (name, change) in enumerate([("x", "h"), ("u", "3h"), ("y", "42h")]):
    ax.text(place, 0, f"${name}$", ha="center", va="center", bbox=box, size=14)
    ax.text(place, -0.75, f"moves ${change}$", ha="center")
for place, factor in enumerate([3, 14]):
    style = {"arrowstyle": "-|>", "color": "C0", "lw": 2}
    ax.annotate("", (place + 0.82, 0), (place + 0.18, 0), arrowprops=style)
    ax.text(place + 0.5, 0.2, f"times {factor}", ha="center", color="C0")
ax.set(xlim=(-0.4, 2.45), ylim=(-0.9, 0.6))
ax.axis("off")
plt.show()


# %% chain_test
def area(x: float) -> float:
    u = 3 * x + 1
    return u**2


print(slope(area, 2))

# %% draw_rates
a, b = int(rng.integers(2, 9)), -int(rng.integers(2, 9))

# %% draw_chain
a, b, t = rng.integers(2, 6), rng.integers(1, 8), int(rng.integers(1, 5))
u = a * t + b

# %% product_plot
fig, ax = plt.subplots(figsize=(4.2, 3))
pieces = [
    (0, 0, 4, 3, "gray", "the old area, $uv$"),
    (4, 0, 0.7, 3, "C0", r"$v \cdot u'h$"),
    (0, 3, 4, 0.55, "C1", r"$u \cdot v'h$"),
    (4, 3, 0.7, 0.55, "C2", "tiny"),
]
for left, bottom, width, height, colour, label in pieces:
    ax.bar(left, height, width, bottom, align="edge", color=colour, alpha=0.3)
    middle, angle = (left + width / 2, bottom + height / 2), 90 if height > width else 0
    ax.text(*middle, label, ha="center", va="center", rotation=angle)
ax.set_xticks([2, 4.35], ["$u$", "$u'h$"])
ax.set_yticks([1.5, 3.27], ["$v$", "$v'h$"])
ax.tick_params(length=0)
ax.set(xlabel="width", ylabel="height", xlim=(0, 4.7), ylim=(0, 3.55))
plt.show()

# %% draw_product
u, v, du, dv = rng.choice(np.arange(2, 10), 4, replace=False).tolist()

# %% circle_plot
turn, angle = np.linspace(0, 2 * np.pi, 200), 1
east, north = np.cos(angle), np.sin(angle)
arc = np.linspace(0, angle, 40)
fig, ax = plt.subplots(figsize=(4, 3.6))
ax.plot(np.cos(turn), np.sin(turn), color="gray", linewidth=1)
ax.plot([0, east], [0, north], color="gray", linewidth=1)
ax.plot(np.cos(arc), np.sin(arc), "k", linewidth=3)
ax.plot([0, east], [0, 0], color="C0")
ax.plot([east, east], [0, north], color="C1")
ax.plot(east, north, "ko")
ax.text(0.27, -0.17, r"$\cos x$", color="C0", ha="center")
ax.text(0.57, 0.17, r"$\sin x$", color="C1")
ax.text(0.95, 0.55, "distance $x$")
ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1], xlim=(-1.1, 1.75), aspect="equal")
ax.set(xlabel="across", ylabel="up")
plt.show()

# %% waves
print(slope(math.sin, 1), round(math.cos(1), 6))
print(slope(math.cos, 1), round(-math.sin(1), 6))

# %% draw_wave
a, b = rng.choice(np.arange(2, 10), 2, replace=False).tolist()
