"""Where a fork came from, and what it changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.store import EpisodeInfo, Store
from engine import events as ev
from engine.world.state import PLANNER, Message


@dataclass(frozen=True)
class Lineage:
    """Where a fork came from, and what was changed."""

    fork: ev.Fork
    parent: EpisodeInfo | None
    new_team: str | None
    replacement: ev.Action | None
    messages: list[Message]


def lineage_of(store: Store, episode: EpisodeInfo) -> Lineage | None:
    start = store.log(episode.id, 1)[0]
    assert isinstance(start, ev.Start)
    if (fork := start.fork) is None:
        return None
    log, parent = store.log(episode.id), store.episode_if_stored(fork.parent)
    messages = _injected(log)
    if messages and parent:
        # The parent may be a fork too, and what it was told before this point is no change.
        earlier = store.log(parent.id)
        messages = messages[len(_injected(earlier, before=fork.first_turn_not_kept(earlier))) :]
    team, before = (label.removesuffix(" (fork)") for label in (start.team, fork.team))
    at_fork = (e for e in log if isinstance(e, ev.Action) and e.number == fork.at)
    return Lineage(
        fork=fork,
        parent=parent,
        new_team=None if team == before else team,
        replacement=next(at_fork, None) if fork.replaced else None,
        messages=messages,
    )


def _injected(log: Sequence[ev.Event], before: ev.Event | None = None) -> list[Message]:
    messages = []
    for event in log:
        if event is before:
            break
        if isinstance(event, ev.Injection) and event.message.sender != PLANNER:
            messages.append(event.message)
    return messages
