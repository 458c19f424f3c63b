# %% setup
from collections.abc import Callable
from functools import cache
from itertools import groupby
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import AutoModel, AutoTokenizer

SEED = 0

# %% treebank
FOLDER = (
    "https://raw.githubusercontent.com/OlimpiadaAI/I-OlimpiadaAI/"
    "a3ab803ce131ec351f6c91169db61ca859f83d93/first_stage/dependency_parsing/"
)
HASHES = {
    "train": "1d31839936af84b74e9b7d2f309ba71d29a569bbedd6b05b3a7aa6b8e76c514a",
    "valid": "d8d6c295e7f5010561d156d0cf4619d21672432636c0e9a42de1ae91f88cd28e",
}


def read(part: str) -> tuple[list[list[str]], list[list[int]]]:
    """Return the words and the heads of each sentence."""
    path = pooch.retrieve(f"{FOLDER}{part}.conll", f"sha256:{HASHES[part]}")
    blocks = Path(path).read_text("utf-8").strip().split("\n\n")
    tables = [[line.split("\t") for line in block.split("\n")] for block in blocks]
    words = [[row[1] for row in table] for table in tables]
    return words, [[int(row[6]) - 1 for row in table] for table in tables]


words, heads = read("train")
data = (words, heads, *read("valid"))  # the last two are for the scorer

# %% encode
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@cache
def load_encoder() -> tuple:
    return AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)


@torch.no_grad()
def encode(sentences: list[list[str]]) -> list[Tensor]:
    """Return a tensor of shape (13, words, 384) for each sentence."""
    tokenizer, encoder = load_encoder()
    lengths = [len(" ".join(sentence)) for sentence in sentences]
    found = {}
    for ids in torch.tensor(lengths).argsort().split(32):  # less padding when sorted
        batch = [sentences[i] for i in ids]
        tokens = tokenizer(
            batch, is_split_into_words=True, padding=True, return_tensors="pt"
        )
        layers = encoder(**tokens, output_hidden_states=True).hidden_states
        for row, states in enumerate(torch.stack(layers, dim=1)):
            owner = torch.tensor([-1 if w is None else w for w in tokens.word_ids(row)])
            belongs = (torch.arange(len(batch[row]))[:, None] == owner).float()
            found[int(ids[row])] = belongs / belongs.sum(1, keepdim=True) @ states
    return [found[i] for i in range(len(sentences))]


# %% data_plot
fig, ax = plt.subplots(figsize=(6.4, 2.4))
for i, head in enumerate(heads[0]):
    if head >= 0:
        bend = f"arc3,rad={0.5 if i < head else -0.5}"
        style = {"arrowstyle": "->", "connectionstyle": bend, "color": "C0"}
        ax.annotate("", (i, 0.1), (head, 0.1), arrowprops=style)
    ax.text(i, 0, f"{words[0][i]}\n{i}", ha="center", va="top")
ax.set(xlim=(-0.6, len(heads[0]) - 0.5), ylim=(-0.5, 1.7))
ax.axis("off")
plt.show()


# %% metric
def metric(guesses: list[tuple], heads: list[list[int]]) -> dict[str, float]:
    """Each guess is a root and a list of edges."""
    roots, shares = [], []
    for (root, edges), head in zip(guesses, heads, strict=True):
        roots.append(head[root] == -1)
        shares.append(np.mean([head[i] == j or head[j] == i for i, j in edges]))
    root, uuas = float(np.mean(roots)), float(np.mean(shares))
    points = float(np.interp([root, uuas], (0.5, 0.85), (0, 1)).sum())
    return {"root": root, "uuas": uuas, "points": points}


# %% baseline
def fit(words: list[list[str]], heads: list[list[int]]) -> Callable:
    """Return a parser, which maps one sentence's words to a root and edges."""
    return lambda sentence: (0, [(i, i + 1) for i in range(len(sentence) - 1)])


# %% scorer
from collections.abc import Callable


def check_tree(root: int, edges: list, n: int) -> None:
    assert root in range(n), f"the root must be from 0 to {n - 1}, not {root}"
    assert len(edges) == n - 1, f"{n} words need {n - 1} edges, not {len(edges)}"
    group = list(range(n))
    for edge in edges:
        assert len(edge) == 2 and all(i in range(n) for i in edge), f"bad edge {edge}"
        a, b = (group[int(i)] for i in edge)
        assert a != b, f"the edge {edge} closes a cycle"
        group = [a if g == b else g for g in group]


def measure(parse: Callable, sentences: list, heads: list, metric: Callable) -> dict:
    guesses = [parse(sentence) for sentence in sentences]
    for (root, edges), head in zip(guesses, heads, strict=True):
        check_tree(root, edges, len(head))
    return metric(guesses, heads)


def score(fit: Callable, data: tuple, metric: Callable) -> float:
    return measure(fit(*data[:2]), *data[2:], metric)["points"]


# %% trees
def tree_distances(head: list[int]) -> Tensor:
    links = np.array(head)[:, None] == np.arange(len(head))
    return torch.tensor(shortest_path(links, directed=False)).float()


