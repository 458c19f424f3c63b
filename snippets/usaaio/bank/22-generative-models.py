# %% setup
from fractions import Fraction
from math import prod
from statistics import NormalDist

import numpy as np

rng = np.random.default_rng(0)
GRID = np.linspace(-40, 40, 8001)


def log_density(x: np.ndarray, mean: float, variance: float) -> np.ndarray:
    return -((x - mean) ** 2) / (2 * variance) - np.log(2 * np.pi * variance) / 2


def divergence_by_sum(mean: float, variance: float) -> float:
    log_q, log_p = log_density(GRID, mean, variance), log_density(GRID, 0, 1)
    return np.trapezoid(np.exp(log_q) * (log_q - log_p), GRID)


def trained_error(S: np.ndarray, size: int) -> float:
    """Fit the decoder and the encoder in turn, on data with this covariance."""
    X = np.linalg.cholesky(S).T
    encoder = np.random.default_rng(0).normal(size=(len(S), size))
    for _ in range(300):
        decoder = np.linalg.lstsq(X @ encoder, X)[0]
        encoder = np.linalg.pinv(decoder)
    return np.sum((X - X @ encoder @ decoder) ** 2)


def best_output(p: float, q: float) -> float:
    """Train one logit by gradient descent on the cross-entropy."""
    logit = 0.0
    for _ in range(500):
        D = 1 / (1 + np.exp(-logit))
        logit -= 3 * (q * D - p * (1 - D))
    return D


# %% sample
mu, sd = int(rng.choice([-3, -2, -1, 1, 2, 3, 4])), int(rng.integers(2, 6))
noise = float(rng.choice([-1.5, -0.5, 0.5, 1.5]))
same_quantile = NormalDist(mu, sd).inv_cdf(NormalDist().cdf(noise))

# %% divergence
mu, wide = rng.choice([-3, -2, -1, 1, 2, 3], 2), int(rng.integers(2, 6))
variances = [Fraction(wide), Fraction(1, wide)][:: rng.choice([-1, 1])]
total = (int(mu @ mu) + sum(variances) - 2) / 2

# %% bottleneck
a, b = int(rng.integers(5, 12)), int(rng.integers(2, 5))
c = int(rng.choice([c for c in range(2, 14) if abs(c - a) != b]))
size = int(rng.integers(1, 3))
S = np.array([[a, b, 0], [b, a, 0], [0, 0, c]])
ordered = tuple(sorted([a + b, a - b, c], reverse=True))

# %% discriminator
real = rng.permutation(rng.choice([[1, 2, 3], [1, 1, 2], [2, 3, 5], [1, 3, 4]]))
fake = rng.permutation(rng.choice([[1, 2, 2], [1, 4, 5], [1, 1, 4], [1, 2, 5]]))
p, q = Fraction(real[0], real.sum()), Fraction(fake[0], fake.sum())

# %% generator
a, z = int(rng.integers(2, 6)), int(rng.choice([-3, -2, 2, 3]))
D = Fraction(1, int(rng.choice([4, 5, 10, 20])))
b = np.log(float(D / (1 - D))) - a * z  # so that theta = 1 gives this D


def losses(theta: complex) -> np.ndarray:
    output = 1 / (1 + np.exp(-(a * theta * z + b)))
    return np.array([np.log(1 - output), -np.log(output)])


# %% denoise
signal, spread = (Fraction(int(side), 5) for side in rng.permutation([3, 4]))
x_0, noise = (
    int(rng.choice([-4, -3, -2, 2, 3, 4, 5, 6])),
    int(rng.choice([-2, -1, 1, 2])),
)
x_t = signal * x_0 + spread * noise
alpha_bar = float(signal**2)
jump = [[np.sqrt(alpha_bar), np.sqrt(1 - alpha_bar)], [0, 1]]  # acts on (x_0, noise)

# %% spread
sizes = sorted(rng.choice([2, 3, 4, 5, 6], 3, replace=False).tolist(), reverse=True)
betas, start = [Fraction(1, size) for size in sizes], int(rng.integers(4, 17))
kept = prod(1 - beta for beta in betas)
coefficients = np.eye(4)[0]  # of x_0 and the three noises
for t, beta in enumerate(map(float, betas), 1):
    coefficients = np.sqrt(1 - beta) * coefficients + np.sqrt(beta) * np.eye(4)[t]

# %% best_noise
signal, spread = (Fraction(int(side), 5) for side in rng.permutation([3, 4]))
variance, x_t = int(rng.choice([2, 4, 6, 9])), int(rng.choice([-4, -3, -2, 2, 3, 4]))
total = signal**2 * variance + spread**2
noises = GRID
clean = (x_t - float(spread) * noises) / float(signal)  # the x_0 that each noise needs
posterior = np.exp(log_density(noises, 0, 1) + log_density(clean, 0, variance))
