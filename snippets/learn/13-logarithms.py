# %% setup
import math
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% powers
print(2**3, 2**0, 2**-3, 9**0.5)

# %% draw_exponents
p, q, r = rng.choice(np.arange(2, 13), 3, replace=False).tolist()

# %% draw_negative
root, k = int(rng.integers(2, 11)), int(rng.integers(2, 13))

# %% interest
for n in [1, 2, 12, 1000, 1000000]:
    print(n, round((1 + 1 / n) ** n, 4))

# %% exp_plot
xs = np.linspace(-3, 2.1, 100)
fig, ax = plt.subplots(figsize=(4.2, 3))
ax.plot(xs, np.exp(xs))
ax.plot([0, 1], np.exp([0, 1]), "o", color="C1")
ax.text(-0.1, 1.3, "$e^0 = 1$", color="C1", ha="right")
ax.text(0.85, 3, "$e^1 = e$", color="C1", ha="right")
ax.set(xlabel="$x$", ylabel="$e^x$", ylim=(0, 8))
plt.show()

# %% draw_log
base, k = int(rng.choice([2, 3, 10])), int(rng.integers(2, 6))
sign = int(rng.choice([-1, 1]))
number = Fraction(base) ** (sign * k)

# %% logs
print(math.log2(8), math.log10(100))
print(math.log(math.exp(5)))

# %% log_plot
xs = np.linspace(0.05, 8, 200)
fig, ax = plt.subplots(figsize=(4.2, 3))
ax.axhline(0, color="gray", linewidth=1)
ax.plot(xs, np.log(xs))
ax.plot([1, np.e], [0, 1], "o", color="C1")
ax.text(1.2, -0.55, r"$\ln 1 = 0$", color="C1")
ax.text(2.95, 0.55, r"$\ln e = 1$", color="C1")
ax.set(xlabel="$x$", ylabel=r"$\ln x$", xlim=(0, 8))
plt.show()

# %% tiny
halves = [0.5] * 2000  # a list of 2000 halves
print(math.prod(halves))

total = 0
for half in halves:
    total = total + math.log(half)
print(round(total, 1))

# %% draw_rules
log_a, log_b = rng.choice(np.arange(2, 10), 2, replace=False).tolist()
k = int(rng.integers(2, 5))
