# %% setup
import random
from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

SEED = 0

# %% world
Cell = tuple[int, int]
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # up, right, down, left


def around(cell: Cell) -> list[Cell]:
    """Return the cell that each action leads to. It may be off the map."""
    return [(cell[0] + down, cell[1] + right) for down, right in MOVES]


class Catacomb:
    def __init__(self, zombies: int = 0) -> None:
        self.count = zombies

    def reset(self, seed: int) -> int:
        self.dice, self.steps, pits = random.Random(seed), 0, 3
        while not self.dig(pits):
            pits = max(pits - 1, 0)
        free = [cell for cell, kind in self.map.items() if kind == "." and cell[0] < 5]
        self.dice.shuffle(free)
        self.zombies = free[: self.count]
        return 7 * self.agent[0] + self.agent[1]

    def dig(self, pits: int) -> bool:
        """Make a map, and say whether its exit can be reached."""
        self.map, centre = {}, 3
        for r in range(8):
            self.map |= {(r, c): ".#"[abs(c - centre) > 2] for c in range(7)}
            centre = min(max(centre + self.dice.choice([-1, 0, 1]), 1), 5)
        self.agent, goal = (
            self.dice.choice([(r, c) for c in range(7) if self.map[r, c] == "."])
            for r in (7, 0)
        )
        self.map[self.agent], self.map[goal] = "S", "G"
        for _ in range(pits):
            cell = self.dice.randint(1, 6), self.dice.randint(1, 5)
            if self.map[cell] == ".":
                self.map[cell] = "O"
        joined, edge = set(), {self.agent}
        while edge:
            joined |= edge
            edge = {n for c in edge for n in around(c) if self.is_floor(n)} - joined
        return goal in joined

    def is_floor(self, cell: Cell) -> bool:
        return self.map.get(cell, "#") in ".SG"

    def step(self, action: int) -> tuple[int, int, bool, bool]:
        """Return the state, the reward, and whether the episode ended or was cut."""
        target = around(self.agent)[action]
        kind = self.map.get(target)
        reward, ended = {None: -5, "#": -5, "O": -100}.get(kind, -1), kind in ("O", "G")
        if not ended:
            self.agent = target if kind else self.agent
            self.move_zombies()
            if self.agent in self.zombies:
                reward, ended = -100, True
        self.steps += 1
        return 7 * self.agent[0] + self.agent[1], reward, ended, self.steps >= 500

    def move_zombies(self) -> None:
        self.dice.shuffle(self.zombies)
        for i, zombie in enumerate(self.zombies):
            free = [
                c for c in around(zombie) if self.is_floor(c) and c not in self.zombies
            ]
            self.zombies[i] = self.dice.choice([zombie, *free])


# %% map_plot
def draw(ax: plt.Axes, env: Catacomb, title: str = "") -> None:
    colours = {"#": "gray", "O": "C1", "S": "C0", "G": "C2", ".": "w"}
    for (r, c), kind in env.map.items():
        ax.bar(c, 1, 1, r - 0.5, color=colours[kind], alpha=0.45, ec="gray", lw=0.5)
    ax.set(xlim=(-0.5, 6.5), ylim=(7.5, -0.5), aspect="equal", title=title)
    ax.axis("off")


def write(ax: plt.Axes, labels: dict, size: float = 10) -> None:
    for (r, c), label in labels.items():
        ax.text(c, r, label, ha="center", va="center", size=size)


env = Catacomb()
START = env.reset(2025)
fig, ax = plt.subplots(figsize=(3.4, 3.6))
draw(ax, env)
write(ax, {cell: kind for cell, kind in env.map.items() if kind != "."})
plt.show()


# %% find_route
def find_route(cave: dict, start: tuple) -> list[int]:
    """Return the actions of a shortest safe route to G, or [] if there is none."""
    routes, queue = {start: []}, deque([start])
    while queue:
        cell = queue.popleft()
        if cave[cell] == "G":
            return routes[cell]
        for action, near in enumerate(around(cell)):
            if cave.get(near, "#") not in "#O" and near not in routes:
                routes[near] = routes[cell] + [action]
                queue.append(near)
    return []


# %% check_route
from collections.abc import Callable

import numpy as np


