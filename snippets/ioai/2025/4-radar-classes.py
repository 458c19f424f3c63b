# %% setup
from collections.abc import Callable
from functools import partial
from itertools import product
from zipfile import ZipFile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from torch import nn

SEED = 0

# %% scenes
ROWS, COLUMNS = 12, 32
# For each class: half-width in azimuth, centre and half-width in elevation.
SHAPES = {0: (1.5, 11, 1.5), 1: (1.7, 16, 2.2), 2: (1.5, 19, 3), 3: (4, 18, 4)}


def scene(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return six maps, of shape (6, ROWS, COLUMNS), and the label of each cell."""
    maps = rng.exponential(0.06, (6, ROWS, COLUMNS))
    labels = np.full((ROWS, COLUMNS), -1)
    r, c = np.ogrid[:ROWS, :COLUMNS]
    kinds = rng.choice(4, rng.integers(2, 4), p=(0.33, 0.33, 0.24, 0.1))
    for kind in [*kinds, -1, -1]:  # the last two are stray echoes, with no label
        wide, height, tall = SHAPES.get(kind, (1.5, rng.uniform(4, 28), 2))
        row, column = rng.integers(ROWS), rng.integers(4, COLUMNS - 4)
        moving = int(kind == 2 or (kind == -1 and rng.random() < 0.3))
        peak = rng.uniform(0.1, 0.35) if kind == -1 else rng.uniform(0.25, 0.8)
        echo = peak * np.exp(-(((r - row - rng.normal(0, 0.3)) / 0.7) ** 2) / 2)
        centres = rng.normal((column, height, 16), (0.7, 1.5, 0.3 + 6 * moving))
        widths = rng.uniform(0.8, 1.2, 3) * (wide, tall, 1)
        for view in range(3):
            across = np.exp(-(((c - centres[view]) / widths[view]) ** 2) / 2)
            maps[2 * view + moving] += echo * across
        if kind >= 0:
            half = 4 if kind == 3 else 1
            labels[row, column - half : column + half + 1] = kind
    return maps.clip(0, 1).astype(np.float32), labels


def make_data(seed: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(seed)
    X, Y = map(np.array, zip(*[scene(rng) for _ in range(1100)]))
    return X[:800], Y[:800], X[800:], Y[800:]


data = make_data(3 * SEED)
X, Y = data[:2]  # the other two are the test set, which is for the scorer


# %% baseline
def cnn() -> nn.Module:
    return nn.Sequential(
        *(nn.Conv2d(6, 16, 3, padding=1), nn.ReLU()),
        *(nn.Conv2d(16, 16, 3, padding=1), nn.ReLU()),
        nn.Conv2d(16, 5, 3, padding=1),
    )


def fit(make: Callable, X: np.ndarray, Y: np.ndarray, bonus: float = 1) -> Callable:
    """Train make(). Return a function that gives five scores for each cell."""
    torch.manual_seed(0)
    net, steps = make().to(memory_format=torch.channels_last), 400
    inputs = torch.tensor((X - X.mean()) / X.std())
    targets = torch.tensor(Y + 1).long()  # PyTorch numbers the classes from 0
    loss = nn.CrossEntropyLoss(torch.tensor([1.0] + 4 * [bonus]))
    adam = torch.optim.Adam(net.parameters())
    rate = torch.optim.lr_scheduler.OneCycleLR(adam, 0.01, total_steps=steps)
    for batch in torch.randint(len(X), (steps, 8)):
        adam.zero_grad()
        loss(net(inputs[batch]), targets[batch]).backward()
        adam.step()
        rate.step()
    net.requires_grad_(False)
    return lambda new: net(torch.tensor((new - X.mean()) / X.std())).numpy()


def predict(X: np.ndarray, Y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Learn from X and Y. Return a label from -1 to 3 for each test cell."""
    return fit(cnn, X, Y)(X_test).argmax(axis=1) - 1


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    points = np.where(truth == -1, 1, 50)
    return float(points[guess == truth].sum() / points.sum())


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable[..., np.ndarray], data: tuple, metric: Callable) -> float:
    X, Y, X_test, truth = data
    guess = np.asarray(predict(X, Y, X_test))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert np.isin(guess, range(-1, 4)).all(), "every label must be from -1 to 3"
    return metric(guess, truth)


# %% train_plot
fig, axes = plt.subplots(4, 2, figsize=(7, 6))
for number, ax in enumerate(axes.flat[:6]):
    ax.imshow(X[0, number], vmin=0, vmax=1)
    ax.set(title=f"Map {number}", ylabel="range")
