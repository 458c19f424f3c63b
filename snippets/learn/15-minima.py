# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)
grid = np.arange(-2000, 2001) / 100  # the answers are checked by trying all these

# %% bowl_plot
xs = np.linspace(0, 6, 100)
bowl = np.poly1d([1, -6, 11])
fig, ax = plt.subplots(figsize=(4.2, 3))
ax.plot(xs, bowl(xs))
for x, side in [(1, "left"), (3, "center"), (5, "right")]:
    m, ends = bowl.deriv()(x), np.array([-0.7, 0.7])
    ax.plot(x + ends, bowl(x) + m * ends, "--", color="C1")
    ax.plot(x, bowl(x), "ko")
    ax.text(x, bowl(x) + (-1.3 if m == 0 else 0.7), f" slope ${m}$ ", ha=side)
ax.set(xlabel="$x$", ylabel="$f(x)$", ylim=(0, 11))
plt.show()

# %% draw_minimiser
a, best = int(rng.integers(2, 5)), int(rng.integers(1, 13))
b, c = 2 * a * best, int(rng.integers(1, 20))

# %% draw_minimum
best, c = int(rng.integers(2, 7)), int(rng.integers(5, 50))

# %% cubic_plot
xs = np.linspace(-2.3, 2.3, 100)
fig, ax = plt.subplots(figsize=(4.2, 3))
ax.plot(xs, xs**3 - 3 * xs)
ax.plot([-1, 1], [2, -2], "ko")
ax.text(-1, 2.7, "local maximum", ha="center")
ax.text(1, -3.4, "local minimum", ha="center")
ax.set(xlabel="$x$", ylabel="$f(x)$")
plt.show()

# %% draw_second
a, b, t = rng.integers(1, 5) + 1, rng.integers(2, 9), int(rng.integers(2, 5))

# %% draw_cubic
k = int(rng.integers(2, 15))
heights = 3 * k * k * grid - grid**3
is_dip = (heights[1:-1] < heights[:-2]) & (heights[1:-1] < heights[2:])

# %% descent
x = 0
for _ in range(5):  # five steps
    derivative = 2 * x - 6
    x = x - 0.25 * derivative
    print(x)

# %% draw_descent
best, start = int(rng.integers(1, 6)), int(rng.integers(7, 15))
m = 2 * (start - best)

# %% draw_guess
values = rng.choice(np.arange(1, 20), 4, replace=False)
fine = np.arange(0, 20, 0.25)
losses = ((fine[:, None] - values) ** 2).sum(axis=1)
