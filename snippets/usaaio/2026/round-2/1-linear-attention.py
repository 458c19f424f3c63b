# %% setup
import hashlib
import math
import wave
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pooch
import sympy as sp
import torch
import torch.nn as nn
import torch.nn.functional as F
from scipy.optimize import brentq
from sklearn.metrics import f1_score
from torch.utils.flop_counter import FlopCounterMode

SEED = 0
torch.manual_seed(SEED)


# %% softmax_cost
def attention(Q: torch.Tensor, K: torch.Tensor, V: torch.Tensor) -> torch.Tensor:
    return torch.softmax(Q @ K.T / math.sqrt(Q.shape[1]), dim=1) @ V


def products(function: Callable, *shapes: tuple[int, int]) -> int:
    """Count the multiplications that the function's matrix products make."""
    with FlopCounterMode(display=False) as counter:
        function(*(torch.ones(int(rows), int(columns)) for rows, columns in shapes))
    return counter.get_total_flops() // 2  # PyTorch counts the additions too


for T, d in [(10, 4), (20, 4), (20, 8)]:
    print(f"T={T}, d={d}:", products(attention, (T, d), (T, d), (T, d)))


# %% one_output
phi_q = torch.tensor([1.0, 2.0])
phi_K = torch.tensor([[1.0, 0.0], [0.0, 1.0], [1.0, 2.0]])
values = torch.tensor([8.0, 4.0, 0.0])

weights = phi_K @ phi_q
direct = weights @ values / weights.sum()
S, z = values @ phi_K, phi_K.sum(dim=0)
print(direct.item(), (S @ phi_q / (z @ phi_q)).item())


# %% linear_attention
def linear_attention(
    phi_Q: torch.Tensor, phi_K: torch.Tensor, V: torch.Tensor
) -> torch.Tensor:
    S = phi_K.T @ V  # (l, d)
    z = phi_K.sum(dim=0)[:, None]  # (l, 1)
    return (phi_Q @ S) / (phi_Q @ z)  # (T, d) divided by (T, 1)


# %% exact_test
Q, K, V = torch.randn(3, 6, 4, dtype=torch.float64)
both = torch.cat([Q, K])
# The Cholesky factor L of a matrix G has L @ L.T == G, so its rows are exact features.
exact = torch.linalg.cholesky(torch.exp(both @ both.T / math.sqrt(4)))
difference = linear_attention(exact[:6], exact[6:], V) - attention(Q, K, V)
exact_gap = difference.abs().max().item()


# %% cost_plot
def linear_cost(T: int, d: int, l: int) -> int:
    return products(linear_attention, (T, l), (T, l), (T, d))


WIDTH, LONG = 16, 500
lengths = [4, 8, 16, 32, 64, 128, 256, LONG]
square = [products(attention, *[(T, WIDTH)] * 3) for T in lengths]
linear = [linear_cost(T, WIDTH, WIDTH) for T in lengths]
fig, ax = plt.subplots()
ax.loglog(lengths, square, "o-", label="softmax attention")
ax.loglog(lengths, linear, "s-", label="linear attention")
ax.set(xlabel="number of tokens $T$", ylabel="multiplications")
ax.legend()
plt.show()


# %% rank_test
ranks = [sp.Matrix(n, n, lambda i, j: 2 ** (i * j)).rank() for n in range(1, 9)]
print(ranks)


# %% taylor_map
def features(x: np.ndarray) -> np.ndarray:
    """Map a vector x of shape (d,) to the vector phi(x)."""
    d = len(x)
    pairs = np.outer(x, x).ravel()  # every product x[a] * x[b]
    return np.concatenate([[1], x / d**0.25, pairs / np.sqrt(2 * d)])


# %% check_features
from collections.abc import Callable

import numpy as np


def check_features(features: Callable) -> None:
    rng = np.random.default_rng(0)
    for d in (1, 2, 2, 3, 9):
        q, k = rng.normal(size=(2, d)).round(2)
        s = q @ k / np.sqrt(d)
        expected = 1 + s + s**2 / 2
        got = np.ravel(features(q.copy())) @ np.ravel(features(k.copy()))
        message = f"for q = {q} and k = {k}, expected {expected}, got {got}"
        assert np.isclose(got, expected), message


# %% taylor_rank
points = np.random.default_rng(SEED).normal(size=(60, 4))
taylor_rank = np.linalg.matrix_rank([features(point) for point in points])


