"""`single-agent`: one seat has everything that the team had, and must meet the whole goal."""

from collections import Counter
from collections.abc import Iterator

from engine.errors import InputError
from engine.world.checkpoints import Checkpoint, Holds, Reached
from engine.world.goals import required_count
from engine.world.placements import MerchantSpec, OwnedSpec, Placement, Prices
from engine.world.rules import Items
from engine.world.scenario import Scenario
from engine.world.task import MAX_ROUNDS, SeatSpec, Surprise

SEAT = "solo"
# The most of anything that a task can hold.
_MOST = 1_000_000
_SPARE_ROUNDS = 10


def with_one_seat(scenario: Scenario) -> Scenario:
    task = scenario.task
    if task.verifier:
        raise InputError(
            "`single-agent` cannot be played on a task with a Python verifier, which is written "
            "for the task's own seats."
        )
    return scenario.rewritten(
        stands_for={SEAT: list(scenario.seats)},
        seats={SEAT: _seat(scenario)},
        things=[_thing(spec) for spec in task.things],
        goal=list(_goal(scenario)),
        constraints=task.constraints.model_copy(update={"alive": bool(task.constraints.alive)}),
        events=list(_events(task.events)),
        plan={},
        channel=None,
        rounds=_rounds(scenario),
    )


def _rounds(scenario: Scenario) -> int:
    """In a stationary task only the puzzle is tested, so the seat is never short of turns."""
    if not scenario.task.stationary:
        return scenario.task.rounds
    owned = sum(isinstance(spec, OwnedSpec) for spec in scenario.task.things)
    return min(owned + owned // 2 + _SPARE_ROUNDS, MAX_ROUNDS)


def _seat(scenario: Scenario) -> SeatSpec:
    seats, items = scenario.seats.values(), scenario.rules.items
    skills: dict[str, int] = {}
    held = Counter[str]()
    for seat in seats:
        skills |= {name: max(level, skills.get(name, 0)) for name, level in seat.skills.items()}
        held.update(seat.bag)
        held.update(seat.gear)
    worn: dict[str | None, str] = {}
    gear = (item for seat in seats for item in seat.gear)
    for item in sorted(gear, key=lambda item: -items[item].damage - items[item].armour):
        worn.setdefault(items[item].slot, item)
    briefs = {f"(As the {seat.role}) {seat.brief}": None for seat in seats if seat.brief}
    return SeatSpec(
        at=min(seats, key=lambda seat: seat.knocked_out).at,
        skills=skills,
        bag={item: min(count, _MOST) for item, count in (held - Counter(worn.values())).items()},
        gear=list(worn.values()),
        hp=max(seat.hp for seat in seats),
        brief=" ".join(briefs),
        knows=list(dict.fromkeys(clue for seat in seats for clue in seat.knows)),
    )


def _thing(spec: Placement) -> Placement:
    """The seat owns what any seat did, and a merchant gives the best price that any role got."""
    if isinstance(spec, OwnedSpec):
        return spec.model_copy(update={"owner": SEAT})
    if not (isinstance(spec, MerchantSpec) and spec.for_roles):
        return spec
    sells: Items = dict(spec.sells)
    buys: Items = dict(spec.buys)
    for own in spec.for_roles.values():
        sells |= {item: min(price, sells.get(item, price)) for item, price in own.sells.items()}
        buys |= {item: max(price, buys.get(item, price)) for item, price in own.buys.items()}
    return spec.model_copy(update=dict(Prices(sells=sells, buys=buys), for_roles={}))


def _goal(scenario: Scenario) -> Iterator[Checkpoint]:
    """The checkpoints. Amounts that different seats each had to hold or make are added up."""
    earlier: list[tuple[Checkpoint, set[str], int]] = []
    for point in scenario.task.goal:
        owners = set(scenario.owners(point.owner))
        count = own = required_count(point, scenario) if isinstance(point, Holds) else point.count
        if point.kind in ("holds", "crafted", "traded"):
            counted = set(owners)
            for other, theirs, amount in earlier:
                if other.achievement_key == point.achievement_key and not theirs & counted:
                    count += amount
                    counted |= theirs
            earlier.append((point, owners, own))
        changes = {
            "owner": point.owner and SEAT,
            "count": 1 if isinstance(point, Reached) else min(count, _MOST),
        }
        yield point.model_copy(update=changes | ({"each": False} if point.kind == "holds" else {}))


def _events(events: list[Surprise]) -> Iterator[Surprise]:
    """The events without their knock-outs, which would end the task for a single seat."""
    for event in events:
        if event.ruins or event.spoils:
            yield event.model_copy(update={"knocks_out": [], "told": []})