def check_route(find_route: Callable[..., list]) -> None:
    rng = np.random.default_rng(0)
    for rows, columns in [(2, 2)] * 3 + [(3, 3)] * 5 + [(8, 7)] * 40:
        cave = {cell: "......#O"[rng.integers(8)] for cell in np.ndindex(rows, columns)}
        r, c = start = (rows - 1, int(rng.integers(columns)))
        goal = (0, int(rng.integers(columns)))
        cave[start], cave[goal] = "S", "G"
        floor = [cell for cell in cave if cave[cell] in ".SG"]
        links = np.abs(np.array(floor)[:, None] - floor).sum(axis=2) == 1
        far = np.array([0 if cell == start else np.inf for cell in floor])
        for _ in floor:
            far = np.minimum(far, np.where(links, far + 1, np.inf).min(axis=1))
        shortest = np.nan_to_num(far[floor.index(goal)], posinf=0)

        route = find_route(dict(cave), start)
        assert len(route) == shortest, f"expected {shortest:.0f} actions, got {route}"
        for action in route:
            r, c = r + (-1, 0, 1, 0)[action], c + (0, 1, 0, -1)[action]
            assert (r, c) in floor, f"the route leaves the floor at {(r, c)}"
        assert not shortest or (r, c) == goal, f"the route ends at {(r, c)}, not {goal}"


# %% route_plot
def cells_of(start: Cell, route: list[int]) -> np.ndarray:
    return np.cumsum([start, *(MOVES[action] for action in route)], axis=0)


route = find_route(env.map, env.agent)
floor = [cell for cell in env.map if env.is_floor(cell)]
no_exit = {cell: kind.replace("G", ".") for cell, kind in env.map.items()}
fig, ax = plt.subplots(figsize=(3.4, 3.6))
draw(ax, env)
write(ax, {c: len(find_route(no_exit | {c: "G"}, env.agent)) for c in floor})
ax.plot(*cells_of(env.agent, route).T[::-1], linewidth=14, alpha=0.25)
plt.show()


# %% play
def play(choose: Callable[[Catacomb], int], zombies: int, seed: int) -> int:
    """Return the total reward of one episode, in which `choose` picks each action."""
    env, total, ended, cut = Catacomb(zombies), 0, False, False
    env.reset(seed)
    while not (ended or cut):
        _, reward, ended, cut = env.step(choose(env))
        total += reward
    return total


# %% baseline
def choose(env: Catacomb) -> int:
    """Return the next action, given env.map, env.agent and env.zombies."""
    return find_route(env.map, env.agent)[0]


# %% ten_episodes
totals = {n: [play(choose, n, seed) for seed in range(2025, 2035)] for n in (1, 5, 9)}
fig, ax = plt.subplots(figsize=(6.4, 3.2))
for k, (n, rewards) in enumerate(totals.items()):
    ax.bar(np.arange(2025, 2035) + (k - 1) / 4, rewards, 1 / 4, label=n)
ax.set(xlabel="seed", ylabel="total reward", xticks=range(2025, 2035, 3))
fig.legend(title="zombies", loc="outside right center")
plt.show()

# %% many_episodes
MAPS = 900
fresh = range(10_000 + MAPS * SEED, 10_000 + MAPS * (SEED + 1))
blind = {n: np.array([play(choose, n, seed) for seed in fresh]) for n in (1, 5, 9)}
caught = {n: np.mean(rewards <= -100) for n, rewards in blind.items()}


# %% detour
def detour(env: Catacomb, blocked: list[Cell]) -> int:
    route = find_route(env.map | dict.fromkeys(blocked, "#"), env.agent)
    return route[0] if route else choose(env)


def around_zombies(env: Catacomb) -> int:
    return detour(env, env.zombies)


def with_margin(env: Catacomb) -> int:
    near = [cell for zombie in env.zombies for cell in [zombie, *around(zombie)]]
    return detour(env, [cell for cell in near if env.map.get(cell) != "G"])


# %% cheapest
def risks(env: Catacomb) -> dict[Cell, float]:
    """Estimate the chance that each cell holds a zombie after the next step."""
    risk = {}
    for zombie in env.zombies:
        options = [cell for cell in [zombie, *around(zombie)] if env.is_floor(cell)]
        for cell in options:
            risk[cell] = risk.get(cell, 0) + 1 / len(options)
    return risk


