# %% setup
import hashlib
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% download
NAME = "Sign-Language-Digits-Dataset"
COMMIT = "4b09433ef9d5c60602e8805bb54b8aa2428527f8"
SHA256 = "0200f3e507faeea6d63bab938c3ea1e5ed84be13acca429473b3bd43d10b0b9f"
URL = f"https://github.com/ardamavi/{NAME}/archive/{COMMIT}.zip"
unzip = pooch.Unzip(members=[f"{NAME}-{COMMIT}/Dataset"])
files = [Path(file) for file in sorted(pooch.retrieve(URL, None, processor=unzip))]
assert hashlib.sha256(b"".join(f.read_bytes() for f in files)).hexdigest() == SHA256

pixels = np.stack([Image.open(file).resize((32, 32)) for file in files])
X = torch.tensor(pixels).permute(0, 3, 1, 2) / 255
y = torch.tensor([int(file.parent.name) for file in files])
number = torch.tensor([int(file.stem[4:]) for file in files])
in_train, in_valid = number < 5091, (number >= 5091) & (number < 5517)
X = (X - X[in_train].mean()) / X[in_train].std()
loader = DataLoader(TensorDataset(X[in_train], y[in_train]), 32, shuffle=True)


def make_cnn() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(3, 8, kernel_size=3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(8, 16, kernel_size=3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(16 * 8 * 8, 10),
    ).to(device)


def validation_accuracy(model: nn.Module) -> float:
    model.eval()
    with torch.no_grad():
        predicted = model(X[in_valid].to(device)).argmax(dim=1).cpu()
    return (predicted == y[in_valid]).float().mean().item()


# %% momentum
def descend(beta: float, eta: float = 0.018) -> np.ndarray:
    """Take 60 steps down the valley, and return all the points visited."""
    w, v = np.array([10.0, 1.0]), np.zeros(2)
    path = [w]
    for _ in range(60):
        g = np.array([1, 100]) * w
        v = beta * v + g
        w = w - eta * v
        path.append(w)
    return np.array(path)


plain, rolling = descend(beta=0), descend(beta=0.7)
print(plain[-1, 0].round(2), rolling[-1, 0].round(2))

# %% valley_plot
w1, w2 = np.meshgrid(np.linspace(-1, 11, 80), np.linspace(-1.3, 1.3, 80))
fig, axes = plt.subplots(2, 1, figsize=(6, 3.8), sharex=True)
for ax, path, title in zip(axes, (plain, rolling), ("Plain", "With momentum")):
    ax.contour(w1, w2, w1**2 + 100 * w2**2, [4, 25, 64], colors="gray", linewidths=0.6)
    ax.plot(*path.T, ".-", lw=0.8)
    ax.plot(0, 0, "*", color="C1", ms=11)
    ax.set(title=title, ylabel="$w_2$")
axes[1].set_xlabel("$w_1$")
plt.show()


# %% by_torch
def after(gradients: list[float], kind: type, start: float, **options: float) -> float:
    """Where PyTorch's optimiser takes one weight, if it is given these gradients."""
    w = torch.tensor(float(start), dtype=torch.float64)
    optimiser = kind([w], **options)
    for g in gradients:
        w.grad = torch.full_like(w, float(g))
        optimiser.step()
    return w.item()


def rate_after(t: int, T: int, top: float) -> float:
    optimiser = torch.optim.SGD([torch.zeros(1)], lr=top)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, T)
    for _ in range(t):
        optimiser.step()
        schedule.step()
    return schedule.get_last_lr()[0]


# %% draw_momentum
start, g1, g2 = rng.integers(10, 30), 2 * rng.integers(1, 5), rng.integers(1, 6)

# %% average
beta = 0.9
m = 0
for t, g in enumerate([10, 10, 10, 20], start=1):
    m = beta * m + (1 - beta) * g
    print(round(m, 2), round(m / (1 - beta**t), 2))

# %% draw_adam
start, g = int(rng.integers(2, 20)), int(rng.choice([-300, -40, -6, 8, 50, 200]))


# %% fit
def fit(model: nn.Module, optimiser: torch.optim.Optimizer, epochs: int) -> list[float]:
    """Train with a cosine schedule. Return the validation accuracy of each epoch."""
    T = epochs * len(loader)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, T)
    scores = []
    for _ in range(epochs):
        model.train()
        for images, labels in loader:
            optimiser.zero_grad()
            logits = model(images.to(device))
            nn.functional.cross_entropy(logits, labels.to(device)).backward()
            optimiser.step()
            schedule.step()  # set the learning rate for the next step
        scores.append(validation_accuracy(model))
    return scores


