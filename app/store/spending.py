"""The accounts that spending caps apply to, and the providers' rate limits.

Every change to a table needs a migration.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, Double, Text, and_, bindparam, func, select, update
from sqlmodel import Field, SQLModel

from app.store.db.process import ProcessIdentity
from app.store.db.sql import DatabaseClock, EscapedText, advisory_lock, insert_if_new
from app.store.sweeps import SWEEP, SWEEP_EPISODE


class SpendingRow(SQLModel, table=True):
    """One process's share of one account. Only that process writes it."""

    __tablename__ = "spending"

    account: str = Field(primary_key=True, sa_type=EscapedText)
    spender: str = Field(primary_key=True, sa_type=Text)
    # What providers reported, which the stored calls also add up to.
    logged: float = Field(sa_type=Double)
    # Attempts that may be billed, though no figure came back.
    estimated: float = Field(sa_type=Double)
    # What the calls in flight are expected to add.
    reserved: float = Field(sa_type=Double)
    # After this, or once the process is known to be dead, those calls will never be reported.
    expires: float = Field(sa_type=Double)
    host: str = Field(sa_type=EscapedText)
    pid: int = Field(sa_type=BigInteger)
    started: float = Field(sa_type=Double)


class RateLimitRow(SQLModel, table=True):
    """A model server that has asked for fewer calls at some time."""

    __tablename__ = "rate_limit"

    server: str = Field(primary_key=True, sa_type=EscapedText)
    # How often the calls in flight were halved, and the answers that were counted since the first.
    cuts: int = Field(sa_type=BigInteger)
    answered: int = Field(sa_type=BigInteger)
    closed_until: float = Field(sa_type=Double)


SPENDING = SQLModel.metadata.tables["spending"]
RATE_LIMIT = SQLModel.metadata.tables["rate_limit"]


RESERVATION_SECONDS = 30.0

_LOCK = int.from_bytes(b"awspend")
_s, _r = SPENDING.c, RATE_LIMIT.c
_BALANCES = select(SPENDING, (_s.expires < DatabaseClock()).label("has_expired")).where(
    _s.account.in_(bindparam("accounts", expanding=True))
)
_CHARGE = (
    update(SPENDING)
    .where(and_(_s.account == bindparam("of"), _s.spender == bindparam("by")))
    .values(
        logged=_s.logged + bindparam("more_logged"),
        estimated=_s.estimated + bindparam("more_estimated"),
        expires=DatabaseClock() + RESERVATION_SECONDS,
    )
)
_RATE_LIMITS = select(_r.server, _r.cuts, _r.answered, _r.closed_until - DatabaseClock()).where(
    _r.server.in_(bindparam("servers", expanding=True))
)


@dataclass
class Balance:
    """An account's total, or one process's change to it. `SpendingRow` explains the parts."""

    logged: float = 0.0
    estimated: float = 0.0
    reserved: float = 0.0
    # What was reserved by processes that have died since.
    abandoned: float = 0.0
    # Whether the process that asks has a row in the account.
    has_row: bool = False


class RateLimit(NamedTuple):
    """A model server's back-off state, or one process's change to it. See `RateLimitRow`."""

    cuts: int = 0
    answered: int = 0
    # Seconds until calls may be made again.
    wait: float = 0.0


def lock(connection: Connection) -> None:
    """Keep other processes from spending until the transaction ends."""
    advisory_lock(connection, _LOCK)


def balances(
    connection: Connection, accounts: Collection[str], spender: str = ""
) -> defaultdict[str, Balance]:
    """Each account's total, without what `spender` itself has reserved."""
    found = defaultdict[str, Balance](Balance)
    for row in connection.execute(_BALANCES, {"accounts": list(accounts)}):
        balance = found[row.account]
        balance.logged += row.logged
        balance.estimated += row.estimated
        if row.spender == spender:
            balance.has_row = True
        elif not row.reserved:
            continue
        elif row.has_expired or ProcessIdentity(row.host, row.pid, row.started).is_known_dead():
            balance.abandoned += row.reserved
        else:
            balance.reserved += row.reserved
    return found


def charge(connection: Connection, spender: str, changes: Mapping[str, Balance]) -> None:
    """Add to what `spender` has spent in each account, and replace what it has reserved."""
    for account in (account for account, change in changes.items() if not change.has_row):
        empty = dict.fromkeys(("logged", "estimated", "reserved", "expires"), 0.0)
        row = {"account": account, "spender": spender} | ProcessIdentity.current()._asdict() | empty
        insert_if_new(connection, SPENDING, **row)
    values = [
        {"of": account, "by": spender, "reserved": change.reserved}
        | {"more_logged": change.logged, "more_estimated": change.estimated}
        for account, change in changes.items()
    ]
    connection.execute(_CHARGE, values)


def sweep_limit(connection: Connection, name: str) -> float | None:
    """A sweep's cost cap in dollars, or None."""
    found: float | None = connection.scalar(select(SWEEP.c.max_cost).where(SWEEP.c.name == name))
    return found


def sweeps_of(connection: Connection, episode: str) -> list[str]:
    """The sweeps whose caps an episode counts against."""
    link = SWEEP_EPISODE.c
    return list(connection.scalars(select(link.sweep).where(link.episode == episode).distinct()))


def rate_limits(connection: Connection, servers: Collection[str]) -> dict[str, RateLimit]:
    rows = connection.execute(_RATE_LIMITS, {"servers": list(servers)})
    return {server: RateLimit(*figures) for server, *figures in rows}


def add_rate_limit(connection: Connection, server: str, change: RateLimit) -> None:
    """Add one process's cuts and answers, and keep the server closed for at least its wait."""
    insert_if_new(connection, RATE_LIMIT, server=server, cuts=0, answered=0, closed_until=0.0)
    later = func.max if connection.dialect.name == "sqlite" else func.greatest
    values = {
        "cuts": _r.cuts + change.cuts,
        "answered": _r.answered + change.answered,
        "closed_until": later(_r.closed_until, DatabaseClock() + change.wait),
    }
    connection.execute(update(RATE_LIMIT).where(_r.server == server).values(values))
