# %% setup
from collections.abc import Callable
from itertools import combinations, product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from scipy.stats import binom
from torch import nn
from torch.nn import functional as F

SEED = 0

# %% strings
STEPS = 600
SECRET = {"011101001011": -19, "011011100011": 11, "101001111101": 47}


def contains(X: torch.Tensor, pattern: str) -> torch.Tensor:
    bits = torch.tensor([*map(int, pattern), 2])  # 2 matches nothing
    matched = torch.zeros(len(X), dtype=torch.long)
    for column in X.T:
        matched += column == bits[matched]
    return matched == len(pattern)


def make_data(seed: int) -> tuple[torch.Tensor, ...]:
    n = 128 * STEPS
    X = torch.tensor(
        np.random.default_rng(seed).integers(2, size=(n + 4096, 24))
    ).float()
    y = sum(weight * contains(X, pattern) for pattern, weight in SECRET.items()).float()
    return X[:n], y[:n], X[n:], y[n:]


data = make_data(3 * SEED)
X, y = data[:2]  # the other two are the test set, which is for the scorer


# %% baseline
def train(
    net: nn.Module, loss: Callable, X: torch.Tensor, y: torch.Tensor, rate: float
) -> None:
    """One pass, in batches of 128. The learning rate rises and then falls."""
    adam = torch.optim.Adam(net.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, rate, len(X) // 128)
    for inputs, targets in zip(X.split(128), y.split(128)):
        adam.zero_grad()
        loss(net(inputs), targets).backward()
        adam.step()
        schedule.step()
    net.requires_grad_(False)


def fit(X: torch.Tensor, y: torch.Tensor) -> Callable:
    """Return a function from strings to predicted values."""
    torch.manual_seed(0)
    sizes, layers = [24, 256, 128, 64, 32], []
    for i in range(4):
        layers += [nn.Linear(sizes[i], sizes[i + 1]), nn.ReLU()]
    net = nn.Sequential(*layers, nn.Linear(32, 1), nn.Flatten(0))
    train(net, F.mse_loss, 2 * X - 1, y / 25, 0.005)
    return lambda new: 25 * net(2 * new - 1)


# %% training_plot
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.imshow(X[:12], cmap="gray")
ax.set_yticks(range(12), y[:12].int().tolist())
ax.set(xlabel="position of the bit", ylabel="value of the string")
plt.show()


# %% metric
def mse(guess: torch.Tensor, truth: torch.Tensor) -> float:
    """Return the mean squared error. Lower is better."""
    if guess.shape == (len(truth), 1):  # the contest accepts a column too
        guess = guess[:, 0]
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    return ((guess - truth) ** 2).mean().item()


# %% scorer
from collections.abc import Callable

import torch


def score(fit: Callable[..., Callable], data: tuple, mse: Callable) -> float:
    """Return minus the MSE, so that higher is better."""
    predict = fit(data[0], data[1])
    assert callable(predict), "fit must return a function from strings to predictions"
    guess = torch.as_tensor(predict(data[2]))
    assert guess.isfinite().all(), "a prediction is NaN or infinite"
    return -mse(guess, data[3])


# %% by_hand
hand = mse(torch.tensor([1.0, 5]), torch.tensor([3.0, 1]))


# %% decode
def decode(y: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the three weights, and three yes-or-no labels for each string."""
    values = y.unique()
    subsets = torch.tensor(list(product([0.0, 1.0], repeat=3)))
    for triple in combinations(values.tolist(), 3):
        sums, order = (subsets @ torch.tensor(triple)).sort(stable=True)
        if torch.equal(sums, values):
            return torch.tensor(triple), subsets[order][torch.searchsorted(values, y)]
    raise ValueError("the values are not the sums of three weights")


weights, present = decode(y)

# %% look_plot
values, counts = y.unique(return_counts=True)
fig, ax = plt.subplots(figsize=(6, 2.8))
ax.bar(values.numpy(), (counts / len(y)).numpy(), width=2)
ax.set(xticks=values.numpy(), xlabel="value", ylabel="share of the strings")
plt.show()


# %% lstm
class Reader(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(1, 32, batch_first=True)
        self.head = nn.Linear(24 * 32, outputs)

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        states, _ = self.lstm(2 * X[..., None] - 1)  # (n, 24, 32)
        return self.head(states.flatten(1))


def fit_value(X: torch.Tensor, y: torch.Tensor) -> Callable:
    torch.manual_seed(0)
    net = Reader(1)
    train(net, F.mse_loss, X, y[:, None] / 25, 0.03)
    return lambda new: 25 * net(new)[:, 0]


def fit_classes(X: torch.Tensor, y: torch.Tensor) -> tuple[Reader, torch.Tensor]:
    torch.manual_seed(0)
    values, classes = y.unique(return_inverse=True)
    net = Reader(8)
    train(net, F.cross_entropy, X, classes, 0.03)
    return net, values


# %% length
def likely_length(present: torch.Tensor) -> int:
    chances = binom.sf(np.arange(25) - 1, 24, 1 / 2)  # at least 0, 1, ... successes
    return int(np.abs(chances - present.mean().item()).argmin())


# %% matcher
class Matcher(nn.Module):
    def __init__(self, copies: int, length: int) -> None:
        super().__init__()
        self.logits = nn.Parameter(torch.randn(length, copies, 1))

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        p = self.logits.sigmoid()
        s = torch.zeros(*p.shape[:2], len(X))  # (length, copies, n)
        s[0] = 1
        for bit in X.T:
            moving = s * torch.lerp(1 - p, p, bit)  # p if the bit is 1, else 1 - p
            s = s - moving + F.pad(moving[:-1], (0, 0, 0, 0, 1, 0))
        return (1 - s.sum(dim=0)).T.clamp(1e-5, 1 - 1e-5)  # what has left the end


def final(X: torch.Tensor, y: torch.Tensor) -> Callable:
    torch.manual_seed(0)
    X, (weights, present) = X[: 128 * 160], decode(y)
    kept = []
    for labels in present.T:
        net = Matcher(24, likely_length(labels))
        targets = labels[: len(X), None].expand(-1, 24)
        train(net, F.binary_cross_entropy, X, targets, 0.6)
        errors = ((net(X[:1000]) - targets[:1000]) ** 2).mean(dim=0)
        net.logits = nn.Parameter(net.logits[:, [errors.argmin()]], requires_grad=False)
        kept.append(net)
    return lambda new: torch.cat([net(new) for net in kept], dim=1) @ weights


# %% ladder
def experiment(data: tuple) -> dict[str, float]:
    X, y, X_test, truth = data
    net, values = fit_classes(X, y)
    chances = net(X_test).softmax(dim=1)
    return {
        "baseline": -score(fit, data, mse),
        "classes, likeliest": mse(values[chances.argmax(dim=1)], truth),
        "classes, mean": mse(chances @ values, truth),
        "LSTM regression": -score(fit_value, data, mse),
        "learned patterns": -score(final, data, mse),
    }


sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
errors = pd.DataFrame(experiment(d) for d in sets)
mean = errors.mean()
ladder = (-errors.iloc[0]).sort_values(kind="stable").to_dict()

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 2.8))
ax.barh(mean.index, mean, alpha=0.6)
for row, name in enumerate(errors):
    ax.plot(errors[name], [row] * 3, "k|", clip_on=False)
ax.axvline(64, color="gray", ls=":")
ax.set_xlabel("test MSE (points start left of the dotted line)")
ax.invert_yaxis()
plt.show()

# %% tests
short = torch.tensor(list(product([0.0, 1.0], repeat=7)))
brute = torch.tensor([(1, 0, 1, 0) in combinations(row, 4) for row in short.tolist()])
sure = Matcher(1, 4).requires_grad_(False)
sure.logits[:, 0, 0] = torch.tensor([30, -30, 30, -30])
agree = torch.equal(contains(short, "1010"), brute) and torch.equal(
    sure(short)[:, 0] > 0.5, brute
)

# %% drills
four = torch.tensor(list(product([0.0, 1.0], repeat=4)))
drill_counts = [int(contains(four, pattern).sum()) for pattern in ("111", "010")]
outcomes = torch.tensor([0.0, 0, 0, 40])
drill_errors = [mse(torch.full((4,), guess), outcomes) for guess in (0.0, 10.0)]
