"""Tests a formula against the snippet's own way of reaching the same value."""

import operator
from numbers import Real
from string import digits
from typing import Any

import numpy as np

from editorial.kinds.identity import Compare, Samples
from editorial.read.formula import FUNCTIONS, Variable
from editorial.read.numbers import ZERO_NOISE
from editorial.read.snippet import names_used, parse
from editorial.run.worker.failures import StepFailed

_DRAWS = 20
_KEPT = 8
_NOTATION = {name: operator.attrgetter(path)(np) for name, path in FUNCTIONS.items()}
_NOTATION |= {"pi": np.pi, "e": np.e}


def compare_formula(request: Compare, check: Any, names: dict[str, Any]) -> Samples:
    """For a scalar formula, a few of the draws are kept: the page tests a reader's with them."""
    rng = np.random.default_rng(0)
    draws = [
        _evaluate(request, check, names, rng) for _ in range(_DRAWS if request.variables else 1)
    ]
    # Near a zero of the formula no digit is safe, so noise is judged by the formula's usual size.
    noise = 1e-9 * min(1.0, float(np.median([np.abs(claimed).max() for _, claimed, _ in draws])))
    samples = []
    for drawn, claimed, found in draws:
        size = np.abs(claimed).max()
        allowed = 1e-6 * size + noise if size else max(noise, float(ZERO_NOISE))
        if claimed.shape != found.shape or np.abs(claimed - found).max() > allowed:
            message = f"the answer gives {claimed}, but `{request.code}` is {found}"
            raise StepFailed(f"{_where(drawn)}, {message}")
        if not claimed.ndim and not any(map(np.ndim, drawn.values())):
            samples.append([*drawn.values(), float(f"{claimed:.10g}")])
    own = names_used(parse(request.formula, "eval")) - _NOTATION.keys() - drawn.keys()
    # If `lam_0` is the answer, then `lam_1` must be read too, as a wrong one.
    stems = {name.rstrip(digits) for name in own if name[-1] in digits}
    own |= {name for name in names.keys() - drawn.keys() if name.rstrip(digits) in stems}
    constants = {name: float(names[name]) for name in sorted(own) if isinstance(names[name], Real)}
    result: Samples = {"samples": samples[:_KEPT]}
    if constants:
        result["constants"] = constants
    return result


def _evaluate(
    request: Compare, check: Any, names: dict[str, Any], rng: np.random.Generator
) -> tuple[dict[str, Any], np.ndarray, np.ndarray]:
    drawn = {variable.name: _draw(rng, variable) for variable in request.variables}
    claimed = np.asarray(eval(request.formula, names | _NOTATION | drawn), dtype=float)
    found = np.asarray(eval(check, names | drawn), dtype=float)
    if not (np.isfinite(claimed).all() and np.isfinite(found).all()):
        raise StepFailed(f"{_where(drawn)}, the answer or its check is NaN or infinite")
    return drawn, claimed, found


def _where(drawn: dict[str, Any]) -> str:
    scalars = ", ".join(f"{name} = {value}" for name, value in drawn.items() if not np.ndim(value))
    return f"at {scalars}" if scalars else "on random input"


def _draw(rng: np.random.Generator, variable: Variable) -> Any:
    low, high = variable.low, variable.high
    if variable.whole:
        return int(rng.integers(int(low), int(high), endpoint=True))
    if variable.shape:
        return rng.uniform(low, high, variable.shape)
    return float(f"{rng.uniform(low, high):.5g}")
