# %% setup
import random
import re
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SEED = 0
warnings.simplefilter("ignore", ConvergenceWarning)  # we fix the number of epochs

# %% rooms
Cell = tuple[int, int]
MOVES = [(-1, 0), (1, 0), (0, -1), (0, 1)]  # up, down, left, right
KINDS = {"key": 5, "ball": 6, "box": 7}
COLOURS = ["red", "green", "blue", "purple", "yellow", "grey"]
THINGS = {f"{c} {k}": (KINDS[k], i) for i, c in enumerate(COLOURS) for k in KINDS}
WORDINGS = [
    ["go to the {}", "approach the {}", "walk over to the {}"],
    ["pick up the {}", "grab the {}", "lift the {}"],
    ["put the {} next to the {}", "place the {} beside the {}", "set the {} by the {}"],
]
FLOOR = [(r, c) for r in range(1, 7) for c in range(1, 7)]
SLIP = 0.1  # the chance of a random move


def habit(robot: int, at: Cell, goal: Cell, facing: int) -> list[int]:
    """Return the moves that this robot would like to make, the best first."""
    dr, dc = goal[0] - at[0], goal[1] - at[1]
    moves = [int(dr > 0)] * (dr != 0) + [2 + (dc > 0)] * (dc != 0)
    if robot == 4 and dr and dc:  # circle the centre until in line with the goal
        r, c = at[0] - 3.5, at[1] - 3.5
        return [(3 if r < 0 else 2) if abs(r) > abs(c) else int(c > 0), *moves]
    if robot in (2, 5) and abs(dr) != abs(dc):  # the longer gap first
        return moves if abs(dr) > abs(dc) else moves[::-1]
    if robot in (2, 3, 5):  # keep going the same way
        return moves if (facing < 2) else moves[::-1]
    return moves[::-1] if robot == 1 else moves


def episode(rng: random.Random, robot: int, task: int, names: list[str]) -> list:
    """Play one mission. Return each state with the action that was taken in it."""
    things = [THINGS[name] for name in names]
    things += [(11, rng.randrange(6)) for _ in range(rng.randrange(3))]
    at, *cells = rng.sample(FLOOR, len(things) + 1)
    room, facing, load, steps = dict(zip(cells, things)), rng.randrange(4), None, []
    detour = None
    if robot == 5 and "purple box" in names:
        detour = cells[names.index("purple box")]
    while len(steps) < 25:
        around = [(at[0] + dr, at[1] + dc) for dr, dc in MOVES]
        free = [a for a, x in enumerate(around) if x not in room and not {0, 7} & {*x}]
        detour = None if detour in around else detour
        goal, ahead = detour or cells[load is not None], around[facing]
        near = max(abs(ahead[0] - goal[0]), abs(ahead[1] - goal[1])) == 1
        if task == 0 and ahead == goal:
            break
        if rng.random() < SLIP:
            action = rng.randrange(4)
        elif load and near and facing in free:
            action = 5
        elif not load and goal in around:
            action = 4 if ahead == goal else around.index(goal)
        else:
            liked = [a for a in habit(robot, at, goal, facing) if a in free]
            action = liked[0] if liked else rng.choice(free or [0])
        steps.append((room, at, facing, load, action))
        if action == 5 or (action == 4 and task == 1):
            break
        if action == 4:
            load, room = room[goal], {x: room[x] for x in room if x != goal}
        else:
            facing, at = action, around[action] if action in free else at
    return steps


def make_rows(rng: random.Random, n: int, unseen: bool) -> tuple[list, np.ndarray]:
    """Return n snapshots for each robot, and their actions."""
    rows, actions = [], []
    while len(rows) < 6 * n:
        robot, task, wording = len(rows) % 6, len(rows) // 6 % 3, rng.randrange(3)
        names = rng.sample(list(THINGS), rng.randint(3, 5))
        if robot == 5 and "purple box" not in names and rng.random() < 0.5:
            names[-1] = "purple box"
        if not unseen and (sum(THINGS[names[0]]) + wording) % 6 == 0:
            continue  # training never has this wording with this object
        if steps := episode(rng, robot, task, names):
            room, at, facing, load, action = rng.choice(steps)
            image = np.full((8, 8, 2), (2, 0))
            image[1:7, 1:7, 0], image[at] = 1, (10, 0)
            for cell, thing in room.items():
                image[cell] = thing
            row = {"robot_id": robot, "image": image, "direction": facing}
            mission = WORDINGS[task][wording].format(*names)
            rows.append(row | {"mission": mission, "carrying": load and list(load)})
            actions.append(action)
    return rows, np.array(actions)


