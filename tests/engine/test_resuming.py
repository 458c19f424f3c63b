"""In the preview, an edited page runs on from a checkpoint, and shows what a full run would."""

import random
import sys

import psutil
import pytest
from sandbox import FOLDER, PAGE, SNIPPET, eventually, is_alive

from editorial import limits
from editorial.pipeline import Pipeline
from editorial.project import Project
from editorial.run import record as records

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork")
COSTLY = f"time.sleep({limits.CHECKPOINT_SECONDS})"


class Editor:
    def __init__(self, box, pipeline):
        self.box, self.pipeline = box, pipeline

    def save(self, cells, claims):
        """Gives the resumed run's record, if there was one, and the full run's."""
        code = "".join(f"# %% c{n}\n{cell}\n" for n, cell in enumerate(cells))
        text = "".join(
            f'--8<-- "c{n}"\n\n' + "".join(f"[1]{{= {claim}}}\n\n" for claim in claims.get(n, ()))
            for n in range(len(cells))
        )
        self.box.problem(text, code)
        return self.run()

    def run(self):
        self.pipeline.memo.refresh()
        shown = []
        page = self.pipeline.pages.get(PAGE)
        full = self.pipeline.runner.start([page], early=shown.append)[page].result()
        return next(iter(shown), None), full


@pytest.fixture
def editor(box):
    with Pipeline(Project(box.root)) as pipeline:
        yield Editor(box, pipeline)


def assert_same(resumed, full):
    assert resumed is not None
    assert (resumed.results, resumed.failures) == (full.results, full.failures)
    assert resumed.figures == full.figures


SETUP = """\
import random, time
import numpy as np
random.seed(1); np.random.seed(2); rng = np.random.default_rng(3)
lines, raw, seen = open("numbers.txt"), open("numbers.txt", "rb", 0), []"""
DRAWS = [
    "random.random()",
    "np.random.rand()",
    "rng.normal()",
    "int(next(lines))",
    "raw.read(7)[0]",
    "print(len(seen)) or 0",
]
TORCH = """
import torch
torch.manual_seed(4); net = torch.nn.Linear(2, 1); optimiser = torch.optim.Adam(net.parameters())
def train():
    (loss := net(torch.randn(8, 2)).square().mean()).backward(); optimiser.step()
    return loss.item()"""


@pytest.mark.parametrize(
    ("setup", "draws", "edits"),
    [
        (SETUP, DRAWS, 4),
        pytest.param(SETUP + TORCH, [*DRAWS, *["train()"] * 3], 25, marks=pytest.mark.slow),
    ],
    ids=["numpy", "torch"],
)
def test_after_random_edits_a_resumed_run_equals_a_full_one(editor, setup, draws, edits):
    chance = random.Random(0)
    editor.box.write(f"snippets/{FOLDER}/numbers.txt", "".join(f"{n}\n" for n in range(9999)))

    def cell(is_costly):
        statements = [f"seen.append({draw})" for draw in chance.sample(draws, 5)]
        return "; ".join(statements + [COSTLY] * is_costly)

    cells, claims = [setup, cell(True), cell(False), cell(True), cell(False)], {0: ["len(seen)"]}
    claims[4] = ["sum(seen)"]
    assert editor.save(cells, claims)[0] is None
    for _ in range(edits):
        place = chance.randrange(2, len(cells))
        if chance.random() < 0.5:
            cells[place] = cell(COSTLY in cells[place])
        else:
            claims.setdefault(place - 1, []).append(f"seen[{chance.randrange(-5, 5)}]")
        assert_same(*editor.save(cells, claims))


def test_only_what_follows_the_checkpoint_runs_and_only_the_full_run_is_stored(editor, tmp_path):
    log = tmp_path / "log"
    cells = [f"import os, time; open({str(log)!r}, 'a').write('x'); {COSTLY}", "y = 1 / 0"]
    editor.save(cells, {})
    cells[1] = "y = os.getpid()"
    resumed, full = editor.save(cells, {1: ["y"]})
    assert log.read_text() == "xx"
    assert resumed.results != full.results == records.load(Project(editor.box.root), PAGE).results


