"""Writes a folder of variants for `tasks augment`, each as soon as it is certified."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from app.analysis.judges import is_one_model, judge_of
from app.cli import terminal
from app.exchange.saving import save
from engine.agents.model.client import Client
from engine.agents.model.faults import ModelError
from engine.agents.teams import parse_team
from engine.errors import InputError, RunError
from tasks.loading import TaskFile, load_task
from tasks.variants.proposed import Proposer
from tasks.variants.seeded import seeded_variant
from tasks.variants.trial import Returned, Variant, variant_id

Row = dict[str, Any]
Keep = Callable[[TaskFile, Variant | Returned], None]


def augment_tasks(
    tasks: list[TaskFile], seed: int, folder: Path, model: str | None, api_base: str | None
) -> list[Row]:
    proposer = _proposer(model, api_base) if model else None
    paths = {t.id: folder / f"{variant_id(t, seed, by_model=bool(model))}.yaml" for t in tasks}
    problems: dict[str, str] = {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None

    def keep(task: TaskFile, found: Variant | Returned) -> None:
        if isinstance(found, Returned):
            problems[task.id] = str(found)
        else:
            # Whole or not at all, since a file that exists is taken to be done.
            save(paths[task.id], [found.text.encode()])
        terminal.tell(f"{task.id}: {problems.get(task.id) or paths[task.id]}")

    missing = [task for task in tasks if not paths[task.id].exists()]
    if proposer:
        asyncio.run(_propose(proposer, missing, seed, keep))
    else:
        with ProcessPoolExecutor() as pool:
            for task, found in zip(missing, pool.map(partial(_seeded, seed), missing), strict=True):
                keep(task, found)
    return [_row(task, paths[task.id], problems.get(task.id)) for task in tasks]


def _seeded(seed: int, task: TaskFile) -> Variant | Returned:
    try:
        return seeded_variant(task, seed)
    except Returned as returned:
        return returned


def _proposer(model: str, api_base: str | None) -> Proposer:
    if not is_one_model(team := parse_team(model, api_base)):
        raise InputError(
            f"--model: `{team.label}` is no model. Give one such as openai/gpt-5-mini."
        )
    return Proposer(Client(judge_of(team).settings), team.label)


async def _propose(proposer: Proposer, tasks: list[TaskFile], seed: int, keep: Keep) -> None:
    try:
        for task in tasks:
            try:
                keep(task, await proposer.variant(task, seed))
            except Returned as returned:
                keep(task, returned)
    except ModelError as error:
        raise RunError(f"{error} The same command goes on from here.") from None
    finally:
        costs = [usage.cost for usage in proposer.usage if usage.cost is not None]
        cost = f"${sum(costs):.4f}" if len(costs) == len(proposer.usage) else "unknown"
        terminal.tell(f"{len(proposer.usage)} model calls; cost {cost}.")


def _row(task: TaskFile, path: Path, problem: str | None) -> Row:
    variant = None if problem else load_task(path).scenario.task.variant
    return {
        "parent": task.id,
        "path": None if problem else str(path),
        "changes": variant.changes if variant else [],
        "problem": problem,
    }
