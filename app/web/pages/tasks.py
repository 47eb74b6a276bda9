"""The list of tasks, and each task's page."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.web.dependencies import LauncherDep
from app.web.pages.opening import opening_of
from app.web.pages.start_form import StartForm
from app.web.pages.task_list import TaskFilters, suites_of
from app.web.pages.task_work import scripted_way
from app.web.rendering import render
from engine.events import encode
from engine.world.task import CATEGORIES
from tasks.catalogue import TEAM_SIZES
from tasks.certificate import certificate_for, current_certificate, describe_certificate

router = APIRouter()


@router.get("/tasks")
def show_tasks(launcher: LauncherDep, filters: Annotated[TaskFilters, Query()]) -> Response:
    entries = launcher.catalogue()
    return render(
        "tasks.html",
        filters=filters,
        rows=[
            (entry, certificate_for(entry.id, entry.task_hash)) for entry in filters.apply(entries)
        ],
        total=len(entries),
        suites=suites_of(entries),
        categories=CATEGORIES,
        sizes=TEAM_SIZES,
    )


@router.get("/tasks/{id_}")
def show_task(launcher: LauncherDep, id_: str) -> Response:
    task, entries = launcher.task(id_), launcher.catalogue()
    certificate = current_certificate(task)
    others = [entry for entry in entries if entry.id != task.id]
    return render(
        "task.html",
        task=task,
        start=asyncio.run(opening_of(task)),
        form=StartForm(launcher, {"task": task.id}),
        certificate=certificate,
        findings=describe_certificate(certificate) if certificate else [],
        parent=next((entry for entry in others if entry.id == task.parent), None),
        variants=[entry for entry in others if entry.parent == task.id],
    )


@router.get("/parts/tasks/{id_}/start")
async def read_opening(launcher: LauncherDep, id_: str) -> Response:
    return Response(encode(await opening_of(launcher.task(id_))), media_type="application/json")


@router.get("/parts/tasks/{id_}/work")
def read_work(launcher: LauncherDep, id_: str) -> Response:
    return Response(encode(scripted_way(launcher.task(id_))), media_type="application/json")
