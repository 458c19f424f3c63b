# %% setup
import hashlib
from collections import OrderedDict
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.torch import load_file
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from transformers import AutoModel

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% download
NAME = "Sign-Language-Digits-Dataset"
COMMIT = "4b09433ef9d5c60602e8805bb54b8aa2428527f8"
SHA256 = "0200f3e507faeea6d63bab938c3ea1e5ed84be13acca429473b3bd43d10b0b9f"
URL = f"https://github.com/ardamavi/{NAME}/archive/{COMMIT}.zip"
unzip = pooch.Unzip(members=[f"{NAME}-{COMMIT}/Dataset"])
files = [Path(file) for file in sorted(pooch.retrieve(URL, None, processor=unzip))]
assert hashlib.sha256(b"".join(f.read_bytes() for f in files)).hexdigest() == SHA256

files.sort(key=lambda file: file.name)
y = torch.tensor([int(file.parent.name) for file in files])
pupil = (y == 0).cumsum(dim=0)  # each pupil's run of photographs starts with a 0
train = (pupil >= 120) & (pupil < 130)
valid = (pupil >= 160) & (pupil < 175)
test = pupil >= 180

# %% read
MEAN = torch.tensor([0.485, 0.456, 0.406])  # of red, green and blue in ImageNet
STD = torch.tensor([0.229, 0.224, 0.225])


def read(files: list[Path], size: int) -> torch.Tensor:
    pixels = np.stack([Image.open(file).resize((size, size)) for file in files])
    return ((torch.tensor(pixels) / 255 - MEAN) / STD).permute(0, 3, 1, 2)


X32, X64 = read(files, 32), read(files, 64)

# %% move
picture = np.array([[1, 2, 3], [4, 5, 6]])
print(picture[:, ::-1])  # flip from left to right
print(np.pad(picture, [(0, 0), (1, 0)])[:, :3])  # shift one pixel to the right


# %% augment
def augment(images: torch.Tensor) -> torch.Tensor:
    change = 0.15 * (2 * torch.rand(len(images), 2, 3) - 1)
    maps = torch.eye(2, 3) + change  # one map for each picture
    grid = nn.functional.affine_grid(maps, images.shape, align_corners=False)
    return nn.functional.grid_sample(
        images, grid, padding_mode="border", align_corners=False
    )


# %% augment_plot
original = X64[train][2:3]
views = torch.cat([original, augment(original.repeat(5, 1, 1, 1))])
fig, axes = plt.subplots(1, 6, figsize=(7, 1.5))
for ax, view in zip(axes, views):
    ax.imshow((view.permute(1, 2, 0) * STD + MEAN).clamp(0, 1))
    ax.axis("off")
axes[0].set_title("original")
plt.show()


# %% fit
def make_cnn() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(3, 8, kernel_size=3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(8, 16, kernel_size=3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(16 * 8 * 8, 10),
    ).to(device)


def fit(
    model: nn.Module,
    optimiser: torch.optim.Optimizer,
    X: torch.Tensor,
    epochs: int,
    augmented: bool = False,
) -> float:
    """Train with a cosine schedule, and return the test accuracy."""
    loader = DataLoader(TensorDataset(X[train], y[train]), 20, shuffle=True)
    T = epochs * len(loader)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, T)
    model.train()
    for _ in range(epochs):
        for images, labels in loader:
            if augmented:
                images = augment(images)
            optimiser.zero_grad()
            logits = model(images.to(device))
            nn.functional.cross_entropy(logits, labels.to(device)).backward()
            optimiser.step()
            schedule.step()
    model.eval()
    with torch.no_grad():
        predicted = model(X[test].to(device)).argmax(dim=1).cpu()
    return (predicted == y[test]).float().mean().item()


scratch = {False: [], True: []}
for augmented in [False, True] * 3:
    cnn = make_cnn()
    optimiser = torch.optim.Adam(cnn.parameters(), lr=0.005)
    scratch[augmented].append(fit(cnn, optimiser, X32, 60, augmented))

# %% draw_crop
side, spare = int(rng.integers(20, 60)), int(rng.integers(2, 12))


