"""What each seat can see: everything within its radius, even behind walls."""

from collections.abc import Iterable

from engine.world.things import Seat, Thing

# By seat: "+id" for each thing that came into its sight, and "-id" for each that left.
SightChanges = dict[str, list[str]]


class Sight:
    """By seat: the ids of the things in sight now (`of`), and of those seen so far (`ever`)."""

    def __init__(
        self, things: dict[str, Thing], seats: dict[str, Seat], ids: Iterable[str], of_seats: bool
    ) -> None:
        self._of_seats = of_seats
        self._things = things
        self._seats = seats
        self.of: dict[str, set[str]] = {seat: set() for seat in ids}
        self.ever: dict[str, set[str]] = {seat: set() for seat in ids}

    def nearest_first(self, seat: Seat) -> list[str]:
        x, y, things = seat.x, seat.y, map(self._things.__getitem__, self.of[seat.id])
        return [id_ for _, id_ in sorted([(abs(t.x - x) + abs(t.y - y), t.id) for t in things])]

    def update(self, moved: Iterable[Thing]) -> SightChanges:
        changes: SightChanges = {}
        for mover in moved:
            x, y = mover.x, mover.y
            for id_, seat in self._seats.items():
                dx, dy = seat.x - x, seat.y - y
                if seat is mover:
                    self._look_from(seat, changes)
                elif (dx * dx + dy * dy <= seat.sight * seat.sight) != (mover.id in self.of[id_]):
                    self._switch(id_, mover.id, changes)
        return changes

    def _look_from(self, seat: Seat, changes: SightChanges) -> None:
        seen, x, y, reach = self.of[seat.id], seat.x, seat.y, seat.sight * seat.sight
        left, right = x - seat.sight, x + seat.sight
        for id_, thing in self._things.items():
            # Most things are far to one side.
            if not left <= thing.x <= right and id_ not in seen:
                continue
            dx, dy = thing.x - x, thing.y - y
            if (dx * dx + dy * dy <= reach) != (id_ in seen) and thing is not seat:
                self._switch(seat.id, id_, changes)

    def _switch(self, seat: str, thing: str, changes: SightChanges) -> None:
        if thing in (seen := self.of[seat]):
            seen.remove(thing)
            changes.setdefault(seat, []).append("-" + thing)
        elif self._of_seats or thing not in self._seats:
            seen.add(thing)
            self.ever[seat].add(thing)
            changes.setdefault(seat, []).append("+" + thing)