# %% taylor_plot
s = np.linspace(-4, 3, 100)
fig, ax = plt.subplots()
ax.plot(s, np.exp(s), label="$e^s$")
ax.plot(s, 1 + s + s**2 / 2, "--", label="$1 + s + s^2/2$")
ax.set(xlabel="score $s$", ylabel="weight before dividing", ylim=(0, 10))
ax.legend()
plt.show()


# %% offsets
def offsets(T: int) -> torch.Tensor:
    position = torch.arange(T)
    return position[None, :] - position[:, None]  # row i, column j holds j - i


print(offsets(4))


# %% balance
def score_variance(values: np.ndarray) -> float:
    """The variance of q . u, over all q in {-1, 1}^2 and all pairs u of the values."""
    q = np.array(list(product([-1, 1], repeat=2)))
    u = np.array(list(product(values, repeat=2)))
    return np.var(q @ u.T)


def balanced_variance(sigma: float) -> float:
    content = score_variance(np.array([-sigma, sigma]))  # keys of variance sigma^2
    bell = np.array([-1, 0, 0, 1])  # r has another distribution: a small bell curve
    size = brentq(lambda size: score_variance(size * bell) - content, 0, 10)
    return np.var(size * bell)


# %% variance_plot
SIGMA, DRAWS = 0.5, 100_000
q, k, unit = torch.randn(3, DRAWS, 8)
taus = SIGMA * np.logspace(-1, 1, 9)
content = (q * SIGMA * k).sum(dim=1)
shares = []
for tau in taus:
    place = (q * tau * unit).sum(dim=1)
    shares.append(float(place.var() / (content + place).var()))
fig, ax = plt.subplots()
ratio = np.logspace(-1, 1, 100)
ax.semilogx(ratio, ratio**2 / (1 + ratio**2), label=r"$\tau^2/(\sigma^2+\tau^2)$")
ax.semilogx(taus / SIGMA, shares, "o", label="simulated")
ax.set(xlabel=r"$\tau / \sigma$", ylabel="share of variance from position")
ax.legend()
plt.show()


# %% elu_plots
def plot_both() -> list[plt.Figure]:
    """Return two figures: the graph of ELU, then the graph of phi."""
    x = torch.linspace(-3, 3, 121)
    figures = []
    for name, y in [("ELU(x)", F.elu(x)), ("φ(x)", 1 + F.elu(x))]:
        fig, ax = plt.subplots(figsize=(6.4, 2.8))
        ax.axhline(0, color="gray", linewidth=0.8)
        ax.plot(x, y)
        ax.set(xlabel="x", ylabel=name)
        figures.append(fig)
    return figures


# %% check_plots
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np


def check_plots(plot_both: Callable) -> None:
    figures = list(plot_both())
    for fig in figures:
        plt.close(fig)
    count = len(set(figures))
    assert count == len(figures) == 2, f"expected 2 separate figures, got {count}"
    for fig, name, lift in zip(figures, ["ELU", "phi"], [0, 1], strict=True):
        lines = [line.get_xydata() for ax in fig.axes for line in ax.lines]
        assert lines, f"the figure of {name} has no line: draw it with `plot`"
        x, y = np.concatenate([xy for xy in lines if len(xy) > 2] or lines).T
        ends = [x.min(), x.max()]
        assert np.allclose(ends, [-3, 3], atol=0.15), f"x runs over {ends}, not [-3, 3]"
        expected = lift + np.where(x >= 0, x, np.exp(x) - 1)
        i = np.abs(y - expected).argmax()
        message = f"expected {name}({x[i]:.2f}) = {expected[i]:.3f}, got {y[i]:.3f}"
        assert abs(y[i] - expected[i]) < 1e-4, message


# %% draw_both
plot_both()
plt.show()


# %% module
def phi(x: torch.Tensor) -> torch.Tensor:
    return 1 + F.elu(x)


def split_heads(x: torch.Tensor, H: int) -> torch.Tensor:
    B, T, _ = x.shape  # the last axis holds H * d numbers
    return x.reshape(B, T, H, -1).transpose(1, 2)  # (B, H, T, d)


