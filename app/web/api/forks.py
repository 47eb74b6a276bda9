"""Routes that start a new episode from a turn of another."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from app.episodes import ForkSpec, estimate_fork
from app.spending import CostEstimate
from app.store import EpisodeInfo
from app.web.background import (
    Deadline,
    Launcher,
    MaxCost,
    MaxTokens,
    Name,
    NoCap,
    RemoteSeats,
    StartKey,
)
from app.web.dependencies import LauncherDep, StoreDep
from engine.agents.protocol import Call
from engine.agents.sanitize import to_storable

router = APIRouter(tags=["episodes"])


class Replacement(BaseModel):
    """A call to make in place of the turn at which the fork begins."""

    model_config = ConfigDict(extra="forbid")

    tool: Name
    args: dict[str, Any] = {}


class ForkRequest(BaseModel):
    """Where a fork begins, and what it changes."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    at: int | None = Field(
        None, ge=0, le=10**9, description="The first action, from 0, that is not kept."
    )
    lost_turn: int | None = Field(
        None, ge=0, le=10**9, description="Instead of `at`: the `seq` of the lost turn to begin at."
    )
    team: Name | None = Field(None, description="Who plays on. The same team by default.")
    replace: Replacement | None = None
    # Text that the team is sent when the fork begins.
    message: str | None = None
    to: Name | None = Field(None, description="Who gets the message. Everyone by default.")
    remote: RemoteSeats = []
    deadline: Deadline = None
    pace: Annotated[float, Field(ge=0, le=60)] = 0
    max_cost: MaxCost = None
    max_tokens: MaxTokens = None
    no_cap: NoCap = False
    key: StartKey = None


@router.post("/episodes/{episode}/fork", status_code=201)
async def fork(
    store: StoreDep, launcher: LauncherDep, episode: str, request: ForkRequest
) -> EpisodeInfo:
    """Start a fork. It keeps the parent's caps, counted from zero, unless others are given."""
    identity = request.key and repr(request)
    started = await launcher.fork(episode, _spec(launcher, request), identity)
    return await asyncio.to_thread(store.episode, started)


@router.post("/episodes/{episode}/fork/estimate")
def estimate(
    store: StoreDep, launcher: LauncherDep, episode: str, request: ForkRequest
) -> CostEstimate:
    """Estimate what the fork would cost. Nothing is played or stored."""
    return estimate_fork(store, episode, _spec(launcher, request))


def _spec(launcher: Launcher, request: ForkRequest) -> ForkSpec:
    return ForkSpec(
        at=request.at,
        lost_turn=request.lost_turn,
        team=None if request.team is None else launcher.team(request.team),
        replacement=Call(**to_storable(request.replace.model_dump())) if request.replace else None,
        message=request.message,
        to=request.to,
        remote=request.remote,
        deadline=request.deadline,
        pace=request.pace,
        max_cost=request.max_cost,
        max_tokens=request.max_tokens,
        no_cap=request.no_cap,
    )
