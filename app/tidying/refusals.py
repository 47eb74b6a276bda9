"""Why items cannot be deleted. Each reason is a sentence that names the cause and the way on."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import Connection

from app.store import jobs
from app.store.items import details, references
from app.store.items.lookup import Item, ids_of
from app.store.studies.queries import list_studies
from engine.text import counted, listed

_MOST_NAMED = 3


def refusals(connection: Connection, items: list[Item], teams: Collection[str]) -> Iterator[str]:
    """`items` is all that would go, and `teams` would also be taken out of their sweeps."""
    episodes, sweeps = ids_of(items, "episode"), ids_of(items, "sweep")
    studies = ids_of(items, "study")
    yield from _counted_by_sweeps(connection, episodes, sweeps, teams)
    yield from _used_by_studies(connection, episodes, sweeps, studies)
    doomed = set(episodes)
    forks = ((row.parent, row.id) for row in references.forks(connection, episodes))
    for parent, own in grouped(pair for pair in forks if pair[1] not in doomed):
        yield f"Episode {parent} was forked as {some(own)}. Delete the forks first, or with it."
    for study, own_details in details.read(connection, "study", studies).items():
        labels = references.count_labels(connection, study, "person")
        if labels and not own_details.archived:
            yield (
                f"The study `{study}` holds {counted(labels, 'label')} that people gave, which "
                "nothing can compute again. Export them and archive the study. Then it can go."
            )


def grouped(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, set[str]]]:
    groups = defaultdict[str, set[str]](set)
    for key, value in pairs:
        groups[key].add(value)
    return sorted(groups.items())


def some(episodes: Collection[str]) -> str:
    """Name a few episodes, and count the rest."""
    named, rest = sorted(episodes)[:_MOST_NAMED], len(episodes) - _MOST_NAMED
    return f"episode{'s' * (len(named) > 1)} {listed(named + [f'{rest:,} more'] * (rest > 0))}"


def at_work(connection: Connection, items: list[Item]) -> Iterator[str]:
    """Name what is being played or judged, in any process."""
    episodes = ids_of(items, "episode")
    busy = {Item(job.key.scope, job.key.subject) for job in jobs.running_jobs(connection)}
    for kind, id_ in sorted(busy.intersection(items)):
        yield f"The {kind} `{id_}` is being played or judged. Stop that first."
    if running := set(references.running(connection)).intersection(episodes):
        yield f"Still running: {some(running)}. Stop that first."
    for judge, own in grouped(references.being_judged(connection, episodes)):
        yield f"`{judge}` is judging {some(own)}. Stop it first, or let it finish."


def _counted_by_sweeps(
    connection: Connection, episodes: list[str], sweeps: list[str], teams: Collection[str]
) -> Iterator[str]:
    # What was scored or paid for stays on record, even once it is set aside. Otherwise a team
    # could be played again until it won, or a cap be loosened, and the report would not show it.
    links = (
        (link.sweep, link.episode)
        for link in references.links(connection, episodes)
        if link.status in ("succeeded", "failed")
        or link.known_cost
        or not (link.is_set_aside or link.team in teams)
    )
    for sweep, own in grouped(link for link in links if link[0] not in sweeps):
        yield (
            f"The sweep `{sweep}` counts {some(own)}, in its report or its cost. Archive instead, "
            "or delete the whole sweep."
        )


def _used_by_studies(
    connection: Connection, episodes: list[str], sweeps: list[str], studies: list[str]
) -> Iterator[str]:
    sampled = dict(grouped((s, e) for s, e in references.samples(connection, episodes)))
    for study in (one for one in list_studies(connection) if one.id not in studies):
        own = sampled.get(study.id, set()) | set(study.design.episodes).intersection(episodes)
        if study.design.sweep in sweeps or own:
            source = f"the sweep `{study.design.sweep}`"
            yield (
                f"The study `{study.name}` draws on "
                f"{source if study.design.sweep in sweeps else some(own)}. Archive instead, or "
                "delete the study first."
            )
