"""How much the database grows for each action of a model, with every prompt recoverable."""

import asyncio
import hashlib
import json
from collections import Counter
from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.mock_model import Json, MockModel
from benchmarks.recording import main_tasks, record
from benchmarks.stored_play import count_turns, new_store, play_stored, specs_for
from engine.events import ModelCall
from engine.requests import unpack_requests
from tasks.runs import TaskRun


class _Listening(MockModel):
    def __init__(self, recorded: dict[str, TaskRun]) -> None:
        super().__init__(recorded)
        self.heard = Counter[bytes]()

    def answer(self, request: Json) -> Json:
        self.heard[_digest(request)] += 1
        return super().answer(request)


def measure(quick: bool) -> Iterator[Figure]:
    recorded = record(main_tasks(10 if quick else None))
    model, recovered = _Listening(recorded), Counter[bytes]()
    with model.in_place_of_litellm(), new_store() as (store, path):

        def size() -> int:
            with store.database.reading() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            return path.stat().st_size

        empty = size()
        played = asyncio.run(play_stored(store, specs_for(recorded)))
        grown = size() - empty
        for episode in played:
            calls = [event for event in store.log(episode.id) if isinstance(event, ModelCall)]
            recovered.update(map(_digest, unpack_requests(calls)))
    actions = count_turns(played, recorded)
    detail = f"{grown / 1e6:.1f} MB of SQLite for {actions:,} actions of a mock model"
    yield Figure("Growth an action", grown / actions / 1000, "{:.2f} KB", detail, at_most=3)
    exact = (recovered & model.heard).total() / actions
    yield Figure("Prompts recovered exactly as sent", exact, "{:.2%}", at_least=1)


def _digest(request: Json) -> bytes:
    prompt = [request["model"], request["messages"], request["tools"]]
    return hashlib.sha256(json.dumps(prompt, sort_keys=True).encode()).digest()
