"""The replay page. Its scripts load the whole episode at once."""

import json

from fastapi import APIRouter, Response

from app.web.dependencies import LauncherDep, StoreDep
from app.web.pages.lineage import lineage_of
from app.web.rendering import render
from engine.conditions import find_condition
from engine.errors import InputError
from engine.world.rules import MAX_MESSAGE
from engine.world.tools import schemas_under

FORKS_LISTED = 50

router = APIRouter()


@router.get("/episodes/{id_}/replay")
def show_replay(store: StoreDep, launcher: LauncherDep, id_: str) -> Response:
    episode = store.episode(id_)
    return render(
        "replay.html",
        episode=episode,
        judges=launcher.jobs.judges,
        lineage=lineage_of(store, episode),
        forks=store.forks(episode.id, FORKS_LISTED),
        fork_tools=_tools(episode.condition) if episode.actions else None,
        teams=launcher.teams,
        longest_message=MAX_MESSAGE,
    )


def _tools(condition: str) -> str | None:
    try:
        house = find_condition(condition).house_rules(seats=1)
    except InputError:
        # Another engine's episode has no condition of ours, and cannot be played on.
        return None
    return json.dumps(list(schemas_under(house).values()))
