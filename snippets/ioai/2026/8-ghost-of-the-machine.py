# %% setup
import itertools
import json
import math
import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from scipy.special import expit, softmax
from scipy.stats import norm
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

SEED = 0


# %% writer
URL = (
    "https://raw.githubusercontent.com/jaredliw/ioai-tsp-2025/"
    "b53d8b94038ef07e3a8c6a911665ad7c3131087d/"
    "noai-china-2024/news-text-classification/train_news.csv"
)
SHA256 = "31ac86c8529a848074babd65ea5b594c24771a087dd52e6f22d2532ab6a932ce"
SENTENCE_END = r'[.?!]"?(?= ["A-Z])'


def tidy(text: str) -> str:
    """The same spaces and quotation marks for both authors."""
    return " ".join(text.translate(str.maketrans("“”‘’", "\"\"''")).split())


def read_openings() -> list[str]:
    """The first 4 to 8 sentences of 300 news articles, without their headlines."""
    articles = pd.read_csv(pooch.retrieve(URL, known_hash=f"sha256:{SHA256}"))["text"]
    bodies = articles.str.split("\n", n=1).str[1].map(tidy)
    openings = []
    for body in bodies[~bodies.str[:40].duplicated()]:
        ends = [match.end() for match in re.finditer(SENTENCE_END, body)]
        n = 4 + len(openings) % 5
        if len(ends) >= n and len(body[: ends[n - 1]].split()) >= 64:
            openings.append(body[: ends[n - 1]])
    return openings[:300]


