"""What each seat can see: everything within its radius, even behind walls."""

from collections.abc import Iterable

from engine.world.things import Seat, Thing
from engine.world.tiles import Tile

# By seat: "+id" for each thing that came into its sight, and "-id" for each that left.
SightChanges = dict[str, list[str]]


class Sight:
    """By seat: the ids of the things in sight now (`of`), and of those seen so far (`ever`)."""

    def __init__(self, seats: dict[str, Seat], ids: Iterable[str], of_seats: bool) -> None:
        self._of_seats = of_seats
        self._seats = seats
        # Where each thing is, as `update` was last told.
        self._tiles: dict[str, Tile] = {}
        self.of: dict[str, set[str]] = {seat: set() for seat in ids}
        self.ever: dict[str, set[str]] = {seat: set() for seat in ids}

    def nearest_first(self, seat: Seat) -> list[tuple[int, str]]:
        """The things in sight, each as its steps from the seat on open ground, and its id."""
        x, y, tiles, found = seat.x, seat.y, self._tiles, []
        for id_ in self.of[seat.id]:
            its_x, its_y = tiles[id_]
            found.append((abs(its_x - x) + abs(its_y - y), id_))
        found.sort()
        return found

    def update(self, moved: dict[str, Thing]) -> SightChanges:
        """Take note of the things that have moved or are new."""
        changes: SightChanges = {}
        for id_, mover in moved.items():
            self._tiles[id_] = mover.tile
        for mover in moved.values():
            if isinstance(mover, Seat):
                self._look_from(mover, changes)
            else:
                self._look_at(mover, changes)
        return changes

    def _look_at(self, thing: Thing, changes: SightChanges) -> None:
        x, y = thing.tile
        for id_, seat in self._seats.items():
            dx, dy = seat.x - x, seat.y - y
            if (dx * dx + dy * dy <= seat.sight * seat.sight) != (thing.id in self.of[id_]):
                changes.setdefault(id_, []).append(self._switch(id_, thing.id))

    def _look_from(self, seat: Seat, changes: SightChanges) -> None:
        seen, x, y, reach = self.of[seat.id], seat.x, seat.y, seat.sight * seat.sight
        left, right = x - seat.sight, x + seat.sight
        own = changes.get(seat.id, [])
        for id_, (its_x, its_y) in self._tiles.items():
            # Most things are far to one side.
            if (its_x < left or its_x > right) and id_ not in seen:
                continue
            dx, dy = its_x - x, its_y - y
            if (dx * dx + dy * dy <= reach) == (id_ in seen):
                continue
            if id_ == seat.id:
                # The log lists the seats in their order.
                changes[id_] = own
            elif id_ not in self._seats:
                own.append(self._switch(seat.id, id_))
            elif self._of_seats:
                # All seats see equally far, so two of them see each other or neither does.
                own.append(self._switch(seat.id, id_))
                changes.setdefault(id_, []).append(self._switch(id_, seat.id))
        if not own:
            del changes[seat.id]

    def _switch(self, seat: str, thing: str) -> str:
        if thing in (seen := self.of[seat]):
            seen.remove(thing)
            return "-" + thing
        seen.add(thing)
        self.ever[seat].add(thing)
        return "+" + thing
