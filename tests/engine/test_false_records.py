"""No record says more than a fresh run of `python FILE` would."""

import errno
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sandbox import CONFIG, FOLDER, PAGE, RECORD, SNIPPET

from editorial.project import Project
from editorial.run import record, surroundings

HERE = f"snippets/{FOLDER}"
OPTIONAL = "try:\n    from extra import x\nexcept ImportError:\n    x = len('a')"


def test_a_failed_rerun_leaves_no_record_to_publish(box, monkeypatch):
    box.problem(code="import os\nassert not os.getenv('BROKEN')").passes()
    monkeypatch.setenv("BROKEN", "1")
    assert box.build("--force").status == 1
    assert "AssertionError" in box.build().out


def test_a_rerun_without_a_library_keeps_the_record(box, monkeypatch):
    box.problem(code="import os, yaml\nassert not os.getenv('BROKEN')").passes()
    records = box.files("records")
    monkeypatch.setenv("BROKEN", "1")
    monkeypatch.setattr(surroundings, "installed_version", lambda name: None)
    assert box.build("--force").status == 1
    assert box.files("records") == records


def test_a_failed_edit_keeps_the_record_for_its_undoing(box):
    box.problem().passes()
    box.write(SNIPPET, "1 / 0")
    assert box.build().status == 1
    assert box.problem().passes().runs == 0


def test_a_file_that_was_found_and_is_then_deleted(box):
    box.write(f"{HERE}/flag", "")
    box.problem(
        "[1]{= x}", "from pathlib import Path\nx = int(Path('fl' + 'ag').exists())"
    ).passes()
    (box.root / HERE / "flag").unlink()
    assert box.build().status == 1


def test_a_file_that_is_looked_for_without_os_stat(box):
    box.problem("[0]{= x}", "import os\nx = int(os.access('fl' + 'ag', os.F_OK))").passes()
    box.write(f"{HERE}/flag", "")
    assert box.build().status == 1


def test_a_file_that_only_another_process_or_c_code_reads(box):
    run = "import subprocess, sys\nx = int(subprocess.check_output([sys.executable, {}]))"
    climb = "Path.cwd().parents[3] / 'data' / 'x.txt'"
    box.write(f"{HERE}/tool.py", "print(open('../../../../data/x.txt').read())")
    box.write("data/x.txt", "1")
    box.problem("[1]{= x}", run.format("'tool.py'"))
    code = run.format(f"'-c', 'import sys; print(open(sys.argv[1]).read())', {climb}")
    box.problem("[1]{= x}", f"from pathlib import Path\n{code}", name="2-two").passes()
    box.write("data/x.txt", "2")
    assert box.build().out.count("`x` is 2") == 2


def test_a_helper_that_appears_later(box):
    box.problem("[1]{= x}", OPTIONAL).passes()
    box.write(f"{HERE}/extra.py", "x = 2")
    assert "`x` is 2" in box.build().out


