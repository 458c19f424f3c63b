# %% setup
import re
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise, product

import numpy as np

rng = np.random.default_rng(0)


def softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)


def gradient(f: Callable, x: np.ndarray) -> np.ndarray:
    """Measure the gradient by a tiny imaginary step, which loses no digits."""
    return np.array([f(x + 1e-20j * step).imag / 1e-20 for step in np.eye(len(x))])


def rotation(quarters: int) -> np.ndarray:
    cos, sin = np.cos(quarters * np.pi / 2), np.sin(quarters * np.pi / 2)
    return np.array([[cos, -sin], [sin, cos]])


def greedy_cut(text: str, pieces: list[str]) -> list[str]:
    if not text:
        return []
    piece = max((piece for piece in pieces if text.startswith(piece)), key=len)
    return [piece, *greedy_cut(text[len(piece) :], pieces)]


# %% weights_shape
batch, heads = int(rng.choice([2, 3, 5])), int(rng.choice([4, 6, 8]))
decoder, encoder = rng.choice(range(9, 16), 2, replace=False).tolist()
d = int(rng.choice([16, 32, 64]))
queries, keys = (
    np.zeros((batch, heads, decoder, d)),
    np.zeros((batch, heads, encoder, d)),
)
weights = softmax(queries @ keys.swapaxes(2, 3))

# %% causal
e, v = rng.integers(2, 7, 4), rng.choice(range(1, 10), 4, replace=False)
output = Fraction(e[:3] @ v[:3], e[:3].sum())
masked_weights = softmax(np.where(np.tri(4), np.log(e), -np.inf))

# %% score_scale
root, a, b = int(rng.choice([4, 5, 6, 8, 10])), *rng.integers(2, 5, 2).tolist()
d = root**2
# The exact distribution, if every entry is plus or minus its standard deviation.
chances = np.ones(1)
for _ in range(d):
    chances = np.convolve(chances, [0.5, 0.5])
totals = a * b * np.arange(-d, d + 1, 2)

# %% doubled_query
e = rng.permutation(rng.choice([[1, 2, 3], [1, 1, 3], [1, 2, 2], [1, 3, 4], [2, 2, 3]]))
v = rng.choice(range(1, 10), 3, replace=False)
shares = [Fraction(top, e.sum()) for top in e]
squares = e**2
# A query and keys that give these weights. Their scores share an arbitrary constant.
query, keys = rng.normal(size=4), rng.normal(size=(3, 4))
scores = np.log(e) + rng.normal()
keys += np.outer(2 * scores - keys @ query, query) / (query @ query)
doubled = softmax(keys @ (2 * query) / np.sqrt(4)) @ v

# %% layer_norm
pattern, sd = [([-7, -1, 1, 7], 5), ([-1, -1, -1, -1, 4], 2)][rng.integers(2)]
centred = rng.permutation(pattern) * rng.choice([-1, 1])
mean, gain = rng.integers(2, 9), rng.integers(2, 5)
shift = rng.choice([-2, -1, 1, 2, 3])
x = mean + centred
result = gain * Fraction(centred[0], sd) + shift

# %% block_size
d, heads = int(rng.choice([8, 12, 16, 20, 40])), int(rng.choice([2, 4]))
hidden = d * int(rng.integers(2, 5))
total = 4 * d**2 + 2 * d * hidden + 4 * d
per_head = [np.ones((d, d // heads)) for _ in product(range(heads), "qkv")]
joined = np.concatenate([np.ones(d) @ W for W in per_head[2::3]])
block = [*per_head, np.ones((len(joined), d)), np.ones((d, hidden))]
block += [np.ones((hidden, d)), *np.ones((2, 2, d))]

# %% rotary
n = int(rng.integers(2, 30))
m = n + int(rng.choice([3, 5, 7, 9, 11]))
q, k = rng.choice([-4, -3, -2, -1, 1, 2, 3, 4, 5], (2, 2), replace=False)
turned = q
for _ in range((m - n) % 4):
    turned = np.array([-turned[1], turned[0]])

# %% pooling
table = rng.choice(range(-3, 9), (4, 2), replace=False)
twice, once = rng.choice([1, 2, 3], 2, replace=False)
ids = np.array([*rng.permutation([twice, twice, once]), 0, 0])
total = 2 * table[twice] + table[once]
pooled = tuple(Fraction(t, 3) for t in total)
mask = ids != 0

# %% skip_gram
size, rate = rng.integers(1, 4), Fraction(1, int(rng.choice([1, 2])))
a, b, c, d = rng.choice([-4, -2, 2, 4, 6], 4, replace=False)
order = rng.permutation(3)
v, u, r = np.array([[size, -size, 0], [a, a, b], [c, c, d]])[:, order]
moved = tuple(v + rate / 2 * (u - r))


def loss(v: np.ndarray) -> complex:
    return np.log(1 + np.exp(-u @ v)) + np.log(1 + np.exp(r @ v))


# %% longest_match
cut = []
while len(cut) != 4 or max(map(len, cut)) < 3:
    text = "".join(rng.choice(list("abc"), 8))
    # The long pieces come from the text, so that some of them overlap there.
    starts = rng.choice(6, 4, replace=False)
    longer = {text[i : i + size] for i, size in zip(starts, [2, 2, 3, 3])}
    pieces = [*"abc", *sorted(longer)]
    cut = greedy_cut(text, pieces) if len(longer) == 4 else []
ids = tuple(pieces.index(piece) for piece in cut)
pattern = "|".join(sorted(pieces, key=len, reverse=True))
by_pattern = [pieces.index(piece) for piece in re.findall(pattern, text)]

# %% one_merge
POOL = ["ten", "net", "tent", "nest", "sent", "test", "set", "nets", "tens"]
saved = runner_up = 0
while saved == runner_up:
    words = rng.choice(POOL, 4, replace=False).tolist()
    counts = rng.integers(2, 10, 4).tolist()
    corpus = [word for word, count in zip(words, counts) for _ in range(count)]
    pairs = Counter(a + b for word in corpus for a, b in pairwise(word))
    (best, saved), (second, runner_up) = pairs.most_common(2)
before = sum(map(len, corpus))
lengths_after = [
    sum(len(word.replace(a + b, "#")) for word in corpus)
    for a, b in product("enst", repeat=2)
]

# %% lora
n_in, n_out = rng.choice([100, 200, 300, 400, 500], 2, replace=False).tolist()
layers, rank = int(rng.choice([3, 5, 6, 10])), int(rng.choice([2, 4, 8]))
# Factors of this rank, cut from the QR decomposition of a matrix of the layer's shape.
left, right = np.linalg.qr(np.eye(n_out, n_in))
adapters = [(right[:rank], left[:, :rank])] * layers

# %% memory
blocks, size = int(rng.choice([6, 8, 12])), int(rng.choice([3, 5, 7, 10]))
frozen, head = blocks - int(rng.integers(2, 5)), int(rng.integers(1, 3))
fixed, trained = frozen * size, (blocks - frozen) * size + head
# One entry stands for a million, so one byte stands for a megabyte.
parameters = [np.zeros(count, np.float32) for count in [size] * blocks + [head]]
stored = list(parameters)
for _ in ("gradient", "mean", "mean of squares"):
    stored += [np.zeros_like(array) for array in parameters[frozen:]]
