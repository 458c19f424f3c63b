# %% setup
from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import f1_score
from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier

SEED = 0


# %% data
URL = (
    "https://raw.githubusercontent.com/scvcoder/ioai-colab/"
    "c33bb17d3f56c6fb274c6b923ae7ae67b4919869/data/2026-round1-breast-cancer/train.csv"
)
HASH = "sha256:cc3b5c297d55c3a89824fde8c98c7573d4c946d037a7a3fe97d7a70588507bc7"


def split(seed: int) -> list:
    """Return the training features, the hidden features, and the labels of each."""
    table = pd.read_csv(pooch.retrieve(URL, known_hash=HASH), index_col="id")
    labels = table.pop("target")
    return train_test_split(
        table, labels, test_size=0.25, stratify=labels, random_state=seed
    )


X, _, y, _ = split(0)

# %% baseline
knn = KNeighborsClassifier(n_neighbors=5).fit(X, y)


def my_prediction(X_test: pd.DataFrame) -> pd.Series:
    """Return one predicted label for each row of X_test."""
    return pd.Series(knn.predict(X_test), index=X_test.index)


# %% training_plot
fig, axes = plt.subplots(2, 2, figsize=(6.4, 4.4))
for ax, column in zip(axes.flat, X.columns):
    ax.hist([X[column][y == k] for k in (0, 1)], 20, label=["label 0", "label 1"])
    ax.set(xlabel=column, ylabel="rows")
axes[0, 0].legend()
plt.show()


