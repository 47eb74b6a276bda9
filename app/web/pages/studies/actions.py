"""The routes that the forms on a study's page post to. An error is shown beside its form."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response, UploadFile

from annotation.labelfiles import MAX_BYTES, NamedColumns, parse_labels
from annotation.study import GivenBy
from app import studies
from app.studies import LinkBase, Study
from app.web.dependencies import BaseUrlDep, LauncherDep, StoreDep, StudyDep
from app.web.errors import MAX_BODY
from app.web.rendering import redirect, render
from engine.errors import InputError

Field = Annotated[str, Form()]

router = APIRouter(prefix="/studies/{name}")


@router.post("/invite")
def invite_from_form(
    base: BaseUrlDep,
    store: StoreDep,
    study: StudyDep,
    names: Field = "",
    given_by: Field = "person",
    in_place_of: Field = "",
) -> Response:
    def invite() -> dict[str, Any]:
        if not (raters := _lines(names)):
            raise InputError("Type a name for each rater, one on each line.")
        leaving = in_place_of.strip()
        invited = studies.invite_all(store, study, raters, given_by, in_place_of=leaving)
        links = [LinkBase.of(base).invitation(*each) for each in invited]
        return {"invited": links} | ({"revoked": leaving} if leaving else {})

    return _respond(study, invite)


@router.post("/replace")
def replace_link_from_form(
    base: BaseUrlDep, store: StoreDep, study: StudyDep, rater: Field
) -> Response:
    def replace() -> dict[str, Any]:
        [invited] = studies.invite_all(store, study, [rater], replace=True)
        return {"invited": [LinkBase.of(base).invitation(*invited)]}

    return _respond(study, replace)


@router.post("/revoke")
def revoke_from_form(store: StoreDep, study: StudyDep, rater: Field) -> Response:
    return _respond(study, lambda: {"revoked": studies.revoke(store, study, rater).name})


@router.post("/exclude")
def exclude_from_form(store: StoreDep, study: StudyDep, rater: Field) -> Response:
    return _respond(
        study, lambda: {"excluded": studies.revoke(store, study, rater, exclude=True).name}
    )


@router.post("/import", max_body_size=MAX_BYTES + MAX_BODY)
def import_from_form(
    store: StoreDep,
    study: StudyDep,
    file: UploadFile | None = None,
    given_by: Field = "",
    item: Field = "",
    rater: Field = "",
    label: Field = "",
    replace: Field = "",
) -> Response:
    def import_file() -> dict[str, Any]:
        if file is None or not file.filename:
            raise InputError("Choose a CSV, xlsx or JSON Lines file.")
        named = NamedColumns(item.strip() or None, _lines(rater), _lines(label), study.answers)
        labels = parse_labels(file.file.read(), name := file.filename[:200], named)
        done = studies.import_labels(
            store, study, labels, given_by or None, name, replace=replace == "yes"
        )
        return {"imported": done}

    return _respond(study, import_file)


@router.post("/estimate")
def estimate_from_form(
    store: StoreDep, launcher: LauncherDep, study: StudyDep, judge: Field = ""
) -> Response:
    """It is asked while the name is typed, so one that names no judge yet gets a mere hint."""
    try:
        named = launcher.jobs.judge(judge.strip())
        said: dict[str, Any] = {"estimate": studies.StudyJudging(store, study, named).estimate()}
    except InputError as error:
        said = {"hint": str(error)} if judge.strip() else {}
    return render("studies/answer.html", name=study.name, **said)


@router.post("/judge")
async def judge_from_form(
    store: StoreDep,
    launcher: LauncherDep,
    study: StudyDep,
    judge: Field = "",
    max_cost: Annotated[float | None, Form()] = None,
) -> Response:
    try:
        named = launcher.jobs.judge(judge.strip())
        judging = await asyncio.to_thread(
            studies.StudyJudging, store, study, named, max_cost=max_cost
        )
        await launcher.jobs.start_on_study(judging)
    except InputError as error:
        return _error_response(study, error)
    return _respond(study, dict)


@router.post("/stop")
def stop_judge_from_form(
    store: StoreDep, study: StudyDep, judge: str = "", guideline: str = ""
) -> Response:
    studies.stop_judges(store, study, judge, guideline)
    return _respond(study, dict)


@router.post("/remove-judge")
def remove_judge_from_form(
    store: StoreDep, study: StudyDep, judge: str, guideline: str, removed: bool
) -> Response:
    remove = partial(studies.remove_judge, store, study, judge, guideline, removed=removed)
    return _respond(study, lambda: {"judges": remove()})


@router.post("/open")
def open_held_out_from_form(
    request: Request,
    store: StoreDep,
    study: StudyDep,
    confirmed: Field = "",
    given_by: Annotated[GivenBy, Form()] = "person",
) -> Response:
    if confirmed != "yes":
        raise InputError("Opening cannot be undone. Confirm it under Held out on the study's page.")
    studies.open_held_out(store, study)
    return redirect(request, f"/studies/{study.name}?given_by={given_by}&part=held-out")


def _lines(text: str) -> tuple[str, ...]:
    """Split a field into names, one on each line, since a name can hold a comma."""
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def _respond(study: Study, act: Callable[[], dict[str, Any]]) -> Response:
    try:
        response = render("studies/answer.html", name=study.name, **act())
    except InputError as error:
        return _error_response(study, error)
    # It may hold a rater's link, which is shown once.
    response.headers.update({"cache-control": "no-store", "hx-trigger": "studyacted"})
    return response


def _error_response(study: Study, error: InputError) -> Response:
    return render("studies/answer.html", 422, name=study.name, fault=str(error))
