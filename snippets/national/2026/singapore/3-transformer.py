# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import Tensor, nn

SEED = 0
torch.manual_seed(SEED)


# %% attention
def attention(
    Q: Tensor,
    K: Tensor,
    V: Tensor,
    mask: Tensor | None = None,
    dropout: Callable | None = None,
) -> tuple[Tensor, Tensor]:
    """Return the output and the attention weights."""
    scores = Q @ K.transpose(-2, -1) / Q.shape[-1] ** 0.5  # (B, h, queries, keys)
    if mask is not None:
        scores = scores.masked_fill(mask == 0, -1e9)
    weights = scores.softmax(dim=-1)
    if dropout is not None:
        weights = dropout(weights)
    return weights @ V, weights


# %% check_attention
from collections.abc import Callable

import torch


def check_attention(attention: Callable) -> None:
    torch.manual_seed(0)
    library = torch.nn.functional.scaled_dot_product_attention
    Q, K, V = torch.randn(2, 3, 4, 6), torch.randn(2, 3, 5, 6), torch.randn(2, 3, 5, 7)
    keep = torch.tensor([[1, 1, 1, 0, 0], [1, 0, 1, 1, 1]])[:, None, None] == 1
    for mask, allowed in [(None, None), (keep, keep), (keep.float(), keep)]:
        output, weights = attention(Q, K, V, mask)
        torch.testing.assert_close(output, library(Q, K, V, allowed))
        torch.testing.assert_close(weights @ V, output)
    scale = torch.tensor([2.0, 0, 2, 0, 2])  # a dropout that is the same every time
    output, _ = attention(Q, K, V, None, lambda weights: weights * scale)
    torch.testing.assert_close(output, library(Q, K, V * scale[:, None]))


# %% by_hand
Q = torch.tensor([[1.0, 1, 1, 1]])
K = torch.tensor([[1.0, 1, 0, 0], [0, 0, 0, 0]])
output, weights = attention(Q, K, torch.tensor([[10.0], [0]]))

# %% scaling_plot
sizes, spread, top = [4, 16, 64, 256], {}, {"not scaled": [], "scaled": []}
for d_k in sizes:
    scores = (torch.randn(1000, 1, d_k) * torch.randn(1000, 10, d_k)).sum(dim=-1)
    spread[d_k] = scores.std().item()
    for name, divisor in [("not scaled", 1), ("scaled", d_k**0.5)]:
        top[name].append((scores / divisor).softmax(-1).amax(-1).mean().item())
fig, ax = plt.subplots()
for name, values in top.items():
    ax.plot([str(size) for size in sizes], values, "o-", label=name)
ax.set(xlabel="$d_k$", ylabel="largest of ten weights, on average", ylim=(0, 1))
ax.legend()
plt.show()


# %% projections
class Projections(nn.Module):
    def __init__(self, d_model: int, num_heads: int, dropout: float = 0.1) -> None:
        """Store num_heads and d_k, and make W_q, W_k, W_v, W_o and dropout."""
        super().__init__()
        self.num_heads, self.d_k = num_heads, d_model // num_heads
        self.W_q = nn.Linear(d_model, d_model)
        self.W_k = nn.Linear(d_model, d_model)
        self.W_v = nn.Linear(d_model, d_model)
        self.W_o = nn.Linear(d_model, d_model)
        self.dropout = nn.Dropout(dropout)


# %% check_projections
from torch import nn


def check_projections(Projections: type) -> None:
    module = Projections(12, 3, 0.25)
    assert (module.num_heads, module.d_k) == (3, 4), "wrong num_heads or d_k"
    layers = [getattr(module, name) for name in ["W_q", "W_k", "W_v", "W_o"]]
    for layer in layers:
        assert isinstance(layer, nn.Linear), "use nn.Linear"
        assert layer.weight.shape == (12, 12), "each layer maps d_model to d_model"
        assert layer.bias is not None, "each layer has a bias"
    assert len(set(layers)) == 4, "the four layers must be separate"
    assert module.dropout.p == 0.25, "wrong dropout probability"
    assert Projections(4, 2).dropout.p == 0.1, "wrong default for dropout"


