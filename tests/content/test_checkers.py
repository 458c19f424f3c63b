"""Our checkers reject wrong solutions, and accept right ones that differ from ours."""

import pytest
from sandbox import ROOT

from editorial.cli import main
from editorial.judge import judge

ATTENTION = ("usaaio/2026/round-2/1-linear-attention", "module")
RELU = ("usaaio/2025/round-1/2-small-networks", "relu")
PAIRS = ("usaaio/2027/mock-1/2-coding", "pair_score")
MARKS = "(positive > negative) + (positive == negative) / 2"
CLOSE = "np.where(np.isclose(positive, negative), 0.5, positive > negative)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "old", "new", "status"),
    [
        (ATTENTION, "1 + F.elu(x)", "1 + F.relu(x)", "wrong"),
        (ATTENTION, "1 + F.elu(x)", "F.elu(1 + x)", "wrong"),
        (ATTENTION, "1 + F.elu(x)", "2 + F.elu(x)", "wrong"),
        (ATTENTION, "1 + F.elu(x)", "x.exp()", "wrong"),
        (ATTENTION, "phi(q)", "q.exp()", "wrong"),
        (ATTENTION, "phi(q)", "phi(q / self.d**0.5)", "passed"),
        (ATTENTION, "phi(keys)", "phi(k[:, :, None]) * phi(self.r[:, self.row])", "passed"),
        (ATTENTION, "1e-9", "1e-6", "passed"),
        (RELU, "torch.where(x > 0, x, 0)", "x.clamp(0, 6)", "wrong"),
        (RELU, "torch.where(x > 0, x, 0)", "(x + x.abs()) / 2", "passed"),
        (PAIRS, MARKS, CLOSE, "wrong"),
        (PAIRS, MARKS, "(np.sign(positive - negative) + 1) / 2", "passed"),
    ],
)
def test_a_variant_of_our_solution(real_site, part, old, new, status):
    page, cell = part
    tasks = (part.exercise for part in real_site.pages[f"docs/{page}.md"].parts)
    task = next(task for task in tasks if task and task.solution.name == cell)
    assert task.solution.code.count(old) == 1
    code = task.solution.code.replace(old, new)
    verdict = judge(code, task.setup, task.checker.code, task.bans)
    assert verdict.status == status, verdict.message


@pytest.mark.slow
def test_a_sample_of_mutants_is_killed(capsys):
    """The weekly job tries them all."""
    assert main(["mutate", "--count", "3"], ROOT) == 0, capsys.readouterr().out
