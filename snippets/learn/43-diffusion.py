# %% setup
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import torch
from scipy import stats
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% two_steps
x = np.full(1_000_000, 5.0)
for _ in range(2):
    x = 0.8 * x + 0.6 * rng.normal(size=x.shape)
    print(f"mean {x.mean():.1f}, variance {x.var():.1f}")

# %% draw_jump
start, drawn = rng.integers(2, 12), rng.choice([-2, -1, 2])
jumped = round(0.6 * start + 0.8 * drawn, 1)

# %% schedule
T = 100
alpha = 1 - torch.linspace(0.001, 0.15, T, device=device)
alpha_bar = torch.cat([torch.ones(1, device=device), alpha.cumprod(dim=0)])

# %% data
train, test = train_test_split(
    load_digits().data / 16, test_size=500, random_state=SEED
)
X_train = torch.tensor(2 * train - 1, dtype=torch.float32, device=device)


# %% forward_plot
def show(rows: dict[str, np.ndarray]) -> None:
    _, axes = plt.subplots(len(rows), figsize=(6.4, 0.7 * len(rows)))
    for ax, (name, row) in zip(axes, rows.items()):
        framed = np.pad(row[:10].reshape(-1, 8, 8), ((0, 0), (0, 0), (1, 1)))
        ax.imshow(np.hstack(framed), cmap="gray_r", vmin=0, vmax=1)
        ax.set(xticks=[], yticks=[])
        ax.set_ylabel(name, rotation=0, ha="right", va="center")
    plt.show()


clean, rows = X_train[:10], {}
for t in [0, 10, 30, T]:
    a = alpha_bar[t]
    noisy = a.sqrt() * clean + (1 - a).sqrt() * torch.randn_like(clean)
    rows[f"$t = {t}$"] = (noisy.numpy(force=True) + 1) / 2
show(rows)

# %% best_guess
candidates = np.array([-1, 1])
likelihood = np.exp(-((0.6 - 0.6 * candidates) ** 2) / (2 * 0.8**2))
posterior = likelihood / likelihood.sum()
print(posterior.round(2), round(posterior @ candidates, 2))

# %% draw_undo
truth, guessed = rng.integers(2, 14), rng.choice([-2, -1, 1, 2])
seen = round(0.8 * truth + 0.6 * guessed, 1)

# %% no_signal
values = np.array([0, 0, 0, 8])
guesses = np.arange(-2, 11)
best = guesses[((guesses[:, None] - values) ** 2).mean(axis=1).argmin()]


# %% network
class Denoiser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.time = nn.Embedding(T + 1, 16)
        hidden = [nn.Linear(64 + 16, 256), nn.ReLU(), nn.Linear(256, 256), nn.ReLU()]
        self.layers = nn.Sequential(*hidden, nn.Linear(256, 64))

    def forward(self, x_t: torch.Tensor, t: torch.Tensor) -> torch.Tensor:
        return self.layers(torch.cat([x_t, self.time(t)], dim=1))


# %% train
model = Denoiser().to(device)
optimiser = torch.optim.Adam(model.parameters(), lr=0.003, fused=True)
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, 4000)
for _ in range(4000):
    x_0 = X_train[torch.randint(len(X_train), (128,))]
    t = torch.randint(1, T + 1, (128,), device=device)
    a = alpha_bar[t, None]  # shape (128, 1): one value for each image
    x_t = a.sqrt() * x_0 + (1 - a).sqrt() * torch.randn_like(x_0)
    loss = ((model(x_t, t) - x_0) ** 2).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    schedule.step()


# %% sample
@torch.no_grad()
def sample(n: int, steps: int) -> np.ndarray:
    times = np.linspace(T, 0, steps + 1).round().astype(int)
    x = torch.randn(n, 64, device=device)
    for t, s in pairwise(times):
        x_0 = model(x, torch.full((n,), t, device=device)).clamp(-1, 1)
        epsilon = (x - alpha_bar[t].sqrt() * x_0) / (1 - alpha_bar[t]).sqrt()
        x = alpha_bar[s].sqrt() * x_0 + (1 - alpha_bar[s]).sqrt() * epsilon
    return (x.numpy(force=True) + 1) / 2  # back to pixels between 0 and 1


samples = {f"steps: {steps}": sample(500, steps) for steps in [1, 5, 20]}


# %% distances
def distances(images: np.ndarray, real: np.ndarray) -> tuple[float, float]:
    """Mean distance from a sample to a real image, and from a real image to one."""
    table = np.array([np.linalg.norm(real - x, axis=1) for x in images.clip(0, 1)])
    return table.min(axis=1).mean(), table.min(axis=0).mean()


samples["Gaussian"] = rng.multivariate_normal(train.mean(axis=0), np.cov(train.T), 500)
samples["real"] = train[:500]
scores = {name: distances(images, test) for name, images in samples.items()}
sample_to_train = distances(samples["steps: 20"], train)[0]
test_to_train = distances(test, train)[0]

# %% samples_plot
show(samples)


# %% step_back
def step_back(
    x_t: np.ndarray, values: np.ndarray, a_t: float, a_s: float
) -> np.ndarray:
    """One DDIM step with the best denoiser, for data that takes these values."""
    log_weights = -((x_t[:, None] - np.sqrt(a_t) * values) ** 2) / (2 * (1 - a_t))
    weights = np.exp(log_weights - log_weights.max(axis=1, keepdims=True))
    x_0 = weights @ values / weights.sum(axis=1)
    epsilon = (x_t - np.sqrt(a_t) * x_0) / np.sqrt(1 - a_t)
    return np.sqrt(a_s) * x_0 + np.sqrt(1 - a_s) * epsilon


# %% paths_plot
levels = alpha_bar.double().numpy(force=True)
path = [stats.norm.ppf(np.linspace(0.03, 0.97, 16))]
for t in range(T, 0, -1):
    path.append(step_back(path[-1], candidates, levels[t], levels[t - 1]))
fig, ax = plt.subplots(figsize=(5.6, 3))
ax.plot(range(T, -1, -1), path, color="C0", linewidth=1)
ax.set(xlabel="step $t$", ylabel="$x_t$", xlim=(T, 0))
plt.show()

# %% check_step
from collections.abc import Callable

import numpy as np


def check_step(step_back: Callable[..., np.ndarray]) -> None:
    cases = [([0.6], [-1, 1], 0.36, 1.0), ([0.6, -2], [-1, 1], 0.36, 0.64)]
    cases += [([0.3, 1.5, -1], [0, 2, 2, 5], 0.2, 0.5), ([9, 0.4], [0, 1], 0.99, 0.995)]
    for points, values, a_t, a_s in cases:
        x_t, data = np.array(points, float), np.array(values, float)
        expected = []
        for x in x_t:
            noises = (x - a_t**0.5 * data) / (1 - a_t) ** 0.5
            logs = -(noises**2) / 2
            posterior = np.exp(logs - np.logaddexp.reduce(logs))
            expected.append(posterior @ (a_s**0.5 * data + (1 - a_s) ** 0.5 * noises))
        found = step_back(x_t, data, a_t, a_s)
        assert np.shape(found) == x_t.shape, "Return one number for each entry of x_t."
        assert np.allclose(found, expected), (
            f"For x_t = {points}, values = {values}, a_t = {a_t} and a_s = {a_s}, "
            f"expected {np.round(expected, 4)}, but got {np.round(found, 4)}."
        )
