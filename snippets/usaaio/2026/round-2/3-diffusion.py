# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
import torch
from scipy.stats import kstest, norm
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)

# %% two_steps
CHAINS, START = 200_000, 3.0


def forward(x: np.ndarray, alphas: list[float]) -> np.ndarray:
    for alpha in alphas:
        x = np.sqrt(alpha) * x + np.sqrt(1 - alpha) * rng.normal(size=x.shape)
    return x


TWO = [0.9, 0.4]
x2 = forward(np.full(CHAINS, START), TWO)

# %% many_steps
T, FIRST, LAST = 50, 0.998, 0.8
alphas = np.linspace(FIRST, LAST, T)  # alphas[t - 1] belongs to step t
bars = np.cumprod(alphas)

x20 = forward(np.full(CHAINS, START), alphas[:20])
total_noise = (x20 - np.sqrt(bars[19]) * START) / np.sqrt(1 - bars[19])
normal_gap = kstest(total_noise, "norm").statistic

# %% forward_plot
PEAKS, SHARES, WIDTH = (-1.0, 1.0), (0.3, 0.7), 0.2


def data(n: int) -> np.ndarray:
    return rng.choice(PEAKS, n, p=SHARES) + WIDTH * rng.normal(size=n)


def density(x: np.ndarray, bar: float) -> np.ndarray:
    """The density of x_t that the formula predicts for our two-peaked data."""
    spread = np.sqrt(bar * WIDTH**2 + 1 - bar)
    return norm.pdf(x[:, None], np.sqrt(bar) * np.array(PEAKS), spread) @ SHARES


line, edges = np.linspace(-3, 3, 200), np.linspace(-3, 3, 61)
fig, axes = plt.subplots(2, 2, figsize=(6.8, 4.2), sharex=True, sharey=True)
for ax, t in zip(axes.flat, [0, 7, 15, T], strict=True):
    simulated = forward(data(20_000), alphas[:t])
    ax.hist(simulated, edges, density=True, histtype="stepfilled", alpha=0.5)
    ax.plot(line, density(line, np.prod(alphas[:t])), "k", linewidth=1)
    ax.set(title=f"$t = {t}$", xlabel="$x_t$", ylabel="density")
    ax.label_outer()
plt.show()


# %% limits
def after_many_steps(schedule: Callable) -> tuple[float, float]:
    """Follow the mean and the variance through the chain, one step at a time."""
    mean, variance = START, 0.0
    for t in range(1, 10_001):
        alpha = schedule(t)
        mean, variance = alpha**0.5 * mean, alpha * variance + 1 - alpha
    return mean, variance


STEADY = 0.9
usual = after_many_steps(lambda t: STEADY)
fading = after_many_steps(lambda t: 1 - 1 / (t + 1) ** 2)

# %% limits_plot
steps = np.arange(1, 61)
fig, ax = plt.subplots(figsize=(6.4, 3.2))
ax.plot(steps, STEADY**steps, label=rf"$\alpha_t = {STEADY}$")
ax.plot(steps, np.cumprod(1 - 1 / (steps + 1) ** 2), "--", label="fading noise")
ax.set(xlabel="step $t$", ylabel=r"$\bar\alpha_t$", ylim=(0, 1))
ax.legend()
plt.show()


# %% kl_integral
def kl_integral(mu_q: float, var_q: float, mu_p: float, var_p: float) -> float:
    """Integrate q ln(q / p) on a fine grid."""
    x = mu_q + np.sqrt(var_q) * np.linspace(-12, 12, 2001)
    log_q = norm.logpdf(x, mu_q, np.sqrt(var_q))
    log_p = norm.logpdf(x, mu_p, np.sqrt(var_p))
    return np.trapezoid(np.exp(log_q) * (log_q - log_p), x)


