# %% setup
from fractions import Fraction
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

rng = np.random.default_rng(0)


def window_sums(x: np.ndarray, size: int, stride: int = 1) -> np.ndarray:
    """Slide a window along the first axis, with no padding."""
    return sliding_window_view(x, size, axis=0)[::stride].sum(axis=-1)


def painted(box: tuple) -> np.ndarray:
    canvas = np.zeros((24, 24), dtype=bool)
    canvas[box[0] : box[2], box[1] : box[3]] = True
    return canvas


def iou(a: np.ndarray, b: np.ndarray) -> float:
    return (a & b).sum() / (a | b).sum()


# %% patches
p = int(rng.choice([4, 8, 10, 16]))
rows, columns = rng.integers(3, 9, 2).tolist()
windows = sliding_window_view(np.zeros((rows * p, columns * p, 3)), (p, p, 3))
flat = np.array([patch.ravel() for row in windows[::p, ::p] for patch in row])
sequence = np.vstack([flat[:1], flat])  # one more row for the class token

# %% dilated
d = sorted(rng.choice([1, 2, 2, 3, 4, 4, 6], 3, replace=False).tolist())
reach = [[0]]  # the distances from the centre that are reached, after each layer
for gap in reversed(d):
    reach.append(sorted({abs(r + step) for r in reach[-1] for step in (-gap, 0, gap)}))
span, used = 2 * sum(d) + 1, 2 * len(reach[-1]) - 1
lists = [", ".join(map(str, distances)) for distances in reach]
combined = np.ones(1)  # the single filter that does the work of all three
for gap in d:
    combined = np.convolve(combined, np.arange(2 * gap + 1) % gap == 0)

# %% overlap
corner = rng.integers(2, 5, 2)
other = corner + rng.choice([-2, -1, 1, 2], 2)
a, b = ((*start, *(start + rng.integers(4, 8, 2))) for start in (corner, other))
low, high = np.maximum(a[:2], b[:2]), np.minimum(a[2:], b[2:])
area_a, area_b = ((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b))
both = np.prod(high - low)
union = area_a + area_b - both
in_a, in_b = painted(a), painted(b)

# %% suppression
kept = []
while len(kept) != 3:
    left = np.cumsum(rng.choice([1, 2, 2, 3, 4], 5))
    score = rng.choice(range(50, 100, 5), 5, replace=False)
    kept, story = [], []
    for i in np.argsort(-score).tolist():
        if close := [j for j in kept if abs(left[i] - left[j]) <= 2]:
            story.append(f"Box {i + 1} is dropped: it is too near box {close[0] + 1}.")
        else:
            story.append(f"Box {i + 1} is kept.")
            kept.append(i)
masks = [painted((x - left[0], 0, x - left[0] + 6, 3)) for x in left]
overlaps = np.array([[iou(a, b) for b in masks] for a in masks])
remaining, by_table = score.copy(), []
while remaining.any():
    by_table.append(remaining.argmax() + 1)
    remaining[overlaps[remaining.argmax()] > 2 / 5] = 0

# %% precision
objects = int(rng.integers(4, 7))
places = sorted(rng.choice(range(1, 7), 3, replace=False).tolist())
hits = np.isin(range(1, 7), places)
precisions = [Fraction(found, place) for found, place in enumerate(places, 1)]
precision, recall = hits.cumsum() / np.arange(1, 7), hits.cumsum() / objects

# %% dice
both, missed, extra = rng.integers([4, 1, 1], [16, 9, 9]).tolist()
true, marked = both + missed, both + extra
truth, guess = np.arange(100) < true, np.isin(range(100), range(missed, true + extra))
right = int((truth == guess).sum())

# %% u_net
k, width = int(rng.choice([3, 5])), 2 * int(rng.integers(22, 46))
loss = 2 * (k - 1)
saved = width - loss
up = 2 * (saved // 2 - loss)


def block(x: np.ndarray) -> np.ndarray:
    return window_sums(window_sums(x, k), k)


skip = block(np.ones(width))
upsampled = block(window_sums(skip, 2, 2)).repeat(2)
margin = next(c for c in range(1, width) if len(skip[c:-c]) == len(upsampled))
output = block(skip[margin:-margin] + upsampled)

# %% messages
NAMES = "ABCDE"
near, A = [], np.zeros((5, 5))
while len(near) not in (2, 3) or not A.any(axis=1).all():
    chosen = sorted(rng.choice(10, 6, replace=False))
    edges = [list(combinations(NAMES, 2))[j] for j in chosen]
    i = int(rng.integers(5))
    node = NAMES[i]
    near = [b if a == node else a for a, b in edges if node in (a, b)]
    A = np.array([[(a, b) in edges or (b, a) in edges for b in NAMES] for a in NAMES])
h, own = rng.choice(range(1, 10), 5, replace=False), int(rng.integers(2, 4))
values = [h[NAMES.index(name)] for name in near]
mean = Fraction(sum(values), len(near))

# %% convolution
roots = np.array([2, *rng.permutation([2, 3, 4])])
degrees = roots**2 - 1
h = np.array([2 * rng.integers(1, 5), *rng.integers(1, 10, 3)])
terms = [Fraction(value, 2 * root) for value, root in zip(h, roots)]
# A whole graph: each further node hangs on one of Q, R and S.
parents = np.concatenate([[0, 0, 0], np.repeat([1, 2, 3], degrees[1:] - 1)])
looped = np.eye(len(parents) + 1)
for child, parent in enumerate(parents, 1):
    looped[child, parent] = looped[parent, child] = 1
scale = np.diag(looped.sum(axis=1) ** -0.5)
features = np.concatenate([h, np.ones(len(looped) - 4)])
