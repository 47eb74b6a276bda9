"""Keeps each episode's digest, and tells when one is out of date."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, func, select

from app.store.analysis_tables import COUNTERFACTUAL, JUDGE_CALL, NOTEBOOK, VERDICT
from app.store.columns import in_lots
from app.store.digest_tables import DIGEST
from app.store.upsert import insert_or_replace


def stamps(connection: Connection, episodes: Sequence[str]) -> dict[str, str]:
    """For each episode, a text that changes whenever more analysis of it is stored."""
    n, found = NOTEBOOK.c, dict.fromkeys(episodes, "")
    calls = select(func.max(JUDGE_CALL.c.number)).where(JUDGE_CALL.c.notebook == n.id)
    verdicts = select(func.count()).where(VERDICT.c.notebook == n.id)
    used = select(n.episode, n.id, calls.scalar_subquery(), verdicts.scalar_subquery())
    used = used.where(n.first_used.is_not(None)).order_by(n.id)
    replayed = COUNTERFACTUAL.c.episode
    for some in in_lots(episodes):
        for episode, *progress in connection.execute(used.where(n.episode.in_(some))):
            found[episode] += " {}:{}:{}".format(*progress)
        for episode in connection.scalars(select(replayed).where(replayed.in_(some))):
            found[episode] += " counterfactual"
    return found


def read(connection: Connection, episodes: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Each episode with its stamp and its digest's JSON. Only a few are in memory at a time."""
    query = select(DIGEST.c.episode, DIGEST.c.stamp, DIGEST.c.data)
    for some in in_lots(episodes):
        yield from connection.execute(query.where(DIGEST.c.episode.in_(some))).all()


def put(connection: Connection, episode: str, stamp: str, data: str) -> None:
    insert_or_replace(connection, DIGEST, episode=episode, stamp=stamp, data=data)