# %% macro_f1
def macro_f1(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the mean of the two F1 scores. Higher is better."""
    truth, guess = np.asarray(truth), np.asarray(guess)
    errors = np.sum(truth != guess)
    right = np.array([np.sum((truth == c) & (guess == c)) for c in (0, 1)])
    return np.mean(2 * right / (2 * right + errors))


# %% score_labels
from collections.abc import Callable

import pandas as pd


def score_labels(my_prediction: Callable, split: Callable, macro_f1: Callable) -> float:
    _, X_test, _, y_test = split(0)
    guess = my_prediction(X_test)
    assert isinstance(guess, pd.Series), f"expected a pandas Series, got {type(guess)}"
    assert len(guess) == len(y_test), f"expected {len(y_test)} labels, got {len(guess)}"
    assert guess.isin([0, 1]).all(), "every label must be 0 or 1"
    return float(macro_f1(y_test, guess.to_numpy(int)))


# %% validate
KS = np.array([1, 3, 5, 9, 15, 25])


def validate(
    learn: Callable, F: np.ndarray, y: np.ndarray, needed: float = 0.5
) -> np.ndarray:
    """Return the mean validation score for each k in KS."""
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    scores = []
    for fit, held in folds.split(F, y):
        transform = learn(F[fit], y[fit])  # it never sees the held rows
        knn = KNeighborsClassifier(KS.max(), algorithm="brute")
        knn.fit(transform(F[fit]), y[fit])
        nearest = knn.kneighbors(transform(F[held]), return_distance=False)
        # One search serves every k: the share of label 1 among the first k.
        shares = y[fit][nearest].cumsum(axis=1)[:, KS - 1] / KS
        scores.append([macro_f1(y[held], share > needed) for share in shares.T])
    return np.mean(scores, axis=0)


# %% standardise
def standardise(F: np.ndarray, y: np.ndarray) -> Callable:
    mean, spread = F.mean(axis=0), F.std(axis=0)
    return lambda new: (new - mean) / spread


# %% scale_plot
F, labels = X.to_numpy(), y.to_numpy()
# The mean squared difference between two random rows is twice the variance.
shares = (X.var() / X.var().sum()).sort_values(ascending=False)
bars = pd.concat([shares[:4], pd.Series({"the other 26": shares[4:].sum()})])
fig, ax = plt.subplots(figsize=(6.2, 2.9))
ax.bar_label(ax.barh(bars.index, bars), [f"{s:.1%}" for s in bars], padding=4)
ax.set(xlabel="share of the mean squared distance", xlim=(0, 0.8))
ax.invert_yaxis()
plt.show()


# %% origin
public = load_breast_cancer(as_frame=True).data
same = [name for name in X if "perimeter" not in name and "area" not in name]
gaps = np.abs(X[same].to_numpy()[:, None] - public[same].to_numpy()).max(axis=2)
factors = X / public.iloc[gaps.argmin(axis=1)].set_index(X.index)
is_public = gaps.min(axis=1).max() < 1e-9


# %% first_answer
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

search = GridSearchCV(
    Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())]),
    {"knn__n_neighbors": [1, 3, 5, 9, 15, 25]},  # the step's name, then its setting
    scoring="f1_macro",
    cv=RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0),
).fit(X, y)


def my_prediction(X_test: pd.DataFrame) -> pd.Series:
    return pd.Series(search.predict(X_test), index=X_test.index)


# %% logs
def logs(F: np.ndarray, y: np.ndarray) -> Callable:
    typical = np.abs(F).mean(axis=0)

    def squash(new: np.ndarray) -> np.ndarray:
        return np.sign(new) * np.log1p(np.abs(new) / typical)

    scale = standardise(squash(F), y)
    return lambda new: scale(squash(new))


# %% metric
def metric_matrix(
    Z: np.ndarray, y: np.ndarray, soften: float, stretch: float
) -> np.ndarray:
    """Return the (d, d) matrix T. We measure distances between the rows of Z @ T."""
    means = np.array([Z[y == c].mean(axis=0) for c in (0, 1)])
    R = Z - means[y]  # each row minus the mean of its own class
    variances, directions = np.linalg.eigh(R.T @ R / len(R))
    T = directions / np.sqrt(variances + soften)  # step 1

    e = (means[1] - means[0]) @ T
    e /= np.linalg.norm(e)
    return T + (stretch - 1) * np.outer(T @ e, e)  # step 2


def learned(F: np.ndarray, y: np.ndarray, soften: float, stretch: float) -> Callable:
    first = logs(F, y)
    T = metric_matrix(first(F), y, soften, stretch)
    return lambda new: first(new) @ T


# %% metric_plot
toy_rng = np.random.default_rng(1)  # a fixed illustration
toy_y = np.repeat([0, 1], 45)
toy = toy_rng.normal(size=(90, 2)) @ np.array([[1, 1], [-0.06, 0.06]])
toy += np.outer(toy_y - 0.5, [0.3, -0.3])
query = np.array([-0.6, -0.35])
ring = np.column_stack([f(np.linspace(0, 2 * np.pi, 100)) for f in (np.cos, np.sin)])
rulers = {
    "Plain distance": np.eye(2),
    "Learned distance": metric_matrix(toy, toy_y, soften=0.1, stretch=2),
}
fig, axes = plt.subplots(1, 2, figsize=(6.6, 4.4), sharey=True)
toy_votes = []
for ax, (title, T) in zip(axes, rulers.items(), strict=True):
    distance = np.linalg.norm((toy - query) @ T, axis=1)
    order = np.argsort(distance, kind="stable")
    toy_votes.append(np.sum(toy_y[order[:15]] == 0))
    edge = query + distance[order[14:16]].mean() * ring @ np.linalg.inv(T)
    for c in (0, 1):
        ax.scatter(*toy[toy_y == c].T, s=16, marker="o^"[c], label=f"class {c}")
    ax.plot(*edge.T, "k", lw=1.2)
    ax.plot(*query, "k*", ms=11, label="new point")
    ax.set(title=title, xlabel="feature 0", aspect="equal")
    ax.set(xlim=(-1.9, 1.1), ylim=(-1.8, 1.2))
axes[0].set_ylabel("feature 1")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3)
plt.show()

# %% train
SOFTENS, STRETCHES = (0.1, 0.3, 1), (1, 3, 10)
CANDIDATES = [partial(learned, soften=a, stretch=b) for a in SOFTENS for b in STRETCHES]


def train(candidates: list[Callable], X: pd.DataFrame, y: pd.Series) -> Callable:
    """Choose a transform and k by validation, and fit them to all of X."""
    F, labels = X.to_numpy(), y.to_numpy()
    scores = np.array([validate(learn, F, labels) for learn in candidates])
    row, column = np.unravel_index(scores.round(9).argmax(), scores.shape)
    transform = candidates[row](F, labels)
    knn = KNeighborsClassifier(KS[column]).fit(transform(F), labels)

    def my_prediction(X_test: pd.DataFrame) -> pd.Series:
        rows = transform(X_test[X.columns].to_numpy())
        return pd.Series(knn.predict(rows), index=X_test.index)

    return my_prediction


my_prediction = train(CANDIDATES, X, y)

# %% k_plot
grid = np.array([validate(learn, F, labels) for learn in CANDIDATES])
best_row, best_column = np.unravel_index(grid.round(9).argmax(), grid.shape)
chosen = CANDIDATES[best_row].keywords
curves = {
    "learned distance": grid[best_row],
    "logarithms": validate(logs, F, labels),
    "standardised": validate(standardise, F, labels),
    "raw": validate(lambda F, y: np.asarray, F, labels),
}
fig, ax = plt.subplots()
for (name, curve), marker in zip(curves.items(), "os^v", strict=True):
    ax.semilogx(KS, curve, marker=marker, label=name)
ax.set(xlabel="$k$", ylabel="validation macro F1")
ax.set_xticks(KS, KS)
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2)
plt.show()


# %% ladder
def fixed_k(learn: Callable, X: pd.DataFrame, y: pd.Series) -> Callable:
    transform = learn(X.to_numpy(), y.to_numpy())
    knn = KNeighborsClassifier(5).fit(transform(X.to_numpy()), y)
    return lambda X_test: pd.Series(knn.predict(transform(X_test.to_numpy())))


RUNGS = {
    "raw": partial(fixed_k, lambda F, y: np.asarray),
    "standardised": partial(fixed_k, standardise),
    "logarithms": partial(train, [logs]),
    "learned distance": partial(train, CANDIDATES),
}
hidden = {
    name: score_labels(rung(X, y), split, macro_f1) for name, rung in RUNGS.items()
}
ladder = {name: hidden[name] for name in sorted(list(RUNGS)[:3], key=hidden.get)}

SPLITS = 20
splits = [split(1 + SPLITS * SEED + i) for i in range(SPLITS)]
scores = pd.DataFrame(
    {
        name: f1_score(y_b, rung(a, y_a)(b), average="macro")
        for name, rung in RUNGS.items()
    }
    for a, b, y_a, y_b in splits
)
gains = scores.diff(axis=1)  # each rung against the one before, split by split

# %% ladder_plot
fig, ax = plt.subplots()
names = [name.replace(" ", "\n") for name in scores]
single = ax.plot(names, scores.T, ".-", color="gray", lw=0.7, alpha=0.6)
single[0].set_label("one split")
ax.plot(names, scores.mean(), "o-", color="C1", label="mean")
ax.set_ylabel("macro F1 on the held-back rows")
ax.legend(loc="lower right")
plt.show()

# %% yardstick
# For comparison only. In the contest, even these imports break the rules.
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

rivals = {"logistic": [], "svm": []}
for a, b, y_a, y_b in splits:
    transform = logs(a.to_numpy(), y_a.to_numpy())
    for name, rival in [("logistic", LogisticRegression()), ("svm", SVC())]:
        rival.fit(transform(a.to_numpy()), y_a)
        guess = rival.predict(transform(b.to_numpy()))
        rivals[name].append(f1_score(y_b, guess, average="macro"))


# %% alternatives
from sklearn.neighbors import NeighborhoodComponentsAnalysis


def with_pca(F: np.ndarray, y: np.ndarray) -> Callable:
    first = logs(F, y)
    directions = np.linalg.svd(first(F), full_matrices=False)[2][:10].T
    return lambda new: first(new) @ directions


def with_nca(F: np.ndarray, y: np.ndarray) -> Callable:
    first = logs(F, y)
    nca = NeighborhoodComponentsAnalysis(init="identity", max_iter=3).fit(first(F), y)
    return lambda new: nca.transform(first(new))


NEEDED = 0.62
tried = {
    "pca": validate(with_pca, F, labels).max(),
    "vote": validate(logs, F, labels, needed=NEEDED).max(),
    "nca": validate(with_nca, F, labels).max(),
}

# %% tests
rng = np.random.default_rng(SEED)
truth, guess = rng.integers(2, size=(2, 50))
f1_gap = abs(macro_f1(truth, guess) - f1_score(truth, guess, average="macro"))

folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
slow_way = []
for fit, held in folds.split(X, y):
    guess = fixed_k(logs, X.iloc[fit], y.iloc[fit])(X.iloc[held])
    slow_way.append(f1_score(y.iloc[held], guess, average="macro"))
shortcut_gap = abs(np.mean(slow_way) - curves["logarithms"][KS == 5].item())

Z = logs(F, labels)(F)
moved = Z @ metric_matrix(Z, labels, soften=0, stretch=3)
within = sum(
    np.mean(labels == c) * np.cov(moved[labels == c].T, ddof=0) for c in (0, 1)
)
within_variances = np.linalg.eigvalsh(within)

# %% leak
coins = np.tile([0, 1], 30)
honest, leaky = [], []
for _ in range(10):
    noise = rng.normal(size=(60, 30))
    learn = partial(learned, soften=0.1, stretch=10)
    honest.append(validate(learn, noise, coins)[KS == 5].item())
    seen_all = learn(noise, coins)(noise)  # learned from every row, labels included
    leaky.append(validate(lambda F, y: np.asarray, seen_all, coins)[KS == 5].item())

# %% f1_drill
drill_truth = np.repeat([0, 1], [10, 90])
lazy = np.ones(100, dtype=int)
careful = np.repeat([0, 1, 0, 1], [8, 2, 8, 82])
drill_scores = [f1_score(drill_truth, g, average="macro") for g in (lazy, careful)]

# %% copies_drill
Z = standardise(F, labels)(F)
copied = np.column_stack([Z, Z[:, [0, 0, 0]]])
doubled = Z * np.r_[2, np.ones(29)]
distances = [np.linalg.norm(rows - rows[0], axis=1) for rows in (copied, doubled)]
print(np.allclose(*distances))
