"""The pages of sweeps: the list, a sweep's report, and the episodes behind its figures."""

from math import ceil
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Response

from app.experiments.reporting.progress import (
    Filters,
    facets_of,
    mark_of,
    matching,
    planned,
    progress_of,
)
from app.experiments.reporting.tables import visible
from app.web.api.needs import TheStore
from app.web.api.sweeps import TheChoice
from app.web.pages.rendering import render
from app.web.pages.sweep_view import SweepView

PAGE_SIZE = 50

router = APIRouter()


class _Paged(Filters):
    page: int = 1


@router.get("/sweeps")
def show_sweeps(store: TheStore) -> Response:
    return render("sweeps/list.html", sweeps=store.sweeps())


@router.get("/sweeps/{name}")
def show_sweep(store: TheStore, name: str, choice: TheChoice) -> Response:
    sweep = store.sweep(name)
    view = SweepView.read(store, sweep, choice)
    return render("sweeps/sweep.html", view=view, progress=progress_of(sweep), visible=visible)


@router.get("/parts/sweeps/{name}/progress")
def show_sweep_progress(store: TheStore, name: str) -> Response:
    return render("sweeps/progress.html", progress=progress_of(store.sweep(name)))


@router.get("/parts/sweeps/{name}/report")
def show_sweep_report(store: TheStore, name: str, choice: TheChoice, seen: str = "") -> Response:
    """`seen` is the mark of what the page shows, which is left alone if it still holds."""
    sweep = store.sweep(name)
    if seen == mark_of(sweep):
        return Response(headers={"hx-reswap": "none"})
    return render("sweeps/report.html", view=SweepView.read(store, sweep, choice), visible=visible)


@router.get("/sweeps/{name}/episodes")
def show_sweep_episodes(
    store: TheStore, name: str, filters: Annotated[_Paged, Query()]
) -> Response:
    sweep = store.sweep(name)
    cells = matching(sweep, filters)
    pages = max(1, ceil(len(cells) / PAGE_SIZE))
    page = min(max(1, filters.page), pages)
    offered: dict[str, dict[str, None]] = {name: {} for name in Filters.model_fields}
    for cell in sweep.cells:
        for facet, value in facets_of(cell).items():
            offered[facet][value] = None
    chosen = filters.model_dump(exclude={"page"}, exclude_defaults=True)
    return render(
        "sweeps/episodes.html",
        name=sweep.name,
        cells=[planned(cell) for cell in cells[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]],
        total=len(cells),
        page=page,
        pages=pages,
        offered=offered,
        chosen=chosen,
        url=lambda other: f"?{urlencode(chosen | {'page': other})}",
    )
