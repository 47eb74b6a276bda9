"""Converts what a model or a user's code returns into values that the log can store.

The log is replayed and compared, so a value must come back from JSON equal to what was acted on.
"""

import math
import numbers
from collections.abc import Mapping
from typing import Any

MAX_DEPTH = 16
TOO_DEEP = "(nested too deeply)"


def to_storable(value: Any, depth: int = 0) -> Any:
    """Return a copy in JSON's types. Raise TypeError for what has no JSON form, such as a set."""
    if isinstance(value, str):
        return fix_surrogates(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (dict, list, tuple, Mapping)):
        if depth >= MAX_DEPTH:
            return TOO_DEEP
        if isinstance(value, (list, tuple)):
            return [to_storable(item, depth + 1) for item in value]
        return {fix_surrogates(str(k)): to_storable(v, depth + 1) for k, v in value.items()}
    if isinstance(value, (int, numbers.Integral)):
        whole = int(value)
        if -(2**63) <= whole < 2**63:
            return whole
        # Python refuses to print an integer of thousands of digits.
        return str(whole) if whole.bit_length() < 1000 else "(a huge number)"
    if isinstance(value, numbers.Real):
        real = float(value)
        return real if math.isfinite(real) else str(real)
    raise TypeError(f"JSON has no {type(value).__name__}")


def fix_surrogates(text: str) -> str:
    """Join surrogate pairs, and replace a lone surrogate, which UTF-8 cannot encode."""
    # A subclass of str, such as numpy's, has to become a plain one.
    if type(text) is str and text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
