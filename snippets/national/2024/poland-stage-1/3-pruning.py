# %% setup
import copy
import pickle
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from torch import Tensor, nn
from torch.nn import functional as F

SEED = 0
torch.manual_seed(SEED)

# %% table
FOLDER = (
    "https://raw.githubusercontent.com/OlimpiadaAI/I-OlimpiadaAI/"
    "a3ab803ce131ec351f6c91169db61ca859f83d93/first_stage/pruning/valid_data/"
)
HASHES = {
    "X_valid.npy": "87cb9ce3d2c8fb8d277191e9266efd5baa788483a5a1c7752837a757d1812ed6",
    "y_valid.npy": "3b5843afbc4254c685857d6c02d1e01fe7b91747a57a7aa3e68ac43817e23062",
}
inputs, targets = (
    torch.tensor(np.load(pooch.retrieve(FOLDER + name, f"sha256:{digest}"))).float()
    for name, digest in HASHES.items()
)
X, y = inputs[:1500], targets[:1500]


def trained_network(X: Tensor, y: Tensor) -> nn.Sequential:
    """Train with the organisers' settings."""
    model = nn.Sequential(nn.Linear(128, 1024), nn.Sigmoid(), nn.Linear(1024, 10))
    for layer in model[::2]:
        nn.init.xavier_normal_(layer.weight)
        nn.init.constant_(layer.bias, 0.01)
    optimiser = torch.optim.SGD(model.parameters(), 0.01, 0.95, weight_decay=0.001)
    for _ in range(100):
        for rows in torch.randperm(len(X)).split(128):
            optimiser.zero_grad()
            F.mse_loss(model(X[rows]), y[rows]).backward()
            optimiser.step()
    return model


dense = trained_network(X, y)
data = (dense, X, y, inputs[1500:], targets[1500:])  # the last two are for the scorer

# %% data_plot
fig, axes = plt.subplots(1, 2, figsize=(6.4, 2.8), sharey=True)
axes[0].hist(X[:, 0], bins=30)
axes[1].hist(y[:, 0], bins=30)
axes[0].set(xlabel="first input", ylabel="rows")
axes[1].set(xlabel="first target")
plt.show()


# %% metric
def metric(model: nn.Module, X: Tensor, y: Tensor) -> dict[str, float]:
    numbers = nn.utils.parameters_to_vector(model.parameters())
    kept = int(numbers.count_nonzero())
    mse = F.mse_loss(model(X), y).item()
    score = ((1 - kept / len(numbers)) * max(0, 1 - mse / 1000)) ** 1.5
    points = float(np.interp(score, (0.085, 0.95), (0, 1.5)))
    return {"kept": kept, "mse": mse, "score": score, "points": points}


# %% baseline
def prune(model: nn.Sequential, X: Tensor, y: Tensor) -> nn.Sequential:
    """Return the network with many of its parameters set to 0."""
    model[0].weight.data[:, :2] = 0
    return model


# %% scorer
import copy
from collections.abc import Callable

from torch import nn


def measure(prune: Callable, data: tuple, metric: Callable) -> dict[str, float]:
    dense, X, y, X_test, y_test = data
    model = prune(copy.deepcopy(dense), X.clone(), y.clone())
    assert isinstance(model, nn.Module), "return the network"
    assert str(model) == str(dense), f"the layers must stay as they are: {dense}"
    assert all(p.isfinite().all() for p in model.parameters()), "a weight is not finite"
    return metric(model.cpu(), X_test, y_test)


def score(prune: Callable, data: tuple, metric: Callable) -> float:
    return measure(prune, data, metric)["score"]


# %% submission
def hand_in(prune: Callable, data: tuple) -> None:
    dense, X, y = data[:3]
    model = prune(copy.deepcopy(dense), X.clone(), y.clone())
    weights = {f"layers.{name}": p.cpu() for name, p in model.state_dict().items()}
    path = Path("model_parameters.pkl")
    path.write_bytes(pickle.dumps(weights))
    saved = pickle.loads(path.read_bytes())  # safe, since we have just written it
    for name, p in dense.state_dict().items():
        assert saved[f"layers.{name}"].shape == p.shape, f"{name} has the wrong shape"
        assert saved[f"layers.{name}"].isfinite().all(), f"{name} is not finite"


