"""The points that Romania's official graders give for a mean absolute error."""

import pytest
from metrics import metric_of


# jaredliw/ioai-tsp-2025, onia-romania-2025/ojia/smartcargo/starter_kit.py
@pytest.mark.parametrize(("error", "points"), [(1.6, 80), (5.1, 59), (10.9, 28), (140, 0)])
def test_smartcargo(error, points):
    metric = metric_of("snippets/national/2025/romania-county/1-smartcargo.py")
    assert metric.points(metric.mae([error, 0], [0, error])) == points


# Olimpiada-AI/Propunere-probleme-si-solutii, Dataset si evaluator/Evaluator.ipynb
@pytest.mark.parametrize(("error", "points"), [(6.6, 60), (7.384, 40), (10, 10), (10.1, 0)])
def test_steam_prices(error, points):
    metric = metric_of("snippets/national/2025/romania-sample/1-steam-prices.py")
    assert metric.points(metric.mae([error, 0], [0, error])) == points
