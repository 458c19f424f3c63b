# %% imports
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import Tensor, autograd, nn, optim
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

# %% setup
SEED = 0
torch.manual_seed(SEED)

# %% cooling_plot
ALPHA_SHOWN = 0.1
rod = np.linspace(0, 1, 101)
fig, ax = plt.subplots(figsize=(6.4, 3.2))
for time in (0, 0.5, 1):
    height = np.exp(-ALPHA_SHOWN * np.pi**2 * time)
    ax.plot(rod, height * np.sin(np.pi * rod), label=f"$t = {time}$")
ax.set(xlabel="position $x$", ylabel="temperature $u$")
ax.legend()
plt.show()

# %% symbolic_check
import sympy as sp

T, X, A = sp.symbols("t x alpha")


def solves_rod(u: sp.Expr, start: sp.Expr) -> bool:
    """Test the PDE, the initial condition and both ends."""
    pde = u.diff(T) - A * u.diff(X, 2)
    gaps = [pde, u.subs(T, 0) - start, u.subs(X, 0), u.subs(X, 1)]
    return all(sp.expand(gap) == 0 for gap in gaps)


arch = sp.sin(sp.pi * X)
proved = solves_rod(sp.exp(-A * sp.pi**2 * T) * arch, arch)
print(proved)


# %% network
class HeatPINN(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(2, 64)
        self.middle = nn.Linear(64, 64)
        self.last = nn.Linear(64, 1)

    def forward(self, tx: Tensor) -> Tensor:
        """Return the temperature for each row (t, x)."""
        hidden = torch.tanh(self.first(tx))
        hidden = torch.tanh(self.middle(hidden))
        return self.last(hidden)


model = HeatPINN()

# %% check_network
import torch
from torch import nn


def check_network(HeatPINN: type, model: nn.Module) -> None:
    assert isinstance(model, HeatPINN), "expected `model` to be a HeatPINN"
    assert isinstance(model, nn.Module), "expected a subclass of nn.Module"
    linear = [m for m in model.modules() if isinstance(m, nn.Linear)]
    sizes = sorted((m.in_features, m.out_features) for m in linear)
    assert sizes == [(2, 64), (64, 1), (64, 64)], f"wrong (in, out) sizes: {sizes}"
    first, last, middle = sorted(linear, key=lambda m: (m.in_features, m.out_features))
    for n in (1, 7):
        tx = torch.rand(n, 2).to(first.weight)
        expected, got = last(middle(first(tx).tanh()).tanh()), model(tx)
        assert got.shape == (n, 1), f"expected shape {(n, 1)}, got {tuple(got.shape)}"
        assert torch.allclose(got, expected, atol=1e-6), (
            f"at {tx.tolist()}: expected {expected.tolist()}, got {got.tolist()}"
        )


# %% output_shape
shapes = {N: tuple(model(torch.zeros(N, 2)).shape) for N in (1, 5, 32)}
print(shapes)
rows = "N" if all(shape[0] == N for N, shape in shapes.items()) else "not N"


# %% pde_points
class Dataset_PDE(Dataset):
    def __init__(self, size: int) -> None:
        self.points = torch.rand(size, 2)  # each row is one point (t, x)

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, index: int) -> Tensor:
        return self.points[index]


dataset_train_PDE = Dataset_PDE(500)

# %% check_pde_points
import torch
from torch.utils.data import Dataset


def check_pde_points(Dataset_PDE: type, dataset_train_PDE: Dataset) -> None:
    data = dataset_train_PDE
    assert isinstance(data, Dataset_PDE), "expected an instance of Dataset_PDE"
    assert isinstance(data, Dataset), "expected a subclass of Dataset"
    assert len(data) == 500, f"expected 500 points, got {len(data)}"
    assert data[0].shape == (2,), f"expected an item of shape (2,), got {data[0].shape}"
    assert torch.equal(data[0], data[0]), "item 0 changed between two reads"
    points = torch.stack([data[i] for i in range(500)]).detach()
    low, high = points.min(), points.max()
    assert low >= 0 and high <= 1, f"expected values in [0, 1], got {low} to {high}"
    quarters = ((points[:, 0] > 0.5) * 2 + (points[:, 1] > 0.5)).bincount(minlength=4)
    assert quarters.min() > 60, f"expected about 125 in each quarter, got {quarters}"


