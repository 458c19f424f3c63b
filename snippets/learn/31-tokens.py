# %% setup
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from transformers import AutoModel, AutoTokenizer

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)
device = "cuda" if torch.cuda.is_available() else "cpu"

# %% data
URL = (
    "https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/"
    "57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/"
)
TRAIN = "sha256:b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b"
TEST = "sha256:d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d"
train = pd.read_csv(pooch.retrieve(URL + "train.csv", known_hash=TRAIN))
test = pd.read_csv(pooch.retrieve(URL + "test.csv", known_hash=TEST))

# %% characters
text = "a bad cab"
vocabulary = sorted(set(text))  # a set keeps each character once
print(vocabulary)
print([vocabulary.index(token) for token in text])

# %% words
known = {word for query in train["text"] for word in query.lower().split()}
test_words = [query.lower().split() for query in test["text"]]
has_unknown = [not known.issuperset(words) for words in test_words]

# %% draw_ids
word = str(
    rng.choice(
        [
            "bank",
            "card",
            "cash",
            "loan",
            "rate",
            "fees",
            "note",
            "coin",
            "debt",
            "fund",
            "save",
            "earn",
            "bill",
            "cost",
        ]
    )
)
letters = sorted(set(word))
word_ids = tuple(sum(other < letter for other in letters) for letter in word)

# %% pairs
word_counts = {"pay": 4, "pays": 2, "day": 3, "pad": 1}
pair_counts = Counter()
for word, count in word_counts.items():
    for i in range(len(word) - 1):
        pair_counts[word[i], word[i + 1]] += count
print(pair_counts.most_common(3))

# %% draw_pair
n1, n2, n3 = (int(n) for n in rng.integers(2, 10, 3))

# %% fees
spaced = " f e e s "
for left, right in [("e", "e"), ("f", "e"), ("ee", "s")]:
    spaced = spaced.replace(f" {left} {right} ", f" {left}{right} ")
fees = spaced.split()

# %% real
tokeniser = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
ids = tokeniser("My card is contactless")["input_ids"]
print(ids)
print([tokeniser.decode(i) for i in ids])

# %% lengths
lengths = {
    "characters": np.mean([len(query) for query in test["text"]]),
    "words": np.mean([len(words) for words in test_words]),
    "bpe": np.mean([len(row) for row in tokeniser(list(test["text"]))["input_ids"]]),
}

# %% padding
NAME = "sentence-transformers/all-MiniLM-L6-v2"
mini = AutoTokenizer.from_pretrained(NAME)
batch = mini(["Is it contactless?", "Help"], padding=True, return_tensors="pt")
for row in batch["input_ids"]:
    print(mini.convert_ids_to_tokens(row))
print(batch["attention_mask"])

# %% draw_padding
sizes = tuple(int(n) for n in rng.choice(np.arange(3, 15), 3, replace=False))

# %% lookup
E = np.array([[3, 4], [4, 3], [-4, 3]])  # rows for cash, money and late
print(E[[2, 0, 0]])

# %% draw_table
V, d = int(rng.integers(2, 10)) * 100, int(rng.choice([8, 16, 32, 64]))
B, T = int(rng.integers(2, 8)), int(rng.integers(9, 15))

# %% cosine_plot
fig, ax = plt.subplots(figsize=(4.8, 3))
for name, (x, y) in zip(["cash", "money", "late"], E):
    ax.annotate("", (x, y), (0, 0), arrowprops={"arrowstyle": "->", "color": "C0"})
    ax.text(x * 1.1, y * 1.1, name, ha="center")
ax.set(xlim=(-5.5, 5.5), ylim=(0, 5), aspect="equal")
ax.set(xlabel="first entry", ylabel="second entry")
plt.show()

# %% draw_cosine
u = np.array([[3, 4], [4, 3], [-3, 4], [4, -3], [-4, -3]][rng.integers(5)])
v = np.array([[6, 8], [8, -6], [0, 2], [5, 0], [-8, 6], [-10, 0]][rng.integers(6)])
length_v = round(float(np.hypot(*v)))

# %% neighbours
model = AutoModel.from_pretrained(NAME)
table = model.get_input_embeddings().weight.detach().to(device)
unit = table / table.norm(dim=1, keepdim=True)  # every row now has length 1
for word in ["money", "stolen", "increase"]:
    cosines = unit @ unit[mini.convert_tokens_to_ids(word)]
    nearest = cosines.topk(5).indices[1:]  # the very nearest is the word itself
    print(word, mini.convert_ids_to_tokens(nearest.tolist()))

# %% classify
examples = train.groupby("category").sample(5, random_state=SEED)


def embed(texts: pd.Series, table: torch.Tensor) -> torch.Tensor:
    """One vector of length 1 for each text."""
    rows = mini(list(texts), add_special_tokens=False)["input_ids"]
    means = torch.stack([table[ids].mean(dim=0) for ids in rows])
    return means / means.norm(dim=1, keepdim=True)


def accuracy(table: torch.Tensor) -> float:
    cosines = embed(test["text"], table) @ embed(examples["text"], table).T
    guesses = examples["category"].to_numpy()[cosines.argmax(dim=1).cpu()]
    return np.mean(guesses == test["category"].to_numpy())


random_score, learned_score = accuracy(torch.randn_like(table)), accuracy(table)


# %% similarities
def similarities(E: np.ndarray, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The (B, B) cosine similarities between the mean embeddings of B texts."""
    total = (E[ids] * mask[:, :, None]).sum(axis=1)  # (B, d)
    unit = total / np.linalg.norm(total, axis=1, keepdims=True)
    return unit @ unit.T


# %% check_similarities
from collections.abc import Callable

import numpy as np


def check_similarities(similarities: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for lengths, d in [([1, 2], 2), ([3, 1, 2], 4), ([2, 5, 5, 4], 3)]:
        E = rng.normal(size=(7, d)).round(1)
        ids = rng.integers(0, 7, (len(lengths), max(lengths)))
        mask = (np.arange(max(lengths)) < np.c_[lengths]).astype(int)
        means = [E[row[:n]].mean(axis=0) for row, n in zip(ids, lengths)]
        expected = [[u @ v / np.sqrt(u @ u * (v @ v)) for v in means] for u in means]
        found = similarities(E, ids, mask)
        np.testing.assert_allclose(found, np.array(expected), atol=1e-9, strict=True)
