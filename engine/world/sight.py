"""What each seat can see: everything within its radius. Walls stop feet, not eyes."""

from collections.abc import Iterable

from engine.world.things import Seat, Thing

# By seat: "+id" for each thing that came into its sight, and "-id" for each that left.
SightChanges = dict[str, list[str]]


class Sight:
    def __init__(
        self, things: dict[str, Thing], seats: dict[str, Seat], ids: Iterable[str], of_seats: bool
    ) -> None:
        self._of_seats = of_seats
        self._things = things
        self._seats = seats
        self.of: dict[str, set[str]] = {seat: set() for seat in ids}
        self.ever: dict[str, set[str]] = {seat: set() for seat in ids}

    def nearest_first(self, seat: Seat) -> list[Thing]:
        x, y, seen = seat.x, seat.y, map(self._things.__getitem__, self.of[seat.id])
        ranked = sorted([(abs(t.x - x) + abs(t.y - y), t.id, t) for t in seen])
        return [thing for _, _, thing in ranked]

    def update(self, moved: Iterable[Thing]) -> SightChanges:
        changes: SightChanges = {}
        for mover in moved:
            for seat in self._seats.values():
                seen, x, y, reach = self.of[seat.id], seat.x, seat.y, seat.sight * seat.sight
                for thing in self._things.values() if seat is mover else (mover,):
                    dx, dy = thing.x - x, thing.y - y
                    if (dx * dx + dy * dy <= reach) != (thing.id in seen) and thing is not seat:
                        self._switch(seat.id, thing.id, changes)
        return changes

    def _switch(self, seat: str, thing: str, changes: SightChanges) -> None:
        if thing in self.of[seat]:
            self.of[seat].remove(thing)
            changes.setdefault(seat, []).append(f"-{thing}")
        elif self._of_seats or thing not in self._seats:
            self.of[seat].add(thing)
            self.ever[seat].add(thing)
            changes.setdefault(seat, []).append(f"+{thing}")
