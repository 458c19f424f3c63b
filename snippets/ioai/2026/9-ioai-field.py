# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import torch
from matplotlib.colors import ListedColormap
from torch import Tensor, nn
from torch.nn import functional as F

SEED = 0

# %% data
FIRST_I, O, A, LAST_I, BACKGROUND = range(5)
Field = Callable[[Tensor], tuple[Tensor, Tensor]]


def make_field(seed: int) -> Field:
    """A logo with random sizes and slants. A solution may only call the result."""
    rng = np.random.default_rng(seed)
    sizes, slants = rng.uniform(0.9, 1.1, 4), rng.uniform(-0.04, 0.04, 4)
    top = 10 ** rng.uniform(19.5, 20.5)

    def field(xy: Tensor) -> tuple[Tensor, Tensor]:
        """The value and the region of each row of `xy`."""
        x, y = xy.T
        value, region = torch.zeros(len(xy)), torch.full((len(xy),), BACKGROUND)

        def upright(letter: int, centre: float, slant: float) -> tuple[Tensor, Tensor]:
            u = x - centre - (slant + slants[letter]) * (y - 0.5)
            return u / sizes[letter], (y - 0.5) / sizes[letter]

        def paint(letter: int, inside: Tensor, values: Tensor | float) -> None:
            value[:], region[inside] = torch.where(inside, values, value), letter

        u, v = upright(FIRST_I, 0.14, -0.2)
        ramp = 1e10 + top * ((v + 0.28) / 0.56).clamp(min=0)
        paint(FIRST_I, (u.abs() < 0.03) & (v.abs() < 0.28), ramp)
        u, v = upright(O, 0.38, 0.08)
        r, angle = torch.hypot(u / 0.1, v / 0.32), torch.atan2(v / 0.32, u / 0.1)
        paint(O, (r > 0.5) & (r < 1), torch.sin(12 * angle + 10 * r))
        u, v = upright(A, 0.65, 0)
        gap = u.abs() - 0.11 * (0.38 - v)
        bar = (gap < 0) & ((v + 0.05).abs() < 0.025)
        paint(A, ((gap.abs() < 0.018) & (v.abs() < 0.38)) | bar, -1.0)
        u, v = upright(LAST_I, 0.87, 0.14)
        noise = 2026 * (2 * torch.rand(len(xy)) - 1)
        paint(LAST_I, (u.abs() < 0.02) & (v.abs() < 0.36), noise)
        return value, region

    return field


field = make_field(SEED)
torch.manual_seed(SEED)


# %% metric
def closeness(guess: Tensor, truth: Tensor, scale: float) -> float:
    error = (guess.double() - truth).abs().mean().nan_to_num(torch.inf)
    return 1 - min(float(error) / scale, 1)


def variety(runs: Tensor) -> float:
    """`runs` has one row for each run, and one column for each point."""
    points = (runs.std(0, correction=0) * 12**0.5).clamp(max=1)
    return float(torch.where((runs.abs() <= 2026).all(0), points, 0).mean())


@torch.no_grad()
def region_scores(model: nn.Module, field: Callable) -> Tensor:
    """One row for each of 10 test sets, and one column for each region."""
    xy = torch.rand(300_000, 2, generator=torch.Generator().manual_seed(2026))
    value, region = field(xy)
    table = torch.zeros(10, 5)
    for k in range(5):
        for i, rows in enumerate(torch.where(region == k)[0][:5120].view(10, 512)):
            if k == 3:  # the last I
                runs = model.train()(xy[rows].repeat(10, 1))
                table[i, k] = variety(runs.reshape(10, 512))
            else:
                low, high = value[rows].quantile(torch.tensor([0.01, 0.99]))
                scale = {2: 1, 4: 0.1}.get(k, float(high - low))
                guess = model.eval()(xy[rows]).flatten()
                table[i, k] = closeness(guess, value[rows], scale)
    return table


def metric(model: nn.Module, field: Callable) -> float:
    too_big = sum(p.numel() for p in model.parameters()) >= 20_260
    return (50 if too_big else 100) * float(region_scores(model, field).mean())


# %% scorer
from collections.abc import Callable

import torch


def score(fit: Callable, metric: Callable, field: Callable) -> float:
    model = fit(field)
    assert isinstance(model, torch.nn.Module), "`fit` must return a PyTorch module"
    assert not list(model.buffers()), "buffers are not allowed: use parameters"
    for dropout in (False, True):
        values = model.train(dropout)(torch.rand(5000, 2))
        shape = tuple(values.shape)
        assert shape in [(5000,), (5000, 1)], f"5000 points gave the shape {shape}"
        assert values.isfinite().all(), "an output is NaN or infinite"
    return metric(model, field)


