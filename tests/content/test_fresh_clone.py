"""What a newcomer gets from the README's first command."""

import os
import subprocess
import venv

import pytest
from sandbox import ROOT


@pytest.mark.slow
def test_a_fresh_clone_with_only_the_serving_requirements_reruns_nothing(tmp_path):
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    venv.create(clone / ".venv", with_pip=True)
    python = clone / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    install = ["pip", "install", "--quiet", "--no-compile", "--requirement", "requirements.txt"]
    subprocess.run([python, "-m", *install], cwd=clone, check=True)
    built = subprocess.run([python, "-m", "editorial", "build"], cwd=clone, capture_output=True)
    assert b" 0 runs, 0 findings" in built.stderr, built.stdout
