"""Create a study from its design."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from annotation.guideline import DEFAULT_GUIDELINE, Guideline, shipped_guideline
from annotation.questions import Question, shipped_question
from annotation.record import Record
from annotation.study import draw_sample
from app.store import Store
from app.store.studies import queries
from app.store.studies.records import Study, StudyDesign
from engine.errors import InputError
from engine.events import FINAL

NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,62}[A-Za-z0-9])?")
# The page that creates a study, and the names that Windows refuses for a file.
_RESERVED = re.compile(r"new|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MOST_CHOICES = 5000
_BOUNDS = {
    "size": ("The sample size", 2, 100_000),
    "raters_per_action": ("The number of raters per action", 1, 50),
    "seed": ("The seed", 0, 2**63 - 1),
    "checks": ("The number of check items", 0, 1000),
}


def create_study(
    store: Store,
    design: StudyDesign,
    guideline: Guideline | None = None,
    question: Question | None = None,
) -> Study:
    """Draw a sample and store the study. Pass a guideline or a question that is not shipped."""
    _check(design)
    question = question or (shipped_question(design.question) if design.question else None)
    if question:
        _check_question(design, guideline)
        design, guideline = replace(design, question=question.name), question.guideline
    guideline = guideline or shipped_guideline(design.guideline)
    with store.database.reading() as connection:
        if taken := queries.find(connection, design.name.lower()):
            raise queries.name_taken(taken.name)
    pool = study_pool(store, design)
    chosen = tuple(pool) if design.episodes else ()
    if question:
        pool = _with_items(store, pool, question)
    items = draw_sample(
        pool,
        lambda id_: Record(store.log(id_)),
        size=design.size,
        seed=design.seed,
        hold_out=design.hold_out,
        checks=design.checks,
        unit=question.unit if question else "action",
    )
    design = replace(design, episodes=chosen, guideline=guideline.name)
    study = Study(design.name.lower(), design, guideline, datetime.now(UTC), None)
    with store.database.writing() as connection:
        queries.add(connection, study, items)
    return study


def study_pool(store: Store, design: StudyDesign) -> dict[str, str]:
    """The team of each episode that could be drawn, by id. Raises InputError if there is none."""
    return _chosen(store, design) if design.episodes else _filtered(store, design)


def pool_description(design: StudyDesign) -> str:
    """Say in words which episodes could be drawn."""
    if design.episodes:
        return "chosen by hand"
    filters = {
        "status": _statuses(design),
        "sweep": (design.sweep,) if design.sweep else (),
        "task": design.tasks,
        "team": design.teams,
        "condition": design.conditions,
    }
    return "; ".join(f"{name} {' or '.join(values)}" for name, values in filters.items() if values)


def _statuses(design: StudyDesign) -> tuple[str, ...]:
    return design.statuses or (("succeeded", "failed") if design.question else ("succeeded",))


def _check(design: StudyDesign) -> None:
    if not NAME.fullmatch(design.name):
        raise InputError(
            "A study's name has 1 to 64 ASCII letters, digits, `-`, `_` or `.`, and begins and "
            f"ends with a letter or a digit. `{design.name[:80]}` does not."
        )
    if _RESERVED.fullmatch(design.name):
        raise InputError(f"The name `{design.name}` is reserved. Choose another.")
    for field, (what, least, most) in _BOUNDS.items():
        if not least <= (value := getattr(design, field)) <= most:
            raise InputError(f"{what} is from {least} to {most:,}, not {value}.")
    filters = (*design.tasks, *design.teams, *design.conditions, *design.statuses)
    if design.episodes and (filters or design.sweep is not None):
        raise InputError(
            "Choose episodes, or filter by sweep, task, team, condition or status; not both."
        )
    if len(design.episodes) + len(filters) > _MOST_CHOICES:
        raise InputError(f"A design names at most {_MOST_CHOICES:,} episodes or filter values.")
    if unknown := [status for status in design.statuses if status not in FINAL]:
        raise InputError(
            f"A study takes finished episodes, so a status is one of {', '.join(FINAL)}; "
            f"not `{unknown[0][:80]}`."
        )


def _check_question(design: StudyDesign, guideline: Guideline | None) -> None:
    if guideline or design.guideline != DEFAULT_GUIDELINE:
        raise InputError("A study has a question or a guideline, not both.")
    if design.checks:
        raise InputError("A question has no known answers, so its study can have no check items.")


def _with_items(store: Store, pool: dict[str, str], question: Question) -> dict[str, str]:
    """Leave out the episodes that cannot be drawn, which would raise their team's weights."""
    with store.database.reading() as connection:
        empty = queries.without_items(connection, question.unit)
    if pool.keys() <= empty:
        raise InputError(f"The episodes that match hold no {question.unit} to ask about.")
    return {id_: team for id_, team in pool.items() if id_ not in empty}


def _chosen(store: Store, design: StudyDesign) -> dict[str, str]:
    found = [store.episode(id_) for id_ in design.episodes]
    for info in found:
        if info.status not in FINAL:
            raise InputError(f"Episode {info.id} has not finished: its status is {info.status}.")
    return {info.id: info.team for info in found}


def _filtered(store: Store, design: StudyDesign) -> dict[str, str]:
    statuses = _statuses(design)
    named = {"task": design.tasks, "team": design.teams, "condition": design.conditions}
    filters = {**named, "status": statuses}
    which = f"with the status {' or '.join(statuses)}"
    among = None
    if design.sweep is not None:
        among = _of_sweep(store, design.sweep, design.teams)
        which = f"of the sweep `{design.sweep}` {which}"
    with store.database.reading() as connection:

        def matching(wanted: Mapping[str, Sequence[str]]) -> dict[str, str]:
            found = queries.pool(connection, wanted)
            return {id_: team for id_, team in found.items() if among is None or id_ in among}

        # A misspelt value among several would otherwise leave its episodes out in silence.
        for column, values in named.items():
            for value in values:
                if not matching({**filters, column: [value]}):
                    raise InputError(
                        f"No episode {which} matches the {column} `{value[:80]}` and the other "
                        "filters. `agentworld episodes` lists what there is."
                    )
        pool = matching(filters)
    if not pool:
        raise InputError(
            f"There is no episode {which} to sample. Run or import some, or ask for another "
            f"status ({', '.join(FINAL)})."
        )
    return pool


def _of_sweep(store: Store, name: str, teams: Sequence[str]) -> set[str]:
    """The episodes that a sweep's report counts, without its reference team's unless named."""
    cells = (c for c in store.sweep(name).cells if not c.team.reference or c.team.label in teams)
    return {cell.episode.id for cell in cells if cell.episode}
