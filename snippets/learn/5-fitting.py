# %% setup
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import f1_score, precision_score, recall_score, roc_auc_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SEED = 0

# %% safe_steps
steps = {
    "A": lambda column: column.fillna(column.mean()),
    "B": lambda column: (column - column.mean()) / column.std(),
    "C": lambda column: column / 1000,
}
# The last row is a test row. Does changing it change the training rows?
one, other = pd.Series([1, np.nan, 3, 5]), pd.Series([1, np.nan, 3, 50])
is_safe = {key: step(one)[:3].equals(step(other)[:3]) for key, step in steps.items()}


# %% kiosk
DAYS = 250
rng = np.random.default_rng(SEED)
days = pd.DataFrame({"temp": rng.uniform(4, 34, DAYS).round(1)})
days["sky"] = rng.choice(["sun", "cloud", "rain"], DAYS)
usual = 140 - (days["temp"] - 28) ** 2 / 5
weather = days["sky"].map({"sun": 8, "cloud": 0, "rain": -8})
days["sold"] = (usual + weather + rng.normal(0, 5, DAYS)).round().astype(int)
days.loc[2::25, "temp"] = np.nan  # on some days the thermometer was not read


# %% find_small_auc
small_auc = roc_auc_score([1, 1, 0, 0, 0, 0], [9, 4, 7, 5, 2, 1])

# %% auc
positives, negatives = np.array([0.9, 0.6]), np.array([0.7, 0.3, 0.1])
wins = positives[:, None] > negatives
print(wins)
print(wins.mean().round(2))

# %% look
print(days.head(4))


# %% prepare
train = days.head(200)  # the days are in random order
filled = train.fillna({"temp": train["temp"].mean()})
print(pd.get_dummies(filled, dtype=int).head(4).round(1))

# %% leak
noise, coins = rng.normal(size=(200, 5000)), rng.integers(2, size=200)

chosen = SelectKBest(k=50).fit(noise, coins).transform(noise)  # sees every label
leaky_score = cross_val_score(LogisticRegression(), chosen, coins).mean()

pipeline = make_pipeline(SelectKBest(k=50), LogisticRegression())
fair_score = cross_val_score(pipeline, noise, coins).mean()

# %% parcels
from sklearn.cluster import KMeans

distance, weight, luck = rng.uniform(size=(3, 1000))
hours = 10 + 30 * distance + 5 * weight + 30 * luck
with_refund = np.column_stack([distance, weight, np.maximum(hours - 30, 0)])
at_posting = with_refund * [1, 1, 0]  # no refund has been paid yet
old, new = slice(500), slice(500, None)


def hours_by_group(group: np.ndarray) -> np.ndarray:
    """For each new parcel, the mean hours of the past parcels in its group."""
    return pd.Series(hours[old]).groupby(group[old]).mean()[group[new]].to_numpy()


leaky = LinearRegression().fit(with_refund[old], hours[old])
late = LogisticRegression().fit(at_posting[old], hours[old] > 30)
honest = LinearRegression().fit(at_posting[old], hours[old])
groups = KMeans(4, random_state=SEED).fit(at_posting[old])
promised = {
    "A": leaky.predict(at_posting[new]),
    "B": hours_by_group(late.predict(at_posting).astype(int)),
    "C": honest.predict(at_posting[new]),
    "D": hours_by_group(groups.predict(at_posting)),
}
in_use = {plan: np.mean((told - hours[new]) ** 2) for plan, told in promised.items()}
leaky_on_paper = np.mean((leaky.predict(with_refund[new]) - hours[new]) ** 2)


# %% warm_days
def warm_days(table: pd.DataFrame, ax: plt.Axes) -> pd.Series:
    """Draw and return the mean sales of warm days for each sky, largest first."""
    warm = table[table["temp"] >= 20].fillna({"sky": "unknown"})
    means = warm.groupby("sky")["sold"].mean().sort_values(ascending=False)
    ax.bar(means.index, means)
    ax.set(xlabel="sky", ylabel="mean sold")
    return means


# %% check_warm_days
from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure


