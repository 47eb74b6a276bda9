"""The home page, and the routes of its start form."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Self

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from app.store import EPISODE_STATUSES, EpisodeInfo, Store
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
    page: int = 1


@dataclass(frozen=True)
class EpisodeListing:
    filters: EpisodeFilters
    episodes: list[EpisodeInfo]
    paging: Paging

    @classmethod
    def read(cls, store: Store, filters: EpisodeFilters) -> Self:
        wanted = filters.task or None, filters.team or None, filters.status or None
        paging = Paging(store.count_episodes(*wanted), PAGE_SIZE, filters.page)
        episodes = store.episodes(*wanted, limit=PAGE_SIZE, offset=paging.rows.start)
        return cls(filters, episodes, paging)

    @property
    def is_filtered(self) -> bool:
        return bool(self.filters.task or self.filters.team or self.filters.status)

    def url(self, page: int) -> str:
        return url_with("/", self.filters, page=page)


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
