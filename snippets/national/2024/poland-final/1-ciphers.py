# %% setup
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

SEED = 0


# %% ciphers
def make_cipher(seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return plain lines, other lines in cipher, and the true text of those."""
    rng = np.random.default_rng(seed)
    # Invent a language: 2000 words, in which each letter depends on the one before.
    follows = rng.dirichlet(np.full(26, 0.3), 27).cumsum(axis=1)
    words = np.zeros((2000, 10), dtype=int)  # column 0 is the space
    for i in range(1, 10):
        words[:, i] = 1 + (rng.random((2000, 1)) > follows[words[:, i - 1], :-1]).sum(1)
    inside = np.arange(10) <= rng.integers(2, 10, (2000, 1))
    use = 1 / np.arange(1, 2001)
    chosen = rng.choice(2000, 80_000, p=use / use.sum())
    plain, truth = words[chosen][inside[chosen]][:200_000].reshape(2, 2000, 50)
    # Give each character three symbols, with unequal probabilities.
    key = rng.permutation(81).reshape(27, 3)
    shares = rng.dirichlet([2, 2, 2], 27).cumsum(axis=1)
    which = (rng.random((2000, 50, 1)) > shares[truth, :2]).sum(axis=2)
    return plain, key[truth, which], truth


ciphers = [make_cipher(12 * SEED + i) for i in range(4)]  # the test set


# %% baseline
def decipher(plain: np.ndarray, secret: np.ndarray) -> np.ndarray:
    """Return a character from 0 to 26 for each symbol of the secret lines."""
    return secret % 27


# %% training_plot
fig, axes = plt.subplots(1, 2, figsize=(7, 2.8), sharey=True)
for ax, lines, name in zip(axes, ciphers[0][:2], ["plain character", "symbol"]):
    ax.bar(*np.unique(lines, return_counts=True))
    ax.set_xlabel(name)
axes[0].set_ylabel("count in the first cipher")
plt.show()


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    """Return the points for one cipher."""
    return 2 * max(float(np.mean(guess == truth)) - 0.5, 0)


# %% scorer
from collections.abc import Callable

import numpy as np


def score(
    decipher: Callable[..., np.ndarray], ciphers: list, metric: Callable
) -> float:
    points = []
    for plain, secret, truth in ciphers:
        guess = np.asarray(decipher(plain, secret))
        assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
        assert np.isin(guess, range(27)).all(), "characters are whole numbers, 0 to 26"
        points.append(metric(guess, truth))
    return float(np.mean(points))


# %% by_hand
hand = metric(np.array([1, 2, 3, 3]), np.array([1, 2, 3, 4]))


# %% pairs
def pairs(lines: np.ndarray, size: int) -> np.ndarray:
    """Entry [a, b] is the share of neighbouring pairs that are a, then b."""
    codes = size * lines[:, :-1] + lines[:, 1:]
    counts = np.bincount(codes.ravel(), minlength=size**2) + 0.01  # never zero
    return counts.reshape(size, size) / counts.sum()


# %% frequency
def rank(values: np.ndarray) -> np.ndarray:
    return np.argsort(-values, kind="stable")


def by_frequency(P: np.ndarray, C: np.ndarray, triples: np.ndarray) -> np.ndarray:
    """Put the triples in order, so that row a belongs to character a."""
    owned = np.empty_like(triples)
    owned[rank(P.sum(axis=1))] = triples[rank(C.sum(axis=1)[triples].sum(axis=1))]
    return owned


def as_key(owned: np.ndarray) -> np.ndarray:
    """Return the character of each symbol."""
    return np.argsort(owned.ravel()) // 3


# %% group
def similarity(C: np.ndarray) -> np.ndarray:
    contexts = np.c_[C, C.T]  # what comes after each symbol, and what comes before
    roots = np.sqrt(contexts / contexts.sum(axis=1, keepdims=True))
    return roots @ roots.T


def group(C: np.ndarray) -> np.ndarray:
    """Take the most alike triple of unused symbols, again and again."""
    S, triples = similarity(C), []
    a, b, c = candidates = np.array(list(combinations(range(81), 3))).T
    alike = S[a, b] + S[a, c] + S[b, c]
    for _ in range(27):
        triples.append(candidates[:, alike.argmax()])
        alike[np.isin(candidates, triples[-1]).any(axis=0)] = -1
    return np.array(triples)


# %% swaps
def swaps(P: np.ndarray, C: np.ndarray, owned: np.ndarray) -> np.ndarray:
    """Exchange two characters' triples, for as long as that helps."""
    members = np.eye(27)[as_key(owned)]
    merged, log_P = members.T @ C @ members, np.log(P)
    order, best, improved = np.arange(27), np.sum(merged * log_P), True
    while improved:
        improved = False
        for a, b in combinations(range(27), 2):
            trial = order.copy()
            trial[[a, b]] = order[[b, a]]
            fit = np.sum(merged[trial][:, trial] * log_P)
            if fit > best:
                order, best, improved = trial, fit, True
    return owned[order]


# %% em
STEPS = 150


def em(P: np.ndarray, C: np.ndarray, E: np.ndarray, steps: int = STEPS) -> np.ndarray:
    for _ in range(steps):
        W = C / (E.T @ P @ E)  # seen, divided by expected
        E = E * (P @ E @ W.T + P.T @ E @ W) + 1e-12  # as first of a pair, and as second
        E /= E.sum(axis=1, keepdims=True)
    return E


def likelihood(P: np.ndarray, C: np.ndarray, E: np.ndarray) -> float:
    return np.sum(C * np.log(E.T @ P @ E))


def read(P: np.ndarray, E: np.ndarray) -> np.ndarray:
    """Return the most probable character of each symbol, by Bayes' rule."""
    return (P.sum(axis=1)[:, None] * E).argmax(axis=0)


def restarts(P: np.ndarray, C: np.ndarray) -> list[np.ndarray]:
    starts = np.random.default_rng(0).dirichlet(np.full(81, 20), (12, 27))
    return [em(P, C, E) for E in starts]


def final(plain: np.ndarray, secret: np.ndarray) -> np.ndarray:
    P, C = pairs(plain, 27), pairs(secret, 81)
    best = max(restarts(P, C), key=lambda E: likelihood(P, C, E))
    return read(P, best)[secret]


# %% look_plot
plain, secret, truth = make_cipher(1000)  # not a test cipher
P, C = pairs(plain, 27), pairs(secret, 81)
owner = np.zeros(81, dtype=int)
owner[secret] = truth
order = np.argsort(owner, kind="stable")
fig, axes = plt.subplots(1, 2, figsize=(6.6, 3.5))
views = {"As given": np.arange(81), "Sorted by true character": order}
for ax, (title, o) in zip(axes, views.items()):
    ax.imshow(similarity(C)[o][:, o], vmin=0.5, vmax=1, interpolation="none")
    ax.set(title=title, xlabel="symbol", ylabel="symbol")
    ax.grid(False)
plt.show()

# %% restart_plot
fits = restarts(P, C)
fit_values = [likelihood(P, C, E) for E in fits]
fit_accuracy = [np.mean(read(P, E)[secret] == truth) for E in fits]
fig, ax = plt.subplots(figsize=(6, 3.2))
ax.plot(fit_values, fit_accuracy, "o", alpha=0.6)
ax.set(xlabel="log-likelihood L (needs no answers)", ylabel="accuracy")
plt.show()


# %% ladder
def experiment(plain: np.ndarray, secret: np.ndarray, truth: np.ndarray) -> dict:
    P, C = pairs(plain, 27), pairs(secret, 81)
    grouped, fits = by_frequency(P, C, group(C)), restarts(P, C)
    keys = {
        "baseline": np.arange(81) % 27,
        "frequency": as_key(by_frequency(P, C, rank(C.sum(axis=1)).reshape(27, 3))),
        "groups": as_key(grouped),
        "groups, swaps": as_key(swaps(P, C, grouped)),
        "EM, one start": read(P, fits[0]),
        "EM, best start": read(P, max(fits, key=lambda E: likelihood(P, C, E))),
    }
    return {name: np.mean(key[secret] == truth) for name, key in keys.items()}


tests = ciphers + [make_cipher(12 * SEED + i) for i in range(4, 12)]
accuracy = pd.DataFrame(experiment(*cipher) for cipher in tests)
points = 2 * (accuracy - 0.5).clip(lower=0)
RUNGS = ["baseline", "groups", "EM, best start"]
ladder = points[:4].mean()[RUNGS].sort_values(kind="stable").to_dict()

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.barh(accuracy.columns, accuracy.mean(), alpha=0.6)
for row, name in enumerate(accuracy):
    ax.plot(accuracy[name], [row] * len(accuracy), "k|")
ax.axvline(0.5, color="gray", ls=":")
ax.set_xlabel("accuracy (points start at the dotted line)")
ax.invert_yaxis()
plt.show()

# %% tests
rng = np.random.default_rng(SEED)
P2, C2 = rng.dirichlet(np.ones(9)).reshape(3, 3), rng.random((5, 5))
E2, credit = rng.dirichlet(np.ones(5), 3), np.zeros((3, 5))
for s, u in np.ndindex(5, 5):
    chances = P2 * np.outer(E2[:, s], E2[:, u])
    credit[:, s] += C2[s, u] * chances.sum(axis=1) / chances.sum()
    credit[:, u] += C2[s, u] * chances.sum(axis=0) / chances.sum()
em_gap = np.abs(em(P2, C2, E2, 1) - credit / credit.sum(axis=1, keepdims=True)).max()
climb = [likelihood(P2, C2, em(P2, C2, E2, steps)) for steps in range(10)]
same = np.isclose(score(final, ciphers[:1], metric), points["EM, best start"][0])

# %% drills
chances = np.array([12 * 1 / 10, 3 * 6 / 10])
drill_posterior = chances[1] / chances.sum()
drill_truth = np.zeros(10)
right = [np.arange(10) >= n for n in (10, 10, 10, 2)]  # False is the right answer
drill_points = np.mean([metric(guess, drill_truth) for guess in right])
