# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

SEED = 0

# %% load
train_file = pooch.retrieve(
    "https://raw.githubusercontent.com/jaredliw/ioai-tsp-2025/"
    "b53d8b94038ef07e3a8c6a911665ad7c3131087d/"
    "onia-romania-2025/ojia/consum-caloric/train_data.csv",
    "sha256:ae22999a1df61a9ddbf1c25fb8fe3b2d7e89e2dd09acf111552c1398a86f9951",
)
test_file = pooch.retrieve(
    "https://raw.githubusercontent.com/jaredliw/ioai-tsp-2025/"
    "b53d8b94038ef07e3a8c6a911665ad7c3131087d/"
    "onia-romania-2025/ojia/consum-caloric/test_data.csv",
    "sha256:694ca03687be30baa3b0947f790a82c5da9fd4446cf91d1294057c8b0f50d56b",
)
train, test = pd.read_csv(train_file), pd.read_csv(test_file)

# %% rows
samples = len(train)

# %% males
print(train["Gender"].value_counts().to_string())

# %% duration
average_duration = train["Duration"].mean()

# %% seniors
seniors = (train["Age"] >= 75).sum()


# %% split
known, held_out = train_test_split(train, test_size=0.2, random_state=0)
new, truth = held_out.drop(columns="Calories"), held_out["Calories"]


