# %% setup
from collections.abc import Callable
from itertools import combinations, pairwise
from zipfile import ZipFile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import fbeta_score
from sklearn.model_selection import train_test_split

SEED = 0

# %% sky
URL = (
    "https://raw.githubusercontent.com/scvcoder/ioai-colab/"
    "c33bb17d3f56c6fb274c6b923ae7ae67b4919869/"
    "data/2026-contest-star-galaxy-quasar/data.zip"
)
HASH = "sha256:1e0a27c8683ed0846b4752a00886de220f9cdadf4533538935a8d8b0c4f0b97f"
with ZipFile(pooch.retrieve(URL, known_hash=HASH)) as archive:
    table = pd.read_csv(archive.open("train.csv"))
train, held_out = train_test_split(
    table, test_size=6000, stratify=table["type"], random_state=0
)
data = train, held_out  # the second is for the scorer


# %% metric
def weighted_f2(truth: np.ndarray, guess: np.ndarray) -> float:
    truth, guess = np.asarray(truth, dtype=str), np.asarray(guess, dtype=str)
    total = 0.0
    for name in ("GALAXY", "QSO", "STAR"):
        real, said = truth == name, guess == name
        if real.any():
            f2 = 5 * np.sum(real & said) / (4 * real.sum() + said.sum())
            total += real.mean() * f2
    return float(total)


# %% baseline
def predict(train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    """Learn from train. Return GALAXY, QSO or STAR for each row of test."""
    return np.full(len(test), "GALAXY")


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable, data: tuple, weighted_f2: Callable) -> float:
    train, test = data
    guess = np.asarray(predict(train.copy(), test.drop(columns="type")))
    assert guess.shape == (len(test),), f"expected {(len(test),)}, got {guess.shape}"
    unknown = set(map(str, guess)) - {"GALAXY", "QSO", "STAR"}
    assert not unknown, f"these are not names of classes: {unknown}"
    return weighted_f2(test["type"], guess)


# %% submission
def write_submission(predict: Callable, data: tuple) -> None:
    train, test = data
    guess = predict(train.copy(), test.drop(columns="type"))
    test[["objid"]].assign(type=guess).to_csv("submission.csv", index=False)
    saved = pd.read_csv("submission.csv")
    assert saved["objid"].tolist() == test["objid"].tolist(), "an objid has changed"
    assert saved["type"].isin(train["type"]).all(), "a class is unknown"


# %% data_plot
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3))
counts = train["type"].value_counts()
left.bar(counts.index, counts)
left.set(ylabel="training objects")
for name, rows in train.groupby("type"):
    right.hist(rows["modelMag_r"], 50, range=(13, 25), histtype="step", label=name)
right.set(xlabel="modelMag_r, from 13 to 25", ylabel="training objects")
fig.legend(loc="outside upper right", ncols=3)
plt.show()


# %% magnitudes
def magnitudes(rows: pd.DataFrame) -> pd.DataFrame:
    bands = pd.DataFrame({band: rows[f"modelMag_{band}"] for band in "ugriz"})
    return bands.replace(-9999, np.nan)


missing = magnitudes(train).isna()

# %% colour_plot
sample = train.groupby("type").head(700)
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.4))
for name, rows in sample.groupby("type"):
    m = magnitudes(rows)
    left.scatter(m["g"], m["r"], s=4, label=name, rasterized=True)
    right.scatter(m["u"] - m["g"], m["g"] - m["r"], s=4, rasterized=True)
left.set(xlabel="$g$", ylabel="$r$", xlim=(14, 25), ylim=(14, 24))
right.set(xlabel="$u - g$", ylabel="$g - r$", xlim=(-1, 4), ylim=(-0.7, 2.5))
fig.legend(loc="outside upper center", ncols=3, markerscale=3)
plt.show()

# %% colours
NEIGHBOURS, ALL_PAIRS = list(pairwise("ugriz")), list(combinations("ugriz", 2))


def with_colours(rows: pd.DataFrame, pairs: list) -> pd.DataFrame:
    m = magnitudes(rows)
    return m.assign(**{f"{a}-{b}": m[a] - m[b] for a, b in pairs})


def everything(rows: pd.DataFrame) -> pd.DataFrame:
    return with_colours(rows, ALL_PAIRS).join(rows[["ra", "dec"]])


# %% boost
CLASSES = np.array(["GALAXY", "QSO", "STAR"])  # scikit-learn sorts the classes


def chances(train: pd.DataFrame, test: pd.DataFrame, features: Callable) -> np.ndarray:
    model = HistGradientBoostingClassifier(max_iter=60, early_stopping=False)
    return model.fit(features(train), train["type"]).predict_proba(features(test))


def decide(P: np.ndarray, factor: float = 1) -> np.ndarray:
    return CLASSES[(P * [1, factor, factor]).argmax(axis=1)]


# %% factor_plot
fitting, validation = train[:13_500], train[13_500:]
P = chances(fitting, validation, everything)
FACTORS = [0.5, 0.7, 1, 1.5, 2, 3, 70 / 15, 7]
curve = [weighted_f2(validation["type"], decide(P, factor)) for factor in FACTORS]
factor = FACTORS[np.argmax(curve)]
fig, ax = plt.subplots(figsize=(6, 3))
ax.plot(FACTORS, curve, "o-")
ax.axvline(70 / 15, color="gray", linestyle="--", label="balanced classes")
ax.set(xlabel="factor for quasars and stars", ylabel="validation score")
ax.legend()
plt.show()

# %% ladder
feature_sets = {
    "magnitudes": magnitudes,
    "four colours": lambda rows: with_colours(rows, NEIGHBOURS),
    "ten colours": lambda rows: with_colours(rows, ALL_PAIRS),
    "position": everything,
}
found = {name: chances(train, held_out, f) for name, f in feature_sets.items()}
guesses = {"always galaxy": predict(train, held_out)}
guesses |= {name: decide(P) for name, P in found.items()}
guesses["tuned factor"] = decide(found["position"], factor)
ladder = {n: score(lambda *_, g=g: g, data, weighted_f2) for n, g in guesses.items()}
balanced = weighted_f2(held_out["type"], decide(found["position"], 70 / 15))

truth = held_out["type"].to_numpy(dtype=str)
draws = np.random.default_rng(SEED).integers(len(truth), size=(600, len(truth)))
resampled = pd.DataFrame(
    {name: weighted_f2(truth[i], guess[i]) for name, guess in guesses.items()}
    for i in draws
)
noise = resampled.diff(axis=1).std()
gain = pd.Series(ladder).diff()

# %% checks
best = guesses["tuned factor"]
library = fbeta_score(truth, best, beta=2, average="weighted")
recall = pd.Series(best == truth).groupby(truth).mean()
complete = magnitudes(held_out).notna().all(axis=1).to_numpy()
on_complete = weighted_f2(truth[complete], best[complete])

# %% drills
cautious = fbeta_score([1, 1, 0, 0], [1, 0, 0, 0], beta=2)
eager = fbeta_score([1, 1, 0, 0], [1, 1, 1, 1], beta=2)
left_without_g = [sum("g" not in p for p in pairs) for pairs in (NEIGHBOURS, ALL_PAIRS)]
