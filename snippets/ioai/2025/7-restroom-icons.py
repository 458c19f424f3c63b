# %% setup
from collections.abc import Callable
from functools import partial
from itertools import permutations
from zipfile import ZipFile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
import torch.nn.functional as F
from PIL import Image, ImageDraw
from scipy.optimize import linear_sum_assignment

SEED = 0

# %% signs
WALLS = [(215, 205, 185), (170, 175, 180), (150, 110, 80), (110, 130, 125)]
PAINTS = [  # the plate and the ink
    [(235, 235, 235), (30, 30, 30)],
    [(40, 40, 45), (230, 230, 230)],
    [(40, 80, 170), (235, 235, 235)],
    [(190, 160, 90), (50, 40, 30)],
]


def photograph(rng: np.random.Generator, style: tuple, female: bool) -> tuple:
    """Draw one sign. Return its crop and its original."""
    wall, plate, ink, (width, head, corner, hollow, square) = style
    photo = Image.new("RGB", (64, 64), wall)
    pen = ImageDraw.Draw(photo)
    (x, y), s = rng.uniform(27, 37, 2), rng.uniform(15, 20)
    box = [x - s, y - 1.3 * s, x + s, y + 1.3 * s]
    pen.rounded_rectangle(box, corner * s * 0.9, plate)
    paint = {"fill": plate if hollow < 0.4 else ink, "outline": ink, "width": 2}
    r, w = s * (0.17 + 0.13 * head), s * (0.2 + 0.25 * width)
    draw_head = pen.rectangle if square < 0.3 else pen.ellipse
    draw_head([x - r, y - 0.7 * s - r, x + r, y - 0.7 * s + r], **paint)
    top, hem = (0.4 * w, 1.5 * w) if female else (w, w)
    body = [(-top, -0.35 * s), (top, -0.35 * s), (hem, 0.5 * s), (-hem, 0.5 * s)]
    pen.polygon([(x + dx, y + dy) for dx, dy in body], **paint)
    for leg in (x - w / 2, x + w / 2):
        pen.line([leg, y + 0.5 * s, leg, y + s], ink, 2)
    a, b, c, d = s * (rng.uniform(0, 0.3, 4) + [0.7, 1, 0.7, 1])
    crop = photo.crop((x - a, y - b, x + c, y + d)).resize((32, 32))
    light = rng.uniform(0.85, 1.1) * rng.normal(1, 0.02, 3)
    both = np.array([crop, photo.resize((32, 32))]) / 255 * light
    return both.clip(0, 1).astype(np.float32)


def restrooms(rng: np.random.Generator, n: int) -> np.ndarray:
    """Return an array of shape (restroom, gender, crop or original, 32, 32, 3)."""
    photos = []
    for _ in range(n):
        colours = np.vstack([rng.choice(WALLS), rng.choice(PAINTS)])
        colours = (colours + rng.normal(0, 18, (3, 3))).clip(0, 255).astype(int)
        style = (*map(tuple, colours.tolist()), rng.random(5))
        photos.append([photograph(rng, style, female) for female in (False, True)])
    return np.array(photos)


def make_test(rng: np.random.Generator, n: int = 30) -> tuple:
    """Return queries, a gallery, the answers, and each query's source photo."""
    photos, gender, i = restrooms(rng, n), rng.integers(2, size=n), np.arange(n)
    order = rng.permutation(2 * n)
    place = np.argsort(order).reshape(n, 2)
    gallery = photos[:, :, 1].reshape(-1, 32, 32, 3)[order]
    return photos[i, gender, 0], gallery, place[i, 1 - gender], place[i, gender]


def make_data(seed: int) -> tuple[np.ndarray, list]:
    rng = np.random.default_rng(seed)
    return restrooms(rng, 82), [make_test(rng) for _ in range(20)]


data = make_data(3 * SEED)
train = data[0]  # data[1] holds the test sets, which are for the scorer


# %% signs_plot
fig, axes = plt.subplots(3, 4, figsize=(5.6, 4.3))
for ax, image in zip(axes.flat, train[:3].reshape(-1, 32, 32, 3)):
    ax.imshow(image)
    ax.axis("off")
titles = ["male\ncrop", "male\noriginal", "female\ncrop", "female\noriginal"]
for ax, title in zip(axes[0], titles):
    ax.set_title(title, size=10)
plt.show()


