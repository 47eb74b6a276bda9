"""The home page, and the start form's answer."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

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


@router.post("/episodes")
async def start_from_form(request: Request, launcher: TheLauncher) -> Response:
    form = StartForm(launcher, dict(await request.form()))
    episode = await form.submit()
    if episode is None:
        return render("start.html", 422, form=form)
    live = f"/episodes/{episode}/live"
    if "hx-request" in request.headers:
        return Response(headers={"hx-redirect": live})
    return RedirectResponse(live, 303)
