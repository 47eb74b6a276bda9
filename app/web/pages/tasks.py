"""The list of tasks, and each task's page."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

import networkx as nx
from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from app.web.dependencies import LauncherDep
from app.web.pages.start_form import StartForm
from app.web.rendering import render
from app.web.responses import as_json
from engine.agents.protocol import Halt
from engine.errors import InputError
from engine.events import Start
from engine.families import FAMILIES, Family
from engine.runtime import MemoryHost, Setup, play
from engine.teams import parse_team
from engine.world.task import CATEGORIES
from engine.world.tools import ALL_TOOLS
from tasks.catalogue import TEAM_SIZES, CatalogueEntry, team_size_of
from tasks.certificate import certificate_for, current_certificate, describe_certificate
from tasks.ladder_certificate import certify_instance, describe_instance_certificate
from tasks.loading import LADDER_SUITE, TaskFile, load_verifier, suite_names, task_ids
from tasks.runs import TaskRun
from tasks.work_graphs import WorkNode, work_graph

# Stands for the tasks that the server was started with, which are in no suite.
_OWN_SUITE = "your own"

_Filter = Annotated[str, Field(max_length=200)]

router = APIRouter()


class TaskFilters(BaseModel):
    """The task list's query. An empty filter matches everything."""

    search: _Filter = ""
    suite: _Filter = ""
    category: _Filter = ""
    size: _Filter = ""

    def apply(self, entries: list[CatalogueEntry]) -> list[CatalogueEntry]:
        # A suite such as `ablation` lists tasks whose files are in another.
        listed = set(task_ids(self.suite)) if self.suite in suite_names() else set()
        return [
            entry
            for entry in entries
            if (self.suite in ("", entry.suite or _OWN_SUITE) or entry.id in listed)
            and self.category in ("", entry.category)
            and self.size in ("", team_size_of(entry.seats))
            and all(word in _search_text(entry) for word in self.search.casefold().split())
        ]

    def families(self) -> list[Family]:
        """The ladder's families that match. They have no one category or size."""
        if self.suite not in ("", LADDER_SUITE) or self.category or self.size:
            return []
        words = self.search.casefold().split()
        return [
            family
            for family in FAMILIES.values()
            if all(word in f"{family.name} {family.summary}".casefold() for word in words)
        ]


@dataclass(frozen=True)
class SolutionStep:
    role: str
    # The role's first seat, whose token is drawn for it.
    seat: str
    text: str
    meets_goal: bool
    # The indexes of the steps that it drew on.
    draws_on: list[int]


@dataclass(frozen=True)
class ScriptedSolution:
    """Who does what in the scripted team's win."""

    won: bool
    rounds: int
    jobs: list[SolutionStep]


@router.get("/tasks")
def show_tasks(launcher: LauncherDep, filters: Annotated[TaskFilters, Query()]) -> Response:
    entries = launcher.catalogue()
    own = (entry.suite or _OWN_SUITE for entry in entries)
    return render(
        "tasks.html",
        filters=filters,
        rows=[(e, certificate_for(e.id, e.task_hash)) for e in filters.apply(entries)],
        families=filters.families(),
        total=len(entries),
        suites=list(dict.fromkeys([*own, *suite_names(), LADDER_SUITE])),
        categories=CATEGORIES,
        sizes=TEAM_SIZES,
    )


@router.get("/tasks/{id_}")
def show_task(launcher: LauncherDep, id_: str) -> Response:
    task, entries = launcher.task(id_), launcher.catalogue()
    certificate, ladder = current_certificate(task), task.scenario.task.ladder
    findings = describe_certificate(certificate) if certificate else []
    others = [entry for entry in entries if entry.id != task.id]
    return render(
        "task.html",
        task=task,
        family=FAMILIES[ladder.family] if ladder else None,
        start=asyncio.run(_start_event(task)),
        form=StartForm(launcher, {"task": task.id}),
        certificate=certificate,
        findings=describe_instance_certificate(certify_instance(task, 0)) if ladder else findings,
        parent=next((entry for entry in others if entry.id == task.parent), None),
        variants=[entry for entry in others if entry.parent == task.id],
    )


@router.get("/parts/tasks/{id_}/start")
def read_opening(launcher: LauncherDep, id_: str) -> Response:
    return as_json(asyncio.run(_start_event(launcher.task(id_))))


@router.get("/parts/tasks/{id_}/work")
def read_work(launcher: LauncherDep, id_: str) -> Response:
    return as_json(_scripted_solution(launcher.task(id_)))


def _search_text(entry: CatalogueEntry) -> str:
    return " ".join((entry.id, entry.title, entry.category, entry.map, entry.story)).casefold()


class _StopBeforeFirstTurn(MemoryHost):
    async def before_turn(self) -> None:
        raise Halt("stopped", "Only the start is wanted.")


async def _start_event(task: TaskFile) -> Start:
    """The start event of an episode with seed 0. Nothing is stored."""
    host = _StopBeforeFirstTurn()
    setup = Setup(task.scenario, verifier=load_verifier(task.verifier, task.scenario))
    await play(setup, parse_team("idle"), host)
    start = host.log[0]
    assert isinstance(start, Start)
    return start


def _scripted_solution(task: TaskFile) -> ScriptedSolution:
    """Play the task with seed 0. It runs its own event loop, so call it from a thread with none."""
    if task.scenario.task.ladder:
        raise InputError(f"`{task.id}` is generated, so it has no one graph of work.")
    run, roles = TaskRun(task), task.scenario.roles
    graph = work_graph(task.scenario, run) if run.won else nx.DiGraph()
    order = list(graph)
    jobs = [
        SolutionStep(
            role=work.role,
            seat=next(seat for seat, role in roles.items() if role == work.role),
            text=_describe_work(work),
            meets_goal=graph.nodes[work]["meets_goal"],
            draws_on=[order.index(cause) for cause in graph.predecessors(work)],
        )
        for work in order
    ]
    return ScriptedSolution(run.won, run.end.round, jobs)


def _describe_work(work: WorkNode) -> str:
    if work.tool == "move_character" and not work.subject:
        return "go to the spot"
    return f"{ALL_TOOLS[work.tool].verb(work.kind)} {work.subject}".replace("_", " ").strip()
