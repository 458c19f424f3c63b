# %% setup
import json
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

SEED = 0

# %% texts
URL = (
    "https://raw.githubusercontent.com/jaredliw/ioai-tsp-2025/"
    "b53d8b94038ef07e3a8c6a911665ad7c3131087d/maio-2025/train.jsonl"
)
HASH = "sha256:0bac8e831d181ef234237cecb7558c27979b399f58a6a5a708fbf8aec957e4b2"
table = pd.read_json(pooch.retrieve(URL, known_hash=HASH), lines=True)
train, held_out = train_test_split(
    table, test_size=0.25, stratify=table["class"] > 0, random_state=0
)
data = train, held_out  # the second is for the scorer


# %% metric
def f1(truth: np.ndarray, guess: np.ndarray) -> float:
    """Any class above 0 counts as colloquial."""
    real, said = np.asarray(truth) > 0, np.asarray(guess) > 0
    return float(2 * np.sum(real & said) / (real.sum() + said.sum()))


# %% baseline
def predict(train: pd.DataFrame, texts: pd.Series) -> np.ndarray:
    """Learn from train. Return 0 (formal) or 1 (colloquial) for each text."""
    return np.ones(len(texts), dtype=int)


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable[..., np.ndarray], data: tuple, f1: Callable) -> float:
    train, test = data
    guess = np.asarray(predict(train.copy(), test["text"].copy()))
    assert guess.shape == (len(test),), f"expected {(len(test),)}, got {guess.shape}"
    assert np.isin(guess, (0, 1)).all(), "every prediction must be 0 or 1"
    return f1(test["class"], guess)


# %% submission
def write_submission(predict: Callable[..., np.ndarray], data: tuple) -> None:
    train, test = data
    guess = predict(train.copy(), test["text"].copy())
    rows = [{"id": i, "class": int(label)} for i, label in enumerate(guess)]
    Path("submission.json").write_text(json.dumps({"solution": rows}))
    saved = json.loads(Path("submission.json").read_text())["solution"]
    assert len(saved) == len(test), "there must be one entry for each text"
    assert all(row["class"] in (0, 1) for row in saved), "a class is not 0 or 1"


# %% data_plot
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 2.9))
counts = train["class"].value_counts()
left.bar(counts.index, counts)
left.set(xlabel="class", ylabel="training texts", xticks=range(6))
lengths = train["text"].str.split().str.len()
for name, rows in [("formal", train["class"] == 0), ("colloquial", train["class"] > 0)]:
    right.hist(lengths[rows], bins=range(0, 101, 4), histtype="step", label=name)
right.set(xlabel="words in a text", ylabel="training texts")
right.legend()
plt.show()


# %% final
def word_svm(**options: object) -> Pipeline:
    return make_pipeline(TfidfVectorizer(**options), LinearSVC(random_state=SEED))


def final(train: pd.DataFrame, texts: pd.Series) -> np.ndarray:
    y = (train["class"] > 0).astype(int)
    return word_svm().fit(train["text"], y).predict(texts)


# %% compare
y = (train["class"] > 0).astype(int)
models = {
    "counts": make_pipeline(CountVectorizer(), LogisticRegression()),
    "TF-IDF": make_pipeline(TfidfVectorizer(), LogisticRegression()),
    "SVM": word_svm(),
    "characters": word_svm(analyzer="char", ngram_range=(1, 4), lowercase=False),
    "common words": word_svm(max_features=100),
    "rare words": word_svm(max_df=3),
}
folds = {
    name: cross_val_score(model, train["text"], y, scoring="f1", cv=5)
    for name, model in models.items()
}


# %% ladder
def using(model: Pipeline) -> Callable:
    return lambda t, texts: model.fit(t["text"], t["class"] > 0).predict(texts)


tested = {name: score(using(model), data, f1) for name, model in models.items()}
ladder = {
    "always colloquial": score(predict, data, f1),
    "TF-IDF, linear SVM": score(final, data, f1),
}

# %% checks
guess = final(train, held_out["text"])
mistakes = np.sum(guess != (held_out["class"] > 0))
agrees = np.isclose(
    f1(held_out["class"], guess), f1_score(held_out["class"] > 0, guess)
)
one_miss = f1([1] * 46 + [0] * 47, [1] * 45 + [0] * 48)

# %% weights_plot
tfidf, svm = word_svm().fit(train["text"], y)
weights = pd.Series(svm.coef_[0], tfidf.get_feature_names_out()).sort_values()
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.2))
left.barh(weights.index[:10][::-1], weights.iloc[:10][::-1], color="C0")
right.barh(weights.index[-10:], weights.iloc[-10:], color="C1")
left.set(title="towards formal", xlabel="weight")
right.set(title="towards colloquial", xlabel="weight")
plt.show()


# %% drills
halves = [0, 1] * 50
all_zeros, all_ones = f1(halves, [0] * 100), f1(halves, [1] * 100)
twice = tfidf.transform(["aku tak tahu", "aku tak tahu aku tak tahu"]).toarray()