# %% loader
dataloader_PDE = DataLoader(dataset_train_PDE, batch_size=32, shuffle=True)

# %% batch_sizes
sizes = [len(batch) for batch in dataloader_PDE]
print(sizes)

# %% check_loader
import torch
from torch.utils.data import DataLoader, Dataset


def check_loader(dataloader_PDE: DataLoader, dataset_train_PDE: Dataset) -> None:
    assert isinstance(dataloader_PDE, DataLoader), "expected a DataLoader"
    assert dataloader_PDE.dataset is dataset_train_PDE, "expected dataset_train_PDE"
    first, second = list(dataloader_PDE), list(dataloader_PDE)
    sizes = [len(batch) for batch in first]
    assert sizes == [32] * 15 + [20], f"expected 15 batches of 32, then 20; got {sizes}"
    assert not torch.equal(first[0], second[0]), "expected a new order in each epoch"


# %% initial_points
positions = torch.linspace(0, 1, 101)
dataset_train_IC = torch.stack([torch.zeros(101), positions], dim=1)
dataset_train_IC.requires_grad_()

u_IC = torch.sin(torch.pi * positions).reshape(101, 1)
u_IC.requires_grad_()

print(dataset_train_IC.requires_grad, dataset_train_IC.shape)
print(u_IC.requires_grad, u_IC.shape)

# %% check_initial_points
import torch


def check_initial_points(dataset_train_IC: torch.Tensor, u_IC: torch.Tensor) -> None:
    for tensor, shape in [(dataset_train_IC, (101, 2)), (u_IC, (101, 1))]:
        assert tensor.shape == shape, f"expected {shape}, got {tuple(tensor.shape)}"
        assert tensor.requires_grad, f"turn on requires_grad for the {shape} tensor"
    t, x = dataset_train_IC.detach().float().T
    assert (t == 0).all(), f"expected t = 0 in column 0, got up to {t.abs().max()}"
    gap = (x.sort().values - torch.arange(101) / 100).abs().max()
    assert gap < 1e-5, f"expected x = 0, 0.01, ..., 1; one value is off by {gap}"
    gap = (u_IC[:, 0] - torch.sin(torch.pi * x)).abs().max()
    assert gap < 1e-5, f"expected sin(pi x); one value is off by {gap}"
    try:
        for _ in range(2):
            total = dataset_train_IC.sum() + u_IC.sum()
            torch.autograd.grad(total, dataset_train_IC)
    except RuntimeError:
        raise AssertionError(
            "a second backward pass fails, so training would stop at its second step. "
            "Was one of the tensors computed from a tensor that tracks gradients?"
        ) from None


# %% boundary_points
times = torch.linspace(0, 1, 101)
ends = torch.tensor([0.0, 1.0])
dataset_train_BC = torch.cartesian_prod(times, ends)  # every pair (t, x)
dataset_train_BC.requires_grad_()

print(dataset_train_BC.requires_grad, dataset_train_BC.shape)

# %% check_boundary_points
import torch


def check_boundary_points(dataset_train_BC: torch.Tensor) -> None:
    shape = tuple(dataset_train_BC.shape)
    assert shape == (202, 2), f"expected shape (202, 2), got {shape}"
    assert dataset_train_BC.requires_grad, "expected requires_grad to be True"
    t, x = dataset_train_BC.detach().float().T
    for end in (0, 1):
        found = t[x == end].sort().values
        assert len(found) == 101, f"expected 101 rows with x = {end}, got {len(found)}"
        gap = (found - torch.arange(101) / 100).abs().max()
        assert gap < 1e-5, f"expected t = 0, 0.01, ..., 1; one value is off by {gap}"


# %% points_plot
fig, ax = plt.subplots(figsize=(5.6, 3.8))
ax.plot(*dataset_train_PDE.points.T, ".", color="gray", ms=3, label="PDE")
ax.plot(*dataset_train_IC.detach().T, ".", color="C1", ms=4, label="IC")
ax.plot(*dataset_train_BC.detach().T, ".", color="C0", ms=4, label="BC")
ax.set(xlabel="time $t$", ylabel="position $x$", aspect="equal")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=3)
plt.show()

# %% adam
optimizer = optim.Adam(model.parameters(), lr=1e-3)

# %% check_adam
import torch


