# %% setup
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from torch import nn
from torch.nn import functional as F

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% data
URL = (
    "https://raw.githubusercontent.com/karpathy/char-rnn/"
    "6f9487a6fe5b420b7ca9afb0d7c078e37c1d1b4e/data/tinyshakespeare/input.txt"
)
HASH = "sha256:86c4e6aa9db7c042ec79f339dcb96d42b0075e16b8fc2e86bf0ca57e2dc565ed"
text = Path(pooch.retrieve(URL, known_hash=HASH)).read_text()
vocabulary = sorted(set(text))
id_of = {character: i for i, character in enumerate(vocabulary)}
ids = torch.tensor([id_of[character] for character in text])
cut = int(0.9 * len(ids))
train, held_out = ids[:cut], ids[cut:]
V = len(vocabulary)

# %% by_hand
p = np.array([1 / 2, 1 / 8, 1 / 4])  # given to the three true next tokens
loss = -np.log(p).mean()
print(round(loss, 3), round(np.exp(loss), 3))

# %% draw_perplexity
low, factor = int(rng.integers(2, 8)), int(rng.integers(2, 6))

# %% bigram
counts = np.ones((V, V))  # start at 1, so that no probability is 0
np.add.at(counts, (train[:-1].numpy(), train[1:].numpy()), 1)
bigram = counts / counts.sum(axis=1, keepdims=True)

T = 32
windows = held_out.unfold(0, T + 1, T)  # rows of T + 1 tokens, starting T apart
bigram_loss = -np.log(bigram[windows[:, :-1], windows[:, 1:]]).mean()

# %% draw_bigram
size = int(rng.integers(3, 8))
total = int(rng.choice([20, 25, 50])) - size
seen = int(rng.integers(2, 12))

# %% shuffle
attention = nn.MultiheadAttention(4, 1)
X = torch.randn(3, 4)
swapped = X[[1, 0, 2]]
third = [attention(rows, rows, rows)[0][2] for rows in (X, swapped)]
order_is_lost = torch.allclose(*third, atol=1e-5)

# %% draw_positions
tokens, places = int(rng.integers(3, 10)) * 10, int(rng.choice([8, 16, 32]))
width = int(rng.choice([10, 20, 50]))

# %% layer_norm
X = np.array([[1, 1, 7, 7], [0, 20, 0, 20]])  # two tokens, d = 4
print((X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True))

# %% draw_norm
centre, spread = int(rng.integers(5, 15)), int(rng.integers(2, 5))
signs = rng.permutation([-1, -1, 1, 1])
gamma, beta = int(rng.integers(2, 6)), int(rng.integers(1, 9))
row = centre + spread * signs


# %% block
class Block(nn.Module):
    def __init__(self, d: int, h: int) -> None:
        super().__init__()
        self.h = h
        self.norm1, self.norm2 = nn.LayerNorm(d), nn.LayerNorm(d)
        self.qkv, self.out = nn.Linear(d, 3 * d), nn.Linear(d, d)
        self.mlp = nn.Sequential(nn.Linear(d, 4 * d), nn.ReLU(), nn.Linear(4 * d, d))

    def attend(self, x: torch.Tensor) -> torch.Tensor:
        B, T, d = x.shape
        q, k, v = (
            part.reshape(B, T, self.h, d // self.h).swapaxes(1, 2)  # (B, h, T, d_k)
            for part in self.qkv(x).chunk(3, dim=-1)
        )
        heads = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        return self.out(heads.swapaxes(1, 2).reshape(B, T, d))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = x + self.attend(self.norm1(x))
        return x + self.mlp(self.norm2(x))


# %% mixing
small, before = Block(8, 2), torch.randn(1, 3, 8)
after = before.clone()
after[0, 0] = torch.randn(8)  # change the first token, and watch the last
steps = {"A": small.mlp, "B": small.norm1, "C": small.attend}
mixes = {
    letter: not torch.allclose(step(before)[0, -1], step(after)[0, -1], atol=1e-6)
    for letter, step in steps.items()
}


# %% model
class Transformer(nn.Module):
    def __init__(self, d: int = 64, h: int = 4, layers: int = 2) -> None:
        super().__init__()
        self.token, self.position = nn.Embedding(V, d), nn.Embedding(T, d)
        self.blocks = nn.Sequential(*[Block(d, h) for _ in range(layers)])
        self.norm, self.logits = nn.LayerNorm(d), nn.Linear(d, V)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        x = self.token(ids) + self.position.weight[: ids.shape[1]]  # (B, T, d)
        return self.logits(self.norm(self.blocks(x)))  # (B, T, V)


def next_token_loss(model: nn.Module, rows: torch.Tensor) -> torch.Tensor:
    rows = rows.to(device)
    logits = model(rows[:, :-1])
    return F.cross_entropy(logits.reshape(-1, V), rows[:, 1:].reshape(-1))


# %% train
STEPS = 1500
model = Transformer().to(device)
optimiser = torch.optim.AdamW(model.parameters())
schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=STEPS)
pieces, losses = train.unfold(0, T + 1, 1), []
for _ in range(STEPS):
    loss = next_token_loss(model, pieces[torch.randint(len(pieces), (16,))])
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    schedule.step()
    losses.append(loss.item())