# %% encoder
def encode(images: np.ndarray) -> torch.Tensor:
    """Turn images (n, 32, 32, 3) into vectors (n, 189) of length 1."""
    x = torch.as_tensor(images)
    bell = torch.exp(-(torch.linspace(-3, 3, 32) ** 2))
    focus = torch.outer(bell, bell)  # the middle of the picture counts most
    levels = (1 - (4 * x.flatten(1, 2)[..., None] - torch.arange(5)).abs()).relu()
    r, g, b = levels.unbind(2)  # five levels each, so 125 colours
    colours = (r[..., None] * g[..., None, :]).flatten(2).mT @ (b * focus.view(-1, 1))
    dy, dx = torch.gradient(x.mean(dim=3), dim=(1, 2))
    angle = torch.atan2(dy, dx)[:, None] - torch.arange(8)[:, None, None] * np.pi / 8
    aligned = angle.cos().square().square().square().square()
    edges = (focus * torch.hypot(dy, dx))[:, None] * aligned
    edges = F.adaptive_avg_pool2d(edges, (4, 2))  # eight directions in eight areas
    parts = [F.normalize(part.flatten(1).sqrt()) for part in (colours, edges)]
    return F.normalize(torch.cat(parts, dim=1))


# %% baseline
def fit(train: np.ndarray) -> Callable:
    """Learn from the training restrooms. Return a function that matches queries."""

    def match(queries: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        similarity = encode(queries) @ encode(gallery).T
        return similarity.topk(2).indices[:, 1].numpy()

    return match


# %% metric
def metric(guess: np.ndarray, truth: np.ndarray) -> float:
    return float(np.mean(guess == truth))


# %% scorer
from collections.abc import Callable

import numpy as np


def score(fit: Callable, data: tuple, metric: Callable) -> float:
    train, tests = data
    match, results = fit(train), []
    for queries, gallery, truth, _ in tests:
        guess, n = np.asarray(match(queries, gallery)), len(gallery)
        assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
        assert np.isin(guess, range(n)).all(), f"positions must be from 0 to {n - 1}"
        results.append(metric(guess, truth))
    return float(np.mean(results))


# %% submission
def write_submission(fit: Callable, data: tuple) -> None:
    """Our first two test sets stand for A and B."""
    train, tests = data
    match = fit(train)
    names = ["submission_a.npy", "submission_b.npy"]
    with ZipFile("submission.zip", "w") as archive:
        for name, (queries, gallery, *_) in zip(names, tests):
            np.save(name, np.asarray(match(queries, gallery)) + 1)  # files count from 1
            archive.write(name)
    with ZipFile("submission.zip") as archive:
        for name in names:
            saved = np.load(archive.open(name))
            assert saved.shape == (30,), f"{name} has shape {saved.shape}, not (30,)"
            assert np.isin(saved, range(1, 61)).all(), "numbers must be from 1 to 60"


# %% by_hand
hand_score = metric(guess=np.array([5, 2, 7, 1]), truth=np.array([5, 2, 7, 0]))


# %% measure
def encode_train(train: np.ndarray) -> tuple[torch.Tensor, ...]:
    """Return the vectors of the crops and the originals, each (restroom, 2, 189)."""
    return encode(train.reshape(-1, 32, 32, 3)).view(len(train), 2, 2, -1).unbind(2)


runs = [data, make_data(3 * SEED + 1), make_data(3 * SEED + 2)]
vectors = [encode_train(photos) for photos, _ in runs]
tests = [[(encode(q), encode(g), *rest) for q, g, *rest in sets] for _, sets in runs]
scores, mean = pd.DataFrame(), pd.Series(dtype=float)


def measure(name: str, rule: Callable, models: list, own: bool = False) -> None:
    """Record how often a rule finds the partner (or the source photo) in each run.

    A model turns the vectors of a test set into the rule's tables of similarities.
    """
    scores[name] = [
        np.mean([metric(rule(*model(q, g)), truths[own]) for q, g, *truths in sets])
        for model, sets in zip(models, tests)
    ]
    mean[name] = scores[name].mean()


def nearest(A: np.ndarray, *_: np.ndarray) -> np.ndarray:
    return A.argmax(axis=1)


frozen = [lambda q, g: ((q @ g.T).numpy(), (g @ g.T).numpy())] * 3
measure("own, frozen", nearest, frozen, own=True)
measure("nearest", nearest, frozen)
measure("second nearest", lambda A, _: np.argsort(-A, kind="stable")[:, 1], frozen)
assert abs(score(fit, data, metric) - scores["second nearest"][0]) < 0.005

# %% loss_by_hand
TEMPERATURE = 0.07
SIMILARITIES = (0.9, 0.8)
right, wrong = np.exp(np.array(SIMILARITIES) / TEMPERATURE)
chance = right / (right + wrong)

# %% neighbours_plot
crops = train[:30, 0, 0]
originals = train[:30, :, 1].reshape(-1, 32, 32, 3)
top = (encode(crops) @ encode(originals).T).topk(4).indices.numpy()
own_first = top[:, 0] == 2 * np.arange(30)
partner_second = top[:, 1] == 2 * np.arange(30) + 1
shown = [np.argmax(own_first & partner_second), np.argmax(own_first & ~partner_second)]
fig, axes = plt.subplots(2, 5, figsize=(6.4, 3.2))
for row, i in zip(axes, shown):
    titles = [{2 * i: "source", 2 * i + 1: "partner"}.get(j, "other") for j in top[i]]
    images = [crops[i], *originals[top[i]]]
    for ax, image, title in zip(row, images, ["query", *titles]):
        ax.imshow(image)
        ax.set_title(title, size=10, weight="bold" if title == "partner" else "normal")
        ax.axis("off")
plt.show()

# %% learn
TEMPERATURE = 0.07


def contrastive_loss(
    a: torch.Tensor, b: torch.Tensor, ignore: torch.Tensor | None = None
) -> torch.Tensor:
    """Row i of a belongs with row i of b. All the rows have length 1."""
    logits, labels = a @ b.T / TEMPERATURE, torch.arange(len(a))
    if ignore is not None:  # these pairs are neither right nor wrong
        logits = logits.masked_fill(ignore, -torch.inf)
    return (F.cross_entropy(logits, labels) + F.cross_entropy(logits.T, labels)) / 2


def learn(
    a: torch.Tensor, b: torch.Tensor, ignore: torch.Tensor | None = None
) -> Callable:
    """Learn from the pairs (a[i], b[i]). Return a function for similarities."""
    W = torch.eye(a.shape[1], requires_grad=True)  # start from the frozen encoder
    optimiser = torch.optim.Adam([W], lr=0.003)
    for _ in range(60):
        optimiser.zero_grad()
        contrastive_loss(F.normalize(a @ W), F.normalize(b @ W), ignore).backward()
        optimiser.step()
    W = W.detach()
    return lambda x, y: (F.normalize(x @ W) @ F.normalize(y @ W).T).numpy()


# %% direct
def learn_direct(crops: torch.Tensor, originals: torch.Tensor) -> Callable:
    partners = originals.flip(1)  # swap male and female
    similar = learn(crops.flatten(0, 1), partners.flatten(0, 1))
    return lambda q, g: [similar(q, g)]


direct = [learn_direct(*v) for v in vectors]
measure("one trained step", nearest, direct)
measure("own, direct", nearest, direct, own=True)


# %% skip
def learn_skip(crops: torch.Tensor, originals: torch.Tensor) -> Callable:
    first = learn(crops.flatten(0, 1), originals.flatten(0, 1))
    number = torch.arange(2 * len(crops)).view(-1, 2)
    own = number.view(-1, 1) == number.flip(1).flatten()  # True at (crop, source photo)
    similar = learn(crops.flatten(0, 1), originals.flip(1).flatten(0, 1), ignore=own)
    return lambda q, g: (first(q, g), similar(q, g))


def skip_own(A: np.ndarray, D: np.ndarray) -> np.ndarray:
    """Both compare queries with the gallery: A finds source photos, D partners."""
    D = D.copy()
    D[np.arange(len(D)), A.argmax(axis=1)] = -np.inf
    return D.argmax(axis=1)


skipping = [learn_skip(*v) for v in vectors]
measure("own, trained", nearest, skipping, own=True)
measure("one step, skipping", skip_own, skipping)

# %% old_loss
old_loss = [
    lambda q, g, new=new, old=old: (new(q, g)[0], old(q, g)[0])
    for new, old in zip(skipping, direct)
]
measure("skipping, old loss", skip_own, old_loss)


# %% pairs
def learn_steps(crops: torch.Tensor, originals: torch.Tensor) -> Callable:
    first = learn(crops.flatten(0, 1), originals.flatten(0, 1))
    second = learn(originals[:, 0], originals[:, 1])
    return lambda q, g: (first(q, g), second(g, g))


trained = [learn_steps(*v) for v in vectors]
q, g = tests[0][0][:2]
assert np.allclose(trained[0](q, g)[0], skipping[0](q, g)[0])  # the same first matrix

# %% small_table
TABLE = np.array([[0.9, 0.8], [0.9, 0.1]])
best = max(permutations(range(2)), key=lambda order: TABLE[[0, 1], order].sum())
assert list(best) == list(linear_sum_assignment(TABLE, maximize=True)[1])


# %% two_steps
def two_steps(A: np.ndarray, B: np.ndarray, forbid: str = "") -> np.ndarray:
    """A compares the queries with the gallery, and B the gallery with itself."""
    own, answers = A.argmax(axis=1), []
    for j in own:
        row = B[j].copy()
        row[j] = -np.inf  # a photo is not its own partner
        if forbid:
            row[answers if forbid == "answers" else own] = -np.inf
        answers.append(row.argmax())
    return np.array(answers)


measure("two frozen steps", two_steps, frozen)
measure("two trained steps", two_steps, trained)
measure("no answer twice", partial(two_steps, forbid="answers"), trained)
measure("no source photos", partial(two_steps, forbid="own"), trained)


# %% assign
def assign(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    own = linear_sum_assignment(A, maximize=True)[1]
    rest = np.setdiff1d(np.arange(len(B)), own)
    return rest[linear_sum_assignment(B[own][:, rest], maximize=True)[1]]


measure("two steps, assignment", assign, trained)
measure("frozen assignment", assign, frozen)


# %% assign_direct
def assign_direct(A: np.ndarray, D: np.ndarray) -> np.ndarray:
    own = linear_sum_assignment(A, maximize=True)[1]
    rest = np.setdiff1d(np.arange(A.shape[1]), own)
    return rest[linear_sum_assignment(D[:, rest], maximize=True)[1]]


measure("one step, assignment", assign_direct, skipping)


# %% noisy
def noisy(model: Callable, step: int) -> Callable:
    """Add random errors to the similarities of the first step (0) or the second (1)."""
    rng = np.random.default_rng(SEED)

    def tables(q: torch.Tensor, g: torch.Tensor) -> list[np.ndarray]:
        both = list(model(q, g))
        both[step] = both[step] + rng.normal(0, 0.25, both[step].shape)
        return both

    return tables


for step, place in enumerate(["first", "second"]):
    for name, rule in [("separately", two_steps), ("assignment", assign)]:
        measure(f"noisy {place}, {name}", rule, [noisy(m, step) for m in trained])


# %% solution
def fit_best(train: np.ndarray) -> Callable:
    tables = learn_steps(*encode_train(train))
    return lambda queries, gallery: assign(*tables(encode(queries), encode(gallery)))


# %% ladder_plot
assert abs(score(fit_best, data, metric) - scores["two steps, assignment"][0]) < 0.005
names = [
    name for name in scores if not name.startswith(("own", "frozen", "skip", "noisy"))
]
rungs = [
    "second nearest",
    "two frozen steps",
    "two trained steps",
    "two steps, assignment",
]
ladder = scores.loc[0, rungs].to_dict()
fig, ax = plt.subplots(figsize=(6.4, 4.2))
poor = ["nearest", "one trained step", "no answer twice"]
colours = ["gray" if name in poor else "C0" for name in names]
ax.barh(names, mean[names], color=colours, alpha=0.6)
ax.plot(scores[names].T, names, "k|")
ax.invert_yaxis()
ax.set(xlabel="test score on the stand-in", xlim=(0, 1))
plt.show()

# %% luck
RIGHT = 0.85
draws = np.random.default_rng(SEED).binomial(30, RIGHT, 100_000) / 30
spread = np.sqrt(RIGHT * (1 - RIGHT) / 30)
assert abs(draws.std() - spread) < 0.001

# %% flat_loss
same = F.normalize(torch.ones(32, 5))
flat_loss = contrastive_loss(same, same).item()
assert np.isclose(flat_loss, np.log(32))

# %% check_loss
b = torch.tensor([SIMILARITIES, SIMILARITIES[::-1]], dtype=torch.float64)
assert np.isclose(contrastive_loss(torch.eye(2).double(), b), -np.log(chance))
