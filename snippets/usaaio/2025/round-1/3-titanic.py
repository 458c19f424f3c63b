# %% contest
import copy

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

np.random.seed(2025)

# %% get_table
import pooch

CSV = pooch.retrieve(
    "https://raw.githubusercontent.com/scvcoder/ioai-colab/c33bb17d3f56c6fb274c6b923ae7ae67b4919869/data/2025-round1-problem-3/USAAIO_2025_round1_prob3_train.csv",
    "sha256:4a437fde05fe5264e1701a7387ac6fb75393772ba38bb2c9c566405af5af4bd7",
)

# %% tools
import sympy as sp
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

SEED = 0  # for our own experiments; the contest's split keeps the contest's seed
rng = np.random.default_rng(SEED)

# %% load
df_1 = pd.read_csv(CSV)
print(df_1.head(10))


def data_summary(df: pd.DataFrame) -> None:
    """Print the shape, and each column's type and number of missing values."""
    print("shape:", df.shape)
    print(pd.DataFrame({"type": df.dtypes, "missing": df.isna().sum()}))


data_summary(df_1)

# %% check_load
import inspect
import io
import re
from collections.abc import Callable
from contextlib import redirect_stdout

import numpy as np
import pandas as pd


def check_load(df_1: pd.DataFrame, data_summary: Callable[..., None]) -> None:
    assert isinstance(df_1, pd.DataFrame), "df_1 should be a DataFrame"
    assert df_1.shape == (891, 12), f"df_1 has shape {df_1.shape}: is all of it there?"
    assert df_1["Survived"].sum() == 342, "df_1 is not the contest's table"

    rng = np.random.default_rng(0)
    for rows, gaps in [(37, (11, 5)), (58, (7, 23))]:
        df = pd.DataFrame(rng.normal(size=(rows, 2)), columns=["left", "right"])
        df["flag"] = df["left"] > 0
        df.iloc[: gaps[0], 0] = df.iloc[: gaps[1], 1] = np.nan
        with redirect_stdout(io.StringIO()) as printed:
            result = inspect.unwrap(data_summary)(df)
        assert result is None, "data_summary should print, and return nothing"
        text = printed.getvalue()
        table = f"a table of shape {df.shape} with {gaps[0]}, {gaps[1]} and 0 gaps"
        for word in map(str, [*df.shape, *df.columns, "float64", "bool", *gaps]):
            found = word in re.findall(r"\w+", text)
            assert found, f"for {table}, expected to see {word} in:\n{text}"


