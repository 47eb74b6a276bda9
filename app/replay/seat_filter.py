"""An episode as one seat was told it, from the stored log alone.

A seat learns of the world only in its observations, so its view changes only at its own turns.
Everything here copies named fields into a new event. What is not named is withheld, so a field or
a kind that the log gains later cannot leak.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import msgspec

from app.store import NotFound
from engine import events as ev
from engine.errors import did_you_mean
from engine.fold import FoldedState
from engine.world.game import Delta
from engine.world.names import name_key
from engine.world.state import Cue, Message, State, Transmission
from engine.world.things import Fields, Seat, public_part
from engine.world.tiles import Tile

EventDict = dict[str, Any]

_OWN_FIELDS = frozenset(("kind", *Seat.__struct_fields__))
_START = (
    *("format", "rules_version", "terrain", "order", "condition", "rounds", "team"),
    *("briefing", "constraints"),
)
_MAP = ("title", "places", "rows")
_OWN_TURN = ("round", "seat", "observation", "reasoning", "extra")
_OWN_ACTION = (*_OWN_TURN, "number", "tool", "args", "repairs", "outcome", "result", "message")
_OWN_CALL = (
    *("round", "seat", "model", "reply", "finish_reason", "usage", "seconds", "retries"),
    *("text_mode", "dropped_settings", "trimmed_turns", "trimmed_news", "extra", "via"),
)
_OWN_STEP = ("round", "seat", "step")
_CUES = ("hit", "heal", "give", "gain", "work")
# Of a seat's workshops, tents and benches. Where they stand would hint at how they are joined.
_OWNED_FIELDS = ("kind", "id", "owner", "choice", "recipes", "settled", "changed", "made")
# The tiles by which a ring of seats is wider than their true places, on each side.
_RING_MARGIN = 3


@dataclass
class _Unreported:
    """What has happened to a seat and has not yet been reported to it."""

    # By a board note's title, since a later note replaces it. A message has its seq as its key.
    messages: dict[str | int, Message] = field(default_factory=dict)
    cues: list[Cue] = field(default_factory=list)
    path: list[Tile] = field(default_factory=list)
    # What a task's event ruined, if the seat is among those told.
    ruins: list[str] = field(default_factory=list)

    def add(self, later: "_Unreported") -> None:
        self.messages |= later.messages
        self.cues += later.cues
        self.path += later.path
        self.ruins += later.ruins


class SeatFilter:
    """One seat's view of a log. Pass every event, from the start, through `show` or `skip`."""

    def __init__(self, start: ev.Start, seat: str) -> None:
        if seat not in start.seats:
            hint = did_you_mean(seat, start.seats) or f" The seats are {', '.join(start.seats)}."
            raise NotFound(f"There is no seat `{seat[:40]}`.{hint}")
        self._seat, self._world, self._is_foreign = seat, FoldedState(start), start.is_foreign
        self._is_simultaneous = start.order == "simultaneous" and not start.is_foreign
        self._owned = [id_ for id_, thing in start.state.items() if thing.get("owner") == seat]
        self._team = seats_shown(start, seat)
        # By action: the messages that a limited channel has yet to deliver to the seat, with seqs.
        self._in_transit: dict[int, tuple[int, Message]] = {}
        # The seat, its own things and those in sight: as the view has them, and as last observed.
        self._shown = self._own_state(start.state)
        self._observed = self._shown
        self._ever_shown = set(self._shown)
        self._told_ruins = _ruins_told(start, seat)
        # The round and extra turn of that observation.
        self._observed_at: tuple[int, int] | None = None
        # From before that observation, and from after it.
        self._due, self._later = _Unreported(), _Unreported()

    def skip(self, event: ev.Event | None) -> None:
        self.show(0, event)

    def show(self, seq: int, event: ev.Event | None) -> EventDict:
        """Return the event as the seat sees it. `event` is None for a kind that is unknown here."""
        seat = self._seat
        if isinstance(event, ev.TurnEvent) and self._is_simultaneous:
            # Every seat observed before the first of these turns was taken.
            self._observe_once(event.round, event.extra)
        match event:
            case ev.Action() if event.seat == seat:
                return _copy(event, _OWN_ACTION, links=[], **self._own_turn(event))
            case ev.Action():
                self._apply(event)
            case ev.ModelCall() if event.seat == seat:
                return _copy(event, _OWN_CALL)
            case ev.LostTurn() if event.seat == seat:
                return _copy(event, (*_OWN_TURN, "reason"), **self._own_turn(event))
            case ev.WorkerStart() if event.seat == seat:
                return _copy(event, (*_OWN_STEP, "instruction", "allowance", "told"))
            case ev.WorkerEnd() if event.seat == seat:
                told = self._report(self._observe_now()) if event.observation else {}
                return _copy(event, (*_OWN_STEP, "status", "report", "turns"), **told)
            case ev.RoundStart():
                # Who else takes a turn would tell who is knocked out or retired, far away.
                return _copy(event, ("round",), seats=[s for s in event.seats if s == seat])
            case ev.RoundEnd():
                self._apply(event)
                self._later.ruins += self._told_ruins.get(event.round, [])
                return _copy(event, ("round",), delta=self._hide_if_inactive())
            case ev.Injection() if event.message.to in (None, seat):
                self._later.messages[event.seq] = event.message
            case ev.Control():
                return _copy(event, ("command",), note="")
            case ev.End():
                kept = ("status", "round")
                return _copy(event, kept, reason="", partial=None, met_by=[], kept_alive_by=[])
            case ev.Start():
                return self._start_event(event)
        return {"kind": "seen", "seq": seq}

    def _start_event(self, start: ev.Start) -> EventDict:
        seat, scenario = self._seat, start.scenario
        shown = _copy(
            start,
            _START,
            channel=start.channel and msgspec.to_builtins(start.channel.as_told_to(seat)),
            scenario={
                "id": scenario["id"],
                "map": scenario["map"] and {key: scenario["map"][key] for key in _MAP},
                "task": {key: scenario["task"][key] for key in ("title", "category", "story")}
                | ({"stationary": True} if is_stationary(start) else {}),
            },
            seats={
                id_: {
                    "role": info.role,
                    "agent": info.agent,
                    "label": info.label,
                    "brief": info.brief if id_ == seat else "",
                }
                for id_, info in start.seats.items()
            },
            checkpoints=[{"text": c.text, "required": c.required} for c in start.checkpoints],
            state=self._team | self._own_state(start.state),
            sight={seat: [f"+{id_}" for id_ in self._owned]},
        )
        if start.lead:
            # The story and the goal are the lead's. A worker is told the rules alone.
            shown["scenario"]["task"]["story"] = ""
            shown |= {"briefing": start.lead.worker_briefing, "checkpoints": [], "constraints": []}
            shown["lead"] = {"mode": start.lead.mode}
        return shown

    def _own_turn(self, turn: ev.Action | ev.LostTurn) -> EventDict:
        """What the seat was told for this turn. What the turn did is told at the next."""
        if self._is_foreign:
            # Another engine's file holds what a turn was told, as the turn's effects.
            self._world.apply(turn)
        told = self._report(self._observed if self._is_simultaneous else self._observe_now())
        if isinstance(turn, ev.Action):
            self._apply(turn)
            told["delta"] = _merge_deltas(told["delta"], self._hide_if_inactive())
            if sent := turn.delta.transmission:
                # A sender is told the cost and the cut, and never what arrived.
                own = Transmission(sent.cost, sent.cut, arrivals={})
                told["delta"] = msgspec.structs.replace(told["delta"], transmission=own)
        return told

    def _observe_once(self, round_: int, extra: int) -> None:
        if self._observed_at != (round_, extra):
            self._observed, self._observed_at = self._observe_now(), (round_, extra)

    def _observe_now(self) -> State:
        """Return what an observation made now would hold, and mark the news so far as due."""
        self._due.add(self._later)
        self._later = _Unreported()
        state, seat = self._world.state, self._seat
        in_sight = sorted(self._world.sight[seat])
        things = {id_: public_part(state[id_]["kind"], state[id_]) for id_ in in_sight}
        return self._own_state(state) | things

    def _own_state(self, state: State) -> State:
        owned = {
            id_: {key: state[id_][key] for key in _OWNED_FIELDS if key in state[id_]}
            for id_ in self._owned
        }
        return {self._seat: _own_part(state[self._seat]) | self._team.get(self._seat, {}), **owned}

    def _report(self, observed: State) -> EventDict:
        news, self._due = self._due, _Unreported()
        change = self._change_view(observed)
        paths = {self._seat: news.path} if news.path else {}
        self._ever_shown |= observed.keys()
        # A notice names a ruin but not its place, so only what the seat has seen can be marked.
        remembered = (id_ for id_ in news.ruins if id_ in self._ever_shown and id_ not in observed)
        ruins: State = {
            id_: {"ruined": True} for id_ in remembered if self._world.state[id_].get("ruined")
        }
        delta = Delta(change.effects | ruins, change.sight, paths, news.cues)
        return {"delta": delta, "heard": list(news.messages.values())}

    def _apply(self, event: ev.Action | ev.RoundEnd) -> None:
        """Applies the event, and keeps the part of it that the seat is to be told."""
        seat, news = self._seat, self._later
        self._world.apply(event)
        news.path += event.delta.paths.get(seat, [])
        own = (cue for cue in event.delta.cues if seat in (cue.source, cue.target))
        news.cues += [cue for cue in own if cue.kind in _CUES]
        if isinstance(event, ev.Action) and event.message and event.delta.transmission:
            if event.delta.transmission.arrivals.get(seat) is not None:
                self._in_transit[event.number] = event.seq, event.message
        elif isinstance(event, ev.Action) and event.message:
            is_note = event.tool == "post_note"
            key = name_key(str(event.args.get("title"))) if is_note else event.seq
            news.messages.pop(key, None)
            if event.seat != seat and event.message.to in (None, seat):
                news.messages[key] = event.message
        arrived = (action for action, listener in event.delta.delivered if listener == seat)
        news.messages.update(map(self._in_transit.pop, arrived))

    def _hide_if_inactive(self) -> Delta:
        """Empty the sight of a seat that has retired or is knocked out."""
        me = self._world.state[self._seat]
        stops: Fields = {"retired": True} if me.get("retired") else {}
        stops |= {"hp": 0} if me.get("hp") == 0 else {}
        return (
            self._change_view({self._seat: self._shown[self._seat] | stops}) if stops else Delta()
        )

    def _change_view(self, now: State) -> Delta:
        """Set the view to `now`, and return the change. A thing that comes into sight is whole."""
        before, self._shown = self._shown, now
        effects: State = {}
        for id_, fields in now.items():
            was = before.get(id_, {})
            if changed := {k: v for k, v in fields.items() if k not in was or was[k] != v}:
                effects[id_] = changed
        sight = [f"+{id_}" for id_ in now if id_ not in before]
        sight += [f"-{id_}" for id_ in before if id_ not in now]
        return Delta(effects, {self._seat: sight} if sight else {})


