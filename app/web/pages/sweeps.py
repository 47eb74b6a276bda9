"""The pages of sweeps: the list, a sweep's report, and the episodes behind its figures."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.sweeps.reports.progress import progress_hash, progress_of
from app.sweeps.reports.render.table import escape_invisible
from app.web.dependencies import ReportOptionsDep, StoreDep
from app.web.pages.sweep_episodes import EpisodeList, PagedFilters
from app.web.pages.sweep_view import SweepView
from app.web.rendering import render

router = APIRouter()


@router.get("/sweeps")
def show_sweeps(store: StoreDep) -> Response:
    return render("sweeps/list.html", sweeps=store.sweeps())


@router.get("/sweeps/{name}")
def show_sweep(store: StoreDep, name: str, choice: ReportOptionsDep) -> Response:
    sweep = store.sweep(name)
    view = SweepView.read(store, sweep, choice)
    return render(
        "sweeps/sweep.html", view=view, progress=progress_of(sweep), visible=escape_invisible
    )


@router.get("/parts/sweeps/{name}/progress")
def show_sweep_progress(store: StoreDep, name: str) -> Response:
    return render("sweeps/progress.html", progress=progress_of(store.sweep(name)))


@router.get("/parts/sweeps/{name}/report")
def show_sweep_report(
    store: StoreDep, name: str, choice: ReportOptionsDep, seen: str = ""
) -> Response:
    """`seen` is the mark of what the page shows, which is left alone if it still holds."""
    sweep = store.sweep(name)
    if seen == progress_hash(sweep):
        return Response(headers={"hx-reswap": "none"})
    return render(
        "sweeps/report.html", view=SweepView.read(store, sweep, choice), visible=escape_invisible
    )


@router.get("/sweeps/{name}/episodes")
def show_sweep_episodes(
    store: StoreDep, name: str, filters: Annotated[PagedFilters, Query()]
) -> Response:
    sweep = store.sweep(name)
    return render("sweeps/episodes.html", name=sweep.name, listing=EpisodeList.read(sweep, filters))
