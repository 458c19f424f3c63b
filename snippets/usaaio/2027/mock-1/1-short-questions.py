# %% setup
from functools import cache
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
import torch
from scipy.optimize import linprog
from scipy.stats import binom
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)


def which(value: object, options: list) -> dict[str, bool]:
    """Say for each letter whether its option equals the computed value."""
    same = [np.allclose(value, option, rtol=1e-6, atol=1e-9) for option in options]
    return dict(zip("ABCDE", same, strict=True))


# %% lists
row = [0, 0]
grid = [row] * 2 + [row[:]]
grid[0][1] = 3
row = [5, 5]
grid[2][0] += 1

# %% slices
X = np.zeros((8, 5, 6))
Y = X[1::3, 2, None, :-1]
Z = np.stack([Y, Y], axis=1)

# %% eigenvalues
u, v = sp.Matrix([1, 2, 2]), sp.Matrix([2, 0, 1])
M = sp.eye(3) + u * v.T
eigenvalues = sorted(int(value) for value in M.eigenvals(multiple=True))

# %% stretch
A = np.array([[2, 3], [0, 2]])
singular_values = np.linalg.svd(A, compute_uv=False)

angles = np.linspace(0, 2 * np.pi, 721)
circle = np.array([np.cos(angles), np.sin(angles)])
lengths = np.linalg.norm(A @ circle, axis=0)

# %% stretch_plot
fig, ax = plt.subplots(figsize=(5.6, 3.6))
ax.plot(*circle, color="gray", label="all $x$ of length 1")
ax.plot(*(A @ circle), color="C0", label="their images $Ax$")
longest = A @ circle[:, lengths[:360].argmax()]
ax.plot([0, longest[0]], [0, longest[1]], "o-", color="C1", label="longest image")
ax.plot([0, 2], [0, 0], "s--", color="C2", label="image of $(1, 0)$")
ax.set(aspect="equal", xlabel="first entry", ylabel="second entry")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% chain
s, t, x, y = sp.symbols("s t x y")
# One of the many functions with the two stated gradients.
f = (s - 1) ** 2 / 7 + s + (t - 2) * (4 - 5 * (s - 1) / 7)
slope_f = sp.Matrix([f]).jacobian([s, t])
assert list(slope_f.subs({s: 1, t: 2})) == [1, 4]
assert list(slope_f.subs({s: 8, t: 2})) == [3, -1]

g = f.subs({s: 2 * x + 3 * y, t: x * y})
slope_g = [float(g.diff(name).subs({x: 1, y: 2})) for name in (x, y)]

# %% convex
functions = {
    "A": lambda x, y: x**2 + 3 * x * y + y**2,
    "B": lambda x, y: x**2 * np.exp(y),
    "C": lambda x, y: np.log(1 + x**2 + y**2),
    "D": lambda x, y: np.exp(x - 2 * y) - x,
    "E": lambda x, y: (x**2 - y) ** 2,
}
p, q = rng.uniform(-3, 3, (2, 2, 10_000))  # the ends of many segments
never_above = {
    letter: bool(np.all(f(*(p + q) / 2) <= (f(*p) + f(*q)) / 2 + 1e-9))
    for letter, f in functions.items()
}

# %% new_prior
# Two kinds of message, with these chances of looking like ours.
if_spam, if_normal = 0.06, 0.01


def posterior(share: float) -> float:
    return share * if_spam / (share * if_spam + (1 - share) * if_normal)


# %% two_models
QUESTIONS, GAP = 800, 0.1
differences = [first - second for first, second in product([0, 1], repeat=2)]
width = max(differences) - min(differences)
exponent = -2 * QUESTIONS * GAP**2 / width**2