# %% magnitude
@torch.no_grad()
def by_magnitude(model: nn.Sequential) -> nn.Sequential:
    for layer, share in ((model[0], 0.9), (model[2], 0.2)):
        size = layer.weight.abs()
        layer.weight[size < size.quantile(share)] = 0
    return model


def retrain(model: nn.Sequential, X: Tensor, y: Tensor) -> nn.Sequential:
    zeros = [p == 0 for p in model.parameters()]
    optimiser = torch.optim.Adam(model.parameters(), lr=0.03)
    for rows in torch.randint(len(X), (600, 128)):
        optimiser.zero_grad()
        F.mse_loss(model(X[rows]), y[rows]).backward()
        for p, is_zero in zip(model.parameters(), zeros, strict=True):
            p.grad[is_zero] = 0  # or the pruned weights would grow back
        optimiser.step()
    return model


# %% linear
def least_squares(X: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """Return W and b, with y close to X @ W + b."""
    ones = torch.ones(len(X), 1)
    solution = torch.linalg.lstsq(torch.cat([X, ones], dim=1), y).solution
    return solution[:-1], solution[-1]


W, b = least_squares(X[:1200], y[:1200])
linear_mse = F.mse_loss(X[1200:] @ W + b, y[1200:]).item()
importance = W.norm(dim=1)  # one number for each input

# %% importance_plot
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.semilogy(importance, "o", markersize=4)
ax.set(xlabel="input", ylabel="length of its row of $W$")
plt.show()


# %% inputs
def useful_inputs(X: Tensor, y: Tensor) -> Tensor:
    return least_squares(X, y)[0].norm(dim=1).topk(10).indices


def by_inputs(model: nn.Sequential, X: Tensor, y: Tensor) -> nn.Sequential:
    useless = ~torch.isin(torch.arange(128), useful_inputs(X, y))
    model[0].weight.data[:, useless] = 0
    return retrain(model, X, y)


# %% sigmoid_plot
z = torch.linspace(-4, 4, 200)
fig, ax = plt.subplots(figsize=(6, 3))
ax.plot(z, z.sigmoid(), label=r"$\sigma(z)$")
ax.plot(z, 1 / 2 + z / 4, "--", label="$1/2 + z/4$")
ax.set(xlabel="$z$", ylabel="output of the unit", ylim=(-0.1, 1.1))
ax.legend()
plt.show()


# %% final
@torch.no_grad()
def by_hand(model: nn.Sequential, X: Tensor, y: Tensor, c: float = 0.01) -> nn.Module:
    useful = useful_inputs(X, y)
    W, b = least_squares(X[:, useful], y)  # (10, 10) and (10,)
    for p in model.parameters():
        p.zero_()
    model[0].weight[range(10), useful] = c
    model[2].weight[:, :10] = 4 / c * W.T
    model[2].bias[:] = b - 2 / c * W.sum(dim=0)
    return model


# %% choose_c
def mse_with(c: float) -> float:
    model = by_hand(copy.deepcopy(dense), X[:1200], y[:1200], c)
    return metric(model, X[1200:], y[1200:])["mse"]


by_c = {c: mse_with(c) for c in (1, 0.1, 0.01, 1e-6)}

# %% ladder
methods = {
    "the starter": prune,
    "large weights, retrained": lambda m, X, y: retrain(by_magnitude(m), X, y),
    "ten inputs, retrained": by_inputs,
    "ten units set by hand": by_hand,
}
table = pd.DataFrame({name: measure(m, data, metric) for name, m in methods.items()}).T
ladder = table["score"].drop("large weights, retrained").to_dict()
start, large, narrow, final = (row for _, row in table.iterrows())
total = sum(p.numel() for p in dense.parameters())

# %% trade_drill
errors = np.arange(0, 1000, 0.01)
break_even = errors[0.95 * (1 - errors / 1000) >= 0.9 * (1 - 20 / 1000)].max()

# %% relu_drill
x = torch.linspace(-5, 5, 101)
two_units = torch.allclose(x.relu() - (-x).relu(), x)
one_unit = torch.allclose((x + 10).relu() - 10, x, atol=1e-5)
