"""What lists of tasks show. Reading 200 task files takes seconds, so `make certify` stores it."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec

from tasks.facts import has_private_fact
from tasks.loading import TaskFile, shipped_path, shipped_task, task_ids

PATH = Path(__file__).with_name("catalogue.json")


class Entry(msgspec.Struct, frozen=True):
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


def entry_of(file: TaskFile) -> Entry:
    scenario, task = file.scenario, file.scenario.task
    return Entry(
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


def catalogue(suite: str | None = None) -> list[Entry]:
    """Of a shipped suite, or of every shipped task."""
    return [_entry(id_) for id_ in task_ids(suite)]


def catalogue_text() -> bytes:
    lines = [msgspec.json.encode(entry_of(shipped_task(id_))) for id_ in task_ids()]
    return b"[\n" + b",\n".join(lines) + b"\n]\n"


@cache
def _entry(id_: str) -> Entry:
    entry = _stored().get(id_)
    is_current = entry and entry.digest == _digest(shipped_path(id_))
    return entry if entry and is_current else entry_of(shipped_task(id_))


@cache
def _stored() -> dict[str, Entry]:
    return {entry.id: entry for entry in msgspec.json.decode(PATH.read_bytes(), type=list[Entry])}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
