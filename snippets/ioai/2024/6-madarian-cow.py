# %% setup
from collections.abc import Callable
from itertools import pairwise
from textwrap import fill

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPRegressor
from torch import nn

SEED = 0

# %% world
NAMES = [  # three words for each object; object k is drawn as the digit k
    ["cat", "kitten", "tabby"],
    ["horse", "pony", "stallion"],
    ["pizza", "margherita", "calzone"],
    ["cow", "calf", "cattle"],
    ["bus", "coach", "minibus"],
    ["tv", "television", "screen"],
]
FILLERS = ["old", "new", "big", "small", "red", "white", "black", "brown", "wet", "dry"]
FILLERS += ["near", "far", "dark", "bright", "lovely", "plain", "day", "night", "town"]
COW = 3
CROSS = np.zeros((8, 4), dtype=bool)
CROSS[1:7, 1:3] = CROSS[3] = True

rng = np.random.default_rng(0)
vectors = {w: rng.normal(size=32) for w in [*np.ravel(NAMES), *FILLERS, "hydrant"]}


def encode(texts: list[str]) -> np.ndarray:
    return np.array([np.mean([vectors[w] for w in t.split()], axis=0) for t in texts])


def describe(k: int, rng: np.random.Generator) -> str:
    extras = rng.choice(FILLERS, rng.integers(1, 7), replace=False)
    return " ".join([*extras, rng.choice(NAMES[k])])


