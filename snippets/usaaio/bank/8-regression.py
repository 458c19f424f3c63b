# %% setup
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from sklearn.linear_model import lars_path
from sklearn.metrics import log_loss, r2_score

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


def slope(f: Callable[[complex], complex], x: float) -> float:
    """The derivative from a tiny imaginary step, which loses no digits to rounding."""
    return f(x + 1e-20j).imag / 1e-20


def nearest(value: float) -> Fraction:
    """The simple fraction that a numerical search has come close to."""
    fraction = Fraction(float(value)).limit_denominator(1000)
    assert abs(fraction - value) < 1e-5 * max(1, abs(value))
    return fraction


def lettered(truths: Iterable[Any]) -> dict[str, bool]:
    return {"ABCDE"[place]: bool(truth) for place, truth in enumerate(truths)}


# %% r_squared
while True:
    y, errors = np.array(distinct(rng, 2, 12, 4)), rng.integers(-2, 3, 4)
    if y.sum() % 4 == 0 and np.count_nonzero(errors) > 2:
        break
predicted, mean = y - errors, y.sum() // 4
left, total = int(errors @ errors), int(((y - mean) ** 2).sum())
measured = r2_score(y, predicted)

# %% lost_residuals
while True:
    x, (r1, r2) = sorted(distinct(rng, 1, 7, 4)), distinct(rng, -4, 4, 2)
    total, moment = r1 + r2, x[0] * r1 + x[1] * r2
    r4 = Fraction(x[2] * total - moment, x[3] - x[2])
    r3 = -total - r4
    if r4.denominator == 1 and r3 * r4 != 0:
        break
# Every vector of residuals is a combination of the columns of this matrix.
leftover = np.eye(4) - np.vander(x, 2) @ np.polyfit(x, np.eye(4), 1)
targets = np.linalg.solve(leftover[:2, :2], [r1, r2])
measured = [nearest(value) for value in leftover[2:, :2] @ targets]

# %% cross_entropy
labels = pick(rng, [[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 0]])
powers = [whole(rng, 1, 5), whole(rng, 1, 4), whole(rng, 1, 4)]
of_truth = [Fraction(1, 2**power) for power in powers]
p = [q if label else 1 - q for q, label in zip(of_truth, labels, strict=True)]
measured = log_loss(labels, [float(q) for q in p]) / np.log(2)

# %% best_constant_cases
case = whole(rng, 0, 3)
while True:
    y = sorted(distinct(rng, 1, 20, 4))
    y = [y[0], *y]
    options = [Fraction(sum(y), 5), y[2], Fraction(y[0] + y[-1], 2), y[0]]
    if len(set(options)) == 4 and sum(y) % 5 == 0:
        break
loss, reason = [
    (
        "the sum of the squared errors",
        r"The derivative of $\sum (c - y_i)^2$ is $2\sum (c - y_i)$. It is zero "
        r"when $c$ is the mean.",
    ),
    (
        "the sum of the absolute errors",
        "Moving $c$ up a little adds that much error for each target below it, "
        "and saves as much for each one above. So the best $c$ has equally many "
        "on each side: it is the median.",
    ),
    (
        "the largest absolute error",
        "The largest error is at the smallest or the largest target. It is "
        "least when $c$ lies halfway between these two.",
    ),
    (
        "the number of targets that it does not hit exactly",
        "Being close earns nothing, so the best $c$ is the most common target, "
        "the mode.",
    ),
][case]
grid = np.arange(0, 21, 0.5)
errors = abs(grid[:, None] - y)
losses = [(errors**2).sum(1), errors.sum(1), errors.max(1), (errors > 0).sum(1)][case]
measured = lettered(option == grid[losses.argmin()] for option in options)

# %% logit_gradient
sizes, shift, label = distinct(rng, 2, 7, 3), whole(rng, 2, 9), whole(rng, 0, 2)
p = np.array([Fraction(size, sum(sizes)) for size in sizes])
one_hot = np.eye(3, dtype=int)[label]


def loss_at(z: np.ndarray) -> complex:
    return -np.log(np.exp(z[label]) / np.exp(z).sum())


