"""Formats tasks and their certificates for the terminal."""

import textwrap
from collections import Counter
from typing import Any

from app.authoring.task_info import TASK_LIST_KEYS, family_list
from app.cli.console.terminal import table
from engine.world.names import item_list, skill_list


def list_text(rows: list[dict[str, Any]], *, with_families: bool) -> str:
    head = [key.upper() for key in TASK_LIST_KEYS]
    text = table([head, *([row[key] or "-" for key in TASK_LIST_KEYS] for row in rows)])
    if not with_families:
        return text
    families = table([("FAMILY", "LEVELS", "TESTS"), *family_list()])
    return f"{text}\n\nThe ladder generates tasks such as shares@24, one a seed:\n{families}"


def details_text(facts: dict[str, Any]) -> str:
    lines = [
        f"{facts['id']}: {facts['category']}, {facts['seats']} seats, {facts['rounds']} rounds",
        facts["path"],
        "\n# What every seat is told\n",
        facts["briefing"],
        f"\n# What each seat starts with (seed {facts['seed']}; private to that seat)",
    ]
    for seat, start in facts["starts"].items():
        if "own" in start:
            lines.append(f"\n{start['text']}")
            lines += [f"Bag: {item_list(start['bag'])}"] if start["bag"] else []
            continue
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


def checks_text(rows: list[dict[str, Any]]) -> str:
    lines = []
    for row in rows:
        lines.append(f"{row['id']}: {row['status']}")
        # With several tasks, list only what is wrong.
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
