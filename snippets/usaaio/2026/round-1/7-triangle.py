# %% setup
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

SEED = 0
torch.manual_seed(SEED)

CORNERS = np.array([[0, 0], [3, 1], [1, 5]])
RULES = {
    r"$-x + 3y \geq 0$": (-1, 3, 0),
    r"$-2x - y + 7 \geq 0$": (-2, -1, 7),
    r"$5x - y \geq 0$": (5, -1, 0),
}


# %% threshold
class My_Threshold(nn.Module):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """Return 1 where x >= 0 and 0 elsewhere, with the shape and dtype of x."""
        return (x >= 0).to(x.dtype)


# %% check_threshold
import torch
from torch import nn


def check_threshold(My_Threshold: type) -> None:
    assert issubclass(My_Threshold, nn.Module), "My_Threshold must subclass nn.Module"
    rng = torch.Generator().manual_seed(0)
    cases = [torch.tensor([-2, -1e-6, 0, 1e-6, 3]), torch.randn(3, 2, generator=rng)]
    for x in [*cases, torch.randn(2, 3, 4, generator=rng).double()]:
        expected = torch.heaviside(x, torch.ones_like(x))
        got = My_Threshold()(x.clone())
        assert isinstance(got, torch.Tensor), f"expected a tensor, got {type(got)}"
        assert got.dtype == x.dtype, f"expected {x.dtype}, got {got.dtype}"
        assert torch.equal(got, expected), f"for {x}\nexpected {expected}\ngot {got}"


# %% coin_variance
def variance_with_coins(C: int, sigma_w: float, sigma: float) -> float:
    """The exact variance of y when each variable is its deviation times +1 or -1."""
    signs = np.array(list(product([-1, 1], repeat=C)))
    return np.var((sigma_w * signs) @ (sigma * signs).T)  # every w with every x


def balancing_scale(C: int, sigma: float) -> float:
    """Find by bisection the sigma_w that gives y the variance sigma squared."""
    low, high = 0.0, 10.0
    for _ in range(40):
        middle = (low + high) / 2
        too_small = variance_with_coins(C, middle, sigma) < sigma**2
        low, high = (middle, high) if too_small else (low, middle)
    return low


# %% depth_plot
WIDTH, DEPTH = 100, 10
rng = np.random.default_rng(SEED)
scales = {"$1$": 1, r"$1/\sqrt{C}$": WIDTH**-0.5, "$1/C$": 1 / WIDTH}
spreads = []
fig, ax = plt.subplots()
for name, sigma_w in scales.items():
    signal = rng.normal(size=(200, WIDTH))
    spread = [signal.std()]
    for _ in range(DEPTH):
        signal = signal @ rng.normal(0, sigma_w, (WIDTH, WIDTH))
        spread.append(signal.std())
    spreads.append(spread[-1])
    ax.semilogy(spread, "o-", label=rf"$\sigma_w$ = {name}")
ax.set(xlabel="layers passed", ylabel="standard deviation of the signal")
ax.legend()
plt.show()


# %% linear
class My_Linear(nn.Module):
    def __init__(self, in_features: int, out_features: int, bias: bool = True) -> None:
        super().__init__()
        draws = torch.randn(out_features, in_features)  # standard deviation 1
        self.weight = nn.Parameter(draws / in_features**0.5)
        self.bias = nn.Parameter(torch.zeros(out_features)) if bias else None

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y = x @ self.weight.T  # (B, in) times (in, out)
        return y if self.bias is None else y + self.bias


# %% check_linear
import torch
from torch import nn


def check_linear(My_Linear: type) -> None:
    assert issubclass(My_Linear, nn.Module), "My_Linear must subclass nn.Module"
    torch.manual_seed(0)
    for n_in, n_out, options in [(2, 3, {}), (3, 3, {}), (4, 1, {"bias": False})]:
        layer = My_Linear(n_in, n_out, **options)
        expected = {"weight": (n_out, n_in)} | ({} if options else {"bias": (n_out,)})
        got = {name: tuple(p.shape) for name, p in layer.named_parameters()}
        assert got == expected, f"expected the parameters {expected}, got {got}"
        assert all(p.requires_grad for p in layer.parameters()), "a parameter is frozen"
        bias = None if options else layer.bias
        if bias is not None:
            assert not bias.any(), f"expected the bias to start at 0, got {bias}"
            nn.init.normal_(bias)
        x = torch.randn(5, n_in)
        wanted, y = nn.functional.linear(x, layer.weight, bias), layer(x)
        assert y.shape == wanted.shape, f"expected {wanted.shape}, got {y.shape}"
        assert torch.allclose(y, wanted, atol=1e-5), f"expected {wanted}\ngot {y}"

    for n_in, n_out in [(400, 100), (25, 1600)]:
        z = My_Linear(n_in, n_out).weight.detach() * n_in**0.5
        start = f"with {n_in} inputs and {n_out} outputs, the weights"
        assert abs(z.mean()) < 0.05, f"{start} do not have mean 0"
        assert abs(z.std() - 1) < 0.05, (
            f"{start} are {z.std():.3g} times the right size"
        )
        assert abs((z**4).mean() - 3) < 0.4, f"{start} are not normally distributed"


