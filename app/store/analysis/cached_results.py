"""Results that are slow to compute and can be rebuilt: counterfactuals and report digests."""

from collections.abc import Iterator, Sequence

import msgspec
from sqlalchemy import Connection, func, select

from annotation.cce import NecessaryAction
from app.store.analysis.tables import COUNTERFACTUAL, DIGEST, JUDGE_CALL, JUDGE_RUN, VERDICT
from app.store.db.sql import in_batches, insert_if_new, insert_or_replace
from app.store.errors import DamagedLog
from engine.text import json_text


def digest_stamps(connection: Connection, episodes: Sequence[str]) -> dict[str, str]:
    """For each episode, a text that changes when more analysis is stored, outdating its digest."""
    run, found = JUDGE_RUN.c, dict.fromkeys(episodes, "")
    calls = select(func.max(JUDGE_CALL.c.number)).where(JUDGE_CALL.c.notebook == run.id)
    verdicts = select(func.count()).where(VERDICT.c.notebook == run.id)
    used = select(run.episode, run.id, calls.scalar_subquery(), verdicts.scalar_subquery())
    used = used.where(run.first_used.is_not(None)).order_by(run.id)
    replayed = COUNTERFACTUAL.c.episode
    for some in in_batches(episodes):
        for episode, *progress in connection.execute(used.where(run.episode.in_(some))):
            found[episode] += " {}:{}:{}".format(*progress)
        for episode in connection.scalars(select(replayed).where(replayed.in_(some))):
            found[episode] += " counterfactual"
    return found


def read_digests(connection: Connection, episodes: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Yield each stored digest's episode, stamp and JSON. Only a few are in memory at a time."""
    query = select(DIGEST.c.episode, DIGEST.c.stamp, DIGEST.c.data)
    for some in in_batches(episodes):
        yield from connection.execute(query.where(DIGEST.c.episode.in_(some))).all()


def save_digest(connection: Connection, episode: str, stamp: str, data: str) -> None:
    insert_or_replace(connection, DIGEST, episode=episode, stamp=stamp, data=data)


def read_counterfactuals(connection: Connection, episode: str) -> list[NecessaryAction] | None:
    """An episode's necessary actions, or None if they have not been computed."""
    c = COUNTERFACTUAL.c
    text = connection.scalar(select(c.necessary).where(c.episode == episode))
    try:
        return None if text is None else msgspec.json.decode(text, type=list[NecessaryAction])
    except msgspec.DecodeError:
        raise DamagedLog(f"The counterfactuals of episode {episode} are damaged.") from None


def save_counterfactuals(
    connection: Connection, episode: str, necessary: list[NecessaryAction]
) -> None:
    insert_if_new(connection, COUNTERFACTUAL, episode=episode, necessary=json_text(necessary))
