# %% setup
from collections.abc import Callable
from functools import partial
from numbers import Integral
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from scipy.stats import entropy

SEED = 0

# %% game
ANIMALS, QUESTIONS, BUDGET = 1400, 500, 15
ERROR = 0.02


class Oracle:
    """One game. Use only `ask`, `guess`, `left` and `done`."""

    def __init__(self, beliefs: np.ndarray, secret: int) -> None:
        self._answers, self._secret = beliefs[secret], secret
        self.left, self.won = BUDGET, False

    @property
    def done(self) -> bool:
        return self.won or self.left == 0

    def _spend(self, choice: int, size: int) -> None:
        if self.done:
            raise ValueError("the game is over")
        if not isinstance(choice, Integral) or not 0 <= choice < size:
            raise ValueError(f"expected an integer from 0 to {size - 1}: {choice!r}")
        self.left -= 1

    def ask(self, question: int) -> bool:
        self._spend(question, QUESTIONS)
        return bool(self._answers[question])

    def guess(self, animal: int) -> bool:
        self._spend(animal, ANIMALS)
        self.won = bool(animal == self._secret)
        return self.won


def make_data(seed: int, error: float = ERROR) -> tuple[np.ndarray, ...]:
    """Return your table, the oracle's beliefs, and the dev and test secrets."""
    rng = np.random.default_rng(seed)
    lean = rng.normal(-1.5, 1, QUESTIONS)
    for groups, spread in [(7, 1.5), (70, 1), (ANIMALS, 0.7)]:  # a family tree
        effect = rng.normal(0, spread, (groups, QUESTIONS))
        lean = lean + effect.repeat(ANIMALS // groups, axis=0)
    beliefs, secrets = lean > 0, rng.permutation(ANIMALS)
    table = beliefs ^ (rng.random(beliefs.shape) < error)
    return table, beliefs, secrets[:300], secrets[300:600]


data = make_data(3 * SEED)
table, beliefs, dev = data[:3]  # the fourth is the test set, which is for the scorer


# %% baseline
def prepare(table: np.ndarray) -> Callable[[Oracle], None]:
    """Run once. Return a function that plays one game."""
    rng = np.random.default_rng(SEED)

    def solve(oracle: Oracle) -> None:
        for animal in rng.permutation(len(table)):
            if oracle.guess(animal) or oracle.done:
                return

    return solve


# %% data_plot
fig, ax = plt.subplots()
ax.imshow(table[:, :60], aspect="auto", cmap="Blues", interpolation="nearest")
ax.set(xlabel="the first 60 questions", ylabel="animal", title="blue is yes")
ax.grid(False)
plt.show()


# %% metric
def points(won: bool, calls: int) -> float:
    return max(0, won - 0.02 * calls)


def metric(solve: Callable, games: list) -> float:
    """Play each game, which is a new `Oracle`, and return the mean score."""
    for game in games:
        solve(game)
    return float(np.mean([points(game.won, BUDGET - game.left) for game in games]))


# %% scorer
from collections.abc import Callable


def score(prepare: Callable, metric: Callable, Oracle: type, data: tuple) -> float:
    table, beliefs, _, secrets = data
    solve, games = prepare(table), [Oracle(beliefs, secret) for secret in secrets]
    assert callable(solve), "`prepare` must return a function that plays one game"
    result = metric(solve, games)
    assert any(game.left < 15 for game in games), "call `oracle.guess` to answer"
    return result


# %% ceiling
calls = np.zeros(1500)  # calls[n]: the least total over n possible secrets
for n in range(1, len(calls)):
    splits = calls[1:n] + calls[n - 1 : 0 : -1]
    calls[n] = n + min(calls[n - 1], splits.min(initial=np.inf))
fewest = calls[ANIMALS] / ANIMALS


# %% table_plot
fig, axes = plt.subplots(1, 2, figsize=(7, 3.6))
axes[0].imshow(
    table[::4, :40],
    aspect="auto",
    cmap="Blues",
    interpolation="nearest",
    extent=(0, 40, ANIMALS, 0),
)
axes[0].set(xlabel="the first 40 questions", ylabel="animal")
axes[0].grid(False)
evenest = np.argsort(np.abs(table.mean(axis=0) - 0.5), kind="stable")[:40]
axes[1].plot(table[:, evenest].mean(axis=0), "o", ms=4, label="all animals")
axes[1].plot(table[:200, evenest].mean(axis=0), "s", ms=4, label="one family")
axes[1].set(xlabel="the 40 most even questions", ylabel="share of yes", ylim=(0, 1.35))
axes[1].set_yticks([0, 0.5, 1])
axes[1].legend(loc="upper center")
plt.show()

# %% measure
data_sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
scores, mean, solved, used = pd.DataFrame(), pd.Series(dtype=float), {}, {}


def play(prepare: Callable, data: tuple, secrets: np.ndarray) -> pd.DataFrame:
    solve = prepare(data[0])
    games = [Oracle(data[1], secret) for secret in secrets]
    for game in games:
        solve(game)
    rows = [(game.won, BUDGET - game.left) for game in games]
    return pd.DataFrame(rows, columns=["won", "calls"]).assign(
        score=[points(*row) for row in rows]
    )


def measure(name: str, prepare: Callable) -> None:
    """Record the test results of a method on the three data sets."""
    runs = [play(prepare, sets, sets[3]) for sets in data_sets]
    scores[name] = [run["score"].mean() for run in runs]
    games = pd.concat(runs)
    mean[name], solved[name] = scores[name].mean(), games["won"].mean()
    used[name] = games["calls"][games["won"]].mean()


measure("random guesses", prepare)


# %% fixed
def fixed(table: np.ndarray, oracle: Oracle) -> None:
    questions = np.argsort(np.abs(table.mean(axis=0) - 0.5), kind="stable")[:12]
    answers = [oracle.ask(q) for q in questions]
    misses = (table[:, questions] != answers).sum(axis=1)
    for animal in np.argsort(misses, kind="stable"):
        if oracle.guess(animal) or oracle.done:
            return


measure("12 fixed questions", lambda table: partial(fixed, table))


# %% eliminate
def eliminate(table: np.ndarray, oracle: Oracle) -> None:
    alive = np.arange(len(table))
    while len(alive) and not oracle.done:
        if len(alive) <= 2 or oracle.left == 1:
            oracle.guess(alive[0])
            alive = alive[1:]
        else:
            q = np.abs(table[alive].mean(axis=0) - 0.5).argmin()
            alive = alive[table[alive, q] == oracle.ask(q)]


measure("halve and eliminate", lambda table: partial(eliminate, table))


# %% weigh
def bits(p: np.ndarray) -> np.ndarray:
    """The entropy h(p) of an answer that is yes with probability p."""
    return -p * np.log2(p) - (1 - p) * np.log2(1 - p)


def weigh(P: np.ndarray, sure: float) -> Callable[[Oracle], None]:
    """P[a, q] is the probability of yes. Guess when an animal reaches `sure`."""
    P = P.astype(np.float32)
    noise = bits(P)

    def solve(oracle: Oracle) -> None:
        w, asked = np.ones(len(P), dtype=np.float32), []
        while not oracle.done:
            w /= w.sum()
            if w.max() >= sure or oracle.left == 1:
                oracle.guess(w.argmax())
                w[w.argmax()] = 0  # a guess is never judged wrongly
                continue
            gain = bits(w @ P) - w @ noise
            gain[asked] = -np.inf  # the oracle would only repeat itself
            asked.append(q := gain.argmax())
            w *= P[:, q] if oracle.ask(q) else 1 - P[:, q]

    return solve


def flat(sure: float, table: np.ndarray) -> Callable[[Oracle], None]:
    return weigh(np.where(table, 1 - ERROR, ERROR), sure)


# %% check_information
rng = np.random.default_rng(SEED)
w, P = rng.dirichlet(np.ones(30)), rng.uniform(0.01, 0.99, (30, 20))
left = [
    sum((w @ side) * entropy(w * side, base=2) for side in (yes, 1 - yes))
    for yes in P.T
]
gain_agrees = np.allclose(bits(w @ P) - w @ bits(P), entropy(w, base=2) - left)

# %% threshold
LEVELS = [0.05, 0.15, 0.3, 0.6, 0.95]


def try_levels(method: Callable) -> pd.Series:
    """Return the score on the dev games for each value of `sure`."""
    runs = {sure: play(partial(method, sure), data, dev) for sure in LEVELS}
    return pd.Series({sure: run["score"].mean() for sure, run in runs.items()})


flat_trials = try_levels(flat)
measure("weigh, wait until sure", partial(flat, 0.95))
measure("weigh, guess early", partial(flat, flat_trials.idxmax()))


# %% curse
class Watched(Oracle):
    def ask(self, question: int) -> bool:
        answer = super().ask(question)
        surprises[BUDGET - self.left].append(answer != table[self._secret, question])
        return answer


surprises = {call: [] for call in range(1, BUDGET + 1)}
solve = flat(0.95, table)
for secret in dev:
    solve(Watched(beliefs, secret))
early = np.mean([x for call in range(1, 6) for x in surprises[call]])
late = np.mean([x for call in range(11, 15) for x in surprises[call]])


# %% trust
def doubt(table: np.ndarray, k: int) -> np.ndarray:
    """Return the probability of yes, from each entry and from similar animals."""
    signs = np.where(table, 1, -1).astype(np.float32)
    alike = signs @ signs.T
    np.fill_diagonal(alike, -np.inf)
    nearest = np.argsort(-alike, axis=1, kind="stable")[:, :k]
    seen = table[nearest].mean(axis=1)
    prior = np.clip((seen - ERROR) / (1 - 2 * ERROR), 0.01, 0.99)
    fits = np.where(table, 1 - ERROR, ERROR)  # P(this entry | the oracle says yes)
    return prior * fits / (prior * fits + (1 - prior) * (1 - fits))


def dev_score(k: int) -> float:
    games = play(lambda table: weigh(doubt(table, k), flat_trials.idxmax()), data, dev)
    return games["score"].mean()


best_k = max([10, 30, 100], key=dev_score)


def careful(sure: float, table: np.ndarray) -> Callable[[Oracle], None]:
    return weigh(doubt(table, best_k), sure)


careful_trials = try_levels(careful)
measure("doubt odd entries", partial(careful, careful_trials.idxmax()))

# %% threshold_plot
fig, ax = plt.subplots()
ax.plot(careful_trials, "s-", color="C1", label="odd entries doubted")
ax.plot(flat_trials, "o-", color="C0", label="all entries trusted equally")
ax.set(xlabel="guess when an animal has this probability", ylabel="score on dev games")
ax.legend()
plt.show()


# %% exact_table
exact = make_data(3 * SEED, error=0)
exact_hard = play(lambda table: partial(eliminate, table), exact, exact[3])[
    "score"
].mean()

# %% ladder_plot
rungs = scores.drop(columns="weigh, wait until sure")
ladder = rungs.iloc[0].sort_values(kind="stable").to_dict()
fig, ax = plt.subplots()
ax.barh(mean.index, mean, color=["C0"] * 3 + ["gray", "C0", "C0"], alpha=0.6)
ax.plot(scores.T, mean.index, "k|")
ax.axvline(points(True, fewest), color="k", linestyle="--")
ax.invert_yaxis()
ax.set(xlabel="test score on the stand-in", xlim=(0, 1))
plt.show()

# %% real_files
FOLDER = (
    "https://raw.githubusercontent.com/scvcoder/ioai-colab/"
    "c33bb17d3f56c6fb274c6b923ae7ae67b4919869/data/2026-home-task-animal-deduction/"
)
SHA256 = {
    "animals_pool.txt": (
        "87eb93cc5d2a238a38daaeb201c394db935153cc17b03a44a7642f0db9ff35dc"
    ),
    "questions_pool.txt": (
        "d2bd060866382f3dd1329112e73fbd6bf2397352d02469434b7b3d199bd2ca62"
    ),
    "dev.csv": "4fe11ff86f2cc3476f3533b4aa006fc016fd1bc7fbae4b15987df6add75b907c",
    "test1.csv": "cf67700b8af26c2a88b6d1866c4837f73bcc2daf84eea075bd69723824fd5f4c",
}


def lines(name: str) -> list[str]:
    path = pooch.retrieve(FOLDER + name, known_hash=f"sha256:{SHA256[name]}")
    return Path(path).read_text(encoding="utf-8").splitlines()


animals, questions = lines("animals_pool.txt"), lines("questions_pool.txt")
real_dev, real_test = lines("dev.csv")[1:], lines("test1.csv")[1:]  # skip the header

# %% real_look
print(animals[:9])
print(questions[:201:100])

# %% bayes_drill
weights = np.array([0.9 * 0.9, 0.9 * 0.1, 0.1 * 0.1])
posterior = weights / weights.sum()
