# %% setup
from collections.abc import Callable
from zipfile import ZipFile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import KFold, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

SEED = 0

# %% load
path = pooch.retrieve(
    "https://raw.githubusercontent.com/scvcoder/ioai-colab/"
    "c33bb17d3f56c6fb274c6b923ae7ae67b4919869/"
    "data/roai-human-vs-ai.zip",
    "sha256:1ee704c68dc9310372ce902ddaa6b8affad707608f8c9c9ee053f3b9a7a574ac",
)
with ZipFile(path) as archive:
    train = pd.read_csv(archive.open("train.csv")).astype({"label": int})
    test = pd.read_csv(archive.open("test.csv"))


# %% split
distinct = train.drop_duplicates("text")
known, held_out = train_test_split(
    distinct, test_size=0.2, random_state=0, stratify=distinct["label"]
)
new, truth = held_out.drop(columns="label"), held_out["label"]


# %% metric
def macro_f1(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the mean of the two classes' F1 scores. Higher is better."""
    return float(f1_score(truth, guess, average="macro", zero_division=0))


# %% baseline
def predict(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """Learn from `known`. Return 0 (human) or 1 (AI) for each row of `new`."""
    return np.zeros(len(new), dtype=int)


# %% scorer
from collections.abc import Callable

import numpy as np
import pandas as pd


def score(
    predict: Callable,
    macro_f1: Callable,
    known: pd.DataFrame,
    new: pd.DataFrame,
    truth: pd.Series,
) -> float:
    guess = np.asarray(predict(known.copy(), new.copy()))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert guess.dtype.kind in "biuf", "the predictions must be numbers"
    assert np.isin(guess, (0, 1)).all(), "every label must be 0 or 1"
    return macro_f1(truth, guess)


# %% data_plot
fig, ax = plt.subplots()
lengths = [known["text"][known["label"] == label].str.len() for label in (0, 1)]
ax.hist(lengths, bins=np.arange(0, 2001, 100), label=["human", "AI"])
ax.set(xlabel="characters (longer texts are left out)", ylabel="texts")
ax.legend()
plt.show()


# %% model
def fit(known: pd.DataFrame, **options: object) -> Pipeline:
    model = make_pipeline(
        TfidfVectorizer(**options),
        LinearSVC(class_weight="balanced", random_state=SEED),
    )
    return model.fit(known["text"], known["label"])


# %% style
STYLE = {
    "token_pattern": r"\w+|[^\w ]",  # a word, or one character that is not a space
    "lowercase": False,
    "sublinear_tf": True,  # a count c becomes 1 + log(c)
    "min_df": 2,  # drop the tokens that only one text has
}


def final(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return fit(known, **STYLE, ngram_range=(1, 2)).predict(new["text"])


# %% weights_plot
vectoriser, svm = fit(known, **STYLE, ngram_range=(1, 2))
weights = pd.Series(svm.coef_[0], vectoriser.get_feature_names_out())
ends = pd.concat([weights.nsmallest(7), weights.nlargest(7)[::-1]])
fig, ax = plt.subplots(figsize=(6, 4))
ax.barh([ascii(token) for token in ends.index], ends, color=["C0"] * 7 + ["C1"] * 7)
ax.set(xlabel="weight (negative for human, positive for AI)")
plt.show()


# %% validate
def validate(predict: Callable) -> np.ndarray:
    """Return the score of each fold, when the method learns from the other folds."""
    scores = []
    for fit, check in KFold(3, shuffle=True, random_state=SEED).split(known):
        rows = known.iloc[check]
        guess = predict(known.iloc[fit], rows.drop(columns="label"))
        scores.append(macro_f1(rows["label"], guess))
    return np.array(scores)


# %% others
def method_with(**options: object) -> Callable:
    return lambda known, new: fit(known, **options).predict(new["text"])


# %% ladder
methods = {
    "always human": predict,
    "cleaned words": method_with(stop_words="english"),
    "all words": method_with(),
    "style": method_with(**STYLE),
    "style and pairs": final,
}
folds = {name: validate(method) for name, method in methods.items()}
ladder = {name: score(f, macro_f1, known, new, truth) for name, f in methods.items()}


# %% articles
articles = test.loc[test["subtaskID"] == 2, "text"]
tf_idf = TfidfVectorizer(stop_words="english", min_df=3, sublinear_tf=True)
X = tf_idf.fit_transform(articles)

# %% cluster
Z = normalize(TruncatedSVD(20, random_state=SEED).fit_transform(X))  # (800, 20)
group = KMeans(4, n_init=10, random_state=SEED).fit_predict(Z)

# %% name
words = tf_idf.get_feature_names_out()
centres = pd.DataFrame(X.toarray(), columns=words).groupby(group).mean()
KEY_WORDS = {
    "SCIENCE": "scientists",
    "BUSINESS": "company",
    "CRIME": "police",
    "RELIGION": "church",
}
names = {centres[word].idxmax(): topic for topic, word in KEY_WORDS.items()}
assert len(names) == 4, "two topics chose the same cluster"
topics = pd.Series(group).map(names)

# %% topics_plot
fig, axes = plt.subplots(2, 2, figsize=(7, 4.4), sharex=True)
for ax, (cluster, topic) in zip(axes.flat, names.items(), strict=True):
    top = centres.loc[cluster].nlargest(6)[::-1]
    ax.barh(top.index, top)
    ax.set_title(f"{topic}: {np.sum(group == cluster)} texts")
fig.supxlabel("mean TF-IDF value in the cluster")
plt.show()

# %% stability
restarted = KMeans(4, n_init=10, random_state=SEED + 1).fit_predict(Z)
same = pd.crosstab(group, restarted).max(axis=1).sum() / len(group)


# %% submission
def write_submission(
    predict: Callable, train: pd.DataFrame, test: pd.DataFrame
) -> None:
    first, second = test[test["subtaskID"] == 1], test[test["subtaskID"] == 2]
    topics = "SCIENCE"  # put your list of topics from Part 1.2 here
    tables = [first.assign(answer=predict(train, first)), second.assign(answer=topics)]
    table = pd.concat(tables).rename(columns={"ID": "datapointID"})
    table[["subtaskID", "datapointID", "answer"]].to_csv("output.csv", index=False)
    saved = pd.read_csv("output.csv")
    assert list(saved) == ["subtaskID", "datapointID", "answer"], "wrong header"
    assert len(saved) == len(test), "wrong number of rows"
    assert saved.notna().all(axis=None), "an answer is missing"