# %% kl_plot
x = np.linspace(-8, 8, 300)
fig, axes = plt.subplots(1, 2, figsize=(7.2, 3), sharey=True)
for ax, (var_q, var_p) in zip(axes, [(1, 9), (9, 1)], strict=True):
    ax.plot(x, norm.pdf(x, 0, var_q**0.5), label="$q$")
    ax.plot(x, norm.pdf(x, 0, var_p**0.5), "--", label="$p$")
    ax.set(xlabel="$x$", title=f"divergence {kl_integral(0, var_q, 0, var_p):.2f}")
axes[0].set_ylabel("density")
axes[0].legend()
plt.show()


# %% posterior_plot
ALPHA, BAR, SEEN = 0.8, 0.4, 0.0
earlier = forward(np.full(5 * CHAINS, START), [BAR / ALPHA])
kept = earlier[np.abs(forward(earlier, [ALPHA]) - SEEN) < 0.05]

mean = (ALPHA - BAR) * SEEN + np.sqrt(BAR) * (1 - ALPHA) * START
mean /= np.sqrt(ALPHA) * (1 - BAR)
variance = (1 - ALPHA) * (ALPHA - BAR) / (ALPHA * (1 - BAR))

x = np.linspace(-2, 4.5, 200)
from_start = norm.pdf(x, np.sqrt(BAR / ALPHA) * START, np.sqrt(1 - BAR / ALPHA))
from_end = norm.pdf(x, SEEN / np.sqrt(ALPHA), np.sqrt((1 - ALPHA) / ALPHA))
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.hist(kept, 25, density=True, color="gray", alpha=0.4, label="simulated")
ax.plot(x, from_start, "--", color="C0", label="clue from $x_0$")
ax.plot(x, from_end, ":", color="C1", label="clue from $x_t$")
ax.plot(x, norm.pdf(x, mean, np.sqrt(variance)), "k", label="our formula")
ax.set(xlabel="$x_{t-1}$", ylabel="density")
ax.legend()
plt.show()


# %% posterior
def posterior(x_t: float, x_0: float, alpha: float, bar: float) -> tuple[float, float]:
    """Return the mean and the variance of x_(t-1), by Bayes' rule on a fine grid."""
    x, before = np.linspace(-15, 15, 3001), bar / alpha
    weight = norm.pdf(x, np.sqrt(before) * x_0, np.sqrt(1 - before))
    weight *= norm.pdf(x_t, np.sqrt(alpha) * x, np.sqrt(1 - alpha))
    mean = np.average(x, weights=weight)
    return mean, np.average((x - mean) ** 2, weights=weight)


# %% symbolic
a, b = sp.symbols("a b", positive=True)  # alpha_t and its running product
y, x_0, x_t = sp.symbols("y x_0 x_t")  # y stands for x_(t-1)
exponent = (x_t - sp.sqrt(a) * y) ** 2 / (1 - a)
exponent += (y - sp.sqrt(b / a) * x_0) ** 2 / (1 - b / a)
mu = ((a - b) * x_t + sp.sqrt(b) * (1 - a) * x_0) / (sp.sqrt(a) * (1 - b))
beta = (1 - a) * (a - b) / (a * (1 - b))
leftover = sp.simplify(sp.diff(exponent - (y - mu) ** 2 / beta, y))


# %% from_noise
def from_noise(x_t: float, eps: float, alpha: float, bar: float) -> tuple[float, float]:
    x_0 = (x_t - np.sqrt(1 - bar) * eps) / np.sqrt(bar)
    return posterior(x_t, x_0, alpha, bar)


# %% step_loss
def step_loss(eps: float, guess: float, alpha: float, bar: float) -> float:
    x_t = eps + guess / 2  # any value will do: the result does not depend on it
    true_mean, variance = from_noise(x_t, eps, alpha, bar)
    model_mean, _ = from_noise(x_t, guess, alpha, bar)
    return kl_integral(true_mean, variance, model_mean, variance)


# %% network
def embed(t: torch.Tensor) -> torch.Tensor:
    frequencies = 100 ** -torch.linspace(0, 1, 8)
    angles = t[:, None] * frequencies
    return torch.cat([angles.sin(), angles.cos()], dim=1)  # (B, 16)


