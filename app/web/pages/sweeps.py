"""The pages of sweeps: the list, a sweep's report, and the episodes behind its figures."""

import asyncio
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Self
from urllib.parse import urlencode

import msgspec
from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import RedirectResponse

from app.analysis import CceSource
from app.spending import FORM_CAP
from app.store import Store
from app.store.sweeps import Sweep
from app.sweeps.reports import (
    CellFilters,
    CellSummary,
    ReportOptions,
    SweepReport,
    facet_values,
    find_sweeps,
    load_verdicts,
    lost_ids,
    matching_cells,
    progress_hash,
    progress_of,
    report_of_sweep,
    row_name,
    source_name,
    summarize_cell,
)
from app.sweeps.reports.render.charts import CHARTS, Chart, chart_of
from app.sweeps.reports.render.contents import describe_design, tables_of
from app.sweeps.reports.render.table import ReportTable, escape_invisible
from app.tidying import ItemFilter, details_of, list_items
from app.web.background import Launcher, SweepState, SweepStateRequest
from app.web.dependencies import ItemFilterDep, LauncherDep, ReportOptionsDep, StoreDep
from app.web.pages.cce_column import CceChoice, CceColumn, ReadingLimit
from app.web.pages.paging import Paging
from app.web.pages.sweep_form import CapFields, validated
from app.web.rendering import render
from app.work import work_on_sweep
from engine.errors import InputError

PAGE_SIZE = 50

router = APIRouter()


@dataclass(frozen=True)
class SweepView:
    """What a sweep's page shows of its report, and the links on it."""

    report: SweepReport
    options: ReportOptions
    # The logs that are still to be read.
    unread: int
    # What the page was made from. Empty while logs are unread or losses unexplained, so that it
    # is always made again.
    version: str

    @classmethod
    def read(cls, store: Store, launcher: Launcher, sweep: Sweep, options: ReportOptions) -> Self:
        # Read first, so that a verdict that arrives meanwhile outdates the page.
        version, limit = _version_of(store, sweep), ReadingLimit(options)
        report, unread = report_of_sweep(store, sweep, options, limit), limit.unread
        view = cls(report, options, unread, "")
        if view.unexplained:
            launcher.explainer.start(lost_ids(sweep))
        return view if unread or view.unexplained else replace(view, version=version)

    @property
    def unexplained(self) -> int:
        return sum(row.unexplained for row in self.report.losses)

    @property
    def design(self) -> str:
        return describe_design(self.report)

    @property
    def tables(self) -> dict[str, ReportTable]:
        return {table.name: table for table in tables_of(self.report)}

    @property
    def charts(self) -> dict[str, Chart]:
        return {name: chart_of(self.report, name, self.episodes_url) for name in CHARTS}

    @property
    def baselines(self) -> dict[str, list[str]]:
        rows = [row.key for row in self.report.rows]
        teams, conditions = ([*dict.fromkeys(row[at] for row in rows)] for at in (0, 1))
        offered = {"A team": teams, "A condition": conditions}
        offered = {kind: names for kind, names in offered.items() if len(names) > 1}
        return offered | ({"One row": [*map(row_name, rows)]} if len(offered) > 1 else {})

    @property
    def sources(self) -> list[tuple[str, str, bool]]:
        """Each CCE source's name and URL, and whether it is the one shown."""
        shown = self.report.cce_source
        return [(source_name(s), self._with_source(s), s == shown) for s in self.report.cce_sources]

    @property
    def query(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self.options).items() if value}

    def episodes_url(self, filters: dict[str, str]) -> str:
        listed = "pairs" if "baseline_team" in filters else "episodes"
        listed = "answers" if "question" in filters else listed
        if listed != "answers":
            filters = filters | {k: v for k, v in self.query.items() if k in CceChoice.model_fields}
        return f"/sweeps/{self.report.sweep}/{listed}?{urlencode(filters, errors='replace')}"

    @property
    def pairs_url(self) -> str:
        query = {name: value for name, value in self.query.items() if name != "baseline"}
        return f"/sweeps/{self.report.sweep}?{urlencode(query | {'pairs': 'true'})}"

    def file_url(self, format_: str, table: str | None = None) -> str:
        query = self.query | {"format": format_} | ({"table": table} if table else {})
        return f"/api/sweeps/{self.report.sweep}/report?{urlencode(query)}"

    def _with_source(self, source: CceSource) -> str:
        options = replace(self.options, **msgspec.structs.asdict(source))
        query = {name: value for name, value in asdict(options).items() if value}
        return f"/sweeps/{self.report.sweep}?{urlencode(query)}"


class PagedFilters(CellFilters, CceChoice):
    page: int = 1


