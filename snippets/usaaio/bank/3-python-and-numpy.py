# %% setup
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.mathtext import MathTextParser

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


def layout(formula: str) -> tuple[float, ...]:
    """The width, height and depth of a typeset formula."""
    return tuple(MathTextParser("path").parse(f"${formula}$")[:3])


def run(lines: list[str], expression: str, **names: Any) -> Any:
    """What Python itself makes of the lines that a question shows."""
    try:
        exec("\n".join(lines), names)
        return eval(expression, names)
    except (NameError, ValueError):
        return "error"


# %% sliced_range
start, step, count = whole(rng, 1, 9), whole(rng, 2, 5), whole(rng, 5, 6)
stop = start + count * step
values = [start + i * step for i in range(count)]
total = (count - 2) * (start + stop - step) // 2
measured = sum(list(range(start, stop, step))[1:-1])

# %% two_names_choice
p, q, r = distinct(rng, 1, 9, 3)
second, third, case, reason = pick(
    rng,
    [
        (
            "b = a",
            f"b += [{r}]",
            1,
            "On a list, `+=` extends the list that is already there.",
        ),
        (
            "b = a",
            f"b = b + [{r}]",
            0,
            "Then `+` builds a new list, and `=` moves only the name `b` to it.",
        ),
        (
            "b = a",
            f"b[0] = {r}",
            2,
            "Assigning to an entry changes the list that is already there.",
        ),
        (
            "b = a",
            f"b.append([{r}])",
            3,
            "`append` adds its argument to that list as one entry, even if it "
            "is a list.",
        ),
        ("b = a[:]", f"b[0] = {r}", 0, "The last line changes only the copy."),
    ],
)
options = [[p, q], [p, q, r], [r, q], [p, q, [r]]]
result = run([f"a = {[p, q]}", second, third], "a")
measured = lettered(option == result for option in options)

# %% remainders
while True:
    m, values = whole(rng, 3, 5), distinct(rng, -14, 24, 5)
    keys = [v % m for v in values]
    last = [v for i, v in enumerate(values) if keys[i] not in keys[i + 1 :]]
    if len(last) == 3 and any(v < 0 and v % m for v in last):
        break
quotients = [int(np.floor(v / m)) for v in last]
first = [v for i, v in enumerate(values) if keys[i] not in keys[:i]]
measured = sum({v % m: v // m for v in values}.values())

# %% exponent_case
base, name = pick(rng, "xyw"), pick(rng, "nkt")
p, q = distinct(rng, 2, 9, 2)
case = whole(rng, 0, 3)
typed = [
    f"{base}^{p}{q}{name}",
    f"{base}^{{{p}{q}}}{name}",
    f"{base}^({p}{q}){name}",
    f"{base}_{p}{q}{name}",
][case]
options = [
    f"{base}^{{{p}}}{q}{name}",
    f"{base}^{{{p}{q}}}{name}",
    f"{base}^{{(}}{p}{q}){name}",
    f"{base}_{{{p}}}{q}{name}",
    f"{base}^{{({p}{q})}}{name}",
]
taken = [
    f"the digit {p}",
    f"the group `{{{p}{q}}}`",
    "the opening bracket",
    f"the digit {p}",
][case]
measured = lettered(layout(option) == layout(typed) for option in options)

# %% failed_cell
start, times, plus, runs = (
    whole(rng, 1, 6),
    whole(rng, 2, 3),
    whole(rng, 2, 9),
    whole(rng, 2, 3),
)
names = {"x": start}
for _ in range(runs):
    with suppress(ZeroDivisionError):
        exec(f"x = x * {times}\nx = x / 0\nx = x + {plus}", names)
measured = names["x"]

# %% stale_state_options
old, new, k = distinct(rng, 2, 9, 3)
action, case, reason = pick(
    rng,
    [
        (
            "delete cell 1, and then run cell 3",
            0,
            "Deleting a cell does not delete its variables, so both keep their "
            "old values.",
        ),
        (
            "delete cell 1, restart the session, and run cell 3",
            3,
            "The restart removes both variables, and nothing defines them again.",
        ),
        (
            f"change cell 1 to `w = {new}`, and then run only cell 3",
            0,
            "The changed cell never ran, so both variables keep their old values.",
        ),
        (
            f"change cell 1 to `w = {new}`, and then run cells 1 and 3",
            1,
            "Cell 1 gives `w` its new value. Cell 2 did not run again, so `y` "
            "keeps its old one.",
        ),
        (
            f"change cell 1 to `w = {new}`, and then run cells 1, 2 and 3",
            2,
            "Both variables are computed again, from the new number.",
        ),
        (
            f"change cell 1 to `w = {new}`, and then run cells 2, 1 and 3, in "
            f"this order",
            1,
            "Cell 2 runs while `w` still has its old value. Only then does `w` change.",
        ),
    ],
)
options = [old + k * old, new + k * old, new + k * new, "error"]
cells = {"1": f"w = {new}", "2": f"y = {k} * w", "3": ""}
before = [] if "restart" in action else [f"w = {old}", cells["2"]]
again = [cells[sign] for sign in action.split("run")[-1] if sign in cells]
measured = lettered(option == run(before + again, "w + y") for option in options)

# %% axis_sum
rows, columns = distinct(rng, 3, 5, 2)
axis, k = whole(rng, 0, 1), whole(rng, 1, 2)
column = [k + columns * i for i in range(rows)]
row = [k * columns + j for j in range(columns)]
used, other = (column, row) if axis == 0 else (row, column)
A = np.arange(rows * columns).reshape(rows, columns)
measured = A.sum(axis=axis)[k]

# %% broadcast_choice
n, d = distinct(rng, 3, 9, 2)
expression, left, right, case = pick(
    rng,
    [
        ("X - X.mean(axis=1)", (n, d), (n,), 3),
        ("X - X.mean(axis=0)", (n, d), (d,), 0),
        ("X @ w - y", (n,), (n,), 2),
        ("X @ w[:, None] - y", (n, 1), (n,), 1),
        ("X.sum(axis=1, keepdims=True) - y", (n, 1), (n,), 1),
        ("y[:, None] * w", (n, 1), (d,), 0),
        ("X.T * w", (d, n), (d,), 3),
        ("(X * w).sum(axis=1) - y", (n,), (n,), 2),
    ],
)
options = [(n, d), (n, n), (n,), "error"]
result = run([], f"({expression}).shape", X=np.ones((n, d)), y=np.ones(n), w=np.ones(d))
measured = lettered(option == result for option in options)

# %% view_or_copy
n, first = whole(rng, 6, 8), whole(rng, 1, 2)
limit, (p, q) = whole(rng, 2, n - 3), distinct(rng, 2, 9, 2)
in_slice, in_mask, at_start = (n - first + 1) // 2, n - 1 - limit, n * (n - 1) // 2
x = np.arange(n)
a, b = x[first::2], x[x > limit]
a += p
b += q
measured = x.sum()

# %% all_differences
x = np.array(distinct(rng, -3, 7, whole(rng, 4, 6)))
n, total, squares = len(x), int(x.sum()), int(x @ x)
measured = ((x[:, None] - x[None, :]) ** 2).sum()
