# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
import torch
from scipy.integrate import odeint
from scipy.interpolate import CubicSpline
from scipy.optimize import least_squares, minimize_scalar

SEED = 0

# %% pendulum
G = 9.8
GAP = slice(201, 467)


def swing(start: tuple, times: np.ndarray, mu: float, beta: float) -> np.ndarray:
    """Return theta and omega at each time, given both at the first time."""

    def rates(state: np.ndarray, _: float) -> tuple[float, float]:
        theta, omega = state
        return omega, -mu * omega - beta * np.sin(theta)

    return odeint(rates, start, times, rtol=1e-9, atol=1e-11, mxstep=5000)


def simulate(t: np.ndarray, theta0: float, guess: tuple) -> np.ndarray:
    """Return theta at the times t, which start at 0."""
    l, mu, F, t_F = guess
    before = swing((theta0, 0), np.r_[t[t < t_F], t_F], mu, G / l)
    after = swing(before[-1], np.r_[t_F, t[t >= t_F]], mu, (G + F) / l)
    return np.r_[before[:-1, 0], after[1:, 0]]


def next_zero(theta0: float, guess: tuple, end: float) -> float:
    t = np.linspace(end, end + 4, 400)
    theta = simulate(np.r_[0, t], theta0, guess)[1:]
    return CubicSpline(t, theta).roots(extrapolate=False)[0]


def record(theta0: float, truth: tuple) -> tuple[np.ndarray, ...]:
    """Return the times, the angles, and the five right answers."""
    t = np.delete(np.linspace(0, 15, 1000), GAP)
    answers = np.r_[truth, next_zero(theta0, truth, t[-1])]
    return t, simulate(t, theta0, truth), answers


def make_data(seed: int) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(seed)
    theta0, *truth = rng.uniform((0.8, 3, 0.3, 20, 3.3), (1.4, 6, 0.6, 60, 6.7))
    return record(theta0, truth)


files = [make_data(seed) for seed in range(5)]  # for the scorer
t, theta, _ = make_data(5)  # for you to look at


