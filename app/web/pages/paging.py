"""Which page of a list is shown, and the links to other pages and filters."""

from dataclasses import dataclass
from math import ceil
from urllib.parse import urlencode

from pydantic import BaseModel


@dataclass(frozen=True)
class Paging:
    total: int
    size: int
    # A list may have shrunk since a link to it was made, so this may be no page of it.
    wanted: int

    @property
    def pages(self) -> int:
        return max(1, ceil(self.total / self.size))

    @property
    def page(self) -> int:
        return min(max(1, self.wanted), self.pages)

    @property
    def rows(self) -> slice:
        return slice((self.page - 1) * self.size, self.page * self.size)


def url_with(path: str, filters: BaseModel, /, **changes: object) -> str:
    """A page's URL, with `changes` made to its filters. Defaults are left out."""
    query = filters.model_copy(update=changes).model_dump(exclude_defaults=True)
    return f"{path}?{urlencode(query)}".removesuffix("?")
