"""Delete items, or a team with all its episodes, in one transaction."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from app.formatting import dollars
from app.store import Conflict, NotFound, Store, sweeps
from app.store.items import deleting, lookup, references
from app.store.items.lookup import Item, ids_of
from app.store.studies import queries as studies
from app.store.sweeps import Sweep
from app.sweeps.plan import planner
from app.tidying.refusals import at_work, grouped, refusals, some
from engine.errors import InputError
from engine.text import counted

_TEAM = "team:"
_MOST_REFUSALS = 8


@dataclass(frozen=True)
class Deletion:
    """What a deletion removes, and whether it may."""

    # The ids of all that goes. A sweep's episodes go with it, unless another sweep holds them.
    episodes: list[str]
    sweeps: list[str]
    studies: list[str]
    teams: list[str]
    # The same in sentences, with what changes elsewhere.
    effects: list[str]
    # Why it cannot be done. Empty if it can.
    refusals: list[str]
    # Send this to delete. It is no longer accepted once anything else would go.
    confirm: str

    def raise_if_refused(self) -> None:
        if self.refusals:
            raise Conflict("\n".join(["Nothing was deleted.", *self.refusals]))


@dataclass
class _Selection:
    items: list[Item]
    teams: list[str]
    # The sweeps that lose one of `teams`, each with the teams that it loses.
    thinned: dict[str, list[str]]

    @property
    def touched(self) -> list[Item]:
        return [*self.items, *(Item("sweep", name) for name in self.thinned)]


def plan_deletion(store: Store, ids: Sequence[str]) -> Deletion:
    """Say what `delete_items` would do. Besides an item, an ID can be `team:LABEL`."""
    with store.database.reading() as connection:
        return _plan(connection, _select(connection, ids))


def delete_items(store: Store, ids: Sequence[str], confirm: str) -> Deletion:
    """Delete all or nothing. Raises Conflict if it is refused, or is not what was confirmed."""
    with store.database.writing() as connection:
        chosen = _select(connection, ids)
        lookup.lock(connection, chosen.touched)
        # Read again, now that nothing can be added to them.
        plan = _plan(connection, chosen := _select(connection, ids))
        plan.raise_if_refused()
        if confirm != plan.confirm:
            raise Conflict("Nothing was deleted, since this is not what you confirmed. Look again.")
        for name, teams in chosen.thinned.items():
            sweeps.write(connection, _without(sweeps.find(connection, name), teams))
        for team in chosen.teams:
            deleting.delete_team(connection, team)
        deleting.delete_items(connection, chosen.items)
    return plan


def unscored_teams(store: Store, names: Sequence[str]) -> list[str]:
    """The teams of these sweeps that have never been scored there, as a mistyped model has not."""
    found = set[str]()
    with store.database.reading() as connection:
        for name in names:
            scored = {
                one.team for one in sweeps.played(connection, name).values() if one.is_decided
            }
            teams = sweeps.teams_of(connection, name).values()
            found |= {team.label for team in teams if not team.reference} - scored
    return sorted(found)


def _select(connection: Connection, ids: Sequence[str]) -> _Selection:
    teams = sorted({id_.removeprefix(_TEAM) for id_ in ids if id_.startswith(_TEAM)})
    items = {lookup.find(connection, id_) for id_ in ids if not id_.startswith(_TEAM)}
    whole, thinned = ids_of(items, "sweep"), dict[str, list[str]]()
    episodes = references.episodes_only_in(connection, whole)
    for team in teams:
        played = references.episodes_of_team(connection, team)
        holders = references.sweeps_with_team(connection, team)
        if not (played or holders):
            raise NotFound(f"No episode or sweep has the team `{team[:80]}`.")
        episodes.update(played)
        for name in (name for name in holders if name not in whole):
            thinned.setdefault(name, []).append(team)
    return _Selection(sorted(items | {Item("episode", id_) for id_ in episodes}), teams, thinned)


def _plan(connection: Connection, chosen: _Selection) -> Deletion:
    episodes, whole, own_studies = (ids_of(chosen.items, kind) for kind in lookup.KINDS)
    events, cost, verdicts = references.totals(connection, episodes)
    effects = [
        *(_sweep_effect(connection, name, episodes) for name in whole),
        *(_study_effect(connection, id_) for id_ in own_studies),
    ]
    if episodes:
        paid = f" Playing them cost at least {dollars(cost)}." if cost else ""
        effects.append(
            f"{some(episodes).capitalize()}, with {counted(events, 'logged event')} and "
            f"{counted(verdicts, 'verdict')} of judges.{paid}"
        )
        whose = "its" if len(episodes) == 1 else "their"
        effects.append(f"From the counts and the search of Findings: {whose} findings and chat.")
    effects += [f"The team `{team}`, from every list." for team in chosen.teams]
    causes = list(at_work(connection, chosen.touched))
    causes += refusals(connection, chosen.items, chosen.teams)
    for name, teams in chosen.thinned.items():
        try:
            effects += _thinning_effect(connection, name, teams)
        except InputError as error:
            causes.append(str(error))
    links = references.links(connection, episodes)
    for name, own in grouped((one.sweep, one.episode) for one in links if one.is_set_aside):
        if name not in whole:
            count = counted(len(own), "unscored episode")
            effects.append(f"From the report of the sweep `{name}`: {count} that it had set aside.")
    if (more := len(causes) - _MOST_REFUSALS) > 0:
        causes[_MOST_REFUSALS:] = [f"And {counted(more, 'more reason')}."]
    # Another sweep or study may have taken the name since, with the very same counts.
    made = [sweeps.created_at(connection, name) for name in whole]
    made += [
        study.created_at for study in studies.list_studies(connection) if study.id in own_studies
    ]
    confirm = hashlib.sha256(ascii((chosen.items, effects, made)).encode()).hexdigest()[:16]
    return Deletion(episodes, whole, own_studies, chosen.teams, effects, causes, confirm)


def _sweep_effect(connection: Connection, name: str, episodes: list[str]) -> str:
    shared = {info.id for info in sweeps.played(connection, name).values()}.difference(episodes)
    kept = f" Another sweep also holds {some(shared)}, which it keeps." if shared else ""
    return f"The sweep `{name}` and its report.{kept}"


def _study_effect(connection: Connection, id_: str) -> str:
    by_people, by_models = (
        counted(references.count_labels(connection, id_, kind), "label")
        for kind in ("person", "model")
    )
    return (
        f"The study `{id_}`: its report, its raters' links, {by_people} by people and {by_models} "
        "by models. They leave every table of labels. Its episodes and their verdicts are not part "
        "of it."
    )


def _thinning_effect(connection: Connection, name: str, teams: list[str]) -> Iterator[str]:
    sweep = sweeps.find(connection, name)
    if gone := len(sweep.all_cells) - len(_without(sweep, teams).all_cells):
        yield (
            f"From the sweep `{name}` and its report: the rows of "
            f"{', '.join(f'`{team}`' for team in teams)}, with {counted(gone, 'planned episode')}."
        )


def _without(sweep: Sweep, teams: list[str]) -> Sweep:
    if any(team.reference and team.label in teams for team in sweep.teams):
        raise Conflict(f"The sweep `{sweep.name}` needs its scripted reference team.")
    return planner.without_cells(sweep, lambda cell: cell.team.label in teams)
