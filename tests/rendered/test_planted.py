"""The inspector passes a sound page, and finds each fault that is planted in it."""

import pytest
from sandbox import FOLDER, URL, Sandbox

from .conftest import serve_with_inspector
from .views import PHONE, PRINT, VIEWS, View

pytestmark = pytest.mark.slow

SOLUTION = r"""
Here $a + b$ is small, and so the sum of both stays small whenever $c > 0$.

$$
\frac{a}{b} = \sqrt{c}
$$

| Name | Size |
|---|---|
| Wombat | large |

/// figure | sound
    alt: A line.
A line.
///
"""
FAULTY_FIGURES = {
    "pale": ("faint", "plt.gca().set_facecolor('yellow'); plt.text(0.5, 0.5, 'Pale', color='w')"),
    "crowded": ("overlap", "plt.text(0.5, 0.5, 'One'); plt.text(0.51, 0.5, 'Two')"),
    "cut": ("clipped", "plt.figtext(0.95, 0.5, 'Over the edge')"),
}
FORMULA = "article math:not([display=block])"
LAST_FORMULA = f"[...document.querySelectorAll('{FORMULA}')].at(-1)"
LAPTOP, DARK = View(1400, "light"), View(360, "dark")


def styled(css):
    return f"document.querySelector('article').insertAdjacentHTML('beforeend', `<style>{css}`)"


def added(html):
    return f"document.querySelector('article').insertAdjacentHTML('beforeend', {html!r})"


WIDE = "<p style='width: 900px'>A line that needs far more room than a phone can give to it.</p>"
PLANTED = [
    ("formula", LAPTOP, f"document.querySelector('{FORMULA}').classList.add('inline')"),
    ("formula", LAPTOP, f"{LAST_FORMULA}.classList.add('inline', 'end')"),
    ("formula", PHONE, f"{LAST_FORMULA}.style.display = 'block math'"),
    ("formula", LAPTOP, f"{LAST_FORMULA}.style.translate = '0 -2em'"),
    ("formula", LAPTOP, styled(".ed-display math { translate: 4em }")),
    ("clipped", PHONE, added(f"<div style='overflow: hidden'>{WIDE}</div>")),
    ("clipped", PHONE, styled(".ed-display { height: 1em; overflow: hidden !important }")),
    ("clipped", PHONE, added("<p style='width: 2em; overflow-wrap: anywhere'>0.123456</p>")),
    ("clipped", PRINT, added("<p style='overflow: auto'><nobr>" + "wide " * 50)),
    ("overlap", PHONE, added("<p>One</p><p style='margin-top: -2.5em'>Two</p>")),
    ("overlap", PHONE, added("<p>Code<button style='margin-left: -2em'>Copy</button></p>")),
    ("overlap", PHONE, added("<p style='width: 1em; border: solid; white-space: pre'>Wide</p>")),
    ("sideways", PHONE, added(WIDE)),
    ("sideways", PHONE, added(f"<div style='overflow: auto'>{WIDE}</div>")),
    ("markup", PHONE, added(r"<p>Take \frac{1}{2} of it.</p>")),
    ("markup", PHONE, added("<p>Let $x$ be small.</p>")),
    ("markup", PHONE, added("<p>It is **not** small.</p>")),
    ("markup", PHONE, added("<p>See [the primer](primer.md).</p>")),
    ("markup", PHONE, added("<p>/// hint</p>")),
    ("faint", PHONE, styled("td { opacity: 0.4 }")),
    ("faint", DARK, styled("td { color: #333 }")),
    ("faint", PRINT, styled("@media print { td { color: white } }")),
    ("small", PHONE, styled("td { font-size: 9px }")),
    ("small", PHONE, styled("figure img { width: 120px !important; min-width: 0 !important }")),
    ("console", PHONE, "console.error('Planted')"),
    ("console", PHONE, "void setTimeout(() => { throw new Error('Planted'); })"),
]


def cell(name, code):
    return f"# %% {name}\nplt.figure(figsize=(3, 2))\n{code}\n"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("sample").resolve())
    imports = "# %% imports\nimport matplotlib.pyplot as plt\n"
    box.problem(SOLUTION, imports + cell("sound", "plt.plot([0, 1])"))
    figures = (f"/// figure | {name}\n    alt: Axes.\nAxes.\n///\n" for name in FAULTY_FIGURES)
    cells = (cell(name, code) for name, (_, code) in FAULTY_FIGURES.items())
    box.problem("\n".join(figures), imports + "".join(cells), name="2-figures")
    box.edit(f"docs/{FOLDER}/2-figures.md", "## 1.1", "## 2.1")
    box.html()
    yield from serve_with_inspector(box.root / "site")


def test_a_sound_page_passes_until_a_fault_is_planted(inspection, sample):
    inspection.open(sample + URL)
    assert inspection.faults(VIEWS) == {}
    article = inspection.page.locator("article")
    sound = article.inner_html()
    missed = []
    for kind, view, script in PLANTED:
        inspection.page.evaluate(script)
        if kind not in {fault.kind for fault in inspection.faults([view])}:
            missed.append(script)
        article.evaluate("(article, html) => { article.innerHTML = html; }", sound)
    assert not missed, "\n".join(missed)
    assert inspection.faults([PHONE]) == {}


def test_a_fault_inside_a_figure_is_found(inspection, sample):
    inspection.open(f"{sample}{FOLDER}/2-figures/")
    found = {(fault.what.split()[-1], fault.kind) for fault in inspection.faults([PHONE])}
    assert found == {(f"“{name}.svg”", kind) for name, (kind, _) in FAULTY_FIGURES.items()}
