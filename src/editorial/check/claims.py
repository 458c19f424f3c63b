"""Bound numbers and bound statements."""

import json
from typing import Any

from editorial.check.report import Report
from editorial.read.nodes import Binding
from editorial.read.numbers import (
    Number,
    Written,
    agrees,
    comma_question,
    leaves,
    read_written,
    rewrite,
)
from editorial.read.repeats import FEWEST, spread_of

_MOST_SHOWN = 200  # characters


def shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list):
        return f"({', '.join(map(shown, value[:12]))}{', ...' if len(value) > 12 else ''})"
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)
    return f"{text[:_MOST_SHOWN]}..." if len(text) > _MOST_SHOWN else text


def check_binding(report: Report, binding: Binding, value: Any) -> None:
    if binding.repeats:
        _check_repeats(report, binding, value)
    elif binding.written is None:
        _check_statement(report, binding, value)
    else:
        _check_number(report, binding, binding.written, value, f"`{binding.expression}`")


def _said(binding: Binding) -> str:
    return " ".join(binding.text.split())


def _check_statement(report: Report, binding: Binding, value: Any) -> None:
    said, expression = _said(binding), binding.expression
    if value is False:
        report.add(binding.start, f'the page says "{said}", but `{expression}` is false')
    elif value is not True:
        message = f'"{said}" is not a number, so `{expression}` must be True or False'
        report.add(binding.start, f"{message}; it is {shown(value)}")


def _check_repeats(report: Report, binding: Binding, value: Any) -> None:
    written, expression = binding.written, binding.expression
    if not isinstance(written, Number) or written.is_fraction:
        report.add(binding.start, f'"{_said(binding)}" must be the mean, like `0.93 ± 0.02`')
    elif spread := spread_of(value):
        _check_number(report, binding, written, spread.mean, f"the mean of `{expression}`")
    else:
        message = f"`{expression}` must give one number for each of {FEWEST} or more repeats"
        report.add(binding.start, f"{message}; it is {shown(value)}")


def _check_number(
    report: Report, binding: Binding, written: Written, value: Any, subject: str
) -> None:
    if agrees(written, value):
        return
    if question := comma_question(binding.text, value):
        report.add(binding.start, question)
        return
    text = rewrite(binding.text, value)
    is_plain = isinstance(written, Number) and not written.is_fraction and "\\" not in binding.text
    actual = text if text and is_plain else shown(value)
    message = f"the page says {_said(binding)}, but {subject} is {actual}"
    if isinstance(written, Number) and written.value == 0:
        message += "; a written zero claims zero, so give more digits or state a bound"
    if text and not _keeps_signs(written, text):
        text = None
    report.add_fixable(binding.start, binding.start + len(binding.text), text, message)


def _keeps_signs(written: Written, text: str) -> bool:
    pairs = zip(leaves(written), leaves(read_written(text)), strict=True)
    return all(old.has_sign_of(new) for old, new in pairs if isinstance(old, Number))
