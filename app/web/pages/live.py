"""The live page. Its scripts read the episode from the socket."""

from fastapi import APIRouter, Response

from app.store.seats import remote_seats
from app.web.dependencies import StoreDep
from app.web.pages.lineage import lineage_of
from app.web.rendering import render

router = APIRouter()


@router.get("/episodes/{id_}/live")
def show_live(store: StoreDep, id_: str) -> Response:
    episode = store.episode(id_)
    return render(
        "live.html",
        episode=episode,
        lineage=lineage_of(store, episode),
        remote=[] if episode.is_decided else list(remote_seats(store.database, episode.id)),
    )