class MyLinearAttentionRelativePos(nn.Module):
    def __init__(self, d_model: int, T: int, H: int, d: int) -> None:
        super().__init__()
        self.H, self.d = H, d
        self.W_q = nn.Linear(d_model, H * d, bias=False)
        self.W_k = nn.Linear(d_model, H * d, bias=False)
        self.W_v = nn.Linear(d_model, H * d, bias=False)
        self.W_o = nn.Linear(H * d, d_model, bias=False)
        # For inputs of variance 1, nn.Linear starts with outputs of variance 1/3.
        self.r = nn.Parameter(torch.randn(H, 2 * T - 1, d) / 3**0.5)
        offset = torch.arange(T)[None, :] - torch.arange(T)[:, None]  # j - i
        self.register_buffer("row", offset + T - 1)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Map (B, T, d_model) to (B, T, d_model)."""
        q, k, v = (split_heads(W(x), self.H) for W in (self.W_q, self.W_k, self.W_v))
        keys = k[:, :, None] + self.r[:, self.row]  # (B, H, i, j, d)
        weights = (phi(q)[:, :, :, None] * phi(keys)).sum(dim=-1)  # (B, H, i, j)
        o = weights @ v / (weights.sum(dim=-1, keepdim=True) + 1e-9)  # (B, H, T, d)
        return self.W_o(o.transpose(1, 2).flatten(2))


# %% check_module
from itertools import product

import torch


def sort_parameters(Module: type, d_model: int, T: int, H: int, d: int) -> tuple:
    """Return a module with its biases at 0, its layers' matrices and its tables."""
    module, wider = Module(d_model, T, H, d), Module(d_model + 1, T, H, d)
    assert isinstance(module, torch.nn.Module), "derive from nn.Module"
    matrices, tables = [], []
    for p, q in zip(module.parameters(), wider.parameters(), strict=True):
        if p.ndim == 1:
            p.data.zero_()
        else:
            (tables if p.shape == q.shape else matrices).append(p)
    return module.eval(), matrices, tables


def check_sizes(Module: type) -> None:
    d_model, T, H, d = 7, 40, 3, 2
    case = f"d_model={d_model}, T={T}, H={H}, d={d}: expected"
    _, matrices, tables = sort_parameters(Module, d_model, T, H, d)
    count = sum(p.numel() for p in matrices)
    counts = [layers * H * d * d_model for layers in (3, 4)]
    assert count in counts, f"{case} one of {counts} weights in the layers, got {count}"
    count = sum(p.numel() for p in tables)
    longer = sum(p.numel() for p in sort_parameters(Module, d_model, T + 1, H, d)[2])
    is_clipped = 0 < count == longer
    is_whole = count in [h * (2 * T - 1) * d for h in (1, H)]
    message = f"{case} a learned vector for each offset, got {count} numbers"
    assert is_whole or is_clipped, message


