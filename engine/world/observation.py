"""What a seat is told on its turn. Every kind of agent gets this and nothing more."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from engine.text import json_text
from engine.world.names import item_list, skill_list
from engine.world.own_things import own_things, scene_lines
from engine.world.state import Message, World
from engine.world.things import Fields, Seat, Thing, as_fields, as_seen

_LONGEST_ARGUMENTS = 200


class Observation(msgspec.Struct, frozen=True):
    """One seat's view of one turn, as data. `text` has it in words."""

    seat: str
    round: int
    rounds: int
    # The seat itself, as data and in words. Observations share both.
    me: Fields
    my_lines: list[str]
    place: str | None
    # Nearest first, as data and as a line each. Observations share the dicts.
    in_sight: list[Fields]
    sight_lines: list[str]
    # Each of these three is told once: it is what came since the seat's last turn.
    last_result: str | None
    chat: list[Message]
    notices: list[str]
    # The names of those that can be called now.
    tools: tuple[str, ...] = ()
    # The rest is for conditions. `extra` counts the seat's earlier turns of this round, and `terms`
    # is what it is told about this one.
    extra: int = 0
    terms: str = ""
    teammates: list[Fields] = []
    # By title. None if the team has no board.
    board: dict[str, Message] | None = None
    # In a stationary task, the seat's own things. They are all that it is shown.
    own: list[Fields] | None = None

    @property
    def key(self) -> tuple[int, str, int]:
        """Identifies this turn within the episode."""
        return self.round, self.seat, self.extra

    @property
    def news(self) -> list[str]:
        """Chat and notices, a line each. Chat is quoted, so that it cannot pass for a notice."""
        return [*map(_quoted, self.chat), *self.notices]

    @property
    def scene(self) -> str:
        """The present state in words. It repeats the seat's clues, so none can be forgotten."""
        return self._after([])

    @property
    def text(self) -> str:
        lines = [f"Your last action: {self.last_result}"] if self.last_result else []
        if self.chat:
            lines += map(_quoted, self.chat)
        return self._after(lines + self.notices)

    def _after(self, lines: list[str]) -> str:
        """The lines, and then the scene."""
        if self.own is not None:
            bag = [f"Bag: {item_list(self.me['bag'])}."] if self.me["bag"] else []
            opening = f"Round {self.round} of {self.rounds}. You are {self.seat}."
            lines += [opening, *bag, *scene_lines(self.own)]
        else:
            place = f" in {self.place}" if self.place else ""
            lines += [
                f"Round {self.round} of {self.rounds}. You are {self.seat}, "
                f"at ({self.me['x']}, {self.me['y']}){place}.",
                *self.my_lines,
                "In sight, nearest first:" if self.in_sight else "Nothing is in sight.",
                *self.sight_lines,
            ]
        if self.teammates or self.board is not None or "allowance" in self.me or self.terms:
            lines += self._condition_lines()
        return "\n".join(lines)

    def _condition_lines(self) -> Iterator[str]:
        if self.teammates:
            yield "Your teammates, wherever they are:"
        for other in self.teammates:
            gear = ", ".join(other["gear"].values()) or "nothing"
            bag = item_list(other["bag"])
            brief = f" Brief: {json_text(other['brief'])}" if other["brief"] else ""
            yield (
                f"* {other['id']} is at ({other['x']}, {other['y']}). Bag: {bag}. "
                f"Equipped: {gear}.{brief} Last action: {other['last_action'] or 'none'}."
            )
        if self.board is not None:
            yield "On the notice board:" if self.board else "The notice board is empty."
            for title, note in self.board.items():
                by = f"by {note.sender} (round {note.round})"
                yield f"* {json_text(title)}, {by}: {json_text(note.text)}"
        if "allowance" in self.me:
            yield f"You can still send {self.me['allowance']:,} bytes."
        if self.terms:
            yield self.terms


# Every listener is told a message in the same words.
@lru_cache(maxsize=256)
def _quoted(message: Message) -> str:
    to = "you" if message.to else "all"
    return f"{message.sender} to {to} (round {message.round}): {json_text(message.text)}"


