# %% setup
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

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


def nearest(value: float) -> Fraction:
    """The simple fraction that a numerical search has come close to."""
    fraction = Fraction(float(value)).limit_denominator(1000)
    assert abs(fraction - value) < 1e-5 * max(1, abs(value))
    return fraction


def lettered(truths: Iterable[Any]) -> dict[str, bool]:
    return {"ABCDE"[place]: bool(truth) for place, truth in enumerate(truths)}


def logistic_weight(x: Any, y: Any, c: float) -> float:
    """The fitted weight of a single feature. A large c means almost no penalty."""
    model = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-11)
    return model.fit(np.c_[x], y).coef_[0, 0]


# %% new_parameters_case
bottom, case = whole(rng, 3, 7), whole(rng, 0, 3)
p = Fraction(pick(rng, [top for top in range(1, bottom) if 2 * top != bottom]), bottom)
z = np.log(float(p / (1 - p)))
change, score, reason = [
    (
        "change the signs of all the weights and of the intercept",
        -z,
        r"The score becomes $-z$. The sigmoid is symmetric, with $\sigma(-z) = "
        r"1 - \sigma(z)$, so the two classes swap their probabilities.",
    ),
    (
        "set all the weights and the intercept to zero",
        0,
        r"The score becomes zero, and $e^0 = 1$, so both classes are equally probable.",
    ),
    (
        "double every feature and halve every weight",
        2 * z / 2,
        "Each product of a weight and a feature stays the same, and so does the score.",
    ),
    (
        "double all the weights and the intercept",
        2 * z,
        rf"The score doubles, so $e^{{-z}}$ is squared. It was ${(1 - p) / p}$, "
        rf"and becomes ${((1 - p) / p) ** 2}$.",
    ),
][case]
options = [1 - p, Fraction(1, 2), p, p**2 / (p**2 + (1 - p) ** 2)]
measured = lettered(np.isclose(float(option), expit(score)) for option in options)

# %% odds_ratio
a, b, c, d = distinct(rng, 1, 9, 4)
ratio = Fraction(c, d) / Fraction(a, b)
x, y = np.repeat([0, 0, 1, 1], [a, b, c, d]), np.repeat([1, 0, 1, 0], [a, b, c, d])
measured = nearest(np.exp(logistic_weight(x, y, 1e10)))

# %% separable
case = whole(rng, 0, 3)
while True:
    x = distinct(rng, 1, 9, 5)
    positive, negative = sorted(x[:2]), sorted(x[2:])
    apart = positive[0] > negative[-1] or positive[-1] < negative[0]
    gap = Fraction(sum(positive), 2) - Fraction(sum(negative), 3)
    if abs(gap) >= 1 and case == 2 * apart + (gap < 0):
        break
weak, weaker = (logistic_weight(x, [1, 1, 0, 0, 0], c) for c in (1e3, 1e5))
grows = weaker / weak > 1.2
measured = lettered(
    [
        not grows and weak > 0,
        not grows and weak < 0,
        grows and weak > 0,
        grows and weak < 0,
    ]
)

# %% margin_zone_cases
case, label = whole(rng, 0, 3), pick(rng, [-1, 1])
w, x = np.array(distinct(rng, -3, 3, 2)) / 2, np.array(distinct(rng, -4, 4, 2))
margin = pick(rng, [[1.5, 2, 3], [1], [0.5], [-0.5, -1, -2]][case])
b = label * margin - w @ x
foot = np.linalg.lstsq([w], [-b])[0]  # a point of the boundary
edge = np.linalg.lstsq([w], [label - b])[
    0
]  # and one of this class's edge of the margin
depth = round((x - foot) @ (edge - foot) / ((edge - foot) @ (edge - foot)), 9)
measured = lettered([depth > 1, depth == 1, 0 < depth < 1, depth < 0])

# %% hard_margin
left, gap, sign = whole(rng, 1, 6), pick(rng, [1, 2, 3, 4, 6]), pick(rng, [-1, 1])
right = left + gap
lows, highs = (
    [left - whole(rng, 3, 5), left - whole(rng, 1, 2), left],
    [right, right + whole(rng, 1, 6)],
)
w, middle = Fraction(2 * sign, gap), Fraction(left + right, 2)
model = SVC(kernel="linear", C=1e4, tol=1e-8).fit(
    np.c_[lows + highs], [-sign] * 3 + [sign] * 2
)
measured = nearest(model.coef_[0, 0]), nearest(model.intercept_[0])

# %% widest_margin
a, b = pick(rng, [(3, 4), (4, 3)])
scale = whole(rng, 1, 2)
ends = np.array([[b * scale, 0], [0, a * scale]])
while True:
    point = np.array([whole(rng, 1, 9), whole(rng, 1, 9)])
    excess, along = (
        a * point[0] + b * point[1] - 12 * scale,
        (point - ends[0]) @ (ends[1] - ends[0]),
    )
    if 3 <= excess <= 30 and 0 < along < 25 * scale**2:
        break
far = point + np.array([whole(rng, 1, 3), whole(rng, 1, 3)])
model = SVC(kernel="linear", C=1e4, tol=1e-8).fit(
    [[0, 0], *ends, point, far], [0, 0, 0, 1, 1]
)
measured = round(2 / np.linalg.norm(model.coef_), 3)

# %% rbf_decay
bottom, near = whole(rng, 2, 5), whole(rng, 2, 5)
value, times = Fraction(whole(rng, 1, bottom - 1), bottom), 3 if bottom == 2 else 2
gamma = -np.log(float(value)) / near**2
measured = rbf_kernel([[0]], [[near * times]], gamma=gamma)[0, 0]

# %% kernel_score
while True:
    p, q, x = (np.array(distinct(rng, -2, 3, 2)) for _ in range(3))
    if len({tuple(p), tuple(q), tuple(x)}) == 3 and max(abs(p @ x), abs(q @ x)) < 7:
        break
(a, c), b = distinct(rng, 2, 4, 2), pick(rng, [-3, -2, -1, 1, 2, 3])
kp, kq = (1 + p @ x) ** 2, (1 + q @ x) ** 2


def features(v: np.ndarray) -> np.ndarray:
    return np.r_[1, np.sqrt(2) * v, v**2, np.sqrt(2) * v.prod()]


measured = nearest((a * features(p) - c * features(q)) @ features(x) + b)

# %% smallest_entry
c = whole(rng, 3, 9)
a = whole(rng, 2, c - 1)
lowest = Fraction(2 * a**2, c) - c
measured = nearest(
    brentq(
        lambda t: np.linalg.eigvalsh([[c, a, a], [a, c, t], [a, t, c]])[0], -c, a**2 / c
    )
)
