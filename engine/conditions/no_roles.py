"""`no-roles`: seats become agent-1, agent-2 and so on, in the task's data and in its prose.

Seats that share a role still share one, group-1 and so on, since a goal or a price may name it.
"""

import re
from collections import Counter
from typing import Any

from engine.world.scenario import Scenario
from engine.world.task import Task
from engine.world.tiles import Map

_SEAT_KEYS = ("to", "target")
_OWNER_KEYS = ("owner", "alive", "knocks_out", "told", "meet")
_PLACE_KEYS = ("at", "at_one_of", "marches_to", "to", "reached", "go")
_PROSE_KEYS = ("title", "story", "protocol", "brief", "text", "says", "say", "hear")
_REWRITTEN = {"title", "story", "protocol", "things", "goal", "constraints", "events"}

_ARTICLE = r"(?:(?P<article>the|an?)\s+)?"
# What follows `guard` or `cook` when it is a verb, and so is not a role.
_OBJECT = re.compile(r"\s+(the|an?|it|them|your|their|our|what)\b", re.IGNORECASE)


def with_neutral_names(scenario: Scenario) -> Scenario:
    task, names = scenario.task, _Names(scenario)
    data = task.model_dump(mode="json")
    data |= names.within({key: data[key] for key in _REWRITTEN})
    data["seats"] = {
        names.seats[seat]: names.within(spec.model_dump(mode="json"))
        | {"role": names.owners[str(spec.role)], "count": 1}
        for seat, spec in scenario.seats.items()
    }
    data["plan"] = {
        names.seats[seat]: names.within(data["plan"].get(seat, data["plan"].get(role, [])))
        for seat, role in scenario.roles.items()
        if task.plan
    }
    if task.channel and isinstance(links := task.channel.links, list):
        data["channel"]["links"] = [[names.seats[seat] for seat in pair] for pair in links]
    places = {names.places.get(name, name): place for name, place in scenario.map.places.items()}
    # Not `model_copy`, which would keep the cached properties.
    map_ = Map(title=scenario.map.title, places=places, rows=scenario.map.rows)
    data["map"] = task.map if isinstance(task.map, str) else map_
    stands_for = {new: [old] for old, new in names.seats.items()}
    return scenario.rewritten(stands_for=stands_for, map_=map_, **dict(Task.model_validate(data)))


class _Names:
    def __init__(self, scenario: Scenario) -> None:
        self.seats = {seat: f"agent-{number}" for number, seat in enumerate(scenario.seats, 1)}
        shared = [role for role, count in Counter(scenario.roles.values()).items() if count > 1]
        groups = {role: f"group-{number}" for number, role in enumerate(shared, 1)}
        roles = {role: groups.get(role, self.seats[s]) for s, role in scenario.roles.items()}
        self.owners = self.seats | roles
        # An entry such as `miner: {count: 3, role: digger}` is neither a seat nor a role.
        entries = {n: roles[s.role] for n, s in scenario.task.seats.items() if s.role in roles}
        self._spoken = {_key(name): new for name, new in (entries | self.owners).items()}
        spellings = (name.replace(" ", "[ _-]") for name in sorted(self._spoken, key=len)[::-1])
        self._word = rf"(?<![\w-])(?P<name>{'|'.join(spellings)})(?:e?s)?(?![\w-])"
        self.places = self._neutral_places(list(scenario.map.places))

    def within(self, data: Any, key: str = "") -> Any:
        """Rename throughout a piece of task data. A value's key says what kind of name it is."""
        if isinstance(data, list):
            return [self.within(each, key) for each in data]
        if isinstance(data, dict) and key == "for_roles":
            return {self.owners[role]: prices for role, prices in data.items()}
        if isinstance(data, dict):
            return {name: self.within(value, name) for name, value in data.items()}
        if not isinstance(data, str):
            return data
        tables = (_PLACE_KEYS, self.places), (_SEAT_KEYS, self.seats), (_OWNER_KEYS, self.owners)
        for keys, table in tables:
            if key in keys and data in table:
                return table[data]
        return self._prose(data) if key in _PROSE_KEYS else data

    def _prose(self, text: str) -> str:
        for old in sorted(self.places, key=len, reverse=True):
            text = text.replace(old, self.places[old])

        def neutral(found: re.Match[str]) -> str:
            is_verb = not found["article"] and _OBJECT.match(text, found.end())
            return found[0] if is_verb else self._spoken.get(_key(found["name"]), found[0])

        return re.sub(rf"\b{_ARTICLE}{self._word}", neutral, text, flags=re.IGNORECASE)

    def _neutral_places(self, places: list[str]) -> dict[str, str]:
        """New names for places that reveal a role: Mage Tower becomes Tower."""
        renamed: dict[str, str] = {}
        for place in places:
            rest = re.sub(rf"{self._word}(['\u2019]s?)?", "", place, flags=re.IGNORECASE)
            if rest != place:
                stem = name = " ".join(rest.split()) or "Place"
                taken, number = {*places, *renamed.values()}, 1
                while name in taken:
                    number += 1
                    name = f"{stem} {number}"
                renamed[place] = name
        return renamed


def _key(name: str) -> str:
    return re.sub("[_-]", " ", name.lower())
