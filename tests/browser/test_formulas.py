import io

import pytest
from PIL import Image, ImageChops
from sandbox import URL, Sandbox

from .conftest import serve

MARKS = ("boxed", "cancel", "bcancel", "xcancel", "overline", "underline")
LONG = " + ".join(f"a_{{{index}}} x" for index in range(30))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("formulas").resolve())
    marked = [rf"$\{mark}{{\phantom{{ab}}\phantom{{c}}}}$" for mark in (*MARKS, "mathrm")]
    box.problem("\n\n".join([*marked, f"So ${LONG}$.", r"$\color{black} x$"])).html()
    for site in serve(box.root / "site"):
        yield site + URL


def opened(visit, address, **options):
    # All in view: after a scroll Material resizes its sidebars, which moves a screenshot's target.
    page = visit(address, **{"viewport": {"width": 1280, "height": 1800}, **options})
    page.locator(".ed-fold-solution > summary").click()
    page.evaluate("document.fonts.ready")
    return page


def has_ink(element):
    picture = Image.open(io.BytesIO(element.screenshot())).convert("L")
    return ImageChops.invert(picture).getextrema()[1] > 64


def test_boxes_strokes_and_lines_are_drawn(visit, address):
    """Their contents are invisible, so any ink is theirs. The last formula has no mark."""
    lines = opened(visit, address).locator("p:has(mphantom)").all()
    assert [has_ink(line) for line in lines] == [True] * len(MARKS) + [False]


def test_a_long_formula_breaks_on_a_phone(visit, address):
    page = opened(visit, address, viewport={"width": 360, "height": 700})
    boxes = [piece.bounding_box() for piece in page.locator(".ed-pieces math").all()]
    assert max(box["x"] + box["width"] for box in boxes) <= 360
    assert boxes[-1]["y"] > boxes[0]["y"] + boxes[0]["height"]


def test_a_black_formula_is_light_on_a_dark_page(visit, address):
    letter = opened(visit, address, color_scheme="dark").locator("math [style^=color] mi")
    assert Image.open(io.BytesIO(letter.screenshot())).convert("L").getextrema()[1] > 128
