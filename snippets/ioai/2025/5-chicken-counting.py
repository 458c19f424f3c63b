# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from scipy import ndimage
from torch import nn

SEED = 0


# %% photos
def photo(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return a grey photo of shape (48, 64) and its density map, of shape (12, 16)."""
    r, c = np.ogrid[:48, :64]
    ground = ndimage.gaussian_filter(rng.normal(size=(48, 64)), 2)
    image, density = 0.35 + 0.6 * ground, np.zeros((48, 64))
    for _ in range(rng.integers(3)):  # pale feeding troughs
        top, left = rng.integers((46, 50))
        image[top : top + 2, left : left + rng.integers(6, 15)] = 0.8
    flocks = rng.uniform((6, 6), (42, 58), (3, 2))
    for _ in range(round(np.exp(rng.uniform(np.log(4), np.log(40))))):
        spot = rng.normal(flocks[rng.integers(3)], 8)
        y, x = spot % (48, 64)
        size = 1.2 + 1.6 * y / 48  # birds near the camera look larger
        d = np.hypot(r - y, (c - x) / rng.uniform(1, 1.5)) / size
        cover = np.clip((1 - d) * size + 0.5, 0, 1)
        image += cover * (rng.uniform(0.6, 1) - 0.2 * d**2 - image)
        bump = np.exp(-((r - y) ** 2 + (c - x) ** 2) / 8)
        density += bump / bump.sum()
    image = rng.uniform(0.7, 1) * image + rng.normal(0, 0.04, image.shape)
    return image.clip(0, 1), density.reshape(12, 4, 16, 4).sum(axis=(1, 3))


def make_data(seed: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(seed)
    X, D = map(np.float32, zip(*[photo(rng) for _ in range(300)]))
    return X[:100], D[:100], X[100:], D[100:]


data = make_data(3 * SEED)
X, D = data[:2]  # the other two are the test set, which is for the scorer

# %% baseline
SCALE = 10  # the network learns the density times this


def conv(a: int, b: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(a, b, 3, padding=1), nn.BatchNorm2d(b), nn.ReLU())


def shallow() -> nn.Module:
    return nn.Conv2d(16, 1, 3, padding=1)


def cell_l1(guess: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    return (guess - target).abs().mean()


def fit(decoder: Callable, loss: Callable, X: np.ndarray, D: np.ndarray) -> Callable:
    """Train a network. Return a function from photos to density maps."""
    torch.manual_seed(0)
    extractor = [conv(1, 8), nn.MaxPool2d(2), conv(8, 16), nn.MaxPool2d(2)]
    net = nn.Sequential(*extractor, decoder(), nn.ReLU())
    net = net.to(memory_format=torch.channels_last)
    centre, spread, steps = X.mean(), X.std(), 400
    inputs, targets = torch.tensor((X - centre) / spread), torch.tensor(SCALE * D)
    adam = torch.optim.Adam(net.parameters())
    rate = torch.optim.lr_scheduler.OneCycleLR(adam, 0.01, total_steps=steps)
    for batch in torch.randint(len(X), (steps, 4)):
        adam.zero_grad()
        loss(net(inputs[batch, None])[:, 0], targets[batch]).backward()
        adam.step()
        rate.step()
    net.eval().requires_grad_(False)

    def model(new: np.ndarray) -> np.ndarray:
        out = net(torch.tensor((new - centre) / spread)[:, None])[:, 0]
        return out.numpy() / SCALE

    return model


def predict(X: np.ndarray, D: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Learn from the photos X and their maps D. Return a map for each test photo."""
    return fit(shallow, cell_l1, X, D)(X_test)


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    y_hat, y = guess.sum(axis=(1, 2)), truth.sum(axis=(1, 2))
    return float(np.exp(-np.mean(np.abs(y - y_hat) / y)))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable[..., np.ndarray], data: tuple, metric: Callable) -> float:
    X, D, X_test, truth = data
    guess = np.asarray(predict(X, D, X_test))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert np.isfinite(guess).all(), "a cell is NaN or infinite"
    assert (guess >= 0).all(), "a cell is negative, so the score would be 0"
    return metric(guess, truth)


# %% train_plot
fig, axes = plt.subplots(2, 3, figsize=(7, 4))
for row, (above, below) in enumerate(axes.T):
    above.imshow(X[row], cmap="gray", vmin=0, vmax=1)
    below.imshow(D[row], cmap="magma")
    above.set(title=f"Photo {row}", xticks=[], yticks=[])
    below.set(title=f"Its map, sum {D[row].sum():.0f}", xticks=[], yticks=[])
plt.show()


# %% submission
def write_submission(predict: Callable, data: tuple) -> None:
    """Our first 100 test photos stand for set A, and the other 100 for set B."""
    maps = np.asarray(predict(*data[:3]))[:, None]  # the grader needs a channel axis
    np.savez("submission.npz", pred_a=maps[:100], pred_b=maps[100:])
    with np.load("submission.npz") as saved:
        for name, array in saved.items():
            assert array.shape == (100, 1, 12, 16), f"{name} has shape {array.shape}"
            assert np.isfinite(array).all(), f"{name} has a NaN or infinite cell"
            assert (array >= 0).all(), f"{name} has a negative cell"


