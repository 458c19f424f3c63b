# %% setup
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import accumulate, pairwise, product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from torch import nn

SEED = 0

# %% words
Words = dict[str, list[int]]
STARTS = "b d f g h k l m n r s t w z br fl gr kr sch sp st tr"
VOWELS = "a a e e i o u au ei ie"
ENDS = "b ch ck d f g l ll m n nd ng r rt s ss st t tz"
SUFFIXES = "e el er en ung heit schaft"


def make_stem(rng: random.Random) -> str:
    def pick(pieces: str, chance: float = 1) -> str:
        return rng.choice(pieces.split()) if rng.random() < chance else ""

    syllables = [
        pick(STARTS, 0.9) + pick(VOWELS) + pick(ENDS, 0.8)
        for _ in range(rng.choice([1, 1, 2]))
    ]
    stem = "".join(syllables) + pick(SUFFIXES, 0.35)
    return stem if len(stem) >= 3 else make_stem(rng)


def make_data(seed: int) -> tuple[Words, Words]:
    rng = random.Random(seed)
    stems = [(make_stem(rng), rng.choice(["", "", "", "s", "en"])) for _ in range(6000)]
    weights = list(accumulate(1 / (rank + 20) for rank in range(len(stems))))
    words = {}
    while len(words) < 9000:
        k = rng.choices([2, 3, 4], [7, 2.5, 0.5])[0]
        *inner, (last, _) = rng.choices(stems, cum_weights=weights, k=k)
        parts = [stem + link for stem, link in inner] + [last]
        labels = [bit for part in parts for bit in [0] * (len(part) - 1) + [1]]
        words["".join(parts)] = labels
    items = list(words.items())
    return dict(items[:8000]), dict(items[8000:])


data = make_data(3 * SEED)
train = data[0]  # data[1] is the test set, which is for the scorer


# %% baseline
def predict(train: Words, words: list[str]) -> list[list[int]]:
    """Learn from `train`. Return a list of 0s and 1s for each word."""
    votes = Counter()
    for word, labels in train.items():
        for letter, label in zip(word, labels):
            votes[letter] += 1 if label else -1
    return [[int(votes[letter] > 0) for letter in word] for word in words]


# %% scorer
from collections.abc import Callable
from itertools import pairwise


def spans(labels: list[int]) -> list[tuple[int, int]]:
    """Return (start, end) for each part. The last part ends with the word."""
    cuts = [i + 1 for i, label in enumerate(labels[:-1]) if label]
    return list(pairwise([0, *cuts, len(labels)]))


def f1(guess: list[int], truth: list[int]) -> float:
    guessed, true = set(spans(guess)), set(spans(truth))
    return 2 * len(guessed & true) / (len(guessed) + len(true))


def score(predict: Callable[..., list], data: tuple) -> float:
    train, test = data
    guesses = predict(train, list(test))
    assert len(guesses) == len(test), f"expected {len(test)} lists, got {len(guesses)}"
    for word, guess in zip(test, guesses):
        assert len(guess) == len(word), f"{word} needs {len(word)} labels"
        assert all(g in (0, 1) for g in guess), f"{word} has a label that is not 0 or 1"
    return float(sum(map(f1, guesses, test.values())) / len(test))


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
        self.lstm = nn.LSTM(16, 48, batch_first=True, bidirectional=both_ways)
        self.out = nn.Linear(96 if both_ways else 48, 1)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        states, _ = self.lstm(self.embed(x))  # (B, length, 48 for each direction)
        return self.out(states)[..., 0]  # (B, length)


# %% fit
def by_length(words: list[str]) -> list[list[str]]:
    groups = defaultdict(list)
    for word in words:
        groups[len(word)].append(word)
    return list(groups.values())


def fit(train: Words, both_ways: bool = True, steps: int = 600) -> Callable:
    """Train a tagger. Return a function that gives the logits of each word."""
    torch.manual_seed(0)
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
    rate = torch.optim.lr_scheduler.OneCycleLR(adam, 0.03, total_steps=steps)
    for g in torch.multinomial(sizes, steps, replacement=True):
        x, y = groups[g]
        batch = torch.randint(len(x), (48,))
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
def experiment(train: Words, test: Words) -> tuple[pd.DataFrame, dict]:
    """Return each method's F1 on each word, and the logits of the two networks."""
    words, counts = list(test), count_parts(train)
    z = {"forwards": fit(train, both_ways=False)(words), "both ways": fit(train)(words)}
    guesses = {
        "baseline": predict(train, words),
        "LSTM, forwards": by_threshold(z["forwards"], words),
        "LSTM, both ways": by_threshold(z["both ways"], words),
        "dictionary": by_dictionary(train, words),
        "dictionary + LSTM": combine(z["both ways"], train, words),
    }
    table = pd.DataFrame({m: [*map(f1, g, test.values())] for m, g in guesses.items()})
    new = [any(p not in counts for p in parts_of(*item)) for item in test.items()]
    return table.assign(new=new), z


sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
tables, logits = zip(*[experiment(*d) for d in sets])
scores = pd.DataFrame([table.drop(columns="new").mean() for table in tables])
mean, every_word = scores.mean(), pd.concat(tables)
on_new = pd.DataFrame([table[table.new].mean() for table in tables])
familiar, new = every_word[~every_word.new].mean(), on_new.mean()
ladder = scores.iloc[0].to_dict()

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
    [pair for item in train.items() for pair in zip(*item)], columns=["letter", "end"]
)
ends = letters.groupby("letter").end.mean().sort_values(ascending=False, kind="stable")
fig, ax = plt.subplots(figsize=(6.2, 2.8))
ax.bar(ends.index, ends)
ax.axhline(1 / 2, color="k", ls=":")
ax.set(xlabel="letter", ylabel="share that end a part", ylim=(0, 0.6))
plt.show()


# %% word_plot
def chances(name: str, word: str) -> np.ndarray:
    return 1 / (1 + np.exp(-np.array(logits[0][name][word])))


def contrast(word: str) -> float:
    truth = np.array(data[1][word])
    errors = [np.abs(chances(name, word) - truth)[:-1].sum() for name in logits[0]]
    return errors[0] - errors[1]


shown = max((word for word in data[1] if len(word) <= 16), key=contrast)
fig, axes = plt.subplots(2, 1, figsize=(6.2, 3.8), sharex=True, sharey=True)
for ax, name in zip(axes, logits[0], strict=True):
    ax.bar(range(len(shown)), chances(name, shown))
    for i in np.flatnonzero(data[1][shown]):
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
