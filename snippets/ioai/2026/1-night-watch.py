# %% setup
from collections.abc import Callable
from copy import deepcopy
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from torch import Tensor, nn

SEED = 0

# %% sounds
OLD, ALL = 16, 29


def make_clips(rng: np.random.Generator, kinds: np.ndarray, counts: list) -> tuple:
    """Draw spectrograms of shape (n, 32 bands, 32 moments), with their labels."""
    y = np.repeat(np.arange(len(counts)), counts)
    family, pitch, rate = kinds[y].T[..., None, None]
    band, time = np.arange(32)[:, None], np.arange(32) / 32
    pitch = pitch + 0.7 * rng.normal(size=pitch.shape)
    rate = rate * rng.lognormal(0, 0.08, rate.shape)
    phase = (rate * time + rng.random(rate.shape)) % 1
    # The families are a wavering tone, a rising chirp, short pulses, and a hiss.
    bend = (family == 0) * 2 * np.sin(2 * np.pi * phase) + (family == 1) * 8 * phase
    loud = np.where(family == 2, phase < 0.35, 1 - 0.6 * (family == 3) * phase)
    X = loud * np.exp(-(((band - pitch - bend) / np.where(family < 2, 1.2, 3)) ** 2))
    X = X * rng.uniform(0.6, 1.4, rate.shape) + 0.3 * rng.normal(size=X.shape)
    return torch.tensor(X, dtype=torch.float32), torch.tensor(y)


def pretrain(X: Tensor, y: Tensor) -> nn.Sequential:
    """Return the old model: model[0] is its encoder, and model[1] is its head."""
    layers = [nn.Conv1d(32, 32, 5, stride=2), nn.ReLU(), nn.Conv1d(32, 64, 5, stride=2)]
    encoder = nn.Sequential(*layers, nn.ReLU(), nn.AdaptiveAvgPool1d(1), nn.Flatten())
    model = nn.Sequential(encoder, nn.Linear(64, OLD))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.005, fused=True)
    for batch in torch.randint(len(y), (400, 64)):
        optimiser.zero_grad()
        F.cross_entropy(model(X[batch]), y[batch]).backward()
        optimiser.step()
    return model


def make_data(seed: int) -> tuple:
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    grid = [(f, p, r) for f in range(4) for p in (5, 10, 15, 20) for r in (2, 4)]
    kinds = rng.permutation(np.array(grid, dtype=float))[:ALL]
    kinds[-4:] = kinds[:4] + np.array([0, 1.5, 0.7])  # four sound much like old ones
    checkpoint = pretrain(*make_clips(rng, kinds, [200] * OLD))
    kept = rng.permutation(np.geomspace(3, 62, OLD).round().astype(int))
    train = make_clips(rng, kinds, [*kept, *rng.integers(24, 61, ALL - OLD)])
    return checkpoint, train, make_clips(rng, kinds, [60] * ALL)


data = make_data(3 * SEED)
checkpoint, (X, y) = data[:2]  # the third is the test set, which is for the scorer


# %% baseline
def adapt(checkpoint: nn.Sequential, X: Tensor, y: Tensor) -> nn.Module:
    """Return a model that gives each clip a score for each class."""
    return checkpoint


# %% metric
def halves(guess: Tensor, y: Tensor) -> tuple[float, float]:
    """Return the accuracy on clips of old classes, and on clips of new classes."""
    right = (guess == y).double()
    return right[y < 16].mean().item(), right[y >= 16].mean().item()


def metric(guess: Tensor, y: Tensor) -> float:
    """Both hold one class for each clip."""
    assert guess.shape == y.shape, f"expected shape {y.shape}, got {guess.shape}"
    return sum(halves(guess, y)) / 2


# %% scorer
from collections.abc import Callable
from copy import deepcopy

import torch


def score(adapt: Callable, metric: Callable, data: tuple) -> float:
    checkpoint, train, (X, y) = data
    model = adapt(deepcopy(checkpoint), *train)
    assert isinstance(model, torch.nn.Module), "`adapt` must return a PyTorch module"
    logits = model.eval()(X)
    shape, allowed = tuple(logits.shape), [(len(y), 29), (len(y), 16)]
    assert shape in allowed, f"expected scores of shape {allowed[0]}, got {shape}"
    assert not logits.isnan().any(), "a score is NaN: did the training diverge?"
    return metric(logits.argmax(dim=1), y)


# %% by_hand
truth = torch.tensor([0, 1, 2, 3, 16, 17])
by_hand = halves(torch.tensor([0, 1, 2, 16, 16, 3]), truth)

# %% data_plot
fig, axes = plt.subplot_mosaic("ab;cc", figsize=(6.4, 5.4))
for key, k, age in [("a", 0, "old"), ("b", 25, "new")]:
    axes[key].imshow(X[y == k][0], origin="lower", aspect="auto", cmap="magma")
    axes[key].set(title=f"class {k} ({age})", xlabel="time", ylabel="pitch")
    axes[key].grid(False)
axes["c"].bar(range(OLD), y.bincount()[:OLD], label="old")
axes["c"].bar(range(OLD, ALL), y.bincount()[OLD:], label="new")
axes["c"].set(xlabel="class", ylabel="training clips", ylim=(0, 85))
axes["c"].legend(ncols=2, loc="upper left")
plt.show()

# %% measure
data_sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
scores, mean, old, new, rare = pd.DataFrame(), pd.Series(dtype=float), {}, {}, {}


