# %% setup
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sympy as sp
from sklearn.datasets import load_digits, make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

SEED = 0
rng = np.random.default_rng(SEED)

# %% eight_rows
x8 = np.arange(1, 9)
y8 = np.array([0, 0, 0, 1, 0, 1, 1, 0])


def gini(p: float) -> float:
    return 2 * p * (1 - p)


def gain(y: np.ndarray, left: np.ndarray) -> float:
    """Return the gain of the split that sends the rows in the mask `left` one way."""
    w = left.mean()
    return gini(y.mean()) - w * gini(y[left].mean()) - (1 - w) * gini(y[~left].mean())


gains = {t: gain(y8, x8 <= t) for t in range(1, 8)}

# %% library_stump
stump = DecisionTreeClassifier(max_depth=1).fit(x8[:, None], y8).tree_
library_gain = stump.impurity @ (stump.n_node_samples * [1, -1, -1]) / len(y8)
wrong_after = {
    t: sum(min(side.sum(), len(side) - side.sum()) for side in np.split(y8, [t]))
    for t in gains
}

# %% gain_proof
w, a, b = sp.symbols("w a b")
by_definition = gini(w * a + (1 - w) * b) - w * gini(a) - (1 - w) * gini(b)
print(sp.expand(by_definition - 2 * w * (1 - w) * (a - b) ** 2))

# %% chord_plot
shares = np.linspace(0, 1, 100)
ends = np.array([y8[:3].mean(), y8[3:].mean()])
parent, after = gini(y8.mean()), gini(y8.mean()) - gains[3]
fig, ax = plt.subplots(figsize=(6, 3.5))
ax.plot(shares, gini(shares), color="k")
ax.plot(ends, gini(ends), "o-", color="C0", clip_on=False)
ax.plot([y8.mean()] * 2, [after, parent], "o-", color="C1")
ax.text(0.06, 0.012, "left group", color="C0")
ax.text(0.61, 0.495, "right group", color="C0")
ax.text(0.36, 0.485, "before", color="C1", ha="right")
ax.text(0.39, 0.275, "after", color="C1")
ax.set(xlabel="share of ones, $p$", ylabel="impurity", ylim=(0, 0.55))
plt.show()


# %% best_split
def best_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float]:
    """Return (j, t) such that the split X[:, j] <= t has the largest gain."""
    n = len(y)
    order = np.argsort(X, axis=0, kind="stable")  # shape (n, d)
    values = np.take_along_axis(X, order, axis=0)

    # Row i describes the cut between the sorted positions i and i + 1.
    size = np.arange(1, n)[:, None]  # shape (n - 1, 1)
    ones = np.cumsum(y[order], axis=0)[:-1]  # shape (n - 1, d)
    w, a, b = size / n, ones / size, (y.sum() - ones) / (n - size)
    gains = 2 * w * (1 - w) * (a - b) ** 2
    gains[values[:-1] == values[1:]] = -1  # no threshold separates equal values

    i, j = np.unravel_index(gains.argmax(), gains.shape)
    return int(j), float(values[i, j] + values[i + 1, j]) / 2


# %% check_best_split
from collections.abc import Callable

import numpy as np


def impurity_after(y: np.ndarray, left: np.ndarray) -> float:
    return sum(2 * side.var() * len(side) for side in (y[left], y[~left])) / len(y)


