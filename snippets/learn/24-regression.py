# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% digit_task
from sklearn.datasets import load_digits
from sklearn.utils.multiclass import type_of_target

kind_of_target = type_of_target(load_digits().target)


# %% residuals
x = np.array([0, 2, 4, 6, 8])
y = np.array([10, 18, 20, 26, 36])
residuals = y - (2 * x + 12)
print(residuals)
print(np.mean(residuals**2))

# %% line
u, v = x - x.mean(), y - y.mean()
w = np.sum(u * v) / np.sum(u**2)
b = y.mean() - w * x.mean()
print("slope:", w, "intercept:", b)
print("MSE:", np.mean((y - (w * x + b)) ** 2))

# %% line_plot
fig, ax = plt.subplots(figsize=(4.6, 3))
ax.plot(x, w * x + b)
ax.vlines(x, y, w * x + b, color="C1", linestyles="--")
ax.plot(x, y, "ko", ms=4)
ax.set(xlabel="hours of sun", ylabel="ice creams sold")
plt.show()

# %% normal
holiday = np.array([0, 1, 0, 0, 1])
X = np.column_stack([x, holiday, np.ones(5)])
print(np.linalg.solve(X.T @ X, X.T @ y).round(2))  # w_1, w_2 and b

# %% library
from sklearn.linear_model import LinearRegression

model = LinearRegression()
model.fit(np.column_stack([x, holiday]), y)
print(model.coef_.round(2), model.intercept_.round(2))
print(model.predict([[5, 1]]).round(2))


# %% fit_predict
def fit_predict(X: np.ndarray, y: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """Fit a linear regression to X and y, and return its predictions for Z."""
    A = np.column_stack([X, np.ones(len(X))])
    w = np.linalg.solve(A.T @ A, A.T @ y)
    return np.column_stack([Z, np.ones(len(Z))]) @ w


# %% check_fit_predict
from collections.abc import Callable

import numpy as np


def check_fit_predict(fit_predict: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, m, d in [(3, 2, 1), (6, 1, 2), (30, 7, 4)]:
        X, Z = rng.normal(size=(n, d)).round(1), rng.normal(size=(m, d)).round(1)
        y = rng.normal(5, 2, n).round(1)
        w = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
        expected = y.mean() + (Z - X.mean(axis=0)) @ w
        np.testing.assert_allclose(
            fit_predict(X, y, Z), expected, atol=1e-8, strict=True
        )


# %% draw_loss
m, c = rng.integers(3, 7), rng.integers(2, 9)
r1, r2 = 2 * rng.integers(1, 5), -2 * rng.integers(1, 5)
y1, y2 = m + c + r1, 3 * m + c + r2

# %% draw_absolute
r1, r2, mae = rng.integers(1, 4), -rng.integers(1, 4), rng.integers(4, 16)
r3 = 3 * mae - r1 + r2

# %% draw_intercept
m, mean_x, mean_y = rng.integers(2, 6), rng.integers(2, 7), rng.integers(31, 60)

# %% draw_slope
m, mean_y, bend = rng.integers(2, 13), rng.integers(15, 25), rng.choice([-2, -1, 1, 2])
y1, y2, y3 = mean_y - m + bend, mean_y - 2 * bend, mean_y + m + bend
