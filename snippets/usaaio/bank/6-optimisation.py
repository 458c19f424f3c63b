# %% setup
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.optimize import linprog, minimize_scalar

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


# %% log_slope
a, b, c, t = whole(rng, 2, 6), whole(rng, 2, 4), whole(rng, 1, 9), whole(rng, 1, 3)
inside = b * t**2 + c
measured = slope(lambda x: a * np.log(b * x**2 + c), t)

# %% critical_point
case = whole(rng, 0, 3)
while True:
    a, b, c = (
        pick(rng, [-4, -3, -2, 2, 3, 4]),
        pick(rng, [-8, -6, -4, -2, 2, 4, 6, 8]),
        pick(rng, [-8, -5, -3, -2, 2, 3, 5, 8]),
    )
    rest = c - Fraction(b**2, 4 * a)
    kinds = [a > 0 and rest > 0, a < 0 and rest < 0, a * rest < 0, a > 0 and rest == 0]
    if kinds[case] and a * c > 0:
        break
low, high = np.linalg.eigvalsh([[2 * a, b], [b, 2 * c]]).round(9)
measured = lettered([low > 0, high < 0, low < 0 < high, low == 0 < high])

# %% quadratic_form
A, x = np.reshape(distinct(rng, -3, 5, 4), (2, 2)), np.array(distinct(rng, -2, 3, 2))
b = np.array(distinct(rng, -4, 4, 2))
gradient = (A + A.T) @ x - b
measured = [
    slope(lambda h, e=e: (x + h * e) @ A @ (x + h * e) - b @ (x + h * e), 0)
    for e in np.eye(2)
]

# %% curvature_question
a, b = distinct(rng, 2, 7, 2)
formula, f, second, case = pick(
    rng,
    [
        (
            f"e^{{-{a}x}} - {b}x",
            lambda x: np.exp(-a * x) - b * x,
            f"{a**2}e^{{-{a}x}}",
            0,
        ),
        (f"{a}x - {b} \\ln x", lambda x: a * x - b * np.log(x), f"{b}/x^2", 0),
        (f"{a} \\ln x + {b}x", lambda x: a * np.log(x) + b * x, f"-{a}/x^2", 1),
        (f"{a}x - {b}x^3", lambda x: a * x - b * x**3, f"-{6 * b}x", 1),
        (f"x^3 - {a}x^2", lambda x: x**3 - a * x**2, f"6x - {2 * a}", 2),
        (
            f"x^2 + {2 * a} \\ln x",
            lambda x: x**2 + 2 * a * np.log(x),
            f"2 - {2 * a}/x^2",
            2,
        ),
        (f"\\ln({a}e^{{{b}x}})", lambda x: np.log(a * np.exp(b * x)), "0", 3),
    ],
)
y = f(np.linspace(0.1, 6, 60))
chord_above = ((y[:-2] + y[2:]) / 2 - y[1:-1]).round(9)
convex, concave = (chord_above >= 0).all(), (chord_above <= 0).all()
measured = {
    (True, False): "A",
    (False, True): "B",
    (False, False): "C",
    (True, True): "D",
}[convex, concave]

# %% possible_values
near, far, start = whole(rng, 1, 3), whole(rng, 3, 5), whole(rng, 2, 9)
step, first_slope = whole(rng, 1, far - 1), whole(rng, -3, 2)
second_slope = first_slope + whole(rng, 1, 4)
xs = [0, near, near + far]
ys = [
    start,
    start + near * first_slope,
    start + near * first_slope + far * second_slope,
]
t, low, high = near + step, ys[1] + step * first_slope, ys[1] + step * second_slope
# A linear programme for the four heights: each slope is at most the next one.
slopes = np.diff(np.eye(4), axis=0) / np.diff([0, near, t, near + far])[:, None]
known = [(ys[0], ys[0]), (ys[1], ys[1]), (None, None), (ys[2], ys[2])]
measured = [
    linprog([0, 0, sign, 0], -np.diff(slopes, axis=0), [0, 0], bounds=known).x[2]
    for sign in (1, -1)
]

# %% multiplier
(k, b), a = (
    pick(rng, [(2, 2), (2, 4), (3, 3), (4, 2), (4, 4), (3, 6)]),
    whole(rng, 2, 3),
)
s, lam = a**2 + b**2 // k, Fraction(whole(rng, 1, 9))
if lam * s % 2:
    lam += 1
c = int(lam * s / 2)
best = Fraction(c**2, s)


def minimum(limit: float) -> float:
    """The smallest value of the objective on the line ax + by = limit."""
    return minimize_scalar(lambda x: x**2 + k * ((limit - a * x) / b) ** 2).fun


# The multiplier is the rate at which the minimum rises as the constraint tightens.
measured = nearest((minimum(c + 1) - minimum(c - 1)) / 2)

# %% from_the_log
eta, w, gradient = (
    pick(rng, [0.1, 0.2, 0.5]),
    np.array(distinct(rng, -5, 6, 2)),
    np.array(distinct(rng, -6, 8, 2)),
)
new = (w - eta * gradient).round(6)
# The bowl whose step from w lands on the new point, differentiated numerically.
measured = [
    round(slope(lambda v, end=end: (v - end) ** 2 / (2 * eta), start), 6)
    for start, end in zip(w, new, strict=True)
]

# %% behaviour
a, best, case = pick(rng, [2, 4, 5, 10]), whole(rng, 1, 6), whole(rng, 0, 3)
factor = Fraction(
    pick(rng, [[2, 6, 8], [-2, -6, -8], [-10], [-14, -20, -30]][case]), 10
)
eta = (1 - factor) / (2 * a)
w = [Fraction(0)]
for _ in range(40):
    w.append(w[-1] - eta * 2 * a * (w[-1] - best))
settles, crosses = abs(w[-1] - best) < 0.01, max(w) > best
measured = lettered(
    [settles and not crosses, settles and crosses, w[-1] == w[0], abs(w[-1]) > 100]
)

# %% best_rate
while True:
    low, u, gap = (
        whole(rng, 1, 6),
        np.array(pick(rng, [(1, 1), (1, -1), (1, 2), (2, -1)])),
        whole(rng, 1, 3),
    )
    H = low * np.eye(2, dtype=int) + gap * np.outer(u, u)
    high = int(low + gap * u @ u)
    if high >= 2 * low:
        break
search = minimize_scalar(
    lambda eta: np.linalg.norm(np.eye(2) - eta * H, 2),
    bounds=(0, 1),
    options={"xatol": 1e-10},
)
measured = nearest(search.x), nearest(search.fun)
