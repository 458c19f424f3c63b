# %% setup
import hashlib
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% download
COMMIT = "fa9c01622f52bccb9aeb8a6f2628f564e377767d"
SHA256 = "a4fcdfdf69fcb6ff4cdf7d10c45334667119a52ea8e2729cad7ad85d04d74658"
URL = f"https://github.com/zxaoyou/segmentation_WBC/archive/{COMMIT}.zip"
unzip = pooch.Unzip(members=[f"segmentation_WBC-{COMMIT}/Dataset 1"])
files = [Path(file) for file in sorted(pooch.retrieve(URL, None, processor=unzip))]
assert hashlib.sha256(b"".join(f.read_bytes() for f in files)).hexdigest() == SHA256
pictures = [Image.open(f).convert("RGB") for f in files if f.suffix == ".bmp"]
masks = [Image.open(f).convert("L") for f in files if f.suffix == ".png"]

# %% read
pixels = np.stack([picture.resize((48, 48)) for picture in pictures])
levels = np.stack([mask.resize((48, 48), Image.Resampling.NEAREST) for mask in masks])
X = torch.tensor(pixels).permute(0, 3, 1, 2) / 255
Y = torch.tensor(levels // 127).long()  # the levels 0, 128, 255 become 0, 1, 2
order = torch.randperm(len(X))
train, test = order[:200], order[200:]
print(X.shape, Y.shape)

# %% data_plot
fig, axes = plt.subplots(2, 5, figsize=(6.4, 2.7))
for column, i in zip(axes.T, train):
    column[0].imshow(pixels[i])
    column[1].imshow(Y[i], cmap="gray", vmin=0, vmax=2)
for ax in axes.flat:
    ax.axis("off")
plt.show()

# %% pixel_loss
p_true = np.array([[0.9, 0.8], [0.5, 0.1]])
print(-np.log(p_true).round(2), -np.log(p_true).mean().round(2), sep="\n")

# %% draw_logits
B, k = int(rng.integers(2, 9)), int(rng.integers(4, 12))
height, width = 8 * int(rng.integers(2, 5)), 8 * int(rng.integers(5, 9))

# %% overlap
true = np.array([0, 0, 1, 1, 1, 1, 0, 0, 0, 0]) == 1
predicted = np.array([0, 0, 0, 0, 1, 1, 1, 0, 0, 0]) == 1
both, either = (true & predicted).sum(), (true | predicted).sum()
print("IoU", both / either)
print("Dice", round(2 * both / (true.sum() + predicted.sum()), 2))

# %% draw_dice
both, missed, extra = (int(value) for value in rng.integers(3, 30, 3))
in_truth, in_prediction = set(range(both + missed)), set(range(-extra, both))


# %% strips
def dice_of_strips(J: float) -> float:
    """Slide two strips of length 1 apart until their IoU is J, and give their Dice."""
    shared = np.linspace(0, 1, 10_001)
    return np.interp(J, shared / (2 - shared), 2 * shared / (1 + 1))


# %% down_up
row = np.array([0, 0, 0, 8, 8, 8, 0, 0])
small = row.reshape(4, 2).max(axis=1)  # max pooling
print(small, np.repeat(small, 2))


# %% unet
def stage(c_in: int, c_out: int, K: int = 3) -> nn.Module:
    conv = nn.Conv2d(c_in, c_out, K, padding=K // 2)  # keeps the height and width
    return nn.Sequential(conv, nn.BatchNorm2d(c_out), nn.ReLU())


class UNet(nn.Module):
    def __init__(self, skips: bool) -> None:
        super().__init__()
        self.skips = skips
        self.down = nn.ModuleList([stage(3, 8), stage(8, 16), stage(16, 32)])
        self.bottom = stage(32, 32)
        inputs = [32 + 32, 32 + 16, 16 + 8] if skips else [32, 32, 16]
        self.up = nn.ModuleList([stage(a, b) for a, b in zip(inputs, [32, 16, 8])])
        self.head = nn.Conv2d(8, 3, kernel_size=1)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        saved = []
        for layer in self.down:
            x = layer(x)
            saved.append(x)
            x = nn.functional.max_pool2d(x, 2)
        x = self.bottom(x)
        for layer, earlier in zip(self.up, reversed(saved)):
            x = nn.functional.interpolate(x, scale_factor=2)
            if self.skips:
                x = torch.cat([x, earlier], dim=1)
            x = layer(x)
        return self.head(x)


# %% unet_plot
fig, ax = plt.subplots(figsize=(6.4, 3))
box = {"boxstyle": "round,pad=0.3", "fc": "w", "ec": "C0"}
arrow = {"arrowstyle": "->", "color": "C0", "shrinkA": 0, "shrinkB": 0}
for level, channels in enumerate([8, 16, 32, 32]):
    side, x = 48 // 2**level, 3 - 0.6 * level if level < 3 else 0
    for position in {-x, x}:
        text = f"({channels}, {side}, {side})"
        ax.text(position, -level, text, ha="center", va="center", bbox=box)
    if level < 3:
        below = x - 0.6 if level < 2 else 0.4
        ax.annotate("", (-below, -level - 0.75), (-x, -level - 0.25), arrowprops=arrow)
        ax.annotate("", (x, -level - 0.25), (below, -level - 0.75), arrowprops=arrow)
        dashed = arrow | {"color": "C1", "ls": "--"}
        ax.annotate("", (x - 0.8, -level), (0.8 - x, -level), arrowprops=dashed)
ax.text(0, 0.12, "skip connections", ha="center", color="C1")
ax.text(-3, 0.45, "from the picture", ha="center")
ax.text(3, 0.45, "to the logits", ha="center")
ax.text(-3.3, -2.6, "encoder")
ax.text(3.3, -2.6, "decoder", ha="right")
ax.set(xlim=(-4, 4), ylim=(-3.4, 0.8))
ax.axis("off")
plt.show()

# %% draw_join
deep, shallow = 8 * int(rng.integers(4, 9)), 8 * int(rng.integers(1, 4))
side = int(rng.integers(3, 15))

# %% fit
loader = DataLoader(TensorDataset(X[train], Y[train]), batch_size=8, shuffle=True)


def fit_and_predict(model: nn.Module, epochs: int = 8) -> np.ndarray:
    model.to(device)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    T = epochs * len(loader)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, T)
    for _ in range(epochs):
        for images, masks in loader:
            optimiser.zero_grad()
            logits = model(images.to(device))
            nn.functional.cross_entropy(logits, masks.to(device)).backward()
            optimiser.step()
            schedule.step()
    model.eval()
    with torch.no_grad():
        return model(X[test].to(device)).argmax(dim=1).cpu().numpy()


def class_iou(predicted: np.ndarray, c: int) -> float:
    A, B = predicted == c, Y[test].numpy() == c
    return (A & B).sum() / (A | B).sum()


by_colour = fit_and_predict(nn.Sequential(stage(3, 16, K=1), nn.Conv2d(16, 3, 1)))
no_skips = fit_and_predict(UNet(skips=False))
unet = fit_and_predict(UNet(skips=True))

# %% masks_plot
columns = {
    "True": Y[test],
    "Colour only": by_colour,
    "No skips": no_skips,
    "U-Net": unet,
}
fig, axes = plt.subplots(3, 5, figsize=(6.6, 4.2))
for i, row_of_axes in enumerate(axes):
    row_of_axes[0].imshow(pixels[test[i]])
    for ax, (name, shown) in zip(row_of_axes[1:], columns.items()):
        ax.imshow(shown[i], cmap="gray", vmin=0, vmax=2)
        ax.set_title(name if i == 0 else "")
for ax in axes.flat:
    ax.axis("off")
plt.show()


# %% mean_iou
def mean_iou(logits: np.ndarray, Y: np.ndarray) -> float:
    """Score logits of shape (B, k, h, w) against masks Y of shape (B, 2h, 2w)."""
    small = logits.argmax(axis=1)
    predicted = np.repeat(np.repeat(small, 2, axis=1), 2, axis=2)
    labelled = Y != -1
    predicted, true = predicted[labelled], Y[labelled]
    scores = []
    for c in np.union1d(predicted, true):  # the classes that occur in either
        A, B = predicted == c, true == c
        scores.append((A & B).sum() / (A | B).sum())
    return np.mean(scores)


# %% check_mean_iou
from collections.abc import Callable

import numpy as np


def check_mean_iou(mean_iou: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    for shape, low, high in [
        ((1, 2, 1, 2), 0, 2),
        ((1, 5, 1, 1), 0, 2),
        ((1, 3, 2, 2), -1, 2),
        ((3, 4, 2, 5), -1, 3),
    ]:
        B, k, h, w = shape
        logits, Y = rng.normal(size=shape), rng.integers(low, high, (B, 2 * h, 2 * w))
        counts = np.zeros((k, k))
        for (b, i, j), true in np.ndenumerate(Y):
            if true >= 0:
                counts[true, logits[b, :, i // 2, j // 2].argmax()] += 1
        both = np.diag(counts)
        either = counts.sum(axis=0) + counts.sum(axis=1) - both
        expected = np.mean(both[either > 0] / either[either > 0])
        np.testing.assert_allclose(mean_iou(logits.copy(), Y.copy()), expected)