def cheapest_tree(cost: Tensor) -> list[tuple[int, int]]:
    positive = cost - cost.min() + 1  # SciPy reads a cost of 0 as "no edge"
    return list(zip(*minimum_spanning_tree(positive.numpy()).nonzero(), strict=True))


recovered = [(h.index(-1), cheapest_tree(tree_distances(h))) for h in heads[:200]]


# %% probe
class Probe(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.B = nn.Linear(384, 64, bias=False)
        self.B.weight.data /= 5  # start with distances of a sensible size
        self.depth = nn.Sequential(nn.Linear(384, 64), nn.ReLU(), nn.Linear(64, 1))

    def distance(self, x: Tensor) -> Tensor:
        z = self.B(x)
        return (z[:, :, None] - z[:, None]).square().sum(dim=-1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Map (batch, n, 384) to distances (batch, n, n) and depths (batch, n)."""
        x = F.layer_norm(x, (384,))
        return self.distance(x), self.depth(x)[..., 0]


def regression(distance: Tensor, depth: Tensor, D: Tensor, root: Tensor) -> Tensor:
    return F.l1_loss(distance, D) + F.l1_loss(depth, D[range(len(D)), root])


# %% train
vectors = encode(words[:700])  # a subset, to save time


def batches(vectors: list[Tensor], heads: list[list[int]], layer: int) -> list[tuple]:
    """Sentences of the same length share a batch, so we need no padding."""
    found, ids = [], sorted(range(len(heads)), key=lambda i: len(heads[i]))
    for _, group in groupby(ids, key=lambda i: len(heads[i])):
        for part in torch.tensor(list(group)).split(16):
            x = torch.stack([vectors[i][layer] for i in part])
            D = torch.stack([tree_distances(heads[i]) for i in part])
            found.append((x, D, torch.tensor([heads[i].index(-1) for i in part])))
    return found


def train(model: nn.Module, loss: Callable, layer: int, n: int = 700) -> Callable:
    """Train on the first n sentences, and return a parser of their vectors."""
    examples = batches(vectors[:n], heads[:n], layer)
    order = torch.cat([torch.randperm(len(examples)) for _ in range(8)])
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.003, len(order))
    for x, D, root in (examples[i] for i in order):
        optimiser.zero_grad()
        loss(*model(x), D, root).backward()
        optimiser.step()
        schedule.step()
    model.eval()

    @torch.no_grad()
    def parse(x: Tensor) -> tuple[int, list]:
        distance, depth = model(x[None, layer])
        return int(depth.argmin()), cheapest_tree(distance[0])

    return parse


# %% layers
torch.manual_seed(SEED)
held_back = vectors[500:], heads[500:700]
by_layer = {
    layer: measure(train(Probe(), regression, layer, n=500), *held_back, metric)
    for layer in (0, 3, 6, 9, 12)
}

# %% layers_plot
fig, ax = plt.subplots(figsize=(6, 3.2))
for key, name, style in (("root", "roots", "s--"), ("uuas", "edges (UUAS)", "o-")):
    ax.plot(list(by_layer), [r[key] for r in by_layer.values()], style, label=name)
ax.set(xlabel="layer of the encoder", ylabel="share right", xticks=list(by_layer))
ax.legend()
plt.show()


# %% choice
def choice(distance: Tensor, depth: Tensor, D: Tensor, root: Tensor) -> Tensor:
    itself = torch.eye(D.shape[1], dtype=torch.bool)
    log_p = (-distance).masked_fill(itself, -torch.inf).log_softmax(dim=-1)
    return -log_p[D == 1].mean() + F.cross_entropy(-depth, root)


# %% pairs
class Pairs(Probe):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(384, 64), nn.Linear(384, 64)
        self.offset = nn.Embedding(13, 64)  # for i - j from -6 to 6
        self.dropout, self.last = nn.Dropout(0.2), nn.Linear(64, 1)

    def distance(self, x: Tensor) -> Tensor:
        x, i = self.dropout(x), torch.arange(x.shape[1])
        a, b = self.first(x)[:, :, None], self.second(x)[:, None]
        offset = self.offset((i[:, None] - i).clamp(-6, 6) + 6)
        cost = self.last((a * b + a + b + offset).relu())[..., 0]
        return cost + cost.mT  # the same for (i, j) and (j, i)


# %% ladder
parsers = {
    "probe, last layer": train(Probe(), regression, 12),
    "probe, layer 6": train(Probe(), regression, 6),
    "pairs, trained to choose": train(Pairs(), choice, 6),
}
test = encode(data[2]), data[3]
results = {"a chain": measure(fit(words, heads), *data[2:], metric)}
results |= {name: measure(parse, *test, metric) for name, parse in parsers.items()}
table = pd.DataFrame(results).T
ladder = table["points"].to_dict()
chain, last, middle, final = (row for _, row in table.iterrows())

# %% score_drill
toy = metric([(0, [(0, 1), (1, 2), (2, 3)])], [[1, -1, 3, 1]])

# %% cycle_drill
cost = torch.tensor([[0, 1, 2, 7], [1, 0, 3, 6], [2, 3, 0, 5], [7, 6, 5, 0]])
tree = cheapest_tree(cost)