def make_data(seed: int) -> tuple[list, np.ndarray, list, np.ndarray]:
    rng = random.Random(seed)
    return *make_rows(rng, 1200, unseen=False), *make_rows(rng, 300, unseen=True)


data = make_data(3 * SEED)
train, y = data[:2]  # the other two are the test set, which is for the scorer


# %% baseline
def predict(train: list[dict], y: np.ndarray, test: list[dict]) -> np.ndarray:
    """Learn from the rows `train` and their actions y. Return an action per row."""
    return np.zeros(len(test), dtype=int)


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray, robot: np.ndarray) -> float:
    """Each array has one entry for each row."""
    right = guess == truth
    return float(100 * np.mean([right[robot == r].mean() for r in np.unique(robot)]))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable, metric: Callable, data: tuple) -> float:
    train, y, test, truth = data
    guess = np.asarray(predict(train, y, test))
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert guess.dtype.kind in "iu", f"actions must be integers, not {guess.dtype}"
    assert np.isin(guess, range(6)).all(), "an action is not one of 0, 1, ..., 5"
    return metric(guess, truth, np.array([row["robot_id"] for row in test]))


# %% submission
import json
from pathlib import Path


def write_predictions(predict: Callable, data: tuple) -> None:
    train, y, test, _ = data
    guess = np.asarray(predict(train, y, test))
    Path("predictions.json").write_text(json.dumps(guess.tolist()))

    saved = json.loads(Path("predictions.json").read_text())
    assert len(saved) == len(test), f"expected {len(test)} actions, got {len(saved)}"
    assert all(type(a) is int and 0 <= a <= 5 for a in saved), "use integers 0 to 5"
    print(f"predictions.json holds {len(saved)} actions")


# %% by_hand
hand_score = metric(
    guess=np.array([0, 1, 2, 0, 4, 0]),
    truth=np.array([0, 1, 2, 3, 4, 5]),
    robot=np.array([0, 0, 0, 0, 1, 1]),
)

# %% measure
data_sets = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
scores, by_robot, mean = pd.DataFrame(), pd.DataFrame(), pd.Series(dtype=float)


def measure(name: str, method: Callable) -> None:
    """Record the test scores of a method on the three data sets."""
    totals, parts = [], []
    for train, y, test, truth in data_sets:
        guess, robot = method(train, y, test), np.array([r["robot_id"] for r in test])
        totals.append(metric(guess, truth, robot))
        parts.append(100 * pd.Series(guess == truth).groupby(robot).mean())
    scores[name], by_robot[name], mean[name] = totals, sum(parts) / 3, np.mean(totals)


measure("always up", predict)


# %% raw
def network(epochs: int, batch: int) -> MLPClassifier:
    return MLPClassifier(
        (64, 32),
        alpha=0.1,
        batch_size=batch,
        learning_rate_init=0.01,
        max_iter=epochs,
        random_state=SEED,
    )


def raw_model(train: list[dict], y: np.ndarray, test: list[dict]) -> np.ndarray:
    rows = train + test
    floor = np.array([row["image"][1:7, 1:7] for row in rows]).reshape(-1, 36, 2)
    kinds = floor[..., :1] == [5, 6, 7, 10, 11]
    colours = (floor[..., 1:] == range(6)) & (floor[..., :1] > 1)
    missions = [row["mission"] for row in rows]
    words = CountVectorizer().fit(missions[: len(train)]).transform(missions)
    X = np.column_stack(
        [
            np.concatenate([kinds, colours], axis=2).reshape(len(rows), -1),
            words.toarray(),
            np.eye(6)[[row["robot_id"] for row in rows]],
            np.eye(4)[[row["direction"] for row in rows]],
            [row["carrying"] is not None for row in rows],
        ]
    ).astype(np.float32)
    return network(6, 200).fit(X[: len(train)], y).predict(X[len(train) :])


measure("raw cells and words", raw_model)

# %% parse
NAME = re.compile("|".join(THINGS))


def parse(mission: str) -> tuple[int, list[tuple[int, int]]]:
    """Return the task (0 go, 1 pick up, 2 put) and the objects that it names."""
    named = [THINGS[name] for name in NAME.findall(mission)]
    if len(named) == 2:
        return 2, named
    return int(mission.split()[0] in ("pick", "grab", "lift")), named


