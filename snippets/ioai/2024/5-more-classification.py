# %% setup
from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from sklearn.decomposition import PCA
from sklearn.metrics import euclidean_distances, f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

SEED = 0


# %% vectors
def load(repository: str, file: str, sha256: str) -> torch.Tensor | dict:
    url = f"https://raw.githubusercontent.com/{repository}/On-Site-Round/Help_BOBAI/"
    path = pooch.retrieve(url + file, known_hash=f"sha256:{sha256}")
    return torch.load(path, weights_only=True, map_location="cpu")


rows = (
    load(
        "SKonteye/IOAI-2024/232c1e418c97e688230e95b6bcce2ede5854c3c9",
        "Solution/test_set/test_dataset_with_labels.pt",
        "bcdbd481242234cb25cc994db8346b3cd1b9124abea4e3c26ff6881659c6bee5",
    )[:, 0]
    .double()
    .numpy()
)
layer = load(
    "IOAI-official/IOAI-2024/b9ff4657d42aa430bb8f45b4c3bbf75fbcc72188",
    "training_set/base_classifier.pth",
    "6144fa2a448b19fceb864cdf203e72eb785540a68541ed571d48dd00d7d161f7",
)
X, y = rows[:, :-1], rows[:, -1].astype(int)


def old(T: np.ndarray) -> np.ndarray:
    return T @ layer["weight"].numpy().T + layer["bias"].numpy()


shuffles = [  # ten ways to cut the rows into five folds
    list(StratifiedKFold(5, shuffle=True, random_state=10 * SEED + i).split(X, y))
    for i in range(10)
]
data = X, y, old, shuffles


# %% baseline
def predict(X: np.ndarray, y: np.ndarray, old: Callable, T: np.ndarray) -> np.ndarray:
    """Return a class from 0 to 6 for each row of T."""
    dice = np.random.default_rng(0).integers(7, size=len(T))
    return np.where(dice >= 5, dice, old(T).argmax(axis=1))


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    return float(f1_score(truth, guess, average="macro"))


# %% scorer
from collections.abc import Callable

import numpy as np


def held_out(predict: Callable[..., np.ndarray], data: tuple) -> np.ndarray:
    """For each shuffle, predict every row from the four folds that do not hold it."""
    X, y, old, shuffles = data
    guesses = np.zeros((len(shuffles), len(y)), dtype=int)
    for row, folds in zip(guesses, shuffles):
        for a, b in folds:
            guess = np.asarray(predict(X[a], y[a], old, X[b]))
            assert guess.shape == b.shape, f"expected {b.shape}, got {guess.shape}"
            assert np.isin(guess, range(7)).all(), "every label must be from 0 to 6"
            row[b] = guess
    return guesses


def score(predict: Callable[..., np.ndarray], data: tuple, metric: Callable) -> float:
    return float(np.mean([metric(guess, data[1]) for guess in held_out(predict, data)]))


# %% train_plot
fig, ax = plt.subplots(figsize=(6, 3))
ax.bar(range(7), np.bincount(y))
ax.set(xlabel="class", ylabel="labelled vectors")
plt.show()


# %% submission
def write_submission(predict: Callable, data: tuple) -> None:
    """One fold stands for the contest's test vectors."""
    X, y, old, shuffles = data
    a, b = shuffles[0][0]
    guess = predict(X[a], y[a], old, X[b])
    file = Path("Team Name_predictions.txt")
    file.write_text("".join(f"{int(label)}\n" for label in guess))
    saved = file.read_text().splitlines()
    assert len(saved) == len(b), f"expected {len(b)} lines, got {len(saved)}"
    assert set(saved) <= set("0123456"), "each line must be a class from 0 to 6"


# %% data_plot
P = PCA(3, svd_solver="full").fit_transform(X)
fig, axes = plt.subplots(1, 2, figsize=(7, 3.5), sharey=True)
for ax, across in zip(axes, (1, 2), strict=True):
    for rows, colour, marker, name in [
        (y < 5, "gray", ".", "classes 0 to 4"),
        (y == 5, "C0", "s", "class 5"),
        (y == 6, "C1", "^", "class 6"),
    ]:
        points = P[rows][:, [across, 0]].T
        ax.scatter(*points, s=12, c=colour, marker=marker, label=name, rasterized=True)
    ax.set(xlabel=f"component {across + 1}")
axes[0].set(ylabel="component 1")
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
plt.show()

# %% confidence
odds = np.exp(old(X))
confidence = odds.max(axis=1) / odds.sum(axis=1)
sure_but_new = np.mean(confidence[y >= 5] > 0.9)


# %% gate
def gated(gate: np.ndarray, old: Callable, T: np.ndarray) -> np.ndarray:
    """Keep the answers 5 and 6, and ask the old classifier about the other rows."""
    return np.where(gate >= 5, gate, old(T).argmax(axis=1))


