"""Answers as people type them."""

import math

import pytest

EXACT = {"mode": "number", "absolute": 0, "relative": 0}
SLOPE = {
    "mode": "formula",
    "variables": ["x"],
    "constants": {"lam": 0.7},
    "samples": [[x, 0.7 * (1 - math.tanh(x) ** 2)] for x in (0.3, -1.2)],
}
CASES = {
    "a half": (
        EXACT | {"answer": 0.5},
        ["0.5", ".5", "1/2", "5e-1", "50%", "50\u00a0%", "0,5", " +0.50 ", "p = 2^-1", "0,500"],
        ["5", "0.501", "-0.5", "1/0", "0/0"],
        ["", "half", "1 2", "0.5.", "(1", "0,5,", "1,500", "constructor", "(" * 5000],
    ),
    "negative": (EXACT | {"answer": -22}, ["-22", "−22", "- 22"], ["22"], []),
    "large": (
        EXACT | {"answer": 25557032},
        ["25,557,032", "25 557 032", "25.557.032", "25557032.0", "2.5557032 × 10^7"],
        ["25,557,033"],
        ["25,557", "25,55,7032"],
    ),
    "rounded": (
        EXACT | {"answer": 1 / math.sqrt(2), "absolute": 0.0005},
        ["0.707", "1/sqrt(2)", "√2/2", r"\frac{\sqrt{2}}{2}"],
        ["0.71", "0.708"],
        [],
    ),
    "a shape": (
        EXACT | {"answer": ["B", 512, 7]},
        ["(B, 512, 7)", "b,512,7", "B x 512 x 7", "[B 512 7]", "torch.Size([B, 2^9, 7])"],
        ["(B, 7, 512)", "(512, 7)", "7"],
        [],
    ),
    "a matrix": (
        EXACT | {"answer": [[0, -1], [0.5, 0]]},
        ["[[0, -1], [1/2, 0]]", "0 -1; .5 0", "np.array([[0,−1],[1 / 2,0]])", "[[0 -1] [.5 0]]"],
        ["[[0, .5], [-1, 0]]", "0, -1, .5, 0"],
        ["[[0, -1], [1/2, 0]"],
    ),
    "a vector": (EXACT | {"answer": [1, 2]}, ["[[1], [2]]", "(1, 2)", "1; 2"], ["2, 1"], []),
    "a formula": (
        SLOPE,
        [
            "lam * (1 - np.tanh(x)**2)",
            "λ(1 − tanh²(x))",
            "lambda sech^2 x",
            "4lam/(e^x + e^-x)^2",
            r"\frac{\lambda}{\cosh^2(|X|)}",
        ],
        ["lam * (1 - tanh(x))", "1 - tanh(x)^2", "log(-1)"],
        ["1/2x", "tanh x^2", "y", "x +"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_right_wrong_and_unclear(visit, small, name):
    spec, *groups = CASES[name]
    statuses = zip(("right", "wrong", "unclear"), groups, strict=True)
    expected = {text: status for status, texts in statuses for text in texts}
    script = """async ([spec, texts]) => {
      const { grade } = await import("./assets/editorial/practice/grade.js");
      return texts.map((text) => [text, grade(spec, text).status]);
    }"""
    assert dict(visit(small).evaluate(script, [spec, list(expected)])) == expected
