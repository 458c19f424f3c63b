# %% setup
import matplotlib.pyplot as plt
import numpy as np
import sympy as sp

SEED = 0
rng = np.random.default_rng(SEED)


# %% term
def term(f0: float, f1: float, n: int) -> float:
    """Return F_n, by adding n times."""
    for _ in range(n):
        f0, f1 = f1, f0 + f1
    return f0


print([term(3, 1, n) for n in range(6)])

# %% matrix
A = np.array([[1, 1], [1, 0]])
pair = np.array([1, 3])  # (F_1, F_0)
for _ in range(4):
    pair = A @ pair
    print(pair)

# %% matrix_test
before = np.array([[term(3, 1, n - k) for n in (2, 3)] for k in (1, 2)])
after = np.array([[term(3, 1, n - k) for n in (2, 3)] for k in (0, 1)])
recovered = (after @ np.linalg.inv(before)).round(9)


# %% right_angles
def overlap(U: np.ndarray) -> float:
    """Return the largest dot product of two different unit eigenvectors."""
    V = np.linalg.eig(U).eigenvectors
    return np.abs(V.T @ V - np.eye(len(U))).max()


worst_overlap = max(overlap(B + B.T) for B in rng.normal(size=(100, 4, 4)))
lopsided_overlap = overlap(np.array([[1, 1], [0, 2]]))

# %% eigenvalues
lam_0, lam_1 = (1 + np.sqrt(5)) / 2, (1 - np.sqrt(5)) / 2
by_library = np.linalg.eigvalsh(A)[::-1]
print(np.allclose([lam_0, lam_1], by_library))

# %% directions_plot
lambdas = np.array([lam_0, lam_1])
Q = np.array([lambdas, [1, 1]]) / np.sqrt(1 + lambdas**2)
circle = np.array([f(np.linspace(0, 2 * np.pi, 100)) for f in (np.cos, np.sin)])
fig, axes = plt.subplots(1, 2, figsize=(7, 3.3), sharey=True)
for ax, M, name in zip(axes, [np.eye(2), A], ["", "A"]):
    ax.plot(*M @ circle, color="gray", linewidth=1)
    for i, tip in enumerate((M @ Q).T):
        ax.axline((0, 0), Q[:, i], color=f"C{i}", linestyle=":", linewidth=1)
        arrow = {"arrowstyle": "-|>", "color": f"C{i}", "lw": 2}
        ax.annotate("", tip, (0, 0), arrowprops=arrow)
        place = tip + 0.25 * tip / np.linalg.norm(tip) + [0.12, -0.15 + 0.15 * i]
        ax.text(*place, f"${name}q_{i}$", color=f"C{i}", va="center")
    ax.set(xlim=(-1.9, 2.2), ylim=(-1.5, 1.5), aspect="equal", xlabel="first entry")
axes[0].set(title="Before", ylabel="second entry")
axes[1].set(title="After multiplying by $A$")
plt.show()

# %% exact_test
l0, l1 = (1 + sp.sqrt(5)) / 2, (1 - sp.sqrt(5)) / 2
Q_exact = sp.Matrix([[l0, l1], [1, 1]])
Q_exact *= sp.diag(1 / sp.sqrt(1 + l0**2), 1 / sp.sqrt(1 + l1**2))
rebuilds = sp.simplify(Q_exact * sp.diag(l0, l1) * Q_exact.T) == sp.Matrix(A)
orthonormal = sp.simplify(Q_exact.T * Q_exact) == sp.eye(2)
print(rebuilds, orthonormal)


# %% closed_form
def closed_form(f0: float, f1: float, n: int) -> float:
    c = (lambdas * f1 + f0) / (1 + lambdas**2)
    return np.sum(c * lambdas**n)


c_example = (lambdas * 1 + 3) / (1 + lambdas**2)


def binet(f0: float, f1: float, n: int) -> float:
    return ((f1 - lam_1 * f0) * lam_0**n - (f1 - lam_0 * f0) * lam_1**n) / np.sqrt(5)


cases = [(*rng.normal(size=2), n) for n in range(20)]
forms_agree = all(np.isclose(closed_form(*case), binet(*case)) for case in cases)

# %% pieces_plot
ns = np.arange(7)
fig, ax = plt.subplots()
ax.axhline(0, color="gray", linewidth=0.8)
for i in (0, 1):
    piece = c_example[i] * lambdas[i] ** ns
    ax.plot(ns, piece, ".-", label=rf"$c_{i}\lambda_{i}^n$")
ax.plot(ns, [term(3, 1, n) for n in ns], "ko", label="$F_n$, their sum")
ax.set(xlabel="$n$", ylabel="value")
ax.legend()
plt.show()


# %% ratios_plot
def ratio(f0: float, f1: float, n: int) -> float:
    return term(f0, f1, n) / term(f0, f1, n - 1)


stays = all(sp.expand(term(1, l1, n) - l1 * term(1, l1, n - 1)) == 0 for n in (2, 60))
ns = np.arange(1, 61)
fig, ax = plt.subplots()
ax.plot(ns, [ratio(3, 1, n) for n in ns], ".-", label="start $3, 1$")
rounded = [ratio(1, lam_1, n) for n in ns]
ax.plot(ns, rounded, ".", color="C1", label=r"start $1, \lambda_1$, rounded")
ax.plot(ns, np.full(60, lam_1), "k--", lw=1, label=r"start $1, \lambda_1$, exact")
ax.set(xlabel="$n$", ylabel="$F_n / F_{n-1}$", ylim=(-2, 5))
ax.legend(loc="upper center", bbox_to_anchor=(0.35, 1))
plt.show()


