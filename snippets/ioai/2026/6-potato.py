# %% setup
import re
from collections.abc import Callable
from functools import partial
from numbers import Integral

import matplotlib.pyplot as plt
import numpy as np
import torch
from scipy.optimize import minimize_scalar
from scipy.special import entr, expit, log_expit, softmax
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from transformers import AutoModel, AutoTokenizer

SEED = 0

# %% data
PUBLIC = "sentence-transformers/all-MiniLM-L6-v2"
PRIVATE = "sentence-transformers/all-MiniLM-L12-v2"

# Common words. The second vocabulary has capitals, so it helps us to leave out names.
tokenizer = AutoTokenizer.from_pretrained(PUBLIC)
token_of = tokenizer.get_vocab()
cased = AutoTokenizer.from_pretrained("google-bert/bert-base-cased").get_vocab()
common = [
    word
    for word in sorted(token_of, key=token_of.get)
    if re.fullmatch("[a-z]{4,}", word)
    and word in cased
    and word not in ENGLISH_STOP_WORDS
    and not word.endswith(("s", "ed", "ing", "ly"))
]
words = list(dict.fromkeys(["lamp", "potato", *common]))[:1602]


def cosines(vectors: torch.Tensor) -> np.ndarray:
    unit = torch.nn.functional.normalize(vectors.double())
    return (unit @ unit.T).numpy()


@torch.no_grad()
def similarities(name: str) -> tuple[np.ndarray, np.ndarray]:
    """From the model's outputs, and from its input table of word vectors."""
    model = AutoModel.from_pretrained(name)
    ids = tokenizer(words, return_tensors="pt")["input_ids"]
    outputs = [model(batch).last_hidden_state.mean(1) for batch in ids.split(128)]
    return cosines(torch.cat(outputs)), cosines(model.get_input_embeddings()(ids[:, 1]))


S, S_spare = similarities(PUBLIC)
private = similarities(PRIVATE)[0]  # for the scorer only
rng = np.random.default_rng(SEED)
practice, *test_sets = rng.permutation(len(words))[:480].reshape(4, 120)
test = test_sets[0]

# %% data_plot
nearest = np.argsort(-S[1], kind="stable")[1:11]  # word 1 is potato
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.2), layout="constrained")
left.hist(np.delete(S[1], 1), bins=40)
left.set(xlabel="public similarity to potato", ylabel="words")
right.barh([words[i] for i in nearest], S[1, nearest])
right.set(xlabel="the ten most similar words")
right.invert_yaxis()
plt.show()


# %% metric
def reward(turn: int) -> float:
    return 1 - 0.02 * max(0, turn - 10)


def play(Player: Callable, judge: np.ndarray, secret: int) -> float:
    player, first, second = Player(), 0, 1  # lamp and potato
    for turn in range(1, 31):
        if judge[secret, second] - judge[secret, first] > 1e-12:
            first, second = second, first
        second = player.respond(first, second)
        is_word = isinstance(second, Integral) and 0 <= second < len(judge)
        assert is_word, f"propose an integer from 0 to {len(judge) - 1}: {second!r}"
        if second == secret:
            return reward(turn)
    return 0.0


def metric(Player: Callable, judge: np.ndarray, secrets: np.ndarray) -> float:
    """`judge` is the table of similarities that decides the verdicts."""
    return 100 * float(np.mean([play(Player, judge, secret) for secret in secrets]))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(
    Player: Callable, metric: Callable, private: np.ndarray, test: np.ndarray
) -> float:
    assert hasattr(Player(), "respond"), "`Player` needs `respond(winner, loser)`"
    return metric(Player, private, test)


# %% baseline
class Player:
    def __init__(self) -> None:
        self.used = np.zeros(len(S), dtype=bool)

    def respond(self, winner: int, loser: int) -> int:
        proposal = int(np.where(self.used, -np.inf, S[winner]).argmax())
        self.used[proposal] = True
        return proposal


# %% hand_test
class Counter:
    """Proposes the words 2, 3, 4, ... in turn."""

    def __init__(self) -> None:
        self.word = 1

    def respond(self, winner: int, loser: int) -> int:
        self.word += 1
        return self.word


by_hand = metric(Counter, private, np.array([11, 21, 31, 32]))


# %% halving
class Halving:
    def __init__(self) -> None:
        self.conflicts = np.zeros(len(S))

    def respond(self, winner: int, loser: int) -> int:
        self.conflicts += S[winner] < S[loser]
        alive = np.flatnonzero(self.conflicts == self.conflicts.min())
        options = alive[:50]
        # For each option: the share of the living words for which it would win.
        share = (S[np.ix_(options, alive)] > S[winner, alive]).mean(axis=1)
        proposal = options[np.abs(share - 0.5).argmin()]
        self.conflicts[proposal] = np.inf  # if the game goes on, it was not the secret
        return int(proposal)


# %% temperature
s, a, b = rng.integers(len(S), size=(3, 100_000))  # a secret and two words
d = S[s, a] - S[s, b]
a_wins = S_spare[s, a] > S_spare[s, b]
lead = np.where(a_wins, d, -d)  # the winner's lead in the public similarity
T = minimize_scalar(lambda T: -log_expit(lead / T).mean(), bounds=(0.001, 1)).x