def observe(
    world: World, seat_id: str, rounds: int, tools: tuple[str, ...], extra: int, terms: str
) -> Observation:
    """Build a seat's observation. It consumes the unread result, chat and notices: call it once."""
    seat, memory = world.seats[seat_id], world.memories[seat_id]
    me, my_lines, place = world.own_looks.get(seat_id) or _look_at_self(world, seat)
    in_sight, sight_lines, looks = [], [], world.looks
    for _, id_ in world.sight.nearest_first(seat):
        seen, line = looks.get(id_) or _look_at(world, world.things[id_])
        in_sight.append(seen)
        sight_lines.append(line)
    # By position, since Python builds a dict for a call with over 15 keywords.
    observation = Observation(
        seat_id,
        world.round,
        rounds,
        me,
        my_lines,
        place,
        in_sight,
        sight_lines,
        memory.result,
        memory.chat,
        memory.notices,
        tools,
        extra,
        terms,
        teammates=list(_teammates(world, seat_id)) if world.house.has_oracle else [],
        board=dict(world.board) if world.house.has_board else None,
        own=own_things(world, seat_id) if world.house.is_stationary else None,
    )
    memory.result, memory.chat, memory.notices = None, [], []
    memory.last_shown = world.sight.of[seat_id].copy()
    return observation


def _look_at_self(world: World, seat: Seat) -> tuple[Fields, list[str], str | None]:
    if described := world.own_descriptions.get(seat.id):
        me, lines = _moved(described[0], seat), described[1]
    else:
        me, lines = world.own_descriptions[seat.id] = as_fields(seat), _describe_self(seat)
    look = world.own_looks[seat.id] = me, lines, world.layout.place_of(seat.tile)
    return look


def _describe_self(seat: Seat) -> list[str]:
    food = "" if seat.food is None else f", food {seat.food}/100"
    warmth = "" if seat.warmth is None else f", warmth {seat.warmth}/100"
    skills = skill_list(seat.skills) or "none"
    lines = [
        f"Health {seat.hp}/{seat.max_hp}{food}{warmth}. Skills: {skills}.",
        f"Bag: {item_list(seat.bag)}. Equipped: {', '.join(seat.gear.values()) or 'nothing'}.",
    ]
    if seat.clues:
        lines.append(f"You know: {' '.join(seat.clues)}")
    return lines


def _look_at(world: World, thing: Thing) -> tuple[Fields, str]:
    if described := world.descriptions.get(thing.id):
        seen, words = _moved(described[0], thing), described[1]
    else:
        seen = as_seen(thing)
        words = _describe(seen)
        world.descriptions[thing.id] = seen, words
    look = world.looks[thing.id] = seen, f"- {thing.id} ({thing.x}, {thing.y}): {words}"
    return look


def _moved(fields: Fields, thing: Thing) -> Fields:
    moved = fields.copy()
    moved["x"], moved["y"] = thing.x, thing.y
    return moved


def _teammates(world: World, seat_id: str) -> Iterator[Fields]:
    for id_, other in world.seats.items():
        if id_ == seat_id:
            continue
        action = None
        if call := world.memories[id_].last_call:
            tool, args, outcome = call
            text = "" if args is None else json_text(args)
            cut = "..." if len(text) > _LONGEST_ARGUMENTS else ""
            call_text = f"{tool} {text[:_LONGEST_ARGUMENTS]}{cut}".rstrip()
            action = f"{call_text} ({outcome})"
        shown = {name: getattr(other, name) for name in ("id", "x", "y", "bag", "gear")}
        yield shown | {"brief": world.scenario.seats[id_].brief, "last_action": action}


def _describe(thing: Fields) -> str:
    match kind := thing["kind"]:
        case _ if thing.get("ruined"):
            return "gate, ruined and shut for good" if kind == "gate" else f"{kind}, ruined"
        case "seat":
            state = f"health {thing['hp']}/{thing['max_hp']}" if thing["hp"] else "knocked out"
            return f"teammate, {state}" + (", retired" if thing["retired"] else "")
        case "monster":
            state = f"health {thing['hp']}/{thing['max_hp']}" if thing["hp"] else "defeated"
            return f"{'boss' if thing['boss'] else 'monster'}, {state}"
        case "node":
            return f"resource, {thing['stock']} harvests left"
        case "site" if thing["stage"] == thing["stages"]:
            return "site, built"
        case "site":
            stage = f"stage {thing['stage'] + 1} of {thing['stages']}"
            return f"site, {stage} needs {item_list(thing['needs'])} and {thing['work']} work"
        case "merchant" if thing["stock"]:
            return f"merchant, {item_list(thing['stock'])} left"
        case "gate":
            return "gate, open" if thing["open"] else "gate, shut"
        case "chest":
            return "chest, opened and emptied" if thing["open"] else "chest, shut"
        case "lever":
            return "lever, pulled" if thing["pulled"] else "lever, not pulled"
        case "plate":
            return "plate, held" if thing["held"] else "plate, free"
        case "pile":
            return f"pile of {item_list(thing['items'])}"
    return str(kind)
