# %% setup
import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SEED = 0
rng = np.random.default_rng(SEED)

# %% ridge
x, y = np.array([1, 2]), np.array([4, 3])
for lam in [0, 5, 45]:
    print(lam, np.sum(x * y) / (np.sum(x**2) + lam))

# %% paths_plot
strengths = np.linspace(0, 9, 91)
fig, ax = plt.subplots(figsize=(4.6, 3))
ax.plot(strengths, 3 / (1 + strengths), label="ridge (L2)")
ax.plot(strengths, np.maximum(3 - strengths / 2, 0), "--", label="lasso (L1)")
ax.set(xlabel=r"strength $\lambda$", ylabel="best weight")
ax.legend()
plt.show()

# %% pipelines
X = rng.normal(size=(40, 30))
y = 3 * X[:, 0] - 2 * X[:, 1] + X[:, 2] + rng.normal(0, 2, 40)

models = {
    "plain": LinearRegression(),
    "ridge": Ridge(alpha=10),
    "lasso": Lasso(alpha=0.5),
}
errors, used = {}, {}
for name, model in models.items():
    pipeline = make_pipeline(StandardScaler(), model)
    scores = cross_val_score(pipeline, X, y, cv=5, scoring="neg_mean_squared_error")
    errors[name] = -scores.mean()
    pipeline.fit(X, y)
    used[name] = np.sum(model.coef_ != 0)

# %% bias
predictions = np.array([7, 9, 9, 7])
print(np.mean((predictions - 10) ** 2))
print((predictions.mean() - 10) ** 2 + predictions.var())

# %% two_fits
ridge = Ridge(alpha=4, fit_intercept=False)
fits = np.array([ridge.fit([[2]], [target]).coef_[0] for target in [2, 10]])

# %% draw_penalty
w1, w2 = rng.integers(2, 6), -rng.integers(1, 5)
c, lam = rng.integers(2, 8), rng.integers(2, 6)

# %% draw_ridge
m, lam = rng.integers(2, 12), rng.integers(1, 5)
y2 = m * (5 + lam) // 3
y1 = m * (5 + lam) - 2 * y2

# %% draw_lasso
c, lam = rng.integers(5, 17), 2 * rng.integers(1, 5)

# %% draw_scale
centre, s = rng.integers(30, 60), rng.integers(2, 6)
z = rng.choice([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])

# %% draw_bias
truth, bias, spread = rng.integers(10, 30), rng.integers(2, 7), rng.integers(2, 10)
