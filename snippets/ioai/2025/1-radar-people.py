# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from scipy import ndimage
from torch import nn

SEED = 0

# %% scenes
ROWS, COLUMNS = 24, 64


def scene(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return six maps, of shape (6, ROWS, COLUMNS), and the label of each cell."""
    maps = 0.08 * rng.standard_exponential((6, ROWS, COLUMNS), dtype=np.float32)
    labels = np.zeros((ROWS, COLUMNS), dtype=np.int8)
    r, c = np.ogrid[:ROWS, :COLUMNS]
    # One person, three stray moving echoes, and three pieces of furniture.
    for thing, strongest in enumerate([0.8, 0.4, 0.4, 0.4, 0.8, 0.8, 0.8]):
        row, column = rng.integers(2, ROWS - 2), rng.integers(5, COLUMNS - 5)
        moving, peak = int(thing < 4), strongest * rng.uniform(0.2, 1)
        echo = peak * np.exp(-(((r - row - rng.normal(0, 0.5)) / 0.8) ** 2) / 2)
        centres = rng.normal((column, 32, 32), (1.2, 6, 0.3 + 10 * moving))
        for view, centre in enumerate(centres):
            maps[2 * view + moving] += echo * np.exp(-(((c - centre) / 2) ** 2) / 2)
        if thing == 0:
            labels[row, column : column + 2] = 1
    return maps.clip(0, 1), labels


def make_data(seed: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(seed)
    X, Y = map(np.array, zip(*[scene(rng) for _ in range(700)]))
    return X[:400], Y[:400], X[400:], Y[400:]


data = make_data(3 * SEED)
X, Y = data[:2]  # the other two are the test set, which is for the scorer


# %% baseline
def fit(X: np.ndarray, Y: np.ndarray, weight: float = 1) -> Callable:
    """Train a network. Return a function that gives one logit for each cell."""
    torch.manual_seed(0)
    net = nn.Sequential(
        *(nn.Conv2d(X.shape[1], 8, 3, padding=1), nn.ReLU()),
        *(nn.Conv2d(8, 8, 3, padding=1), nn.ReLU()),
        nn.Conv2d(8, 1, 3, padding=1),
    ).to(memory_format=torch.channels_last)
    share, steps = Y.mean(), 300
    nn.init.constant_(net[-1].bias, np.log(weight * share / (1 - share)))
    centre, spread = X.mean(), X.std()
    inputs, targets = torch.tensor((X - centre) / spread), torch.tensor(Y).float()
    loss = nn.BCEWithLogitsLoss(pos_weight=torch.tensor(weight))
    adam = torch.optim.Adam(net.parameters())
    rate = torch.optim.lr_scheduler.OneCycleLR(adam, 0.01, total_steps=steps)
    for batch in torch.randint(len(X), (steps, 4)):
        adam.zero_grad()
        loss(net(inputs[batch])[:, 0], targets[batch]).backward()
        adam.step()
        rate.step()
    net.requires_grad_(False)
    return lambda new: net(torch.tensor((new - centre) / spread))[:, 0].numpy()


def predict(X: np.ndarray, Y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Learn from X and Y. Return 0 or 1 for each test cell."""
    return (fit(X, Y)(X_test) > 0).astype(int)  # a logit of 0 is a chance of 1/2


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    points = np.where(truth == 1, 1500, 1)
    return float(points[guess == truth].sum() / points.sum())


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable[..., np.ndarray], data: tuple, metric: Callable) -> float:
    X, Y, X_test, truth = data
    guess = np.asarray(predict(X, Y, X_test))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert np.isin(guess, (0, 1)).all(), "every label must be 0 or 1"
    return metric(guess, truth)


# %% train_plot
fig, axes = plt.subplots(4, 2, figsize=(7, 6))
for number, ax in enumerate(axes.flat[:6]):
    ax.imshow(X[0, number], vmin=0, vmax=1)
    ax.set(title=f"Map {number}", ylabel="range")
fig.colorbar(axes[3, 0].imshow(Y[0]), ticks=[0, 1])
axes[3, 0].set(title="Labels", xlabel="azimuth", ylabel="range")
axes[3, 1].axis("off")
plt.show()


# %% tidy
def widen(mask: np.ndarray) -> np.ndarray:
    """Grow each blob by two cells to the left and to the right."""
    return ndimage.binary_dilation(mask, np.ones((1, 1, 5)))


def drop_narrow(mask: np.ndarray) -> np.ndarray:
    """In each scene, keep the blobs that are at least half as wide as the widest."""
    kept = np.zeros_like(mask)
    for i, one in enumerate(mask):
        blobs, _ = ndimage.label(one)  # 0 is the background, then 1, 2, ...
        widths = np.array(
            [0] + [c.stop - c.start for _, c in ndimage.find_objects(blobs)]
        )
        kept[i] = one & (widths >= widths.max() / 2)[blobs]
    return kept


# %% one_cell
P_PERSON = 0.01
expected_points = [1 - P_PERSON, 1500 * P_PERSON]  # for the answers 0 and 1

# %% threshold
BONUS = 1500


def worth_it(logits: np.ndarray) -> np.ndarray:
    return logits > -np.log(BONUS)


