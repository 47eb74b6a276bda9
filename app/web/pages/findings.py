"""Findings and chat, across episodes."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, Self
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from annotation.findings.finding import JUDGED_KINDS, TRUE_STATE_KINDS
from app.analysis import search_chat, search_findings
from app.analysis.search import ChatHit, FindingHit, SearchResults
from app.store import Store
from app.store.analysis.search_index import count_findings_by_kind
from app.store.episodes.queries import episode_filter, finished_values
from app.web.dependencies import PLAIN_TEXT, StoreDep
from app.web.pages.paging import Paging
from app.web.rendering import render

PAGE_SIZE = 25

_Text = Annotated[str, Field(max_length=2000, pattern=PLAIN_TEXT)]


class SearchFilters(BaseModel):
    """An empty filter lets everything through."""

    show: Literal["findings", "chat"] = "findings"
    kind: _Text = ""
    text: _Text = ""
    task: _Text = ""
    team: _Text = ""
    page: Annotated[int, Field(ge=1, le=10**7)] = 1


@dataclass(frozen=True)
class SearchView:
    wanted: SearchFilters
    results: SearchResults[FindingHit] | SearchResults[ChatHit]
    # By kind, under the other filters.
    counts: dict[str, int]
    tasks: list[str]
    teams: list[str]

    groups = (("From the true state", TRUE_STATE_KINDS), ("From a judge", JUDGED_KINDS))

    @classmethod
    def read(cls, store: Store, wanted: SearchFilters) -> Self:
        results = _search(store, wanted)
        if not results.rows and wanted.page > 1:
            last = Paging(results.total, PAGE_SIZE, wanted.page).pages
            wanted = wanted.model_copy(update={"page": last})
            results = _search(store, wanted)
        with store.database.reading() as connection:
            among = episode_filter(connection, wanted.task or None, wanted.team or None, None)
            tasks, teams = (finished_values(connection, name) for name in ("task", "team"))
            return cls(wanted, results, count_findings_by_kind(connection, among), tasks, teams)

    @property
    def paging(self) -> Paging:
        return Paging(self.results.total, PAGE_SIZE, self.wanted.page)

    @property
    def needs_judge(self) -> bool:
        return self.wanted.show == "findings" and self.wanted.kind in JUDGED_KINDS

    def url(self, page: int = 1, **changes: str) -> str:
        changed = self.wanted.model_copy(update={"page": page, **changes})
        return f"/findings?{urlencode(changed.model_dump(exclude_defaults=True))}".removesuffix("?")

    def pieces(self, message: str) -> list[str]:
        """The message, split so that every second piece is what was searched for."""
        if not self.wanted.text:
            return [message]
        return re.split(f"({re.escape(self.wanted.text)})", message, flags=re.IGNORECASE)


def _search(
    store: Store, wanted: SearchFilters
) -> SearchResults[FindingHit] | SearchResults[ChatHit]:
    rest = wanted.task or None, wanted.team or None, PAGE_SIZE, (wanted.page - 1) * PAGE_SIZE
    if wanted.show == "chat":
        return search_chat(store, wanted.text, *rest)
    return search_findings(store, wanted.kind or None, *rest)


router = APIRouter()


@router.get("/findings")
def show_findings(store: StoreDep, wanted: Annotated[SearchFilters, Query()]) -> Response:
    return render("findings.html", search=SearchView.read(store, wanted))
