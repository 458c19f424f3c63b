# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% long_run
far = np.linalg.matrix_power(np.diag([1 / 2, 1]), 60) @ [4, 3]

# %% three_vectors
S = np.array([[5, 2], [2, 2]])
print(S @ np.array([0, 1]), S @ np.array([2, 1]), S @ np.array([-1, 2]))

# %% eigen_plot
angles = np.arctan2(1, 2) + np.arange(16) * np.pi / 8
inputs = np.column_stack([np.cos(angles), np.sin(angles)])
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3), width_ratios=[1, 1.7])
for i, start in enumerate(inputs):
    colour = {0: "C0", 4: "C1"}.get(i % 8, "gray")
    style = {"color": colour, "linewidth": 1 if colour == "gray" else 3}
    left.plot(*np.outer(start, [0, 1]), **style)
    right.plot(*np.outer(S @ start, [0, 1]), **style)
left.set(title="before: $v$", ylabel="second coordinate")
right.set(title="after: $Sv$")
for ax in (left, right):
    ax.set(aspect="equal", xlabel="first coordinate")
plt.show()


# %% draw_value
a, b, d = rng.integers(1, 9), rng.integers(1, 5), rng.integers(1, 4)
lam = a + 2 * b
A = np.array([[a, b], [2 * (lam - d), d]])

# %% draw_twice
lam, c = rng.integers(3, 8), rng.integers(2, 9)
A = np.array([[lam, 1], [0, 2]])

# %% eigenvalues
print(np.trace(S), np.linalg.eigvals(S).real.round(6))

# %% draw_larger
low, b, c = rng.integers(1, 8), rng.integers(1, 5), rng.integers(1, 5)
high = low + b + c
A = np.array([[low + b, b], [c, low + c]])

# %% draw_vector
a, t = rng.integers(2, 6), rng.integers(2, 12)
A = np.array([[a, 1], [t, a + t - 1]])

# %% repeat
x = np.array([1, 3])
for n in [1, 2, 3]:
    x = S @ x
    print(n, x)

# %% power
v = np.array([1, 3])
for _ in range(20):
    v = S @ v
    v = v / np.linalg.norm(v)
print((v / v[1]).round(3))  # scaled so that the second entry is 1

# %% decomposition
P = np.array([[2, -1], [1, 2]])
print((P @ np.diag([6, 1]) @ np.linalg.inv(P)).round(6))
