# %% setup
from itertools import combinations, product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import sympy as sp
import torch
from matplotlib.textpath import TextPath
from scipy.optimize import fsolve
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)


def which(value: object, options: list) -> dict[str, bool]:
    """Say for each letter whether its option equals the computed value."""
    same = [np.allclose(value, option, rtol=1e-6, atol=1e-9) for option in options]
    return dict(zip("ABCDE", same, strict=True))


# %% formulas_plot
sources = {
    "A": r"$\alpha_ij^-1$",
    "B": r"$\alpha_(ij)^(-1)$",
    "C": r"$alpha_{ij}^{-1}$",
    "D": r"$\alpha^{-1}_{ij}$",
    "E": r"$\alpha_{ij^{-1}}$",
}
fig, axes = plt.subplots(1, 5, figsize=(6.4, 1.3))
for ax, (letter, source) in zip(axes, sources.items(), strict=True):
    ax.text(0.5, 0.5, source, size=17, ha="center", va="center")
    ax.set_title(letter, loc="center")
    ax.axis("off")
plt.show()


def outline(source: str) -> set:
    return set(map(tuple, TextPath((0, 0), source).vertices.round(3)))


wanted = outline(r"$\alpha_{ij}^{-1}$")
looks_right = {letter: outline(source) == wanted for letter, source in sources.items()}

# %% tables
left = pd.DataFrame({"key": list("aabcd"), "x": range(5)})
right = pd.DataFrame({"key": list("aaabe"), "y": range(5)})
both = left.merge(right, on="key", how="left")

# %% bars_plot
df = pd.DataFrame({"day": ["Mon", "Mon", "Mon", "Tue"], "sold": [1, 2, 9, 5]})
fig, axes = plt.subplots(1, 2, figsize=(6, 3), sharey=True)
sns.barplot(data=df, x="day", y="sold", errorbar=None, ax=axes[0])
axes[1].bar(df["day"], df["sold"], alpha=0.4, edgecolor="k")
axes[0].set_title("sns.barplot")
axes[1].set(title="plt.bar", xlabel="day")
monday = axes[0].patches[0].get_height()
plt.show()

# %% scaler
scaler = StandardScaler()
scaler.fit_transform([[2], [2], [8], [8]])
result = scaler.transform([[8], [14]])

# %% area
A, b = np.array([[2, 1], [-1, 1]]), np.array([4, -7])
corners = np.array([[0, 0], [2, 0], [0, 5]])
moved = (corners @ A.T + b) @ A.T + b
area = ConvexHull(moved).volume  # in the plane, "volume" is the area

# %% factor
S = np.array([[4, 2], [2, 10]])
candidates = {
    "A": [[2, 0], [1, 3]],
    "B": [[2, 1], [0, 3]],
    "C": [[4, 2], [2, 10]],
    "D": np.sqrt([[4, 2], [2, 10]]),
    "E": np.sqrt([[4, 0], [0, 10]]),
}
# Four equally likely vectors z, with independent entries of mean 0 and variance 1.
z = np.array(list(product([-1, 1], repeat=2))).T
fits = {key: np.allclose(np.cov(M @ z, bias=True), S) for key, M in candidates.items()}

# %% batches
slopes = [1, 3, 5, 11]
batch_means = np.mean(list(combinations(slopes, 2)), axis=1)
with_repeats = np.mean(list(product(slopes, repeat=2)), axis=1)

# %% descent
w = sp.Symbol("w")
slope = sp.diff(w**4 / 4)
path = [sp.Integer(2)]
for _ in range(6):
    path.append(path[-1] - slope.subs(w, path[-1]) / 2)
path = np.array(path, dtype=float)

flips, sizes = np.all(path[1:] * path[:-1] < 0), np.abs(path)
behaviour = {
    "A": sizes[-1] < sizes[0] and np.all(path > 0),
    "B": sizes[-1] < sizes[0] and flips,
    "C": sizes[-1] > sizes[0],
    "D": path[-1] == path[-2],
    "E": flips and np.all(sizes == 2),
}

# %% descent_plot
fig, ax = plt.subplots(figsize=(5.8, 3.4))
for start, style in [(1.99, "s--"), (2, "o-"), (2.005, "^:")]:
    steps = [start]
    while len(steps) < 7 and abs(steps[-1]) < 4:
        steps.append(steps[-1] - steps[-1] ** 3 / 2)
    ax.plot(steps, style, label=f"start at {start}")
ax.set(xlabel="step", ylabel="$w$", ylim=(-4, 4))
fig.legend(loc="outside upper center", ncols=3)
plt.show()


# %% bounds
def dual(choices: list, lam: float) -> float:
    return min(f + lam * c for f, c in choices)


# Each possible x is a pair (f, c). Add one unknown x to the three that we know.
known = [(9, -1), (7, -1), (2, 3)]
problems = [known + [extra] for extra in product(range(-5, 15), range(-5, 6))]
optima = {
    min(f for f, c in choices if c <= 0)
    for choices in problems
    if dual(choices, 1) == 5 and dual(choices, 3) == 4
}

