# %% setup
import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize_scalar
from scipy.stats import binom, entropy
from sklearn.datasets import make_moons
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

SEED = 0
rng = np.random.default_rng(SEED)
X, y = make_moons(200, noise=0.35, random_state=SEED)
X_test, y_test = make_moons(2000, noise=0.35, random_state=SEED + 1)

# %% hiding
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

table, classes = make_classification(600, 10, random_state=SEED)
accuracy, spread = {}, {}
for allowed in (1, 10):
    woods = RandomForestClassifier(20, max_features=allowed, random_state=SEED)
    woods.fit(table[:300], classes[:300])
    answers = np.array([tree.predict(table[300:]) for tree in woods])
    accuracy[allowed] = np.mean(answers == classes[300:])
    spread[allowed] = answers.var(axis=0).mean()
    if allowed == 1:
        unused = np.any(woods.feature_importances_ == 0)
hiding_does = {
    "A": accuracy[1] > accuracy[10],
    "B": spread[1] > spread[10],
    "C": unused,
}


# %% drawing
across, up = np.linspace(-2, 3, 90), np.linspace(-1.6, 2.1, 70)
grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
majority_chance = binom.sf(1, 3, 3 / 4)


def draw(ax: plt.Axes, guesses: np.ndarray, title: str) -> None:
    regions = guesses.reshape(len(up), len(across)).astype(float)
    ax.contourf(across, up, regions, [-1, 0.5, 2], colors=["C0", "C1"], alpha=0.25)
    ax.plot(*X[y == 0].T, "o", ms=1.6)
    ax.plot(*X[y == 1].T, "^", ms=2)
    ax.set(title=title, xlabel="$x_1$", aspect="equal", xlim=(-2, 3), ylim=(-1.6, 2.1))


# %% judges
for m in [1, 3, 11, 51]:
    right = rng.random((100_000, m)) < 2 / 3
    print("judges:", m, "majority right:", np.mean(right.sum(axis=1) > m / 2).round(2))

# %% bootstrap
print(np.sort(rng.integers(8, size=(3, 8))))


# %% bagging
def bag(X: np.ndarray, y: np.ndarray, m: int) -> list[DecisionTreeClassifier]:
    samples = rng.integers(len(X), size=(m, len(X)))  # rows may repeat
    return [
        DecisionTreeClassifier(random_state=SEED).fit(X[rows], y[rows])
        for rows in samples
    ]


def majority(trees: list[DecisionTreeClassifier], Z: np.ndarray) -> np.ndarray:
    return np.mean([tree.predict(Z) for tree in trees], axis=0) > 0.5


# %% bagging_plot
trees = bag(X, y, 51)
alone = np.mean([tree.score(X_test, y_test) for tree in trees])
together = np.mean(majority(trees, X_test) == y_test)

fig, axes = plt.subplots(1, 2, figsize=(6.6, 2.9), sharey=True)
draw(axes[0], trees[0].predict(grid), "One of the trees")
draw(axes[1], majority(trees, grid), "The vote of 51 trees")
axes[0].set_ylabel("$x_2$")
plt.show()


# %% boosting
def boost(X: np.ndarray, y: np.ndarray, rounds: int, eta: float) -> np.ndarray:
    """The predictions for the rows of X after some rounds of boosting."""
    prediction = np.full(len(y), y.mean())
    for _ in range(rounds):
        stump = DecisionTreeRegressor(max_depth=1, random_state=SEED)
        prediction += eta * stump.fit(X, y - prediction).predict(X)
    return prediction


# %% boosting_plot
ETA = 0.5
x = np.linspace(0, 6, 80)[:, None]
wave = np.sin(x[:, 0]) + rng.normal(0, 0.1, len(x))
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.plot(x, wave, ".", color="gray")
for rounds, style in [(1, ":"), (4, "--"), (40, "-")]:
    fit = boost(x, wave, rounds, ETA)
    ax.step(x, fit, style, where="mid", label=f"after round {rounds}")
ax.set(xlabel="$x$", ylabel="$y$")
ax.legend()
plt.show()

library = GradientBoostingRegressor(n_estimators=40, learning_rate=ETA, max_depth=1)
library_fit = library.set_params(random_state=SEED).fit(x, wave).predict(x)

# %% leave_one_out
places = np.array([[0], [1], [3], [7], [12], [20]])
colours = np.array([0, 0, 1, 0, 1, 1])
one_neighbour = KNeighborsClassifier(1)
guesses = cross_val_predict(one_neighbour, places, colours, cv=LeaveOneOut())
errors = np.sum(guesses != colours)

