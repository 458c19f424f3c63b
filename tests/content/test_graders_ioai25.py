"""Values that the official scoring code of IOAI 2024 and 2025 gives."""

import numpy as np
import pytest
import torch
from metrics import metric_of


def assert_gives(page, guess, truth, official, convert=np.array):
    metric = metric_of(f"snippets/ioai/{page}.py").metric
    assert metric(convert(guess), convert(truth)) == pytest.approx(official, abs=1e-6)


# IOAI-official/IOAI-2024, On-Site-Round/Lost_in_Hyperspace/Lost_in_Hyperspace.ipynb
def test_hyperspace():
    page = "2024/4-lost-in-a-hyperspace"
    assert_gives(page, [[1, 2, 3], [0, 0, 0]], [[0, 0, 0], [2, 1, 5]], 11.476089)
    assert_gives(page, [[0, 1, 0]], [[0, 0, 0]], 4.166667)


# IOAI-official/IOAI-2024, On-Site-Round/Help_BOBAI/Help_BOBAI.ipynb
def test_bobai():
    assert_gives("2024/5-more-classification", [0, 0, 5, 5], [0, 0, 5, 6], 5 / 9)
    assert_gives("2024/5-more-classification", [0, 1], [0, 0], 1 / 3)


# IOAI-official/IOAI-2024, On-Site-Round/Madarian_Cow/Madarian_Cow.ipynb
@pytest.mark.parametrize(
    ("shown", "hydrant", "wanted", "official"),
    [([3, 0], True, 3, 1), ([3], False, 3, 0), ([0], True, 0, 0), ([0, 3], False, 0, 1)],
)
def test_madarian_cow(shown, hydrant, wanted, official):
    metric = metric_of("snippets/ioai/2024/6-madarian-cow.py").metric
    found = np.isin(np.arange(6), shown)[None]
    assert metric(found, np.array([hydrant]), np.array([wanted])) == official


# skonteye/ioai-2025, At-Home-Round/Radar/Radar.ipynb
def test_radar_people():
    row = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    assert_gives("2025/1-radar-people", row.T, row, 1504 / 4506)
    assert_gives("2025/1-radar-people", [[0, 0]], [[0, 1]], 1 / 1501)


# skonteye/ioai-2025, At-Home-Round/Weather/metric_v5/metrics.py
def test_satellite():
    def masks(rows):
        return torch.tensor(rows).bool()[:, None]

    page, dry = "2025/2-satellite-weather", [0, 0, 0, 0]
    assert_gives(page, [[1, 1, 0, 0], dry], [[0, 1, 1, 1], dry], 0.6, masks)
    assert_gives(page, [[1, 0]], [[0, 0]], 0, masks)


# skonteye/ioai-2025, At-Home-Round/Chameleon/metrics.py
@pytest.mark.parametrize(("secret", "official"), [("I", 0.930103), ("j", 0.928906), ("k", 0)])
def test_chameleon(secret, official):
    assert_gives("2025/3-chameleon", list("abcdefghijk"), secret, official, lambda same: same)


# IOAI-official/IOAI-2025, Individual-Contest/Radar/Grading/Evaluation/metrics.py
def test_radar_classes():
    page = "2025/4-radar-classes"
    assert_gives(page, [[-1, 0, 2], [3, -1, -1]], [[-1, 1, 2], [-1, -1, -1]], 0.509615)
    assert_gives(page, [[-1, -1, -1]], [[-1, -1, 3]], 0.038462)


# IOAI-official/IOAI-2025, Individual-Contest/Chicken_Counting/Solution/Scoring/metrics.py
def test_chicken_counting():
    page = "2025/5-chicken-counting"
    assert_gives(page, [[[3, 5]], [[40, 4]]], [[[10, 0]], [[20, 20]]], 0.860708)
    assert_gives(page, [[[0, 0]]], [[[1, 2]]], 0.367879)


# IOAI-official/IOAI-2025, Individual-Contest/Restroom/Solution/Scoring/metrics.py
def test_restroom():
    assert_gives("2025/7-restroom-icons", [5, 5, 2], [5, 1, 2], 2 / 3)
    assert_gives("2025/7-restroom-icons", [1, 2], [2, 1], 0)


# IOAI-official/IOAI-2025, Individual-Contest/Antique/Scoring/metrics.py
def test_antique():
    assert_gives("2025/8-antique-painting", [1, -1, -1, 1, 1], [1, 1, -1, -1, 1], 0.6)
    assert_gives("2025/8-antique-painting", [-1, 1], [1, -1], 0)


# IOAI-official/IOAI-2025, Individual-Contest/Pixel/Solution/Scoring/metrics.py
@pytest.mark.parametrize(
    ("box", "official"),
    [
        (((168, 168), (224, 224)), True),
        (((0, 0), (56, 57)), False),
        (((0, 0), (14, 224)), True),
        (((5, 5), (5, 9)), False),
    ],
)
def test_pixel_rectangles(box, official):
    assert metric_of("snippets/ioai/2025/9-pixel-efficiency.py").is_valid(box, 224) == official


# hakimcodes-algos/IOAI-2025, GAITE-Contest/Word_Segmentation/Scoring/metrics.py
def test_word_segmentation():
    page = "2025/10-word-segmentation"
    assert_gives(page, [[0, 1, 0, 0, 0, 1]], [[0, 1, 0, 1, 0, 1]], 0.4, list)
    assert_gives(page, [[0, 1, 0, 0], [0, 0, 0, 1]], [[0, 1, 0, 1], [1, 0, 0, 1]], 0.5, list)