def check_warm_days(warm_days: Callable[..., pd.Series]) -> None:
    rng = np.random.default_rng(0)
    for n in (8, 60):
        temp = np.resize([20, 25, 30, 21, 19, np.nan, 28], n)
        sky = np.resize(["sun", "rain", None, "cloud"], n)
        sold = rng.choice(200, n, replace=False)
        table = pd.DataFrame({"temp": temp, "sky": sky, "sold": sold})
        groups = {}
        for t, s, number in zip(temp, sky, sold):
            if t >= 20:
                groups.setdefault(s or "unknown", []).append(number)
        means = {s: np.mean(numbers) for s, numbers in groups.items()}
        order = sorted(means, key=means.get, reverse=True)

        handed, ax = table.copy(), Figure().subplots()
        found = warm_days(handed, ax)
        assert isinstance(found, pd.Series), f"expected a Series, got {type(found)}"
        assert list(found.index) == order, f"expected {order}, got {list(found.index)}"
        np.testing.assert_allclose(found, [means[s] for s in order])
        assert handed.equals(table), "the table was changed"
        heights = [bar.get_height() for bar in ax.patches]
        np.testing.assert_allclose(heights, found, err_msg="the heights of the bars")
        ticks = [tick.get_text() for tick in ax.get_xticklabels()]
        assert ticks == order, f"expected the bar names {order}, got {ticks}"
        labels = ax.get_xlabel(), ax.get_ylabel()
        assert labels == ("sky", "mean sold"), f"the axis labels are {labels}"


# %% warm_plot
fig, ax = plt.subplots(figsize=(4.6, 2.8))
warm_days(train, ax)
plt.show()

# %% alarm
reading, faulty = np.arange(1, 9), np.array([0, 1, 0, 1, 1, 0, 1, 1])
chance = 1 / (1 + np.exp(-(reading - 3)))
alarm_f1 = f1_score(faulty, chance >= 0.8)

# %% weighted
from scipy.optimize import minimize_scalar


def best_intercept(k: int, m: int, c: float) -> float:
    def loss(b: float) -> float:
        p = 1 / (1 + np.exp(-b))
        return -c * k * np.log(p) - m * np.log(1 - p)

    return minimize_scalar(loss, tol=1e-12).x


# %% shrink
def best_penalty(w: float, sigma: float, s: float) -> float:
    x = np.sqrt(s) * np.array([3, 4]) / 5  # two inputs whose squares add up to s
    noises = sigma * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])  # equally likely

    def error(lam: float) -> float:
        fits = (w * x + noises) @ x / (x @ x + lam)
        return np.mean((fits - w) ** 2)

    return minimize_scalar(error, bounds=(0, 20), options={"xatol": 1e-10}).x


ridge_weight = Ridge(alpha=5, fit_intercept=False).fit([[1], [2]], [4, 3]).coef_[0]

# %% validate
from sklearn.impute import SimpleImputer


def validate(X: np.ndarray, y: np.ndarray, alpha: float, k: int) -> float:
    """Return the mean over k folds of the MSE of: fill, standardise, ridge."""
    model = make_pipeline(SimpleImputer(), StandardScaler(), Ridge(alpha=alpha))
    scores = cross_val_score(model, X, y, cv=KFold(k), scoring="neg_mean_squared_error")
    return -scores.mean()


# %% check_validate
from collections.abc import Callable

import numpy as np


def check_validate(validate: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    for n, d, alpha, k in [(8, 2, 1.0, 2), (23, 3, 5.0, 4)]:
        X = (rng.normal(size=(n, d)) * 10.0 ** np.arange(d)).round(1)
        y = (X[:, 0] + rng.normal(size=n)).round(1)
        X[1::5, 0] = np.nan
        errors = []
        for held in np.array_split(np.arange(n), k):
            rest = np.delete(np.arange(n), held)
            Z = np.nan_to_num(X - np.nanmean(X[rest], axis=0))
            Z /= Z[rest].std(axis=0)
            centred = y - y[rest].mean()
            left = Z[rest].T @ Z[rest] + alpha * np.eye(d)
            w = np.linalg.solve(left, Z[rest].T @ centred[rest])
            errors.append(np.mean((Z[held] @ w - centred[held]) ** 2))
        found = validate(X.copy(), y.copy(), alpha, k)
        np.testing.assert_allclose(found, np.mean(errors), rtol=1e-6)


# %% draw_precision
tp, fp, fn, tn = (int(rng.integers(low, low + 8)) for low in (4, 1, 2, 30))
truth = np.repeat([1, 0, 1, 0], [tp, fp, fn, tn])
said = np.repeat([1, 1, 0, 0], [tp, fp, fn, tn])
share = Fraction(tp, tp + fp)
by_library = precision_score(truth, said)

# %% draw_recall
ill, found, alarms = (int(rng.integers(low, low + 8)) for low in (14, 5, 2))
truth = np.repeat([1, 1, 0], [found, ill - found, alarms])
said = np.repeat([1, 0, 1], [found, ill - found, alarms])
by_library = recall_score(truth, said)

# %% draw_f1
n = int(rng.integers(3, 20))

# %% draw_columns
numeric, colours, towns = rng.integers(2, 7), rng.integers(3, 7), rng.integers(4, 12)
example = pd.DataFrame(np.zeros((20, numeric)))
example["colour"] = (np.arange(20) % colours).astype(str)
example["town"] = (np.arange(20) % towns).astype(str)
