# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from torch import nn

SEED = 0

# %% shots
URL = (
    "https://raw.githubusercontent.com/jaredliw/ioai-tsp-2025/"
    "b53d8b94038ef07e3a8c6a911665ad7c3131087d/"
    "noai-china-2024/basketball-shooting/data_train.csv"
)
HASH = "sha256:facdb06683c6309b33c8bde8926513949fa4e6d73e962cb0011a13a3fc8b4284"
shots = pd.read_csv(pooch.retrieve(URL, known_hash=HASH))
places = torch.tensor(shots[["loc_x", "loc_y"]].to_numpy(), dtype=torch.float32)
hits = torch.tensor(shots["shot_made_flag"].to_numpy(), dtype=torch.float32)
X, y = places[:20_000], hits[:20_000]
data = X, y, places[20_000:], hits[20_000:]  # the last two are for the scorer


# %% metric
def accuracy(truth: torch.Tensor, logits: torch.Tensor) -> float:
    """Both have shape (n,). A positive logit predicts a hit."""
    return ((logits > 0) == (truth == 1)).double().mean().item()


# %% baseline
def train(X: torch.Tensor, y: torch.Tensor) -> nn.Module:
    """Return a network that maps shape (n, 2) to logits of shape (n, 1)."""
    model = nn.Linear(2, 1)
    model.load_state_dict({"weight": torch.zeros(1, 2), "bias": -torch.ones(1)})
    return model


# %% scorer
from collections.abc import Callable

import torch
from torch import nn


def score(train: Callable[..., nn.Module], data: tuple, accuracy: Callable) -> float:
    X, y, X_test, truth = data
    model = train(X.clone(), y.clone())
    assert isinstance(model, nn.Module), "return a torch.nn.Module"
    kinds = (nn.Linear, nn.ReLU, nn.Sigmoid, nn.Tanh, nn.ELU, nn.LeakyReLU, nn.PReLU)
    for layer in model.children():
        assert isinstance(layer, kinds), f"{type(layer).__name__} is not allowed"
    widths = [m.out_features for m in model.modules() if isinstance(m, nn.Linear)]
    assert 1 <= len(widths) <= 3, f"use 1 to 3 linear layers, not {len(widths)}"
    assert max(widths) <= 8, f"a layer has {max(widths)} units, and the limit is 8"
    logits = model.eval()(X_test.clone()).detach()
    assert logits.shape == (len(truth), 1), f"expected (n, 1), got {logits.shape}"
    assert logits.isfinite().all(), "a logit is NaN or infinite"
    return accuracy(truth, logits[:, 0])


# %% data_plot
fig, ax = plt.subplots(figsize=(5.6, 4))
for label, name, marker in [(0, "miss", "x"), (1, "hit", "o")]:
    rows = X[:1500][y[:1500] == label].numpy()
    ax.scatter(*rows.T, s=9, marker=marker, lw=0.7, label=name, rasterized=True)
ax.set(xlabel="loc_x", ylabel="loc_y", ylim=(-50, 350), aspect="equal")
fig.legend(loc="outside upper center", ncols=2, markerscale=2)
plt.show()
at_basket = y[(X == 0).all(dim=1)].numpy()

# %% rate_plot
distance = X.norm(dim=1)
bands = pd.Series(y.numpy()).groupby((distance // 20 * 20 + 10).numpy())
rate, size = bands.mean().loc[:290], bands.size().loc[:290]
fig, ax = plt.subplots(figsize=(6, 3.2))
ax.errorbar(rate.index, rate, 2 * np.sqrt(rate * (1 - rate) / size), fmt="o-")
ax.axhline(0.5, color="gray", linestyle="--")
ax.set(xlabel="distance from (0, 0)", ylabel="share of hits")
plt.show()


# %% radius
def best_radius(distance: torch.Tensor, y: torch.Tensor) -> int:
    return max(range(1, 100), key=lambda radius: accuracy(y, radius - distance))


radius = best_radius(X.norm(dim=1), y)


# %% network
class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(2, 8)
        self.relu = nn.ReLU()
        self.out = nn.Linear(8, 1)

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        return self.out(self.relu(self.hidden(X)))


# %% by_hand
@torch.no_grad()
def by_hand(X: torch.Tensor, y: torch.Tensor) -> Net:
    model, angles = Net(), torch.arange(8) * torch.pi / 4
    model.hidden.weight[:] = torch.stack([angles.cos(), angles.sin()], dim=1)
    model.hidden.bias[:] = 0
    model.out.weight[:] = -torch.pi / 8
    model.out.bias[:] = best_radius(X.norm(dim=1), y)
    return model


# %% octagon
angles = torch.linspace(0, 2 * torch.pi, 721)
circle = torch.stack([angles.cos(), angles.sin()], dim=1)  # all at distance 1
measured = radius - by_hand(X, y)(circle).detach()
worst_error = (measured - 1).abs().max().item()


# %% trained
def trained(X: torch.Tensor, y: torch.Tensor, scale: float = 100) -> Net:
    model = Net()
    optimiser = torch.optim.Adam(model.parameters(), lr=0.03)
    for _ in range(300):
        logits = model(X / scale)[:, 0]
        loss = nn.functional.binary_cross_entropy_with_logits(logits, y)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    with torch.no_grad():
        model.hidden.weight /= scale  # the saved network takes unscaled positions
    return model


# %% ladder
torch.manual_seed(SEED)
X_test, y_test = data[2:]
unscaled = [score(lambda X, y: trained(X, y, 1), data, accuracy) for _ in range(3)]
scaled = [score(trained, data, accuracy) for _ in range(3)]
ladder = {
    "always miss": score(train, data, accuracy),
    "a circle, set by hand": score(by_hand, data, accuracy),
}
line = LogisticRegression().fit(X.numpy(), y.numpy())
trees = HistGradientBoostingClassifier(random_state=SEED).fit(X.numpy(), y.numpy())
line_score, trees_score = (
    m.score(X_test.numpy(), y_test.numpy()) for m in (line, trees)
)

# %% drills
rng = np.random.default_rng(SEED)
outcomes = rng.random(200_000) < 0.7
matching = np.mean(outcomes == (rng.random(200_000) < 0.7))
boards = rng.binomial(2500, 0.6, (20_000, 50)) / 2500
