"""The page that searches findings and chat across episodes."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from annotation.findings import JUDGED_KINDS, TRUE_STATE_KINDS
from app.analysis import (
    ChatHit,
    FindingHit,
    SearchResults,
    count_findings,
    search_chat,
    search_findings,
)
from app.store import Store
from app.web.dependencies import PLAIN_TEXT, StoreDep
from app.web.pages.paging import Paging, url_with
from app.web.rendering import render

PAGE_SIZE = 25

_Text = Annotated[str, Field(max_length=2000, pattern=PLAIN_TEXT)]

router = APIRouter()


class SearchFilters(BaseModel):
    """The page's query. An empty filter matches everything."""

    show: Literal["findings", "chat"] = "findings"
    kind: _Text = ""
    text: _Text = ""
    task: _Text = ""
    team: _Text = ""
    page: Annotated[int, Field(ge=1, le=10**7)] = 1


@dataclass(frozen=True)
class SearchView:
    """One page of findings or of chat messages, and the choices for its filters."""

    filters: SearchFilters
    results: SearchResults[FindingHit] | SearchResults[ChatHit]
    # By kind, under the other filters.
    counts: dict[str, int]
    tasks: list[str]
    teams: list[str]

    groups = (("From the true state", TRUE_STATE_KINDS), ("From a judge", JUDGED_KINDS))

    @classmethod
    def read(cls, store: Store, filters: SearchFilters) -> Self:
        results = _search(store, filters)
        if not results.rows and filters.page > 1:
            last = Paging(results.total, PAGE_SIZE, filters.page).pages
            filters = filters.model_copy(update={"page": last})
            results = _search(store, filters)
        counts = count_findings(store, filters.task or None, filters.team or None)
        return cls(filters, results, counts, store.facets("task"), store.facets("team"))

    @property
    def paging(self) -> Paging:
        return Paging(self.results.total, PAGE_SIZE, self.filters.page)

    @property
    def needs_judge(self) -> bool:
        return self.filters.show == "findings" and self.filters.kind in JUDGED_KINDS

    def url(self, page: int = 1, **changes: str) -> str:
        return url_with("/findings", self.filters, page=page, **changes)

    def pieces(self, message: str) -> list[str]:
        """The message, split so that every second piece is what was searched for."""
        if not self.filters.text:
            return [message]
        words = map(re.escape, re.split("[ _]", self.filters.text))
        return re.split(f"({'[ _]'.join(words)})", message, flags=re.IGNORECASE)


@router.get("/findings")
def show_findings(store: StoreDep, filters: Annotated[SearchFilters, Query()]) -> Response:
    return render("findings.html", search=SearchView.read(store, filters))


def _search(
    store: Store, filters: SearchFilters
) -> SearchResults[FindingHit] | SearchResults[ChatHit]:
    rest = filters.task or None, filters.team or None, PAGE_SIZE, (filters.page - 1) * PAGE_SIZE
    if filters.show == "chat":
        return search_chat(store, filters.text, *rest)
    return search_findings(store, filters.kind or None, *rest)