with torch.no_grad():
    model_loss = next_token_loss(model.eval(), windows).item()

# %% loss_plot
fig, ax = plt.subplots(figsize=(5.6, 3.2))
means = np.reshape(losses, (-1, 25)).mean(axis=1)
ax.plot(np.arange(25, STEPS + 1, 25), means, label="transformer, training batches")
ax.axhline(bigram_loss, ls="--", color="C1", label="bigram, held out")
ax.plot(STEPS, model_loss, "ko", label="transformer, held out")
ax.set(xlabel="step", ylabel="loss")
ax.legend()
plt.show()


# %% write
@torch.no_grad()
def write(start: str, length: int) -> str:
    ids = [id_of[character] for character in start]
    for _ in range(length):
        logits = model(torch.tensor([ids[-T:]], device=device))[0, -1]
        ids.append(torch.multinomial(logits.softmax(dim=0), 1).item())
    return "".join(vocabulary[i] for i in ids)


# %% sample_plot
drawn = [id_of["\n"]]
for _ in range(200):
    drawn.append(rng.choice(V, p=bigram[drawn[-1]]))
samples = {
    "Bigram": "ROMEO:" + "".join(vocabulary[i] for i in drawn),
    "Transformer": write("ROMEO:\n", 200),
}
fig, axes = plt.subplots(1, 2, figsize=(6.6, 2.4))
for ax, (name, sample) in zip(axes, samples.items()):
    lines = [part for line in sample.splitlines() for part in textwrap.wrap(line, 32)]
    shown = "\n".join(lines[:9])
    ax.text(0, 1, shown, va="top", family="monospace", size=10, parse_math=False)
    ax.set_title(name, loc="left")
    ax.axis("off")
plt.show()


# %% perplexity
def perplexity(logits: np.ndarray, ids: np.ndarray) -> float:
    """The perplexity of the texts ids, (B, T), from a model's logits, (B, T, V)."""
    z = logits[:, :-1]
    z = z - z.max(axis=2, keepdims=True)
    log_p = z - np.log(np.exp(z).sum(axis=2, keepdims=True))
    true_next = np.take_along_axis(log_p, ids[:, 1:, None], axis=2)
    return float(np.exp(-true_next.mean()))


# %% check_perplexity
from collections.abc import Callable

import numpy as np


def check_perplexity(perplexity: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    for B, T, V, shift in [(1, 2, 2, 0), (1, 4, 3, 0), (3, 5, 4, 0), (2, 3, 5, 1000)]:
        logits, ids = rng.normal(size=(B, T, V)).round(1), rng.integers(0, V, (B, T))
        product = 1.0
        for b, t in np.ndindex(B, T - 1):
            product *= np.exp(logits[b, t]).sum() / np.exp(logits[b, t, ids[b, t + 1]])
        found = perplexity(logits + shift, ids)
        np.testing.assert_allclose(found, product ** (1 / (B * (T - 1))), rtol=1e-6)
    certain = np.array([[[1000.0, 0.0], [0.0, 0.0]]])
    np.testing.assert_allclose(perplexity(certain, np.array([[1, 0]])), 1)
