# %% setup
import os
import subprocess
import tempfile

import numpy as np

SEED = 0
rng = np.random.default_rng(SEED)
folder = tempfile.mkdtemp()
# Git must ignore this computer's settings, so that everyone gets the same output.
environment = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "LC_ALL": "C",
}


def output_of(commands: str, where: str) -> str:
    """Run commands in a new shell that starts in a folder. Stop at any error."""
    return subprocess.check_output(
        ["bash", "-e", "-c", commands], cwd=where, env=environment, text=True
    )


def shell(commands: str) -> None:
    print(output_of(commands, folder), end="")


def trial(commands: str) -> str:
    """Check an exercise's answer in a folder of its own."""
    with tempfile.TemporaryDirectory() as empty:
        return output_of(commands, empty).strip()


# %% order
prices = np.array([200, 400])  # cell 1
prices = prices / 10  # cell 2
prices = prices / 10  # cell 2, run a second time
print(prices)  # cell 3


# %% replay
def replay(cells: list[str], order: list[int]) -> dict:
    """Run numbered cells in an order, and return the variables."""
    memory = {}
    for number in order:
        exec(cells[number - 1], memory)
    return memory


# %% draw_order
start, step, factor = rng.integers(1, 8), rng.integers(2, 8), rng.integers(2, 5)
cells = [f"x = {start}", f"x = x + {step}", f"x = x * {factor}"]

# %% files
shell("""
mkdir task
cd task
mkdir data
echo "id,animal" > data/train.csv
echo "1,cat" >> data/train.csv
echo "2,dog" >> data/train.csv
echo "3,cat" >> data/train.csv
cp data/train.csv data/copy.csv
ls data
""")

# %% pipes
shell("""
cd task/data
head -n 2 train.csv
echo "rows with a cat:"
grep -c cat train.csv
echo "the different animals:"
tail -n +2 train.csv | cut -d , -f 2 | sort -u
""")

# %% draw_lines
first, second, third = rng.integers(2, 30, 3)

# %% draw_pipe
top, last = int(rng.integers(10, 40)), int(rng.integers(3, 8))

# %% first_commit
shell("""
cd task
git init -q -b main
git config user.name "Your Name"
git config user.email "you@example.org"
echo "data/" > .gitignore
echo "depth = 3" > model.py
git add .gitignore model.py
git commit -q -m "Baseline"
git ls-files
""")

# %% second_commit
shell("""
cd task
echo "depth = 5" > model.py
git diff | tail -n 2
git add model.py
git commit -q -m "Deeper trees"
git log --format=%s
""")

# %% restore
shell("""
cd task
echo "depth = oops" > model.py
git restore model.py
cat model.py
git show HEAD~1:model.py
""")

# %% draw_git
a, b, c, d = rng.choice(np.arange(2, 30), 4, replace=False)
START = (
    "git init -q -b main; git config user.name A; git config user.email a@example.org"
)