fig.colorbar(axes[3, 0].imshow(Y[0], vmin=-1, vmax=3), ticks=range(-1, 4))
axes[3, 0].set(title="Labels", xlabel="azimuth", ylabel="range")
axes[3, 1].axis("off")
plt.show()


# %% submission
def write_submission(predict: Callable, data: tuple) -> None:
    """We have one test set, so it stands for both A and B."""
    guess = np.asarray(predict(*data[:3])).astype(int)
    table = pd.DataFrame(guess.reshape(len(guess), -1)).add_prefix("pixel_")
    table.index = [f"{scene + 1}.mat.pt" for scene in range(len(table))]
    with ZipFile("submission.zip", "w") as archive:
        for name in ("submission_val.csv", "submission_test.csv"):
            archive.writestr(name, table.to_csv(index_label="filename"))
    shape = (len(data[2]), ROWS * COLUMNS)
    with ZipFile("submission.zip") as archive:
        for name in archive.namelist():
            saved = pd.read_csv(archive.open(name), index_col="filename").to_numpy()
            assert saved.shape == shape, f"{name}: expected {shape}, got {saved.shape}"
            assert np.isin(saved, range(-1, 4)).all(), "labels must be from -1 to 3"


# %% decide
def decide(logits: np.ndarray, bonus: float = 1) -> np.ndarray:
    """Choose the class with the most expected points. logits: (n, 5, rows, columns)"""
    points = np.array([1] + 4 * [bonus])
    return (logits + np.log(points)[:, None, None]).argmax(axis=1) - 1


