"""One list of all the work on a database that is running or stopped short, from any process."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Literal

from sqlalchemy import Connection

from app.episodes import episode_account, sweep_cap
from app.formatting import dollars
from app.spending import Cap
from app.store import CallWait, Conflict, EpisodeInfo, NotFound, Store, spending, sweeps, work
from app.store.episodes.queries import get_episode
from app.store.items import details
from app.store.jobs import PROCESS_GONE, JobInfo, JobKind, JobScope
from app.store.studies import queries as studies
from engine.text import listed

MOST_STOPPED = 50
# How long work that someone stopped stays in the list.
_STOPPED_STAYS = timedelta(hours=1)
_QUEUED = "It waits for its turn: the server runs a few analyses at a time."


@dataclass(frozen=True, kw_only=True)
class Work:
    """An episode, or one run of a sweep, of judges or of the counterfactuals."""

    # The episode's id, or the run's. A job that goes on gets a new one.
    id: str
    # `judge` traces for CCE, and `question` asks a researcher's question.
    kind: Literal["episode"] | JobKind
    # What it works on: an episode's id, or a sweep's or study's name.
    scope: JobScope
    subject: str
    # The task's title for an episode, and otherwise the same as `subject`.
    title: str
    # The episode's team, or the judges.
    by: list[str]
    # The version of the judges' guideline or question.
    version: str | None = None
    # The sweep that a running episode belongs to.
    sweep: str | None = None
    # `running`, `waiting`, `pausing`, `paused`, `stopping`, or once it has ended `stopped`.
    activity: str
    # Why it waits or has stopped, in words. See `waits` too.
    cause: str | None
    # Its model calls that are held up just now.
    waits: list[CallWait] = field(default_factory=list)
    # Whether someone asked for it to stop, or to stay stopped.
    stop_requested: bool
    # How many of `unit` are done. An episode counts the rounds begun.
    done: int
    total: int | None
    unit: str
    # The dollars that count against its cap: those of earlier runs too, and an estimate for each
    # call that was cut off.
    spent: float
    # False if it may have spent more, since some cost is unknown.
    is_spent_whole: bool
    max_cost: float | None
    started_at: datetime
    updated_at: datetime

    @property
    def is_running(self) -> bool:
        return self.activity != "stopped"

    def check_cap(self, max_cost: float | None) -> None:
        """Raise Conflict if this cap would stop the work again at once."""
        if Cap(max_cost).is_reached_by(self.spent):
            raise Conflict(
                f"It has spent {dollars(self.spent)}, and a cap counts that too. Give a higher "
                f"cap than {dollars(max_cost)}."
            )


@dataclass(frozen=True)
class WorkList:
    """All the work on the database, whichever server or command runs it."""

    # Oldest first. A sweep's episodes are here beside the sweep.
    running: list[Work]
    # What a restart, a cap or an error broke off, and what someone stopped within the last hour.
    # Newest first, at most 50, and none that is archived. A sweep stands for its episodes.
    stopped: list[Work]


def list_work(store: Store) -> WorkList:
    jobs, since = store.jobs.unfinished(), datetime.now(UTC) - _STOPPED_STAYS
    active = [job for job in jobs if job.status == "running"]
    # Another command may still be at the same work.
    keys = {job.key for job in active}
    ended = [job for job in jobs if job.key not in keys]
    ended = [job for job in ended if not job.stop_requested or job.updated_at > since]
    with store.database.reading() as connection:
        episodes = _episodes(connection, work.running_episodes(connection))
        waits = defaultdict[str | None, list[CallWait]](list)
        for episode in episodes:
            waits[episode.sweep] += episode.waits
        running = episodes + [_job(connection, job, waits[job.key.subject]) for job in active]
        left = work.stopped_episodes(connection, since, MOST_STOPPED)
        stopped = _episodes(connection, [(info, None) for info in left])
        shown = (job for job in reversed(ended) if not _is_archived(connection, job))
        stopped += [_job(connection, job) for job in islice(shown, MOST_STOPPED)]
    stopped.sort(key=lambda one: one.updated_at, reverse=True)
    return WorkList(sorted(running, key=lambda one: one.started_at), stopped[:MOST_STOPPED])


def work_on_sweep(store: Store, name: str) -> list[Work]:
    """The runs of a sweep and of its judges that `list_work` has."""
    found = list_work(store)
    every = found.running + found.stopped
    return [one for one in every if (one.scope, one.subject) == ("sweep", name)]


def count_running(store: Store) -> int:
    """How many pieces of work are running or waiting. A sweep and its episodes are one."""
    jobs = [job.key for job in store.jobs.unfinished() if job.status == "running"]
    played = {key.subject for key in jobs if key.kind == "sweep"}
    with store.database.reading() as connection:
        return len(jobs) + sum(
            sweep not in played for _, sweep in work.running_episodes(connection)
        )


def find_work(store: Store, id_: str) -> Work:
    """Find work that is running or stopped short by its whole id. Raises NotFound."""
    with store.database.reading() as connection:
        info = get_episode(connection, id_) if id_.isalnum() else None
        if info and info.status in ("running", "stopped", "error"):
            sweep = next(iter(spending.sweeps_of(connection, id_)), None)
            return _episodes(connection, [(info, sweep)])[0]
    with suppress(NotFound):
        if (job := store.jobs.find(id_)).status != "done":
            with store.database.reading() as connection:
                return _job(connection, job)
    raise NotFound(f"There is no work `{id_[:80]}`. It may be done, or have been begun again.")


def stop_work(store: Store, seen: Work) -> None:
    """Stop this work and no other. Work that has broken off is marked as meant to stay stopped."""
    if seen.kind != "episode":
        store.jobs.stop(seen.id)
    elif seen.is_running:
        # It may have ended just now.
        with suppress(Conflict):
            store.send(seen.id, "stop")
    elif (info := store.episode(seen.id)).status != "running":
        with store.database.writing() as connection:
            work.leave_stopped(connection, info)


def _is_archived(connection: Connection, job: JobInfo) -> bool:
    (found,) = details.read(connection, job.key.scope, [job.key.subject]).values()
    return found.archived or found.archived_with is not None


def _episodes(
    connection: Connection, found: Sequence[tuple[EpisodeInfo, str | None]]
) -> list[Work]:
    facts = work.episode_facts(connection, [info.id for info, _ in found])
    return [_episode(connection, info, sweep, facts[info.id]) for info, sweep in found]


def _episode(
    connection: Connection, info: EpisodeInfo, sweep: str | None, facts: work.EpisodeFacts
) -> Work:
    activity, cause = info.activity, None
    if info.status != "running":
        activity, cause = "stopped", info.reason
    elif activity == "running" and facts.awaited_seats:
        activity, cause = "waiting", f"It waits for the player of {listed(facts.awaited_seats)}."
    cap = Cap(facts.max_cost, episode_account(info.id), facts.known_cost)
    return Work(
        id=info.id,
        kind="episode",
        scope="episode",
        subject=info.id,
        title=info.title,
        by=[info.team_as_played],
        sweep=sweep,
        activity=activity,
        cause=cause,
        waits=info.waits,
        stop_requested=info.requested == "stop",
        done=info.rounds,
        total=info.budget,
        unit="round",
        spent=_spent(connection, cap),
        is_spent_whole=info.cost is not None,
        max_cost=cap.limit,
        started_at=info.created_at,
        updated_at=info.updated_at,
    )


def _job(connection: Connection, job: JobInfo, episodes_waits: Sequence[CallWait] = ()) -> Work:
    key, now, waits = job.key, job.progress, job.progress.waits
    if key.kind == "sweep":
        waits, capped = list(episodes_waits), sweep_cap(connection, key.subject)
        cap = Cap(capped.limit, capped.account, sweeps.spent(connection, key.subject))
        is_whole = not work.has_unknown_cost(connection, key.subject)
    else:
        cap = Cap(now.max_cost, now.account, now.logged)
        # With no cap, nothing counts the calls of a killed run's last moment.
        is_killed = bool(key.judges) and job.reason == PROCESS_GONE and cap.limit is None
        is_whole = now.is_logged_whole and not is_killed
    if job.status != "running":
        activity, cause = "stopped", job.reason
    elif job.stop_requested:
        activity, cause = "stopping", "It ends once its calls in flight are stored."
    else:
        activity = "waiting" if now.queued or waits else "running"
        cause = _QUEUED if now.queued else now.note if key.kind == "sweep" else None
    subject = title = key.subject
    if key.scope == "study" and (study := studies.find(connection, subject)):
        subject = title = study.name
    elif key.scope == "episode" and (info := get_episode(connection, subject)):
        title = info.title
    return Work(
        id=job.id,
        kind=key.kind,
        scope=key.scope,
        subject=subject,
        title=title,
        by=list(key.judges),
        version=key.version or None,
        activity=activity,
        cause=cause,
        waits=waits,
        stop_requested=job.stop_requested,
        done=now.done,
        total=now.total,
        unit=now.unit,
        spent=_spent(connection, cap),
        is_spent_whole=is_whole,
        max_cost=cap.limit,
        started_at=job.started_at,
        updated_at=job.updated_at,
    )


def _spent(connection: Connection, cap: Cap) -> float:
    return cap.spent(spending.balances(connection, [cap.key])[cap.key])
