"""Studies, for their owner. No request names a path, an endpoint or code."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from annotation.guideline import shipped_guideline
from annotation.labelfiles import MAX_BYTES, NamedColumns, parse_labels
from annotation.study import Answer, GivenBy
from app import studies
from app.analysis import JudgingEstimate
from app.studies import (
    ImportedLabels,
    Invitation,
    Study,
    StudyDesign,
    StudyJudge,
    StudyJudgingState,
    StudySummary,
    Tie,
)
from app.tidying import list_items
from app.web.dependencies import (
    MAX_NUMBER,
    BaseUrlDep,
    ItemFilterDep,
    LauncherDep,
    StoreDep,
    StudyDep,
)
from app.web.responses import FILE_RESPONSE, as_json, download_headers, struct_response

_MEDIA = {"csv": "text/csv; charset=utf-8", "jsonl": "application/x-ndjson"}

router = APIRouter(prefix="/studies", tags=["studies"])


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class InviteRequest(_Body):
    """The raters to invite."""

    raters: list[str] = Field(min_length=1)
    given_by: GivenBy = "person"
    replace: bool = Field(False, description="End these raters' links, and give them new ones.")


class RevokeRequest(_Body):
    """The rater whose link is to stop working."""

    rater: str
    exclude: bool = Field(False, description="Also take its labels out of every figure, for good.")


class SettleRequest(_Body):
    """The owner's answer to a tie."""

    answer: Answer
    note: str = ""
    key: str | None = Field(None, description="An answer sent again with its key counts once.")
    sequence: int | None = Field(None, description="The answer with the highest one stands.")


class StudyJudgeRequest(_Body):
    """A judge to run on a study's episodes."""

    judge: str = Field(max_length=256, description="A plain model name, or one of `/api/judges`.")
    guideline: str | None = Field(None, description="A shipped one, in place of the raters'.")
    max_cost: float | None = Field(
        None, description="Dollars that it may spend on these episodes, earlier runs included."
    )


class RemoveJudgeRequest(_Body):
    """The judge to leave out of a study's report and exports."""

    judge: str = Field(max_length=400)
    guideline: str = Field("", max_length=400, description="One version. By default, all.")
    removed: bool = Field(True, description="False puts it back.")


def _judging(
    store: StoreDep, launcher: LauncherDep, study: Study, body: StudyJudgeRequest
) -> studies.StudyJudging:
    judge = launcher.jobs.judge(body.judge.strip())
    guideline = shipped_guideline(body.guideline) if body.guideline else None
    return studies.StudyJudging(store, study, judge, guideline, max_cost=body.max_cost)


@router.get("")
def list_studies(store: StoreDep, among: ItemFilterDep) -> list[StudySummary]:
    """List the studies, newest first."""
    shown = list_items(store, "study", among).details
    return [studies.study_summary(store, s) for s in studies.list_studies(store) if s.id in shown]


@router.post("", status_code=201)
def create_study(store: StoreDep, design: StudyDesign) -> StudySummary:
    """Create a study, and draw its sample."""
    return studies.study_summary(store, studies.create_study(store, design))


@router.get("/{name}")
def get_study(store: StoreDep, study: StudyDep) -> StudySummary:
    """Return the study's design, progress and raters."""
    return studies.study_summary(store, study)


@router.post("/{name}/invite", status_code=201)
def invite_raters(
    store: StoreDep, study: StudyDep, base: BaseUrlDep, body: InviteRequest
) -> list[Invitation]:
    """Make a private link for each rater. A link is shown only this once."""
    invited = studies.invite_all(store, study, body.raters, body.given_by, replace=body.replace)
    return [studies.LinkBase.of(base).invitation(rater, token) for rater, token in invited]


@router.post("/{name}/revoke")
def revoke_rater(store: StoreDep, study: StudyDep, body: RevokeRequest) -> StudySummary:
    """Revoke a rater's link."""
    studies.revoke(store, study, body.rater, exclude=body.exclude)
    return studies.study_summary(store, study)


@router.post("/{name}/open")
def open_held_out(store: StoreDep, study: StudyDep) -> StudySummary:
    """Open the held-out episodes. The time is recorded, and it cannot be undone."""
    return studies.study_summary(store, studies.open_held_out(store, study))


@router.get("/{name}/report", responses=struct_response(studies.StudyReport))
def get_study_report(
    store: StoreDep, study: StudyDep, given_by: GivenBy = "person", held_out: bool = False
) -> Response:
    """Return what `agentworld study report --json` prints."""
    return as_json(studies.study_report(store, study, given_by, held_out))


