"""A snippet's value as plain JSON, since nothing is unpickled."""

import math
import numbers
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from editorial.run.worker.failures import StepFailed

_MOST_ENTRIES = 1000


def plain(value: Any, depth: int = 0) -> Any:
    if hasattr(value, "tolist"):  # NumPy, pandas, PyTorch and SymPy's matrices
        value = value.tolist()
    if type(value).__module__.startswith("sympy"):
        value = _from_sympy(value)
    if isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal):
        if not math.isfinite(value):
            raise StepFailed(f"the value is {'NaN' if math.isnan(value) else 'infinite'}")
        return float(value)
    if isinstance(value, list | tuple | Mapping) and depth < 4:
        if len(value) > _MOST_ENTRIES:
            raise StepFailed(f"the value has {len(value)} entries, too many to stand on a page")
        if isinstance(value, Mapping):
            return {str(key): plain(item, depth + 1) for key, item in value.items()}
        return [plain(item, depth + 1) for item in value]
    raise StepFailed(f"the value is a `{type(value).__name__}`, not a number or a boolean")


def _from_sympy(value: Any) -> Any:
    if type(value).__name__ in ("BooleanTrue", "BooleanFalse"):
        return bool(value)
    if getattr(value, "is_number", False) and value.is_real:
        return int(value) if value.is_Integer else float(value)
    return str(value) if getattr(value, "is_Symbol", False) else value
