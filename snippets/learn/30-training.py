# %% setup
import hashlib
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, Dataset

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)

# %% download
NAME = "Sign-Language-Digits-Dataset"
COMMIT = "4b09433ef9d5c60602e8805bb54b8aa2428527f8"
SHA256 = "0200f3e507faeea6d63bab938c3ea1e5ed84be13acca429473b3bd43d10b0b9f"
URL = f"https://github.com/ardamavi/{NAME}/archive/{COMMIT}.zip"
unzip = pooch.Unzip(members=[f"{NAME}-{COMMIT}/Dataset"])
files = [Path(file) for file in sorted(pooch.retrieve(URL, None, processor=unzip))]
assert hashlib.sha256(b"".join(f.read_bytes() for f in files)).hexdigest() == SHA256

# %% read
pixels = np.stack([Image.open(file).resize((32, 32)) for file in files])
X = torch.tensor(pixels).permute(0, 3, 1, 2) / 255
y = torch.tensor([int(file.parent.name) for file in files])  # the folder's name
print(pixels.shape, X.shape, X.dtype, y.dtype)

# %% draw_shape
n, height, width = rng.integers(5, 20), 8 * rng.integers(2, 5), 8 * rng.integers(5, 9)

# %% split
number = torch.tensor([int(file.stem[4:]) for file in files])  # IMG_5091 gives 5091
in_train, in_test = number < 5091, number >= 5517
in_valid = ~in_train & ~in_test
X = (X - X[in_train].mean()) / X[in_train].std()

# %% signs_plot
fig, axes = plt.subplots(2, 10, figsize=(7.2, 1.9))
for row, first in zip(axes, (5091, 5517)):
    for ax, i in zip(row, [number.tolist().index(first + k) for k in range(10)]):
        ax.imshow(pixels[i])
        ax.set_title(y[i].item())
        ax.axis("off")
plt.show()


# %% dataset
class Signs(Dataset):
    def __init__(self, X: torch.Tensor, y: torch.Tensor) -> None:
        self.X, self.y = X, y

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, i: int) -> tuple[torch.Tensor, torch.Tensor]:
        return self.X[i], self.y[i]


train_loader = DataLoader(Signs(X[in_train], y[in_train]), batch_size=32, shuffle=True)
valid_loader = DataLoader(Signs(X[in_valid], y[in_valid]), batch_size=32)
test_loader = DataLoader(Signs(X[in_test], y[in_test]), batch_size=32)

images, labels = next(iter(train_loader))  # take only the first batch
print(len(train_loader), images.shape, labels.shape)

# %% draw_steps
size, full, epochs = int(rng.choice([20, 50])), rng.integers(4, 12), rng.integers(2, 6)
n = int(size * full + rng.integers(1, 10))

# %% device
device = "cuda" if torch.cuda.is_available() else "cpu"


def make_cnn() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(3, 8, kernel_size=3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),  # (B, 8, 16, 16)
        nn.Conv2d(8, 16, kernel_size=3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),  # (B, 16, 8, 8)
        nn.Flatten(),
        nn.Linear(16 * 8 * 8, 10),  # one logit for each class
    ).to(device)


# %% draw_memory
size, side = int(rng.choice([2, 4, 5, 8, 10, 20])), int(rng.choice([10, 20, 50]))


# %% loop
def train_epoch(
    model: nn.Module, loader: DataLoader, optimiser: torch.optim.Optimizer
) -> None:
    model.train()
    for images, labels in loader:
        images, labels = images.to(device), labels.to(device)
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimiser.step()


def accuracy(model: nn.Module, loader: DataLoader) -> float:
    model.eval()
    right = 0
    with torch.no_grad():
        for images, labels in loader:
            predicted = model(images.to(device)).argmax(dim=1).cpu()
            right += (predicted == labels).sum().item()
    return right / len(loader.dataset)


