"""Writes a folder of task variants. Each is saved as soon as it is certified."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from app.analysis import Judge, is_one_model, judge_of
from app.files import save_file
from app.formatting import dollars
from app.spending import (
    Cap,
    CapReached,
    CostEstimate,
    Meter,
    PlannedCalls,
    check_cap,
    estimate_cost,
)
from app.store import Store
from engine.agents.providers.client import ModelClient
from engine.agents.providers.errors import ModelError
from engine.errors import InputError, RunError
from engine.teams import parse_team
from engine.text import counted
from tasks.loading import TaskFile, load_task
from tasks.variants import (
    MAX_GUESS_CHANCE,
    PROPOSAL_ATTEMPTS,
    CertifiedVariant,
    VariantProposer,
    VariantRejected,
    guess_chance,
    request_size,
    seeded_variant,
    variant_id,
)

_Save = Callable[[TaskFile, CertifiedVariant | VariantRejected], None]


def augment_tasks(
    tasks: list[TaskFile],
    seed: int,
    folder: Path,
    model: str | None,
    api_base: str | None,
    max_cost: float | None = None,
    on_progress: Callable[[str], None] = lambda _: None,
) -> list[dict[str, Any]]:
    """Write a variant of each task that has none in `folder` yet.

    `model` proposes the changes; without one, `seed` chooses them. `on_progress` gets a line of
    text for each task. Returns each task's `parent`, `path`, `changes` and `problem`.
    """
    check_cap(max_cost)
    writer = _find_model(model, api_base) if model else None
    paths = _paths(tasks, seed, folder, bool(writer))
    problems: dict[str, str] = {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None

    def save(task: TaskFile, found: CertifiedVariant | VariantRejected) -> None:
        if isinstance(found, VariantRejected):
            problems[task.id] = str(found)
        else:
            # Written atomically, because a file that exists counts as done.
            save_file(paths[task.id], [found.text.encode()])
        on_progress(f"{task.id}: {problems.get(task.id) or paths[task.id]}")

    missing = [task for task in tasks if not paths[task.id].exists()]
    for path in filter(Path.exists, paths.values()):
        if guess_chance(load_task(path).scenario) >= MAX_GUESS_CHANCE:
            on_progress(f"{path} is kept, but a password can be guessed. Delete it for a new one.")
    if writer:
        proposer = VariantProposer(ModelClient(writer.settings), writer.name)
        with Store.open() as store:
            meter = Meter(store, Cap(max_cost))
            asyncio.run(_propose(proposer, meter, missing, seed, save, on_progress))
    else:
        with ProcessPoolExecutor() as pool:
            for task, found in zip(missing, pool.map(partial(_seeded, seed), missing), strict=True):
                save(task, found)
    return [_row(task, paths[task.id], problems.get(task.id)) for task in tasks]


def estimate_variants(
    tasks: list[TaskFile], seed: int, folder: Path, model: str | None, api_base: str | None
) -> CostEstimate:
    """Estimate the cost of the missing variants, assuming that half of proposals are rejected."""
    if not model:
        return estimate_cost([])
    writer, paths = _find_model(model, api_base), _paths(tasks, seed, folder, by_model=True)
    missing = [task for task in tasks if not paths[task.id].exists()]
    return estimate_cost(
        PlannedCalls(writer.settings, 2, size, fewest=1, most=PROPOSAL_ATTEMPTS, earlier_replies=1)
        for size in map(request_size, missing)
    )


def _find_model(model: str, api_base: str | None) -> Judge:
    if not is_one_model(team := parse_team(model, api_base)):
        raise InputError(
            f"--model: `{team.label}` is no model. Give one such as openai/gpt-5-mini."
        )
    return judge_of(team)


def _paths(tasks: list[TaskFile], seed: int, folder: Path, by_model: bool) -> dict[str, Path]:
    if generated := next((task for task in tasks if task.scenario.task.ladder), None):
        raise InputError(
            f"`{generated.id}` is generated, so it has no variants. Each seed gives a new "
            "instance, and a higher level a harder one."
        )
    return {t.id: folder / f"{variant_id(t, seed, by_model=by_model)}.yaml" for t in tasks}


def _seeded(seed: int, task: TaskFile) -> CertifiedVariant | VariantRejected:
    try:
        return seeded_variant(task, seed)
    except VariantRejected as rejected:
        return rejected


async def _propose(
    proposer: VariantProposer,
    meter: Meter,
    tasks: list[TaskFile],
    seed: int,
    save: _Save,
    on_progress: Callable[[str], None],
) -> None:
    try:
        async with meter:
            for task in tasks:
                try:
                    save(task, await proposer.variant(task, seed))
                except VariantRejected as rejected:
                    save(task, rejected)
    except (ModelError, CapReached) as error:
        raise RunError(f"{error} The same command goes on from here.") from None
    finally:
        on_progress(f"{counted(meter.calls, 'model call')}; cost {dollars(meter.cost)}.")


def _row(task: TaskFile, path: Path, problem: str | None) -> dict[str, Any]:
    variant = None if problem else load_task(path).scenario.task.variant
    return {
        "parent": task.id,
        "path": None if problem else str(path),
        "changes": variant.changes if variant else [],
        "problem": problem,
    }
