# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% two_steps
A, B = np.array([[3, 1], [5, 2]]), np.array([[1, 2], [0, 1]])
inv = np.linalg.inv
options = {"A": inv(A) @ inv(B), "B": inv(B) @ inv(A), "C": B @ A}
undoes = {name: np.allclose(M @ A @ B, np.eye(2)) for name, M in options.items()}


# %% solve
A = np.array([[3, 1], [5, 2]])
y = np.array([9, 16])
print(np.linalg.inv(A).round(6))
print(np.linalg.solve(A, y).round(6))

# %% draw_solve
p, q = rng.integers(1, 4, 2)
A, inverse = np.array([[p * q + 1, p], [q, 1]]), np.array([[1, -p], [-q, p * q + 1]])
x = rng.integers(1, 6, 2)
y = A @ x

# %% area_plot
square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
fig, axes = plt.subplots(1, 2, figsize=(6.6, 2.9), sharex=True, sharey=True)
for ax, M in zip(axes, np.array([[[2, -1], [1, 1]], [[1, 2], [1, 2]]])):
    ax.fill(*square.T, color="gray", alpha=0.35)
    ax.fill(*(square @ M.T).T, color="C0", alpha=0.3, linewidth=3)
    for column, colour in [(M[:, 1], "C2"), (M[:, 0], "C1")]:
        ax.arrow(0, 0, *column, color=colour, width=0.04, length_includes_head=True)
    ax.set(title=f"determinant {round(np.linalg.det(M))}", aspect="equal")
    ax.set_xlabel("first coordinate")
axes[0].set_ylabel("second coordinate")
plt.show()

# %% determinant
A = np.array([[2, 1, 3], [0, 4, 1], [1, 2, 2]])
print(np.linalg.det(A).round(6))

# %% draw_determinant
a, b, c, d = rng.integers(1, 9, 4)
A = np.array([[a, b], [c, d]])

# %% draw_singular
a, b, k = rng.integers(2, 5), rng.integers(5, 10), rng.integers(2, 6)

# %% draw_span
a, b, p, q = rng.integers(2, 7, 4)

# %% rank
A = np.array([[1, 0, 1], [0, 1, 1], [2, 3, 5]])
print(np.linalg.matrix_rank(A), A @ np.array([1, 1, -1]))

# %% draw_gap
d, r = rng.integers(8, 25), rng.integers(2, 6)
