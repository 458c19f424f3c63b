# %% setup
from collections.abc import Callable
from itertools import product
from zipfile import ZipFile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

SEED = 0

# %% paintings
CORNERS = [(-7, -2), (-3, 2.3), (0, 5), (3.5, 6.6), (6.3, 5.3), (6.4, 2.3)]


def paintings(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return 500 rows of features, and the true label of each."""
    truth = rng.permutation(np.repeat([-1, 1], 250))
    ends = np.r_[0, np.linalg.norm(np.diff(CORNERS, axis=0), axis=1).cumsum()]
    along = rng.uniform(0, ends[-1], 500)
    P = np.column_stack([np.interp(along, ends, c) for c in np.transpose(CORNERS)])
    P[truth == 1] = (7, 4.6) - P[truth == 1]
    P += rng.normal(0, 0.5, P.shape)
    return np.c_[P, rng.normal((0, 1, 4), 0.3, (500, 3))], truth


def make_data(seed: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(seed)
    X, truth = paintings(rng)
    y = np.zeros_like(truth)
    for label in (-1, 1):
        y[rng.choice(np.flatnonzero(truth == label), 2, replace=False)] = label
    return X, y, *paintings(rng)


data = make_data(0)
X, y = data[:2]  # the other two are the test set, which is for the scorer


# %% baseline
def predict(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Learn from X and y, where 0 means unknown. Return 1 or -1 for each test row."""
    coins = np.random.default_rng(0).choice([-1, 1], len(y))
    return SVC().fit(X, np.where(y == 0, coins, y)).predict(X_test)


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    """Return the accuracy."""
    return float(np.mean(guess == truth))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable[..., np.ndarray], data: tuple, metric: Callable) -> float:
    X, y, X_test, truth = data
    guess = np.asarray(predict(X.copy(), y.copy(), X_test.copy()))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert np.isin(guess, (-1, 1)).all(), "every label must be 1 or -1"
    return metric(guess, truth)


# %% train_plot
fig, ax = plt.subplots(figsize=(6, 3))
ax.boxplot(X)
ax.set(xlabel="feature", ylabel="value in the training rows")
plt.show()


# %% submission
def write_submission(predict: Callable, data: tuple) -> None:
    """We have one test set, so it stands for both A and B."""
    labels = np.asarray(predict(*data[:3])).astype(int)
    with ZipFile("submission.zip", "w") as archive:
        for name in ("submissionA.csv", "submissionB.csv"):
            archive.writestr(name, pd.Series(labels).to_csv(header=False, index=False))
    with ZipFile("submission.zip") as archive:
        for name in archive.namelist():
            saved = pd.read_csv(archive.open(name), header=None).to_numpy()
            assert saved.shape == (500, 1), f"{name} needs 500 lines of one label"
            assert np.isin(saved, (-1, 1)).all(), "every label must be 1 or -1"


# %% data_plot
def mark_known(ax: plt.Axes, a: int = 0, b: int = 1) -> None:
    for label, name, marker, colour in [
        (-1, "replica", "s", "C0"),
        (1, "authentic", "^", "C1"),
    ]:
        rows = X[y == label][:, [a, b]]
        ax.scatter(*rows.T, s=90, c=colour, marker=marker, ec="k", label=name)
    ax.set(xlabel=f"feature {a + 1}", ylabel=f"feature {b + 1}")


fig, axes = plt.subplots(1, 2, figsize=(7, 3.5), width_ratios=(3, 2))
for ax, (a, b) in zip(axes, [(0, 1), (2, 3)], strict=True):
    ax.scatter(X[:, a], X[:, b], s=7, c="gray", label="unknown", rasterized=True)
    mark_known(ax, a, b)
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
plt.show()


