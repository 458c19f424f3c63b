"""Real data: pinned downloads, and the project's own files on their way to the reader."""

import hashlib
import io
import json
import random
import shutil
import socket
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from platformdirs import user_cache_path
from sandbox import FOLDER, FRONT, PART, SNIPPET, URL

from editorial.publish.notebooks import supplies

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG's rule")
TABLE = b"3,4\n"
SHA256 = hashlib.sha256(TABLE).hexdigest()
READ = "import pooch\nfile = pooch.retrieve({url!r}, {pin!r})\nx = sum(eval(open(file).read()))"
READ_MEMBERS = """
import hashlib, pathlib, pooch
files = sorted(pooch.retrieve({url!r}, None, processor=pooch.Unzip(members=["repo/data"])))
content = b"".join(pathlib.Path(file).read_bytes() for file in files)
assert hashlib.sha256(content).hexdigest() == {pin!r}
x = sum(eval(content))
"""


def archive(**others):
    return supplies.as_zip({"repo/data/t.csv": TABLE, **others})


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        content = archive(readme=b"a") if self.path.endswith(".zip") else TABLE
        self.send_response(404 if "gone" in self.path else 200)
        self.send_header("Content-Length", str(len(content) + 100 * ("cut" in self.path)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    (tmp_path / "cache").mkdir()
    shared = user_cache_path("editorial", ensure_exists=True)
    (tmp_path / "cache/editorial").symlink_to(shared)  # the maths font is slow to cut
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        running.url, running.cache = (
            f"http://127.0.0.1:{running.server_port}",
            tmp_path / "cache/pooch",
        )
        yield running
        running.shutdown()


def downloading(box, code, name="1-one"):
    box.problem("[7]{= x}", code, name)
    box.edit(
        f"docs/{FOLDER}/{name}.md", "title: One", "title: One\nslow: true\nlicence: CC0, by Us"
    )
    return box


def test_a_download_is_shown_and_a_classroom_needs_no_network(box, server, tmp_path):
    downloading(box, READ.format(url=f"{server.url}/t.csv", pin=f"sha256:{SHA256}"))
    downloading(box, READ_MEMBERS.format(url=f"{server.url}/c.zip", pin=SHA256), "2-two")
    html = box.html()
    assert f'href="{server.url}/t.csv"' in html and "4 Bytes" in html and "CC0, by Us" in html
    server.shutdown()
    server.server_close()
    shutil.rmtree(server.cache)
    assert box.passes().runs == 0
    box.write("stick/any name", TABLE)
    assert "has no copy of" in box.editorial("data", "stick").out
    box.write("stick/packed again.zip", archive(readme=b"other bytes"))
    assert box.editorial("data", "stick").status == 0
    subprocess.run([sys.executable, SNIPPET], cwd=box.root, check=True)
    assert box.passes("--force").runs == 2


def test_the_advice_on_a_failed_download_works_with_no_record(box, server):
    downloading(box, READ.format(url=f"{server.url}/gone.csv", pin=SHA256))
    downloading(box, READ_MEMBERS.format(url=f"{server.url}/gone.zip", pin=SHA256), "2-two")
    assert box.build().out.count("`editorial data FOLDER`") == 2
    box.write("stick/a wrong one", b"5,6\n")
    box.write("stick/any name", TABLE)
    box.write("stick/packed.zip", archive())
    assert box.editorial("data", "stick").status == 0
    assert box.passes().runs == 2


def test_each_failed_download_names_its_address_and_leaves_nothing(box, server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        cases = [
            (READ, f"{server.url}/gone.csv", SHA256, "404"),
            (READ, f"{server.url}/cut.csv", SHA256, "IncompleteRead"),
            (READ, f"http://127.0.0.1:{unused.getsockname()[1]}/t.csv", SHA256, "refused"),
            (READ, f"{server.url}/t.csv", "0" * 64, SHA256),
            (READ, f"{server.url}/t.csv", None, "needs its SHA-256"),
            (READ_MEMBERS, f"{server.url}/c.zip", "0" * 64, SHA256),
        ]
        for number, (code, url, pin, _) in enumerate(cases, 1):
            downloading(box, code.format(url=url, pin=pin), f"{number}-case")
        findings = box.build().findings
    for finding, (_, url, _, cause) in zip(findings, cases, strict=True):
        assert url in finding and cause in finding
    assert list(server.cache.iterdir()) == []


def test_a_page_that_downloads_is_slow_and_names_a_licence(box, server):
    out = box.problem(code=READ.format(url=f"{server.url}/t.csv", pin=SHA256)).build().out
    assert "`slow: true`" in out and "`licence`" in out


def run_notebook(file, folder):
    cells = json.loads(file.read_bytes())["cells"]
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    folder.mkdir(exist_ok=True)
    return subprocess.run(
        [sys.executable, "-P", "-c", code], cwd=folder, capture_output=True, text=True
    )


@pytest.mark.parametrize("is_large", [False, True])
def test_data_and_helpers_reach_the_reader_and_nothing_else_does(box, tmp_path, is_large):
    box.write(f"snippets/{FOLDER}/helper.py", "x = 5")
    box.write("data/a.bin", random.Random(0).randbytes(2_100_000 if is_large else 7))
    box.write("data/unread.txt", "private")
    box.write("token.txt", "private")
    code = """
        from helper import x
        open("../../../../token.txt")
        print(x, len(open("../../../../data/a.bin", "rb").read()) % 7)
    """
    assert "The script with its files" in box.problem(code=code).html()
    packed = box.root / f"site/{URL}1-one-files.zip"
    names = zipfile.ZipFile(io.BytesIO(packed.read_bytes())).namelist()
    assert names == ["data/a.bin", SNIPPET, f"snippets/{FOLDER}/helper.py"]
    box.edit(SNIPPET, 'open("../../../../token.txt")', "")
    box.html()
    (reader := tmp_path / "reader").mkdir()
    if is_large:
        shutil.copy(packed, reader)
    done = run_notebook(box.root / f"site/{URL}1-one-solution.ipynb", reader)
    assert done.stdout == "5 0\n", done.stderr


def test_two_problems_of_a_paper_may_share_a_label(box, tmp_path):
    solution = "    code: solve\n    checker: check\nSo."
    for number in (1, 2):
        code = f"# %% solve\ndef f():\n    return {number}\n"
        code += f"# %% check\ndef check(f):\n    assert f() == {number}"
        box.write(f"docs/{FOLDER}/{number}-p.md", FRONT + PART.format(solution))
        box.write(f"snippets/{FOLDER}/{number}-p.py", code)
    box.html("")
    cells = json.loads(box.read(f"site/{FOLDER}/usaaio-2030-round-1.ipynb"))["cells"]
    names, answers = {"In": []}, iter(["def f(): return 1", "def f(): return 2"])
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        exec(
            next(answers) if "starter" in cell["metadata"].get("tags", ()) else cell["source"],
            names,
        )
    assert {f"{FOLDER}/{n}#1.1": True for n in (1, 2)} == names["contest"].RESULTS
