"""An episode's two pages. The live one reads the socket; the replay loads the log at once."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter, Response

from app.replay.page_data import LOSS_TERMS, METHOD_TEXTS
from app.store import EpisodeInfo, Store
from app.web.dependencies import LauncherDep, StoreDep
from app.web.rendering import render
from engine import events as ev
from engine.conditions import find_condition
from engine.errors import InputError
from engine.world.rules import MAX_MESSAGE
from engine.world.state import PLANNER, Message
from engine.world.tools import schemas_under

FORKS_LISTED = 50

router = APIRouter()


@dataclass(frozen=True)
class Lineage:
    """Where a fork came from, and what was changed."""

    fork: ev.Fork
    parent: EpisodeInfo | None
    new_team: str | None
    replacement: ev.Action | None
    messages: list[Message]


@router.get("/episodes/{id_}/live")
def show_live(store: StoreDep, id_: str) -> Response:
    episode = store.episode(id_)
    return render(
        "live.html",
        episode=episode,
        lineage=lineage_of(store, episode),
        remote=[] if episode.is_decided else list(store.remote_seats(episode.id)),
    )


@router.get("/episodes/{id_}/replay")
def show_replay(store: StoreDep, launcher: LauncherDep, id_: str) -> Response:
    episode = store.episode(id_)
    return render(
        "replay.html",
        episode=episode,
        cce_methods=METHOD_TEXTS,
        loss_terms=LOSS_TERMS,
        judges=launcher.jobs.judges,
        lineage=lineage_of(store, episode),
        forks=store.forks(episode.id, FORKS_LISTED),
        fork_tools=_tool_schemas(episode.condition) if episode.actions else None,
        teams=launcher.teams,
        longest_message=MAX_MESSAGE,
    )


def lineage_of(store: Store, episode: EpisodeInfo) -> Lineage | None:
    start = store.log(episode.id, 1)[0]
    assert isinstance(start, ev.Start)
    if (fork := start.fork) is None:
        return None
    log, parent = store.log(episode.id), store.episode_if_stored(fork.parent)
    messages = _injected(log)
    if messages and parent:
        # The parent may be a fork too, and what it was told before this point is no change.
        messages = messages[len(_injected(store.log(parent.id), before=fork.at)) :]
    team, before = (label.removesuffix(" (fork)") for label in (start.team, fork.team))
    at_fork = (e for e in log if isinstance(e, ev.Action) and e.number == fork.at)
    return Lineage(
        fork=fork,
        parent=parent,
        new_team=None if team == before else team,
        replacement=next(at_fork, None) if fork.replaced else None,
        messages=messages,
    )


def _injected(log: Sequence[ev.Event], before: int | None = None) -> list[Message]:
    messages = []
    for event in log:
        if isinstance(event, ev.Action) and event.number == before:
            break
        if isinstance(event, ev.Injection) and event.message.sender != PLANNER:
            messages.append(event.message)
    return messages


def _tool_schemas(condition: str) -> str | None:
    try:
        house = find_condition(condition).house_rules(seats=1)
    except InputError:
        # Another engine's episode has no condition of ours, and cannot be played on.
        return None
    return json.dumps(list(schemas_under(house).values()))
