from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editorial.read.numbers import agrees, read_number, read_written, rewrite

values = st.floats(-1e9, 1e9, allow_nan=False)
places = st.integers(0, 8)


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("0.991", 0.9914, 0.9916),
        ("0.50", 0.504, 0.506),
        ("99.1 %", 0.9914, 99.1),
        ("99.1\u00a0%", 0.991, 0.992),
        (r"99.1\,\%", 0.991, 0.992),
        ("25,557,032", 25557032, 25557033),
        ("25{,}557", 25557, 25.557),
        ("0,93", 0.934, 93),
        ("0{,}930", 0.93, 930),
        ("12,5 %", 0.125, 12.5),
        ("1 234,5", 1234.5, 1234.6),
        ("1,234", 1234, 1.234),
        ("12 045", 12045, 12),
        ("95 percent", 0.95, 95),
        ("25.6 million", 25557032, 25500000),
        ("3e-4", 0.00034, 0.00036),
        (r"3 \times 10^{-4}", 0.0003, 0.003),
        ("-22", -22, 22),
        ("−22", -22, 22),
        ("2/3", 2 / 3, 0.6667),
        (r"\frac{2}{3}", 2 / 3, 0.66),
        ("0.93 ± 0.02", 0.949, 0.951),
        ("93 ± 2 %", 0.949, 0.951),
        ("93 ± 2 per cent", 0.949, 0.951),
        ("25 ± 2 million", 26e6, 26),
        ("1", 1, True),
        ("(200, 50)", [200, 50], [50, 200]),
        ("(B, 3)", ["B", 3], [1, 3]),
        ("[[0, 1], [1, 0]]", [[0, 1], [1, 0]], [0, 1, 1, 0]),
    ],
)
def test_a_written_number_accepts_one_value_and_refuses_its_neighbour(text, right, wrong):
    assert agrees(read_written(text), right)
    assert not agrees(read_written(text), wrong)


@pytest.mark.parametrize("text", ["", "many", "1,2,3", "1/0", "1 ± 0", "1.2.3", "(1, 2"])
def test_words_are_not_numbers(text):
    assert read_written(text) is None


@given(values, places)
def test_a_value_agrees_with_its_own_rounding(value, places):
    for style in ("f", "e", "%"):
        number = read_number(f"{Decimal(repr(value)):.{places}{style}}")
        assert number.holds(value) == (number.value != 0 or abs(value) <= 1e-13)


@given(values, places, st.sampled_from([-2, 2]))
def test_two_steps_in_the_last_digit_never_agree(value, places, steps):
    moved = round(Decimal(repr(value)), places) + Decimal(steps).scaleb(-places)
    assert not read_number(f"{moved:f}").holds(value)


@given(st.integers(-(10**15), 10**15))
def test_separators_do_not_change_a_value(number):
    assert read_number(f"{number:,}").value == Fraction(number)


@given(
    st.sampled_from(["0.00", "0,00", "1 000,5", "2.5 million", "1,000.0", "5.0 %", "−3", "2.5e-3"]),
    values.filter(lambda value: abs(value) > 1e5),  # a smaller one can round to a false zero
)
def test_a_rewritten_number_holds_and_is_stable(style, value):
    text = rewrite(style, value)
    assert agrees(read_written(text), value)
    assert rewrite(text, value) == text
    assert ("%" in text) == ("%" in style)


@given(st.text("0123456789.,-−e%/±()[] \\{}^", max_size=12))
def test_reading_never_raises(text):
    written = read_written(text)
    assert written is None or not agrees(written, None)
