"""What a lesson gets that a problem does not: a glossary, and examples that run in the page."""

import re

import pytest
from sandbox import FRONT, PART

from editorial.judge import try_out
from editorial.kinds import KINDS
from editorial.publish.html.glossary import definitions
from editorial.read.examples import example
from editorial.read.page import read_page
from editorial.read.snippet import read_snippet


def defined(text):
    found = definitions(read_page("docs/learn/1-one.md", FRONT + text, "", KINDS))
    return {d.key: (re.sub("<math.*?</math>", "M", d.sentence), d.anchor) for d in found}


def test_a_term_gets_its_own_sentence_and_section():
    text = "## Lists\n\n**Look.** A *Vector* is a list,\ne.g. of 1.5 and 2. It has `a*b*c` in it."
    assert defined(text) == {
        "vector": ("A <em>Vector</em> is a list, e.g. of 1.5 and 2.", "lists"),
    }


def test_a_formula_on_display_stays_in_its_sentence():
    found = defined("The *mean* is\n\n$$s / n,$$\n\nwhere $n$ counts. Next.\n\n- A *row* lies.\n")
    assert re.sub("<[^>]*>", "", found["mean"][0]) == "The mean is M where M counts."
    assert found["row"][0] == "A <em>row</em> lies."


def test_italics_in_a_solution_or_a_table_define_nothing():
    assert defined("| a |\n|---|\n| *cell* |\n\n" + PART.format("It is *secret*.")) == {}


def test_the_glossary_links_each_lesson_that_defines_a_term(box):
    box.write(
        "docs/learn/1-one.md", FRONT + "## Maps\n\nA *kernel* compares.\n\n" + PART.format(".")
    )
    box.write("docs/learn/2-two.md", FRONT + "A *kernel* slides.\n\n" + PART.format("."))
    html = box.html("glossary/")
    assert html.count("<dt>") == 1
    assert 'compares. <a href="../learn/1-one/#maps">' in html
    assert 'slides. <a href="../learn/2-two/#">' in html


def test_a_glossary_of_the_sites_own_comes_first_and_keeps_its_anchors(box):
    box.write("docs/learn/1-one.md", FRONT + "A *kernel* slides.\n\n" + PART.format("."))
    box.write("docs/glossary.md", "# Words\n\n## K\n\nA key opens.\n")
    html = box.html("glossary/")
    assert html.index("A key opens.") < html.index("<dt>kernel")
    assert html.count('id="k"') == 1


def test_a_page_may_link_to_the_glossary_if_there_is_one(box):
    box.problem("See the [glossary](../../../glossary.md).")
    assert "leads to no file" in box.build().findings[0]
    lesson = FRONT + "A *kernel* slides.\n\n" + PART.format(".")
    box.write("docs/learn/1-one.md", lesson.replace("title:", "draft: true\ntitle:"))
    assert "leads to no file" in box.build().findings[0]
    box.write("docs/learn/1-one.md", lesson)
    assert 'href="../../../../glossary/"' in box.html()


def setup_of(code):
    snippet = read_snippet("snippets/learn/1-one.py", code)
    found = example(snippet, snippet.cells[-1])
    return found and found["setup"].splitlines()


@pytest.mark.parametrize(
    ("earlier", "last", "needed"),
    [
        ("import numpy as np|import torch|x = np.ones(2)|y = 2", "print(x)", [0, 2]),
        ("x = [1]|x.append(2)|x[0] = 3|print(x)", "print(x)", [0, 1, 2]),
        ("x = 1|x = 2|x += 1", "print(x)", [1, 2]),
        ("import torch|x = torch.ones(1)", "x = 1\nprint([x for x in [x]])", []),
        (
            "import random|rng = random.Random(0)|a = rng.random()",
            "rng.random()",
            [0, 1, 2],
        ),
        ("k = 2|x = 5|def f(x): return k * x", "print(f(1))", [0, 2]),
        ("def f(): return k|k = 1|k = 2", "print(f())", [0, 2]),
        ("import numpy as np|np.set_printoptions(precision=2)", "print(np.ones(1))", [0, 1]),
        ("import numpy as np|np.random.seed(0)|np.random.rand()", "np.random.rand()", [0, 1, 2]),
        ("import numpy as np|np.random.seed(0)", "print(np.ones(1))", [0]),
        ("import random|r = random.Random(0)|def f(): return r.random()|f()", "f()", [0, 1, 2, 3]),
        ("import numpy as np|x = np.eye(2)|np.fill_diagonal(x, 0)", "print(x)", [0, 1, 2]),
        ("import numpy as np|x = np.ones(2)|v = x[1:]|v[0] = 5", "print(x)", [0, 1, 2, 3]),
        ("x = [1]|y = [2]|def f(a, b): a[0] = b[0]|f(x, y)|f(y, x)", "print(x)", [0, 1, 2, 3, 4]),
        ("x = [1]|y = [2]|def f(a): return a[0]|z = f(x)|f(y)", "print(x)", [0]),
        ("import torch|n = 2|class A(torch.nn.Module): pass|a = A(n)", "print(n)", [1]),
        ("x = []|def f(): x.append(1)|f()", "print(x)", [0, 1, 2]),
        ("import torch|x = torch.ones(1)", "print(x)", None),
        ("from importlib.resources import files", "print(files('other'))", None),
        ("x = open('a').read()", "print(x)", None),
    ],
)
def test_an_example_gets_what_it_needs_and_no_more(earlier, last, needed):
    lines = earlier.split("|")
    expected = needed and [lines[index] for index in needed]
    assert setup_of("\n".join([*lines, "# %% shown", last])) == expected


