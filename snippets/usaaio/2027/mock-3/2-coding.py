# %% setup
import matplotlib.pyplot as plt
import numpy as np
import torch
from sklearn.datasets import load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import (
    RepeatedStratifiedKFold,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures
from torch import nn

SEED = 0


# %% standardise
def standardise(X: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Return X_new, rescaled with the column means and deviations of X."""
    return (X_new - X.mean(axis=0)) / X.std(axis=0)


# %% check_standardise
from collections.abc import Callable

import numpy as np


def check_standardise(standardise: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, m, d in [(2, 1, 2), (3, 3, 3), (20, 7, 4)]:
        X, X_new = rng.normal(2, 3, (n, d)).round(2), rng.normal(size=(m, d)).round(2)
        columns = [(new - old.mean()) / old.std() for old, new in zip(X.T, X_new.T)]
        expected, got = np.transpose(columns), standardise(X.copy(), X_new.copy())
        assert np.shape(got) == (m, d), f"expected shape {(m, d)}, got {np.shape(got)}"
        assert np.allclose(got, expected), f"expected\n{expected}\ngot\n{got}"


# %% one_hot
def one_hot(y: np.ndarray, k: int) -> np.ndarray:
    """Return Y, of shape (n, k)."""
    return np.eye(k)[y]


# %% check_one_hot
from collections.abc import Callable

import numpy as np


def check_one_hot(one_hot: Callable[..., np.ndarray]) -> None:
    for y, k in [([1, 0, 1], 2), ([2, 0, 1], 3), ([1], 4), ([3, 3, 0, 1, 3, 0], 5)]:
        expected = np.array([[float(label == c) for c in range(k)] for label in y])
        got = np.asarray(one_hot(np.array(y), k))
        assert np.array_equal(got, expected), f"expected\n{expected}\ngot\n{got}"
        assert got.dtype != bool, "expected numbers, got True and False"


# %% class_means
def class_means(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Return M, of shape (k, d)."""
    sizes = Y.sum(axis=0)  # (k,)
    return Y.T @ X / sizes[:, None]


# %% check_class_means
from collections.abc import Callable

import numpy as np


def check_class_means(class_means: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, d, k in [(3, 2, 2), (5, 1, 3), (30, 6, 4)]:
        X, y = rng.normal(size=(n, d)).round(1), rng.permutation(n) % k
        expected = np.array([X[y == c].mean(axis=0) for c in range(k)])
        got = class_means(X.copy(), np.eye(k)[y])
        assert np.shape(got) == (k, d), f"expected shape {(k, d)}, got {np.shape(got)}"
        assert np.allclose(got, expected), f"expected\n{expected}\ngot\n{got}"


# %% nearest_mean
def nearest_mean(X: np.ndarray, M: np.ndarray) -> np.ndarray:
    """Return the index of the nearest row of M for each row of X."""
    differences = X[:, None, :] - M  # (n, k, d)
    return np.sum(differences**2, axis=2).argmin(axis=1)


# %% check_nearest_mean
from collections.abc import Callable

import numpy as np


def check_nearest_mean(nearest_mean: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, d, k in [(3, 1, 2), (1, 2, 3), (4, 4, 4), (200, 5, 6)]:
        X, M = rng.normal(size=(n, d)), rng.normal(size=(k, d))
        expected = np.array([np.linalg.norm(M - x, axis=1).argmin() for x in X])
        got = nearest_mean(X.copy(), M.copy())
        assert np.array_equal(got, expected), f"expected {expected}, got {got}"


# %% recalls
def recalls(y: np.ndarray, guess: np.ndarray, k: int) -> np.ndarray:
    """Return the recall of each class, in shape (k,)."""
    found = np.bincount(y[y == guess], minlength=k)
    return found / np.bincount(y)


# %% check_recalls
from collections.abc import Callable

import numpy as np


def check_recalls(recalls: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    cases = [([0, 0, 1, 1], [0, 1, 1, 1], 2), ([0, 1, 2, 2], [0, 1, 1, 0], 3)]
    cases.append((rng.permutation(50) % 4, rng.integers(4, size=50), 4))
    for y, guess, k in cases:
        y, guess = np.array(y), np.array(guess)
        expected = np.array([np.mean(guess[y == c] == c) for c in range(k)])
        got = recalls(y.copy(), guess.copy(), k)
        assert np.shape(got) == (k,), f"expected shape {(k,)}, got {np.shape(got)}"
        assert np.allclose(got, expected), f"expected {expected}, got {got}"


# %% wine
wines, kind = load_wine(return_X_y=True)
train, test, Y = wines[::2], wines[1::2], one_hot(kind[::2], 3)
raw = recalls(kind[1::2], nearest_mean(test, class_means(train, Y)), 3)

train, test = standardise(train, train), standardise(train, test)
M = class_means(train, Y)
scaled = recalls(kind[1::2], nearest_mean(test, M), 3)


# %% as_linear
def as_linear(M: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return W, of shape (k, d), and b, of shape (k,)."""
    return 2 * M, -np.sum(M**2, axis=1)


# %% check_as_linear
from collections.abc import Callable

import numpy as np


def check_as_linear(as_linear: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for k, d in [(2, 1), (3, 3), (6, 4)]:
        M = rng.normal(1, 2, (k, d)).round(1)
        W, b = map(np.asarray, as_linear(M.copy()))
        assert W.shape == (k, d), f"W: expected shape {(k, d)}, got {W.shape}"
        assert b.shape == (k,), f"b: expected shape {(k,)}, got {b.shape}"
        for x in rng.normal(1, 2, (300, d)):
            expected, got = np.linalg.norm(M - x, axis=1).argmin(), (W @ x + b).argmax()
            assert got == expected, f"for x = {x}, expected class {expected}, got {got}"


# %% module
class FixedClassifier(nn.Module):
    def __init__(self, W: torch.Tensor, b: torch.Tensor) -> None:
        super().__init__()
        k, d = W.shape
        self.layer = nn.Linear(d, k)
        self.layer.weight = nn.Parameter(W, requires_grad=False)
        self.layer.bias = nn.Parameter(b, requires_grad=False)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Map (B, d) to the chosen classes, in shape (B,)."""
        return self.layer(x).argmax(dim=1)


# %% check_module
import torch


def check_module(FixedClassifier: type) -> None:
    torch.manual_seed(0)
    for B, d, k in [(1, 2, 3), (4, 4, 4), (50, 5, 3)]:
        W, b, x = torch.randn(k, d), torch.randn(k), torch.randn(B, d)
        model = FixedClassifier(W.clone(), b.clone())
        assert isinstance(model, torch.nn.Module), "derive from nn.Module"
        layers = [m for m in model.modules() if isinstance(m, torch.nn.Linear)]
        assert len(layers) == 1, f"expected one nn.Linear, got {len(layers)}"
        assert torch.equal(layers[0].weight, W), "the layer's weight is not W"
        assert torch.equal(layers[0].bias, b), "the layer's bias is not b"
        is_frozen = not any(p.requires_grad for p in model.parameters())
        assert is_frozen, "a parameter still requires a gradient"
        expected, got = [int((W @ row + b).argmax()) for row in x], model(x).tolist()
        assert got == expected, f"expected {expected}, got {got}"


# %% data
def split() -> list:
    """Return your pictures, the hidden pictures, and the labels of each."""
    pictures, digits = load_digits(return_X_y=True)
    return train_test_split(
        pictures, digits, train_size=400, stratify=digits, random_state=0
    )


X, _, y, _ = split()


# %% baseline
def predict(X: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Learn from X and y. Return a digit for each row of X_test."""
    return LogisticRegression(max_iter=1000).fit(X, y).predict(X_test)


# %% training_plot
fig, axes = plt.subplots(2, 6, figsize=(6.4, 2.6))
for i, ax in enumerate(axes.flat):
    ax.imshow(X[i].reshape(8, 8), cmap="gray")
    ax.set_title(y[i])
    ax.axis("off")
plt.show()


# %% metric
def macro_f1(truth: np.ndarray, guess: np.ndarray) -> float:
    """Return the mean of the classes' F1 scores. Higher is better."""
    return float(f1_score(truth, guess, average="macro"))


# %% scorer
from collections.abc import Callable

import numpy as np


def score_digits(predict: Callable, split: Callable, macro_f1: Callable) -> float:
    X, X_test, y, y_test = split()
    guess, shape = np.asarray(predict(X, y, X_test)), y_test.shape
    assert guess.shape == shape, f"expected shape {shape}, got {guess.shape}"
    assert np.isin(guess, range(10)).all(), "every label must be a digit from 0 to 9"
    return macro_f1(y_test, guess)


# %% validate
def validate(model: Pipeline) -> float:
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=SEED)
    return cross_val_score(model, X, y, scoring="f1_macro", cv=folds).mean()


# %% scaled
def pipeline(*steps: object) -> Pipeline:
    scale = FunctionTransformer(lambda pixels: pixels / 16)
    return make_pipeline(scale, *steps, LogisticRegression(C=10, max_iter=1000))


models = {"scaled pixels": pipeline()}

# %% products
models["pixel products"] = pipeline(PolynomialFeatures(2))

# %% components
models["component products"] = pipeline(PCA(20), PolynomialFeatures(2))

# %% ladder
models["raw pixels"] = LogisticRegression(max_iter=1000)
valid = {name: validate(model) for name, model in models.items()}
hidden = {
    name: score_digits(
        lambda X, y, new, m=model: m.fit(X, y).predict(new), split, macro_f1
    )
    for name, model in models.items()
}
hidden = dict(sorted(hidden.items(), key=lambda item: item[1]))
