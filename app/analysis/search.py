"""Findings and chat across finished episodes: newest episode first, and in order within one."""

import time
from dataclasses import dataclass
from typing import Generic, TypeVar

from annotation.findings.finding import FINDING_KINDS
from app.analysis.indexing import catch_up
from app.store import Store, episodes, search_index
from engine.errors import InputError

R = TypeVar("R")

# How long a search may spend on indexing before it answers from what is indexed.
INDEXING_SECONDS = 2.0


@dataclass(frozen=True)
class Hit:
    episode: str
    task: str
    team: str
    status: str
    action: int
    round: int
    seat: str
    text: str


@dataclass(frozen=True)
class FindingHit(Hit):
    kind: str
    title: str
    # None for a finding from the true state.
    judge: str | None


@dataclass(frozen=True)
class ChatHit(Hit):
    # None for a message to the whole team.
    recipient: str | None


@dataclass(frozen=True)
class Results(Generic[R]):
    rows: list[R]
    total: int
    # What `total` leaves out: how many episodes wait to be indexed, and by id those that could
    # not be read, with why.
    pending: int
    unreadable: dict[str, str]


def search_findings(
    store: Store,
    kind: str | None = None,
    task: str | None = None,
    team: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> Results[FindingHit]:
    if kind and kind not in FINDING_KINDS:
        raise InputError(
            f"There is no finding `{kind[:80]}`. Choose from {', '.join(FINDING_KINDS)}."
        )
    among, pending, unreadable = _indexed(store, task, team)
    with store.database.reading() as connection:
        rows, total = search_index.findings(connection, kind, among, limit, offset)
    hits = [FindingHit(**row, title=FINDING_KINDS[row["kind"]]) for row in rows]
    return Results(hits, total, pending, unreadable)


def search_chat(
    store: Store,
    text: str,
    task: str | None = None,
    team: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> Results[ChatHit]:
    """The messages that hold `text`, sign for sign but in any case."""
    among, pending, unreadable = _indexed(store, task, team)
    with store.database.reading() as connection:
        rows, total = search_index.messages(connection, text, among, limit, offset)
    return Results([ChatHit(**row) for row in rows], total, pending, unreadable)


def _indexed(
    store: Store, task: str | None, team: str | None
) -> tuple[search_index.Terms, int, dict[str, str]]:
    deadline = time.monotonic() + INDEXING_SECONDS
    catch_up(store, lambda: time.monotonic() > deadline)
    with store.database.reading() as connection:
        among = episodes.matching(connection, task, team, None)
        pending = search_index.count_waiting(connection, among)
        return among, pending, search_index.problems(connection, among)
