"""An episode as lists, pages and commands show it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

STATUSES = ("running", "succeeded", "failed", "error", "stopped", "unverified")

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

    def summary(self) -> dict[str, Any]:
        """The JSON of `run --json`."""
        return {"episode": self.id} | {name: getattr(self, name) for name in _SUMMARY}
