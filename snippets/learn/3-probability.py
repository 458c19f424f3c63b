# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% game
prizes, chances = np.array([0, 2, 8]), np.array([3, 2, 1]) / 6
mean = np.sum(chances * prizes)
variance = np.sum(chances * (prizes - mean) ** 2)
print(mean.round(2), variance.round(2), np.sqrt(variance).round(2))

# %% draw_price
prize, small = 10 * rng.integers(3, 10), 2 * rng.integers(1, 8)

# %% draw_spread
mu, gap = rng.integers(15, 30), rng.integers(3, 14)

# %% two_games
X = np.array([0, 0, 0, 2, 2, 8])  # the prize for each face of the die
same_roll = X + X
own_rolls = X[:, None] + X  # all 36 pairs of rolls
print(same_roll.var(), own_rolls.var())

# %% draw_difference
a, b, c = rng.integers(3, 8), rng.integers(1, 9), rng.integers(2, 5)

# %% averages_plot
from scipy.stats import norm

fig, axes = plt.subplots(3, 1, figsize=(6, 4.6), sharex=True)
one_game = np.bincount(prizes // 2, chances)  # the chances of 0, 2, 4, ... coins
for ax, n in zip(axes, [1, 4, 64]):
    total = np.ones(1)
    for _ in range(n):
        total = np.convolve(total, one_game)  # the chances after one more game
    ax.vlines(2 * np.arange(len(total)) / n, 0, total, linewidth=min(4, 60 / n))
    ax.axvline(mean, color="k", linestyle="--", linewidth=1)
    ax.text(0.8, 0.7, f"$n = {n}$", transform=ax.transAxes)
    ax.set(ylabel="probability", ylim=(0, None))
axes[-1].set_xlabel("mean prize of $n$ games")
plt.show()
within_two = norm.cdf(2) - norm.cdf(-2)


# %% draw_size
k, error = int(rng.integers(3, 14)), int(rng.integers(2, 5))


# %% hoeffding
def hoeffding(n: int, epsilon: float) -> float:
    return 2 * np.exp(-2 * n * epsilon**2)


TRUTH, QUESTIONS, EPSILON, REPEATS = 0.7, 200, 0.1, 200_000
right = rng.binomial(QUESTIONS, TRUTH, size=REPEATS)  # right answers in each test
misses = np.abs(right - round(TRUTH * QUESTIONS)) >= round(EPSILON * QUESTIONS)


# %% bound_plot
from scipy.stats import binom

sizes = np.arange(10, 401, 10)
fig, ax = plt.subplots(figsize=(6, 3.5))
ax.semilogy(sizes, hoeffding(sizes, EPSILON), "k--", label="Hoeffding's bound")
for truth in (0.5, TRUTH, 0.8):
    too_low = binom.cdf(np.floor(sizes * (truth - EPSILON) + 1e-9), sizes, truth)
    too_high = binom.sf(np.ceil(sizes * (truth + EPSILON) - 1e-9) - 1, sizes, truth)
    ax.semilogy(sizes, too_low + too_high, label=f"true accuracy {truth}")
ax.set(xlabel="test questions $n$", ylabel=f"chance of missing by {EPSILON} or more")
ax.legend()
plt.show()


# %% draw_exponent
k = int(rng.integers(2, 16))

# %% guessers
GUESSERS = 1000
scores = rng.binomial(QUESTIONS, 1 / 2, size=GUESSERS) / QUESTIONS


# %% draw_models
M, p = int(rng.integers(5, 20)), int(rng.integers(2, 6))

# %% larger_five
first, second = np.arange(1, 7)[:, None], np.arange(1, 7)
even = (first + second) % 2 == 0
even_given_five = even[np.maximum(first, second) == 5].mean()

# %% bag
sides = rng.choice([4, 6, 6, 6], size=REPEATS)
rolls = rng.integers(1, sides + 1, size=(2, REPEATS))
simulated = np.mean(sides[(rolls[0] == 2) & (rolls[1] == 3)] == 4)

# Exactly: give each die 144 equally likely tickets, shared among its pairs of rolls.
tickets = [
    (s, i % s + 1, i // s % s + 1) for s in (4, 6, 6, 6) for i in range(4**2 * 3**2)
]
counted = np.mean([s == 4 for s, *seen in tickets if seen == [2, 3]])


# %% thermometers
from scipy.optimize import minimize_scalar


def least_variance(a: float, b: float) -> float:
    # Two independent errors, each equally likely to be plus or minus its size.
    one, two = np.meshgrid([-(a**0.5), a**0.5], [-(b**0.5), b**0.5])
    return minimize_scalar(lambda t: np.var(t * one + (1 - t) * two)).fun


# %% doubling
OPTIONS = {"A": 0.2, "B": 0.1, "C": 0.05, "D": 0.04, "E": 0.02}
margin = minimize_scalar(lambda e: (hoeffding(50, e) - 0.2) ** 2, bounds=(0, 1)).x
doubled = hoeffding(2 * 50, margin)


# %% false_alarm
one_day = hoeffding(400, 0.9 - 0.8) / 2  # only a low score rings the alarm
days = 0
while (days + 1) * one_day <= 0.01:
    days += 1
exact_day = binom.cdf(320, 400, 0.9)  # the chance of at most 320 right answers


# %% which_die
def which_die(prior: np.ndarray, faces: np.ndarray, rolls: np.ndarray) -> np.ndarray:
    """Return the posterior probability of each die, with the shape (k,)."""
    log_both = np.log(prior) + np.log(faces[:, rolls]).sum(axis=1)
    both = np.exp(log_both - log_both.max())
    return both / both.sum()


# %% check_which_die
from collections.abc import Callable
from fractions import Fraction

import numpy as np


def check_which_die(which_die: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    cases = [(2, 2, 1, 6), (3, 4, 5, 10), (4, 6, 2000, 2005), (4, 6, 2000, 1)]
    for k, m, n, likeness in cases:  # the last dice differ by a huge factor
        prior = rng.dirichlet(np.full(k, 5))
        faces = rng.dirichlet(np.full(m, likeness), size=k)
        rolls = rng.choice(m, size=n, p=faces[0])
        exact = [Fraction(p) for p in prior]  # fractions are never rounded to zero
        for die, face in np.ndindex(k, m):
            exact[die] *= Fraction(faces[die, face]) ** int(np.sum(rolls == face))
        top = max(exact)
        expected = np.array([float(value / top) for value in exact])
        found = which_die(prior.copy(), faces.copy(), rolls.copy())
        np.testing.assert_allclose(
            found, expected / expected.sum(), atol=1e-8, err_msg=f"{n} rolls"
        )
