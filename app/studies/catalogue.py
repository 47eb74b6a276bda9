"""Find studies, and guard their held-out episodes."""

from typing import get_args

from sqlalchemy import Connection

from annotation.study import GivenBy, SampleItem
from app.store import Conflict, NotFound, Store
from app.store.studies import queries
from app.store.studies.records import Study
from app.studies.design import NAME
from engine.errors import InputError

RATER_KINDS: tuple[GivenBy, ...] = get_args(GivenBy)


def list_studies(store: Store) -> list[Study]:
    """List all studies, newest first."""
    with store.database.reading() as connection:
        return queries.list_studies(connection)


def find_study(store: Store, name: str) -> Study:
    """Find a study by its name, in any case. Raises NotFound."""
    with store.database.reading() as connection:
        if NAME.fullmatch(name) and (study := queries.find(connection, name.lower())):
            return study
    raise NotFound(f"There is no study `{name[:80]}`. `agentworld study list` lists them.")


def open_held_out(store: Store, study: Study) -> Study:
    """Reveal the held-out episodes. This cannot be undone, and the first time is recorded."""
    _require_hold_out(study)
    with store.database.writing() as connection:
        queries.open_held_out(connection, study.id)
    return find_study(store, study.id)


def require_opened(study: Study) -> None:
    """Raise Conflict unless the study has held-out episodes, and they have been opened."""
    _require_hold_out(study)
    if not study.opened_at:
        raise Conflict(
            f"The held-out episodes of `{study.name}` have not been opened. Once the guideline is "
            f"final, open them with `agentworld study open {study.name}`; the time is recorded."
        )


def _require_hold_out(study: Study) -> None:
    if not study.design.hold_out:
        raise Conflict(f"The study `{study.name}` holds no episode out.")


def visible_items(
    connection: Connection, study: Study, episode: str | None = None
) -> dict[int, SampleItem]:
    """The items whose labels the owner may see, by number."""
    # The caller's copy may be from before the opening.
    now = queries.find(connection, study.id) or study
    items = queries.items(connection, study.id, episode)
    return {number: item for number, item in items.items() if now.opened_at or not item.held_out}


def parse_rater_kind(text: str) -> GivenBy:
    for kind in RATER_KINDS:
        if text == kind:
            return kind
    raise InputError(f"Labels are given by a `person` or a `model`, not by `{text[:80]}`.")
