# %% setup
import itertools
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import scipy
import sklearn
import sympy
from scipy.special import expit, softmax
from scipy.stats import norm
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

SEED = 0

# %% data
Passage = tuple[str, int]  # the text and the index of the switch
TEMPERATURE, ON_TOPIC = 0.7, 0.5
PLAIN_SENTENCE = r"[A-Z][A-Za-z,'\- ]{25,200}\."


def read_documents() -> list[list[str]]:
    """For each source file of four libraries, the plain sentences of its docstrings."""
    documents, seen = [], set()
    for library in (scipy, sklearn, sympy, matplotlib):
        for path in sorted(Path(library.__file__).parent.rglob("*.py")):
            if path.name.startswith("test_"):
                continue
            docstrings = path.read_text(encoding="utf-8").split('"""')[1::2]
            documents.append([])
            for paragraph in "\n\n".join(docstrings).split("\n\n"):
                for sentence in re.split(r"(?<=\.) ", " ".join(paragraph.split())):
                    if re.fullmatch(PLAIN_SENTENCE, sentence) and sentence not in seen:
                        seen.add(sentence)
                        documents[-1].append(sentence)
    return [document for document in documents if document]


def next_words(sentences: list[str]) -> dict[str, tuple[list[str], list[float]]]:
    """For each word: the words that follow it, and their cumulative weights."""
    counts = defaultdict(Counter)
    for sentence in sentences:
        for word, following in itertools.pairwise(["", *sentence.split()]):
            counts[word][following] += 1
    table = {}
    for word, count in counts.items():
        weights = (n ** (1 / TEMPERATURE) for n in count.values())
        table[word] = list(count), list(itertools.accumulate(weights))
    return table


def write_sentence(general: dict, opening: dict, rng: random.Random) -> str:
    while True:
        words = [""]
        while not words[-1].endswith("."):
            word = words[-1]
            on_topic = word in opening and rng.random() < ON_TOPIC
            table = opening if on_topic or word not in general else general
            options, weights = table[word]
            words += rng.choices(options, cum_weights=weights)
        if re.fullmatch(PLAIN_SENTENCE, sentence := " ".join(words[1:])):
            return sentence


def make_splits(seed: int) -> list[list[Passage]]:
    """Training, validation and test passages. No source file is in two of them."""
    rng = random.Random(seed)
    order = rng.sample(documents, len(documents))
    splits = [[], [], []]
    general = next_words([s for document in order[::10] for s in document])
    for split, shares in zip(splits, [(1, 2, 3, 4, 5), (6,), (7, 8, 9)]):
        stream = [s for i, doc in enumerate(order) if i % 10 in shares for s in doc]
        while len(stream) >= (n := rng.randint(12, 22)):
            human, stream = stream[:n], stream[n:]
            opening, m = next_words(human), rng.randint(10, 18)
            machine = [write_sentence(general, opening, rng) for _ in range(m)]
            split.append((" ".join(human + machine), len(" ".join(human))))
    return splits


documents = read_documents()
train, validation, test = make_splits(SEED)

# %% scorer
import math
from collections.abc import Callable
from numbers import Integral


def metric(guesses: list[int], passages: list[tuple[str, int]]) -> float:
    total = 0.0
    for p, (text, t) in zip(guesses, passages):
        if isinstance(p, Integral) and 0 <= p <= len(text):
            total += math.exp(-abs(p - t) / 100)
    return 100 * total / len(passages)


def score(find_switches: Callable, train: list, test: list) -> float:
    return metric(find_switches(train, [text for text, _ in test]), test)


# %% baseline
def mean_fraction(train: list[Passage], texts: list[str]) -> list[int]:
    fraction = np.mean([t / len(text) for text, t in train])
    return [int(fraction * len(text)) for text in texts]


# %% cuts
def cuts_of(text: str) -> np.ndarray:
    """The index just after each full stop, except the last."""
    return np.array([match.end() for match in re.finditer(r"\.(?=\s)", text)])


def sentences_of(text: str) -> list[str]:
    edges = [0, *cuts_of(text), len(text)]
    return [text[a:b] for a, b in itertools.pairwise(edges)]


def snap(text: str, guess: int) -> int:
    cuts = cuts_of(text)
    return int(cuts[np.abs(cuts - guess).argmin()])


# %% look_plot
fractions = np.array([t / len(text) for text, t in train])
counts = [Counter(), Counter()]
for text, t in train:
    for count, side in zip(counts, (text[:t], text[t:])):
        count.update(re.findall("[a-z]+", side.lower()))