# %% multi_head
class MultiHeadAttention(Projections):
    def forward(
        self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return the output and the attention weights of every head."""

        def split(x: Tensor) -> Tensor:  # (B, T, d_model) to (B, h, T, d_k)
            return x.reshape(len(x), -1, self.num_heads, self.d_k).transpose(1, 2)

        Q, K, V = split(self.W_q(query)), split(self.W_k(key)), split(self.W_v(value))
        heads, weights = attention(Q, K, V, mask, self.dropout)
        joined = heads.transpose(1, 2).reshape(query.shape)
        return self.W_o(joined), weights


# %% check_multi_head
import torch
from torch import nn


def check_multi_head(MultiHeadAttention: type) -> None:
    torch.manual_seed(0)
    yours = MultiHeadAttention(12, 3, 0.5).eval()
    library = nn.MultiheadAttention(12, 3, batch_first=True)
    inputs = [yours.W_q, yours.W_k, yours.W_v]
    library.in_proj_weight.data = torch.cat([layer.weight.data for layer in inputs])
    library.in_proj_bias.data = torch.cat([layer.bias.data for layer in inputs])
    library.out_proj = yours.W_o
    q, k, v = torch.randn(3, 2, 5, 12)
    keep = torch.tensor([[1, 1, 1, 0, 0], [1, 1, 1, 1, 1]]) == 1
    for mask, hidden in [(None, None), (keep[:, None, None], ~keep)]:
        expected = library(q, k, v, hidden, average_attn_weights=False)
        torch.testing.assert_close(tuple(yours(q, k, v, mask)), expected)
    calm = yours(q, k, v)[0]
    assert not torch.allclose(yours.train()(q, k, v)[0], calm), "dropout is not used"


# %% faulty
def faulty_table(length: int, d_model: int) -> np.ndarray:
    frequency = np.exp(np.arange(0, d_model, 2) * -10000 / d_model)
    angle = np.arange(length)[:, None] * frequency
    return np.stack([np.sin(angle), np.cos(angle)], axis=-1).reshape(length, d_model)


# %% positions
def position_table(length: int, d_model: int) -> np.ndarray:
    """Return the positional encoding, with shape (length, d_model)."""
    frequency = np.exp(np.arange(0, d_model, 2) * -np.log(10000) / d_model)
    angle = np.arange(length)[:, None] * frequency
    return np.stack([np.sin(angle), np.cos(angle)], axis=-1).reshape(length, d_model)


# %% check_positions
from collections.abc import Callable

import numpy as np


def check_positions(position_table: Callable) -> None:
    for length, d in [(2, 2), (3, 4), (40, 16)]:
        expected = np.zeros((length, d))
        for p, i in np.ndindex(length, d // 2):
            angle = p / 10000 ** (2 * i / d)
            expected[p, 2 * i : 2 * i + 2] = np.sin(angle), np.cos(angle)
        np.testing.assert_allclose(position_table(length, d), expected, atol=1e-5)


# %% positions_plot
tables = {"Faulty": faulty_table(50, 16), "Repaired": position_table(50, 16)}
fig, axes = plt.subplots(1, 2, figsize=(7, 3.4), sharey=True)
for ax, (title, table) in zip(axes, tables.items(), strict=True):
    image = ax.imshow(table, aspect="auto", cmap="coolwarm", vmin=-1, vmax=1)
    ax.set(title=title, xlabel="column", xticks=range(0, 16, 2))
    ax.grid(False)
axes[0].set_ylabel("position")
fig.colorbar(image, ax=axes, label="value")
plt.show()


# %% head
def make_head(d_model: int, num_classes: int, dropout: float) -> nn.Sequential:
    """Return the layers that turn one vector into a score for each class."""
    return nn.Sequential(
        nn.LayerNorm(d_model),
        nn.Linear(d_model, d_model),
        nn.ReLU(),
        nn.Dropout(dropout),
        nn.Linear(d_model, num_classes),
    )


# %% check_head
from collections.abc import Callable

import torch
from torch import nn


def check_head(make_head: Callable) -> None:
    head = make_head(8, 3, 0.25)
    kinds = [nn.LayerNorm, nn.Linear, nn.ReLU, nn.Dropout, nn.Linear]
    assert [type(layer) for layer in head] == kinds, "wrong layers, or wrong order"
    assert head[1].weight.shape == (8, 8), "the first linear layer keeps the size"
    assert head[3].p == 0.25, "wrong dropout probability"
    assert head(torch.ones(2, 8)).shape == (2, 3), "expected one score for each class"


# %% model
class EncoderLayer(nn.Module):
    def __init__(self, d: int, num_heads: int, dropout: float) -> None:
        super().__init__()
        self.attend = MultiHeadAttention(d, num_heads, dropout)
        self.mlp = nn.Sequential(
            nn.Linear(d, 4 * d), nn.ReLU(), nn.Dropout(dropout), nn.Linear(4 * d, d)
        )
        self.norm1, self.norm2 = nn.LayerNorm(d), nn.LayerNorm(d)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        x = self.norm1(x + self.dropout(self.attend(x, x, x, mask)[0]))
        return self.norm2(x + self.dropout(self.mlp(x)))


class Parts(nn.Module):
    def __init__(self, vocab_size: int, d_model: int, dropout: float = 0.1) -> None:
        super().__init__()
        self.d_model, self.dropout = d_model, nn.Dropout(dropout)
        self.embedding = nn.Embedding(vocab_size, d_model)
        table = torch.tensor(position_table(64, d_model), dtype=torch.float32)
        self.register_buffer("positions", table)  # stored, but not trained
        self.layers = nn.ModuleList(EncoderLayer(d_model, 2, dropout) for _ in range(2))
        self.head = make_head(d_model, 2, dropout)


# %% classifier
class Classifier(Parts):
    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """Return the logits, with shape (B, 2)."""
        if mask is None:
            mask = torch.ones_like(ids)
        x = self.embedding(ids) * self.d_model**0.5  # (B, T, d_model)
        x = self.dropout(x + self.positions[: ids.shape[1]])
        for layer in self.layers:
            x = layer(x, mask[:, None, None, :])
        real = mask[:, :, None]
        return self.head((x * real).sum(dim=1) / real.sum(dim=1))


# %% check_classifier
import torch


def check_classifier(Classifier: type) -> None:
    torch.manual_seed(0)
    model, ids = Classifier(20, 8).eval(), torch.randint(20, (2, 5))
    # Simple layers that hide no error: a layer norm would hide a wrong scale.
    model.head, model.dropout = torch.nn.Linear(8, 2), torch.nn.Tanh()
    padded = torch.tensor([[1.0, 1, 1, 0, 0], [1, 1, 1, 1, 0]])
    for mask, lengths in [(None, [5, 5]), (padded, [3, 4])]:
        got = model(ids, mask)
        assert got.shape == (2, 2), f"expected shape (2, 2), got {got.shape}"
        for row, n in enumerate(lengths):
            x = (model.embedding(ids[row]) * 8**0.5 + model.positions[:5])[None]
            x = model.dropout(x)
            for layer in model.layers:
                x = layer(x, torch.arange(5) < n)
            means = [model.head(x[0, :end].mean(dim=0)) for end in (n, 5)]
            right = any(torch.allclose(got[row], m, atol=1e-5) for m in means)
            assert right, f"wrong logits for a text with {n} real tokens out of 5"


# %% padding
model, text = Classifier(20, 16).eval(), torch.tensor([[3, 7, 5]])
longer = torch.tensor([[3, 7, 5, 0, 0, 0, 0, 0]])
last = []  # the last layer's output in each call
model.layers[-1].register_forward_hook(lambda _, __, out: last.append(out))
our_change = (model(text) - model(longer, longer != 0)).abs().max().item()
short, long = (model.head(x.mean(dim=1)) for x in last)
plain_change = (short - long).abs().max().item()


# %% causal
def causal_mask(length: int) -> Tensor:
    """Return a mask of ones and zeros, with shape (1, 1, length, length)."""
    return torch.ones(length, length).tril()[None, None]


# %% check_causal
from collections.abc import Callable


def check_causal(causal_mask: Callable) -> None:
    for n in (1, 2, 5):
        expected = [[[[int(j <= i) for j in range(n)] for i in range(n)]]]
        got = causal_mask(n).tolist()
        assert got == expected, f"expected {expected}, got {got}"


# %% future
x = torch.randn(1, 1, 4, 8)
changed = x.clone()
changed[:, :, 3] += 1  # change the last token only
before, after = (attention(z, z, z, causal_mask(4))[0] for z in (x, changed))
print((before != after).any(dim=-1).flatten().tolist())

# %% count
count = sum(p.numel() for p in Projections(16, 2).parameters())
more_heads = sum(p.numel() for p in Projections(16, 8).parameters())

# %% reverse
order_change = (model(text) - model(text.flip(1))).abs().max().item()
model.positions.zero_()
blind_change = (model(text) - model(text.flip(1))).abs().max().item()
