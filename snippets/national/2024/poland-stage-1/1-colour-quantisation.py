# %% setup
from collections.abc import Callable
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from PIL import Image
from scipy.optimize import minimize
from sklearn.cluster import KMeans

SEED = 0


# %% pictures
URL = (
    "https://raw.githubusercontent.com/OlimpiadaAI/I-OlimpiadaAI/"
    "a3ab803ce131ec351f6c91169db61ca859f83d93/first_stage/color_quantization/"
)
TRAIN_HASHES = [
    "0c3133fc463740ed5ae5e715c5c18191d6c6189cf7b9fea949dc1fa074241588",
    "26a2b1832eb75101e63d963b0549837b31f87627fb4e3f14372b5789d4b5add6",
    "8996a3f5e1e171e301e6654afd29752bc1f28f1482f9d0836e5525c29a7c6a23",
]
VALID_HASHES = [
    "ac441694c85abc8eb5cebbfd5cf5bddc05a6e397a47a6884180a42dbb40822ff",
    "80d5cf3f4f3025c47e62ed0f1d9d013333e4f7a2b630e3329d2ac1ab0ba65841",
    "478dcaccb12902de31bde1d57d2d80169ceb76e35a0a108d4e9eb4231745a53c",
    "4653ebc95655e654c3e35c308b232620262b440bd5d95df7ca95a77b28b6be1e",
    "ec0eb8a04dc3d925c6456868c468d3c70050f479e4436c6c6ff4ef1daef6e67f",
]


def load(stem: str, hashes: list[str]) -> list[np.ndarray]:
    """Return the pictures at the contest's size, each of shape (512, 512, 3)."""
    paths = [
        pooch.retrieve(f"{URL}{stem}_{i}.jpg", known_hash=f"sha256:{digest}")
        for i, digest in enumerate(hashes, start=1)
    ]
    return [np.array(Image.open(p).convert("RGB").resize((512, 512))) for p in paths]


train_pictures = load("train_data/train_image", TRAIN_HASHES)
pictures = load("valid_data/eval_image", VALID_HASHES)  # these are for the scorer


