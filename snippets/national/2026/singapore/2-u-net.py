# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

SEED = 0
torch.manual_seed(SEED)


# %% network
def block(a: int, b: int, c: int) -> nn.Sequential:
    """Two 3 x 3 convolutions with no padding, from a to b to c channels."""
    return nn.Sequential(nn.Conv2d(a, b, 3), nn.ReLU(), nn.Conv2d(b, c, 3), nn.ReLU())


class UNet(nn.Module):
    def __init__(self, w: int = 4) -> None:
        super().__init__()
        self.first, self.second = block(3, w, w), block(w, 2 * w, 2 * w)
        self.pool, self.bottom = nn.MaxPool2d(2), block(2 * w, 4 * w, 4 * w)
        self.up = nn.ConvTranspose2d(4 * w, 2 * w, kernel_size=2, stride=2)
        self.decoder, self.last = block(4 * w, 2 * w, w), nn.Conv2d(w, 2, 1)

    def forward(self, x: torch.Tensor, crop: Callable) -> torch.Tensor:
        skip = self.second(self.pool(self.first(x)))
        up = self.up(self.bottom(self.pool(skip)))
        joined = torch.cat([crop(skip, up.shape), up], dim=1)
        return self.last(self.decoder(joined))


# %% center_crop
def center_crop(layer: np.ndarray, target_shape: tuple) -> np.ndarray:
    """Return the middle of `layer`, with the height and width of `target_shape`."""
    height, width = target_shape[2:]
    top = (layer.shape[2] - height) // 2
    left = (layer.shape[3] - width) // 2
    return layer[:, :, top : top + height, left : left + width]


# %% check_center_crop
from collections.abc import Callable

import numpy as np


def check_center_crop(center_crop: Callable) -> None:
    cases = [  # the layer's shape, the target's shape, and the first row and column
        ((1, 1, 4, 4), (1, 1, 2, 2), 1, 1),
        ((1, 1, 3, 3), (1, 1, 3, 3), 0, 0),
        ((1, 1, 5, 7), (1, 1, 2, 2), 1, 2),
        ((2, 3, 12, 9), (2, 1, 4, 7), 4, 1),
    ]
    for shape, target, top, left in cases:
        layer = np.arange(np.prod(shape)).reshape(shape)
        got, size = center_crop(layer, target), (*shape[:2], *target[2:])
        assert tuple(got.shape) == size, f"expected shape {size}, got {got.shape}"
        rows, columns = np.indices(target[2:])
        np.testing.assert_array_equal(got, layer[:, :, top + rows, left + columns])


# %% trace
net, side = UNet(), {}
for name in ["first", "second", "bottom", "up", "decoder"]:
    getattr(net, name).register_forward_hook(
        lambda _, __, out, name=name: side.update({name: out.shape[-1]})
    )
output = net(torch.randn(1, 3, 256, 256), center_crop)

# %% ramp
probe = UNet().requires_grad_(False)
probe.pool = nn.AvgPool2d(2)
for layer in probe.modules():
    if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
        inputs = layer.in_channels if layer is probe.up else layer.weight[0].numel()
        layer.weight.fill_(1 / inputs)
        layer.bias.zero_()
column = probe(torch.arange(256.0).expand(1, 3, 256, 256), center_crop)[0, 0, 0].numpy()

# %% cover_plot
border, covered = round(column[0] - 0.5), 2 * len(column)
fig, ax = plt.subplots(figsize=(4.4, 4.2))
ax.add_patch(plt.Rectangle((0, 0), 256, 256, color="C1", alpha=0.3))
ax.add_patch(plt.Rectangle((border, border), covered, covered, fc="w", ec="C0", lw=2))
ax.text(128, 128, "one prediction for each\n2 × 2 block", ha="center", va="center")
ax.text(128, border / 2, "no prediction", ha="center", va="center")
ax.set(xlim=(0, 256), ylim=(256, 0), aspect="equal")
ax.set(xlabel="input column", ylabel="input row")
ax.grid(False)
plt.show()


# %% miou
def calculate_miou(pred: np.ndarray, true: np.ndarray, num_classes: int) -> float:
    """Return the mean IoU over the classes whose union is not empty."""
    ious = []
    for c in range(num_classes):
        intersection = ((pred == c) & (true == c)).sum()
        union = ((pred == c) | (true == c)).sum()
        if union > 0:
            ious.append(intersection / union)
    return float(sum(ious) / len(ious))


# %% check_miou
from collections.abc import Callable

import numpy as np


def check_miou(calculate_miou: Callable) -> None:
    rng = np.random.default_rng(0)
    cases = [
        ([[[0, 0], [1, 1]]], [[[0, 1], [1, 1]]], 2),
        ([[[0, 0], [0, 0]]], [[[0, 0], [0, 0]]], 2),
        ([[[0, 0], [0, 1]]], [[[0, 0], [0, 0]]], 2),
        (*rng.choice([0, 2, 3], size=(2, 3, 4, 5)), 5),
    ]
    for pred, true, k in cases:
        pred, true = np.array(pred), np.array(true)
        table = np.zeros((k, k))  # the confusion matrix
        np.add.at(table, (true.ravel(), pred.ravel()), 1)
        union = table.sum(0) + table.sum(1) - table.diagonal()
        expected = np.mean(table.diagonal()[union > 0] / union[union > 0])
        got = calculate_miou(pred, true, k)
        assert np.isclose(got, expected), f"expected {expected:.4f}, got {got}"


# %% self_check
pred = torch.tensor([[[0, 0], [0, 1]]])
true = torch.tensor([[[0, 0], [0, 0]]])
print(calculate_miou(pred, true, 2))

# %% drills
land = (np.arange(100) < 90).astype(int).reshape(1, 10, 10)
all_forest = calculate_miou(np.ones_like(land), land, 2)
small_output = UNet()(torch.randn(1, 3, 128, 128), center_crop)
