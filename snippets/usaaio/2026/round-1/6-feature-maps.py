# %% setup
import matplotlib.pyplot as plt
import numpy as np
import torch
from PIL import Image
from sklearn.datasets import load_sample_image
from torch import nn
from transformers import ResNetForImageClassification

# %% network
SIZE = 224
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # as in the network's training
resnet = ResNetForImageClassification.from_pretrained("microsoft/resnet-50").resnet
resnet.eval().requires_grad_(False)
stem, stages = resnet.embedder, resnet.encoder.stages
layers = [stem.embedder, nn.Sequential(stem.pooler, stages[0]), *stages[1:]]


def outputs(x: torch.Tensor) -> list[torch.Tensor]:
    """The output of each of the five layers, for a batch of images."""
    return [x := layer(x) for layer in layers]


def feature_maps(photo: np.ndarray) -> list[np.ndarray]:
    """One picture for each layer: the mean of its channels."""
    x = torch.tensor((photo / 255 - MEAN) / STD, dtype=torch.float32)
    return [out[0].mean(dim=0).numpy() for out in outputs(x.permute(2, 0, 1)[None])]


full = load_sample_image("china.jpg")
photo = np.array(Image.fromarray(full[:, : len(full)]).resize((SIZE, SIZE)))
maps = feature_maps(photo)
shuffled = [maps[layer] for layer in (2, 4, 0, 3, 1)]

# %% puzzle_plot
fig, axes = plt.subplots(3, 2, figsize=(5, 7.6))
axes[0, 0].imshow(photo, interpolation="none")
axes[0, 0].set_title("The input")
for number, (ax, picture) in enumerate(zip(axes.flat[1:], shuffled, strict=True), 1):
    ax.imshow(picture, vmax=np.quantile(picture, 0.99), interpolation="none")
    ax.set_title(f"Map ({number})")
for ax in axes.flat:
    ax.axis("off")
plt.show()

# %% by_size
widths = np.array([len(picture) for picture in shuffled])
layer_of_map = [int(np.sum(widths > width)) for width in widths]
print(widths, layer_of_map)


# %% field_formula
def field_width(steps: list[tuple[int, int]]) -> int:
    """The receptive field after a list of (kernel size, stride) pairs."""
    field, jump = 1, 1
    for kernel, stride in steps:
        field += (kernel - 1) * jump
        jump *= stride
    return field


STEPS = [  # a 1 x 1 convolution with stride 1 changes nothing, so it is left out
    [(7, 2)],
    [(3, 2)] + [(3, 1)] * 3,
    [(3, 2)] + [(3, 1)] * 3,
    [(3, 2)] + [(3, 1)] * 5,
    [(3, 2)] + [(3, 1)] * 2,
]
fields = [field_width([s for part in STEPS[: n + 1] for s in part]) for n in range(5)]

# %% field_test
strip = torch.tensor(full[200:264] / 255, dtype=torch.float32)
strip = strip.permute(2, 0, 1)[None].requires_grad_()
measured = []
for out in outputs(strip):
    middle = out[..., out.shape[-1] // 2].sum()
    (gradient,) = torch.autograd.grad(middle, strip, retain_graph=True)
    columns = gradient.abs().sum(dim=(0, 1, 2)).nonzero()
    measured.append(int(columns.max() - columns.min()) + 1)
print(measured)

# %% field_plot
fig, ax = plt.subplots(figsize=(5, 4.6))
outline = np.array(Image.fromarray(photo).convert("L").resize((SIZE // 2,) * 2))
extent = np.array([-1, 1, -1, 1]) * SIZE / 2
ax.imshow(outline, cmap="gray", extent=extent, alpha=0.55, interpolation="none")
for layer, field in enumerate(fields):
    box = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) * field / 2
    ax.plot(*box, color=f"C{layer}", label=str(layer))
ax.set(xlim=(-230, 230), ylim=(-230, 230))
ax.set(xlabel="pixels from the centre", ylabel="pixels from the centre")
fig.legend(
    title="layer", loc="outside upper center", ncols=5, handlelength=1, columnspacing=1
)
plt.show()


# %% detail
def enlarge(picture: np.ndarray) -> np.ndarray:
    smooth = Image.fromarray(picture).resize((SIZE // 2,) * 2, Image.Resampling.BICUBIC)
    return np.array(smooth)


def detail(picture: np.ndarray) -> float:
    """How much neighbouring pixels differ, compared with the whole picture."""
    steps = [np.abs(np.diff(picture, axis=axis)).mean() for axis in (0, 1)]
    return np.mean(steps) / picture.std()


details = [detail(enlarge(picture)) for picture in maps]

# %% smooth_plot
fig, axes = plt.subplots(2, 3, figsize=(6, 4.4))
for layer, (ax, picture) in enumerate(zip(axes.flat, maps, strict=False)):
    smooth = enlarge(picture)
    ax.imshow(smooth, vmax=np.quantile(smooth, 0.99), interpolation="none")
    ax.set_title(f"Layer {layer}")
for ax in axes.flat:
    ax.axis("off")
plt.show()

# %% size_drill
chain = nn.Sequential(
    nn.Conv2d(3, 8, kernel_size=5),
    nn.MaxPool2d(2),
    nn.Conv2d(8, 8, kernel_size=3, stride=2, padding=1),
)
print([chain[:n](torch.zeros(1, 3, 64, 64)).shape[-1] for n in (1, 2, 3)])

# %% field_drill
print(field_width([(3, 1), (3, 1), (2, 2)]), field_width([(2, 2), (3, 1), (3, 1)]))
