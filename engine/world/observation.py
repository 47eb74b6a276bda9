"""What a seat is told on its turn: the black box. Every agent gets this and nothing more."""

from collections.abc import Iterator

import msgspec

from engine.world.names import levels, listed
from engine.world.state import Message, World
from engine.world.things import Fields, as_fields, public_part
from engine.world.tiles import apart


class Observation(msgspec.Struct, frozen=True):
    seat: str
    round: int
    rounds: int
    me: Fields
    place: str | None
    in_sight: list[Fields]
    # Each of these three is told once: it is what came since the seat's last turn.
    last_result: str | None
    chat: list[Message]
    notices: list[str]

    @property
    def news(self) -> list[str]:
        """Chat and notices, a line each. Chat is quoted, so that it cannot pass for a notice."""
        heard = [
            f"{m.sender} to {'you' if m.to else 'all'} (round {m.round}): "
            + msgspec.json.encode(m.text).decode()
            for m in self.chat
        ]
        return heard + self.notices

    @property
    def scene(self) -> str:
        """The present state. It holds every clue that the seat has, so none can be forgotten."""
        return "\n".join(self._scene_lines())

    @property
    def text(self) -> str:
        result = [f"Your last action: {self.last_result}"] if self.last_result else []
        return "\n".join([*result, *self.news, self.scene])

    def _scene_lines(self) -> Iterator[str]:
        me, place = self.me, f" in {self.place}" if self.place else ""
        where = f"({me['x']}, {me['y']}){place}"
        yield f"Round {self.round} of {self.rounds}. You are {self.seat}, at {where}."
        meters = [
            f", {meter} {me[meter]}/100" for meter in ("food", "warmth") if me[meter] is not None
        ]
        skills = levels(me["skills"]) or "none"
        yield f"Health {me['hp']}/{me['max_hp']}{''.join(meters)}. Skills: {skills}."
        yield f"Bag: {listed(me['bag'])}. Equipped: {', '.join(me['gear'].values()) or 'nothing'}."
        if me["clues"]:
            yield f"You know: {' '.join(me['clues'])}"
        yield "In sight, nearest first:" if self.in_sight else "Nothing is in sight."
        for thing in self.in_sight:
            yield f"- {thing['id']} ({thing['x']}, {thing['y']}): {_describe(thing)}"


def observe(world: World, seat_id: str, rounds: int) -> Observation:
    """Hands over the seat's unread result, chat and notices, so call it once a turn."""
    seat, mind = world.seats[seat_id], world.minds[seat_id]
    seen = [world.things[id_] for id_ in world.sight.of[seat_id]]
    seen.sort(key=lambda thing: (apart(thing.tile, seat.tile), thing.id))
    places = world.scenario.map.places
    observation = Observation(
        seat=seat_id,
        round=world.round,
        rounds=rounds,
        me=as_fields(seat),
        place=next((name for name in places if world.layout.is_in(name, seat.tile)), None),
        in_sight=[public_part(thing.kind, as_fields(thing)) for thing in seen],
        last_result=mind.result,
        chat=mind.chat,
        notices=mind.notices,
    )
    mind.last_shown = set(world.sight.of[seat_id])
    mind.result, mind.chat, mind.notices = None, [], []
    return observation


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
            return f"site, {stage} needs {listed(thing['needs'])} and {thing['work']} work"
        case "merchant" if thing["stock"]:
            return f"merchant, {listed(thing['stock'])} left"
        case "gate":
            return "gate, open" if thing["open"] else "gate, shut"
        case "chest":
            return "chest, opened and emptied" if thing["open"] else "chest, shut"
        case "lever":
            return "lever, pulled" if thing["pulled"] else "lever, not pulled"
        case "plate":
            return "plate, held" if thing["held"] else "plate, free"
        case "pile":
            return f"pile of {listed(thing['items'])}"
    return str(kind)
