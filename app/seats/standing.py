"""What has become of a seat since its last turn. Only the log knows."""

from collections.abc import Iterator

from app.store import Store
from engine import events as ev
from engine.world.things import Fields

_PAGE = 32


class Standing:
    """A waiting seat looks several times a second, so no event is read twice."""

    def __init__(self, store: Store, episode: str, seat: str) -> None:
        self._store, self._episode, self._seat = store, episode, seat
        self._seq = 0
        self._changed: Fields = {}
        # None for a lost turn.
        self.last_result: str | None = None

    @property
    def is_knocked_out(self) -> bool:
        return self._changed.get("hp") == 0

    @property
    def is_retired(self) -> bool:
        return bool(self._changed.get("retired"))

    def catch_up(self, last_seq: int) -> None:
        for event in reversed(list(self._back_to_last_turn(last_seq))):
            if isinstance(event, ev.Start):
                self._changed = dict(event.state[self._seat])
            elif self._is_own_turn(event):
                # Whoever takes a turn is neither knocked out nor retired as it begins.
                self._changed = {}
                self.last_result = event.result if isinstance(event, ev.Action) else None
            if isinstance(event, ev.Action | ev.RoundEnd):
                self._changed |= event.delta.effects.get(self._seat, {})
        self._seq = last_seq

    def _back_to_last_turn(self, last_seq: int) -> Iterator[ev.Event]:
        for end in range(last_seq, self._seq, -_PAGE):
            after = max(self._seq, end - _PAGE)
            for _, stored in reversed(self._store.read(self._episode, after, end - after)):
                if event := ev.decode(stored):
                    yield event
                    if self._is_own_turn(event):
                        return

    def _is_own_turn(self, event: ev.Event) -> bool:
        return isinstance(event, ev.TurnEvent) and event.seat == self._seat