# %% fit
def fit(model: nn.Module, lr: float, epochs: int = 12) -> np.ndarray:
    """Train, keep the best weights, and return both accuracies of each epoch."""
    optimiser = torch.optim.SGD(model.parameters(), lr=lr)
    history, best = [], -1.0
    for _ in range(epochs):
        train_epoch(model, train_loader, optimiser)
        score = accuracy(model, valid_loader)
        history.append([accuracy(model, train_loader), score])
        if score > best:
            best = score
            checkpoint = {name: W.clone() for name, W in model.state_dict().items()}
    model.load_state_dict(checkpoint)
    return np.array(history)


linear = nn.Sequential(nn.Flatten(), nn.Linear(3 * 32 * 32, 10)).to(device)
fit(linear, lr=0.01)
cnn = make_cnn()
history = fit(cnn, lr=0.1)
linear_score, cnn_score = accuracy(linear, test_loader), accuracy(cnn, test_loader)

# %% curve_plot
fig, ax = plt.subplots(figsize=(5.6, 3))
ax.plot(range(1, 13), history[:, 0], "o-", label="training")
ax.plot(range(1, 13), history[:, 1], "s--", label="validation")
ax.set(xlabel="epoch", ylabel="accuracy", ylim=(0, 1.05))
ax.legend(loc="lower right")
plt.show()


# %% one_batch
def batch_losses(model: nn.Module, steps: int = 200) -> list[float]:
    """Train on the same eight pictures again and again."""
    optimiser = torch.optim.SGD(model.parameters(), lr=0.03)
    losses = []
    for _ in range(steps):
        optimiser.zero_grad()
        logits = model(images[:8].to(device))
        loss = nn.functional.cross_entropy(logits, labels[:8].to(device))
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


healthy = batch_losses(make_cnn())
faulty = batch_losses(nn.Sequential(make_cnn(), nn.Softmax(dim=1)))

# %% bug_plot
fig, ax = plt.subplots(figsize=(5.6, 3))
ax.plot(healthy, label="correct model")
ax.plot(faulty, "--", label="with an extra softmax")
ax.set(xlabel="step", ylabel="loss on one batch", ylim=(0, 3.2))
ax.legend(loc="upper right")
plt.show()

# %% draw_classes
k = int(rng.integers(3, 60))

# %% broadcast
predictions = np.array([[1.0], [3.0]])
targets = np.array([1.0, 3.0])
print(predictions - targets)


# %% evaluate
def evaluate(
    model: Callable[[np.ndarray], np.ndarray], X: np.ndarray, y: np.ndarray, B: int
) -> tuple[float, float]:
    """Return the mean cross-entropy and the accuracy over all the examples."""
    loss, right = 0.0, 0
    for start in range(0, len(y), B):
        logits, labels = model(X[start : start + B]), y[start : start + B]
        p = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        loss += -np.log(p[np.arange(len(labels)), labels]).sum()
        right += (logits.argmax(axis=1) == labels).sum()
    return loss / len(y), right / len(y)


# %% check_evaluate
from collections.abc import Callable

import numpy as np


def check_evaluate(evaluate: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    W = rng.normal(size=(2, 3))
    for n, B in [(2, 2), (5, 2), (3, 8), (47, 10)]:
        X, y = rng.normal(size=(n, 2)).round(1), rng.integers(0, 3, n)

        def model(batch: np.ndarray, B: int = B) -> np.ndarray:
            assert len(batch) <= B, f"The model got {len(batch)} rows, but B is {B}."
            return batch @ W

        losses = [np.logaddexp.reduce(z) - z[c] for z, c in zip(X @ W, y)]
        expected = np.mean(losses), np.mean((X @ W).argmax(axis=1) == y)
        found = evaluate(model, X.copy(), y.copy(), B)
        message = f"(loss, accuracy) for n = {n} and B = {B}"
        np.testing.assert_allclose(found, expected, rtol=1e-5, err_msg=message)
