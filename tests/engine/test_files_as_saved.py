"""A file as people save it gives the clean file's result, or a message that names the cause."""

import json
import re

import pytest
from sandbox import FOLDER, PAGE, SNIPPET, Sandbox

from editorial import limits
from editorial.pipeline import Pipeline
from editorial.project import Project
from editorial.publish.rendering import Renderer, Settings
from editorial.run import record

TEXT = """\
---
title: One
provenance: practice
topics: [linear-algebra]
---

## 1.1 First

/// question
    points: 1
It costs $5, or $6 with tax. Which?

- A. This.
- B. That.
///

/// solution
    answer: B
    check: letter
We get [-22]{= x} and [50 %]{= half}, so $a + b$ is

$$
a^2
$$

and no more.

```python
print(x)
```

```output
-22
```
///
"""
CODE = "# %% all\nx = -22\nhalf = 0.5\nletter = 'B'\n"


def published(box):
    """The page's HTML, with white space, paragraph breaks and typography evened out."""
    box.passes()
    project = Project(box.root)
    pipeline = Pipeline(project)
    page = pipeline.pages.get(PAGE)
    renderer = Renderer(pipeline.pages, Settings())
    html = renderer.editorial(PAGE, record.load(project, PAGE), "", "")["html"]
    return page.meta, re.sub(r"\s|</?p>", "", html.replace("−", "-"))


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("clean").resolve())
    box.write(PAGE, TEXT)
    box.write(SNIPPET, CODE)
    return published(box)


def swap(old, new):
    return lambda text: text.replace(old, new)


SAVED = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": swap("\n", "\r\n"),
    "no final newline": str.rstrip,
    "trailing spaces": swap("\n", " \n"),
    "tabs": swap("\n    ", "\n\t"),
    "tildes": swap("```", "~~~"),
    "py": swap("```python", "```py"),
    "key's case": swap("title:", "Title:"),
    "option's case": swap("points:", "Points:"),
    "topic's case": swap("linear-algebra", "Linear Algebra"),
    "letter's case": swap("answer: B", "answer: b"),
    "Unicode minus": swap("[-22]", "[−22]"),
    "no-break space": swap("50 %", "50\u00a0%"),
    "round brackets": swap("$a + b$", r"\(a + b\)"),
    "square brackets": swap("$$\na^2\n$$", "\\[\na^2\n\\]"),
    "tight display": swap("\n\n$$\na^2\n$$\n\n", "\n$$\na^2\n$$\n"),
}


@pytest.mark.parametrize("way", SAVED)
def test_it_gives_the_same_page(box, clean, way):
    assert SAVED[way](TEXT) != TEXT
    box.write(PAGE, SAVED[way](TEXT))
    box.write(SNIPPET, SAVED[way](CODE))
    assert published(box) == clean


def test_a_price_is_not_maths(clean):
    assert "Itcosts$5,or$6withtax" in clean[1]


def test_spaces_and_accents_in_paths(tmp_path):
    box = Sandbox(tmp_path.resolve() / "mon déjà vu").problem("[1]{= x}", name="1-très bien")
    assert "checked" in box.html(f"{FOLDER}/1-très bien/")
    [problem] = json.loads(box.read("site/catalog.json"))["problems"]
    assert problem["url"] == f"{FOLDER}/1-tr%C3%A8s%20bien/"


@pytest.mark.parametrize("file", [PAGE, SNIPPET])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_by_name(box, file, encoding):
    box.problem("Café.", "x = 'café'").write(file, box.read(file).encode(encoding))
    [finding] = box.build().findings
    assert finding.startswith(f"{file}:")
    assert "not UTF-8" in finding


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word " * (limits.PAGE_BYTES // 5), "over the limit of 1 MB"),
        ("/// fold | a\n" * 999, "nested more than"),
        ("[" * 99 + "a" + "]{= x > 0}" * 99, "nested more than"),
    ],
    ids=["size", "blocks", "claims"],
)
def test_past_a_limit_comes_a_refusal_and_no_run(box, text, message):
    result = box.problem(text).build()
    assert message in result.out
    assert result.runs == 0


def test_a_page_cannot_embed_a_file_from_outside(box, tmp_path):
    (tmp_path / "secret.md").write_text("hunter2")
    box.problem(f'--8<-- "{tmp_path / "secret.md"}"')
    (box.root / "docs/linked.md").symlink_to(tmp_path / "secret.md")
    (box.root / "docs/linked.txt").symlink_to(tmp_path / "secret.md")
    result = box.build()
    assert result.out.count("outside the project") == 2
    assert "has no cell" in result.out
    assert "hunter2" not in result.out
