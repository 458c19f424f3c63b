# %% setup
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

SEED = 0

# %% kiosk
DAYS = 250
rng = np.random.default_rng(SEED)
days = pd.DataFrame({"temp": rng.uniform(4, 34, DAYS).round(1)})
days["sky"] = rng.choice(["sun", "cloud", "rain"], DAYS)
usual = 140 - (days["temp"] - 28) ** 2 / 5
weather = days["sky"].map({"sun": 8, "cloud": 0, "rain": -8})
days["sold"] = (usual + weather + rng.normal(0, 5, DAYS)).round().astype(int)
days.loc[2::25, "temp"] = np.nan  # on some days the thermometer was not read

# %% look
print(days.head(4))

# %% split
train, test = train_test_split(days.dropna(), test_size=1 / 4, random_state=SEED)

# %% sales_plot
fig, ax = plt.subplots()
skies = ["cloud", "sun", "rain"]
sns.scatterplot(train, x="temp", y="sold", hue="sky", hue_order=skies, ax=ax)
ax.set(xlabel="temperature (°C)", ylabel="ice creams sold")
plt.show()

# %% line
x, y = train["temp"].to_numpy(), train["sold"].to_numpy()
w = np.mean((x - x.mean()) * (y - y.mean())) / x.var()
b = y.mean() - w * x.mean()

line = LinearRegression().fit(x[:, None], y)  # X must have the shape (n, d)
print(f"by hand: {w:.2f} {b:.2f}")
print(f"library: {line.coef_[0]:.2f} {line.intercept_:.2f}")


# %% curves
def curve(degree: int, last: LinearRegression | Ridge) -> Pipeline:
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(StandardScaler(), powers, StandardScaler(), last)


X_few, y_few = x[:20, None], y[:20]
models = {degree: curve(degree, LinearRegression()) for degree in (1, 2, 12)}
training_error = {
    degree: np.mean((model.fit(X_few, y_few).predict(X_few) - y_few) ** 2)
    for degree, model in models.items()
}

# %% curves_plot
grid = np.linspace(4, 34, 200)[:, None]
fig, ax = plt.subplots()
ax.plot(x[20:], y[20:], ".", color="gray", alpha=0.4, label="days not used")
for degree, model in models.items():
    ax.plot(grid, model.predict(grid), label=f"degree {degree}")
ax.plot(X_few, y_few, "ko", markersize=5, label="the 20 days")
ax.set(xlabel="temperature (°C)", ylabel="ice creams sold", ylim=(0, 180))
ax.legend(loc="lower center")
plt.show()


# %% cross_validate
def cv_error(model: Pipeline, X: np.ndarray, y: np.ndarray, k: int = 5) -> float:
    errors = []
    for held in np.array_split(np.arange(len(y)), k):
        rest = np.delete(np.arange(len(y)), held)
        model.fit(X[rest], y[rest])  # each fit starts again from nothing
        errors.append(np.mean((model.predict(X[held]) - y[held]) ** 2))
    return np.mean(errors)


validation_error = {d: cv_error(model, X_few, y_few) for d, model in models.items()}

# %% library_cv
scores = cross_val_score(
    models[2], X_few, y_few, cv=KFold(5), scoring="neg_mean_squared_error"
)

# %% ridge
penalised_error = cv_error(curve(12, Ridge(alpha=1)), X_few, y_few)

# %% final
X_test, y_test = test[["temp"]].to_numpy(), test["sold"].to_numpy()
final = models[2].fit(x[:, None], y)
test_error = np.mean((final.predict(X_test) - y_test) ** 2)
baseline_error = np.mean((y.mean() - y_test) ** 2)

# %% logistic
BUSY = 120
busy, busy_test = y > BUSY, y_test > BUSY
classifier = LogisticRegression().fit(x[:, None], busy)
p = classifier.predict_proba(X_test)[:, 1]  # column 1 is the chance of "yes"
log_loss = -np.log(np.where(busy_test, p, 1 - p)).mean()

# %% logistic_plot
fig, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3.1))
left.plot(x, busy, "|", color="gray")
left.plot(grid, classifier.predict_proba(grid)[:, 1])
left.set(xlabel="temperature (°C)", ylabel="probability of a busy day")
given = np.linspace(0.01, 1, 100)
right.plot(given, -np.log(given), color="C1")
right.set(xlabel="probability given to the truth", ylabel="log loss")
plt.show()

# %% metrics
said_yes = p >= 1 / 2
tp, fp = np.sum(said_yes & busy_test), np.sum(said_yes & ~busy_test)
fn, tn = np.sum(~said_yes & busy_test), np.sum(~said_yes & ~busy_test)
f1 = 2 * tp / (2 * tp + fp + fn)

# %% confusion_plot
counts = confusion_matrix(busy_test, said_yes)
names = np.array([["TN", "FP"], ["FN", "TP"]])
fig, ax = plt.subplots(figsize=(4, 3))
shades = {"cmap": "Blues", "vmax": 2 * counts.max(), "cbar": False}
words = {"annot": names + " = " + counts.astype(str), "annot_kws": {"color": "#111111"}}
sns.heatmap(counts, fmt="", ax=ax, **shades, **words)
ax.set(xlabel="the model says", ylabel="the truth")
ax.set(xticklabels=["quiet", "busy"], yticklabels=["quiet", "busy"])
plt.show()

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
