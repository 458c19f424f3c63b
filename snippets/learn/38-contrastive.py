# %% setup
import hashlib
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn
from torch.nn.functional import cross_entropy, normalize
from torch.utils.data import DataLoader
from transformers import AutoModel, PreTrainedTokenizerFast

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
unlabelled, test = pupil < 119, pupil >= 180
labelled = (pupil >= 120) & (pupil < 130)


def read(files: list[Path], size: int) -> torch.Tensor:
    """Pictures of shape (n, 3, size, size), with values from -1 to 1."""
    pixels = np.stack([Image.open(file).resize((size, size)) for file in files])
    return torch.tensor(pixels).permute(0, 3, 1, 2) / 127.5 - 1


grey = 2 * read(files, 32).mean(dim=1, keepdim=True)


def augment(images: torch.Tensor) -> torch.Tensor:
    """Shift, turn and stretch each picture, and change its contrast and brightness."""
    B = len(images)
    maps = torch.eye(2, 3) + 0.2 * (2 * torch.rand(B, 2, 3) - 1)
    grid = nn.functional.affine_grid(maps, images.shape, align_corners=False)
    moved = nn.functional.grid_sample(
        images, grid, padding_mode="border", align_corners=False
    )
    return moved * (0.5 + torch.rand(B, 1, 1, 1)) + 0.5 * torch.randn(B, 1, 1, 1)


# %% table
U = np.array([[3, 4], [2, 0]])
V = np.array([[0, 5], [4, 3]])
U = U / np.linalg.norm(U, axis=1, keepdims=True)  # give each row the length 1
V = V / np.linalg.norm(V, axis=1, keepdims=True)
S = U @ V.T
print(S)

# %% draw_negatives
B = int(rng.integers(4, 40))

# %% by_hand
for tau in (1, 0.1):
    P = np.exp(S / tau) / np.exp(S / tau).sum(axis=1, keepdims=True)
    print("right partner:", np.diag(P).round(2), "loss:", -np.log(np.diag(P)).round(2))


# %% loss
def contrastive_loss(U: torch.Tensor, V: torch.Tensor, tau: float) -> torch.Tensor:
    logits = normalize(U, dim=1) @ normalize(V, dim=1).T / tau
    partner = torch.arange(len(U), device=U.device)  # row i belongs with column i
    return (cross_entropy(logits, partner) + cross_entropy(logits.T, partner)) / 2


# %% draw_row
own, other = int(rng.integers(3, 10)) / 10, int(rng.integers(0, 3)) / 10
others = int(rng.integers(2, 6))
tau = 0.5
row_loss = np.log(1 + others * np.exp((other - own) / tau))


# %% pretrain
def stage(c_in: int, c_out: int) -> nn.Module:
    conv = nn.Conv2d(c_in, c_out, 3, stride=2, padding=1)
    return nn.Sequential(conv, nn.BatchNorm2d(c_out), nn.ReLU())


def probe(encoder: nn.Module) -> float:
    encoder.eval()
    with torch.no_grad():
        A, B = (encoder(grey[part].to(device)).cpu() for part in (labelled, test))
    head = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
    return head.fit(A, y[labelled]).score(B, y[test])


encoder = nn.Sequential(stage(1, 16), stage(16, 32), stage(32, 64), nn.Flatten())
model = nn.Sequential(encoder, nn.Linear(64 * 4 * 4, 32)).to(device)
before = probe(encoder)

model.train()
optimiser = torch.optim.Adam(model.parameters(), lr=0.003)
for _ in range(8):
    for images in DataLoader(grey[unlabelled], batch_size=64, shuffle=True):
        first, second = augment(images).to(device), augment(images).to(device)
        optimiser.zero_grad()
        contrastive_loss(model(first), model(second), tau=0.2).backward()
        optimiser.step()
after = probe(encoder)

# %% siglip
MODEL = "google/siglip-base-patch16-224"
siglip = AutoModel.from_pretrained(MODEL).to(device)
tokeniser = PreTrainedTokenizerFast.from_pretrained(MODEL)


