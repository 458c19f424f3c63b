# %% setup
import math

import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)


# %% fare
def f(x: float) -> float:
    return 2 * x + 3


print(f(4))

# %% fare_plot
fig, ax = plt.subplots(figsize=(4.2, 3))
ax.plot([0, 6], [f(0), f(6)])
ax.plot([4, 4, 0], [0, f(4), f(4)], "--", color="gray", linewidth=1)
ax.plot(4, f(4), "o", color="C1")
ax.text(4.2, 9.5, "$f(4) = 11$", color="C1")
ax.set(xlim=(0, 6), ylim=(0, 15), yticks=[0, 3, 7, 11, 15])
ax.set(xlabel="input $x$ (km)", ylabel="output $f(x)$ (coins)")
plt.show()

# %% draw_input
a, b, t = rng.integers(2, 6), rng.integers(1, 10), -rng.integers(2, 7)

# %% draw_composition
a, b, t = rng.integers(2, 5), rng.integers(1, 6), rng.integers(2, 5)

# %% entries
x = [4, 7, 1, 8]
print(x[0], x[1])

# %% draw_entries
values = rng.choice(np.arange(1, 20), 5, replace=False).tolist()
i = int(rng.integers(2, 4))

# %% draw_matrix
A = rng.choice(np.arange(1, 30), (3, 3), replace=False)
row, column = rng.choice([1, 2, 3], 2, replace=False)

# %% adding
total = 0
for entry in x:
    total = total + entry
print(total, sum(x))

# %% draw_squares
values = rng.choice(np.arange(1, 8), 3, replace=False).tolist()

# %% draw_constant
n, c = int(rng.integers(3, 9)), int(rng.integers(2, 10))
S = int(rng.integers(10, 40))
example = [S] + [0] * (n - 1)  # one list with this length and this sum

# %% multiplying
print(math.prod(x))

# %% draw_product
first = int(rng.integers(1, 7))
c = int(rng.integers(1, 6))

# %% draw_scaled
n, c, P = int(rng.integers(3, 5)), int(rng.integers(2, 4)), int(rng.integers(5, 13))
example = [P] + [1] * (n - 1)  # one list with this length and this product

# %% draw_errors
true = rng.integers(4, 10, 4)
errors = rng.choice([-3, -2, -1, 1, 2, 3], 4)
predicted = true + errors
