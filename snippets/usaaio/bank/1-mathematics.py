# %% setup
from collections.abc import Callable
from fractions import Fraction

import numpy as np

rng = np.random.default_rng(0)


def slope(f: Callable[[complex], complex], x: float) -> float:
    """The derivative from a tiny imaginary step, which loses no digits to rounding."""
    return f(x + 1e-20j).imag / 1e-20


def reduced(top: int, bottom: int) -> str:
    """A fraction in LaTeX, and then its lowest terms if they differ."""
    low = Fraction(top, bottom)
    written = rf"\frac{{{top}}}{{{bottom}}}"
    if low.denominator == bottom:
        return written
    return rf"{written} = \frac{{{low.numerator}}}{{{low.denominator}}}"


# %% matrix_times_vector
a, b, c, d = rng.choice([-4, -3, -2, -1, 1, 2, 3, 4, 5], 4, replace=False)
x1, x2 = rng.choice([-3, -2, 2, 3, 4], 2, replace=False)
A, x = np.array([[a, b], [c, d]]), np.array([x1, x2])
top, bottom = a * x1 + b * x2, c * x1 + d * x2

# %% product_and_chain
a, b = rng.integers(2, 5), rng.choice([-3, -2, 2, 3])
x0 = rng.choice([-2, 2, 3])
y0 = rng.choice([y for y in (-3, -2, -1, 1, 2, 3) if 2 <= abs(a * x0 + b * y) <= 8])
u = a * x0 + b * y0
derivative = u**2 + x0 * 2 * u * a


def f(x: complex) -> complex:
    return x * (a * x + b * y0) ** 2


# %% gradient_step
a, best = rng.integers(2, 5), rng.choice([-4, -3, -2, 2, 3, 4, 5])
w = rng.choice([v for v in range(-3, 7) if v != 0 and 2 <= abs(v - best) <= 5])
eta = rng.choice([0.05, 0.1])
gradient = 2 * a * (w - best)
new_w = round(w - eta * gradient, 2)
uphill, half_step = round(w + eta * gradient, 2), round(w - eta * gradient / 2, 2)
options = {"A": new_w, "B": uphill, "C": half_step, "D": w - gradient}
measured = w - eta * slope(lambda v: a * (v - best) ** 2, w)

# %% eigenvalues
large = rng.integers(3, 7)
small = rng.choice([v for v in (-3, -2, -1, 1, 2) if v <= large - 3])
trace, determinant = small + large, small * large
a = rng.choice([v for v in range(small + 1, large) if v not in (0, trace)])
d = trace - a
b = rng.choice([v for v in (1, 2, 3) if (a * d - determinant) % v == 0])
c = (a * d - determinant) // b
A = np.array([[a, b], [c, d]])
k = rng.choice([v for v in range(2, 8) if v != trace])
from_small, from_large = small**2 - k * small, large**2 - k * large
B = A @ A - k * A
middle = {0: "", 1: r"- \lambda"}.get(trace, rf"{-trace:+}\lambda")

# %% two_tests
prior = int(rng.choice([5, 10, 20]))  # each of these three is in per cent
caught, false_alarm = int(rng.choice([60, 80, 90])), int(rng.choice([10, 20, 30]))
faulty = 10_000 * prior // 100
good = 10_000 - faulty
faulty_once, good_once = faulty * caught // 100, good * false_alarm // 100
faulty_twice, good_twice = faulty_once * caught // 100, good_once * false_alarm // 100
posterior = Fraction(faulty_twice, faulty_twice + good_twice)
odds = prior / (100 - prior) * (caught / false_alarm) ** 2