@router.get("/{name}/ties")
def list_ties(store: StoreDep, study: StudyDep, given_by: GivenBy = "person") -> list[Tie]:
    """List the items that have no most frequent answer."""
    return studies.tie_queue(store, study, given_by)


@router.post("/{name}/ties/{position}")
def settle_tie(
    store: StoreDep,
    study: StudyDep,
    position: Annotated[int, Path(ge=1, le=MAX_NUMBER)],
    body: SettleRequest,
    given_by: GivenBy = "person",
) -> Tie:
    """Settle a tie with the owner's answer."""
    return studies.settle_tie(store, study, position, **body.model_dump(), given_by=given_by)


@router.get("/{name}/labels", responses=FILE_RESPONSE, response_class=Response)
def export_labels(
    store: StoreDep,
    study: StudyDep,
    format: Literal["csv", "jsonl"] = "csv",
    history: bool = False,
    blank: bool = False,
) -> Response:
    """Download the labels. With `blank`, only the items, to fill in and import."""
    rows = studies.export_rows(store, study, history=history, blank=blank)
    kind = "history" if history else "items" if blank else "labels"
    headers = download_headers(f"{study.name}-{kind}.{format}")
    return Response(studies.encode_label_file(rows, format), 200, headers, _MEDIA[format])


@router.get("/{name}/items", responses=FILE_RESPONSE, response_class=Response)
def export_items(
    store: StoreDep,
    study: StudyDep,
    format: Literal["csv", "jsonl"] = "csv",
    given_by: GivenBy = "person",
) -> Response:
    """Download a row an item, with its weight, labels, consensus and verdicts."""
    rows = studies.item_rows(store, study, given_by)
    headers = download_headers(f"{study.name}-table.{format}")
    return Response(studies.encode_label_file(rows, format), 200, headers, _MEDIA[format])


@router.post("/{name}/labels", max_body_size=MAX_BYTES)
async def import_labels(
    store: StoreDep,
    study: StudyDep,
    request: Request,
    given_by: GivenBy | None = None,
    item: str | None = None,
    rater: Annotated[list[str] | None, Query()] = None,
    label: Annotated[list[str] | None, Query()] = None,
    replace: bool = False,
) -> ImportedLabels:
    """Import the file that is the body: CSV, xlsx, JSON Lines or JSON, up to 20 MB.

    All of it is imported, or none. `item`, `rater` and `label` name its columns. With `replace`,
    its labels take the place of imported ones that they contradict.
    """
    named = NamedColumns(item, tuple(rater or ()), tuple(label or ()), study.answers)
    file = await asyncio.to_thread(parse_labels, await request.body(), "The file", named)
    return await asyncio.to_thread(
        studies.import_labels, store, study, file, given_by, replace=replace
    )


@router.post("/{name}/judge", status_code=202)
async def judge_study(
    store: StoreDep, launcher: LauncherDep, study: StudyDep, body: StudyJudgeRequest
) -> StudyJudgingState:
    """Start a judge in the background. If the same run is going on, return that run."""
    judging = await asyncio.to_thread(_judging, store, launcher, study, body)
    return await launcher.jobs.start_on_study(judging)


@router.post("/{name}/judge/estimate")
def estimate_judge(
    store: StoreDep, launcher: LauncherDep, study: StudyDep, body: StudyJudgeRequest
) -> JudgingEstimate:
    """Estimate what the same request to `/judge` would cost. It calls no model."""
    return _judging(store, launcher, study, body).estimate()


@router.get("/{name}/judge")
def list_judge_runs(store: StoreDep, study: StudyDep) -> list[StudyJudgingState]:
    """List the latest run of each judge on the study.

    The list outlasts a restart. A command's run is in it until it is done.
    """
    return studies.judge_runs_of(store, study)


@router.post("/{name}/judge/stop", status_code=202)
def stop_judge_runs(store: StoreDep, study: StudyDep, judge: str = "") -> list[StudyJudgingState]:
    """Stop the study's judges, or only `judge`. Each ends once its calls in flight are stored."""
    studies.stop_judges(store, study, judge)
    return studies.judge_runs_of(store, study)


@router.post("/{name}/judge/remove")
def remove_judge(store: StoreDep, study: StudyDep, body: RemoveJudgeRequest) -> list[StudyJudge]:
    """Leave a judge out of the study, or put it back. Its verdicts stay stored.

    If it gave any verdict, the methods paragraph says that it was removed.
    """
    return studies.remove_judge(store, study, body.judge, body.guideline, removed=body.removed)
