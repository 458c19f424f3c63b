# %% setup
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from torch import nn

SEED = 0

# %% world
MOVES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])  # south, north, east, west
LIMIT = 120


def observe(maps: dict, at: np.ndarray, loaded: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return grid (n, 6, 8, 8), vector (n, 13) and mask (n, 6) for n robots."""
    i, depots = np.arange(len(at)), maps["depots"]
    package, home = depots[i, maps["package"]], depots[i, maps["home"]]
    target = np.where(loaded[:, None], home, package)
    grid = np.zeros((len(at), 6, 8, 8), dtype=np.float32)
    grid[:, 0], grid[:, 5] = maps["walls"], loaded[:, None, None]
    grid[i[:, None], 1, depots[..., 0], depots[..., 1]] = 1
    grid[i, 2, *at.T], grid[i, 3, *package.T], grid[i, 4, *home.T] = 1, ~loaded, 1
    fenced = np.ones((len(at), 10, 10), dtype=bool)
    fenced[:, 1:-1, 1:-1] = maps["walls"]
    blocked = np.column_stack([fenced[i, *(at + 1 + move).T] for move in MOVES])
    ids = [np.where(loaded, 6, maps["package"]) / 6, maps["home"] / 5, loaded]
    vector = np.column_stack([at / 7, *ids, target / 7, (target - at) / 7, blocked])
    there = (at == target).all(axis=1)
    mask = np.column_stack([~blocked, there & ~loaded, there & loaded])
    return grid, vector.astype(np.float32), mask


def play(policy: Callable, maps: dict) -> tuple[np.ndarray, list]:
    """Run all the episodes together. Return who delivered, and a log of the steps."""
    at, log = maps["start"].copy(), []
    loaded, done = np.zeros((2, len(at)), dtype=bool)
    while len(log) < LIMIT and not done.all():
        live = np.flatnonzero(~done)
        seen = observe({k: v[live] for k, v in maps.items()}, at[live], loaded[live])
        action = np.asarray(policy(*seen))
        assert action.shape == live.shape, f"expected {live.shape}, got {action.shape}"
        assert action.dtype.kind in "iu", (
            f"actions must be integers, not {action.dtype}"
        )
        assert np.isin(action, range(6)).all(), "an action is not one of 0, 1, ..., 5"
        log.append((live, at[live], loaded[live], action))
        works = seen[2][range(len(live)), action]
        moved = works & (action < 4)
        at[live[moved]] += MOVES[action[moved]]
        loaded[live] |= works & (action == 4)
        done[live] = works & (action == 5)
    return done, log


# %% maps
def distances(walls: np.ndarray, goal: np.ndarray) -> np.ndarray:
    """Return each cell's number of moves to the goal, with a border of infinities."""
    far = np.full((len(walls), 10, 10), np.inf)
    far[range(len(walls)), *(goal + 1).T] = 0
    while True:
        sides = [far[:, 1 + r : 9 + r, 1 + c : 9 + c] for r, c in MOVES]
        new = np.minimum(far[:, 1:9, 1:9], np.min(sides, axis=0) + 1)
        new[walls] = np.inf
        if np.array_equal(new, far[:, 1:9, 1:9]):
            return far
        far[:, 1:9, 1:9] = new


def make_maps(rng: np.random.Generator, n: int) -> dict[str, np.ndarray]:
    """Return n connected maps, each with 8 walls, 6 depots and a start."""
    order = rng.permuted(np.tile(np.arange(64), (2 * n, 1)), axis=1)
    cells, walls = np.stack(divmod(order, 8), axis=2), np.argsort(order) < 8
    maps = {"walls": walls.reshape(-1, 8, 8), "depots": cells[:, 8:14]}
    package = rng.integers(6, size=2 * n)
    maps |= {"package": package, "home": (package + rng.integers(1, 6, 2 * n)) % 6}
    maps["start"] = cells[:, 14]
    reached = np.isfinite(distances(maps["walls"], maps["start"])).sum(axis=(1, 2))
    return {key: value[reached == 56][:n] for key, value in maps.items()}


def expert(grid: np.ndarray, vector: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Take a shortest path. Among equally good moves, take the lowest number."""
    at, target = np.rint(7 * vector[:, [[0, 1], [5, 6]]]).astype(int).swapaxes(0, 1)
    far = distances(grid[:, 0] > 0, target)
    move = np.argmin([far[range(len(at)), *(at + 1 + m).T] for m in MOVES], axis=0)
    return np.where(mask[:, 4], 4, np.where(mask[:, 5], 5, move))


def demonstrate(maps: dict) -> dict[str, np.ndarray]:
    episode, at, loaded, action = map(np.concatenate, zip(*play(expert, maps)[1]))
    seen = observe({key: value[episode] for key, value in maps.items()}, at, loaded)
    names = ["grid", "vector", "mask", "action", "episode"]
    return dict(zip(names, [*seen, action, episode]))


def make_data(seed: int) -> tuple[dict, dict, dict]:
    rng = np.random.default_rng(seed)
    return demonstrate(make_maps(rng, 400)), make_maps(rng, 200), make_maps(rng, 400)


data = make_data(3 * SEED)
demos, valid_maps = data[:2]  # the third is the test set, which is for the scorer


# %% baseline
def fit_mlp(X: np.ndarray, y: np.ndarray, width: int, epochs: int) -> Callable:
    """Train a network. Return a function from inputs to the six action scores."""
    torch.manual_seed(SEED)
    X, y = torch.tensor(X), torch.tensor(y)
    layers = [nn.Linear(X.shape[1], width), nn.ReLU(), nn.Linear(width, width)]
    net = nn.Sequential(*layers, nn.ReLU(), nn.Linear(width, 6))
    optimiser = torch.optim.Adam(net.parameters(), lr=1e-3, fused=True)
    for _ in range(epochs):
        for batch in torch.randperm(len(y)).split(128):
            optimiser.zero_grad()
            F.cross_entropy(net(X[batch]), y[batch]).backward()
            optimiser.step()
    return lambda X: net(torch.tensor(X)).detach().numpy()


def flatten(grid: np.ndarray, vector: np.ndarray) -> np.ndarray:
    return np.hstack([grid.reshape(len(grid), -1), vector])


def learn(demos: dict[str, np.ndarray]) -> Callable:
    """Return a policy: a function from (grid, vector, mask) to an action per row."""
    net = fit_mlp(flatten(demos["grid"], demos["vector"]), demos["action"], 128, 30)
    return lambda grid, vector, mask: net(flatten(grid, vector)).argmax(axis=1)


# %% data_plot
names = ["walls", "depots", "robot", "package", "destination", "carrying"]
fig, axes = plt.subplots(2, 3, figsize=(6, 4.4))
for ax, name, plane in zip(axes.flat, names, demos["grid"][0]):
    ax.imshow(plane, cmap="Blues", vmin=0, vmax=1)
    ax.set(title=name, xticks=[], yticks=[])
fig.suptitle(f"One observation. The expert chose action {demos['action'][0]}.")
plt.show()


# %% metric
def metric(policy: Callable, maps: dict) -> float:
    """The share of these maps on which the policy delivers."""
    delivered, _ = play(policy, maps)
    return float(delivered.mean())


# %% scorer
from collections.abc import Callable


def score(learn: Callable, metric: Callable, data: tuple) -> float:
    demos, _, test_maps = data
    policy = learn(demos)
    assert callable(policy), "`learn` must return a function of (grid, vector, mask)"
    return metric(policy, test_maps)


# %% submission
import json
import zipfile


def write_predictions(learn: Callable, play: Callable, data: tuple) -> None:
    demos, _, test_maps = data
    delivered, log = play(learn(demos), test_maps)
    # The contest's maps come with these two labels. Ours are simply numbered.
    rows = [
        {"layout_id": k, "episode_seed": k, "actions": []}
        for k in range(len(delivered))
    ]
    for live, _, _, actions in log:
        for k, action in zip(live, actions.tolist()):
            rows[k]["actions"].append(action)
    with zipfile.ZipFile("predictions.zip", "w") as archive:
        archive.writestr("predictions.jsonl", "\n".join(map(json.dumps, rows)))

    with zipfile.ZipFile("predictions.zip") as archive:
        saved = list(map(json.loads, archive.read("predictions.jsonl").splitlines()))
    assert len(saved) == len(test_maps["start"]), "each map needs one line"
    assert all(1 <= len(row["actions"]) <= 120 for row in saved), "1 to 120 actions"
    print(f"predictions.zip holds {len(saved)} episodes")


# %% by_hand
two = {"walls": np.zeros((2, 8, 8), dtype=bool), "start": np.zeros((2, 2), dtype=int)}
two["depots"] = np.array([[(0, 1), (0, 2), (1, 1), (7, 0), (7, 1), (7, 2)]] * 2)
two |= {"package": np.array([0, 1]), "home": np.array([2, 2])}
script = iter([2, 4, 0] + [5] * LIMIT)
hand_done, _ = play(lambda grid, vector, mask: np.full(len(grid), next(script)), two)

# %% measure
data_sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
training_sets = [sets[0] for sets in data_sets]
extra = demonstrate(make_maps(np.random.default_rng([SEED, 1]), 300))
scores, mean, accuracy, first = pd.DataFrame(), pd.Series(dtype=float), {}, {}


def agreement(policy: Callable, steps: dict) -> float:
    guess = policy(steps["grid"], steps["vector"], steps["mask"])
    return np.mean(guess == steps["action"])


def measure(name: str, policies: list[Callable]) -> None:
    """Record the results of three policies, one for each data set."""
    scores[name] = [play(p, sets[2])[0].mean() for p, sets in zip(policies, data_sets)]
    mean[name], first[name] = scores[name].mean(), policies[0]
    accuracy[name] = np.mean([agreement(policy, extra) for policy in policies])


nets = [
    fit_mlp(flatten(d["grid"], d["vector"]), d["action"], 128, 30)
    for d in training_sets
]
measure(
    "baseline",
    [lambda g, v, m, net=net: net(flatten(g, v)).argmax(axis=1) for net in nets],
)


# %% mask
def best_allowed(scores: np.ndarray, mask: np.ndarray) -> np.ndarray:
    return np.where(mask, scores, -np.inf).argmax(axis=1)


def as_policy(net: Callable, inputs: Callable) -> Callable:
    return lambda grid, vector, mask: best_allowed(net(inputs(grid, vector)), mask)


measure("with the mask", [as_policy(net, flatten) for net in nets])


# %% map_plot
def draw(ax: plt.Axes, maps: dict, k: int, log: list) -> None:
    """Draw map k, and the path that its robot took in the log."""
    for r, c in np.argwhere(maps["walls"][k]):
        ax.add_patch(plt.Rectangle((c - 0.5, r - 0.5), 1, 1, color="gray"))
    for key, marker, colour in [("package", "s", "C1"), ("home", "*", "C2")]:
        cell = maps["depots"][k, maps[key][k]]
        ax.plot(*cell[::-1], marker, color=colour, markersize=14)
    path = np.array([at[live == k][0] for live, at, _, _ in log if k in live])
    ax.plot(*path.T[::-1], ".-", color="C0")
    ax.plot(*path[0, ::-1], "o", color="C0", markersize=10)
    ax.set(xlim=(-0.5, 7.5), ylim=(7.5, -0.5), aspect=1, xlabel="column")
    ax.set(xticks=range(8), yticks=range(8))
    ax.grid(False)


fig, ax = plt.subplots(figsize=(4.2, 4))
draw(ax, valid_maps, 0, play(expert, valid_maps)[1])
ax.set(ylabel="row")
plt.show()

# %% failures_plot
runs = {name: play(first[name], valid_maps) for name in ("baseline", "with the mask")}
ends = {name: [step[1] for step in log[-3:]] for name, (_, log) in runs.items()}
still = (ends["baseline"][1] == ends["baseline"][2]).all(axis=1)
frozen = still.mean()
pacing = np.mean((ends["with the mask"][0] == ends["with the mask"][2]).all(axis=1))
k = next(
    k for k in runs["baseline"][1][-1][0][still] if not runs["with the mask"][0][k]
)
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.8), sharey=True)
for ax, (name, (_, log)) in zip(axes, runs.items()):
    draw(ax, valid_maps, k, log)
    last = np.unique([at[live == k][0] for live, at, _, _ in log[-4:]], axis=0)
    ax.plot(*last.T[::-1], "kx", markersize=12, markeredgewidth=2)
    ax.set(title=name)
axes[0].set(ylabel="row")
plt.show()


# %% window
def numbers(grid: np.ndarray, vector: np.ndarray) -> np.ndarray:
    return vector


def window(grid: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """Return the 5 x 5 walls around each robot, and the way to its target."""
    walls = np.pad(grid[:, 0], [(0, 0), (2, 2), (2, 2)], constant_values=1)
    at = np.rint(7 * vector[:, :2]).astype(int)
    near = [w[r : r + 5, c : c + 5].ravel() for w, (r, c) in zip(walls, at)]
    arrow, loaded = 7 * vector[:, 7:9], vector[:, 4]
    return np.column_stack([near, arrow, np.sign(arrow), loaded])


def learn_from(inputs: Callable, demos: dict) -> Callable:
    X = inputs(demos["grid"], demos["vector"])
    return as_policy(fit_mlp(X, demos["action"], width=64, epochs=30), inputs)


measure("13 numbers only", [learn_from(numbers, d) for d in training_sets])
measure("window on the robot", [learn_from(window, d) for d in training_sets])


# %% spreader
def planes(grid: np.ndarray) -> torch.Tensor:
    """Return (n, 3, 8, 8): the free cells, the target, and the carrying flag."""
    target = grid[:, 3] + grid[:, 4] * grid[:, 5]
    X = torch.tensor(np.stack([1 - grid[:, 0], target, grid[:, 5]], axis=1))
    return X.contiguous(memory_format=torch.channels_last)  # faster on a CPU


class Spreader(nn.Module):
    def __init__(self, rounds: int) -> None:
        super().__init__()
        self.rounds = rounds
        self.read = nn.Conv2d(2, 16, 3, padding=1)
        self.spread = nn.Conv2d(16, 16, 3, padding=1, bias=False)
        self.act = nn.Conv2d(16 + 3, 6, 3, padding=1)

    def forward(self, X: torch.Tensor) -> torch.Tensor:
        """Return (n, 6, 8, 8): the six action scores in every cell."""
        free, source = X[:, :1], self.read(X[:, :2])
        h = source.relu() * free
        for _ in range(self.rounds):
            h = (source + self.spread(h)).relu() * free  # walls pass nothing on
        return self.act(torch.cat([h, X], dim=1))


# %% train_spreader
def learn_spreader(demos: dict, rounds: int) -> Callable:
    grid = demos["grid"]
    trip = 2 * demos["episode"] + (grid[:, 5, 0, 0] > 0)
    X = planes(grid[np.unique(trip, return_index=True)[1]])
    Y = np.full((len(X), 8, 8), -1)  # -1 where the expert did not go
    _, row, column = np.nonzero(grid[:, 2])
    Y[trip, row, column] = demos["action"]
    Y = torch.tensor(Y)

    torch.manual_seed(SEED)
    net = Spreader(rounds)
    optimiser = torch.optim.Adam(net.parameters(), fused=True)
    batches = [b for _ in range(10) for b in torch.randperm(len(X)).split(16)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, len(batches))
    for batch in batches:
        optimiser.zero_grad()
        F.cross_entropy(net(X[batch]), Y[batch], ignore_index=-1).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 1)
        optimiser.step()
        schedule.step()

    @torch.no_grad()
    def policy(grid: np.ndarray, vector: np.ndarray, mask: np.ndarray) -> np.ndarray:
        i, row, column = np.nonzero(grid[:, 2])
        return best_allowed(net(planes(grid)).numpy()[i, :, row, column], mask)

    return policy


measure("convolutions, 1 round", [learn_spreader(d, 1) for d in training_sets])
measure("convolutions, 8 rounds", [learn_spreader(d, 8) for d in training_sets])

# %% arrows_plot
cells = np.argwhere(~valid_maps["walls"][0])
copies = {key: value[[0] * len(cells)] for key, value in valid_maps.items()}
seen = observe(copies, cells, np.zeros(len(cells), dtype=bool))
package = copies["depots"][0, copies["package"][0]]
far = distances(valid_maps["walls"][:1], package[None])[0]
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.8), sharey=True)
for ax, name in zip(axes, ["convolutions, 1 round", "convolutions, 8 rounds"]):
    for r, c in np.argwhere(valid_maps["walls"][0]):
        ax.add_patch(plt.Rectangle((c - 0.5, r - 0.5), 1, 1, color="gray"))
    for cell, action in zip(cells, first[name](*seen)):
        if action < 4:
            closer = far[*(cell + 1 + MOVES[action])] < far[*(cell + 1)]
            ax.plot(*cell[::-1], "v^><"[action], color="C0" if closer else "C1")
    ax.plot(*package[::-1], "ks", markersize=12)
    ax.set(xlim=(-0.5, 7.5), ylim=(7.5, -0.5), aspect=1, xlabel="column", title=name)
    ax.grid(False)
axes[0].set(ylabel="row")
plt.show()

# %% ladder_plot
rungs = scores.drop(columns="convolutions, 1 round")
ladder = rungs.iloc[0].sort_values(kind="stable").to_dict()
fig, ax = plt.subplots()
ax.barh(mean.index, mean, color=["C0"] * 4 + ["gray", "C0"], alpha=0.6)
ax.plot(scores.T, mean.index, "k|")
ax.invert_yaxis()
ax.set(xlabel="share of test episodes delivered", xlim=(0, 1))
plt.show()
