"""Decides when each of a process's model calls may be sent.

One thread does all the database work, for any number of calls in one transaction. A call with no
cap, to a server that has room, waits for neither the thread nor the database.
"""

import logging
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary, proxy

from sqlalchemy import Connection
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from app.spending.backoff import Backoff
from app.spending.caps import Cap, CapReached
from app.store import spending
from app.store.db.database import Database
from app.store.episodes import writer
from app.store.errors import Unreachable
from app.store.spending import Balance, RateLimit
from engine.agents.providers.error_table import FailureKind
from engine.agents.providers.errors import FailedAttempt
from engine.events import Usage

# Between polls of the database: while a call waits for another process, and otherwise.
_WAITING_SECONDS = 0.03
_POLL_SECONDS = 0.25
_IDLE_SECONDS = 1.0

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Ticket:
    """One attempt at a call, from the request for permission until it is charged."""

    server: str
    # The caps that have a limit, each with the amount to reserve for this attempt.
    reserves: list[tuple[Cap, float]]
    # Gives `CallPermit.answered`. It is resolved only once the reservation is committed.
    granted: Future[int] = field(default_factory=Future)
    generation: int = 0


@dataclass(frozen=True)
class Charge:
    """An amount to add to an account: reported by the provider (`logged`), or estimated."""

    account: str
    logged: float = 0.0
    estimated: float = 0.0


