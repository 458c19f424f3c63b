# %% setup
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.ensemble import VotingClassifier
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

rng = np.random.default_rng(0)


def whole(rng: np.random.Generator, low: int, high: int) -> int:
    """A whole number from low to high, both included."""
    return int(rng.integers(low, high + 1))


def distinct(rng: np.random.Generator, low: int, high: int, count: int) -> list[int]:
    """Different whole numbers from low to high, none of them zero."""
    pool = [value for value in range(low, high + 1) if value != 0]
    return rng.choice(pool, count, replace=False).tolist()


def pick(rng: np.random.Generator, cases: Sequence[Any]) -> Any:
    return cases[rng.integers(len(cases))]


def listed(values: Iterable[Any], between: str = ", ") -> str:
    return between.join(str(value) for value in values)


def added(values: Iterable[Any]) -> str:
    """A sum as it is written by hand, with no "+ -"."""
    return " + ".join(str(value) for value in values).replace("+ -", "- ")


def lettered(truths: Iterable[Any]) -> dict[str, bool]:
    return {"ABCDE"[place]: bool(truth) for place, truth in enumerate(truths)}


@cache
def most_leaves(n: int, depth: int, least: int) -> int:
    """Tries every way to split a node of n examples."""
    sizes = range(least, n // 2 + 1) if depth else ()
    splits = (
        most_leaves(k, depth - 1, least) + most_leaves(n - k, depth - 1, least)
        for k in sizes
    )
    return max(splits, default=1)


PETS = ["cat", "dog"]


class FixedVoter(ClassifierMixin, BaseEstimator):
    """A classifier that gives "cat" the same probability for every picture."""

    def __init__(self, cat: float) -> None:
        self.cat = cat

    def fit(self, X: Any, y: Any) -> "FixedVoter":
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return np.tile([self.cat, 1 - self.cat], (len(X), 1))

    def predict(self, X: Any) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)


def inertia(points: np.ndarray) -> float:
    return KMeans(1, n_init=1, random_state=0).fit(points).inertia_


# %% metric_cases
case, query = whole(rng, 0, 2), np.array(distinct(rng, 1, 6, 2))
steps = np.array(
    pick(
        rng,
        [
            [(6, 0), (5, 2), (4, 4), (5, 5)],
            [(7, 0), (6, 2), (5, 5), (6, 5)],
            [(7, 0), (6, 3), (5, 5), (7, 3)],
        ],
    )
)
steps = rng.permuted(steps, axis=1) * rng.choice([-1, 1], (4, 2))
points = query + steps
name = [
    "Manhattan distance",
    "Euclidean distance",
    "Chebyshev distance (the largest difference in any one coordinate)",
][case]
sizes = [abs(steps).sum(axis=1), (steps**2).sum(axis=1), abs(steps).max(axis=1)][case]
model = KNeighborsClassifier(1, p=[1, 2, np.inf][case]).fit(points, list("ABCD"))
measured = str(model.predict([query])[0])

# %% weighted_neighbours
query, (near, far) = whole(rng, 8, 12), sorted(distinct(rng, 1, 4, 2))
side = pick(rng, [-1, 1])
x = sorted(
    [
        query + side * near,
        query - side * far,
        query - whole(rng, 5, 7),
        query + whole(rng, 5, 7),
    ]
)
y = distinct(rng, 1, 15, 4)
y_near, y_far = y[x.index(query + side * near)], y[x.index(query - side * far)]
prediction = Fraction(far * y_near + near * y_far, near + far)
measured = (
    KNeighborsRegressor(2, weights="distance").fit(np.c_[x], y).predict([[query]])[0]
)

# %% noisy_point
while True:
    a, wrong, b, c = sorted(distinct(rng, 1, 19, 4))
    edge, border = whole(rng, b + 1, max(c, b + 1)), Fraction(b + c, 2)
    if edge < c and edge != border:
        break
island, strip = Fraction(b - a, 2), abs(edge - border)
grid = np.arange(0.25, 20, 0.5)
model = KNeighborsClassifier(1).fit(np.c_[[a, wrong, b, c]], [0, 1, 0, 1])
measured = np.mean(model.predict(grid[:, None]) != (grid > edge))