# %% agreement_plot
edges = np.linspace(-0.3, 0.3, 21)
bins = np.digitize(d, edges)
shares = [a_wins[bins == k].mean() for k in range(1, len(edges))]
x = np.linspace(-0.3, 0.3, 601)
fig, ax = plt.subplots()
ax.plot(x, x > 0, color="gray", ls="--", label="what deleting assumes")
ax.plot(x, expit(x / T), label="fitted sigmoid")
ax.plot((edges[1:] + edges[:-1]) / 2, shares, "o", label="practice judge")
ax.set(xlabel="lead $d$ of word $a$ in public similarity", ylabel="share won by $a$")
ax.legend(loc="upper left")
plt.show()

agreement = np.mean((d > 0) == a_wins)
private_agreement = np.mean((d > 0) == (private[s, a] > private[s, b]))


# %% weighing
class Weighing:
    def __init__(self, S: np.ndarray = S, T: float = T) -> None:
        self.S, self.T, self.log_weight = S, T, np.zeros(len(S))

    def respond(self, winner: int, loser: int) -> int:
        self.log_weight += log_expit((self.S[winner] - self.S[loser]) / self.T)
        proposal = self.choose(winner)
        self.log_weight[proposal] = -np.inf
        return proposal

    def choose(self, winner: int) -> int:
        return int(self.log_weight.argmax())


# %% plane_plot
points = np.random.default_rng(1).uniform(-1, 1, (400, 2))
verdicts = [((0.3, 0), (-0.7, -0.2)), ((0.3, 0), (0.2, -0.8)), ((0.5, 0.5), (0.3, 0))]
secret_point = np.array([0.2, 0.2])
leads = np.array(
    [
        np.linalg.norm(points - loser, axis=1) - np.linalg.norm(points - winner, axis=1)
        for winner, loser in verdicts
    ]
)
weights = {"delete": (leads > 0).all(axis=0), "weigh": expit(leads / 0.2).prod(axis=0)}
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.4))
for ax, (title, weight) in zip(axes, weights.items()):
    ax.scatter(*points.T, s=2, color="gray", rasterized=True)
    ax.scatter(*points.T, s=40 * weight, color="C0", lw=0, rasterized=True)
    for winner, loser in np.array(verdicts):
        middle, (dx, dy) = (winner + loser) / 2, winner - loser
        ax.axline(middle, middle + (-dy, dx), color="k", lw=0.8)
    ax.plot(*secret_point, "*", color="C1", ms=15)
    ax.set(title=title, xlim=(-1, 1), ylim=(-1, 1), xticks=[], yticks=[], aspect=1)
plt.show()


# %% asking
def H(q: np.ndarray) -> np.ndarray:
    """The entropy, in bits, of a yes with probability q."""
    return (entr(q) + entr(1 - q)) / np.log(2)


class Asking(Weighing):
    def choose(self, winner: int) -> int:
        likely = np.argsort(-self.log_weight, kind="stable")[:300]
        P, options = softmax(self.log_weight[likely]), likely[:30]
        # q[c, s]: the chance that option c beats the winner if the secret is s.
        q = expit((self.S[np.ix_(options, likely)] - self.S[winner, likely]) / self.T)
        gain = H(q @ P) - H(q) @ P
        return int(options[(gain + P[:30]).argmax()])


# %% verify
for _ in range(20):
    P, q = rng.dirichlet(np.ones(6)), rng.random(6)
    # The entropy of the secret now, minus its expected entropy after the verdict.
    joint = np.array([P * q, P * (1 - q)])
    after = sum(row.sum() * entr(row / row.sum()).sum() for row in joint)
    assert np.isclose((entr(P).sum() - after) / np.log(2), H(q @ P) - H(q) @ P)


def gain_of(q: list[float]) -> float:
    """The gain when all the secrets are equally likely."""
    return float(H(np.mean(q)) - H(np.array(q)).mean())


# %% experiment
players = {
    "nearest to the winner": Player,
    "halving": Halving,
    "weighing": Weighing,
    "asking well": Asking,
    "two embeddings": partial(Asking, S=(S + S_spare) / 2),
}
scores = {
    name: np.array([metric(player, private, secrets) for secrets in test_sets])
    for name, player in players.items()
}
mean = {name: values.mean() for name, values in scores.items()}
local = {name: metric(player, S, practice) for name, player in players.items()}
ladder = {name: float(values[0]) for name, values in list(scores.items())[:4]}

# %% ladder_plot
fig, axes = plt.subplots(1, 2, figsize=(7, 3), sharey=True, layout="constrained")
axes[0].barh(list(mean), list(mean.values()), alpha=0.6)
for name, values in scores.items():
    axes[0].plot(values, [name] * 3, "k.")
axes[1].barh(list(local), list(local.values()), color="C1", alpha=0.6)
for ax, title in zip(axes, ["private judge", "local judge"]):
    ax.set(title=title, xlabel="score", xlim=(0, 100))
axes[0].invert_yaxis()
plt.show()

# %% drills
drill_weights = expit(np.log([3, 1, 1 / 3])) * expit(np.log([1 / 3, 3, 3]))
drill_P = drill_weights / drill_weights.sum()