a, b, c = make_cnn(), make_cnn(), make_cnn()
curves = {
    "SGD": fit(a, torch.optim.SGD(a.parameters(), lr=0.01), 6),
    "momentum": fit(b, torch.optim.SGD(b.parameters(), lr=0.01, momentum=0.9), 6),
    "Adam": fit(c, torch.optim.Adam(c.parameters(), lr=0.003), 6),
}

# %% race_plot
fig, ax = plt.subplots(figsize=(5.6, 3))
for (name, scores), style in zip(curves.items(), ("o-", "s--", "^:")):
    ax.plot(range(1, 7), scores, style, label=name)
ax.set(xlabel="epoch", ylabel="validation accuracy", ylim=(0, 1))
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% schedule_plot
steps = np.arange(300)
rates = {
    "constant": np.full(300, 0.2),
    "cosine": 0.1 * (1 + np.cos(np.pi * steps / 300)),
}
fig, (left, right) = plt.subplots(1, 2, figsize=(6.8, 2.8))
last = {}
for (name, etas), style in zip(rates.items(), ("-", "--")):
    w, losses = np.full(100, 3.0), []
    for eta in etas:
        w = w - eta * (w + rng.normal(size=100))
        losses.append(w @ w / 2)
    last[name] = losses[-1]
    left.plot(etas, style, label=name)
    right.semilogy(losses, style)
left.set(xlabel="step", ylabel="learning rate")
left.legend(loc="lower left")
right.set(xlabel="step", ylabel="loss")
plt.show()

# %% draw_cosine
top, third = int(rng.integers(1, 10)) / 25, int(rng.integers(2, 9)) * 50
thirds = int(rng.integers(1, 3))
cosine = 0.5 if thirds == 1 else -0.5

# %% sizes
d, mean_square = 200, {}
for c in (1, 2, 4):
    H = rng.normal(size=(100, d))
    for _ in range(20):
        H = np.maximum(H @ rng.normal(0, np.sqrt(c / d), (d, d)), 0)
    mean_square[c] = np.mean(H**2)


# %% deep
def make_deep(he: bool) -> nn.Module:
    layers = [nn.Flatten()]
    for d in [3 * 32 * 32] + [64] * 9:
        linear = nn.Linear(d, 64)
        if he:
            nn.init.kaiming_normal_(linear.weight, nonlinearity="relu")
            nn.init.zeros_(linear.bias)
        layers += [linear, nn.ReLU()]
    return nn.Sequential(*layers, nn.Linear(64, 10)).to(device)


final = {}
for he in (False, True):
    model = make_deep(he)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.005, momentum=0.9)
    final[he] = fit(model, optimiser, 15)[-1]

# %% draw_he
K, root = int(rng.choice([2, 4, 5])), int(rng.integers(1, 7))
channels = 2 * root**2


# %% adam
def adam(w: np.ndarray, G: np.ndarray, top: float, eps: float) -> np.ndarray:
    """Return the weights after one step of Adam for each row of G."""
    T = len(G)
    m, s = np.zeros(w.shape), np.zeros(w.shape)
    for t, g in enumerate(G, start=1):
        eta = top * (1 + np.cos(np.pi * (t - 1) / T)) / 2
        m = 0.9 * m + 0.1 * g
        s = 0.999 * s + 0.001 * g**2
        m_hat, s_hat = m / (1 - 0.9**t), s / (1 - 0.999**t)
        w = w - eta * m_hat / (np.sqrt(s_hat) + eps)
    return w


# %% check_adam
from collections.abc import Callable

import numpy as np


def check_adam(adam: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for T, d, top, eps in [(1, 1, 0.1, 1e-8), (2, 2, 1, 1e-8), (30, 4, 0.3, 0.5)]:
        w, G = rng.normal(size=d).round(1), rng.normal(size=(T, d)).round(2)
        expected = w.copy()
        for t in range(T):
            ages = np.arange(t, -1, -1)
            mean = np.average(G[: t + 1], axis=0, weights=0.9**ages)
            square = np.average(G[: t + 1] ** 2, axis=0, weights=0.999**ages)
            expected -= (
                top * np.cos(np.pi * t / T / 2) ** 2 * mean / (square**0.5 + eps)
            )
        found = adam(w.copy(), G.copy(), top, eps)
        np.testing.assert_allclose(found, expected, atol=1e-8, strict=True)


# %% adam_test
start, G = rng.normal(size=3), rng.normal(size=(10, 3))
w = torch.tensor(start)
optimiser = torch.optim.Adam([w], lr=0.1, eps=1e-8)
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(G))
for g in G:
    w.grad = torch.tensor(g)
    optimiser.step()
    schedule.step()
same = np.allclose(w.numpy(), adam(start, G, 0.1, 1e-8))