def cheapest(env: Catacomb, later: float = 0.1, walls: bool = False) -> int:
    risk, done = risks(env), set()
    heap = [(0, env.agent, None)]  # the cost so far, the cell, and the first action
    while True:
        cost, cell, first = heappop(heap)
        if env.map[cell] == "G":
            return first
        if cell in done:
            continue
        done.add(cell)
        for action, near in enumerate(around(cell)):
            kind = env.map.get(near, "O")
            if near in done or kind == "O" or (kind == "#" and not walls):
                continue
            danger = 100 * risk.get(near, 0) * (1 if first is None else later)
            price = {"G": 1, "#": 5}.get(kind, 1 + danger)
            heappush(heap, (cost + price, near, action if first is None else first))


# %% training_plot
fig, axes = plt.subplots(1, 2, figsize=(6, 3.4))
for seed, ax in enumerate(axes):
    game = Catacomb(5)
    game.reset(seed)
    for (r, c), kind in (game.map | dict.fromkeys(game.zombies, "Z")).items():
        ax.text(c, r, kind, ha="center", va="center")
    ax.set(xlim=(-1, 7), ylim=(8, -1), title=f"map {seed} (Z is a zombie)")
    ax.axis("off")
plt.show()


# %% metric
def mean_reward(choose: Callable[[Catacomb], int], seeds: range) -> float:
    """Play one episode with five zombies on each map. Higher is better."""
    return sum(play(choose, 5, seed) for seed in seeds) / len(seeds)


# %% scorer
from collections.abc import Callable
from numbers import Integral


def score(choose: Callable[..., int], mean_reward: Callable[..., float]) -> float:
    def checked(env: object) -> int:
        action = choose(env)
        valid = isinstance(action, Integral) and 0 <= action <= 3
        assert valid, f"expected one action, 0, 1, 2 or 3, got {action!r}"
        return action

    return mean_reward(checked, range(5000, 5200))


# %% ladder
methods = {
    "ignore the zombies": choose,
    "walk round their cells": around_zombies,
    "keep one cell away": with_margin,
    "price the risk": cheapest,
    "also use the walls": lambda env: cheapest(env, walls=True),
}
results = {name: [play(m, 5, seed) for seed in fresh] for name, m in methods.items()}
mean = {name: np.mean(rewards) for name, rewards in results.items()}
groups = {name: np.reshape(rewards, (3, -1)) for name, rewards in results.items()}
by_group = {name: rewards.mean(axis=1) for name, rewards in groups.items()}
lost = {name: (rewards <= -100).mean(axis=1) for name, rewards in groups.items()}
RUNGS = ["ignore the zombies", "price the risk", "also use the walls"]
ladder = {name: score(methods[name], mean_reward) for name in RUNGS}

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3))
ax.barh(list(mean), list(mean.values()), alpha=0.6)
for row, rewards in enumerate(results.values()):
    ax.plot(np.reshape(rewards, (3, -1)).mean(axis=1), [row] * 3, "k|", markersize=12)
ax.set(xlabel="mean total reward with five zombies")
ax.invert_yaxis()
plt.show()

# %% explore
GAMMA = 0.99


def explore(values: np.ndarray, episode: int, rng: random.Random) -> int:
    """Choose an action, given the four Q values of the current state."""
    if rng.random() < max(0.999**episode, 0.01):
        return rng.randrange(4)
    values = values.tolist()
    return rng.choice([a for a in range(4) if values[a] == max(values)])


# %% monte_carlo
def monte_carlo(env: Any, episodes: int, rng: random.Random) -> tuple[np.ndarray, list]:
    """Return Q, of shape (56, 4), and the total reward of each episode."""
    Q, visits, totals = np.zeros((56, 4)), np.zeros((56, 4)), []
    for episode in range(episodes):
        s, history, ended, cut = env.reset(2025), [], False, False
        while not (ended or cut):
            a = explore(Q[s], episode, rng)
            s_next, reward, ended, cut = env.step(a)
            history.append((s, a, reward))
            s = s_next

        G = 0
        for s, a, reward in reversed(history):
            G = reward + GAMMA * G
            visits[s, a] += 1
            Q[s, a] += (G - Q[s, a]) / visits[s, a]
        totals.append(sum(reward for _, _, reward in history))
    return Q, totals


# %% check_monte_carlo
import random
from collections.abc import Callable

import numpy as np


