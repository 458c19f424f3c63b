"""The Polish tasks' metrics give what the organisers' graders gave on the same inputs.

Each grader is in its task's notebook, in a repository of the GitHub account OlimpiadaAI.
"""

import pytest
from metrics import metric_of

torch = pytest.importorskip("torch")


def metric(page):
    return metric_of(f"snippets/national/{page}.py").metric


@pytest.mark.parametrize(
    ("kept", "error", "official"), [(10, 10.0, 1.116763), (2, 1.0, 1.5), (5, 40.0, 0)]
)
def test_pruning(kept, error, official):
    """I-OlimpiadaAI, first_stage/pruning/pruning.ipynb"""
    layer = torch.nn.Linear(9, 10)
    layer.bias.data[:] = 0
    layer.weight.data = (torch.arange(90) < kept).float().view(10, 9)
    X, y = torch.zeros(2, 9), torch.full((2, 10), error)
    found = metric("2024/poland-stage-1/3-pruning")(layer, X, y)
    assert found["points"] == pytest.approx(official)


def test_dependency_parsing():
    """I-OlimpiadaAI, first_stage/dependency_parsing/analiza_zaleznosciowa.ipynb: the scale."""
    guesses = [(root, [(0, 1), (1, 2), (2, 3)]) for root in (1, 1, 0)]
    found = metric("2024/poland-stage-1/4-dependency-parsing")(guesses, [[1, -1, 3, 1]] * 3)
    assert found["points"] == pytest.approx(0.952381)


@pytest.mark.parametrize(
    ("distance", "accepted", "plausible", "official"), [(0.25, 19, 17, 60), (0.4, 20, 16, 30)]
)
def test_loan(distance, accepted, plausible, official):
    """II-OlimpiadaAI, 2_etap/kredytobranie/kredytobranie.ipynb"""
    X, i = torch.zeros(20, 2), torch.arange(20)
    Z = X + torch.tensor([distance, 0])
    found = metric("2025/poland-stage-2/2-taking-out-a-loan")(X, Z, i < accepted, i < plausible)
    assert found["points"] == official


@pytest.mark.parametrize(
    ("error", "right", "params", "official"),
    [(0.4, 80, (0.05, 0.1), 59), (0.2, 99, (0.01, 0.01), 100)],
)
def test_non_normal_distribution(error, right, params, official):
    """II-OlimpiadaAI, 2_etap/rozklad_nienormalny/rozklad_nienormalny.ipynb"""
    i = torch.arange(100)
    pictures, label = (error * i / 100)[:, None].expand(100, 4), (i % 2).float()
    guess = pictures, torch.where(i < right, label, 1 - label), torch.tensor([params] * 100)
    truth = torch.zeros(100, 4), label, torch.zeros(100, 2)
    found = metric("2025/poland-stage-2/1-non-normal-distribution")(guess, truth)
    assert found["points"] == official
