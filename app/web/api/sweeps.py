"""Sweeps: their progress, reports, charts and episodes."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from app.exchange import export_sweep
from app.store import NotFound
from app.store.sweeps import SweepListing
from app.sweeps.estimate import SweepEstimate
from app.sweeps.reports import (
    CellFilters,
    CellSummary,
    SweepProgress,
    SweepReport,
    find_sweeps,
    load_verdicts,
    lost_ids,
    matching_cells,
    progress_of,
    report_of,
    summarize_cell,
)
from app.sweeps.reports.render.charts import CHARTS, chart_of
from app.sweeps.reports.render.files import FILE_TYPES, ReportFormat, report_file, shows_losses
from app.tidying import list_items
from app.web.background import SweepRequest, SweepState, SweepStateRequest
from app.web.dependencies import ItemFilterDep, LauncherDep, ReportOptionsDep, StoreDep
from app.web.responses import FILE_RESPONSE, as_json, download_headers, struct_response

EXPLAINING_SECONDS = 60.0

router = APIRouter(prefix="/sweeps", tags=["sweeps"])


@router.get("", responses=struct_response(list[SweepListing]))
def list_sweeps(store: StoreDep, among: ItemFilterDep) -> Response:
    """List the sweeps, newest first."""
    shown = list_items(store, "sweep", among).details
    return as_json([sweep for sweep in store.sweeps() if sweep.name in shown])


@router.post("", status_code=201)
async def start_sweep(launcher: LauncherDep, body: SweepRequest, response: Response) -> SweepState:
    """Start a new sweep.

    If that very sweep exists, nothing is started and the status is 200. If another has its name,
    the status is 409.
    """
    if not await launcher.sweeps.start(body):
        response.status_code = 200
    return await asyncio.to_thread(launcher.sweeps.state, body.name)


@router.post("/estimate")
async def estimate_new_sweep(launcher: LauncherDep, body: SweepRequest) -> SweepEstimate:
    """Return what `agentworld sweep --dry-run` gives for a new sweep. It needs no cap."""
    estimate, _ = await launcher.sweeps.estimate(body)
    return estimate


@router.get("/{name}/state")
def get_sweep_state(launcher: LauncherDep, name: str) -> SweepState:
    """Return whether the sweep runs, here or by a command, and if not, why."""
    return launcher.sweeps.state(name)


@router.put("/{name}/state")
async def set_sweep_state(launcher: LauncherDep, name: str, body: SweepStateRequest) -> SweepState:
    """Pause a sweep, go on with it, or raise its cap. The same request again changes nothing."""
    return await launcher.sweeps.set_state(name, body)


@router.get("/{name}", responses=struct_response(SweepProgress))
def get_sweep(store: StoreDep, name: str) -> Response:
    """Return the sweep's progress and its running episodes, the added scripted team's too."""
    return as_json(progress_of(find_sweeps(store, name)))


@router.get("/{name}/episodes", responses=struct_response(list[CellSummary]))
def list_sweep_episodes(
    store: StoreDep, name: str, filters: Annotated[CellFilters, Query()]
) -> Response:
    """List the sweep's episodes in the order in which they were planned, begun or not."""
    sweep = find_sweeps(store, name)
    verdicts = load_verdicts(store, sweep)
    cells = matching_cells(sweep, filters, verdicts)
    return as_json([summarize_cell(cell, verdicts.get(cell.identity)) for cell in cells])


async def _explain_losses(
    store: StoreDep, launcher: LauncherDep, name: str, request: Request
) -> None:
    if shows_losses(request.query_params.get("format"), request.query_params.get("table")):
        sweep = await asyncio.to_thread(find_sweeps, store, name)
        await launcher.explainer.finish(lost_ids(sweep), EXPLAINING_SECONDS)


@router.get(
    "/{name}/report",
    responses=struct_response(SweepReport),
    dependencies=[Depends(_explain_losses)],
)
def get_sweep_report(
    store: StoreDep,
    name: str,
    options: ReportOptionsDep,
    format: Literal["json"] | ReportFormat = "json",
    table: str | None = None,
) -> Response:
    """Return what `agentworld report` gives. Any format but JSON is a download.

    The name `A+B` gives one report on several sweeps. It waits up to a minute for new losses to be
    explained. The rest count as `unexplained`, and the server goes on with them.
    """
    report = report_of(store, name, options)
    if format == "json":
        return as_json(report)
    (ending, media_type), content = FILE_TYPES[format], report_file(report, format, table)
    headers = download_headers(f"{report.sweep}{f'-{table}' if table else ''}{ending}")
    return Response(content, media_type=media_type, headers=headers)


@router.get("/{name}/charts/{chart}.svg", responses=FILE_RESPONSE, response_class=Response)
def download_sweep_chart(store: StoreDep, name: str, chart: str) -> Response:
    """Download a chart.

    It is `leaderboard`, `cross-play`, `categories`, `cost`, `chats`, `ladder` or `ladder-FAMILY`.
    """
    if chart not in CHARTS:
        raise NotFound(f"There is no chart `{chart[:40]}`. Choose from {', '.join(CHARTS)}.")
    # No chart shows CCE, findings or flags, so no log need be read.
    report = report_of(store, name, go_on=lambda _: False)
    if (drawn := chart_of(report, chart)).svg is None:
        raise NotFound(drawn.lack)
    headers = download_headers(f"{report.sweep}-{chart}.svg")
    return Response(drawn.svg, media_type="image/svg+xml", headers=headers)


@router.get("/{name}/export", responses=FILE_RESPONSE, response_class=Response)
def download_sweep(store: StoreDep, name: str) -> Response:
    """Download the bundle that `agentworld export --sweep` writes."""
    sweep = store.sweep(name)
    headers = download_headers(f"{sweep.name}.jsonl")
    return StreamingResponse(export_sweep(store, sweep), 200, headers, "application/x-ndjson")
