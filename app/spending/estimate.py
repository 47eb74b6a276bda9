"""What planned model calls would use and cost, as a usual figure and a range around it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from app.amounts import dollars
from engine.agents.model.door import list_price
from engine.agents.model.settings import ModelSettings

CHARACTERS_A_TOKEN = 4
# Of a reply, where nothing better is known.
REPLY_TOKENS = 300
# What the range's ends assume. Names, numbers and JSON take more tokens than prose.
_FEWEST_CHARACTERS_A_TOKEN, _MOST_CHARACTERS_A_TOKEN = 2.5, 5
_SHORTEST_REPLY = 10
_REASONING_TOKENS = 4_000

ESTIMATE_BASIS = (
    "The range's low end is for short replies and cached prompts. Its high end is for a model that "
    f"reasons for {_REASONING_TOKENS:,} tokens a call, or up to its `max_tokens`, with nothing "
    "cached."
)


@dataclass(frozen=True)
class Calls:
    """Some planned calls to one model. Sizes are those of the average call.

    Args:
        settings: The model, with its price and `max_tokens`.
        count: How many calls there are, if the work runs its full length.
        characters: The size of a request.
        reply_tokens: The size of a reply.
        fewest: How many calls there are if the work ends early. By default `count`.
        earlier_replies: How many of the model's replies a request repeats, with their reasoning.
        most_resent: The most tokens that those can add, as when a seat's memory is limited.
    """

    settings: ModelSettings
    count: float
    characters: float
    reply_tokens: float = REPLY_TOKENS
    fewest: float | None = None
    earlier_replies: float = 0.0
    most_resent: float = float("inf")


@dataclass(frozen=True)
class Estimate:
    """Costs are in dollars, and None if a model's price is unknown."""

    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    cost_low: float | None
    cost_high: float | None

    @property
    def cost_text(self) -> str:
        """Such as "$1.20 ($0.40 to $9.00)"."""
        if self.cost_low == self.cost_high:
            return dollars(self.cost)
        return f"{dollars(self.cost)} ({dollars(self.cost_low)} to {dollars(self.cost_high)})"


class _Tokens(NamedTuple):
    read: float
    written: float


def estimate(planned: Iterable[Calls]) -> Estimate:
    """Add up planned calls. It calls no model, but takes seconds to read the list prices."""
    count = read = written = usual_cost = low_cost = high_cost = 0.0
    is_priced = True
    for calls in (calls for calls in planned if calls.count):
        fewest = calls.count if calls.fewest is None else min(calls.fewest, calls.count)
        usual = _tokens(calls, calls.count, CHARACTERS_A_TOKEN, calls.reply_tokens)
        count, read, written = count + calls.count, read + usual.read, written + usual.written
        if (price := calls.settings.price or list_price(calls.settings)) is None:
            is_priced = False
            continue
        shortest = min(calls.reply_tokens, _SHORTEST_REPLY)
        low = _tokens(calls, fewest, _MOST_CHARACTERS_A_TOKEN, shortest)
        longest = 2 * calls.reply_tokens + _REASONING_TOKENS
        high = _tokens(calls, calls.count, _FEWEST_CHARACTERS_A_TOKEN, longest)
        cached = price.input if price.cached_input is None else price.cached_input
        usual_cost += usual.read * price.input + usual.written * price.output
        low_cost += low.read * min(cached, price.input) + low.written * price.output
        high_cost += high.read * price.input + high.written * price.output
    costs = [cost / 1e6 if is_priced else None for cost in (usual_cost, low_cost, high_cost)]
    return Estimate(round(count), round(read), round(written), *costs)


def _tokens(calls: Calls, count: float, characters_a_token: float, reply: float) -> _Tokens:
    reply = min(reply, calls.settings.max_tokens or reply)
    # Work that ends early has had less time to fill its requests.
    resent = min(calls.earlier_replies * count / calls.count * reply, calls.most_resent)
    return _Tokens(count * (calls.characters / characters_a_token + resent), count * reply)
