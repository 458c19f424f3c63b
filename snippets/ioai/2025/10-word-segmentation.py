# %% setup
import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise, product
from zipfile import ZipFile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from torch import nn

SEED = 0

# %% words
Words = dict[str, list[int]]
URL = (
    "https://raw.githubusercontent.com/scvcoder/ioai-colab/"
    "c33bb17d3f56c6fb274c6b923ae7ae67b4919869/data/2026-mock-word-segmentation/data.zip"
)
HASH = "sha256:efbad5330bc3fd73e8d3b5905d231d7c3d6249c0732ec3edce56763a0f939388"
with ZipFile(pooch.retrieve(URL, known_hash=HASH)) as archive:
    compounds = json.loads(archive.read("train.json"))

items = [(word.lower(), labels) for word, labels in compounds.items()]
random.Random(SEED).shuffle(items)
train, validation = dict(items[9000:]), dict(items[6000:9000])
test = dict(items[:6000])  # for the scorer


# %% baseline
def predict(train: Words, words: list[str]) -> list[list[int]]:
    """Learn from `train`. Return a list of 0s and 1s for each word."""
    votes = Counter()
    for word, labels in train.items():
        for letter, label in zip(word, labels):
            votes[letter] += 1 if label else -1
    return [[int(votes[letter] > 0) for letter in word] for word in words]


# %% metric
def spans(labels: list[int]) -> list[tuple[int, int]]:
    """Return (start, end) for each part. The last part ends with the word."""
    cuts = [i + 1 for i, label in enumerate(labels[:-1]) if label]
    return list(pairwise([0, *cuts, len(labels)]))


def f1(guess: list[int], truth: list[int]) -> float:
    guessed, true = set(spans(guess)), set(spans(truth))
    return 2 * len(guessed & true) / (len(guessed) + len(true))


def metric(guesses: list[list[int]], truths: list[list[int]]) -> float:
    return float(np.mean([f1(g, t) for g, t in zip(guesses, truths, strict=True)]))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable, train: dict, test: dict, metric: Callable) -> float:
    guesses = predict(train, list(test))
    assert len(guesses) == len(test), f"expected {len(test)} lists, got {len(guesses)}"
    for word, guess in zip(test, guesses):
        shape = np.shape(guess)
        assert shape == (len(word),), f"{word} needs {len(word)} labels, got {shape}"
        assert all(g in (0, 1) for g in guess), f"{word} has a label that is not 0 or 1"
    return metric(guesses, list(test.values()))


# %% train_plot
fig, axes = plt.subplots(1, 2, figsize=(7, 3))
for ax, count, name in zip(axes, (len, sum), ("letters", "parts")):
    sizes = Counter(map(count, train.values()))
    ax.bar(list(sizes), list(sizes.values()))
    ax.set(xlabel=f"{name} in a word", ylabel="training words")
ax.set_xticks(list(sizes))
plt.show()


# %% submission
def write_submission(predict: Callable, train: Words, test: Words) -> None:
    """We have one test set, so it stands for both A and B."""
    guesses = predict(train, list(test))
    answers = {word: [int(g) for g in guess] for word, guess in zip(test, guesses)}
    with ZipFile("submission.zip", "w") as archive:
        for name in ("submissionval.json", "submissiontest.json"):
            archive.writestr(name, json.dumps(answers))
    with ZipFile("submission.zip") as archive:
        for name in archive.namelist():
            saved = json.loads(archive.read(name))
            for word in test:
                labels = saved.get(word, [])
                assert len(labels) == len(word), f"{word} needs {len(word)} labels"
                assert set(labels) <= {0, 1}, f"{word} has a label that is not 0 or 1"


# %% by_hand
three_parts = [0, 1, 0, 1, 0, 1]
one_missed = f1([0, 1, 0, 0, 0, 1], three_parts)
no_cut = f1([0, 0, 0, 0, 0, 1], three_parts)

