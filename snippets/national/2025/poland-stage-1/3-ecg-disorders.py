# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score, recall_score

SEED = 0

# %% beats
NAMES = ["normal", "AF", "PAC", "PVC", "ST"]
TRAIN_COUNTS, TEST_COUNTS = [1400, 150, 150, 150, 150], [819, 142, 191, 197, 151]


def make_beats(counts: list[int], rng: np.random.Generator) -> tuple:
    y, t = np.repeat(np.arange(5), counts), np.arange(150)

    def draw(low: float, high: float) -> np.ndarray:
        return rng.uniform(low, high, (len(y), 1))

    def bump(centre: np.ndarray, width: float) -> np.ndarray:
        return np.exp(-(((t - centre) / width) ** 2) / 2)

    r = draw(30, 80)
    X = draw(0.3, 0.5) * bump(draw(50, 65), 45) + rng.normal(0, 0.025, (len(y), 150))
    X += 1.15 * (bump(r, 4.5) - bump(r - 11, 4.5))
    waves = [np.sin(2 * np.pi * (t / draw(8, 14) + draw(0, 1))) for _ in range(3)]
    extras = [
        sum(draw(0.06, 0.12) * wave for wave in waves),
        draw(0.3, 0.5) * bump(r + np.where(r >= 55, -draw(38, 48), draw(70, 80)), 7),
        -draw(0.3, 0.45) * bump(r + draw(32, 38), 5),
        draw(0.15, 0.6) * ((r + 14 <= t) & (t < r + 30)),
    ]
    for label, extra in enumerate(extras, start=1):
        X[y == label] += extra[y == label]
    return X, y


def make_data(seed: int) -> tuple:
    rng = np.random.default_rng(seed)
    return *make_beats(TRAIN_COUNTS, rng), *make_beats(TEST_COUNTS, rng)


data = make_data(3 * SEED)
X, y = data[:2]  # the other two are the test set, which is for the scorer


# %% baseline
def design(X: np.ndarray, y: np.ndarray) -> tuple[Callable, dict]:
    """Return a function from beats to features, and the forest's settings."""

    def features(X: np.ndarray) -> np.ndarray:
        return np.c_[X.min(axis=1), X.max(axis=1), X.mean(axis=1), X.std(axis=1)]

    return features, {"n_estimators": 3, "max_depth": 10}


# %% training_plot
fig, axes = plt.subplots(5, 1, figsize=(6.4, 6), sharex=True, sharey=True)
for k, ax in enumerate(axes):
    ax.plot(X[y == k][:3].T, lw=1)
    ax.set_ylabel(NAMES[k])
axes[-1].set_xlabel("sample")
plt.show()


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    """Return the balanced accuracy. Higher is better."""
    return float(np.mean([np.mean(guess[truth == k] == k) for k in np.unique(truth)]))


# %% scorer
from collections.abc import Callable

import numpy as np
from sklearn.ensemble import RandomForestClassifier


def classify(design: Callable, data: tuple) -> np.ndarray:
    X, y, X_test, _ = data
    features, settings = design(X, y)
    forest = RandomForestClassifier(**settings | {"random_state": 42})
    assert forest.n_estimators <= 10, "set n_estimators to at most 10"
    assert forest.max_depth in range(1, 11), "set max_depth to at most 10"
    F, F_test = np.asarray(features(X)), np.asarray(features(X_test))
    for table, n in [(F, len(X)), (F_test, len(X_test))]:
        allowed = [(n, d) for d in range(1, 5)]
        assert table.shape in allowed, f"expected ({n}, at most 4), got {table.shape}"
        assert np.isfinite(table).all(), "a feature is NaN or infinite"
    return forest.fit(F, y).predict(F_test)


def score(design: Callable[..., tuple], data: tuple, metric: Callable) -> float:
    return metric(classify(design, data), data[3])


# %% by_hand
hand_truth, hand_guess = np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 0, 0, 1])
hand = metric(hand_guess, hand_truth)
hand_library = balanced_accuracy_score(hand_truth, hand_guess)

# %% official
FOREST = {"n_estimators": 10, "max_depth": 10, "class_weight": "balanced"}
t = np.arange(150)


def spike_features(x: np.ndarray, clean: bool) -> list[float]:
    """Four features of one beat, after the ideas of the official solution."""
    low, high = x.argmin(), x.argmax()
    middle, reach = (low + high) / 2, 1.5 * abs(high - low)
    outside = np.abs(t - middle) > reach
    rest, after = x[outside], x[t > middle + reach]
    if len(after) < 40:  # the spike was not found
        return [0, 0, 0, 0]
    variation = np.abs(np.diff(rest)).sum()
    step = after[:20].mean() - after[20:40].mean()
    if clean:
        rest = uniform_filter1d((x - 0.5 * np.sin(t / 45))[outside], 5)
    departure = np.abs(rest - rest.mean())
    return [variation, step, departure.argmax(), departure.max()]


