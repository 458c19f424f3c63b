# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.preprocessing import TargetEncoder

SEED = 0

# %% load
train_file = pooch.retrieve(
    "https://raw.githubusercontent.com/Olimpiada-AI/Propunere-probleme-si-solutii/"
    "ccfa9905091a2b209229568b0521cc6718b3208d/"
    "Dataset%20si%20evaluator/Dataset/dataset_train.csv",
    "sha256:294579237099537d9ca6358c78318ece18705241691c7b73165c6ffbf9e56eb6",
)
test_file = pooch.retrieve(
    "https://raw.githubusercontent.com/Olimpiada-AI/Propunere-probleme-si-solutii/"
    "ccfa9905091a2b209229568b0521cc6718b3208d/"
    "Dataset%20si%20evaluator/Dataset/dataset_eval_t.csv",
    "sha256:e0d092e31579152014025c5acf4597febddc70f9326e9bf0a7874965e07b9ed7",
)
known, new = pd.read_csv(train_file), pd.read_csv(test_file)
truth = new.pop("Price")  # for the scorer only

# %% rows
samples = len(known)

# %% mean_price
average_price = known["Price"].mean()


# %% owners
def owners(games: pd.DataFrame) -> pd.Series:
    ends = games["Estimated owners"].str.split(" - ", expand=True).astype(int)
    return (ends[0] + ends[1]) // 2


average_owners = owners(known).mean()

# %% genres
genres = known["Genres"].str.split(",").explode()
print(genres.value_counts().head(3).to_string())


# %% metric
def mae(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the mean absolute error. Lower is better."""
    return float(np.mean(np.abs(np.asarray(truth) - np.asarray(guess))))


def points(error: float) -> int:
    """Return the official points for this MAE."""
    steps = [(6.6, 60), (7, 50), (8, 40), (9, 30), (10, 10)]
    return next((earned for limit, earned in steps if error <= limit), 0)


# %% baseline
def predict(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """Learn from `known`. Return a price for each row of `new`."""
    return np.full(len(new), known["Price"].mean())


# %% scorer
from collections.abc import Callable

import numpy as np
import pandas as pd


def score(
    predict: Callable,
    mae: Callable,
    known: pd.DataFrame,
    new: pd.DataFrame,
    truth: pd.Series,
) -> float:
    guess = np.asarray(predict(known.copy(), new.copy()))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert guess.dtype.kind in "biuf", "the predictions must be numbers"
    assert np.isfinite(guess).all(), "a prediction is NaN or infinite"
    return mae(truth, guess)


# %% data_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.hist(known["Price"], bins=np.arange(0.5, 71))
ax.set(xlabel="price", ylabel="games")
plt.show()


# %% validate
def validate(predict: Callable) -> np.ndarray:
    """Return the score of each fold, when the method learns from the other folds."""
    scores = []
    for fit, check in KFold(5, shuffle=True, random_state=SEED).split(known):
        rows = known.iloc[check]
        guess = predict(known.iloc[fit], rows.drop(columns="Price"))
        scores.append(mae(rows["Price"], guess))
    return np.array(scores)


# %% features
COUNTS = ["Metacritic score", "Recommendations", "Positive", "Negative"]


def features(games: pd.DataFrame) -> pd.DataFrame:
    released = pd.to_datetime(games["Release date"], format="%B %d, %Y")
    X = games[[*COUNTS, "AppID"]].assign(
        day=(released - pd.Timestamp("2000-01-01")).dt.days, owners=owners(games)
    )
    return X.join(games["Genres"].str.get_dummies(","))


def both_tables(known: pd.DataFrame, new: pd.DataFrame) -> tuple[pd.DataFrame, ...]:
    X = features(known)
    return X, features(new).reindex(columns=X.columns, fill_value=0)


# %% year_plot
year = pd.to_datetime(known["Release date"], format="%B %d, %Y").dt.year
is_indie = known["Genres"].str.contains("Indie")
fig, ax = plt.subplots(figsize=(6.4, 3.2))
for name, chosen, style in [("Indie", is_indie, "o-"), ("other", ~is_indie, "s--")]:
    prices = known["Price"][chosen].groupby(year).agg(["median", "size"])
    ax.plot(prices.query("size >= 10")["median"], style, label=name)
ax.set(xlabel="year of release", ylabel="median price", xticks=range(2000, 2025, 5))
ax.legend()
plt.show()


# %% boosting
def trees(loss: str) -> HistGradientBoostingRegressor:
    return HistGradientBoostingRegressor(
        loss=loss, max_iter=150, max_leaf_nodes=15, random_state=SEED
    )


def boosting(
    known: pd.DataFrame, new: pd.DataFrame, loss: str = "absolute_error"
) -> np.ndarray:
    X, X_new = both_tables(known, new)
    return trees(loss).fit(X, known["Price"]).predict(X_new)


# %% final
def final(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    X, X_new = both_tables(known, new)
    folds = KFold(5, shuffle=True, random_state=SEED)
    encoder = TargetEncoder(target_type="continuous", cv=folds)
    X["publisher"] = encoder.fit_transform(known[["Publishers"]], known["Price"])
    X_new["publisher"] = encoder.transform(new[["Publishers"]])
    return trees("absolute_error").fit(X, known["Price"]).predict(X_new)


# %% others
def linear(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return LinearRegression().fit(known[COUNTS], known["Price"]).predict(new[COUNTS])


def squared(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return boosting(known, new, "squared_error")


# %% ladder
methods = {
    "mean": predict,
    "linear": linear,
    "squared loss": squared,
    "absolute loss": boosting,
    "publisher": final,
}
folds = {name: validate(method) for name, method in methods.items()}
ladder = {name: score(f, mae, known, new, truth) for name, f in methods.items()}


# %% leak
def leaky(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    X, X_new = both_tables(known, new)
    means = known.groupby("Publishers")["Price"].mean()
    X["publisher"] = known["Publishers"].map(means)
    X_new["publisher"] = new["Publishers"].map(means).fillna(known["Price"].mean())
    return trees("absolute_error").fit(X, known["Price"]).predict(X_new)


leaky_error = validate(leaky).mean()


# %% submission
def write_submission(predict: Callable, known: pd.DataFrame, new: pd.DataFrame) -> None:
    answers = [0, 0, 0, 0]  # put your answers to Parts 1.1 to 1.4 here
    header = ["Samples", "Average Price", "Average Owners", "Unique Genres"]
    pd.DataFrame([answers], columns=header).to_csv("output_1.csv", index=False)
    pd.DataFrame({"Price": predict(known, new)}).to_csv("output_2.csv", index=False)
    assert pd.read_csv("output_1.csv").shape == (1, 4), "expected four answers"
    saved = pd.read_csv("output_2.csv")
    assert list(saved) == ["Price"], "wrong header"
    assert len(saved) == len(new), "wrong number of rows"
    assert saved.notna().all(axis=None), "an answer is missing"