# %% block
class Block(nn.Module):
    def __init__(self, c_in: int, c_out: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(c_in, c_out, 3, stride, padding=1, bias=False)
        self.bn1 = nn.BatchNorm2d(c_out)
        self.conv2 = nn.Conv2d(c_out, c_out, 3, padding=1, bias=False)
        self.bn2 = nn.BatchNorm2d(c_out)
        self.downsample = nn.Identity()  # returns its input
        if stride == 2:  # x needs the new shape too
            shrink = nn.Conv2d(c_in, c_out, 1, stride, bias=False)
            self.downsample = nn.Sequential(shrink, nn.BatchNorm2d(c_out))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        f = self.bn2(self.conv2(torch.relu(self.bn1(self.conv1(x)))))
        return torch.relu(self.downsample(x) + f)


def make_resnet() -> nn.Sequential:
    layers = OrderedDict(  # a dictionary that gives each layer its name
        conv1=nn.Conv2d(3, 64, 7, stride=2, padding=3, bias=False),
        bn1=nn.BatchNorm2d(64),
        relu=nn.ReLU(),
        maxpool=nn.MaxPool2d(3, stride=2, padding=1),
        layer1=nn.Sequential(Block(64, 64), Block(64, 64)),
        layer2=nn.Sequential(Block(64, 128, stride=2), Block(128, 128)),
        layer3=nn.Sequential(Block(128, 256, stride=2), Block(256, 256)),
        layer4=nn.Sequential(Block(256, 512, stride=2), Block(512, 512)),
    )
    return nn.Sequential(layers).to(device)


# %% draw_residual
x1, x2, f1 = (int(value) for value in rng.integers(1, 9, 3))
f2 = -x2 - int(rng.integers(1, 5))

# %% draw_shape
rows, columns = int(rng.integers(2, 6)), int(rng.integers(6, 11))

# %% load
weights = load_file(hf_hub_download("timm/resnet18.tv_in1k", "model.safetensors"))
del weights["fc.weight"], weights["fc.bias"]  # the head for ImageNet's classes
resnet = make_resnet()
resnet.load_state_dict(weights)


# %% probe
def probe(encoder: nn.Module, held_out: torch.Tensor) -> float:
    encoder.eval()  # or batch normalisation would change its running averages
    with torch.no_grad():
        A = encoder(X64[train].to(device)).mean(dim=(2, 3)).cpu()
        B = encoder(X64[held_out].to(device)).mean(dim=(2, 3)).cpu()
    head = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
    return head.fit(A, y[train]).score(B, y[held_out])


by_stage = {stage: probe(resnet[: 4 + stage], valid) for stage in (2, 3, 4)}

# %% probe_test
encoder = resnet[:7]  # up to the end of stage 3
pretrained_score = probe(encoder, test)
random_score = probe(make_resnet()[:7], test)

# %% tune
head = nn.Linear(256, 10).to(device)
model = nn.Sequential(encoder, nn.AdaptiveAvgPool2d(1), nn.Flatten(), head)
optimiser = torch.optim.Adam(
    [
        {"params": encoder.parameters(), "lr": 0.0005},
        {"params": head.parameters(), "lr": 0.01},
    ]
)
tuned_score = fit(model, optimiser, X64, epochs=8)

# %% frozen
layer = nn.BatchNorm2d(3).requires_grad_(False)
with torch.no_grad():
    layer(X32[:8] + 1)
changed = {
    "A": bool((layer.weight != 1).any() or (layer.bias != 0).any()),
    "B": bool((layer.running_mean != 0).any()),
}
changed["C"] = not any(changed.values())

# %% patches
picture = np.arange(16).reshape(4, 4)
print(picture)
print(np.array([picture[i : i + 2, j : j + 2].ravel() for i in (0, 2) for j in (0, 2)]))

# %% vit
vit = AutoModel.from_pretrained("facebook/dinov2-small").to(device)
with torch.no_grad():
    tokens = vit(read(files[:1], 224).to(device)).last_hidden_state
print(tokens.shape)

# %% draw_patches
P, across = int(rng.choice([8, 14, 16])), int(rng.integers(3, 15))


# %% encode
def encode(image: np.ndarray, P: int, E: np.ndarray, W: np.ndarray) -> np.ndarray:
    """Return the (d,) embedding of an image of shape (C, height, width)."""
    _, height, width = image.shape
    embeddings = []
    for view in (image, image[:, :, ::-1]):
        patches = [
            view[:, i : i + P, j : j + P].ravel()
            for i in range(0, height, P)
            for j in range(0, width, P)
        ]
        T = np.array(patches) @ E  # one token in each row
        T = T + np.maximum(T @ W, 0)
        embeddings.append(T.mean(axis=0))
    return np.mean(embeddings, axis=0)


# %% check_encode
from collections.abc import Callable

import numpy as np


def check_encode(encode: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for C, rows, columns, P in [(1, 1, 1, 2), (1, 2, 2, 2), (3, 2, 4, 3), (2, 3, 1, 1)]:
        image = rng.integers(-3, 4, (C, rows * P, columns * P)).astype(float)
        E, W = (
            rng.normal(size=(C * P * P, 3)).round(1),
            rng.normal(size=(3, 3)).round(1),
        )
        views = np.stack([image, np.flip(image, 2)]).reshape(2, C, rows, P, columns, P)
        T = np.einsum("vcipjq,cpqd->vijd", views, E.reshape(C, P, P, 3))
        expected = (T + (T @ W).clip(0)).mean(axis=(0, 1, 2))
        found = encode(image.copy(), P, E.copy(), W.copy())
        np.testing.assert_allclose(found, expected, atol=1e-8, strict=True)
