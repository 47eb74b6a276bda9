"""What an episode can be started with: tasks, teams and conditions."""

from typing import Any, Self

import msgspec
from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.web.dependencies import LauncherDep
from engine.conditions import CONDITIONS
from engine.world.goals import describe_constraints
from tasks.catalogue import CatalogueEntry, catalogue_entry
from tasks.certificate import (
    Certificate,
    certificate_for,
    current_certificate,
    describe_certificate,
)

router = APIRouter(tags=["tasks"])


class TaskSummary(BaseModel):
    """A task, as the list of tasks gives it."""

    id: str
    suite: str | None
    title: str
    category: str
    seats: int
    rounds: int
    parent: str = Field(description="The task that this is a variant of, or else its own id.")
    certified: bool | None = Field(description="Null if it has no current certificate.")

    @classmethod
    def of(cls, entry: CatalogueEntry, certificate: Certificate | None, /, **more: Any) -> Self:
        return cls(
            id=entry.id,
            suite=entry.suite,
            title=entry.title,
            category=entry.category,
            seats=entry.seats,
            rounds=entry.rounds,
            parent=entry.parent,
            certified=certificate.certified if certificate else None,
            **more,
        )


class TaskDetail(TaskSummary):
    """A task, with its story, roles, goal and certificate."""

    story: str
    map: str
    roles: dict[str, str]
    goal: list[str]
    constraints: list[str]
    certificate: dict[str, Any] | None = Field(description="As `tasks check --json` gives it.")


class Choices(BaseModel):
    """The named teams, and each condition with its description."""

    teams: list[str]
    conditions: dict[str, str]


@router.get("/tasks")
def list_tasks(launcher: LauncherDep) -> list[TaskSummary]:
    """List the owner's own tasks and the shipped ones."""
    return [
        TaskSummary.of(entry, certificate_for(entry.id, entry.task_hash))
        for entry in launcher.catalogue()
    ]


@router.get("/tasks/{task}")
def get_task(launcher: LauncherDep, task: str) -> TaskDetail:
    """Return a task's story, roles, goal and certificate."""
    file = launcher.task(task)
    scenario, certificate = file.scenario, current_certificate(file)
    return TaskDetail.of(
        catalogue_entry(file),
        certificate,
        story=scenario.task.story,
        map=scenario.map.title,
        roles=scenario.roles,
        goal=[checkpoint.describe() for checkpoint in scenario.task.goal],
        constraints=describe_constraints(scenario),
        certificate=_certificate_json(certificate) if certificate else None,
    )


def _certificate_json(certificate: Certificate) -> dict[str, Any]:
    described = {"status": certificate.status, "findings": describe_certificate(certificate)}
    return described | msgspec.structs.asdict(certificate)


@router.get("/choices")
def get_choices(launcher: LauncherDep) -> Choices:
    """List the named teams and the conditions. A team can also be any model's name."""
    return Choices(teams=launcher.teams, conditions=CONDITIONS)
