# %% setup
from collections.abc import Callable
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import logsumexp
from sklearn.linear_model import LinearRegression

SEED = 0


# %% dialogues
def make_dialogues(
    rng: np.random.Generator, count: int, R: np.ndarray, blur: float
) -> tuple:
    """Return shuffled dialogues, and the true positions of their chunks."""
    dialogues, answers = [], []
    for n in rng.integers(7, 21, count):
        voice = rng.normal(size=(2, 8))[np.arange(n) % 2]
        voice += 0.7 * rng.normal(size=(n, 8))
        topic = rng.normal(size=(n, 16))
        for t in range(1, n):  # each turn replies to the one before
            topic[t] = 0.7 * topic[t - 1] @ R + np.sqrt(0.51) * topic[t]
        text = topic + blur * rng.normal(size=(n, 16))
        stage = np.linspace(0, 1, n) + 0.3 * rng.normal(size=n)
        P = rng.permutation(n)
        chunks = {"voice": voice[P], "text": text[P], "stage": stage[P]}
        dialogues.append(chunks | {"prefix": np.argsort(P)[:2]})
        answers.append(P)
    return dialogues, answers


def make_data(seed: int, blur: float = 0.9) -> tuple[list, list, list, list]:
    rng = np.random.default_rng(seed)
    R = np.linalg.qr(rng.normal(size=(16, 16)))[0]
    return *make_dialogues(rng, 1288, R, blur), *make_dialogues(rng, 100, R, blur)


data = make_data(3 * SEED)
train, answers = data[:2]  # the other two are the test set, which is for the scorer


# %% baseline
def predict(train: list[dict], answers: list, test: list[dict]) -> list[np.ndarray]:
    """Return P for each test dialogue: P[i] is the position of chunk i."""
    return [np.arange(len(dialogue["stage"])) for dialogue in test]


# %% data_plot
shuffled = train[0]
fig, axes = plt.subplots(1, 3, figsize=(7, 3.4), sharey=True, width_ratios=[8, 16, 3])
for ax, key in zip(axes, ["voice", "text", "stage"]):
    values = shuffled[key].reshape(len(answers[0]), -1)
    ax.imshow(values, cmap="coolwarm", aspect="auto")
    ax.set(title=key, xticks=[], yticks=range(len(values)))
    ax.grid(False)
axes[0].set(ylabel="chunk of one training dialogue")
plt.show()


# %% metric
def is_permutation(P: np.ndarray, n: int) -> bool:
    P = np.asarray(P)
    return P.shape == (n,) and P.dtype.kind in "iu" and sorted(P) == list(range(n))


def pair_score(P: np.ndarray, truth: np.ndarray) -> float:
    n = len(truth)
    if not is_permutation(P, n):
        return 0.0
    P, truth = np.asarray(P), np.asarray(truth)
    wrong = np.sum((truth[:, None] < truth) & (P[:, None] > P))
    return float(1 - wrong / (n * (n - 1) / 2))


def metric(guesses: list, truths: list) -> float:
    """Both hold one list P for each dialogue."""
    scores = [pair_score(P, truth) for P, truth in zip(guesses, truths, strict=True)]
    return float(np.mean(scores))


# %% scorer
from collections.abc import Callable, Sized


def score(
    predict: Callable, metric: Callable, is_permutation: Callable, data: tuple
) -> float:
    train, answers, test, truths = data
    guesses = predict(train, answers, test)
    assert isinstance(guesses, Sized), "`predict` must return a list"
    assert len(guesses) == len(test), f"expected {len(test)} lists, got {len(guesses)}"
    for k, (P, n) in enumerate(zip(guesses, map(len, truths))):
        wanted = f"a flat list with each integer from 0 to {n - 1} once"
        assert is_permutation(P, n), f"dialogue {k} needs {wanted}, got {P}"
    return metric(guesses, truths)


# %% submission
import json
from pathlib import Path


def write_answers(predict: Callable, is_permutation: Callable, data: tuple) -> None:
    train, answers, test, _ = data
    guesses = predict(train, answers, test)
    # In the contest, the key is the name of the dialogue's folder.
    by_name = {str(k): np.asarray(P).tolist() for k, P in enumerate(guesses)}
    Path("answers.json").write_text(json.dumps(by_name))

    saved = json.loads(Path("answers.json").read_text())
    for k, dialogue in enumerate(test):
        P = saved.get(str(k))
        assert is_permutation(P, len(dialogue["stage"])), f"dialogue {k} has {P}"
    print(f"answers.json holds {len(saved)} dialogues")