def nearest_mean(X: np.ndarray, y: np.ndarray, T: np.ndarray) -> np.ndarray:
    classes = np.unique(y)
    means = [X[y == c].mean(axis=0) for c in classes]
    return classes[euclidean_distances(T, means).argmin(axis=1)]


# %% official
def official(X: np.ndarray, y: np.ndarray, old: Callable, T: np.ndarray) -> np.ndarray:
    merged = np.maximum(y, 4)  # 4 now stands for every old class
    vote = KNeighborsClassifier(3, weights="distance").fit(X, merged)
    return gated(vote.predict(T), old, T)


# %% local_means
def unit(X: np.ndarray) -> np.ndarray:
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def local_means(X: np.ndarray, y: np.ndarray, T: np.ndarray, k: int) -> np.ndarray:
    distances = []
    for c in range(7):
        members = X[y == c]
        nearest = np.argsort(euclidean_distances(T, members), axis=1, kind="stable")[
            :, :k
        ]
        centre = members[nearest].mean(axis=1)  # one centre for each row of T
        distances.append(np.linalg.norm(T - centre, axis=1))
    return np.argmin(distances, axis=0)


# %% choose
def final(
    X: np.ndarray, y: np.ndarray, old: Callable, T: np.ndarray, k: int = 5
) -> np.ndarray:
    return gated(local_means(unit(X), y, unit(T), k), old, T)


KS = [1, 3, 5, 10, 20, 40]
by_k = {k: score(partial(final, k=k), (X, y, old, shuffles[:3]), metric) for k in KS}


# %% k_plot
fig, ax = plt.subplots(figsize=(6, 3.2))
ax.semilogx(KS, list(by_k.values()), "o-")
ax.set_xticks(KS, KS)
ax.minorticks_off()
ax.set(xlabel="vectors in each local mean, k", ylabel="cross-validated macro F1")
plt.show()


# %% ladder
def three_means(
    X: np.ndarray, y: np.ndarray, old: Callable, T: np.ndarray
) -> np.ndarray:
    return gated(nearest_mean(X, np.maximum(y, 4), T), old, T)


methods = {
    "random new labels": predict,
    "old classifier alone": lambda X, y, old, T: old(T).argmax(axis=1),
    "gate: three means": three_means,
    "gate: seven means": lambda X, y, old, T: gated(nearest_mean(X, y, T), old, T),
    "gate: neighbours": official,
    "gate: local means": final,
    "without scaling": lambda X, y, old, T: gated(local_means(X, y, T, 5), old, T),
    "local means alone": lambda X, y, old, T: local_means(unit(X), y, unit(T), 5),
}
guesses = {name: held_out(method, data) for name, method in methods.items()}
scores = pd.DataFrame({name: [metric(g, y) for g in guesses[name]] for name in methods})
mean = scores.mean()
gain = scores["gate: local means"] - scores["gate: neighbours"]

RUNGS = [
    "random new labels",
    "gate: seven means",
    "gate: neighbours",
    "gate: local means",
]
ladder = mean[RUNGS].to_dict()


# %% bootstrap
def gain_on(sample: np.ndarray) -> float:
    truth = np.tile(y[sample], len(shuffles))
    ours = metric(guesses["gate: local means"][:, sample].ravel(), truth)
    return ours - metric(guesses["gate: neighbours"][:, sample].ravel(), truth)


samples = np.random.default_rng(SEED).integers(len(y), size=(200, len(y)))
luck = np.std([gain_on(sample) for sample in samples])

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.6))
ax.barh(mean.index, mean, color="C0", alpha=0.6)
ax.plot(scores.to_numpy().T, np.arange(len(mean)), "k|")
ax.set(xlabel="cross-validated macro F1", xlim=(0, 1))
ax.invert_yaxis()
plt.show()

# %% tests
hand_score = metric(np.array([0, 1, 2, 3, 4, 5, 5]), np.arange(7))
A, labels, T = X[:600], y[:600], X[600:]
one_neighbour = KNeighborsClassifier(1).fit(A, labels).predict(T)
small_k_agrees = np.array_equal(local_means(A, labels, T, 1), one_neighbour)
class_means = nearest_mean(A, labels, T)
large_k_agrees = np.array_equal(local_means(A, labels, T, len(A)), class_means)


# %% ceiling_drill
truth = np.repeat(np.arange(7), 10)
spread = np.r_[truth[:50], np.arange(20) % 5]
spread_f1 = f1_score(truth, spread, average="macro")
piled_f1 = f1_score(truth, np.where(truth < 5, truth, 0), average="macro")

# %% cosine_drill
a, b = unit(np.array([[3.0, 4.0], [10.0, 0.0]]))
squared_distance = np.sum((a - b) ** 2)
