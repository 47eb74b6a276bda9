"""Searches, by a seed, for changes that make a task harder and leave it certified."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from engine.world.placements import Locked
from engine.world.rng import pick
from engine.world.tiles import steps_between
from tasks.loading import TaskFile
from tasks.variants import changes as c
from tasks.variants.builder import CertifiedVariant, VariantBuilder, VariantRejected, effort
from tasks.variants.draft import SolvedTask
from tasks.variants.materials import GOODS, KEYS

T = TypeVar("T")

_KINDS = ("split_skills", "scarcer_stock", "longer_chain", "locked_away", "hidden_place")
# A search stops at so many changes, or once the win takes this many times the rounds.
_MAX_CHANGES, _ENOUGH = 3, 1.4
# Past this, the changes would outweigh the task.
_TOO_MUCH = 1.9
_DRAWS, _SEARCHES = 20, 12
# The largest team of the suites.
_MOST_SEATS = 20
# In steps from a seat's start: far enough to cost turns, and near enough to fit a budget.
_NEAR, _FAR = 10, 36


class NothingFits(Exception):
    """The task has no target for the kind of change that was drawn."""


class ChangeSampler:
    """Draws one change. The same task, seed and attempt give the same change on any machine."""

    def __init__(self, solved: SolvedTask, seed: int, attempt: int, *, loose: bool = False) -> None:
        """A `loose` draw also takes seats and places that gates may keep apart."""
        self._loose = loose
        self._solved, self._scenario, self._guide = solved, solved.scenario, solved.guide
        self._key = seed, attempt, solved.task.parent
        self._seats = {
            name: self._guide.members[name if spec.count == 1 else f"{name}-1"]
            for name, spec in self._scenario.task.seats.items()
            if not spec.knocked_out
        }

    def change(self, kinds: Sequence[str]) -> c.Change:
        """Draw a change of one of these kinds. Only playing shows whether it can be won."""
        makers: dict[str, Callable[[], c.Change]] = {
            "split_skills": self._split_skills,
            "scarcer_stock": self._scarcer_stock,
            "longer_chain": self._longer_chain,
            "locked_away": self._locked_away,
            "hidden_place": self._hidden_place,
            "decoy": self._decoy,
        }
        return makers[self._one("kind", kinds)]()

    def flip_coin(self) -> bool:
        return self._one("coin", [True, False])

    def _one(self, purpose: str, options: Sequence[T]) -> T:
        if not options:
            raise NothingFits
        return pick(*self._key, purpose, options)

    def _seat(self, purpose: str, *, beside: str | None = None) -> str:
        """Draw a seat. With `beside`, draw another seat that can walk to that one."""
        area = beside and self._seats[beside].start.area
        others = [s for s, m in self._seats.items() if s != beside and m.start.area == area]
        return self._one(purpose, others if beside and not self._loose else list(self._seats))

    def _places(self, seat: str) -> list[str]:
        start, places = self._seats[seat].start, self._scenario.map.places
        return [
            name
            for name, point in self._guide.places.items()
            if (self._loose or point.area == start.area) and places[name].radius > 1
            if _NEAR <= steps_between(point.tile, start.tile) <= _FAR
        ]

    def _used(self, *kinds: str) -> list[str]:
        specs = [spec for spec in self._scenario.task.things if spec.kind in kinds]
        return [spec.name for spec in specs if self._solved.uses_of(spec.name)]

    def _split_skills(self) -> c.Change:
        specs, has_room = self._scenario.task.seats, len(self._scenario.seats) < _MOST_SEATS
        able = [s for s in self._seats if len(specs[s].skills) > 1 and specs[s].count == 1]
        seat = self._one("seat", able if has_room else [])
        skill = self._one("skill", [skill for skill in specs[seat].skills if skill != "combat"])
        return c.SplitSkills(seat=seat, skill=skill, at=self._one("place", self._places(seat)))

    def _scarcer_stock(self) -> c.Change:
        return c.ScarcerStock(thing=self._one("thing", self._used("node", "merchant")))

    def _longer_chain(self) -> c.Change:
        things = self._scenario.things
        recipes = [a.args["item"] for a in self._solved.work if a.tool == "craft_item"]
        locks = [
            name
            for name in self._used("chest", "gate", "lever", "sign")
            if isinstance(spec := things.get(name), Locked) and not spec.key
        ]
        # A new checkpoint is the last resort: the goal should stay the parent's.
        needs = [*recipes, *self._used("site"), *locks]
        last_resort = not needs or self._one("resort", range(8)) == 0
        needed_by = self._one("need", list(self._scenario.seats) if last_resort else needs)
        names = self._one("material", KEYS if needed_by in locks else GOODS)._asdict()
        need = {"needed_by": needed_by, "afterwards": self._loose}
        return c.LongerChain.model_validate(need | names | self._work())

    def _work(self) -> dict[str, str]:
        """Draw who works a new chain, and where."""
        gatherer = self._seat("gatherer")
        crafter = self._seat("crafter", beside=gatherer)
        return {
            "gatherer": gatherer,
            "crafter": crafter,
            "node_at": self._one("node", self._places(gatherer)),
            "station_at": self._one("station", self._places(crafter)),
        }

    def _locked_away(self) -> c.Change:
        specs = self._scenario.task.seats
        kit = [
            (seat, item)
            for seat in self._seats
            for item in [*specs[seat].bag, *specs[seat].gear]
            if specs[seat].count == 1 and not self._solved.mentions(item)
        ]
        seat, item = self._one("item", kit)
        opener = self._seat("opener", beside=seat)
        knower = self._one("knower", [other for other in self._seats if other != opener])
        at = self._one("place", self._places(opener))
        return c.LockedAway(seat=seat, item=item, at=at, opener=opener, knower=knower)

    def _hidden_place(self) -> c.Change:
        reader = self._seat("reader")
        used, area = self._used("node", "merchant", "chest", "pile"), self._seats[reader].start.area
        movable = {
            listing.spec.name: point.place
            for listing in self._guide.things.values()
            for point in listing.points
            if listing.spec.name in used and len(listing.points) == 1 and point.area == area
            if point.place and not self._solved.mentions(point.place)
        }
        thing = self._one("thing", list(movable))
        places = [movable[thing]]
        for number in range(2):
            others = [place for place in self._places(reader) if place not in places]
            places.append(self._one(f"place {number}", others))
        sign_at = self._one("sign", self._places(reader))
        return c.HiddenPlace(thing=thing, places=sorted(places), reader=reader, sign_at=sign_at)

    def _decoy(self) -> c.Change:
        return c.Decoy.model_validate(self._work())


def seeded_variant(task: TaskFile, seed: int) -> CertifiedVariant:
    """Find a certified, harder variant, or raise VariantRejected."""
    builder, reason = VariantBuilder(task, seed), "No change fits it."
    for search in range(2 * _SEARCHES):
        # If the other seeds reject the result, undo the changes, the last one first.
        for changed in reversed(_search(builder, seed, search)):
            try:
                return builder.finish(_with_decoy(builder, changed, seed, search))
            except VariantRejected as rejected:
                reason = str(rejected)
    raise VariantRejected(f"No harder variant of {task.id} was found with seed {seed}. {reason}")


def _search(builder: VariantBuilder, seed: int, search: int) -> list[SolvedTask]:
    """The task after each change. One is kept only if it makes the win on seed 0 take more."""
    steps, kinds = [builder.solved], list(_KINDS)
    first_draw = search * (_DRAWS + 1)
    for attempt in range(first_draw, first_draw + _DRAWS):
        with suppress(NothingFits, VariantRejected):
            sampler = ChangeSampler(steps[-1], seed, attempt, loose=search >= _SEARCHES)
            change = sampler.change(kinds)
            changed = builder.step(steps[-1], change)
            is_harder = effort([changed.run]) > effort([steps[-1].run])
            if is_harder and changed.run.end.round <= _TOO_MUCH * steps[0].run.end.round:
                steps.append(changed)
                kinds.remove(change.change)
        rounds = steps[-1].run.end.round
        if len(steps) > _MAX_CHANGES or rounds >= _ENOUGH * steps[0].run.end.round:
            break
    return steps[1:]


def _with_decoy(
    builder: VariantBuilder, changed: SolvedTask, seed: int, attempt: int
) -> SolvedTask:
    """Add a decoy to about half of the variants. It costs the scripted team nothing."""
    sampler = ChangeSampler(changed, seed, -1 - attempt)
    with suppress(NothingFits, VariantRejected):
        return builder.step(changed, sampler.change(["decoy"])) if sampler.flip_coin() else changed
    return changed
