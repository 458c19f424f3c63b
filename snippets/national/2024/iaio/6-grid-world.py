# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0

# %% world
GAMMA = 0.9
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
REWARDS = {(0, "right"): 1, (1, "down"): 2}  # in code, the states are 0 to 8


def chances(s: int, action: str) -> np.ndarray:
    """Return the probability of each next state."""
    p = np.zeros(9)
    for move, chance in [(action, 0.7), ("left", 0.1), ("right", 0.1), ("down", 0.1)]:
        row, column = np.clip(np.add(divmod(s, 3), MOVES[move]), 0, 2)
        p[3 * row + column] += chance
    return p


def q_value(s: int, action: str, V: np.ndarray) -> float:
    return REWARDS.get((s, action), 0) + GAMMA * chances(s, action) @ V


# %% moves_plot
policy = ["right"] + 8 * ["down"]
P = np.array([chances(s, action) for s, action in enumerate(policy)])
fig, axes = plt.subplots(1, 3, figsize=(7, 2.7))
for s, ax in enumerate(axes):
    for target, p in enumerate(P[s]):
        row, column = divmod(target, 3)
        ax.bar(column, 1, 1, -row - 0.5, color="C0", alpha=0.7 * p)
        ax.bar(column, 1, 1, -row - 0.5, fill=False, ec="gray")
        label = f"$s_{target + 1}$" + (f"\n{p:.1f}" if p else "")
        ax.text(column, -row, label, ha="center", va="center")
    ax.set(title=f"From $s_{s + 1}$, try {policy[s]}", aspect="equal")
    ax.axis("off")
plt.show()

# %% solve
r = np.array([REWARDS.get(pair, 0) for pair in enumerate(policy)])
V = np.linalg.solve(np.eye(9) - GAMMA * P, r)  # row s of P is chances(s, policy[s])

# %% iterate
sweeps = [np.zeros(9)]
for _ in range(60):
    sweeps.append(r + GAMMA * P @ sweeps[-1])

fig, ax = plt.subplots(figsize=(6, 3.4))
for s in range(3):
    ax.plot(np.array(sweeps)[:7, s], "o-", label=f"$s_{s + 1}$")
    ax.axhline(V[s], color="gray", linestyle=":", linewidth=1)
ax.set(xlabel="number of steps counted", ylabel="expected discounted reward")
ax.legend(loc="center right")
plt.show()

# %% simulate
WALKS = 20_000
rng = np.random.default_rng(SEED)
states, totals = np.zeros(WALKS, dtype=int), np.zeros(WALKS)
for t in range(40):
    totals += GAMMA**t * r[states]
    states = (rng.random((WALKS, 1)) < P.cumsum(axis=1)[states]).argmax(axis=1)

# %% drills
climb = q_value(4, "up", V)
best = np.zeros(9)
for _ in range(150):
    best = np.array([max(q_value(s, a, best) for a in MOVES) for s in range(9)])
