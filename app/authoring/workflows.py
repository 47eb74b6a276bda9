"""Gets a workflow to save and edit: from a lead that plays no episode, or from a stored episode."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from app.episodes import EpisodeOutline, lead_calls
from app.spending import Cap, CostEstimate, Meter, check_cap, estimate_cost
from app.store import Store
from engine.errors import InputError
from engine.events import Event, WorkflowStart
from engine.fold import Tally
from engine.runtime import Setup
from engine.teams import TeamSpec, led_by_team, workflow_in, write_workflow
from engine.workflow.lead import LeadSpec
from engine.world.game import TurnOrder
from tasks.loading import TaskFile, find_task, load_verifier


def workflow_task(id_or_path: str) -> TaskFile:
    """Find a task, and refuse one that no workflow team can play."""
    task = find_task(id_or_path)
    if task.scenario.channel:
        raise InputError(
            f"A workflow team cannot play `{task.id}`: its lead and its workers' reports would get "
            "round the task's limits on chat."
        )
    return task


@dataclass(frozen=True)
class WorkflowRequest:
    """Asks a lead for one static workflow for a task."""

    setup: Setup
    lead: LeadSpec

    @classmethod
    def of(cls, task: TaskFile, lead: TeamSpec, order: TurnOrder, rounds: int | None) -> Self:
        """`order` and `rounds` are the turn order and round budget that the lead plans for."""
        verifier = load_verifier(task.verifier, task.scenario)
        setup = Setup(task.scenario, order=order, rounds=rounds, verifier=verifier)
        return cls(setup, led_by_team(lead, lead, "static").leader())


@dataclass(frozen=True)
class WrittenWorkflow:
    """A workflow as its author wrote it (`text`) and as data, with what writing it cost."""

    text: str
    workflow: dict[str, Any]
    spent: Tally

    def file_text(self, path: Path | None) -> str:
        """Return the text to save at `path`: JSON for a .json file, or else the author's text."""
        if path and path.suffix.lower() == ".json":
            return json.dumps(self.workflow, indent=2, ensure_ascii=False)
        return self.text.rstrip("\n")


def estimate_workflow(request: WorkflowRequest) -> CostEstimate:
    return estimate_cost(lead_calls(request.lead, EpisodeOutline.of(request.setup).guide))


async def request_workflow(
    store: Store, request: WorkflowRequest, max_cost: float | None = None
) -> WrittenWorkflow:
    """Have the lead write a workflow. Its spending is stored, but no episode is."""
    check_cap(max_cost)
    async with Meter(store, Cap(max_cost)):
        return _written(await write_workflow(request.setup, request.lead))


def stored_workflow(store: Store, episode: str, call: int | None = None) -> WrittenWorkflow:
    """Return a workflow from an episode. `call` counts from 1, and is needed if it has several."""
    return _written([workflow_in(store.log(episode), call)])


def _written(events: Sequence[Event]) -> WrittenWorkflow:
    last, spent = events[-1], Tally()
    assert isinstance(last, WorkflowStart)
    for event in events:
        spent.add(event)
    return WrittenWorkflow(last.text, last.workflow, spent)