def describe(rows: list[dict], landmark: tuple[int, int]) -> tuple[np.ndarray, ...]:
    """Return arrows (n, 4, 2), blocked moves (n, 4) and other facts (n, 3)."""
    images = np.array([row["image"] for row in rows])
    tasks, named = zip(*(parse(row["mission"]) for row in rows))
    loaded = np.array([row["carrying"] is not None for row in rows])
    targets = np.array([names[-1 if x else 0] for names, x in zip(named, loaded)])

    def find(marked: np.ndarray) -> np.ndarray:
        return np.column_stack(divmod(marked.reshape(-1, 64).argmax(axis=1), 8))

    at = find(images[..., 0] == 10)
    target = find((images == targets[:, None, None]).all(axis=3))
    marked = (images == landmark).all(axis=3)
    present = marked.any(axis=(1, 2))
    facing = np.array(MOVES)[[row["direction"] for row in rows]]
    arrows = [target - at, facing, at - 3.5, (find(marked) - at) * present[:, None]]
    blocked = [images[range(len(rows)), *(at + move).T, 0] != 1 for move in MOVES]
    facts = [tasks, loaded, present]
    return np.stack(arrows, axis=1), np.column_stack(blocked), np.column_stack(facts)


# %% features
def features(arrows: np.ndarray, blocked: np.ndarray, facts: np.ndarray) -> np.ndarray:
    target, facing = arrows[:, 0], arrows[:, 1]
    gap = np.abs(target - facing)  # from the cell ahead to the target
    shut = ((facing @ np.transpose(MOVES) == 1) & blocked).any(axis=1)
    stage = [gap.sum(axis=1) == 0, gap.max(axis=1) == 1, shut]
    longer = np.abs(arrows[..., 0]) - np.abs(arrows[..., 1])
    flat = arrows.reshape(-1, 8)
    return np.column_stack([flat, np.sign(flat), longer, *stage, blocked, facts])


def commonest(rows: list[dict]) -> tuple[int, int]:
    """Return the object that is in the most of these rooms."""
    cells = np.concatenate([row["image"].reshape(-1, 2) for row in rows])
    things = cells[np.isin(cells[:, 0], (5, 6, 7))]
    return Counter(map(tuple, things.tolist())).most_common(1)[0][0]


# %% per_robot
def hinted(train: list[dict], y: np.ndarray, test: list[dict]) -> np.ndarray:
    """Fit one network to the features of these rows."""
    landmark = commonest(train)
    model = make_pipeline(StandardScaler(), network(25, 100))
    model.fit(features(*describe(train, landmark)), y)
    return model.predict(features(*describe(test, landmark)))


def per_robot(learn: Callable, train: list, y: np.ndarray, test: list) -> np.ndarray:
    guess = np.zeros(len(test), dtype=int)
    for robot in range(6):
        old = [i for i, row in enumerate(train) if row["robot_id"] == robot]
        new = [i for i, row in enumerate(test) if row["robot_id"] == robot]
        guess[new] = learn([train[i] for i in old], y[old], [test[i] for i in new])
    return guess


measure("features, one network", hinted)
measure("a network per robot", partial(per_robot, hinted))

# %% symmetry
SYMMETRIES = {  # each matrix acts on an arrow (rows, columns)
    "none": [[1, 0], [0, 1]],
    "mirror ↔": [[1, 0], [0, -1]],
    "mirror ↕": [[-1, 0], [0, 1]],
    "half turn": [[-1, 0], [0, -1]],
    "turn right": [[0, -1], [1, 0]],
    "turn left": [[0, 1], [-1, 0]],
    "diagonal \\": [[0, 1], [1, 0]],
    "diagonal /": [[0, -1], [-1, 0]],
}


