"""The list of tasks, and each task's page."""

from fastapi import APIRouter, Response

from app.web.api.needs import TheLauncher
from app.web.pages.opening import opening_of
from app.web.pages.rendering import render
from app.web.pages.start_form import StartForm
from engine.events import encode

router = APIRouter()


@router.get("/tasks")
def show_tasks(launcher: TheLauncher) -> Response:
    return render("tasks.html", tasks=launcher.tasks())


@router.get("/tasks/{id_}")
async def show_task(launcher: TheLauncher, id_: str) -> Response:
    task = launcher.task(id_)
    form = StartForm(launcher, {"task": task.id})
    return render("task.html", task=task, start=await opening_of(task), form=form)


@router.get("/parts/tasks/{id_}/start")
async def read_opening(launcher: TheLauncher, id_: str) -> Response:
    return Response(encode(await opening_of(launcher.task(id_))), media_type="application/json")
