"""What an episode can be started with: tasks, teams and conditions."""

from typing import Any, Self

import msgspec
from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.web.dependencies import LauncherDep
from engine.conditions import CONDITIONS
from engine.families import FAMILIES
from engine.world.goals import describe_constraints
from tasks.catalogue import CatalogueEntry, catalogue_entry
from tasks.certificate import (
    Certificate,
    certificate_for,
    current_certificate,
    describe_certificate,
)
from tasks.ladder_certificate import certify_instance, describe_instance_certificate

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


class FamilyInfo(BaseModel):
    """A family of the ladder. Its name and a level, as in `shares@24`, are a task's id."""

    summary: str
    level_is: str = Field(description="What the level counts.")
    min_level: int
    max_level: int
    levels: list[int] = Field(
        description="Those that the shipped sweep plays. A request can name none above them."
    )


class Choices(BaseModel):
    """The named teams, each condition with its description, and the ladder's families."""

    teams: list[str]
    conditions: dict[str, str]
    families: dict[str, FamilyInfo]


@router.get("/tasks")
def list_tasks(launcher: LauncherDep) -> list[TaskSummary]:
    """List the owner's own tasks and the shipped ones."""
    return [
        TaskSummary.of(entry, certificate_for(entry.id, entry.task_hash))
        for entry in launcher.catalogue()
    ]


@router.get("/tasks/{task}")
def get_task(launcher: LauncherDep, task: str) -> TaskDetail:
    """Return a task's story, roles, goal and certificate.

    For a task of the ladder, such as `shares@24`, they are those of seed 0.
    """
    file = launcher.task(task)
    scenario, certificate = file.scenario, current_certificate(file)
    detail = TaskDetail.of(
        catalogue_entry(file),
        certificate,
        story=scenario.task.story,
        map=scenario.map.title,
        roles=scenario.roles,
        goal=[checkpoint.describe() for checkpoint in scenario.task.goal],
        constraints=describe_constraints(scenario),
        certificate=_certificate_json(certificate) if certificate else None,
    )
    if scenario.task.ladder:
        own = certify_instance(file, 0)
        described = {"status": "certified", "findings": describe_instance_certificate(own)}
        detail.certified = True
        detail.certificate = described | {"instances": [msgspec.structs.asdict(own)]}
    return detail


def _certificate_json(certificate: Certificate) -> dict[str, Any]:
    described = {"status": certificate.status, "findings": describe_certificate(certificate)}
    return described | msgspec.structs.asdict(certificate)


@router.get("/choices")
def get_choices(launcher: LauncherDep) -> Choices:
    """List the named teams, conditions and families. A team can also be any model's name."""
    families = {n: FamilyInfo.model_validate(f, from_attributes=True) for n, f in FAMILIES.items()}
    return Choices(teams=launcher.teams, conditions=CONDITIONS, families=families)