# %% my_fib_class
class My_Fib:
    def __init__(self) -> None:
        """Set self.lambdas and self.Q."""
        self.lambdas = (1 + np.array([1, -1]) * np.sqrt(5)) / 2
        self.Q = np.array([self.lambdas, [1, 1]]) / np.sqrt(1 + self.lambdas**2)

    def compute_fib(
        self, f0: int, f1: int, indices: list | tuple | range
    ) -> np.ndarray:
        """Print and return the terms at these indices."""
        amounts = self.Q.T @ np.array([f1, f0])  # (2,)
        powers = self.lambdas ** np.array(indices)[:, None]  # (k, 2)
        values = (powers * amounts) @ self.Q[1]  # (k,)
        fib_values = np.rint(values).astype(np.int32)
        print(fib_values)
        return fib_values

    def plot_fib(self, f0: int, f1: int, indices: list | tuple | range) -> None:
        """Plot the terms against their indices."""
        fib_values = self.compute_fib(f0, f1, indices)
        plt.plot(indices, fib_values, marker="x", linestyle="--", color="red")
        plt.xlabel("$n$")
        plt.ylabel("$F_n$")
        plt.title("Fibonacci sequence")
        plt.show()


# %% check_class
import io
from contextlib import redirect_stdout
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import same_color


def check_class(My_Fib: type) -> None:
    fib = My_Fib()
    Q, lambdas = getattr(fib, "Q", None), getattr(fib, "lambdas", None)
    assert np.shape(Q) == (2, 2), f"Q should have shape (2, 2), but it is {Q}"
    assert np.shape(lambdas) == (2,), f"lambdas needs shape (2,), but it is {lambdas}"
    assert lambdas[0] > lambdas[1], "put the larger eigenvalue first"
    assert np.allclose(Q.T @ Q, np.eye(2)), f"Q.T @ Q should be I, not\n{Q.T @ Q}"
    rebuilt = Q * lambdas @ Q.T
    assert np.allclose(rebuilt, [[1, 1], [1, 0]]), f"Q Lambda Q.T is not A:\n{rebuilt}"

    rng = np.random.default_rng(0)
    cases = [(3, 1, [2]), (3, 1, (5, 0, 1, 5)), (0, 1, range(47))]
    cases += [(*start, range(12)) for start in rng.integers(-9, 10, (30, 2)).tolist()]
    for f0, f1, indices in cases:
        terms = [f0, f1]
        while len(terms) <= max(indices):
            terms.append(terms[-1] + terms[-2])
        expected, call = [terms[n] for n in indices], f"compute_fib{f0, f1, indices}"
        with redirect_stdout(io.StringIO()) as printed:
            got = fib.compute_fib(f0, f1, indices)
        assert np.array_equal(got, expected), f"{call}: expected {expected}, got {got}"
        assert getattr(got, "dtype", None) == np.int32, "return an array of int32"
        assert str(expected[-1]) in printed.getvalue(), "print the values too"

    plt.close("all")
    with patch.object(plt, "show"), redirect_stdout(io.StringIO()):
        fib.plot_fib(3, 1, [2, 3, 5])
    ax = plt.gca()
    plt.close("all")
    assert ax.lines, "plot_fib should draw a line"
    line = ax.lines[0]
    points, expected = line.get_xydata().tolist(), [[2, 4], [3, 5], [5, 14]]
    assert points == expected, f"expected the points {expected}, got {points}"
    style = line.get_marker(), line.get_linestyle()
    assert style == ("x", "--"), f"expected marker x and line style --, got {style}"
    assert same_color(line.get_color(), "red"), "the line should be red"
    labels = ax.get_xlabel(), ax.get_ylabel()
    plain = [label.translate(dict.fromkeys(b"${} ")) for label in labels]
    assert plain == ["n", "F_n"], f"expected the labels $n$ and $F_n$, got {labels}"
    title = ax.get_title().lower().replace("fibou", "fibo")
    assert title == "fibonacci sequence", f"the title is {ax.get_title()!r}"


# %% rounding
cut_wrong = rounded_wrong = 0
for start in np.ndindex(10, 10):
    truth = [term(*start, n) for n in range(20)]
    values = (lambdas ** np.arange(20)[:, None] * (Q.T @ start[::-1])) @ Q[1]
    cut_wrong += np.sum(values.astype(np.int32) != truth)
    rounded_wrong += np.sum(np.rint(values) != truth)

last_index = max(n for n in range(99) if term(0, 1, n) <= np.iinfo(np.int32).max)

# %% use_class
my_fib = My_Fib()
f0, f1, indices = 0, 1, range(10)
my_fib.plot_fib(f0, f1, indices)


# %% check_use
def check_use(My_Fib: type, my_fib: object, f0: int, f1: int, indices: range) -> None:
    assert isinstance(my_fib, My_Fib), f"my_fib should be a My_Fib, not {my_fib!r}"
    assert (f0, f1) == (0, 1), f"expected f0 = 0 and f1 = 1, got {f0} and {f1}"
    assert list(indices) == list(range(10)), f"expected 0 to 9, got {list(indices)}"


# %% other_rule_drill
B = np.array([[1, 2], [1, 0]])
other_rule = [(np.linalg.matrix_power(B, n) @ [1, 0])[1] for n in range(20)]
other_formula = [(2**n - (-1) ** n) // 3 for n in range(20)]

# %% power_drill
S = np.array([[2, 1], [1, 2]])
S_5 = np.linalg.matrix_power(S, 5)
