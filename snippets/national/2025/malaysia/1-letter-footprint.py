# %% setup
from collections.abc import Callable
from string import ascii_lowercase

import matplotlib.pyplot as plt
import numpy as np
import torch
from scipy.optimize import nnls
from torch import nn

SEED = 0

# %% network
torch.manual_seed(42)
first, second = nn.Linear(26, 64), nn.Linear(64, 50)
for layer in (first, second):
    nn.init.normal_(layer.weight, std=0.02)
    nn.init.zeros_(layer.bias)
network = nn.Sequential(first, nn.ReLU(), second).requires_grad_(False)

# %% footprints
secret = torch.zeros(4, 26)
secret[range(4), list(bytes.fromhex("0e08000c"))] = torch.tensor(list(b"(<Pd")).float()
footprints = network(secret).double().numpy().round(4)  # shape (4, 50)
del secret

# %% match
inputs = torch.cat([torch.eye(26), -torch.eye(26)])  # each letter with size 1, then -1
table = network(inputs).double().numpy()  # (52, 50)


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


cosines = unit(footprints) @ unit(table).T  # (4, 52)
rows = cosines.argmax(axis=1)
print("".join(ascii_lowercase[row % 26] for row in rows))

# %% match_plot
fig, axes = plt.subplots(1, 2, figsize=(7, 3.3), sharey=True)
for ax, row in zip(axes, (1, rows[0]), strict=True):
    ax.plot(1000 * table[row], footprints[0], ".")
    letter = ascii_lowercase[row]
    ax.set(xlabel="1000 × output for size 1", title=f"Letter {letter}")
axes[0].set_ylabel("first footprint")
plt.show()

# %% cosines_plot
fig, ax = plt.subplots(figsize=(6.4, 3))
for k, values in enumerate(cosines):
    ax.plot(values, np.full(52, k + 1), "|", color="gray", markersize=12)
    ax.plot(values.max(), k + 1, "o", color="C1")
    ax.text(1.04, k + 1, ascii_lowercase[rows[k]], va="center")
ax.set(xlabel="cosine with each of the 52 candidates", ylabel="footprint")
ax.set(yticks=range(1, 5), ylim=(4.6, 0.4), xlim=(-0.4, 1.1))
plt.show()


# %% scaling_test
rng = np.random.default_rng(SEED)
W1, W2 = first.weight.double().numpy(), second.weight.double().numpy()


def f(x: np.ndarray) -> np.ndarray:
    return W2 @ np.maximum(W1 @ x, 0)


x, c = rng.normal(size=26), rng.uniform(2, 9)
scales = np.allclose(f(c * x), c * f(x)) and not np.allclose(f(-x), -f(x))
most_alike = np.max(unit(table) @ unit(table).T - np.eye(52))


# %% make_decoder
def make_decoder(W1: np.ndarray, W2: np.ndarray) -> Callable[[np.ndarray], int]:
    """Return a function that gives the position of the letter behind a footprint."""
    n = W1.shape[1]
    hidden = np.maximum(np.concatenate([W1.T, -W1.T]), 0)  # (2n, 64)
    table = hidden @ W2.T  # (2n, 50)
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    return lambda footprint: int((table @ footprint).argmax() % n)


# %% check_decoder
from collections.abc import Callable

import numpy as np


def check_decoder(make_decoder: Callable[..., Callable]) -> None:
    rng = np.random.default_rng(0)
    for n in (3, 26, 10_000):
        W1, W2 = rng.normal(0, 0.02, (64, n)), rng.normal(0, 0.02, (50, 64))
        decode = make_decoder(W1.copy(), W2.copy())
        for sign in [1] * 40 + [-1] * 10:
            i, size = rng.integers(n), sign * rng.uniform(10, 100)
            got = decode((W2 @ np.maximum(size * W1[:, i], 0)).round(4))
            assert got == i, f"{n} letters, size {size:.0f}: expected {i}, got {got}"


# %% sorted_table
ROUNDING = 0.00005
big = rng.normal(0, 0.02, (64, 10_000))
directions = unit(np.maximum(np.concatenate([big.T, -big.T]), 0) @ W2.T)
order = np.argsort(directions[:, 0], kind="stable")
keys = directions[order, 0]


def candidates(y: np.ndarray) -> np.ndarray:
    length = np.linalg.norm(y)
    key, slack = y[0] / length, (1 + np.sqrt(len(y))) * ROUNDING / length
    low, high = np.searchsorted(keys, [key - slack, key + slack])
    return order[low:high]


def look_up(y: np.ndarray) -> int:
    few = candidates(y)
    return few[(directions[few] @ y).argmax()] % big.shape[1]


# %% sorted_test
TRIALS = 500
letters = rng.integers(10_000, size=TRIALS)
trial_sizes = rng.choice([-1, 1], TRIALS) * rng.uniform(10, 100, TRIALS)
trials = (np.maximum(trial_sizes[:, None] * big.T[letters], 0) @ W2.T).round(4)
all_found = [look_up(y) for y in trials] == letters.tolist()
compared = np.mean([len(candidates(y)) for y in trials])

# %% sizes
sizes = np.linalg.norm(footprints, axis=1) / np.linalg.norm(table[rows], axis=1)
rebuilt = network(inputs[rows] * torch.tensor(sizes).float()[:, None]).numpy()
print(sizes.round(1))

# %% backwards
hidden = np.array([nnls(W2, y)[0] for y in footprints])  # undo the last layer
strongest = hidden.argmax(axis=1)
backwards = hidden.max(axis=1) / W1[strongest, rows]

true_hidden = np.maximum(sizes[0] * W1[:, rows[0]], 0)
shortest = np.linalg.pinv(W2) @ footprints[0]
pinv_error = np.linalg.norm(shortest - true_hidden) / np.linalg.norm(true_hidden)

# %% drills
bias = rng.normal(size=50)
shifted = unit(footprints + bias - (f(np.zeros(26)) + bias)) @ unit(table).T
sum_rule = np.allclose(f(np.eye(26)[0] + np.eye(26)[1]), table[0] + table[1], atol=1e-4)
