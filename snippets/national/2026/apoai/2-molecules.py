# %% setup
from collections.abc import Callable
from zipfile import ZipFile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pooch
from scipy.optimize import least_squares
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold

SEED = 0

# %% molecules
URL = (
    "https://raw.githubusercontent.com/scvcoder/ioai-colab/"
    "c33bb17d3f56c6fb274c6b923ae7ae67b4919869/"
    "data/2026-contest-molecular-energy-dipole/data.zip"
)
HASH = "sha256:23a373ac7f5d88b79dc2753f85f8a05d32e4b848d19ea4bf597eaec2dcf9c509"
Molecule = tuple[list[str], np.ndarray]  # the elements, and positions (atoms, 3)


def parse(text: bytes) -> Molecule:
    rows = [line.split() for line in text.decode().strip().splitlines()[2:]]
    return [row[0] for row in rows], np.array([row[1:4] for row in rows], dtype=float)


with ZipFile(pooch.retrieve(URL, known_hash=HASH)) as archive:
    table = pd.read_csv(archive.open("train/training_ref.csv"), index_col=0)
    files = [archive.read(f"train/molecule_{i}/coordinate.xyz") for i in table.index]
labelled, targets = [parse(file) for file in files], table.to_numpy()
train, Y = labelled[:120], targets[:120]
data = train, Y, labelled[120:], targets[120:]  # the last two are for the scorer


# %% metric
def errors(truth: np.ndarray, guess: np.ndarray) -> tuple[float, float]:
    """Return the energy's mean relative error and the dipole's mean absolute error."""
    energy, dipole = np.abs(guess - truth).T
    return np.mean(energy / np.abs(truth[:, 0])), np.mean(dipole)


def points(truth: np.ndarray, guess: np.ndarray) -> float:
    mre, mae = errors(truth, guess)
    return float(max(0, 1 - 10 * mre) + max(0, 1 - mae / 2)) / 2


# %% baseline
def predict(train: list, Y: np.ndarray, test: list) -> np.ndarray:
    """Return the energy and the dipole of each test molecule, with shape (n, 2)."""
    return np.tile(Y.mean(axis=0), (len(test), 1))


# %% scorer
from collections.abc import Callable
from copy import deepcopy

import numpy as np


def score(predict: Callable[..., np.ndarray], data: tuple, points: Callable) -> float:
    train, Y, test, truth = deepcopy(data)
    guess = np.asarray(predict(train, Y, test), dtype=float)
    assert guess.shape == truth.shape, f"expected {truth.shape}, got {guess.shape}"
    assert np.isfinite(guess).all(), "a prediction is NaN or infinite"
    return points(truth, guess)


# %% submission
def write_submission(predict: Callable, data: tuple, table: pd.DataFrame) -> None:
    train, Y, test, _ = data
    rows = pd.DataFrame(predict(train, Y, test), table.index[120:], table.columns)
    rows.to_csv("submission.csv")
    saved = pd.read_csv("submission.csv")
    assert list(saved) == ["molecule #", "energy", "dipole moment"], "wrong columns"
    assert np.isfinite(saved.to_numpy()).all(), "a prediction is NaN or infinite"


# %% data_plot
fig, axes = plt.subplots(1, 2, figsize=(7, 2.8))
for ax, values, name in zip(axes, Y.T, ["energy", "dipole"], strict=True):
    ax.hist(values, bins=20)
    ax.set(xlabel=name, ylabel="training molecules")
plt.show()


# %% energy
def counts(molecules: list[Molecule]) -> np.ndarray:
    return np.array([[atoms.count(e) for e in "HCNOF"] for atoms, _ in molecules])


