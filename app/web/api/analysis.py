"""An episode's causal graphs and findings, the jobs that add to them, and search."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from annotation.judge.verdict_store import JudgeCall
from app.analysis import judge_calls, search_chat, search_findings
from app.analysis.judge_estimate import JudgingEstimate
from app.analysis.search import ChatHit, FindingHit, SearchResults
from app.analysis.summary import AnalysisSummary, summarise_analysis
from app.web.background.jobs import AnalysisJob, JobMethod
from app.web.dependencies import MAX_NUMBER, PLAIN_TEXT, LauncherDep, StoreDep
from app.web.responses import answers_with, as_json

Name = Annotated[str | None, Query(max_length=400, pattern=PLAIN_TEXT)]
Limit = Annotated[int, Query(ge=1, le=500)]
Offset = Annotated[int, Query(ge=0, le=MAX_NUMBER)]

router = APIRouter(tags=["analysis"])


class JobRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    method: JobMethod
    judge: Annotated[str, Field(max_length=256)] | None = Field(
        None, description="A plain model name, or a name from `/api/judges`."
    )
    max_cost: float | None = Field(
        None, description="Dollars that this judge may spend on the episode, earlier runs included."
    )


class Judges(BaseModel):
    judges: list[str]


@router.get("/judges")
async def list_judges(launcher: LauncherDep) -> Judges:
    """The judges that the owner registered."""
    return Judges(judges=launcher.jobs.judges)


@router.get("/episodes/{episode}/analysis", responses=answers_with(AnalysisSummary))
def get_analysis(store: StoreDep, episode: str) -> Response:
    """The ledger, whatever other method is stored, and the findings. It calls no model."""
    return as_json(summarise_analysis(store, episode))


@router.post("/episodes/{episode}/analysis", status_code=202)
async def start_analysis(launcher: LauncherDep, episode: str, request: JobRequest) -> AnalysisJob:
    """If the same job is running, the answer is that job."""
    return await launcher.jobs.start(episode, request.method, request.judge, request.max_cost)


@router.get("/episodes/{episode}/analysis/estimate")
def estimate_analysis(
    launcher: LauncherDep, episode: str, judge: Annotated[str, Query(max_length=256)]
) -> JudgingEstimate:
    """What this judge's job would cost. It calls no model."""
    return launcher.jobs.estimate(episode, judge.strip())


@router.get("/episodes/{episode}/analysis/jobs")
async def list_jobs(store: StoreDep, launcher: LauncherDep, episode: str) -> list[AnalysisJob]:
    """The latest run of each job that this server has started on the episode."""
    return launcher.jobs.of((await asyncio.to_thread(store.episode, episode)).id)


@router.get("/episodes/{episode}/analysis/calls", responses=answers_with(list[JudgeCall]))
def list_judge_calls(
    store: StoreDep,
    episode: str,
    judge: Name = None,
    guideline: Name = None,
    action: Annotated[int | None, Query(ge=0, le=MAX_NUMBER)] = None,
    question: Literal["trace", "review"] = "trace",
) -> Response:
    """A judge's exact requests and replies. With `action`, those that asked about it."""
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
    """Of all finished episodes, newest first."""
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
    """The messages of finished episodes that hold `text`, literally but in any case."""
    return search_chat(store, text, task, team, limit, offset)