# %% metric_plot
examples = {
    "neighbours swapped": [0, 1, 3, 2, 5, 4, 7, 6, 9, 8],
    "blocks swapped": [0, 1, 6, 7, 8, 9, 2, 3, 4, 5],
}
by_hand = [pair_score(P, range(10)) for P in examples.values()]
transitions = [np.sum(np.diff(np.argsort(P)) == 1) for P in examples.values()]
fig, axes = plt.subplots(2, 1, figsize=(6.4, 4), sharex=True)
for ax, (name, P) in zip(axes, examples.items()):
    ax.plot([range(10), P], [1, 0], "o-", color="C0")
    ax.set(title=name, yticks=[0, 1], yticklabels=["guess", "truth"], xticks=range(10))
    ax.set(ylim=(-0.15, 1.15))
    ax.grid(False)
axes[1].set(xlabel="position")
plt.show()


# %% stage_sort
def sort_by(key: np.ndarray, prefix: np.ndarray) -> np.ndarray:
    """Return P: the two known chunks first, and then the others by their key."""
    rest = [i for i in np.argsort(key, kind="stable") if i not in prefix]
    order = [*prefix, *rest]  # order[t] is the chunk at position t
    return np.argsort(order)  # P[i] is the position of chunk i


# %% check_formula
every = [pair_score([0, 1, *rest], range(7)) for rest in permutations(range(2, 7))]
formula_holds = bool(np.isclose(np.mean(every), 1 / 2 + (2 * 7 - 3) / (7 * 6)))


# %% models
def fit(train: list[dict], answers: list) -> dict:
    """Learn how a turn follows the one before, and how the stage follows position."""
    texts = [d["text"][np.argsort(P)] for d, P in zip(train, answers)]
    before, after = (
        np.vstack([x[:-1] for x in texts]),
        np.vstack([x[1:] for x in texts]),
    )
    reply = LinearRegression().fit(before, after)
    share = np.concatenate([P / (len(P) - 1) for P in answers])
    stage = np.concatenate([d["stage"] for d in train])
    line = np.polyfit(share, stage, 1)
    voices = [d["voice"][np.argsort(P)] for d, P in zip(train, answers)]
    return {
        "W": reply.coef_.T,
        "text": np.var(after - reply.predict(before)),
        "line": line,
        "stage": np.var(stage - np.polyval(line, share)),
        "voice": np.var(np.vstack([v[2:] - v[:-2] for v in voices])) / 2,
    }


def log_gaussian(squared_error: np.ndarray, variance: float) -> np.ndarray:
    return -squared_error / (2 * variance)


def evidence(model: dict, dialogue: dict) -> tuple[np.ndarray, ...]:
    """Return follow[i, j], place[i, t] and speaker[i, t], each of shape (n, n)."""
    text, voice, n = dialogue["text"], dialogue["voice"], len(dialogue["text"])
    miss = (text @ model["W"])[:, None] - text
    follow = log_gaussian((miss**2).sum(axis=2), model["text"])
    miss = dialogue["stage"][:, None] - np.polyval(model["line"], np.linspace(0, 1, n))
    place = log_gaussian(miss**2, model["stage"])

    centres = voice[dialogue["prefix"]]
    for _ in range(3):  # k-means, started from the two known turns
        apart = ((voice[:, None] - centres) ** 2).sum(axis=2)
        who = apart.argmin(axis=1)
        who[dialogue["prefix"]] = 0, 1
        centres = np.array([voice[who == k].mean(axis=0) for k in (0, 1)])
    return follow, place, log_gaussian(apart, model["voice"])[:, np.arange(n) % 2]


# %% evidence_plot
model = fit(train[100:], answers[100:])
k = next(k for k, P in enumerate(answers[:100]) if len(P) >= 14)
order = np.argsort(answers[k])
follow, place, speaker = evidence(model, train[k])
follow = follow[order][:, order]
np.fill_diagonal(follow, np.nan)
fig, axes = plt.subplots(1, 2, figsize=(7, 3.7))
axes[0].imshow(follow, cmap="viridis")
axes[0].set(title="follow", xlabel="next turn j", ylabel="turn i")
axes[1].imshow((place + speaker)[order], cmap="viridis", vmin=-14)
axes[1].set(title="place + speaker", xlabel="position t")
for ax in axes:
    ax.set(xticks=range(0, len(order), 3), yticks=range(0, len(order), 3))
    ax.grid(False)
plt.show()

hits, voices_right = [], []
for dialogue, P in zip(train[:100], answers):
    follow, _, speaker = evidence(model, dialogue)
    np.fill_diagonal(follow, -np.inf)
    order = np.argsort(P)
    hits.extend(follow[order[:-1]].argmax(axis=1) == order[1:])
    voices_right.extend(speaker[:, :2].argmax(axis=1) == P % 2)

# %% measure
data_sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
tables = []
for sets in data_sets:
    model = fit(*sets[:2])
    tables.append([evidence(model, dialogue) for dialogue in sets[2]])
