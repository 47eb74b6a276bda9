"""An action in a few words, so that a list of items can be read without opening each."""

import json
from dataclasses import dataclass

from annotation.record import Record
from app.analysis import load_record
from app.store import Store


@dataclass(frozen=True)
class ActionSummary:
    """What a list shows of one action."""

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
        self._store, self._records = store, dict[str, Record]()

    def at(self, episode: str, number: int) -> ActionSummary:
        if episode not in self._records:
            self._records[episode] = load_record(self._store, episode)
        record = self._records[episode]
        action = record.actions[number]
        if message := action.message:
            call = f"tells {message.to or 'the team'}"
        else:
            given = [value for value in action.args.values() if value is not None]
            words = (v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in given)
            call = f"{action.tool.replace('_', ' ')}{': ' * bool(given)}{', '.join(words)}"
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
