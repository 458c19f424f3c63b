# %% setup
import copy

import matplotlib.pyplot as plt
import numpy as np
import sympy as sp
import torch
import torch.nn as nn
import torch.optim as optim
from torch.autograd.functional import jacobian

SEED = 2025
torch.manual_seed(SEED)
rng = np.random.default_rng(SEED)

# %% example
W = np.array([[2, -3, 1, 3, -2], [0, 1, 2, 5, -1], [7, -1, -3, 7, 0]])
b = np.array([1, 0, -1])
x = np.array([1, 2, -3, 1, -2])
y = W @ x + b
print(W.shape, y)


# %% jacobians
def affine(x: torch.Tensor, W: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    return W @ x + b


x_t, W_t, b_t = torch.randn(5), torch.randn(3, 5), torch.randn(3)
by_x, by_W, by_b = jacobian(affine, (x_t, W_t, b_t))
delta = torch.eye(3)
jacobians_agree = (
    torch.allclose(by_x, W_t)
    and torch.allclose(by_W, delta[:, :, None] * x_t)
    and torch.allclose(by_b, delta)
)
print(tuple(by_x.shape), tuple(by_W.shape), tuple(by_b.shape))


# %% linear_numpy
class My_Linear_NumPy:
    def __init__(
        self, in_features: int, out_features: int, random_seed: int = 42
    ) -> None:
        self.in_features = in_features
        self.out_features = out_features
        self.random_seed = random_seed
        generator = np.random.RandomState(random_seed)
        self.weight = generator.standard_normal((out_features, in_features))
        self.bias = generator.standard_normal(out_features)

    def forward(self, x: np.ndarray) -> np.ndarray:
        """Map shape (..., in_features) to (..., out_features)."""
        return x @ self.weight.T + self.bias


# %% check_linear_numpy
import numpy as np


def check_linear_numpy(My_Linear_NumPy: type) -> None:
    layer = My_Linear_NumPy(3, 2)
    for name, value in {"in_features": 3, "out_features": 2, "random_seed": 42}.items():
        got = getattr(layer, name, None)
        assert got == value, f"My_Linear_NumPy(3, 2).{name}: {got}, expected {value}"
    shapes = np.shape(layer.weight), np.shape(layer.bias)
    assert shapes == ((2, 3), (2,)), f"expected shapes (2, 3) and (2,), got {shapes}"

    first, again, other = (My_Linear_NumPy(4, 900, random_seed=s) for s in (1, 1, 2))
    for name in ("weight", "bias"):
        a, b, c = (getattr(one, name) for one in (first, again, other))
        assert np.array_equal(a, b), f"the same seed should give the same {name}"
        assert not np.array_equal(a, c), f"another seed should give another {name}"
        found = f"{name} has mean {a.mean():.2f} and standard deviation {a.std():.2f}"
        assert abs(a.mean()) < 0.2 and abs(a.std() - 1) < 0.2, f"{found}, not 0 and 1"

    rng = np.random.default_rng(0)
    for shape, m in [((3,), 2), ((1, 3), 2), ((3, 3), 3), ((2, 4, 5, 3), 1)]:
        layer, x = My_Linear_NumPy(3, m), rng.normal(size=shape).round(1)
        rows = [layer.weight @ row + layer.bias for row in x.reshape(-1, 3)]
        expected, got = np.reshape(rows, (*shape[:-1], m)), layer.forward(x.copy())
        found = f"input {shape}: expected shape {expected.shape}, got {np.shape(got)}"
        assert np.shape(got) == expected.shape, found
        assert np.allclose(got, expected), f"x = {x}: expected {expected}, got {got}"


# %% four_inputs
linear_model_np = My_Linear_NumPy(in_features=3, out_features=5)

np.random.seed(2025)
shapes = [(3,), (10, 3), (10, 20, 3), (10, 20, 30, 3)]
inputs = [np.random.standard_normal(shape) for shape in shapes]
np.random.seed(None)

for X in inputs:
    print(linear_model_np.forward(X).shape)

# %% check_four_inputs
import numpy as np


def check_four_inputs(linear_model_np: object, inputs: list) -> None:
    sizes = linear_model_np.in_features, linear_model_np.out_features
    assert sizes == (3, 5), f"expected 3 features in and 5 out, got {sizes}"
    shapes = [(3,), (10, 3), (10, 20, 3), (10, 20, 30, 3)]
    got = [np.shape(X) for X in inputs]
    assert got == shapes, f"expected the shapes {shapes}, got {got}"

    # Accept either of NumPy's generators, seeded once or before each array.
    ways = []
    for make in (np.random.RandomState, np.random.default_rng):
        ways += [[make(2025)] * 4, [make(2025) for _ in shapes]]
    draws = [[g.standard_normal(s) for g, s in zip(way, shapes)] for way in ways]
    found = any(all(map(np.allclose, inputs, arrays)) for arrays in draws)
    assert found, "these are not the standard normal numbers of seed 2025"
    state = np.random.get_state()[1]
    unchanged = any(np.array_equal(state, way[-1].get_state()[1]) for way in ways[:2])
    assert not unchanged, "reset the seed after you have drawn the arrays"


# %% linear_model
class Linear_Model(nn.Module):
    def __init__(
        self, in_features: int, hidden_features: int, out_features: int
    ) -> None:
        super().__init__()
        self.hidden = nn.Linear(in_features, hidden_features)
        self.output = nn.Linear(hidden_features, out_features)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.output(self.hidden(x))


# %% check_linear_model
import torch


def check_linear_model(Linear_Model: type) -> None:
    generator = torch.Generator().manual_seed(0)
    for n, h, m in [(2, 3, 1), (4, 2, 5)]:
        model, name = Linear_Model(n, h, m), f"Linear_Model{n, h, m}"
        assert isinstance(model, torch.nn.Module), "subclass nn.Module"
        count = sum(p.numel() for p in model.parameters())
        expected = (n + 1) * h + (h + 1) * m
        assert count == expected, f"{name}: expected {expected} parameters, got {count}"
        for p in model.parameters():
            p.data.normal_(generator=generator)
        a, b = 3 * torch.randn(2, 20, n, generator=generator)
        y = model(a)
        assert y.shape == (20, m), f"{name}: expected shape {20, m}, got {y.shape}"
        middle = model((a + b) / 2)
        is_affine = torch.allclose(middle, (y + model(b)) / 2, atol=1e-3)
        assert is_affine, "the model is not affine: use no activation function"
        y.sum().backward()
        assert all(p.grad is not None for p in model.parameters()), "use both layers"


# %% collapse
two = Linear_Model(4, 50, 3)
W_one = two.output.weight @ two.hidden.weight  # (3, 4)
b_one = two.output.weight @ two.hidden.bias + two.output.bias
batch = torch.randn(10, 4)
print(torch.allclose(two(batch), batch @ W_one.T + b_one, atol=1e-5))


# %% tied_layers
def tied_layers(n: int, h: int) -> nn.Module:
    """Two ordinary layers, of which the second borrows the first one's weight."""
    first = nn.Linear(n, h, bias=False).double()
    second = nn.Linear(h, n, bias=False).double()
    del second.weight
    second.weight = first.weight.T
    return nn.Sequential(first, second)


def count(model: nn.Module) -> int:
    return sum(p.numel() for p in model.parameters())


# %% tied_output
def tied_output(W: np.ndarray, x: np.ndarray) -> list[float]:
    model = tied_layers(W.shape[1], W.shape[0])
    model[0].weight.data.copy_(torch.tensor(W))
    return model(torch.tensor(x)).tolist()


# %% squeeze_plot
w = np.array([[2.0, 1.0]]) / np.sqrt(5)
points = np.array([[-1.6, 0.5], [-0.3, -1.2], [0.1, 1.3], [1.7, -0.2], [-0.5, 1.0]])
images = points @ w.T @ w
fig, ax = plt.subplots(figsize=(5.6, 3.9))
ax.axline((0, 0), w[0], color="C0", linewidth=1, label="all possible outputs")
ax.axline((0, 0), (-1, 2), color="C1", linestyle="--", lw=1, label="sent to zero")
for start, end in zip(points, images):
    ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": "gray"})
ax.plot(*points.T, "ko", label="inputs")
ax.plot(*images.T, "s", color="C0", label="outputs")
ax.set(xlim=(-2, 3.4), ylim=(-1.9, 1.6), aspect="equal")
ax.set(xlabel="first entry", ylabel="second entry")
ax.legend(loc="lower right")
plt.show()


# %% rank_test
def gram_rank(r: int) -> int:
    """Build a 6 by 7 integer matrix of rank r. Return the exact rank of W.T W."""
    generator = np.random.default_rng(SEED + r)
    left = np.vstack([np.eye(r, dtype=int), generator.integers(-3, 4, (6 - r, r))])
    right = np.hstack([np.eye(r, dtype=int), generator.integers(-3, 4, (r, 7 - r))])
    W = sp.Matrix(left @ right)
    return (W.T * W).to_DM().rank()


# %% symmetric_model
class Symmetric_Linear_Model(nn.Module):
    def __init__(self, in_features: int, hidden_features: int) -> None:
        super().__init__()
        self.layer = nn.Linear(in_features, hidden_features, bias=False)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        hidden = self.layer(x)  # (..., hidden_features)
        return hidden @ self.layer.weight  # (..., in_features)


# %% check_symmetric_model
import torch


def check_symmetric_model(Symmetric_Linear_Model: type) -> None:
    generator = torch.Generator().manual_seed(0)
    for n, h, batch in [(2, 1, (1,)), (3, 5, (4,)), (4, 2, ())]:
        model = Symmetric_Linear_Model(n, h)
        assert isinstance(model, torch.nn.Module), "subclass nn.Module"
        shapes = [tuple(p.shape) for p in model.parameters()]
        found = f"expected one parameter of shape {h, n}, got {shapes}"
        assert shapes in ([(h, n)], [(n, h)]), found
        (stored,) = model.parameters()
        stored.data.normal_(generator=generator)
        W = stored if stored.shape == (h, n) else stored.T
        x = torch.randn(*batch, n, generator=generator)
        got, expected = model(x), torch.einsum("hi,hj,...j->...i", W, W, x)
        assert got.shape == x.shape, f"expected shape {x.shape}, got {got.shape}"
        found = f"expected {expected.data}, got {got.data}"
        assert torch.allclose(got, expected, atol=1e-4), found
        slopes = [torch.autograd.grad(y.sum(), stored)[0] for y in (got, expected)]
        found = "the gradient must reach the weight through both of its uses"
        assert torch.allclose(*slopes, atol=1e-4), found


# %% relu
class My_ReLU(nn.Module):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.where(x > 0, x, 0)


# %% check_relu
import torch


def check_relu(My_ReLU: type) -> None:
    relu, generator = My_ReLU(), torch.Generator().manual_seed(0)
    assert isinstance(relu, torch.nn.Module), "subclass nn.Module"
    for shape, size in [
        ((4,), 1),
        ((), 1),
        ((2, 3), 1e-4),
        ((2, 1, 3, 4), 1),
        ((8,), 1e6),
    ]:
        x = (size * torch.randn(shape, generator=generator)).requires_grad_()
        got, expected = relu(x.clone()), (x.data + x.data.abs()) / 2
        assert torch.is_tensor(got), f"expected a tensor, got {got}"
        assert got.shape == shape, f"expected shape {shape}, got {got.shape}"
        found = f"for {x.data}, expected {expected}, got {got.data}"
        assert torch.allclose(got, expected), found
        assert got.requires_grad, "gradients cannot flow back through your result"
        got.sum().backward()
        assert torch.allclose(x.grad, (x > 0).float()), "the slope should be 0 or 1"


# %% slope_at_zero
def slope_at_zero(function: object) -> float:
    return jacobian(function, torch.tensor(0.0)).item()


ours = slope_at_zero(My_ReLU())
built_in = slope_at_zero(nn.ReLU())
with_maximum = slope_at_zero(lambda x: torch.maximum(x, torch.zeros_like(x)))


# %% mlp
class My_MLP_Model(nn.Module):
    def __init__(
        self,
        in_features: int,
        hidden_features1: int,
        hidden_features2: int,
        out_features: int,
    ) -> None:
        super().__init__()
        self.first = nn.Linear(in_features, hidden_features1)
        self.second = nn.Linear(hidden_features1, hidden_features2)
        self.output = nn.Linear(hidden_features2, out_features)
        self.relu = My_ReLU()

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = self.relu(self.first(x))
        x = self.relu(self.second(x))
        return self.output(x)


# %% check_mlp
import torch


def check_mlp(My_MLP_Model: type, My_ReLU: type) -> None:
    generator = torch.Generator().manual_seed(0)
    for sizes in [(1, 4, 3, 2), (5, 8, 6, 1)]:
        model = My_MLP_Model(*sizes)
        assert isinstance(model, torch.nn.Module), "subclass nn.Module"
        names = [type(module).__name__ for module in model.modules()]
        assert My_ReLU.__name__ in names, f"use My_ReLU; the model holds {names[1:]}"
        layers = [m for m in model.modules() if isinstance(m, torch.nn.Linear)]
        got = [(layer.in_features, layer.out_features) for layer in layers]
        steps = [sizes[i : i + 2] for i in range(3)]
        assert sorted(got) == sorted(steps), f"expected layers {steps}, got {got}"
        for p in model.parameters():
            p.data.normal_(generator=generator)
        first, second, last = (layers[got.index(step)] for step in steps)
        x = 3 * torch.randn(100, sizes[0], generator=generator)
        y, expected = model(x), last(second(first(x).relu()).relu())
        assert y.shape == expected.shape, f"expected {expected.shape}, got {y.shape}"
        found = "expected a ReLU after each hidden layer, and nowhere else"
        assert torch.allclose(y, expected, atol=1e-4), found


# %% hinges_plot
grid = torch.linspace(0, 1, 201)
starts, slopes = torch.tensor([0, 0.25, 0.75]), torch.tensor([4, -8, 8])
hinges = slopes * My_ReLU()(grid[:, None] - starts)
fig, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3.2))
left.plot(grid, hinges)
left.set(xlabel="$x$", ylabel="$y$", title="Three hidden units")
right.plot(grid, torch.sin(2 * torch.pi * grid), "--", color="gray", label="a wave")
right.plot(grid, hinges.sum(dim=1), color="k", label="the sum")
right.set(xlabel="$x$", title="Their sum")
right.legend()
plt.show()

