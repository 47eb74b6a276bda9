"""One turn in full: what the seat was told, and what its model was sent and answered."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from app.store import NotFound, Store
from engine import events as ev
from engine.requests import unpack

_PAGE = 500


class Usage(BaseModel):
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None


class Call(BaseModel):
    seq: int
    model: str
    request: dict[str, Any]
    reply: dict[str, Any]
    finish_reason: str | None
    usage: Usage
    seconds: float
    retries: int
    text_mode: bool
    dropped_settings: list[str]
    trimmed_turns: int


class Turn(BaseModel):
    seat: str
    round: int
    briefing: str
    brief: str
    observation: str
    reasoning: str
    calls: list[Call]


def read_turn(store: Store, episode: str, seq: int) -> Turn:
    id_ = store.episode(episode).id
    start, turn = _event(store, id_, 1), _event(store, id_, seq)
    if not (isinstance(start, ev.Start) and isinstance(turn, ev.TurnEvent)):
        raise NotFound(f"The episode has no action or lost turn with seq {seq}.")
    seat = start.seats[turn.seat]
    return Turn(
        seat=turn.seat,
        round=turn.round,
        briefing=start.briefing,
        brief=seat.brief,
        observation=turn.observation,
        reasoning=turn.reasoning,
        calls=_calls_of(store, id_, turn) if seat.agent == "model" else [],
    )


def _event(store: Store, episode: str, seq: int) -> ev.Event | None:
    rows = store.read(episode, seq - 1, 1)
    return ev.decode(rows[0][1]) if rows else None


def _calls_of(store: Store, episode: str, turn: ev.TurnEvent) -> list[Call]:
    # A request is packed against earlier ones, whichever seat made them.
    calls = list(_calls_before(store, episode, turn.seq))
    return [
        _shown(call, request)
        for call, request in zip(calls, unpack(calls), strict=True)
        if (call.round, call.seat, call.extra) == (turn.round, turn.seat, turn.extra)
    ]


def _calls_before(store: Store, episode: str, seq: int) -> Iterator[ev.ModelCall]:
    for after in range(0, seq, _PAGE):
        for _, stored in store.read(episode, after, min(_PAGE, seq - after)):
            if isinstance(event := ev.decode(stored), ev.ModelCall):
                yield event


def _shown(call: ev.ModelCall, request: dict[str, Any]) -> Call:
    stored = Call.model_validate(call, from_attributes=True)
    return stored.model_copy(update={"request": request})
