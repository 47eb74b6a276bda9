"""Writes a folder of variants for `tasks augment`, each as soon as it is certified."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from app.analysis.judges import is_one_model, judge_of
from app.cli.console import terminal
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
from engine.agents.providers.settings import ModelSettings
from engine.errors import InputError, RunError
from engine.teams.parsing import parse_team
from engine.text import counted
from tasks.loading import TaskFile, load_task
from tasks.variants.builder import CertifiedVariant, VariantRejected, variant_id
from tasks.variants.proposed import PROPOSAL_ATTEMPTS, VariantProposer, request_size
from tasks.variants.seeded import seeded_variant

Row = dict[str, Any]
Keep = Callable[[TaskFile, CertifiedVariant | VariantRejected], None]


class _Writer(NamedTuple):
    """The model that proposes the changes."""

    label: str
    settings: ModelSettings


def _writer(model: str, api_base: str | None) -> _Writer:
    if not is_one_model(team := parse_team(model, api_base)):
        raise InputError(
            f"--model: `{team.label}` is no model. Give one such as openai/gpt-5-mini."
        )
    return _Writer(team.label, judge_of(team).settings)


def estimate_variants(
    tasks: list[TaskFile], seed: int, folder: Path, model: str | None, api_base: str | None
) -> CostEstimate:
    """For those that are missing, if half of the proposals are returned."""
    writer = _writer(model, api_base) if model else None
    paths = _paths(tasks, seed, folder, writer)
    return estimate_cost(
        PlannedCalls(
            writer.settings,
            2,
            request_size(task),
            fewest=1,
            most=PROPOSAL_ATTEMPTS,
            earlier_replies=1,
        )
        for task in tasks
        if writer and not paths[task.id].exists()
    )


def augment_tasks(
    tasks: list[TaskFile],
    seed: int,
    folder: Path,
    model: str | None,
    api_base: str | None,
    max_cost: float | None = None,
) -> list[Row]:
    """With no model, the changes are drawn by the seed."""
    check_cap(max_cost)
    writer = _writer(model, api_base) if model else None
    paths = _paths(tasks, seed, folder, writer)
    problems: dict[str, str] = {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None

    def keep(task: TaskFile, found: CertifiedVariant | VariantRejected) -> None:
        if isinstance(found, VariantRejected):
            problems[task.id] = str(found)
        else:
            # Whole or not at all, since a file that exists is taken to be done.
            save_file(paths[task.id], [found.text.encode()])
        terminal.tell(f"{task.id}: {problems.get(task.id) or paths[task.id]}")

    missing = [task for task in tasks if not paths[task.id].exists()]
    if writer:
        proposer = VariantProposer(ModelClient(writer.settings), writer.label)
        with Store.open() as store:
            asyncio.run(_propose(proposer, Meter(store, Cap(max_cost)), missing, seed, keep))
    else:
        with ProcessPoolExecutor() as pool:
            for task, found in zip(missing, pool.map(partial(_seeded, seed), missing), strict=True):
                keep(task, found)
    return [_row(task, paths[task.id], problems.get(task.id)) for task in tasks]


def _seeded(seed: int, task: TaskFile) -> CertifiedVariant | VariantRejected:
    try:
        return seeded_variant(task, seed)
    except VariantRejected as returned:
        return returned


def _paths(
    tasks: list[TaskFile], seed: int, folder: Path, writer: _Writer | None
) -> dict[str, Path]:
    return {t.id: folder / f"{variant_id(t, seed, by_model=bool(writer))}.yaml" for t in tasks}


async def _propose(
    proposer: VariantProposer, meter: Meter, tasks: list[TaskFile], seed: int, keep: Keep
) -> None:
    try:
        async with meter:
            for task in tasks:
                try:
                    keep(task, await proposer.variant(task, seed))
                except VariantRejected as returned:
                    keep(task, returned)
    except (ModelError, CapReached) as error:
        raise RunError(f"{error} The same command goes on from here.") from None
    finally:
        terminal.tell(f"{counted(meter.calls, 'model call')}; cost {dollars(meter.cost)}.")


def _row(task: TaskFile, path: Path, problem: str | None) -> Row:
    variant = None if problem else load_task(path).scenario.task.variant
    return {
        "parent": task.id,
        "path": None if problem else str(path),
        "changes": variant.changes if variant else [],
        "problem": problem,
    }
