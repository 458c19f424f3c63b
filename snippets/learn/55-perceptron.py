# %% setup
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)


def relu(z: np.ndarray) -> np.ndarray:
    return np.maximum(z, 0)


switches = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])

# %% learn
switches = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
labels = np.array([0, 0, 0, 1])
w, b = np.array([0, 0]), 0
for epoch in range(6):
    mistakes = 0
    for x, y in zip(switches, labels):
        y_hat = 1 if w @ x + b > 0 else 0
        if y_hat != y:
            w, b = w + (y - y_hat) * x, b + (y - y_hat)
            mistakes += 1
    print("epoch", epoch, "mistakes:", mistakes, "w:", w, "b:", b)

# %% staircase
W1, b1 = np.array([[1, 1], [1, 1]]), np.array([0, -1])
W2, b2 = np.array([[1, -2]]), np.array([0])

H = np.maximum(switches @ W1.T + b1, 0)  # the ReLU; one row for each example
print((H @ W2.T + b2)[:, 0])

# %% bends_plot
s = np.linspace(-0.5, 2, 101)
fig, (left, right) = plt.subplots(1, 2, figsize=(6.4, 2.8), sharey=True)
left.plot(s, relu(s), label="$h_1$")
left.plot(s, relu(s - 1), "--", label="$h_2$")
left.set(title="Two neurons", xlabel="$s$", ylabel="value")
left.legend()
right.plot(s, relu(s) - 2 * relu(s - 1), color="C2")
right.plot([0, 1, 2], [0, 1, 0], "ko")
right.set(title="$h_1 - 2 h_2$", xlabel="$s$")
plt.show()

# %% activations_plot
z = np.linspace(-4, 4, 81)
fig, ax = plt.subplots(figsize=(6.4, 2.9))
ax.plot(z, relu(z), label="ReLU")
ax.plot(z, 1 / (1 + np.exp(-z)), "--", label="sigmoid")
ax.plot(z, np.tanh(z), ":", label="tanh")
ax.set(xlabel="$z$", ylabel="activation", ylim=(-1.2, 2.2))
ax.grid()
ax.legend(loc="upper left")
plt.show()


# %% softmax
def softmax(z: np.ndarray) -> np.ndarray:
    return np.exp(z) / np.exp(z).sum()


print(softmax(np.array([2, 0, -1])).round(2))

# %% by_hand
W1, b1 = np.array([[1, 1], [1, -2], [0, 2]]), np.array([-1, 1, -1])
W2, b2 = np.array([[2, 1, -1], [-1, 3, 1]]), np.array([0, 1])
h = relu(W1 @ [1, 2] + b1)
by_hand_loss = -np.log(softmax(W2 @ h + b2)[0])

# %% draw_update
w1, w2, x1, x2 = rng.integers(1, 6, 4)
bias = rng.integers(1, 4)

# %% draw_bends
v1, v2, x1 = rng.integers(2, 7), rng.integers(2, 7), rng.integers(3, 9)

# %% draw_size
inputs, width = rng.integers(3, 12), rng.integers(3, 9)

# %% draw_softmax
e1, e2 = rng.integers(2, 10, 2).tolist()
first_chance = Fraction(e1, e1 + e2 + 1)