def check_adam(optimizer: torch.optim.Optimizer, model: torch.nn.Module) -> None:
    name = type(optimizer).__name__
    assert name == "Adam", f"expected Adam, got {name}"
    rates = {group["lr"] for group in optimizer.param_groups}
    assert rates == {1e-3}, f"expected the rate 0.001, got {rates}"
    held = {id(p) for group in optimizer.param_groups for p in group["params"]}
    missing = [name for name, p in model.named_parameters() if id(p) not in held]
    assert not missing, f"expected every parameter of `model`; missing {missing}"


# %% derivatives
def derivative(output: Tensor, source: Tensor) -> Tensor:
    return autograd.grad(output.sum(), source, create_graph=True)[0]


p = torch.tensor(1.0, requires_grad=True)
q = torch.tensor(2.0, requires_grad=True)
f = p**2 + q**3 + p * q**2
f_p, f_q = derivative(f, p), derivative(f, q)
f_pp, f_qq, f_pq = derivative(f_p, p), derivative(f_q, q), derivative(f_p, q)
f_qqq = derivative(f_qq, q)
print([value.item() for value in (f_p, f_q, f_pp, f_qq, f_pq, f_qqq)])

x = torch.linspace(0, 1, 11, requires_grad=True)
g = x**2
g_x = derivative(g, x)
g_xx = derivative(g_x, x)
print(g_x.detach().numpy().round(4), g_x.shape)
print(g_xx.detach().numpy().round(4), g_xx.shape)

# %% check_derivatives
import torch
from torch import Tensor


def check_derivatives(
    f_p: Tensor,
    f_q: Tensor,
    f_pp: Tensor,
    f_qq: Tensor,
    f_pq: Tensor,
    f_qqq: Tensor,
    g_x: Tensor,
    g_xx: Tensor,
) -> None:
    p, q, x = torch.tensor(1.0), torch.tensor(2.0), torch.arange(11) / 10
    cases = {
        "f_p": (f_p, 2 * p + q**2),
        "f_q": (f_q, 3 * q**2 + 2 * p * q),
        "f_pp": (f_pp, torch.tensor(2.0)),
        "f_qq": (f_qq, 6 * q + 2 * p),
        "f_pq": (f_pq, 2 * q),
        "f_qqq": (f_qqq, torch.tensor(6.0)),
        "g_x": (g_x, 2 * x),
        "g_xx": (g_xx, torch.full((11,), 2.0)),
    }
    for name, (got, expected) in cases.items():
        message = f"{name}: expected {expected}, got {got}"
        assert got.shape == expected.shape, message
        assert torch.allclose(got.float(), expected, atol=1e-5), message
    assert f_p.requires_grad and g_x.requires_grad, "use create_graph=True"


# %% settings
alpha = 0.1
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")


# %% training
def residual(model: nn.Module, points: Tensor) -> Tensor:
    """Return U_t - alpha * U_xx at each row (t, x)."""
    points = points.detach().requires_grad_()  # (n, 2)
    slopes = autograd.grad(model(points).sum(), points, create_graph=True)[0]
    U_t, U_x = slopes[:, 0], slopes[:, 1]  # (n,) each
    U_xx = autograd.grad(U_x.sum(), points, create_graph=True)[0][:, 1]
    return U_t - alpha * U_xx


