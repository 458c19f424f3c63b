# %% imports
import numpy as np
import torch
from torch import Tensor, nn

# %% setup
SEED = 0
torch.manual_seed(SEED)
rng = np.random.default_rng(SEED)

# %% one_head
D_1, D_2, D_qk, D_v, H = 5, 7, 2, 3, 4  # all different, so that no mix-up can hide
x_token, y_token = rng.normal(size=D_1), rng.normal(size=D_2)
heads_Q = [rng.normal(size=(D_qk, D_1)) for h in range(H)]
heads_K = [rng.normal(size=(D_qk, D_2)) for h in range(H)]
heads_V = [rng.normal(size=(D_v, D_2)) for h in range(H)]
q, k, v = heads_Q[0] @ x_token, heads_K[0] @ y_token, heads_V[0] @ y_token
print(q.shape, k.shape, v.shape)

# %% stacked_heads
stacking_works = []
for heads, token in [(heads_Q, x_token), (heads_K, y_token), (heads_V, y_token)]:
    W = np.concatenate(heads, axis=0)
    one_by_one = np.concatenate([W_h @ token for W_h in heads])
    stacking_works.append(np.allclose(W @ token, one_by_one))
    print(W.shape, one_by_one.shape, stacking_works[-1])

# %% small_softmax
query = torch.tensor([[1.0, 1, 1, 1]])
keys = torch.tensor([[1.0, 1, 1, 1], [1, -1, 1, -1], [-1, -1, -1, -1]])
weights = torch.softmax(query @ keys.T / 4**0.5, dim=-1)[0]

# With the identity matrix as the values, PyTorch's attention returns its weights.
library = nn.functional.scaled_dot_product_attention(query, keys, torch.eye(3))[0]

# %% scaling_plot
import matplotlib.pyplot as plt

KEY_SIZES = [1, 4, 16, 64, 256]
largest = {"plain dot product": [], "divided by $\\sqrt{D_{qk}}$": []}
for size in KEY_SIZES:
    dots = (torch.randn(1000, 10, size) @ torch.randn(1000, size, 1))[..., 0]
    for curve, divisor in zip(largest.values(), [1, size**0.5]):
        curve.append(torch.softmax(dots / divisor, dim=-1).amax(dim=-1).mean().item())
unscaled, scaled = largest.values()

fig, ax = plt.subplots(figsize=(6.4, 3.2))
for (name, curve), style in zip(largest.items(), ["C1s--", "C0o-"]):
    ax.semilogx(KEY_SIZES, curve, style, label=name)
ax.set_xticks(KEY_SIZES, KEY_SIZES)
ax.minorticks_off()
ax.set(xlabel="key size $D_{qk}$", ylabel="largest of 10 weights", ylim=(0, 1))
ax.legend()
plt.show()

# %% output_blocks
heads_o = [rng.normal(size=D_v) for h in range(H)]
heads_O = [rng.normal(size=(D_1, D_v)) for h in range(H)]
o, W_out = np.concatenate(heads_o), np.concatenate(heads_O, axis=1)
head_by_head = sum(W_h @ o_h for W_h, o_h in zip(heads_O, heads_o))
print(o.shape, W_out.shape, np.allclose(W_out @ o, head_by_head))


