"""Routes that play a remote seat, and the owner's route that makes a seat's link."""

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


def _session(store: StoreDep, token: str) -> SeatSession:
    return SeatSession(store, token)


SessionDep = Annotated[SeatSession, Depends(_session)]


class SeatBriefing(BaseModel):
    """What a seat is told before its first turn."""

    text: str = Field(description="The rules, the task and the seat's part, as a model gets them.")
    seat: str
    role: str
    brief: str
    team: dict[str, str] = Field(description="Each seat's role.")
    rounds: int
    tools: list[dict[str, Any]]
    channel: dict[str, Any] | None = Field(
        None,
        description="The limits on chat, only if there are any.",
        exclude_if=lambda channel: channel is None,
    )


class SeatCall(BaseModel):
    """A seat's tool call for the turn in `round`."""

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
def get_briefing(session: SessionDep) -> SeatBriefing:
    """Return the seat's briefing, with the keys that a custom agent gets."""
    return SeatBriefing(**session.briefing())


@router.get("/seats/{token}/turn")
async def look(
    request: Request,
    session: SessionDep,
    launcher: LauncherDep,
    wait: Annotated[float, Query(ge=0, le=LONGEST_POLL, description="Seconds.")] = 0,
    history: bool = False,
) -> SeatView:
    """Return the seat's view as soon as it is its turn, or after `wait` seconds.

    It answers within 50 seconds, before a proxy gives up, so ask again while `state` is `waiting`.
    With `history`, `past` holds all the seat's turns.
    """
    await launcher.resume_if_interrupted(session.episode)
    seconds = min(wait, LONGEST_HOLD)
    return await session.wait(seconds, history=history, give_up=request.is_disconnected)


@router.post("/seats/{token}/turn", status_code=202)
def act(session: SessionDep, call: SeatCall) -> Accepted:
    """Send the seat's call. Its result comes with the next turn.

    The same call sent again is applied once. The status is 409 if that turn is not open.
    """
    session.act(call.round, call.tool, call.args, call.reasoning)
    return Accepted(round=call.round)


@router.post("/episodes/{episode}/seats/{seat}/link", status_code=201)
def make_seat_link(
    base: BaseUrlDep, store: StoreDep, episode: str, seat: str, revoke: bool = False
) -> SeatLink:
    """Make a link to a remote seat, as the owner. `revoke` ends the seat's earlier links."""
    tokens = new_seat_tokens(store, episode, seat, only=revoke)
    return SeatLink(link=f"{base}/seats/{tokens[seat]}")