# %% threshold_plot
plain = fit(X, Y)
X_new, Y_new = make_data(100 + SEED)[2:]  # validation scenes
z_new = plain(X_new)
cuts = np.geomspace(1e-6, 0.9, 40)
curve = [metric(z_new > np.log(p / (1 - p)), Y_new) for p in cuts]
shortfall = max(curve) - metric(worth_it(z_new), Y_new)
fig, ax = plt.subplots(figsize=(6.2, 3.3))
ax.semilogx(cuts, curve)
for p, name in [(1 / (1 + BONUS), "1/1501 "), (1 / 2, "1/2 ")]:
    ax.axvline(p, color="k", ls=":")
    ax.text(p, 0.32, name, ha="right")
ax.set(xlabel='answer "person" above this probability', ylabel="validation score")
ax.set_ylim(0.3, 1)
plt.show()
marked = worth_it(z_new).sum(axis=(1, 2)).mean()
precision = Y_new[worth_it(z_new)].mean()

# %% scene_plot
rng = np.random.default_rng(0)  # a fixed illustration, with a clear echo
maps, labels = next(
    (m, y) for m, y in (scene(rng) for _ in range(99)) if m[1][y == 1].mean() > 0.5
)
row, column = np.argwhere(labels).mean(axis=0)
fig, axes = plt.subplots(2, 1, figsize=(6, 4.8), sharex=True)
for ax, image, title in zip(axes, maps, ["Map 0: static", "Map 1: dynamic"]):
    ax.imshow(image, vmin=0, vmax=0.8, origin="lower", aspect="auto", cmap="magma")
    box = plt.Rectangle((column - 1, row - 0.5), 2, 1, fill=False, ec="#00e5ff", lw=1.5)
    ax.add_patch(box)
    ax.set(title=title, ylabel="range")
    ax.grid(False)
ax.set_xlabel("azimuth")
plt.show()


# %% final
def rescale(logits: np.ndarray, cells: float) -> np.ndarray:
    """Return probabilities that add up to `cells` in each scene."""
    p = 1 / (1 + np.exp(-logits.astype(float)))
    return cells * p / p.sum(axis=(1, 2), keepdims=True)


def final(X: np.ndarray, Y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    logits = fit(X[:, :2], Y)(X_test[:, :2])
    return (rescale(logits, Y.sum() / len(Y)) > 1 / (1 + BONUS)).astype(int)


# %% ladder
PUBLISHED_WEIGHT = 4000


def experiment(data: tuple, plain: Callable) -> dict[str, np.ndarray]:
    X, Y, X_test, _ = data
    z, z_two = plain(X_test), fit(X[:, :2], Y)(X_test[:, :2])
    heavy = fit(X, Y, PUBLISHED_WEIGHT)(X_test) > 0
    return {
        "baseline": z > 0,
        "threshold": worth_it(z),
        "weighted loss": fit(X, Y, BONUS)(X_test) > 0,
        "heavier weight": heavy,
        "heavier, tidied": widen(drop_narrow(heavy)),
        "two maps": worth_it(z_two),
        "two maps, rescaled": rescale(z_two, Y.sum() / len(Y)) > 1 / (1 + BONUS),
    }


sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
runs = [experiment(d, plain if d is data else fit(*d[:2])) for d in sets]
scores = pd.DataFrame(
    {name: metric(guess, d[3]) for name, guess in run.items()}
    for d, run in zip(sets, runs)
)
mean = scores.mean()
RUNGS = ["baseline", "threshold", "two maps", "two maps, rescaled"]
ladder = scores.iloc[0][RUNGS].sort_values(kind="stable").to_dict()

# %% ladder_plot
truth = np.concatenate([d[3] for d in sets]) == 1
total = np.where(truth, BONUS, 1).sum()
guesses = {name: np.concatenate([run[name] for run in runs]) for name in mean.index[1:]}
alarms = pd.Series({name: np.sum(g & ~truth) / total for name, g in guesses.items()})
misses = pd.Series({n: BONUS * np.sum(~g & truth) / total for n, g in guesses.items()})
fig, ax = plt.subplots(figsize=(6.4, 3.6))
ax.barh(alarms.index, alarms, alpha=0.7, label="false alarms")
ax.barh(misses.index, misses, left=alarms, alpha=0.7, label="missed cells")
for row, name in enumerate(guesses):
    ax.plot(1 - scores[name], [row] * len(scores), "k|")
ax.set_xlabel("score lost (shorter is better)")
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% by_hand
hand_truth = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
hand_score = metric(hand_truth.T, hand_truth)
nobody, everybody = metric(0 * Y, Y), metric(0 * Y + 1, Y)

# %% tests
# 1 person cell among n: is "person" better than "background" for all of them?
groups = {n: np.arange(n) == 0 for n in range(1400, 1600)}
tie = [n for n, g in groups.items() if metric(g | True, g) == metric(g & False, g)]

p = torch.tensor(1 / 1000, dtype=torch.float64)
z = torch.log(BONUS * p / (1 - p)).requires_grad_()
nn.BCEWithLogitsLoss(pos_weight=torch.tensor(BONUS))(z, p).backward()
slope = z.grad.abs().item()

# %% drills
RARITY = 200
strip = np.zeros((2000, 1, 8), dtype=int)
strip[:, 0, 3], strip[::RARITY, 0, 5] = 1, 1
narrow = np.zeros_like(strip, dtype=bool)
narrow[:, 0, 3] = True
points = np.where(strip == 1, BONUS, 1)
drill_gain = (
    (metric(widen(narrow), strip) - metric(narrow, strip)) * points.sum() / 2000
)