# %% contest_seed
torch.manual_seed(SEED)

# %% wave_data
sample_size = 1000
x_train = torch.rand(sample_size)
noise = torch.randn(sample_size)
y_train = torch.sin(2 * torch.pi * x_train) + 0.1 * noise

print(x_train.ndim, y_train.ndim)
print(x_train.shape, y_train.shape)

# %% check_wave_data
import torch


def check_wave_data(
    sample_size: int, x_train: torch.Tensor, y_train: torch.Tensor
) -> None:
    assert sample_size == 1000, f"expected sample_size 1000, got {sample_size}"
    for name, value in {"x_train": x_train, "y_train": y_train}.items():
        assert torch.is_tensor(value), f"{name} should be a tensor"
        assert value.shape == (1000,), f"{name}: expected (1000,), got {value.shape}"
    assert x_train.min() >= 0 and x_train.max() <= 1, "x_train should lie in [0, 1]"
    gap = (x_train.sort().values - torch.linspace(0, 1, 1000)).abs().max()
    assert 0.002 < gap < 0.1, "x_train should be drawn at random, uniformly"
    noise = y_train - torch.sin(2 * torch.pi * x_train)
    mean, spread = noise.mean(), noise.std()
    found = f"the noise has mean {mean:.3f} and standard deviation {spread:.3f}"
    assert abs(mean) < 0.02 and abs(spread - 0.1) < 0.015, f"{found}, not 0 and 0.1"