# %% leaves
depth, least, n = whole(rng, 3, 5), whole(rng, 3, 8), 10 * whole(rng, 4, 12)
by_depth, by_size = 2**depth, n // least
measured = most_leaves(n, depth, least)

# %% best_stump
while True:
    y = distinct(rng, 1, 12, 4)
    errors = [
        sum(
            sum(v**2 for v in side) - Fraction(sum(side) ** 2, len(side))
            for side in (y[:k], y[k:])
        )
        for k in (1, 2, 3)
    ]
    if len(set(errors)) == 3 and sum(y[:3]) % 3 == sum(y[1:]) % 3 == 0:
        break
best = errors.index(min(errors)) + 1
means = [(Fraction(sum(y[:k]), k), Fraction(sum(y[k:]), 4 - k)) for k in (1, 2, 3)]
x = np.c_[1:5]
measured = ((DecisionTreeRegressor(max_depth=1).fit(x, y).predict(x) - y) ** 2).sum()

# %% voting
case = whole(rng, 0, 3)
while True:
    tenths = rng.choice([1, 2, 3, 4, 6, 7, 8, 9], 3)
    votes, total = (tenths > 5).sum(), tenths.sum()
    if votes in (1, 2) and total != 15 and case == 2 * (votes < 2) + (total < 15):
        break
p = tenths / 10
voters = [(f"voter {i}", FixedVoter(cat)) for i, cat in enumerate(p)]
found = tuple(
    VotingClassifier(voters, voting=kind).fit([[0], [0]], PETS).predict([[0]])[0]
    for kind in ("hard", "soft")
)
measured = lettered(found == pair for pair in product(PETS, repeat=2))

# %% forest_size
variance, rho, extra = (
    pick(rng, [20, 40, 60, 80]),
    pick(rng, [0.2, 0.25, 0.4, 0.5]),
    whole(rng, 1, 4),
)
floor = round(rho * variance)
trees = -((floor - variance) // extra)
covariances = (np.where(np.eye(m), variance, rho * variance) for m in range(1, 100))
measured = next(len(c) for c in covariances if c.mean() <= floor + extra + 1e-9)

# %% boosting
n, first = pick(rng, [10, 12]), whole(rng, 2, 4)
again, new = whole(rng, 0, 1), whole(rng, 1, 3)
heavy, light = Fraction(1, 2 * first), Fraction(1, 2 * (n - first))
error = again * heavy + new * light
alpha = np.log((n - first) / first) / 2
weights = np.exp(np.where(np.arange(n) < first, alpha, -alpha))
measured = np.r_[weights[:again], weights[first : first + new]].sum() / weights.sum()

# %% finished_question
case = whole(rng, 0, 2)
while True:
    points = sorted(distinct(rng, 1, 24, 6))
    size = whole(rng, 2, 4)
    left, right = points[:size], points[size:]
    means = Fraction(sum(left), size), Fraction(sum(right), 6 - size)
    border = sum(means) / 2
    moves = sum(point < border for point in points) - size
    if (
        moves == [0, 1, -1][case]
        and border not in points
        and means[0].denominator == means[1].denominator == 1
    ):
        break
labels = pairwise_distances_argmin(np.c_[points], [[np.mean(left)], [np.mean(right)]])
measured = lettered([(labels == 0).sum() == size + change for change in (0, 1, -1)])

# %% merged_clusters
m, n = pick(rng, [(2, 6), (3, 6), (4, 12), (2, 8), (6, 12), (5, 20), (4, 6)])
a, step = np.array(distinct(rng, 1, 5, 2)), np.array(distinct(rng, -4, 5, 2))
square = int(step @ step)
rise = Fraction(m * n * square, m + n)
first, second = rng.normal(size=(m, 2)), rng.normal(size=(n, 2))
first, second = first - first.mean(axis=0) + a, second - second.mean(axis=0) + a + step
measured = inertia(np.r_[first, second]) - inertia(first) - inertia(second)
