"""Whatever a snippet does, the finding names its line and the other pages are still checked."""

import signal
import sys

import psutil
import pytest
from sandbox import FOLDER, RECORD, SNIPPET, eventually, is_alive

from editorial import limits
from editorial.run import job

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
WAYS = ["fork", "spawn"] if job.CAN_FORK else ["spawn"]


@pytest.fixture(params=WAYS)
def either(request, box, monkeypatch):
    monkeypatch.setattr(job, "CAN_FORK", request.param == "fork")
    return box


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("def f(:", "SyntaxError"),
        ("input()", "`input()`"),
        ("sys.exit(0)", "`sys.exit`"),
        ("os._exit(0)", "`os._exit`"),
        ("import skimage2", "pip install skimage2"),
        pytest.param("ctypes.string_at(0)", "crashed", marks=posix_only),
        pytest.param("while True: print('x' * 999)", "printed more than", marks=posix_only),
        pytest.param("b = b'x' * 2**28; time.sleep(50)", "of memory", marks=posix_only),
    ],
)
def test_a_fault_names_its_line(either, monkeypatch, line, cause):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 200 * limits.MB)
    either.problem(code=f"import ctypes, os, sys, time\n{line}\n")
    either.problem("[2]{= x}", name="2-two")
    other, fault = either.build().findings
    assert fault.startswith(f"{SNIPPET}:2: ")
    assert cause in fault
    assert "2-two.md" in other
    assert not (either.root / RECORD).exists()


@posix_only
def test_an_endless_loop_is_stopped_at_its_line(either):
    [finding] = either.problem(code="x = 1\nwhile True: x += 1").build("--timeout", "2").findings
    assert finding == f"{SNIPPET}:2: the code was still running here after 2 seconds"


def test_a_traceback_points_into_the_authors_files(box):
    box.write(f"snippets/{FOLDER}/helper.py", "import json\ndef f():\n    json.loads('')\n")
    out = box.problem(code="import helper\nhelper.f()").build().out
    assert out.startswith(f"snippets/{FOLDER}/helper.py:3: json.decoder.JSONDecodeError")
    assert f"called from {SNIPPET}:2" in out
    assert "editorial" not in out


def test_what_works_under_python_works_here(either):
    either.write(f"snippets/{FOLDER}/data.txt", "7")
    code = """
        import argparse, dataclasses, inspect, pickle, subprocess, sys
        from concurrent.futures import ProcessPoolExecutor
        from pathlib import Path

        @dataclasses.dataclass
        class Point:
            x: int

        def square(x):
            return x * x

        if __name__ == "__main__":
            argparse.ArgumentParser().parse_args()
            with ProcessPoolExecutor(1) as pool:
                total = pool.submit(square, pickle.loads(pickle.dumps(Point(3))).x).result()
            total += int(Path("data.txt").read_text())
            total += int(Path(__file__).with_name("data.txt").read_text())
            total += int(subprocess.check_output([sys.executable, "-c", "print(1)"]))
            total += inspect.getsource(square).count("return")
    """
    either.problem("[25]{= total}", code).passes()


def test_one_page_cannot_affect_another_or_the_project(box):
    box.write(f"snippets/{FOLDER}/data.txt", "clean")
    code = """
        import math, pathlib
        data, litter = pathlib.Path("data.txt"), pathlib.Path("litter.txt")
        clean = math.pi > 3 and data.read_text() == "clean" and not litter.exists()
        math.pi = 3
        data.write_text("dirty")
        litter.touch()
    """
    for number in range(1, 6):
        box.problem("[clean]{= clean}", code, f"{number}-page")
    before = box.files("snippets")
    box.passes()
    assert box.files("snippets") == before


def test_unseeded_pages_do_not_share_the_servers_random_state(box):
    for name in ("1-one", "2-two"):
        box.problem("[2.000000]{= x}", "import numpy.random\nx = numpy.random.rand()", name)
    first, second = (finding.split()[-1] for finding in box.build().findings)
    assert first != second


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_build_leaves_no_process_and_no_record(box, tmp_path, stop):
    started = tmp_path / "started"
    code = f"""
        import subprocess, sys, time
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"])
        open({str(started)!r}, "w").close()
        time.sleep(99)
    """
    before = box.problem(code=code).files("docs", "snippets")
    process = box.start("editorial", "build", "--update")
    assert eventually(started.exists)
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(getattr(signal, stop))
    process.wait()
    assert len(family) == 3
    assert eventually(lambda: not any(map(is_alive, family)))
    assert box.files("docs", "snippets", "records") == before