# %% train
def train(
    model: nn.Module,
    x: torch.Tensor,
    y: torch.Tensor,
    num_epochs: int,
    learning_rate: float,
) -> list[float]:
    """Train the model, print and plot its progress, and return each epoch's loss."""
    inputs, targets = x[:, None], y[:, None]  # both (n, 1)
    optimiser = optim.Adam(model.parameters(), lr=learning_rate)
    losses = []
    for epoch in range(1, num_epochs + 1):
        loss = nn.functional.mse_loss(model(inputs), targets)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
        if epoch % 10 == 0:
            print(f"Epoch: {epoch}. Loss: {losses[-1]:.4f}.")

    plt.plot(range(1, num_epochs + 1), losses)
    plt.xlabel("epoch")
    plt.ylabel("MSE loss")
    plt.show()
    return losses


# %% check_train
import copy
import io
import re
from collections.abc import Callable
from contextlib import redirect_stdout
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import torch


def check_train(train: Callable[..., list]) -> None:
    generator = torch.Generator().manual_seed(0)
    x, y = torch.randn(2, 6, generator=generator)
    layers = torch.nn.Linear(1, 3), torch.nn.Tanh(), torch.nn.Linear(3, 1)
    model = torch.nn.Sequential(*layers)
    for p in model.parameters():
        p.data.normal_(generator=generator)
    twin, expected = copy.deepcopy(model), []
    adam = torch.optim.Adam(twin.parameters(), lr=0.02)
    for _ in range(31):
        adam.zero_grad()
        loss = ((twin(x[:, None])[:, 0] - y) ** 2).mean()
        expected.append(loss.item())
        loss.backward()
        adam.step()

    plt.close("all")
    with patch.object(plt, "show"), redirect_stdout(io.StringIO()) as printed:
        losses = train(model, x, y, 30, 0.02)
    ax = plt.gca()
    plt.close("all")
    assert losses is not None and len(losses) == 30, "return one loss for each epoch"
    losses = np.array([torch.as_tensor(loss).item() for loss in losses])
    # A loss may be measured before its epoch's step, or after it.
    found = any(np.allclose(losses, expected[k : k + 30], rtol=1e-3) for k in (0, 1))
    assert found, f"expected losses\n{np.round(expected[:30], 4)}\ngot\n{losses}"

    text = printed.getvalue()
    lines = re.findall(r"Epoch: (\d+)\. Loss: (\d+\.\d{4})(?!\d)", text)
    epochs = [int(epoch) for epoch, _ in lines]
    found = f"expected `Epoch: 10. Loss: 0.1234.` every 10 epochs, got\n{text}"
    assert len(lines) >= 3 and set(np.diff(epochs)) <= {9, 10}, found
    for epoch, loss in lines:
        near = losses[max(int(epoch) - 1, 0) : int(epoch) + 1]
        assert np.abs(near - float(loss)).min() < 1e-4, f"wrong loss at epoch {epoch}"
    labels = ax.get_xlabel(), ax.get_ylabel()
    assert labels == ("epoch", "MSE loss"), f"the axes are labelled {labels}"
    assert ax.lines, "plot the loss as a line"
    last = max(ax.lines[0].get_xdata())
    assert 20 <= last <= 30, f"after 30 epochs, the epoch axis ends at {last}"


