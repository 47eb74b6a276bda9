"""The replay page. Its scripts load the whole episode at once."""

from fastapi import APIRouter, Response

from app.web.api.needs import TheLauncher, TheStore
from app.web.pages.rendering import render

router = APIRouter()


@router.get("/episodes/{id_}/replay")
def show_replay(store: TheStore, launcher: TheLauncher, id_: str) -> Response:
    return render("replay.html", episode=store.episode(id_), judges=launcher.jobs.judges)
