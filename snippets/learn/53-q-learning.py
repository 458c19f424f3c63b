# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)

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


# %% draw_table
row = rng.choice(np.arange(-9, 20), 4, replace=False)

# %% one_update
Q = np.array([[0.0, 2.0], [1.0, 8.0]])  # two states, with two actions each
s, a, reward, s_next = 0, 1, 0, 1
target = reward + 0.5 * Q[s_next].max()
Q[s, a] += 0.25 * (target - Q[s, a])
print(Q)

# %% draw_update
old, r = int(rng.integers(1, 6)), int(rng.integers(1, 5))
low, high = 2 * int(rng.integers(0, 3)), 2 * int(rng.integers(5, 10))

# %% draw_explore
epsilon, k = rng.choice([0.1, 0.2, 0.3, 0.4, 0.6]), int(rng.choice([2, 4, 5, 10]))


# %% q_learning
def q_learning(episodes: int, epsilon: float) -> np.ndarray:
    Q = np.zeros((ROWS * COLUMNS, 4))
    for eta in np.linspace(0.2, 0, episodes):
        s = START
        for _ in range(100):
            a = rng.integers(4) if rng.random() < epsilon else Q[s].argmax()
            s_next, reward, done = step(s, a)
            target = reward if done else reward + GAMMA * Q[s_next].max()
            Q[s, a] += eta * (target - Q[s, a])
            s = s_next
            if done:
                break
    return Q


# %% one_push
def softmax(z: np.ndarray) -> np.ndarray:
    e = np.exp(z - z.max())
    return e / e.sum()


z, a, G = np.zeros(2), 0, 2  # the logits, the action taken, and its return
z += 0.5 * G * (np.eye(2)[a] - softmax(z))  # row a of np.eye has its 1 in place a
print(z, softmax(z).round(2))

# %% draw_push
chance, gain = int(rng.integers(1, 10)) / 10, int(rng.choice([-5, -4, -2, 2, 3, 5]))

# %% draw_advantage
got, usual = int(rng.integers(2, 10)), int(rng.integers(11, 25))


# %% reinforce
def reinforce(episodes: int, eta: float) -> np.ndarray:
    logits, V = np.zeros((ROWS * COLUMNS, 4)), np.zeros(ROWS * COLUMNS)
    for _ in range(episodes):
        s, done, history = START, False, []
        while not done and len(history) < 100:
            p = softmax(logits[s])
            a = rng.multinomial(1, p).argmax()  # draw an action with these chances
            s_next, reward, done = step(s, a)
            history.append((s, a, p, reward))
            s = s_next
        G = 0.0
        for s, a, p, reward in reversed(history):
            G = reward + GAMMA * G  # the return from this step onwards
            advantage = G - V[s]
            logits[s] += eta * advantage * (np.eye(4)[a] - p)
            V[s] += 0.05 * advantage
    return logits


# %% compare
learners = {
    "no exploration": lambda: q_learning(2000, epsilon=0),
    "Q-learning": lambda: q_learning(2000, epsilon=0.3),
    "REINFORCE": lambda: reinforce(2000, eta=0.1),
}
returns = {
    name: np.array([mean_return(learn().argmax(axis=1), 500) for _ in range(5)])
    for name, learn in learners.items()
}

# %% runs_plot
fig, ax = plt.subplots(figsize=(5.6, 2.4))
for height, results in enumerate(returns.values()):
    ax.plot(results, height + np.linspace(-0.2, 0.2, 5), "o")
ax.set_yticks(range(3), list(returns))
ax.set(xlabel="mean return in new episodes")
plt.show()


# %% learn_twice
def learn_twice(
    episode: list[tuple[int, int, float]], n: int, k: int, gamma: float, eta: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the table Q and the logits after one episode."""
    Q, logits = np.zeros((n, k)), np.zeros((n, k))
    for t, (s, a, reward) in enumerate(episode):
        later = Q[episode[t + 1][0]].max() if t + 1 < len(episode) else 0
        Q[s, a] += eta * (reward + gamma * later - Q[s, a])
    G = 0.0
    for s, a, reward in reversed(episode):
        G = reward + gamma * G
        logits[s] += eta * G * (np.eye(k)[a] - 1 / k)
    return Q, logits


# %% check_learn_twice
from collections.abc import Callable

import numpy as np


def check_learn_twice(learn_twice: Callable[..., tuple]) -> None:
    Q, logits = learn_twice([(0, 1, 0), (1, 0, 4)], 2, 2, 0.5, 0.5)
    np.testing.assert_allclose(Q, [[0, 0], [2, 0]])
    np.testing.assert_allclose(logits, [[-0.5, 0.5], [1, -1]])
    rng = np.random.default_rng(0)
    for n, k, length in [(1, 2, 3), (2, 3, 8), (4, 3, 30)]:
        episode = rng.integers([0, 0, -3], [n, k, 6], (length, 3)).tolist()
        values, pushes = np.zeros((n + 1, k)), np.zeros((n, k))  # row n is the end
        states = [s for s, _, _ in episode] + [n]
        for t, (s, a, r) in enumerate(episode):
            target = r + 0.9 * max(values[states[t + 1]])
            values[s, a] = 0.7 * values[s, a] + 0.3 * target
            G = sum(0.9**i * later[2] for i, later in enumerate(episode[t:]))
            pushes[s] -= 0.3 * G / k
            pushes[s, a] += 0.3 * G
        Q, logits = learn_twice([tuple(e) for e in episode], n, k, 0.9, 0.3)
        np.testing.assert_allclose(Q, values[:n], atol=1e-9)
        np.testing.assert_allclose(logits, pushes, atol=1e-9)
