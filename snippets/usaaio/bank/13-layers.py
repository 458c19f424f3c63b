# %% setup
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from scipy.signal import correlate2d
from scipy.stats import zscore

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


def convolution_cost(
    width: int, inputs: int, outputs: int, k: int, stride: int
) -> np.ndarray:
    """The weights and the multiplications of a padded convolution, from real arrays."""
    filters = np.ones((outputs, inputs, k, k))
    padded = np.pad(np.ones((width, width)), k // 2)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (k, k))[
        ::stride, ::stride
    ]
    return np.array([filters.size, windows.size * inputs * outputs])


# %% widest_layer
d, k, budget = (
    pick(rng, [4, 6, 8, 10, 15, 20]),
    whole(rng, 2, 5),
    100 * whole(rng, 2, 9),
)
each = d + 1 + k
width = (budget - k) // each


def size(hidden: int) -> int:
    shapes = [(hidden, d), (hidden,), (k, hidden), (k,)]
    return sum(np.zeros(shape).size for shape in shapes)


measured = bisect_right(range(1, 200), budget, key=size)

# %% batch_statistics
mean, variance, gamma, beta = (
    whole(rng, 5, 15),
    whole(rng, 2, 7) ** 2,
    pick(rng, [-3, -2, 2, 3, 4, 5]),
    pick(rng, [-3, -2, -1, 1, 2, 3]),
)
x = mean + np.sqrt(variance) * zscore(rng.normal(size=8))
outputs = gamma * (x - x.mean()) / x.std() + beta
measured = outputs.mean(), outputs.var()

# %% invariance
case = whole(rng, 0, 3)
while True:
    c, gamma, beta, sign = (
        whole(rng, 2, 5),
        whole(rng, 2, 4),
        whole(rng, 1, 6),
        pick(rng, [-1, 1]),
    )
    y = beta + gamma * sign
    options = [y, beta - gamma * sign, beta + c * gamma * sign, c * y, y + c]
    if len(set(options)) == 5:
        break
change, factor, shift, scale, reason = [
    (
        f"add {c} to the bias $b$",
        1,
        c,
        1,
        "Adding to the bias moves every $z$ and their mean by the same amount, "
        "so no standardised value changes.",
    ),
    (
        f"multiply the weights $w$ by {c}",
        c,
        0,
        1,
        f"Every difference from the mean is multiplied by {c}, and so is the "
        f"standard deviation. No standardised value changes.",
    ),
    (
        f"multiply the weights $w$ by $-{c}$",
        -c,
        0,
        1,
        f"Every difference from the mean is multiplied by $-{c}$, but the "
        f"standard deviation by $+{c}$. So each standardised value changes its sign.",
    ),
    (
        rf"multiply the scale $\gamma$ by {c}",
        1,
        0,
        c,
        "The scale acts after the standardising, so nothing cancels it.",
    ),
][case]
right = max(case - 1, 0)
z = factor * np.array([sign, -sign]) * rng.uniform(1, 3) + rng.normal() + shift
measured = lettered(np.isclose(options, scale * gamma * zscore(z)[0] + beta))

# %% folded
sd, gamma = distinct(rng, 2, 6, 2)
w, b, mean, beta = (
    sd * pick(rng, [-2, -1, 1, 2]),
    whole(rng, 1, 6),
    whole(rng, -4, 9),
    whole(rng, 1, 5),
)
factor = Fraction(gamma, sd)
weight, bias = factor * w, factor * (b - mean) + beta
x = rng.normal(size=5)
line = np.polyfit(x, gamma * (w * x + b - mean) / np.sqrt(sd**2) + beta, 1)
measured = line.round(12)

# %% patience
patience = whole(rng, 2, 4)
best = patience + whole(rng, 1, 4)
stop = best + patience
losses = 90 - np.cumsum(rng.integers(3, 7, stop + 2))
losses[best - 2] = losses[best - 3] + whole(rng, 1, 2)
losses[best:stop] = losses[best - 1] + rng.permutation(patience) + 1
losses[stop:] = losses[best - 1] + np.array([-1, 2])
record, waited = 0, 0
for epoch, loss in enumerate(losses[1:], 1):
    record, waited = (epoch, 0) if loss < losses[record] else (record, waited + 1)
    if waited == patience:
        break
measured = epoch + 1, losses[record]

# %% dropout_variance
p = pick(
    rng,
    [Fraction(1, 5), Fraction(1, 4), Fraction(1, 3), Fraction(2, 3), Fraction(3, 4)],
)
w, x = np.array(distinct(rng, -2, 3, 3)), np.array(distinct(rng, 1, 3, 3))
terms, ratio = w * x, p / (1 - p)
squares = int(terms @ terms)
masks = np.array(list(product([0, 1], repeat=3)))
chances = np.where(masks, float(1 - p), float(p)).prod(axis=1)
outputs = (masks * x / float(1 - p)) @ w
measured = chances @ (outputs - chances @ outputs) ** 2

# %% filter_and_pool
X, K = (
    rng.integers(0, 5, (3, 3)),
    np.reshape(rng.permutation([0, 1, -1, whole(rng, 2, 3)]), (2, 2)),
)
out = np.array([[(X[i : i + 2, j : j + 2] * K).sum() for j in (0, 1)] for i in (0, 1)])
measured = correlate2d(X, K, mode="valid").max()

# %% layer_cost_case
width, inputs, outputs, case = (
    pick(rng, [16, 32, 64]),
    pick(rng, [3, 4, 8]),
    pick(rng, [6, 10, 12]),
    whole(rng, 0, 3),
)
change, new, reason = [
    (
        "double the height and the width of the pictures",
        (2 * width, inputs, outputs, 3, 1),
        "The filters stay the same, but there are four times as many positions.",
    ),
    (
        "double both the input channels and the filters",
        (width, 2 * inputs, 2 * outputs, 3, 1),
        "There are twice as many filters, each twice as deep, at the same positions.",
    ),
    (
        "change the stride to 2",
        (width, inputs, outputs, 3, 2),
        "The filters stay the same, but they visit only every second row and "
        "every second column.",
    ),
    (
        "double both the input channels and the filters, and change the stride to 2",
        (width, 2 * inputs, 2 * outputs, 3, 2),
        "There are four times as many weights, used at a quarter of the positions.",
    ),
][case]
options = [(1, 4), (4, 4), (1, Fraction(1, 4)), (4, 1)]
factors = convolution_cost(*new) / convolution_cost(width, inputs, outputs, 3, 1)
measured = lettered(option == tuple(factors) for option in options)

# %% receptive_field
k1, s1, k2, k3 = (
    pick(rng, [3, 5, 7]),
    whole(rng, 1, 2),
    pick(rng, [3, 5]),
    pick(rng, [3, 5]),
)
layers = [(k1, s1), (2, 2), (k2, 1), (k3, 1)]
gaps = [1, s1, 2 * s1, 2 * s1]
gains = [(k - 1) * gap for (k, _), gap in zip(layers, gaps, strict=True)]
seen = {0}
for k, stride in reversed(layers):
    seen = {stride * place + offset for place in seen for offset in range(k)}
measured = len(seen)
