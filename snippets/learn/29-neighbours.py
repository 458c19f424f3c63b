# %% setup
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import entropy
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

SEED = 0
rng = np.random.default_rng(SEED)

# %% find_leaves
leaves = (
    DecisionTreeRegressor(max_depth=4)
    .fit(np.arange(64)[:, None], np.arange(64))
    .get_n_leaves()
)


# %% vote
def vote(X: np.ndarray, y: np.ndarray, z: np.ndarray, k: int) -> int:
    """The most common label among the k rows of X that are nearest to z."""
    distances = ((X - z) ** 2).sum(axis=1)
    nearest = np.argsort(distances)[:k]
    return np.bincount(y[nearest]).argmax()


hours = np.array([[1], [2], [3], [4], [6], [7], [8], [9]])
passed = np.array([0, 0, 0, 1, 1, 0, 1, 1])
for k in [1, 3]:
    print("k:", k, "prediction:", vote(hours, passed, np.array([7]), k))

# %% knn_plot
X, y = make_moons(200, noise=0.35, random_state=SEED)
X_test, y_test = make_moons(2000, noise=0.35, random_state=SEED + 1)
across, up = np.linspace(-2, 3, 90), np.linspace(-1.6, 2.1, 70)
grid = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)


def draw(ax: plt.Axes, guesses: np.ndarray, title: str) -> None:
    regions = guesses.reshape(len(up), len(across)).astype(float)
    ax.contourf(across, up, regions, [-1, 0.5, 2], colors=["C0", "C1"], alpha=0.25)
    ax.plot(*X[y == 0].T, "o", ms=1.6)
    ax.plot(*X[y == 1].T, "^", ms=2)
    ax.set(title=title, xlabel="$x_1$", aspect="equal", xlim=(-2, 3), ylim=(-1.6, 2.1))


fig, axes = plt.subplots(1, 2, figsize=(6.6, 2.9), sharey=True)
knn_accuracy = {}
for ax, k in zip(axes, (1, 15)):
    model = KNeighborsClassifier(k).fit(X, y)
    knn_accuracy[k] = model.score(X_test, y_test)
    draw(ax, model.predict(grid), f"$k = {k}$")
axes[0].set_ylabel("$x_2$")
plt.show()


# %% impurity_plot
p = np.linspace(0, 1, 201)
fig, ax = plt.subplots(figsize=(4.6, 2.9))
ax.plot(p, entropy([p, 1 - p], base=2), label="entropy")
ax.plot(p, 2 * p * (1 - p), "--", label="Gini")
ax.set(xlabel="share of passes", ylabel="impurity")
ax.legend(loc="lower center")
plt.show()


# %% questions
def gini(y: np.ndarray) -> float:
    shares = np.bincount(y) / len(y)
    return 1 - np.sum(shares**2)


for t in [1, 2, 3, 4, 6, 7, 8]:
    left, right = passed[hours[:, 0] <= t], passed[hours[:, 0] > t]
    impurity = (len(left) * gini(left) + len(right) * gini(right)) / len(passed)
    print("at most", t, "hours:", round(impurity, 2))

# %% tree
tree = DecisionTreeClassifier(random_state=SEED).fit(hours, passed)
print(export_text(tree, feature_names=["hours"]))

# %% stump
six, labels = np.arange(1, 7)[:, None], np.array([0, 1, 0, 0, 1, 1])
stump = DecisionTreeClassifier(max_depth=1).fit(six, labels)
sizes = stump.tree_.n_node_samples[1:]  # entry 0 is the group before the question
left_over = np.average(stump.tree_.impurity[1:], weights=sizes)

# %% draw_neighbours
t1, t2, t3, t4 = (2 * rng.integers(low, low + 6) for low in (1, 7, 14, 25))
by_library = (
    KNeighborsRegressor(2)
    .fit([[1], [4], [7], [12]], [t1, t2, t3, t4])
    .predict([[6]])[0]
)

# %% draw_gini
passes, fails = rng.integers(2, 9, 2).tolist()
share, group = Fraction(passes, passes + fails), np.repeat([1, 0], [passes, fails])

# %% draw_split
pure, mixed = 2 * int(rng.integers(1, 6)) + 1, 2 * int(rng.integers(1, 6))
