"""Tests a formula against the snippet's own way of reaching the same value."""

import operator
from numbers import Real
from typing import Any

import numpy as np

from editorial.kinds.identity import Compare, Samples
from editorial.read.formula import FUNCTIONS, Variable
from editorial.read.snippet import names_used, parse
from editorial.run.worker.failures import StepFailed

_DRAWS = 20
_KEPT = 8
_NOTATION = {name: operator.attrgetter(path)(np) for name, path in FUNCTIONS.items()}
_NOTATION |= {"pi": np.pi, "e": np.e}


def compare_formula(request: Compare, check: Any, names: dict[str, Any]) -> Samples:
    """For a scalar formula, a few of the draws are kept: the page tests a reader's with them."""
    rng = np.random.default_rng(0)
    samples = []
    for _ in range(_DRAWS if request.variables else 1):
        drawn = {variable.name: _draw(rng, variable) for variable in request.variables}
        claimed = np.asarray(eval(request.formula, names | _NOTATION | drawn), dtype=float)
        found = np.asarray(eval(check, names | drawn), dtype=float)
        where = ", ".join(f"{n} = {v}" for n, v in drawn.items() if not np.ndim(v))
        where = f"at {where}" if where else "on random input"
        if not (np.isfinite(claimed).all() and np.isfinite(found).all()):
            raise StepFailed(f"{where}, the answer or its check is NaN or infinite")
        size = np.abs(claimed).max()
        if claimed.shape != found.shape or np.abs(claimed - found).max() > 1e-6 * size + 1e-9:
            raise StepFailed(
                f"{where}, the answer gives {claimed}, but `{request.code}` is {found}"
            )
        if not claimed.ndim and not any(map(np.ndim, drawn.values())):
            samples.append([*drawn.values(), float(f"{claimed:.10g}")])
    own = names_used(parse(request.formula, "eval")) - _NOTATION.keys() - drawn.keys()
    constants = {name: float(names[name]) for name in sorted(own) if isinstance(names[name], Real)}
    result: Samples = {"samples": samples[:_KEPT]}
    if constants:
        result["constants"] = constants
    return result


def _draw(rng: np.random.Generator, variable: Variable) -> Any:
    low, high = variable.low, variable.high
    if variable.whole:
        return int(rng.integers(int(low), int(high), endpoint=True))
    if variable.shape:
        return rng.uniform(low, high, variable.shape)
    return float(f"{rng.uniform(low, high):.5g}")
