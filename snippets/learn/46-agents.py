# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

# %% corridor_plot
fig, ax = plt.subplots(figsize=(5.2, 1.3))
for room, words in enumerate(["exit\n3 coins", "", "", "", "exit\n8 coins"]):
    ax.add_patch(plt.Rectangle((room, 0), 1, 1, fill=False, edgecolor="k"))
    ax.text(room + 0.5, 0.5, words, ha="center", va="center", color="C0")
    ax.text(room + 0.5, -0.3, f"room {room}", ha="center", va="center")
ax.set(xlim=(-0.05, 5.05), ylim=(-0.5, 1.05))
ax.axis("off")
plt.show()

# %% episode
coins = np.array([3, 0, 0, 0, 8])  # the reward for entering each room
always_right = {1: +1, 2: +1, 3: +1}  # a policy: an action for each state

room = 1
while room not in (0, 4):
    action = always_right[room]
    print("state", room, "action", action, "reward", coins[room + action])
    room += action

# %% draw_return
r0, r1, r2 = rng.integers(1, 9), 2 * rng.integers(1, 6), 4 * rng.integers(1, 6)

# %% draw_patience
now, k = int(rng.integers(1, 12)), int(rng.integers(2, 5))

# %% evaluate
gamma = 0.5
V = np.zeros(5)  # the two exits keep the value 0
for _ in range(30):
    arrive = coins + gamma * V  # the worth of stepping into each room
    V[1:4] = 0.5 * arrive[0:3] + 0.5 * arrive[2:5]  # left or right
print(V.round(2))

# %% draw_bellman
r, good, bad = rng.integers(1, 6), 8 * rng.integers(2, 7), 8 * rng.integers(0, 2)

# %% improve
V = np.zeros(5)
for _ in range(3):
    arrive = coins + gamma * V
    V[1:4] = np.maximum(arrive[0:3], arrive[2:5])
    print(V)

# %% draw_best
ra, rb = rng.integers(4, 9), rng.integers(0, 3)
va, vb = 2 * rng.integers(0, 4), 2 * rng.integers(5, 12)

# %% lake
ROWS, COLUMNS = 3, 5
START, HOLES, GOAL = 10, [11, 12, 13], 14  # squares are numbered row by row
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # the actions: up, right, down, left
SLIP, GAMMA = 0.2, 0.95


def moved(s: int, a: int) -> int:
    """Return the square next to s. A move off the lake leaves us where we are."""
    row = min(max(s // COLUMNS + MOVES[a][0], 0), ROWS - 1)
    column = min(max(s % COLUMNS + MOVES[a][1], 0), COLUMNS - 1)
    return row * COLUMNS + column


def step(s: int, a: int) -> tuple[int, int, bool]:
    """Return the next state, the reward, and whether the episode is over."""
    if rng.random() < SLIP:
        a = rng.integers(4)
    s = moved(s, a)
    reward = 1 if s == GOAL else -1 if s in HOLES else 0
    return s, reward, reward != 0


# %% tables
P = np.zeros((ROWS * COLUMNS, 4, ROWS * COLUMNS))
for s in range(START + 1):  # after a hole or the goal, nothing happens
    for a in range(4):
        P[s, a, moved(s, a)] += 1 - SLIP
        for slip in range(4):
            P[s, a, moved(s, slip)] += SLIP / 4
R = P[:, :, GOAL] - P[:, :, HOLES].sum(axis=2)

# %% solve
V = np.zeros(len(P))
for _ in range(200):
    worth = R + GAMMA * P @ V  # one number for each state and action
    V = worth.max(axis=1)
best = worth.argmax(axis=1)

# %% lake_plot
fig, ax = plt.subplots(figsize=(5, 3.1))
for s in range(ROWS * COLUMNS):
    x, y = s % COLUMNS, -(s // COLUMNS)
    ax.add_patch(plt.Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, edgecolor="gray"))
    if s > START:
        name, colour = ("goal", "C2") if s == GOAL else ("hole", "C1")
        ax.text(x, y, name, ha="center", va="center", color=colour)
        continue
    ax.text(x, y + 0.05, "↑→↓←"[best[s]], ha="center", size=17, color="C0")
    ax.text(x, y - 0.25, f"{V[s]:.2f}", ha="center", va="center")
ax.text(0, -2.7, "start", ha="center", va="center")
ax.set(xlim=(-0.55, 4.55), ylim=(-2.9, 0.55), aspect="equal")
ax.axis("off")
plt.show()


# %% play
def mean_return(policy: np.ndarray, episodes: int = 2000) -> float:
    """Play new episodes. The array `policy` holds one action for each state."""
    total = 0.0
    for _ in range(episodes):
        s = START
        for t in range(100):
            s, reward, done = step(s, policy[s])
            total += GAMMA**t * reward
            if done:
                break
    return total / episodes


shortest = np.array([1, 1, 1, 1, 2] * 2 + [0] * 5)  # up, along the holes, and down
returns = {"shortest": mean_return(shortest), "best": mean_return(best)}


# %% plan
def plan(
    P: np.ndarray, R: np.ndarray, gamma: float, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each state's best expected return, and its best first action."""
    V = np.zeros(len(P))
    for _ in range(steps):
        worth = R + gamma * P @ V
        V = worth.max(axis=1)
    return V, worth.argmax(axis=1)


# %% check_plan
from collections.abc import Callable

import numpy as np


def by_search(P: np.ndarray, R: np.ndarray, gamma: float, s: int, steps: int) -> list:
    """Try every future, and return the worth of each first action."""
    if steps == 0:
        return [0.0]
    later = [max(by_search(P, R, gamma, t, steps - 1)) for t in range(len(P))]
    return [r + gamma * sum(p * later) for r, p in zip(R[s], P[s], strict=True)]


def check_plan(plan: Callable[..., tuple]) -> None:
    # In state 0, take a coin now, or move to state 1, which pays more.
    P = np.array([[[1.0, 0], [0, 1]], [[0, 1], [0, 1]]])
    R = np.array([[1.0, 0], [9, 8]])
    for steps, first in [(1, [0, 0]), (2, [1, 0])]:
        np.testing.assert_array_equal(plan(P, R, 0.5, steps)[1], first)
    rng = np.random.default_rng(0)
    for n, k, gamma, steps in [(2, 2, 0.5, 1), (3, 2, 0.5, 2), (5, 3, 1, 3)] * 3:
        P = rng.dirichlet(np.full(n, 0.2), size=(n, k))
        R = rng.normal(size=(n, k)).round(3)
        worth = np.array([by_search(P, R, gamma, s, steps) for s in range(n)])
        V, actions = plan(P, R, gamma, steps)
        np.testing.assert_allclose(V, worth.max(axis=1), atol=1e-9)
        np.testing.assert_array_equal(actions, worth.argmax(axis=1))