def check_phi(Module: type) -> None:
    """With r = 0, each design weighs key b by phi(a) . phi(b) plus a constant."""
    module, matrices, tables = sort_parameters(Module, 2, 2, 1, 2)
    for p in matrices:
        eye = torch.eye(2).repeat(p.numel() // 4, 1)  # each projection changes nothing
        p.data.copy_((eye if p.squeeze().shape[-1] == 2 else eye.T).reshape(p.shape))
    for p in tables:
        p.data.zero_()
    a = torch.tensor([1.0, -1.5])
    b = torch.tensor([[-3, -3], [-2, 1], [-0.5, 3], [0, -0.5], [2, -3], [3, 2]])
    # The first output of the tokens (a, b) lies between them, as its weights say.
    out = module(torch.stack([a.expand_as(b), b], dim=1))[:, 0].detach()
    share = ((out - a) * (b - a)).sum(dim=1) / (b - a).square().sum(dim=1)
    miss = (out - a - share[:, None] * (b - a)).abs().max()
    assert miss < 1e-3, "each output must be a weighted mean of the values"
    assert ((share > 0) & (share < 1)).all(), "each weight must be positive"
    got = share / (1 - share) - 1

    def fits(q_scale: float, k_scale: float) -> bool:
        q, own, k = (
            torch.where(x > 0, x + 1, x.exp())
            for x in (q_scale * a, k_scale * a, k_scale * b)
        )
        expected = (k - own) @ q
        return torch.allclose(got / got[-1], expected / expected[-1], atol=2e-3)

    scales = product([1, 2**-0.25, 2**-0.5], repeat=2)  # 1 / sqrt(d) is optional
    message = "expected phi(x) = 1 + ELU(x), on both the queries and the keys"
    assert any(fits(*pair) for pair in scales), message


def check_module(MyLinearAttentionRelativePos: type) -> None:
    Module = MyLinearAttentionRelativePos
    torch.manual_seed(0)
    check_sizes(Module)

    def gap(a: torch.Tensor, b: torch.Tensor) -> float:
        return ((a - b).abs().max() / b.abs().max()).item()

    for d_model, T, H, d in [(4, 5, 1, 2), (6, 4, 2, 5), (8, 7, 3, 2)]:
        case = f"d_model={d_model}, T={T}, H={H}, d={d}: expected"
        module, matrices, tables = sort_parameters(Module, d_model, T, H, d)
        for p in matrices + tables:
            torch.nn.init.normal_(p, std=0.4)
        x = torch.randn(2, T, d_model)
        out = module(x)
        has_last_layer = sum(p.numel() for p in matrices) > 3 * H * d * d_model
        shape = (2, T, d_model if has_last_layer else H * d)
        assert out.shape == shape, f"{case} shape {shape}, got {tuple(out.shape)}"
        out.square().sum().backward()
        assert all(p.grad is not None for p in matrices + tables), "a weight is unused"
        miss = gap(module(x[:1]), out[:1])
        assert miss < 1e-3, f"{case} samples not to mix, got a change of {miss}"
        miss = gap(module(x.flip(1)).flip(1), out)
        assert miss > 1e-3, f"{case} left and right to differ, got a change of {miss}"
        same = module(x[:, :1].repeat(1, T, 1))
        miss = gap(same, same[:, :1])
        assert miss < 1e-3, f"{case} equal outputs for equal tokens, got a gap {miss}"

        if H == 1:
            # Near x = 0, token j moves output i by w[j - i] / (a total for row i).
            # Both totals cancel in this comparison of neighbouring rows.
            J = torch.autograd.functional.jacobian(module, 0 * x[:1])[0, :, 0, 0, :, 0]
            miss = gap(J[:-1, :-2] * J[1:, 2:], J[:-1, 1:-1] * J[1:, 1:-1])
            assert miss < 1e-3, f"{case} only j - i to matter, got a gap of {miss}"

        for p in tables:
            p.data.zero_()
        miss = gap(module(x.roll(1, 1)), module(x).roll(1, 1))
        assert miss < 1e-3, f"{case} order not to matter when r = 0, got a gap {miss}"

        # With equal entries in a query, phi(q) cancels. In a softmax it would not.
        for p in matrices:
            p.data.fill_(0.4)
        out = module(x)
        miss = gap(out, out[:, :1])
        assert miss < 1e-3, f"{case} weights phi(q) . phi(k), got a gap of {miss}"
    check_phi(Module)


# %% parameter_count
def parameter_count(d_model: int, T: int, H: int, d: int) -> int:
    """Return the number of learned numbers, without biases."""
    return 4 * H * d * d_model + H * (2 * T - 1) * d


# %% check_count
from collections.abc import Callable
from itertools import product


def check_count(parameter_count: Callable[..., int]) -> None:
    sizes = [(7, 600, 3, 2), (5, 701, 2, 11), (13, 650, 1, 4), (9, 803, 5, 3)]
    got = [parameter_count(*size) for size in sizes]
    # One design must explain all the counts: its layers, its tables and its clipping.
    for layers, is_shared, c in product((3, 4), (False, True), [None, *range(1, 513)]):
        expected = [
            layers * H * d * d_model
            + (1 if is_shared else H) * (2 * (c or T - 1) + 1) * d
            for d_model, T, H, d in sizes
        ]
        if got == expected:
            return
    message = f"for (d_model, T, H, d) in {sizes}, no design that we know gives {got}"
    raise AssertionError(message)


# %% count_parameters
count_agrees = all(
    sum(p.numel() for p in MyLinearAttentionRelativePos(*size).parameters())
    == parameter_count(*size)
    for size in product((3, 8), (1, 6), (1, 3), (2, 5))
)


# %% reference
def by_loops(module: nn.Module, x: torch.Tensor, key: Callable) -> torch.Tensor:
    """Follow the formula for one sample, one pair of tokens at a time."""
    T, d = len(x), module.d
    c = module.r.shape[1] // 2  # the largest offset in the table
    q, k, v = module.W_q(x), module.W_k(x), module.W_v(x)
    o = torch.zeros_like(v)
    for h in range(module.H):
        own = slice(h * d, (h + 1) * d)  # the columns of head h
        for i in range(T):
            r = [module.r[h, max(-c, min(j - i, c)) + c] for j in range(T)]
            w = [phi(q[i, own]) @ key(k[j, own], r[j]) for j in range(T)]
            o[i, own] = sum(w[j] * v[j, own] for j in range(T)) / sum(w)
    return module.W_o(o)


def largest_gap(Module: type, key: Callable) -> float:
    module = Module(d_model=5, T=7, H=3, d=4).double()
    x = torch.randn(2, 7, 5, dtype=torch.float64)
    expected = torch.stack([by_loops(module, sample, key) for sample in x])
    return (module(x) - expected).abs().max().item()


direct_gap = largest_gap(MyLinearAttentionRelativePos, lambda k, r: phi(k + r))


# %% clipped_module
class ClippedAttention(MyLinearAttentionRelativePos):
    def __init__(self, d_model: int, T: int, H: int, d: int, c: int = 2) -> None:
        super().__init__(d_model, 1, H, d)  # we need its layers, but not its table
        self.c, self.r = c, nn.Parameter(torch.randn(H, 2 * c + 1, d) / 3**0.5)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        T, c = x.shape[1], self.c
        q, k, v = (split_heads(W(x), self.H) for W in (self.W_q, self.W_k, self.W_v))
        v = F.pad(v, (0, 1), value=1.0)  # a last column of ones gives the denominator

        def keys(m: int) -> torch.Tensor:
            return phi(k + self.r[:, None, m + c])  # each key, seen at the offset m

        def shift(a: torch.Tensor, m: int) -> torch.Tensor:
            """Put row i + m of a in row i, or zeros if there is no such row."""
            return F.pad(a.movedim(2, -1), (c, c))[..., c + m :][..., :T].movedim(-1, 2)

        left = (keys(-c)[..., None] * v[..., None, :]).cumsum(2)  # (B, H, T, d, d + 1)
        right = (keys(c)[..., None] * v[..., None, :]).flip(2).cumsum(2).flip(2)
        far = shift(left, -c) + shift(right, c)
        total = torch.einsum("bhil,bhild->bhid", phi(q), far)
        for m in range(1 - c, c):
            weight = (phi(q) * shift(keys(m), m)).sum(dim=-1, keepdim=True)
            total = total + weight * shift(v, m)
        o = total[..., :-1] / total[..., -1:]
        return self.W_o(o.transpose(1, 2).flatten(2))


clipped_gap = largest_gap(ClippedAttention, lambda k, r: phi(k + r))


# %% fast_module
class AdditiveAttention(MyLinearAttentionRelativePos):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        T = x.shape[1]
        q, k, v = (split_heads(W(x), self.H) for W in (self.W_q, self.W_k, self.W_v))
        v = F.pad(v, (0, 1), value=1.0)  # a last column of ones gives the denominator
        content = phi(q) @ (phi(k).transpose(2, 3) @ v)  # (B, H, T, d + 1)
        # A convolution uses i - j and we need j - i, so the table is reversed.
        r_hat = torch.fft.rfft(phi(self.r).flip(1), n=2 * T, dim=1)
        v_hat = torch.fft.rfft(v, n=2 * T, dim=2)
        P = torch.fft.irfft(r_hat[..., None] * v_hat[:, :, :, None], n=2 * T, dim=2)
        P = P[:, :, T - 1 : 2 * T - 1]  # (B, H, T, d, d + 1): a matrix for each i
        total = content + torch.einsum("bhil,bhild->bhid", phi(q), P)
        o = total[..., :-1] / total[..., -1:]
        return self.W_o(o.transpose(1, 2).flatten(2))


fast_gap = largest_gap(AdditiveAttention, lambda k, r: phi(k) + phi(r))


# %% other_designs
class Variant(nn.Module):
    """The direct design, with one layer for q, k and v, and four choices left open."""

    def __init__(self, choices: tuple, d_model: int, T: int, H: int, d: int) -> None:
        super().__init__()
        has_biases, has_last_layer, is_shared, is_clipped = choices
        self.H, self.c = H, 3 if is_clipped else T - 1
        self.W = nn.Linear(d_model, 3 * H * d, bias=has_biases)
        self.last = nn.Identity()
        if has_last_layer:
            self.last = nn.Linear(H * d, d_model, bias=has_biases)
        self.r = nn.Parameter(torch.randn(1 if is_shared else H, 2 * self.c + 1, d))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        q, k, v = (split_heads(a, self.H) for a in self.W(x).chunk(3, dim=-1))
        r = self.r[:, offsets(x.shape[1]).clamp(-self.c, self.c) + self.c]
        w = torch.einsum("bhil,bhijl->bhij", phi(q), phi(k[:, :, None] + r))
        o = w @ v / w.sum(dim=-1, keepdim=True)
        return self.last(o.transpose(1, 2).flatten(2))


accepted = []
variants = [partial(Variant, choices) for choices in product((False, True), repeat=4)]
for Design in [ClippedAttention, AdditiveAttention, *variants]:
    check_module(Design)  # it raises an error if it rejects a design
    accepted.append(Design)


# %% signals
COMMIT = "26eb9aaf76e81b692f806f9140c2d2777410d7a1"
URL = f"https://github.com/Jakobovski/free-spoken-digit-dataset/archive/{COMMIT}.zip"
unzip = pooch.Unzip(members=[f"free-spoken-digit-dataset-{COMMIT}/recordings"])
files = sorted(pooch.retrieve(URL, None, processor=unzip))
content = b"".join(Path(file).read_bytes() for file in files)
DIGEST = "ddb17656a0bca4c5ddace082be188ca630516dc2ef1110afe3c4e9cc71173de4"
assert hashlib.sha256(content).hexdigest() == DIGEST


def loudest(file: str) -> np.ndarray:
    """Return the loudest 500 samples of a recording, with mean 0 and variance 1."""
    with wave.open(file) as sound:
        x = np.frombuffer(sound.readframes(sound.getnframes()), "<i2").astype(float)
    energy = np.cumsum(x**2)
    start = (energy[500:] - energy[:-500]).argmax()
    x = x[start : start + 500]
    return (x - x.mean()) / x.std()


def signals(takes: range) -> tuple[torch.Tensor, torch.Tensor]:
    """Each speaker says each digit 50 times. Return these takes, and their labels."""
    chosen = [file for file in files if int(Path(file).stem.split("_")[2]) in takes]
    X = torch.tensor(np.array([loudest(file) for file in chosen]), dtype=torch.float32)
    return X, torch.tensor([int(Path(file).name[0]) % 2 for file in chosen])


X, y = signals(range(20, 50))
X_valid, y_valid = signals(range(10, 20))


# %% training_plot
fig, axes = plt.subplots(3, 2, figsize=(7, 4), sharex=True, sharey=True)
for k, column in enumerate(axes.T):
    for ax, series in zip(column, X[y == k][::300]):
        ax.plot(series, lw=0.8)
    column[0].set_title(f"label {k}")
    column[-1].set_xlabel("time step")
plt.show()


# %% metric
def macro_f1(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the mean of the classes' F1 scores. Higher is better."""
    return float(f1_score(truth, guess, labels=[0, 1], average="macro"))


# %% score_signals
from collections.abc import Callable

import numpy as np
import torch


def score_signals(
    predict: Callable, signals: Callable, macro_f1: Callable, seed: int = 0
) -> float:
    torch.manual_seed(seed)
    (X, y), (X_test, y_test) = signals(range(20, 50)), signals(range(10))
    order = np.random.default_rng(0).permutation(600)  # the files are sorted by digit
    guess = np.asarray(predict(X, y, X_test[order]))
    assert guess.shape == (600,), f"expected shape (600,), got {guess.shape}"
    assert np.isin(guess, [0, 1]).all(), "every label must be 0 or 1"
    return macro_f1(y_test[order], guess)


# %% baseline
def guess(X: torch.Tensor, y: torch.Tensor, X_test: torch.Tensor) -> torch.Tensor:
    """Learn from X and y. Return a label for each row of X_test."""
    return torch.randint(2, (len(X_test),))


# %% encoder
class Encoder(nn.Module):
    """One encoder block between a token embedding and a classifier."""

    def __init__(self, T: int, token_size: int, width: int = 32) -> None:
        super().__init__()
        self.embed = nn.Linear(token_size, width)
        self.attend = nn.Sequential(
            nn.LayerNorm(width), MyLinearAttentionRelativePos(width, T, H=2, d=4)
        )
        self.mlp = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 2 * width),
            nn.ReLU(),
            nn.Linear(2 * width, width),
        )
        self.classify = nn.Linear(width, 2)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        h = self.embed(tokens)  # (B, T, width); no positions are added
        h = h + self.attend(h)
        h = h + self.mlp(h)
        return self.classify(h.mean(dim=1))


