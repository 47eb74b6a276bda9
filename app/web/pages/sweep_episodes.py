"""One page of a sweep's episodes, under the filters that a figure's link gives."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import urlencode

from app.store.sweeps import Sweep
from app.sweeps.reports.progress import (
    CellFilters,
    CellSummary,
    facets_of,
    matching_cells,
    summarize_cell,
)
from app.web.pages.paging import Paging

PAGE_SIZE = 50


class PagedFilters(CellFilters):
    page: int = 1


@dataclass(frozen=True)
class EpisodeList:
    cells: list[CellSummary]
    paging: Paging
    # By filter: the values that the sweep has, and the one that is set.
    offered: dict[str, list[str]]
    chosen: dict[str, str]

    @classmethod
    def read(cls, sweep: Sweep, filters: PagedFilters) -> Self:
        cells, facets = matching_cells(sweep, filters), [facets_of(cell) for cell in sweep.cells]
        paging = Paging(len(cells), PAGE_SIZE, filters.page)
        return cls(
            [summarize_cell(cell) for cell in cells[paging.rows]],
            paging,
            {
                name: list(dict.fromkeys(each[name] for each in facets))
                for name in CellFilters.model_fields
            },
            filters.model_dump(exclude={"page"}, exclude_defaults=True),
        )

    def url(self, page: int) -> str:
        return f"?{urlencode({**self.chosen, 'page': page})}"
