# %% setup
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import torch
from torch import nn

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


def added(values: Iterable[Any]) -> str:
    """A sum as it is written by hand, with no "+ -"."""
    return " + ".join(str(value) for value in values).replace("+ -", "- ")


def lettered(truths: Iterable[Any]) -> dict[str, bool]:
    return {"ABCDE"[place]: bool(truth) for place, truth in enumerate(truths)}


def tensor(values: Any) -> torch.Tensor:
    """A tensor of doubles whose gradient PyTorch will find."""
    return torch.tensor(values, dtype=torch.float64, requires_grad=True)


# %% recorded_cases
a, c = distinct(rng, 2, 7, 2)
line, case, reason = pick(
    rng,
    [
        (
            f"y = {c} * w * w",
            0,
            f"Both factors $w$ are recorded, so the derivative is that of "
            f"${c}w^2$, which is ${2 * c}w$.",
        ),
        (
            f"y = {c} * w * w.item()",
            1,
            f"`w.item()` is a plain Python number, so only one factor is "
            f"recorded. PyTorch differentiates ${c * a}w$.",
        ),
        (
            f"y = {c} * w * w.detach()",
            1,
            f"`w.detach()` has the value of `w` but counts as a constant. "
            f"PyTorch differentiates ${c * a}w$.",
        ),
        (
            f"y = ({c} * w * w).detach()",
            2,
            "`detach` cuts the result off from everything that made it, so "
            "there is nothing to go back through.",
        ),
        (
            f"y = {c} * w + w.detach() ** 2",
            3,
            f"The detached term counts as a constant, so only ${c}w$ has a derivative.",
        ),
    ],
)
options = [2 * c * a, c * a, "error", c]
names = {"w": tensor(a)}
try:
    exec(f"{line}\ny.backward()", names)
    result = names["w"].grad.item()
except RuntimeError:
    result = "error"
measured = lettered(option == result for option in options)

# %% dropout_mode_cases
p, unit = pick(rng, [(0.2, 4), (0.25, 3), (0.6, 6), (0.75, 3), (0.8, 4)])
x, case = unit * whole(rng, 1, 5), whole(rng, 0, 3)
action, training, reason = [
    (
        "call `model.eval()`, and then run the model",
        False,
        "`model.eval()` switches to evaluation mode.",
    ),
    (
        "call `model.train()`, and then run the model",
        True,
        "`model.train()` selects training mode.",
    ),
    (
        "run the newly built model inside `with torch.no_grad():`",
        True,
        "A new model is in training mode, and `no_grad` only stops the "
        "recording of gradients.",
    ),
    (
        "call `model.eval()`, and then run the model with gradients switched on",
        False,
        "`model.eval()` switches to evaluation mode, whether or not gradients "
        "are recorded.",
    ),
][case]
scaled = round(x / (1 - p), 6)
options = [[x], [0, scaled], [0, x], [round(x * (1 - p), 6)]]
torch.manual_seed(0)
model = nn.Dropout(p)
if "model.eval()" in action:
    model.eval()
if "model.train()" in action:
    model.train()
with torch.set_grad_enabled("no_grad" not in action):
    seen = model(tensor([x] * 200)).detach().unique().numpy().round(6).tolist()
measured = lettered(option == seen for option in options)

# %% transposed
rows, columns = distinct(rng, 3, 6, 2)
k = whole(rng, rows + 1, rows * columns - 2)
column, row = divmod(k, rows)
measured = torch.arange(rows * columns).view(rows, columns).T.reshape(-1)[k].item()

# %% no_zero_grad
start, a, lr = (
    pick(rng, [-8, -6, -4, 2, 3, 4, 5, 6, 8, 10]),
    whole(rng, 2, 4),
    pick(rng, [0.05, 0.1]),
)
g1 = 2 * a * start
w1 = round(start - lr * g1, 6)
g2 = round(2 * a * w1, 6)
w2 = round(w1 - lr * (g1 + g2), 6)
w = tensor(start)
optimiser = torch.optim.SGD([w], lr=lr)
for _ in range(2):
    (a * w**2).backward()
    optimiser.step()
measured = round(w.item(), 9)

