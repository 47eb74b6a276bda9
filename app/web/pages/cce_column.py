"""The CCE of each episode in a sweep's lists, by the same method or judge as in the report."""

import time
from dataclasses import dataclass, field
from typing import Self

from pydantic import BaseModel

from annotation.methods import MethodName
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.reports import (
    ReportOptions,
    choose_source,
    load_digests,
    results_by_row,
    source_name,
    without_reference,
)

# How long a page may spend on logs that have no digest, before it shows what it has.
READING_SECONDS = 2.0


@dataclass
class ReadingLimit:
    """A `go_on` for `digests_of`, which keeps a page from waiting for many logs."""

    options: ReportOptions
    # The logs that were left.
    unread: int = 0
    began: float = field(default_factory=time.monotonic)

    def __call__(self, left: int) -> bool:
        options = self.options
        # Until a judge's verdicts are read, a report could only say that there are none.
        may_wait = options.method != "judge" and not (options.judge or options.guideline)
        self.unread = left if may_wait and time.monotonic() > self.began + READING_SECONDS else 0
        return not self.unread


class CceChoice(BaseModel):
    """The part of a query that chooses whose CCE is shown. Left out, it is as in the report."""

    method: MethodName | None = None
    judge: str = ""
    guideline: str = ""


@dataclass(frozen=True)
class CceColumn:
    source: str
    # By episode. One whose CCE is not known is left out.
    values: dict[str, float]

    @classmethod
    def read(cls, store: Store, sweep: Sweep, choice: CceChoice) -> Self:
        chosen = choice.method, choice.judge or None, choice.guideline or None
        digests = load_digests(store, sweep, ReadingLimit(ReportOptions(*chosen)))
        grid = without_reference(results_by_row(sweep, digests))
        results = [one for row in grid.values() for one in row]
        source = choose_source(sweep.name, results, *chosen)
        found = ((one.cell.episode, one.cce(source).value) for one in results)
        return cls(source_name(source), {info.id: v for info, v in found if info and v is not None})
