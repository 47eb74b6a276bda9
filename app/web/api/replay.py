"""What the replay page loads. These routes are the page's own, and no part of the public API."""

from fastapi import APIRouter, Response

from app.analysis import summarise_analysis
from app.replay.page_data import replay_events, replay_graph
from app.studies import episode_labels, open_ties_in
from app.web.dependencies import StoreDep
from app.web.responses import as_json

router = APIRouter(prefix="/episodes/{episode}/replay", include_in_schema=False)


@router.get("/events")
def get_replay_events(store: StoreDep, episode: str, view: str = "") -> Response:
    return as_json(replay_events(store.log(episode), view))


@router.get("/graph")
def get_replay_graph(store: StoreDep, episode: str, reveal: bool = False) -> Response:
    """The owner settles ties blind, so an episode with an open one sends only that fact."""
    if not reveal and (ties := open_ties_in(store, episode)):
        return as_json({"open_ties": ties})
    summary = summarise_analysis(store, episode)
    graph = replay_graph(store.log(episode), summary) | {"labels": episode_labels(store, episode)}
    return as_json(graph)
