# %% setup
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.cbook import boxplot_stats
from matplotlib.figure import Figure
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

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


def is_straight(x: np.ndarray, y: np.ndarray) -> bool:
    slopes = np.diff(y) / np.diff(x)
    return bool(np.allclose(slopes, slopes[0]))


# %% label_or_position
values, first = distinct(rng, 1, 12, 6), whole(rng, 1, 2)
last = first + 2
by_label, by_position = values[first - 1 : last], values[first:last]
s = pd.Series(values, index=range(1, 7))
measured = s.loc[first:last].sum(), s.iloc[first:last].sum()

# %% aligned_sum
left, right = distinct(rng, 1, 9, 3), distinct(rng, 1, 9, 3)
labels = pick(rng, ["cda", "dca", "bda", "cbd", "dab", "dcb"])
shared = [label for label in "abc" if label in labels]
sums = [left["abc".index(label)] + right[labels.index(label)] for label in shared]
s, t = pd.Series(left, index=list("abc")), pd.Series(right, index=list(labels))
measured = len(s + t), (s + t).sum()

# %% merged_rows
a, b, c, d = whole(rng, 2, 4), whole(rng, 2, 5), whole(rng, 1, 3), whole(rng, 2, 4)
only_left, only_right = distinct(rng, 1, 4, 2)
how = pick(rng, ["inner", "left", "outer"])
pairs = a * b + c * d
rows = {
    "inner": pairs,
    "left": pairs + only_left,
    "outer": pairs + only_left + only_right,
}
others = [count for name, count in rows.items() if name != how]
left = pd.DataFrame({"key": list("p" * a + "q" * c + "r" * only_left)})
right = pd.DataFrame({"key": list("p" * b + "q" * d + "s" * only_right)})
measured = len(left.merge(right, on="key", how=how))

# %% panel_number
rows, columns = distinct(rng, 2, 5, 2)
row, column = whole(rng, 1, rows - 1), whole(rng, 0, columns - 1)
number = row * columns + column + 1
place = Figure().add_subplot(rows, columns, number).get_subplotspec()
measured = place.rowspan.start, place.colspan.start

# %% straight_line_choice
a, b = distinct(rng, 2, 7, 2)
case = whole(rng, 0, 3)
formula = [f"{a}x + {b}", rf"{a} \cdot {b}^x", rf"{a} + {b} \ln x", f"{a}x^{b}"][case]
rewritten = [
    f"y = {formula}",
    rf"\ln y = \ln {a} + x \ln {b}",
    f"y = {formula}",
    rf"\ln y = \ln {a} + {b} \ln x",
][case]
x = np.arange(1.0, 6.0)
y = [a * x + b, a * b**x, a + b * np.log(x), a * x**b][case]
measured = lettered(is_straight(u, v) for u in (x, np.log(x)) for v in (y, np.log(y)))

# %% whisker
low, spread = whole(rng, 8, 20), pick(rng, [4, 6, 8])
high = low + spread
fence = high + 3 * spread // 2
end = whole(rng, high + 2, fence - 1)
top = [end - 1, end] if rng.random() < 0.3 else [end, fence + whole(rng, 1, 6)]
values = [
    low - whole(rng, 3, 4),
    low - whole(rng, 1, 2),
    low,
    low + 1,
    low + 2,
    high - 1,
    high,
    *top,
]
measured = boxplot_stats(values)[0]["whishi"]

# %% fitted_shapes_cases
n, new = 10 * whole(rng, 4, 9), whole(rng, 11, 19)
k, d = distinct(rng, 3, 8, 2)
case = whole(rng, 0, 3)
asked = ["coef_", "predict_proba(X_new)", "predict(X_new)", "intercept_"][case]
options = [(k, d), (new, k), (new,), (k,)]
model = LogisticRegression().fit(rng.normal(size=(n, d)), np.arange(n) % k)
result = eval(f"model.{asked}", {"model": model, "X_new": np.ones((new, d))})
measured = lettered(option == result.shape for option in options)

# %% class_order_case
while True:
    names = rng.choice(
        ["ant", "bee", "cat", "dog", "fox", "owl", "pig"], 4, replace=False
    ).tolist()
    counts = pick(rng, [[1, 2, 3, 4], [2, 3, 6, 9], [1, 4, 7, 8], [1, 3, 5, 11]])
    model = DummyClassifier().fit(
        np.zeros((sum(counts), 1)), np.repeat(names, rng.permutation(counts))
    )
    shares = model.predict_proba([[0]])[0].round(2).tolist()
    place = shares.index(max(shares))
    if sorted(names)[place] != names[place]:
        break
winner = sorted(names)[place]
measured = lettered(name == model.predict([[0]])[0] for name in names)

# %% polynomial_columns
d, n, bias = whole(rng, 3, 12), 10 * whole(rng, 3, 9), pick(rng, [True, False])
mixed = d * (d - 1) // 2
columns = int(bias) + 2 * d + mixed
pipeline = make_pipeline(StandardScaler(), PolynomialFeatures(2, include_bias=bias))
measured = pipeline.fit_transform(rng.normal(size=(n, d))).shape[1]

# %% median_fill
known = distinct(rng, 2, 30, 3) + [10 * whole(rng, 9, 30)]
ordered = sorted(known)
column = rng.permutation([*known, np.nan, np.nan])
shown = listed("NaN" if np.isnan(value) else int(value) for value in column)
median = (ordered[1] + ordered[2]) / 2
measured = (
    SimpleImputer(strategy="median").fit(column[:, None]).transform([[np.nan]])[0, 0]
)

# %% min_max
low, width = whole(rng, 2, 12), pick(rng, [8, 10, 16, 20])
train = rng.permutation(
    [low, low + whole(rng, 1, 3), low + whole(rng, 4, 7), low + width]
).tolist()
test = [low + whole(rng, 1, width - 1), low + width + whole(rng, 1, 8)]
scaled = tuple(Fraction(value - low, width) for value in test)
measured = MinMaxScaler().fit(np.c_[train]).transform(np.c_[test]).ravel()

# %% filled_then_scaled
top, bottom = pick(rng, [(1, 2), (2, 3), (3, 4), (4, 5), (3, 5)])
known, n = 4 * top**2, 4 * bottom**2
mean, sd = 10 * whole(rng, 3, 7), bottom * whole(rng, 1, 3)
new_sd, gap = sd * top // bottom, pick(rng, [-12, -9, -6, 6, 8, 12])
column = np.r_[np.tile([mean - sd, mean + sd], known // 2), np.full(n - known, np.nan)]
pipeline = make_pipeline(SimpleImputer(), StandardScaler()).fit(column[:, None])
measured = pipeline.transform([[mean + gap]])[0, 0]
