"""The home page, and the start form's answer."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.store import EPISODE_STATUSES
from app.web.dependencies import LauncherDep, StoreDep
from app.web.pages.listing import Filters, Listing
from app.web.pages.start_form import StartForm
from app.web.rendering import go_to, render

router = APIRouter()


@router.get("/")
def show_home(
    store: StoreDep, launcher: LauncherDep, filters: Annotated[Filters, Query()]
) -> Response:
    running = store.episodes(status="running")
    welcome = [episode for episode in running if episode.id == launcher.welcome]
    return render(
        "home.html",
        running=running,
        featured=next(iter(welcome or running), None),
        welcome=launcher.welcome,
        listing=Listing.read(store, filters),
        teams=store.team_labels(),
        statuses=EPISODE_STATUSES,
        form=StartForm(launcher),
    )


@router.get("/parts/start-form")
def show_start_form(request: Request, launcher: LauncherDep) -> Response:
    """The seats on offer depend on the task that is chosen."""
    return render("start.html", form=StartForm(launcher, request.query_params))


@router.post("/episodes")
async def start_from_form(request: Request, store: StoreDep, launcher: LauncherDep) -> Response:
    form = StartForm(launcher, dict(await request.form()))
    episode = await form.submit()
    if episode is None:
        return render("start.html", 422 if form.errors else 200, form=form)
    return go_to(request, await asyncio.to_thread(form.page_of, store, episode))
