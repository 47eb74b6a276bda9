"""An episode as one seat lives it, from the stored log alone.

Everything here copies named fields into a new event. What is not named is withheld, so a field or
a kind that the log gains later cannot leak.
"""

from typing import Any

from app.store import NotFound
from engine import events as ev
from engine.errors import did_you_mean
from engine.fold import Folded
from engine.world.game import Delta
from engine.world.state import Cue, State
from engine.world.things import Fields, Seat, public_part
from engine.world.tiles import Tile, within

Shown = dict[str, Any]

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
    *("text_mode", "dropped_settings", "trimmed_turns", "trimmed_news", "extra"),
)
_OWN_STEP = ("round", "seat", "step")
# Health is public, so a bystander can tell these amounts. The others' would give a bag away.
_HEALTH_CUES = ("hit", "heal")
_ITEM_CUES = ("give", "gain", "work")


class SeatFilter:
    """Give it every event in order, the start included, through `show` or `skip`."""

    def __init__(self, start: ev.Start, seat: str) -> None:
        if seat not in start.seats:
            hint = did_you_mean(seat, start.seats) or f" The seats are {', '.join(start.seats)}."
            raise NotFound(f"There is no seat `{seat[:40]}`.{hint}")
        self._seat = seat
        self._world = Folded(start)
        self._sight = self._world.sight[seat]

    def skip(self, event: ev.Event | None) -> None:
        if event is not None:
            self._world.apply(event)

    def show(self, seq: int, event: ev.Event | None) -> Shown:
        """`event` is None for a kind that this version does not know."""
        seat = self._seat
        match event:
            case ev.Action() if event.seat == seat:
                return _copy(event, _OWN_ACTION, links=[], delta=self._perceive(event))
            case ev.Action():
                return self._witness(event)
            case ev.ModelCall() if event.seat == seat:
                return _copy(event, _OWN_CALL)
            case ev.LostTurn() if event.seat == seat:
                return _copy(event, (*_OWN_TURN, "reason"))
            case ev.WorkerStart() if event.seat == seat:
                return _copy(event, (*_OWN_STEP, "instruction", "allowance", "told"))
            case ev.WorkerEnd() if event.seat == seat:
                return _copy(event, (*_OWN_STEP, "status", "report", "turns"))
            case ev.RoundStart():
                # Who else takes a turn would tell who is knocked out or retired, far away.
                return _copy(event, ("round",), seats=[s for s in event.seats if s == seat])
            case ev.RoundEnd():
                return _copy(event, ("round",), delta=self._perceive(event))
            case ev.Injection() if event.message.to in (None, seat):
                return _copy(event, ("message",))
            case ev.Control():
                return _copy(event, ("command",), note="")
            case ev.End():
                blank: Shown = {"reason": "", "partial": None, "met_by": [], "kept_alive_by": []}
                return _copy(event, ("status", "round"), **blank)
            case ev.Start():
                return self._opening(event)
        return {"kind": "seen", "seq": seq}

    def _opening(self, start: ev.Start) -> Shown:
        seat, scenario, in_sight = self._seat, start.scenario, sorted(self._sight)
        shown = _copy(
            start,
            _START,
            scenario={
                "id": scenario["id"],
                "map": scenario["map"] and {key: scenario["map"][key] for key in _MAP},
                "task": {key: scenario["task"][key] for key in ("title", "category", "story")},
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
            state={id_: self._visible(id_, start.state[id_]) for id_ in (seat, *in_sight)},
            sight={seat: [f"+{id_}" for id_ in in_sight]},
        )
        if start.lead:
            # The story and the goal are the lead's. A worker is told the rules alone.
            shown["scenario"]["task"]["story"] = ""
            shown |= {"briefing": start.lead.worker_briefing, "checkpoints": [], "constraints": []}
            shown["lead"] = {"mode": start.lead.mode}
        return shown

    def _witness(self, action: ev.Action) -> Shown:
        was_in_sight = action.seat in self._sight
        delta, message = self._perceive(action), action.message
        heard = message is not None and message.to in (None, self._seat)
        changed = bool(delta.effects or delta.sight or delta.paths or delta.cues)
        shown: Shown = {"kind": "seen", "seq": action.seq}
        if heard or changed:
            shown["round"] = action.round
            # A gate in sight may open for a lever that somebody pulled far away.
            if heard or was_in_sight or action.seat in self._sight:
                shown["seat"] = action.seat
        if changed:
            shown["delta"] = delta
        if heard:
            shown["message"] = message
        return shown

    def _perceive(self, event: ev.Action | ev.RoundEnd) -> Delta:
        """Applies the event, and gives the part of its change that the seat could see."""
        seat, delta, now = self._seat, event.delta, self._sight
        before = set(now) if seat in delta.sight else now
        self._world.apply(event)
        came, left = ([], []) if before is now else (sorted(now - before), sorted(before - now))

        effects: State = {}
        for id_, fields in delta.effects.items():
            if (id_ == seat or id_ in now) and (visible := self._visible(id_, fields)):
                effects[id_] = visible
        for id_ in came:
            effects[id_] = self._visible(id_, self._world.state[id_])

        paths = {
            id_: tiles
            for id_, path in delta.paths.items()
            if (id_ == seat or id_ in now or id_ in before) and (tiles := self._trail(id_, path))
        }
        cues = [seen for cue in delta.cues if (seen := self._cue(cue))]
        changes = [f"+{id_}" for id_ in came] + [f"-{id_}" for id_ in left]
        return Delta(effects, {seat: changes} if changes else {}, paths, cues)

    def _visible(self, id_: str, fields: Fields) -> Fields:
        if id_ == self._seat:
            return {key: value for key, value in fields.items() if key in _OWN_FIELDS}
        return public_part(self._world.state[id_]["kind"], fields)

    def _trail(self, id_: str, path: list[Tile]) -> list[Tile]:
        if id_ == self._seat:
            return path
        me = self._world.state[self._seat]
        return [tile for tile in path if within(tile, (me["x"], me["y"]), me["sight"])]

    def _cue(self, cue: Cue) -> Cue | None:
        ends = cue.source, cue.target
        if not all(id_ == self._seat or id_ in self._sight for id_ in ends):
            return None
        if self._seat in ends and cue.kind in (*_HEALTH_CUES, *_ITEM_CUES):
            return Cue(cue.kind, *ends, cue.item, cue.amount)
        if cue.kind in _HEALTH_CUES and cue.amount:
            return Cue(cue.kind, *ends, amount=cue.amount)
        return Cue(cue.kind, *ends) if cue.kind in _ITEM_CUES else None


def _copy(event: ev.Event, names: tuple[str, ...], **others: Any) -> Shown:
    kept = {name: getattr(event, name) for name in names}
    return {"kind": event.__struct_config__.tag, "seq": event.seq, **kept, **others}