def test_a_helper_on_pythonpath(box, tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    (helper := tmp_path / "lib/extra.py").write_text("x = 1")
    monkeypatch.setenv("PYTHONPATH", str(helper.parent))
    monkeypatch.syspath_prepend(helper.parent)
    box.problem("[1]{= x}", OPTIONAL).passes()
    assert box.passes().runs == 0 and str(tmp_path) not in box.read(f"{RECORD}/record.json")
    helper.write_text("x = 22")
    assert "`x` is 22" in box.build().out


@pytest.mark.parametrize(
    ("code", "library"),
    [("import jinja2", "markupsafe"), ("__import__('tq' + 'dm')", "tqdm"), (OPTIONAL, "extra")],
)
def test_a_library_that_is_imported_indirectly_or_optionally(box, monkeypatch, code, library):
    box.problem(code=code).passes()
    real = surroundings.installed_version
    monkeypatch.setattr(
        surroundings, "installed_version", lambda name: "0" if name == library else real(name)
    )
    assert box.passes().runs == 1


def test_a_page_that_reads_nothing_is_not_rerun_for_its_neighbours(box):
    box.problem(code="label = 'data'").passes()
    for path in ("data/x.csv", f"{HERE}/submission.csv", f"{HERE}/3-moved.py", "README.md"):
        box.write(path, "")
    assert box.passes().runs == 0


def test_a_list_of_mutants_reruns_no_page_that_uses_its_folder(box):
    box.problem(code="import os\nx = os.path.exists('model')").passes()
    box.write(f"{HERE}/2-other.mutants.toml", "")
    assert box.passes().runs == 0


def test_a_failed_copy_is_a_finding(box, monkeypatch):
    def half_copy(source, target):
        if source.endswith("x.txt"):
            Path(target).write_text("1")
            raise OSError(errno.EFBIG, "File too large")
        shutil.copyfile(source, target)

    monkeypatch.setattr(shutil, "copy", half_copy)
    box.write(f"{HERE}/x.txt", "11")
    result = box.problem(code="open('x.txt').read()").problem(name="2-two").build()
    assert (
        f"{HERE}/x.txt:1: the file cannot be copied for the run of {PAGE}: File too large"
        in result.out
    )
    assert "2-two" not in result.out and not (box.root / RECORD).exists()


def test_asserts_always_run(box, monkeypatch):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    assert "AssertionError" in box.problem(code="assert 1 > 2").build().out


def test_no_import_is_lent_by_another_page_or_by_the_engine(box):
    draws = "# %% plot\nimport matplotlib\nmatplotlib.pyplot.plot([1])"
    box.problem(code="import matplotlib.pyplot, matplotlib.animation")
    box.problem(code="import matplotlib as mpl\nmpl.animation.FuncAnimation", name="2-two")
    box.problem("/// figure | plot\n    alt: A line.\n///", draws, name="3-three")
    box.problem(
        code="import matplotlib.pyplot, matplotlib as mpl\nmpl.ticker.Locator", name="4-four"
    )
    two, three = box.build().findings
    assert "2-two.py:2: AttributeError" in two and "3-three.py:3: AttributeError" in three


@pytest.mark.parametrize(
    "make", ["open('x.txt')", "__import__('sqlite3').connect('').execute('select 1')"]
)
def test_a_claim_may_not_use_up_what_cannot_be_pickled(box, make):
    box.write(f"{HERE}/x.txt", "a\nb\n")
    code = f"# %% first\nf = {make}\n# %% second\nrest = list(f)"
    [finding] = box.problem('--8<-- "first"\n\n[a row]{= bool(next(f))}', code).build().findings
    assert "`f`, which a later cell uses" in finding


@pytest.mark.parametrize(
    "code",
    [
        *(
            f"{line}\nx = abs(SEED)"
            for line in ("SEED = 1", "SEED, N = 1, 5", "SEED: int = 1", "N = SEED = 1")
        ),
        "if __name__ == '__main__':\n    SEED = 1\n    x = abs(SEED)",
        "for SEED in range(2):\n    x = abs(SEED)",
    ],
)
def test_reseeding_varies_the_seed_however_it_is_set(box, code):
    box.problem("[it is small]{= x < 12}", code).passes("--reseed", "2")
    [finding] = box.build("--reseed", "10..11").findings
    assert "with SEED + 11" in finding


def test_reseeding_that_varies_nothing_says_so(box):
    assert "nothing reads `SEED`" in box.problem(code="SEED = 0").build("--reseed", "1").out


def test_a_build_deletes_nothing_that_it_did_not_make(box):
    box.problem().problem(name="2-two").passes()
    mine = {
        f"{RECORD}/logo.svg": "<svg/>",
        f"{RECORD}/old/notes.txt": "a",
        "records/a/record.json": "{}",
    }
    for path, text in mine.items():
        box.write(path, text)
    box.passes("--force")
    (box.root / PAGE).unlink()
    box.passes()
    assert {path: box.read(path) for path in mine} == mine
    assert record.load(Project(box.root), PAGE) is None


def test_a_full_disk_is_a_finding(box, monkeypatch):
    real = Path.write_bytes

    def write(file, content):
        if file.is_relative_to(box.root):
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(file, content)

    box.problem()
    monkeypatch.setattr(Path, "write_bytes", write)
    assert box.build().findings == [
        f"{PAGE}:1: its record cannot be written: No space left on device"
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/shm")
def test_the_cache_may_be_on_another_file_system(box):
    with TemporaryDirectory(dir="/dev/shm") as elsewhere:
        (box.root / ".cache").symlink_to(elsewhere)
        box.problem().passes()
        assert box.passes().runs == 0


@pytest.mark.parametrize("setting", ["exclude_docs", "draft_docs"])
def test_an_excluded_page_leaves_no_trace_on_the_site(box, setting):
    box.problem().problem("Wombats.", "wombat = 1", name="2-wombat")
    box.edit(f"docs/{FOLDER}/2-wombat.md", "Why?", "Why wombats?")
    box.write("mkdocs.yml", f"{CONFIG}{setting}: 2-*.md\n")
    box.html()
    site = box.files("site")
    assert [path for path in site if "wombat" in str(path) or b"wombat" in site[path].lower()] == []


@pytest.mark.parametrize("setting", ["2-*.md", "|\n  /none.md\n  2-*.md", "!ENV [UNSET, 2-*.md]"])
def test_the_commands_leave_an_excluded_page_out_as_the_site_does(box, setting):
    box.problem().problem(name="2-wombat").passes()
    records = box.files("records")
    box.write(f"{HERE}/2-wombat.py", "1 / 0")
    box.write("mkdocs.yml", f"{CONFIG}exclude_docs: {setting}\n")
    assert box.passes().runs == 0
    assert box.files("records") == records
    assert "left out by `exclude_docs`" in box.build(f"{FOLDER}/2-wombat").err
    box.edit(PAGE, "Why?", "Why [this](2-wombat.md)?")
    assert "2-wombat.md" in box.build().out


@pytest.mark.parametrize(
    ("settings", "runs"),
    [
        ("exclude_docs: !ENV UNSET", 2),
        ("extra: {own: &own {exclude_docs: 2-*.md}}\n<<: *own", 1),
        ("extra: {own: !!python/name:no.such.module ''}\nexclude_docs: 2-*.md", 1),
    ],
)
def test_the_commands_read_the_settings_as_mkdocs_does_but_import_nothing(box, settings, runs):
    box.problem().problem(name="2-wombat").write("mkdocs.yml", f"{CONFIG}{settings}\n")
    assert box.passes().runs == runs


def test_a_page_in_draft_docs_is_still_checked(box):
    box.problem(code="1 / 0").write("mkdocs.yml", f"{CONFIG}draft_docs: 1-*.md\n")
    assert "ZeroDivisionError" in box.build().out


@pytest.mark.parametrize(
    "setting, cause", [("[a.md]", "one pattern on each line"), ("[a.md", 'mkdocs.yml", line')]
)
def test_a_command_says_what_is_wrong_with_the_settings(box, setting, cause):
    box.problem().write("mkdocs.yml", f"{CONFIG}exclude_docs: {setting}\n")
    result = box.build()
    assert result.status == 2
    assert cause in result.err


def test_a_menu_of_ones_own_is_refused(box):
    box.problem().write("mkdocs.yml", f"{CONFIG}nav: [index.md]\n")
    assert "remove `nav`" in box.mkdocs().err