# The contest's grader gives these values.
assert math.isclose(one_missed, 2 / 5)
assert no_cut == 0
assert f1([0, 1, 0, 1, 0, 0], three_parts) == 1  # the last label is ignored
assert f1([1, 0, 1, 0, 0, 1], three_parts) == 0  # both cuts are one letter early
assert math.isclose(f1([1, 1, 0, 1, 0, 1], three_parts), 4 / 7)  # one cut too many


# %% dictionary
def parts_of(word: str, labels: list[int]) -> list[str]:
    return [word[a:b] for a, b in spans(labels)]


def count_parts(train: Words) -> Counter:
    return Counter(part for item in train.items() for part in parts_of(*item))


# %% best_split
def best_split(word: str, value: Callable[[str, int], float]) -> list[int]:
    """Find the split with the largest sum of value(part, index of its last letter)."""
    best = [(0.0, [])]  # best[b]: the total and the labels for word[:b]
    for b in range(1, len(word) + 1):
        total, a = max((best[a][0] + value(word[a:b], b - 1), a) for a in range(b))
        best.append((total, best[a][1] + [0] * (b - a - 1) + [1]))
    return best[-1][1]


def part_values(train: Words) -> Callable[[str], float]:
    counts = count_parts(train)
    n = counts.total()
    known = {part: math.log(count / n) for part, count in counts.items()}
    return lambda part: known.get(part, -4 - 2 * len(part))


def by_dictionary(train: Words, words: list[str]) -> list[list[int]]:
    value = part_values(train)
    return [best_split(word, lambda part, end: value(part)) for word in words]


# %% tagger
class Tagger(nn.Module):
    def __init__(self, letters: int, both_ways: bool) -> None:
        super().__init__()
        self.embed = nn.Embedding(letters, 16)
        self.lstm = nn.LSTM(16, 64, batch_first=True, bidirectional=both_ways)
        self.out = nn.Linear(128 if both_ways else 64, 1)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        states, _ = self.lstm(self.embed(x))  # (B, length, 64 for each direction)
        return self.out(states)[..., 0]  # (B, length)


# %% fit
def by_length(words: list[str]) -> list[list[str]]:
    groups = defaultdict(list)
    for word in words:
        groups[len(word)].append(word)
    return list(groups.values())


def fit(train: Words, both_ways: bool = True, steps: int = 1500) -> Callable:
    """Train a tagger. Return a function that gives the logits of each word."""
    torch.manual_seed(SEED)
    code = {c: i for i, c in enumerate(sorted(set("".join(train))), start=1)}

    def encode(words: list[str]) -> torch.Tensor:
        return torch.tensor([[code.get(c, 0) for c in word] for word in words])

    net = Tagger(len(code) + 1, both_ways)
    groups = [
        (encode(group), torch.tensor([train[word] for word in group]).float())
        for group in by_length(list(train))
    ]
    sizes = torch.tensor([float(len(x)) for x, _ in groups])
    adam, loss = torch.optim.Adam(net.parameters()), nn.BCEWithLogitsLoss()
    rate = torch.optim.lr_scheduler.OneCycleLR(adam, 0.02, total_steps=steps)
    for g in torch.multinomial(sizes, steps, replacement=True):
        x, y = groups[g]
        batch = torch.randint(len(x), (64,))
        adam.zero_grad()
        loss(net(x[batch]), y[batch]).backward()
        adam.step()
        rate.step()
    net.requires_grad_(False)
    return lambda words: {
        word: z
        for group in by_length(words)
        for word, z in zip(group, net(encode(group)).tolist())
    }


def by_threshold(logits: dict, words: list[str]) -> list[list[int]]:
    return [[int(z > 0) for z in logits[word]] for word in words]


# %% final
def combine(logits: dict, train: Words, words: list[str]) -> list[list[int]]:
    value = part_values(train)

    def split(word: str) -> list[int]:
        return best_split(word, lambda part, end: value(part) + logits[word][end])

    return [split(word) for word in words]


def final(train: Words, words: list[str]) -> list[list[int]]:
    return combine(fit(train)(words), train, words)