# %% train
STEPS, BATCH, RATE = 300, 32, 0.01


def fit_predict(
    tokens: Callable, X: torch.Tensor, y: torch.Tensor, X_test: torch.Tensor
) -> torch.Tensor:
    train = tokens(X)  # (n, T, token_size)
    model = Encoder(*train.shape[1:])
    optimiser = torch.optim.AdamW(model.parameters(), RATE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=STEPS)
    for rows in torch.randint(len(X), (STEPS, BATCH)):
        loss = F.cross_entropy(model(train[rows]), y[rows])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        return model(tokens(X_test)).argmax(dim=1)


# %% patches
def patches(X: torch.Tensor) -> torch.Tensor:
    return X.unfold(1, 25, 25)  # (n, 20, 25)


# %% spectra
def spectra(X: torch.Tensor) -> torch.Tensor:
    windows = X.unfold(1, 250, 27) * torch.hann_window(250)  # fade both ends
    return torch.fft.rfft(windows).abs().log1p() - 1  # (n, 10, 126)


# %% bands
def bands(X: torch.Tensor) -> torch.Tensor:
    strengths = torch.fft.rfft(X * torch.hann_window(500)).abs()
    return ((strengths + 0.01).log() / 2).unfold(1, 50, 20)  # (n, 11, 50)


