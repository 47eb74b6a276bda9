"""Read a file's `task_definition` as seats and a briefing.

The briefing has `task`, `objectives`, `success_criteria` and `relevant_game_context`. Judges and
raters see it, so no other key reaches it: one might name the model.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import Any

from app.exchange.staging import MAX_NAME
from app.exchange.trajectory.nodes import JsonNode, whole_number
from app.store.imports import UNKNOWN
from engine import events as ev
from engine.errors import did_you_mean
from engine.world.task import MAX_SEATS
from engine.world.things import Fields

_AGENT = re.compile(r"agent_([0-9]{1,6})")
_BRIEFING = {
    "objectives": "Objectives",
    "success_criteria": "Success criteria",
    "relevant_game_context": "Context",
}
_BRIEF = {"skill_levels": "Skills", "inventory_items": "Bag", "equipped_items": "Gear"}


class SeatRoster:
    """A trajectory's seats, each named by its `username`, or else `agent_N`.

    Two seats called `miner` are `miner-1` and `miner-2`. If one agent takes every turn, `alone`
    names it and it is the only seat, although the definition lists the whole team.
    """

    def __init__(
        self, definition: JsonNode, named_in_turns: Iterable[str], alone: str | None = None
    ) -> None:
        keys = {key for key in definition.fields() if _AGENT.fullmatch(key)}
        keys = keys or {key for key in named_in_turns if _AGENT.fullmatch(key)}
        if not keys:
            definition.refuse("it has no agent_1 or any other agent.")
        if len(keys) > MAX_SEATS:
            definition.refuse(f"it has {len(keys):,} agents; the limit is {MAX_SEATS} seats.")
        in_order = sorted(keys, key=lambda key: (int(key.removeprefix("agent_")), key))
        names = {key: definition[key]["username"].name(MAX_NAME - 10) or key for key in in_order}
        shared = Counter(names.values())
        self.by_key: dict[str, str] = {}
        for key, name in names.items():
            taken = {*shared, *self.by_key.values()}
            numbered = (id_ for n in count(1) if (id_ := f"{name}-{n}") not in taken)
            self.by_key[key] = name if shared[name] == 1 else next(numbered)
        self._agents = {seat: definition[key] for key, seat in self.by_key.items()}
        self._names = {seat: names[key] for key, seat in self.by_key.items()}
        if alone and len(keys) > 1:
            self._keep_only(alone)

    def _keep_only(self, name: str) -> None:
        seat = self.by_key.get(name) or self.find(name) or name
        key = next((key for key, own in self.by_key.items() if own == seat), name)
        # It plays for the whole team, so one agent's skills, bag and place are not its own.
        self.by_key, self._agents = {key: seat}, {seat: JsonNode({})}
        self._names = {seat: self._names.get(seat, seat)}

    def find(self, name: Any) -> str | None:
        """The seat that a name means, or None if it means none or several."""
        name = str(name).strip()
        exact = [seat for seat, own in self._names.items() if own == name]
        alike = [seat for seat, own in self._names.items() if own.casefold() == name.casefold()]
        seats = exact or alike
        return seats[0] if len(seats) == 1 else self.by_key.get(name)

    def seat_of_turn(self, agent_name: JsonNode) -> str:
        """The seat that a turn's `agent_name` means. Raises InvalidFile."""
        name = agent_name.name(MAX_NAME) or agent_name.expected("a name such as agent_1")
        return (
            self.by_key.get(name)
            or self.find(name)
            or agent_name.refuse(
                f"task_definition has no agent `{name}`.{did_you_mean(name, self.by_key)}"
            )
        )

    def seats(self) -> dict[str, ev.SeatInfo]:
        return {
            seat: ev.SeatInfo(self._role(seat), "imported", UNKNOWN, _brief(agent))
            for seat, agent in self._agents.items()
        }

    def state(self) -> dict[str, Fields]:
        """The seats' state at the start. Health is unknown until after a seat's first turn."""
        unknown = dict.fromkeys(("x", "y", "hp", "max_hp"))
        return {
            seat: {"kind": "seat", "id": seat, "type": self._role(seat)}
            | unknown
            | position(agent["location"].value)
            for seat, agent in self._agents.items()
        }

    def _role(self, seat: str) -> str:
        role = self._agents[seat]["role"].value
        return role if isinstance(role, str) and 0 < len(role) <= 40 else self._names[seat]


def position(location: Any) -> dict[str, int]:
    if not isinstance(location, dict):
        return {}
    x, y = whole_number(location.get("x")), whole_number(location.get("y"))
    return {} if x is None or y is None else {"x": x, "y": y}


def title_and_story(definition: JsonNode) -> tuple[str, str]:
    task = definition["task"]
    if isinstance(task.value, str):
        return "", task.value
    return _prose(task["name"].value).strip(), _prose(task["description"].value)


def briefing(definition: JsonNode) -> str:
    title, story = title_and_story(definition)
    parts = ["\n".join(filter(None, (title and f"Task: {title}", story)))]
    for key, heading in _BRIEFING.items():
        if text := _prose(definition[key].value, between="\n"):
            parts.append(f"{heading}:\n{text}")
    return "\n\n".join(filter(None, parts))


def _brief(agent: JsonNode) -> str:
    parts = ((heading, _prose(agent[key].value)) for key, heading in _BRIEF.items())
    return "\n".join(f"{heading}: {text}" for heading, text in parts if text)


def _prose(value: Any, between: str = ", ") -> str:
    match value:
        case {"item": item, "count": number}:
            return f"{_prose(number)} {_prose(item)}"
        case dict():
            return between.join(f"{key}: {_prose(inner)}" for key, inner in value.items())
        case list():
            return between.join(_prose(inner) for inner in value)
    return "" if value is None else str(value)
