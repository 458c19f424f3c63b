"""Material styles plain words such as `inline`, so each class of ours starts with `ed-`."""

import re

import pytest
from pygments.token import STANDARD_TYPES
from sandbox import ROOT

# Material's, Ace's and math-core's own, which we use on purpose.
BORROWED = re.compile(r"md-.*|highlight|headerlink|ace_.*|math-core-.*")
ATTRIBUTE = r"""\bclass=(?:\\?"([^"]*)"|'([^']*)')"""
PROPERTY = r"""\bclassName\s*[:=]\s*["`]([^"`]*)|\bclassList\.(?:add|toggle)\(["`]([^"`]*)"""
FILLED_IN = re.compile(r"\{\{.*?\}\}|\$?\{[^%].*?\}")
PATTERN = re.compile(r"[][()]")  # of a regular expression that reads a library's HTML


def classes_in_css(css):
    css = re.sub(r"/\*.*?\*/|\"[^\"]*\"", "", css, flags=re.DOTALL)
    selectors = " ".join(re.findall(r"[^{};]*(?=\{)", css))
    return set(re.findall(r"\.([A-Za-z_][\w-]*)", selectors))


def classes_in_code(code):
    """A class that is wholly filled in later is seen only in the built pages."""
    values = ("".join(groups) for groups in re.findall(f"{ATTRIBUTE}|{PROPERTY}", code))
    words = FILLED_IN.sub("", re.sub(r"\{%.*?%\}", " ", " ".join(values))).split()
    return {word for word in words if not PATTERN.search(word)}


READERS = {".css": classes_in_css} | dict.fromkeys((".html", ".js", ".py"), classes_in_code)


def unprefixed(classes):
    return {name for name in classes if not name.startswith("ed-") and not BORROWED.fullmatch(name)}


def test_every_class_in_our_source_has_the_prefix():
    files = [file for file in (ROOT / "src").rglob("*") if file.suffix in READERS]
    found = {file: unprefixed(READERS[file.suffix](file.read_text("utf-8"))) for file in files}
    assert {file: names for file, names in found.items() if names} == {}


def test_every_class_in_a_built_article_has_the_prefix(built):
    names = set()
    for file in built.rglob("*.html"):
        article = file.read_text("utf-8").partition("<article")[2].rpartition("</article>")[0]
        names.update(*map(str.split, re.findall(r'<[^<>]* class="([^"]*)"', article)))
    assert "ed-claim" in names
    tokens = STANDARD_TYPES.values()  # Pygments' own, such as `k` and `l-Scalar`
    assert {name for name in unprefixed(names) if name.split("-")[0] not in tokens} == set()


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".css", "/* a.b */ @media (width < 2.5em) { .md-typeset .ed-a.inline { top: 0.5em; } }"),
        (".html", '<p class="ed-{{ kind }}{% if short %} inline{% endif %}">'),
        (".py", """f'<span class="ed-{kind} inline">{html}</span>'"""),
        (".js", 'el("p", { className: `ed-${kind} inline` })'),
        (".js", 'box.classList.toggle("inline", isShort)'),
    ],
)
def test_a_class_without_the_prefix_is_found(suffix, source):
    assert unprefixed(READERS[suffix](source)) == {"inline"}