def measure(name: str, adapt: Callable) -> None:
    """Record the test results of a method on the three data sets."""
    results = []
    for checkpoint, (X, y), (X_test, y_test) in data_sets:
        guess = adapt(checkpoint, X, y)(X_test).argmax(dim=1)
        few = y.bincount()[y_test] < 10
        results.append([*halves(guess, y_test), (guess == y_test)[few].numpy().mean()])
    old[name], new[name], rare[name] = np.mean(results, axis=0)
    scores[name] = np.array(results)[:, :2].mean(axis=1)
    mean[name] = scores[name].mean()


measure("unchanged", adapt)


# %% tune
STEPS = 300


def widen(checkpoint: nn.Sequential) -> nn.Sequential:
    """Copy the model, and add 13 outputs. The old outputs keep their weights."""
    encoder, old = deepcopy(checkpoint)
    head = nn.Linear(old.in_features, ALL)
    with torch.no_grad():
        head.weight[:OLD], head.bias[:OLD] = old.weight, old.bias
    return nn.Sequential(encoder, head)


def tune(
    checkpoint: nn.Sequential,
    X: Tensor,
    y: Tensor,
    chance: Callable,
    encoder_rate: float = 0.002,
    distil: float = 0,
    augment: Callable | None = None,
    steps: int = STEPS,
) -> nn.Sequential:
    """Fine-tune a wider copy. chance(y) says how often each clip is drawn."""
    torch.manual_seed(SEED)
    model = widen(checkpoint)
    model[0].requires_grad_(encoder_rate > 0)
    groups = [{"params": part.parameters()} for part in model]
    groups[0]["lr"] = encoder_rate
    optimiser = torch.optim.Adam(groups, lr=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for batch in torch.multinomial(chance(y), steps * 64, True).split(64):
        clips = augment(X[batch]) if augment else X[batch]
        logits = model(clips)
        loss = F.cross_entropy(logits, y[batch])
        if distil:
            with torch.no_grad():
                teacher = F.softmax(checkpoint(clips) / 2, dim=1)
            loss += distil * 4 * F.cross_entropy(logits[:, :OLD] / 2, teacher)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return model


# %% forget
def new_only(y: Tensor) -> Tensor:
    return (y >= OLD).float()


measure("new clips only", partial(tune, chance=new_only))

# %% forget_plot
lengths = [1, 2, 4, 8, 16, 32, 64, 128]
logits = [tune(checkpoint, X, y, new_only, steps=n)(X).detach() for n in lengths]
curves = np.array([halves(z.argmax(dim=1), y) for z in logits])
among_old = [halves(z[:, :OLD].argmax(dim=1), y)[0] for z in logits]
fig, ax = plt.subplots()
ax.plot(lengths, curves[:, 0], "o-", color="C0", label="old clips")
ax.plot(lengths, among_old, "o--", color="C0", label="old clips, old outputs only")
ax.plot(lengths, curves[:, 1], "s-", color="C1", label="new clips")
ax.set_xscale("log", base=2)
ax.set_xticks(lengths, lengths)
ax.set(xlabel="length of training, in steps", ylabel="accuracy", ylim=(-0.03, 1.3))
ax.set_yticks(np.linspace(0, 1, 6))
ax.legend(ncols=2, loc="upper center")
plt.show()


# %% replay
def balanced(y: Tensor) -> Tensor:
    """Half for old and half for new, shared equally by the classes of each half."""
    share = torch.where(y < OLD, 0.5 / OLD, 0.5 / (ALL - OLD))
    return share / y.bincount()[y]


measure("frozen encoder", partial(tune, chance=balanced, encoder_rate=0))
measure("replay", partial(tune, chance=lambda y: torch.ones(len(y))))
measure("balanced replay", partial(tune, chance=balanced))
measure("with distillation", partial(tune, chance=balanced, distil=0.2))


# %% augment
def vary(clips: Tensor) -> Tensor:
    """Shift each clip in time, change its loudness, and add noise."""
    n = len(clips)
    moments = (torch.arange(32) + torch.randint(32, (n, 1, 1))) % 32
    shifted = clips.gather(2, moments.expand(n, 32, 32))
    loudness = torch.empty(n, 1, 1).uniform_(0.7, 1.3)
    return loudness * shifted + 0.3 * torch.randn_like(clips)


measure("longer", partial(tune, chance=balanced, steps=800))
measure("longer, varied clips", partial(tune, chance=balanced, steps=800, augment=vary))

# %% ladder_plot
steps = ["unchanged", "frozen encoder", "with distillation", "longer, varied clips"]
ladder = scores[steps].iloc[0].sort_values(kind="stable").to_dict()
fig, ax = plt.subplots(figsize=(6.4, 4.2))
ax.barh(mean.index, pd.Series(old) / 2, alpha=0.6, label="from old classes")
ax.barh(
    mean.index, pd.Series(new) / 2, left=pd.Series(old) / 2, alpha=0.6, label="from new"
)
ax.plot(scores.T, mean.index, "k|")
ax.invert_yaxis()
ax.set(xlabel="test score on the stand-in", xlim=(0, 1))
ax.legend(loc="upper right")
plt.show()

# %% gradient_drill
z = torch.tensor([np.log(6), np.log(3), 0], requires_grad=True)
F.cross_entropy(z, torch.tensor(2)).backward()
slopes = z.grad.tolist()