# %% mha
class MyMHA(nn.Module):
    def __init__(self, D_1: int, D_2: int, D_qk: int, D_v: int, H: int) -> None:
        super().__init__()
        self.D_1, self.D_2, self.D_qk, self.D_v, self.H = D_1, D_2, D_qk, D_v, H
        self.W_Q = nn.Linear(D_1, H * D_qk, bias=False)  # weight: (H*D_qk, D_1)
        self.W_K = nn.Linear(D_2, H * D_qk, bias=False)  # weight: (H*D_qk, D_2)
        self.W_V = nn.Linear(D_2, H * D_v, bias=False)  # weight: (H*D_v, D_2)
        self.W_O = nn.Linear(H * D_v, D_1, bias=False)  # weight: (D_1, H*D_v)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        """Map x (B, L_1, D_1) and y (B, L_2, D_2) to (B, L_1, D_1)."""
        B, L_1, L_2, H = len(x), x.shape[1], y.shape[1], self.H
        Q = self.W_Q(x)  # (B, L_1, H*D_qk)
        K = self.W_K(y)  # (B, L_2, H*D_qk)
        V = self.W_V(y)  # (B, L_2, H*D_v)

        Q = Q.reshape(B, L_1, H, -1).transpose(1, 2)  # (B, H, L_1, D_qk)
        K = K.reshape(B, L_2, H, -1).transpose(1, 2)  # (B, H, L_2, D_qk)
        V = V.reshape(B, L_2, H, -1).transpose(1, 2)  # (B, H, L_2, D_v)

        scores = Q @ K.mT / self.D_qk**0.5  # (B, H, L_1, L_2)
        alpha = scores.softmax(dim=-1)  # (B, H, L_1, L_2)
        O = alpha @ V  # (B, H, L_1, D_v)

        O = O.transpose(1, 2).reshape(B, L_1, -1)  # (B, L_1, H*D_v)
        return self.W_O(O)  # (B, L_1, D_1)


# %% check_mha
import torch


def check_mha(MyMHA: type) -> None:
    for D_1, D_2, D_qk, D_v, H in [(2, 2, 2, 2, 1), (5, 7, 2, 3, 4)]:
        sizes = {"D_1": D_1, "D_2": D_2, "D_qk": D_qk, "D_v": D_v, "H": H}
        layer = MyMHA(*sizes.values())
        for name, size in sizes.items():
            assert getattr(layer, name, None) == size, f"expected self.{name} = {size}"
        shapes = {"W_Q": (H * D_qk, D_1), "W_K": (H * D_qk, D_2)}
        shapes |= {"W_V": (H * D_v, D_2), "W_O": (D_1, H * D_v)}
        for name, shape in shapes.items():
            linear = getattr(layer, name, None)
            assert isinstance(linear, torch.nn.Linear), f"expected an nn.Linear {name}"
            got = tuple(linear.weight.shape)
            assert got == shape, f"{sizes}: expected {name} of shape {shape}, got {got}"
            assert linear.bias is None, f"expected no bias in {name}"

        x, y = 2 * torch.randn(2, 3, D_1), 2 * torch.randn(2, 6, D_2)
        Q, K = layer.W_Q(x).chunk(H, -1), layer.W_K(y).chunk(H, -1)
        heads = [
            (q @ k.mT / D_qk**0.5).softmax(-1) @ v
            for q, k, v in zip(Q, K, layer.W_V(y).chunk(H, -1))
        ]
        expected, got = layer.W_O(torch.cat(heads, -1)), layer(x, y)
        assert got.shape == x.shape, f"expected {x.shape}, got {got.shape}"
        assert torch.allclose(got, expected, atol=1e-4), (
            f"{sizes}: expected {expected.data}, got {got.data}"
        )


