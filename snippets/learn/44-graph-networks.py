# %% setup
import collections
import pickle
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pooch
import torch
from scipy import sparse
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% adjacency
edges = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)]
A = np.zeros((5, 5), dtype=int)
for i, j in edges:
    A[i, j] = A[j, i] = 1
print(A)

# %% graph_plot
places = np.array([[0, 1], [0, -1], [1.5, 0], [3, 0], [4.5, 0]])
fig, ax = plt.subplots(figsize=(4.6, 2.2))
for edge in edges:
    ax.plot(*places[list(edge)].T, color="gray")
ax.scatter(*places.T, s=700, color="w", edgecolor="C0", linewidth=2, zorder=3)
for node, place in enumerate(places):
    ax.text(*place, str(node), ha="center", va="center", zorder=4)
ax.set(xlim=(-0.5, 5), ylim=(-1.5, 1.5))
ax.axis("off")
plt.show()

# %% draw_ones
nodes, links = rng.integers(8, 13), rng.integers(9, 25)
pairs = np.transpose(np.triu_indices(nodes, 1))[:links]
drawn = np.zeros((nodes, nodes), dtype=int)
drawn[pairs[:, 0], pairs[:, 1]] = drawn[pairs[:, 1], pairs[:, 0]] = 1

# %% passing
x = np.array([12, 0, 0, 0, 0])
with_loops = A + np.eye(5)
M = with_loops / with_loops.sum(axis=1, keepdims=True)
print(M @ x)
print((M @ M @ x).round(2))

# %% draw_round
v = rng.integers(1, 20, 5)

# %% reach
values, rounds = x, 0
while values[4] == 0:
    values, rounds = M @ values, rounds + 1

# %% smoothing
print((np.linalg.matrix_power(M, 50) @ x).round(2))


# %% gcn
class GCN(nn.Module):
    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.first = nn.Linear(features, 16, bias=False)
        self.dropout = nn.Dropout(0.5)
        self.second = nn.Linear(16, classes, bias=False)

    def forward(self, X: torch.Tensor, M: torch.Tensor) -> torch.Tensor:
        H = torch.relu(M @ self.first(X))
        return M @ self.second(self.dropout(H))


# %% draw_weights
size, d, k = rng.integers(20, 90), rng.integers(5, 40), rng.integers(2, 8)

# %% download
URL = (
    "https://raw.githubusercontent.com/kimiyoung/planetoid/"
    "af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.cora."
)
HASHES = {
    "allx": "9419ba2f26f5c35243db64aba110e0f35a04851609e0dc5433450676ca6b8543",
    "ally": "2b998f5cc7fedc86e7f97ca2498f47a1ffc1462c29e2d578b23bf3f62b6e7d71",
    "tx": "b9afbaa4a400df991f6f02ef677e1e44da55ffc04801fd02f9e673987829226a",
    "ty": "41f5ac76596a1699cc33f53084a2419e92961c42bb75f36fc38e616d348532ad",
    "graph": "58f13302f39dde8852dad6fe6d15b89b077b6d7f837626bce671ef80344b383d",
    "test.index": "297ce89af2b51a6a194181c7dbe1796c6a1cf9cd9349a88383b1b1e227867875",
}
files = {
    name: Path(pooch.retrieve(URL + name, known_hash=f"sha256:{digest}"))
    for name, digest in HASHES.items()
}
ALLOWED = {
    ("numpy", "ndarray"): np.ndarray,
    ("numpy", "dtype"): np.dtype,
    ("numpy.core.multiarray", "_reconstruct"): np._core.multiarray._reconstruct,
    ("scipy.sparse.csr", "csr_matrix"): sparse.csr_matrix,
    ("collections", "defaultdict"): collections.defaultdict,
    ("__builtin__", "list"): list,
}


class RestrictedUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in ALLOWED:
            raise pickle.UnpicklingError(f"{module}.{name} is not allowed")
        return ALLOWED[module, name]


def load(name: str) -> Any:
    with files[name].open("rb") as file:
        return RestrictedUnpickler(file, encoding="latin1").load()  # from Python 2


words = sparse.vstack([load("allx"), load("tx")]).toarray()
labels = np.vstack([load("ally"), load("ty")]).argmax(axis=1)
# The test papers are stored last, in the order of this list of node numbers.
test = np.loadtxt(files["test.index"], dtype=int)
words[test], labels[test] = words[-1000:].copy(), labels[-1000:].copy()

cites = np.zeros((len(words), len(words)), dtype=np.float32)
for paper, others in load("graph").items():
    cites[paper, others] = cites[others, paper] = 1
np.fill_diagonal(cites, 0)

# %% agreement
one_end, other_end = np.nonzero(cites)
same_subject = np.mean(labels[one_end] == labels[other_end])
by_chance = np.sum((np.bincount(labels) / len(labels)) ** 2)


# %% train
def averaging(A: np.ndarray) -> torch.Tensor:
    with_loops = A + np.eye(len(A))
    M = with_loops / with_loops.sum(axis=1, keepdims=True)
    return torch.tensor(M, dtype=torch.float32, device=device).to_sparse()


X = torch.tensor(words, device=device).to_sparse()
y = torch.tensor(labels, device=device)
train = np.arange(140)


def accuracy(M: torch.Tensor) -> float:
    model = GCN(X.shape[1], 7).to(device)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=0.0005)
    for _ in range(100):
        loss = nn.functional.cross_entropy(model(X, M)[train], y[train])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    model.eval()
    return (model(X, M)[test].argmax(dim=1) == y[test]).float().mean().item()


# %% compare
order = rng.permutation(len(cites))
graphs = {
    "none": averaging(np.zeros_like(cites)),
    "real": averaging(cites),
    "shuffled": averaging(cites[order][:, order]),
}
scores = {name: [accuracy(M) for _ in range(3)] for name, M in graphs.items()}


# %% layer
def graph_layer(X: np.ndarray, edges: np.ndarray, W: np.ndarray) -> np.ndarray:
    """One graph layer with mean aggregation, self-loops and a ReLU."""
    messages = X @ W.T
    total, count = messages.copy(), np.ones(len(X))
    for i, j in edges:
        total[i] += messages[j]
        total[j] += messages[i]
        count[[i, j]] += 1
    return np.maximum(total / count[:, None], 0)


# %% check_layer
from collections.abc import Callable

import numpy as np


def check_layer(graph_layer: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    five = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)]
    for n, pairs in [(2, [(0, 1)]), (5, five), (7, [(5, 1), (1, 3)]), (200_000, five)]:
        X, W = rng.normal(size=(n, 3)), rng.normal(size=(4, 3))
        means = X.copy()
        for node in np.unique(pairs):
            near = np.unique([pair for pair in pairs if node in pair])
            means[node] = X[near].mean(axis=0)
        expected = (means @ W.T).clip(min=0)
        found = graph_layer(X, np.array(pairs), W)
        assert np.shape(found) == (n, 4), f"Expected the shape {(n, 4)}."
        wrong = np.flatnonzero(~np.isclose(found, expected).all(axis=1))
        assert not len(wrong), (
            f"With {n} nodes and edges {pairs}, row {wrong[0]} is wrong."
        )
