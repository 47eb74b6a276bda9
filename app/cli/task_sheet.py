"""A task as `tasks list` and `tasks show` give it."""

from typing import Any

from engine.world.briefing import briefings
from engine.world.game import Game
from engine.world.handbook import WORLD_RULES, task_text
from engine.world.names import levels, listed
from tasks.loading import TaskFile

_START = ("x", "y", "hp", "skills", "bag", "gear", "clues")


def listing(file: TaskFile) -> dict[str, Any]:
    task = file.scenario.task
    return {
        "id": file.id,
        "suite": file.suite,
        "category": task.category,
        "seats": len(file.scenario.seats),
        "rounds": task.rounds,
        "title": task.title,
        "path": str(file.path),
    }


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
    return listing(file) | {"seed": seed, "briefing": briefing, "starts": starts}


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
            "Skills": levels(start["skills"]),
            "Bag": listed(start["bag"]),
            "Gear": ", ".join(start["gear"].values()),
            "Knows": " ".join(start["clues"]),
            "Brief": start["brief"],
        }
        role = "" if start["role"] == seat else f" ({start['role']})"
        lines.append(f"\n{seat}{role}, at ({start['x']}, {start['y']}) with {start['hp']} health")
        lines += [f"  {name}: {text}" for name, text in parts.items() if text]
    return "\n".join(lines)
