# %% setup
import re

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize
from transformers import AutoModel, AutoTokenizer

SEED = 0
rng = np.random.default_rng(SEED)

# %% stand_in
MODEL, WORDS, WIDTH = "sentence-transformers/all-MiniLM-L6-v2", 1_000, 100
table = AutoModel.from_pretrained(MODEL).get_input_embeddings().weight.detach().numpy()
row_of = AutoTokenizer.from_pretrained(MODEL).get_vocab()
words = sorted(filter(re.compile("[a-z]{2,15}").fullmatch, row_of), key=row_of.get)
table = table[[row_of[word] for word in words]].astype(float)

# Keep the table's 100 main directions, and mix them so that no column is special.
main_directions = np.linalg.eigh(table.T @ table)[1][:, -WIDTH:]
mix = np.linalg.qr(rng.normal(size=(WIDTH, WIDTH)))[0]
tokens = words[:WORDS]
vectors = list((table[:WORDS] @ main_directions @ mix).astype(np.float32))

# %% counts
sentence = ["the", "cat", "saw", "the", "dog", "and", "the", "dog", "ran"]
print(len(sentence))
distinct = list(set(sentence))
print(len(distinct))

# %% fixed_order
print(sorted(set(sentence)))
print(list(dict.fromkeys(sentence)))


# %% to_array
def to_array(vectors: list[np.ndarray]) -> np.ndarray:
    """Return the array of shape (N, d) whose row n is vectors[n]."""
    return np.array(vectors)


# %% check_to_array
from collections.abc import Callable

import numpy as np


def check_to_array(to_array: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for N, d in [(2, 3), (3, 3), (1, 4), (120, 100)]:
        expected = rng.normal(size=(N, d)).round(1)
        got = to_array([row.copy() for row in expected])
        assert isinstance(got, np.ndarray), f"expected an array, got {type(got)}"
        assert got.shape == (N, d), f"expected shape {(N, d)}, got {got.shape}"
        assert np.allclose(got, expected), f"expected\n{expected}\ngot\n{got}"


# %% make_array
vectors_arr = to_array(vectors)
print(vectors_arr.shape, vectors_arr.dtype)


# %% normalise
def normalise(vectors_arr: np.ndarray) -> np.ndarray:
    """Return W: each row of vectors_arr, divided by its length."""
    lengths = np.sqrt(np.sum(vectors_arr**2, axis=1, keepdims=True))  # (N, 1)
    return vectors_arr / lengths


# %% check_normalise
from collections.abc import Callable

import numpy as np


def check_normalise(normalise: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for N, d in [(2, 2), (3, 2), (1, 4), (120, 100)]:
        rows = rng.normal(size=(N, d)).round(2)
        expected = np.array([row / np.linalg.norm(row) for row in rows])
        W = normalise(rows.copy())
        assert np.shape(W) == (N, d), f"expected shape {(N, d)}, got {np.shape(W)}"
        assert np.allclose(W, expected, atol=1e-6), f"expected\n{expected}\ngot\n{W}"


# %% make_W
W = normalise(vectors_arr)
length_gap = np.abs(np.linalg.norm(W, axis=1) - 1).max()

# %% range_plot
angles = np.radians(np.arange(360))
circle = np.column_stack([np.cos(angles), np.sin(angles)])
on_circle = circle @ circle[0]  # every direction in the plane against the first
pairs = (W @ W.T)[np.triu_indices(WORDS, k=1)]

fig, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3.3))
left.plot(*circle.T, color="gray", lw=0.8)
for degrees in (0, 60, 90, 120, 180):
    style = {"arrowstyle": "-|>", "color": "C0" if degrees else "k", "lw": 1.8}
    left.annotate("", circle[degrees], (0, 0), arrowprops=style)
    label = f"{round(on_circle[degrees], 2):g}"
    left.text(*1.24 * circle[degrees], label, ha="center", va="center")
left.set(aspect="equal", xlim=(-1.45, 1.45), ylim=(-1.1, 1.45))
left.set_title("Similarity to the arrow\nthat points right")
left.axis("off")
right.hist(pairs, bins=60, range=(-1, 1), log=True, histtype="stepfilled")
right.set(xlabel="similarity", ylabel="pairs of words", title="Our words")
plt.show()


