# %% setup
import math
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% line_plot
fig, ax = plt.subplots(figsize=(4.2, 3))
ax.plot([0, 5], [3, 13])
ax.plot([1, 4, 4], [5, 5, 11], "--", color="C1")
ax.plot([1, 4], [5, 11], "ko")
ax.text(2.5, 3.7, "run 3", color="C1", ha="center")
ax.text(4.1, 7.5, "rise 6", color="C1")
ax.set(xlabel="$x$ (km)", ylabel="price (coins)", ylim=(0, 14), yticks=[0, 5, 11])
plt.show()

# %% draw_line
x1, y1, run = rng.integers(1, 6), rng.integers(1, 10), rng.choice([2, 4, 5])
m = rng.choice([-6, -5, -4, -3, -2, 2, 3, 4, 5, 6])
x2, y2 = x1 + run, y1 + m * run

# %% draw_follow
x1, y1, run = rng.integers(1, 6), rng.integers(10, 30), rng.integers(2, 6)
m = -rng.integers(2, 6)

# %% shrinking
for h in [1, 0.1, 0.01, 0.001]:
    rise = (3 + h) ** 2 - 3**2
    print(h, round(rise / h, 3))

# %% tangent_plot
xs = np.linspace(0, 5.2, 100)
fig, ax = plt.subplots(figsize=(4.2, 3))
ax.plot(xs, xs**2, label="the curve $x^2$")
ax.plot(xs, 9 + 6 * (xs - 3), "--", color="C1", label="tangent, slope 6")
ax.plot(3, 9, "ko")
ax.set(xlabel="$x$ (seconds)", ylabel="distance (metres)", ylim=(0, 27))
ax.legend()
plt.show()


# %% slope
def slope(f: Callable[[float], float], x: float) -> float:
    """Estimate the derivative of the function f at the input x."""
    h = 0.00001
    rise = f(x + h) - f(x - h)
    return round(rise / (2 * h), 6)


def square(x: float) -> float:
    return x**2


print(slope(square, 3), slope(square, -1))

# %% draw_square
t = -int(rng.integers(3, 20))

# %% draw_step
t, value = int(rng.integers(1, 6)), int(rng.integers(5, 20))
m = int(rng.choice([-8, -6, -4, -3, 3, 4, 6, 8]))

# %% draw_polynomial
a, b, c = rng.integers(2, 6), rng.integers(2, 10), rng.integers(1, 10)
t = int(rng.integers(2, 4))

# %% two_more
print(round(math.exp(2), 6), slope(math.exp, 2))
print(1 / 4, slope(math.log, 4))

# %% draw_log
t, k = int(rng.integers(2, 6)), int(rng.integers(2, 10))
