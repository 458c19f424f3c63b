# %% setup
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.datasets import load_iris

SEED = 0
rng = np.random.default_rng(SEED)

iris = load_iris()
flowers = pd.DataFrame(
    {
        "species": iris.target_names[iris.target],
        "length": (10 * iris.data[:, 2]).round().astype(int),  # from cm to whole mm
        "width": (10 * iris.data[:, 3]).round().astype(int),
    }
)

# %% bar_plot
means = flowers.groupby("species")["length"].mean()

fig, ax = plt.subplots(figsize=(4.2, 3))
ax.bar(means.index, means)
ax.set(xlabel="species", ylabel="mean petal length (mm)")
plt.show()

# %% draw_bars
start, unit = int(rng.integers(2, 9)) * 10, int(rng.choice([1, 2]))
times = int(rng.integers(2, 10))
low, high = start + unit, start + unit * times

# %% draw_names
ana, bo, cai = *rng.integers(2, 15, 2), rng.integers(15, 30)

# %% histogram_plot
edges = [10, 20, 30, 40, 50, 60, 70]

fig, ax = plt.subplots(figsize=(4.2, 3))
ax.hist(flowers["length"], bins=edges, edgecolor="w")
ax.set(xlabel="petal length (mm)", ylabel="number of flowers")
plt.show()

# %% bin_counts
counts = np.histogram(flowers["length"], edges)[0]
print(counts)

# %% draw_bins
heights = rng.choice(np.arange(2, 20), 4, replace=False).tolist()
sample = np.repeat([15, 25, 35, 45], heights)

# %% scatter_plot
fig, ax = plt.subplots(figsize=(4.2, 3))
ax.scatter(flowers["length"], flowers["width"])
ax.set(xlabel="petal length (mm)", ylabel="petal width (mm)")
plt.show()

# %% species_plot
fig, ax = plt.subplots(figsize=(4.2, 3.4))
sns.scatterplot(flowers, x="length", y="width", hue="species", style="species", ax=ax)
ax.set(xlabel="petal length (mm)", ylabel="petal width (mm)")
plt.show()

# %% rule
by_width = np.where(flowers["width"] < 18, "versicolor", "virginica")
guesses = np.where(flowers["length"] < 25, "setosa", by_width)
print((guesses == flowers["species"]).sum())

# %% line_plot
x = np.linspace(-2, 2, 5)

fig, ax = plt.subplots(figsize=(4.2, 3))
ax.plot(x, x**2, marker="o", label="5 points")
x = np.linspace(-2, 2, 100)
ax.plot(x, x**2, linestyle="--", label="100 points")
ax.set(xlabel="x", ylabel="x squared")
ax.legend()
plt.show()

# %% draw_spacing
first, gap, n = int(rng.integers(1, 9)), int(rng.integers(2, 12)), rng.choice([5, 6])
last = first + gap * (n - 1)

# %% draw_between
middle, half = int(rng.integers(3, 9)), int(rng.integers(1, 4))
left, right = middle - half, middle + half

# %% draw_species


def draw_species(table: pd.DataFrame, name: str, ax: plt.Axes) -> None:
    """Draw the petals of one species on ax, with length across and width up."""
    rows = table[table["species"] == name]
    ax.scatter(rows["length"], rows["width"])
    ax.set(xlabel="petal length (mm)", ylabel="petal width (mm)")


# %% check_draw_species
from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure


def check_draw_species(draw_species: Callable[..., None]) -> None:
    rows = [("a", 14, 2), ("b", 47, 14), ("a", 16, 4), ("c", 60, 25), ("b", 45, 15)]
    for name in "abc":
        ax = Figure().subplots()
        draw_species(
            pd.DataFrame(rows, columns=["species", "length", "width"]), name, ax
        )
        drawn = [p for dots in ax.collections for p in np.array(dots.get_offsets())]
        expected = [row[1:] for row in rows if row[0] == name]
        assert sorted(map(tuple, drawn)) == sorted(expected), "The points are wrong."
        assert "length" in ax.get_xlabel().lower(), "Label the x-axis."
        assert "width" in ax.get_ylabel().lower(), "Label the y-axis."