# %% delay_plot
fig, (top, bottom) = plt.subplots(2, 1, figsize=(6.4, 4.6))
for delay, style in [(0, "-"), (6, "--")]:
    later = X[:1, delay:]
    top.plot(patches(later)[0, 0], style, label=f"from step {delay}")
    bottom.plot(np.arange(126) / 250, spectra(later)[0, 0], style)
top.set(xlabel="step within the patch", ylabel="value", title="The first patch")
bottom.set(xlabel="frequency, in cycles per step", ylabel="log strength")
bottom.set_title("The spectrum of the first window")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% ladder
RUNGS = {
    "random guess": guess,
    "patches": partial(fit_predict, patches),
    "bands": partial(fit_predict, bands),
    "window spectra": partial(fit_predict, spectra),
}
X_test, y_test = signals(range(10))  # as in the scorer
valid, test = ({name: [] for name in RUNGS} for _ in range(2))
for name, seed in product(RUNGS, range(3 * SEED, 3 * SEED + 3)):
    torch.manual_seed(seed)
    on_valid, on_test = RUNGS[name](X, y, torch.cat([X_valid, X_test])).chunk(2)
    valid[name].append(macro_f1(y_valid, on_valid))
    test[name].append(macro_f1(y_test, on_test))
chosen = max(valid, key=lambda name: np.mean(valid[name]))
ladder = {name: np.mean(scores) for name, scores in test.items()}
ladder = dict(sorted(ladder.items(), key=lambda item: item[1]))

