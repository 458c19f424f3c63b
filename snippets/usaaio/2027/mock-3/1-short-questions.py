# %% setup
from itertools import product

import numpy as np
import torch
from scipy.spatial.distance import cosine, pdist
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.multiclass import type_of_target
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)


def lettered(truths: list) -> dict[str, bool]:
    return dict(zip("ABCDE", map(bool, truths), strict=True))


def which(value: object, options: list) -> dict[str, bool]:
    """Say for each letter whether its option equals the computed value."""
    return lettered([np.allclose(value, option) for option in options])


# %% targets
targets = [
    ["yes", "no", "yes"],
    ["Dutch", "Hindi", "Zulu"],
    [0.0, 12.5, 3.2],
    ["02139", "94305", "60637"],
    ["robin", "wren", "lark"],
]
is_continuous = lettered([type_of_target(3 * y) == "continuous" for y in targets])

# %% overfit
X = rng.normal(size=(8000, 3))
y = (X[:, 0] > 0) ^ (rng.random(8000) < 0.2)  # a fifth of the labels are wrong
rows = np.arange(2000)  # the rest is for validation


def accuracy(X: np.ndarray, rows: np.ndarray, depth: int | None = None) -> float:
    tree = DecisionTreeClassifier(max_depth=depth, random_state=SEED)
    return tree.fit(X[rows], y[rows]).score(X[2000:], y[2000:])


changed = {
    "A": accuracy(X, np.tile(rows, 2)),
    "B": accuracy(X, rows, depth=2),
    "C": accuracy(np.hstack([X, rng.normal(size=(8000, 3))]), rows),
    "D": accuracy(scale(X), rows),
    "E": accuracy(X, rng.permutation(rows)),
}
gains = {letter: score - accuracy(X, rows) for letter, score in changed.items()}

# %% units
X = rng.normal(size=(100, 2))
y = X.sum(axis=1)
models = [
    DecisionTreeRegressor(random_state=SEED),
    RandomForestRegressor(10, random_state=SEED),
    LinearRegression(),
    DummyRegressor(),
    KNeighborsRegressor(),
]


def predictions(model: object, X: np.ndarray) -> np.ndarray:
    return model.fit(X[:80], y[:80]).predict(X[80:])


has_changed = lettered(
    [not np.allclose(predictions(m, X), predictions(m, X * [1000, 1])) for m in models]
)

# %% measures
found, ill = 8, 10
truth = np.repeat([1, 1, 0, 0], [found, ill - found, 12, 78])
result = np.repeat([1, 0, 1, 0], [found, ill - found, 12, 78])
measures = [
    metrics.recall_score(truth, result),
    metrics.precision_score(truth, result),
    metrics.accuracy_score(truth, result),
    metrics.f1_score(truth, result),
    metrics.recall_score(truth, result, pos_label=0),
]

# %% dropout
signal = torch.tensor([3.0, -1.0, 4.0, -2.0, 5.0, 9.0])
dropped = nn.Dropout(0.5).eval()(signal)

# %% affine
X = rng.normal(size=(50, 2))
x1, x2 = X.T
functions = [x1 * x2, abs(x1), 3 * x1 - 2 * x2 + 1, np.maximum(x1, x2), x1**2]
is_affine = lettered(
    [np.allclose(LinearRegression().fit(X, f).predict(X), f) for f in functions]
)

# %% component
label = np.arange(400) % 2
# Two long, thin classes lie side by side along a diagonal.
X = np.outer(rng.normal(0, 3, 400), [1, 1]) + np.outer(label, [1, -1])
first = PCA(1).fit(X).components_[0]
angles = np.radians(np.arange(180))
directions = np.column_stack([np.cos(angles), np.sin(angles)])
spread = (X @ directions.T).var(axis=0)
within = sum((X[label == c] @ directions.T).var(axis=0) for c in (0, 1))
candidates = [
    np.eye(2)[abs(first).argmax()],
    directions[(within / spread).argmin()],
    PCA(1).fit(X * [10, 1]).components_[0],
    directions[spread.argmin()],
    directions[spread.argmax()],
]
about_pca = lettered([abs(first @ direction) > 0.999 for direction in candidates])

# %% inertia
X = rng.normal(size=(50, 2))
clusters = KMeans(3, random_state=SEED).fit(X)
distances = np.linalg.norm(X - clusters.cluster_centers_[clusters.labels_], axis=1)
quantities = [
    np.sum(distances**2),
    distances.sum(),
    distances.max(),
    np.sum(pdist(clusters.cluster_centers_) ** 2),
    np.ptp(np.bincount(clusters.labels_)),
]

# %% forest
grid = np.linspace(-2, 2, 40)[:, None]
models = {
    "tree": DecisionTreeRegressor(),
    "forest": RandomForestRegressor(20, random_state=SEED),
}
curves, training_error = {name: [] for name in models}, {}
for _ in range(30):
    X = rng.uniform(-2, 2, (60, 1))
    y = np.sin(2 * X[:, 0]) + rng.normal(0, 0.5, 60)
    for name, model in models.items():
        curves[name].append(model.fit(X, y).predict(grid))
        training_error[name] = np.mean((model.predict(X) - y) ** 2)
variance = {name: np.var(c, axis=0).mean() for name, c in curves.items()}
squared_bias = {
    name: np.mean((np.mean(c, axis=0) - np.sin(2 * grid[:, 0])) ** 2)
    for name, c in curves.items()
}
variance_fall = variance["tree"] - variance["forest"]
about_forest = lettered(
    [
        squared_bias["tree"] - squared_bias["forest"] > abs(variance_fall),
        variance_fall > abs(squared_bias["tree"] - squared_bias["forest"]),
        variance_fall < 0,
        training_error["forest"] < training_error["tree"],
        np.allclose(np.diff(curves["forest"][0], 2), 0),
    ]
)

# %% steps
w = torch.tensor(1.0, requires_grad=True)
optimiser, path = torch.optim.SGD([w], lr=3 / 2), []
for _ in range(10):
    optimiser.zero_grad()
    (w**2).backward()
    optimiser.step()
    path.append(w.item())
flips, size = np.all(np.diff(np.sign(path)) != 0), abs(path[-1])
about_steps = lettered(
    [
        size < 1 and not flips,
        size < 1 and flips,
        size == 1,
        size > 1 and flips,
        size > 1 and not flips,
    ]
)


# %% checks
def eigenvalue_along(matrix: list, direction: list) -> float:
    values, vectors = np.linalg.eig(matrix)
    return values[np.abs(np.array(direction) @ vectors).argmax()].real


def measured_slope(x: float) -> float:
    x = torch.tensor(float(x), dtype=torch.float64, requires_grad=True)
    return torch.autograd.grad(torch.log(1 + torch.exp(2 * x)), x)[0].item()


cosine_similarity = 1 - cosine([1, 2, 2], [4, 0, 3])
# Every equally likely outcome of three draws: the class, and the word for each class.
kind, in_spam, in_other = np.array(list(product(range(10), range(5), range(15)))).T
is_spam = kind == 0
has_word = np.where(is_spam, in_spam < 4, in_other < 1)
network = nn.Sequential(nn.Linear(10, 8), nn.ReLU(), nn.Linear(8, 3))

# %% letters
words = ["tree", "train", "loss", "map", "label"]
count = len({word[0] for word in words if len(word) > 3})

# %% shapes
A = np.ones((4, 1, 3))
B = np.ones((5, 1))
C = (A + B).sum(axis=1)


# %% layers
layers = nn.Sequential(nn.Conv2d(3, 16, 5), nn.MaxPool2d(2))
