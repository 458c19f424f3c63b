# %% setup
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from torch import Tensor
from torch.nn import functional as F

# %% bank
FOLDER = (
    "https://raw.githubusercontent.com/OlimpiadaAI/II-OlimpiadaAI/"
    "9d65af102cae509f243c89a7baa7f244164ea908/2_etap/kredytobranie/data/"
)
HASHES = {
    "x_explain.npy": "c946f5f2376e5b656e6304f95ff512be66e1b917f6c932fd03d0eb9b5c537014",
    "disc_model.pth": (
        "af8feb5588338e9949a3594bccca11b8e77aabfe8651a072bdf95f6c3badd574"
    ),
    "gen_model.pth": "1390e3d949a4460509d599d99b3c8517ac418cc7828b5052b547a46b6c6be3b2",
    "log_prob_threshold.txt": (
        "471bbec7c115886c3cbd7b9c249430b220825cdc62d5589f6b78860618636298"
    ),
}
paths = [pooch.retrieve(FOLDER + name, f"sha256:{h}") for name, h in HASHES.items()]
X = torch.tensor(np.load(paths[0]))
weights, kernels = (torch.load(path, "cpu", weights_only=True) for path in paths[1:3])
threshold = float(Path(paths[3]).read_text())


def logit(x: Tensor) -> Tensor:
    """The bank's network. It accepts the rows of x where this is above 0."""
    for i in range(3):
        x = x.relu() if i else x
        x = F.linear(x, weights[f"layers.{i}.weight"], weights[f"layers.{i}.bias"])
    return x[:, 0]


def log_density(x: Tensor) -> Tensor:
    """The logarithm of the density of class 1, at each row of x."""
    centres, h = kernels["models.1.train_Xs"], 0.05
    squares = (x[:, :1] - centres[:, 0]) ** 2 + (x[:, 1:] - centres[:, 1]) ** 2
    total = (-squares / (2 * h**2)).logsumexp(dim=1)
    return total - np.log(2 * np.pi * h**2 * len(centres))


data = (X, logit, log_density, threshold)

# %% data_plot
fig, ax = plt.subplots(figsize=(5, 4))
ax.plot(*X.T, "o", markersize=4, label="applicants")
ax.plot(*kernels["models.1.train_Xs"].T, "+", label="past customers of class 1")
ax.set(xlabel="first number", ylabel="second number", aspect="equal")
fig.legend(loc="outside upper center", ncols=2)
plt.show()


# %% metric
def metric(X: Tensor, Z: Tensor, accepted: Tensor, plausible: Tensor) -> dict:
    """Z holds the proposals. The last two hold True or False for each of them."""
    distance = float((Z - X).norm(dim=1).mean())
    v, p = float(accepted.float().mean()), float(plausible.float().mean())
    V, P = np.interp([v, p], (0.5, 1), (0, 1))
    D = np.interp(distance, (0.22, 0.30), (1, 0))
    return {"v": v, "p": p, "distance": distance, "points": round(50 * V * (D + P))}


# %% baseline
def descend(X: Tensor, loss: Callable[[Tensor], Tensor]) -> Tensor:
    Z = X.clone().requires_grad_()  # we train the points, and not the network
    optimiser = torch.optim.Adam([Z], lr=0.01)
    for _ in range(1000):
        optimiser.zero_grad()
        loss(Z).mean().backward()
        optimiser.step()
    return Z.detach()


def explain(
    X: Tensor, logit: Callable, log_density: Callable, threshold: float
) -> Tensor:
    """Return one proposal for each row of X."""
    return descend(X, lambda Z: -F.logsigmoid(logit(Z)) + 0.1 * ((Z - X) ** 2).sum(1))


# %% scorer
from collections.abc import Callable

import torch


def measure(Z: torch.Tensor, data: tuple, metric: Callable) -> dict[str, float]:
    X, logit, log_density, threshold = data
    Z = torch.as_tensor(Z).detach().float()
    assert Z.shape == X.shape, f"expected the shape {X.shape}, got {Z.shape}"
    assert Z.isfinite().all(), "a proposal holds NaN or infinity"
    return metric(X, Z, logit(Z) > 0, log_density(Z) >= threshold)


def score(explain: Callable, data: tuple, metric: Callable) -> float:
    return measure(explain(data[0].clone(), *data[1:]), data, metric)["points"]


# %% regions
def square_grid(n: int) -> Tensor:
    line = torch.linspace(0, 1, n)
    return torch.cartesian_prod(line, line)  # (n * n, 2)


def draw(ax: plt.Axes, Z: Tensor, title: str) -> None:
    xs, ys = mesh.T.reshape(2, 150, 150)
    ax.contourf(xs, ys, heights[0], [threshold, 99], colors="C1", alpha=0.3)
    ax.contour(xs, ys, heights[1], [0], colors="k", linestyles="--")
    ax.plot(*torch.stack([X, Z]).permute(2, 0, 1), color="gray", linewidth=0.5)
    ax.plot(*X.T, "o", markersize=2.5, color="C0")
    ax.plot(*Z.T, "x", markersize=4, color="C3")
    ax.set(xlabel="first number", ylabel="second number", title=title, aspect="equal")


mesh = square_grid(150)
heights = [f(mesh).view(150, 150) for f in (log_density, logit)]
proposals = {"the baseline": explain(*data)}
fig, ax = plt.subplots(figsize=(5.4, 4.6))
draw(ax, proposals["the baseline"], "")
plt.show()


# %% hinges
def with_hinges(
    X: Tensor, logit: Callable, log_density: Callable, threshold: float
) -> Tensor:
    def loss(Z: Tensor) -> Tensor:
        refused = (0.1 - logit(Z)).relu()
        unusual = (threshold + 0.05 - log_density(Z)).relu()
        return ((Z - X) ** 2).sum(1) + refused + unusual

    return descend(X, loss)


# %% search
def by_search(
    X: Tensor, logit: Callable, log_density: Callable, threshold: float, n: int = 300
) -> Tensor:
    line = torch.linspace(0, 1, n)
    candidates = torch.cat([torch.cartesian_prod(line, line), X])
    allowed = torch.cat(
        [
            part[(logit(part) > 1e-4) & (log_density(part) > threshold + 1e-4)]
            for part in candidates.split(1000)  # in parts, to save memory
        ]
    )
    return allowed[torch.cdist(X, allowed).argmin(dim=1)]


# %% ladder
proposals["hinge penalties"] = with_hinges(*data)
proposals["grid search"] = by_search(*data)
table = pd.DataFrame({k: measure(Z, data, metric) for k, Z in proposals.items()}).T
ladder = table["points"].to_dict()
start, hinged, searched = (row for _, row in table.iterrows())
coarse = {n: measure(by_search(*data, n), data, metric) for n in (30, 100)}

# %% moves_plot
fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.8), sharex=True, sharey=True)
for ax, name in zip(axes, ["hinge penalties", "grid search"], strict=True):
    draw(ax, proposals[name], name)
    ax.label_outer()
plt.show()

# %% one_failure_drill
yes = torch.ones(len(X), dtype=torch.bool)
all_but_six = torch.arange(len(X)) >= 6
refused_six = metric(X, X, all_but_six, yes)["points"]
unusual_six = metric(X, X, yes, all_but_six)["points"]

# %% line_drill
plane = 4 * square_grid(401)
above = plane[plane @ torch.tensor([3.0, 4.0]) >= 10 - 1e-4]
nearest = above[above.norm(dim=1).argmin()]