# %% baseline
def plain_network(field: Field) -> nn.Module:
    layers = []
    for inputs in (2, 32, 32):
        layers += [nn.Linear(inputs, 32), nn.ReLU(), nn.Dropout(0.5)]
    model = nn.Sequential(*layers, nn.Linear(32, 1))
    optimiser = torch.optim.Adam(model.parameters(), lr=1e-3)
    for _ in range(100):
        xy = torch.rand(4096, 2)
        value, region = field(xy)
        keep = (region != FIRST_I) & (region != LAST_I)
        loss = F.mse_loss(model(xy[keep])[:, 0], value[keep])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return model


# %% field_plot
ticks = torch.linspace(0, 1, 300)
grid = torch.cartesian_prod(ticks, ticks).flip(1)
grid_value, grid_region = field(grid)
picture = {"origin": "lower", "extent": (0, 1, 0, 1), "interpolation": "nearest"}
shades = torch.where(grid_region == FIRST_I, grid_value / grid_value.max(), grid_value)
shades = torch.where(grid_region == LAST_I, grid_value / 2026, shades)
shades[grid_region == BACKGROUND] = torch.nan

fig, ax = plt.subplots(figsize=(5.2, 4.4))
ax.imshow(shades.view(300, 300), cmap="coolwarm", vmin=-1, vmax=1, **picture)
labels = ["up to\nabout $10^{20}$", "$-1$ to 1", "$-1$", "±2026"]
for x, label in zip((0.15, 0.39, 0.65, 0.87), labels):
    ax.text(x, 0.015, label, ha="center", va="bottom")
ax.set(xlabel="$x$", ylabel="$y$")
plt.show()


# %% zero
class Zero(nn.Module):
    def forward(self, xy: Tensor) -> Tensor:
        return torch.zeros_like(xy[:, 0])


zero_parts = region_scores(Zero(), field).mean(0).numpy()


# %% coin
class Coin(nn.Module):
    """Exactly 0 with dropout off, and -1 or +1 at random with dropout on."""

    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.5)

    def forward(self, xy: Tensor) -> Tensor:
        return self.dropout(torch.ones_like(xy[:, 0])) - 1


# %% small_cases
def coin_score(step: float) -> float:
    """The expected score of outputs that are -step or +step, over all 10 tosses."""
    tosses = torch.cartesian_prod(*[torch.tensor([-step, step])] * 10)
    return variety(tosses.T)


def after_mistakes(wrong: int, value: float) -> float:
    """The background's score when `wrong` of its points are given `value`."""
    guess = torch.zeros(512)
    guess[:wrong] = value
    return closeness(guess, torch.zeros(512), 0.1)


# %% training
STEPS, BATCH = 800, 512


def mlp(outputs: int, first: nn.Module | None = None) -> nn.Module:
    first = first or nn.Sequential(nn.Linear(2, 64), nn.GELU())
    return nn.Sequential(first, nn.Linear(64, 64), nn.GELU(), nn.Linear(64, outputs))


def train(net: nn.Module, xy: Tensor, target: Tensor, loss: Callable) -> nn.Module:
    optimiser = torch.optim.Adam(net.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.03, total_steps=STEPS)
    for rows in torch.randint(len(xy), (STEPS, BATCH)):
        optimiser.zero_grad()
        loss(net(centred(xy[rows])).squeeze(1), target[rows]).backward()
        optimiser.step()
        schedule.step()
    return net


def centred(xy: Tensor) -> Tensor:
    return 4 * xy - 2


def balanced(field: Field, n: int = 15_000) -> tuple[Tensor, Tensor, Tensor]:
    """n points from each region, with their values and regions."""
    xy = torch.rand(60 * n, 2)
    value, region = field(xy)
    rows = torch.cat([torch.where(region == k)[0][:n] for k in range(5)])
    return xy[rows], value[rows], region[rows]


# %% logo
class Logo(nn.Module):
    def __init__(self, router: nn.Module, spiral: nn.Module, ramp: Tensor) -> None:
        super().__init__()
        self.router, self.spiral, self.coin = router, spiral, Coin()
        self.ramp = nn.Parameter(ramp)
        self.odds_needed = [1, 1, 1, 1, 1]

    def choose(self, xy: Tensor) -> Tensor:
        handicap = xy.new_tensor(self.odds_needed).log()
        return (self.router(centred(xy)) - handicap).argmax(1)

    def forward(self, xy: Tensor) -> Tensor:
        region, out = self.choose(xy), torch.zeros_like(xy[:, 0])
        out = torch.where(region == FIRST_I, xy @ self.ramp[:2] + self.ramp[2], out)
        out = torch.where(region == O, self.spiral(centred(xy))[:, 0], out)
        return torch.where(region == A, -1.0, out) + self.coin(xy)


def fit_logo(field: Field, first_layer: Callable = lambda: None) -> Logo:
    xy, value, region = balanced(field)
    in_I, in_O = region == FIRST_I, region == O
    router = train(mlp(5, first_layer()), xy, region, F.cross_entropy)
    spiral = train(mlp(1, first_layer()), xy[in_O], value[in_O], F.l1_loss)
    X = F.pad(xy[in_I], (0, 1), value=1).double()  # the columns are x, y and 1
    ramp = torch.linalg.lstsq(X, value[in_I].double()).solution.float()
    return Logo(router, spiral, ramp)