# %% reference
@torch.no_grad()
def by_loops(layer: nn.Module, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
    """Follow the formulas for one sample. Return the output and every alpha."""
    W_Q, W_K = layer.W_Q.weight.split(layer.D_qk), layer.W_K.weight.split(layer.D_qk)
    W_V, W_O = layer.W_V.weight.split(layer.D_v), layer.W_O.weight.split(layer.D_v, 1)
    output, alpha = torch.zeros_like(x), x.new_zeros(layer.H, len(x), len(y))
    for h in range(layer.H):
        g = h % len(W_K)  # in this part, the same as h
        for i, x_i in enumerate(x):
            dots = torch.stack([(W_Q[h] @ x_i) @ (W_K[g] @ y_j) for y_j in y])
            alpha[h, i] = torch.softmax(dots / layer.D_qk**0.5, dim=0)
            o = sum(a * (W_V[g] @ y_j) for a, y_j in zip(alpha[h, i], y))
            output[i] += W_O[h] @ o
    return output, alpha


def gap_to_loops(layer: nn.Module, x: Tensor, y: Tensor) -> float:
    slow = torch.stack([by_loops(layer, x_b, y_b)[0] for x_b, y_b in zip(x, y)])
    return (layer(x, y) - slow).abs().max().item()


x, y = torch.randn(2, 3, D_1).double(), torch.randn(2, 6, D_2).double()
mha = MyMHA(D_1, D_2, D_qk, D_v, H).double()
mha_gap = gap_to_loops(mha, x, y)

# %% two_heads
WORDS = ["red", "blue", "green", "cat", "dog", "fish"]
ASKING = ["red cat", "blue dog", "green fish"]
ASKED = ["red dog", "blue cat", "green cat", "red fish", "blue fish"]


def tokens(phrases: list[str]) -> Tensor:
    """One row for each phrase, with a 1 for each of its two words."""
    return torch.tensor([[float(word in p) for word in WORDS] for p in phrases])


toy = MyMHA(D_1=6, D_2=6, D_qk=3, D_v=3, H=2)
toy.W_Q.weight.data = 5 * torch.eye(6)  # head 0 gets rows 0 to 2: the colours
toy.W_K.weight.data = torch.eye(6)  # head 1 gets rows 3 to 5: the animals
_, attention = by_loops(toy, tokens(ASKING), tokens(ASKED))
toy_gap = gap_to_loops(toy, tokens(ASKING)[None], tokens(ASKED)[None])

# %% attention_plot
fig, axes = plt.subplots(1, 2, figsize=(7.4, 2.8), sharey=True)
for ax, table, title in zip(axes, attention, ["Head 0", "Head 1"]):
    ax.imshow(table, cmap="Blues", vmin=0, vmax=1)
    for (row, column), weight in np.ndenumerate(table.numpy()):
        ink = "#fefefe" if weight > 0.6 else "#111111"
        ax.text(column, row, f"{weight:.2f}", ha="center", va="center", color=ink)
    ax.set_xticks(range(5), [phrase.replace(" ", "\n") for phrase in ASKED])
    ax.set(title=title, xlabel="attended token (key)")
    ax.grid(False)
axes[0].set_yticks(range(3), ASKING)
axes[0].set_ylabel("attending token (query)")
plt.show()

# %% ranks
ranks = []
for rank in (1, 2, 3, 4):
    W = rng.normal(size=(4, rank)) @ rng.normal(size=(rank, 12))
    ranks.append([int(np.linalg.matrix_rank(M)) for M in (W, np.tile(W, (3, 1)))])
print(ranks)


# %% gqa
class MyGQA(nn.Module):
    def __init__(self, D_1: int, D_2: int, D_qk: int, D_v: int, H: int, G: int) -> None:
        super().__init__()
        self.D_1, self.D_2, self.D_qk, self.D_v = D_1, D_2, D_qk, D_v
        self.H, self.G = H, G
        self.W_Q = nn.Linear(D_1, H * D_qk, bias=False)  # weight: (H*D_qk, D_1)
        self.W_K = nn.Linear(D_2, G * D_qk, bias=False)  # weight: (G*D_qk, D_2)
        self.W_V = nn.Linear(D_2, G * D_v, bias=False)  # weight: (G*D_v, D_2)
        self.W_O = nn.Linear(H * D_v, D_1, bias=False)  # weight: (D_1, H*D_v)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        """Map x (B, L_1, D_1) and y (B, L_2, D_2) to (B, L_1, D_1)."""
        B, L_1, L_2 = len(x), x.shape[1], y.shape[1]
        G, C = self.G, self.H // self.G
        Q = self.W_Q(x).reshape(B, L_1, C, G, -1)  # (B, L_1, C, G, D_qk)
        K = self.W_K(y).reshape(B, L_2, 1, G, -1)  # (B, L_2, 1, G, D_qk)
        V = self.W_V(y).reshape(B, L_2, 1, G, -1)  # (B, L_2, 1, G, D_v)

        Q = Q.movedim(1, 3)  # (B, C, G, L_1, D_qk)
        K = K.movedim(1, 3)  # (B, 1, G, L_2, D_qk)
        V = V.movedim(1, 3)  # (B, 1, G, L_2, D_v)

        scores = Q @ K.mT / self.D_qk**0.5  # (B, C, G, L_1, L_2)
        alpha = scores.softmax(dim=-1)  # (B, C, G, L_1, L_2)
        O = alpha @ V  # (B, C, G, L_1, D_v)

        O = O.movedim(3, 1).reshape(B, L_1, -1)  # (B, L_1, H*D_v)
        return self.W_O(O)  # (B, L_1, D_1)


# %% check_gqa
import torch


def check_gqa(MyGQA: type) -> None:
    for D_1, D_2, D_qk, D_v, H, G in [
        (2, 2, 2, 2, 2, 1),
        (5, 7, 2, 3, 6, 2),
        (5, 7, 3, 2, 4, 4),
    ]:
        sizes = {"D_1": D_1, "D_2": D_2, "D_qk": D_qk, "D_v": D_v, "H": H, "G": G}
        layer = MyGQA(*sizes.values())
        for name, size in sizes.items():
            assert getattr(layer, name, None) == size, f"expected self.{name} = {size}"
        shapes = {"W_Q": (H * D_qk, D_1), "W_K": (G * D_qk, D_2)}
        shapes |= {"W_V": (G * D_v, D_2), "W_O": (D_1, H * D_v)}
        for name, shape in shapes.items():
            linear = getattr(layer, name, None)
            assert isinstance(linear, torch.nn.Linear), f"expected an nn.Linear {name}"
            got = tuple(linear.weight.shape)
            assert got == shape, f"{sizes}: expected {name} of shape {shape}, got {got}"
            assert linear.bias is None, f"expected no bias in {name}"

        x, y = 2 * torch.randn(2, 3, D_1), 2 * torch.randn(2, 6, D_2)
        K, V = layer.W_K(y).chunk(G, -1), layer.W_V(y).chunk(G, -1)
        heads = [
            (q @ K[h % G].mT / D_qk**0.5).softmax(-1) @ V[h % G]
            for h, q in enumerate(layer.W_Q(x).chunk(H, -1))
        ]
        expected, got = layer.W_O(torch.cat(heads, -1)), layer(x, y)
        assert got.shape == x.shape, f"expected {x.shape}, got {got.shape}"
        assert torch.allclose(got, expected, atol=1e-4), (
            f"{sizes}: expected {expected.data}, got {got.data}"
        )


# %% gqa_test
gqa = MyGQA(D_1, D_2, D_qk, D_v, H=6, G=2).double()
gqa_gap = gap_to_loops(gqa, x, y)

# %% same_layer
full = MyGQA(D_1, D_2, D_qk, D_v, H, G=H).double()
full.load_state_dict(mha.state_dict())  # the same four matrices
special_gap = (full(x, y) - mha(x, y)).abs().max().item()

# %% groups_plot
fig, axes = plt.subplots(3, 1, figsize=(5.6, 4.4))
for ax, groups in zip(axes, [6, 2, 1]):
    box = {"ha": "center", "va": "center", "color": "k"}
    for h in range(6):
        g = h % groups
        below = (g + 0.5) * 6 / groups - 0.5
        ax.plot([h, below], [1, 0], color=f"C{g}", linewidth=1.5)
        edge = {"boxstyle": "round", "fc": "w", "ec": f"C{g}"}
        ax.text(h, 1, f"$q_{h}$", bbox=edge, **box)
        if h == g:
            ax.text(below, 0, f"$k_{g}, v_{g}$", bbox=edge, **box)
    ax.text(-1.7, 0.5, f"$G = {groups}$", va="center")
    ax.set(xlim=(-1.7, 5.6), ylim=(-0.4, 1.4))
    ax.axis("off")
plt.show()

# %% shared_factor
W_K_GQA, W_V_GQA = rng.normal(size=(2, 4, 24))  # G*d = 4 and D = 24
tall_K, tall_V = np.tile(W_K_GQA, (6, 1)), np.tile(W_V_GQA, (6, 1))
copies = np.tile(np.eye(4), (6, 1))
alone = np.allclose(copies @ W_K_GQA, tall_K)

rank_needed = np.linalg.matrix_rank(np.vstack([tall_K, tall_V]))
down = np.vstack([W_K_GQA, W_V_GQA])  # r = 8
up_K, up_V = np.hstack([copies, 0 * copies]), np.hstack([0 * copies, copies])
together = np.allclose(up_K @ down, tall_K) and np.allclose(up_V @ down, tall_V)

# %% shared_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
cases = {"keys alone": tall_K, "keys and values": np.vstack([tall_K, tall_V])}
for (name, M), style in zip(cases.items(), ["C0o-", "C1s--"]):
    squares = np.linalg.svd(M, compute_uv=False) ** 2
    lost = [np.sqrt(squares[r:].sum() / squares.sum()) for r in range(11)]
    ax.plot(lost, style, label=name)
ax.set(xlabel="rows $r$ of the down-projection", ylabel="smallest relative error")
ax.set_xticks(range(11))
ax.legend()
plt.show()


# %% convert
def GQA_2_MLA(W_M_GQA: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return W_DKV_MLA of shape (r, D) and W_UM_MLA of shape (D, r)."""
    r, D = W_M_GQA.shape
    W_M_GQA_tilde = np.tile(W_M_GQA, (D // r, 1))  # (D, D)
    W_DKV_MLA = W_M_GQA  # (r, D)
    W_UM_MLA = np.tile(np.eye(r), (D // r, 1))  # (D, r)

    print(W_UM_MLA.shape, W_DKV_MLA.shape)
    print(np.mean((W_M_GQA_tilde - W_UM_MLA @ W_DKV_MLA) ** 2))
    return W_DKV_MLA, W_UM_MLA


# %% check_convert
import contextlib
import io
from collections.abc import Callable

import numpy as np


def check_convert(GQA_2_MLA: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for r, D in [(1, 2), (2, 4), (3, 3), (4, 24)]:
        W = rng.normal(size=(r, D)).round(1)
        with contextlib.redirect_stdout(io.StringIO()):
            down, up = GQA_2_MLA(W.copy())
        shapes, wanted = (np.shape(down), np.shape(up)), ((r, D), (D, r))
        assert shapes == wanted, f"expected the shapes {wanted}, got {shapes}"
        expected = np.concatenate([W] * (D // r))
        assert np.allclose(up @ down, expected, atol=1e-6), (
            f"expected the product\n{expected}\ngot\n{up @ down}"
        )


# %% convert_test
W = rng.standard_normal((4, 24))
W_DKV_MLA, W_UM_MLA = GQA_2_MLA(W)

# %% convert_by_svd
tall = np.tile(W, (6, 1))
U, sigma, Vh = np.linalg.svd(tall)  # the last result is already transposed
svd_error = np.mean((tall - U[:, :4] @ (sigma[:4, None] * Vh[:4])) ** 2)

# %% counterexample
down, up = torch.tensor([[1.0, 2.0]]), torch.tensor([[3.0], [4.0]])
product = up @ down

latent, grouped = MyMHA(2, 2, 1, 1, H=2), MyGQA(2, 2, 1, 1, H=2, G=1)
latent.W_K.weight.data = latent.W_V.weight.data = product
grouped.W_K.weight.data = grouped.W_V.weight.data = down
grouped.W_Q.weight.data = up * latent.W_Q.weight.data  # rows times 3 and 4
grouped.W_O.weight.data = up.T * latent.W_O.weight.data  # columns times 3 and 4
words = torch.randn(1, 5, 2).double()
outputs = [layer.double()(words, words) for layer in (latent, grouped)]
moved_gap = (outputs[0] - outputs[1]).abs().max().item()

# %% symbolic_absorb
import sympy as sp


def symbols(name: str, rows: int, columns: int = 1) -> sp.Matrix:
    return sp.Matrix(rows, columns, sp.symbols(f"{name}:{rows * columns}"))


def both_equations_hold(D: int, d: int, r: int) -> bool:
    """One head, with a symbol for every entry of every matrix."""
    DKV, UK, UV = symbols("c", r, D), symbols("k", d, r), symbols("v", d, r)
    Q, O = symbols("q", d, D), symbols("o", D, d)
    x, y = symbols("x", D), symbols("y", D)
    Q_hat, O_hat = sp.sqrt(sp.Rational(r, d)) * UK.T * Q, O * UV
    score = (Q * x).T * (UK * DKV * y) / sp.sqrt(d)
    score_hat = (Q_hat * x).T * (DKV * y) / sp.sqrt(r)
    gaps = [score - score_hat, O * (UV * DKV * y) - O_hat * (DKV * y)]
    return all(gap.expand().is_zero_matrix for gap in gaps)


absorbed = both_equations_hold(D=2, d=2, r=1) and both_equations_hold(D=2, d=1, r=2)
print(absorbed)


# %% reduce
def reduced_matrices(
    W_DKV: Tensor, W_UK: Tensor, W_UV: Tensor, W_Q: Tensor, W_O: Tensor, H: int
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Return the reduced K, V, Q and O matrices, in that order."""
    r, D = W_DKV.shape
    d = D // H
    UK, UV = W_UK.reshape(H, d, r), W_UV.reshape(H, d, r)
    Q, O = W_Q.reshape(H, d, D), W_O.reshape(D, H, d)

    W_K_MLA_hat = W_DKV  # (r, D)
    W_V_MLA_hat = W_DKV  # (r, D)
    W_Q_MLA_hat = (r / d) ** 0.5 * (UK.mT @ Q).reshape(H * r, D)
    W_O_MLA_hat = torch.einsum("ihd,hdr->ihr", O, UV).reshape(D, H * r)
    return W_K_MLA_hat, W_V_MLA_hat, W_Q_MLA_hat, W_O_MLA_hat


def two_models(
    W_DKV: Tensor, W_UK: Tensor, W_UV: Tensor, W_Q: Tensor, W_O: Tensor, H: int
) -> tuple[nn.Module, nn.Module]:
    """Return the vanilla and the reduced MyMHA, with their weights loaded."""
    r, D = W_DKV.shape
    vanilla = MyMHA(D, D, D // H, D // H, H)
    vanilla.W_K.weight = nn.Parameter(W_UK @ W_DKV)
    vanilla.W_V.weight = nn.Parameter(W_UV @ W_DKV)
    vanilla.W_Q.weight = nn.Parameter(W_Q)
    vanilla.W_O.weight = nn.Parameter(W_O)

    K_hat, V_hat, Q_hat, O_hat = reduced_matrices(W_DKV, W_UK, W_UV, W_Q, W_O, H)
    reduced = MyMHA(D, D, r, r, H)
    reduced.W_K.weight = nn.Parameter(K_hat.repeat(H, 1))  # a copy for each head
    reduced.W_V.weight = nn.Parameter(V_hat.repeat(H, 1))
    reduced.W_Q.weight = nn.Parameter(Q_hat)
    reduced.W_O.weight = nn.Parameter(O_hat)
    return vanilla, reduced


# %% check_reduce
from collections.abc import Callable

import torch


def check_reduce(
    reduced_matrices: Callable[..., tuple], two_models: Callable[..., tuple]
) -> None:
    def same(got: torch.Tensor, expected: torch.Tensor, what: str) -> None:
        assert torch.allclose(got.cpu(), expected, atol=1e-4), (
            f"{what}: expected {expected}, got {got.data}"
        )

    for D, H, r in [(2, 1, 1), (4, 2, 3), (12, 3, 5)]:
        d, shapes = D // H, [(r, D), (D, r), (D, r), (D, D), (D, D)]
        W = [torch.randn(shape) / shape[1] ** 0.5 for shape in shapes]
        K, V = (W[1] @ W[0]).split(d), (W[2] @ W[0]).split(d)
        Q, O = W[3].split(d), W[4].split(d, dim=1)

        K_hat, V_hat, Q_hat, O_hat = hats = reduced_matrices(*W, H)
        got = [tuple(hat.shape) for hat in hats]
        wanted = [(r, D), (r, D), (H * r, D), (D, H * r)]
        assert got == wanted, f"expected the shapes {wanted}, got {got}"
        for h in range(H):
            score = Q_hat.split(r)[h].T @ K_hat / r**0.5
            same(score, Q[h].T @ K[h] / d**0.5, f"equation (1), head {h}")
            effect = O_hat.split(r, dim=1)[h] @ V_hat
            same(effect, O[h] @ V[h], f"equation (2), head {h}")

        x, y = torch.randn(1, 2, D), torch.randn(1, 3, D)
        expected = sum(
            (x @ q.T @ k @ y.mT / d**0.5).softmax(-1) @ y @ v.T @ o.T
            for q, k, v, o in zip(Q, K, V, O)
        )
        vanilla, reduced = two_models(*W, H)
        for name, model, size in [("vanilla", vanilla, d), ("reduced", reduced, r)]:
            sizes = (model.D_qk, model.D_v)
            assert sizes == (size, size), f"{name}: expected size {size}, got {sizes}"
            same(model.cpu()(x, y), expected, f"the output of the {name} model")


# %% big_test
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
D, H, r = 1024, 32, 50
B, L_1, L_2 = 2, 100, 300  # in the contest, B = 32
W_DKV, W_UK, W_UV = torch.randn(r, D), torch.randn(D, r), torch.randn(D, r)
W_Q, W_O = torch.randn(D, D), torch.randn(D, D)
x, y = torch.randn(B, L_1, D).to(device), torch.randn(B, L_2, D).to(device)

model_MHA_vanilla, model_MHA_reduced = two_models(W_DKV, W_UK, W_UV, W_Q, W_O, H)
with torch.no_grad():
    output_vanilla = model_MHA_vanilla.to(device)(x, y)
    output_reduced = model_MHA_reduced.to(device)(x, y)
mse_output = torch.mean((output_vanilla - output_reduced) ** 2)
relative_error = (mse_output / torch.mean(output_vanilla**2)).sqrt().item()
print(f"relative error: {relative_error:.1e}")


# %% sharper_test
@torch.no_grad()
def error(weights: list[Tensor], spoil: float) -> float:
    """The relative error in float64, with the reduced queries times `spoil`."""
    vanilla, reduced = two_models(*(W.double() for W in weights), H=4)
    reduced.W_Q.weight *= spoil
    x, y = torch.randn(2, 1, 300, len(weights[-1])).double()
    right = vanilla(x, y)
    return ((reduced(x, y) - right).norm() / right.norm()).item()


first_Q = model_MHA_vanilla.W_Q(x[0]).detach()[:, : D // H]
first_K = model_MHA_vanilla.W_K(y[0]).detach()[:, : D // H]
first_scores = first_Q @ first_K.T / (D / H) ** 0.5
score_spread = first_scores.std().item()
top_weight = first_scores.softmax(dim=-1).amax(dim=-1).mean().item()

SHAPES = [(50, 128), (128, 50), (128, 50), (128, 128), (128, 128)]  # d = 32, r = 50
loud = [torch.randn(shape) for shape in SHAPES]
calm = [W / W.shape[1] ** 0.5 for W in loud]
exact_error = error(calm, spoil=1)
no_factor = (32 / 50) ** 0.5
loud_error, calm_error = error(loud, no_factor), error(calm, no_factor)


# %% cached
def with_cache(tokens: Tensor, weights: list[Tensor], H: int) -> tuple[Tensor, Tensor]:
    """Read the tokens one at a time. Return the last output and the cache."""
    K_hat, _, Q_hat, O_hat = reduced_matrices(*weights, H)
    r = len(K_hat)
    cache = tokens.new_zeros(0, r)
    for token in tokens:
        cache = torch.vstack([cache, K_hat @ token])  # all that we keep
        queries = (Q_hat @ token).reshape(H, r)
        alpha = torch.softmax(queries @ cache.T / r**0.5, dim=-1)
        output = O_hat @ (alpha @ cache).flatten()  # the cache is also the values
    return output, cache


# %% cache_test
def numbers_kept(r: int, d: int, H: int) -> float:
    """The cache for each position, if the output equals the vanilla model's."""
    D = H * d
    shapes = [(r, D), (D, r), (D, r), (D, D), (D, D)]
    weights = [torch.randn(shape).double() / shape[1] ** 0.5 for shape in shapes]
    text = torch.randn(5, D).double()
    output, cache = with_cache(text, weights, H)
    vanilla, _ = two_models(*weights, H)
    assert torch.allclose(output, vanilla(text[None, -1:], text[None])[0, 0])
    return cache.numel() / len(text)


kept = numbers_kept(r=3, d=4, H=2)

# %% shuffle_drill
x, y = torch.randn(1, 3, D_1).double(), torch.randn(1, 6, D_2).double()
shuffle_gap = (mha(x, y.flip(1)) - mha(x, y)).abs().max().item()
follow_gap = (mha(x.flip(1), y) - mha(x, y).flip(1)).abs().max().item()
