"""FastAPI dependencies and parameter limits that the API and the pages share."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request

from annotation.methods import MethodName
from app.store import Store
from app.store.items.details import Archived, ItemFilter
from app.studies import Study, find_study
from app.sweeps.reports import ReportOptions
from app.web.background import Launcher
from app.web.live.feed import Feeds

# Every database takes this as an integer.
MAX_NUMBER = 2**31 - 1
# PostgreSQL refuses NUL in text.
PLAIN_TEXT = r"^[^\x00]*$"


def _from_state(name: str) -> Any:
    async def get(request: Request) -> Any:
        return getattr(request.app.state, name)

    return Depends(get)


async def _base_url(request: Request) -> str:
    """The start of the links that the server hands out."""
    return request.app.state.access.public_url or str(request.base_url).rstrip("/")


StoreDep = Annotated[Store, _from_state("store")]
LauncherDep = Annotated[Launcher, _from_state("launcher")]
FeedsDep = Annotated[Feeds, _from_state("feeds")]
BaseUrlDep = Annotated[str, Depends(_base_url)]


def _study(store: StoreDep, name: str) -> Study:
    return find_study(store, name)


StudyDep = Annotated[Study, Depends(_study)]


def _report_options(
    method: MethodName | None = None,
    judge: str = "",
    guideline: str = "",
    baseline: str = "",
    pairs: bool = False,
) -> ReportOptions:
    return ReportOptions(method, judge or None, guideline or None, baseline or None, pairs)


ReportOptionsDep = Annotated[ReportOptions, Depends(_report_options)]


def _item_filter(
    tag: Annotated[str, Query(max_length=200, description="Only those with this tag.")] = "",
    name: Annotated[str, Query(max_length=200, description="A part of the name or ID.")] = "",
    archived: Archived = "hide",
) -> ItemFilter:
    return ItemFilter(tag, name, archived)


ItemFilterDep = Annotated[ItemFilter, Depends(_item_filter)]
