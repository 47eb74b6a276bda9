"""The home page, and the routes of its start form."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Self

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from app.store import EPISODE_STATUSES, EpisodeInfo, Store
from app.store.items.details import Archived
from app.tidying import ItemFilter, ItemList, count_archived, list_items
from app.web.dependencies import PLAIN_TEXT, LauncherDep, StoreDep
from app.web.pages.paging import Paging, url_with
from app.web.pages.start_form import StartForm
from app.web.rendering import redirect, render

PAGE_SIZE = 12

_Filter = Annotated[str, Field(max_length=200, pattern=PLAIN_TEXT)]

router = APIRouter()


class EpisodeFilters(BaseModel):
    """The home page's query. An empty filter matches everything."""

    task: _Filter = ""
    team: _Filter = ""
    status: _Filter = ""
    tag: _Filter = ""
    name: _Filter = ""
    archived: Archived = "hide"
    page: int = 1


@dataclass(frozen=True)
class EpisodeListing:
    filters: EpisodeFilters
    episodes: list[EpisodeInfo]
    paging: Paging
    items: ItemList

    @classmethod
    def read(cls, store: Store, filters: EpisodeFilters) -> Self:
        wanted = filters.task or None, filters.team or None, filters.status or None
        among = ItemFilter(filters.tag, filters.name, filters.archived)
        paging = Paging(store.count_episodes(*wanted, among), PAGE_SIZE, filters.page)
        episodes = store.episodes(*wanted, limit=PAGE_SIZE, offset=paging.rows.start, among=among)
        ids, hidden = [info.id for info in episodes], count_archived(store, among, *wanted)
        return cls(filters, episodes, paging, list_items(store, "episode", among, ids, hidden))

    @property
    def is_filtered(self) -> bool:
        filters = self.filters
        return bool(filters.task or filters.team or filters.status or self.items.is_partial)

    def url(self, page: int, **changes: str) -> str:
        return url_with("/", self.filters, page=page, **changes)


@router.get("/")
def show_home(
    store: StoreDep, launcher: LauncherDep, filters: Annotated[EpisodeFilters, Query()]
) -> Response:
    running = store.episodes(status="running")
    welcome = [episode for episode in running if episode.id == launcher.welcome]
    return render(
        "home.html",
        running=running,
        featured=next(iter(welcome or running), None),
        welcome=launcher.welcome,
        listing=EpisodeListing.read(store, filters),
        tasks=_distinct_titles(store.task_titles()),
        teams=store.team_labels(),
        statuses=EPISODE_STATUSES,
        form=StartForm(launcher),
    )


def _distinct_titles(titles: dict[str, str]) -> dict[str, str]:
    """Add the id to a title that several tasks share."""
    uses = Counter(titles.values())
    return {id_: f"{title} ({id_})" if uses[title] > 1 else title for id_, title in titles.items()}


@router.get("/parts/start-form")
def show_start_form(request: Request, launcher: LauncherDep) -> Response:
    """Render the form again, since the seats on offer depend on the chosen task."""
    return render("start.html", form=StartForm(launcher, request.query_params))


@router.post("/episodes")
async def start_from_form(request: Request, store: StoreDep, launcher: LauncherDep) -> Response:
    form = StartForm(launcher, dict(await request.form()))
    episode = await form.submit()
    if episode is None:
        # The form lists the task's seats, for which a task of the ladder is generated.
        return await asyncio.to_thread(render, "start.html", 422 if form.errors else 200, form=form)
    return redirect(request, await asyncio.to_thread(form.page_of, store, episode))
