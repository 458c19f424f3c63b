# %% setup
from itertools import count, product

import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
from scipy.integrate import quad
from scipy.stats import binom
from sklearn.naive_bayes import BernoulliNB

SEED = 0
rng = np.random.default_rng(SEED)

# %% factory
Q, A, B = 0.02, 0.8, 0.1


def factory(batteries: int, sensors: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the alarms, shape (batteries, sensors), and which batteries are faulty."""
    faulty = rng.random(batteries) < Q
    rate = np.where(faulty, A, B)
    return rng.random((batteries, sensors)) < rate[:, None], faulty


alarms, faulty = factory(1_000_000, 2)
share_faulty = faulty[alarms[:, 0]].mean()  # among those where sensor 0 rings

# %% crowd_plot
CROWD = 1_000
caught, missed = round(CROWD * Q * A), round(CROWD * Q * (1 - A))
accused, passed = round(CROWD * (1 - Q) * B), round(CROWD * (1 - Q) * (1 - B))
kind = np.repeat(np.arange(4), [caught, missed, accused, passed])
across, down = np.divmod(np.arange(CROWD), 20)
STYLES = [
    ("faulty, alarm", "s", "C1", "C1"),
    ("faulty, silent", "s", "none", "C1"),
    ("good, alarm", "o", "C0", "C0"),
    ("good, silent", "o", "none", "gray"),
]
fig, ax = plt.subplots(figsize=(6.8, 3.5))
for i, (label, marker, face, edge) in enumerate(STYLES):
    style = {"mfc": face, "mec": edge, "ms": 4.5, "mew": 0.7, "label": label}
    ax.plot(across[kind == i], -down[kind == i], marker, **style)
ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, markerscale=1.6)
ax.set(aspect="equal")
ax.axis("off")
plt.show()


# %% one_at_a_time
def one_at_a_time(q: float, a: float, b: float, k: int, s: int) -> float:
    """Update the probability of a fault after each of k alarms and s silences."""
    for if_faulty, if_good in [(a, b)] * int(k) + [(1 - a, 1 - b)] * int(s):
        q = q * if_faulty / (q * if_faulty + (1 - q) * if_good)
    return q


# %% evidence_plot
STORY = (1, 0, 1, 1, 0, 0, 1, 1)
rung = np.cumsum([0, *STORY])
belief = np.array([one_at_a_time(Q, A, B, k, t - k) for t, k in enumerate(rung)])
fig, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3.3))
for ax, values in [(left, belief), (right, np.log(belief / (1 - belief)))]:
    for t, alarm in enumerate(STORY):
        ax.plot([t, t + 1], values[t : t + 2], color="C1" if alarm else "C0")
    ax.plot(values, "k.")
    ax.set(xlabel="sensors read")
left.set(ylabel="probability of a fault")
right.set(ylabel="log-odds of a fault")
left.legend(left.lines[:2], ["alarm", "silence"])
plt.show()

# %% odds
SENSORS, SHIP_FAULTY, SCRAP_GOOD = 8, 2_500, 10


def odds(k: int) -> float:
    return Q / (1 - Q) * (A / B) ** k * ((1 - A) / (1 - B)) ** (SENSORS - k)


# %% all_patterns
patterns = np.array(list(product([0, 1], repeat=SENSORS)))  # every possible reading
with_faulty = Q * np.where(patterns, A, 1 - A).prod(axis=1)
with_good = (1 - Q) * np.where(patterns, B, 1 - B).prod(axis=1)


def mean_cost(scrap: np.ndarray) -> float:
    """Return the cost per battery of the rule that scraps these patterns."""
    return SCRAP_GOOD * with_good[scrap].sum() + SHIP_FAULTY * with_faulty[~scrap].sum()


costs = np.array([mean_cost(patterns.sum(axis=1) >= k) for k in range(SENSORS + 2)])


def error_rate(k: int) -> float:
    scrap = patterns.sum(axis=1) >= k
    return with_good[scrap].sum() + with_faulty[~scrap].sum()


# %% rate_plot
theta = np.linspace(0, 1, 200)
fig, ax = plt.subplots()
for (k, n), colour in zip([(0, 0), (3, 3), (16, 20)], ["gray", "C1", "C0"]):
    height = (n + 1) * binom.pmf(k, n, theta)
    ax.plot(theta, height, color=colour, label=f"{k} of {n}" if n else "no data")
    ax.plot((k + 1) / (n + 2), 0, "^", color=colour, ms=10, clip_on=False, zorder=3)
ax.set(xlabel=r"alarm rate $\theta$", ylabel="density", ylim=(0, None))
ax.legend(title="alarms")
plt.show()


# %% next_alarm
def next_alarm(k: int, s: int) -> float:
    """Average the rate over its posterior, by numerical integration."""
    top = quad(lambda t: t * t**k * (1 - t) ** s, 0, 1, epsabs=0)[0]
    bottom = quad(lambda t: t**k * (1 - t) ** s, 0, 1, epsabs=0)[0]
    return top / bottom


rates = rng.random(400_000)  # many sensors, each with its own rate
rings = rng.random((len(rates), 4)) < rates[:, None]
fourth = rings[rings[:, :3].all(axis=1), 3].mean()


# %% posterior
def posterior(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Learn from X and y. Return the probability of a fault for each row of X_new."""
    faulty, good = X[y == 1], X[y == 0]
    a = (faulty.sum(axis=0) + 1) / (len(faulty) + 2)  # shape (d,)
    b = (good.sum(axis=0) + 1) / (len(good) + 2)
    q = (len(faulty) + 1) / (len(y) + 2)

    alarms = X_new @ np.log(a / b)  # shape (m,)
    silences = (1 - X_new) @ np.log((1 - a) / (1 - b))
    z = np.log(q / (1 - q)) + alarms + silences
    return np.exp(-np.logaddexp(0, -z))  # 1 / (1 + exp(-z)), without overflow


# %% check_posterior
import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np


def exact_weight(rows: np.ndarray, reading: np.ndarray) -> Fraction:
    """Prior times likelihood of one class, up to a factor that both classes share."""
    agree = (rows == reading).sum(axis=0).tolist()
    top = (len(rows) + 1) * math.prod(count + 1 for count in agree)
    return Fraction(top, (len(rows) + 2) ** len(agree))


def check_posterior(posterior: Callable[..., np.ndarray]) -> None:
    rng = np.random.default_rng(0)
    for n, d, m in [(3, 1, 2), (5, 2, 3), (40, 6, 5), (400, 1500, 4)]:
        X, X_new = rng.integers(0, 2, (n, d)), rng.integers(0, 2, (m, d))
        y = rng.permutation(np.arange(n) % 5 % 2)
        expected = []
        for reading in X_new:
            good, faulty = (exact_weight(X[y == c], reading) for c in (0, 1))
            expected.append(float(faulty / (good + faulty)))
        got = posterior(X.copy(), y.copy(), X_new.copy())
        assert np.shape(got) == (m,), f"expected shape {(m,)}, got {np.shape(got)}"
        assert np.isfinite(got).all(), f"with {d} sensors, the result is {got}"
        assert np.allclose(got, expected), f"expected {expected}, got {got}"


# %% learned
RECORDS, COPIES = 5_000, 3
X, y = factory(RECORDS, SENSORS)
learned = posterior(X, y, patterns)
echoed = posterior(np.tile(X, COPIES), y, np.tile(patterns, COPIES))
threshold = SCRAP_GOOD / (SCRAP_GOOD + SHIP_FAULTY)
fits = [posterior(*factory(RECORDS, SENSORS), patterns) for _ in range(50)]
learned_cost = np.mean([mean_cost(p > threshold) for p in fits])

prior = (np.bincount(y) + 1) / (len(y) + 2)
library = BernoulliNB(alpha=1, class_prior=prior).fit(X, y)
same_as_library = np.allclose(learned, library.predict_proba(patterns)[:, 1])

# %% echo_plot
true_z = np.log(with_faulty / with_good)
shown = np.abs(true_z) < 9  # further out, a probability rounds to 1
fig, ax = plt.subplots()
slopes = {}
for label, p, marker in [("8 sensors", learned, "o"), ("3 copies", echoed, "s")]:
    z = np.log(p[shown] / (1 - p[shown]))
    slopes[label] = np.polyfit(true_z[shown], z, 1)[0]
    ax.plot(true_z[shown], z, marker, ms=4, alpha=0.6, label=label)
ax.axline((0, 0), slope=1, color="k", linewidth=1, linestyle=":", label="the truth")
ax.set(xlabel="true log-odds", ylabel="log-odds of the classifier")
ax.legend()
plt.show()

# %% test_size
RULES, EPSILON, DELTA = 20, 0.01, 0.05


def bound(n: int, rules: int = RULES) -> float:
    return rules * 2 * np.exp(-2 * n * EPSILON**2)


needed = next(n for n in count(1) if bound(n) <= DELTA)


# %% bound_plot
def exact_risk(n: np.ndarray, error: float) -> np.ndarray:
    """The chance that one of RULES independent rules is off by EPSILON or more."""
    low, high = np.round(n * (error - EPSILON), 6), np.round(n * (error + EPSILON), 6)
    one = binom.cdf(np.floor(low), n, error) + binom.sf(np.ceil(high) - 1, n, error)
    return -np.expm1(RULES * np.log1p(-one))


ERRORS = (0.5, 0.02)
sizes = np.arange(500, 45_001, 500)
fig, ax = plt.subplots()
ax.semilogy(sizes, np.minimum(bound(sizes), 1), color="k", label="our bound")
for error in ERRORS:
    ax.semilogy(sizes, exact_risk(sizes, error), label=f"exact, error rate {error}")
ax.axhline(DELTA, color="gray", linewidth=1, linestyle=":")
ax.set(xlabel="test batteries", ylabel="risk of a misjudged rule")
ax.set_ylim(1e-4, 2)
ax.legend(loc="lower center")
plt.show()
enough = {error: sizes[exact_risk(sizes, error) <= DELTA][0] for error in ERRORS}

# %% second_drill
second_rings = alarms[alarms[:, 0], 1].mean()

# %% three_drill
p = sp.Symbol("p")
options = {"ship": SHIP_FAULTY * p, "scrap": SCRAP_GOOD * (1 - p), "open": 4}
(open_from,) = sp.solve(options["ship"] - options["open"])
(open_until,) = sp.solve(options["scrap"] - options["open"])
chances = [one_at_a_time(Q, A, B, k, SENSORS - k) for k in range(SENSORS + 1)]
cheapest = [
    min(options, key=lambda name: sp.S(options[name]).subs(p, chance))
    for chance in chances
]