# %% which_activation
case, x = whole(rng, 0, 3), np.array([-whole(rng, 1, 3), 0, whole(rng, 1, 6) / 2])
y = [np.maximum(x, 0), np.maximum(x, x / 10), 1 / (1 + np.exp(-x)), np.tanh(x)][
    case
].round(3)
functions = [nn.ReLU(), nn.LeakyReLU(0.1), nn.Sigmoid(), nn.Tanh()]
measured = lettered(np.allclose(f(torch.tensor(x)), y, atol=0.001) for f in functions)

# %% slope_from_output
is_tanh, w, bottom = pick(rng, [True, False]), whole(rng, 2, 6), whole(rng, 3, 5)
h = Fraction(whole(rng, 1, bottom - 1), bottom)
local = 1 - h**2 if is_tanh else h * (1 - h)
other = h * (1 - h) if is_tanh else 1 - h**2
inverse, f = (torch.atanh, torch.tanh) if is_tanh else (torch.logit, torch.sigmoid)
x = tensor((inverse(tensor(float(h))).item() - 1) / w)
f(w * x + 1).backward()
measured = x.grad.item()

# %% tanh_to_sigmoid
v, w, b, c = (
    whole(rng, 2, 5),
    pick(rng, [-3, -2, 2, 3, 4]),
    pick(rng, [-2, -1, 1, 2]),
    pick(rng, [-3, -1, 1, 4, 6]),
)
# Recover the parameters from the two limits, and from the logit in between.
low, high = (v * torch.tanh(tensor([-50, 50])) + c).tolist()
at_0, at_1 = torch.logit(
    (v * torch.tanh(w * tensor([0, 1]) + b) + c - low) / (high - low)
).tolist()
measured = np.round([high - low, at_1 - at_0, at_0, low], 6)

# %% forward
while True:
    W, b, x = (
        np.reshape(distinct(rng, -3, 4, 4), (2, 2)),
        np.array(distinct(rng, -3, 3, 2)),
        np.array(distinct(rng, -2, 3, 2)),
    )
    z = W @ x + b
    if z[0] * z[1] < 0:
        break
v, c, h = np.array(distinct(rng, -3, 4, 2)), whole(rng, 1, 5), np.maximum(z, 0)
hidden = nn.functional.linear(tensor(x), tensor(W), tensor(b)).relu()
measured = (hidden @ tensor(v) + c).item()

# %% piecewise
first, slopes = whole(rng, 1, 3), distinct(rng, -3, 4, 3)
second, start = first + whole(rng, 1, 3), whole(rng, 1, 5)
xs = [0, first, second, second + whole(rng, 1, 2)]
ys = [start, *(start + np.cumsum(np.diff(xs) * slopes)).tolist()]
changes = slopes[0], slopes[1] - slopes[0], slopes[2] - slopes[1]
hidden = (tensor(xs[1:])[:, None] - tensor(xs[:3])).relu()
measured = torch.linalg.solve(hidden, tensor(ys[1:]) - start).tolist()

# %% gates
a, b, c = distinct(rng, -4, 6, 3)
top, total = max(b, c), a + b
gradient = (top, top + total, 0) if b > c else (top, top, total)
v = tensor([a, b, c])
((v[0] + v[1]) * torch.maximum(v[1], v[2])).backward()
measured = v.grad.tolist()

# %% layer_backward
while True:
    W, x = rng.choice([-3, -2, -1, 1, 2, 3], (3, 2)), np.array(distinct(rng, -2, 3, 2))
    z = W @ x
    if (z > 0).sum() == 2 and z.all():
        break
g = np.array(distinct(rng, -3, 4, 3))
passed = np.where(z > 0, g, 0)
inputs = tensor(x)
(tensor(W) @ inputs).relu().backward(tensor(g))
measured = inputs.grad.tolist()

# %% shared_weight
w, start, b = (
    pick(rng, [-2, 2]),
    pick(rng, [-2, -1, 1, 2, 3]),
    pick(rng, [-3, -2, -1, 1, 2, 3]),
)
h = [start]
for _ in range(3):
    h.append(w * h[-1] + b)
error = pick(rng, [-2, -1, 2, 3])
y = h[3] - error
deltas = [error * w**2, error * w, error]
uses = [delta * before for delta, before in zip(deltas, h[:3], strict=True)]
weight = tensor(w)
((weight * (weight * (weight * start + b) + b) + b - y) ** 2 / 2).backward()
measured = weight.grad.item()
