# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, train_test_split

SEED = 0

# %% load
train_file = pooch.retrieve(
    "https://raw.githubusercontent.com/jaredliw/ioai-tsp-2025/"
    "b53d8b94038ef07e3a8c6a911665ad7c3131087d/"
    "onia-romania-2025/ojia/smartcargo/train_data.csv",
    "sha256:5bb3443384c64aa5b0c2806a2bf689a3d5a5846f3fb209aa70db3b825de9d9c8",
)
test_file = pooch.retrieve(
    "https://raw.githubusercontent.com/jaredliw/ioai-tsp-2025/"
    "b53d8b94038ef07e3a8c6a911665ad7c3131087d/"
    "onia-romania-2025/ojia/smartcargo/test_data.csv",
    "sha256:3d61978a4a8154d0432c662334c16e4236ae0f26d17c3bcf5400db63714944c1",
)
train, test = pd.read_csv(train_file), pd.read_csv(test_file)

# %% spelling
print([city for city in sorted(test["City A"].unique()) if city.startswith("B")])

# %% count
from_barlad = test["City A"] == "Barlad"
in_fog = test["Weather"] == "Fog"
foggy_trips = (from_barlad & in_fog).sum()


# %% split
known, held_out = train_test_split(train, test_size=0.2, random_state=0)
new, truth = held_out.drop(columns="deliver_time"), held_out["deliver_time"]


# %% metric
def mae(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the mean absolute error. Lower is better."""
    return float(np.mean(np.abs(np.asarray(truth) - np.asarray(guess))))


def points(error: float) -> int:
    """Return the contest's points for this MAE."""
    errors = [4.3, 4.5, 5, 8, 10, 20, 100]
    return int(np.interp(error, errors, [80, 70, 60, 40, 30, 10, 0]))


# %% baseline
def predict(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """Learn from `known`. Return a time in minutes for each row of `new`."""
    return np.full(len(new), known["deliver_time"].median())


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
fig, ax = plt.subplots()
ax.hist(known["deliver_time"], bins=40)
ax.set(xlabel="delivery time (minutes)", ylabel="trips")
plt.show()

# %% distance
line = LinearRegression().fit(known[["Distance"]], known["deliver_time"])
residual = known["deliver_time"] - line.predict(known[["Distance"]])

# %% residual_plot
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.3))
left.scatter(known["Distance"], known["deliver_time"], s=2, rasterized=True)
left.set(xlabel="distance (km)", ylabel="delivery time (minutes)")
right.scatter(known["Traffic"], residual, s=2, alpha=0.4, rasterized=True)
right.set(xlabel="traffic", ylabel="residual (minutes)")
plt.show()

# %% by_weather
print(residual.groupby(known["Weather"]).mean().round(1).to_string())

# %% features
NUMBERS = ["Distance", "Time of Day", "Traffic", "Road Quality", "Driver Experience"]


def features(trips: pd.DataFrame) -> pd.DataFrame:
    X = trips[NUMBERS].copy()
    for weather in ("Rain", "Snow", "Fog"):
        X[weather] = (trips["Weather"] == weather).astype(int)
    return X


def final(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    model = LinearRegression().fit(features(known), known["deliver_time"])
    return model.predict(features(new))


# %% coefficients
model = LinearRegression().fit(features(known), known["deliver_time"])
weights = pd.Series(model.coef_, model.feature_names_in_)
print(weights.round(3).to_string())

# %% noise_plot
left_over = known["deliver_time"] - model.predict(features(known))
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.3), sharey=True)
for ax, column in [(left, "Distance"), (right, "Traffic")]:
    ax.scatter(known[column], left_over, s=2, alpha=0.4, rasterized=True)
left.set(xlabel="distance (km)", ylabel="residual (minutes)")
right.set(xlabel="traffic")
plt.show()


# %% validate
def validate(predict: Callable) -> np.ndarray:
    """Return the score of each fold, when the method learns from the other folds."""
    scores = []
    for fit, check in KFold(5, shuffle=True, random_state=SEED).split(known):
        rows = known.iloc[check]
        guess = predict(known.iloc[fit], rows.drop(columns="deliver_time"))
        scores.append(mae(rows["deliver_time"], guess))
    return np.array(scores)


# %% others
def linear_on(columns: list[str]) -> Callable:
    def method(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
        model = LinearRegression().fit(known[columns], known["deliver_time"])
        return model.predict(new[columns])

    return method


def boosting(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    model = HistGradientBoostingRegressor(random_state=SEED)
    return model.fit(features(known), known["deliver_time"]).predict(features(new))


# %% ladder
methods = {
    "median": predict,
    "distance": linear_on(["Distance"]),
    "five numbers": linear_on(NUMBERS),
    "boosting": boosting,
    "linear with weather": final,
}
folds = {name: validate(method) for name, method in methods.items()}
ladder = {name: score(f, mae, known, new, truth) for name, f in methods.items()}


# %% codes
coded = known[NUMBERS].assign(code=known["Weather"].astype("category").cat.codes)
fitted = LinearRegression().fit(coded, known["deliver_time"]).predict(coded)
coded_error = mae(known["deliver_time"], fitted)


# %% submission
def write_submission(
    predict: Callable, train: pd.DataFrame, test: pd.DataFrame
) -> None:
    count = 0  # put your answer to Part 1.1 here
    rows = [(1, 1, count)]
    rows += [(2, i, t) for i, t in zip(test["ID"], predict(train, test), strict=True)]
    table = pd.DataFrame(
        rows, columns=["subtaskID", "datapointID", "answer"], dtype=object
    )
    table.to_csv("output.csv", index=False)
    saved = pd.read_csv("output.csv")
    assert list(saved) == ["subtaskID", "datapointID", "answer"], "wrong header"
    assert len(saved) == 1 + len(test), "wrong number of rows"
    assert saved.notna().all(axis=None), "an answer is missing"
