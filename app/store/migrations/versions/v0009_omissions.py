"""An episode's kept actions, what its models forgot, and the settings that they were not sent."""

import zlib
from contextlib import suppress
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_SETTINGS = {
    "temperature": "temperature",
    "reasoning_effort": "reasoning_effort",
    "max_completion_tokens": "max_tokens",
}
_EVENTS = sa.text("SELECT data FROM event WHERE episode = :id AND kind = :kind")
_UPDATE = sa.text(
    "UPDATE episode SET kept_actions = :kept, forgotten_turns = :turns, "
    "forgotten_messages = :messages, unsent_settings = :unsent WHERE id = :id"
)


class _Seat(msgspec.Struct):
    agent: str


class _Fork(msgspec.Struct):
    at: int
    replaced: bool


class _Start(msgspec.Struct):
    scenario: dict[str, msgspec.Raw]
    seats: dict[str, _Seat]
    fork: _Fork | None = None


class _Call(msgspec.Struct):
    seat: str | None
    worker: int | None = None
    dropped_settings: list[str] = []
    trimmed_turns: int = 0
    trimmed_news: int = 0


def upgrade() -> None:
    for column in (
        sa.Column("kept_actions", sa.Integer, nullable=False, server_default="0"),
        sa.Column("forgotten_turns", sa.BigInteger),
        sa.Column("forgotten_messages", sa.BigInteger),
        sa.Column("unsent_settings", sa.Text, nullable=False, server_default=""),
    ):
        op.add_column("episode", column)
    connection = op.get_bind()
    for id_, actions in connection.execute(sa.text("SELECT id, actions FROM episode")).all():
        # Of a damaged log, what was forgotten stays unknown.
        with suppress(zlib.error, TypeError, ValueError):
            connection.execute(_UPDATE, {"id": id_, **_columns(connection, id_, actions)})


def _columns(connection: sa.Connection, id_: str, actions: int) -> dict[str, Any]:
    def events(kind: str, shape: type[msgspec.Struct]) -> list[Any]:
        rows = connection.scalars(_EVENTS, {"id": id_, "kind": kind})
        return [msgspec.json.decode(zlib.decompress(data), type=shape) for data in rows.all()]

    (start,), calls = events("start", _Start), events("model_call", _Call)
    most: dict[tuple[str | None, int | None], tuple[int, int]] = {}
    for call in calls:
        turns, messages = most.get(agent := (call.seat, call.worker), (0, 0))
        most[agent] = max(turns, call.trimmed_turns), max(messages, call.trimmed_news)
    turns, messages = (sum(pair[at] for pair in most.values()) for at in (0, 1))
    has_own_memory = any(seat.agent in ("custom", "remote") for seat in start.seats.values())
    is_known = turns or messages or ("rules" in start.scenario and not has_own_memory)
    unsent = {_SETTINGS[n] for call in calls for n in call.dropped_settings if n in _SETTINGS}
    return {
        "kept": min(max(start.fork.at + start.fork.replaced, 0), actions) if start.fork else 0,
        "turns": turns if is_known else None,
        "messages": messages if is_known else None,
        "unsent": " ".join(sorted(unsent)),
    }