# %% caution
def cautious(model: Logo) -> Logo:
    """The same networks, but a letter must beat the background by these odds."""
    copy = Logo(model.router, model.spiral, model.ramp.detach())
    copy.odds_needed = [1000, 20, 10, 1, 1]
    return copy


# %% waves
class Waves(nn.Module):
    def __init__(self, frequency: float = 5) -> None:
        super().__init__()
        self.w = nn.Parameter(frequency * torch.randn(2, 32))

    def forward(self, xy: Tensor) -> Tensor:
        phase = xy @ self.w
        return torch.cat([phase.sin(), phase.cos()], dim=1)


# %% experiment
class Logarithmic(nn.Module):
    """One network for the whole field, trained on sign(v) log(1 + |v|)."""

    def __init__(self, field: Field) -> None:
        super().__init__()
        xy, value, region = balanced(field)
        target = torch.where(region == LAST_I, 0, value.sign() * value.abs().log1p())
        self.net = train(mlp(1, Waves()), xy, target, F.l1_loss)
        self.coin = Coin()

    def forward(self, xy: Tensor) -> Tensor:
        z = self.net(centred(xy))[:, 0]
        return z.sign() * z.abs().expm1() + self.coin(xy)


def all_models(field: Field) -> dict[str, nn.Module]:
    plain, wavy = fit_logo(field), fit_logo(field, Waves)
    return {
        "baseline": plain_network(field),
        "coin": Coin(),
        "likeliest region": plain,
        "cautious router": cautious(plain),
        "waves": cautious(wavy),
        "zero": Zero(),
        "logarithm": Logarithmic(field),
    }


fields = [field, make_field(SEED + 100), make_field(SEED + 200)]
models = [all_models(f) for f in fields]
tables = {  # field, test set, region
    name: torch.stack([region_scores(m[name], f) for m, f in zip(models, fields)])
    for name in models[0]
}
scores = {name: 100 * table.mean((1, 2)).numpy() for name, table in tables.items()}
mean = {name: float(values.mean()) for name, values in scores.items()}
parts = {name: table.mean((0, 1)).numpy() for name, table in tables.items()}
ladder = {name: float(scores[name][0]) for name in list(scores)[:5]}
size = sum(p.numel() for p in models[0]["waves"].parameters())

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.9))
start = np.zeros(len(parts))
for k, label in enumerate(["first I", "O", "A", "last I", "background"]):
    widths = 20 * np.array([part[k] for part in parts.values()])
    ax.barh(list(parts), widths, left=start, label=label, alpha=0.8)
    start += widths
for name, values in scores.items():
    ax.plot(values, [name] * 3, "k.")
ax.axhline(4.5, color="gray", ls="--", lw=1)
ax.set(xlabel="test score", xlim=(0, 100))
ax.invert_yaxis()
fig.legend(ncols=5, loc="outside upper center", columnspacing=1, handlelength=1)
plt.show()

# %% gate_plot
fig, axes = plt.subplots(1, 2, figsize=(6.4, 3.8), sharey=True)
close = torch.cartesian_prod(0.65 + 0.25 * ticks, 0.2 * ticks).flip(1)
inside = field(close)[1] == FIRST_I
colours = ListedColormap(["#56b4e9", "#d55e00", "#bbbbbb"])
for ax, name in zip(axes, ["likeliest region", "cautious router"]):
    with torch.no_grad():
        chosen = models[0][name].choose(close) == FIRST_I
    kind = (inside + 2 * chosen - 1.0).where(inside | chosen, torch.nan)
    window = picture | {"extent": (0, 0.2, 0.65, 0.9)}
    ax.imshow(kind.view(300, 300), cmap=colours, vmin=0, vmax=2, **window)
    ax.set(title=name, xlabel="$x$", xticks=[0, 0.1, 0.2])
axes[0].set(ylabel="$y$")
plt.show()

# %% spiral_plot
fig, axes = plt.subplots(1, 2, figsize=(5.4, 4), sharey=True)
for ax, name, title in zip(axes, ["cautious router", "waves"], ["plain", "waves"]):
    with torch.no_grad():
        guess = models[0][name].spiral(centred(grid))[:, 0]
    guess = guess.where(grid_region == O, torch.nan).view(300, 300)
    ax.imshow(guess, cmap="coolwarm", vmin=-1, vmax=1, **picture)
    ax.set(title=title, xlabel="$x$", xlim=(0.2, 0.56), ylim=(0.12, 0.88))
axes[0].set(ylabel="$y$")
plt.show()

# %% drill
RATE = 0.2
unfair = nn.Dropout(RATE)(torch.ones(1000)) - 1
