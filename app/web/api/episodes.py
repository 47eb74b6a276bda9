"""Routes that list, read, start and control episodes."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from app.episodes import estimate_resume
from app.replay.turn_detail import TurnDetail, read_turn
from app.spending import CostEstimate
from app.store import EpisodeCommand, EpisodeInfo
from app.tidying import count_archived
from app.web.background import ResumeRequest, StartRequest
from app.web.dependencies import (
    MAX_NUMBER,
    PLAIN_TEXT,
    FeedsDep,
    ItemFilterDep,
    LauncherDep,
    StoreDep,
)
from app.web.live.feed import json_array, open_reader

MAX_EVENTS_BYTES = 4 * 1024 * 1024

Status = Literal["running", "succeeded", "failed", "error", "stopped", "unverified"]
Filter = Annotated[str | None, Query(max_length=200, pattern=PLAIN_TEXT)]

router = APIRouter(prefix="/episodes", tags=["episodes"])


class EpisodePage(BaseModel):
    """A page of episodes. `total` counts all that match."""

    total: int
    archived: int = Field(description="How many more match, but are archived.")
    episodes: list[EpisodeInfo]


class ControlRequest(BaseModel):
    """A command for a running episode."""

    model_config = ConfigDict(extra="forbid")

    command: EpisodeCommand
    key: Annotated[str, Field(min_length=1, max_length=64, pattern=PLAIN_TEXT)] | None = Field(
        None, description="A command that is sent again with the same key counts once."
    )


class LogEvent(BaseModel):
    """An event. Its other fields depend on its kind; skip those that you do not know."""

    model_config = ConfigDict(extra="allow")

    kind: str
    seq: int


@router.get("")
def list_episodes(
    store: StoreDep,
    among: ItemFilterDep,
    task: Filter = None,
    team: Filter = None,
    status: Status | None = None,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    offset: Annotated[int, Query(ge=0, le=MAX_NUMBER)] = 0,
) -> EpisodePage:
    """List episodes, newest first, at most 500 at a time."""
    return EpisodePage(
        total=store.count_episodes(task, team, status, among),
        archived=count_archived(store, among, task, team, status),
        episodes=store.episodes(task, team, status, limit, offset, among),
    )


@router.post("", status_code=201)
async def start_episode(
    store: StoreDep, launcher: LauncherDep, request: StartRequest
) -> EpisodeInfo:
    """Start an episode in this server. The status is 429 while 16 are running."""
    return await asyncio.to_thread(store.episode, await launcher.start(request))


@router.post("/estimate")
def estimate_episode(launcher: LauncherDep, request: StartRequest) -> CostEstimate:
    """Estimate what starting this episode would cost. Nothing is played or stored."""
    return launcher.estimate(request)


@router.get("/{episode}")
def get_episode(store: StoreDep, episode: str) -> EpisodeInfo:
    """Return the episode's settings, status and figures. Null is unknown, never 0.

    An episode's id can be shortened to a unique prefix, in every route.
    """
    return store.episode(episode)


@router.post("/{episode}/control", status_code=202)
def control_episode(store: StoreDep, episode: str, request: ControlRequest) -> EpisodeInfo:
    """Pause, play, step or stop an episode.

    The runner obeys before its next turn, so the response may not show the effect yet.
    """
    store.send(episode, request.command, request.key)
    return store.episode(episode)


@router.post("/{episode}/resume")
async def resume_episode(
    store: StoreDep, launcher: LauncherDep, episode: str, request: ResumeRequest | None = None
) -> EpisodeInfo:
    """Resume an episode that is `stopped` or `error`, in this server.

    The status is 409 while its sweep's cap is reached.
    """
    return await asyncio.to_thread(store.episode, await launcher.resume(episode, request))


@router.post("/{episode}/resume/estimate")
def estimate_the_rest(store: StoreDep, episode: str) -> CostEstimate:
    """Estimate what resuming would cost. Nothing is played or stored."""
    return estimate_resume(store, episode)


@router.get("/{episode}/events", response_model=list[LogEvent])
async def list_events(
    feeds: FeedsDep,
    episode: str,
    after: Annotated[int, Query(ge=0, le=MAX_NUMBER)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
    view: Annotated[str, Query(description="A seat. Leave out for the world.")] = "",
) -> Response:
    """List events after the seq `after`, as the socket sends them.

    A list ends early at about 4 MB, so read on until one is empty.
    """
    async with open_reader(feeds, episode, after, view) as reader:
        events = await reader.take_up_to(limit, MAX_EVENTS_BYTES)
    return Response(json_array(events), media_type="application/json")


@router.get("/{episode}/turns/{seq}")
def get_turn(
    store: StoreDep, episode: str, seq: Annotated[int, Path(ge=1, le=MAX_NUMBER)]
) -> TurnDetail:
    """Return one turn in full, with its model's exact requests and replies.

    `seq` is that of an action, a lost turn, a worker's report or a lead's workflow.
    """
    return read_turn(store, episode, seq)
