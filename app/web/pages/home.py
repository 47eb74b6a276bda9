"""The home page, and the start form's answer."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from app.seats.desk import new_tokens
from app.store import STATUSES
from app.web.api.needs import TheLauncher, TheStore
from app.web.pages.listing import Filters, Listing
from app.web.pages.rendering import render
from app.web.pages.start_form import StartForm

router = APIRouter()


@router.get("/")
def show_home(
    store: TheStore, launcher: TheLauncher, filters: Annotated[Filters, Query()]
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
        statuses=STATUSES,
        form=StartForm(launcher),
    )


@router.get("/parts/start-form")
def show_start_form(request: Request, launcher: TheLauncher) -> Response:
    """The seats on offer depend on the task that is chosen."""
    return render("start.html", form=StartForm(launcher, request.query_params))


@router.post("/episodes")
async def start_from_form(request: Request, store: TheStore, launcher: TheLauncher) -> Response:
    form = StartForm(launcher, dict(await request.form()))
    episode = await form.submit()
    if episode is None:
        return render("start.html", 422, form=form)
    page = f"/episodes/{episode}/live"
    if seat := form.values["seat"]:
        tokens = await asyncio.to_thread(new_tokens, store, episode)
        # A request may name a role, which stands for each of its seats.
        # A condition may have renamed the seat.
        token = next(iter(tokens.values())) if len(tokens) == 1 else tokens.get(seat)
        page = f"/seats/{token}" if token else page
    if "hx-request" in request.headers:
        return Response(headers={"hx-redirect": page})
    return RedirectResponse(page, 303)
