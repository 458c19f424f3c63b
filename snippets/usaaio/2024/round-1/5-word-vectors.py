# %% setup
import random
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.optimize import linprog, minimize_scalar
from sklearn.linear_model import LogisticRegression

SEED = 0
rng = np.random.default_rng(SEED)

# %% reviews
PRAISE = """amazing appetising balanced beautiful brilliant creamy crisp delicate
delicious delightful divine excellent fabulous fantastic fine fluffy fragrant fresh
generous good gorgeous great hearty heavenly juicy light lovely marvellous nice perfect
pleasant rich satisfying smooth splendid superb tasty tender warm wonderful"""
BLAME = """awful bad bitter bland boring burnt chewy cold disappointing disgusting
dreadful dry dull foul greasy gritty horrible inedible limp lumpy mediocre mouldy mushy
nasty oily overcooked poor rancid rotten rubbery salty slimy soggy sour stale tasteless
terrible tough unpleasant watery"""
DISHES = "bread cake chicken curry fish pasta pie rice salad soup"
SMALL = "and but not the very was"

WORDS = sorted(" ".join([PRAISE, BLAME, DISHES, SMALL]).split())
ID = {word: i for i, word in enumerate(WORDS)}


def make_reviews(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return word numbers of shape (count, 14), padded with -1, and the labels."""
    dice = random.Random(seed)
    adjectives, dishes = [BLAME.split(), PRAISE.split()], DISHES.split()

    def phrase(mood: int) -> list[str]:
        if dice.random() < 0.25:
            return ["not", dice.choice(adjectives[1 - mood])]
        return ["very"] * (dice.random() < 0.25) + [dice.choice(adjectives[mood])]

    ids, labels = np.full((count, 14), -1), [dice.randrange(2) for _ in range(count)]
    for row, mood in zip(ids, labels):
        words = ["the", dice.choice(dishes), "was"]
        if dice.random() < 0.3:
            words += [*phrase(1 - mood), "but"]
        words += phrase(mood)
        for _ in range(dice.randrange(3)):
            words += ["and", *phrase(mood)]
        row[: len(words)] = [ID[word] for word in words]
    return ids, np.array(labels)


def load_reviews() -> tuple[np.ndarray, ...]:
    """Return corpus, train, the labels of train, test, and the labels of test."""
    return make_reviews(20_000, 0)[0], *make_reviews(40, 1), *make_reviews(2_000, 2)


# %% examples
for row, label in zip(*make_reviews(5, seed=8)):
    print(label, *[WORDS[i] for i in row if i >= 0])


# %% listed_pairs
def listed_pairs(L: int, w: int) -> int:
    return sum(0 < abs(i - j) <= w for i, j in product(range(int(L)), repeat=2))


# %% band_plot
sentence = ["the", "soup", "was", "not", "very", "warm"]
places = np.arange(len(sentence))
distance = np.abs(places[:, None] - places)
fig, ax = plt.subplots(figsize=(4.6, 3.8))
for gap, colour in [(1, "C0"), (2, "C1")]:
    down, across = np.nonzero(distance == gap)
    ax.plot(across, down, "s", color=colour, ms=22, alpha=0.35)
    for spot in zip(across, down):
        ax.text(*spot, gap, ha="center", va="center")
ax.set_xticks(places, sentence)
ax.set_yticks(places, sentence)
ax.set(xlabel="context", ylabel="centre", aspect="equal")
ax.set(xlim=(-0.6, 5.6), ylim=(5.6, -0.6))
plt.show()


# %% count_pairs
def count_pairs(ids: np.ndarray, n: int, w: int) -> np.ndarray:
    """Return C of shape (n, n). C[i, j] counts the pairs (centre i, context j)."""
    places = np.arange(ids.shape[1])
    distance = np.abs(places[:, None] - places)
    here, there = np.nonzero((distance > 0) & (distance <= w))  # the band

    centre, context = ids[:, here], ids[:, there]  # one row for each sentence
    real = (centre >= 0) & (context >= 0)
    C = np.zeros((n, n), dtype=int)
    np.add.at(C, (centre[real], context[real]), 1)
    return C


# %% check_count_pairs
from collections.abc import Callable

import numpy as np


def check_count_pairs(count_pairs: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for B, T, n, w in [(1, 3, 3, 1), (2, 4, 3, 2), (3, 3, 9, 5), (40, 9, 6, 3)]:
        ids, expected = np.full((B, T), -1), np.zeros((n, n), dtype=int)
        for b in range(B):
            length = T if b == 0 else rng.integers(1, T)
            ids[b, :length] = rng.integers(0, min(n, 6), length)
            for i, j in np.ndindex(length, length):
                expected[ids[b, i], ids[b, j]] += 0 < abs(i - j) <= w
        got = count_pairs(ids.copy(), n, w)
        assert np.array_equal(got, expected), f"expected\n{expected}\ngot\n{got}"


# %% corpus_counts
WINDOW = 4
corpus, _ = make_reviews(20_000, seed=SEED + 10)
C = count_pairs(corpus, len(WORDS), WINDOW)

# %% corpus_test
lengths, how_many = np.unique((corpus >= 0).sum(axis=1), return_counts=True)
total = sum(listed_pairs(L, WINDOW) * k for L, k in zip(lengths, how_many))
praise, blame = ([ID[word] for word in text.split()] for text in (PRAISE, BLAME))
alike = (C[np.ix_(praise, praise)].mean() + C[np.ix_(blame, blame)].mean()) / 2
unlike = C[np.ix_(praise, blame)].mean()


# %% best_score
def best_score(C: float, K: float) -> float:
    """Minimise the loss of one pair numerically."""

    def loss(s: float) -> float:
        return C * np.logaddexp(0, -s) + K * np.logaddexp(0, s)

    return minimize_scalar(loss, tol=1e-12).x


# %% gradients
def gradients(
    U: np.ndarray, V: np.ndarray, C: np.ndarray, k: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the gradients of the total loss with respect to U and to V."""
    r = C.sum(axis=1)
    K = k * np.outer(r / r.sum(), r)  # shape (n, n)
    S = U @ V.T
    G = (C + K) / (1 + np.exp(-S)) - C  # the slope of the loss for each score
    return G @ V, G.T @ U


# %% check_gradients
from collections.abc import Callable

import numpy as np


def total_loss(U: np.ndarray, V: np.ndarray, C: np.ndarray, k: float) -> float:
    S, r = U @ V.T, C.sum(axis=1)
    K = k * r[:, None] * r / C.sum()
    return np.sum(C * np.logaddexp(0, -S) + K * np.logaddexp(0, S))


def check_gradients(gradients: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for n, d, k in [(2, 1, 1), (3, 2, 2), (4, 4, 1), (7, 3, 5)]:
        both, half = rng.normal(size=(2, n, d)).round(1), rng.integers(0, 3, (n, n))
        half[0, 1] += 1
        C, expected = half + half.T, np.zeros((2, n, d))
        for place in np.ndindex(both.shape):
            nudge = np.zeros((2, n, d))
            nudge[place] = 1e-5
            rise = total_loss(*both + nudge, C, k) - total_loss(*both - nudge, C, k)
            expected[place] = rise / 2e-5
        result = gradients(*both.copy(), C.copy(), k)
        assert result is not None and len(result) == 2, "expected two arrays"
        for name, slope, got in zip("UV", expected, result):
            message = f"for {name}, expected\n{slope.round(4)}\ngot\n{got}"
            assert np.shape(got) == (n, d), message
            assert np.allclose(got, slope, atol=1e-5), message


# %% learn
DIMENSIONS, STEPS = 8, 1_000


def learn(C: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    U, V = rng.normal(0, 0.1, (2, len(C), DIMENSIONS))
    rate = 1 / C.sum(axis=1, keepdims=True)  # one rate for each word
    for _ in range(STEPS):
        dU, dV = gradients(U, V, C, k=1)
        U, V = U - rate * dU, V - rate * dV
    return U, V


U, V = learn(C)

# %% vectors_plot
adjectives = U[praise + blame] - U[praise + blame].mean(axis=0)
flat = adjectives @ np.linalg.svd(adjectives, full_matrices=False)[2][:2].T
flat *= np.sign(flat[: len(praise), 0].mean())  # the sign of a direction is arbitrary
own_side = np.sum(flat[: len(praise), 0] > 0) + np.sum(flat[len(praise) :, 0] < 0)
fig, ax = plt.subplots()
ax.plot(*flat[: len(praise)].T, "o", ms=5, label="praise")
ax.plot(*flat[len(praise) :].T, "s", ms=5, label="blame")
for word in ["tasty", "soggy"]:
    spot = flat[(praise + blame).index(ID[word])]
    line = {"arrowstyle": "-", "color": "k"}
    ax.annotate(word, spot, (0.3 * spot[0], spot[1]), ha="center", arrowprops=line)
ax.set(xlabel="first direction", ylabel="second direction")
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
plt.show()

# %% pmi_test
OFTEN = 100
common = C >= OFTEN
r = C.sum(axis=1)
pmi = np.log((C * C.sum() / np.outer(r, r))[common])
agreement = np.corrcoef(pmi, (U @ V.T)[common])[0, 1]

# %% parallelogram_plot
tasty, cold, negation = np.array([0.0, 1]), np.array([0.5, 0]), np.array([2, 0.4])
corners = np.array([tasty, tasty + negation, cold + negation, cold])
fig, ax = plt.subplots(figsize=(5.6, 3.2))
ax.fill(*corners.T, facecolor="none", edgecolor="gray")
ax.plot(*corners[::2].T, "o--", color="C0", ms=9, label="positive")
ax.plot(*corners[1::2].T, "s--", color="C1", ms=9, label="negative")
ax.plot(*corners.mean(axis=0), "ko")
names = ["tasty", "not tasty", "not cold", "cold"]
for name, corner, up in zip(names, corners, [0.12, 0.12, -0.2, -0.2]):
    ax.text(corner[0], corner[1] + up, name, ha="center")
ax.set(xlim=(-0.3, 3.3), ylim=(-0.3, 1.7))
ax.legend(loc="upper right")
ax.axis("off")
plt.show()

# %% most_right
ENDINGS = {
    "tasty": 1,
    "cold": 0,
    "not tasty": 0,
    "not cold": 1,
    "cold but tasty": 1,
    "tasty but cold": 0,
}
sentences = [f"the soup was {ending}".split() for ending in ENDINGS]
vocabulary = sorted(set().union(*sentences))
shares = np.array([[s.count(word) / len(s) for word in vocabulary] for s in sentences])
truth = np.array(list(ENDINGS.values()))


def possible(labels: np.ndarray) -> bool:
    """Can word scores give a mean >= 1 for each label 1, and <= 0 for each label 0?"""
    A = shares * (1 - 2 * labels)[:, None]
    return linprog(np.zeros(len(vocabulary)), A, -labels, bounds=(None, None)).success


labellings = np.array(list(product([0, 1], repeat=len(truth))))
most_right = max(int((each == truth).sum()) for each in labellings if possible(each))
example = {"tasty": 1, "cold": -1, "not": -2}
said = np.array([sum(example.get(word, 0) for word in s) > 0 for s in sentences])


# %% baseline
def predict(
    corpus: np.ndarray, train: np.ndarray, y: np.ndarray, test: np.ndarray
) -> np.ndarray:
    """Return a label, 0 or 1, for each row of `test`."""

    def shares(ids: np.ndarray) -> np.ndarray:
        counts = (ids[:, :, None] == np.arange(len(WORDS))).sum(axis=1)
        return counts / counts.sum(axis=1, keepdims=True)

    return LogisticRegression(C=100).fit(shares(train), y).predict(shares(test))


# %% training_plot
fig, ax = plt.subplots(figsize=(6.4, 3.4))
for line, (review, label) in zip(range(12), zip(*load_reviews()[1:3])):
    text = " ".join(WORDS[i] for i in review if i >= 0)
    ax.text(0, line, f"{label}: {text}", size=9)
ax.set(ylim=(12, -1), title="Twelve training reviews, with their labels")
ax.axis("off")
plt.show()


# %% metric
def share_right(guess: np.ndarray, truth: np.ndarray) -> float:
    """Return the accuracy. Higher is better."""
    return float(np.mean(np.asarray(guess) == np.asarray(truth)))


# %% score_reviews
from collections.abc import Callable

import numpy as np


def score_reviews(
    predict: Callable[..., np.ndarray], load_reviews: Callable, share_right: Callable
) -> float:
    corpus, train, y, test, y_test = load_reviews()
    guess = np.asarray(predict(corpus, train, y, test))
    assert guess.shape == y_test.shape, f"expected {y_test.shape}, got {guess.shape}"
    assert np.isin(guess, [0, 1]).all(), "every label must be 0 or 1"
    return share_right(guess, y_test)


# %% keep_baseline
bag_of_words = predict  # for the ladder, as the solution reuses the name


# %% pool
def pool(ids: np.ndarray, E: np.ndarray, flip: bool, cut: bool) -> np.ndarray:
    """Return one vector for each sentence: a weighted mean of the rows of E."""
    weights = (ids >= 0).astype(float)  # padding has weight 0
    if flip:
        weights[:, 1:][ids[:, :-1] == ID["not"]] *= -1
    if cut:
        buts_to_come = np.cumsum(ids[:, ::-1] == ID["but"], axis=1)[:, ::-1]
        weights[buts_to_come > 0] = 0
    total = np.einsum("bt,btd->bd", weights, E[ids])
    return total / np.abs(weights).sum(axis=1, keepdims=True)


# %% predict
def predict(
    corpus: np.ndarray,
    train: np.ndarray,
    y: np.ndarray,
    test: np.ndarray,
    flip: bool = True,
    cut: bool = True,
) -> np.ndarray:
    E, _ = learn(count_pairs(corpus, len(WORDS), WINDOW))
    model = LogisticRegression(C=100).fit(pool(train, E, flip, cut), y)
    return model.predict(pool(test, E, flip, cut))


# %% ladder
from functools import partial

RUNGS = {
    "word counts": bag_of_words,
    "mean of word vectors": partial(predict, flip=False, cut=False),
    "flip after not": partial(predict, cut=False),
    "cut before but": predict,
}
data = load_reviews()
ladder = {
    name: score_reviews(model, lambda: data, share_right)
    for name, model in RUNGS.items()
}
met = np.isin(praise + blame, data[1]).sum()

# %% repeats
TABLES = {
    "one-hot": np.eye(len(WORDS)),
    "random": rng.normal(size=U.shape),
    "learned": U,
}
test, y_test = make_reviews(1_000, seed=SEED + 100)


def accuracies(table: str, flip: bool, cut: bool, labels: int = 40) -> np.ndarray:
    """Return the accuracy for each of 20 new sets of labelled reviews."""
    E, scores = TABLES[table], []
    X_test = pool(test, E, flip, cut)
    for i in range(20):
        train, y = make_reviews(labels, seed=1_000 + 20 * SEED + i)
        model = LogisticRegression(C=100).fit(pool(train, E, flip, cut), y)
        scores.append(np.mean(model.predict(X_test) == y_test))
    return np.array(scores)


RULES = {"mean": (False, False), "flip": (True, False), "both": (True, True)}
runs = {
    t: pd.DataFrame({name: accuracies(t, *rule) for name, rule in RULES.items()})
    for t in TABLES
}
grid = pd.DataFrame({t: scores.mean() for t, scores in runs.items()})

# %% labels_plot
sizes = [20, 40, 80, 160]
fig, ax = plt.subplots(figsize=(6, 3.5))
curves = {}
for table, style in [("learned", "o-"), ("one-hot", "s-")]:
    curves[table] = [accuracies(table, True, True, size).mean() for size in sizes]
    ax.semilogx(sizes, curves[table], style, label=f"{table} vectors")
ax.set_xticks(sizes, sizes)
ax.minorticks_off()
ax.set(xlabel="labelled reviews", ylabel="test accuracy")
ax.legend(loc="lower right")
plt.show()

# %% window_drill
narrow = count_pairs(corpus, len(WORDS), w=1)
adjective_pairs = narrow[np.ix_(praise + blame, praise + blame)].sum()
E1, _ = learn(narrow)
train, y = make_reviews(200, seed=SEED + 200)
model = LogisticRegression(C=100).fit(pool(train, E1, True, True), y)
narrow_accuracy = model.score(pool(test, E1, True, True), y_test)
