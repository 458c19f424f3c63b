# %% setup
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.decomposition import PCA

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


def nearest(value: float) -> Fraction:
    """The simple fraction that a numerical search has come close to."""
    fraction = Fraction(float(value)).limit_denominator(1000)
    assert abs(fraction - value) < 1e-5 * max(1, abs(value))
    return fraction


def lettered(truths: Iterable[Any]) -> dict[str, bool]:
    return {"ABCDE"[place]: bool(truth) for place, truth in enumerate(truths)}


# %% angle_question
case = whole(rng, 0, 3)
while True:
    u, v = np.array(distinct(rng, -4, 4, 3)), np.array(distinct(rng, -4, 4, 3))
    if case == 3:
        v = -whole(rng, 2, 3) * u
    dot, parallel = u @ v, not np.cross(u, v).any()
    if np.sign(dot) == [1, 0, -1, -1][case] and parallel == (case == 3):
        break
a, b, c = np.linalg.norm([u, v, u - v], axis=1)  # the sides of a triangle
degrees = round(
    np.degrees(np.arccos(np.clip((a**2 + b**2 - c**2) / (2 * a * b), -1, 1))), 2
)
measured = lettered(
    [0 < degrees < 90, degrees == 90, 90 < degrees < 180, degrees == 180]
)

# %% affine_map
A, shift = rng.integers(-3, 4, (2, 2)), np.array(distinct(rng, -4, 4, 2))
u, v = np.array([1, 1]), np.array([1, -1])
p, q = whole(rng, 2, 4), pick(rng, [-2, 2, 3])
x, at_u, at_v = p * u + q * v, A @ u + shift, A @ v + shift
image = shift + p * (at_u - shift) + q * (at_v - shift)
measured = A @ x + shift

# %% missing_entry
while True:
    (a, b, c), (v1, v2) = distinct(rng, -4, 5, 3), distinct(rng, -3, 3, 2)
    lam = Fraction(a * v1 + b * v2, v1)
    t = (lam * v2 - c * v1) / v2
    if lam.denominator == t.denominator == 1 and lam not in (0, 1) and abs(v2) > 1:
        break
# Av is parallel to v where this determinant, which is linear in t, is zero.
v = np.array([v1, v2])
at_0, at_1 = (np.linalg.det([np.array([[a, b], [c, s]]) @ v, v]) for s in (0, 1))
measured = nearest(at_0 / (at_0 - at_1))

# %% long_run
(out, back), unit = distinct(rng, 1, 4, 2), whole(rng, 2, 6)
total = unit * (out + back)
first = pick(rng, [k for k in range(1, total) if k != unit * back])  # not the limit
A = np.array([[10 - out, back], [out, 10 - back]]) / 10
limit = unit * back, unit * out
measured = np.linalg.matrix_power(A, 500) @ [first, total - first]

# %% stored_numbers
m, n = (10 * size for size in distinct(rng, 2, 9, 2))
k = whole(rng, 2, 6)
U, s, Vt = np.linalg.svd(rng.normal(size=(m, n)))
measured = U[:, :k].size + s[:k].size + Vt[:k].size

# %% largest_stretch_choice
small, large = sorted(distinct(rng, 2, 9, 2))
case = whole(rng, 0, 3)
U, V = (np.linalg.qr(rng.normal(size=(2, 2)))[0] for _ in range(2))
A = U @ np.diag([large, small]) @ V.T
name, matrix, rewritten, reason = [
    (
        r"A^\top",
        A.T,
        r"V \Sigma U^\top",
        "Transposing swaps the two orthogonal matrices, and keeps the singular values.",
    ),
    (
        r"A^\top A",
        A.T @ A,
        r"V \Sigma^2 V^\top",
        r"In the middle, $U^\top U$ is the identity, so each singular value is "
        r"squared.",
    ),
    (
        "A^{-1}",
        np.linalg.inv(A),
        r"V \Sigma^{-1} U^\top",
        "Each stretch is undone, so the smallest singular value gives the largest one.",
    ),
    (
        "(A^\\top A)^{-1}",
        np.linalg.inv(A.T @ A),
        r"V \Sigma^{-2} V^\top",
        "Each singular value is squared and then inverted, so the smallest "
        "gives the largest.",
    ),
][case]
options = [
    large,
    large**2,
    Fraction(1, small),
    Fraction(1, small**2),
    Fraction(1, large),
]
measured = lettered(
    np.isclose(float(option), np.linalg.norm(matrix, 2)) for option in options
)

# %% best_rank_one
while True:
    (a, b), k = distinct(rng, 1, 3, 2), whole(rng, 1, 3)
    u, v = np.array([a, b]), np.array([1, 1, pick(rng, [1, 2, 3])])
    w, z = np.array([b, -a]), np.array([k, -k, 0])
    squares = (u @ u) * (v @ v), (w @ w) * (z @ z)
    if squares[0] != squares[1]:
        break
singular_values = np.linalg.svd(np.outer(u, v) + np.outer(w, z), compute_uv=False)
measured = singular_values[1] ** 2

# %% enough_variance_case
case = whole(rng, 0, 3)
while True:
    values = distinct(rng, 1, 24, 5)
    ordered, goal = sorted(values, reverse=True), pick(rng, [40, 60, 70, 80, 90, 95])
    running = np.cumsum(ordered)
    if (
        sum(values) in (40, 50)
        and (100 * running < goal * sum(values)).sum() == case
        and goal * sum(values) not in 100 * running
    ):
        break
X = np.vstack([np.diag(np.sqrt(values)), -np.diag(np.sqrt(values))])
measured = "ABCDE"[PCA(goal / 100, svd_solver="full").fit(X).n_components_ - 1]

# %% changed_data_choice
variance, c, case = whole(rng, 3, 9), whole(rng, 2, 5), whole(rng, 0, 3)
X = rng.normal(size=(20, 2))
X *= np.sqrt(variance / PCA().fit(X).explained_variance_[0])
turn = np.radians(10 * c)
change, changed, reason = [
    (
        f"add {c} to every entry",
        X + c,
        "A shift moves the mean along with the points, so centring removes it.",
    ),
    (
        f"rotate all the points by {10 * c} degrees about the origin",
        X @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]],
        "A rotation turns the components along with the points, and changes no "
        "distance.",
    ),
    (
        f"multiply every entry by {c}",
        c * X,
        f"Every distance is multiplied by {c}, so every squared distance is "
        f"multiplied by {c**2}.",
    ),
    (
        f"replace each point $(x, y)$ by {c} copies of its features, $(x, y, x, "
        f"y, \\dots)$",
        np.tile(X, c),
        f"A squared distance adds over the features, so {c} copies multiply it by {c}.",
    ),
][case]
options, right = (
    [variance, c**2 * variance, c * variance, variance + c],
    max(case - 1, 0),
)
measured = lettered(np.isclose(options, PCA().fit(changed).explained_variance_[0]))

# %% first_variance
u = np.array(pick(rng, [(1, 1), (1, -1), (1, 2), (2, -1), (3, 1)]))
long, mean = (
    whole(rng, 2, 5 if u @ u == 2 else 4 if u @ u == 5 else 3),
    np.array(distinct(rng, 1, 6, 2)),
)
short = whole(rng, 1, long - 1)
across = np.array([-u[1], u[0]])
X = mean + rng.permutation([long * u, -long * u, short * across, -short * across])
centred = X - mean
S = [[Fraction(int(entry), 4) for entry in row] for row in centred.T @ centred]
large, small = Fraction(int(long**2 * u @ u), 2), Fraction(int(short**2 * u @ u), 2)
measured = PCA(1).fit_transform(X).var()
