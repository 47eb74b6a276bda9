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
        x, y = seat.x, seat.y
        seen = [self._things[id_] for id_ in self.of[seat.id]]
        return sorted(seen, key=lambda thing: (abs(thing.x - x) + abs(thing.y - y), thing.id))

    def update(self, moved: Iterable[Thing]) -> SightChanges:
        changes: SightChanges = {}
        for mover in moved:
            for seat in self._seats.values():
                self._look(seat, self._things.values() if seat is mover else (mover,), changes)
        return changes

    def _look(self, seat: Seat, things: Iterable[Thing], changes: SightChanges) -> None:
        seen, x, y, reach = self.of[seat.id], seat.x, seat.y, seat.sight**2
        for thing in things:
            dx, dy = thing.x - x, thing.y - y
            visible = dx * dx + dy * dy <= reach
            if visible == (thing.id in seen) or thing is seat:
                continue
            if not self._of_seats and thing.id in self._seats:
                continue
            changes.setdefault(seat.id, []).append(("+" if visible else "-") + thing.id)
            if visible:
                seen.add(thing.id)
                self.ever[seat.id].add(thing.id)
            else:
                seen.remove(thing.id)