class Scheduler:
    """Grants a process's tickets. Any thread may call its methods, and none of them blocks."""

    def __init__(self, database: Database) -> None:
        self._database, self._name = database, secrets.token_hex(12)
        self._lock, self._wake = threading.Lock(), threading.Event()
        self._is_running = False
        self._backoffs = defaultdict[str, Backoff](Backoff)
        # In order of asking.
        self._waiting: dict[Ticket, None] = {}
        self._in_flight: set[Ticket] = set()
        self._charges: list[Charge] = []
        self._flushes: list[Future[None]] = []
        self._last_call = self._renewed = time.monotonic()

    def ask(self, ticket: Ticket) -> None:
        """Request permission. `ticket.granted` gets the answer, CapReached or a StoreError."""
        with self._lock:
            self._last_call = now = time.monotonic()
            has_room = self._backoffs[ticket.server].has_room(now)
            if has_room and not ticket.reserves and not self._waiting:
                ticket.granted.set_result(self._enter(ticket))
            else:
                self._waiting[ticket] = None
                self._start()

    def end(
        self, ticket: Ticket, outcome: Usage | FailedAttempt | None, charges: Iterable[Charge]
    ) -> None:
        """Release a ticket, whether or not it was granted, and queue its charges."""
        with self._lock:
            self._last_call = now = time.monotonic()
            self._waiting.pop(ticket, None)
            if ticket not in self._in_flight:
                return
            self._in_flight.remove(ticket)
            backoff = self._backoffs[ticket.server]
            if isinstance(outcome, Usage):
                backoff.record_answer()
            elif outcome and outcome.kind is FailureKind.RATE_LIMITED:
                backoff.slow_down(ticket.generation, outcome.retry_after, now)
            backoff.leave()
            # An empty charge makes the next transaction rewrite the reservation.
            self._charges += [*charges, *(Charge(cap.key) for cap, _ in ticket.reserves)]
            if self._charges or self._waiting or isinstance(outcome, FailedAttempt):
                self._start()

    def flush(self) -> Future[None]:
        """Return a future that is done once the charges are stored, or the database fails."""
        done = Future[None]()
        done.set_running_or_notify_cancel()
        with self._lock:
            self._flushes.append(done)
            self._start()
        return done

    def _enter(self, ticket: Ticket) -> int:
        self._in_flight.add(ticket)
        backoff = self._backoffs[ticket.server]
        ticket.generation = backoff.enter()
        return backoff.answered

    def _start(self) -> None:
        self._wake.set()
        if not self._is_running:
            self._is_running = True
            threading.Thread(target=self._work, name="spending", daemon=True).start()

    def _work(self) -> None:
        while True:
            self._wake.wait(_WAITING_SECONDS if self._waiting else _POLL_SECONDS)
            with self._lock:
                has_work = self._wake.is_set() or self._waiting or self._in_flight
                self._wake.clear()
                flushes, self._flushes = self._flushes, []
                if not has_work and time.monotonic() - self._last_call > _IDLE_SECONDS:
                    for backoff in self._backoffs.values():
                        backoff.is_current = False
                    self._is_running = False
                    return
            if has_work:
                self._run_once()
            for done in flushes:
                done.set_result(None)

    def _run_once(self) -> None:
        answers: dict[Ticket, int | Exception] = {}
        try:
            Retrying(
                retry=retry_if_exception_type(Unreachable),
                wait=wait_fixed(0.25),
                stop=stop_after_delay(writer.RECONNECT_SECONDS),
                reraise=True,
            )(self._synchronise, answers)
        except Exception as error:
            # Nothing is paid for that could not be counted or stored.
            with self._lock:
                answers = dict.fromkeys([*answers, *self._waiting], error)
                self._waiting.clear()
        for ticket, answer in answers.items():
            if isinstance(answer, Exception):
                ticket.granted.set_exception(answer)
            else:
                ticket.granted.set_result(answer)

    def _synchronise(self, answers: dict[Ticket, int | Exception]) -> None:
        """Store this process's changes, read those of other processes, and grant tickets."""
        with self._lock:
            now = time.monotonic()
            waiting, charges, servers = [*self._waiting], [*self._charges], [*self._backoffs]
            updates = {s: new for s in servers if (new := self._backoffs[s].take_update(now))}
            reserving = [*waiting, *answers]
            if is_renewal := now - self._renewed > spending.RESERVATION_SECONDS / 6:
                reserving += self._in_flight
        caps = [cap for ticket in reserving for cap, _ in ticket.reserves]
        accounts = {cap.key for cap in caps} | {charge.account for charge in charges}
        writes = bool(accounts or updates)
        with self._database.writing(flush=False) if writes else self._database.reading() as c:
            if writes:
                spending.lock(c)
            self._share_backoffs(c, servers, updates)
            totals = spending.balances(c, accounts, self._name) if accounts else {}
            changes = {key: Balance(has_row=totals[key].has_row) for key in accounts}
            for charge in charges:
                _add(charge, totals, changes)
            with self._lock:
                for ticket in self._in_flight:
                    _reserve(ticket, totals, changes)
                # A call that has ended meanwhile is no longer in flight, so it counts here.
                late = self._charges[len(charges) :]
                for charge in late:
                    if charge.account in accounts:
                        _add(charge, totals, changes)
                for cap in caps:
                    _catch_up(cap, totals, changes)
                self._grant(waiting, totals, changes, answers)
            if changes:
                spending.charge(c, self._name, changes)
        with self._lock:
            left = [charge for charge in late if charge.account not in accounts]
            self._charges[: len(charges) + len(late)] = left
            self._renewed = now if is_renewal else self._renewed

    def _share_backoffs(
        self, connection: Connection, servers: list[str], updates: dict[str, RateLimit]
    ) -> None:
        for server, new in updates.items():
            spending.add_rate_limit(connection, server, new)
        shared, nothing = spending.rate_limits(connection, servers), RateLimit()
        for server in servers:
            with self._lock:
                backoff, now = self._backoffs[server], time.monotonic()
                backoff.merge_shared(shared.get(server, nothing), updates.get(server, nothing), now)
                wait = backoff.take_long_wait(now)
            if wait:
                _log.warning(
                    "%s has limited the rate of calls, and asked for a wait that ends in %.0f s.",
                    server.strip(),
                    wait,
                )

    def _grant(
        self,
        tickets: list[Ticket],
        totals: dict[str, Balance],
        changes: dict[str, Balance],
        answers: dict[Ticket, int | Exception],
    ) -> None:
        """Grant or refuse tickets. Near a cap, a call waits for the cost of those in flight."""
        now = time.monotonic()
        for ticket in (ticket for ticket in tickets if ticket in self._waiting):
            spent = [(cap, cap.spent(totals[cap.key])) for cap, _ in ticket.reserves]
            if reached := [cap.reached(used) for cap, used in spent if cap.is_reached_by(used)]:
                answers[ticket] = CapReached(reached[0])
            elif self._backoffs[ticket.server].has_room(now) and not any(
                cap.is_reached_by(used + totals[cap.key].reserved) for cap, used in spent
            ):
                answers[ticket] = self._enter(ticket)
                _reserve(ticket, totals, changes)
            else:
                continue
            del self._waiting[ticket]


def _add(charge: Charge, *sums: dict[str, Balance]) -> None:
    for balances in sums:
        balances[charge.account].logged += charge.logged
        balances[charge.account].estimated += charge.estimated


def _reserve(ticket: Ticket, totals: dict[str, Balance], changes: dict[str, Balance]) -> None:
    for cap, amount in ticket.reserves:
        if cap.key in changes:
            totals[cap.key].reserved += amount
            changes[cap.key].reserved += amount


def _catch_up(cap: Cap, totals: dict[str, Balance], changes: dict[str, Balance]) -> None:
    """Charge the stored calls that the account lacks, since they were made with no cap."""
    total = totals[cap.key]
    # A call is stored a moment before it is charged, and is then still among the reserved.
    if (missing := cap.logged - total.logged - total.reserved) > 0:
        _add(Charge(cap.key, missing), totals, changes)


_schedulers = WeakKeyDictionary[Database, Scheduler]()
_schedulers_lock = threading.Lock()


def scheduler_of(database: Database) -> Scheduler:
    """Return this process's one scheduler for a database."""
    with _schedulers_lock:
        if database not in _schedulers:
            _schedulers[database] = Scheduler(proxy(database))
        return _schedulers[database]