def is_stationary(start: ev.Start) -> bool:
    return bool(start.scenario["task"].get("stationary"))


def seats_shown(start: ev.Start, seat: str) -> State:
    """Where a seat's view draws the team of a stationary task. Of any other task it is empty."""
    kept = ("kind", "id", "type", "x", "y", "sight")
    ids = start.seats if is_stationary(start) else ()
    shown = {id_: {key: start.state[id_][key] for key in kept} for id_ in ids}
    # Tents that share a post stand side by side, whichever links a condition gives their seats.
    if shown and any(thing["kind"] == "tent" for thing in start.state.values()):
        for id_, (x, y) in _ring_round(seat, shown).items():
            shown[id_] |= {"x": x, "y": y}
    return shown


def _ring_round(seat: str, seats: State) -> dict[str, Tile]:
    """The seat in the middle, and the others round it in their order, which gives nothing away."""
    others = [id_ for id_ in seats if id_ != seat]

    def along(axis: str, share: float) -> int:
        places: list[int] = [each[axis] for each in seats.values()]
        low, high = min(places), max(places)
        return round((low + high + share * (high - low + 2 * _RING_MARGIN)) / 2)

    angles = {id_: math.tau * number / len(others) for number, id_ in enumerate(others)}
    ring = {id_: (along("x", math.sin(a)), along("y", -math.cos(a))) for id_, a in angles.items()}
    return {seat: (along("x", 0), along("y", 0)), **ring}


