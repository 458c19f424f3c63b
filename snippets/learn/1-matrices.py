# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% candidates
candidates = {"A": [[1, 3], [3, 1]], "B": [[2, -1], [-1, 2]], "C": [[-1, 0], [0, -2]]}


# %% turning
Q = np.array([[3, -4], [4, 3]]) / 5
print(Q @ np.array([5, 0]))  # a new direction, with the same length
print(np.allclose(Q.T @ Q, np.eye(2)))

# %% draw_turn
Q, y = np.array([[3, -4], [4, 3]]) / 5, 5 * rng.integers(1, 7, 2)

# %% spectral
S = np.array([[5, 2], [2, 2]])
lam, Q = np.linalg.eigh(S)
print(lam.round(6))
print((Q @ np.diag(lam) @ Q.T).round(6))

# %% draw_other
k = rng.integers(2, 16)
vectors = np.linalg.eigh(np.outer([k, 1], [k, 1])).eigenvectors

# %% svd_plot
B = np.array([[3, 0], [4, 5]]) / 3
U, sigma, Vt = np.linalg.svd(B)
turn = np.linspace(0, 2 * np.pi, 100)
circle = np.array([np.cos(turn), np.sin(turn)])
stages = {
    "start": np.eye(2),
    r"1. turn with $V^\top$": Vt,
    r"2. stretch with $\Sigma$": np.diag(sigma) @ Vt,
    "3. turn with $U$": B,
}
fig, axes = plt.subplots(2, 2, figsize=(5.6, 5.2))
for ax, (title, stage) in zip(axes.flat, stages.items()):
    ax.fill(*(stage @ circle), color="gray", alpha=0.25)
    for row, colour in zip(Vt, ["C0", "C1"]):
        ax.arrow(
            0, 0, *stage @ row, color=colour, width=0.06, length_includes_head=True
        )
    ax.set(title=title, aspect="equal", xlim=(-2.4, 2.4), ylim=(-2.3, 2.3))
    ax.axis("off")
plt.show()


# %% singular
A = np.array([[0, 2], [3, 0]])
U, sigma, Vt = np.linalg.svd(A)
print(sigma)

# %% draw_stretch
a, b = rng.integers(1, 4), rng.integers(4, 14)
A = np.array([[0, -b], [a, 0], [0, 0]])


# %% truncate
def truncate(A: np.ndarray, r: int) -> np.ndarray:
    U, sigma, Vt = np.linalg.svd(A)  # NumPy returns the transpose of V
    return sum(sigma[k] * np.outer(U[:, k], Vt[k]) for k in range(r))


# %% face_plot
down, across = np.mgrid[-30:30, -30:30]
radius = np.hypot(down, across)
eyes = np.hypot(down + 8, abs(across) - 10) < 4
mouth = (abs(radius - 16) < 2) & (down > 6)
face = ((radius < 27) & ~eyes & ~mouth).astype(float)
pictures = {f"rank {r}": truncate(face, r) for r in (1, 3, 8)} | {"original": face}
fig, axes = plt.subplots(2, 2, figsize=(4.4, 4.8))
for ax, (title, picture) in zip(axes.flat, pictures.items()):
    ax.imshow(picture, cmap="gray", vmin=0, vmax=1)
    ax.set_title(title)
    ax.axis("off")
plt.show()


# %% draw_lost
a, b, c = rng.integers(10, 20), rng.integers(5, 10), rng.integers(1, 5)
A = np.diag([c, a, 0, b])

# %% three_points
known = np.array([[0, 0, 1], [1, 0, 1], [1, 1, 1]])  # the last 1 multiplies b
unknowns = np.linalg.solve(known, [[1, 2], [3, 3], [2, 6]])
image = np.array([2, -1, 1]) @ unknowns


# %% options
P = np.array([[1, 1, 0], [0, 1, 2], [1, 0, 1]])  # any invertible matrix will do
C, I = P @ np.diag([2, -1, 0]) @ np.linalg.inv(P), np.eye(3)
holds = {
    "A": np.linalg.matrix_rank(C, tol=1e-9) == 3,
    "B": np.isclose(np.trace(C @ C), 1),
    "C": np.linalg.matrix_rank(C + I, tol=1e-9) == 3,
    "D": np.isclose(np.linalg.det(C - I), 2),
    "E": np.linalg.matrix_rank(C, tol=1e-9) == 1,
}


# %% bicycles
def north_share(days: int) -> float:
    north, south = 1.0, 0.0
    for _ in range(days):
        moved = north / 5 - 3 * south / 10
        north, south = north - moved, south + moved
    return north


# %% find_map
def find_map(X: np.ndarray, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return A (m, d) and b (m,) such that A @ X[i] + b equals Y[i] for each i."""
    steps_in, steps_out = X[1:] - X[0], Y[1:] - Y[0]  # (d, d) and (d, m)
    A = np.linalg.solve(steps_in, steps_out).T
    return A, Y[0] - A @ X[0]


# %% check_find_map
from collections.abc import Callable

import numpy as np


def check_find_map(find_map: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for d, m in [(1, 1), (2, 2), (2, 3), (6, 4)]:
        A, b = rng.normal(size=(m, d)).round(1), rng.normal(size=m).round(1)
        X = rng.normal(size=(d + 1, d)).round(2)
        found_A, found_b = find_map(X.copy(), X @ A.T + b)
        np.testing.assert_allclose(found_A, A, atol=1e-6, strict=True, err_msg="A")
        np.testing.assert_allclose(found_b, b, atol=1e-6, strict=True, err_msg="b")


# %% two_terms
first, second = np.outer([1, 2, 2], [3, 4]), np.outer([2, 1, -2], [-8, 6])
T = first + second
best = truncate(T, 1)


# %% square_root
def square_root(S: np.ndarray) -> np.ndarray:
    """Return the symmetric positive semidefinite R with R @ R equal to S."""
    lam, Q = np.linalg.eigh(S)
    roots = np.sqrt(np.maximum(lam, 0))
    return Q @ np.diag(roots) @ Q.T


# %% check_square_root
from collections.abc import Callable

import numpy as np


def check_square_root(square_root: Callable[[np.ndarray], np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for d, rank in [(1, 1), (2, 2), (3, 3), (3, 1), (8, 3), (20, 4)]:
        factor = rng.normal(size=(d, rank)).round(1)
        R = factor @ factor.T
        np.testing.assert_allclose(square_root(R @ R), R, atol=1e-5, strict=True)
