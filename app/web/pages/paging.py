"""Which page of a list is shown."""

from dataclasses import dataclass
from math import ceil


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
