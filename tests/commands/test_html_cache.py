import shutil

from sandbox import CONFIG, FOLDER, PAGE, SNIPPET

FIGURE = "/// figure | plot\n    alt: A line.\n///"
CODE = """
# %% plot
import matplotlib.pyplot as plt
x = float(open("x.txt").read())
plt.figure(figsize=(int(open("width.txt").read()), 1)).text(0, 0, "a")
"""


def test_kept_html_follows_all_that_it_was_made_from(box):
    box.problem(f"Old [words](index.md): [1]{{= x}}.\n\n{FIGURE}", CODE)
    box.write(f"snippets/{FOLDER}/x.txt", "1.1")
    box.write(f"snippets/{FOLDER}/width.txt", "2")
    assert box.html() == box.html()
    box.edit(PAGE, "Old", "New")
    assert "New <a" in box.html()
    box.edit(SNIPPET, "x = ", "# A remark.\nx = ")
    assert "A remark" in box.html()
    box.write(f"snippets/{FOLDER}/x.txt", "1.2")
    assert 'data-value="1.2"' in box.html()
    box.write(f"snippets/{FOLDER}/width.txt", "3")
    assert 'width="288"' in box.html()
    box.write("mkdocs.yml", CONFIG + "use_directory_urls: false\n")
    assert box.mkdocs().status == 0
    assert 'href="index.html">words' in box.read(f"site/{FOLDER}/1-one.html")


def test_kept_html_follows_an_option_of_markdown(box):
    assert "text-align: right" in box.problem("| a |\n|--:|\n| b |").html()
    box.write("mkdocs.yml", CONFIG + "markdown_extensions: [tables: {use_align_attribute: true}]")
    assert 'align="right"' in box.html()


def test_damaged_html_is_made_again(box):
    before = box.problem().html()
    for path, content in box.files(".cache/editorial/memo").items():
        box.write(path, content[:40])
    assert box.html() == before


def test_a_file_that_an_extension_reads_is_followed(box):
    extensions = "markdown_extensions: [abbr, {pymdownx.snippets: {auto_append: [terms.md]}}]\n"
    box.problem("A CNN.").write("mkdocs.yml", CONFIG + extensions)
    for meaning in ("First meaning", "Second meaning"):
        box.write("terms.md", f"*[CNN]: {meaning}\n")
        assert meaning in box.html()


def test_a_packed_file_follows_its_line_ends(box):
    box.problem("[1]{= x}", 'x = int(open("x.txt").read())')
    for content in ("1\r\n", "1\n"):
        box.write(f"snippets/{FOLDER}/x.txt", content)
        box.html()
    warm = box.files("site")
    shutil.rmtree(box.root / ".cache")
    box.html()
    assert box.files("site") == warm
