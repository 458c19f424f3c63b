# %% setup
from collections.abc import Callable
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import torch
from scipy.interpolate import CubicSpline
from scipy.optimize import minimize
from torch import nn

SEED = 0


# %% data
AXIS = np.linspace(-1, 1, 64)
GRID = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)  # (4096, 2)
RADII = 0.02 * np.arange(1, 101)
NOISE = 0.02


def random_law(rng: np.random.Generator) -> Callable:
    A = 10 ** rng.uniform(1, 3)
    p, length, omega = rng.uniform([0.5, 0.2, 3], [2.5, 1, 12])
    return [
        lambda r: A / (r + 0.05) ** p,
        lambda r: A * np.exp(-r / length),
        lambda r: A * np.exp(-(r**2) / (2 * length**2)),
        lambda r: A * (1 + 0.5 * np.sin(omega * r)) / (r + 0.1),
    ][rng.integers(4)]


def make_samples(n: int, seed: int, noise: float = NOISE) -> tuple:
    """Return fields (n, 64, 64, 2) and targets (n, 102)."""
    rng = np.random.default_rng(seed)
    fields, targets = np.empty((n, 4096, 2)), np.empty((n, 102))
    for i in range(n):
        source, f = rng.uniform(-0.8, 0.8, 2), random_law(rng)
        offset = GRID - source
        r = np.hypot(*offset.T)[:, None]
        fields[i] = f(r) * (offset / r + noise * rng.normal(size=(4096, 2)))
        targets[i] = np.r_[source, f(RADII)]
    return fields.reshape(n, 64, 64, 2), targets


train_fields, train_targets = make_samples(800, seed=10 * SEED + 1)
valid_fields, valid_targets = make_samples(100, seed=10 * SEED + 2)


# %% training_plot
fig, axes = plt.subplots(2, 2, figsize=(6, 5.4))
for i, (left, right) in enumerate(axes):
    left.imshow(train_fields[i, :, :, 0], origin="lower", extent=(-1, 1, -1, 1))
    left.set(title="first component of F", xlabel="x", ylabel="y")
    right.plot(RADII, train_targets[i, 2:])
    right.set(title="its law", xlabel="r", ylabel="f(r)")
plt.show()


