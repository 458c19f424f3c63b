# %% setup
import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize
from sklearn.metrics.pairwise import polynomial_kernel

SEED = 0

# %% combinations
few = np.arange(4)
K1, K2 = np.outer(few, few), np.exp(-((few[:, None] - few) ** 2))
combined = {"A": K1 - K2, "B": 3 * K1 + K2**2, "C": -K1 * K2}
stays_valid = {key: np.linalg.eigvalsh(G)[0] > -1e-9 for key, G in combined.items()}


# %% boundary_shape
turn = np.linspace(0, 6, 20)
shapes = {
    "A": np.c_[turn, 4 - turn],
    "B": 2 * np.c_[np.cos(turn), np.sin(turn)],
    "C": 4 * np.c_[np.cos(turn), np.sin(turn)],
}
on_boundary = {key: np.allclose(P**2 @ [1, 1] - 4, 0) for key, P in shapes.items()}


# %% lift_plot
line = np.arange(-3, 4)
outer = np.abs(line) > 1
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.8))
for ax, height in zip(axes, (0 * line, line**2)):
    ax.plot(line[~outer], height[~outer], "o")
    ax.plot(line[outer], height[outer], "^", ms=7)
    ax.set(xlabel="$x$", xticks=line)
axes[0].set(title="One feature", yticks=[])
axes[0].spines["left"].set_visible(False)
axes[1].axhline(2.5, color="k")
axes[1].set(title="Two features", ylabel="$x^2$")
plt.show()


# %% two_ways
def phi(x: np.ndarray) -> np.ndarray:
    return np.array([x[0] ** 2, np.sqrt(2) * x[0] * x[1], x[1] ** 2])


x, z = np.array([1, 2]), np.array([3, 1])
print("with the features:", round(phi(x) @ phi(z)))
print("without them:", (x @ z) ** 2)


