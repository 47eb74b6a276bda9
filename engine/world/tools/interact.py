import re
from collections.abc import Callable
from typing import Annotated, Any

from engine.world.gates import open_gate
from engine.world.names import Refusal, item_list
from engine.world.placements import Clue, GateSpec, LeverSpec, Locked, PortalSpec, SignSpec
from engine.world.things import Chest, Gate, Lever, Pile, Plate, Portal, Sign, Thing
from engine.world.tools.tool import Tool, about
from engine.world.turn import Turn


class Interact(Tool, frozen=True):
    """Pull a lever, stand on a plate, open a gate or chest, enter a portal, read a sign, or pick
    up a pile."""

    call_templates = {"": "interact with {target}"}
    private_arguments = ("password",)

    target: str
    password: Annotated[str, about("If it needs one: its words in order, with spaces.")] = ""

    def run(self, turn: Turn) -> str:
        thing = turn.find(self.target, *_USES, what="something to interact with")
        lock = turn.world.scenario.things[thing.id]
        if isinstance(lock, GateSpec) and not lock.by_hand:
            how = ", ".join(lock.opened_by) or f"itself in round {lock.opens_in_round}"
            raise Refusal(f"{thing.id} does not open by hand; it is opened by {how}.")
        if isinstance(lock, Locked):
            turn.need_skills(lock.skill)
            if lock.key and not turn.seat.has(lock.key):
                raise Refusal(f"{thing.id} needs {lock.key}; you have none.")
        turn.get_sight_of(thing)
        if done := _already(turn, thing):
            raise Refusal(f"{thing.id} is already {done}.")
        if isinstance(lock, Locked) and lock.password:
            self._check_password(turn, thing, lock.password)
        turn.reach(thing, onto=isinstance(thing, Plate))

        if isinstance(lock, Locked):
            _link_lock(turn, thing, lock)
            turn.world.achieve("activated", turn.seat, thing)
        return _USES[type(thing)](turn, thing)

    @classmethod
    def verb(cls, kind: str = "") -> str:
        verbs = {"lever": "pull", "plate": "stand on", "gate": "open", "chest": "open"}
        return (verbs | {"portal": "enter", "sign": "read", "pile": "pick up"}).get(kind, "use")

    def _check_password(self, turn: Turn, thing: Thing, length: int) -> None:
        words = re.findall(r"[^\W_]+", self.password.casefold())
        if len(words) != length:
            raise Refusal(f"{thing.id} needs a {length}-word `password`; you gave {len(words)}.")
        if words != turn.world.layout.password(thing.id, length):
            raise Refusal(f"That is not the password of {thing.id}.")


def _already(turn: Turn, thing: Thing) -> str | None:
    match thing:
        case Gate(open=True) | Chest(open=True):
            return "open"
        case Lever(pulled=True):
            return "pulled"
        case Pile() if not thing.items:
            return "picked up"
        case Plate() if thing.tile == turn.seat.tile:
            return "under your feet; stay here, with sleep, to hold it"
    return None


def _link_lock(turn: Turn, thing: Thing, lock: Locked) -> None:
    ledger, seat = turn.ledger, turn.seat.id
    if lock.key:
        ledger.link(ledger.sources(seat, lock.key, 1), "item", lock.key)
    for word in range(1, lock.password + 1):
        knew = Clue(password=thing.id, word=word) in turn.world.scenario.seats[seat].knows
        if not knew and (readers := ledger.readings[thing.id, word]):
            ledger.link(readers.get(seat, next(iter(readers.values()))), "clue", thing.id)


def _pull(turn: Turn, lever: Lever) -> str:
    world, on_for = turn.world, turn.world.spec(lever, LeverSpec).on_for
    world.set(lever, pulled=True, resets_after_round=world.round + on_for - 1 if on_for else 0)
    turn.ledger.causes[lever.id] = turn.ledger.now
    back = f" It springs back after round {lever.resets_after_round}." if on_for else ""
    return f"You pulled {lever.id}.{back}"


def _stand(turn: Turn, plate: Plate) -> str:
    return f"You stand on {plate.id}. It is held for as long as you stay."


def _open(turn: Turn, gate: Gate) -> str:
    open_gate(turn.world, gate, turn.ledger.now, turn.world.round)
    shuts = f" It shuts after round {gate.closes_after_round}." if gate.closes_after_round else ""
    return f"You opened {gate.id}.{shuts}"


def _enter(turn: Turn, portal: Portal) -> str:
    place = turn.world.spec(portal, PortalSpec).to
    turn.world.move(turn.seat, [turn.world.layout.stand(turn.seat.id, place)])
    turn.walked_only = True
    return f"{portal.id} took you to {place}."


def _empty(turn: Turn, store: Chest | Pile) -> str:
    items = store.items
    turn.collect(store, items)
    turn.world.set(store, items={})
    if isinstance(store, Chest):
        turn.world.set(store, open=True)
    return f"You took {item_list(items)} from {store.id}."


def _read(turn: Turn, sign: Sign) -> str:
    world, seat, ledger = turn.world, turn.seat, turn.ledger
    spec = world.spec(sign, SignSpec)
    texts = [text for text in (spec.text, *map(world.layout.clue_text, spec.tells)) if text]
    world.set(seat, clues=seat.clues + [text for text in texts if text not in seat.clues])
    for clue in spec.tells:
        if clue.password:
            ledger.readings[clue.password, clue.word].setdefault(seat.id, ledger.now)
        elif clue.location and clue.location not in world.sight.ever[seat.id]:
            ledger.location_clues[seat.id].setdefault(clue.location, ledger.now)
    return f"{sign.id} reads: {' '.join(texts) or 'nothing.'}"


_USES: dict[type[Thing], Callable[[Turn, Any], str]] = {
    Lever: _pull,
    Plate: _stand,
    Gate: _open,
    Portal: _enter,
    Chest: _empty,
    Pile: _empty,
    Sign: _read,
}
