"""Controls what model calls cost: caps, rate-limit back-off and estimates.

    async with Meter(store, Cap(limit=5)) as meter:
        await client.ask(messages)  # raises CapReached once $5 is spent
    print(meter.calls, meter.cost)

- `meter`: counts each call and enforces the caps. All paid work runs inside a `Meter`.
- `caps`: limits on dollars, tokens or calls in flight.
- `estimate`: the expected cost of planned calls.
- `scheduler`: decides when a call may be sent, and shares totals between processes.
- `backoff`: lowers the number of calls in flight after a 429.
"""

from app.spending.caps import FORM_CAP, Cap, CapReached, check_cap, spent_under
from app.spending.estimate import (
    CHARACTERS_PER_TOKEN,
    ESTIMATE_BASIS,
    REPLY_TOKENS,
    CostEstimate,
    PlannedCalls,
    estimate_cost,
)
from app.spending.meter import HOW_TO_PRICE, Meter

__all__ = [
    "CHARACTERS_PER_TOKEN",
    "ESTIMATE_BASIS",
    "FORM_CAP",
    "HOW_TO_PRICE",
    "REPLY_TOKENS",
    "Cap",
    "CapReached",
    "CostEstimate",
    "Meter",
    "PlannedCalls",
    "check_cap",
    "estimate_cost",
    "spent_under",
]
