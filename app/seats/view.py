"""What a seat's player is shown: what a model in that seat is told, and whose turn it is."""

from typing import Any, Literal

from pydantic import BaseModel, Field

Json = dict[str, Any]


class PastSeatTurn(BaseModel):
    observation: Json
    call: Json | None = Field(description="Null if the deadline passed.")


class SeatView(BaseModel):
    state: Literal["your_turn", "waiting", "stopped", "retired", "over"]
    round: int = Field(0, description="The round that the episode is in, or ended in.")
    paused: bool = Field(False, description="Whether the episode's owner has paused it.")
    held_up: bool = Field(False, description="Whether a teammate waits for its model's provider.")
    broke_off: bool = Field(False, description="Whether an error stopped it, and not its owner.")
    knocked_out: bool = Field(False, description="If so, you take no turn until you are revived.")
    outcome: Literal["succeeded", "failed"] | None = Field(description="Set once it is over.")
    reason: str | None = Field(None, description="Why it ended, once it is over.")
    last_result: str | None = Field(None, description="Of your last turn, once it is over.")
    observation: Json | None = Field(description="Set on your turn. Answer with its `round`.")
    seconds_left: float | None = Field(description="Null if there is no deadline.")
    past: list[PastSeatTurn] = Field(
        description="The turns that you lost since your last call, or with `history` all turns."
    )


_STATES = {
    "waiting": "It is not your turn yet. Look again to go on waiting.",
    "stopped": "The episode is stopped. It may be resumed, so look again later.",
    "retired": "You have retired and take no more turns.",
}
_KNOCKED_OUT = "You are knocked out, and take no turn until a teammate revives you."
_RESULT_LATER = "Its result comes with your next turn. Look again to wait for that."
_PAUSED = "The episode is paused."


def view_as_text(view: SeatView, accepted_round: int | None = None) -> str:
    """A view as text. `accepted_round` is the round of the call that it answers, if any."""
    parts = [
        f"{turn.observation['text']}\n"
        + (f"You called {_call(turn.call)}." if turn.call else "You missed this turn.")
        for turn in view.past
    ]
    if view.last_result:
        parts.append(f"Your last action: {view.last_result}")
    if view.observation:
        limit = "" if view.seconds_left is None else f" In {view.seconds_left:.0f} s it is lost."
        parts.append(f"{view.observation['text']}\nIt is your turn.{limit}")
    else:
        parts.append(_why_no_turn(view, accepted_round))
    return "\n\n".join(parts)


def _why_no_turn(view: SeatView, accepted_round: int | None) -> str:
    if view.state == "over":
        return f"The episode is over: the team {view.outcome}. It ended in round {view.round}."
    parts = [f"Your call for round {accepted_round} was taken."] if accepted_round else []
    if view.state != "waiting":
        return " ".join([*parts, _STATES[view.state]])
    if view.knocked_out or view.paused:
        parts.append(_KNOCKED_OUT if view.knocked_out else _PAUSED)
    return " ".join([*parts, _RESULT_LATER if accepted_round else _STATES["waiting"]])


def _call(call: Json) -> str:
    return f"{call['tool']}({', '.join(f'{k}={v!r}' for k, v in call['args'].items())})"
