"""An episode's causal graphs and findings, the jobs that add to them, and search."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from annotation.explanation import Explanation
from annotation.judge import JudgeCall
from app.analysis import (
    AnalysisSummary,
    ChatHit,
    FindingHit,
    JudgingEstimate,
    SearchResults,
    judge_calls,
    overview,
    search_chat,
    search_findings,
)
from app.web.background import AnalysisJob, JobMethod
from app.web.dependencies import MAX_NUMBER, PLAIN_TEXT, LauncherDep, StoreDep
from app.web.responses import as_json, struct_response

Name = Annotated[str | None, Query(max_length=400, pattern=PLAIN_TEXT)]
Limit = Annotated[int, Query(ge=1, le=500)]
Offset = Annotated[int, Query(ge=0, le=MAX_NUMBER)]

router = APIRouter(tags=["analysis"])


class JobRequest(BaseModel):
    """An analysis to start on an episode."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    method: JobMethod
    judge: Annotated[str, Field(max_length=256)] | None = Field(
        None, description="A plain model name, or a name from `/api/judges`."
    )
    max_cost: float | None = Field(
        None, description="Dollars that this judge may spend on the episode, earlier runs included."
    )


class JobStop(BaseModel):
    """The job to stop on an episode."""

    model_config = ConfigDict(extra="forbid")

    judge: Annotated[str, Field(max_length=400)] | None = Field(
        description="The job's `judge`, as the list of jobs gives it. Null for the counterfactuals."
    )


class Judges(BaseModel):
    judges: list[str]


@router.get("/judges")
async def list_judges(launcher: LauncherDep) -> Judges:
    """List the names of the judges that the owner registered."""
    return Judges(judges=launcher.jobs.judges)


@router.get("/episodes/{episode}/analysis", responses=struct_response(AnalysisSummary))
def get_analysis(store: StoreDep, episode: str) -> Response:
    """Return the episode's causal graphs, by every method that is stored, and its findings.

    It calls no model.
    """
    return as_json(overview(store, episode))


@router.get("/episodes/{episode}/explanation", responses=struct_response(Explanation))
async def get_explanation(launcher: LauncherDep, episode: str) -> Response:
    """Say why the episode was lost, as `agentworld explain` does. A win has no verdict.

    It calls no model. The first request waits while the answer is worked out.
    """
    return as_json(await launcher.explainer.explanation(episode))


@router.post("/episodes/{episode}/analysis", status_code=202)
async def start_analysis(launcher: LauncherDep, episode: str, request: JobRequest) -> AnalysisJob:
    """Start a judge or the counterfactuals. If the same job is running, return that job.

    Four jobs run at once and the rest wait, up to 2,000 in all.
    """
    return await launcher.jobs.start(episode, request.method, request.judge, request.max_cost)


@router.post("/episodes/{episode}/analysis/stop", status_code=202)
def stop_analysis(
    store: StoreDep, launcher: LauncherDep, episode: str, request: JobStop
) -> AnalysisJob:
    """Stop one job, once its call in flight is stored. What it has judged is kept."""
    return launcher.jobs.stop_one(store.episode(episode).id, request.judge)


@router.get("/episodes/{episode}/analysis/estimate")
def estimate_analysis(
    launcher: LauncherDep, episode: str, judge: Annotated[str, Query(max_length=256)]
) -> JudgingEstimate:
    """Estimate what this judge's job would cost. It calls no model."""
    return launcher.jobs.estimate(episode, judge.strip())


@router.get("/episodes/{episode}/analysis/jobs")
def list_jobs(store: StoreDep, launcher: LauncherDep, episode: str) -> list[AnalysisJob]:
    """List the latest run of each judge, and of the counterfactuals, on the episode.

    The list outlasts a restart. A command's job is in it until it is done.
    """
    return launcher.jobs.of(store.episode(episode).id)


@router.get("/episodes/{episode}/analysis/calls", responses=struct_response(list[JudgeCall]))
def list_judge_calls(
    store: StoreDep,
    episode: str,
    judge: Name = None,
    guideline: Name = None,
    action: Annotated[int | None, Query(ge=0, le=MAX_NUMBER)] = None,
    question: Literal["trace", "review"] = "trace",
) -> Response:
    """List a judge's exact requests and replies. With `action`, only those about it.

    `question=review` gives those of the chat review.
    """
    return as_json(judge_calls(store, episode, judge or None, guideline or None, action, question))


@router.get("/findings")
def list_findings(
    store: StoreDep,
    kind: Name = None,
    task: Name = None,
    team: Name = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> SearchResults[FindingHit]:
    """Search the findings of all finished episodes, newest first, at most 500 at a time."""
    return search_findings(store, kind, task, team, limit, offset)


@router.get("/chat")
def list_chat(
    store: StoreDep,
    text: Annotated[str, Query(max_length=2000)] = "",
    task: Name = None,
    team: Name = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> SearchResults[ChatHit]:
    """Search the messages of finished episodes for `text`, exactly but ignoring case."""
    return search_chat(store, text, task, team, limit, offset)
