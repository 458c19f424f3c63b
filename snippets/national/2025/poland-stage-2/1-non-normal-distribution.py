# %% setup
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

# %% pictures
URL = (
    "https://raw.githubusercontent.com/OlimpiadaAI/II-OlimpiadaAI/"
    "9d65af102cae509f243c89a7baa7f244164ea908/2_etap/rozklad_nienormalny/val.pkl"
)
HASH = "sha256:f4fa142faa8ae00c537f1cd258051f7643f650ed5d109e0885a9f782125d790a"


class ArraysOnly(pickle.Unpickler):
    """A pickle can run any code, so we let this one build arrays and nothing else."""

    def find_class(self, module: str, name: str) -> object:
        rebuild = np.zeros(0).__reduce__()[0]
        return {"_reconstruct": rebuild, "ndarray": np.ndarray, "dtype": np.dtype}[name]


with Path(pooch.retrieve(URL, HASH)).open("rb") as file:
    rows = ArraysOnly(file).load()


def columns(rows: list[dict]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    noisy, clean, label, params = (
        torch.tensor(np.array([row[key] for row in rows])).float()
        for key in ("noised", "original", "label", "params")
    )
    return noisy.flatten(1) / 255, clean.flatten(1) / 255, label, params


noisy, clean, label, _ = columns(rows[:1400])
data = (noisy, clean, label), columns(rows[1400:])  # the second is for the scorer

# %% data_plot
fig, axes = plt.subplots(2, 4, figsize=(6.4, 3.5))
for i, (top, bottom) in enumerate(axes.T):
    top.imshow(clean[i].view(28, 28), cmap="gray", vmin=0, vmax=1)
    bottom.imshow(noisy[i].view(28, 28), cmap="gray", vmin=0, vmax=1)
    top.set_title("clean")
    bottom.set_title("uniform" if label[i] else "Gaussian")
for ax in axes.flat:
    ax.axis("off")
plt.show()


# %% metric
def metric(guess: tuple[Tensor, ...], truth: tuple[Tensor, ...]) -> dict[str, float]:
    """Each is (pictures (n, 784), labels (n,), mu and sigma (n, 2))."""
    batches = (guess[0] - truth[0]).square().split(64)
    psnr = sum(-10 * float(b.mean().log10()) * len(b) for b in batches) / len(truth[0])
    accuracy = float(((guess[1] >= 0.5) == truth[1]).float().mean())
    mu, sigma = (guess[2] - truth[2])[truth[1] == 0].square().mean(dim=0).tolist()
    points = np.interp(psnr, (10, 16), (0, 25))
    points += np.interp(accuracy, (0.5, 0.95), (0, 25))
    points += sum(25 for mse in (mu, sigma) if mse < 0.005)
    found = {"psnr": psnr, "accuracy": accuracy, "mu": mu, "sigma": sigma}
    return found | {"points": round(points)}


# %% baseline
def fit(noisy: Tensor, clean: Tensor, label: Tensor) -> Callable:
    """Return a model that maps noisy pictures to the three answers."""
    return lambda x: (torch.rand_like(x), torch.rand(len(x)), torch.randn(len(x), 2))


# %% scorer
from collections.abc import Callable

import torch


def ask(model: Callable, x: torch.Tensor) -> list[torch.Tensor]:
    with torch.no_grad():
        guess = [torch.as_tensor(part).cpu() for part in model(x.clone())]
    shapes = [tuple(part.shape) for part in guess]
    wanted = [(len(x), 784), (len(x),), (len(x), 2)]
    assert shapes == wanted, f"expected the shapes {wanted}, got {shapes}"
    assert all(part.isfinite().all() for part in guess), "an answer is NaN or infinite"
    assert 0 <= guess[1].min() <= guess[1].max() <= 1, "a probability is outside 0 to 1"
    return guess


def score(fit: Callable, data: tuple, metric: Callable) -> float:
    training, (x, *truth) = data
    return metric(ask(fit(*(part.clone() for part in training)), x), truth)["points"]


# %% estimates
def from_differences(noisy: Tensor, clean: Tensor) -> Tensor:
    noise = noisy - clean
    return torch.stack([noise.mean(dim=1), noise.std(dim=1)], dim=1)


def background_quantiles(noisy: Tensor, clean: Tensor, shares: list[float]) -> Tensor:
    background = noisy.where(clean == 0, torch.nan)
    return background.nanquantile(torch.tensor(shares), dim=1)


def from_quantiles(noisy: Tensor, clean: Tensor) -> Tensor:
    middle, upper = background_quantiles(noisy, clean, [0.5, 0.84])
    return torch.stack([middle, upper - middle], dim=1)


# %% check_estimates
true_params = columns(rows[:1400])[3]  # for this check only, and never for training
errors = {
    method.__name__: (method(noisy, clean) - true_params)[label == 0]
    for method in (from_differences, from_quantiles)
}
bias = {name: error.mean(dim=0).tolist() for name, error in errors.items()}
worst = {
    name: error.square().mean(dim=0).max().item() for name, error in errors.items()
}
spread = true_params[label == 0].var(dim=0).tolist()
low = background_quantiles(noisy, clean, [0.0])[0, label == 1]


# %% network
def mlp(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        *(nn.Linear(inputs, hidden), nn.ReLU()),
        *(nn.Linear(hidden, hidden), nn.ReLU()),
        nn.Linear(hidden, outputs),
    )


class Network(nn.Module):
    def __init__(self, sort: bool) -> None:
        super().__init__()
        self.sort = sort
        self.denoiser = mlp(784, 192, 784)
        self.describer = mlp(784, 64, 3)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        pixels = x.sort(dim=1).values if self.sort else x
        noise = self.describer(pixels - 0.5)
        picture = self.denoiser(x - x.mean(dim=1, keepdim=True))
        return picture, noise[:, 0].sigmoid(), noise[:, 1:] / 10


# %% train
def train(sort: bool, batch: Callable, steps: int = 800) -> nn.Module:
    model = Network(sort)
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.003, total_steps=steps)
    for _ in range(steps):
        noisy, clean, label, params = batch()
        picture, p, estimate = model(noisy)
        loss = F.mse_loss(picture, clean) + F.binary_cross_entropy(p, label)
        loss += 100 * F.mse_loss(estimate[label == 0], params[label == 0])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return model


