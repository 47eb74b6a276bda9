"""Lists, describes and certifies tasks. Each result is plain data, ready to be written as JSON."""

import inspect
from pathlib import Path
from typing import Any

import msgspec

from engine.errors import RunError
from engine.families import FAMILIES, Family, instance
from engine.world.briefing import briefings
from engine.world.briefing_text import WORLD_RULES, public_text, seat_text, task_text
from engine.world.game import Game
from tasks.catalogue import CatalogueEntry, catalogue_entry, list_catalogue
from tasks.certificate import certify, current_certificate, describe_certificate
from tasks.ladder_certificate import certify_instance, describe_instance_certificate
from tasks.loading import (
    LADDER_SUITE,
    TaskFile,
    find_suite,
    shipped_path,
    shipped_task,
    suite_names,
)
from tasks.runs import SEEDS

TASK_LIST_KEYS = ("id", "suite", "category", "seats", "rounds", "title")
_START_KEYS = ("x", "y", "hp", "skills", "bag", "gear", "clues")


def task_list(suite: str | None) -> list[dict[str, Any]]:
    """List the tasks of a shipped suite or a folder. With None, list every shipped task."""
    if suite == LADDER_SUITE:
        return [_level_listing(one, level) for one in FAMILIES.values() for level in one.levels]
    if suite is None or suite in suite_names():
        return [_listing(one, shipped_path(one.id).resolve()) for one in list_catalogue(suite)]
    return [_listing(catalogue_entry(file), file.path) for file in find_suite(suite)]


def family_list() -> list[tuple[str, str, str]]:
    """Each family of the ladder: how its tasks are named, its levels, and what it tests."""
    return [
        (f"{one.name}@LEVEL", f"{one.min_level} to {one.max_level} {one.level_is}", one.summary)
        for one in FAMILIES.values()
    ]


def suite_tasks(suite: str) -> list[TaskFile]:
    """Load a suite. The ladder's has each family at the levels that the shipped sweep plays."""
    if suite == LADDER_SUITE:
        return [shipped_task(row["id"]) for row in task_list(suite)]
    return find_suite(suite)


def task_details(file: TaskFile, seed: int) -> dict[str, Any]:
    """Return a task's public briefing, and what each seat starts with under this seed."""
    # Without its verifier: reading a task runs none of its author's code.
    game = Game(instance(file.scenario, seed), seed)
    by_seat, state = briefings(game, "sequential"), game.world.snapshot()
    guide = next(iter(by_seat.values())).guide
    is_stationary = game.house.is_stationary
    starts = {
        seat: {"role": briefing.role, "brief": briefing.brief}
        | {name: state[seat][name] for name in _START_KEYS}
        | ({"own": briefing.own, "text": seat_text(briefing)} if is_stationary else {})
        for seat, briefing in by_seat.items()
    }
    briefing = public_text(guide) if guide.channel else f"{WORLD_RULES}\n\n{task_text(guide)}"
    more = {"rounds": game.budget, "seed": seed, "briefing": briefing, "starts": starts}
    return _listing(catalogue_entry(file), file.path) | more


def check_task(task: TaskFile, *, again: bool) -> dict[str, Any]:
    """Certify a task. A shipped task's current certificate is reused, unless `again` is set."""
    if task.scenario.task.ladder:
        return _check_instances(task)
    certificate = (task.suite and not again and current_certificate(task)) or certify(task)
    return {
        "id": task.id,
        "certified": certificate.certified,
        "status": certificate.status,
        "findings": describe_certificate(certificate),
        **msgspec.to_builtins(certificate),
    }


def _check_instances(task: TaskFile) -> dict[str, Any]:
    instances, findings, problems = [], [], []
    for seed in SEEDS:
        try:
            instances.append(certificate := certify_instance(task, seed))
        except RunError as error:
            problems.append(f"Seed {seed}. {error}")
        else:
            findings += [f"Seed {seed}. {s}" for s in describe_instance_certificate(certificate)]
    return {
        "id": task.id,
        "certified": not problems,
        "status": "not proven" if problems else "certified",
        "findings": findings,
        "problems": problems,
        "advice": [],
        "instances": msgspec.to_builtins(instances),
    }


def _level_listing(family: Family, level: int) -> dict[str, Any]:
    """A row for a ladder task. It generates no instance, so its seats and rounds are unknown."""
    return dict.fromkeys(TASK_LIST_KEYS) | {
        "id": f"{family.name}@{level}",
        "suite": LADDER_SUITE,
        "category": "coordination",
        "title": f"{family.title}, level {level}",
        "path": inspect.getfile(type(family)),
    }


def _listing(entry: CatalogueEntry, path: Path) -> dict[str, Any]:
    return {key: getattr(entry, key) for key in TASK_LIST_KEYS} | {"path": str(path)}
