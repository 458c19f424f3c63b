# %% setup
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)


# %% normalise
def normalise(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0) + 1e-5)


X = np.array([[1, 500], [1, 100], [7, 100], [7, 500]])
print(normalise(X).round(2))


# %% depth_plot
def sizes(normalised: bool, scale: float) -> list[float]:
    """The standard deviation of the values after each of 12 layers."""
    H, result = torch.randn(200, 64), []
    for _ in range(12):
        Z = H @ (scale * torch.randn(64, 64))
        H = torch.relu(nn.BatchNorm1d(64)(Z) if normalised else Z)
        result.append(H.std().item())
    return result


fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.1), sharey=True)
last = {}
for ax, normalised in zip(axes, (False, True)):
    for name, scale, style in [("large", 0.5, "o-"), ("small", 0.05, "s--")]:
        curve = sizes(normalised, scale)
        ax.semilogy(range(1, 13), curve, style, ms=4, label=f"{name} weights")
        last[normalised, name] = curve[-1]
    ax.set(title="Normalised" if normalised else "Plain", xlabel="layer")
    ax.set_xticks([1, 4, 8, 12])
axes[0].set_ylabel("standard deviation")
axes[1].legend(loc="lower center")
plt.show()


# %% modes
layer = nn.BatchNorm1d(1)  # a new layer is in training mode
for _ in range(200):
    layer(torch.tensor([[1.0], [1], [7], [7]]))
print("running mean:", round(layer.running_mean.item(), 2))

layer.eval()
for value in [1.0, 7.0]:
    print(value, "becomes", round(layer(torch.tensor([[value]])).item(), 2))

# %% dropout
p = 1 / 4
H = np.full((3, 8), 6)  # three examples, and eight neurons with the value 6
keep = rng.random(H.shape) >= p
print(np.where(keep, H / (1 - p), 0))

# %% both
norm = nn.BatchNorm1d(1)
network = nn.Sequential(norm, nn.Dropout(1 / 2))
batch = torch.tensor([[2.0], [2], [10], [10]])
with torch.no_grad():
    norm.weight.fill_(3)  # gamma
    norm.bias.fill_(1)  # beta
    survivor = max(network(batch)[-1].item() for _ in range(50))

    norm.running_mean.fill_(4)
    norm.running_var.fill_(4)
    evaluated = network.eval()(batch)[-1].item()

# %% draw_batch
low, gap = rng.integers(1, 9), rng.integers(2, 6)
scale, shift = rng.integers(2, 6), rng.integers(1, 8)

# %% draw_running
before, move = rng.integers(5, 30), rng.integers(1, 5)

# %% draw_survivor
n, unit = int(rng.integers(3, 6)), int(rng.integers(2, 9))