# %% pair_by_pair
def pair_by_pair(W: np.ndarray) -> np.ndarray:
    return np.array([[sum(row_i * row_j) for row_j in W] for row_i in W])


# %% similarities
def similarities(W: np.ndarray) -> np.ndarray:
    """Return S, of shape (N, N)."""
    return np.dot(W, W.T)


# %% check_similarities
from collections.abc import Callable

import numpy as np


def check_similarities(similarities: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for N, d in [(2, 2), (3, 2), (2, 5), (30, 100)]:
        W = rng.normal(size=(N, d))
        W /= np.linalg.norm(W, axis=1, keepdims=True)
        expected = np.array([[np.sum(a * b) for b in W] for a in W])
        S = similarities(W.copy())
        assert np.shape(S) == (N, N), f"expected shape {(N, N)}, got {np.shape(S)}"
        assert np.allclose(S, expected, atol=1e-6), f"expected\n{expected}\ngot\n{S}"


# %% make_S
S = similarities(W)

few = W[:50]
by_einsum = np.einsum("ik,jk->ij", few, few)
by_broadcasting = np.sum(few[:, None, :] * few[None, :, :], axis=2)


# %% diagonal
def diagonal(S: np.ndarray) -> np.ndarray:
    """Return the diagonal entries of S, with shape (N,)."""
    return np.diag(S)


# %% check_diagonal
from collections.abc import Callable

import numpy as np


def check_diagonal(diagonal: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for N in (2, 3, 20):
        S = rng.normal(size=(N, N)).round(1)
        expected, got = [float(S[i, i]) for i in range(N)], diagonal(S.copy())
        assert np.shape(got) == (N,), f"expected shape {(N,)}, got {np.shape(got)}"
        assert np.allclose(got, expected), f"expected {expected}, got {got}"


# %% print_diagonal
print(diagonal(S)[:8].round(4))

# %% heat_plot
SHOWN = ["red", "blue", "green", "two", "three", "four", "father", "mother", "son"]
rows = [tokens.index(word) for word in SHOWN]
fig, ax = plt.subplots(figsize=(5.6, 4.5))
image = ax.imshow(S[np.ix_(rows, rows)], vmax=1, interpolation="none")
ax.set_xticks(range(len(SHOWN)), SHOWN, rotation=60)
ax.set_yticks(range(len(SHOWN)), SHOWN)
fig.colorbar(image, label="similarity")
plt.show()


# %% most_similar
def most_similar(tokens: list[str], S: np.ndarray) -> dict[str, str]:
    """Map each token to the most similar other token. Leave S unchanged."""
    others = S.copy()
    np.fill_diagonal(others, -np.inf)  # a token can never choose itself
    best = others.argmax(axis=1)  # the position of each row's largest entry
    return {token: tokens[j] for token, j in zip(tokens, best)}


# %% check_most_similar
from collections.abc import Callable

import numpy as np


def check_most_similar(most_similar: Callable[..., dict]) -> None:
    rng = np.random.default_rng(0)
    cases = [np.array([[1, 0], [0.6, 0.8], [-0.8, -0.6]])]
    cases += [rng.normal(size=shape) for shape in [(2, 3), (5, 2), (40, 100)]]
    for rows in cases:
        W = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        S, N = W @ W.T, len(W)
        tokens = [f"word{i}" for i in rng.permutation(N)]
        given = S.copy()
        got = most_similar(list(tokens), given)
        assert isinstance(got, dict), f"expected a dictionary, got {type(got)}"
        assert set(got) == set(tokens), f"expected the keys {tokens}, got {list(got)}"
        for i, token in enumerate(tokens):
            best = tokens[max((S[i, j], j) for j in range(N) if j != i)[1]]
            assert got[token] == best, f"{token}: expected {best}, got {got[token]}"
        assert np.array_equal(given, S), "the words are right, but you changed S"


# %% neighbours
sim_dict = most_similar(tokens, S)
for word in ["book", "women", "really", "despite", "appointed", "data", "hair", "good"]:
    print(f"{word:>9} -> {sim_dict[word]}")

one_way = np.mean([sim_dict[sim_dict[word]] != word for word in tokens])

# %% singular_test
extra = W[: WIDTH + 1].astype(float)  # just 101 of the words
z = np.zeros(WORDS)
z[:WIDTH], z[WIDTH] = np.linalg.solve(extra[:-1].T, extra[-1]), -1
z /= np.linalg.norm(z)
largest_output = np.abs(S @ z).max()


# %% decompose
def decompose(W: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return U, sigma and V."""
    U, sigma, Vt = np.linalg.svd(W)  # sigma is already in decreasing order
    return U, sigma, Vt.T


# %% check_decompose
from collections.abc import Callable

import numpy as np


def check_decompose(decompose: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for N, d in [(4, 3), (6, 4), (40, 10)]:
        W = rng.normal(size=(N, d))
        W /= np.linalg.norm(W, axis=1, keepdims=True)
        U, sigma, V = map(np.asarray, decompose(W.copy()))
        assert U.shape in [(N, N), (N, d)], f"U: expected {(N, N)} or {(N, d)}"
        assert sigma.shape == (d,), f"sigma: expected shape {(d,)}, got {sigma.shape}"
        assert V.shape == (d, d), f"V: expected shape {(d, d)}, got {V.shape}"
        expected = np.sqrt(np.linalg.eigvalsh(W.T @ W))[::-1]
        assert np.allclose(sigma, expected), f"expected sigma {expected}, got {sigma}"
        for name, M in [("U", U), ("V", V)]:
            is_orthonormal = np.allclose(M.T @ M, np.eye(M.shape[1]), atol=1e-6)
            assert is_orthonormal, f"the columns of {name} are not orthonormal"
        product = (U[:, :d] * sigma) @ V.T
        assert np.allclose(product, W, atol=1e-6), f"U Sigma V^T is not W:\n{product}"


# %% make_svd
U, sigma, V = decompose(W)
print(U.shape, sigma.shape, V.shape)
svd_gap = np.abs((U[:, :WIDTH] * sigma) @ V.T - W).max()

# %% svd_plot
toy = circle[[5, 18, 30, 38, 47, 60, 78]]  # seven "words" in two dimensions
_, toy_sigma, toy_V = decompose(toy)
fig, ax = plt.subplots(figsize=(5.4, 3.9))
ax.plot(*circle.T, color="gray", lw=0.8)
ax.plot(*toy.T, "ko", label="rows of $W$")
for k in range(2):
    tip = toy_sigma[k] * toy_V[:, k] * np.sign(toy_V[1, k])
    style = {"arrowstyle": "-|>", "color": f"C{k}", "lw": 2.2}
    ax.annotate("", tip, (0, 0), arrowprops=style)
    ax.text(*tip + [-0.25, 0.1], rf"$\sigma_{k} v_{k}$", color=f"C{k}")
ax.set(aspect="equal", xlim=(-1.3, 2.4), ylim=(-0.3, 2))
ax.set(xlabel="entry 0", ylabel="entry 1")
ax.legend(loc="upper left")
plt.show()


# %% spectral
def spectral(
    U: np.ndarray, sigma: np.ndarray, V: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return Q, of shape (N, N), and the diagonal of Lambda, of shape (N,)."""
    lam = np.zeros(len(U))
    lam[: len(sigma)] = sigma**2
    return U, lam


# %% check_spectral
from collections.abc import Callable

import numpy as np


def check_spectral(spectral: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for N, d in [(3, 2), (6, 3), (40, 10)]:
        W = rng.normal(size=(N, d))
        W /= np.linalg.norm(W, axis=1, keepdims=True)
        U, sigma, Vt = np.linalg.svd(W)
        Q, lam = map(np.asarray, spectral(U, sigma, Vt.T))
        assert Q.shape == (N, N), f"Q: expected shape {(N, N)}, got {Q.shape}"
        assert lam.shape == (N,), f"lam: expected shape {(N,)}, got {lam.shape}"
        expected = np.linalg.eigvalsh(W @ W.T)[::-1].round(9)
        assert np.allclose(lam, expected, atol=1e-6), f"expected {expected}, got {lam}"
        assert np.allclose(Q.T @ Q, np.eye(N), atol=1e-6), "Q is not orthonormal"
        assert np.allclose((Q * lam) @ Q.T, W @ W.T, atol=1e-6), "Q Lambda Q^T is not S"


# %% make_spectral
Q, lam = spectral(U, sigma, V)
spectral_gap = np.abs((Q * lam) @ Q.T - S).max()
direct = np.linalg.eigvalsh(S)[::-1]  # from S itself, without the SVD

# %% spectrum_plot
fig, ax = plt.subplots()
ax.plot(direct[:150], color="C0", lw=4, alpha=0.5, label="eigenvalues of $S$")
ax.plot(np.arange(0, 150, 3), lam[:150:3], "k.", label="our formula, every third $k$")
ax.set_yscale("symlog", linthresh=1)
ax.set(xlabel="$k$", ylabel=r"$\lambda_k$", ylim=(-0.2, 400))
ax.legend()
plt.show()


# %% frobenius
def norm_by_entries(sigma: np.ndarray) -> float:
    """Build a W with these singular values. Add up the squared entries of its S."""
    draw, d = np.random.default_rng(SEED).normal, len(sigma)
    U, V = np.linalg.qr(draw(size=(9, d)))[0], np.linalg.qr(draw(size=(d, d)))[0]
    return np.sqrt(np.sum(pair_by_pair((U * sigma) @ V.T) ** 2))


from_entries = np.sqrt(np.sum(S.astype(float) ** 2))
from_sigma = np.sqrt(np.sum(sigma**4))


# %% compress
def compress(W: np.ndarray, r: int) -> np.ndarray:
    U, sigma, _ = np.linalg.svd(W, full_matrices=False)
    return U[:, :r] * sigma[:r]  # W_r: column k is sigma_k u_k


def relative_error(S: np.ndarray, W_r: np.ndarray) -> float:
    return np.sum((S - W_r @ W_r.T) ** 2) / np.sum(S**2)


# %% compress_test
small = W[:12].astype(float)
small_S = small @ small.T
search_gaps = []
for r in (1, 2, 3):
    search = minimize(
        lambda entries: relative_error(small_S, entries.reshape(12, -1)),
        rng.normal(0, 0.3, 12 * r),
        tol=1e-9,
    )
    search_gaps.append(abs(search.fun - relative_error(small_S, compress(small, r))))


# %% relative_errors
def relative_errors(W: np.ndarray) -> np.ndarray:
    """Return the smallest relative error for r = 1, ..., d, with shape (d,)."""
    sigma = np.linalg.svd(W, compute_uv=False)
    kept = np.cumsum(sigma**4)  # kept[r - 1] adds up the first r terms
    return 1 - kept / kept[-1]


# %% check_relative_errors
from collections.abc import Callable

import numpy as np


def check_relative_errors(relative_errors: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for N, d in [(3, 2), (6, 4), (40, 10)]:
        W = rng.normal(size=(N, d))
        W /= np.linalg.norm(W, axis=1, keepdims=True)
        S = W @ W.T
        lam, Q = np.linalg.eigh(S)
        best = [(Q[:, -r:] * lam[-r:]) @ Q[:, -r:].T for r in range(1, d + 1)]
        expected = (np.sum((S - best) ** 2, axis=(1, 2)) / np.sum(S**2)).round(9)
        got = relative_errors(W.copy())
        assert np.shape(got) == (d,), f"expected shape {(d,)}, got {np.shape(got)}"
        assert np.allclose(got, expected, atol=1e-6), f"expected {expected}, got {got}"


# %% error_plot
errors = relative_errors(W)
fig, ax = plt.subplots()
ax.plot(np.arange(1, 101), errors)
ax.set(xlabel="$r$", ylabel="relative squared error", ylim=(0, 1))
ax.grid()
plt.show()

# %% what_is_lost
TRIED = (10, 20, 50)
formula_gap, same_neighbour = 0.0, {}
for r in TRIED:
    W_r = compress(W, r)
    formula_gap = max(formula_gap, abs(errors[r - 1] - relative_error(S, W_r)))
    found = most_similar(tokens, W_r @ W_r.T)
    same_neighbour[r] = np.mean([found[word] == sim_dict[word] for word in tokens])

# %% three_words_drill
W3 = np.array([[1, 0], [0, 1], [np.sqrt(0.5), np.sqrt(0.5)]])
S3 = W3 @ W3.T
print(np.abs(np.linalg.eigvalsh(S3))[::-1].round(6), np.sum(S3**2).round(6))
print(relative_error(S3, compress(W3, 1)).round(6))

# %% small_norm_drill
G = W.T @ W  # shape (100, 100)
from_small = np.sqrt(np.sum(G**2))