# %% factor
def best_factor(y_hat: np.ndarray, y: np.ndarray) -> float:
    """Return the c for which c * y_hat has the least mean relative error."""
    ratios = np.sort(y / np.maximum(y_hat, 1e-9))
    weights = np.cumsum(1 / ratios)
    return ratios[np.searchsorted(weights, weights[-1] / 2)]


# %% u_net
class UNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = conv(16, 16)
        self.coarse = nn.Sequential(
            nn.MaxPool2d(2), conv(16, 16), nn.Upsample(scale_factor=2)
        )
        self.join = nn.Sequential(conv(32, 16), nn.Conv2d(16, 1, 1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        fine = self.fine(x)  # (B, 16, 12, 16)
        return self.join(torch.cat([fine, self.coarse(fine)], dim=1))


# %% count_only
def count_loss(guess: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    y_hat, y = guess.sum(dim=(1, 2)), target.sum(dim=(1, 2))
    return ((y_hat - y).abs() / y).mean()


# %% final
def total(maps: np.ndarray) -> np.ndarray:
    return maps.sum(axis=(1, 2))


def calibrated(model: Callable, X: np.ndarray, D: np.ndarray) -> Callable:
    c = best_factor(total(model(X)), total(D))
    return lambda new: c * model(new)


def final(X: np.ndarray, D: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    return calibrated(fit(UNet, cell_l1, X, D), X, D)(X_test)


# %% ladder
def flat(counts: np.ndarray) -> np.ndarray:
    return np.ones((len(counts), 12, 16)) * counts[:, None, None] / (12 * 16)


def blob_counter(X: np.ndarray, D: np.ndarray) -> Callable:
    """Count bright patches. The training photos choose the level and the factor."""

    def at(level: float) -> Callable:
        def count(image: np.ndarray) -> int:
            smooth = ndimage.gaussian_filter(image, 0.7)
            return ndimage.label(smooth > level * np.median(image))[1]

        return calibrated(lambda new: flat(np.array([*map(count, new)])), X, D)

    return max(map(at, np.arange(1.3, 2.2, 0.1)), key=lambda m: metric(m(X), D))


def experiment(data: tuple) -> dict[str, np.ndarray]:
    X, D, X_test, _ = data
    u_net = fit(UNet, cell_l1, X, D)
    models = {
        "best constant": calibrated(lambda new: flat(np.ones(len(new))), X, D),
        "bright patches": blob_counter(X, D),
        "baseline": fit(shallow, cell_l1, X, D),
        "U-Net, counts only": fit(UNet, count_loss, X, D),
        "U-Net": u_net,
        "U-Net, calibrated": calibrated(u_net, X, D),
    }
    return {name: model(X_test) for name, model in models.items()}


sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
runs = [experiment(d) for d in sets]
scores = pd.DataFrame(
    {name: metric(guess, d[3]) for name, guess in run.items()}
    for d, run in zip(sets, runs)
)
mean = scores.mean()
RUNGS = ["best constant", "baseline", "U-Net", "U-Net, calibrated"]
ladder = scores.iloc[0][RUNGS].to_dict()

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.barh(mean.index, mean, color="C0", alpha=0.6)
for row, name in enumerate(scores):
    ax.plot(scores[name], [row] * len(scores), "k|")
ax.set(xlabel="test score", xlim=(0, 1))
ax.invert_yaxis()
plt.show()

# %% bias_plot
true_counts = np.concatenate([total(d[3]) for d in sets])
found = {}
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.6), sharex=True, sharey=True)
for ax, name in zip(axes, ["U-Net", "U-Net, calibrated"], strict=True):
    counts = np.concatenate([total(run[name]) for run in runs])
    found[name] = counts / true_counts
    ax.scatter(true_counts, counts, s=6, alpha=0.5, rasterized=True)
    ax.axline((0, 0), slope=1, color="k", lw=1)
    ax.set(title=name, xlabel="true count")
axes[0].set_ylabel("predicted count")
plt.show()

# %% photo_plot
rng = np.random.default_rng(1)  # a fixed illustration
image, density = next(p for p in (photo(rng) for _ in range(99)) if p[1].sum() > 22)
fig, axes = plt.subplots(1, 2, figsize=(7, 2.8))
axes[0].imshow(image, cmap="gray", vmin=0, vmax=1)
fig.colorbar(axes[1].imshow(density, cmap="magma"), label="birds per cell", shrink=0.8)
for ax, title in zip(axes, ["Photo", f"Density map, sum {density.sum():.0f}"]):
    ax.set(title=title, xticks=[], yticks=[])
plt.show()

# %% by_hand
hand_score = metric(flat(np.array([8, 44])), flat(np.array([10, 40])))
empty_score = metric(0 * D, D)

# %% tests
rng = np.random.default_rng(SEED)
y, y_hat = rng.uniform(4, 40, (2, 50))
factors = np.r_[best_factor(y_hat, y), np.linspace(0, 5, 5001)]
errors = np.mean(np.abs(factors[:, None] * y_hat - y) / y, axis=1)

outcomes, guesses = np.repeat([0, 1], [7, 3])[:, None], np.linspace(0, 1, 101)
best_l1 = guesses[np.abs(outcomes - guesses).mean(axis=0).argmin()]
best_l2 = guesses[((outcomes - guesses) ** 2).mean(axis=0).argmin()]

# %% constant_drill
flocks = np.array([5, 10, 45])
best_constant = best_factor(np.ones(3), flocks)
by_search = min(range(50), key=lambda c: np.mean(np.abs(c - flocks) / flocks))
