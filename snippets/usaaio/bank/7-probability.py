# %% setup
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from sklearn.naive_bayes import BernoulliNB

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


def hoeffding(n: float, gap: float, width: float = 1) -> float:
    """The bound on the chance that a mean is off by the gap or more, on either side."""
    return 2 * np.exp(-2 * n * gap**2 / width**2)


# %% at_least_one
n, wrong, size = whole(rng, 6, 10), whole(rng, 2, 3), whole(rng, 2, 3)
factors = [rf"\frac{{{n - wrong - i}}}{{{n - i}}}" for i in range(size)]
none = np.prod([Fraction(n - wrong - i, n - i) for i in range(size)])
measured = np.mean([min(batch) < wrong for batch in combinations(range(n), size)])

# %% variance_of_difference
(vx, vy), (a, b), c = distinct(rng, 3, 9, 2), distinct(rng, 2, 4, 2), whole(rng, 2, 9)
cov = pick(rng, [-2, -1, 1, 2, 3])
variance = a**2 * vx + b**2 * vy - 2 * a * b * cov
# Four equally likely outcomes that have exactly these variances and this covariance.
X, Y = np.linalg.cholesky([[vx, cov], [cov, vy]]) @ [[1, 1, -1, -1], [1, -1, 1, -1]]
measured = np.var(a * X - b * Y + c)

# %% mixture
parts = pick(rng, [2, 3, 4, 5])
p, m1, gap = Fraction(1, parts), whole(rng, 1, 9), parts * whole(rng, 1, 2)
v1, v2 = distinct(rng, 1, 9, 2)
m2, mean = m1 + gap, m1 + (1 - p) * gap
within, between = p * v1 + (1 - p) * v2, p * (1 - p) * gap**2
first, second = (
    m1 + np.sqrt(v1) * np.array([-1, 1]),
    m2 + np.sqrt(v2) * np.array([-1, 1]),
)
measured = np.var(np.r_[first, np.tile(second, parts - 1)])

# %% evidence_question
case, prior = whole(rng, 0, 3), 10 * whole(rng, 2, 4)
while True:
    in_ill, in_healthy = 10 * whole(rng, 1, 9), 10 * whole(rng, 1, 9)
    ill, healthy = prior * in_ill // 100, (100 - prior) * in_healthy // 100
    kinds = [
        in_ill < in_healthy,
        in_ill == in_healthy,
        in_ill > in_healthy and ill < healthy,
        ill > healthy,
    ]
    if kinds[case]:
        break
is_ill = np.repeat([True, False], [prior, 100 - prior])
has_spots = np.arange(100) % 10 < np.where(is_ill, in_ill, in_healthy) / 10
after, before = is_ill[has_spots].mean(), is_ill.mean()
measured = lettered(
    [after < before, after == before, before < after < 0.5, after > 0.5]
)

# %% naive_bayes
good, bad = pick(rng, [(4, 8), (8, 4), (5, 10), (10, 5), (4, 6), (6, 4)])
fun_good, fun_bad = whole(rng, good // 2 + 1, good - 1), whole(rng, 1, bad // 2)
long_good, long_bad = whole(rng, 1, good // 2), whole(rng, bad // 2 + 1, bad - 1)
prior = Fraction(good, good + bad)
for_good = prior * Fraction(fun_good, good) * Fraction(good - long_good, good)
for_bad = (1 - prior) * Fraction(fun_bad, bad) * Fraction(bad - long_bad, bad)
only_fun = Fraction(fun_good, fun_good + fun_bad)
X = np.vstack(
    [
        np.arange(good)[:, None] < [fun_good, long_good],
        np.arange(bad)[:, None] < [fun_bad, long_bad],
    ]
)
model = BernoulliNB(alpha=0, force_alpha=True).fit(X, np.repeat([1, 0], [good, bad]))
measured = model.predict_proba([[1, 0]])[0, 1]

# %% second_roll
few, many = pick(rng, [(4, 6), (4, 8), (4, 12), (6, 12)])
small, large = distinct(rng, 1, 3, 2)
first, limit = whole(rng, 1, few), whole(rng, 2, few - 1)
odds = Fraction(small * many, large * few)
posterior, prior = odds / (1 + odds), Fraction(small, small + large)
answer = posterior * Fraction(limit, few) + (1 - posterior) * Fraction(limit, many)
outcomes = [
    (b, 1 / faces**2)
    for faces in [few] * small + [many] * large
    for a, b in product(range(1, faces + 1), repeat=2)
    if a == first
]
measured = sum(p for b, p in outcomes if b <= limit) / sum(p for _, p in outcomes)

# %% more_examples_cases
k, case = whole(rng, 2, 4), whole(rng, 0, 3)
n = 100 * k**2 * whole(rng, 1, 5)
change, gap, width, reason = [
    (
        f"divide the margin by {k}",
        0.1 / k,
        1,
        "The margin is squared, so a smaller margin must be paid for with the "
        "square of the factor.",
    ),
    (
        f"multiply the margin by {k}",
        0.1 * k,
        1,
        "The margin is squared, so a larger margin saves the square of the factor.",
    ),
    (
        f"change to scores whose range is {k} times as wide",
        0.1,
        k,
        "The width is squared, so a wider range must be paid for with the "
        "square of the factor.",
    ),
    (
        f"multiply both the width of the range and the margin by {k}",
        0.1 * k,
        k,
        "The two factors cancel. This is only a change of units.",
    ),
][case]
options, right = [n * k**2, n // k**2, n, n * k, n // k], [0, 1, 0, 2][case]
measured = lettered(
    np.isclose(np.log(hoeffding(size, gap / 10, width)), np.log(hoeffding(n, 0.01)))
    for size in options
)

# %% total_rating
low, width, n = whole(rng, 1, 2), pick(rng, [4, 5, 10]), pick(rng, [50, 100, 200])
mean, gap = low + 2, pick(rng, [Fraction(1, 2), Fraction(1), Fraction(3, 2)])
exponent, total = 2 * n * gap**2 / width**2, n * (mean + gap)
# The proof bounds the chance by exp(n s^2 width^2 / 8 - s excess), for the best s.
excess = float(total - n * mean)
measured = nearest(-minimize_scalar(lambda s: n * s**2 * width**2 / 8 - s * excess).fun)

# %% union_bound
models, risk, inverse = whole(rng, 3, 8), whole(rng, 4, 7), pick(rng, [5, 10, 20])
power, gap = models + risk + 1, 1 / inverse
c = Fraction(power * inverse**2, 2)
measured = brentq(
    lambda n: 2**models * hoeffding(n, gap) - 2.0**-risk, 1, 1e6
) / np.log(2)