# %% gain
before = entropy([4, 2, 2], base=2)
after = (entropy([3, 1, 0], base=2) + entropy([1, 1, 2], base=2)) / 2

# %% changes
turn = np.array([[1, -1], [1, 1]]) / np.sqrt(2)
changes = {
    "A": lambda X: X + 5,
    "B": lambda X: X * [8, 1],
    "C": lambda X: X @ turn,
    "D": lambda X: X * 8,
}


def unchanged(model: KNeighborsClassifier | DecisionTreeClassifier, key: str) -> bool:
    old = model.fit(X, y).predict(X_test)
    new = model.fit(changes[key](X), y).predict(changes[key](X_test))
    return np.array_equal(old, new)


only_knn_changes = {
    key: unchanged(DecisionTreeClassifier(max_depth=3, random_state=SEED), key)
    and not unchanged(KNeighborsClassifier(5), key)
    for key in changes
}


# %% knn
def knn(X: np.ndarray, y: np.ndarray, Z: np.ndarray, k: int) -> np.ndarray:
    """Return the predicted label of each row of Z."""
    D = ((Z[:, None, :] - X[None, :, :]) ** 2).sum(axis=2)  # (m, n)
    labels = y[np.argsort(D, axis=1)[:, :k]]  # (m, k)
    classes = np.arange(y.max() + 1)
    votes = (labels[:, :, None] == classes).sum(axis=1)  # (m, classes)
    return votes.argmax(axis=1)


# %% check_knn
import math
from collections.abc import Callable

import numpy as np


def check_knn(knn: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, m, d, k in [(3, 2, 1, 1), (5, 3, 2, 3), (40, 25, 3, 4)]:
        X, Z = rng.normal(size=(n, d)).round(3), rng.normal(size=(m, d)).round(3)
        y = rng.permutation(n) % 3
        expected = []
        for z in Z:
            pairs = sorted((math.dist(x, z), label) for x, label in zip(X, y))
            labels = [label for _, label in pairs[:k]]
            expected.append(max(range(3), key=labels.count))
        found = knn(X, y, Z, k)
        assert np.shape(found) == (m,), f"Expected shape {(m,)}, got {np.shape(found)}."
        np.testing.assert_array_equal(found, expected)


# %% best_step
def best_step(r: int, q: int) -> float:
    """Search for the step that gives the least total weight."""
    agreement = np.repeat([1, -1], [r, q])  # y times h(x), for each example
    return minimize_scalar(lambda a: np.exp(-a * agreement).sum(), tol=1e-10).x


# %% forest
def forest(
    X: np.ndarray, feature: np.ndarray, threshold: np.ndarray, leaf: np.ndarray
) -> np.ndarray:
    """Return the mean prediction of the m trees, for each row of X."""
    m, questions = feature.shape
    rows, trees = np.arange(len(X))[:, None], np.arange(m)
    node = np.zeros((len(X), m), dtype=int)  # where row i stands in tree t
    while node[0, 0] < questions:
        no = X[rows, feature[trees, node]] > threshold[trees, node]
        node = 2 * node + 1 + no
    return leaf[trees, node - questions].mean(axis=1)


# %% check_forest
from collections.abc import Callable

import numpy as np


def check_forest(forest: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, d, m, depth in [(1, 1, 1, 1), (2, 1, 1, 1), (3, 2, 2, 2), (30, 4, 5, 3)]:
        q = 2**depth - 1
        X = rng.integers(5, size=(n, d)).astype(float)
        feature = rng.integers(d, size=(m, q))
        threshold = rng.integers(4, size=(m, q)).astype(float)
        leaf = rng.normal(size=(m, q + 1)).round(1)
        expected = np.zeros(n)
        for i, t in np.ndindex(n, m):
            j = 0
            for _ in range(depth):
                j = 2 * j + (1 if X[i, feature[t, j]] <= threshold[t, j] else 2)
            expected[i] += leaf[t, j - q] / m
        found = forest(X, feature, threshold, leaf)
        np.testing.assert_allclose(found, expected, atol=1e-9, strict=True)


# %% draw_mean
members, bias, spread = rng.integers(3, 9), rng.integers(2, 6), rng.integers(2, 9)

# %% draw_round
guess, step = rng.integers(20, 50), rng.integers(2, 6)
target = guess + 4 * step + rng.integers(1, 9)