# %% run
my_mlp_model = My_MLP_Model(1, 32, 16, 1)
untrained = copy.deepcopy(my_mlp_model)  # kept for the experiment below
losses = train(my_mlp_model, x_train, y_train, num_epochs=500, learning_rate=1e-3)

# %% longer
LONG = 2000
longer_model = copy.deepcopy(untrained)
with redirect_stdout(io.StringIO()), patch.object(plt, "show"):
    longer_losses = train(longer_model, x_train, y_train, LONG, 1e-3)
plt.close("all")

line = np.polynomial.Polynomial.fit(x_train.numpy(), y_train.numpy(), 1)
x_new = torch.rand(10_000)
y_new = torch.sin(2 * torch.pi * x_new) + 0.1 * torch.randn(10_000)
with torch.no_grad():
    guesses = {
        "mean": y_train.mean(),
        "line": torch.tensor(line(x_new.numpy())),
        "contest": my_mlp_model(x_new[:, None])[:, 0],
        "longer": longer_model(x_new[:, None])[:, 0],
        "truth": torch.sin(2 * torch.pi * x_new),
    }
mse = {name: ((guess - y_new) ** 2).mean().item() for name, guess in guesses.items()}

# %% fits_plot
fig, ax = plt.subplots()
ax.scatter(x_train, y_train, s=4, color="gray", alpha=0.5, rasterized=True)
ax.plot(grid, line(grid.numpy()), color="C2", label="best straight line")
with torch.no_grad():
    ax.plot(grid, my_mlp_model(grid[:, None]), color="C1", label="500 epochs")
    ax.plot(grid, longer_model(grid[:, None]), color="C0", label=f"{LONG} epochs")
ax.set(xlabel="$x$", ylabel="$y$")
ax.legend()
plt.show()

# %% wrong_shapes
with torch.no_grad():
    predictions = my_mlp_model(x_train[:, None])
    all_pairs = (predictions - y_train) ** 2
    to_mean = ((predictions - y_train.mean()) ** 2).mean() + y_train.var(correction=0)
same_loss = torch.allclose(all_pairs.mean(), to_mean, rtol=1e-3)

# %% count_drill
wide = My_MLP_Model(4, 10, 10, 3)
wide_shape = tuple(wide(torch.zeros(7, 2, 4)).shape)

# %% maximum_drill
u, v = torch.randn(2, 1000)
larger = torch.relu(u - v) + torch.relu(v) - torch.relu(-v)
is_maximum = torch.allclose(larger, torch.maximum(u, v), atol=1e-5)
