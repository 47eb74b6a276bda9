"""Rate-limit back-off: how many calls this process may have in flight to one server.

A 429 halves the limit, and answers raise it again. Each process keeps its own limit, as each
connection does in TCP, and learns of other processes' 429s through the database.
"""

import math

from app.store.spending import RateLimit
from engine.agents.providers.client import MAX_RETRY_AFTER

# One burst of 429s reaches all processes within this time, and must halve each only once.
_BURST_SECONDS = 1.0
# The user is told of a wait that is longer.
_LONG_SECONDS = 10.0


class Backoff:
    """The limit for one server. It is not thread-safe: the scheduler's lock guards it."""

    def __init__(self) -> None:
        self.limit = math.inf
        self.in_flight = 0
        # Grows whenever the server answers, also for other processes once it has sent a 429.
        self.answered = 0
        # False until the database is read, since another process may have been told to wait.
        self.is_current = False
        self._cuts, self._last_cut = 0, -math.inf
        self._closed_until = self._announced_until = 0.0
        # The database's figures as last read, and what has yet to be added to them.
        self._shared: RateLimit | None = None
        self._new_cuts = self._new_answers = 0
        self._has_new_wait = False

    def has_room(self, now: float) -> bool:
        return self.is_current and now >= self._closed_until and self.in_flight + 1 <= self.limit

    def enter(self) -> int:
        """Count a call as in flight. Return the generation, so a burst of 429s halves only once."""
        self.in_flight += 1
        return self._cuts

    def leave(self) -> None:
        self.in_flight -= 1

    def record_answer(self) -> None:
        self.answered += 1
        self._new_answers += self.limit < math.inf
        # One more call for each full set of answers, and only while the limit is what binds.
        if self.in_flight + 1 > self.limit:
            self.limit += 1 / self.limit

    def slow_down(self, generation: int, retry_after: float | None, now: float) -> None:
        """Record a 429 for a call that was sent in this generation."""
        # The calls of one burst are all refused for one reason, and count as one.
        if generation == self._cuts:
            self._halve(now)
            self._new_cuts += 1
        if retry_after and retry_after <= MAX_RETRY_AFTER:
            self._closed_until = max(self._closed_until, now + retry_after)
            self._has_new_wait = True

    def take_update(self, now: float) -> RateLimit | None:
        """Return what has yet to be written to the database, and mark it as written."""
        if not (self._new_cuts or self._new_answers or self._has_new_wait):
            return None
        update = RateLimit(self._new_cuts, self._new_answers, max(0.0, self._closed_until - now))
        self._new_cuts = self._new_answers = 0
        self._has_new_wait = False
        return update

    def merge_shared(self, shared: RateLimit, own: RateLimit, now: float) -> None:
        """Merge the database's figures, to which `own` has just been added."""
        before, self._shared, self.is_current = self._shared or shared, shared, True
        self.answered += max(0, shared.answered - before.answered - own.answered)
        self._closed_until = max(self._closed_until, now + shared.wait)
        is_new_burst = now - self._last_cut > _BURST_SECONDS
        if shared.cuts - before.cuts > own.cuts and is_new_burst and self.in_flight:
            self._halve(now)

    def take_long_wait(self, now: float) -> float | None:
        """Return the seconds until calls resume, if the user has not been told of most of them."""
        if self._closed_until - max(now, self._announced_until) <= _LONG_SECONDS:
            return None
        self._announced_until = self._closed_until
        return self._closed_until - now

    def _halve(self, now: float) -> None:
        self._cuts, self._last_cut = self._cuts + 1, now
        self.limit = max(1.0, min(self.limit, self.in_flight) / 2)