scores, mean = pd.DataFrame(), pd.Series(dtype=float)


def measure(name: str, method: Callable) -> None:
    """Record the test scores of method(dialogue, follow, place, speaker)."""
    scores[name] = [
        metric([method(d, *e) for d, e in zip(test, table)], truths)
        for (_, _, test, truths), table in zip(data_sets, tables)
    ]
    mean[name] = scores[name].mean()


measure("leave as given", lambda d, *_: np.arange(len(d["stage"])))
measure("first two turns", lambda d, *_: sort_by(0 * d["stage"], d["prefix"]))
measure("sort by stage", lambda d, *_: sort_by(d["stage"], d["prefix"]))


# %% beam
WIDTH = 200


def beam(
    follow: np.ndarray, position: np.ndarray, prefix: np.ndarray, width: int
) -> list:
    """Return the best order that is found: its chunks, from first to last."""
    n = len(follow)
    orders, totals = prefix[None], np.zeros(1)
    for t in range(2, n):
        longer = totals[:, None] + follow[orders[:, -1]] + position[:, t]
        np.put_along_axis(longer, orders, -np.inf, axis=1)  # no chunk twice
        keep = min(width, len(orders) * (n - t))
        best = np.argsort(-longer, axis=None, kind="stable")[:keep]
        parent, chunk = divmod(best, n)
        orders, totals = np.column_stack([orders[parent], chunk]), longer[parent, chunk]
    return orders[0].tolist()


def searcher(width: int, voice: int, stage: int, adjust: Callable | None) -> Callable:
    """Make a method. `voice` and `stage` are 1 to use that clue, and 0 to ignore it."""

    def method(dialogue: dict, follow: np.ndarray, *tables: np.ndarray) -> np.ndarray:
        position = stage * tables[0] + voice * tables[1]
        if adjust:
            follow, position = adjust(follow, position)
        return np.argsort(beam(follow, position, dialogue["prefix"], width))

    return method


measure("greedy chain", searcher(1, voice=0, stage=0, adjust=None))
measure("beam, text", searcher(WIDTH, voice=0, stage=0, adjust=None))
measure("beam, text + voice", searcher(WIDTH, voice=1, stage=0, adjust=None))
measure("beam, all clues", searcher(WIDTH, voice=1, stage=1, adjust=None))


# %% normalise
def normalise(
    follow: np.ndarray, position: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Turn the scores of each chunk into log-probabilities, by a log-softmax."""
    follow = np.where(np.eye(len(follow), dtype=bool), -np.inf, follow)
    follow = follow - logsumexp(follow, axis=0, keepdims=True)
    return follow, position - logsumexp(position, axis=1, keepdims=True)


measure("normalised, text + voice", searcher(WIDTH, voice=1, stage=0, adjust=normalise))
measure("normalised, all clues", searcher(WIDTH, voice=1, stage=1, adjust=normalise))


# %% check_beam
def brute_force(follow: np.ndarray, position: np.ndarray, prefix: np.ndarray) -> list:
    rest = [i for i in range(len(follow)) if i not in prefix]
    orders = np.array([[*prefix, *p] for p in permutations(rest)])
    totals = follow[orders[:, :-1], orders[:, 1:]].sum(axis=1)
    totals += position[orders, np.arange(len(follow))].sum(axis=1)
    return orders[totals.argmax()].tolist()


model, agree = fit(train, answers), []
for dialogue in [d for d in train if len(d["stage"]) == 7][:20]:
    follow, place, speaker = evidence(model, dialogue)
    best = brute_force(follow, place + speaker, dialogue["prefix"])
    agree.append(beam(follow, place + speaker, dialogue["prefix"], WIDTH) == best)
    agree.append(
        beam(*normalise(follow, place + speaker), dialogue["prefix"], WIDTH) == best
    )

# %% ladder_plot
STEPS = ["leave as given", "first two turns", "beam, text", "beam, text + voice"]
STEPS += ["beam, all clues", "normalised, all clues"]
ladder = scores[STEPS].iloc[0].sort_values(kind="stable").to_dict()
shown = [*STEPS, "greedy chain", "sort by stage", "normalised, text + voice"]
fig, ax = plt.subplots(figsize=(6.4, 4.2))
ax.barh(shown, mean[shown], color=["C0"] * 6 + ["gray"] * 3, alpha=0.6)
ax.plot(scores[shown].T, shown, "k|")
ax.invert_yaxis()
ax.set(xlabel="test score on the stand-in", xlim=(0, 1))
plt.show()

# %% inverse_drill
P = np.argsort([2, 0, 3, 1])
wrong_way = pair_score([2, 0, 3, 1], P)

# %% move_drill
moved = pair_score(np.argsort([0, 1, 9, 2, 3, 4, 5, 6, 7, 8]), range(10))
