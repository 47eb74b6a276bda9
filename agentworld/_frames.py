"""Results as pandas frames."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd

from app.store import Store
from app.sweeps.reports import find_sweeps
from app.tables import table_of


def table(
    kind: Literal["episodes", "actions", "messages", "calls", "verdicts", "labels"],
    sweep: str | Sequence[str],
) -> pd.DataFrame:
    """Return a tidy table of a sweep, or of several. What is unknown is NA, never 0.

    The tables join on `episode`, and all but `episodes` also on `action`.
    """
    with Store.open() as store:
        return table_of(store, find_sweeps(store, sweep), kind)