# %% select
df_2 = df_1[["Survived", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked"]]
print(df_2.head())
print(df_2.shape)

# %% check_select
import pandas as pd


def check_select(df_1: pd.DataFrame, df_2: pd.DataFrame) -> None:
    assert isinstance(df_2, pd.DataFrame), "df_2 should be a DataFrame"
    names = ["Age", "Embarked", "Fare", "Parch", "Sex", "SibSp", "Survived"]
    assert sorted(df_2) == names, f"expected the columns {names}, got {sorted(df_2)}"
    assert len(df_2) == len(df_1), f"expected {len(df_1)} rows, got {len(df_2)}"
    assert df_2[names].equals(df_1[names]), "the values should be those of df_1"


# %% complete_rows
df_3 = df_2.dropna()
print(df_3.isna().sum())
print(df_3.shape)

# %% check_complete_rows
import pandas as pd


def check_complete_rows(df_2: pd.DataFrame, df_3: pd.DataFrame) -> None:
    assert isinstance(df_3, pd.DataFrame), "df_3 should be a DataFrame"
    complete = df_2.notna().all(axis=1)
    assert not complete.all(), "df_2 has lost its gaps: it must stay as it was"
    expected = df_2[complete].reset_index(drop=True)
    assert df_3.shape == expected.shape, f"expected {expected.shape}, got {df_3.shape}"
    assert df_3.reset_index(drop=True).equals(expected), "keep the complete rows"


# %% who_is_dropped
no_age = df_1[df_1["Age"].isna()]
with_age = df_1[df_1["Age"].notna()]

# %% group_size
df_4 = copy.deepcopy(df_3)
df_4["GroupSize"] = df_4["SibSp"] + df_4["Parch"] + 1
for df in (df_3, df_4):
    print(df.head(), df.shape, sep="\n")

# %% check_group_size
import pandas as pd


def check_group_size(df_3: pd.DataFrame, df_4: pd.DataFrame) -> None:
    assert isinstance(df_4, pd.DataFrame), "df_4 should be a DataFrame"
    assert "GroupSize" not in df_3, "df_3 has changed too: df_4 must be a copy"
    assert "GroupSize" in df_4, f"no column GroupSize among {list(df_4)}"
    assert df_4.drop(columns="GroupSize").equals(df_3), "keep the rest as in df_3"
    got, expected = df_4["GroupSize"], df_3[["SibSp", "Parch"]].sum(axis=1) + 1
    found = f"GroupSize should start {list(expected[:5])}, and starts {list(got[:5])}"
    assert (got == expected).all(), found


# %% remove
df_5 = df_4.drop(columns=["SibSp", "Parch"])
for df in (df_4, df_5):
    print(df.head(), df.shape, sep="\n")

# %% check_remove
import pandas as pd


def check_remove(df_4: pd.DataFrame, df_5: pd.DataFrame) -> None:
    assert {"SibSp", "Parch"} <= set(df_4), "df_4 must keep SibSp and Parch"
    assert isinstance(df_5, pd.DataFrame), "df_5 should be a DataFrame"
    names = sorted(set(df_4) - {"SibSp", "Parch"})
    assert sorted(df_5) == names, f"expected the columns {names}, got {sorted(df_5)}"
    assert df_5[names].equals(df_4[names]), "the values should be those of df_4"


# %% encode
df_6 = pd.get_dummies(df_5, columns=["Sex", "Embarked"], drop_first=True, dtype=np.int8)
for df in (df_5, df_6):
    print(df.head(), df.shape, sep="\n")

# %% check_encode
import numpy as np
import pandas as pd


def check_encode(df_5: pd.DataFrame, df_6: pd.DataFrame) -> None:
    assert isinstance(df_6, pd.DataFrame), "df_6 should be a DataFrame"
    kept = ["Survived", "Age", "Fare", "GroupSize"]
    new = ["Sex_male", "Embarked_Q", "Embarked_S"]
    found = f"expected the columns {kept + new}, got {list(df_6)}"
    assert sorted(df_6) == sorted(kept + new), found
    assert df_6[kept].equals(df_5[kept]), "leave the other columns as they are"
    for name in new:
        column, value = name.split("_")
        assert df_6[name].dtype == np.int8, f"{name} is {df_6[name].dtype}, not int8"
        found = f"{name} should be 1 exactly where {column} is {value}"
        assert np.array_equal(df_6[name], df_5[column] == value), found


# %% ports_plot
def library_fit(X: np.ndarray, y: np.ndarray) -> LogisticRegression:
    """scikit-learn's logistic regression, with its penalty switched off."""
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(X, y)


rates = df_5.groupby("Embarked")["Survived"].mean()
codes = df_5["Embarked"].map({"C": 0, "Q": 1, "S": 2}).to_numpy(float)[:, None]
by_code = library_fit(codes, df_5["Survived"]).predict_proba([[0], [1], [2]])[:, 1]
one_hot = library_fit(df_6[["Embarked_Q", "Embarked_S"]].to_numpy(), df_6["Survived"])
by_one_hot = one_hot.predict_proba([[0, 0], [1, 0], [0, 1]])[:, 1]
fig, ax = plt.subplots(figsize=(5.8, 3.4))
ax.bar(rates.index, rates, color="gray", alpha=0.35, label="in the data")
ax.plot(by_code, "s--", color="C1", label="model with codes 0, 1, 2")
ax.plot(by_one_hot, "o", color="C0", label="model with one-hot columns")
ax.set(xlabel="port", ylabel="share who survived", ylim=(0, 0.8))
ax.legend()
plt.show()

# %% all_columns
everything = pd.get_dummies(df_5.drop(columns="Survived"), dtype=float).assign(one=1)
independent = np.linalg.matrix_rank(everything)

# %% features
X = df_6.drop(columns="Survived")
y = df_6["Survived"]
print(type(X), type(y))
print(X.head(), y.head(), sep="\n")

# %% check_features
import pandas as pd


def check_features(df_6: pd.DataFrame, X: pd.DataFrame, y: pd.Series) -> None:
    assert isinstance(X, pd.DataFrame), f"X should be a DataFrame, not {type(X)}"
    assert isinstance(y, pd.Series), f"y should be a Series, not {type(y)}"
    assert "Survived" in df_6, "df_6 should keep its column Survived"
    assert y.equals(df_6["Survived"]), "y should be the column Survived"
    names = sorted(set(df_6) - {"Survived"})
    assert sorted(X) == names, f"expected the columns {names}, got {sorted(X)}"
    assert X[names].equals(df_6[names]), "the values should be those of df_6"


# %% split
def my_train_test_split(X: pd.DataFrame, y: pd.Series, test_size: float) -> tuple:
    """Return X_train, X_test, y_train and y_test."""
    order = np.random.permutation(len(X))
    test, train = np.split(order, [int(len(X) * test_size)])
    return X.iloc[train], X.iloc[test], y.iloc[train], y.iloc[test]


X_train, X_test, y_train, y_test = my_train_test_split(X, y, 0.2)
for part in (X_train, X_test, y_train, y_test):
    print(type(part).__name__, part.shape)

# %% check_split
from collections.abc import Callable

import numpy as np
import pandas as pd


def check_split(
    my_train_test_split: Callable[..., tuple],
    X_train: pd.DataFrame,
    X_test: pd.DataFrame,
    y_train: pd.Series,
    y_test: pd.Series,
) -> None:
    rng = np.random.default_rng(0)
    for n, test_size in [(5, 0.4), (9, 0.3), (200, 0.25)]:
        # The row labels have gaps, as they do after rows have been dropped.
        labels = np.sort(rng.choice(3 * n, n, replace=False))
        X = pd.DataFrame({"id": np.arange(n), "a": rng.normal(size=n)}, index=labels)
        parts = my_train_test_split(X.copy(), 10 * X["id"], test_size)
        k = int(n * test_size)
        expected, got = [(n - k, 2), (k, 2), (n - k,), (k,)], [p.shape for p in parts]
        assert got == expected, f"expected the shapes {expected}, got {got}"
        train, test = (np.asarray(part)[:, 0] for part in parts[:2])
        assert sorted([*train, *test]) == list(range(n)), "use each row exactly once"
        for ids, targets in zip([train, test], parts[2:]):
            assert np.array_equal(10 * ids, targets), "keep each label with its row"
    assert np.ptp(test) > n / 2, "choose the test rows at random"

    expected = [(570, 6), (142, 6), (570,), (142,)]
    got = [np.shape(part) for part in (X_train, X_test, y_train, y_test)]
    assert got == expected, f"your own call: expected shapes {expected}, got {got}"


# %% scale
def with_ones(table: np.ndarray) -> np.ndarray:
    return np.column_stack([table, np.ones(len(table))])


scaler = StandardScaler()
X_train_scaled = with_ones(scaler.fit_transform(X_train))
X_test_scaled = with_ones(scaler.transform(X_test))
for table in (X_train_scaled, X_test_scaled):
    print(type(table), table.shape, table[:5], sep="\n")

# %% check_scale
import numpy as np
import pandas as pd


def check_scale(
    X_train: pd.DataFrame,
    X_test: pd.DataFrame,
    scaler: object,
    X_train_scaled: np.ndarray,
    X_test_scaled: np.ndarray,
) -> None:
    train, test = np.asarray(X_train, float), np.asarray(X_test, float)
    mean, spread = train.mean(axis=0), train.std(axis=0)
    assert np.allclose(getattr(scaler, "mean_", 0), mean), "fit scaler to X_train only"
    places = []
    for raw, got in [(train, X_train_scaled), (test, X_test_scaled)]:
        got, shape = np.asarray(got), (len(raw), raw.shape[1] + 1)
        assert got.shape == shape, f"expected shape {shape}, got {got.shape}"
        places.append(np.flatnonzero((got == 1).all(axis=0)).tolist())
        assert len(places[-1]) == 1, "expected one column of ones"
        got, expected = np.delete(got, places[-1], axis=1), (raw - mean) / spread
        assert np.allclose(got, expected), f"row 0 is {got[0]}, not {expected[0]}"
    assert places[0] == places[1], "put the ones in the same place in both arrays"


# %% library_loss
def library_loss(y: int, z: float) -> float:
    return log_loss([y], [z], labels=[0, 1])


sure_right, unsure, sure_wrong = (library_loss(1, z) for z in (0.99, 0.5, 0.01))


# %% sigmoid_plot
t = np.linspace(-6, 6, 121)
fig, ax = plt.subplots(figsize=(6, 3.2))
ax.plot(t, expit(t), label=r"$\sigma$")
ax.plot(t, expit(t) * (1 - expit(t)), label=r"its slope, $\sigma(1 - \sigma)$")
ax.set(xlabel="input", ylabel="value", yticks=[0, 0.25, 0.5, 0.75, 1])
ax.legend()
plt.show()


# %% sigmoid_slope
def measured_slope(sigma: float) -> float:
    z = logit(sigma)  # the input at which the sigmoid has this value
    return (expit(z + 1e-5) - expit(z - 1e-5)) / 2e-5


u = sp.Symbol("u")
s = 1 / (1 + sp.exp(-u))
print(sp.simplify(s.diff(u) - s * (1 - s)))


# %% derivatives
def loss(X: np.ndarray, y: np.ndarray, beta: np.ndarray) -> float:
    z = expit(X @ beta)  # SciPy's name for the sigmoid
    return -np.sum(y * np.log(z) + (1 - y) * np.log(1 - z))


def gradient(X: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    return X.T @ (expit(X @ beta) - y)


def measured(f: Callable, X: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """Nudge each entry of beta both ways, and return the slopes of f."""
    nudges = 1e-5 * np.eye(len(beta))
    return np.array([f(X, y, beta + e) - f(X, y, beta - e) for e in nudges]) / 2e-5


cases = [
    (rng.normal(size=(7, 3)), rng.integers(0, 2, 7), rng.uniform(-1, 1, 3))
    for _ in range(20)
]
gradient_gap = max(np.abs(gradient(*c) - measured(loss, *c)).max() for c in cases)


# %% hessians
def hessian(X: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    Z = np.diag(expit(X @ beta))
    return X.T @ Z @ (np.eye(len(X)) - Z) @ X


def official(X: np.ndarray, y: np.ndarray, beta: np.ndarray) -> np.ndarray:
    return X.T @ np.diag(expit(X @ beta)) @ X


our_gaps = [np.abs(hessian(*c) - measured(gradient, *c)).max() for c in cases]
official_gaps = [np.abs(official(*c) - measured(gradient, *c)).max() for c in cases]
tiny = np.ones((1, 1)), np.ones(1), np.zeros(1)

# %% chord_plot
least_curvature = min(np.linalg.eigvalsh(measured(gradient, *c))[0] for c in cases)
labels = y_train.to_numpy()
male = X_train_scaled[:, [3]]
weights = np.linspace(-4, 2, 61)
heights = np.array([loss(male, labels, np.array([w])) for w in weights])
fig, ax = plt.subplots(figsize=(6, 3.4))
ax.plot(weights, heights, label="the loss")
ax.plot(weights[[5, 45]], heights[[5, 45]], "o--", label="a chord")
ax.set(xlabel="coefficient of Sex_male (all others are 0)", ylabel="$L$")
ax.legend()
plt.show()


# %% paths_plot
def walk(X: np.ndarray, y: np.ndarray, newton: bool, eta: float) -> np.ndarray:
    path = [np.zeros(X.shape[1])]
    for _ in range(6):
        step = gradient(X, y, path[-1])
        if newton:
            step = np.linalg.solve(hessian(X, y, path[-1]), step)
        path.append(path[-1] - eta * step)
    return np.array(path)


two = with_ones(X_train[["Sex_male"]].to_numpy())
women, men = logit(y_train.groupby(X_train["Sex_male"]).mean())
best = np.array([men - women, women])  # reproduces both survival rates exactly
by_descent, by_newton = walk(two, labels, False, 0.008), walk(two, labels, True, 1)
b0, b1 = np.meshgrid(np.linspace(-3.2, 0.4, 40), np.linspace(-0.9, 1.7, 40))
levels = np.vectorize(lambda *beta: loss(two, labels, np.array(beta)))(b0, b1)
fig, ax = plt.subplots()
rings = loss(two, labels, best) + np.array([2, 8, 20, 45, 90])
ax.contour(b0, b1, levels, rings, colors="gray", linewidths=0.8)
ax.plot(*by_descent.T, "o-", markersize=4, label=r"gradient descent, $\eta = 0.008$")
ax.plot(*by_newton.T, "s-", markersize=4, label=r"Newton, $\eta = 1$")
ax.plot(*best, "k*", markersize=11)
ax.set(xlabel="coefficient of Sex_male", ylabel="intercept", aspect="equal")
ax.legend(loc="lower left")
plt.show()


# %% sigmoid
def my_sigmoid(z: np.ndarray) -> np.ndarray:
    """Return the sigmoid of each entry."""
    return 1 / (1 + np.exp(-z))


# %% check_sigmoid
from collections.abc import Callable

import numpy as np


def check_sigmoid(my_sigmoid: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    inputs = [rng.normal(0, 3, shape).round(1) for shape in [(3,), (2, 2), (2, 3, 4)]]
    for z in [*inputs, np.array([-2, 0, 3]), np.array([-1000.0, 1000.0])]:
        with np.errstate(all="ignore"):
            got, expected = my_sigmoid(z.copy()), (1 + np.tanh(z / 2)) / 2
        assert np.shape(got) == z.shape, f"expected {z.shape}, got {np.shape(got)}"
        assert np.allclose(got, expected), f"expected {expected}, got {got}"


# %% log_reg
class My_Log_Reg:
    def __init__(self, solver: str, lr: float, num_iter: int) -> None:
        if solver not in ("GD", "Newton"):
            raise ValueError("Invalid solver")
        self.solver, self.lr, self.num_iter = solver, lr, num_iter
        self.coef_ = None

    def fit(self, X: np.ndarray, y: np.ndarray) -> None:
        """Learn coef_, starting from zero, and plot the loss."""
        X, y = np.asarray(X), np.asarray(y)
        self.coef_, self.losses_ = np.zeros(X.shape[1]), []
        for _ in range(self.num_iter):
            t = X @ self.coef_  # (N,)
            self.losses_.append(np.sum(np.logaddexp(0, t) - y * t))
            z = my_sigmoid(t)
            step = X.T @ (z - y)  # the gradient, (d,)
            if self.solver == "Newton":
                H = (X.T * (z * (1 - z))) @ X  # (d, d)
                step = np.linalg.solve(H, step)
            self.coef_ = self.coef_ - self.lr * step

        plt.plot(self.losses_)
        plt.xlabel("iter")
        plt.ylabel("loss")
        plt.title(self.solver)
        plt.show()

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return a label, 0 or 1, for each row."""
        return (X @ self.coef_ >= 0).astype(int)

    def score(self, X: np.ndarray, y: np.ndarray) -> float:
        """Return the accuracy."""
        return np.mean(self.predict(X) == y)


# %% check_log_reg
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np


def reference(X: np.ndarray, y: np.ndarray, solver: str, lr: float, n: int) -> tuple:
    beta, losses = np.zeros(X.shape[1]), []
    for _ in range(n + 1):
        last, z = beta, (1 + np.tanh(X @ beta / 2)) / 2
        losses.append(-np.log(np.where(y == 1, z, 1 - z)).sum())
        step = np.einsum("n,ni->i", z - y, X)
        if solver == "Newton":
            step = np.linalg.solve(np.einsum("n,ni,nj->ij", z - z * z, X, X), step)
        beta = beta - lr * step
    return last, np.array(losses)


def check_log_reg(My_Log_Reg: type) -> None:
    rng = np.random.default_rng(0)
    for settings, rows, d in [(("GD", 0.1, 2), 6, 2), (("Newton", 0.5, 3), 40, 3)]:
        solver, name = settings[0], f"My_Log_Reg{settings}"
        X, y = rng.normal(size=(rows, d)).round(1), rng.permutation(rows) % 2
        model = My_Log_Reg(*settings)
        kept = tuple(getattr(model, key, None) for key in ("solver", "lr", "num_iter"))
        assert kept == settings, f"{name} has the attributes {kept}"
        plt.close("all")
        with patch.object(plt, "show"):
            result = model.fit(X.copy(), y.copy())
        ax = plt.gca()
        plt.close("all")
        assert result is None, "fit should return nothing"
        (beta, losses), got = reference(X, y, *settings), model.coef_
        assert np.shape(got) == (d,), f"coef_ has shape {np.shape(got)}, not {(d,)}"
        assert np.allclose(got, beta), f"{name}: expected coef_ {beta}, got {got}"

        texts = ax.get_xlabel(), ax.get_ylabel(), ax.get_title()
        assert texts == ("iter", "loss", solver), f"the labels and title are {texts}"
        assert ax.lines, "plot the loss as a line"
        drawn = np.asarray(ax.lines[0].get_ydata())
        ways = losses, losses[:-1], losses[1:]  # before each step, after it, or both
        found = any(len(w) == len(drawn) and np.allclose(w, drawn) for w in ways)
        assert found, f"{name}: expected a plot of {losses}, got {drawn}"

        X, y = rng.normal(size=(50, d)), rng.integers(0, 2, 50)
        expected, got = (X @ beta > 0).astype(int), model.predict(X)
        assert np.array_equal(got, expected), f"expected labels {expected}, got {got}"
        expected, got = np.mean(expected == y), model.score(X, y)
        assert np.isclose(got, expected), f"expected accuracy {expected}, got {got}"
        got = model.predict(np.zeros((2, d)))
        assert np.all(got), f"a probability of exactly 0.5 gives the label 1, got {got}"

    message = "no error"
    try:
        My_Log_Reg("Adam", 0.1, 1).fit(X, y)
    except Exception as error:
        message = str(error)
    plt.close("all")
    assert "Invalid solver" in message, f"the solver 'Adam' gave: {message}"


# %% two_models
model_GD = My_Log_Reg("GD", lr=0.01, num_iter=200)
model_Newton = My_Log_Reg("Newton", lr=0.1, num_iter=200)
for model in (model_GD, model_Newton):
    model.fit(X_train_scaled, y_train)
    print(model.coef_.round(3))
    print(f"{model.score(X_test_scaled, y_test):.4f}")

# %% check_two_models
import numpy as np


def check_two_models(
    model_GD: object, model_Newton: object, X_train_scaled: np.ndarray, y_train: object
) -> None:
    X, y = np.asarray(X_train_scaled), np.asarray(y_train)
    wanted = [(model_GD, ("GD", 0.01, 200)), (model_Newton, ("Newton", 0.1, 200))]
    for model, settings in wanted:
        got = model.solver, model.lr, model.num_iter
        assert got == settings, f"expected the settings {settings}, got {got}"
        assert np.shape(model.coef_) == X.shape[1:], f"fit the {model.solver} model"
        # Both runs end at the minimum for your own split, where the slope is zero.
        slope = X.T @ ((1 + np.tanh(X @ model.coef_ / 2)) / 2 - y)
        found = f"{model.solver}: the gradient on the training rows is {slope}, not 0"
        assert np.abs(slope).max() < 1e-2, found


# %% more_runs
OFFICIAL_LR = 0.001
slow_GD = My_Log_Reg("GD", lr=OFFICIAL_LR, num_iter=200)
full_Newton = My_Log_Reg("Newton", lr=1, num_iter=200)
for model in (slow_GD, full_Newton):
    model.fit(X_train_scaled, y_train)

library = library_fit(X_train_scaled[:, :-1], y_train)
exact = np.append(library.coef_, library.intercept_)
library_gap = max(np.abs(m.coef_ - exact).max() for m in (model_GD, model_Newton))
lowest = loss(X_train_scaled, labels, exact)


def steps_needed(model: My_Log_Reg) -> int:
    return np.argmax(np.array(model.losses_) - lowest < 1e-3)


# %% speed_plot
fig, ax = plt.subplots()
runs = {model_GD: "C0", slow_GD: "C0", model_Newton: "C1", full_Newton: "C1"}
for model, colour in runs.items():
    style = "-" if model in (model_GD, model_Newton) else "--"
    excess = np.maximum(np.array(model.losses_) - lowest, 1e-12)
    ax.semilogy(excess, style, color=colour, label=f"{model.solver}, lr {model.lr}")
ax.set(xlabel="iteration", ylabel="loss above the minimum", ylim=(1e-9, 1e3))
ax.legend(loc="upper right")
plt.show()

# %% many_splits
SPLITS = 200
features, targets = X.to_numpy(float), y.to_numpy()
is_woman = X["Sex_male"].to_numpy() == 0
accuracies = []
for _ in range(SPLITS):
    test, train = np.split(rng.permutation(len(X)), [len(X_test)])
    # With no penalty, scaling does not change the best model's predictions.
    guess = library_fit(features[train], targets[train]).predict(features[test])
    accuracies.append([np.mean(g == targets[test]) for g in (guess, is_woman[test])])
of_model, of_rule = np.array(accuracies).T

rule = X_test["Sex_male"] == 0

# %% splits_plot
fig, ax = plt.subplots(figsize=(5.4, 4))
ax.axline((0.7, 0.7), slope=1, color="gray", linewidth=1, label="equal accuracy")
ax.scatter(of_rule, of_model, s=12, alpha=0.5, label="other splits", rasterized=True)
contest = np.mean(rule == y_test), model_GD.score(X_test_scaled, y_test)
ax.plot(*contest, "*", color="C1", markersize=14, label="the contest's split")
ax.set(xlabel="accuracy of 'the women survive'", ylabel="accuracy of the model")
ax.legend(loc="upper left")
plt.show()

# %% one_step_drill
three = np.ones((3, 1)), np.array([1, 1, 0])
descent_path, newton_path = walk(*three, False, 1), walk(*three, True, 1)

# %% separable_drill
apart = np.array([[-1.0], [1.0]]), np.array([0, 1])
runaway = walk(*apart, True, 1)[:, 0]