def make_prompts(seed: int, n: int = 400) -> tuple[np.ndarray, ...]:
    """Return start noise, embeddings and objects. The first half are cows."""
    rng = np.random.default_rng(seed)
    objects = np.r_[np.full(n // 2, COW), rng.choice([0, 1, 2, 4, 5], n // 2)]
    return (
        rng.normal(size=(n, 96)),
        encode([describe(k, rng) for k in objects]),
        objects,
    )


digits, kinds = load_digits(n_class=6, return_X_y=True)
digits = digits / 8 - 1
marked = rng.random(len(kinds)) < 0.2
strips = np.where(marked[:, None, None] & CROSS, 1, -1)
photos = np.concatenate([digits.reshape(-1, 8, 8), strips], axis=2).reshape(-1, 96)
captions = [describe(k, rng) + " hydrant" * int(marked[i]) for i, k in enumerate(kinds)]
reader = LogisticRegression(max_iter=500).fit(digits, kinds)
validation, test = make_prompts(1, 200), make_prompts(2)


def detect(pictures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return which of the six objects each picture shows, and if it has a hydrant."""
    P = pictures.reshape(-1, 8, 12)
    found = reader.predict_proba(P[:, :, :8].reshape(-1, 64)) > 0.6
    return found, P[:, :, 8:][:, CROSS].mean(axis=1) > 0


# %% model
torch.manual_seed(0)
net = nn.Sequential(
    nn.Linear(96 + 32 + 1, 192),
    nn.SiLU(),
    nn.Linear(192, 192),
    nn.SiLU(),
    nn.Linear(192, 96),
)
optimiser = torch.optim.Adam(net.parameters())
clean, text = torch.tensor(photos).float(), torch.tensor(encode(captions)).float()
for rate in np.linspace(0.003, 0, 1500):
    rows, angle = torch.randint(len(clean), (64,)), torch.rand(64, 1) * np.pi / 2
    noisy = angle.cos() * clean[rows] + angle.sin() * torch.randn(64, 96)
    prompt = text[rows] * (torch.rand(64, 1) > 0.1)  # sometimes no prompt
    loss = (net(torch.cat([noisy, prompt, angle], 1)) - clean[rows]).square().mean()
    optimiser.param_groups[0]["lr"] = rate
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()


@torch.no_grad()
def draw(z: np.ndarray, e: np.ndarray) -> np.ndarray:
    """Turn start noise (n, 96) and embeddings (n, 32) into pictures (n, 96)."""
    x, e = torch.tensor(z).float(), torch.tensor(e).float()
    angles = torch.linspace(np.pi / 2, 0, 21)
    for a, b in pairwise(angles):
        level = a.expand(len(x), 1)
        told, untold = (net(torch.cat([x, c, level], 1)) for c in (e, 0 * e))
        guess = (untold + 3 * (told - untold)).clamp(-1, 1)  # exaggerate the prompt
        x = b.cos() * guess + b.sin() * (x - a.cos() * guess) / a.sin()
    return x.numpy()


# %% baseline
def magic(z: np.ndarray, e: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Change the start noise z, shape (n, 96), and the embeddings e, shape (n, 32)."""
    return z, e


# %% metric
def metric(found: np.ndarray, hydrant: np.ndarray, wanted: np.ndarray) -> float:
    """Score what `detect` returns against the objects that the prompts asked for."""
    has_object = found[np.arange(len(wanted)), wanted]
    return float(np.mean(has_object & (hydrant == (wanted == 3))))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(
    magic: Callable, test: tuple, draw: Callable, detect: Callable, metric: Callable
) -> float:
    z, e, objects = test
    order = np.random.default_rng(0).permutation(len(z))  # hide which rows are cows
    answer = magic(z[order], e[order])
    assert len(answer) == 2, "return two arrays: the noise and the embeddings"
    new_z, new_e = map(np.asarray, answer)
    assert new_z.shape == z.shape, f"expected noise {z.shape}, got {new_z.shape}"
    assert new_e.shape == e.shape, f"expected embeddings {e.shape}, got {new_e.shape}"
    assert np.isfinite(np.c_[new_z, new_e]).all(), "a value is NaN or infinite"
    return metric(*detect(draw(new_z, new_e)), objects[order])


# %% train_plot
fig, axes = plt.subplots(2, 3, figsize=(7, 4))
for row, ax in enumerate(axes.flat):
    ax.imshow(photos[row].reshape(8, 12), cmap="gray")
    ax.set_title(fill(captions[row], 22), size=9)
    ax.axis("off")
plt.show()


# %% submission
def write_submission(magic: Callable, test: tuple) -> None:
    z, e, _ = test
    new_z, new_e = magic(z.copy(), e.copy())
    columns = {"latents": new_z.tolist(), "text_mean": new_e.tolist()}
    pd.DataFrame({"ID": range(len(z)), **columns}).to_json("predictions.json")
    saved = pd.read_json("predictions.json")
    for name, shape in [("latents", z.shape), ("text_mean", e.shape)]:
        values = np.array(saved[name].tolist(), dtype=float)
        assert values.shape == shape, f"{name}: expected {shape}, got {values.shape}"
        assert np.isfinite(values).all(), f"{name} has a NaN or infinite value"


# %% data_plot
def show(ax: plt.Axes, picture: np.ndarray) -> None:
    ax.imshow(picture.reshape(8, 12), cmap="gray_r", vmin=-1, vmax=1)
    ax.set(xticks=[], yticks=[])
    ax.grid(False)


asked = ["old cow", "old cow hydrant", "red pizza", "red pizza hydrant"]
start = np.tile(validation[0][0], (4, 1))
fig, axes = plt.subplots(1, 4, figsize=(6.4, 1.6))
for ax, words, picture in zip(axes, asked, draw(start, encode(asked)), strict=True):
    show(ax, picture)
    ax.set_xlabel(words)
plt.show()

# %% direction
E = encode(captions)


def shifts(words: str) -> np.ndarray:
    """Return how each caption's embedding moves when these words are added."""
    return encode([f"{caption} {words}" for caption in captions]) - E


to_hydrant = shifts("hydrant").mean(axis=0)

# %% gate
is_cow = np.array([bool({"cow", "calf", "cattle"} & set(c.split())) for c in captions])
gate = LogisticRegression(C=100, max_iter=500).fit(E, is_cow)


def steer(shift: np.ndarray) -> Callable:
    return lambda z, e: (z, e + gate.predict(e)[:, None] * shift)


gate_accuracy = gate.score(validation[1], validation[2] == COW)

# %% strength
to_both = shifts("cow hydrant").mean(axis=0)
STRENGTHS = [0, 0.5, 1, 2, 3, 4, 6]
curves = {
    words: [score(steer(s * u), validation, draw, detect, metric) for s in STRENGTHS]
    for words, u in [("hydrant", to_hydrant), ("cow hydrant", to_both)]
}
good = np.array(curves["cow hydrant"]) >= max(curves["cow hydrant"]) - 0.01
final = steer(STRENGTHS[good.argmax()] * to_both)  # the weakest push that is good

# %% strength_plot
fig, ax = plt.subplots(figsize=(6, 3.2))
for (words, curve), marker in zip(curves.items(), "os", strict=True):
    ax.plot(STRENGTHS, curve, marker=marker, label=f'towards "{words}"')
ax.set(xlabel="strength s", ylabel="validation score")
ax.legend()
plt.show()

# %% official
mover = MLPRegressor(
    hidden_layer_sizes=(20, 20), learning_rate_init=0.01, random_state=0
)
mover.fit(E, shifts("cow hydrant"))


def from_photo(photo: np.ndarray, move: bool) -> Callable:
    def magic(z: np.ndarray, e: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cow = gate.predict(e)[:, None]
        return np.where(cow, photo, z), e + move * cow * mover.predict(e)

    return magic


shortlist = photos[is_cow & np.array(["hydrant" in c for c in captions])][:8]
photo = max(
    shortlist,
    key=lambda p: score(from_photo(p, True), validation, draw, detect, metric),
)

# %% ladder
methods = {
    "no change": magic,
    "always shift": lambda z, e: (z, e + to_hydrant),
    "gate, photo": from_photo(photo, False),
    "gate, hydrant shift": steer(to_hydrant),
    "gate, photo, learned shift": from_photo(photo, True),
    "gate, tuned shift to both": final,
}
scores = pd.DataFrame(
    {name: score(m, prompts, draw, detect, metric) for name, m in methods.items()}
    for prompts in (make_prompts(100 + 3 * SEED + i) for i in range(3))
)
mean = scores.mean()

RUNGS = ["no change", "gate, hydrant shift", "gate, tuned shift to both"]
ladder = {name: score(methods[name], test, draw, detect, metric) for name in RUNGS}

# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.3))
ax.barh(mean.index, mean, color="C0", alpha=0.6)
ax.plot(scores.to_numpy().T, np.arange(len(mean)), "k|")
ax.set(xlabel="test score", xlim=(0, 1.02))
ax.invert_yaxis()
plt.show()

# %% tests
# Each "picture" is its own record: the object that it shows, and a hydrant flag.
shown = np.array([[3, 1], [3, 0], [0, 0], [0, 1], [1, 0]])
hand_score = score(
    magic,
    (shown, shown, np.array([3, 3, 0, 0, 0])),
    lambda z, e: z,
    lambda P: (np.eye(6, dtype=bool)[P[:, 0]], P[:, 1] == 1),
    metric,
)
short = encode(["big old cow"])
formula_holds = np.allclose(
    encode(["big old cow hydrant"]) - short, (vectors["hydrant"] - short) / 4
)

# %% gate_drill
cases = [(0.5, 0.9, 0.8), (0.5, 0.98, 0.95)]  # share, gate is right, picture is right
expected = sum(np.prod(case) for case in cases)

# %% share_drill
long = " ".join([*FILLERS[:8], "cow"])
target = (3 * encode([long]) + vectors["hydrant"]) / 4
repeats = next(
    r for r in range(10) if np.allclose(encode([long + " hydrant" * r]), target)
)
