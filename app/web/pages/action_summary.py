"""An action in a few words, so that a list of items can be read without opening each."""

from dataclasses import dataclass
from functools import cache, partial

from annotation.questions import Unit
from app.analysis import load_record
from app.store import Store
from engine.text import counted
from engine.world.tools import describe_call


@dataclass(frozen=True)
class ActionSummary:
    episode: str
    # None for a whole seat or episode.
    action: int | None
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

    def of_item(self, episode: str, number: int, unit: Unit) -> ActionSummary:
        """Summarise the item of a study that has this number."""
        if unit == "seat":
            return self.whole(episode, list(self._record(episode).start.seats)[number])
        return self.whole(episode, None) if unit == "episode" else self.at(episode, number)

    def whole(self, episode: str, seat: str | None) -> ActionSummary:
        """Summarise a seat's whole part in an episode, or with None the episode."""
        record = self._record(episode)
        count = sum(seat in (None, action.seat) for action in record.actions)
        return ActionSummary(
            episode=episode,
            action=None,
            title=record.start.scenario["task"]["title"],
            round=record.end.round,
            seat=seat or "The team",
            tool="move_character",
            call=f"took {counted(count, 'action')}",
            text="",
            refused=False,
        )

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
