# %% setup
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

SEED = 0
rng = np.random.default_rng(SEED)


# %% density
def density(x: np.ndarray, mu: float, sigma: float) -> np.ndarray:
    return np.exp(-((x - mu) ** 2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))


width = 0.001
middles = np.arange(-1 + width / 2, 1, width)
area = np.sum(density(middles, 0, 1) * width)
print(round(area, 3))

# %% density_plot
xs = np.linspace(-3.5, 3.5, 400)
strips = np.arange(-0.875, 1, 0.25)
fig, ax = plt.subplots(figsize=(5.6, 3))
ax.bar(strips, density(strips, 0, 1), width=0.25, alpha=0.4, edgecolor="k")
ax.plot(xs, density(xs, 0, 1), label=r"$\mu = 0$, $\sigma = 1$")
ax.plot(xs, density(xs, 2, 0.25), "--", color="C1", label=r"$\mu = 2$, $\sigma = 1/4$")
ax.set(xlabel="$x$", ylabel="density $p(x)$")
ax.legend(loc="upper left")
plt.show()

# %% shift
epsilon = rng.normal(size=1_000_000)
heights = 170 + 8 * epsilon
print(round(heights.mean()), round(heights.std()))

# %% draw_shift
mu, sigma, drawn = rng.integers(1, 20), rng.integers(2, 7), rng.choice([-2, -1, 2])

# %% add
other = rng.normal(size=1_000_000)
total = 3 * epsilon + 4 * other
print(round(total.std(), 1))

# %% draw_sum
a, b = rng.integers(3, 9), rng.integers(1, 3)

# %% fit
values = np.array([1, 3, 3, 9])
for mean, spread in [(4, 1), (4, 3), (4, 9), (6, 3)]:
    nll = -np.log(density(values, mean, spread)).mean()
    print(mean, spread, round(nll, 2))

# %% draw_fit
centre, gap = rng.integers(10, 30), rng.integers(2, 12)
pair = [centre - gap, centre + gap]

# %% tables
q = np.array([1 / 2, 1 / 2])
p = np.array([1 / 4, 3 / 4])
kl_qp = np.sum(q * np.log(q / p))
kl_pq = np.sum(p * np.log(p / q))
print(round(kl_qp, 3), round(kl_pq, 3))

# %% draw_die
used, sides = rng.integers(2, 5), rng.choice([6, 8, 10, 12, 20])
die = [1] * used + [0] * (sides - used)

# %% simulate_kl
x = 1 + 2 * epsilon
simulated = np.mean(np.log(density(x, 1, 2) / density(x, 0, 1)))
formula = (1**2 + 2**2 - 1 - np.log(2**2)) / 2


# %% grid_kl
def grid_kl(mu_q: float, sigma_q: float, mu_p: float, sigma_p: float) -> float:
    """Add up q ln(q / p) over thin strips."""
    x, step = np.linspace(mu_q - 10 * sigma_q, mu_q + 10 * sigma_q, 2001, retstep=True)
    log_ratio = stats.norm.logpdf(x, mu_q, sigma_q) - stats.norm.logpdf(
        x, mu_p, sigma_p
    )
    return float(np.sum(density(x, mu_q, sigma_q) * log_ratio * step))


# %% draw_means
first, apart, sd = rng.integers(1, 9), rng.integers(3, 16), rng.choice([2, 5])

# %% digits
images = load_digits().data
images = images + rng.normal(size=images.shape)
train, test = train_test_split(images, test_size=500, random_state=SEED)

# %% models
centres = train.mean(axis=0)
gaussian = stats.multivariate_normal
models = {
    "baseline": gaussian(np.full(64, train.mean()), train.var() * np.eye(64)),
    "diagonal": gaussian(centres, np.diag(train.var(axis=0))),
    "full": gaussian(centres, np.cov(train.T, bias=True)),
}
test_nll = {name: -model.logpdf(test).mean() for name, model in models.items()}

# %% samples_plot
rows = {name: model.rvs(8, random_state=rng) for name, model in models.items()}
rows["real"] = test[:8]
fig, axes = plt.subplots(4, figsize=(6, 3.2))
for ax, (name, row) in zip(axes, rows.items()):
    framed = np.pad(row.reshape(-1, 8, 8), ((0, 0), (0, 0), (1, 1)))
    ax.imshow(np.hstack(framed), cmap="gray_r", vmin=0, vmax=16)
    ax.set(xticks=[], yticks=[])
    ax.set_ylabel(name, rotation=0, ha="right", va="center")
plt.show()


# %% noisy_kl
def noisy_kl(X: np.ndarray, s: float) -> float:
    """Fit a diagonal Gaussian to X, add noise, and compare it with N(0, I)."""
    mu = X.mean(axis=0)
    variance = X.var(axis=0) + s**2
    return np.sum(mu**2 + variance - 1 - np.log(variance)) / 2


# %% check_noisy_kl
from collections.abc import Callable

import numpy as np


def check_noisy_kl(noisy_kl: Callable[..., float]) -> None:
    rng = np.random.default_rng(0)
    cases = [(np.array([[-1.0], [1.0]]), 0.0), (np.array([[3.0, 0], [3, 4]]), 2.0)]
    cases.append((rng.normal(1, 2, size=(30, 5)), 0.5))
    strips = np.arange(-10, 10, 0.01)
    chances = np.exp(-(strips**2) / 2) / np.sqrt(2 * np.pi) * 0.01
    for X, s in cases:
        expected = 0.0
        for column in X.T:
            sigma = np.hypot(column.std(), s)
            x = column.mean() + sigma * strips
            expected += chances @ ((x**2 - strips**2) / 2 - np.log(sigma))
        found = noisy_kl(X.copy(), s)
        assert np.ndim(found) == 0, "Return one number."
        assert np.isclose(found, expected, atol=1e-6), (
            f"For s = {s} and X =\n{X}\nexpected {expected:.4f}, but got {found:.4f}."
        )
