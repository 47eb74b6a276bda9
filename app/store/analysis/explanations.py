"""Stored explanations, and the leases that keep two processes from working out the same one."""

import json
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, Self

import msgspec
from sqlalchemy import Connection, select, update

from annotation.explanation import EXPLANATION_VERSION, Explanation, TurnCounts, Verdict
from app.store.analysis.tables import EXPLANATION
from app.store.db.process import ProcessIdentity, lease_columns
from app.store.db.sql import DatabaseClock, in_batches, insert_if_new

# How long a process that died on another machine holds an episode up.
LEASE_SECONDS = 120.0

_c = EXPLANATION.c
_IS_CURRENT = _c.version == EXPLANATION_VERSION


class StoredExplanation(NamedTuple):
    explanation: Explanation
    # False if it only says why none could be worked out, such as that a verifier is missing.
    is_final: bool


class ExplanationBrief(msgspec.Struct, frozen=True, gc=False):
    """What a report needs of an explanation."""

    verdict: Verdict | None
    # The fields of `TurnCounts`, summed over the seats.
    turns: dict[str, int]
    is_final: bool

    @classmethod
    def of(cls, stored: StoredExplanation) -> Self:
        seats = stored.explanation.turns.values()
        turns = {use: sum(getattr(s, use) for s in seats) for use in TurnCounts.__struct_fields__}
        return cls(stored.explanation.verdict, turns, stored.is_final)


def read(connection: Connection, episode: str) -> StoredExplanation | None:
    """An episode's explanation. One of another version, or a damaged one, counts as missing."""
    return read_many(connection, [episode]).get(episode)


def read_many(connection: Connection, episodes: Sequence[str]) -> dict[str, StoredExplanation]:
    """Do as `read`, for one batch of episodes."""
    query = select(_c.episode, _c.data, _c.is_final).where(_c.episode.in_(episodes), _IS_CURRENT)
    found = {}
    for episode, data, is_final in connection.execute(query):
        with suppress(ValueError, msgspec.ValidationError):
            explanation = msgspec.convert(json.loads(data), Explanation)
            found[episode] = StoredExplanation(explanation, is_final)
    return found


def read_briefs(connection: Connection, episodes: Sequence[str]) -> dict[str, ExplanationBrief]:
    query, found = select(_c.episode, _c.brief).where(_IS_CURRENT), {}
    decode = msgspec.json.Decoder(ExplanationBrief).decode
    for some in in_batches(episodes):
        for episode, brief in connection.execute(query.where(_c.episode.in_(some))):
            with suppress(msgspec.DecodeError):
                found[episode] = decode(brief)
    return found


def take_lease(connection: Connection, episode: str) -> str | None:
    """Return the token of a new lease, or None if another thread or process holds one."""
    insert_if_new(connection, EXPLANATION, episode=episode)
    holder = select(
        _c.lease_expires > DatabaseClock(), _c.lease_host, _c.lease_pid, _c.lease_started
    )
    held, *process = connection.execute(holder.where(_c.episode == episode).with_for_update()).one()
    if held and not ProcessIdentity(*process).is_known_dead():
        return None
    token = secrets.token_hex(8)
    lease = update(EXPLANATION).values(lease_columns(token, LEASE_SECONDS))
    connection.execute(lease.where(_c.episode == episode))
    return token


def release_lease(connection: Connection, episode: str, token: str) -> None:
    mine = update(EXPLANATION).where(_c.episode == episode, _c.lease_token == token)
    connection.execute(mine.values(lease_token=None, lease_expires=None))


def save(connection: Connection, episode: str, found: StoredExplanation) -> None:
    row = update(EXPLANATION).values(
        version=EXPLANATION_VERSION,
        # It may quote a path or an agent's text, and only `json` takes half of a surrogate pair.
        data=json.dumps(msgspec.to_builtins(found.explanation), separators=(",", ":")),
        brief=msgspec.json.encode(ExplanationBrief.of(found)).decode(),
        is_final=found.is_final,
    )
    connection.execute(row.where(_c.episode == episode))
