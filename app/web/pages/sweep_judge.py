"""The form on a sweep's page that has a judge trace its wins and review its chat."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from app.web.background import SweepJudgeRequest
from app.web.dependencies import LauncherDep
from app.web.pages.sweep_form import CapFields, validated
from app.web.rendering import render
from engine.errors import InputError

router = APIRouter(prefix="/sweeps/{name}/judge")


class JudgeForm(CapFields):
    judge: str = ""

    def request(self) -> SweepJudgeRequest:
        return validated(SweepJudgeRequest, {"judge": self.judge} | self.cap)


@router.post("/estimate")
def estimate_sweep_judge_from_form(
    launcher: LauncherDep, name: str, form: Annotated[JudgeForm, Form()]
) -> Response:
    try:
        estimate = launcher.jobs.estimate_on_sweep(name, form.request())
    except InputError as error:
        return render("sweeps/refusal.html", 422, problem=error)
    return render("sweeps/judge_said.html", estimate=estimate)


@router.post("")
async def judge_sweep_from_form(
    launcher: LauncherDep, name: str, form: Annotated[JudgeForm, Form()]
) -> Response:
    try:
        job = await launcher.jobs.start_on_sweep(name, form.request())
    except InputError as error:
        return render("sweeps/refusal.html", 422, problem=error)
    return render("sweeps/judge_said.html", job=job)