# %% odds
w, b = fsolve(lambda p: expit(p[0] * np.array([0, 1]) + p[1]) - [1 / 10, 1 / 4], [0, 0])
at_three = expit(3 * w + b)

# %% twins
x, y = np.array([1, -1, 1]), np.array([3, -4, 5])
assert (x @ x, x @ y) == (3, 12)
ridge = Ridge(alpha=2, fit_intercept=False)
alone = ridge.fit(x[:, None], y).coef_[0]
twins = ridge.fit(np.column_stack([x, x]), y).coef_

# %% three_models
predictions, targets = [2, 4, 4, 10], [0, 4]  # these targets have mean 2, variance 4
cases = np.array(list(product(predictions, predictions, predictions, targets)))
error_of_three = np.mean((cases[:, :3].mean(axis=1) - cases[:, 3]) ** 2)
error_of_one = np.mean((cases[:, 0] - cases[:, 3]) ** 2)


# %% patients
def scans(patients: int) -> tuple[np.ndarray, np.ndarray]:
    """Five almost equal rows for each patient, with a weak sign of the label."""
    label = np.arange(patients) % 2
    body = rng.normal(0.4 * label[:, None], 1, (patients, 8))
    return rng.normal(body.repeat(5, axis=0), 0.05), label.repeat(5)


X, y = scans(60)
X_new, y_new = scans(500)
truth = np.mean(y[cdist(X_new, X).argmin(axis=1)] == y_new)

row = np.arange(len(y))
folds = {
    "A": row // 5 % 5,
    "B": rng.permutation(row) % 5,
    "C": np.lexsort((rng.random(len(y)), y)).argsort() % 5,
    "D": row,
    "E": row % 5,
}
estimates = {}
for letter, fold in folds.items():
    distance = np.where(fold[:, None] == fold, np.inf, cdist(X, X))
    estimates[letter] = np.mean(y[distance.argmin(axis=1)] == y)

# %% far_away
x = np.arange(1, 7)[:, None]
models = {
    "tree": DecisionTreeRegressor(random_state=SEED),
    "3 neighbours": KNeighborsRegressor(3),
    "line": LinearRegression(),
}
at_ten = [model.fit(x, 3 * x[:, 0]).predict([[10]])[0] for model in models.values()]

# %% far_plot
grid = np.linspace(0, 11, 500)[:, None]
fig, ax = plt.subplots(figsize=(5.8, 3.5))
for (name, model), style in zip(models.items(), ("-", "--", ":"), strict=True):
    ax.plot(grid, model.predict(grid), style, label=name)
ax.plot(x, 3 * x, "ko", label="training data")
ax.set(xlabel="$x$", ylabel="prediction")
ax.legend()
plt.show()

# %% boosting
x, y = [[1], [2], [3]], [1, 14, 24]
boost = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5, max_depth=1)
first_round, second_round = boost.fit(x, y).staged_predict(x)


# %% features
def phi(x1: float, x2: float) -> np.ndarray:
    root = np.sqrt(2)
    return np.array([1, root * x1, root * x2, x1**2, x2**2, root * x1 * x2])


p, q = rng.normal(size=(2, 2))
assert np.isclose(phi(*p) @ phi(*q), (1 + p @ q) ** 2)
squared_distance = np.sum((phi(1, 2) - phi(-1, 1)) ** 2)


# %% fold_plot
def h(x: np.ndarray) -> np.ndarray:
    return 2 * np.maximum(x, 0) - 4 * np.maximum(x - 1, 0)


x = np.arange(129) / 64  # holds every corner exactly
layers = {"$h(x)$": h(x), "$h(h(x))$": h(h(x)), "$f(x)$": h(h(h(x)))}
zeros = x[layers["$f(x)$"] == 0]

fig, axes = plt.subplots(3, 1, figsize=(5.6, 4), sharex=True)
for ax, (name, values) in zip(axes, layers.items(), strict=True):
    ax.plot(x, values)
    ax.plot(x[values == 0], values[values == 0], "o", color="C1", clip_on=False)
    ax.set(ylabel=name, yticks=[0, 1, 2])
axes[-1].set(xlabel="$x$", xticks=zeros)
plt.show()

# %% dropout
net = nn.Sequential(
    nn.Dropout(p=0.2),
    nn.Dropout(p=0.5),
)
with torch.no_grad():
    out = net(torch.full((1000,), 12.0))

# %% two_layers
first, second = torch.tensor([[[1.0, 2]]]), torch.tensor([[[1.0, -1, 3]]])
signals = torch.randn(20, 1, 9)
conv = nn.functional.conv1d
target = conv(conv(signals, first), second)

kernels = {"A": [6, 1, 1, 1], "B": [2, -1, 5, 3], "C": [1, 1, 1, 6], "D": [1, -2, 0, 0]}
same = {
    letter: torch.allclose(conv(signals, torch.Tensor([[kernel]])), target, atol=1e-4)
    for letter, kernel in kernels.items()
}
same["E"] = not any(same.values())

# %% shapes
net = nn.Sequential(
    nn.Conv2d(3, 6, kernel_size=1),
    nn.Linear(8, 2),
    nn.Flatten(),
)
out = net(torch.zeros(4, 3, 5, 8))
