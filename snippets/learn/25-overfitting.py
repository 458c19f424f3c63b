# %% setup
import matplotlib.pyplot as plt
import numpy as np
from numpy.polynomial import Polynomial
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score, train_test_split

SEED = 0
rng = np.random.default_rng(SEED)
x = rng.uniform(4, 34, 80)
y = 140 - (x - 28) ** 2 / 5 + rng.normal(0, 8, 80)  # a pattern plus noise

# %% split
x_train, x_test, y_train, y_test = train_test_split(
    x, y, train_size=20, random_state=SEED
)
print(len(x_train), len(x_test))


# %% degrees
def mse(curve: Polynomial, x: np.ndarray, y: np.ndarray) -> float:
    return np.mean((y - curve(x)) ** 2)


curves = {}
for degree in [1, 2, 12]:
    curves[degree] = Polynomial.fit(x_train, y_train, degree)
    print("degree", degree, "MSE", round(mse(curves[degree], x_train, y_train)))

# %% curves_plot
grid = np.linspace(4, 34, 300)
fig, ax = plt.subplots()
for degree, style in [(1, "--"), (2, "-"), (12, ":")]:
    ax.plot(grid, curves[degree](grid), style, label=f"degree {degree}")
ax.plot(x_train, y_train, "ko", ms=5)
ax.set(xlabel="temperature (°C)", ylabel="ice creams sold", ylim=(0, 180))
fig.legend(loc="outside upper center", ncols=3)
plt.show()


# %% cross_validate
def cv_error(x: np.ndarray, y: np.ndarray, degree: int, k: int) -> float:
    rows, fold_errors = np.arange(len(y)), []
    for fold in np.array_split(rows, k):
        rest = np.delete(rows, fold)
        curve = Polynomial.fit(x[rest], y[rest], degree)
        fold_errors.append(mse(curve, x[fold], y[fold]))
    return np.mean(fold_errors)


errors = {degree: cv_error(x_train, y_train, degree, k=5) for degree in [1, 2, 12]}

# %% final
print("degree 2:", round(mse(curves[2], x_test, y_test)))
print("baseline:", round(np.mean((y_test - y_train.mean()) ** 2)))

# %% library
scores = cross_val_score(
    LinearRegression(),
    x_train[:, None],
    y_train,
    cv=KFold(5),
    scoring="neg_mean_squared_error",
)
library_error = -scores.mean()

# %% by_hand
few_x, few_y = np.array([0, 1, 2]), np.array([0, 4, 2])
# The baseline is a polynomial of degree 0.
best = np.argmin([cv_error(few_x, few_y, degree, k=3) for degree in [0, 1]])
winner = Polynomial.fit(few_x, few_y, best)
by_hand_error = round(mse(winner, np.array([3, 4]), np.array([3, 5])), 6)

# %% draw_baseline
centre = rng.integers(12, 30)
r1, r2 = 2 * rng.integers(1, 6), -2 * rng.integers(1, 5)

# %% draw_fits
choices, k = rng.integers(3, 10), rng.choice([3, 4, 5, 10])

# %% draw_rows
k, size, held = rng.integers(3, 6), 5 * rng.integers(2, 12), 10 * rng.integers(2, 6)