# %% submission
import pandas as pd


def write_submission(predict: Callable, signals: Callable) -> None:
    (X, y), (X_test, _) = signals(range(20, 50)), signals(range(10))
    ids = range(len(X_test))  # in the contest, follow the sample file
    labels = np.asarray(predict(X, y, X_test))
    name = "FordA_LastName_FirstName_SchoolName.csv"
    pd.DataFrame({"test_sample_id": ids, "label": labels}).to_csv(name, index=False)
    saved = pd.read_csv(name)
    assert list(saved) == ["test_sample_id", "label"], "wrong header"
    assert len(saved) == len(X_test), "wrong number of rows"
    assert saved["label"].isin([0, 1]).all(), "every label must be 0 or 1"


# %% causal_drill
phi_Q, phi_K, V = torch.rand(3, 6, 4, dtype=torch.float64)
S = (phi_K[:, :, None] * V[:, None, :]).cumsum(dim=0)  # (T, l, d)
z = phi_K.cumsum(dim=0)  # (T, l)
running = (phi_Q[:, :, None] * S).sum(dim=1) / (phi_Q * z).sum(dim=1, keepdim=True)
masked = (phi_Q @ phi_K.T).tril()
causal_gap = (running - masked @ V / masked.sum(dim=1, keepdim=True)).abs().max().item()
