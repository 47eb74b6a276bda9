"""Lists, reads, starts and steers episodes."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from app.episodes import estimate_resume
from app.replay.turn_detail import TurnDetail, read_turn
from app.spending import CostEstimate
from app.store import EpisodeCommand, EpisodeInfo
from app.web.background.launcher import ResumeRequest, StartRequest
from app.web.dependencies import MAX_NUMBER, PLAIN_TEXT, FeedsDep, LauncherDep, StoreDep
from app.web.live.feed import as_list, reading

MAX_EVENTS_BYTES = 4 * 1024 * 1024

Status = Literal["running", "succeeded", "failed", "error", "stopped", "unverified"]
Filter = Annotated[str | None, Query(max_length=200, pattern=PLAIN_TEXT)]

router = APIRouter(prefix="/episodes", tags=["episodes"])


class EpisodePage(BaseModel):
    total: int
    episodes: list[EpisodeInfo]


class ControlRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    command: EpisodeCommand
    key: Annotated[str, Field(min_length=1, max_length=64, pattern=PLAIN_TEXT)] | None = Field(
        None, description="A command that is sent again with the same key counts once."
    )


class LogEvent(BaseModel):
    """Its other fields depend on its kind. Skip the kinds and fields that you do not know."""

    model_config = ConfigDict(extra="allow")

    kind: str
    seq: int


@router.get("")
def list_episodes(
    store: StoreDep,
    task: Filter = None,
    team: Filter = None,
    status: Status | None = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    offset: Annotated[int, Query(ge=0, le=MAX_NUMBER)] = 0,
) -> EpisodePage:
    """Newest first. `total` counts all that match."""
    return EpisodePage(
        total=store.count_episodes(task, team, status),
        episodes=store.episodes(task, team, status, limit, offset),
    )


@router.post("", status_code=201)
async def start_episode(
    store: StoreDep, launcher: LauncherDep, request: StartRequest
) -> EpisodeInfo:
    return await asyncio.to_thread(store.episode, await launcher.start(request))


@router.post("/estimate")
def estimate_episode(launcher: LauncherDep, request: StartRequest) -> CostEstimate:
    """What starting this episode would cost. Nothing is played or stored."""
    return launcher.estimate(request)


@router.get("/{episode}")
def get_episode(store: StoreDep, episode: str) -> EpisodeInfo:
    return store.episode(episode)


@router.post("/{episode}/control", status_code=202)
def control_episode(store: StoreDep, episode: str, request: ControlRequest) -> EpisodeInfo:
    """The runner obeys before its next turn, so the answer may not show the effect yet."""
    store.send(episode, request.command, request.key)
    return store.episode(episode)


@router.post("/{episode}/resume")
async def resume_episode(
    store: StoreDep, launcher: LauncherDep, episode: str, request: ResumeRequest | None = None
) -> EpisodeInfo:
    return await asyncio.to_thread(store.episode, await launcher.resume(episode, request))


@router.post("/{episode}/resume/estimate")
def estimate_the_rest(store: StoreDep, episode: str) -> CostEstimate:
    """What resuming would cost. Nothing is played or stored."""
    return estimate_resume(store, episode)


@router.get("/{episode}/events", response_model=list[LogEvent])
async def list_events(
    feeds: FeedsDep,
    episode: str,
    after: Annotated[int, Query(ge=0, le=MAX_NUMBER)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
    view: Annotated[str, Query(description="A seat. Leave out for the world.")] = "",
) -> Response:
    """As the socket sends them. A list may be cut short by size: read on until one is empty."""
    async with reading(feeds, episode, after, view) as reader:
        events = await reader.take_up_to(limit, MAX_EVENTS_BYTES)
    return Response(as_list(events), media_type="application/json")


@router.get("/{episode}/turns/{seq}")
def get_turn(
    store: StoreDep, episode: str, seq: Annotated[int, Path(ge=1, le=MAX_NUMBER)]
) -> TurnDetail:
    """`seq` is that of an action or a lost turn."""
    return read_turn(store, episode, seq)
