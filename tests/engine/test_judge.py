"""Bans, changed inputs, and what a run in the browser leaves behind."""

import subprocess
import sys

import pytest

from editorial.judge import judge, review_bans
from editorial.publish.notebooks import tools

SETUP = "import numpy as np"
CHECKER = """\
import numpy as np
def check(f):
    x = np.array([1.0, 3.0])
    assert np.allclose(f(x), x + x)
"""
RIGHT = "def f(x): return 2 * x\n"


@pytest.mark.parametrize(
    ("ban", "code"),
    [
        ("loops", "f = [x for x in y]"),
        ("loops", "def f(x):\n    while x: pass"),
        ("loops", "f = np.vectorize(g)"),
        ("loops", "def g(x): return [v for v in x]\ndef f(x): return g(x)"),
        ("loops", "f = []\nfor i in y: f.append(i)"),
        ("loops", "f = []\nalias = f\nfor i in y: alias.append(i)"),
        ("loops", "T = {}\ndef add(i): T[i] = i\nfor i in y: add(i)\ndef f(x): return T[x]"),
        ("loops", "def f(x): return f.table[x]\nfor i in y: f.table[i] = i"),
        ("loops", "T = [i for i in y]\ndef f(x, T=T): return T[x]"),
        ("loops", "class f:\n    def g(self): return [x for x in y]"),
        ("@", "f @= b"),
        ("@", "f = a.__matmul__(b)"),
        ("@", "from operator import matmul\nf = matmul(a, b)"),
        (".matmul", "f = np.matvec(a, b)"),
        (".matmul", "from numpy import vecmat\nf = vecmat(a, b)"),
        ("np.matmul", "f = np.vecdot(a, b)"),
        (".dot", "from numpy import dot\nf = dot(a, b)"),
        (".T", "f = a.T"),
        ("np.linalg", "f = np.linalg.inv(a)"),
        ("np.linalg", "from numpy.linalg import inv\nf = inv(a)"),
        ("np.linalg", "from numpy.linalg import *\nf = inv(a)"),
        ("np.linalg", "import numpy as n\nf = n.linalg.inv(a)"),
        ("np.linalg", "from numpy import linalg as la\nf = la.inv(a)"),
        ("imports", "import math, statistics\nf = statistics.mean(a)"),
        ("imports", "import scipy.special\nf = scipy.special.softmax"),
        ("imports", "f = __import__('heapq')"),
    ],
)
def test_a_ban_is_seen_in_any_spelling(ban, code):
    broken, _ = review_bans(code, SETUP, [ban], ["f"])
    assert broken


def test_a_ban_ignores_comments_strings_and_decorators():
    code = "import numpy as np\n@staticmethod\ndef f(): return 'for a @ np.linalg'  # while"
    assert review_bans(code, SETUP, ["loops", "@", "np.linalg", "imports"], ["f"]) == ([], [])


@pytest.mark.parametrize(
    ("code", "remark"),
    [
        ("import math\ndef f(x): return math.sqrt(4) * x", "does none of the work"),
        ("from numpy import add\ndef f(x): return add(x, x)", "does none of the work"),
        ("import heapq\n" + RIGHT, "does not depend on this line"),
        (RIGHT + "for x in (1, 2):\n    y = f(x)", "does not depend on this line"),
        ("K = 2\ndef f(x): return K * x\nfor x in (1, 2): y = f(K)", "does not depend"),
        (RIGHT + "def slow(x): return [2 * v for v in x]\nprint(slow([1]))", "does not depend"),
    ],
)
def test_what_only_seems_to_break_a_ban_passes_with_a_remark(code, remark):
    verdict = judge(code, SETUP, CHECKER, ["loops", "imports"])
    assert verdict.status == "passed"
    assert remark in verdict.message


def test_overwriting_the_input_does_not_pass():
    zeroing = "def f(x):\n    x *= 0\n    return x"
    assert judge(zeroing, SETUP, CHECKER, []).status == "passed"  # which is why it is refused
    verdict = judge(zeroing, SETUP, CHECKER, [], may_overwrite=False)
    assert verdict.status == "overwrites"
    assert "x = array([1., 3.])" in verdict.message
    assert judge(RIGHT, SETUP, CHECKER, [], may_overwrite=False).status == "passed"


def test_a_notebook_judges_in_the_same_way(monkeypatch, capsys):
    part = {"key": "k", "names": ["f"], "bans": ["loops"], "setup": SETUP, "checker": CHECKER}
    monkeypatch.setattr(tools, "PARTS", {"1": part | {"in_place": False}})
    monkeypatch.setattr(tools, "RESULTS", {})
    cells = {
        RIGHT + "for x in (1, 2): f(x)": "Part 1 passes.\nLine 2",
        "def f(x):\n    x *= 0\n    return x": "changed its input `x`",
    }
    for cell, message in cells.items():
        namespace = {"In": [cell]}
        exec(cell, namespace)
        tools.check("1", namespace)
        assert message in capsys.readouterr().out


def test_nothing_outlives_a_run_in_the_browser():
    script = '''
from editorial.publish.data.isolation import Snapshot, isolated
LOOK = """
import builtins, os, random, sys, warnings, numpy as np
print(np.diag([1]), len("ab"), hasattr(builtins, "mine"), "colorsys" in sys.modules, os.listdir(),
      np.array([1 / 3]), np.geterr(), sys.getrecursionlimit(), len(sys.path), len(warnings.filters),
      os.getenv("MINE"), random.Random.randint.__name__, np.random.get_state()[1][0] == 2025)
"""
SPOIL = """
import builtins, colorsys, os, random, sys, warnings, numpy as np
np.random.seed(2025); np.set_printoptions(precision=1); np.seterr(all="raise")
sys.setrecursionlimit(99); sys.path.append("x"); warnings.simplefilter("error")
open("left", "w").close(); os.environ["MINE"] = "1"; sys.stdout.close()
np.diag = random.Random.randint = builtins.len = builtins.vars = builtins.mine = None
"""
def main():
    snapshot = Snapshot()
    for code in (LOOK, SPOIL, LOOK):
        isolated(snapshot, lambda: exec(code, {}))
main()
'''
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    before, after = done.stdout.splitlines()
    assert after == before