CLASSES = """
import numpy as np
class Model:
    made = []
    def __init__(self, w=None): self.w, self.calls = w, 0; self.made.append(1)
    def fit(self, x): self.w = x.copy(); return self
    def __call__(self): self.calls += 1; return self.calls * rate
    def step(self): self.w -= 1
    def clear(self, x): x[:] = 0
    def log(self): history.append(1)
class Value:
    def __init__(self, *parents): self.parents, self.grad = parents, 0
    def __mul__(self, other): return Value(self, other)
    def backward(self):
        self.grad += 1
        for parent in self.parents: parent.backward()
x = np.arange(4.0)
history = []
rate = 1
"""


@pytest.mark.parametrize(
    ("earlier", "shown"),
    [
        ("m = Model()|m.fit(x)", "m.w"),
        ("m = Model()|fitted = m.fit(x)", "m.w"),
        ("m = Model()|print(m())", "m()"),
        ("m = Model()|rate = 5", "m()"),
        ("m = Model()|fit = m.fit|fit(x)", "m.w"),
        ("m = Model(x)|m.step()", "x"),
        ("m = Model()|m.w = x|m.step()", "x"),
        ("m = Model(x)|x[0] = 9", "m.w"),
        ("Model().clear(x)", "x"),
        ("m = Model()|m.log()", "history"),
        ("m = Model()", "Model.made"),
        ("m = Model()|def train(model): return model.fit(x)|done = train(model=m)", "m.w"),
        ("ms = [Model() for _ in x]|ws = [m.fit(x).w for m in ms]", "ms[0].w"),
        ("a = Value()|b = Value()|loss = a * b|loss.backward()", "a.grad"),
        ("a = Value()|(a * a).backward()", "a.grad"),
        ("def f(a): a[0] = 7|def g(b): return f(b)|y = g(b=x)", "x"),
        ("def f(rows):\n  for row in rows: row -= 1|f([x])", "x"),
        ("def f():\n  global rate\n  rate = 2|f()", "rate"),
        ("def f(seen=[]): seen.append(1); return seen|f()", "f()"),
        ("def make():\n  own = []\n  return lambda: own.append(1) or own|f = make()|f()", "f()"),
        ("def count(): yield from x|numbers = count()|first = next(numbers)", "next(numbers)"),
        ("def first(a): return a[:1]|v = first(x)|v += 1", "x"),
        ("f = lambda: rate|rate = 3", "f()"),
        ("pairs = zip(x, x)|kept = list(pairs)", "list(pairs)"),
        ("history += [1, 2]|last = history.pop()", "history"),
        ("history += [1, 2]|del history[0]", "history"),
        ("y = np.add(x, 1, out=x)", "x"),
        ("for p in [x]: p -= 1", "x"),
        ("history.append(x)|x[0] = 9", "history"),
        ("v = x[1:]|x[1] = 9|x = 0", "v"),
        ("a, b = np.random.default_rng(0), 1|y = a.random()", "a.random()"),
        ("r = np.random.RandomState(0)|y = r.rand()", "r.rand()"),
    ],
)
def test_an_example_prints_what_it_does_in_the_whole_script(earlier, shown, capsys):
    before, last = CLASSES + earlier.replace("|", "\n"), f"print({shown})"
    setup = "\n".join(setup_of(f"{before}\n# %% shown\n{last}"))
    assert [try_out(last, own).status for own in (before, setup)] == ["passed", "passed"]
    whole, alone = capsys.readouterr().out.splitlines()
    assert alone == whole


def lesson_with(box, earlier, shown, after=""):
    box.write("docs/learn/1-one.md", FRONT + '--8<-- "shown"\n\n' + after + PART.format("."))
    cells = ["import numpy as np", *earlier.split("|"), "# %% shown", *shown.split("|")]
    box.write("snippets/learn/1-one.py", "\n".join(cells) + "\n")
    return box.html("learn/1-one/")


@pytest.mark.parametrize(
    ("earlier", "shown", "has_button"),
    [
        ("x = np.ones(2) / 3|np.set_printoptions(precision=2)", "print(x)", True),
        ("x = np.ones(2) / 3|setting = np.set_printoptions(precision=2)", "print(x)", False),
        ("x = np.arange(3)|v = np.flip(x)|v[0] = 9", "print(x)", False),
        ("from random import random, seed|seed(0)", "print(random())", False),
        ("from math import *", "area = pi", False),
        ("stack = [1, 2]", "stack.pop()|print(stack)", False),
    ],
)
def test_only_an_example_that_prints_the_same_alone_gets_a_button(box, earlier, shown, has_button):
    assert ("data-example" in lesson_with(box, earlier, shown)) == has_button


def test_trying_an_example_changes_no_later_result(box):
    draws = "np.random.RandomState(0).rand(3)"
    after = f"It is [the third]{{= np.random.rand() == {draws}[2]}}.\n\n"
    shown = "from numpy.random import rand|print(rand(2))"
    assert "the third" in lesson_with(box, "np.random.seed(0)", shown, after)


def test_an_example_shows_bare_values_and_not_what_its_setup_prints(capsys):
    assert try_out("x + 1\nprint('a')\nfor i in [1]: i", "x = 1; print('no')").status == "passed"
    assert capsys.readouterr().out == "2\na\n"
    assert try_out("x = 1\n1 / 0", "").message.startswith("Line 2: ZeroDivisionError")
