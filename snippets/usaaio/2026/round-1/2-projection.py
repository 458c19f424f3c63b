# %% setup
from math import gcd

import matplotlib.pyplot as plt
import numpy as np
import sympy as sp

SEED = 0

# %% unit_vector
v = sp.Matrix([1, -2, 3])
e = v / v.norm()  # SymPy keeps the square root exact
print(list(e), e.norm())

# %% unit_search
TRIED = range(-6, 7)
unit_forms = [
    (a, b, c, d)
    for b in TRIED
    for c in TRIED
    for d in TRIED
    if (a := b**2 + c**2 + d**2) > 0  # the only a that gives length 1
    and gcd(a, b**2, c**2, d**2) == 1
    and np.allclose(np.array([b, c, d]) / np.sqrt(a), np.array(e.T, dtype=float))
]
print(unit_forms)

# %% inner_product
x = sp.Matrix([-1, -4, 6])
t = x.dot(e)
b_squared, a = sp.fraction(t**2)  # t squared is b^2 / a, in lowest terms
b = sp.sign(t) * sp.sqrt(b_squared)
print(f"a = {a}, b = {b}")

# %% nearest_plot
point, unit = np.array(x, dtype=float).ravel(), np.array(e, dtype=float).ravel()
steps = np.linspace(-2, 12, 14_001)
distances = np.linalg.norm(point - steps[:, None] * unit, axis=1)
best_step = steps[distances.argmin()]

fig, ax = plt.subplots(figsize=(5.8, 3.4))
ax.plot(steps[::100], distances[::100], label="distance, measured")
ax.axvline(float(t), color="C1", ls="--", label="the inner product")
ax.set(xlabel="$s$: how far we walk along the line", ylabel="distance to $x$")
ax.set_ylim(0, 10)
ax.legend(loc="lower left")
plt.show()

# %% residual
p = t * e
r = x - p
denominator = sp.ilcm(*[entry.q for entry in r])
numerators = list(denominator * r)
print(denominator, numerators, r.dot(v))

# %% residual_plot
# Coordinates in the plane that holds both x and e, turned a little for the eye.
turn = np.array([[np.cos(0.2), np.sin(0.2)], [-np.sin(0.2), np.cos(0.2)]])
along, across = turn
foot = float(t) * along
tip = foot + float(r.norm()) * across
corner = foot + 0.35 * np.array([-along, across - along, across])

fig, ax = plt.subplots(figsize=(6, 3.9))
ax.plot(*np.outer(along, [-0.8, 8.2]), ":", color="gray")
ax.plot(*corner.T, color="k", lw=1)
for start, end, colour in [
    (0 * tip, tip, "k"),
    (0 * tip, foot, "C0"),
    (foot, tip, "C1"),
    (0 * tip, along, "C2"),
]:
    style = {"arrowstyle": "-|>", "color": colour, "lw": 2.2, "shrinkA": 0}
    ax.annotate("", end, start, arrowprops=style | {"shrinkB": 0})
ax.text(2.7, 2.5, "the point $x$", ha="right")
ax.text(3, 0.05, r"the projection $p = t\,\hat e$", color="C0")
ax.text(6.5, 2.8, "the residual\n$r = x - p$", color="C1")
ax.text(0.6, -0.4, r"$\hat e$", color="C2")
ax.text(-0.25, -0.5, "0")
ax.set(aspect="equal", xlim=(-0.9, 8.8), ylim=(-0.7, 4.4))
ax.axis("off")
plt.show()

# %% residual_test
weight = np.linalg.lstsq(np.array(v, dtype=float), point)[0]
left_over = point - np.array(v, dtype=float) @ weight
residual_gap = np.abs(left_over - np.array(r, dtype=float).ravel()).max()

# %% cloud
rng = np.random.default_rng(SEED)
cloud = rng.normal(size=(25, 2)) @ np.array([[1.6, 1.0], [-0.2, 0.4]])
cloud -= cloud.mean(axis=0)

angles = np.radians(np.arange(180))
directions = np.column_stack([np.cos(angles), np.sin(angles)])  # (180, 2)
scores = directions @ cloud.T  # t for each direction and each point
residuals = cloud - scores[:, :, None] * directions[:, None, :]
kept = np.mean(scores**2, axis=1)
lost = np.mean(np.sum(residuals**2, axis=2), axis=1)

# %% cloud_plot
best = kept.argmax()
fig, (left, right) = plt.subplots(1, 2, figsize=(7.2, 3.4))
left.axline((0, 0), directions[best], color="C0", lw=1.5)
for row, residual in zip(cloud, residuals[best], strict=True):
    left.plot(*np.column_stack([row, row - residual]), color="C1", lw=1.2)
left.plot(*cloud.T, "k.")
left.set(xlabel="feature 0", ylabel="feature 1", title="The best line")
left.set_aspect("equal", adjustable="datalim")
right.plot(kept, label="$t^2$")
right.plot(lost, "--", label=r"$\Vert r \Vert^2$")
right.plot(kept + lost, color="gray", label="sum")
right.set(xlabel="angle of the line, in degrees", ylabel="mean over the points")
right.set(title="Every line", xticks=[0, 90, 180], ylim=(0, 1.35 * kept.max()))
right.legend(loc="upper center", ncols=3, columnspacing=0.8, handlelength=1.3)
plt.show()

# %% flip_drill
u, z = sp.Matrix([2, -1, 2]), sp.Matrix([4, 1, 1])
for direction in (u / u.norm(), -u / u.norm()):
    score = z.dot(direction)
    print(score, list(z - score * direction))

# %% matrix_drill
P = e * e.T
rest = sp.eye(3) - P
print(P * P == P, rest * x == r, P * rest == sp.zeros(3, 3))
