# %% setup
import copy
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple
from zipfile import ZipFile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from scipy.ndimage import gaussian_filter
from torch import Tensor, nn
from torch.nn import functional as F

SEED = 0

# %% patches
CHANNELS = [
    "visible 1",
    "visible 2",
    "infrared 1",
    "infrared 2",
    "vapour 1",
    "vapour 2",
]


class Patches(NamedTuple):
    X: Tensor  # (n, 6, 16, 16)
    sun: Tensor  # (n,), the sine of the sun's height: negative at night
    Y: Tensor  # (n, 16, 16), True where it rains


def make_patches(rng: np.random.Generator, n: int, training: bool) -> Patches:
    m = 6 * n if training else n
    fields = gaussian_filter(rng.normal(size=(4, m, 16, 16)), (0, 0, 2, 2), mode="wrap")
    height, vapour, thickness, unseen = fields / fields.std()
    height = 0.8 * height + rng.normal(size=(m, 1, 1))
    unseen = 0.2 * unseen + 0.5 * rng.normal(size=(m, 1, 1))  # no channel shows this
    Y = height + 0.4 * vapour + 0.4 * thickness + unseen > 2
    sun = rng.uniform(-1, 1, m)
    light = sun.clip(0)[:, None, None]
    visible = [light * (2 + thickness + 0.5 * height), light * (2 + thickness)]
    infrared = [-height, -height - 0.3 * vapour]
    X = np.stack([*visible, *infrared, vapour - 0.3 * height, vapour - 0.6 * height], 1)
    X += 0.1 * rng.normal(size=X.shape)
    if training:
        kept = np.flatnonzero(Y.mean(axis=(1, 2)) >= 0.03)[:n]
        X, sun, Y = X[kept], sun[kept], Y[kept]
    else:
        for i in np.flatnonzero(rng.random(n) < 0.25):
            X[i, rng.integers(6)] = rng.choice([0, 2]) * rng.normal(size=(16, 16))
    return Patches(torch.tensor(X).float(), torch.tensor(sun).float(), torch.tensor(Y))


# %% unet
class UNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Conv2d(6, 8, 3, padding=1)
        self.coarse = nn.Conv2d(8, 12, 3, padding=1)
        self.out = nn.Sequential(nn.Conv2d(20, 8, 1), nn.ReLU(), nn.Conv2d(8, 1, 1))

    def forward(self, X: Tensor) -> Tensor:
        """Return a logit for each pixel, with shape (n, 16, 16)."""
        fine = self.fine(X).relu()
        coarse = self.coarse(F.avg_pool2d(fine, 2)).relu()
        both = torch.cat([fine, F.interpolate(coarse, scale_factor=2)], dim=1)
        return self.out(both)[:, 0]


def fit(net: UNet, X: Tensor, Y: Tensor, change: Callable = torch.clone) -> UNet:
    """Train a copy of the network. Each batch first goes through `change`."""
    net = copy.deepcopy(net).requires_grad_(True)
    optimiser = torch.optim.Adam(net.parameters(), fused=True)
    for step in range(250):
        optimiser.param_groups[0]["lr"] = 0.02 * (1 - step / 250)
        batch = torch.randint(len(X), (16,))
        z, y = net(change(X[batch])), Y[batch].float()
        p = z.sigmoid()
        dice = 2 * (p * y).sum((1, 2)) / (p + y).sum((1, 2))
        loss = F.binary_cross_entropy_with_logits(z, y) + 1 - dice.mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return net.requires_grad_(False)


def make_task(seed: int) -> tuple[UNet, Patches, Patches, Patches]:
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    train = make_patches(rng, 400, training=True)
    valid, test = (make_patches(rng, n, training=False) for n in (400, 1000))
    return fit(UNet(), train.X, train.Y), train, valid, test


task = make_task(3 * SEED)
net, train, valid = task[:3]  # the fourth is the test set, which is for the scorer


# %% baseline
def predict(
    net: UNet, train: Patches, valid: Patches, X: Tensor, sun: Tensor
) -> Tensor:
    """Return a boolean mask for each patch of X."""
    return net(X).sigmoid() > 0.5


# %% metric
def patch_scores(P: Tensor, Y: Tensor) -> Tensor:
    guessed, true = P.sum((1, 2)), Y.sum((1, 2))
    dice = 2 * (P & Y).sum((1, 2)) / (guessed + true + 1e-6)
    right = (guessed > 0) == (true > 0)
    return (dice + right) / 2


def metric(P: Tensor, Y: Tensor) -> float:
    return patch_scores(P, Y).mean().item()


