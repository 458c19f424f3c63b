# %% setup
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

SEED = 0
rng = np.random.default_rng(SEED)
torch.manual_seed(SEED)

# %% orders
orders = {
    "A": ["backward", "zero_grad", "step"],
    "B": ["zero_grad", "step", "backward"],
    "C": ["zero_grad", "backward", "step"],
}
lowers_loss = {}
for letter, order in orders.items():
    u = torch.tensor(4.0, requires_grad=True)
    sgd = torch.optim.SGD([u], lr=0.25)
    calls = {"backward": (u**2).backward, "zero_grad": sgd.zero_grad, "step": sgd.step}
    for name in order:
        calls[name]()
    lowers_loss[letter] = abs(u.item()) < 4


# %% wrong_place
class Misplaced(nn.Module):
    def forward(self, X: torch.Tensor) -> torch.Tensor:
        return nn.Linear(1, 1)(X)


misplaced = Misplaced()
first, second = misplaced(torch.ones(1)), misplaced(torch.ones(1))


# %% tensors
T = torch.tensor([[1.0, 2, 3], [4, 5, 6]])
print(T.sum(dim=0))
print(T.mean().item())

# %% autograd
w = torch.tensor(2.0, requires_grad=True)
b = torch.tensor(-1.0, requires_grad=True)
v = torch.tensor(2.0, requires_grad=True)
loss = (v * torch.relu(w * 3 + b) - 8) ** 2 / 2
loss.backward()
print(w.grad, b.grad, v.grad)


# %% linear
layer = nn.Linear(2, 1)
with torch.no_grad():
    layer.weight.copy_(torch.tensor([[2, 3]]))
    layer.bias.copy_(torch.tensor([1]))
print(layer(torch.tensor([[10.0, 1]])).item())  # 2 * 10 + 3 * 1 + 1


# %% module
class Network(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(1, width)
        self.output = nn.Linear(width, 1)

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        return self.output(torch.relu(self.hidden(X)))


# %% size
model = Network(32)
print([parameter.numel() for parameter in model.parameters()])

# %% loop
X = torch.linspace(-2, 2, 41)[:, None]
Y = torch.exp(-2 * X**2)  # a hill

optimiser = torch.optim.SGD(model.parameters(), lr=0.03)
for _ in range(1500):
    optimiser.zero_grad()  # forget the old gradients
    loss = nn.functional.mse_loss(model(X), Y)  # the forward pass
    loss.backward()  # the backward pass
    optimiser.step()  # update every parameter

# %% fit_plot
with torch.no_grad():
    predictions = model(X)
fig, ax = plt.subplots(figsize=(5.4, 2.8))
ax.plot(X.numpy(), Y.numpy(), ".", color="gray", label="targets")
ax.plot(X.numpy(), predictions.numpy(), label="network")
ax.set(xlabel="$x$", ylabel="$y$")
ax.legend()
plt.show()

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


# %% draw_sum
n1, n2, n3 = rng.choice(range(2, 10), 3, replace=False).tolist()

# %% draw_grad
start, factor = rng.integers(3, 9, 2).tolist()
u = torch.tensor(float(start), requires_grad=True)
(factor * u**2).backward()

# %% draw_weight
n1, n2 = rng.choice(range(2, 20), 2, replace=False).tolist()

# %% draw_steps
size, batches, epochs = (
    int(rng.choice(c)) for c in [(10, 20, 50), (4, 6, 8, 12), (3, 5, 7)]
)
