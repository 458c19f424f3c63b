# %% setup
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

SEED = 0


# %% widgets
def widgets(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Return n arrays of shape (187, 8), and the true label of each."""
    m = np.array([1, 2, 3, 1, 2, 3])
    angles = np.outer(np.linspace(0, np.pi, 187), m) - np.repeat([0, np.pi / 2], 3)
    curves = (np.cos(angles) / m) @ rng.normal(0, 0.4, (n, 6, 8))
    X = np.sort(2 * np.arange(8) + rng.normal(0, 0.5, (n, 1, 8)) + curves, axis=2)
    y = X[:, :, 4].min(axis=1) - X[:, :, 3].max(axis=1) > 0.83
    for i in np.flatnonzero(rng.random(n) < 0.3):
        X[i] = X[i][:, rng.permutation(8)]
    return X + rng.normal(0, 5, (n, 1, 1)), y.astype(int)


def make_data(seed: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(seed)
    X, y = widgets(rng, 1500)
    return X, y ^ (rng.random(len(y)) < 0.05), *widgets(rng, 1000)


data = make_data(0)
X, y = data[:2]  # the other two are the test set, which is for the scorer
X_val, y_val = widgets(np.random.default_rng(1), 500)


# %% baseline
def features(X: np.ndarray) -> np.ndarray:
    """Turn an array of shape (n, 187, 8) into one row of features for each widget."""
    return X.std(axis=2)


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    """Return the ROC AUC of one tree's answers 0 and 1."""
    return float(roc_auc_score(truth, guess))


# %% scorer
from collections.abc import Callable

import numpy as np
from sklearn.tree import DecisionTreeClassifier


def by_depth(features: Callable, data: tuple, metric: Callable) -> list[float]:
    X, y, X_test, truth = data
    F, F_test = np.asarray(features(X.copy())), np.asarray(features(X_test.copy()))
    assert F.ndim == 2 and len(F) == len(X), f"expected ({len(X)}, d), got {F.shape}"
    shape = (len(X_test), F.shape[1])
    assert F_test.shape == shape, f"expected {shape} for the test, got {F_test.shape}"
    assert np.isfinite(np.r_[F, F_test]).all(), "a feature is NaN or infinite"
    trees = [DecisionTreeClassifier(max_depth=d, random_state=2024) for d in (4, 20)]
    return [metric(tree.fit(F, y).predict(F_test), truth) for tree in trees]


def score(features: Callable[..., np.ndarray], data: tuple, metric: Callable) -> float:
    return float(np.mean(by_depth(features, data, metric)))


# %% train_plot
fig, axes = plt.subplots(1, 2, figsize=(7, 3))
for kind, ax in enumerate(axes):
    ax.plot(X[y == kind][0])
    ax.set(title=f"A widget of kind {kind}", xlabel="position", ylabel="value")
plt.show()


# %% submission
def write_submission(features: Callable, data: tuple) -> None:
    """Write one file for each depth. The names of the files are ours."""
    X, y, X_test, _ = data
    for depth in (4, 20):
        tree = DecisionTreeClassifier(max_depth=depth, random_state=2024)
        answers = tree.fit(features(X), y).predict(features(X_test))
        file = Path(f"depth_{depth}.txt")
        file.write_text("".join(map(str, answers)))
        saved = file.read_text()
        assert len(saved) == len(X_test), f"{file} needs one character for each widget"
        assert set(saved) <= {"0", "1"}, f"{file} may hold only 0 and 1"


# %% data_plot
in_order = (np.diff(X, axis=2) >= 0).all(axis=(1, 2))
legible = np.diff(np.sort(X[:, -1])).min(axis=1) > 1.3  # room for the numbers
fig, axes = plt.subplots(1, 2, figsize=(7, 3.8))
for ax, chosen, title in zip(
    axes, (in_order, ~in_order), ("Most widgets", "The others"), strict=True
):
    for j, thread in enumerate(X[chosen & legible][0].T):
        ax.plot(thread, color="C0")
        ax.text(190, thread[-1], str(j), va="center")
    ax.set(xlabel="position", title=title, xlim=(0, 202))
axes[0].set(ylabel="value")
plt.show()


# %% repair
def repair(X: np.ndarray) -> np.ndarray:
    return np.sort(X, axis=2)  # thread 0 is the lowest at every position


def summaries(X: np.ndarray) -> np.ndarray:
    return np.c_[X.min(axis=1), X.max(axis=1), X.mean(axis=1)]  # (n, 24)


def centred(X: np.ndarray) -> np.ndarray:
    S = summaries(repair(X))
    return S - S.mean(axis=1, keepdims=True)


# %% search
S = summaries(repair(X))
NAMES = [f"{kind} {j}" for kind in ("min", "max", "mean") for j in range(8)]
quality = {}
for a, b in combinations(range(24), 2):
    auc = roc_auc_score(y, S[:, a] - S[:, b])
    quality[f"{NAMES[a]} - {NAMES[b]}"] = max(auc, 1 - auc)  # either sign will do
for name in sorted(quality, key=quality.get, reverse=True)[:3]:
    print(f"{name}: {quality[name]:.2f}")

# %% pair_plot
low, high = S[:, 4], S[:, 8 + 3]
fig, axes = plt.subplots(1, 2, figsize=(7, 3.4))
for label, marker in enumerate("o^"):
    rows, style = y == label, {"color": f"C{label}", "label": f"class {label}"}
    axes[0].scatter(high[rows], low[rows], s=5, marker=marker, rasterized=True, **style)
    axes[1].hist((low - high)[rows], np.arange(-1.5, 3.5, 0.1), alpha=0.7, **style)
axes[0].set(xlabel="max of thread 3", ylabel="min of thread 4")
axes[1].set(xlabel="their difference", ylabel="training widgets")
axes[1].legend()
plt.show()


# %% gaps
def gaps(X: np.ndarray) -> np.ndarray:
    X = repair(X)
    return X.min(axis=1)[:, 1:] - X.max(axis=1)[:, :-1]  # (n, 7)


validation = (X, y, X_val, y_val)
shallow, deep = by_depth(gaps, validation, metric)


# %% rounded
def rounded_gap(X: np.ndarray, step: float) -> np.ndarray:
    return np.round(gaps(X)[:, [3]] / step)


STEPS = [0.001, 0.01, 0.03, 0.1, 0.3, 1]
by_step = {s: score(partial(rounded_gap, step=s), validation, metric) for s in STEPS}
step = max(by_step, key=by_step.get)
final = partial(rounded_gap, step=step)


# %% ladder
def wave_sizes(X: np.ndarray) -> np.ndarray:
    return np.abs(np.fft.rfft(repair(X), axis=1)[:, 1:4]).reshape(len(X), -1)


methods = {
    "standard deviations": features,
    "wave sizes": wave_sizes,
    "raw summaries": summaries,
    "repaired, centred summaries": centred,
    "seven gaps": gaps,
    "one rounded gap": final,
}
runs = np.array(  # (data set, method, depth)
    [
        [by_depth(method, fresh, metric) for method in methods.values()]
        for fresh in (make_data(100 + 3 * SEED + i) for i in range(3))
    ]
)
mean = runs.mean(axis=0)
rungs = ["standard deviations", *list(methods)[3:]]
ladder = {name: score(methods[name], data, metric) for name in rungs}

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.6, 3.8))
pd.DataFrame(mean, list(methods), ["depth 4", "depth 20"]).plot.barh(ax=ax, width=0.8)
for depth, shift in enumerate((-0.2, 0.2)):
    ax.plot(runs[:, :, depth].T, np.arange(len(methods)) + shift, "k|")
ax.set(xlabel="test ROC AUC", xlim=(0, 1.02))
ax.invert_yaxis()
plt.show()

# %% tests
train_rows, train_labels = np.array([[0], [1]]), np.array([0, 1])
test_rows, test_labels = np.array([[1], [0], [0], [0], [0], [1]]), [1, 1, 0, 0, 0, 0]
hand_score = score(
    lambda F: F, (train_rows, train_labels, test_rows, test_labels), metric
)

# %% auc_drill
always_zero = roc_auc_score(np.repeat([0, 1], [90, 10]), np.zeros(100))

# %% scale_drill
F = gaps(X)
before, after = (
    DecisionTreeClassifier(max_depth=4, random_state=2024).fit(G, y).predict(G)
    for G in (F, np.exp(F))
)
