import ast

import pytest
from sandbox import FOLDER, PAGE, SNIPPET

from editorial.mutate.operators import chosen, mutants

LIST = f"snippets/{FOLDER}/1-one.mutants.toml"
CODE = """
# %% count
def count(n: int) -> int:
    total = 0
    while n > 0:  # a mutant of the next line never ends
        n -= 1
        total += 1
    return max(total, n)

# %% check
def check(count):
    for n in (3,):
        assert count(n) == n
"""


def texts(code, names=("f",)):
    return [mutant.text for mutant in mutants(code, names)]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("f = (a) * (b)  # a + b", ["f = (a) / (b)"]),
        ("f = (\n    a  # first\n    @ b\n)", ["* b"]),
        ("f = 'é' not in b", ["f = 'é' in b"]),
        ("f = not a or -b", ["f = not a and -b", "f = a or -b", "f = not a or b"]),
        ("f = a < b", ["f = a <= b", "f = a > b"]),
        ("f = [0.5, 2, True]", ["f = [1.0, 2, True]", "f = [0.5, 3, True]", "f = [0.5, 2, False]"]),
        ("f = a.T.sum(axis=-1)", ["f = a.sum(axis=-1)", "f = a.T.sum(axis=0)"]),
        ("f = np.argmin(a)", ["f = np.argmax(a)"]),
        ("f = a.reshape(-1)", ["f = a.reshape(1)"]),
        ("def f(a: int | None) -> A | B:\n    print(a + 1)\n    seed(0)", []),
        ("g = 1\nf = [g]\nf[g] = 2\nshown = f[3]\nprint(f[4])", ["g = 2", "f[g] = 3"]),
    ],
)
def test_the_mutants_of_a_statement(code, expected):
    assert texts(code) == expected
    for mutant in mutants(code, ["f"]):
        assert ast.dump(ast.parse(mutant.code)) != ast.dump(ast.parse(code))


def test_a_seed_chooses_among_all_kinds_wherever_the_lines_stand():
    code = f"f = {list(range(0, 60, 2))}\nf = a.T + b < c"

    def sample(code, seed):
        return [(m.kind, m.text) for m in chosen(mutants(code, ["f"]), 10, seed)]

    assert len(sample(code, 0)) == 10
    assert {kind for kind, _ in sample(code, 0)} == {"operator", "constant", "axis", "comparison"}
    assert sample(code, 0) == sample(f"# A remark.\n\n{code}", 0) != sample(code, 1)


def test_a_survivor_is_mended_or_explained(box):
    box.problem("    code: count\n    checker: check\nCount down.", CODE.replace("max", "min"))
    assert "own solution does not pass" in box.editorial("mutate").out

    box.edit(SNIPPET, "min(total, n)", "max(total, 0)")
    result = box.editorial("mutate", PAGE, "--count", "99")
    assert (result.status, result.findings) == (
        1,
        [f"{SNIPPET}:7: `check` accepts this line in its place:"],
    )
    assert "return max(total, 1)" in result.out
    assert "10 mutants of 1 solution: 9 killed, 0 equivalent, 1 survived" in result.err

    box.write(LIST, '\ufeff[count]\r\n"return max(total, 1)" = "n is never 0."\r\n')
    assert box.editorial("mutate", "--count", "1").status == 0

    box.edit(SNIPPET, "(3,)", "(3, 0)")
    (finding,) = box.editorial("mutate", "--count", "1").findings
    assert finding.startswith(f"{LIST}:2: no surviving mutant of `count`")
    assert not box.files("records")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[count]\nx = ", "not TOML"),
        ('"x = 1" = "Why."', "1: put the solution's cell above"),
        ('[count]\n"x = 1" = " "', "2: say, in quotes, why"),
        ('[gone]\n"x = 1" = "Why."', "2: `gone` is not the `code` of a part"),
    ],
)
def test_a_faulty_list_is_a_finding(box, text, message):
    box.problem().write(LIST, text)
    assert message in box.editorial("mutate").out