# %% fit_dual
def kernel(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Entry (i, j) is k(row i of A, row j of B)."""
    return (1 + A @ B.T) ** 2


def fit_dual(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """Maximise D, one alpha at a time. K holds k(x_i, x_j)."""
    alpha = np.zeros(len(y))
    for _ in range(500):
        for i in range(len(y)):
            slope = 1 - y[i] * (K[i] @ (alpha * y))
            alpha[i] = np.clip(alpha[i] + slope / K[i, i], 0, C)
    return alpha


# %% ring_plot
rng = np.random.default_rng(SEED)
labels = np.repeat([-1, 1], 30)
angle = rng.uniform(0, 2 * np.pi, 60)
radius = np.where(labels < 0, rng.uniform(0.1, 0.9, 60), rng.uniform(1.5, 2, 60))
ring = radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]
K = kernel(ring, ring)
alpha = fit_dual(K, labels, C=1)

ticks = np.linspace(-2.3, 2.3, 70)
grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)


def draw_ring(ax: plt.Axes, scores: np.ndarray) -> None:
    ax.contour(ticks, ticks, scores.reshape(70, 70), [0], colors="k")
    ax.plot(*ring[labels < 0].T, "o", ms=4)
    ax.plot(*ring[labels > 0].T, "^", ms=5)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")


fig, ax = plt.subplots(figsize=(4.4, 4))
draw_ring(ax, kernel(grid, ring) @ (alpha * labels))
ax.plot(*ring[alpha > 0].T, "ko", ms=12, mfc="none")
plt.show()

# %% objective
points, signs = np.array([[3, 1], [1, 1], [2, 0], [0, 3]]), np.array([1, 1, -1, -1])
w, b = np.array([2, -1]), -1
hinge = np.maximum(0, 1 - signs * (points @ w + b))
objective = w @ w / 2 + 2 * hinge.sum()

# %% candidates
x = np.array([[-2], [-1], [0], [1], [3]])
z = x.T
tables = {
    "A": x * z - 1,
    "B": (x - z) ** 2,
    "C": np.cos(x - z),
    "D": x**2 * z,
    "E": x**2 + z**2,
}
is_valid = {
    letter: np.allclose(T, T.T) and bool(np.linalg.eigvalsh(T).min() > -1e-9)
    for letter, T in tables.items()
}


# %% gaussian_scores
def scores(
    Z: np.ndarray, X: np.ndarray, y: np.ndarray, alpha: np.ndarray, gamma: float
) -> np.ndarray:
    """Return the score f(z) of each row of Z, with the Gaussian kernel."""
    differences = Z[:, None, :] - X[None, :, :]  # (m, n, d)
    K = np.exp(-gamma * (differences**2).sum(axis=2))  # (m, n)
    return K @ (alpha * y)


# %% check_scores
import math
from collections.abc import Callable

import numpy as np


def check_scores(scores: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for m, n, d, gamma in [(1, 2, 1, 1.0), (3, 2, 2, 0.5), (7, 20, 4, 0.2)]:
        Z, X = rng.normal(size=(m, d)).round(1), rng.normal(size=(n, d)).round(1)
        y, alpha = (-1) ** np.arange(n), rng.uniform(0.1, 2, n).round(1)
        expected = np.zeros(m)
        for j, i in np.ndindex(m, n):
            k = math.exp(-gamma * math.dist(Z[j], X[i]) ** 2)
            expected[j] += alpha[i] * y[i] * k
        found = scores(Z, X, y, alpha, gamma)
        np.testing.assert_allclose(found, expected, atol=1e-9, strict=True)


# %% gamma_plot
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.4))
squared_distances = ((ring[:, None] - ring) ** 2).sum(axis=2)
noisy = labels.copy()
noisy[-1] = -1  # one point of the ring gets the wrong label
stray_score = {}
for ax, gamma in zip(axes, (0.5, 30)):
    weights = fit_dual(np.exp(-gamma * squared_distances), noisy, C=1)
    draw_ring(ax, scores(grid, ring, noisy, weights, gamma))
    stray_score[gamma] = scores(ring, ring, noisy, weights, gamma)[-1]
    ax.plot(*ring[-1], "o", color="C0", ms=8)
    ax.set_title(rf"$\gamma = {gamma}$")
plt.show()


# %% three_points
def origin_alpha(p: float, q: float) -> float:
    """Maximise the dual numerically. The origin's alpha is the sum of the others."""
    others = np.array([[p, 0], [0, q]])

    def minus_dual(alpha: np.ndarray) -> float:
        w = alpha @ others
        return w @ w / 2 - 2 * alpha.sum()

    bounds = [(0, None)] * 2
    best = minimize(minus_dual, [1, 1], jac="3-point", bounds=bounds, tol=1e-14)
    return best.x.sum()


# %% largest_t
neighbours = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
ts = np.linspace(0, 1, 10_001)
smallest = np.linalg.eigvalsh(np.eye(3) + ts[:, None, None] * neighbours)[:, 0]
largest_t = ts[smallest >= 0].max()

# %% proof_tests
sample = rng.normal(size=(40, 3))
gaussian = np.exp(-((sample[:, None] - sample) ** 2).sum(axis=2))
g = np.exp(-(sample**2).sum(axis=1))
factors_agree = np.allclose(gaussian, g[:, None] * np.exp(2 * sample @ sample.T) * g)
gaussian_passes = np.linalg.eigvalsh(gaussian).min() > -1e-9

three, c = np.arange(3), np.array([1, -1, 1])
window_value = c @ (np.abs(three[:, None] - three) <= 1) @ c


# %% draw_lift
first, second = rng.integers(2, 5), -rng.integers(1, 7)

# %% draw_polynomial
a1, a2, b1, b2 = rng.integers(1, 4, 4)
dot = a1 * b1 + a2 * b2
by_library = polynomial_kernel([[a1, a2]], [[b1, b2]], degree=2, gamma=1)[0, 0]

# %% draw_gram
first, second = rng.integers(2, 5), rng.integers(5, 10)
