"""The columns of an episode's row that follow from its log."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from engine import events as ev
from engine.fold import Tally


class Figures:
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
        figures = {name: value for name, value in vars(self.tally).items() if name[0] != "_"}
        return figures | progress | {"unsent_settings": " ".join(self.tally.unsent_settings)}


def described_by(start: ev.Start) -> dict[str, Any]:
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
