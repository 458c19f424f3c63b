# %% setup
import json
import tarfile
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

SEED = 0

# %% video
FOLDER = (
    "https://raw.githubusercontent.com/OlimpiadaAI/II-OlimpiadaAI/"
    "9d65af102cae509f243c89a7baa7f244164ea908/3_etap/1_inpainting/"
)
HASHES = {
    "train": "66f4dd6e454ae9e14f9bd83a022333026091a31041f968843b6d40f108862fe5",
    "val": "5ef7ea214fdf8f503c5e45e1b36ec106f1dfe8f8fe647928b4dd54618232a1f5",
}


def load(part: str) -> tuple[Tensor, Tensor, list[tuple[int, int]]]:
    """Return the frames, their numbers, and the top left corner of each square."""
    path = pooch.retrieve(f"{FOLDER}{part}.tar.gz", f"sha256:{HASHES[part]}")
    frames, times, corners = [], [], []
    with tarfile.open(path) as tar:
        squares = json.load(tar.extractfile("./rectangles.json"))
        for name, square in sorted(squares.items()):
            image = Image.open(tar.extractfile(f"./images/{name}"))
            mask = Image.open(tar.extractfile(f"./masks/{name[:5]}.png"))
            frames.append(np.dstack([image, mask.convert("L")]))
            times.append(float(name[:5]))
            corners.append((square["x1"], square["y1"]))
    return torch.tensor(np.array(frames)) / 255, torch.tensor(times), corners


def square_at(x: int, y: int, t: float) -> Tensor:
    """Return the 4096 rows (x, y, t) of a square, line by line."""
    ys, xs = torch.meshgrid(torch.arange(64.0), torch.arange(64.0), indexing="ij")
    return torch.stack([x + xs, y + ys, t + 0 * xs], dim=-1).reshape(-1, 3)


def questions(frames: Tensor, times: Tensor, corners: list) -> tuple[Tensor, Tensor]:
    """Return the points of each frame's square, and their true values."""
    points = [square_at(x, y, t) for (x, y), t in zip(corners, times, strict=True)]
    truth = [
        f[y : y + 64, x : x + 64] for (x, y), f in zip(corners, frames, strict=True)
    ]
    return torch.stack(points), torch.stack(truth).flatten(1, 2)


frames, times, _ = load("train")
data = (frames, times, *questions(*load("val")))  # the last two are for the scorer

# %% data_plot
fig, axes = plt.subplots(2, 3, figsize=(6.4, 4.4))
for (top, bottom), i in zip(axes.T, (8, 37, 38), strict=True):
    top.imshow(frames[i, :, :, :3])
    top.set_title(f"frame {times[i]:.0f}")
    bottom.imshow(frames[i, :, :, 3], cmap="gray")
for ax in axes.flat:
    ax.axis("off")
plt.show()


# %% metric
def metric(guess: Tensor, truth: Tensor) -> dict[str, float]:
    """Both have shape (squares, pixels, 4): red, green, blue and the mask."""
    mse = (guess[..., :3] - truth[..., :3]).square().mean(dim=(1, 2))
    psnr = float(-10 * mse.log10().mean())
    accuracy = float(((guess[..., 3] > 0.5) == truth[..., 3]).float().mean())
    points = np.interp(psnr, (15.5, 23.5), (0, 70))
    points += np.interp(accuracy, (0.83, 0.98), (0, 30))
    return {"psnr": psnr, "accuracy": accuracy, "points": round(points)}


# %% baseline
def fit(frames: Tensor, times: Tensor) -> Callable[[Tensor], Tensor]:
    """Return a model that maps points (n, 3) to colours and masks (n, 4)."""
    return lambda points: torch.tensor([1.0, 0, 1, 0]).expand(len(points), 4)


# %% scorer
from collections.abc import Callable

import torch


def ask(model: Callable, points: torch.Tensor) -> torch.Tensor:
    with torch.no_grad():
        answers = [torch.as_tensor(model(square.clone())).cpu() for square in points]
    for answer in answers:
        assert answer.shape == (4096, 4), f"expected (4096, 4), got {answer.shape}"
        assert answer.isfinite().all(), "the answer holds NaN or infinity"
    return torch.stack(answers)


def score(fit: Callable, data: tuple, metric: Callable) -> float:
    frames, times, points, truth = data
    return metric(ask(fit(frames.clone(), times.clone()), points), truth)["points"]


# %% train
def train(
    model: nn.Module, loss_of_batch: Callable, steps: int, lr: float
) -> nn.Module:
    optimiser = torch.optim.Adam(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, lr, total_steps=steps)
    for _ in range(steps):
        optimiser.zero_grad()
        loss_of_batch().backward()
        optimiser.step()
        schedule.step()
    return model


def fit_pixels(model: nn.Module, frames: Tensor, times: Tensor, lr: float) -> nn.Module:
    def loss_of_batch() -> Tensor:
        i = torch.randint(len(frames), (1024,))
        x, y = torch.randint(256, (2, 1024))
        guess = model(torch.stack([x, y, times[i]], dim=1))
        return F.mse_loss(guess, frames[i, y, x])

    return train(model, loss_of_batch, steps=1500, lr=lr)