def atom_energies(train: list[Molecule], energy: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(counts(train), energy)[0]


# %% bonds
RADIUS = {"H": 0.31, "C": 0.76, "N": 0.71, "O": 0.66, "F": 0.57}


def bonds(molecule: Molecule) -> np.ndarray:
    """Return a matrix that is True where two atoms are bonded."""
    atoms, xyz = molecule
    r, distance = np.array([RADIUS[atom] for atom in atoms]), cdist(xyz, xyz)
    return (distance > 0) & (distance < 1.25 * (r[:, None] + r))


# %% arrows
ELECTRONEGATIVITY = {"H": 2.20, "C": 2.55, "N": 3.04, "O": 3.44, "F": 3.98}
KINDS = [(element, n) for element in "HCNOF" for n in (1, 2, 3, 4)]


def arrows(molecule: Molecule, by_neighbours: bool) -> np.ndarray:
    """For each kind of atom, add up the unit vectors along its bonds."""
    (atoms, xyz), bonded = molecule, bonds(molecule)
    V = np.zeros((3, len(KINDS)))
    for i, j in np.argwhere(bonded):
        n = min(bonded[i].sum(), 4) if by_neighbours else 1
        step = xyz[j] - xyz[i]
        V[:, KINDS.index((atoms[i], n))] += step / np.linalg.norm(step)
    return V


# %% final
def final(
    train: list, Y: np.ndarray, test: list, by_neighbours: bool = True
) -> np.ndarray:
    V, V_test = (np.array([arrows(m, by_neighbours) for m in s]) for s in (train, test))
    start = np.array([ELECTRONEGATIVITY[element] for element, _ in KINDS])

    def residuals(w: np.ndarray) -> np.ndarray:
        return np.r_[np.linalg.norm(V @ w, axis=1) - Y[:, 1], 0.3 * (w - start)]

    w = least_squares(residuals, start, loss="soft_l1", f_scale=0.3).x
    energy = counts(test) @ atom_energies(train, Y[:, 0])
    return np.c_[energy, np.linalg.norm(V_test @ w, axis=1)]


# %% ladder
def forest(train: list, Y: np.ndarray, test: list) -> np.ndarray:
    model = RandomForestRegressor(50, random_state=SEED)
    return np.transpose(
        [model.fit(counts(train), y).predict(counts(test)) for y in Y.T]
    )


methods = {
    "the means": predict,
    "forest on counts": forest,
    "arrows by element": lambda *given: final(*given, by_neighbours=False),
    "arrows by neighbours": final,
}
fold_mae = {name: [] for name in methods}
for a, b in KFold(4).split(Y):
    for name, method in methods.items():
        guess = method([train[i] for i in a], Y[a], [train[i] for i in b])
        fold_mae[name].append(errors(Y[b], guess)[1])
guesses = {name: method(*data[:3]) for name, method in methods.items()}
mre, mae = ({n: errors(data[3], g)[k] for n, g in guesses.items()} for k in (0, 1))
ladder = {name: score(method, data, points) for name, method in methods.items()}

# %% checks
rng = np.random.default_rng(SEED)
moved = []
for atoms, xyz in data[2]:
    order = rng.permutation(len(atoms))
    turned = Rotation.from_rotvec(rng.normal(size=3)).apply(xyz) + rng.normal(size=3)
    moved.append(([atoms[i] for i in order], turned[order]))
change = np.abs(final(train, Y, moved) - guesses["arrows by neighbours"]).max()
per_atom = atom_energies(train, Y[:, 0])
five_bonds = sum(np.sum(bonds(m).sum(axis=1) > 4) for m in train)

# %% dipole_plot
fig, axes = plt.subplots(1, 2, figsize=(7, 3.4), sharex=True, sharey=True)
for ax, name in zip(axes, ["forest on counts", "arrows by neighbours"], strict=True):
    ax.axline((0, 0), slope=1, color="gray", linestyle="--")
    ax.scatter(data[3][:, 1], guesses[name][:, 1], s=16)
    ax.set(title=name, xlabel="true dipole")
axes[0].set(ylabel="predicted dipole")
plt.show()

# %% drills
half = np.radians(120) / 2
bent = np.linalg.norm(
    np.add([np.cos(half), np.sin(half)], [np.cos(half), -np.sin(half)])
)
unseen = arrows(train[0], by_neighbours=True) @ np.ones(len(KINDS))
