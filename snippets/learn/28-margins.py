# %% setup
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

SEED = 0
rng = np.random.default_rng(SEED)


# %% turning_c
def street_width(C: float) -> float:
    """One point of the class +1 has strayed close to the other class."""
    points = np.c_[[0, 1, 2, 2.5, 8, 9, 10]]
    svm = SVC(kernel="linear", C=C).fit(points, [-1, -1, -1, 1, 1, 1, 1])
    return 2 / abs(svm.coef_[0, 0])


# %% doubling
def describe(w: np.ndarray, b: float) -> tuple[float, float, float]:
    """The score of (1, 3), its distance, and where the boundary cuts the first axis."""
    score = w @ [1, 3] + b
    return score, abs(score) / np.linalg.norm(w), -b / w[0]


same = np.isclose(describe(np.array([3, 4]), -5), describe(np.array([6, 8]), -10))
doubling_changes = {
    "A": not same[0] and same[2],
    "B": same[0] and not same[2],
    "C": not same[1],
}


# %% margin
X = np.array([[1, 1], [0, 1], [1, -1], [3, 3], [5, 2], [3, 5]])
y = np.array([-1, -1, -1, 1, 1, 1])


def margin(w: np.ndarray, b: float) -> float:
    """The distance from the line to the nearest point; negative if one is wrong."""
    return np.min(y * (X @ w + b)) / np.linalg.norm(w)


print("upright line:", margin(np.array([1, 0]), -2).round(2))
print("slanted line:", margin(np.array([1, 1]), -4).round(2))

# %% margin_plot
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.5), sharey=True)
ends = np.array([-2, 6])
axes[0].axvline(2, color="k")
axes[0].axvspan(1, 3, color="gray", alpha=0.2, lw=0)
axes[1].plot(ends, 4 - ends, "k")
axes[1].fill_between(ends, 2 - ends, 6 - ends, color="gray", alpha=0.2, lw=0)
for ax, title in zip(axes, ("$x_1 = 2$", "$x_1 + x_2 = 4$")):
    ax.plot(*X[y < 0].T, "o", label="$y = -1$")
    ax.plot(*X[y > 0].T, "^", ms=7, label="$y = +1$")
    ax.set(title=title, xlabel="$x_1$", xlim=(-1.5, 5.5), ylim=(-1.5, 5.5))
    ax.set_aspect("equal")
axes[0].set_ylabel("$x_2$")
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2)
plt.show()

# %% library
svm = SVC(kernel="linear", C=1000).fit(X, y)
print("w:", svm.coef_[0].round(2), " b:", svm.intercept_.round(2))
print("support vectors:", X[svm.support_].tolist())
print("alpha:", np.abs(svm.dual_coef_[0]).round(2))


# %% widest
def widest(points: list[int]) -> tuple[float, float]:
    svm = SVC(kernel="linear", C=1000).fit(np.c_[points], [-1, -1, 1, 1])
    w, b = svm.coef_[0, 0], svm.intercept_[0]
    return round(-b / w, 3), round(1 / w, 3)


# %% draw_distance
x1, x2, gap = rng.integers(1, 5), rng.integers(1, 5), rng.integers(2, 12)
bias = -5 * gap - 4 * x1 - 3 * x2

# %% draw_line
left, gap = rng.integers(4, 12), rng.integers(2, 7)

# %% draw_hinge
score = rng.integers(2, 16)
by_library = hinge_loss([-1], [score])

# %% draw_weights
q1, q2 = rng.integers(1, 7, 2).tolist()
d1, d2 = (rng.permutation([rng.choice([2, 3]), 1]) * rng.choice([-1, 1], 2)).tolist()
p1, p2 = q1 + d1, q2 + d2
alpha = Fraction(2, d1**2 + d2**2)
