"""What an episode can be started with: tasks, teams and conditions."""

from typing import Any, Self

from fastapi import APIRouter
from pydantic import BaseModel

from app.web.api.needs import TheLauncher
from engine.conditions import CONDITIONS
from engine.world.goals import describe_constraints
from tasks.loading import TaskFile

router = APIRouter(tags=["tasks"])


class TaskSummary(BaseModel):
    id: str
    suite: str | None
    title: str
    category: str
    seats: int
    rounds: int

    @classmethod
    def of(cls, file: TaskFile, **more: Any) -> Self:
        task = file.scenario.task
        return cls(
            id=file.id,
            suite=file.suite,
            title=task.title,
            category=task.category,
            seats=len(file.scenario.seats),
            rounds=task.rounds,
            **more,
        )


class TaskDetail(TaskSummary):
    story: str
    map: str
    roles: dict[str, str]
    goal: list[str]
    constraints: list[str]


class Choices(BaseModel):
    teams: list[str]
    conditions: dict[str, str]


@router.get("/tasks")
def list_tasks(launcher: TheLauncher) -> list[TaskSummary]:
    return [TaskSummary.of(file) for file in launcher.tasks()]


@router.get("/tasks/{task}")
def get_task(launcher: TheLauncher, task: str) -> TaskDetail:
    file = launcher.task(task)
    scenario = file.scenario
    return TaskDetail.of(
        file,
        story=scenario.task.story,
        map=scenario.map.title,
        roles=scenario.roles,
        goal=[checkpoint.describe() for checkpoint in scenario.task.goal],
        constraints=describe_constraints(scenario),
    )


@router.get("/choices")
def get_choices(launcher: TheLauncher) -> Choices:
    """The named teams and the conditions. A team can also be any model's name."""
    return Choices(teams=launcher.teams, conditions=CONDITIONS)
