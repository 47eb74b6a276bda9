"""Stored episodes whose analysis a test knows, and mock judges for them."""

import asyncio
import threading
from functools import cache

from msgspec.structs import replace
from sqlalchemy import func, select

from annotation.methods import CCE_METHODS
from app.analysis import Judge, overview, run_judge
from app.episodes.spec import EpisodeSettings
from engine import events as ev
from engine.agents.providers.settings import ModelSettings
from engine.teams.parsing import parse_team
from tests.annotation.episodes import TWELVE, call, record_of, staff_task, twelve_of_27
from tests.mock_judge import answer, mock_judge, sections

# A first request waits for the import of litellm, which is slow on a loaded machine.
PATIENCE = 150
_played = cache(twelve_of_27)
# The episode of 27 actions takes one call for each of its 9 rounds, and one for its message.
TRACE_CALLS, ALL_CALLS = 9, 10
WITHOUT_JUDGE = [name for name, method in CCE_METHODS.items() if method.needs != "verdicts"]


def keep(store, log, origin="run"):
    start, *rest = (replace(event) for event in log)
    lease = store.create(start, EpisodeSettings(team=parse_team("idle")).to_store(), origin)
    for stored in [lease.append(event) for event in rest]:
        stored.result()
    store.release(lease)
    return lease.episode


def won(store):
    return keep(store, _played().log)


def lost(store):
    return keep(store, _played(7).log)


def foreign(store, status="succeeded"):
    start, *middle, end = _played().log
    task = {"title": "From elsewhere", "story": "", "category": None}
    start = replace(start, scenario={"id": "far", "map": None, "task": task}, checkpoints=[])
    middle = [
        replace(e, outcome="unknown", result="", links=[]) if isinstance(e, ev.Action) else e
        for e in middle
    ]
    return keep(store, [start, *middle, replace(end, met_by=[], status=status)], "import")


def chatting(store, *texts, team="talkers"):
    """The joiner says these in turn, and the others sleep."""
    turns = {"joiner": [call("chat", message=text) for text in texts]}
    start, *rest = record_of(staff_task(), turns, len(texts)).log
    return keep(store, [replace(start, team=team), *rest])


def knowing(request):
    """Says yes to the twelve, and finds a false claim in every message."""
    if messages := sections(request)["Messages"]:
        faults = [{"kind": "false_claim", "reason": "It has no <b>logs</b>\x00 木材."}]
        return answer([{"action": number, "faults": faults} for number in messages])
    return mock_judge(lambda line: int(line[1]) in TWELVE)(request)


class Held:
    """Answers as `knowing` does, but keeps one request waiting until it is let go."""

    def __init__(self, at):
        self._left, self.reached, self.go = at, threading.Event(), threading.Event()

    def __call__(self, request):
        self._left -= 1
        if self._left == 0:
            self.reached.set()
            self.go.wait(PATIENCE)
        return knowing(request)

    def wait(self):
        assert self.reached.wait(PATIENCE), "The judge was not asked."


def judge_at(server, name="mock", **settings):
    given = {"model": "openai/mock", "endpoint": server.url, "retries": 0} | settings
    return Judge(name, ModelSettings(**given))


def judge(store, id_, who, *guideline, **options):
    return asyncio.run(run_judge(store, id_, who, *guideline, **options))


def judged(store, id_):
    return [method for method in overview(store, id_)["methods"] if method["method"] == "judge"]


def rows_in(store, table):
    with store.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))