# %% planes_plot
xs, ys = np.meshgrid(np.linspace(-2, 5, 8), np.linspace(-1.5, 6.5, 9))
fig, axes = plt.subplots(2, 2, figsize=(5.8, 6.4), sharex=True, sharey=True)
for i, (title, (a, b, c)) in enumerate(RULES.items()):
    value, colour = a * xs + b * ys + c, f"C{i}"
    for ax in (axes.flat[i], axes[1, 1]):
        ax.contourf(xs, ys, value, [0, 99], colors=colour, alpha=0.2)
        ax.contour(xs, ys, value, [0], colors=colour, linewidths=1.6)
    start = (CORNERS[i] + CORNERS[(i + 1) % 3]) / 2
    tip = start + 1.1 * np.array([a, b]) / np.hypot(a, b)
    style = {"arrowstyle": "-|>", "color": colour, "lw": 1.8, "shrinkA": 0}
    axes.flat[i].annotate("", tip, start, arrowprops=style)
    axes.flat[i].set_title(title)
for ax in axes.flat:
    ax.plot(*CORNERS[[0, 1, 2, 0]].T, "k.:", lw=1)
    ax.set_aspect("equal")
for spot in [(1.3, 1.9), (3.3, 4), (1.8, -0.6), (-0.9, 3), (4.3, 0.3), (-1.2, -1.1)]:
    passed = np.sum(np.array(list(RULES.values())) @ [*spot, 1] >= 0)
    axes[1, 1].text(*spot, passed, ha="center", va="center", weight="bold")
axes[1, 1].set_title("Tests passed")
plt.setp(axes[1], xlabel="$x$")
plt.setp(axes[:, 0], ylabel="$y$")
plt.show()


# %% triangle
class My_Triangle(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.sides = My_Linear(2, 3)
        self.all_three = My_Linear(3, 1)
        self.step = My_Threshold()

    def forward(self, points: torch.Tensor) -> torch.Tensor:
        passed = self.step(self.sides(points))  # (B, 3)
        inside = self.step(self.all_three(passed))  # (B, 1)
        return inside.squeeze(1)


my_triangle = My_Triangle()
my_triangle.requires_grad_(False)  # first, so that we may write into the parameters
my_triangle.sides.weight.copy_(torch.tensor([[-1, 3], [-2, -1], [5, -1]]))
my_triangle.sides.bias.copy_(torch.tensor([0, 7, 0]))
my_triangle.all_three.weight.fill_(1)
my_triangle.all_three.bias.fill_(-2.5)

# %% check_triangle
import torch
from torch import nn


def check_triangle(My_Triangle: type, my_triangle: nn.Module) -> None:
    assert issubclass(My_Triangle, nn.Module), "My_Triangle must subclass nn.Module"
    assert isinstance(my_triangle, My_Triangle), "my_triangle must be a My_Triangle"
    inner = list(my_triangle.modules())[1:]
    kinds = {type(module).__name__ for module in inner} - {"Sequential", "ModuleList"}
    needed = {"My_Linear", "My_Threshold"}
    assert kinds == needed, f"expected the modules {needed}, got {kinds or 'none'}"

    # Mix the corners with shares that add up to 1: inside means no negative share.
    corners = torch.tensor([[0.0, 0], [3, 1], [1, 5]])
    rng = torch.Generator().manual_seed(0)
    used = set()
    hooks = [
        module.register_forward_hook(lambda m, *_: used.add(type(m).__name__))
        for module in inner
    ]
    try:
        for B, reach in [(4, 0.5), (1, 0.1), (2_000, 0.5), (500, 20)]:
            shares = 1 / 3 + reach * torch.randn(B, 3, generator=rng)
            shares[:, 0] = 1 - shares[:, 1:].sum(dim=1)
            shares = shares[shares.abs().min(dim=1).values > 1e-3]  # not on a side
            points, inside = shares @ corners, (shares > 0).all(dim=1).int()
            got = my_triangle(points.clone())
            assert isinstance(got, torch.Tensor), f"expected a tensor, got {type(got)}"
            assert got.shape == inside.shape, (
                f"expected {inside.shape}, got {got.shape}"
            )
            i = (got != inside).int().argmax()
            assert got[i] == inside[i], (
                f"{points[i]}: expected {inside[i]}, got {got[i]}"
            )
    finally:
        for hook in hooks:
            hook.remove()
    assert needed <= used, f"forward never calls {needed - used}"
    for name, parameter in my_triangle.named_parameters():
        assert not parameter.requires_grad, f"{name} still has requires_grad=True"


# %% follow
points = torch.tensor([[1.0, 2.0], [3.0, 3.0], [3.0, 1.0]])
print(my_triangle.sides(points))
print(my_triangle(points))

# %% area_test
CELLS = 600
centres = (torch.arange(CELLS) + 0.5) * 7 / CELLS - 1  # a grid from -1 to 6
area = 7**2 * my_triangle(torch.cartesian_prod(centres, centres)).mean().item()
exact_area = abs(np.linalg.det(CORNERS[1:] - CORNERS[0])) / 2

# %% xor_drill
hidden, output, step = My_Linear(2, 2), My_Linear(2, 1), My_Threshold()
xor = nn.Sequential(hidden, step, output, step).requires_grad_(False)
hidden.weight.fill_(1)
hidden.bias.copy_(torch.tensor([-1, -2]))
output.weight.copy_(torch.tensor([[1, -1]]))
output.bias.fill_(-1)
print(xor(torch.tensor([[0.0, 0], [0, 1], [1, 0], [1, 1]])).squeeze(1))

# %% relu_drill
C, TRIALS = 8, 200_000
w = rng.normal(0, np.sqrt(2 / C), (TRIALS, C))
x = np.maximum(0, rng.normal(0, 1, (TRIALS, C)))
relu_variance = np.sum(w * x, axis=1).var()