# %% known_only
def known_only(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    return SVC().fit(X[y != 0], y[y != 0]).predict(X_test)


# %% name_groups
def name_groups(group: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Turn groups 0 and 1 into labels, in the way that suits the known labels best."""
    labels = np.where(group == 1, 1, -1)
    return labels if labels @ y >= 0 else -labels  # unknown rows add 0


# %% spectral
def similarities(X: np.ndarray, gamma: float) -> np.ndarray:
    W = np.exp(-gamma * cdist(X, X, "sqeuclidean"))  # (n, n)
    np.fill_diagonal(W, 0)
    return W


def smoothest(W: np.ndarray) -> np.ndarray:
    """Return the f, not constant, that changes least across the strong links."""
    D = np.diag(W.sum(axis=1))
    _, vectors = eigh(D - W, D, subset_by_index=[0, 1])  # smallest eigenvalues first
    return vectors[:, 1]


def spectral_labels(X: np.ndarray, y: np.ndarray, gamma: float = 3) -> np.ndarray:
    return name_groups(smoothest(similarities(X, gamma)) > 0, y)


# %% groups_plot
def k_means_labels(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return name_groups(KMeans(2, n_init=3, random_state=0).fit_predict(X), y)


nearest = np.median(np.sort(cdist(X, X), axis=1)[:, 1])
found = {"k-means": k_means_labels(X, y), "Spectral clustering": spectral_labels(X, y)}
fig, axes = plt.subplots(1, 2, figsize=(7, 3), sharey=True)
for ax, (title, labels) in zip(axes, found.items(), strict=True):
    colours = np.where(labels == 1, "C1", "C0")
    ax.scatter(X[:, 0], X[:, 1], s=7, c=colours, rasterized=True)
    mark_known(ax)
    ax.set_title(title)
    ax.label_outer()
plt.show()

# %% gamma_plot
GAMMAS = [0.03, 0.1, 0.3, 1, 2, 3, 5, 10]
splits = [spectral_labels(X, y, gamma) for gamma in GAMMAS]
moved = [min(np.sum(s != splits[-1]), np.sum(s == splits[-1])) for s in splits]
fig, ax = plt.subplots(figsize=(6, 3.2))
ax.semilogx(GAMMAS, moved, "o-")
ax.set_xticks(GAMMAS, GAMMAS)
ax.minorticks_off()
ax.set(xlabel=r"$\gamma$", ylabel="rows in another group\nthan at $\\gamma = 10$")
plt.show()

# %% choose
pseudo = spectral_labels(X, y)
models = {"SVM": SVC(), "neighbours": KNeighborsClassifier(5)}
copied = {name: cross_val_score(m, X, pseudo).mean() for name, m in models.items()}


# %% final
def final(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    return KNeighborsClassifier(5).fit(X, spectral_labels(X, y)).predict(X_test)


# %% ladder
def then_svm(fill: Callable) -> Callable:
    return lambda X, y, X_test: SVC().fit(X, fill(X, y)).predict(X_test)


def committee_labels(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    clusters = SpectralClustering(2, gamma=10, random_state=0)
    return name_groups(clusters.fit_predict(X), y)


methods = {
    "random labels": predict,
    "standardised, spectral": then_svm(lambda X, y: spectral_labels(X / X.std(0), y)),
    "k-means": then_svm(k_means_labels),
    "four known rows": known_only,
    "spectral, SVM": then_svm(committee_labels),
    "spectral, neighbours": final,
}
sets = [make_data(1000 + 20 * SEED + i) for i in range(20)]
scores = pd.DataFrame(
    {name: score(m, d, metric) for name, m in methods.items()} for d in sets
)
median = scores.median()
gain = scores["spectral, neighbours"] - scores["spectral, SVM"]

RUNGS = ["random labels", "four known rows", "spectral, SVM", "spectral, neighbours"]
ladder = {name: score(methods[name], data, metric) for name in RUNGS}

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.barh(median.index, median, color="C0", alpha=0.6)
for row, name in enumerate(scores):
    ax.plot(scores[name], np.full(len(scores), row), "k|")
ax.set(xlabel="test accuracy", xlim=(0, 1.02))
ax.invert_yaxis()
plt.show()

# %% tests
tiny = (X, y, X[:4], np.array([1, 1, -1, -1]))
hand_score = score(lambda *_: np.array([1, -1, -1, -1]), tiny, metric)

chain = np.diag([1, 1 / 100, 1], k=1)
chain += chain.T
toy_f = smoothest(chain)

W, f = similarities(X, 3), np.random.default_rng(SEED).normal(size=len(X))
by_pairs = np.sum(np.triu(W) * np.subtract.outer(f, f) ** 2)
by_matrix = f @ (np.diag(W.sum(axis=1)) - W) @ f
library = SpectralClustering(2, gamma=3, random_state=0).fit_predict(X)
agreement = np.mean(name_groups(library, y) == pseudo)

# %% snapped
thin = make_data(1010)[:2]  # a data set with a thin place in one hook
sizes = {g: np.bincount(spectral_labels(*thin, gamma=g) > 0) for g in (3, 10)}

# %% units_drill
same_links = np.allclose(similarities(10 * X, 3 / 100), similarities(X, 3))

# %% luck_drill
known = np.array([-1, -1, 1, 1])
lucky = np.mean(
    [all(name_groups(np.array(g), known) == known) for g in product((0, 1), repeat=4)]
)
