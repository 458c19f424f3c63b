# %% setup
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from torch import nn
from transformers import AutoModelForCausalLM, AutoTokenizer

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"


# %% softmax
def softmax(S: np.ndarray) -> np.ndarray:
    """The softmax of each row. Subtracting the largest score avoids huge powers."""
    powers = np.exp(S - S.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


# %% average
V = np.array([[8, 0], [0, 4], [4, 4]])  # one row for each token
weights = softmax(np.log([2, 1, 1]))
print(weights, weights @ V)

# %% draw_average
a, b = [(1, 3), (3, 1), (2, 3), (4, 1), (1, 4), (3, 2)][rng.integers(6)]
v1, v2 = (int(v) * 20 for v in rng.choice(np.arange(1, 9), 2, replace=False))

# %% all_queries
Q = np.array([[1, 0], [0, 3], [0, 0]])
K = np.array([[2, 0], [0, 1], [0, -1]])
A = softmax(Q @ K.T)
print(A.round(2))
print((A @ V).round(1))

# %% draw_scores
query, keys = rng.integers(-3, 4, 2), rng.integers(-3, 4, (3, 2))
scores = tuple(int(query[0] * key[0] + query[1] * key[1]) for key in keys)

# %% draw_shapes
n_q, n_k = (int(n) for n in rng.choice(np.arange(3, 12), 2, replace=False))
d_k, d_v = (int(n) for n in rng.choice([16, 32, 64], 2, replace=False))

# %% scale_plot
sizes, plain, scaled = [1, 4, 16, 64, 256], [], []
for size in sizes:
    S = np.einsum(
        "nd,nkd->nk", rng.normal(size=(500, size)), rng.normal(size=(500, 10, size))
    )
    plain.append(softmax(S).max(axis=1).mean())
    scaled.append(softmax(S / np.sqrt(size)).max(axis=1).mean())
fig, ax = plt.subplots(figsize=(5.2, 3))
ax.plot(sizes, plain, "o-", label="not scaled")
ax.plot(sizes, scaled, "s--", label=r"divided by $\sqrt{d_k}$")
ax.set_xscale("log")
ax.set_xticks(sizes, sizes)
ax.minorticks_off()
ax.set(xlabel="$d_k$", ylabel="largest of the ten weights", ylim=(0, 1))
ax.legend()
plt.show()

# %% draw_scale
root, score = int(rng.choice([4, 6, 8, 10])), int(rng.integers(2, 12))

# %% mask
allowed = np.tril(np.ones((3, 3), dtype=bool))
S = np.where(allowed, Q @ K.T / np.sqrt(2), -np.inf)
print(softmax(S).round(2))

# %% draw_mask
values = tuple(int(v) * 3 for v in rng.integers(1, 10, 4))

# %% heads
X = np.array([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]])  # T = 3, d = 4
pieces = X.reshape(3, 2, 2).swapaxes(0, 1)  # (h, T, d_k)
print(pieces[0])
print(np.array_equal(pieces.swapaxes(0, 1).reshape(3, 4), X))

# %% draw_heads
h, width = int(rng.choice([2, 4, 8])), int(rng.choice([16, 24, 32, 40, 48]))
B, T = int(rng.choice([3, 5, 6])), int(rng.integers(9, 15))
probe = torch.zeros(B, T, width)
layer = nn.MultiheadAttention(width, h, batch_first=True)
weights_shape = tuple(layer(probe, probe, probe, average_attn_weights=False)[1].shape)

# %% data
URL = (
    "https://raw.githubusercontent.com/karpathy/char-rnn/"
    "6f9487a6fe5b420b7ca9afb0d7c078e37c1d1b4e/data/tinyshakespeare/input.txt"
)
HASH = "sha256:86c4e6aa9db7c042ec79f339dcb96d42b0075e16b8fc2e86bf0ca57e2dc565ed"
text = Path(pooch.retrieve(URL, known_hash=HASH)).read_text()

# %% real
NAME = "distilbert/distilgpt2"
tokeniser = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForCausalLM.from_pretrained(NAME, attn_implementation="eager")
model.to(device).requires_grad_(False)  # we will not train it

line = tokeniser("To be, or not to be, that is", return_tensors="pt")["input_ids"]
maps = torch.cat(model(line.to(device), output_attentions=True).attentions).cpu()
print(maps.shape)  # (layers, heads, T, T)

# %% maps_plot
tokens = [tokeniser.decode(i).strip() for i in line[0]]
previous = maps.diagonal(offset=-1, dim1=2, dim2=3).mean(dim=2)
repeat = maps[:, :, 6, 1] + maps[:, :, 7, 2]  # from the second "be," to the first
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.4))
for ax, strength in zip(axes, [previous, repeat]):
    depth, head = divmod(int(strength.argmax()), maps.shape[1])
    picture = ax.imshow(maps[depth, head], vmin=0, vmax=1, cmap="Blues")
    ax.set_xticks(range(len(tokens)), tokens, rotation=90)
    ax.set_yticks(range(len(tokens)), tokens)
    ax.set(title=f"Layer {depth}, head {head}", xlabel="key", ylabel="query")
fig.colorbar(picture, ax=axes, label="attention weight", shrink=0.7)
plt.show()

# %% measure
starts = np.linspace(0, len(text) - 1000, 12).astype(int)
passages = [text[start : start + 1000] for start in starts]
ids = torch.tensor(tokeniser(passages, truncation=True, max_length=65)["input_ids"])
inputs, targets = ids[:, :-1].to(device), ids[:, 1:].to(device)


def accuracy() -> float:
    guesses = model(inputs).logits.argmax(dim=-1)
    return (guesses == targets).float().mean().item()


learned = accuracy()
for block in model.transformer.h:  # the first 768 outputs of c_attn are the queries
    block.attn.c_attn.weight[:, :768] = 0
    block.attn.c_attn.bias[:768] = 0
equal = accuracy()

# %% baseline
commonest = targets.flatten().bincount().max().item() / targets.numel()
flattened = torch.cat(model(line.to(device), output_attentions=True).attentions).cpu()
is_uniform = torch.allclose(flattened[:, :, -1], torch.tensor(1 / line.shape[1]))


# %% multi_head
def multi_head(Q: np.ndarray, K: np.ndarray, V: np.ndarray, h: int) -> np.ndarray:
    """Causal attention with h heads. Q, K, V and the result have the shape (T, d)."""
    T, d = Q.shape
    Q, K, V = (M.reshape(T, h, d // h).swapaxes(0, 1) for M in (Q, K, V))
    S = Q @ K.swapaxes(1, 2) / np.sqrt(d // h)  # (h, T, T)
    A = softmax(np.where(np.tril(np.ones((T, T), dtype=bool)), S, -np.inf))
    return (A @ V).swapaxes(0, 1).reshape(T, d)


# %% check_multi_head
from collections.abc import Callable

import numpy as np


def check_multi_head(multi_head: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for T, d, h in [(2, 2, 1), (3, 4, 2), (5, 6, 3), (1, 4, 4)]:
        Q, K, V = rng.normal(size=(3, T, d)).round(1)
        expected = np.zeros((T, d))
        for columns in np.split(np.arange(d), h):
            for i in range(T):
                scores = K[: i + 1, columns] @ Q[i, columns] / len(columns) ** 0.5
                rows = V[: i + 1, columns]
                expected[i, columns] = np.average(rows, 0, weights=np.exp(scores))
        found = multi_head(Q, K, V, h)
        np.testing.assert_allclose(found, expected, atol=1e-9, strict=True)
