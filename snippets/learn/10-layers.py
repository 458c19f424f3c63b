# %% setup
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)


# %% slide
def slide(image: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    K = len(kernel)
    out = np.zeros((image.shape[0] - K + 1, image.shape[1] - K + 1))
    for i, j in np.ndindex(out.shape):
        out[i, j] = np.sum(image[i : i + K, j : j + K] * kernel)
    return out


image = np.zeros((6, 6))
image[1:5, 2:4] = 1  # an upright bar
kernel = np.array([[-1, 1], [-1, 1]])
edges = slide(image, kernel)

# %% slide_plot
fig, axes = plt.subplots(1, 2, figsize=(6, 3.2))
for ax, array, title, corner, side in [
    (axes[0], image, "Input", (1, -2), 2),
    (axes[1], edges, "Output", (1, -1), 1),
]:
    for (i, j), value in np.ndenumerate(array):
        colour, alpha = "C1" if value < 0 else "C0", 0.06 + abs(value) / 4
        ax.fill_between([j, j + 1], -i, 1 - i, color=colour, alpha=alpha, lw=0)
        ax.text(j + 0.5, 0.45 - i, int(value), ha="center", va="center")
    ax.add_patch(plt.Rectangle(corner, side, side, fill=False, color="k", lw=2.5))
    ax.set(title=title, aspect="equal", xlim=(0, 6), ylim=(-5, 1))
    ax.axis("off")
plt.show()


# %% channels
layer = nn.Conv2d(3, 4, kernel_size=2)  # 3 channels in, 4 channels out
print("weights:", layer.weight.shape)
print("output: ", layer(torch.zeros(10, 3, 6, 6)).shape)

# %% network
network = nn.Sequential(
    nn.Conv2d(1, 8, kernel_size=3, padding=1),
    nn.BatchNorm2d(8),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Flatten(),
    nn.Dropout(0.25),
    nn.Linear(8 * 14 * 14, 10),
)
H = torch.randn(5, 1, 28, 28)  # five grey pictures
for layer in network:
    H = layer(H)
    count = sum(parameter.numel() for parameter in layer.parameters())
    print(f"{type(layer).__name__:12}{tuple(H.shape)!s:16}{count:6}")

# %% block
block = nn.Sequential(
    nn.Conv2d(3, 12, kernel_size=5, stride=2, padding=1),
    nn.BatchNorm2d(12),
    nn.ReLU(),
    nn.MaxPool2d(2),
)
shape = tuple(block(torch.zeros(4, 3, 32, 50)).shape)

# %% block_count
counts = [parameter.numel() for parameter in block.parameters()]

# %% no_effect
pair = nn.Sequential(nn.Linear(3, 2), nn.BatchNorm1d(2)).double()
inputs = torch.randn(6, 3, dtype=torch.float64)
candidates = {
    "A": pair[0].weight,
    "B": pair[1].weight,  # gamma
    "C": pair[1].bias,  # beta
    "D": pair[0].bias,
}
useless = {}
with torch.no_grad():
    for letter, parameter in candidates.items():
        before = pair(inputs)
        parameter += torch.randn_like(parameter)
        useless[letter] = torch.allclose(pair(inputs), before)


# %% dropout_variance
def variance_by_listing(a: float, b: float, p: float) -> float:
    masks = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    chances = np.where(masks, 1 - p, p).prod(axis=1)
    outputs = masks @ [a, b] / (1 - p)
    return chances @ (outputs - chances @ outputs) ** 2


# %% conv
def conv(X: np.ndarray, W: np.ndarray, stride: int, padding: int) -> np.ndarray:
    """Return the (C_out, rows, columns) output for one picture X."""
    X = np.pad(X, [(0, 0), (padding, padding), (padding, padding)])
    K = W.shape[-1]
    rows, columns = (np.array(X.shape[1:]) - K) // stride + 1
    out = np.zeros((len(W), rows, columns))
    for i, j in np.ndindex(rows, columns):
        top, left = i * stride, j * stride
        window = X[:, top : top + K, left : left + K]  # (C_in, K, K)
        out[:, i, j] = (W * window).sum(axis=(1, 2, 3))
    return out


# %% check_conv
from collections.abc import Callable

import numpy as np


def check_conv(conv: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for shape, c_out, K, stride, padding in [
        ((1, 2, 3), 1, 2, 1, 0),
        ((2, 3, 3), 1, 1, 2, 0),
        ((3, 6, 9), 4, 3, 2, 1),
        ((2, 7, 5), 3, 2, 3, 2),
    ]:
        X = rng.integers(-3, 4, shape).astype(float)
        W = rng.integers(-3, 4, (c_out, shape[0], K, K)).astype(float)
        tops, lefts = (range(-padding, n + padding - K + 1, stride) for n in shape[1:])
        expected = np.zeros((c_out, len(tops), len(lefts)))
        for i, j, c, u, v in np.ndindex(len(tops), len(lefts), shape[0], K, K):
            row, column = tops[i] + u, lefts[j] + v
            if 0 <= row < shape[1] and 0 <= column < shape[2]:
                expected[:, i, j] += W[:, c, u, v] * X[c, row, column]
        found = conv(X.copy(), W.copy(), stride, padding)
        np.testing.assert_allclose(found, expected, atol=1e-9, strict=True)


# %% conv_test
picture, kernels = torch.randn(3, 9, 8).double(), torch.randn(4, 3, 3, 3).double()
by_torch = nn.functional.conv2d(picture, kernels, stride=2, padding=1).numpy()
by_us = conv(picture.numpy(), kernels.numpy(), stride=2, padding=1)


# %% backward
def backward(X: np.ndarray, G: np.ndarray, eps: float) -> np.ndarray:
    """Return dL/dX, given G = dL/dY. All three have the shape (B, d)."""
    s = np.sqrt(X.var(axis=0) + eps)
    Y = (X - X.mean(axis=0)) / s
    return (G - G.mean(axis=0) - Y * (G * Y).mean(axis=0)) / s


# %% check_backward
from collections.abc import Callable

import numpy as np


def check_backward(backward: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for shape, eps in [((3, 1), 1e-5), ((4, 2), 0.5), ((9, 5), 1e-5)]:
        X, G = rng.normal(1, 2, shape).round(1), rng.normal(size=shape).round(1)
        expected = np.zeros(shape)
        for index in np.ndindex(shape):
            for sign in (1, -1):
                moved = X.copy()
                moved[index] += sign * 1e-6
                Y = (moved - moved.mean(axis=0)) / np.sqrt(moved.var(axis=0) + eps)
                expected[index] += sign * np.sum(G * Y) / 2e-6
        found = backward(X.copy(), G.copy(), eps)
        np.testing.assert_allclose(found, expected, atol=1e-6, strict=True)


# %% draw_row
f1, f2 = rng.integers(2, 4), -rng.integers(1, 4)
r1, r2, r3, r4 = rng.integers(0, 7, 4)

# %% draw_windows
side, reach = int(rng.integers(12, 50)), int(rng.choice([3, 5]))
border, step = int(rng.integers(1, 3)), int(rng.integers(2, 4))

# %% draw_filters
c_in, c_out = int(rng.integers(2, 6)), int(rng.integers(4, 11))

# %% draw_pool
pictures, c_in, rows, columns = (2 * rng.integers(2, 9, 4)).tolist()