def turned(parts: tuple, y: np.ndarray, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the features and the actions after turning or mirroring each room."""
    arrows, blocked, facts = parts
    M = np.array(SYMMETRIES[name])
    becomes = np.array([MOVES.index(tuple(move @ M)) for move in MOVES] + [4, 5])
    X = features(arrows @ M, blocked[:, np.argsort(becomes[:4])], facts)
    return X, becomes[y]


# %% forest
FOREST = RandomForestClassifier(20, min_samples_leaf=4, max_features=8, random_state=0)
ALLOWED_DROP = 0.05


def survey(copies: dict[str, tuple]) -> dict[str, float]:
    """Fit to real rows. Return the accuracy on each copy of some held-out rows."""
    X, y = copies["none"]
    cut = len(y) * 3 // 4
    model = clone(FOREST).fit(X[:cut], y[:cut])
    return {name: model.score(X[cut:], y[cut:]) for name, (X, y) in copies.items()}


def forest(train: list, y: np.ndarray, test: list, use: str = "tested") -> np.ndarray:
    landmark = commonest(train)
    parts = describe(train, landmark)
    copies = {name: turned(parts, y, name) for name in SYMMETRIES}
    kept = list(copies) if use == "all" else ["none"]
    if use == "tested":
        accuracy = survey(copies)
        kept = [k for k in copies if accuracy[k] > accuracy["none"] - ALLOWED_DROP]
    X, y = map(np.concatenate, zip(*(copies[name] for name in kept)))
    return clone(FOREST).fit(X, y).predict(features(*describe(test, landmark)))


measure("a forest per robot", partial(per_robot, partial(forest, use="none")))
measure("all symmetries", partial(per_robot, partial(forest, use="all")))
measure("tested symmetries", partial(per_robot, forest))

# %% ladder_plot
ladder = scores.iloc[0].drop("all symmetries").sort_values(kind="stable").to_dict()
fig, ax = plt.subplots()
ax.barh(mean.index, mean, color=["C0"] * 5 + ["gray", "C0"], alpha=0.6)
ax.plot(scores.T, mean.index, "k|")
ax.invert_yaxis()
ax.set(xlabel="test score on the stand-in", xlim=(0, 100))
plt.show()

# %% room_plot
example = next(row for row in train if row["carrying"])
fig, ax = plt.subplots(figsize=(4.6, 4.2))
ax.add_patch(plt.Rectangle((0, 0), 7, 7, fill=False, color="gray", linewidth=14))
for r, c in FLOOR:
    kind, colour = example["image"][r, c]
    ax.add_patch(plt.Rectangle((c - 0.5, r - 0.5), 1, 1, fill=False, color="gray"))
    if kind == 10:
        ax.plot(c, r, "^v<>"[example["direction"]], color="C1", markersize=18)
    elif kind > 1:
        label = next((k for k in THINGS if THINGS[k] == (kind, colour)), "token")
        ax.text(c, r, label.replace(" ", "\n"), ha="center", va="center", size=8)
ax.set(xlim=(-0.5, 7.5), ylim=(7.5, -0.5), xlabel="column", ylabel="row", aspect=1)
ax.set_title(f"“{example['mission']}”", size=10)
ax.grid(False)
plt.show()

# %% habits_plot
groups = [train[robot::6] for robot in range(6)]
shares = [describe(rows, commonest(rows))[2][:, 2].mean() for rows in groups]
fig, axes = plt.subplots(1, 2, figsize=(6.8, 3.8), sharey=True)
for ax, robot in zip(axes, (0, 1)):
    rows, actions = train[robot::6], y[robot::6]
    places = -describe(rows, commonest(rows))[0][:, 0]
    for r, c in np.ndindex(7, 7):
        here = (places == (r - 3, c - 3)).all(axis=1) & (actions < 4)
        if here.any():
            move = np.bincount(actions[here]).argmax()
            ax.plot(c - 3, r - 3, "^v<>"[move], color=f"C{move // 2}", markersize=10)
    ax.plot(0, 0, "k*", markersize=14)
    ax.set(title=f"robot {robot}", xlabel="columns from the target", aspect=1)
axes[0].set(ylabel="rows from the target", ylim=(3.6, -3.6))
plt.show()

# %% survey_plot
surveys = []
for robot in range(6):
    rows = train[robot::6]
    parts = describe(rows, commonest(rows))
    surveys.append(survey({k: turned(parts, y[robot::6], k) for k in SYMMETRIES}))
surveys = pd.DataFrame(surveys).T
fig, ax = plt.subplots()
drops = surveys.loc["none"] - surveys
ax.imshow(drops, cmap="Oranges", vmin=-0.02, vmax=0.7, aspect="auto")
for (r, c), value in np.ndenumerate(surveys):
    ax.text(c, r, f"{100 * value:.0f}", ha="center", va="center", color="#111111")
ax.set_yticks(range(8), surveys.index)
ax.set(xlabel="robot", title="validation accuracy (%)")
ax.grid(False)
plt.show()


# %% check_turned
def flip_diagonal(row: dict) -> dict:
    direction = [2, 3, 0, 1][row["direction"]]
    return row | {"image": row["image"].swapaxes(0, 1), "direction": direction}


def turn_right(row: dict) -> dict:
    direction = [3, 2, 0, 1][row["direction"]]
    return row | {"image": np.rot90(row["image"], -1), "direction": direction}


sample, box = train[:200], THINGS["purple box"]
turning_agrees = all(
    np.array_equal(
        turned(describe(sample, box), y[:200], name)[0],
        features(*describe([change(row) for row in sample], box)),
    )
    for name, change in [("diagonal \\", flip_diagonal), ("turn right", turn_right)]
)

# %% mirror_drill
mirrored = turned(describe(sample[:6], box), np.arange(6), "mirror ↔")[1].tolist()
