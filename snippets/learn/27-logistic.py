# %% setup
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

SEED = 0
rng = np.random.default_rng(SEED)


# %% sigmoid
def sigmoid(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-z))


hours = np.array([0, 3, 4, 5, 8])
print(sigmoid(hours - 4).round(2))

# %% losses
for p in [0.99, 0.5, 0.01]:
    print("p:", p, "loss:", round(-np.log(p), 2))

# %% train
x = np.array([1, 2, 3, 4, 6, 7, 8, 9])
y = np.array([0, 0, 0, 1, 1, 0, 1, 1])
w, b, learning_rate = 0, 0, 0.1
for _ in range(5000):
    p = sigmoid(w * x + b)
    w = w - learning_rate * np.mean((p - y) * x)
    b = b - learning_rate * np.mean(p - y)
print(f"w = {w:.2f}, b = {b:.2f}")

# %% fit_plot
grid = np.linspace(0, 10, 100)
fig, ax = plt.subplots(figsize=(4.8, 3))
ax.plot(grid, sigmoid(w * grid + b))
ax.plot(x, y, "ko")
ax.axvline(-b / w, color="C1", ls="--")
ax.set(xlabel="hours of work", ylabel="probability of a pass")
plt.show()

# %% library
model = LogisticRegression(C=1e9).fit(x[:, None], y)
print(f"w = {model.coef_[0, 0]:.2f}, b = {model.intercept_[0]:.2f}")
print(model.predict_proba([[7]]).round(2))  # fail, pass


# %% one_step
def loss(w: float, b: float) -> float:
    return log_loss([0, 1, 1, 1], sigmoid(w * np.array([1, 2, 4, 5]) + b))


h = 1e-5
new_w = -2 * (loss(h, 0) - loss(-h, 0)) / (2 * h)
new_b = -2 * (loss(0, h) - loss(0, -h)) / (2 * h)

# %% draw_logit
odds = int(rng.integers(2, 20))
chance = Fraction(odds, odds + 1)

# %% draw_boundary
w1, w2, x1 = rng.integers(2, 6, 3)
x2 = rng.integers(1, 12)

# %% draw_fail
percent = 5 * rng.choice([2, 3, 4, 5, 6, 7, 8, 12, 13, 14, 15, 16, 17, 18, 19])

# %% draw_gradient
x1, tenths = rng.integers(2, 9), rng.integers(1, 10)
z = np.log(tenths / (10 - tenths))
