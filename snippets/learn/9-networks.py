# %% setup
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

SEED = 0


def relu(z: np.ndarray) -> np.ndarray:
    return np.maximum(z, 0)


# %% switches
switches = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
W1, b1 = np.array([[1, 1], [1, 1]]), np.array([0, -1])
W2, b2 = np.array([[1, -2]]), np.array([0])

H = relu(switches @ W1.T + b1)  # (4, 2): one row for each example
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

# %% chain_plot
values = {"$w$": 2, "$z$": 5, "$h$": 5, r"$\hat y$": 10, "$L$": 2}
slopes = (12, 4, 4, 2, 1)
local = ("× 3", "× 1", "× 2", "× 2")
fig, ax = plt.subplots(figsize=(6.4, 2))
for i, (name, value) in enumerate(values.items()):
    box = {"boxstyle": "round,pad=0.4", "fc": "w", "ec": "C0"}
    ax.text(i, 1, f"{name} = {value}", ha="center", va="center", bbox=box)
    ax.text(i, 0, slopes[i], ha="center", va="center", bbox=box | {"ec": "C1"})
for i, factor in enumerate(local):
    arrow = {"arrowstyle": "->", "color": "C0"}
    ax.annotate("", (i + 0.68, 1), (i + 0.32, 1), arrowprops=arrow)
    ax.annotate("", (i + 0.2, 0), (i + 0.8, 0), arrowprops=arrow | {"color": "C1"})
    ax.text(i + 0.5, 0.1, factor, ha="center")
ax.text(2, 1.4, "forward: the values", ha="center", color="C0")
ax.text(2, -0.55, "backward: the derivatives of $L$", ha="center", color="C1")
ax.set(xlim=(-0.4, 4.4), ylim=(-0.7, 1.7))
ax.axis("off")
plt.show()


# %% gradients
def gradients(
    X: np.ndarray, Y: np.ndarray, weights: list[np.ndarray]
) -> list[np.ndarray]:
    """The gradients of the mean squared error. dZ means dL/dZ, and so on."""
    W1, b1, W2, b2 = weights
    Z = X @ W1.T + b1
    H = relu(Z)
    Y_hat = H @ W2.T + b2

    dY_hat = 2 * (Y_hat - Y) / Y.size
    dH = dY_hat @ W2
    dZ = dH * (Z > 0)
    return [dZ.T @ X, dZ.sum(axis=0), dY_hat.T @ H, dY_hat.sum(axis=0)]


# %% train
ETA, STEPS = 0.05, 1500
rng = np.random.default_rng(SEED)
X = np.linspace(-2, 2, 41)[:, None]
Y = np.exp(-2 * X**2)  # a hill

start = [rng.normal(0, 0.4, shape) for shape in [(32, 1), (32,), (1, 32), (1,)]]
weights = start
for _ in range(STEPS):
    weights = [W - ETA * dW for W, dW in zip(weights, gradients(X, Y, weights))]


# %% fit_plot
def predict(weights: list[np.ndarray]) -> np.ndarray:
    W1, b1, W2, b2 = weights
    return relu(X @ W1.T + b1) @ W2.T + b2


fig, ax = plt.subplots(figsize=(6.4, 3))
ax.plot(X, Y, ".", color="gray", label="targets")
ax.plot(X, predict(start), "--", color="C1", label="at the start")
ax.plot(X, predict(weights), color="C0", label="after training")
ax.set(xlabel="$x$", ylabel="$y$")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% autograd
w = torch.tensor(2.0, requires_grad=True)
b = torch.tensor(-1.0, requires_grad=True)
v = torch.tensor(2.0, requires_grad=True)
loss = (v * torch.relu(w * 3 + b) - 8) ** 2 / 2
loss.backward()
print(w.grad, b.grad, v.grad)