def stored(*columns: Tensor) -> Callable:
    """Return a function that draws 64 of the given rows."""

    def batch() -> list[Tensor]:
        i = torch.randint(len(columns[0]), (64,))
        return [column[i] for column in columns]

    return batch


# %% first_try
torch.manual_seed(SEED)
pairs = stored(noisy, clean, label, from_quantiles(noisy, clean))
first = train(False, pairs)

# %% sorted_plot
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.plot(clean[4].sort().values, ":", color="gray", label="clean")
ax.plot(noisy[4].sort().values, label="Gaussian noise")
ax.plot(noisy[3].sort().values, "--", label="uniform noise")
ax.set(xlabel="place in the sorted list", ylabel="pixel value")
ax.legend()
plt.show()


# %% fresh
def fresh(noisy: Tensor, clean: Tensor, label: Tensor) -> Callable:
    """Return a function that puts new noise on 64 clean pictures."""
    ends = background_quantiles(noisy, clean, [0.0, 1.0]).T
    noises = stored(label, from_quantiles(noisy, clean), ends)
    pictures = stored(clean)

    def batch() -> list[Tensor]:
        (picture,), (kind, params, ends) = pictures(), noises()
        gaussian = params[:, :1] + params[:, 1:] * torch.randn_like(picture)
        uniform = ends[:, :1].lerp(ends[:, 1:], torch.rand_like(picture))
        x = picture + torch.where(kind[:, None] == 1, uniform, gaussian)
        return [(255 * x.clamp(0, 1)).round() / 255, picture, kind, params]

    return batch


# %% ladder
models = {
    "random answers": fit(noisy, clean, label),
    "pixels in place": first,
    "sorted pixels": train(True, pairs),
    "sorted pixels, new noise": train(True, fresh(noisy, clean, label)),
}
x_test, *truth = data[1]
guesses = {name: ask(model, x_test) for name, model in models.items()}
table = pd.DataFrame({name: metric(g, truth) for name, g in guesses.items()}).T
ladder = table["points"].to_dict()
start, plain, ordered, final = (row for _, row in table.iterrows())

recalled = (ask(first, noisy)[1].round() == label).float().mean().item()

# %% result_plot
shown = {
    "noisy": x_test,
    "denoised": guesses["sorted pixels, new noise"][0],
    "clean": truth[0],
}
fig, axes = plt.subplots(2, 3, figsize=(5.4, 3.7))
for column, (title, pictures) in zip(axes.T, shown.items(), strict=True):
    column[0].set_title(title)
    for ax, picture in zip(column, pictures[:2], strict=True):
        ax.imshow(picture.view(28, 28), cmap="gray", vmin=0, vmax=1)
        ax.axis("off")
plt.show()

# %% psnr_drill
needed_mse = 10 ** (-16 / 10)
halved = 10 * np.log10(2)

# %% clip_drill
draws = np.random.default_rng(SEED).normal(0, 0.2, 1_000_000).clip(0, 1)