class Recorder:
    """A world of three states, which remembers what you did in it."""

    def __init__(self) -> None:
        self.dice, self.episodes = random.Random(0), []

    def reset(self, seed: int) -> int:
        assert seed == 2025, f"start each episode with env.reset(2025), not {seed}"
        self.episodes.append([])
        self.state = 0
        return 0

    def step(self, action: int) -> tuple[int, int, bool, bool]:
        reward = -self.dice.randint(1, 3) - 20 * (action != 2)
        self.episodes[-1].append((self.state, action, reward))
        self.state = self.dice.randrange(3)
        return self.state, reward, self.dice.random() < 0.3, False


def check_monte_carlo(monte_carlo: Callable[..., tuple]) -> None:
    for count in (1, 5, 2000):
        env = Recorder()
        Q, totals = monte_carlo(env, count, random.Random(0))
        episodes = [steps for steps in env.episodes if steps]
        assert len(episodes) == count, f"expected {count} episodes: {len(episodes)}"
        sums, visits = np.zeros((2, 56, 4))
        for steps in episodes:
            for t, (s, a, _) in enumerate(steps):
                sums[s, a] += sum(0.99**k * x[2] for k, x in enumerate(steps[t:]))
                visits[s, a] += 1
        expected = sums / np.maximum(visits, 1)
        assert np.shape(Q) == (56, 4), f"expected shape (56, 4), got {np.shape(Q)}"
        assert np.allclose(Q, expected), f"expected\n{expected[:3]}\ngot\n{Q[:3]}"
        paid = [sum(x[2] for x in steps) for steps in episodes]
        assert np.allclose(totals, paid), "expected each episode's undiscounted total"
    share = np.mean([a == 2 for steps in episodes[-400:] for _, a, _ in steps])
    assert 0.8 < share < 0.95, f"at the end, {share:.0%} of actions are best, not 88%"


# %% exact
def exact_q(cave: Catacomb) -> np.ndarray:
    """Return the best possible Q, by value iteration."""
    rewards, nexts, alive = np.zeros((3, 56, 4), dtype=int)
    for s, a in np.ndindex(56, 4):
        cave.agent = divmod(s, 7)
        nexts[s, a], rewards[s, a], ended, _ = cave.step(a)
        alive[s, a] = not ended
    Q = np.zeros((56, 4))
    for _ in range(50):
        Q = rewards + GAMMA * alive * Q.max(axis=1)[nexts]
    return Q


best_Q = exact_q(env)
env.reset(2025)


# %% show
def greedy(Q: np.ndarray) -> Callable[[Catacomb], int]:
    return lambda env: int(Q[7 * env.agent[0] + env.agent[1]].argmax())


def show(Q: np.ndarray) -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(7, 4.1))
    draw(left, env, "V, and the greedy path")
    draw(right, env, "Q: bolder is better")
    cells = [cell for cell, kind in env.map.items() if kind not in "OG"]
    write(left, {(r, c): f"{Q[7 * r + c].max():.0f}" for r, c in cells}, size=9)
    for r, c in cells:
        for rank, a in enumerate(np.argsort(-Q[7 * r + c], kind="stable")):
            y, x = (r, c) + np.multiply(MOVES[a], 0.27)
            shade = (1, 0.4, 0.2, 0.08)[rank]
            right.plot(x, y, "^>v<"[a], color="k", alpha=shade, markersize=4)
    walker, path, ended = Catacomb(), [], False
    walker.reset(2025)
    while not ended and len(path) < 56:
        path.append(greedy(Q)(walker))
        ended = walker.step(path[-1])[2]
    left.plot(*cells_of(env.agent, path).T[::-1], linewidth=16, alpha=0.25)
    plt.show()


# %% monte_carlo_plot
RUNS = range(5 * SEED, 5 * SEED + 5)
mc = [monte_carlo(Catacomb(), 2500, random.Random(run)) for run in RUNS]
mc_paths = [play(greedy(Q), 0, 2025) for Q, _ in mc]
show(mc[0][0])


# %% sarsa
def sarsa(env: Any, episodes: int, rng: random.Random) -> tuple[np.ndarray, list]:
    """Return Q, of shape (56, 4), and the total reward of each episode."""
    Q, totals = np.zeros((56, 4)), []
    for episode in range(episodes):
        s, total, ended, cut = env.reset(2025), 0, False, False
        a = explore(Q[s], episode, rng)
        while not (ended or cut):
            s_next, reward, ended, cut = env.step(a)
            a_next = explore(Q[s_next], episode, rng)
            target = reward if ended else reward + GAMMA * Q[s_next, a_next]
            Q[s, a] += 0.1 * (target - Q[s, a])
            s, a, total = s_next, a_next, total + reward
        totals.append(total)
    return Q, totals


