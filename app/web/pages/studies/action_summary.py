"""An action in a few words, so that a list of items can be read without opening each."""

from dataclasses import dataclass
from functools import cache, partial

from app.analysis import load_record
from app.store import Store
from engine.world.tools import describe_call


@dataclass(frozen=True)
class ActionSummary:
    episode: str
    action: int
    title: str
    round: int
    seat: str
    tool: str
    call: str
    # The message, or else the result.
    text: str
    refused: bool


class ActionSummaries:
    """Summarises actions, and loads each episode only once."""

    def __init__(self, store: Store) -> None:
        self._record = cache(partial(load_record, store))

    def at(self, episode: str, number: int) -> ActionSummary:
        record = self._record(episode)
        action = record.actions[number]
        message, is_foreign = action.message, record.start.is_foreign
        if message and is_foreign:
            call = describe_call("chat", {"to": message.to})
        else:
            call = describe_call(action.tool, action.args, is_foreign=is_foreign)
        return ActionSummary(
            episode=episode,
            action=number,
            title=record.start.scenario["task"]["title"],
            round=action.round,
            seat=action.seat,
            tool=action.tool,
            call=call if len(call) <= 100 else f"{call[:99]}…",
            text=message.text if message else action.result,
            refused=action.outcome == "refused",
        )