# %% scorer
from collections.abc import Callable

import torch


def score(predict: Callable, task: tuple, metric: Callable) -> float:
    net, train, valid, (X, sun, Y) = task
    P = torch.as_tensor(predict(net, train, valid, X.clone(), sun))
    assert P.shape == Y.shape, f"expected shape {Y.shape}, got {P.shape}"
    assert P.dtype == torch.bool, f"expected a boolean mask, got {P.dtype}"
    return metric(P, Y)


# %% submission
def write_submission(predict: Callable, task: tuple) -> None:
    """Our patches have one size, and our test set stands for both A and B."""
    net, train, valid, (X, sun, _) = task
    masks = np.asarray(predict(net, train, valid, X.clone(), sun)).astype(np.uint8)
    with ZipFile("submission.zip", "w") as archive:
        for name in ("pred_a.npz", "pred_b.npz"):
            np.savez(name, Y_pred_16=masks)
            archive.write(name)
    with ZipFile("submission.zip") as archive:
        for name in archive.namelist():
            saved = np.load(archive.open(name))["Y_pred_16"]
            assert saved.shape == (len(X), 16, 16), f"{name} has shape {saved.shape}"
            assert np.isin(saved, (0, 1)).all(), "a mask may hold only 0 and 1"


# %% by_hand
guess = torch.tensor([[1, 1, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0]]).bool()
truth = torch.tensor([[0, 1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]]).bool()
hand = patch_scores(guess[:, None], truth[:, None]).tolist()

# %% measure
tasks = [task, make_task(3 * SEED + 1), make_task(3 * SEED + 2)]
scores, mean = pd.DataFrame(), pd.Series(dtype=float)


def measure(name: str, method: Callable) -> None:
    """Record the test scores of a method on the three data sets."""
    scores[name] = [score(method, task, metric) for task in tasks]
    mean[name] = scores[name].mean()


measure("baseline", predict)
perfect = np.mean([patch_scores(t.Y, t.Y).mean().item() for *_, t in tasks])

# %% patch_plot
example = int((train.sun - (train.Y.float().mean((1, 2)) - 0.2).abs()).argmax())
fig, axes = plt.subplots(2, 3, figsize=(6, 4.4))
for ax, name, channel in zip(axes.flat, CHANNELS, train.X[example]):
    ax.imshow(channel, cmap="gray")
    ax.contour(train.Y[example].float(), [0.5], colors="#ff7f0e", linewidths=2)
    ax.set_title(name, size=10)
    ax.axis("off")
plt.show()

# %% area_plot
areas = torch.cat([(n(v.X) > 0).sum((1, 2)) for n, _, v, _ in tasks]).numpy()
wet = torch.cat([v.Y.any(2).any(1) for _, _, v, _ in tasks]).numpy()
group = np.digitize(areas, [1, 4, 8, 16, 32, 64])
dry_share = np.array([1 - wet[group == g].mean() for g in range(7)])
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.bar(["0", "1–3", "4–7", "8–15", "16–31", "32–63", "64+"], 100 * dry_share)
ax.set(xlabel="pixels that the baseline marks", ylabel="patches that are dry (%)")
plt.show()


# %% rule
def mask(z: Tensor, threshold: float, area: int) -> Tensor:
    P = z > threshold
    return P & (P.sum((1, 2), keepdim=True) >= area)


def decide(z_valid: Tensor, Y_valid: Tensor, z: Tensor) -> Tensor:
    """Choose the rule on the validation patches, and apply it to the logits z."""
    rules = product([-2, -1, 0, 1, 2], [1, 2, 4, 8, 16, 32])
    best = max(rules, key=lambda r: patch_scores(mask(z_valid, *r), Y_valid).mean())
    return mask(z, *best)


def with_rule(
    net: UNet, train: Patches, valid: Patches, X: Tensor, _: Tensor
) -> Tensor:
    return decide(net(valid.X), valid.Y, net(X))


measure("smallest area", with_rule)


# %% roughness
def roughness(X: Tensor) -> Tensor:
    """Return the spread of the steps between neighbours, with shape (n, 6)."""
    return X.diff(dim=3).std((2, 3))


def broken(X: Tensor, train: Patches) -> Tensor:
    usual, r = roughness(train.X), roughness(X)
    return (r < usual.min() / 2) | (r > usual.max() * 2)


# %% rough_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
for name, patches, style in [("training", train, "bar"), ("validation", valid, "step")]:
    values = roughness(patches.X).flatten().numpy()
    ax.hist(values, np.arange(-0.025, 3.4, 0.05), histtype=style, log=True, label=name)
