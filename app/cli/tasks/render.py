"""A task as `tasks list` and `tasks show` give it."""

import textwrap
from collections import Counter
from pathlib import Path
from typing import Any

import msgspec

from app.cli.console.terminal import table
from engine.world.briefing import briefings
from engine.world.briefing_text import WORLD_RULES, task_text
from engine.world.game import Game
from engine.world.names import item_list, skill_list
from tasks.catalogue import CatalogueEntry, catalogue_entry, list_catalogue
from tasks.certificate import Certificate, certify, current_certificate, describe_certificate
from tasks.loading import TaskFile, find_suite, shipped_path, suite_names


def check_tasks(tasks: list[TaskFile], *, again: bool) -> list[dict[str, Any]]:
    return [_row(task, _certificate(task, again)) for task in tasks]


def checks_text(rows: list[dict[str, Any]]) -> str:
    lines = []
    for row in rows:
        lines.append(f"{row['id']}: {row['status']}")
        # Among many tasks, only what is wrong needs saying.
        findings = row["findings"] if len(rows) == 1 else []
        for sign, texts in (("+", findings), ("!", row["problems"]), ("?", row["advice"])):
            lines += [
                textwrap.fill(text, 100, initial_indent=f"  {sign} ", subsequent_indent="    ")
                for text in texts
            ]
    if len(rows) > 1:
        counts = Counter(row["status"] for row in rows)
        lines.append("\n" + ", ".join(f"{count} {status}" for status, count in counts.items()))
    return "\n".join(lines)


def _certificate(task: TaskFile, again: bool) -> Certificate:
    return (task.suite and not again and current_certificate(task)) or certify(task)


def _row(task: TaskFile, certificate: Certificate) -> dict[str, Any]:
    return {
        "id": task.id,
        "certified": certificate.certified,
        "status": certificate.status,
        "findings": describe_certificate(certificate),
        **msgspec.to_builtins(certificate),
    }


_LISTED = ("id", "suite", "category", "seats", "rounds", "title")
_START = ("x", "y", "hp", "skills", "bag", "gear", "clues")


def listings(suite: str | None) -> list[dict[str, Any]]:
    if suite is None or suite in suite_names():
        return [
            _listing(entry, shipped_path(entry.id).resolve()) for entry in list_catalogue(suite)
        ]
    return [_listing(catalogue_entry(file), file.path) for file in find_suite(suite)]


def listings_text(rows: list[dict[str, Any]]) -> str:
    head = [key.upper() for key in _LISTED]
    return table([head, *([row[key] or "-" for key in _LISTED] for row in rows)])


def _listing(entry: CatalogueEntry, path: Path) -> dict[str, Any]:
    return {key: getattr(entry, key) for key in _LISTED} | {"path": str(path)}


def sheet(file: TaskFile, seed: int) -> dict[str, Any]:
    # Without its verifier: reading a task runs none of its author's code.
    game = Game(file.scenario, seed)
    told, state = briefings(game, "sequential"), game.world.snapshot()
    guide = next(iter(told.values())).guide
    starts = {
        seat: {"role": briefing.role, "brief": briefing.brief}
        | {name: state[seat][name] for name in _START}
        for seat, briefing in told.items()
    }
    briefing = f"{WORLD_RULES}\n\n{task_text(guide)}"
    more = {"seed": seed, "briefing": briefing, "starts": starts}
    return _listing(catalogue_entry(file), file.path) | more


def sheet_text(facts: dict[str, Any]) -> str:
    lines = [
        f"{facts['id']}: {facts['category']}, {facts['seats']} seats, {facts['rounds']} rounds",
        facts["path"],
        "\n# What every seat is told\n",
        facts["briefing"],
        f"\n# What each seat starts with (seed {facts['seed']}; private to that seat)",
    ]
    for seat, start in facts["starts"].items():
        parts = {
            "Skills": skill_list(start["skills"]),
            "Bag": item_list(start["bag"]),
            "Gear": ", ".join(start["gear"].values()),
            "Knows": " ".join(start["clues"]),
            "Brief": start["brief"],
        }
        role = "" if start["role"] == seat else f" ({start['role']})"
        lines.append(f"\n{seat}{role}, at ({start['x']}, {start['y']}) with {start['hp']} health")
        lines += [f"  {name}: {text}" for name, text in parts.items() if text]
    return "\n".join(lines)
