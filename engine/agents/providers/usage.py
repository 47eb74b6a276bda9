"""The tokens and cost of one call. What was not measured is None, never 0."""

import math
from typing import Any, NamedTuple

from engine.agents.providers.settings import Price
from engine.events import Usage


class Pricing(NamedTuple):
    # The user's price, and litellm's where that applies.
    given: Price | None
    listed: Price | None
    # What a write to the cache costs, as a multiple of input, where a price does not say.
    write_rate: float | None


class _Tokens(NamedTuple):
    read: int | None
    written: int | None
    # Both are among those read.
    cached: int
    cache_writes: int


def measure(
    counts: Any, message: dict[str, Any], pricing: Pricing, from_litellm: Any = None
) -> Usage:
    """Return a reply's usage. The cost is from the user's price, the provider or litellm.

    `counts` is the reply's `usage`. `from_litellm` is litellm's own token counts and cost for it.
    """
    counts = counts if isinstance(counts, dict) else {}
    tokens = _tokens(counts, message)
    their_counts, their_cost = from_litellm or (None, None)
    if pricing.given:
        cost = _priced(tokens, pricing.given, pricing.write_rate)
    elif "cost" in counts:
        cost = _reported(counts)
    elif their_counts == tokens[:2] and None not in tokens and _amount(their_cost):
        # It knows the higher prices of long prompts, but holds only if it counted every token.
        cost = their_cost
    else:
        cost = _priced(tokens, pricing.listed, pricing.write_rate) if pricing.listed else None
    return Usage(tokens.read, tokens.written, cost)


def add(one: Usage | None, other: Usage) -> Usage:
    """Sum two usages. A figure that either lacks is None."""

    def total(name: str) -> Any:
        parts = getattr(one, name), getattr(other, name)
        return None if None in parts else sum(parts)

    return Usage(total("input_tokens"), total("output_tokens"), total("cost")) if one else other


def _tokens(counts: dict[str, Any], message: dict[str, Any]) -> _Tokens:
    # litellm writes 0 for a count that is missing. No request is empty, though a reply can be.
    read, written = _count(counts, "prompt_tokens") or None, _count(counts, "completion_tokens")
    if not written and (not read or message.get("content") or message.get("tool_calls")):
        written = None
    details = counts.get("prompt_tokens_details")
    cached = _count(details, "cached_tokens") or _count(counts, "cache_read_input_tokens") or 0
    cache_writes = (
        _count(details, "cache_write_tokens") or _count(counts, "cache_creation_input_tokens") or 0
    )
    if read is not None:
        # Some providers count the cache beside the prompt, and some reasoning beside the reply.
        beyond = (_count(counts, "total_tokens") or 0) - read - (written or 0)
        reasoning = _count(counts.get("completion_tokens_details"), "reasoning_tokens") or 0
        if cached + cache_writes > read or (beyond == cached + cache_writes != reasoning):
            read, beyond = read + cached + cache_writes, beyond - cached - cache_writes
        if beyond > 0 or reasoning > (written or 0):
            written = (written or 0) + (beyond if beyond > 0 else reasoning)
    return _Tokens(read, written, cached, cache_writes)


def _priced(tokens: _Tokens, price: Price, write_rate: float | None) -> float | None:
    if not (price.input or price.output or price.cached_input or price.cache_write):
        return 0.0
    write_price = price.cache_write
    if write_price is None and write_rate:
        write_price = price.input * write_rate
    if tokens.read is None or tokens.written is None:
        return None
    if tokens.cache_writes and write_price is None:
        return None
    read_price = price.input if price.cached_input is None else price.cached_input
    return (
        (tokens.read - tokens.cached - tokens.cache_writes) * price.input
        + tokens.cached * read_price
        + tokens.cache_writes * (write_price or 0)
        + tokens.written * price.output
    ) / 1e6


def _reported(counts: dict[str, Any]) -> float | None:
    """Return the stated cost. With the user's own upstream key, OpenRouter's is only its fee."""
    details, cost = counts.get("cost_details"), counts["cost"]
    # Perplexity itemises it.
    cost = _amount(cost.get("total_cost") if isinstance(cost, dict) else cost)
    upstream = isinstance(details, dict) and _amount(details.get("upstream_inference_cost"))
    if counts.get("is_byok", (upstream or 0) > (cost or 0)):
        return upstream + (cost or 0) if upstream else None
    return 0.0 if counts["cost"] == 0 and "is_byok" in counts else cost


def _count(counts: Any, name: str) -> int | None:
    value = counts.get(name) if isinstance(counts, dict) else None
    return value if isinstance(value, int) and 0 <= value < 2**31 else None


def _amount(value: Any) -> float | None:
    """Return a positive amount or None, since litellm gives 0 for a price that it does not know."""
    return float(value) if isinstance(value, int | float) and 0 < value < math.inf else None
