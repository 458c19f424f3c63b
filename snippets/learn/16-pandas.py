# %% setup
import numpy as np
import pandas as pd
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

# %% small
few = pd.DataFrame(
    {
        "species": ["setosa", "setosa", "virginica", "virginica"],
        "length": [14, 16, 60, 50],
        "width": [2, 4, 25, 15],
    }
)
print(few)

# %% look
print(flowers.shape)
print(flowers.head(3))

# %% column
print(few["length"])
print(few["length"].mean())

# %% new_column
few["ratio"] = few["length"] / few["width"]
print(few.round(1))

# %% draw_shape
n, d = int(rng.integers(10, 99)), int(rng.integers(3, 9))
table = pd.DataFrame(np.ones((n, d))).rename(columns={0: "length", 1: "width"})

# %% draw_columns
table = flowers.iloc[rng.choice(len(flowers), 3, replace=False)]
L, W = table["length"].tolist(), table["width"].tolist()
gaps = [a - b for a, b in zip(L, W)]

# %% mask
is_long = few["length"] > 15
print(is_long.tolist())
print(few[is_long].round(1))

# %% both
chosen = few[(few["length"] > 15) & (few["width"] < 20)]
print(chosen["length"].tolist())

# %% sorting
ranked = few.sort_values("length", ascending=False)
print(ranked[["length", "width"]])
print(ranked["length"].iloc[0], ranked["length"].loc[0])

# %% draw_filter
table = flowers.drop_duplicates("length").sample(4, random_state=rng)
L, W = table["length"].tolist(), table["width"].tolist()
limit = sorted(L)[1]
kept = [b for a, b in zip(L, W) if a > limit]

# %% draw_labels
L = rng.choice(flowers["length"].unique(), 4, replace=False).tolist()
table = pd.DataFrame({"length": L})
k = int(rng.integers(0, 4))

# %% groups
print(few.groupby("species")["length"].mean())

# %% real_groups
means = flowers.groupby("species")["length"].mean()
print(means.round(1))

# %% counts
print(flowers["species"].value_counts())

# %% draw_groups
different = flowers.drop_duplicates(["species", "length"])
table = different.groupby("species").sample(2, random_state=rng).iloc[[0, 2, 1, 3]]
L = table["length"].tolist()

# %% gaps
lengths = pd.Series([14, np.nan, 60, 46])
print(lengths.isna().sum(), lengths.mean())
print(lengths.dropna().tolist())
print(lengths.fillna(lengths.mean()).tolist())

# %% draw_gaps
a, b = rng.integers(5, 30, 2) * 2
column = pd.Series([a, np.nan, b, np.nan])


# %% wide_means
def wide_means(table: pd.DataFrame, limit: float) -> pd.Series:
    """Return each species' mean length, among the rows with a width above limit."""
    wide = table[table["width"] > limit]
    return wide.groupby("species")["length"].mean()


# %% check_wide_means
from collections.abc import Callable

import numpy as np
import pandas as pd


def check_wide_means(wide_means: Callable[..., pd.Series]) -> None:
    rows = [("a", 10, 5), ("b", 40, 9), ("a", 20, 6), ("a", 60, 8), ("c", 30, 2)]
    rows += [("b", np.nan, 7), ("a", 25, 7)]
    for limit in (5, 1, 8):
        table = pd.DataFrame(rows, columns=["species", "length", "width"])
        groups: dict[str, list[float]] = {}
        for species, length, width in rows:
            if width > limit and not np.isnan(length):
                groups.setdefault(species, []).append(length)
        found = wide_means(table, limit)
        assert isinstance(found, pd.Series), "Return a Series."
        assert sorted(found.index) == sorted(groups), "The species are not right."
        for species, lengths in groups.items():
            np.testing.assert_allclose(found[species], np.mean(lengths))