def check_best_split(best_split: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    tables = [(np.array([[5.0, 0.0], [5.0, 1.0]]), np.array([1, 1]))]
    for n, d, levels in [(4, 1, 3), (6, 2, 3), (12, 3, 4), (40, 4, 1000)] * 6:
        X = rng.integers(0, levels, (n, d)) / 2 - 1
        X[:2, 0] = -1, 0  # so that some split exists
        tables.append((X, rng.integers(0, 2, n)))
    for X, y in sorted(tables, key=lambda table: table[0].size):
        cuts = [column <= t for column in X.T for t in np.unique(column)[:-1]]
        best = min(impurity_after(y, left) for left in cuts)
        j, t = best_split(X.copy(), y.copy())
        left = X[:, j] <= t
        assert 0 < left.sum() < len(y), f"X[:, {j}] <= {t} leaves one side empty"
        got = impurity_after(y, left)
        message = f"X[:, {j}] <= {t} leaves impurity {got:.4f}; the best is {best:.4f}"
        assert got <= best + 1e-9, message


# %% tree
def tree(X: np.ndarray, y: np.ndarray, new: np.ndarray, tries: int) -> np.ndarray:
    """Grow a tree on X and y, and return its label for each row of `new`."""
    usable = np.flatnonzero(X.min(axis=0) < X.max(axis=0))
    if y.min() == y.max() or len(usable) == 0:
        return np.full(len(new), round(y.mean()))  # a leaf
    columns = rng.permutation(usable)[:tries]
    j, t = best_split(X[:, columns], y)
    left, new_left = X[:, columns[j]] <= t, new[:, columns[j]] <= t
    labels = np.empty(len(new), dtype=int)
    labels[new_left] = tree(X[left], y[left], new[new_left], tries)
    labels[~new_left] = tree(X[~left], y[~left], new[~new_left], tries)
    return labels


# %% two_trees_plot
axis0, axis1 = np.linspace(-1.7, 2.7, 110), np.linspace(-1.3, 1.8, 80)
grid = np.stack(np.meshgrid(axis0, axis1), axis=-1).reshape(-1, 2)
moons = [make_moons(150, noise=0.3, random_state=SEED + i) for i in range(2)]


def draw(ax: plt.Axes, shade: np.ndarray, X: np.ndarray, y: np.ndarray) -> None:
    bands = {"levels": [-1, 0.5, 2], "colors": ["C0", "C1"], "alpha": 0.25}
    ax.contourf(axis0, axis1, shade.reshape(len(axis1), -1), **bands)
    ax.plot(*X[y == 0].T, "o", color="C0", ms=3)
    ax.plot(*X[y == 1].T, "s", color="C1", ms=3)
    ax.set(xlabel="feature 0", xlim=axis0[[0, -1]], ylim=axis1[[0, -1]])


fig, axes = plt.subplots(1, 2, figsize=(7.2, 3.2), sharey=True)
for ax, (X, y), title in zip(axes, moons, ["One sample", "Another sample"]):
    draw(ax, tree(X, y, grid, tries=2), X, y)
    ax.set_title(title)
axes[0].set_ylabel("feature 1")
plt.show()
memorised = all(np.array_equal(tree(X, y, X, tries=2), y) for X, y in moons)


# %% covariance_sum
def covariance_sum(sigma: float, rho: float, M: int) -> float:
    """Build the table of covariances, and weight each entry by 1 / M^2."""
    table = np.full((int(M), int(M)), rho * sigma**2)
    np.fill_diagonal(table, sigma**2)
    return table.sum() / M**2


RHO = 0.3
shared, own = rng.normal(size=100_000), rng.normal(size=(10, 100_000))
simulated = np.var(np.mean(np.sqrt(RHO) * shared + np.sqrt(1 - RHO) * own, axis=0))

# %% floor_plot
counts = np.arange(1, 41)
fig, ax = plt.subplots(figsize=(6, 3.5))
for rho, colour in [(0.6, "C1"), (RHO, "C0"), (0, "C2")]:
    heights = [covariance_sum(1, rho, M) for M in counts]
    ax.plot(counts, heights, color=colour, label=rf"$\rho = {rho}$")
    ax.axhline(rho, color=colour, linewidth=1, linestyle=":")
ax.set(xlabel="number of trees, $M$", ylabel=r"variance, for $\sigma = 1$")
ax.legend()
plt.show()


# %% always_drawn
def always_drawn(n: int, M: int) -> float:
    """List every way to draw M samples of n rows. Count those with row 0 in each."""
    samples = list(product(range(int(n)), repeat=int(n)))
    has_row = [0 in sample for sample in samples]
    return np.mean([all(forest) for forest in product(has_row, repeat=int(M))])


ROWS = 600
left_out = np.mean([ROWS - len(set(rng.integers(ROWS, size=ROWS))) for _ in range(200)])


def never_out(M: int) -> float:
    return (1 - (1 - 1 / ROWS) ** ROWS) ** M


# %% out_of_bag_error
def out_of_bag_error(votes: np.ndarray, samples: np.ndarray, y: np.ndarray) -> float:
    """Return the error rate when each row is judged by the trees that never saw it."""
    M, n = votes.shape
    unseen = np.ones((M, n), dtype=bool)
    unseen[np.arange(M)[:, None], samples] = False

    voters = unseen.sum(axis=0)  # shape (n,)
    ones = (votes * unseen).sum(axis=0)
    wrong = (2 * ones > voters) != y
    return float(wrong[voters > 0].mean())


# %% check_out_of_bag_error
from collections.abc import Callable

import numpy as np


def check_out_of_bag_error(out_of_bag_error: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    for M, n in [(1, 3)] * 3 + [(2, 4)] * 5 + [(5, 12)] * 5 + [(30, 50)]:
        votes, y = rng.integers(0, 2, (M, n)), rng.integers(0, 2, n)
        samples = rng.integers(0, n, (M, n))
        samples[0, 1] = samples[0, 0]  # a repeat, so that some row is left out
        wrong = []
        for i in range(n):
            said = [votes[m, i] for m in range(M) if i not in samples[m]]
            if said:
                wrong.append(int(said.count(1) > said.count(0)) != y[i])
        expected = np.mean(wrong)
        got = out_of_bag_error(votes.copy(), samples.copy(), y.copy())
        assert np.ndim(got) == 0, f"expected one number, got shape {np.shape(got)}"
        assert np.isclose(got, expected), f"expected {expected:.4f}, got {got}"


# %% forest
TREES = 51
pixels, digit = load_digits(return_X_y=True)
pixels, odd = pixels.astype(np.int8), digit % 2


def forest(train: np.ndarray, tries: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each tree's vote on every picture, and the sample that it grew from."""
    X, y = pixels[train], odd[train]
    samples = rng.integers(len(y), size=(TREES, len(y)))
    votes = [tree(X[rows], y[rows], pixels, tries) for rows in samples]
    return np.array(votes), samples


# %% measures
def measure(train: np.ndarray, test: np.ndarray, tries: int) -> dict[str, float]:
    votes, samples = forest(train, tries)
    errors = votes[:, test] - odd[test]  # shape (tree, test picture)
    table = np.cov(errors)
    return {
        "tree": np.mean(errors != 0),
        "rho": table[~np.eye(TREES, dtype=bool)].mean() / table.diagonal().mean(),
        "variance": errors.mean(axis=0).var(),
        "test": np.mean((votes[:, test].mean(axis=0) > 0.5) != odd[test]),
        "oob": out_of_bag_error(votes[:, train], samples, odd[train]),
    }


splits = [np.split(rng.permutation(len(odd)), [ROWS]) for _ in range(5)]
runs = {
    tries: pd.DataFrame(measure(*split, tries) for split in splits)
    for tries in (64, 8, 1)
}
bagged, usual, blind = (table.mean() for table in runs.values())
single, by_library = [], []
for train, test in splits:
    X, y = pixels[train], odd[train]
    single.append(np.mean(tree(X, y, pixels[test], tries=64) != odd[test]))
    library = RandomForestClassifier(TREES, max_features=8, random_state=SEED)
    by_library.append(1 - library.fit(X, y).score(pixels[test], odd[test]))

# %% growth_plot
votes, samples = forest(train, tries=8)
sizes = range(1, TREES + 1, 2)  # odd, so that the full vote has no ties
curves = {
    "out of bag": [out_of_bag_error(votes[:M, train], samples[:M], y) for M in sizes],
    **{
        name: [np.mean((votes[:M, rows].mean(0) > 0.5) != odd[rows]) for M in sizes]
        for name, rows in [("test rows", test), ("training rows", train)]
    },
}
fig, ax = plt.subplots()
for (name, curve), style in zip(curves.items(), ["o-", "s-", "^-"]):
    ax.plot(sizes, curve, style, ms=4, label=name)
ax.set(xlabel="number of trees", ylabel="error rate")
ax.legend()
plt.show()

# %% xor_drill
X4, y4 = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
first_gains = [gain(y4, column <= 0) for column in X4.T]

# %% boost_drill
missed = (x8 > 3) != y8
weights = np.where(missed, (~missed).sum() / missed.sum(), 1)
rules = {
    (t, right): (x8 > t) == right for t in range(1, 8) for right in (False, True)
}  # each gives the label `right` to the rows right of t
weighted = {k: weights[said != y8].sum() / weights.sum() for k, said in rules.items()}