def losses(model: nn.Module, points: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return L_PDE on these points, and L_IC and L_BC on their whole sets."""
    where = points.device
    L_PDE = residual(model, points).square().mean()
    L_IC = (model(dataset_train_IC.to(where)) - u_IC.to(where)).square().mean()
    L_BC = model(dataset_train_BC.to(where)).square().mean()  # the target is 0
    return L_PDE, L_IC, L_BC


def train(
    model: nn.Module, optimizer: optim.Optimizer, loader: DataLoader, num_epochs: int
) -> dict[int, list[float]]:
    """Train the model in place. Returning the printed losses is optional."""
    history = {}
    for epoch in tqdm(range(num_epochs)):
        model.to(device).train()
        for batch in loader:
            optimizer.zero_grad()
            sum(losses(model, batch.to(device))).backward()
            optimizer.step()

        if epoch % 100 == 0:
            model.cpu().eval()
            all_points = torch.cat(list(loader))
            pde, ic, bc = (L.item() for L in losses(model, all_points))
            history[epoch] = [pde, ic, bc]
            print(f"epoch {epoch}: PDE {pde:.1e}, IC {ic:.1e}, BC {bc:.1e}", end=", ")
            print(f"total {pde + ic + bc:.1e}")
    return history


# %% check_training
import contextlib
import copy
import io
from collections.abc import Callable

import torch
from torch import nn
from torch.utils.data import DataLoader


def total_by_hand(net: nn.Sequential, points: torch.Tensor) -> torch.Tensor:
    """The loss of a network with one tanh layer, differentiated on paper."""
    h, (w_t, w_x), out = net[:2](points), net[0].weight.T, net[2].weight[0]
    U_t = ((1 - h**2) * w_t) @ out
    U_xx = (-2 * h * (1 - h**2) * w_x**2) @ out
    line = torch.linspace(0, 1, 101)
    start = net(torch.stack([0 * line, line], dim=1))[:, 0] - torch.sin(torch.pi * line)
    ends = net(torch.cartesian_prod(line, torch.tensor([0.0, 1.0])))
    return sum(error.square().mean() for error in (U_t - 0.1 * U_xx, start, ends))


def check_reports(train: Callable[..., object]) -> None:
    """A report shows as a call of the network in evaluation mode."""
    net = nn.Sequential(nn.Linear(2, 2), nn.Tanh(), nn.Linear(2, 1))
    descent, steps, seen = torch.optim.SGD(net.parameters(), lr=0.01), [], set()
    descent.register_step_post_hook(lambda *_: steps.append(1))
    net[0].register_forward_hook(
        lambda layer, *_: None if layer.training else seen.add(len(steps) - 1)
    )
    loader, quiet = DataLoader(torch.rand(2, 2).requires_grad_(), 2), io.StringIO()
    with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
        train(net, descent, loader, 102)
    message = f"expected evaluation mode after epochs 0 and 100, got {sorted(seen)}"
    assert {0, 100} <= seen, message


def check_training(train: Callable[..., object]) -> None:
    for n, epochs in [(3, 1), (8, 2)]:
        yours = nn.Sequential(nn.Linear(2, 6), nn.Tanh(), nn.Linear(6, 1))
        nn.init.normal_(yours[0].weight, std=2)
        ours, points = copy.deepcopy(yours), torch.rand(n, 2)
        descent = torch.optim.SGD(ours.parameters(), lr=0.05)
        for batch in points.split(3) * epochs:
            descent.zero_grad()
            total_by_hand(ours, batch).backward()
            descent.step()

        loader = DataLoader(points.clone().requires_grad_(), batch_size=3)
        quiet = io.StringIO()
        with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
            train(yours, torch.optim.SGD(yours.parameters(), lr=0.05), loader, epochs)
        for got, expected in zip(yours.cpu().parameters(), ours.parameters()):
            assert torch.allclose(got, expected, atol=1e-5), (
                f"expected the weights {expected.data}, got {got.data}"
            )
    check_reports(train)


# %% run_training
NUM_EPOCHS = 401  # in the contest: 1000
history = train(model, optimizer, dataloader_PDE, NUM_EPOCHS)
model.cpu().eval()

# %% loss_plot
fig, ax = plt.subplots(figsize=(6.4, 3.4))
curves = np.array(list(history.values())).T
for curve, name, style in zip(curves, ["PDE", "IC", "BC"], ["ko-", "C1s-", "C0^-"]):
    ax.semilogy(list(history), curve, style, label=name)
ax.set(xlabel="epoch", ylabel="loss on the whole set", xticks=list(history))
ax.legend()
plt.show()


# %% fewer_points
def short_run(size_IC: int, size_BC: int) -> nn.Module:
    """Train for 50 epochs, with this many IC and BC points in each step."""
    torch.manual_seed(SEED)  # every run starts from the same weights
    net = HeatPINN()
    adam = optim.Adam(net.parameters(), lr=1e-3)
    for _ in range(50):
        for batch in dataset_train_PDE.points[torch.randperm(500)].split(32):
            ic, bc = torch.randperm(101)[:size_IC], torch.randperm(202)[:size_BC]
            loss = residual(net, batch).square().mean()
            loss = loss + net(dataset_train_BC[bc]).square().mean()
            if size_IC:
                loss = loss + (net(dataset_train_IC[ic]) - u_IC[ic]).square().mean()
            adam.zero_grad()
            loss.backward()
            adam.step()
    return net


runs = {
    "all points": short_run(101, 202),
    "32 of each": short_run(32, 32),
    "no IC": short_run(0, 202),
}
halfway = torch.stack([torch.full((101,), 0.5), positions], dim=1)
truth = np.exp(-alpha * np.pi**2 / 2) * torch.sin(torch.pi * positions)
profiles = {name: net(halfway).detach()[:, 0] for name, net in runs.items()}
worst = {name: (U - truth).abs().max().item() for name, U in profiles.items()}

# %% fewer_points_plot
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.plot(positions, truth, color="gray", linewidth=6, alpha=0.4, label="exact")
for (name, U), style in zip(profiles.items(), ["-", "--", "-."]):
    ax.plot(positions, U, style, label=name)
ax.set(xlabel="position $x$", ylabel="temperature at $t = 0.5$")
ax.legend(loc="center")
plt.show()

# %% testing
line = torch.linspace(0, 1, 101)
tx_test = torch.cartesian_prod(line, line)  # (10201, 2)
t_test, x_test = tx_test.T
u_test = torch.exp(-alpha * torch.pi**2 * t_test) * torch.sin(torch.pi * x_test)

with torch.no_grad():
    U_test = model.cpu()(tx_test)[:, 0]  # (10201,), like u_test
mse = torch.mean((U_test - u_test) ** 2).item()
print(f"mean squared error: {mse:.1e}")

# %% check_testing
import torch
from torch import Tensor


def check_testing(
    tx_test: Tensor, u_test: Tensor, U_test: Tensor, model: torch.nn.Module
) -> None:
    assert tx_test.shape == (10201, 2), f"expected (10201, 2), got {tx_test.shape}"
    grid = torch.cartesian_prod(torch.arange(101), torch.arange(101))
    found = (100 * tx_test.detach().cpu()).round().long().unique(dim=0)
    assert torch.equal(found, grid), "expected every pair of 0, 0.01, ..., 1 once"
    t, x = tx_test.T
    exact = torch.exp(-0.1 * torch.pi**2 * t) * torch.sin(torch.pi * x)
    cases = {"u_test": (u_test, exact), "U_test": (U_test, model(tx_test)[:, 0])}
    for name, (got, expected) in cases.items():
        assert got.shape == (10201,), f"{name}: expected (10201,), got {got.shape}"
        assert torch.allclose(got, expected, atol=1e-5), (
            f"{name}: expected {expected.data}, got {got.data}"
        )


# %% side_by_side_plot
fig, axes = plt.subplots(1, 2, figsize=(7.4, 3.1))
for ax, values, name in zip(axes, [u_test, U_test], ["Exact $u$", "Network $U$"]):
    style = {"cmap": "viridis", "vmin": 0, "vmax": 1, "s": 6, "marker": "s"}
    dots = ax.scatter(t_test, x_test, c=values, rasterized=True, **style)
    fig.colorbar(dots, label="Value")
    ax.set(xlabel="time $t$", ylabel="position $x$", title=name)
plt.show()

# %% error_plot
error = (U_test - u_test).reshape(101, 101).T  # rows are x, columns are t
limit = error.abs().max().item()
fig, ax = plt.subplots(figsize=(5, 3.5))
style = {"cmap": "coolwarm", "vmin": -limit, "vmax": limit}
image = ax.imshow(error, origin="lower", extent=(0, 1, 0, 1), **style)
fig.colorbar(image, label="error $U - u$")
ax.set(xlabel="time $t$", ylabel="position $x$")
ax.grid(False)
plt.show()

# %% ripple_drill
ripple = sp.sin(3 * sp.pi * X)
slow, fast = sp.exp(-A * sp.pi**2 * T), sp.exp(-9 * A * sp.pi**2 * T)
print(solves_rod(slow * arch + fast * ripple, arch + ripple))


# %% built_in_drill
def built_in(net: nn.Module, tx: Tensor) -> Tensor:
    t, x = tx[:, :1], tx[:, 1:]
    return torch.sin(torch.pi * x) + t * x * (1 - x) * net(tx)


untrained = HeatPINN()
miss_IC = (built_in(untrained, dataset_train_IC) - u_IC).abs().max().item()
miss_BC = built_in(untrained, dataset_train_BC).abs().max().item()