common = [word for word, _ in (counts[0] + counts[1]).most_common(40)]
ratio = {
    word: counts[1][word] / counts[1].total() / (counts[0][word] / counts[0].total())
    for word in common
}
ranked = sorted(common, key=ratio.get)
shown = ranked[:5] + ranked[-5:]

fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.2), layout="constrained")
left.hist(fractions, bins=18)
left.set(xlabel="switch / length", ylabel="training passages", xlim=(0, 1))
widths = [ratio[word] - 1 for word in shown]
right.barh(shown, widths, left=1, color=["C0"] * 5 + ["C1"] * 5)
right.axvline(1, color="k", lw=1)
right.set(xlabel="machine's rate / human's rate")
plt.show()


# %% classifier
def fit_classifier(train: list[Passage], longest: int) -> Pipeline:
    """Tell the authors apart by runs of up to `longest` words."""
    X, y = [], []
    for text, t in train:
        X += sentences_of(text)
        y += [start >= t for start in [0, *cuts_of(text)]]
    features = TfidfVectorizer(ngram_range=(1, longest), token_pattern=r"\w+|[.,]")
    model = LogisticRegression(C=3, class_weight="balanced", solver="liblinear")
    return make_pipeline(features, model).fit(X, y)


def log_odds(classifier: Pipeline, texts: list[str]) -> list[np.ndarray]:
    """For each text, the evidence z of each of its sentences."""
    groups = [sentences_of(text) for text in texts]
    z = classifier.decision_function([s for group in groups for s in group])
    return np.split(z, np.cumsum([len(group) for group in groups])[:-1])


# %% first_flag
def first_flag(text: str, z: np.ndarray, threshold: float = 0) -> int:
    return int(cuts_of(text)[np.argmax(z[1:] > threshold)])


# %% best_cut
def evidence_after(z: np.ndarray) -> np.ndarray:
    """S for each cut: the sum of z over the sentences after it."""
    return z.sum() - np.cumsum(z)[:-1]


def best_cut(text: str, z: np.ndarray) -> int:
    return int(cuts_of(text)[evidence_after(z).argmax()])


# %% passage_plot
pair_model = fit_classifier(train, longest=2)
validation_z = log_odds(pair_model, [text for text, _ in validation])
# The first validation passage on which the two rules show their usual behaviour.
text, t, z = next(
    (text, t, z)
    for (text, t), z in zip(validation, validation_z)
    if best_cut(text, z) == t and first_flag(text, z) < t - 400
)
k = int(np.searchsorted(cuts_of(text), t)) + 1
fig, (top, bottom) = plt.subplots(2, sharex=True, figsize=(6.4, 4.4))
top.bar(range(k), z[:k], label="human")
top.bar(range(k, len(z)), z[k:], label="machine")
top.set(ylabel="evidence $z$")
top.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
bottom.plot(np.arange(1, len(z)) - 0.5, evidence_after(z), "o-", color="C2")
bottom.set(xlabel="sentence", ylabel="sum after the cut")
for ax in (top, bottom):
    ax.axvline(k - 0.5, color="k", ls="--", lw=1)
plt.show()


# %% best_bet
def posterior(text: str, z: np.ndarray, prior: tuple, trust: float) -> np.ndarray:
    """P(cut | text). `prior` is the mean and spread of switch / length."""
    mean, spread = prior
    log_prior = -0.5 * ((cuts_of(text) / len(text) - mean) / spread) ** 2
    return softmax(trust * evidence_after(z) + log_prior)


def best_bet(cuts: np.ndarray, P: np.ndarray) -> int:
    """The cut with the highest expected score."""
    reward = np.exp(-np.abs(cuts[:, None] - cuts) / 100)
    return int(cuts[(reward @ P).argmax()])


# %% verify
def by_products(z: np.ndarray) -> np.ndarray:
    """The probability of each cut, from the sentences' probabilities."""
    q = expit(z)
    products = [np.prod(1 - q[:k]) * np.prod(q[k:]) for k in range(1, len(z))]
    return np.array(products) / sum(products)


rng = np.random.default_rng(SEED)
for _ in range(50):
    z = rng.normal(size=8)
    assert np.allclose(by_products(z), softmax(evidence_after(z)))
    cuts = np.sort(rng.choice(800, size=7, replace=False))
    P = rng.dirichlet(np.ones(7))
    every_index = np.exp(-np.abs(np.arange(800)[:, None] - cuts) / 100) @ P
    assert every_index.argmax() == best_bet(cuts, P)