def test_an_edited_figure_and_an_error_are_as_in_a_full_run(editor):
    has_a_font_open = "import matplotlib.pyplot as plt\nplt.title('x').figure.canvas.draw()"
    code = f"import time\n{has_a_font_open}\nplt.close()\n{COSTLY}\n# %% plot\nplt.xlabel('a')\n"
    editor.box.problem("/// figure | plot\n    alt: An axis.\nLook.\n///", code)
    first = editor.run()[1]
    editor.box.edit(SNIPPET, "'a'", "'b'")
    resumed, full = editor.run()
    assert_same(resumed, full)
    assert full.figures != first.figures
    editor.box.edit(SNIPPET, "'b'", "missing")
    assert_same(*editor.run())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("open('notes', 'w').write('a')", "open('notes', 'a').write('b')"),
        ("name = tempfile.mkdtemp()", "os.rmdir(name)"),
        ("import mmap; memory = mmap.mmap(-1, 8)", "memory[0] += 1"),
        ("file = open(os.devnull, 'w')", "pass"),
        ("threading.Thread(target=time.sleep, args=[9], daemon=True).start()", "pass"),
        ("child = subprocess.Popen(['sleep', '9'])", "pass"),
    ],
)
def test_what_a_fork_cannot_copy_means_a_full_run(editor, before, after):
    cells = [f"import os, subprocess, tempfile, threading, time; {before}; {COSTLY}", after]
    editor.save(cells, {})
    resumed, full = editor.save(cells, {1: ["len(os.name)"]})
    assert (resumed, full.failures) == (None, [])


def test_an_edit_before_the_checkpoint_or_of_a_data_file_means_a_full_run(editor):
    editor.box.write(f"snippets/{FOLDER}/x.txt", "1")
    cells = ["import time; x = int(open('x.txt').read())", COSTLY]
    editor.save(cells, {})
    assert editor.save(cells, {0: ["x"]})[0] is None
    editor.box.write(f"snippets/{FOLDER}/x.txt", "22")
    assert editor.save(cells, {0: ["x"], 1: ["x"]})[0] is None


def test_a_file_elsewhere_that_later_cells_changed_means_a_full_run(editor, tmp_path_factory):
    file = repr(str(tmp_path_factory.mktemp("elsewhere") / "notes"))
    cells = [
        f"import time; open({file}, 'w').write('a'); {COSTLY}",
        f"open({file}, 'a').write('b')",
    ]
    editor.save(cells, {})
    assert editor.save(cells, {1: ["len(time.__name__)"]})[0] is None


def test_a_cell_that_starts_to_use_what_a_claim_changed_means_a_full_run(editor):
    cells, claims = ["import time; xs = [1, 1]", COSTLY, "y = 1"], {0: ["xs.pop()"]}
    editor.save(cells, claims)
    assert_same(*editor.save([*cells[:2], "y = 2"], claims))
    resumed, full = editor.save([*cells[:2], "y = len(xs)"], claims)
    assert resumed is None
    assert "changes `xs`" in full.failures[0].message


def test_another_file_spoils_the_checkpoints_only_if_the_run_uses_it(editor):
    editor.box.write("data/x.txt", "1")
    cells = [f"import time; {COSTLY}", "x = 1"]
    editor.save(cells, {})
    editor.box.write(f"{SNIPPET}~", "a backup")
    editor.box.write("docs/index.md", "Welcome.")
    assert_same(*editor.save(cells, {1: ["x"]}))
    editor.box.write("data/x.txt", "22")
    cells[1] = "x = int(open('../../../../data/x.txt').read())"
    resumed, full = editor.save(cells, {1: ["x"]})
    assert (resumed, full.results[-1]["value"]) == (None, 22)


def processes_in(folder):
    return [
        p for p in psutil.process_iter(["cwd"]) if (p.info["cwd"] or "").startswith(str(folder))
    ]


def test_the_preview_shows_the_resumed_run_first_and_leaves_no_process(box, tmp_path, monkeypatch):
    scratch, hold = tmp_path.parent / "resumed", tmp_path / "hold"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    cells = "".join(f"# %% c{n}\n{COSTLY}\n" for n in range(limits.CHECKPOINTS + 2))
    code = f"import os, time\nwhile os.path.exists({str(hold)!r}): time.sleep(0.01)\n{cells}x = 5"
    with box.problem("[5]{= x}", code).serving() as preview:
        assert preview.shows('data-value="5"')
        assert eventually(lambda: len(processes_in(scratch)) == limits.CHECKPOINTS)
        hold.touch()
        box.edit(PAGE, "[5]{= x}", "[6]{= x + 1}")
        assert preview.shows('data-value="6"')
        family = processes_in(scratch)
    assert eventually(lambda: not any(map(is_alive, family)))
