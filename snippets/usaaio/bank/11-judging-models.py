# %% setup
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import permutations, product
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import (
    adjusted_rand_score,
    balanced_accuracy_score,
    f1_score,
    precision_recall_curve,
)
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_score
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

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


def learns_from_labels(model: Any) -> bool:
    """Whether the output changes when the same inputs come with other labels."""
    X = np.random.default_rng(0).normal(size=(12, 2))
    use = "transform" if hasattr(model, "transform") else "predict"
    outputs = [getattr(model.fit(X, (X[:, j] > 0).astype(int)), use)(X) for j in (0, 1)]
    return not np.allclose(*outputs)


# Each of the next four functions acts out a story. It simulates the data, lets a model
# learn from what the story provides, and says whether the story's wish comes true.
def used(model: Any, X: np.ndarray, targets: np.ndarray | None = None) -> np.ndarray:
    """Fit the first half of the examples, and return the outputs for the second."""
    half = len(X) // 2
    model.fit(X[:half], None if targets is None else targets[:half])
    use = model.predict if hasattr(model, "predict") else model.transform
    return use(X[half:]).reshape(half, -1)


def clouds(k: int) -> tuple[np.ndarray, np.ndarray]:
    """400 examples in k clouds around a circle, and the number of each one's cloud."""
    cloud = np.arange(400) % k + 1
    X = np.random.default_rng(0).normal(size=(400, 10))
    angle = 2 * np.pi * cloud / k
    X[:, :2] += 20 * np.column_stack([np.cos(angle), np.sin(angle)])
    return X, cloud


def estimates_well(model: Any, k: int) -> bool:
    X = np.random.default_rng(0).uniform(size=(400, 11))
    amounts = X.sum(axis=1)  # the last column is a cause that the model does not see
    errors = used(model, X[:, :10], amounts) - amounts[200:, None]
    return errors.std() < amounts.std() / 2


def names_rightly(model: Any, k: int) -> bool:
    X, cloud = clouds(k)  # the targets are numbers, so regression may try too
    return np.mean(used(model, X, cloud).round() == cloud[200:, None]) > 0.95


def groups_alike(model: Any, k: int) -> bool:
    X, cloud = clouds(k)
    _, group = np.unique(used(model, X), axis=0, return_inverse=True)
    return adjusted_rand_score(cloud[200:], group.ravel()) > 0.95


def loses_little(model: Any, k: int) -> bool:
    draw = np.random.default_rng(0).normal
    X = draw(size=(400, k)) @ draw(size=(k, 40)) + draw(scale=0.1, size=(400, 40))
    short = used(model, X)
    return LinearRegression().fit(short, X[200:]).score(short, X[200:]) > 0.95


def succeeds(model: Any, wish: Callable[[Any, int], bool], k: int) -> bool:
    try:
        return wish(model, k)
    except ValueError:  # the model needs targets, or another kind of them
        return False


METHODS = {
    "PCA": PCA(1),
    "k-means": KMeans(2, n_init=1, random_state=0),
    "standardising the features": StandardScaler(),
    "min-max scaling": MinMaxScaler(),
    "ridge regression": Ridge(),
    "logistic regression": LogisticRegression(),
    "a decision tree": DecisionTreeClassifier(random_state=0),
    "a support vector machine": SVC(),
}
CHANGES = {name: learns_from_labels(model) for name, model in METHODS.items()}


# %% task
n, k = 100 * whole(rng, 3, 9), whole(rng, 4, 8)
story, wish, case, reason = pick(
    rng,
    [
        (
            f"You have {n} past deliveries, each with its route and its "
            f"duration. You want to estimate how long a new one will take.",
            estimates_well,
            0,
            "The durations are known targets, and they are amounts.",
        ),
        (
            f"You have {n} photographs of fields, each with the weight of its "
            f"harvest. You want to estimate the harvest of a new field.",
            estimates_well,
            0,
            "The weights are known targets, and they are amounts.",
        ),
        (
            f"You have {n} letters, each marked with the number, from 1 to {k}, "
            f"of the office that deals with it. You want to send new letters to "
            f"the right office.",
            names_rightly,
            1,
            "The offices are known targets. Their numbers are only names, so an "
            "average of two would mean nothing.",
        ),
        (
            f"You have {n} recordings, each marked with one of {k} species of "
            f"bird. You want to name the bird in a new recording.",
            names_rightly,
            1,
            "The species are known targets, and they are categories.",
        ),
        (
            f"You have {n} songs, with nothing but their sound. You want to "
            f"make {k} playlists of songs that sound alike.",
            groups_alike,
            2,
            "No song comes with a playlist, so the groups must be discovered.",
        ),
        (
            f"You have the answers of {n} people to 40 questions. You want to "
            f"describe each person by {k} numbers, and lose as little as possible.",
            loses_little,
            3,
            "There is no target, and each person gets new coordinates instead "
            "of a group.",
        ),
    ],
)
models = [LinearRegression(), LogisticRegression(), KMeans(k, random_state=0), PCA(k)]
model = models[case]
measured = lettered(succeeds(each, wish, k) for each in models)