def embed_texts(texts: list[str]) -> torch.Tensor:
    ids = tokeniser(texts, padding="max_length", max_length=64, return_tensors="pt")
    with torch.no_grad():
        output = siglip.text_model(ids.input_ids.to(device))
    return normalize(output.pooler_output, dim=1).cpu()


def embed_images(files: list[Path]) -> torch.Tensor:
    with torch.no_grad():
        output = siglip.vision_model(read(files, 224).to(device))
    return normalize(output.pooler_output, dim=1).cpu()


# %% zero_shot
prompts = [
    "a photo of a hand making an o shape",
    "a photo of a hand with one finger pointing up",
    "a photo of a hand making a peace sign",
    "a photo of a hand holding up three fingers",
    "a photo of a hand holding up four fingers",
    "a photo of an open hand with five fingers",
]
chosen = test & (pupil < 185) & (y < 6)
images = embed_images([file for file, keep in zip(files, chosen) if keep])
similarity = images @ embed_texts(prompts).T  # (30, 6)
described = (similarity.argmax(dim=1) == y[chosen]).sum().item()

# %% baselines
digits = embed_texts(["0", "1", "2", "3", "4", "5"])
bare = ((images @ digits.T).argmax(dim=1) == y[chosen]).sum().item()

known = labelled & (y < 6)
distances = torch.cdist(grey[chosen].flatten(1), grey[known].flatten(1))
nearest = (y[known][distances.argmin(dim=1)] == y[chosen]).sum().item()

# %% similarity_plot
fig, axes = plt.subplots(2, 6, figsize=(7, 2.9), sharey="row")
for k, i in enumerate(np.flatnonzero(chosen)[:6]):
    axes[0, k].imshow(Image.open(files[i]))
    axes[0, k].set_title(f"sign {y[i]}")
    axes[0, k].axis("off")
    best = similarity[k].argmax().item()
    axes[1, k].plot(similarity[k], "o", ms=4)
    axes[1, k].plot(best, similarity[k, best], "*", color="C1", ms=11)
    axes[1, k].set(xticks=range(6), xlim=(-0.7, 5.7))
    axes[1, k].margins(y=0.15)
axes[1, 0].set_ylabel("similarity")
fig.supxlabel("number of the prompt", fontsize="medium")
plt.show()

# %% draw_calls
n, k = 10 * int(rng.integers(2, 30)), int(rng.integers(3, 10))


# %% pair_loss
def pair_loss(U: np.ndarray, V: np.ndarray, ids: np.ndarray, tau: float) -> float:
    """Return the contrastive loss of the (B, d) embeddings U and V."""
    U = U / np.linalg.norm(U, axis=1, keepdims=True)
    V = V / np.linalg.norm(V, axis=1, keepdims=True)
    E = np.exp(U @ V.T / tau)
    own = np.diag(E)
    negatives = np.where(ids[:, None] != ids, E, 0)
    rows = -np.log(own / (own + negatives.sum(axis=1)))
    columns = -np.log(own / (own + negatives.sum(axis=0)))
    return (rows.mean() + columns.mean()) / 2


# %% check_pair_loss
from collections.abc import Callable

import numpy as np


def check_pair_loss(pair_loss: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    for ids, tau in [
        ([0, 1], 1),
        ([0, 1, 2], 0.5),
        ([4, 4], 1),
        ([7, 2, 7, 3, 2], 0.1),
    ]:
        U, V = rng.normal(size=(2, len(ids), 3)).round(1)
        losses = []
        for A, B in [(U, V), (V, U)]:
            for i, a in enumerate(A):
                z = [a @ b / np.sqrt((a @ a) * (b @ b)) / tau for b in B]
                kept = [z[j] for j in range(len(z)) if j == i or ids[j] != ids[i]]
                losses.append(np.logaddexp.reduce(kept) - z[i])
        found = pair_loss(U.copy(), V.copy(), np.array(ids), tau)
        np.testing.assert_allclose(found, np.mean(losses), atol=1e-7)