# %% row_net
class RowNet(nn.Module):
    def __init__(self, summary: Callable[[], nn.Module]) -> None:
        super().__init__()
        self.where = nn.Conv2d(2, 16, 3, padding=1)
        self.summary = summary()
        self.mix = nn.Sequential(
            *(nn.ReLU(), nn.Conv2d(16, 16, 3, padding=1)),
            *(nn.ReLU(), nn.Conv2d(16, 5, 3, padding=1)),
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        where = self.where(x[:, :2])  # (B, 16, rows, columns)
        what = self.summary(x[:, 2:])  # (B, 16, rows, 1)
        return self.mix(where + what)  # adding repeats `what` along each row


def pooled() -> nn.Module:
    """Find local patterns, then average each row."""
    return nn.Sequential(
        *(nn.Conv2d(4, 16, (1, 7), padding=(0, 3)), nn.ReLU()),
        nn.AvgPool2d((1, COLUMNS)),
        nn.Conv2d(16, 16, (3, 1), padding=(1, 0)),
    )


# %% whole_row
def whole_row() -> nn.Module:
    """Read a whole row at once, with separate weights for each column."""
    return nn.Sequential(
        *(nn.Conv2d(4, 16, (1, COLUMNS)), nn.ReLU()),
        nn.Conv2d(16, 16, (3, 1), padding=(1, 0)),
    )


# %% final
def final(X: np.ndarray, Y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    nets = [fit(partial(RowNet, s), X, Y, bonus=50) for s in (pooled, whole_row)]
    return decide(sum(net(X_test) for net in nets))


# %% ladder
def experiment(data: tuple) -> tuple[dict, dict]:
    """Train each network once. Return the networks, and each rung's test labels."""
    X, Y, X_test, _ = data
    nets = {"plain": fit(cnn, X, Y), "weighted": fit(cnn, X, Y, bonus=50)}
    for summary in (pooled, whole_row):
        nets[summary.__name__] = fit(partial(RowNet, summary), X, Y, bonus=50)
    z = {name: net(X_test) for name, net in nets.items()}
    return nets, {
        "baseline": decide(z["plain"]),
        "weighted choice": decide(z["plain"], bonus=50),
        "weighted loss": decide(z["weighted"]),
        "row average": decide(z["pooled"]),
        "whole row": decide(z["whole_row"]),
        "both networks": decide(z["pooled"] + z["whole_row"]),  # as in `final`
    }


sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
runs = [experiment(d) for d in sets]
scores = pd.DataFrame(
    {name: metric(guess, d[3]) for name, guess in guesses.items()}
    for d, (_, guesses) in zip(sets, runs)
)
mean = scores.mean()
ladder = scores.iloc[0].drop("whole row").to_dict()

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.barh(mean.index, mean, color="C0", alpha=0.6)
for row, name in enumerate(scores):
    ax.plot(scores[name], [row] * len(scores), "k|")
ax.set(xlabel="test score", xlim=(0, 1))
ax.invert_yaxis()
plt.show()

# %% scene_plot
NAMES = ["background", "suitcase", "chair", "person", "wall"]
rng = np.random.default_rng(0)  # a fixed illustration
while True:
    maps, labels = scene(rng)
    found = [np.argwhere(labels == kind) for kind in range(3)]
    if all(len(f) == 3 for f in found):
        spots = np.array([f[1] for f in found])
        apart = np.diff(np.sort([-2, *spots[:, 0], ROWS])).min() >= 2
        if apart and maps[[0, 0, 1], spots[:, 0], spots[:, 1]].min() > 0.55:
            break
fig, axes = plt.subplots(3, 2, figsize=(6.6, 5.4), sharex=True, sharey=True)
for i, ax in enumerate(axes.flat):
    ax.imshow(maps[i], vmin=0, vmax=0.8, origin="lower", aspect="auto", cmap="magma")
    view = ["azimuth", "elevation", "velocity"][i // 2]
    ax.set_title(f"{i}: {'dynamic' if i % 2 else 'static'}, {view}")
    ax.grid(False)
    for kind, (row, column) in enumerate(spots):
        if i % 2 == (kind == 2):
            ax.axhline(row, color="#ffffff", lw=0.6, ls=":")
            if i < 2:
                x, side = (0, "left") if column > 15 else (31, "right")
                ax.text(x, row, NAMES[kind + 1], c="#ffffff", ha=side, va="bottom")
fig.supxlabel("column")
axes[1, 0].set_ylabel("range")
plt.show()

# %% shares
hand_truth = np.array([[-1, -1, -1], [1, 2, 3], [-1, -1, -1]])
hand_score = metric(hand_truth.T, hand_truth)
object_share = np.mean(Y >= 0)
all_background = metric(np.full_like(Y, -1), Y)

# %% confusion_plot
truth = np.concatenate([d[3] for d in sets])
confusion = {}
fig, axes = plt.subplots(1, 2, figsize=(7, 3.6), sharey=True)
for ax, name in zip(axes, ["weighted loss", "both networks"], strict=True):
    guess = np.concatenate([guesses[name] for _, guesses in runs])
    counts = np.array(
        [np.bincount(guess[truth == k] + 1, minlength=5) for k in range(-1, 4)]
    )
    confusion[name] = table = counts / counts.sum(axis=1, keepdims=True)
    ax.imshow(table, cmap="Blues", vmin=0, vmax=1)
    for (i, j), share in np.ndenumerate(table):
        ink = "#ffffff" if share > 0.5 else "#000000"
        ax.text(j, i, f"{100 * share:.0f}", ha="center", va="center", c=ink)
    ax.set_xticks(range(5), NAMES, rotation=40, ha="right")
    ax.set_yticks(range(5), NAMES)
    ax.set(title=name.capitalize(), xlabel="predicted")
    ax.grid(False)
axes[0].set_ylabel("true")
plt.show()
swapped = {name: (t[1, 2] + t[2, 1]) / 2 for name, t in confusion.items()}


# %% mirror
def mirrored_score(channels: slice) -> float:
    """Mirror some maps, predict, and mirror the answer back."""
    results = []
    for (_, _, X_test, truth), (nets, _) in zip(sets, runs):
        changed = X_test.copy()
        changed[:, channels] = X_test[:, channels, :, ::-1]
        results.append(metric(decide(nets["whole_row"](changed))[..., ::-1], truth))
    return np.mean(results)


azimuth_only, all_six = mirrored_score(slice(0, 2)), mirrored_score(slice(0, 6))

# %% tests
# The weighted loss is least at the probabilities times the weights, rescaled.
p, w = torch.tensor([0.9, 0.06, 0.04]), torch.tensor([1.0, 50, 50])
z = torch.log(p * w).requires_grad_()
losses = nn.CrossEntropyLoss(w, reduction="none")(z.expand(3, 3), torch.arange(3))
(p @ losses).backward()
slope = z.grad.abs().max().item()

chances = np.random.default_rng(SEED).dirichlet([20, 0.2, 0.2, 0.2, 0.2], 200)
expected = np.zeros((200, 5))
for said, true in product(range(5), repeat=2):
    expected[:, said] += chances[:, true] * (said == true) * (50 if true else 1)
chosen = decide(np.log(chances)[..., None, None], 50).ravel()
same_choice = np.array_equal(chosen + 1, expected.argmax(axis=1))

# %% choice_drill
DRILL_CHANCES = [0.97, 0.012, 0.012, 0.003, 0.003]
drill_choice = decide(np.log(DRILL_CHANCES).reshape(1, 5, 1, 1), bonus=50)

# %% reach_drill
probe = torch.zeros(1, 1, 1, 41, requires_grad=True)
out = probe
for _ in range(3):
    out = nn.functional.conv2d(out, torch.ones(1, 1, 3, 3), padding=1)
out[0, 0, 0, 20].backward()
reach = int(probe.grad.count_nonzero())
