# %% setup
from collections.abc import Callable
from zipfile import ZipFile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

SEED = 0

# %% load
path = pooch.retrieve(
    "https://raw.githubusercontent.com/scvcoder/ioai-colab/"
    "c33bb17d3f56c6fb274c6b923ae7ae67b4919869/"
    "data/roai-asteroids.zip",
    "sha256:b50e8a504416c59fe860e503a5c78479aaf85586d8dfbd91eb84178dea54257e",
)
with ZipFile(path) as archive:
    train = pd.read_csv(archive.open("train_data.csv"))
    test = pd.read_csv(archive.open("test_data.csv"))
XYZ = ["X", "Y", "Z"]

# %% count
dangerous = int(train["Class"].sum())


# %% split
known, held_out = train_test_split(
    train, test_size=0.2, random_state=0, stratify=train["Class"]
)
new, truth = held_out.drop(columns="Class"), held_out["Class"]


# %% metric
def f1(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the F1 score of class 1. Higher is better."""
    return float(f1_score(truth, guess, zero_division=0))


# %% baseline
def predict(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """Learn from `known`. Return 0 or 1 for each row of `new`."""
    return LogisticRegression().fit(known[XYZ], known["Class"]).predict(new[XYZ])


# %% scorer
from collections.abc import Callable

import numpy as np
import pandas as pd


def score(
    predict: Callable,
    f1: Callable,
    known: pd.DataFrame,
    new: pd.DataFrame,
    truth: pd.Series,
) -> float:
    guess = np.asarray(predict(known.copy(), new.copy()))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert guess.dtype.kind in "biuf", "the predictions must be numbers"
    assert np.isin(guess, (0, 1)).all(), "every label must be 0 or 1"
    return f1(truth, guess)


# %% data_plot
fig, ax = plt.subplots(figsize=(4.5, 4.5))
for label, rows in known.groupby("Class"):
    ax.scatter(rows["X"], rows["Y"], s=9, label=f"class {label:.0f}")
ax.set(xlabel="X", ylabel="Y")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% views_plot
safe, risky = known[known["Class"] == 0], known[known["Class"] == 1]
fig, axes = plt.subplots(1, 2, figsize=(7, 3.7))
for ax, up in zip(axes, "YZ", strict=True):
    ax.scatter(safe["X"], safe[up], s=4, c="gray", label="safe", rasterized=True)
    ax.scatter(risky["X"], risky[up], s=14, c="C1", label="dangerous")
    ax.set(xlabel="X", ylabel=up)
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
plt.show()


# %% search
def search(known: pd.DataFrame) -> GridSearchCV:
    model = SVC(C=10, class_weight="balanced")
    gammas = {"gamma": [1, 3, 10, 30, 100, 300, 1000]}
    grid = GridSearchCV(model, gammas, scoring="f1", return_train_score=True)
    return grid.fit(known[XYZ], known["Class"])


def tuned_svm(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return search(known).predict(new[XYZ])


# %% gamma_plot
grid = search(known)
results = pd.DataFrame(grid.cv_results_)
fig, ax = plt.subplots(figsize=(6, 3.2))
ax.semilogx(
    results["param_gamma"], results["mean_train_score"], "s--", label="training"
)
ax.semilogx(
    results["param_gamma"], results["mean_test_score"], "o-", label="validation"
)
ax.set(xlabel=r"$\gamma$", ylabel="F1")
ax.legend()
plt.show()

# %% polar_plot
radius = np.hypot(risky["X"], risky["Y"])
angle = np.arctan2(risky["Y"], risky["X"])
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.2))
left.scatter(risky["Z"], radius, s=9, c="C1")
left.set(xlabel="Z", ylabel="radius")
right.scatter(risky["Z"], angle, s=9, c="C1")
right.set(xlabel="Z", ylabel="angle (radians)")
plt.show()


# %% spiral
def distance_to_spiral(rows: pd.DataFrame) -> np.ndarray:
    z = np.linspace(-1, 1, 2000)
    r, theta = (z + 1) / 2, 4 * np.pi * z
    curve = np.column_stack([r * np.cos(theta), r * np.sin(theta), z])
    return cdist(rows[XYZ], curve).min(axis=1)  # to the nearest point of the curve


def spiral(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    distance = distance_to_spiral(known)
    limits = np.linspace(0.02, 0.2, 37)
    limit = max(limits, key=lambda limit: f1(known["Class"], distance < limit))
    return (distance_to_spiral(new) < limit).astype(int)


# %% distance_plot
fig, ax = plt.subplots(figsize=(6, 3.2))
distances = [distance_to_spiral(safe), distance_to_spiral(risky)]
ax.hist(
    distances,
    np.linspace(0, 0.3, 21),
    color=["gray", "C1"],
    label=["safe", "dangerous"],
)
ax.set(xlabel="distance to the spiral", ylabel="asteroids")
ax.legend()
plt.show()


# %% validate
def validate(predict: Callable) -> np.ndarray:
    """Return the score of each fold, when the method learns from the other folds."""
    scores = []
    for fit, check in KFold(5, shuffle=True, random_state=SEED).split(known):
        rows = known.iloc[check]
        guess = predict(known.iloc[fit], rows.drop(columns="Class"))
        scores.append(f1(rows["Class"], guess))
    return np.array(scores)


# %% others
def default_svm(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return SVC().fit(known[XYZ], known["Class"]).predict(new[XYZ])


def neighbours(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return KNeighborsClassifier(5).fit(known[XYZ], known["Class"]).predict(new[XYZ])


# %% ladder
methods = {
    "logistic": predict,
    "default SVM": default_svm,
    "neighbours": neighbours,
    "tuned SVM": tuned_svm,
    "spiral": spiral,
}
folds = {name: validate(method) for name, method in methods.items()}
ladder = {name: score(f, f1, known, new, truth) for name, f in methods.items()}


# %% submission
def write_submission(
    predict: Callable, train: pd.DataFrame, test: pd.DataFrame
) -> None:
    tables = [
        train[["datapointID"]].assign(subtaskID=1, answer=train["Class"]),
        test[["datapointID"]].assign(subtaskID=2, answer=predict(train, test)),
    ]
    pd.concat(tables).to_csv("submission.csv", index=False)
    saved = pd.read_csv("submission.csv")
    assert list(saved) == ["datapointID", "subtaskID", "answer"], "wrong header"
    assert len(saved) == len(train) + len(test), "wrong number of rows"
    assert saved.notna().all(axis=None), "an answer is missing"