# %% module
class Network(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()  # always first
        self.hidden = nn.Linear(1, width)  # holds a weight (width, 1) and a bias
        self.output = nn.Linear(width, 1)

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        return self.output(torch.relu(self.hidden(X)))


model = Network(32).double()  # 64-bit numbers, as in NumPy
with torch.no_grad():  # do not record these steps
    for parameter, W in zip(model.parameters(), start):
        parameter.copy_(torch.tensor(W))  # the same start as before

# %% loop
inputs, targets = torch.tensor(X), torch.tensor(Y)
optimiser = torch.optim.SGD(model.parameters(), lr=ETA)
for _ in range(STEPS):
    optimiser.zero_grad()  # forget the old gradients
    loss = nn.functional.mse_loss(model(inputs), targets)  # forward
    loss.backward()  # backward
    optimiser.step()  # W = W - ETA * dW

gap = np.abs(model(inputs).detach().numpy() - predict(weights)).max()

# %% count
small = nn.Sequential(
    nn.Linear(10, 8), nn.ReLU(), nn.Linear(8, 4), nn.ReLU(), nn.Linear(4, 3)
)
count = sum(parameter.numel() for parameter in small.parameters())

# %% forgetful
u = torch.tensor(4.0, requires_grad=True)
optimiser = torch.optim.SGD([u], lr=0.25)
for _ in range(2):
    (u**2).backward()
    optimiser.step()

# %% by_hand
A = torch.tensor([[1.0, 1], [1, -2]], requires_grad=True)
h = torch.relu(A @ torch.tensor([1.0, 2]) + torch.tensor([-1.0, 1]))
y_hat = torch.tensor([3.0, -2]) @ h + 1
((y_hat - 5) ** 2 / 2).backward()
print(A.grad.int().tolist())


# %% deep_chain
def chain_slope(a: float, c: float, m: int) -> float:
    h = x = torch.tensor(1.0, dtype=torch.float64, requires_grad=True)
    for _ in range(2 * m):
        h = nn.functional.leaky_relu(-c * h, a)
    h.backward()
    return x.grad.item()


# %% larger
class Larger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(2, 3, bias=False)
        self.output = nn.Linear(3, 1, bias=False)
        with torch.no_grad():
            self.hidden.weight.copy_(torch.tensor([[1, -1], [0, 1], [0, -1]]))
            self.output.weight.copy_(torch.tensor([[1, 1, -1]]))

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        """Turn (B, 2) into (B, 1)."""
        return self.output(torch.relu(self.hidden(X)))


# %% check_larger
import torch
from torch import nn


def check_larger(Larger: type) -> None:
    model = Larger()
    assert isinstance(model, nn.Module), "`Larger` must be a subclass of nn.Module."
    for name in ("hidden", "output"):
        layer = getattr(model, name, None)
        assert isinstance(layer, nn.Linear), f"`{name}` must be an nn.Linear."
    generator = torch.Generator().manual_seed(0)
    for size, scale in [(1, 3), (5, 3), (200, 1000)]:
        X = (scale * torch.randn(size, 2, generator=generator)).round(decimals=1)
        ways = {
            "The model": model(X),
            "output(relu(hidden(X)))": model.output(torch.relu(model.hidden(X))),
        }
        for way, found in ways.items():
            shape = tuple(found.shape)
            assert shape == (size, 1), f"{way} gives shape {shape}, not {(size, 1)}."
            for (a, b), value in zip(X.tolist(), found[:, 0].tolist()):
                message = (
                    f"{way} gives {value:g} for ({a:g}, {b:g}), not {max(a, b):g}."
                )
                assert abs(value - max(a, b)) < 1e-4 * scale, message


# %% backprop
def backprop(
    X: np.ndarray, Y: np.ndarray, W: np.ndarray, b: np.ndarray, T: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the gradients of the loss with respect to W (d, d) and b (d,)."""
    H, saved = X, []
    for _ in range(T):
        Z = H @ W.T + b
        saved.append((H, Z))
        H = H + np.maximum(Z, 0)

    dH = 2 * (H - Y) / Y.size
    dW, db = np.zeros(W.shape), np.zeros(b.shape)
    for H, Z in reversed(saved):
        dZ = dH * (Z > 0)
        dW += dZ.T @ H  # every step adds its share
        db += dZ.sum(axis=0)
        dH = dH + dZ @ W  # directly, and through the layer
    return dW, db


# %% check_backprop
from collections.abc import Callable

import numpy as np


def loss_after(
    X: np.ndarray, Y: np.ndarray, W: np.ndarray, b: np.ndarray, T: int
) -> float:
    for _ in range(T):
        X = X + np.maximum(X @ W.T + b, 0)
    return np.mean((X - Y) ** 2)


def check_backprop(backprop: Callable[..., tuple]) -> None:
    rng = np.random.default_rng(0)
    for n, d, T in [(1, 2, 1), (3, 2, 1), (3, 2, 2), (7, 4, 5)]:
        X, Y = rng.normal(size=(2, n, d))
        W, b = rng.normal(size=(d, d)) / 2, rng.normal(size=d)
        found = backprop(X.copy(), Y.copy(), W.copy(), b.copy(), T)
        assert len(found) == 2, f"Expected two arrays, got {len(found)}."
        for name, array, got in zip("Wb", (W, b), found):
            slopes = np.zeros_like(array)
            for index, old in np.ndenumerate(array.copy()):
                for sign in (1, -1):
                    array[index] = old + sign * 1e-6
                    slopes[index] += sign * loss_after(X, Y, W, b, T) / 2e-6
                array[index] = old
            message = f"For {name} with T = {T}, expected\n{slopes}\ngot\n{got}"
            assert np.shape(got) == slopes.shape, message
            assert np.allclose(got, slopes, rtol=1e-4, atol=1e-5), message


# %% backprop_test
one = np.ones((1, 1))
small_dW, small_db = backprop(one, 12 * one, 2 * one, np.ones(1), T=2)

arrays = [rng.normal(size=shape) for shape in [(5, 3), (5, 3), (3, 3), (3,)]]
H, Y, W, b = (torch.tensor(array, requires_grad=True) for array in arrays)
for _ in range(4):
    H = H + torch.relu(H @ W.T + b)
nn.functional.mse_loss(H, Y).backward()
dW, db = backprop(*arrays, T=4)
same_as_torch = np.allclose(dW, W.grad.numpy()) and np.allclose(db, b.grad.numpy())