# %% check_sarsa
import random
from collections.abc import Callable

import numpy as np


class Recorder:
    """A world of three states, which remembers what you did in it."""

    def __init__(self) -> None:
        self.dice, self.episodes = random.Random(0), []

    def reset(self, seed: int) -> int:
        assert seed == 2025, f"start each episode with env.reset(2025), not {seed}"
        self.episodes.append([])
        self.state = 0
        return 0

    def step(self, action: int) -> tuple[int, int, bool, bool]:
        reward = -self.dice.randint(1, 3) - 40 * (action != 2)
        self.episodes[-1].append((self.state, action, reward))
        self.state = self.dice.randrange(3)
        return self.state, reward, self.dice.random() < 0.3, False


def check_sarsa(sarsa: Callable[..., tuple]) -> None:
    for count in (1, 5, 2000):
        env = Recorder()
        Q, totals = sarsa(env, count, random.Random(0))
        episodes = [steps for steps in env.episodes if steps]
        assert len(episodes) == count, f"expected {count} episodes: {len(episodes)}"
        expected = np.zeros((56, 4))
        for steps in episodes:
            for (s, a, reward), after in zip(steps, [*steps[1:], None]):
                later = expected[after[:2]] if after else 0
                expected[s, a] = 0.9 * expected[s, a] + 0.1 * (reward + 0.99 * later)
        assert np.shape(Q) == (56, 4), f"expected shape (56, 4), got {np.shape(Q)}"
        assert np.allclose(Q, expected), f"expected\n{expected[:3]}\ngot\n{Q[:3]}"
        paid = [sum(x[2] for x in steps) for steps in episodes]
        assert np.allclose(totals, paid), "expected each episode's undiscounted total"
    share = np.mean([a == 2 for steps in episodes[-400:] for _, a, _ in steps])
    assert 0.8 < share < 0.95, f"at the end, {share:.0%} of actions are best, not 88%"


# %% sarsa_plot
td = [sarsa(Catacomb(), 2500, random.Random(run)) for run in RUNS]
td_paths = [play(greedy(Q), 0, 2025) for Q, _ in td]
show(td[0][0])

# %% curves_plot
curves = {"Monte Carlo": [t for _, t in mc], "SARSA": [t for _, t in td]}
fig, axes = plt.subplots(1, 2, figsize=(7, 3.3), sharey=True)
for ax, window in zip(axes, (50, 100), strict=True):
    for name, runs in curves.items():
        smooth = np.convolve(np.mean(runs, axis=0), np.ones(window) / window, "valid")
        ax.plot(np.arange(window, 2501, 10), smooth[::10], label=name, linewidth=1.3)
    ax.axhline(-len(route), color="k", linestyle=":", linewidth=1)
    ax.set(xlabel="episode", title=f"Window of {window}")
axes[0].set_ylabel("total reward")
axes[1].legend(loc="lower right")
plt.show()
late = {name: np.mean(np.array(runs)[:, -200:]) for name, runs in curves.items()}


# %% haunted
def new_walks(choose: Callable[[Catacomb], int]) -> np.ndarray:
    """Play map 2025 with two zombies, whose moves differ in each episode."""
    env, totals = Catacomb(2), np.zeros(100)
    for k in range(100):
        env.reset(2025)
        env.dice.seed(k)
        for _ in range(100):
            _, reward, ended, _ = env.step(choose(env))
            totals[k] += reward
            if ended:
                break
    return totals


haunted = [monte_carlo(Catacomb(2), 2500, random.Random(run))[0] for run in RUNS[:3]]
replayed = [play(greedy(Q), 2, 2025) for Q in haunted]
failed = [np.mean(new_walks(greedy(Q)) <= -100) for Q in haunted]
planner_failed = np.mean(new_walks(cheapest) <= -100)

# %% drills
final_epsilon = 0.999**2500
floor_episode = np.ceil(np.log(0.01) / np.log(0.999))
for_ever = sum(-(GAMMA**t) for t in range(5000))
