"""An episode's two pages. The live one reads the socket; the replay loads the log at once."""

import json

from fastapi import APIRouter, Response

from app.replay.lineage import lineage_of
from app.replay.page_data import LOSS_TERMS, METHOD_TEXTS
from app.store import EpisodeInfo, Store
from app.tidying import details_of
from app.web.dependencies import LauncherDep, StoreDep
from app.web.rendering import render
from engine import events as ev
from engine.conditions import find_condition
from engine.errors import InputError
from engine.families import FAMILIES
from engine.world.rules import MAX_MESSAGE
from engine.world.tools import schemas_under

FORKS_LISTED = 50

router = APIRouter()


@router.get("/episodes/{id_}/live")
def show_live(store: StoreDep, launcher: LauncherDep, id_: str) -> Response:
    episode = store.episode(id_)
    is_listed = any(entry.id == episode.task for entry in launcher.catalogue())
    return render(
        "live.html",
        episode=episode,
        details=details_of(store, "episode", episode.id),
        has_task_page=is_listed or episode.task.partition("@")[0] in FAMILIES,
        lineage=lineage_of(store, episode),
        remote=[] if episode.is_decided else list(store.remote_seats(episode.id)),
    )


@router.get("/episodes/{id_}/replay")
def show_replay(store: StoreDep, launcher: LauncherDep, id_: str) -> Response:
    episode = store.episode(id_)
    has_lead, has_turns = _has_lead(store, episode), episode.actions or episode.lost_turns
    return render(
        "replay.html",
        episode=episode,
        details=details_of(store, "episode", episode.id),
        cce_methods=METHOD_TEXTS,
        loss_terms=LOSS_TERMS,
        judges=launcher.jobs.judges,
        lineage=lineage_of(store, episode),
        forks=store.forks(episode.id, FORKS_LISTED),
        fork_tools=_tool_schemas(episode.condition) if has_turns else None,
        has_lead=has_lead,
        # A fork cannot switch between a workflow team and peers.
        teams=[name for name in launcher.teams if bool(launcher.team(name).lead) == has_lead],
        longest_message=MAX_MESSAGE,
    )


@router.get("/parts/episodes/{id_}/fork")
def show_fork_summary(store: StoreDep, id_: str) -> Response:
    """Render where a fork begins and what it changed, for its parent's list of forks."""
    return render("parts/fork_summary.html", lineage=lineage_of(store, store.episode(id_)))


def _has_lead(store: Store, episode: EpisodeInfo) -> bool:
    start = store.log(episode.id, 1)[0]
    assert isinstance(start, ev.Start)
    return bool(start.lead)


def _tool_schemas(condition: str) -> str | None:
    try:
        house = find_condition(condition).house_rules(seats=1)
    except InputError:
        # Another engine's episode has no condition of ours, and cannot be played on.
        return None
    return json.dumps(list(schemas_under(house).values()))
