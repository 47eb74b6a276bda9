"""Estimates the tokens and cost of planned model calls, as a typical figure and a range."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from app.formatting import dollars
from engine.agents.providers.families import cache_write_rate
from engine.agents.providers.litellm_adapter import list_price
from engine.agents.providers.settings import ModelSettings
from engine.text import counted

CHARACTERS_PER_TOKEN = 4
# The size of a reply, unless it has been measured.
REPLY_TOKENS = 300
# What the range's ends assume. Names, numbers and JSON take more tokens than prose.
_FEWEST_CHARACTERS_PER_TOKEN, _MOST_CHARACTERS_PER_TOKEN = 2.5, 5
_SHORTEST_REPLY = 10
_REASONING_TOKENS = 4_000

ESTIMATE_BASIS = (
    "The low end assumes short replies and cached prompts. The high end assumes that nothing is "
    f"cached and, unless replies have been measured, {_REASONING_TOKENS:,} tokens of reasoning a "
    "call, or as many as `max_tokens` allows."
)


@dataclass(frozen=True)
class PlannedCalls:
    """Some planned calls to one model. Sizes are those of the average call.

    Args:
        settings: The model, with its price and `max_tokens`.
        count: How many calls there are, if the work runs its full length.
        characters: The size of a request.
        reply_tokens: The size of a reply.
        fewest, most, least_characters, most_characters: The range's ends, where they differ.
        is_measured: Whether `reply_tokens` comes from this model's replies, reasoning included.
        earlier_replies: How many of the model's replies a request may repeat, with their reasoning.
        most_resent: The most tokens that those can add, as when a seat's memory is limited.
    """

    settings: ModelSettings
    count: float
    characters: float
    reply_tokens: float = REPLY_TOKENS
    fewest: float | None = None
    most: float | None = None
    least_characters: float | None = None
    most_characters: float | None = None
    is_measured: bool = False
    earlier_replies: float = 0.0
    most_resent: float = math.inf


@dataclass(frozen=True)
class CostEstimate:
    """The expected use and cost of some work. A figure that is unknown is null."""

    # Model calls. Null for a Python agent, whose calls are not seen.
    calls: int | None
    input_tokens: int | None
    output_tokens: int | None
    # In dollars, for the whole round budget, the real prompts at four characters a token, and
    # replies of 300 tokens or their measured length. Null if a model has no price.
    cost: float | None
    # For an early win, with short replies and cached prompts.
    cost_low: float | None
    # With nothing cached and a team that talks on every turn. Unless replies have been measured,
    # each call also has 4,000 tokens of reasoning, which are sent back on later turns.
    cost_high: float | None

    @property
    def cost_text(self) -> str:
        """Such as "$1.20 ($0.40 to $9.00)"."""
        if self.cost_low == self.cost_high:
            return dollars(self.cost)
        return f"{dollars(self.cost)} ({dollars(self.cost_low)} to {dollars(self.cost_high)})"

    @property
    def text(self) -> str:
        if self.calls is None:
            return "The cost is unknown: a Python agent's model calls are not seen here."
        if not self.calls:
            return "It calls no model, and costs nothing."
        return (
            f"About {counted(self.calls, 'model call')}, with {self.input_tokens:,} tokens in and "
            f"{self.output_tokens:,} out. Cost: {self.cost_text}."
        )


class _Tokens(NamedTuple):
    read: float
    written: float


def estimate_cost(planned: Iterable[PlannedCalls]) -> CostEstimate:
    """Add up planned calls. It calls no model, but takes seconds to load the list prices."""
    count = read = written = usual_cost = low_cost = high_cost = 0.0
    is_priced = True
    for calls in (calls for calls in planned if calls.count):
        usual, low, high = _usual(calls), _low(calls), _high(calls)
        count, read, written = count + calls.count, read + usual.read, written + usual.written
        if (price := calls.settings.price or list_price(calls.settings)) is None:
            is_priced = False
            continue
        cached = price.input if price.cached_input is None else price.cached_input
        surcharge = cache_write_rate(str(calls.settings.model)) or 1
        highest = max(price.input, price.cache_write or price.input * surcharge)
        usual_cost += usual.read * price.input + usual.written * price.output
        low_cost += low.read * min(cached, price.input) + low.written * price.output
        high_cost += high.read * highest + high.written * price.output
    costs = [cost / 1e6 if is_priced else None for cost in (usual_cost, low_cost, high_cost)]
    return CostEstimate(round(count), round(read), round(written), *costs)


def _usual(calls: PlannedCalls) -> _Tokens:
    read = calls.characters / CHARACTERS_PER_TOKEN
    return _Tokens(calls.count * read, calls.count * _reply(calls, calls.reply_tokens))


def _low(calls: PlannedCalls) -> _Tokens:
    count = calls.count if calls.fewest is None else min(calls.fewest, calls.count)
    read = (calls.least_characters or calls.characters) / _MOST_CHARACTERS_PER_TOKEN
    return _Tokens(count * read, count * _reply(calls, min(calls.reply_tokens, _SHORTEST_REPLY)))


def _high(calls: PlannedCalls) -> _Tokens:
    count = max(calls.most or 0, calls.count)
    reply = _reply(calls, 2 * calls.reply_tokens + (0 if calls.is_measured else _REASONING_TOKENS))
    read = (calls.most_characters or calls.characters) / _FEWEST_CHARACTERS_PER_TOKEN
    read += min(calls.earlier_replies * reply, calls.most_resent)
    return _Tokens(count * read, count * reply)


def _reply(calls: PlannedCalls, tokens: float) -> float:
    return min(tokens, calls.settings.max_tokens or tokens)
