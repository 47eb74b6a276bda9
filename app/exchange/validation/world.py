"""Validate the world's state, and each change to it."""

from collections import ChainMap
from collections.abc import Container, Iterable
from typing import Annotated, Literal

import msgspec

from app.exchange.json_reader import quoted
from app.exchange.validation.errors import InvalidEvent, require, require_among, require_within
from engine import events as ev
from engine.fold import FoldedState
from engine.world.game import Delta
from engine.world.sight import SightChanges
from engine.world.things import Fields, Owned, Thing
from engine.world.tiles import Tile

_KINDS = {
    kind.__struct_config__.tag: kind for kind in (*Thing.__subclasses__(), *Owned.__subclasses__())
}
# By kind of thing and field: the kind of the things that the field names.
_NAMES = {
    "pool": {"ends": "workshop", "digits": "workshop"},
    "tent": {"choice": "post"},
    "post": {"taken_by": "tent"},
    "bench": {"follows": "bench"},
}
_LARGEST = 10**9


class _ForeignSeat(msgspec.Struct, forbid_unknown_fields=True):
    kind: Literal["seat"]
    id: str
    type: str
    x: int | None
    y: int | None
    hp: int | None
    max_hp: int | None
    bag: dict[str, Annotated[int, msgspec.Meta(ge=0, le=2**53)]] = {}


class _LaterThing(msgspec.Struct):
    """A thing of a kind that this version does not know."""

    kind: str
    id: str
    type: str
    x: int
    y: int


class WorldValidator:
    def __init__(self, start: ev.Start) -> None:
        self._start, self._is_foreign = start, start.is_foreign
        self._check_sight(start.sight, start.state)
        self.folded = FoldedState(start)
        self._check_things(start.state)
        self._check_achieved(start.achieved)

    def apply(self, event: ev.Action | ev.RoundEnd) -> None:
        delta, state = event.delta, self.folded.state
        for id_, fields in delta.effects.items():
            if id_ in state:
                kind = state[id_]["kind"]
                require(fields.get("kind", kind) == kind, f"its effects change the kind of `{id_}`")
            else:
                is_new = fields.get("kind") not in (None, "seat") and not self._is_foreign
                require(is_new, f"`delta.effects` names `{id_}`, which is no thing")
        things = ChainMap(state, delta.effects)
        self._check_sight(delta.sight, things)
        self.folded.apply(event)
        self._check_things(delta.effects)
        self._check_shown(delta)
        if delta.achieved is not None:
            self._check_achieved(delta.achieved)

    def _check_shown(self, delta: Delta) -> None:
        state = self.folded.state
        if self._is_foreign:
            require(not delta.paths and not delta.sight, "a log with no map has no paths or sight")
        require_among(delta.paths, state, "delta.paths", "thing")
        for id_, path in delta.paths.items():
            require(path, f"the path of `{id_}` is empty")
            self._check_tiles(id_, path)
        for cue in delta.cues:
            require_among((cue.source, cue.target), state, "delta.cues", "thing")
            require_within(cue.amount, 0, _LARGEST, "amount")
            if cue.kind == "give" and cue.target in self._start.seats:
                require_among([cue.source], self._start.seats, "delta.cues", "seat")

    def _check_things(self, ids: Iterable[str]) -> None:
        for id_ in ids:
            fields = self.folded.state[id_]
            kind = _ForeignSeat if self._is_foreign else _KINDS.get(str(fields.get("kind")))
            try:
                msgspec.convert(fields, kind or _LaterThing)
            except msgspec.ValidationError as error:
                raise InvalidEvent(f"the state of `{id_}` cannot be read: {error}") from None
            require(fields["id"] == id_, f"the state of `{id_}` has another id")
            if self._is_foreign:
                for name in ("x", "y", "hp", "max_hp"):
                    require_within(fields[name], -_LARGEST, _LARGEST, name)
            else:
                self._check_tiles(id_, [(fields["x"], fields["y"])])
                self._check_names(fields)

    def _check_names(self, fields: Fields) -> None:
        """Check the seats and things that a thing of the ladder names."""
        id_, state = fields["id"], self.folded.state
        if fields["kind"] in ("workshop", "tent", "bench"):
            require_among([fields["owner"]], self._start.seats, f"{id_}.owner", "seat")
        for name, kind in _NAMES.get(fields["kind"], {}).items():
            value = fields.get(name) or ()
            for other in [value] if isinstance(value, str) else value:
                is_known = state.get(other, {}).get("kind") == kind
                require(is_known, f"`{id_}.{name}` names {quoted(other)}, which is no {kind}")

    def _check_tiles(self, id_: str, tiles: list[Tile]) -> None:
        rows = self._start.scenario["map"]["rows"]
        on_map = all(0 <= y < len(rows) and 0 <= x < len(rows[0]) for x, y in tiles)
        require(on_map, f"`{id_}` is off the map")

    def _check_sight(self, changes: SightChanges, things: Container[object]) -> None:
        require_among(changes, self._start.seats, "sight", "seat")
        for entries in changes.values():
            require_among((entry[1:] for entry in entries), things, "sight", "thing")
            require_among((entry[:1] for entry in entries), ("+", "-"), "sight", "sign, + or -")

    def _check_achieved(self, achieved: list[int]) -> None:
        points = self._start.checkpoints
        require(len(achieved) == len(points), "`achieved` needs one number for each checkpoint")
        for amount, point in zip(achieved, points, strict=True):
            require_within(amount, 0, point.required, "achieved")
