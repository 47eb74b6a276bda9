"""An episode as a rater gets it: what happened, and nothing of who played or what was said of it.

Every field is named here. One that is added to the log later stays out until it is added too.
"""

import gzip
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from annotation.record import Record
from app.web.rating.redaction import NameRedactor
from engine import events as ev
from engine.world.game import Delta
from engine.world.state import Message, State
from engine.world.tools import ALL_TOOLS

Json = dict[str, Any]

_THING_FIELDS = (
    *("id", "type", "x", "y", "hp", "max_hp", "sight", "bag", "gear", "food", "warmth", "retired"),
    *("stock", "boss", "stage", "stages", "needs", "work", "open", "pulled", "held", "items"),
    *("ruined", "allowance", "owner", "choice", "ends", "digits", "flow", "taken_by"),
    *("follows", "recipes", "settled", "changed", "made", "dead_end"),
)
_THOUGHTS = re.compile("think|thought|reason|rationale|model", re.I)


@dataclass(frozen=True)
class BlindEpisode:
    # Of what the rater is sent, so it tells nothing more. The page loads an episode once by it.
    digest: str
    gzipped: bytes
    # As the rater knows them, in the order that numbers them.
    seats: list[str]


def blind_episode(record: Record) -> BlindEpisode:
    data = msgspec.json.encode(events := blind_events(record))
    digest = hashlib.sha256(data).hexdigest()[:20]
    return BlindEpisode(digest, gzip.compress(data, 3, mtime=0), [*events[0]["seats"]])


def blind_events(record: Record) -> list[Json]:
    """Return the events for raters, renumbered: a gap would show where a model was called."""
    return [{"seq": seq, **event} for seq, event in enumerate(_events(record), 1)]


def _events(record: Record) -> Iterator[Json]:
    names = NameRedactor(record)
    yield _start(record.start, names)
    lost: dict[str, str] = {}
    for event in record.log:
        match event:
            case ev.RoundStart():
                yield {"kind": "round_start", "round": event.round}
            case ev.LostTurn():
                lost[event.seat] = event.reason
            case ev.Action():
                saw = _without_lost_turn(event.observation, lost.pop(event.seat, None))
                shown = _action(event, saw, _arguments(event, record.has_ledger), names)
                yield shown | _delivery(record, event.number, names)
            case ev.Injection():
                yield {"kind": "injection", "message": _message(event.message, names)}
            case ev.WorkerStart():
                told = {"text": names.text(event.instruction), "given": event.given}
                yield _worker("instruction", event, names) | told
            case ev.WorkerEnd():
                said = {"text": names.text(event.report), "status": event.status}
                yield _worker("report", event, names) | said
            case ev.RoundEnd():
                delta = _delta(event.delta, names)
                yield {"kind": "round_end", "round": event.round, "delta": delta}
    end = record.end
    reason = names.text(end.reason) if record.has_ledger else ""
    yield {"kind": "end", "status": end.status, "round": end.round, "reason": reason}


def _start(start: ev.Start, names: NameRedactor) -> Json:
    task, map_ = start.scenario["task"], start.scenario.get("map")
    return {
        "kind": "start",
        "scenario": {
            "task": {key: names.within(task.get(key)) for key in ("title", "story")}
            | ({"stationary": True} if task.get("stationary") else {}),
            "map": map_ and {"rows": map_["rows"], "places": names.within(map_["places"])},
        },
        "terrain": start.terrain,
        "seats": {
            names.text(seat): {"role": names.text(info.role), "brief": names.text(info.brief)}
            for seat, info in start.seats.items()
        },
        "briefing": names.text(start.briefing),
        "checkpoints": [
            {"text": names.text(point.text), "required": point.required}
            for point in start.checkpoints
        ],
        "constraints": names.within(start.constraints),
        "achieved": start.achieved,
        "state": _things(start.state, names),
        **_if_set(names, channel=start.channel),
    }


def _action(action: ev.Action, saw: str, arguments: Json, names: NameRedactor) -> Json:
    return {
        "kind": "action",
        "number": action.number,
        "round": action.round,
        "seat": names.text(action.seat),
        "observation": names.text(saw),
        "tool": action.tool if action.tool in ALL_TOOLS else names.text(action.tool),
        "args": {names.text(key): names.within(value) for key, value in arguments.items()},
        "outcome": action.outcome,
        "result": names.text(action.result),
        "message": action.message and _message(action.message, names),
        "delta": _delta(action.delta, names),
    }


def _delivery(record: Record, number: int, names: NameRedactor) -> Json:
    """What became of a message under a limited channel, in the words that a judge gets."""
    if (reached := record.deliveries.reached(number)) is None:
        return {}
    words = record.deliveries.describe(number)
    return {"reached": names.within(reached), "delivery": names.text(words)}


def _if_set(names: NameRedactor, **values: object) -> Json:
    return {key: names.within(msgspec.to_builtins(one)) for key, one in values.items() if one}


def _worker(kind: str, event: ev.WorkerEvent, names: NameRedactor) -> Json:
    return {
        "kind": kind,
        "workflow": event.call,
        "worker": event.worker,
        "seat": names.text(event.seat),
    }


def _message(said: Message, names: NameRedactor) -> Json:
    return {
        "round": said.round,
        "sender": names.text(said.sender),
        "to": names.within(said.to),
        "text": names.text(said.text),
    }


def _arguments(action: ev.Action, is_ours: bool) -> Json:
    """Return an action's arguments, without the extra ones in which some models put reasoning."""
    if is_ours and action.tool in ALL_TOOLS:
        fields = ALL_TOOLS[action.tool].__struct_fields__
        return {key: value for key, value in action.args.items() if key in fields}
    return {key: value for key, value in action.args.items() if not _THOUGHTS.search(key)}


def _without_lost_turn(observation: str, reason: str | None) -> str:
    """Remove the reason for the seat's lost turn, which can name its model or token cap."""
    if not reason or reason not in observation:
        return observation
    return observation.partition(reason)[2].lstrip("\n")


def _delta(delta: Delta, names: NameRedactor) -> Json:
    return {
        "effects": _things(delta.effects, names),
        "paths": {names.text(id_): path for id_, path in delta.paths.items()},
        "cues": [
            {"kind": cue.kind, "amount": cue.amount}
            | {key: names.text(getattr(cue, key)) for key in ("source", "target", "item")}
            for cue in delta.cues
        ],
        "achieved": delta.achieved,
        **_if_set(names, transmission=delta.transmission, delivered=delta.delivered),
    }


def _things(state: State, names: NameRedactor) -> Json:
    return {
        names.text(id_): {key: names.within(fields[key]) for key in _THING_FIELDS if key in fields}
        | ({"kind": fields["kind"]} if "kind" in fields else {})
        for id_, fields in state.items()
    }
