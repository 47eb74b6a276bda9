"""Indexes and searches findings and chat: newest episode first, then in the order of actions."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from annotation.findings import FINDING_KINDS, true_state
from annotation.judge import REVIEW_VERSION
from app.analysis.findings import by_fault, stored_reviews, true_findings, with_judged
from app.analysis.queries import load_record
from app.store import DamagedLog, Store
from app.store.analysis import search_index
from app.store.episodes.queries import episode_filter
from engine.errors import InputError

R = TypeVar("R")
# How long a search may spend on indexing before it answers from what is indexed.
INDEXING_SECONDS = 2.0


@dataclass(frozen=True)
class Hit:
    """What a search found, with its episode."""

    episode: str
    task: str
    team: str
    status: str
    round: int
    seat: str
    text: str


@dataclass(frozen=True)
class FindingHit(Hit):
    """A finding that a search found."""

    # None for a lost turn, and for what happened as a round ended.
    action: int | None
    # The event that it is about.
    seq: int
    kind: str
    title: str
    # None for a finding from the true state.
    judge: str | None


@dataclass(frozen=True)
class ChatHit(Hit):
    """A message that a search found."""

    action: int
    # None for a message to the whole team.
    recipient: str | None
    # The seats that it reached. None unless it went through a limited channel.
    reached: list[str] | None


@dataclass(frozen=True)
class SearchResults(Generic[R]):
    """One page of results. `total` counts all pages."""

    rows: list[R]
    total: int
    # How many episodes are not indexed yet. `total` leaves them out.
    pending: int
    # By id, the episodes that could not be read, with the reason.
    unreadable: dict[str, str]


def search_findings(
    store: Store,
    kind: str | None = None,
    task: str | None = None,
    team: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> SearchResults[FindingHit]:
    """List findings, optionally only those of one kind, task or team."""
    if kind and kind not in FINDING_KINDS:
        raise InputError(
            f"There is no finding `{kind[:80]}`. Choose from {', '.join(FINDING_KINDS)}."
        )
    among, pending, unreadable = _indexed(store, task, team)
    with store.database.reading() as connection:
        rows, total = search_index.findings(connection, kind, among, limit, offset)
    hits = [FindingHit(**row, title=FINDING_KINDS[row["kind"]]) for row in rows]
    return SearchResults(hits, total, pending, unreadable)


def search_chat(
    store: Store,
    text: str,
    task: str | None = None,
    team: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> SearchResults[ChatHit]:
    """List the messages that contain `text` exactly, ignoring case."""
    among, pending, unreadable = _indexed(store, task, team)
    with store.database.reading() as connection:
        rows, total = search_index.messages(connection, text, among, limit, offset)
    return SearchResults([ChatHit(**row) for row in rows], total, pending, unreadable)


def count_findings(
    store: Store, task: str | None = None, team: str | None = None
) -> dict[str, int]:
    """Count the indexed findings of each kind."""
    with store.database.reading() as connection:
        among = episode_filter(connection, task, team, None)
        return search_index.count_findings_by_kind(connection, among)


def update_search_index(store: Store, enough: Callable[[], bool] = lambda: False) -> None:
    """Index the episodes that are not indexed yet, newest first, until `enough` returns True."""
    version = f"{true_state.FINDINGS_VERSION}/{REVIEW_VERSION}"
    with store.database.reading() as connection:
        is_stale = search_index.has_other_version(connection, version)
    if is_stale:
        with store.database.writing() as connection:
            search_index.drop_other_versions(connection, version)
    with store.database.reading() as connection:
        waiting = search_index.waiting(connection)
    for id_ in waiting:
        try:
            _index(store, id_, version)
        except (DamagedLog, InputError) as error:
            with store.database.writing(flush=False) as connection:
                search_index.remove(connection, id_)
                search_index.add(connection, id_, version, [], None, str(error))
        if enough():
            return


def _index(store: Store, id_: str, version: str) -> None:
    with store.database.reading() as connection:
        # A search and the server's own indexing go through the same list.
        if search_index.has(connection, id_):
            return
    record = load_record(store, id_)
    found, problem = true_findings(record)
    with store.database.writing(flush=False) as connection:
        search_index.remove(connection, id_)
        # Read under that lock, or a review that arrived meanwhile would never be indexed.
        found = with_judged(record, found, stored_reviews(connection, id_))
        # What a fork kept of its parent is listed under the parent, whose team did it.
        own = [first for first, *_ in by_fault(found) if first.seq >= record.first_own_seq]
        search_index.add(connection, id_, version, own, record, problem)


def _indexed(
    store: Store, task: str | None, team: str | None
) -> tuple[search_index.Terms, int, dict[str, str]]:
    deadline = time.monotonic() + INDEXING_SECONDS
    update_search_index(store, lambda: time.monotonic() > deadline)
    with store.database.reading() as connection:
        among = episode_filter(connection, task, team, None)
        pending = search_index.count_waiting(connection, among)
        return among, pending, search_index.problems(connection, among)