# %% ladder
words, counts = list(test), count_parts(train)
logits = {
    "forwards": fit(train, both_ways=False)(words),
    "both ways": fit(train)(words),
}
guesses = {
    "baseline": predict(train, words),
    "LSTM, forwards": by_threshold(logits["forwards"], words),
    "LSTM, both ways": by_threshold(logits["both ways"], words),
    "dictionary": by_dictionary(train, words),
    "dictionary + LSTM": combine(logits["both ways"], train, words),
}
ladder = {name: metric(g, list(test.values())) for name, g in guesses.items()}

table = pd.DataFrame({m: [*map(f1, g, test.values())] for m, g in guesses.items()})
is_new = np.array([not set(parts_of(*item)) <= counts.keys() for item in test.items()])
third = np.arange(len(test)) % 3
scores, mean = table.groupby(third).mean(), table.mean()
on_new = table[is_new].groupby(third[is_new]).mean()
familiar, new = table[~is_new].mean(), table[is_new].mean()


# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.barh(mean.index, mean, color="C0", alpha=0.6)
for row, name in enumerate(scores):
    ax.plot(scores[name], [row] * len(scores), "k|")
ax.set(xlabel="mean F1 on the test words", xlim=(-0.01, 1))
ax.invert_yaxis()
plt.show()

# %% letters_plot
letters = pd.DataFrame(
    [pair for item in items[-20_000:] for pair in zip(*item)], columns=["letter", "end"]
)
ends = letters.groupby("letter").end.mean().sort_values(ascending=False, kind="stable")
fig, ax = plt.subplots(figsize=(6.2, 2.8))
ax.bar(ends.index, ends)
ax.axhline(1 / 2, color="k", ls=":")
ax.set(xlabel="letter", ylabel="share that end a part", ylim=(0, 0.6))
plt.show()


# %% word_plot
def chances(name: str, word: str) -> np.ndarray:
    return 1 / (1 + np.exp(-np.array(logits[name][word])))


def contrast(word: str) -> float:
    truth = np.array(test[word])
    errors = [np.abs(chances(name, word) - truth)[:-1].sum() for name in logits]
    return errors[0] - errors[1]


shown = max((word for word in test if len(word) <= 16), key=contrast)
fig, axes = plt.subplots(2, 1, figsize=(6.2, 3.8), sharex=True, sharey=True)
for ax, name in zip(axes, logits, strict=True):
    ax.bar(range(len(shown)), chances(name, shown))
    for i in np.flatnonzero(test[shown]):
        ax.axvline(i + 0.5, color="k", ls=":")
    ax.set(title=f"Reading {name}", ylabel="P(part ends)", ylim=(0, 1))
ax.set_xticks(range(len(shown)), shown)
plt.show()

# %% tests
rng, gaps = random.Random(SEED), []
for _ in range(20):
    word = "abcdefgh"
    worth = {word[a:b]: rng.gauss(0, 1) for b in range(9) for a in range(b)}
    found = best_split(word, lambda part, end, worth=worth: worth[part])
    totals = [
        sum(worth[part] for part in parts_of(word, labels))
        for labels in [found, *([*bits, 1] for bits in product((0, 1), repeat=7))]
    ]
    gaps.append(max(totals) - totals[0])

# %% padding
torch.manual_seed(SEED)
short, padded = torch.tensor([[1, 2, 3]]), torch.tensor([[1, 2, 3, 0, 0]])
nets = {both_ways: Tagger(4, both_ways) for both_ways in (False, True)}
change = {b: (n(short) - n(padded)[:, :3]).abs().max().item() for b, n in nets.items()}


# %% near_drill
def labels_of(split: str) -> list[int]:
    return [bit for part in split.split() for bit in [0] * (len(part) - 1) + [1]]


splits = ["fus sball spieler", "fussball spieler", "fussballspieler"]
drill_scores = [f1(labels_of(s), labels_of("fuss ball spieler")) for s in splits]
