"""What a seat's link opens, and how the owner makes one."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from app.seats.session import SeatSession, new_seat_tokens
from app.seats.view import SeatView
from app.web.dependencies import BaseUrlDep, LauncherDep, StoreDep
from engine.world.task import MAX_ROUNDS

LONGEST_POLL = 60
# nginx and most load balancers give up on an answer after 60 seconds.
LONGEST_HOLD = 50

router = APIRouter(tags=["seats"])


def _desk(store: StoreDep, token: str) -> SeatSession:
    return SeatSession(store, token)


TheDesk = Annotated[SeatSession, Depends(_desk)]


class SeatBriefing(BaseModel):
    text: str = Field(description="The rules, the task and the seat's part, as a model gets them.")
    seat: str
    role: str
    brief: str
    team: dict[str, str] = Field(description="Each seat's role.")
    rounds: int
    tools: list[dict[str, Any]]


class SeatCall(BaseModel):
    model_config = ConfigDict(extra="forbid")

    round: Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
    tool: Annotated[str, Field(max_length=200)]
    args: dict[str, Any] = {}
    reasoning: str = Field("", description="Stored, and never shown to teammates.")


class Accepted(BaseModel):
    round: int


class SeatLink(BaseModel):
    link: str


@router.get("/seats/{token}/briefing")
def get_briefing(desk: TheDesk) -> SeatBriefing:
    return SeatBriefing(**desk.briefing())


@router.get("/seats/{token}/turn")
async def look(
    request: Request,
    desk: TheDesk,
    launcher: LauncherDep,
    wait: Annotated[float, Query(ge=0, le=LONGEST_POLL, description="Seconds.")] = 0,
    history: bool = False,
) -> SeatView:
    """Answers as soon as it is the seat's turn, or after `wait` or 50 seconds."""
    await launcher.resume_if_cut_off(desk.episode)
    return await desk.wait(
        min(wait, LONGEST_HOLD), history=history, give_up=request.is_disconnected
    )


@router.post("/seats/{token}/turn", status_code=202)
def act(desk: TheDesk, call: SeatCall) -> Accepted:
    """Its result comes with the next turn. The same call sent again is applied once."""
    desk.act(call.round, call.tool, call.args, call.reasoning)
    return Accepted(round=call.round)


@router.post("/episodes/{episode}/seats/{seat}/link", status_code=201)
def make_seat_link(
    base: BaseUrlDep, store: StoreDep, episode: str, seat: str, revoke: bool = False
) -> SeatLink:
    """For the owner. With `revoke`, the seat's earlier links stop working."""
    tokens = new_seat_tokens(store, episode, seat, only=revoke)
    return SeatLink(link=f"{base}/seats/{tokens[seat]}")
