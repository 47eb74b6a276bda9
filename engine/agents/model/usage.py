"""What one call used and cost. What was not measured is None, never 0."""

import math
from typing import Any

from engine.agents.model.settings import Price
from engine.events import Usage


def measure(counts: Any, message: dict[str, Any], price: Price | None, list_price: Any) -> Usage:
    """`counts` is a reply's `usage`, and `list_price` litellm's figure, where that applies."""
    counts = counts if isinstance(counts, dict) else {}
    # litellm writes 0 for a count that is missing. No request is empty, though a reply can be.
    read, written = _count(counts, "prompt_tokens") or None, _count(counts, "completion_tokens")
    if not written and (not read or message.get("content") or message.get("tool_calls")):
        written = None
    if price is None:
        listed = None if read is None or written is None else _amount(list_price)
        return Usage(read, written, _amount(counts.get("cost")) or listed)
    if not (price.input or price.output or price.cached_input):
        return Usage(read, written, 0.0)
    if read is None or written is None:
        return Usage(read, written, None)
    cached = min(_count(counts.get("prompt_tokens_details"), "cached_tokens") or 0, read)
    rate = price.input if price.cached_input is None else price.cached_input
    cost = (read - cached) * price.input + cached * rate + written * price.output
    return Usage(read, written, cost / 1e6)


def _count(counts: Any, name: str) -> int | None:
    value = counts.get(name) if isinstance(counts, dict) else None
    return value if isinstance(value, int) and 0 <= value < 2**31 else None


def _amount(value: Any) -> float | None:
    """litellm also gives 0 for a price that it does not know."""
    return float(value) if isinstance(value, int | float) and 0 < value < math.inf else None
