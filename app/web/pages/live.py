"""The live page. Its scripts read the episode from the socket."""

from fastapi import APIRouter, Response

from app.web.api.needs import TheStore
from app.web.pages.rendering import render

router = APIRouter()


@router.get("/episodes/{id_}/live")
def show_live(store: TheStore, id_: str) -> Response:
    return render("live.html", episode=store.episode(id_))
