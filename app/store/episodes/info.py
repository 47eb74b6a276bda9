"""An episode's summary: the record that readers get, and the columns that it is stored in."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

from app.store.episodes.tables import EPISODE
from engine import events as ev
from engine.fold import Tally, has_many_lost_turns

EPISODE_STATUSES = ("running", "succeeded", "failed", "error", "stopped", "unverified")

_TALLIED = [field.name for field in fields(Tally) if field.name in EPISODE.c]
_tallied = attrgetter(*_TALLIED)
_SUMMARY = (
    *("task", "team", "seed", "condition", "order", "status", "reason", "partial"),
    *("rounds", "actions", "chats", "refused", "lost_turns", "kept_actions"),
    *("forgotten_turns", "forgotten_messages", "unsent_settings"),
    *("input_tokens", "output_tokens", "cost", "state_hash"),
)


@dataclass(frozen=True)
class CallWait:
    """A model call that waits to be sent, or to be sent again."""

    model: str
    cause: str
    # The attempt that comes next, from 1.
    attempt: int
    # When it is due. Null if that depends on other calls.
    until: datetime | None


@dataclass(frozen=True)
class EpisodeInfo:
    """An episode's settings, outcome and totals. A figure that is unknown is null, never 0."""

    id: str
    task: str
    title: str
    team: str
    seed: int | None
    condition: str
    order: str
    # `succeeded` or `failed`; `running`; `stopped` or `error`, which are never scored and can be
    # resumed; or `unverified`, for an import with no outcome. It is `stopped` as soon as the runner
    # is gone, even if the log has no end.
    status: str
    paused: bool
    # `pause` or `stop`, from when it is asked for until the episode is played on or resumed. The
    # runner obeys between turns.
    requested: str | None
    # The model calls that are held up just now.
    waits: list[CallWait]
    # Why it ended, in words. It names a file without its folder, because logs are exported.
    reason: str
    # Partial success, from 0 to 1. Null unless it succeeded or failed.
    partial: float | None
    # The rounds begun.
    rounds: int
    # The most rounds that it may take.
    budget: int | None
    seats: int
    # Every action, including chat, sleep and refused ones.
    actions: int
    # The messages sent.
    chats: int
    # The actions refused.
    refused: int | None
    # Turns with no usable call. They are not actions.
    lost_turns: int
    # Of a fork: the first actions, which its own team did not make.
    kept_actions: int
    # The turns that its models were no longer sent, summed over the seats. Null if an agent keeps
    # its own memory.
    forgotten_turns: int | None
    # The same for messages.
    forgotten_messages: int | None
    # The team's settings that it was played without. Lists and reports mark its label.
    unsent_settings: list[str]
    input_tokens: int | None
    output_tokens: int | None
    # In US dollars. This and the token totals are null if any call's share is unknown, or if a
    # `file.py:Class` or remote agent played.
    cost: float | None
    # The hash of the last state. After a kill or an abort, that of the last whole round.
    state_hash: str | None
    # The number of events in its log.
    last_seq: int
    # "run", "import" or "fork".
    origin: str
    parent: str | None
    created_at: datetime
    updated_at: datetime

    @property
    def is_decided(self) -> bool:
        return self.status in ("succeeded", "failed")

    @property
    def activity(self) -> str:
        """The status, or for a running episode `stopping`, `paused`, `pausing` or `waiting`."""
        if self.status != "running":
            return self.status
        if self.requested == "stop":
            return "stopping"
        if self.paused or self.requested:
            return "paused" if self.paused else "pausing"
        return "waiting" if self.waits else "running"

    @property
    def many_lost_turns(self) -> bool:
        """Whether so many turns were lost that they distort CCE."""
        return has_many_lost_turns(self.actions, self.lost_turns)

    @property
    def team_as_played(self) -> str:
        """The team's label, marked if the episode was played without some of its settings."""
        unsent = ", ".join(self.unsent_settings)
        return f"{self.team} (without {unsent})" if unsent else self.team

    def summary(self) -> dict[str, Any]:
        """The JSON of `run --json`."""
        return {"episode": self.id} | {name: getattr(self, name) for name in _SUMMARY}


class EpisodeColumns:
    """Computes the columns of an episode's row from its events, one event at a time."""

    def __init__(self, past: Iterable[ev.Event] = (), last_seq: int = 0) -> None:
        self.tally = Tally()
        self.last_seq = last_seq
        self._paused = False
        for event in past:
            self.tally.add(event)

    def add(self, event: ev.Event) -> dict[str, Any]:
        """Count an event, and return the columns as they are once it is stored."""
        self.tally.add(event)
        self.last_seq = event.seq
        if isinstance(event, ev.Control) and event.command != "warning":
            self._paused = event.command in ("pause", "step")
        elif isinstance(event, ev.End):
            self._paused = False
        return dict(
            zip(_TALLIED, _tallied(self.tally), strict=True),
            unsent_settings=" ".join(self.tally.unsent_settings),
            paused=self._paused,
            last_seq=event.seq,
            updated_at=datetime.now(UTC),
        )


def start_columns(start: ev.Start) -> dict[str, Any]:
    """The columns of an episode's row that come from its start event."""
    task = start.scenario["task"]
    return {
        "task": start.scenario["id"],
        "title": task["title"],
        "task_hash": start.task_hash,
        # A map that the task file draws itself has no name.
        "map": task["map"] if isinstance(task.get("map"), str) else None,
        "team": start.team,
        "seed": start.seed,
        "condition": start.condition,
        "turn_order": start.order,
        "budget": start.rounds,
        "seats": len(start.seats),
    }
