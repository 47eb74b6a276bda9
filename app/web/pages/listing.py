"""One page of the stored episodes, under the home page's filters."""

from dataclasses import dataclass
from typing import Annotated, Self
from urllib.parse import urlencode

from pydantic import BaseModel, Field

from app.store import EpisodeInfo, Store
from app.web.dependencies import PLAIN_TEXT
from app.web.pages.paging import Paging

PAGE_SIZE = 12

_Filter = Annotated[str, Field(max_length=200, pattern=PLAIN_TEXT)]


class Filters(BaseModel):
    """An empty filter lets everything through."""

    task: _Filter = ""
    team: _Filter = ""
    status: _Filter = ""
    page: int = 1


@dataclass(frozen=True)
class Listing:
    filters: Filters
    episodes: list[EpisodeInfo]
    paging: Paging

    @classmethod
    def read(cls, store: Store, filters: Filters) -> Self:
        wanted = filters.task or None, filters.team or None, filters.status or None
        paging = Paging(store.count_episodes(*wanted), PAGE_SIZE, filters.page)
        episodes = store.episodes(*wanted, limit=PAGE_SIZE, offset=paging.rows.start)
        return cls(filters, episodes, paging)

    @property
    def is_filtered(self) -> bool:
        return bool(self.filters.task or self.filters.team or self.filters.status)

    def url(self, page: int) -> str:
        query = self.filters.model_copy(update={"page": page}).model_dump(exclude_defaults=True)
        return f"/?{urlencode(query)}".removesuffix("?")
