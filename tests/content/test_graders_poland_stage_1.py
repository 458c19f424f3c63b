"""Values from the checkers in the Polish olympiad's notebooks."""

import numpy as np
import pytest
import torch
from metrics import metric_of


# OlimpiadaAI/I-OlimpiadaAI, first_stage/color_quantization/kwantyzacja_kolorow.ipynb
@pytest.mark.parametrize(("step", "official"), [(2, 42555.647), (7, 47175.764)])
def test_colour_quantisation(step, official):
    metric = metric_of("snippets/national/2024/poland-stage-1/1-colour-quantisation.py")
    painted = (np.arange(111) * step % 256).astype(np.uint8).reshape(1, 37, 3)
    assert metric.terms(painted[:, ::-1], painted).sum() == pytest.approx(official)


# OlimpiadaAI/I-OlimpiadaAI, first_stage/adversarial_attacks/ataki_adwersarialne.ipynb
@pytest.mark.parametrize(("size", "official"), [(0.1, 0.82556094), (0.3, 0.41006765)])
def test_adversarial_similarity(size, official):
    metric = metric_of("snippets/national/2024/poland-stage-1/2-adversarial-attacks.py")
    position = torch.arange(784.0, dtype=torch.float64).reshape(1, 28, 28)
    image = torch.sin(position / 9)
    altered = image + size * torch.cos(position)
    assert metric.ssim(image, altered).item() == pytest.approx(official)


# OlimpiadaAI/I-OlimpiadaAI, final_stage/ciphers/szyfry.ipynb
@pytest.mark.parametrize(("guess", "official"), [([1, 2, 3, 3], 0.5), ([1, 1, 1, 1], 0)])
def test_ciphers(guess, official):
    metric = metric_of("snippets/national/2024/poland-final/1-ciphers.py")
    assert metric.metric(np.array(guess), np.array([1, 2, 3, 4])) == official


# OlimpiadaAI/II-OlimpiadaAI, 1_etap/3_wykrywanie_zaburzen_sygnalu_ekg: the statement's examples
@pytest.mark.parametrize(("fourth", "official"), [(0, 0.75), (1, 0.875)])
def test_ecg_disorders(fourth, official):
    metric = metric_of("snippets/national/2025/poland-stage-1/3-ecg-disorders.py")
    truth = np.repeat([0, 1, 2, 3], [3, 2, 4, 3])
    guess = np.r_[truth[:3], fourth, 0, truth[5:]]
    assert metric.metric(guess, truth) == official


# OlimpiadaAI/II-OlimpiadaAI, 1_etap/4_szum_w_etykietach_danych: it calls balanced_accuracy_score
@pytest.mark.parametrize(("guess", "official"), [([0, 1, 1, 0], 5 / 6), ([1, 1, 1, 1], 0.5)])
def test_noisy_labels(guess, official):
    metric = metric_of("snippets/national/2025/poland-stage-1/4-noisy-labels.py")
    assert metric.metric(torch.tensor(guess), torch.tensor([0, 1, 1, 1])) == pytest.approx(official)


# OlimpiadaAI/II-OlimpiadaAI, 1_etap/5_ukryte_podciagi: its checker accepts both shapes
@pytest.mark.parametrize("guess", [[1.0, 5.0], [[1.0], [5.0]]])
def test_hidden_subsequences(guess):
    metric = metric_of("snippets/national/2025/poland-stage-1/5-hidden-subsequences.py")
    assert metric.mse(torch.tensor(guess), torch.tensor([3.0, 1.0])) == 10
