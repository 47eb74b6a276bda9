"""Lists, describes and certifies tasks. Each result is plain data, ready to be written as JSON."""

from pathlib import Path
from typing import Any

import msgspec

from engine.world.briefing import briefings
from engine.world.briefing_text import WORLD_RULES, task_text
from engine.world.game import Game
from tasks.catalogue import CatalogueEntry, catalogue_entry, list_catalogue
from tasks.certificate import certify, current_certificate, describe_certificate
from tasks.loading import TaskFile, find_suite, shipped_path, suite_names

TASK_LIST_KEYS = ("id", "suite", "category", "seats", "rounds", "title")
_START_KEYS = ("x", "y", "hp", "skills", "bag", "gear", "clues")


def task_list(suite: str | None) -> list[dict[str, Any]]:
    """List the tasks of a shipped suite or a folder. With None, list every shipped task."""
    if suite is None or suite in suite_names():
        return [_listing(one, shipped_path(one.id).resolve()) for one in list_catalogue(suite)]
    return [_listing(catalogue_entry(file), file.path) for file in find_suite(suite)]


def task_details(file: TaskFile, seed: int) -> dict[str, Any]:
    """Return a task's public briefing, and what each seat starts with under this seed."""
    # Without its verifier: reading a task runs none of its author's code.
    game = Game(file.scenario, seed)
    by_seat, state = briefings(game, "sequential"), game.world.snapshot()
    guide = next(iter(by_seat.values())).guide
    starts = {
        seat: {"role": briefing.role, "brief": briefing.brief}
        | {name: state[seat][name] for name in _START_KEYS}
        for seat, briefing in by_seat.items()
    }
    briefing = f"{WORLD_RULES}\n\n{task_text(guide)}"
    more = {"seed": seed, "briefing": briefing, "starts": starts}
    return _listing(catalogue_entry(file), file.path) | more


def check_task(task: TaskFile, *, again: bool) -> dict[str, Any]:
    """Certify a task. A shipped task's current certificate is reused, unless `again` is set."""
    certificate = (task.suite and not again and current_certificate(task)) or certify(task)
    return {
        "id": task.id,
        "certified": certificate.certified,
        "status": certificate.status,
        "findings": describe_certificate(certificate),
        **msgspec.to_builtins(certificate),
    }


def _listing(entry: CatalogueEntry, path: Path) -> dict[str, Any]:
    return {key: getattr(entry, key) for key in TASK_LIST_KEYS} | {"path": str(path)}