# %% shuffled_labels
unsupervised, supervised = list(METHODS)[:4], list(METHODS)[4:]
changes = pick(rng, [True, False])
odd, rest = (supervised, unsupervised) if changes else (unsupervised, supervised)
names = [pick(rng, odd), *rng.permutation(rest)[:3].tolist()]
reply = (
    "never looks at the labels, so it learns the same as before"
    if changes
    else "is fitted to predict the labels, so it depends on them"
)
measured = lettered(CHANGES[name] == changes for name in names)

# %% matched_accuracy
while True:
    table = rng.integers(0, 10, (3, 3))
    orders = list(permutations(range(3)))
    totals = [table[range(3), order].sum() for order in orders]
    if (
        table.sum() in (30, 40, 50)
        and totals.count(max(totals)) == 1
        and len(set(table.argmax(axis=1))) == 2
    ):
        break
n, order, names = table.sum(), orders[np.argmax(totals)], ["cat", "dog", "fox"]
measured = table[linear_sum_assignment(table, maximize=True)].sum() / n

# %% balanced
positives, negatives = pick(rng, [10, 20]), pick(rng, [80, 100, 200])
found, cleared = (
    positives * whole(rng, 3, 7) // 10,
    negatives * whole(rng, 16, 19) // 20,
)
recalls = Fraction(found, positives), Fraction(cleared, negatives)
counts = [found, positives - found, negatives - cleared, cleared]
measured = balanced_accuracy_score(
    np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
)

# %% best_f1
while True:
    labels = rng.permutation([1] * (count := whole(rng, 3, 5)) + [0] * (9 - count))
    places = (np.flatnonzero(labels) + 1).tolist()
    f1s = [Fraction(2 * found, place + count) for found, place in enumerate(places, 1)]
    if f1s.count(max(f1s)) == 1 and max(f1s) < 1 and labels[0]:
        break
best = f1s.index(max(f1s))
precision, recall, _ = precision_recall_curve(labels, -np.arange(9))
measured = max(2 * p * r / (p + r) for p, r in zip(precision, recall, strict=True))

# %% macro_f1
k, n = whole(rng, 3, 5), pick(rng, [20, 50, 100])
share = Fraction(whole(rng, 4, 8), 10)
common = int(n * share)
f1 = 2 * share / (1 + share)
labels = np.r_[np.zeros(common), 1 + np.arange(n - common) % (k - 1)]
measured = f1_score(labels, np.zeros(n), average="macro", zero_division=0)

# %% best_setting
mean = whole(rng, 74, 84)
scores = np.array(
    [
        mean + rng.permutation([-2, 0, 2]),
        mean - 2 + rng.permutation([-6, -1, 7]),
        mean - whole(rng, 4, 7) + rng.permutation([-1, 0, 1]),
        mean - whole(rng, 8, 10) + rng.permutation([-1, 0, 1]),
    ]
)
rows = pick(rng, [[3, 0, 1, 2], [3, 1, 0, 2]])  # from the shallowest tree
rising = [
    int(scores[3].mean()) + 1,
    mean + whole(rng, 6, 7),
    mean + whole(rng, 9, 12),
    100,
]
train = [rising[rows.index(row)] for row in range(4)]
depths = dict(zip(rows, sorted(distinct(rng, 2, 16, 4)), strict=True))


def look_up(model: DummyRegressor, X: np.ndarray, _: np.ndarray) -> float:
    """The table's score for a setting, on the fold that X stands for."""
    return scores[model.constant, X[0, 0]]


search = GridSearchCV(
    DummyRegressor(strategy="constant"),
    {"constant": range(4)},
    scoring=look_up,
    cv=3,
    refit=False,
)
measured = "ABCD"[search.fit(np.c_[0:3], np.zeros(3)).best_index_]

# %% leave_one_out
while True:
    y = 3 * np.array(distinct(rng, 1, 8, 4)) - whole(rng, 0, 2)
    if y.sum() % 2 == 0:
        break
predictions = (y.sum() - y) // 3
errors = y - predictions
scores = cross_val_score(
    DummyRegressor(),
    np.zeros((4, 1)),
    y,
    cv=LeaveOneOut(),
    scoring="neg_mean_squared_error",
)
measured = -scores.mean()

# %% lucky_winner
m, p = pick(
    rng,
    [(2, Fraction(k, d)) for d in (3, 4, 5) for k in range(1, d)]
    + [
        (3, Fraction(1, 2)),
        (3, Fraction(1, 3)),
        (3, Fraction(2, 3)),
        (4, Fraction(1, 2)),
    ],
)
one, two = 1 - (1 - p) ** (2 * m), 1 - (1 - p**2) ** m
outcomes = np.array(list(product([0, 1], repeat=2 * m)))
chances = np.where(outcomes, float(p), float(1 - p)).prod(axis=1)
measured = chances @ outcomes.reshape(-1, m, 2).mean(axis=2).max(axis=1)
