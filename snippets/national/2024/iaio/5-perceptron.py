# %% setup
import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial.distance import cdist

SEED = 0
rng = np.random.default_rng(SEED)


# %% perceptron
def perceptron(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return w, and the number of updates that each example caused."""
    w, alpha = np.zeros(X.shape[1]), np.zeros(len(y))
    while len(wrong := np.flatnonzero(y * (X @ w) <= 0)):
        i = wrong[0]
        w += y[i] * X[i]
        alpha[i] += 1
    return w, alpha


X2, y2 = np.array([[1, 0], [1, 1]]), np.array([1, -1])
w2, alpha2 = perceptron(X2, y2)


# %% kernel_perceptron
def kernel_perceptron(K: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return alpha, given only K[i, j] = kernel(x_i, x_j) and the labels."""
    alpha = np.zeros(len(y))
    while len(wrong := np.flatnonzero(y * (K @ (alpha * y)) <= 0)):
        alpha[wrong[0]] += 1
    return alpha


# %% ring_plot
def gaussian(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.exp(-cdist(A, B, "sqeuclidean"))


y = np.repeat([1, -1], 20)
angle = rng.uniform(0, 2 * np.pi, 40)
radius = np.where(y == 1, 0, 1.4) + rng.uniform(0.1, 0.8, 40)
X = radius[:, None] * np.c_[np.cos(angle), np.sin(angle)]
counts = kernel_perceptron(gaussian(X, X), y)

u, v = np.meshgrid(*2 * [np.linspace(-2.4, 2.4, 80)])
scores = gaussian(np.c_[u.ravel(), v.ravel()], X) @ (counts * y)
fig, ax = plt.subplots(figsize=(5.6, 3.8))
ax.contour(u, v, scores.reshape(u.shape), [0], colors="k", linewidths=1)
ax.plot(*X[y == 1].T, "o", label="$y = 1$")
ax.plot(*X[y == -1].T, "s", label="$y = -1$")
ax.plot(*X[counts > 0].T, "ko", mfc="none", ms=14, label=r"$\alpha_i > 0$")
ax.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
fig.legend(loc="outside right center")
plt.show()


# %% same_updates
def phi(X: np.ndarray) -> np.ndarray:
    """Return features whose inner product is (1 + <x, z>) ** 2."""
    padded = np.c_[np.ones(len(X)), X]
    return (padded[:, :, None] * padded[:, None, :]).reshape(len(X), -1)


P = np.rint(3 * X)  # whole numbers, so that neither method rounds anything
w, by_features = perceptron(phi(P), y)
by_kernel = kernel_perceptron((1 + P @ P.T) ** 2, y)
same = (by_features == by_kernel).all() and (w == (by_kernel * y) @ phi(P)).all()


# %% random_labels
def modified(K: np.ndarray, a: float) -> np.ndarray:
    return K + a * np.eye(len(K))


K = gaussian(X, X)
coins = rng.choice([-1, 1], len(X))
alpha = np.linalg.solve(modified(K, 0.1), coins)
separated = np.allclose(coins * (modified(K, 0.1) @ alpha), 1)


# %% bound
def bound(K: np.ndarray, y: np.ndarray, a: float) -> float:
    return (1 + a) * y @ np.linalg.solve(modified(K, a), y)


K2 = np.array([[1, 1 / 2], [1 / 2, 1]])
features = np.linalg.cholesky(modified(K2, 1 / 2))  # rows with these inner products
normal = np.linalg.solve(features, y2)
gamma = np.min(y2 * (features @ normal)) / np.linalg.norm(normal)
by_geometry = np.linalg.norm(features, axis=1).max() ** 2 / gamma**2

# %% bound_plot
sizes = np.geomspace(0.01, 10, 10)
updates = np.array([kernel_perceptron(modified(K, a), coins).sum() for a in sizes])
bounds = np.array([bound(K, coins, a) for a in sizes])
simple = len(X) * (1 + sizes) / sizes
fig, ax = plt.subplots()
ax.loglog(sizes, simple, ":", color="gray", label="$m(1 + a)/a$")
ax.loglog(sizes, bounds, label=r"$(1 + a)\, y^\top \alpha$")
ax.loglog(sizes, updates, "o", label="updates made")
ax.set(xlabel="$a$", ylabel="number of updates")
ax.legend()
plt.show()

# %% drills
corners = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]])
xor = kernel_perceptron((1 + corners @ corners.T) ** 2, np.array([1, 1, -1, -1]))
strangers = np.eye(len(X))
