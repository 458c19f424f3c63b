# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from torch import nn

SEED = 0

# %% images
SHARE_OF_ONES, FLIP = 0.75, 0.506


def make_images(n: int, rng: np.random.Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """A bright band in noise. In class 0 it has a bump, which may be tiny."""
    y = rng.random(n) < SHARE_OF_ONES
    row, column = np.ogrid[:12, :12]
    height, place, size = rng.uniform((5, 2, 0), (9, 9, 3), (n, 1, 1, 3)).transpose(
        3, 0, 1, 2
    )
    bump = ~y[:, None, None] * size * np.exp(-((column - place) ** 2) / 3)
    X = np.exp(-((row - height + bump) ** 2) / 2) + rng.normal(0, 0.15, (n, 12, 12))
    return torch.tensor(X[:, None]).float(), torch.tensor(y).long()


def make_data(seed: int) -> tuple[torch.Tensor, ...]:
    rng = np.random.default_rng(seed)
    X, truth = make_images(2560, rng)
    labels = truth * torch.tensor(rng.random(len(X)) > FLIP)
    return X, labels, *make_images(1000, rng), truth  # truth is only for our figures


data = make_data(3 * SEED)


# %% baseline
def select(labels: torch.Tensor, losses: list[torch.Tensor]) -> list[torch.Tensor]:
    """Return the indices on which each of the two networks will train."""
    everything = torch.arange(len(labels))
    return [everything, everything]


# %% training_plot
fig, axes = plt.subplots(2, 6, figsize=(6.4, 2.8))
for ax, image, label in zip(axes.flat, data[0], data[1]):
    ax.imshow(image[0], cmap="gray", vmin=0, vmax=1)
    ax.set_title(f"label {label}", size=10)
    ax.axis("off")
plt.show()


# %% metric
def metric(guess: torch.Tensor, truth: torch.Tensor) -> float:
    """Return the balanced accuracy. Higher is better."""
    return sum((guess[truth == k] == k).double().mean().item() for k in (0, 1)) / 2


# %% scorer
from collections.abc import Callable

import torch
from torch import nn


def network() -> nn.Module:
    return nn.Sequential(
        *(nn.Conv2d(1, 8, 3, 2, bias=False), nn.BatchNorm2d(8), nn.ReLU6()),
        *(nn.Conv2d(8, 16, 3, bias=False), nn.BatchNorm2d(16), nn.ReLU6()),
        *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(16, 2)),
    ).to(memory_format=torch.channels_last)


def checked(chosen: list, n: int) -> list[torch.Tensor]:
    assert len(chosen) == 2, f"expected two selections, got {len(chosen)}"
    chosen = [torch.as_tensor(i) for i in chosen]
    for i in chosen:
        assert i.ndim == 1, f"expected one axis of indices, got {tuple(i.shape)}"
        assert len(i) > 0, "a selection is empty"
        assert i.dtype in (torch.int32, torch.int64), f"expected indices, got {i.dtype}"
        assert 0 <= i.min() <= i.max() < n, f"indices run from 0 to {n - 1}"
    return chosen


def train(select: Callable, data: tuple) -> nn.ModuleList:
    torch.manual_seed(123)
    nets = nn.ModuleList([network(), network()])
    adam = torch.optim.AdamW(nets.parameters(), 0.01, weight_decay=0.001, fused=True)
    loss = nn.CrossEntropyLoss(reduction="none")
    for _ in range(6):
        for X, y in zip(data[0].split(128), data[1].split(128)):
            with torch.no_grad():
                chosen = select(y, [loss(net(X), y) for net in nets])
            adam.zero_grad()
            for net, i in zip(nets, checked(chosen, len(y))):
                loss(net(X[i]), y[i]).mean().backward()
            adam.step()
    return nets.eval().requires_grad_(False)


def score(select: Callable[..., list], data: tuple, metric: Callable) -> float:
    nets = train(select, data)
    return sum(metric(net(data[2]).argmax(1), data[3]) for net in nets) / 2


# %% by_hand
hand = metric(torch.tensor([0, 1, 1, 0]), torch.tensor([0, 1, 1, 1]))


# %% small_loss
def smallest(loss: torch.Tensor, among: torch.Tensor, share: float) -> torch.Tensor:
    """Of the examples marked in `among`, keep the share with the smallest loss."""
    indices = among.nonzero()[:, 0]
    return indices[loss[indices].argsort(stable=True)[: int(share * len(indices))]]


def overall(labels: torch.Tensor, losses: list) -> list:
    return [smallest(loss, labels >= 0, 2 / 3) for loss in losses[::-1]]


# %% per_class
KEEP = (0.5, 0.93)


def per_class(labels: torch.Tensor, losses: list, keep: tuple = KEEP) -> list:
    return [
        torch.cat([smallest(loss, labels == k, keep[k]) for k in (0, 1)])
        for loss in losses[::-1]  # each network is given the other's choice
    ]


def at_random(labels: torch.Tensor, losses: list) -> list:
    return per_class(labels, [torch.rand(len(labels)) for _ in losses])


# %% ladder
COUNTED = (0.4, 1)
rules = {
    "keep everything": select,
    "small loss overall": overall,
    "random, per class": at_random,
    "small loss, per class": per_class,
    "shares from counts": lambda labels, losses: per_class(labels, losses, COUNTED),
}
sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
scores = pd.DataFrame(
    {n: [score(r, d, metric) for d in sets] for n, r in rules.items()}
)
mean = scores.mean()
RUNGS = ["keep everything", "small loss, per class"]
ladder = scores.iloc[0][RUNGS].sort_values(kind="stable").to_dict()

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.barh(mean.index, mean - 0.5, left=0.5, alpha=0.6)
for row, name in enumerate(scores):
    ax.plot(scores[name], [row] * 3, "k|")
ax.set(xlabel="balanced accuracy", xlim=(0.48, 1))
ax.invert_yaxis()
plt.show()

# %% look_plot
X, labels, _, clean_labels, truth = example = make_data(1000)  # not a test set
fig, axes = plt.subplots(2, 6, figsize=(6.4, 2.8))
for k, row in enumerate(axes):
    for ax, image in zip(row, X[labels == k]):
        ax.imshow(image[0], cmap="gray", vmin=0, vmax=1, interpolation="none")
        ax.set(xticks=[], yticks=[])
    row[0].set_ylabel(f"label {k}")
plt.show()

# %% loss_plot
net = train(at_random, example)[0]
losses = nn.functional.cross_entropy(net(X), labels, reduction="none")
right, wrong = losses[truth == 0], losses[labels != truth]
fig, ax = plt.subplots(figsize=(6, 3))
bins = np.linspace(0, losses[labels == 0].max(), 30)
ax.hist(right.numpy(), bins, alpha=0.6, label="label 0 is right")
ax.hist(wrong.numpy(), bins, alpha=0.6, label="label 0 is wrong")
ax.set(xlabel="loss", ylabel="training images")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% drills
drill_labels = torch.tensor([0, 0, 0, 0, 1, 1])
drill_losses = torch.tensor([1.0, 2, 3, 4, 5, 6])
kept_overall = overall(drill_labels, [drill_losses] * 2)[0]
kept_per_class = per_class(drill_labels, [drill_losses] * 2, (1 / 2, 1))[0]
q = np.linspace(0, 1, 1001)[1:-1]
drill_q = q[np.argmin(-30 * np.log(q) - 70 * np.log(1 - q))]
