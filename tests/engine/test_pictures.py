"""A sketch or a photograph that an author contributes, and a figure that grows."""

import io
import json
from base64 import b64encode

import pytest
from bs4 import BeautifulSoup
from PIL import Image
from sandbox import BODY_LINE, FOLDER, FRONT, PAGE, PART, RECORD, URL

from editorial import limits

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'


def picture(kind="PNG", colour="red", **options):
    file = io.BytesIO()
    Image.new("RGB", (2, 2), colour).save(file, kind, **options)
    return file.getvalue()


def located():
    exif = Image.Exif()
    exif[0x8825] = {1: "N"}
    return picture("JPEG", exif=exif)


def encoded(content):
    return b64encode(content).decode()


def notebook(front, *pasted):
    opening, closing = PART.split("{}")
    cells = [{"source": front + opening}, *pasted, {"source": closing}]
    return json.dumps({"cells": [{"cell_type": "markdown", **cell} for cell in cells]})


def attached(content):
    attachments = {"image.png": {"image/png": encoded(content)}}
    return {"source": "![A sketch](attachment:image.png)", "attachments": attachments}


def test_files_and_attachments_are_published_and_marked_unless_only_a_draft_shows_them(box):
    red, green, blue, grey = (picture(colour=name) for name in ("red", "green", "blue", "grey"))
    draft = FRONT.replace("title:", "draft: true\ntitle:")
    box.problem('<p align="center">\n    <img src="my sketch.svg" alt="A net" width="90">\n</p>')
    box.edit(PAGE, "Why?", "Why?\n\n![The *set-up*](my sketch.svg)")
    box.write(f"docs/{FOLDER}/my sketch.svg", SVG)
    colab = {"source": f"![A sketch](data:image/png;base64,{encoded(blue)})"}
    box.write(f"docs/{FOLDER}/2-two.ipynb", notebook(FRONT, attached(red), attached(green), colab))
    box.write(f"docs/{FOLDER}/3-three.ipynb", notebook(draft, attached(grey)))
    box.write(f"docs/{FOLDER}/4-four.md", draft + PART.format("![A](a.png) ![B](my%20sketch.svg)"))
    box.write(f"docs/{FOLDER}/a.png", grey)

    html = BeautifulSoup(box.html(), "html.parser")
    asked, solved = html.select(".ed-contributed")
    assert "not drawn by code" in asked.text
    assert (asked.img["src"], solved.img["width"]) == ("../my%20sketch.svg", "90")
    assert box.read(f"site/{FOLDER}/my sketch.svg").encode() == SVG
    assert f"base64,{encoded(SVG)})" in box.read(f"site/{URL}1-one-practice.ipynb")

    folder = box.root / "site" / FOLDER / "2-two"
    images = BeautifulSoup((folder / "index.html").read_bytes(), "html.parser")(alt="A sketch")
    assert [(folder / image["src"]).read_bytes() for image in images] == [red, green, blue]
    assert encoded(green) in (folder / "2-two-solution.ipynb").read_text("utf-8")
    assert grey not in box.files("site").values()


@pytest.mark.parametrize(
    ("text", "content", "message"),
    [
        ("![](a.png)", picture(), "say what the picture shows"),
        ("![image.png](a.png)", picture(), "say what the picture shows"),
        ("![Alt_text](a.png)", picture(), "say what the picture shows"),
        ("![A net](b.png)", picture(), "leads to no file"),
        ("![A net](attachment:a.png)", picture(), "paste the picture into it again"),
        ("![A net](a.png)", b"words", "not a picture"),
        ("![A net](a.jpg)", located(), "says where it was taken"),
        ("![A net](a.svg)", SVG.replace(b"<c", b"<script/><c"), "holds a script"),
        ("![It scores 0.95](a.png)", picture(), "0.95 is not checked"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_faulty_picture_is_a_finding_on_its_line(box, text, content, message):
    box.write(PAGE, FRONT + PART.format(text))
    box.write(f"docs/{FOLDER}/a{text[-5:-1]}", content)
    [finding] = box.build().findings
    assert finding.startswith(f"{PAGE}:{BODY_LINE}: ")
    assert message in finding


def test_a_changed_picture_is_read_and_judged_again(box):
    box.write(PAGE, FRONT + PART.format("![A net](a.png)"))
    box.write(f"docs/{FOLDER}/a.png", picture())
    box.passes()
    box.write(f"docs/{FOLDER}/a.png", picture() + bytes(limits.PICTURE_BYTES))
    assert "over the limit of 1 MB" in box.build().out


def test_a_figure_drawn_over_two_cells_is_shown_before_and_after(box):
    code = """
    # %% first
    import matplotlib.pyplot as plt
    fig, ax = plt.subplots()
    ax.plot([0, 1], color="#111111")
    # %% second
    ax.plot([1, 0], color="#222222")
    # %% third
    plt.figure()
    plt.plot([1, 1], color="#333333")
    ax.plot([0, 0], color="#444444")
    plt.show()
    """
    names = ("first", "second", "third")
    box.problem("".join(f"/// figure | {name}\n    alt: Lines.\n///\n" for name in names), code)
    box.passes()
    drawn = [box.read(f"{RECORD}/{name}.svg") for name in names]
    lines = [[n for n in "1234" if f"#{n * 6}" in svg] for svg in drawn]
    assert lines == [["1"], ["1", "2", "4"], ["3"]]