ax.set(xlabel="roughness of a channel", ylabel="channels (log scale)")
ax.legend()
plt.show()
flagged = broken(valid.X, train).any(1).float().mean().item()


# %% repair
def repair(X: Tensor, train: Patches) -> Tensor:
    """Replace each broken channel by a linear function of the other five."""
    pixels = train.X.movedim(1, -1).reshape(-1, 6).double()
    A = F.pad(pixels, (0, 1), value=1)  # a column of ones, for the intercept
    bad, X = broken(X, train), X.clone()
    for c in range(6):
        others = [k for k in range(6) if k != c]
        w = torch.linalg.lstsq(A[:, [*others, 6]], A[:, c]).solution.float()
        X[bad[:, c], c] = X[bad[:, c]][:, others].movedim(1, -1) @ w[:5] + w[5]
    return X


def repaired(net: UNet, train: Patches, valid: Patches, X: Tensor, _: Tensor) -> Tensor:
    return decide(net(repair(valid.X, train)), valid.Y, net(repair(X, train)))


measure("+ repair", repaired)


# %% damage
def damage(X: Tensor) -> Tensor:
    """In about a quarter of the patches, replace one channel by zeros or noise."""
    n = len(X)
    hit = (torch.rand(n, 1) < 0.25) & (torch.randint(6, (n, 1)) == torch.arange(6))
    rubbish = 2 * torch.randn_like(X) * torch.randint(2, (n, 1, 1, 1))
    return torch.where(hit[..., None, None], rubbish, X)


def hardened(net: UNet, train: Patches, valid: Patches, X: Tensor, _: Tensor) -> Tensor:
    net = fit(net, train.X, train.Y, change=damage)
    return decide(net(valid.X), valid.Y, net(X))


measure("train on damage", hardened)


# %% sunlight
def fine_tuned(
    net: UNet,
    train: Patches,
    valid: Patches,
    X: Tensor,
    sun: Tensor,
    use_sun: bool = True,
) -> Tensor:
    def inputs(X: Tensor, sun: Tensor) -> Tensor:
        light = sun.clamp(min=0) if use_sun else torch.zeros_like(sun)
        light = light.view(-1, 1, 1, 1).expand(-1, 1, 16, 16)
        return torch.cat([repair(X, train), light], dim=1)

    net = copy.deepcopy(net)  # give its first layer a seventh input, with weights 0
    net.fine.weight = nn.Parameter(F.pad(net.fine.weight, (0, 0, 0, 0, 0, 1)))
    torch.manual_seed(SEED)  # the same batches, with the sun and without it
    net = fit(net, inputs(train.X, train.sun), train.Y)
    return decide(net(inputs(valid.X, valid.sun)), valid.Y, net(inputs(X, sun)))


measure("+ more training", partial(fine_tuned, use_sun=False))
measure("+ sun", fine_tuned)
from_training = mean["+ more training"] - mean["+ repair"]
from_sun = mean["+ sun"] - mean["+ more training"]


# %% ladder_plot
RUNGS = ["baseline", "smallest area", "+ repair", "+ more training", "+ sun"]
ladder = scores.iloc[0][RUNGS].sort_values(kind="stable").to_dict()
order = [*RUNGS, "train on damage"]
gains = scores.sub(scores["baseline"], axis=0)[order]
fig, ax = plt.subplots()
ax.barh(order, gains.mean(), color=["C0"] * 5 + ["gray"], alpha=0.6)
ax.plot(gains.T, order, "k|")
ax.invert_yaxis()
ax.set(xlabel="test score minus the baseline's")
ax.locator_params(axis="x", nbins=5)
plt.show()

# %% break_even
# Ten patches that look alike. In k of them it rains, and our mask has Dice 1/2.
margins = []
for k in range(11):
    Y = truth[[0] * k + [1] * (10 - k), None]
    P = guess[[0] * 10, None]
    margins.append((patch_scores(P, Y) - patch_scores(P & False, Y)).mean().item())

# %% dice_drill
storm = torch.arange(256).view(1, 16, 16) < 8
no_rain = torch.zeros_like(storm)
pixel_accuracy = (no_rain == storm).float().mean().item()
nothing, everything = (patch_scores(P, storm).item() for P in (no_rain, ~no_rain))

# %% convention_drill
empty_bonus = [(10 - k) / 10 / 2 for k in range(11)]  # a dry patch gains Dice 1
first_worth_it = next(k for k in range(11) if margins[k] > empty_bonus[k])