@dataclass(frozen=True)
class SweepEpisodeList:
    """One page of a sweep's episodes, under the filters that a figure's link gives."""

    cells: list[CellSummary]
    paging: Paging
    # By filter: the values that the sweep has, and the one that is set.
    offered: dict[str, list[str]]
    chosen: dict[str, str]

    @classmethod
    def read(cls, sweep: Sweep, filters: PagedFilters, verdicts: dict[str, str]) -> Self:
        cells = matching_cells(sweep, filters, verdicts)
        paging = Paging(len(cells), PAGE_SIZE, filters.page)
        offered = facet_values(sweep, verdicts)
        chosen = filters.model_dump(exclude={"page"}, exclude_defaults=True)
        shown = [summarize_cell(cell, verdicts.get(cell.identity)) for cell in cells[paging.rows]]
        return cls(shown, paging, offered, chosen)

    def url(self, page: int) -> str:
        return f"?{urlencode({**self.chosen, 'page': page})}"


class StateForm(CapFields):
    state: str
    version: str


def _version_of(store: Store, sweep: Sweep) -> str:
    """Return a text that changes when an episode ends, and when a judge has done one."""
    jobs = (job for job in store.jobs.of("sweep", sweep.name) if job.key.kind != "sweep")
    judged = [f"{job.id}.{job.status}.{job.progress.done}" for job in jobs]
    return "-".join([progress_hash(sweep), *judged])


def _read(store: Store, launcher: Launcher, name: str) -> tuple[Sweep, SweepState | None]:
    """Several sweeps that are shown as one have no state."""
    return (find_sweeps(store, name), None) if "+" in name else launcher.sweeps.read(name)


@router.get("/sweeps")
def show_sweeps(store: StoreDep, among: ItemFilterDep) -> Response:
    items = list_items(store, "sweep", among)
    sweeps = [sweep for sweep in store.sweeps() if sweep.name in items.details]
    return render("sweeps/list.html", sweeps=sweeps, items=items)


@router.get("/sweeps/{name}")
def show_sweep(
    store: StoreDep, launcher: LauncherDep, name: str, options: ReportOptionsDep, add: str = ""
) -> Response:
    """Render a sweep, or several as `A+B`. `add` names one more, and leads to their joint page."""
    if add:
        return RedirectResponse(f"/sweeps/{find_sweeps(store, [name, add]).name}", 303)
    sweep, state = _read(store, launcher, name)
    view = SweepView.read(store, launcher, sweep, options)
    listed = list_items(store, "sweep", ItemFilter()).details.keys() - view.report.sweeps
    return render(
        "sweeps/sweep.html",
        view=view,
        others=[one.name for one in store.sweeps() if one.name in listed],
        details=details_of(store, "sweep", sweep.name),
        visible=escape_invisible,
        progress=progress_of(sweep),
        state=state,
        work=work_on_sweep(store, sweep.name),
        judges=launcher.jobs.judges,
        form_cap=FORM_CAP,
    )


@router.get("/parts/sweeps/{name}/progress")
def show_sweep_progress(
    store: StoreDep, launcher: LauncherDep, name: str, version: str = ""
) -> Response:
    """Render the progress, and the controls too unless the page has their current `version`."""
    sweep, state = _read(store, launcher, name)
    progress, work = progress_of(sweep), work_on_sweep(store, sweep.name)
    return render("sweeps/progress.html", progress=progress, work=work, state=state, seen=version)


@router.post("/sweeps/{name}/state")
async def set_state_from_form(
    launcher: LauncherDep, name: str, form: Annotated[StateForm, Form()]
) -> Response:
    cap = form.cap if form.state == "running" else {}
    try:
        wanted = validated(SweepStateRequest, {"state": form.state, "version": form.version} | cap)
        return render("sweeps/controls.html", state=await launcher.sweeps.set_state(name, wanted))
    except InputError as error:
        state = await asyncio.to_thread(launcher.sweeps.state, name)
        return render("sweeps/controls.html", 422, state=state, problem=error)


@router.get("/parts/sweeps/{name}/report")
def show_sweep_report(
    store: StoreDep, launcher: LauncherDep, name: str, options: ReportOptionsDep, seen: str = ""
) -> Response:
    """Render the report, unless `seen`, the version that the page shows, is still current."""
    sweep = find_sweeps(store, name)
    if seen == _version_of(store, sweep):
        return Response(headers={"hx-reswap": "none"})
    view = SweepView.read(store, launcher, sweep, options)
    return render("sweeps/refresh.html", view=view, visible=escape_invisible)


@router.get("/sweeps/{name}/episodes")
def show_sweep_episodes(
    store: StoreDep, name: str, filters: Annotated[PagedFilters, Query()]
) -> Response:
    sweep = find_sweeps(store, name)
    listing = SweepEpisodeList.read(sweep, filters, load_verdicts(store, sweep))
    cce = CceColumn.read(store, sweep, filters)
    return render("sweeps/episodes.html", name=sweep.name, listing=listing, cce=cce)
