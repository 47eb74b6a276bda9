"""An episode as lists, pages and commands show it."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

from app.store.episodes.tables import EPISODE
from engine import events as ev
from engine.fold import Tally, has_many_lost_turns


class EpisodeColumns:
    def __init__(self, past: Iterable[ev.Event] = (), last_seq: int = 0) -> None:
        self.tally = Tally()
        self.last_seq = last_seq
        self._paused = False
        for event in past:
            self.tally.add(event)

    def add(self, event: ev.Event) -> dict[str, Any]:
        """The columns as they are once this event is stored."""
        self.tally.add(event)
        self.last_seq = event.seq
        if isinstance(event, ev.Control) and event.command != "warning":
            self._paused = event.command in ("pause", "step")
        elif isinstance(event, ev.End):
            self._paused = False
        progress = {"paused": self._paused, "last_seq": event.seq, "updated_at": datetime.now(UTC)}
        figures = {name: getattr(self.tally, name) for name in _TALLIED}
        return figures | progress | {"unsent_settings": " ".join(self.tally.unsent_settings)}


def start_columns(start: ev.Start) -> dict[str, Any]:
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


EPISODE_STATUSES = ("running", "succeeded", "failed", "error", "stopped", "unverified")

_TALLIED = [field.name for field in fields(Tally) if field.name in EPISODE.c]
_SUMMARY = (
    "task",
    "team",
    "seed",
    "condition",
    "order",
    "status",
    "reason",
    "partial",
    "rounds",
    "actions",
    "chats",
    "refused",
    "lost_turns",
    "kept_actions",
    "forgotten_turns",
    "forgotten_messages",
    "unsent_settings",
    "input_tokens",
    "output_tokens",
    "cost",
    "state_hash",
)


@dataclass(frozen=True)
class EpisodeInfo:
    """None is unknown, never 0."""

    id: str
    task: str
    title: str
    team: str
    seed: int | None
    condition: str
    order: str
    # "stopped" as soon as the runner is gone, though the log has no end.
    status: str
    paused: bool
    reason: str
    partial: float | None
    rounds: int
    budget: int | None
    seats: int
    actions: int
    chats: int
    refused: int | None
    lost_turns: int
    # The next four are as in `engine.fold.Tally`.
    kept_actions: int
    forgotten_turns: int | None
    forgotten_messages: int | None
    unsent_settings: list[str]
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    state_hash: str | None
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
    def many_lost_turns(self) -> bool:
        return has_many_lost_turns(self.actions, self.lost_turns)

    @property
    def team_as_played(self) -> str:
        """The team's label, marked if the episode was played without some of its settings."""
        unsent = ", ".join(self.unsent_settings)
        return f"{self.team} (without {unsent})" if unsent else self.team

    def summary(self) -> dict[str, Any]:
        """The JSON of `run --json`."""
        return {"episode": self.id} | {name: getattr(self, name) for name in _SUMMARY}