def official(clean: bool) -> Callable:
    def features(X: np.ndarray) -> np.ndarray:
        return np.array([spike_features(x, clean) for x in X])

    return lambda X, y: (features, FOREST)


# %% template
def locate(X: np.ndarray) -> np.ndarray:
    """Find the steepest rise over 8 samples, which is the middle of the spike."""
    smooth = uniform_filter1d(X, 5, axis=1)
    return (smooth[:, 8:] - smooth[:, :-8]).argmax(axis=1) + 4


def remainder(X: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """Subtract the mean of the normal beats whose spike is in the same place."""
    distance = np.abs(locate(X)[:, None] - locate(normal))
    alike = distance == distance.min(axis=1, keepdims=True)
    return X - alike @ normal / alike.sum(axis=1, keepdims=True)


# %% final
def four_questions(X: np.ndarray, normal: np.ndarray) -> np.ndarray:
    rest = remainder(X, normal)
    smooth = uniform_filter1d(rest, 9, axis=1)
    lag = t - locate(X)[:, None]  # time since the spike

    def mean_over(start: int, stop: int) -> np.ndarray:
        return rest.mean(axis=1, where=(start <= lag) & (lag < stop))

    return np.c_[
        (rest - smooth).std(axis=1),  # AF: are there fast waves?
        np.where((lag < -20) | (lag > 55), smooth, -1).max(axis=1),  # PAC: a far bump?
        mean_over(36, 46) - mean_over(52, 62),  # PVC: a dip?
        mean_over(21, 34) - mean_over(8, 18),  # ST: a step up?
    ]


def final(X: np.ndarray, y: np.ndarray) -> tuple[Callable, dict]:
    return lambda new: four_questions(new, X[y == 0]), FOREST


# %% look_plot
X_look, y_look = make_beats([200, 4, 4, 4, 4], np.random.default_rng(100))
known = make_beats([1400, 0, 0, 0, 0], np.random.default_rng(101))[0]
fig, axes = plt.subplots(5, 1, figsize=(6, 5.6), sharex=True, sharey=True)
for k, ax in enumerate(axes):
    ax.plot(X_look[y_look == k][:3].T, lw=1)
    ax.set_ylabel(NAMES[k])
ax.set_xlabel("sample")
plt.show()

# %% remainder_plot
fig, axes = plt.subplots(5, 1, figsize=(6, 5.6), sharex=True, sharey=True)
for k, ax in enumerate(axes):
    some = X_look[y_look == k][:3]
    ax.plot((t - locate(some)[:, None]).T, remainder(some, known).T, lw=1)
    ax.set_ylabel(NAMES[k])
ax.set_xlabel("samples after the middle of the spike")
plt.show()

# %% ladder
designs = {
    "baseline": design,
    "PCA": lambda X, y: (PCA(4, svd_solver="covariance_eigh").fit(X).transform, FOREST),
    "larger forest": lambda X, y: (design(X, y)[0], FOREST),
    "spike cut out": official(clean=False),
    "drift removed": official(clean=True),
    "normal beat subtracted": final,
}
sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
guesses = {name: [classify(d, s) for s in sets] for name, d in designs.items()}
scores = pd.DataFrame(
    {name: [metric(g, s[3]) for g, s in zip(gs, sets)] for name, gs in guesses.items()}
)
mean = scores.mean()
RUNGS = ["baseline", "spike cut out", "drift removed", "normal beat subtracted"]
ladder = scores.iloc[0][RUNGS].sort_values(kind="stable").to_dict()
truth = np.concatenate([s[3] for s in sets])
recall = pd.DataFrame(
    {
        n: recall_score(truth, np.concatenate(g), average=None)
        for n, g in guesses.items()
    },
    index=NAMES,
)

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.6))
left = np.zeros(len(designs))
for name, row in recall.iterrows():
    ax.barh(row.index, 20 * (1 - row), left=left, alpha=0.75, label=name)
    left += 20 * (1 - row.to_numpy())
for i, name in enumerate(designs):
    ax.plot(100 * (1 - scores[name]), [i] * 3, "k|")
ax.set_xlabel("balanced accuracy lost (%)")
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=5)
plt.show()

# %% drills
drill_truth = np.repeat(np.arange(5), 2)
drill_score = metric(np.r_[drill_truth[:-1], 0], drill_truth)
flat, zigzag = np.array([0, 0, 0, 1, 1, 1]), np.array([0, 1, 0, 1, 0, 1])
