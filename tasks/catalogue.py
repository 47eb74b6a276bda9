"""A summary of each task, for lists. `make certify` stores it, as reading every file is slow."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec

from engine.world.placements import SignSpec
from engine.world.scenario import Scenario
from tasks.loading import TaskFile, shipped_path, shipped_task, task_ids

PATH = Path(__file__).with_name("catalogue.json")
TEAM_SIZES = {"3 to 4": range(1, 5), "5 to 9": range(5, 10), "10 to 20": range(10, 65)}


def team_size_of(seats: int) -> str:
    """The name of the range in `TEAM_SIZES` that holds this number of seats."""
    return next(name for name, span in TEAM_SIZES.items() if seats in span)


def has_private_fact(scenario: Scenario) -> bool:
    """Whether a seat starts with a clue, or one is on a sign that takes a skill or key to read."""
    signs = [spec for spec in scenario.task.things if isinstance(spec, SignSpec)]
    is_known = any(seat.knows for seat in scenario.seats.values())
    return is_known or any(sign.tells and (sign.skill or sign.key) for sign in signs)


class CatalogueEntry(msgspec.Struct, frozen=True):
    """What a list shows of one task."""

    id: str
    # None for a user's own file.
    suite: str | None
    parent: str
    task_hash: str
    title: str
    story: str
    category: str
    seats: int
    rounds: int
    map: str
    private_fact: bool
    events: bool
    # Of the file's text. An entry whose file has changed is not used.
    digest: str


def catalogue_entry(file: TaskFile) -> CatalogueEntry:
    scenario, task = file.scenario, file.scenario.task
    return CatalogueEntry(
        id=file.id,
        suite=file.suite,
        parent=file.parent,
        task_hash=scenario.content_hash,
        title=task.title,
        story=task.story,
        category=task.category,
        seats=len(scenario.seats),
        rounds=task.rounds,
        map=scenario.map.title,
        private_fact=has_private_fact(scenario),
        events=bool(task.events),
        digest=_digest(file.path),
    )


def list_catalogue(suite: str | None = None) -> list[CatalogueEntry]:
    """The entries of a shipped suite, or of every shipped task."""
    return [_entry(id_) for id_ in task_ids(suite)]


def catalogue_text() -> bytes:
    """What catalogue.json should hold."""
    lines = [msgspec.json.encode(catalogue_entry(shipped_task(id_))) for id_ in task_ids()]
    return b"[\n" + b",\n".join(lines) + b"\n]\n"


@cache
def _entry(id_: str) -> CatalogueEntry:
    entry = _stored().get(id_)
    is_current = entry and entry.digest == _digest(shipped_path(id_))
    return entry if entry and is_current else catalogue_entry(shipped_task(id_))


@cache
def _stored() -> dict[str, CatalogueEntry]:
    entries = msgspec.json.decode(PATH.read_bytes(), type=list[CatalogueEntry])
    return {entry.id: entry for entry in entries}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