# %% network
class CoordinateNetwork(nn.Module):
    def __init__(self, activation: Callable, stretch: float, outputs: int = 4) -> None:
        super().__init__()
        self.activation, self.stretch = activation, stretch
        self.hidden = nn.ModuleList(nn.Linear(d, 64) for d in (3, 64, 64))
        self.last = nn.Linear(64, outputs)
        for layer in self.hidden[1:]:
            nn.init.kaiming_uniform_(layer.weight)  # within ±sqrt(6 / 64)

    def forward(self, points: Tensor) -> Tensor:
        h = self.stretch * (2 * points / torch.tensor([255, 255, 78]) - 1)
        for layer in self.hidden:
            h = self.activation(layer(h))
        return self.last(h)


# %% blend
class Blend(nn.Module):
    def __init__(self, frames: Tensor, times: Tensor) -> None:
        super().__init__()
        self.frames, self.times = frames, times

    def velocity(self, points: Tensor) -> Tensor:
        return torch.zeros(len(points), 2)

    def read(self, i: Tensor, place: Tensor) -> Tensor:
        """Read frame i at (x, y), from the four pixels around that place."""
        place = place.clamp(0, 254.999)
        (x, y), (right, down) = place.long().T, place.frac().T[..., None]
        top = self.frames[i, y, x].lerp(self.frames[i, y, x + 1], right)
        bottom = self.frames[i, y + 1, x].lerp(self.frames[i, y + 1, x + 1], right)
        return top.lerp(bottom, down)

    def both_sides(self, points: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        place, t, v = points[:, :2], points[:, 2:], self.velocity(points)
        i = (self.times < t).sum(dim=1).clamp(1, len(self.times) - 1)  # the next frame
        a, b = self.times[i - 1, None], self.times[i, None]
        before = self.read(i - 1, place - (t - a) * v)
        after = self.read(i, place + (b - t) * v)
        return before, after, (t - a) / (b - a)

    def forward(self, points: Tensor) -> Tensor:
        before, after, w = self.both_sides(points)
        return (1 - w) * before + w * after


# %% motion
class Motion(Blend):
    def __init__(self, frames: Tensor, times: Tensor) -> None:
        super().__init__(frames, times)
        self.network = CoordinateNetwork(torch.sin, stretch=10, outputs=2)

    def velocity(self, points: Tensor) -> Tensor:
        return self.network(points)


def fit_motion(frames: Tensor, times: Tensor) -> nn.Module:
    model = Motion(frames, times)

    def loss_of_batch() -> Tensor:
        points = torch.rand(1024, 3) * torch.tensor([255, 255, 78])
        before, after, _ = model.both_sides(points)
        return F.l1_loss(before, after)

    return train(model, loss_of_batch, steps=2000, lr=0.01)


# %% ladder
torch.manual_seed(SEED)
models = {
    "one colour": fit(frames, times),
    "ReLU network": fit_pixels(CoordinateNetwork(torch.relu, 1), frames, times, 0.01),
    "sine network": fit_pixels(CoordinateNetwork(torch.sin, 10), frames, times, 0.01),
    "blend of two frames": Blend(frames, times),
    "blend with learned motion": fit_motion(frames, times),
}
points, truth = data[2:]
guesses = {name: ask(model, points) for name, model in models.items()}
table = pd.DataFrame({name: metric(g, truth) for name, g in guesses.items()}).T
ladder = table["points"].to_dict()
start, relu, sine, blend, motion = (row for _, row in table.iterrows())
by_square = {
    name: np.array(
        [metric(g[None], t[None])["psnr"] for g, t in zip(guess, truth, strict=True)]
    )
    for name, guess in guesses.items()
}
wins = int(
    np.sum(by_square["blend with learned motion"] > by_square["blend of two frames"])
)

# %% result_plot
shown = dict(list(guesses.items())[1:]) | {"truth": truth}
titles = ["ReLU", "sine", "blend", "motion", "truth"]
fig, axes = plt.subplots(2, 5, figsize=(7.4, 3.3))
for (top, bottom), title, squares in zip(axes.T, titles, shown.values(), strict=True):
    square = squares[5].view(64, 64, 4).clamp(0, 1)
    top.imshow(square[..., :3])
    bottom.imshow(square[..., 3] > 0.5, cmap="gray", vmin=0, vmax=1)
    top.set_title(title)
for ax in axes.flat:
    ax.axis("off")
plt.show()

# %% ghost_drill
dot = torch.zeros(2, 256, 256, 4)
dot[0, 0, 10], dot[1, 0, 16] = 1, 1
toy = Blend(dot, torch.tensor([0.0, 3.0]))
row = torch.tensor([[x, 0.0, 1.0] for x in range(20)])
still = toy(row)[:, 0]
toy.velocity = lambda points: torch.tensor([2.0, 0.0]).expand(len(points), 2)
moving = toy(row)[:, 0]

# %% points_drill
colour_gain = np.interp(30, (15.5, 23.5), (0, 70)) - np.interp(
    24, (15.5, 23.5), (0, 70)
)
mask_gain = np.interp(0.97, (0.83, 0.98), (0, 30)) - np.interp(
    0.95, (0.83, 0.98), (0, 30)
)
