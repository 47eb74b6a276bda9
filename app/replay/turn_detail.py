"""One turn in full: what the seat was told, and what its model was sent and answered."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel

from app.store import NotFound, Store
from engine import events as ev
from engine.requests import unpack_requests

_PAGE = 500
_Answer = ev.TurnEvent | ev.WorkerEnd | ev.Drafted


class CallUsage(BaseModel):
    """What one model call used. Null is unknown."""

    input_tokens: int | None
    output_tokens: int | None
    cost: float | None


class ModelCallDetail(BaseModel):
    """One model call, with its exact request and reply."""

    seq: int
    model: str
    request: dict[str, Any]
    reply: dict[str, Any]
    finish_reason: str | None
    usage: CallUsage
    seconds: float
    retries: int
    text_mode: bool
    dropped_settings: list[str]
    trimmed_turns: int
    # For an `agentworld.Agent`: the method that made the call.
    via: Literal["ask", "default_act"] | None


class TurnDetail(BaseModel):
    """One turn: what the seat was told, its reasoning, and its model's calls."""

    # Null for a lead.
    seat: str | None
    round: int
    # The rules and the task, as the whole team got them.
    briefing: str
    # What this seat alone was told.
    brief: str
    observation: str
    reasoning: str
    calls: list[ModelCallDetail]


def read_turn(store: Store, episode: str, seq: int) -> TurnDetail:
    """Read the action, lost turn, worker's report or lead's workflow with this `seq`."""
    id_ = store.episode(episode).id
    start, turn = _event(store, id_, 1), _event(store, id_, seq)
    if not (isinstance(start, ev.Start) and isinstance(turn, _Answer)):
        raise NotFound(f"The episode has no action or lost turn with seq {seq}.")
    if isinstance(turn, ev.Drafted):
        return TurnDetail(
            seat=None,
            round=turn.round,
            briefing=start.briefing,
            brief="",
            observation="",
            reasoning=turn.reasoning,
            calls=_calls_of(list(_events_before(store, id_, seq)), turn),
        )
    seat = start.seats[turn.seat]
    has_calls = start.lead or seat.agent in ("model", "metered")
    before = list(_events_before(store, id_, seq)) if has_calls else []
    steps = [e.told for e in before if isinstance(e, ev.WorkerStart) and e.seat == turn.seat]
    return TurnDetail(
        seat=turn.seat,
        round=turn.round,
        briefing=start.lead.worker_briefing if start.lead else start.briefing,
        brief="\n\n".join([seat.brief, *steps[-1:]]),
        observation=turn.observation,
        reasoning=turn.reasoning,
        calls=_calls_of(before, turn),
    )


def _event(store: Store, episode: str, seq: int) -> ev.Event | None:
    rows = store.read(episode, seq - 1, 1)
    return ev.decode(rows[0][1]) if rows else None


def _calls_of(before: list[ev.Event], turn: _Answer) -> list[ModelCallDetail]:
    """Return the calls that the turn's seat, or the lead, has made since it last answered."""
    seat = getattr(turn, "seat", None)
    answers = (e for e in before if isinstance(e, _Answer) and getattr(e, "seat", None) == seat)
    since = max((answer.seq for answer in answers), default=0)
    # A request is packed against earlier ones, whichever seat made them.
    calls = [event for event in before if isinstance(event, ev.ModelCall)]
    return [
        _call_detail(call, request)
        for call, request in zip(calls, unpack_requests(calls), strict=True)
        if (call.round, call.seat) == (turn.round, seat) and call.seq > since
    ]


def _events_before(store: Store, episode: str, seq: int) -> Iterator[ev.Event]:
    for after in range(0, seq - 1, _PAGE):
        for _, stored in store.read(episode, after, min(_PAGE, seq - 1 - after)):
            if event := ev.decode(stored):
                yield event


def _call_detail(call: ev.ModelCall, request: dict[str, Any]) -> ModelCallDetail:
    stored = ModelCallDetail.model_validate(call, from_attributes=True)
    return stored.model_copy(update={"request": request})
