"""The one way to pay for model calls: caps, back-off and estimates.

async with Meter(store, Cap(limit=5)) as meter:
    await Client(settings).ask(messages)  # raises CapReached once $5 is spent
print(meter.calls, meter.cost)
"""

from app.spending.caps import FORM_CAP, Cap, CapReached, check_cap, spent_under
from app.spending.estimate import ESTIMATE_BASIS, CostEstimate, PlannedCalls, estimate_cost
from app.spending.meter import Meter

__all__ = [
    "ESTIMATE_BASIS",
    "FORM_CAP",
    "Cap",
    "CapReached",
    "CostEstimate",
    "Meter",
    "PlannedCalls",
    "check_cap",
    "estimate_cost",
    "spent_under",
]