# %% experiment
TRUSTS, THRESHOLDS = (0.5, 0.75, 1, 1.5, 2, 3), (0, 0.5, 1, 1.5, 2)


def experiment(train: list, validation: list, test: list) -> dict[str, float]:
    words, pairs = fit_classifier(train, 1), fit_classifier(train, 2)
    texts, held_out = [text for text, _ in test], [text for text, _ in validation]
    z_words, z_pairs = log_odds(words, texts), log_odds(pairs, texts)
    fractions = np.array([t / len(text) for text, t in train])
    prior = fractions.mean(), fractions.std()

    def bet(text: str, z: np.ndarray, trust: float) -> int:
        return best_bet(cuts_of(text), posterior(text, z, prior, trust))

    def tuned(rule: Callable, classifier: Pipeline, options: tuple) -> float:
        cases = list(zip(held_out, log_odds(classifier, held_out)))
        scores = [metric([rule(*c, o) for c in cases], validation) for o in options]
        return options[np.argmax(scores)]

    trust, threshold = tuned(bet, pairs, TRUSTS), tuned(first_flag, words, THRESHOLDS)
    fixed = mean_fraction(train, texts)
    by_words, by_pairs = list(zip(texts, z_words)), list(zip(texts, z_pairs))
    guesses = {
        "mean fraction": fixed,
        "nearest full stop": list(map(snap, texts, fixed)),
        "best cut, words": [best_cut(*case) for case in by_words],
        "best cut, word pairs": [best_cut(*case) for case in by_pairs],
        "prior and best bet": [bet(*case, trust) for case in by_pairs],
        "first flag": [first_flag(*case) for case in by_words],
        "first strong flag": [first_flag(*case, threshold) for case in by_words],
        "posterior mean": [
            round(cuts_of(text) @ posterior(text, z, prior, trust))
            for text, z in by_pairs
        ],
    }
    results = {name: metric(p, test) for name, p in guesses.items()}
    y = np.concatenate([np.append(0, cuts_of(text)) >= t for text, t in test])
    for name, z in [("accuracy, words", z_words), ("accuracy, pairs", z_pairs)]:
        results[name] = 100 * np.mean((np.concatenate(z) > 0) == y)
    return results


runs = [experiment(train, validation, test)]
runs += [experiment(*make_splits(SEED + shift)) for shift in (100, 200)]
scores = {name: np.array([run[name] for run in runs]) for name in runs[0]}
mean = {name: values.mean() for name, values in scores.items()}
ladder = dict(list(runs[0].items())[:5])

# %% ladder_plot
names = [*ladder, "first flag"]
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.barh(names, [mean[name] for name in names], color=["C0"] * 5 + ["C1"], alpha=0.6)
for name in names:
    ax.plot(scores[name], [name] * 3, "k.")
ax.set(xlabel="test score", xlim=(0, 100))
ax.invert_yaxis()
plt.show()


# %% worth_plot
def simulated_score(accuracy: float, rng: np.random.Generator) -> float:
    """The best cut's score when the evidence is independent Gaussian noise."""
    guesses, passages = [], test * 5
    for text, t in passages:
        sign = np.where(np.append(0, cuts_of(text)) >= t, 1, -1)
        z = sign * norm.ppf(accuracy) + rng.normal(size=len(sign))
        guesses.append(best_cut(text, z))
    return metric(guesses, passages)


ACCURACIES = (0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
rng = np.random.default_rng(SEED)
worth = {accuracy: simulated_score(accuracy, rng) for accuracy in ACCURACIES}
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.plot(100 * np.array(ACCURACIES), list(worth.values()), "o-", label="simulated")
for name, rung, style in [("words", "words", "s"), ("pairs", "word pairs", "^")]:
    ax.plot(scores[f"accuracy, {name}"], scores[f"best cut, {rung}"], style, label=rung)
ax.set(xlabel="sentences classified correctly (%)", ylabel="score of the best cut")
ax.legend()
plt.show()

# %% drills
drill_z = np.array([-2, 1, -3, 2, -1, 3])
DRILL_CUTS, DRILL_P = (1000, 1400, 1450), (0.4, 0.3, 0.3)
drill_cuts, drill_P = np.array(DRILL_CUTS), np.array(DRILL_P)


def expected(p: float) -> float:
    return float(drill_P @ np.exp(-np.abs(drill_cuts - p) / 100))