# %% baseline
def solve(t: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Return l, mu, F, t_F and t_0."""
    return np.array([1, 1, 10, 1, 1])


# %% metric
def points(guess: np.ndarray, truth: np.ndarray) -> float:
    errors = np.abs(np.subtract(guess, truth))  # l, mu, F, t_F, t_0
    return np.exp(-errors * [10, 10, 1, 1, 10]) @ [1, 1, 2, 2, 2] / 8


# %% scorer
from collections.abc import Callable

import numpy as np


def score(solve: Callable[..., np.ndarray], files: list, points: Callable) -> float:
    earned = []
    for t, theta, truth in files:
        guess = np.asarray(solve(t.copy(), theta.copy()), dtype=float)
        assert guess.shape == (5,), f"expected five numbers, got shape {guess.shape}"
        assert np.isfinite(guess).all(), "an answer is NaN or infinite"
        earned.append(points(guess, truth))
    return float(np.mean(earned))


# %% submission
def write_submission(solve: Callable[..., np.ndarray], files: list) -> None:
    columns = ["l", "miu", "F", "t_nextzerotheta", "t_Fput"]
    names = ["submission_train.csv", "submissionA.csv", "submissionB.csv"]
    for name, (t, theta, _) in zip(names, files):
        l, mu, F, t_F, t_0 = solve(t.copy(), theta.copy())
        pd.DataFrame([[l, mu, F, t_0, t_F]], columns=columns).to_csv(name, index=False)
        saved = pd.read_csv(name)
        assert saved.shape == (1, 5), f"{name} must hold one row of five numbers"
        assert np.isfinite(saved.to_numpy()).all(), f"{name} holds NaN or infinity"


# %% record_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.plot(t, theta, ".", markersize=2.5, rasterized=True)
ax.set(xlabel="time $t$", ylabel=r"angle $\theta$")
plt.show()

# %% data_plot
THETA0, EXAMPLE = 1.05, (4.9, 0.5, 40, 4.42)
t, theta, answers = record(THETA0, EXAMPLE)
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.plot(t, theta, ".", markersize=2.5, rasterized=True)
ax.axvspan(t[GAP.start - 1], t[GAP.start], color="gray", alpha=0.2)
ax.text(5, 0.8, "no data", ha="center")
ax.set(xlabel="time $t$", ylabel=r"angle $\theta$")
plt.show()


# %% differences
def pieces(t: np.ndarray, theta: np.ndarray) -> list[np.ndarray]:
    """Return the angles before the gap, and those after it."""
    return np.split(theta, [np.diff(t).argmax() + 1])


def forward(theta: np.ndarray, h: float) -> tuple[np.ndarray, ...]:
    """Return matching values of theta, its slope, and the slope of that."""
    return theta[:-2], np.diff(theta)[:-1] / h, np.diff(theta, 2) / h**2


def central(theta: np.ndarray, h: float) -> tuple[np.ndarray, ...]:
    return theta[1:-1], (theta[2:] - theta[:-2]) / (2 * h), np.diff(theta, 2) / h**2


# %% regress
def regress(
    t: np.ndarray, theta: np.ndarray, slopes: Callable, pull: Callable = np.sin
) -> tuple[float, float, float]:
    """Return l, mu and F."""
    early, late = (slopes(piece, t[1] - t[0]) for piece in pieces(t, theta))
    angle, omega, acceleration = np.concatenate([early, late], axis=1)
    is_late = np.arange(len(angle)) >= len(early[0])
    A = -np.c_[omega, pull(angle) * ~is_late, pull(angle) * is_late]
    fit = torch.linalg.lstsq(torch.tensor(A), torch.tensor(acceleration)[:, None])
    mu, beta1, beta2 = fit.solution.ravel().tolist()
    l = G / beta1
    return l, mu, beta2 * l - G


# %% line_plot
fig, ax = plt.subplots(figsize=(5.6, 3.5))
mu = regress(t, theta, central)[1]
for piece, name in zip(pieces(t, theta), ("before the gap", "after the gap")):
    angle, omega, acceleration = central(piece, t[1])
    pulls = acceleration + mu * omega
    ax.plot(np.sin(angle), pulls, ".", markersize=3, label=name, rasterized=True)
ax.set(xlabel=r"$\sin\theta$", ylabel=r"$\theta'' + \mu\,\theta'$")
ax.legend(markerscale=3)
plt.show()
rough, fine = regress(t, theta, forward), regress(t, theta, central)


# %% meet
def state_after_gap(t: np.ndarray, theta: np.ndarray) -> tuple[int, tuple]:
    """Return the index of the second row after the gap, and its theta and omega."""
    i = np.diff(t).argmax() + 2
    return i, (theta[i], (theta[i + 1] - theta[i - 1]) / (t[i + 1] - t[i - 1]))


def across_gap(t: np.ndarray, theta: np.ndarray, three: tuple, state: tuple) -> tuple:
    """Return times in the gap, and the motion as seen from each side."""
    (l, mu, F), (i, _) = three, state_after_gap(t, theta)
    times = np.linspace(0, t[i], 20_000)
    ahead = swing((theta[0], 0), times, mu, G / l)
    back = swing(state, times[::-1], mu, (G + F) / l)[::-1]
    inside = times > t[i - 2]
    return times[inside], ahead[inside], back[inside]


def finish(t: np.ndarray, theta: np.ndarray, three: tuple, state: tuple) -> np.ndarray:
    """Add t_F and t_0 to l, mu and F."""
    times, ahead, back = across_gap(t, theta, three, state)
    t_F = times[np.linalg.norm(ahead - back, axis=1).argmin()]

    (l, mu, F), (i, _) = three, state_after_gap(t, theta)
    future = np.linspace(t[-1], t[-1] + 4, 400)
    angles = swing(state, np.r_[t[i], future], mu, (G + F) / l)[1:, 0]
    t_0 = CubicSpline(future, angles).roots(extrapolate=False)[0]
    return np.array([l, mu, F, t_F, t_0])


# %% meet_plot
state = state_after_gap(t, theta)[1]
times, ahead, back = across_gap(t, theta, fine, state)
found = finish(t, theta, fine, state)[3]
trials = np.linspace(times[0], times[-1], 90)
losses = [np.mean((simulate(t, THETA0, (*fine, x)) - theta) ** 2) for x in trials]
fig, (top, bottom) = plt.subplots(2, figsize=(6.4, 4.8), sharex=True)
top.plot(times[::20], ahead[::20, 0], label="forwards, with no force")
top.plot(times[::20], back[::20, 0], label="backwards, with the force")
top.set(ylabel=r"angle $\theta$")
fig.legend(loc="outside upper center", ncols=2)
bottom.semilogy(trials, losses, color="C2")
bottom.set(
    xlabel="time in the gap", ylabel="mean squared error if\nthe force starts here"
)
for ax in (top, bottom):
    ax.axvline(found, color="k", linestyle=":", linewidth=1)
plt.show()


# %% final
def final(t: np.ndarray, theta: np.ndarray) -> np.ndarray:
    i, state = state_after_gap(t, theta)

    def errors(x: np.ndarray) -> np.ndarray:
        l, mu, F, *state = x
        early = swing((theta[0], 0), t[: i - 1], mu, G / l)[:, 0]
        late = swing(state, t[i:], mu, (G + F) / l)[:, 0]
        return np.r_[early - theta[: i - 1], late - theta[i:]]

    x = least_squares(errors, [*regress(t, theta, central), *state]).x
    return finish(t, theta, x[:3], x[3:])


# %% ladder
def estimate(
    t: np.ndarray, theta: np.ndarray, slopes: Callable, pull: Callable = np.sin
) -> np.ndarray:
    three = regress(t, theta, slopes, pull)
    return finish(t, theta, three, state_after_gap(t, theta)[1])


def downhill(t: np.ndarray, theta: np.ndarray) -> np.ndarray:
    *three, _, t_0 = estimate(t, theta, central)
    i = np.diff(t).argmax()
    fit = minimize_scalar(
        lambda x: np.mean((simulate(t, theta[0], (*three, x)) - theta) ** 2),
        bounds=t[i : i + 2],
    )
    return np.array([*three, fit.x, t_0])


methods = {
    "default row": solve,
    "small angles": lambda t, theta: estimate(t, theta, central, pull=lambda x: x),
    "forward differences": lambda t, theta: estimate(t, theta, forward),
    "central, local search": downhill,
    "central differences": lambda t, theta: estimate(t, theta, central),
    "fit the angles": final,
}
tests = [make_data(2000 + 40 * SEED + i) for i in range(40)]
scores = pd.DataFrame(
    {n: score(m, [d], points) for n, m in methods.items()} for d in tests
)
mean = scores.mean()

RUNGS = ["default row", "forward differences", "central differences"]
ladder = {n: score(methods[n], files, points) for n in [*RUNGS, "fit the angles"]}

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.3))
ax.barh(mean.index, mean, alpha=0.6)
for row, name in enumerate(scores):
    ax.plot(scores[name], np.full(len(scores), row), "k|")
ax.set(xlabel="score", xlim=(0, 1.02))
ax.invert_yaxis()
plt.show()

# %% real
URL = (
    "https://raw.githubusercontent.com/jaredliw/ioai-tsp-2025/"
    "b53d8b94038ef07e3a8c6a911665ad7c3131087d/"
    "noai-china-2024/pendulum-motion/pendulum_train.csv"
)
HASH = "sha256:85f1f30e4deca958ffbb06d839db9c25bbb2bcd6d5050c6ccbd9170998ba91c0"
real_t, real_theta = pd.read_csv(pooch.retrieve(URL, known_hash=HASH)).to_numpy().T
by_forward = estimate(real_t, real_theta, forward)
by_central = estimate(real_t, real_theta, central)
by_angles = final(real_t, real_theta)


# %% real_plot
def misfit(guess: np.ndarray) -> np.ndarray:
    return simulate(real_t, real_theta[0], guess) - real_theta


left_over = misfit(by_angles[:4])
joined = least_squares(misfit, by_angles[:4]).x
fig, (top, bottom) = plt.subplots(2, figsize=(6.4, 4.4), sharex=True)
top.plot(real_t[::6], real_theta[::6], "o", markersize=3, label="every sixth row")
whole = np.linspace(0, real_t[-1], 600)
top.plot(whole, simulate(whole, real_theta[0], by_angles[:4]), label="our simulation")
top.set(ylabel=r"angle $\theta$")
fig.legend(loc="outside upper center", ncols=2)
bottom.plot(real_t, left_over, ".", markersize=2, color="C2", rasterized=True)
bottom.set(xlabel="time $t$", ylabel="simulation\nminus record")
plt.show()

# %% metric_test
hand_score = points([0, 0, np.log(2), 0, 0], np.zeros(5))
PARTS_A = [0.7985, 0.9571, 0.8900, 0.7408, 0.9753]  # in our order: l, mu, F, t_F, t_0
PARTS_B = [0.9181, 0.5005, 0.9990, 0.9910, 0.9753]
totals = [points(np.log(p) / [10, 10, 1, 1, 10], 0) for p in (PARTS_A, PARTS_B)]

# %% drills
NOISE = 0.001
noisy = np.random.default_rng(SEED).normal(0, NOISE, 20_000)
noise_in_acceleration = central(noisy, t[1])[2].std()
pulled = simulate(t, THETA0, (4, 0.5, G, 0))  # a force of g from the start
shortened = simulate(t, THETA0, (2, 0.5, 0, 5))  # half the rope, and no force
