# %% setup
from fractions import Fraction

import numpy as np
import torch
from sklearn.cluster import KMeans
from sklearn.metrics import precision_score, recall_score
from sklearn.tree import DecisionTreeClassifier
from torch import nn

rng = np.random.default_rng(0)


def reduced(top: int, bottom: int) -> str:
    """A fraction in LaTeX, and then its lowest terms if they differ."""
    low = Fraction(int(top), int(bottom))
    written = rf"\frac{{{top}}}{{{bottom}}}"
    if low.denominator == bottom:
        return written
    return rf"{written} = \frac{{{low.numerator}}}{{{low.denominator}}}"


def listed(values: np.ndarray, between: str = ", ") -> str:
    return between.join(str(value) for value in values)


def gini(red: int, blue: int) -> Fraction:
    return 1 - Fraction(red, red + blue) ** 2 - Fraction(blue, red + blue) ** 2


# %% precision_or_recall
tp, fp, fn = 2 * rng.integers(6, 21), *rng.choice(range(2, 21, 2), 2, replace=False)
tn = 100 - tp - fp - fn
asked = str(rng.choice(["precision", "recall"]))
shares = {
    "A": Fraction(tp, tp + fp),
    "B": Fraction(tp, tp + fn),
    "C": Fraction(tp + tn, 100),
    "D": Fraction(tn, tn + fp),
}
truth = np.repeat([1, 0, 1, 0], [tp, fp, fn, tn])
predicted = np.repeat([1, 1, 0, 0], [tp, fp, fn, tn])
measured = (precision_score if asked == "precision" else recall_score)(truth, predicted)

# %% one_round
first = rng.integers(1, 6)
second = first + rng.choice([7, 9, 11])  # an odd gap, so that no point is on the border
border = (first + second) / 2
size = rng.integers(2, 4)
left = np.sort(rng.choice(np.arange(0, int(border) + 1), size, replace=False))
right = np.sort(rng.choice(np.arange(int(border) + 1, 21), 6 - size, replace=False))
points = np.concatenate([left, right])
centres = Fraction(left.sum(), len(left)), Fraction(right.sum(), len(right))
with_old = (
    Fraction(left.sum() + first, size + 1),
    Fraction(right.sum() + second, 7 - size),
)
k_means = KMeans(2, init=[[first], [second]], n_init=1, max_iter=1).fit(points[:, None])

# %% best_line
x_mean, y_mean = rng.integers(4, 7), rng.integers(6, 10)
dx = rng.choice([[-3, -1, 1, 3], [-2, -1, 1, 2]])
low, high = rng.integers(2, 6), rng.integers(3, 6)
wobble = rng.integers(-1, 2)
dy = rng.choice([-1, 1]) * np.array([-low, wobble, low - high - wobble, high])
x, y, new_x = x_mean + dx, y_mean + dy, x_mean + rng.integers(4, 6)
w = Fraction(dx @ dy, dx @ dx)
prediction = y_mean + w * (new_x - x_mean)
through_ends = y[0] + Fraction(y[3] - y[0], x[3] - x[0]) * (new_x - x[0])

# %% split
n_left, n_right = rng.permutation(
    rng.choice([[4, 6], [4, 8], [5, 10], [3, 6], [4, 12]])
).tolist()
red_left = int(rng.integers(n_left // 2 + 1, n_left))
red_right = int(rng.integers(1, (n_right + 1) // 2))
blue_left, blue_right = n_left - red_left, n_right - red_right
n, red, blue = n_left + n_right, red_left + red_right, blue_left + blue_right
before, g_left, g_right = (
    gini(red, blue),
    gini(red_left, blue_left),
    gini(red_right, blue_right),
)
after = (n_left * g_left + n_right * g_right) / n
side = np.repeat([[0], [1]], [n_left, n_right], axis=0)
colour = np.repeat([0, 1, 0, 1], [red_left, blue_left, red_right, blue_right])
tree = DecisionTreeClassifier(max_depth=1).fit(side, colour).tree_

# %% small_network
c_in, c_out = int(rng.choice([2, 3])), int(rng.choice([4, 5, 8]))
k, p = rng.choice([[3, 1], [5, 1], [5, 2]]).tolist()
width, classes = int(rng.choice([16, 20, 24, 28])), int(rng.choice([3, 5, 10]))
mapped = (width + 2 * p - k) // 2 + 1
pooled = mapped // 2
features = c_out * pooled**2
in_convolution, in_linear = c_out * (c_in * k**2 + 1), classes * (features + 1)
network = nn.Sequential(
    nn.Conv2d(c_in, c_out, k, stride=2, padding=p),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Flatten(),
    nn.LazyLinear(classes),  # it finds its input size from the first batch
)
network(torch.zeros(1, c_in, width, width))