# %% metric
def mae(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the mean absolute error. Lower is better."""
    return float(np.mean(np.abs(np.asarray(truth) - np.asarray(guess))))


# %% baseline
def numbers(rows: pd.DataFrame) -> pd.DataFrame:
    columns = ["Age", "Height", "Weight", "Duration", "Heart_Rate", "Body_Temp"]
    return rows[columns].assign(male=(rows["Gender"] == "male").astype(int))


def predict(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """Learn from `known`. Return the calories for each row of `new`."""
    model = LinearRegression().fit(numbers(known), known["Calories"])
    return model.predict(numbers(new))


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
ax.hist(known["Calories"], bins=40)
ax.set(xlabel="calories", ylabel="workouts")
plt.show()

# %% rate_plot
fig, (left, right) = plt.subplots(1, 2, figsize=(7, 3.4))
left.scatter(known["Duration"], known["Calories"], s=2, c="gray", rasterized=True)
left.set(xlabel="duration", ylabel="calories")
for gender in ("male", "female"):
    rows = known[(known["Duration"] >= 10) & (known["Gender"] == gender)]
    rate = rows["Calories"] / rows["Duration"]
    right.scatter(rows["Heart_Rate"], rate, s=2, label=gender, rasterized=True)
right.set(xlabel="heart rate", ylabel="calories / duration")
right.legend(markerscale=4)
plt.show()


# %% products
def products(rows: pd.DataFrame) -> pd.DataFrame:
    """Return Duration times 1, and times each of the other measurements."""
    X = rows[["Age", "Weight", "Heart_Rate", "Height", "Body_Temp"]].assign(one=1)
    return X.mul(rows["Duration"], axis=0)


def fit_rate(rows: pd.DataFrame) -> LinearRegression:
    return LinearRegression(fit_intercept=False).fit(products(rows), rows["Calories"])


def by_gender(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    men = fit_rate(known[known["Gender"] == "male"]).predict(products(new))
    women = fit_rate(known[known["Gender"] == "female"]).predict(products(new))
    return np.where(new["Gender"] == "male", men, women)


# %% coefficients
weights = {gender: fit_rate(rows).coef_ for gender, rows in known.groupby("Gender")}
print(pd.DataFrame(weights, products(known).columns).round(2) + 0)

# %% rounding_plot
residual = known["Calories"] - by_gender(known, known)
fig, ax = plt.subplots(figsize=(6, 3))
ax.hist(residual, bins=np.linspace(-1, 1, 41))
ax.set(xlabel="residual (calories)", ylabel="workouts")
plt.show()


# %% final
def final(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    return by_gender(known, new).round()


# %% validate
def validate(predict: Callable) -> np.ndarray:
    """Return the score of each fold, when the method learns from the other folds."""
    scores = []
    for fit, check in KFold(5, shuffle=True, random_state=SEED).split(known):
        rows = known.iloc[check]
        guess = predict(known.iloc[fit], rows.drop(columns="Calories"))
        scores.append(mae(rows["Calories"], guess))
    return np.array(scores)


# %% others
def polynomial(degree: int) -> Callable:
    def method(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
        model = make_pipeline(
            StandardScaler(), PolynomialFeatures(degree), LinearRegression()
        )
        return model.fit(numbers(known), known["Calories"]).predict(numbers(new))

    return method


def boosting(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    model = HistGradientBoostingRegressor(random_state=SEED)
    return model.fit(numbers(known), known["Calories"]).predict(numbers(new))


# %% ladder
methods = {
    "linear": predict,
    "degree 2": polynomial(2),
    "boosting": boosting,
    "degree 3": polynomial(3),
    "rate by gender": by_gender,
    "rounded": final,
}
folds = {name: validate(method) for name, method in methods.items()}
ladder = {name: score(f, mae, known, new, truth) for name, f in methods.items()}


# %% team
players = held_out.query("Gender == 'male' and Age <= 36")
team = players.drop(columns="Calories").assign(Gender=np.nan)
team_truth = players["Calories"]


# %% team_baseline
def predict_team(known: pd.DataFrame, team: pd.DataFrame) -> np.ndarray:
    """Learn from `known`. Return the calories for each row of `team`."""
    return np.full(len(team), known["Calories"].median())


# %% team_scorer
from collections.abc import Callable

import numpy as np
import pandas as pd


def score_team(
    predict_team: Callable,
    mae: Callable,
    known: pd.DataFrame,
    team: pd.DataFrame,
    team_truth: pd.Series,
) -> float:
    guess = np.asarray(predict_team(known.copy(), team.copy()))
    assert guess.shape == team_truth.shape, (
        f"expected {team_truth.shape}, got {guess.shape}"
    )
    assert guess.dtype.kind in "biuf", "the predictions must be numbers"
    assert np.isfinite(guess).all(), "a prediction is NaN or infinite"
    return mae(team_truth, guess)


# %% gaps
print(test["Gender"].isna().groupby(test["Subtask"]).sum().to_string())


# %% team_final
def as_men(known: pd.DataFrame, team: pd.DataFrame) -> np.ndarray:
    return final(known, team.assign(Gender="male"))


# %% team_ladder
team_methods = {"median": predict_team, "gaps left": final, "gaps filled": as_men}
team_ladder = {
    name: score_team(f, mae, known, team, team_truth)
    for name, f in team_methods.items()
}


# %% submission
def write_submission(
    predict: Callable, train: pd.DataFrame, test: pd.DataFrame
) -> None:
    answers = [0, 0, 0, 0]  # put your answers to Parts 2.1 to 2.4 here
    rows = [(subtask, 1, answer) for subtask, answer in enumerate(answers, 1)]
    rows += zip(test["Subtask"], test["User_ID"], predict(train, test), strict=True)
    table = pd.DataFrame(
        rows, columns=["subtaskID", "datapointID", "answer"], dtype=object
    )
    table.to_csv("output.csv", index=False)
    saved = pd.read_csv("output.csv")
    assert list(saved) == ["subtaskID", "datapointID", "answer"], "wrong header"
    assert len(saved) == 4 + len(test), "wrong number of rows"
    assert saved.notna().all(axis=None), "an answer is missing"


# %% team_submission
def write_team(predict_team: Callable, train: pd.DataFrame, test: pd.DataFrame) -> None:
    """Write the rows of subtask 6, to replace those in output.csv."""
    rows = test[test["Subtask"] == 6]
    table = pd.DataFrame({"subtaskID": 6, "datapointID": rows["User_ID"]})
    table.assign(answer=predict_team(train, rows)).to_csv("team.csv", index=False)
    saved = pd.read_csv("team.csv")
    assert list(saved) == ["subtaskID", "datapointID", "answer"], "wrong header"
    assert len(saved) == len(rows), "wrong number of rows"
    assert saved.notna().all(axis=None), "an answer is missing"