# If the two models always disagree, the first one's score is binomial.
exact = binom.cdf(QUESTIONS // 2, QUESTIONS, (1 + GAP) / 2)

# %% new_features
a, b, noise = rng.normal(size=(3, 30))
old = np.column_stack([np.ones(30), a, b])
noise -= old @ np.linalg.lstsq(old, noise)[0]  # errors that leave the fit unchanged
targets = 1 + 5 * a + b + noise
assert np.allclose(np.linalg.lstsq(old, targets)[0], [1, 5, 1])

new = np.column_stack([np.ones(30), a + b, a - b + 2])
new_weights = np.linalg.lstsq(new, targets)[0]

# %% uneven_loss
targets = np.array([1, 2, 4, 7, 16])
guesses = np.arange(0, 18.25, 0.25)
too_high = guesses[:, None] - targets
cost = np.where(too_high > 0, too_high, -3 * too_high).sum(axis=1)

# %% uneven_plot
fig, ax = plt.subplots(figsize=(5.6, 3.3))
ax.plot(guesses, cost)
ax.plot(targets, cost[np.isin(guesses, targets)], "ko", label="at a target")
ax.plot(guesses[cost.argmin()], cost.min(), "*", color="C1", ms=16, label="lowest")
ax.set(xlabel="prediction $c$", ylabel="total loss", xticks=targets)
ax.legend()
plt.show()

# %% counts
TOTAL, POSITIVES = 200, 40
accuracies = [
    (tp + TOTAL - POSITIVES - fp) / TOTAL
    for tp, fp in product(range(POSITIVES + 1), range(TOTAL - POSITIVES + 1))
    if 4 * tp == 3 * POSITIVES and 5 * tp == 3 * (tp + fp)
]
(accuracy,) = accuracies  # exactly one table of counts fits

# %% search
rows_seen = []


class Spy(BaseEstimator):
    """A model that only notes which rows it is trained on."""

    def __init__(self, first: int = 0, second: int = 0) -> None:
        self.first, self.second = first, second

    def fit(self, X: np.ndarray, y: np.ndarray) -> "Spy":
        rows_seen.append(X[:, 0])
        return self

    def score(self, X: np.ndarray, y: np.ndarray) -> float:
        return 0.0


search = GridSearchCV(Spy(), {"first": range(3), "second": range(4)}, cv=5)
search.fit(np.arange(20)[:, None], np.zeros(20))
(uses,) = set(np.bincount(np.concatenate(rows_seen)))  # the same for every row

# %% all_vote
labels = np.repeat([0, 1], 11)
left_out = [
    cross_val_score(
        KNeighborsClassifier(21),
        rng.normal(size=(22, 2)) + distance * labels[:, None],
        labels,
        cv=LeaveOneOut(),
    ).mean()
    for distance in (0, 3, 50)  # mixed classes, near ones and far ones
]


# %% leaves
@cache
def fewest_leaves(rows: tuple) -> int:
    """Try every question that divides these rows, and keep the best."""
    if len({(a and b) or (c and d) for a, b, c, d in rows}) == 1:
        return 1
    splits = [
        [tuple(row for row in rows if row[j] == value) for value in (0, 1)]
        for j in range(4)
    ]
    return min(
        fewest_leaves(no) + fewest_leaves(yes) for no, yes in splits if no and yes
    )


leaves = fewest_leaves(tuple(product([0, 1], repeat=4)))


# %% street
def street(negative: list, positive: list) -> np.ndarray:
    """Return (w1, w2, b). A huge C makes the margin hard."""
    labels = [-1] * len(negative) + [1] * len(positive)
    svm = SVC(kernel="linear", C=1e6, tol=1e-8).fit(negative + positive, labels)
    return np.append(svm.coef_, svm.intercept_)


negative, positive = [(0, 0), (0, 6)], [(4, 2), (7, 5)]
before = street(negative, positive)
after = {
    "A": street(negative, [(4, 2)]),
    "B": street(negative, positive + [(4, 2)]),
    "C": street(negative + [(-1, -9)], positive),
    "D": street(negative, [(4, 5), (7, 5)]),
    "E": street(negative + [(1, 9)], positive),
}
moves = {key: not np.allclose(line, before, atol=1e-3) for key, line in after.items()}

# %% street_plot
fig, axes = plt.subplots(1, 2, figsize=(6.2, 3.8), sharey=True)
heights = np.array([-1, 10])
for ax, (w1, w2, b), title in zip(axes, (before, after["E"]), ("Before", "After")):
    left, middle, right = ((level - b - w2 * heights) / w1 for level in (-1, 0, 1))
    ax.fill_betweenx(heights, left, right, color="gray", alpha=0.2, lw=0)
    ax.plot(middle, heights, "k")
    ax.plot(*np.transpose(negative), "o", color="C0")
    ax.plot(*np.transpose(positive), "^", color="C1")
    ax.set(title=title, xlabel="$x_1$", aspect="equal", xlim=(-1, 8), ylim=heights)
axes[0].plot(1, 9, "o", color="C0", fillstyle="none")
axes[1].plot(1, 9, "o", color="C0")
axes[0].set_ylabel("$x_2$")
plt.show()


# %% clusters
def separable(P: np.ndarray, Q: np.ndarray) -> bool:
    """Is there a line with w.p + b <= -1 on P, and w.q + b >= 1 on Q?"""
    rules = np.r_[np.c_[P, np.ones(len(P))], -np.c_[Q, np.ones(len(Q))]]
    return linprog([0, 0, 0], rules, -np.ones(len(rules)), bounds=(None, None)).success


def statements(X: np.ndarray, starts: list) -> list[bool]:
    """Test the five options on one run from each start."""
    runs = [KMeans(len(i), init=X[i], n_init=1, tol=0).fit(X) for i in starts]
    groups = [run.labels_ for run in runs]
    centres = np.concatenate([run.cluster_centers_ for run in runs])
    nearest = np.linalg.norm(X[:, None] - X, axis=2).argsort(axis=1)[:, 1]
    pairs = [(g == i, g == j) for g in groups for i in set(g) for j in range(i)]
    return [
        len({(g[:, None] == g).tobytes() for g in groups}) == 1,
        all(separable(X[first], X[second]) for first, second in pairs),
        all(np.isclose(X, centre).all(axis=1).any() for centre in centres),
        all(np.array_equal(g, g[nearest]) for g in groups),
        all(np.ptp(np.bincount(g)) <= 1 for g in groups),
    ]


on_a_line = statements(np.array([[0.0, 0], [4, 0], [6, 0], [10, 0]]), [[0, 3], [0, 1]])
starts = [rng.choice(40, 3, replace=False) for _ in range(10)]
at_random = statements(rng.normal(size=(40, 2)), starts)
always = dict(zip("ABCDE", np.logical_and(on_a_line, at_random)))

# %% rebuild
mean, S = np.array([1, 4]), np.array([[10, -3], [-3, 2]])
# Points with exactly this mean and this covariance matrix.
white = rng.normal(size=(60, 2))
white = np.sqrt(60) * np.linalg.qr(white - white.mean(axis=0))[0]
points = mean + white @ np.linalg.cholesky(S).T
assert np.allclose(np.cov(points.T, bias=True), S)

pca = PCA(1).fit(points)
(rebuilt,) = pca.inverse_transform(pca.transform([[8, 5]]))

# %% rebuild_plot
fig, ax = plt.subplots(figsize=(5.6, 3.8))
ax.scatter(*points.T, s=10, color="gray", alpha=0.5)
ax.axline(mean, mean + pca.components_[0], color="C0")
ax.plot(*np.transpose([(8, 5), rebuilt]), "o--", color="C1")
ax.plot(*mean, "ko")
ax.annotate("mean", mean, (1, 8), ha="center", arrowprops={"arrowstyle": "-"})
ax.annotate("new point", (8, 5), (7, -4), textcoords="offset points")
ax.annotate("rebuilt", rebuilt, (9, 3), textcoords="offset points")
ax.set(aspect="equal", xlabel="$x_1$", ylabel="$x_2$", xlim=(-7, 12), ylim=(-1, 9))
plt.show()

# %% detach
x = torch.tensor(3.0, requires_grad=True)
y = x * x
z = y.detach() * x + y
z.backward()

# %% batch_axes
batch = torch.tensor(rng.normal(size=(8, 3, 4, 5)))
output = nn.BatchNorm2d(3).double()(batch)


def normalised(axes: tuple) -> torch.Tensor:
    variance, mean = torch.var_mean(batch, axes, correction=0, keepdim=True)
    return (batch - mean) / torch.sqrt(variance + 1e-5)


averaged = {"A": (0,), "B": (2, 3), "C": (0, 1), "D": (1, 2, 3), "E": (0, 2, 3)}
agrees = {
    key: torch.allclose(output, normalised(axes)) for key, axes in averaged.items()
}

# %% tiny_network
signal = torch.tensor([[[1.0, 3, 0, 2, 4]]])
w = torch.tensor([[[2.0, -1]]], requires_grad=True)
z = nn.functional.conv1d(signal, w)
prediction = nn.functional.max_pool1d(z, 2).sum()
((prediction - 4) ** 2 / 2).backward()
