# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
import torch
import torch.nn as nn
import torch.nn.functional as F
from PIL import Image, ImageDraw
from scipy import ndimage
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict

SEED = 0


# %% shapes
def shapes(n: int, seed: int, margin: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """Return images of shape (n, 112, 112, 3) and their labels."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 3, n)
    images = np.empty((n, 112, 112, 3), np.uint8)
    for i, label in enumerate(labels):
        if label == 0:
            arcs = np.full(60, 6.0)  # degrees between neighbouring corners
        elif label == 1:
            arcs = 40 + 240 * rng.dirichlet([1, 1, 1])
        else:
            arc = 2 * np.degrees(np.arctan(rng.uniform(1, 3)))
            arcs = np.array([arc, 180 - arc] * 2)
        angles = np.radians(np.cumsum(arcs) + rng.uniform(0, 360))
        radius = rng.uniform(12, 40)
        corners = radius * np.column_stack([np.cos(angles), np.sin(angles)])
        corners -= corners.mean(axis=0)
        low, high = margin * corners.min(axis=0), margin * corners.max(axis=0)
        corners += rng.uniform(-low, 111 - high)  # margin 1 keeps the shape inside
        colour = rng.integers(0, 256, 3)
        while colour.min() > 230:
            colour = rng.integers(0, 256, 3)
        image = Image.new("RGB", (112, 112), "white")
        ImageDraw.Draw(image).polygon(corners.ravel().tolist(), tuple(colour.tolist()))
        images[i] = image
    return images, labels


# %% training_plot
sample_images, sample_labels = shapes(12, 1)
fig, axes = plt.subplots(2, 6, figsize=(6.4, 2.6))
for i, ax in enumerate(axes.flat):
    ax.imshow(sample_images[i])
    ax.set_title(f"label {sample_labels[i]}")
    ax.axis("off")
plt.show()


# %% metric
def macro_f1(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the mean of the classes' F1 scores. Higher is better."""
    return float(f1_score(truth, guess, labels=[0, 1, 2], average="macro"))


# %% score_shapes
from collections.abc import Callable

import numpy as np


def score_shapes(predict: Callable, shapes: Callable, macro_f1: Callable) -> float:
    images, y = shapes(1300, 0)
    guess = np.asarray(predict(images[:200], y[:200], images[200:1000], images[1000:]))
    assert guess.shape == (300,), f"expected shape (300,), got {guess.shape}"
    assert np.isin(guess, [-1, 0, 1, 2]).all(), "labels are 0, 1, 2, or -1 for none"
    return macro_f1(y[1000:], guess)


# %% baseline
def no_answer(
    train: np.ndarray, y: np.ndarray, unlabelled: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Return a label for each test image. Here -1 stands for no prediction."""
    return np.full(len(test), -1)


# %% samples_plot
NAMES = ["circle", "triangle", "rectangle"]
images, y = shapes(1300, SEED)
fig, axes = plt.subplots(2, 5, figsize=(6.4, 3.1))
for ax, image, label in zip(axes.flat, images, y, strict=False):
    ax.imshow(image)
    ax.set(title=NAMES[label], xticks=[], yticks=[])
    ax.spines[:].set_visible(True)
plt.show()


# %% cnn
STEPS, BATCH, RATE, SIDE = 150, 32, 0.01, 20


def fit_cnn(
    X: torch.Tensor, y: np.ndarray, augment: Callable = torch.clone
) -> Callable:
    """Train on shape (n, channels, 20, 20). Return a function for probabilities."""
    model = nn.Sequential(
        nn.Conv2d(X.shape[1], 8, 5, stride=2, padding=2),
        nn.BatchNorm2d(8),
        nn.ReLU(),
        nn.Conv2d(8, 16, 3, stride=2, padding=1),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        nn.Conv2d(16, 32, 3),
        nn.BatchNorm2d(32),
        nn.ReLU(),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(32, 3),
    )
    optimiser = torch.optim.AdamW(model.parameters(), RATE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=STEPS)
    labels = torch.as_tensor(y, dtype=torch.long)
    for _ in range(STEPS):
        rows = torch.randint(len(X), (BATCH,))
        loss = F.cross_entropy(model(augment(X[rows])), labels[rows])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    model.eval().requires_grad_(False)
    return lambda new: model(new).softmax(dim=1).numpy()


def shrink(images: np.ndarray) -> torch.Tensor:
    small = [Image.fromarray(im).resize((SIDE, SIDE), Image.BOX) for im in images]
    return 1 - torch.tensor(np.array(small)).permute(0, 3, 1, 2) / 255


# %% mask
def mask_of(image: np.ndarray) -> np.ndarray:
    """True where a pixel is more than half as far from white as the shape's colour."""
    ink = 255 - np.minimum(np.minimum(image[..., 0], image[..., 1]), image[..., 2])
    return ink > ink.max() // 2


# %% crop
def crop(images: np.ndarray) -> torch.Tensor:
    """Centre each mask, and scale it so that its farthest pixel is near the edge."""
    crops = []
    for image in images:
        mask = mask_of(image)
        rows, columns = np.nonzero(mask)
        y, x = rows.mean(), columns.mean()
        half = 1.1 * np.hypot(rows - y, columns - x).max() + 1
        box = Image.fromarray(mask).crop((x - half, y - half, x + half, y + half))
        crops.append(box.convert("L").resize((SIDE, SIDE), Image.BILINEAR))
    return torch.tensor(np.array(crops))[:, None] / 255


# %% turn
def turn(X: torch.Tensor) -> torch.Tensor:
    """Rotate each image of the batch by its own random angle."""
    angle = 2 * torch.pi * torch.rand(len(X))
    cos, sin, zero = angle.cos(), angle.sin(), torch.zeros(len(X))
    matrix = torch.stack([cos, -sin, zero, sin, cos, zero], dim=1).reshape(-1, 2, 3)
    grid = F.affine_grid(matrix, X.shape, align_corners=False)
    return F.grid_sample(X, grid, align_corners=False)


# %% pseudo_labels
SURE = 0.9


def self_train(
    teacher: Callable, X: torch.Tensor, y: np.ndarray, extra: torch.Tensor
) -> Callable:
    chances = teacher(extra)
    keep = chances.max(axis=1) > SURE
    labels = np.concatenate([y, chances.argmax(axis=1)[keep]])
    return fit_cnn(torch.cat([X, extra[keep]]), labels, turn)


# %% invariants
def invariants(mask: np.ndarray) -> list[float]:
    """Return the fullness and the reach. Neither changes under an affine map."""
    points = np.argwhere(mask).astype(float)
    points -= points.mean(axis=0)
    # A pixel is a unit square and not a point, which adds 1/12 to each variance.
    C = points.T @ points / len(points) + np.eye(2) / 12
    fullness = len(points) / np.sqrt(np.linalg.det(C))
    reach = np.sqrt(np.sum(points @ np.linalg.inv(C) * points, axis=1).max())
    return [fullness, reach]


# %% exact_values
u, v = sp.symbols("u v")


def exact(bottom: sp.Expr, top: sp.Expr, ends: tuple, corner: tuple) -> list:
    """Return the fullness and the reach of the region between two curves."""

    def total(f: sp.Expr) -> sp.Expr:
        return sp.integrate(f, (v, bottom, top), (u, *ends))

    area = total(1)
    d = sp.Matrix([u - total(u) / area, v - total(v) / area])
    C = (d * d.T).applyfunc(total) / area
    tip = d.subs({u: corner[0], v: corner[1]})
    return [area / sp.sqrt(C.det()), sp.sqrt((tip.T * C.inv() * tip)[0])]


ideal = [
    exact(-sp.sqrt(1 - u**2), sp.sqrt(1 - u**2), (-1, 1), (1, 0)),
    exact(0, 5 * u, (0, 1), (0, 0)),  # a thin triangle
    exact(0, 3, (0, 1), (0, 0)),
]
print(*ideal, sep="\n")


# %% invariants_plot
MARGIN = 0.4  # lets a shape reach over the border
cut_images, cut_y = shapes(1300, SEED + 1_000, MARGIN)
fig, axes = plt.subplots(1, 2, figsize=(7.2, 3.5), sharex=True, sharey=True)
sets = {"Whole shapes": (images, y), "Some cut off": (cut_images, cut_y)}
for ax, (title, (pictures, labels)) in zip(axes, sets.items(), strict=True):
    points = np.array([invariants(mask_of(image)) for image in pictures[:200]])
    for k in range(3):
        ax.plot(*points[labels[:200] == k].T, "o^s"[k], markersize=3, label=NAMES[k])
    ax.plot(*np.array(ideal, dtype=float).T, "k+", markersize=12)
    ax.set(xlabel="fullness", title=title)
axes[0].set_ylabel("reach")
axes[0].legend(loc="lower left", markerscale=2)
plt.show()


# %% directions
def directions(mask: np.ndarray) -> list[float]:
    """Say how well the directions of the outline repeat after 1/k of a turn."""
    smooth = ndimage.gaussian_filter(mask.astype(float), 1.5, mode="nearest")
    dy, dx = np.gradient(smooth)
    arrows = (dx + 1j * dy)[3:-3, 3:-3]  # leave out the border of the image
    arrows = arrows[np.abs(arrows) > 0.05]
    length, angle = np.abs(arrows), np.angle(arrows)
    k = np.arange(1, 13)[:, None]
    return list(np.abs(np.exp(1j * k * angle) @ length) / (length.sum() + 1e-9))


# %% fourfold
fourth = np.array([directions(mask_of(image))[3] for image in images[:200]])
fourfold = [fourth[y[:200] == k].mean() for k in range(3)]


# %% predict
def describe(images: np.ndarray) -> np.ndarray:
    return np.array([invariants(m) + directions(m) for m in map(mask_of, images)])


def forest() -> ExtraTreesClassifier:
    return ExtraTreesClassifier(50, random_state=SEED)


def predict(
    train: np.ndarray, y: np.ndarray, unlabelled: np.ndarray, test: np.ndarray
) -> np.ndarray:
    return forest().fit(describe(train), y).predict(describe(test))


# %% ladder
def all_guesses(images: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """Learn from the first 200 labels, y. Predict images 200 to 1299."""
    torch.manual_seed(SEED)
    raw, crops, D = shrink(images), crop(images), describe(images)
    turned = fit_cnn(crops[:200], y, turn)
    student = self_train(turned, crops[:200], y, crops[200:1000])
    return {
        "no answer": np.full(1100, -1),
        "plain CNN": fit_cnn(raw[:200], y)(raw[200:]).argmax(axis=1),
        "crop": fit_cnn(crops[:200], y)(crops[200:]).argmax(axis=1),
        "turn": turned(crops[200:]).argmax(axis=1),
        "pseudo-labels": student(crops[200:]).argmax(axis=1),
        "two numbers": forest().fit(D[:200, :2], y).predict(D[200:, :2]),
        "directions": forest().fit(D[:200], y).predict(D[200:]),
    }


def by_group(truth: np.ndarray, guess: np.ndarray) -> list[float]:
    """Score the 300 test pictures, which come last, in three equal groups."""
    pairs = zip(np.split(truth[-300:], 3), np.split(guess[-300:], 3), strict=True)
    return [macro_f1(*pair) for pair in pairs]


guesses = all_guesses(images, y[:200])
cut_guesses = all_guesses(cut_images, cut_y[:200])
valid = {
    name: macro_f1(y[200:1000], guesses[name][:800])
    + macro_f1(cut_y[200:1000], cut_guesses[name][:800])
    for name in guesses
}
whole = {name: macro_f1(y[1000:], guess[800:]) for name, guess in guesses.items()}
cut = {name: macro_f1(cut_y[1000:], guess[800:]) for name, guess in cut_guesses.items()}
steps = ["no answer", "plain CNN", "crop", "directions"]
ladder = {name: whole[name] for name in steps}  # on the scorer's images


# %% own_validation
held_out = cross_val_predict(forest(), describe(images[:200]), y[:200], cv=5)
cv_score = macro_f1(y[:200], held_out)
agreement = np.mean(guesses["turn"][:800] == guesses["directions"][:800])


# %% box_drill
rows, columns = np.mgrid[-200:201, -200:201]
diamond = np.abs(rows) + np.abs(columns) <= 200
half_square = rows >= columns
