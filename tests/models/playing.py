"""Plays `magic-staff` against a mock model server, through real litellm."""

from dataclasses import dataclass

from engine import events as ev
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.spec import TeamSpec
from tasks.loading import shipped_task
from tests.loopback import Loopback


@dataclass
class Played:
    log: list
    requests: list

    def of(self, kind):
        return [event for event in self.log if isinstance(event, kind)]

    @property
    def calls(self):
        return self.of(ev.ModelCall)

    @property
    def turns(self):
        return [turn for turn in self.of(ev.TurnEvent) if turn.seat == "lumberjack"]

    @property
    def end(self):
        return self.log[-1]


def setup(rounds=None, order="sequential", task="magic-staff", seed=0):
    return Setup(shipped_task(task).scenario, seed, order, rounds=rounds)


def stored(log):
    """The log as it comes back from storage, which must be as it went in."""
    again = [ev.decode(ev.encode(event)) for event in log]
    for before, after in zip(log[1:], again[1:], strict=True):
        assert not isinstance(before, ev.ModelCall) or before == after
        assert getattr(before, "args", None) == getattr(after, "args", None)
    return again


def team_at(server, everyone=False, model="openai/mock", **settings):
    """The model is the lumberjack, beside idle teammates, unless it is `everyone`."""
    bare = model.startswith(("anthropic", "ollama", "azure"))
    agent = {"model": model, "endpoint": server.root if bare else server.url, **settings}
    seats = {} if everyone else {"lumberjack": agent}
    return TeamSpec(label="mock", default=agent if everyone else "idle", seats=seats)


def play(respond, rounds=2, *, past=(), order="sequential", task="magic-staff", **settings):
    with Loopback(respond) as server:
        log = play_in_memory(setup(rounds, order, task), team_at(server, **settings), past)
    assert server.faults == []
    return Played(stored(log), server.requests)