z = shift + np.log(sizes)
measured = [slope(lambda h, e=e: loss_at(z + h * e), 0) for e in np.eye(3)]

# %% smallest_penalty_case
a, m, case = whole(rng, 2, 3), whole(rng, 1, 5), whole(rng, 0, 1)
total = (1 + a**2) * m
options = [
    (0, Fraction(total, a)),
    (m, m * a),
    (total, 0),
    (Fraction(total, a + 1), Fraction(total, a + 1)),
]
sizes = [sum(abs(w) ** (case + 1) for w in option) for option in options]
search = minimize_scalar(
    lambda w: abs(total - a * w) ** (case + 1) + abs(w) ** (case + 1), bounds=(0, total)
)
measured = lettered(abs(option[1] - search.x) < 0.01 for option in options)

# %% ridge_path
while True:
    squares, first, second, free = (
        whole(rng, 2, 12),
        whole(rng, 1, 6),
        whole(rng, 7, 20),
        whole(rng, 3, 12),
    )
    shrunk = Fraction(free * squares, squares + first)
    if shrunk.denominator == 1:
        break
answer = Fraction(free * squares, squares + second)


def ridge(x: float, lam: float) -> float:
    """The fit to a single point that has the given weight without a penalty."""
    return np.linalg.lstsq([[x], [np.sqrt(lam)]], [free * x, 0])[0][0]


measured = nearest(ridge(brentq(lambda x: ridge(x, first) - shrunk, 0.1, 50), second))

# %% lasso_threshold
while True:
    X, y = rng.integers(-3, 4, (3, 2)), np.array(distinct(rng, -5, 6, 3))
    dots = X.T @ y
    if dots.min() < -dots.max() < 0 and np.count_nonzero(X) > 4:
        break
largest = abs(dots).max()
# scikit-learn divides the squared error by twice the number of examples.
measured = (
    2 * len(y) * lars_path(X.astype(float), y.astype(float), method="lasso")[0][0]
)

# %% two_models_choice
case, truth = whole(rng, 0, 3), whole(rng, 10, 20)
biases, spreads = (
    sorted([whole(rng, 0, 1), whole(rng, 3, 5)]),
    [whole(rng, 1, 2), whole(rng, 4, 6)],
)
biases = np.array(biases[::-1] if case < 2 else biases) * rng.choice([-1, 1], 2)
spreads = spreads[::-1] if case % 2 == 0 else spreads
means = truth + biases
first, second = (
    mean + rng.permutation([-s, -1, 1, s])
    for mean, s in zip(means, spreads, strict=True)
)
more_bias, more_variance = case < 2, case % 2 == 0
# A route with no mean prediction: the variance is half the mean squared gap between
# two predictions, and the squared bias is the rest of the mean squared error.
P, Q = (
    (np.mean((p - truth) ** 2), np.mean(np.subtract.outer(p, p) ** 2) / 2)
    for p in (first, second)
)
found = P[0] - P[1] > Q[0] - Q[1], P[1] > Q[1]
measured = lettered(found == pair for pair in product([True, False], repeat=2))

# %% degree_cases
true, case = whole(rng, 2, 4), whole(rng, 0, 2)
n = true + whole(rng, 3, 4)
degree = [whole(rng, 1, true - 1), whole(rng, true, n - 2), n - 1][case]
x = np.linspace(-1, 1, n)
curve, features = x**true + x, np.vander(x, degree + 1)
fit = features @ np.linalg.pinv(features)  # turns the targets into the predictions
biased, exact = not np.allclose(fit @ curve, curve), np.allclose(fit, np.eye(n))
measured = lettered(
    [
        biased and not exact,
        not biased and not exact,
        not biased and exact,
        biased and exact,
    ]
)

# %% shrinkage
mu, n, v = whole(rng, 2, 4), pick(rng, [2, 3, 4]), whole(rng, 1, 8)
noise = n * v
best = Fraction(mu**2, mu**2 + v)
means = mu + np.sqrt(noise) * np.array(list(product([-1, 1], repeat=n))).mean(axis=1)
measured = nearest(minimize_scalar(lambda c: np.mean((c * means - mu) ** 2)).x)
