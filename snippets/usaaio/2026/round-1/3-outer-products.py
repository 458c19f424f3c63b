# %% setup
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp

SEED = 0


# %% columns
def rule(x: np.ndarray) -> np.ndarray:
    return np.array([x[2] - x[3], x[3], x[0] + 2 * x[1]])


A = np.column_stack([rule(e) for e in np.eye(4, dtype=int)])
print(A)

# %% coefficients
unknowns = sp.symbols("x:4")
by_rows = sp.Matrix(rule(unknowns)).jacobian(unknowns)  # coefficient of each x_j

# %% three_terms
us = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
vs = [(0, 0, 1, -1), (0, 0, 0, 1), (1, 2, 0, 0)]
terms = [np.outer(u, v) for u, v in zip(us, vs, strict=True)]
print(np.array_equal(sum(terms), A))

# %% terms_plot
fig, axes = plt.subplots(2, 2, figsize=(6, 4.8))
for i, (ax, table) in enumerate(zip(axes.flat, [*terms, A], strict=True)):
    for (row, column), entry in np.ndenumerate(table):
        colour = f"C{row}" if i in (row, 3) else "gray"
        alpha = 0.1 if colour == "gray" else 0.35
        cell = plt.Rectangle((column - 0.46, row - 0.46), 0.92, 0.92)
        ax.add_patch(cell).set(facecolor=colour, alpha=alpha)
        ax.text(column, row, entry, ha="center", va="center")
    if i < 3:
        for row, entry in enumerate(us[i]):
            ax.text(-0.9, row, entry, ha="center", va="center", weight="bold")
        for column, entry in enumerate(vs[i]):
            ax.text(column, -0.85, entry, ha="center", va="center", weight="bold")
    ax.set(xlim=(-1.3, 3.6), ylim=(2.6, -1.2), aspect="equal")
    ax.set_title(f"$u^{{({i})}}$ times $v^{{({i})}}$" if i < 3 else "their sum, $A$")
    ax.axis("off")
plt.show()


# %% fit_terms
def best_error(count: int, rng: np.random.Generator) -> float:
    """Fit `count` outer products to A. Return the sum of the squared errors."""
    U = rng.normal(size=(3, count))  # column i is u^(i)
    for _ in range(100):
        Vt = np.linalg.lstsq(U, A)[0]  # the best v's for these u's
        U = np.linalg.lstsq(Vt.T, A.T)[0].T  # the best u's for these v's
    return np.sum((A - U @ Vt) ** 2)


rng = np.random.default_rng(SEED)
errors = {count: best_error(count, rng) for count in (1, 2, 3)}
fewest = min(count for count, error in errors.items() if error < 1e-12)

# %% by_columns
column_terms = [
    np.outer((0, 0, 1), (1, 2, 0, 0)),
    np.outer((1, 0, 0), (0, 0, 1, 0)),
    np.outer((-1, 1, 0), (0, 0, 0, 1)),
]
U, sigma, Vt = np.linalg.svd(A)
svd_terms = [np.outer(sigma[i] * U[:, i], Vt[i]) for i in range(3)]

# %% table_drill
B = np.add.outer(np.arange(5), np.arange(5))
ones, ramp = np.ones(5), np.arange(5)
print(np.array_equal(B, np.outer(ramp, ones) + np.outer(ones, ramp)))
print(np.linalg.matrix_rank(B))

# %% lost_drill
print([list(vector) for vector in by_rows.nullspace()])
