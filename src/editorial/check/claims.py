"""Bound numbers and bound statements."""

import json
from typing import Any

from editorial.check.report import Report
from editorial.read.nodes import Binding
from editorial.read.numbers import Number, agrees, rewrite


def shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list):
        return f"({', '.join(map(shown, value[:12]))}{', ...' * (len(value) > 12)})"
    return json.dumps(value, ensure_ascii=False)[:200] if isinstance(value, str) else str(value)


def check_binding(report: Report, binding: Binding, value: Any) -> None:
    said, expression = " ".join(binding.text.split()), binding.expression
    if binding.written is None:
        if value is False:
            report.add(binding.start, f'the page says "{said}", but `{expression}` is false')
        elif value is not True:
            message = f'"{said}" is not a number, so `{expression}` must be True or False'
            report.add(binding.start, f"{message}; it is {shown(value)}")
    elif not agrees(binding.written, value):
        text = rewrite(binding.text, value)
        is_plain = (
            text and isinstance(binding.written, Number) and not any(c in text for c in "±\\/")
        )
        # Rounded as the page would write it, unless that hides the value altogether.
        actual = text if is_plain and text and text.strip("0.,% ") else shown(value)
        message = f"the page says {said}, but `{expression}` is {actual}"
        report.add_fixable(binding.start, binding.start + len(binding.text), text, message)
