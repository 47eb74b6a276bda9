"""The tasks that fit the task list's filters."""

from typing import Annotated

from pydantic import BaseModel, Field

from tasks.catalogue import CatalogueEntry, team_size_of
from tasks.loading import suite_names, task_ids

# Stands for the tasks that the server was started with, which are in no suite.
OWN = "your own"

_Filter = Annotated[str, Field(max_length=200)]


class TaskFilters(BaseModel):
    """An empty filter lets everything through."""

    search: _Filter = ""
    suite: _Filter = ""
    category: _Filter = ""
    size: _Filter = ""

    def apply(self, entries: list[CatalogueEntry]) -> list[CatalogueEntry]:
        # A suite such as `ablation` lists tasks whose files are in another.
        listed = set(task_ids(self.suite)) if self.suite in suite_names() else set()
        return [
            entry
            for entry in entries
            if (self.suite in ("", entry.suite or OWN) or entry.id in listed)
            and self.category in ("", entry.category)
            and self.size in ("", team_size_of(entry.seats))
            and all(word in _text_of(entry) for word in self.search.casefold().split())
        ]


def suites_of(entries: list[CatalogueEntry]) -> list[str]:
    return list(dict.fromkeys([*(entry.suite or OWN for entry in entries), *suite_names()]))


def _text_of(entry: CatalogueEntry) -> str:
    return " ".join((entry.id, entry.title, entry.category, entry.map, entry.story)).casefold()