def _ruins_told(start: ev.Start, seat: str) -> dict[int, list[str]]:
    """By round, the things that the task's events ruin as it ends, and tell the seat of."""
    found: dict[int, list[str]] = {}
    for event in start.scenario["task"].get("events", ()):
        if not event.get("told") or {seat, start.seats[seat].role} & set(event["told"]):
            found.setdefault(event["after_round"], []).extend(
                id_
                for id_, thing in start.state.items()
                if {id_, thing["type"]} & set(event.get("ruins", ()))
            )
    return found


def _merge_deltas(first: Delta, stop: Delta) -> Delta:
    """Merge two changes. `stop` has no paths or cues."""
    effects = first.effects | {i: first.effects.get(i, {}) | f for i, f in stop.effects.items()}
    sight = first.sight | {s: first.sight.get(s, []) + gone for s, gone in stop.sight.items()}
    return Delta(effects, sight, first.paths, first.cues)


def _own_part(fields: Fields) -> Fields:
    return {key: value for key, value in fields.items() if key in _OWN_FIELDS}


def _copy(event: ev.Event, names: tuple[str, ...], **others: Any) -> EventDict:
    kept = {name: getattr(event, name) for name in names}
    return {"kind": event.__struct_config__.tag, "seq": event.seq, **kept, **others}
