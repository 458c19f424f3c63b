# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SEED = 0

# %% load
train_file = pooch.retrieve(
    "https://raw.githubusercontent.com/NeaMoldo/MLCompete/"
    "ec5e484f7bae151efe658c49319c1c6b684e6315/"
    "Locala/Churn/train.csv",
    "sha256:14058599e2b5796d9773722fbf453a3c30a2436a214fd7fa9aae904cc605592e",
)
train = pd.read_csv(train_file)

# %% financial
expensive = train["Monthly Charge"] > 70
extra = train["Total Extra Data Charges"] > 10
financial = expensive.astype(int) + extra.astype(int)

# %% service
faults = [
    train["Avg Speed"] < 50,
    train["Ping Score"] > 80,
    train["Link Quality Index"] < 30,
]
service = sum(fault.astype(int) for fault in faults)


# %% split
known, held_out = train_test_split(
    train, test_size=0.2, random_state=0, stratify=train["Churn"]
)
new, truth = held_out.drop(columns="Churn"), held_out["Churn"]


# %% metric
def auc(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the ROC AUC. Higher is better."""
    return float(roc_auc_score(truth, guess))


# %% baseline
def predict(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """Learn from `known`. Return the probability that each row of `new` leaves."""
    model = LogisticRegression().fit(known[["Monthly Charge"]], known["Churn"])
    return model.predict_proba(new[["Monthly Charge"]])[:, 1]


# %% scorer
from collections.abc import Callable

import numpy as np
import pandas as pd


def score(
    predict: Callable,
    auc: Callable,
    known: pd.DataFrame,
    new: pd.DataFrame,
    truth: pd.Series,
) -> float:
    guess = np.asarray(predict(known.copy(), new.copy()))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert guess.dtype.kind in "biuf", "the predictions must be numbers"
    assert np.isfinite(guess).all(), "a prediction is NaN or infinite"
    assert 0 <= guess.min() <= guess.max() <= 1, "probabilities lie from 0 to 1"
    return auc(truth, guess)


# %% data_plot
fig, ax = plt.subplots()
charges = [known["Monthly Charge"][known["Churn"] == label] for label in (0, 1)]
ax.hist(charges, bins=20, label=["stayed", "left"])
ax.set(xlabel="monthly charge", ylabel="customers")
ax.legend()
plt.show()

# %% each_column
numeric = known.select_dtypes("number").drop(columns="Churn")
alone = numeric.fillna(numeric.median()).apply(lambda c: auc(known["Churn"], c))
strength = np.maximum(alone, 1 - alone)
print(strength.nlargest(3).round(2).to_string())

# %% satisfaction_plot
counts = pd.crosstab(known["Satisfaction Score"], known["Churn"])
fig, ax = plt.subplots(figsize=(6, 3.2))
ax.bar(counts.index - 0.2, counts[0], 0.4, label="stayed")
ax.bar(counts.index + 0.2, counts[1], 0.4, label="left")
ax.set(xlabel="satisfaction score", ylabel="customers")
ax.legend()
plt.show()


# %% satisfaction
def satisfaction(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    share_who_left = known.groupby("Satisfaction Score")["Churn"].mean()
    return new["Satisfaction Score"].map(share_who_left).to_numpy()


# %% tables
def both_tables(known: pd.DataFrame, new: pd.DataFrame) -> tuple[pd.DataFrame, ...]:
    names = ["SampleID", "Customer ID", "City", "Lat Long"]
    X = pd.get_dummies(known.drop(columns=[*names, "Churn"]), dtype=float)
    X_new = pd.get_dummies(new.drop(columns=names), dtype=float)
    return X, X_new.reindex(columns=X.columns, fill_value=0)


# %% models
def logistic(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    X, X_new = both_tables(known, new)
    model = make_pipeline(
        SimpleImputer(strategy="median"), StandardScaler(), LogisticRegression()
    )
    return model.fit(X, known["Churn"]).predict_proba(X_new)[:, 1]


def boosting(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    X, X_new = both_tables(known, new)
    model = HistGradientBoostingClassifier(max_depth=3, random_state=SEED)
    return model.fit(X, known["Churn"]).predict_proba(X_new)[:, 1]


# %% validate
def validate(predict: Callable) -> np.ndarray:
    """Return the score of each fold, when the method learns from the other folds."""
    scores = []
    for fit, check in KFold(5, shuffle=True, random_state=SEED).split(known):
        rows = known.iloc[check]
        guess = predict(known.iloc[fit], rows.drop(columns="Churn"))
        scores.append(auc(rows["Churn"], guess))
    return np.array(scores)


# %% ladder
methods = {
    "monthly charge": predict,
    "satisfaction": satisfaction,
    "logistic": logistic,
    "boosting": boosting,
}
folds = {name: validate(method) for name, method in methods.items()}
ladder = {name: score(f, auc, known, new, truth) for name, f in methods.items()}


# %% variations
hard_labels = auc(truth, boosting(known, new) > 0.5)
column = "Satisfaction Score"
no_survey = auc(truth, boosting(known.drop(columns=column), new.drop(columns=column)))


# %% submission
def write_submission(predict: Callable, known: pd.DataFrame, new: pd.DataFrame) -> None:
    answers = {1: 0, 2: 0, 3: predict(known, new)}  # put your two scores in 1 and 2
    tables = [
        pd.DataFrame({"id": new["SampleID"], "subtaskID": subtask, "answer": answer})
        for subtask, answer in answers.items()
    ]
    pd.concat(tables).to_csv("submission.csv", index=False)
    saved = pd.read_csv("submission.csv")
    assert list(saved) == ["id", "subtaskID", "answer"], "wrong header"
    assert len(saved) == 3 * len(new), "wrong number of rows"
    assert saved.notna().all(axis=None), "an answer is missing"
