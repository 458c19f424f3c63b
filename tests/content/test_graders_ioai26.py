"""The IOAI 2026 metrics, against values from the graders in IOAI-official/IOAI-2026.

A path that starts with a number is under Individual-Contest/, and its file is in
code/grading-original/. Night Watch has no grader that we could read.
"""

import itertools

import numpy as np
import pytest
from metrics import metric_of


def cell(page, name="metric"):
    return metric_of(f"snippets/ioai/2026/{page}.py", name)


@pytest.mark.parametrize(
    ("actions", "delivered", "steps"),
    [
        ([0, 2, 4, 5, 0, 5], True, 6),
        ([1] * 116 + [2, 4, 0, 5], True, 120),
        ([1] * 117 + [2, 4, 0, 5], False, 120),
        ([2, 0, 4, 5], False, 120),
    ],
)
def test_robot_delivery(actions, delivered, steps):
    """`run_episode` in At-Home-Round/Home-Task-2.ipynb."""
    maps = {
        "walls": np.arange(64).reshape(1, 8, 8) == 8,
        "depots": np.array([[(0, 1), (1, 1), (7, 0), (7, 1), (7, 2), (7, 3)]]),
        "start": np.array([(0, 0)]),
        "package": np.array([0]),
        "home": np.array([1]),
    }
    script = itertools.chain(actions, itertools.repeat(5))
    done, log = cell("2-robot-delivery", "world").play(lambda *_: [next(script)], maps)
    assert (done[0], len(log)) == (delivered, steps)


@pytest.mark.parametrize(
    ("P", "official"),
    [
        ([0, 1, 2, 3, 4, 5, 6], 0.571429),
        ([2, 0, 5, 1, 6, 4, 3], 0.857143),
        ([3.0, 0, 6, 1, 5, 2, 4], 0),
    ],
)
def test_find_the_order(P, official):
    """1_Find_the_Order, check.py."""
    ours = cell("4-find-the-order").metric([P], [[3, 0, 6, 1, 5, 2, 4]])
    assert ours == pytest.approx(official, abs=1e-6)


@pytest.mark.parametrize(
    ("guess", "truth", "robot", "official"),
    [
        ([0, 1, 2, 0, 4, 0], [0, 1, 2, 3, 4, 5], [0, 0, 0, 0, 1, 1], 62.5),
        ([5, 1, 2, 2, 4, 0, 3], [5, 1, 0, 3, 4, 1, 3], [0, 2, 2, 2, 5, 5, 3], 70.8333),
    ],
)
def test_robot_chasing(guess, truth, robot, official):
    """2_Robot_Chasing, check.py."""
    ours = cell("5-robot-chasing").metric(*np.array([guess, truth, robot]))
    assert ours == pytest.approx(official, abs=1e-4)


class Counter:
    word = 1

    def respond(self, winner, loser):
        self.word += 1
        return self.word


@pytest.mark.parametrize(
    ("secrets", "official"), [([11], 100), ([12, 31], 79), ([17, 32, 0], 29.333333)]
)
def test_potato(secrets, official):
    """3_Potato, grader.py. This player ignores the verdicts, so any judge will do."""
    assert cell("6-potato").metric(Counter, np.eye(60), secrets) == pytest.approx(official)


@pytest.mark.parametrize(
    ("successes", "norms", "official"),
    [
        ([[1, 1], [1, 0]], [[0.001, 0.002], [0.0005, 0.003]], 60.014864),
        ([[1, 0], [0, 0]], [[0.5, 0], [0, 0]], 12.5),
    ],
)
def test_double_agent(successes, norms, official):
    """4_Double_Agent_Dilemma, evaluate.py, on pictures of 8 by 8 pixels."""
    torch = pytest.importorskip("torch")
    metric = cell("7-double-agent-dilemma").metric
    ours = metric(torch.tensor(successes), torch.tensor(norms), size=192, K=50_000)
    assert ours == pytest.approx(official, abs=1e-4)


@pytest.mark.parametrize(
    ("guesses", "switches", "official"),
    [
        ([300, 400, 275], [300] * 3, 71.556007),
        ([0, 600], [120, 410], 22.538142),
        ([601], [590], 89.583414),
    ],
)
def test_ghost(guesses, switches, official):
    """5_Ghost_of_Machine, checker.py."""
    ours = cell("8-ghost-of-the-machine").metric(guesses, [("x" * 600, t) for t in switches])
    assert ours == pytest.approx(official)


@pytest.mark.parametrize(
    ("guess", "truth", "scale", "official"),
    [([-0.5, 0, -1], -1, 1, 0.5), ([0.02, -0.05, 0], 0, 0.1, 0.766667), ([1e19, 0, 0], 0, 0.1, 0)],
)
def test_ioai_field(guess, truth, scale, official):
    """6_IOAI_Field, metrics/field_score.py."""
    torch = pytest.importorskip("torch")
    ours = cell("9-ioai-field").closeness(torch.tensor(guess), torch.tensor(truth), scale)
    assert ours == pytest.approx(official, abs=1e-6)


@pytest.mark.parametrize(("calls", "official"), [(1, 0.98), (5, 0.90), (15, 0.70)])
def test_john_wilkins(calls, official):
    """The examples in At-Home-Round/Home-Task-3.ipynb, whose grader is kept elsewhere."""
    assert cell("3-john-wilkins").points(True, calls) == pytest.approx(official)
