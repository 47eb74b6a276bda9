"""The owner's pages of studies: the list, a study, and the items behind its figures."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.datastructures import FormData

from annotation.labelfiles import MAX_BYTES
from app.studies import LinkBase, list_studies, study_summary
from app.tidying import ItemFilter, details_of, list_items
from app.web.dependencies import BaseUrlDep, ItemFilterDep, LauncherDep, StoreDep, StudyDep
from app.web.pages.studies import actions
from app.web.pages.studies.form import StudyForm
from app.web.pages.studies.items import ItemFilters, ItemList
from app.web.pages.studies.progress import StudyProgressView
from app.web.pages.studies.report import ReportSelection, ReportView
from app.web.rendering import redirect, render

router = APIRouter()
router.include_router(actions.router)


@router.get("/studies")
def show_studies(store: StoreDep, among: ItemFilterDep, sweep: str = "") -> Response:
    return _list_page(StudyForm(store, FormData(status="succeeded", sweep=sweep)), among)


@router.post("/studies")
async def create_study_from_form(request: Request, store: StoreDep) -> Response:
    form = StudyForm(store, await request.form())
    if study := await asyncio.to_thread(form.submit):
        return redirect(request, f"/studies/{study.name}")
    return await asyncio.to_thread(_list_page, form, ItemFilter(), 422)


@router.post("/parts/study-pool")
async def count_study_pool(request: Request, store: StoreDep) -> Response:
    form = StudyForm(store, await request.form())
    return await asyncio.to_thread(render, "studies/matches.html", form=form)


@router.get("/studies/{name}")
def show_study(
    base: BaseUrlDep,
    store: StoreDep,
    launcher: LauncherDep,
    study: StudyDep,
    selection: Annotated[ReportSelection, Query()],
) -> Response:
    work = StudyProgressView.read(store, study)
    return render(
        "studies/study.html",
        study=work.summary,
        work=work,
        view=ReportView.read(store, study, work.summary, selection),
        details=details_of(store, "study", study.id),
        guideline=study.guideline,
        base=LinkBase.of(base),
        judges=launcher.jobs.judges,
        max_bytes=MAX_BYTES,
    )


@router.get("/parts/studies/{name}/report")
def show_study_report(
    store: StoreDep, study: StudyDep, selection: Annotated[ReportSelection, Query()]
) -> Response:
    summary = study_summary(store, study)
    view = ReportView.read(store, study, summary, selection)
    return render("studies/report.html", study=summary, view=view)


@router.get("/parts/studies/{name}/work")
def show_study_work(
    store: StoreDep, study: StudyDep, results: str = "", judging: str = ""
) -> Response:
    """Render the progress, unless `results` and `judging` say that the page's is current."""
    work = StudyProgressView.read(store, study)
    if (results, judging) == (work.results, work.judging):
        return Response(headers={"hx-reswap": "none"})
    response = render("studies/work.html", study=work.summary, work=work)
    if results != work.results:
        response.headers["hx-trigger"] = "studychanged"
    return response


@router.get("/studies/{name}/items")
def show_study_items(
    store: StoreDep, study: StudyDep, filters: Annotated[ItemFilters, Query()]
) -> Response:
    return render("studies/items.html", listing=ItemList.read(store, study, filters))


def _list_page(form: StudyForm, among: ItemFilter, status: int = 200) -> Response:
    items = list_items(form.store, "study", among)
    shown = (study for study in list_studies(form.store) if study.id in items.details)
    studies = [study_summary(form.store, study) for study in shown]
    return render("studies/list.html", status, studies=studies, items=items, form=form)
