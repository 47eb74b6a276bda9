"""Results as pandas frames."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd

from app.cli.sweep.explaining import sweep_table
from app.store import Store
from app.sweeps.reports import find_sweeps


def table(
    kind: Literal["episodes", "actions", "messages", "calls", "verdicts", "labels"],
    sweep: str | Sequence[str],
) -> pd.DataFrame:
    """Return a tidy table of a sweep, or of several. What is unknown is NA, never 0.

    The tables join on `episode`, and all but `episodes` also on `action`.
    """
    with Store.open() as store:
        return sweep_table(store, find_sweeps(store, sweep), kind)
