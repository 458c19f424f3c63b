# %% setup
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% dice
first = np.arange(1, 7)[:, None]  # a column
second = np.arange(1, 7)  # a row, so broadcasting gives all 36 pairs
high = first + second >= 10
print(high.sum(), high.mean().round(3))

# %% given
some_six = (first == 6) | (second == 6)
print(high[some_six].mean().round(3))

# %% dice_plot
across, up = np.broadcast_arrays(first, second)
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.4), sharey=True)
panels = {"All outcomes": across > 0, "At least one six": some_six}
for ax, (title, left) in zip(axes, panels.items()):
    ax.scatter(across[left & high], up[left & high], s=200, color="C1", marker="s")
    ax.scatter(across[left & ~high], up[left & ~high], s=130, color="C0")
    ax.scatter(across[~left], up[~left], s=8, color="gray")
    ax.set(title=title, xlabel="first die", xticks=range(1, 7), aspect="equal")
    ax.set(xlim=(0.4, 6.6), ylim=(0.4, 6.6))
axes[0].set_ylabel("second die")
plt.show()

# %% draw_club
n, chess = int(rng.choice([60, 70, 80, 90])), int(rng.integers(11, 20))
music, both = int(rng.integers(21, 30)), int(rng.integers(3, 10))

# %% draw_alarms
a, b = int(rng.integers(3, 6)), int(rng.integers(6, 11))

# %% bayes
SHARES = np.array([0.2, 0.8])  # the priors: old machine, new machine
FAULT_RATES = np.array([0.3, 0.05])  # the likelihoods
both = SHARES * FAULT_RATES
posterior = both / both.sum()
print(posterior)

# %% cups_plot
BATCH = 100
fig, ax = plt.subplots(figsize=(6.6, 2.3))
start = 0
for name, made, faulty in zip(["old", "new"], BATCH * SHARES, BATCH * both):
    column, row = np.divmod(np.arange(round(made)), 5)
    bad = np.arange(round(made)) < round(faulty)
    ax.scatter(start + column[bad], -row[bad], s=110, color="C1", marker="X")
    ax.scatter(start + column[~bad], -row[~bad], s=70, color="C0", alpha=0.5)
    ax.text(start + column.mean(), 0.9, f"{name} machine", ha="center")
    start += column.max() + 3
ax.set(aspect="equal", ylim=(-4.6, 1.7))
ax.axis("off")
plt.show()


# %% draw_total
share, bad = int(rng.integers(2, 5)), 10 * int(rng.integers(4, 10))

# %% draw_illness
ill = int(rng.integers(2, 16))

# %% best_coin
p = np.arange(1, 100) / 100
log_likelihood = 2 * np.log(p) + np.log(1 - p)
print(p[log_likelihood.argmax()])

# %% draw_coins
k = int(rng.integers(2, 16))
special_prior = Fraction(1, k + 1)