# %% metric
def two_terms(guess: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Return the mean source term and the mean field term. The score is their sum."""
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    source = np.abs(guess - truth)[:, :2].sum(axis=1)
    field = np.sqrt(np.mean((guess - truth)[:, 2:] ** 2, axis=1))
    source = np.where(np.isfinite(source), source, 10)
    field = np.where(np.isfinite(field), field, 1e7 / 3)
    return np.array([1e3 * source.mean(), 3e-3 * field.mean()])


# %% scorer
from collections.abc import Callable

import numpy as np


def score(predict: Callable, make_samples: Callable, two_terms: Callable) -> float:
    fields, targets = make_samples(300, seed=3)
    guess = np.asarray(predict(fields))
    assert np.isfinite(guess).all(), "a prediction is NaN or infinite"
    return float(two_terms(guess, targets).sum())


# %% baseline
def as_images(fields: np.ndarray) -> torch.Tensor:
    squashed = torch.asinh(torch.tensor(fields, dtype=torch.float32)) / 5
    return squashed.permute(0, 3, 1, 2)


torch.manual_seed(SEED)
cnn = nn.Sequential(
    nn.Conv2d(2, 8, 4, stride=4),
    nn.ReLU(),
    nn.Conv2d(8, 16, 2, stride=2),
    nn.ReLU(),
    nn.Flatten(),
    nn.Linear(16 * 8 * 8, 128),
    nn.ReLU(),
    nn.Linear(128, 102),
)
units = np.r_[1, 1, train_targets[:, 2:].std(axis=0)]  # so that outputs are near 1
images = as_images(train_fields)
wanted = torch.tensor(train_targets / units, dtype=torch.float32)
optimiser = torch.optim.Adam(cnn.parameters())
schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=400)
for rows in torch.randint(len(images), (400, 32)):
    error = (cnn(images[rows]) - wanted[rows]).abs()
    optimiser.zero_grad()
    (error[:, :2].mean() + 0.1 * error[:, 2:].mean()).backward()
    optimiser.step()
    schedule.step()


def baseline(fields: np.ndarray) -> np.ndarray:
    return cnn(as_images(fields)).detach().numpy() * units


# %% field_plot
F, truth = valid_fields[0].reshape(-1, 2), valid_targets[0]
shown = np.arange(4096).reshape(64, 64)[2::5, 2::5].ravel()
arrows = F / np.hypot(*F.T)[:, None]
fig, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3.5))
left.quiver(*GRID[shown].T, *arrows[shown].T, color="gray")
for i in shown[[14, 23, 84, 150]]:
    left.axline(GRID[i], GRID[i] + arrows[i], color="C1", linewidth=1)
left.plot(*truth[:2], "k*", markersize=10)
left.set(xlabel="$x$", ylabel="$y$", aspect="equal", xlim=(-1, 1), ylim=(-1, 1))
left.set_title("Directions")
r = np.hypot(*(GRID - truth[:2]).T)
right.semilogy(r, np.hypot(*F.T), ".", ms=2, rasterized=True, label="measured")
right.semilogy(RADII, truth[2:], "k", linewidth=1, label="true law")
right.set(xlabel="distance from the source", ylabel="length", title="Lengths")
right.legend(markerscale=4)
plt.show()


# %% crossing
def normals(F: np.ndarray) -> np.ndarray:
    """Turn each arrow of F, shape (4096, 2), by 90 degrees, and give it length 1."""
    length = np.hypot(*F.T)[:, None] + 1e-300  # a zero arrow stays zero
    return np.column_stack([-F[:, 1], F[:, 0]]) / length


def crossing(F: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Return the point with the least weighted squared distance to all the lines."""
    N = normals(F)
    b = np.sum(N * GRID, axis=1)
    return np.linalg.solve((N.T * w) @ N, (N.T * w) @ b)


def equal_lines(F: np.ndarray) -> np.ndarray:
    return crossing(F, np.ones(len(F)))


# %% two_arrows
def meet(points: list, arrows: list) -> np.ndarray:
    N = normals(np.array(arrows))
    return np.linalg.solve(N, np.sum(N * points, axis=1))


example = meet([(1, 0), (0, 1)], [(3, -1), (-1, 3)])


def total_miss(source: np.ndarray) -> float:
    """Sum the squared distances to the lines, by Pythagoras and with no normals."""
    offset = GRID - source
    return np.sum(offset**2) - np.sum(np.sum(offset * arrows, axis=1) ** 2)


searched = minimize(total_miss, [0, 0], method="Powell").x
crossing_gap = np.abs(searched - equal_lines(F)).max()


# %% weighted_lines
def distances(source: np.ndarray) -> np.ndarray:
    return np.hypot(*(GRID - source).T)


def weighted_lines(F: np.ndarray, trust: np.ndarray | float = 1.0) -> np.ndarray:
    """`trust` is an extra weight for each arrow; we need it only at the end."""
    source = crossing(F, trust * np.ones(len(F)))
    for _ in range(2):
        source = crossing(F, trust / (distances(source) ** 2 + 1e-5))
    return source


# %% rings
def rings(F: np.ndarray, source: np.ndarray) -> np.ndarray:
    """Average the outward part of the arrows in a ring round each radius."""
    r = distances(source)
    outward = np.sum(F * (GRID - source), axis=1) / r
    ring = np.rint(r / 0.02).astype(int)
    count = np.bincount(ring)
    seen = count > 0
    mean_r = np.bincount(ring, r)[seen] / count[seen]
    mean_f = np.bincount(ring, outward)[seen] / count[seen]
    return np.interp(RADII, mean_r, mean_f)


def run(find_source: Callable, find_law: Callable, fields: np.ndarray) -> np.ndarray:
    rows = []
    for F in fields.reshape(len(fields), -1, 2):
        source = find_source(F)
        rows.append(np.r_[source, find_law(F, source)])
    return np.array(rows)


errors = (run(weighted_lines, rings, valid_fields) - valid_targets)[:, 2:] ** 2
first_share = errors[:, :2].sum() / errors.sum()


# %% shapes
def log_misses(F: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Compare the arrows' lengths in a training sample with its true law."""
    r = distances(target[:2])
    use = (r > 0.02) & (r < 2)
    log_law = CubicSpline(np.log(RADII), np.log(target[2:]))
    return np.log(np.hypot(*F[use].T)) - log_law(np.log(r[use]))


known = zip(train_fields[:50].reshape(50, -1, 2), train_targets[:50], strict=True)
sigma = np.concatenate([log_misses(F, target) for F, target in known]).std()


def learn_shapes(k: int) -> CubicSpline:
    """Return a function of ln r with 1 + k columns: the mean log law, and k shapes."""
    logs = np.log(train_targets[:, 2:])
    mean = logs.mean(axis=0)
    _, spread, directions = np.linalg.svd(logs - mean, full_matrices=False)
    scaled = directions[:k].T * spread[:k] / np.sqrt(len(logs))
    return CubicSpline(np.log(RADII), np.column_stack([mean, scaled]))


def fit_law(F: np.ndarray, source: np.ndarray, shapes: CubicSpline) -> np.ndarray:
    """Return (1, c), the amounts of the mean and of each shape."""
    r = distances(source)
    use = (r > 0.01) & (r < 2)
    table = shapes(np.log(r[use]))
    B, z = table[:, 1:], np.log(np.hypot(*F[use].T)) - table[:, 0]
    c = np.linalg.solve(B.T @ B + sigma**2 * np.eye(B.shape[1]), B.T @ z)
    return np.r_[1, c]


def learned_law(F: np.ndarray, source: np.ndarray, shapes: CubicSpline) -> np.ndarray:
    return np.exp(shapes(np.log(RADII)) @ fit_law(F, source, shapes))


# %% choose
field_term = {}
for k in (5, 10, 20, 40):
    law = partial(learned_law, shapes=learn_shapes(k))
    guess = run(weighted_lines, law, valid_fields)
    field_term[k] = two_terms(guess, valid_targets)[1]
shapes = learn_shapes(min(field_term, key=field_term.get))
law = partial(learned_law, shapes=shapes)


# %% law_plot
waves = np.sum(np.diff(valid_targets[:, 2:]) > 0, axis=1) > 0
i = np.argmin(np.where(waves, np.abs(valid_targets[:, :2]).sum(axis=1), np.inf))
F, truth = valid_fields[i].reshape(-1, 2), valid_targets[i]
source = weighted_lines(F)
fig, ax = plt.subplots(figsize=(6.4, 3.4))
ax.axvspan(distances(source).max(), 2, color="gray", alpha=0.2, label="no grid point")
ax.semilogy(RADII, truth[2:], "k", linewidth=1, label="true law")
ax.semilogy(RADII, rings(F, source), "--", color="C1", label="rings")
ax.semilogy(RADII, law(F, source), ".", color="C0", label="learned shapes")
ax.set(xlabel="distance $r$", ylabel="$f(r)$")
ax.legend(loc="upper center")
plt.show()


# %% both_clues
def both_clues(F: np.ndarray) -> np.ndarray:
    source = weighted_lines(F)
    c = fit_law(F, source, shapes)
    log_law = CubicSpline(shapes.x, shapes(shapes.x) @ c)  # ln f as a function of ln r
    r = distances(source)
    outward = (GRID - source) / r[:, None]

    # Directions: the move of the source should bring it onto each line.
    across = normals(F) / r[:, None]
    miss = np.sum(across * (GRID - source), axis=1)

    # Lengths: the move should explain what the law has left over.
    use = (r > 0.02) & (r < 2)
    log_r = np.log(r[use])
    along = -(log_law(log_r, 1) / r[use])[:, None] * outward[use]
    left_over = np.log(np.hypot(*F[use].T)) - log_law(log_r)

    move = np.linalg.lstsq(np.vstack([across, along]), np.r_[miss, left_over])[0]
    return source + move


def predict(fields: np.ndarray) -> np.ndarray:
    return run(both_clues, law, fields)


# %% ladder
RUNGS = {
    "small CNN": baseline,
    "crossing lines": partial(run, equal_lines, rings),
    "weighted lines": partial(run, weighted_lines, rings),
    "learned shapes": partial(run, weighted_lines, law),
    "both clues": predict,
}
valid = {n: two_terms(f(valid_fields), valid_targets).sum() for n, f in RUNGS.items()}
test_fields, test_targets = make_samples(300, seed=10 * SEED + 3)  # as in the scorer
guesses = {name: rung(test_fields) for name, rung in RUNGS.items()}
terms = {name: two_terms(guess, test_targets) for name, guess in guesses.items()}
test = {name: float(pair.sum()) for name, pair in terms.items()}
groups = np.split(np.arange(300), 5)
by_group = {
    name: [two_terms(guess[rows], test_targets[rows]).sum() for rows in groups]
    for name, guess in guesses.items()
}


# %% ladder_plot
fig, ax = plt.subplots(figsize=(6.4, 3.2))
source_terms, field_terms = np.array(list(terms.values())).T
ax.semilogx(source_terms, list(terms), "o-", label="source term")
ax.semilogx(field_terms, list(terms), "s-", label="field term")
ax.invert_yaxis()
ax.set_xlabel("part of the test score (lower is better)")
ax.legend(loc="lower right")
plt.show()


# %% limit
def best_source_term(target: np.ndarray) -> float:
    """Predict the source term of an ideal fit that is told the true law."""
    r = distances(target[:2])
    log_law = CubicSpline(np.log(RADII), np.log(target[2:]))
    outward = (GRID - target[:2]) / r[:, None]
    slope = log_law(np.log(r.clip(0.02, 2)), 1)
    J = np.vstack([normals(outward), slope[:, None] * outward]) / np.r_[r, r][:, None]
    deviation = NOISE * np.sqrt(np.diag(np.linalg.inv(J.T @ J)))
    return 1e3 * np.sqrt(2 / np.pi) * deviation.sum()  # the mean size of a normal error


limit = np.mean([best_source_term(row) for row in test_targets])


# %% other_noise
clean, clean_targets = make_samples(100, seed=10 * SEED + 4, noise=0)
typical = np.sqrt(np.mean(clean**2, axis=(1, 2, 3), keepdims=True))
level = clean + NOISE * typical * np.random.default_rng(SEED).normal(size=clean.shape)


def source_term(find_source: Callable, fields: np.ndarray) -> float:
    found = np.array([find_source(F) for F in fields.reshape(len(fields), -1, 2)])
    return 1e3 * np.abs(found - clean_targets[:, :2]).sum(axis=1).mean()


no_noise = source_term(equal_lines, clean)
wrong_weights = source_term(weighted_lines, level)
right_weights = source_term(lambda F: weighted_lines(F, np.sum(F**2, axis=1)), level)


# %% slips
best = guesses["both clues"]
swapped = two_terms(np.c_[best[:, 1::-1], best[:, 2:]], test_targets)[0]
centres = two_terms(np.c_[best[:, :2] * 63 / 64, best[:, 2:]], test_targets)[0]