def write_endings(openings: list[str]) -> list[str]:
    """Let DistilGPT2 go on from the last 64 tokens of each opening."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer, StaticCache

    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
    model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    model.requires_grad_(False)
    pieces = tokenizer.batch_decode([[i] for i in range(len(tokenizer))])
    breaks = [i for i, piece in enumerate(pieces) if "\n" in piece or "<|" in piece]
    prompts = torch.tensor([ids[-64:] for ids in tokenizer(openings)["input_ids"]])
    endings = []
    for tokens, steps in zip(prompts.split(60), (70, 90, 110, 130, 150)):
        cache, written = StaticCache(model.config, max_cache_len=64 + steps), []
        for _ in range(steps):
            logits = model(tokens, cache=cache, logits_to_keep=1).logits[:, 0]
            logits[:, breaks] = -torch.inf  # one paragraph, and no early end
            best = logits.topk(50)  # draw among the 50 likeliest tokens
            tokens = best.indices.gather(1, best.values.softmax(1).multinomial(1))
            written.append(tokens)
        endings += tokenizer.batch_decode(torch.cat(written, dim=1))
    return endings


# %% data
Passage = tuple[str, int]  # the text and the index of the switch
ENDINGS = Path("8-ghost-endings.json")


def join(opening: str, ending: str) -> Passage | None:
    """Drop an unfinished last sentence. The machine must write two whole ones."""
    text = f"{opening} {tidy(ending)}"
    ends = [match.end() for match in re.finditer(SENTENCE_END, text + " A")]
    if len(opening) in ends[:-2]:
        return text[: ends[-1]], len(opening)
    return None


def make_splits(fold: int) -> tuple[list[Passage], ...]:
    """Of five equal parts, three train, one validates and one tests."""
    parts = [passages[(fold + k) % 5 :: 5] for k in range(5)]
    return parts[0] + parts[1] + parts[2], parts[3], parts[4]


openings = read_openings()
if not ENDINGS.exists():  # writing takes a few minutes, so the result is stored
    ENDINGS.write_text(json.dumps(write_endings(openings), indent=0) + "\n")
passages = list(filter(None, map(join, openings, json.loads(ENDINGS.read_text()))))
random.Random(SEED).shuffle(passages)
train, validation, test = make_splits(0)

# %% data_plot
fig, ax = plt.subplots()
ax.barh(range(25), [t for _, t in train[:25]], label="human")
rest = [len(text) - t for text, t in train[:25]]
ax.barh(range(25), rest, left=[t for _, t in train[:25]], label="machine")
ax.set(xlabel="character", ylabel="training passage")
ax.legend()
plt.show()


# %% metric
def metric(guesses: list[int], passages: list[tuple[str, int]]) -> float:
    misses = [abs(int(p) - t) for p, (_, t) in zip(guesses, passages, strict=True)]
    return 100 * sum(math.exp(-miss / 100) for miss in misses) / len(misses)


# %% scorer
from collections.abc import Callable, Sized
from numbers import Integral


def score(find_switches: Callable, metric: Callable, train: list, test: list) -> float:
    guesses = find_switches(train, [text for text, _ in test])
    assert isinstance(guesses, Sized), "`find_switches` must return a list"
    assert len(guesses) == len(test), (
        f"expected {len(test)}, got {len(guesses)} indices"
    )
    for k, (p, (text, _)) in enumerate(zip(guesses, test)):
        is_index = isinstance(p, Integral) and 0 <= p <= len(text)
        assert is_index, f"text {k} needs an integer from 0 to {len(text)}, got {p!r}"
    return metric(guesses, test)


# %% submission
def write_answers(find_switches: Callable, train: list, test: list) -> None:
    guesses = find_switches(train, [text for text, _ in test])
    # In the contest, copy each id from data.jsonl.
    rows = [
        {"id": str(k), "boundary_char_index": int(p)} for k, p in enumerate(guesses)
    ]
    Path("answers.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    saved = list(map(json.loads, Path("answers.jsonl").read_text().splitlines()))
    assert len(saved) == len(test), "each passage needs one line"
    for row, (text, _) in zip(saved, test):
        assert 0 <= row["boundary_char_index"] <= len(text), (
            f"{row} is outside its text"
        )
    print(f"answers.jsonl holds {len(saved)} answers")


# %% baseline
def mean_fraction(train: list[Passage], texts: list[str]) -> list[int]:
    fraction = np.mean([t / len(text) for text, t in train])
    return [int(fraction * len(text)) for text in texts]


# %% cuts
def cuts_of(text: str) -> np.ndarray:
    """The index just after each sentence, except the last."""
    return np.array([match.end() for match in re.finditer(SENTENCE_END, text)])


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
WORDS = {"token_pattern": r"\w+|[^\w\s]"}  # a punctuation mark counts as a word
CHARACTERS = {
    "analyzer": "char",
    "ngram_range": (1, 4),
    "lowercase": False,
    "sublinear_tf": True,
    "min_df": 2,
}


def fit_classifier(train: list[Passage], options: dict) -> Pipeline:
    """Tell the authors apart, by WORDS or by CHARACTERS."""
    X, y = [], []
    for text, t in train:
        X += sentences_of(text)
        y += [start >= t for start in [0, *cuts_of(text)]]
    features = TfidfVectorizer(**options)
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
word_model = fit_classifier(train, WORDS)
validation_z = log_odds(word_model, [text for text, _ in validation])
# The first validation passage on which the two rules show their usual behaviour.
text, t, z = next(
    (text, t, z)
    for (text, t), z in zip(validation, validation_z)
    if best_cut(text, z) == t and first_flag(text, z) < t - 250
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
    words, chars = fit_classifier(train, WORDS), fit_classifier(train, CHARACTERS)
    texts, held_out = [text for text, _ in test], [text for text, _ in validation]
    z_words, z_chars = log_odds(words, texts), log_odds(chars, texts)
    fractions = np.array([t / len(text) for text, t in train])
    prior = fractions.mean(), fractions.std()

    def bet(text: str, z: np.ndarray, trust: float) -> int:
        return best_bet(cuts_of(text), posterior(text, z, prior, trust))

    def tuned(rule: Callable, classifier: Pipeline, options: tuple) -> float:
        cases = list(zip(held_out, log_odds(classifier, held_out)))
        scores = [metric([rule(*c, o) for c in cases], validation) for o in options]
        return options[np.argmax(scores)]

    trust, threshold = tuned(bet, chars, TRUSTS), tuned(first_flag, words, THRESHOLDS)
    word_trust, fixed = tuned(bet, words, TRUSTS), mean_fraction(train, texts)
    by_words, by_chars = list(zip(texts, z_words)), list(zip(texts, z_chars))
    guesses = {
        "mean fraction": fixed,
        "nearest cut": list(map(snap, texts, fixed)),
        "best bet, words": [bet(*case, word_trust) for case in by_words],
        "best bet, characters": [bet(*case, trust) for case in by_chars],
        "best cut, words": [best_cut(*case) for case in by_words],
        "best cut, characters": [best_cut(*case) for case in by_chars],
        "first flag": [first_flag(*case) for case in by_words],
        "first strong flag": [first_flag(*case, threshold) for case in by_words],
        "posterior mean": [
            round(cuts_of(text) @ posterior(text, z, prior, trust))
            for text, z in by_chars
        ],
    }
    results = {name: metric(p, test) for name, p in guesses.items()}
    y = np.concatenate([np.append(0, cuts_of(text)) >= t for text, t in test])
    for name, z in [("accuracy, words", z_words), ("accuracy, characters", z_chars)]:
        results[name] = 100 * np.mean((np.concatenate(z) > 0) == y)
    return results


runs = [experiment(*make_splits(fold)) for fold in range(5)]
scores = {name: np.array([run[name] for run in runs]) for name in runs[0]}
mean = {name: values.mean() for name, values in scores.items()}
RUNGS = list(scores)[:4]
ladder = {name: runs[0][name] for name in sorted(RUNGS, key=runs[0].get)}

# %% ladder_plot
names = [*RUNGS, "best cut, words", "first flag"]
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.barh(names, [mean[name] for name in names], color=["C0"] * 4 + ["C1"] * 2, alpha=0.6)
for name in names:
    ax.plot(scores[name], [name] * 5, "k.")
ax.set(xlabel="test score", xlim=(0, 100))
ax.invert_yaxis()
plt.show()


# %% worth_plot
def simulated_score(accuracy: float, rng: np.random.Generator) -> float:
    """The best cut's score when the evidence is independent Gaussian noise."""
    guesses = []
    for text, t in passages * 5:
        sign = np.where(np.append(0, cuts_of(text)) >= t, 1, -1)
        z = sign * norm.ppf(accuracy) + rng.normal(size=len(sign))
        guesses.append(best_cut(text, z))
    return metric(guesses, passages * 5)


ACCURACIES = (0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
rng = np.random.default_rng(SEED)
worth = {accuracy: simulated_score(accuracy, rng) for accuracy in ACCURACIES}
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.plot(100 * np.array(ACCURACIES), list(worth.values()), "o-", label="simulated")
for name, rung, style in [("words", "words", "s"), ("characters", "characters", "^")]:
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