# %% baseline
def k_means(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return 37 centres, and the number of each pixel's centre."""
    model = KMeans(37, n_init=1, random_state=0).fit(x)
    return model.cluster_centers_, model.labels_


def quantise(picture: np.ndarray) -> np.ndarray:
    """Repaint the picture with exactly 37 colours."""
    palette, labels = k_means(picture.reshape(-1, 3).astype(float))
    return palette.astype(np.uint8)[labels].reshape(picture.shape)


# %% training_plot
fig, axes = plt.subplots(1, 3, figsize=(7, 2.5))
for ax, picture in zip(axes, train_pictures):
    ax.imshow(picture)
    ax.axis("off")
plt.show()


# %% metric
def terms(picture: np.ndarray, painted: np.ndarray) -> np.ndarray:
    """Return the three terms of J. Their sum is J, and lower is better."""
    x, p = picture.astype(float), painted.astype(float)
    costs = np.linalg.norm(np.minimum(p, 255 - p), axis=-1)
    return np.array([2 * np.mean((x - p) ** 2), 21 * costs.max(), 42 * costs.mean()])


def points(J: float) -> float:
    """Turn the mean of J into the contest's points."""
    return 1.5 * float(np.clip((8900 - J) / 900, 0, 1))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(
    quantise: Callable[..., np.ndarray], pictures: list, terms: Callable
) -> float:
    """Return minus the mean of J, so that higher is better."""
    total = 0.0
    for picture in pictures:
        painted = np.asarray(quantise(picture.copy()))
        assert painted.shape == picture.shape, f"wrong shape: {painted.shape}"
        assert painted.dtype == np.uint8, f"expected uint8, got {painted.dtype}"
        count = len(np.unique(painted.reshape(-1, 3), axis=0))
        assert count == 37, f"expected 37 colours, got {count}"
        total += terms(picture, painted).sum()
    return -total / len(pictures)


# %% by_hand
HAND_PICTURE = [[33, 40, 0], [255, 255, 252]]
HAND_PAINTED = [[30, 40, 0], [255, 255, 255]]
hand = terms(np.array(HAND_PICTURE), np.array(HAND_PAINTED))

# %% pull
PULL = 31.5


def corner(p: np.ndarray) -> np.ndarray:
    return np.where(p > 255 / 2, 255.0, 0.0)


def cost(p: np.ndarray) -> np.ndarray:
    return np.linalg.norm(p - corner(p), axis=-1)


def pull(m: np.ndarray, cap: float = np.inf) -> np.ndarray:
    """Return the best colours for groups whose means are the rows of m."""
    v, d = corner(m), cost(m)
    r = np.clip(d - PULL, 0, cap)
    return v + (m - v) * (r / np.maximum(d, 1e-9))[:, None]


# %% cap
EXCESS = 15.75


def best_cap(m: np.ndarray, w: np.ndarray) -> float:
    """Find R by bisection. w holds each group's share of the pixels."""
    low, high, wanted = 0.0, 255.0, cost(m) - PULL
    for _ in range(30):
        R = (low + high) / 2
        if w @ np.maximum(wanted - R, 0) > EXCESS:
            low = R
        else:
            high = R
    return R


# %% alternate
def assign(x: np.ndarray, palette: np.ndarray) -> np.ndarray:
    # |x - p|^2 = |x|^2 - 2 x.p + |p|^2, and |x|^2 is the same for every p.
    fixed = 2 / 3 * (palette**2).sum(axis=1) + 42 * cost(palette)
    return (fixed - x @ (4 / 3 * palette.T)).argmin(axis=1)


def alternate(x: np.ndarray, palette: np.ndarray) -> np.ndarray:
    for _ in range(25):
        labels = assign(x, palette)
        n = np.bincount(labels, minlength=37)
        sums = np.stack([np.bincount(labels, c, 37) for c in x.T], axis=1)
        m = sums / np.maximum(n, 1)[:, None]
        if (n == 0).any():  # restart unused colours at badly painted pixels
            errors = ((x - palette[labels]) ** 2).sum(axis=1)
            m[n == 0] = x[np.argsort(-errors, kind="stable")[: np.sum(n == 0)]]
        palette = pull(m, best_cap(m, n / len(x)))
    return palette


# %% finish
STRIDE = 13


def to_integers(palette: np.ndarray) -> np.ndarray:
    """Round towards the corner, so that no cost rises."""
    v = corner(palette)
    return v + np.trunc(palette - v)


def paint(palette: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Paint the pixels. Add any missing colours, on one pixel each."""
    painted = palette[labels].astype(np.uint8)
    used = {tuple(p) for p in palette[np.unique(labels)].astype(int)}
    donors = np.flatnonzero(labels == np.bincount(labels).argmax())
    base = painted[donors[0]].astype(int)
    inwards = np.where(base > 127, -1, 1)
    steps = sorted(product(range(4), repeat=3), key=sum)
    near = [tuple(base + inwards * step) for step in steps]
    spare = [p for p in near if p not in used][: 37 - len(used)]
    for pixel, colour in zip(donors, spare):
        painted[pixel] = colour
    return painted


def final(picture: np.ndarray) -> np.ndarray:
    x = picture.reshape(-1, 3).astype(float)
    palette = to_integers(alternate(x[::STRIDE], k_means(x)[0]))
    return paint(palette, assign(x, palette)).reshape(picture.shape)


# %% ladder
def experiment(picture: np.ndarray) -> dict[str, np.ndarray]:
    x = picture.reshape(-1, 3).astype(float)
    m, labels = k_means(x)
    capped = to_integers(pull(m, best_cap(m, np.bincount(labels) / len(x))))
    best = to_integers(alternate(x[::STRIDE], m))
    results = {
        "corners only": paint(corner(m), labels),
        "k-means": paint(np.floor(m), labels),
        "pull": paint(to_integers(pull(m)), labels),
        "pull and cap": paint(capped, labels),
        "alternate": paint(best, assign(x, best)),
    }
    return {name: p.reshape(picture.shape) for name, p in results.items()}


runs = [experiment(picture) for picture in pictures]
parts = {
    name: np.array([terms(t, run[name]) for t, run in zip(pictures, runs)])
    for name in runs[0]
}
J = pd.DataFrame({name: part.sum(axis=1) for name, part in parts.items()})
ladder = (-J.mean()).sort_values(kind="stable").to_dict()

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.4))
left = np.zeros(len(parts))
for i, label in enumerate(["error", "largest cost", "mean cost"]):
    widths = np.array([part[:, i].mean() for part in parts.values()])
    ax.barh(list(parts), widths, left=left, alpha=0.75, label=label)
    left += widths
for row, name in enumerate(parts):
    ax.plot(J[name], [row] * len(J), "k|")
ax.set_xlabel("J (shorter is better)")
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% look_plot
example = train_pictures[0]
shown = experiment(example)
fig, axes = plt.subplots(2, 2, figsize=(5, 5.2))
views = {"original": example} | {
    f"{name}: J = {terms(example, shown[name]).sum():.0f}": shown[name]
    for name in ["k-means", "corners only", "alternate"]
}
for ax, (title, view) in zip(axes.flat, views.items()):
    ax.imshow(view[::2, ::2], interpolation="none")
    ax.set_title(title, fontsize=10)
    ax.axis("off")
plt.show()
baseline_terms = terms(example, shown["k-means"])

# %% cap_plot
x = example.reshape(-1, 3).astype(float)
m, labels = k_means(x)
w = np.bincount(labels) / len(x)
R, d = best_cap(m, w), np.sort(cost(m))
fig, ax = plt.subplots(figsize=(6.2, 3.3))
ax.plot(d, "o", ms=4, label="k-means")
ax.plot(np.maximum(d - PULL, 0), "s", ms=4, label="pulled")
ax.plot(np.clip(d - PULL, 0, R), label="pulled and capped")
ax.set(xlabel="the 37 colours, cheapest first", ylabel="cost")
ax.legend()
plt.show()

# %% tests
rng = np.random.default_rng(SEED)
corners = np.array(list(product([0, 255], repeat=3)))


def group_loss(p: np.ndarray, mean: np.ndarray) -> float:
    distances = np.linalg.norm(corners - p, axis=1)
    return 2 / 3 * np.sum((p - mean) ** 2) + 42 * distances.min()


means = rng.uniform(0, 255, (8, 3))
search_gain = max(
    group_loss(p, a) - minimize(group_loss, a, (a,), "Nelder-Mead").fun
    for p, a in zip(pull(means), means)
)
caps = np.arange(0, 200)
by_cap = [terms(x[::STRIDE], pull(m, cap)[labels[::STRIDE]]).sum() for cap in caps]
searched = caps[np.argmin(by_cap)]
counts = {len(np.unique(p @ 256 ** np.arange(3))) for r in runs for p in r.values()}
same = np.isclose(score(final, pictures[:1], terms), -J["alternate"][0])

# %% drills
DRILL_MEAN = [[60, 80, 0]]
DRILL_COSTS = [131.5, 71.5]
drill_colour = pull(np.array(DRILL_MEAN))[0]
drill_means = np.outer(DRILL_COSTS, np.ones(3)) / np.sqrt(3)
drill_cap = best_cap(drill_means, np.array([1 / 2, 1 / 2]))