class NoiseNet(nn.Module):
    def __init__(self, C: int, M: int, width: int = 24) -> None:
        super().__init__()
        Conv = [nn.Conv1d, nn.Conv2d, nn.Conv3d][M - 1]
        self.first, self.last = Conv(C, width, 1), Conv(width, C, 1)
        self.convs = nn.ModuleList(Conv(width, width, 3, padding=1) for _ in range(2))
        self.time = nn.Sequential(nn.Linear(16, 32), nn.SiLU())
        self.controls = nn.ModuleList(nn.Linear(32, 2 * width) for _ in range(2))

    def forward(self, x: torch.Tensor, t: torch.Tensor) -> torch.Tensor:
        h, e = self.first(x), self.time(embed(t))
        shape = (len(x), -1) + (1,) * (x.ndim - 2)  # a 1 for each spatial axis
        for conv, control in zip(self.convs, self.controls, strict=True):
            scale, shift = control(e).reshape(shape).chunk(2, dim=1)
            h = h + conv(nn.functional.silu((1 + scale) * h + shift))
        return self.last(h)


torch.manual_seed(SEED)
for x in [torch.ones(2, 3, 9), torch.ones(2, 3, 9, 7), torch.ones(2, 3, 9, 7, 5)]:
    print(tuple(NoiseNet(3, x.ndim - 2)(x, torch.tensor([1, 40])).shape))

# %% train
STEPS, BATCH, RATE = 700, 128, 0.01
alpha, bar = torch.tensor(np.array([np.r_[1, alphas], np.r_[1, bars]])).float()


def train(sees_time: bool) -> Callable:
    net = NoiseNet(C=1, M=1)
    optimiser = torch.optim.Adam(net.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=STEPS)

    def guess(x: torch.Tensor, t: torch.Tensor) -> torch.Tensor:
        return net(x[:, None, None], t * sees_time).flatten()

    for _ in range(STEPS):
        x_0 = torch.tensor(data(BATCH)).float()
        t, eps = torch.randint(1, T + 1, (BATCH,)), torch.randn(BATCH)
        x_t = bar[t].sqrt() * x_0 + (1 - bar[t]).sqrt() * eps  # Part 3.1.2
        loss = (eps - guess(x_t, t)).square().mean()  # Part 3.2.5, with equal weights
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return guess


@torch.no_grad()
def generate(guess: Callable, n: int = 4_000) -> np.ndarray:
    x = torch.randn(n)  # Part 3.1.3
    for t in range(T, 0, -1):
        a, b = alpha[t], bar[t]
        eps = guess(x, torch.full((n,), t))
        mean = (x - (1 - a) / (1 - b).sqrt() * eps) / a.sqrt()  # Part 3.2.4
        variance = (1 - a) * (1 - bar[t - 1]) / (1 - b)  # Part 3.2.3
        x = mean + variance.sqrt() * torch.randn(n)
    return x.numpy()


samples = {"told $t$": generate(train(True)), "not told $t$": generate(train(False))}


def near_a_peak(x: np.ndarray) -> float:
    return np.mean(np.abs(np.abs(x) - 1) < 2 * WIDTH)


with_time, without_time = map(near_a_peak, samples.values())
true_share = near_a_peak(data(CHAINS))

# %% samples_plot
fig, axes = plt.subplots(1, 2, figsize=(7.2, 3), sharey=True)
for ax, (name, x) in zip(axes, samples.items(), strict=True):
    ax.hist(x, edges, density=True, histtype="stepfilled", alpha=0.5)
    ax.plot(line, density(line, 1), "k", linewidth=1)
    ax.set(xlabel="generated $x_0$", title=f"The network is {name}")
axes[0].set_ylabel("density")
plt.show()

# %% drill_steps
KEEP = 0.99
half_way = next(t for t in range(1, 1_000) if KEEP**t <= 1 - KEEP**t)

# %% drill_guess
clean, noise = rng.normal(size=(2, CHAINS))
noisy = np.sqrt(BAR) * clean + np.sqrt(1 - BAR) * noise
slope = noisy @ noise / (noisy @ noisy)
least_error = np.mean((noise - slope * noisy) ** 2)
