# %% setup
import matplotlib.pyplot as plt
import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)


# %% cosine
def cosine(u: np.ndarray, v: np.ndarray) -> float:
    return round(u @ v / np.linalg.norm(u) / np.linalg.norm(v), 9)


# %% combination
u = np.array([2, 1])
v = np.array([-1, 1])
print(u + v, 3 * u + 2 * v)

# %% walk_plot
fig, ax = plt.subplots(figsize=(4.4, 3.6))
place = np.zeros(2)
for move, colour in [(u, "C0")] * 3 + [(v, "C1")] * 2:
    ax.arrow(*place, *move, color=colour, width=0.05, length_includes_head=True)
    place = place + move
ax.plot([0, 4], [0, 5], "k--")
ax.text(3.1, 1, "$u$", color="C0")
ax.text(5.6, 3.7, "$v$", color="C1")
ax.text(1.9, 4.7, "$3u + 2v$")
ax.set(xlabel="metres east", ylabel="metres north", aspect="equal")
plt.show()

# %% draw_combination
u, v, a = rng.integers(1, 7, 2), rng.integers(1, 9, 2) * [1, -1], rng.integers(2, 5)

# %% draw_coefficient
a, b = rng.integers(5, 20), rng.integers(1, 5)

# %% dot
kilograms = np.array([2, 3])
prices = np.array([4, 5])
print(kilograms * prices, kilograms @ prices)

# %% draw_dot
u, v = rng.integers(1, 6, 3) * [1, -1, 1], rng.integers(1, 7, 3)

# %% length
v = np.array([3, 4])
print(np.sqrt(v @ v), np.linalg.norm(v))
print(v / np.linalg.norm(v))

# %% draw_distance
triangles = np.array([[3, 4, 5], [5, 12, 13], [8, 15, 17], [7, 24, 25]])
triangle = rng.choice(triangles) * rng.integers(1, 4)
gap, distance, q = triangle[:2], triangle[2], rng.integers(1, 6, 2)
p = q + gap

# %% draw_orthogonal
a, b, k = rng.integers(2, 5), rng.integers(2, 8), rng.integers(1, 5)


# %% projection_plot
fig, ax = plt.subplots(figsize=(4.4, 3.4))
ax.plot([0, 6], [0, 3], color="gray", linewidth=1)
ax.arrow(0, 0, 2, 1, color="C0", width=0.05, length_includes_head=True)
ax.plot([3, 4], [4, 2], "o--", color="C1")
ax.text(1.2, 0.15, "$u$", color="C0")
ax.text(2.6, 3.9, "$x$")
ax.text(4, 1.5, "projection")
ax.set(xlabel="first coordinate", ylabel="second coordinate", aspect="equal")
plt.show()

# %% projection
u, x = np.array([2, 1]), np.array([3, 4])
c = (u @ x) / (u @ u)
print(c * u, u @ (x - c * u))

# %% draw_line
c, k = rng.integers(2, 6), rng.integers(1, 11)
x = c * np.array([3, 4]) + k * np.array([-4, 3])
