# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% bills
A = np.array([[4, 5], [2, 6], [3, 1]])
x = np.array([3, 2])
print(A @ x)
print(3 * A[:, 0] + 2 * A[:, 1])

# %% draw_product
A, x = rng.integers(1, 7, (2, 2)) * [[1, 1], [-1, 1]], rng.integers(2, 6, 2)

# %% plane
A = np.array([[2, -1], [1, 1]])

# %% maps_plot
square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
shift = np.array([2, 1])
fig, axes = plt.subplots(1, 2, figsize=(7, 2.9), sharex=True, sharey=True)
for ax, b, title in zip(axes, [0 * shift, shift], ["linear: $Ax$", "affine: $Ax + b$"]):
    ax.fill(*square.T, color="gray", alpha=0.35)
    ax.fill(*(square @ A.T + b).T, color="C0", alpha=0.25)
    for column, colour in zip(A.T, ["C1", "C2"]):
        ax.arrow(*b, *column, color=colour, width=0.04, length_includes_head=True)
    ax.plot(*b, "ko")
    ax.set(title=title, aspect="equal", xlabel="first coordinate")
    ax.grid()
axes[0].set(ylabel="second coordinate", xticks=range(-1, 5), yticks=range(4))
plt.show()


# %% draw_map
u, v, x = rng.integers(1, 8, 2), rng.integers(1, 8, 2), rng.integers(2, 6, 2)

# %% product
A = np.array([[1, 2], [3, 4]])
B = np.array([[5, 6], [0, 1]])
print(A @ B)
print(B @ A)

# %% draw_entry
A, B = rng.integers(1, 8, (2, 2, 2))

# %% draw_shapes
n, m, p = rng.choice(np.arange(2, 10), 3, replace=False)

# %% outer
u, v = np.array([1, 2, 5]), np.array([3, 4, 6])
print(u @ v)
print(np.outer(u, v))

# %% draw_form
A, x = rng.integers(1, 5, (2, 2)), rng.integers(1, 4, 2)

# %% draw_brackets
u, v, x = rng.integers(2, 6, 3), rng.integers(1, 4, 3), rng.integers(1, 5, 3)
