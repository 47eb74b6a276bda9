"""The replay page. Its scripts load the whole episode at once."""

import json

from fastapi import APIRouter, Response

from app.store.forks import forks_of
from app.web.api.needs import TheLauncher, TheStore
from app.web.pages.lineage import lineage_of
from app.web.pages.rendering import render
from engine.conditions import CONDITIONS
from engine.world.rules import MAX_MESSAGE
from engine.world.tools import SCHEMAS

FORKS_LISTED = 50

router = APIRouter()


@router.get("/episodes/{id_}/replay")
def show_replay(store: TheStore, launcher: TheLauncher, id_: str) -> Response:
    episode = store.episode(id_)
    # Another engine's episode has no condition of ours, and cannot be played on.
    condition = CONDITIONS.get(episode.condition) if episode.actions else None
    return render(
        "replay.html",
        episode=episode,
        judges=launcher.jobs.judges,
        lineage=lineage_of(store, episode),
        forks=forks_of(store.database, episode.id, FORKS_LISTED),
        fork_tools=condition and json.dumps([SCHEMAS[name] for name in condition.tools]),
        teams=launcher.teams,
        longest_message=MAX_MESSAGE,
    )
