# %% setup
import re
from collections import Counter
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from torch import nn

SEED = 0

# %% news
URL = (
    "https://raw.githubusercontent.com/jaredliw/ioai-tsp-2025/"
    "b53d8b94038ef07e3a8c6a911665ad7c3131087d/"
    "noai-china-2024/news-text-classification/train_news.csv"
)
HASH = "sha256:31ac86c8529a848074babd65ea5b594c24771a087dd52e6f22d2532ab6a932ce"
CLASSES = ["business", "entertainment", "sport", "tech"]
news = pd.read_csv(pooch.retrieve(URL, known_hash=HASH))
distinct = news[~news["text"].str.split("\n").str[0].duplicated()]
train, held_out = train_test_split(
    distinct, test_size=200, stratify=distinct["category"], random_state=0
)
data = train, held_out  # the second is for the scorer


# %% metric
def macro_f1(truth: np.ndarray, guess: np.ndarray) -> float:
    truth, guess = np.asarray(truth), np.asarray(guess)
    scores = []
    for name in np.unique(truth):
        real, said = truth == name, guess == name
        scores.append(2 * np.sum(real & said) / (real.sum() + said.sum()))
    return float(np.mean(scores))


# %% baseline
def predict(train: pd.DataFrame, texts: pd.Series) -> np.ndarray:
    """Learn from train, and return the name of a category for each text."""
    return np.full(len(texts), train["category"].mode()[0])


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable[..., np.ndarray], data: tuple, macro_f1: Callable) -> float:
    train, test = data
    guess = np.asarray(predict(train.copy(), test["text"].copy()))
    assert guess.shape == (len(test),), f"expected {(len(test),)}, got {guess.shape}"
    unknown = set(map(str, guess)) - set(train["category"])
    assert not unknown, f"these are not names of categories: {unknown}"
    return macro_f1(test["category"], guess)


# %% submission
def write_submission(predict: Callable[..., np.ndarray], data: tuple) -> None:
    train, test = data
    guess = predict(train.copy(), test["text"].copy())
    test[["text"]].assign(category=guess).to_csv("submission.csv", index=False)
    saved = pd.read_csv("submission.csv")
    assert list(saved) == ["text", "category"], "the columns must be text, category"
    assert len(saved) == len(test), "there must be one row for each article"
    assert saved["category"].isin(train["category"]).all(), "a category is unknown"


# %% data_plot
lengths = train["text"].str.split().str.len()
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 2.8))
counts = train["category"].value_counts()
left.barh(counts.index, counts)
left.set(xlabel="training articles")
right.hist(lengths, bins=range(0, 1501, 50))
right.set(xlabel="words in an article", ylabel="articles")
plt.show()


# %% vocabulary
seen = Counter(
    w for text in train["text"] for w in set(re.findall(r"\w+", text.lower()))
)
in_one_article = np.mean([count == 1 for count in seen.values()])


# %% fit
def fit(model: nn.Module, X: torch.Tensor, names: pd.Series) -> nn.Module:
    y = torch.tensor([CLASSES.index(name) for name in names])
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(8):
        for batch in torch.randperm(len(X)).split(32):
            loss = nn.functional.cross_entropy(model(X[batch]), y[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    return model


def classify(model: nn.Module, X: torch.Tensor) -> np.ndarray:
    return np.array(CLASSES)[model(X).argmax(dim=1).numpy()]


# %% readers
def first_words(texts: pd.Series) -> list[list[str]]:
    return [re.findall(r"\w+", text.lower())[:100] for text in texts]


class Reader(nn.Module):
    def __init__(self, words: int, use_lstm: bool) -> None:
        super().__init__()
        self.embed = nn.Embedding(words, 32)
        self.lstm = nn.LSTM(32, 32, batch_first=True) if use_lstm else None
        self.out = nn.Linear(32, len(CLASSES))

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        vectors = self.embed(ids)  # (B, 100, 32)
        if self.lstm is None:
            return self.out(vectors.mean(dim=1))
        return self.out(self.lstm(vectors)[0][:, -1])  # the state after the last word


def read(train: pd.DataFrame, texts: pd.Series, use_lstm: bool) -> np.ndarray:
    seen = Counter(word for row in first_words(train["text"]) for word in row)
    index = {word: i + 1 for i, (word, _) in enumerate(seen.most_common(5000))}
    X, X_test = (
        torch.tensor([[index.get(word, 0) for word in row] for row in first_words(t)])
        for t in (train["text"], texts)
    )
    model = fit(Reader(len(index) + 1, use_lstm), X, train["category"])
    return classify(model, X_test)


# %% final
def final(train: pd.DataFrame, texts: pd.Series) -> np.ndarray:
    tfidf = TfidfVectorizer(sublinear_tf=True, min_df=2, dtype=np.float32)
    X = torch.tensor(tfidf.fit_transform(train["text"]).toarray())  # (n, words)
    model = fit(nn.Linear(X.shape[1], len(CLASSES)), X, train["category"])
    return classify(model, torch.tensor(tfidf.transform(texts).toarray()))


# %% ladder
torch.manual_seed(SEED)
methods = {
    "commonest category": predict,
    "small LSTM": lambda train, texts: read(train, texts, use_lstm=True),
    "mean of the embeddings": lambda train, texts: read(train, texts, use_lstm=False),
    "TF-IDF, one linear layer": final,
}
scores = pd.DataFrame(
    {name: score(method, data, macro_f1) for name, method in methods.items()}
    for _ in range(3)
)
ladder = scores.mean().to_dict()

# %% checks
both = pd.concat([train, held_out])
guess = read(train, both["text"], use_lstm=True)
lstm_on_train = macro_f1(train["category"], guess[: len(train)])
library = f1_score(both["category"], guess, average="macro")
agrees = np.isclose(macro_f1(both["category"], guess), library)

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 2.6))
ax.barh(list(ladder), list(ladder.values()), alpha=0.6)
for row, name in enumerate(scores):
    ax.plot(scores[name], np.full(len(scores), row), "k|")
ax.set(xlabel="macro F1 on the held-out articles", xlim=(0, 1.02))
ax.invert_yaxis()
plt.show()

# %% drills
toy_f1 = macro_f1(["a"] * 9 + ["b"], ["a"] * 10)
pair = TfidfVectorizer().fit_transform(["dog bites man", "man bites dog"]).toarray()
