"""Plays workflow teams in memory, and reads their logs."""

import json

from engine import events as ev
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import led_by, parse_team
from engine.workflow.lead import LeadSpec, SavedWorkflow
from tests.loopback import Loopback
from tests.models.playing import Played, stored
from tests.worlds import scenario

# After round 3 the near oaks burn, and nobody is told. Only a merchant has logs then.
FIRE = {
    "seats": {
        "cutter": {"skills": {"woodcutting": 10}, "gear": ["axe"]},
        "joiner": {"skills": {"carpentry": 10}, "at": "Hollow"},
        "buyer": {"bag": {"coin": 20}},
    },
    "things": [
        {"node": "oak", "at": "Camp", "count": 2},
        {"station": "workbench", "at": "Hollow"},
        {"merchant": "trader", "at": "Grove", "sells": {"log": 2}},
    ],
    "goal": [{"crafted": "stick", "count": 3}],
}
BURNING = [{"after_round": 3, "ruins": ["oak"], "told": ["buyer"]}]


def fire(events=BURNING, **more):
    return scenario(**FIRE | more, events=events)


def following(steps, workers="scripted"):
    """A team that runs these steps as a saved workflow."""
    saved = SavedWorkflow(label="test.yaml", text=json.dumps({"steps": steps}))
    return led_by(parse_team(workers), LeadSpec(mode="static", saved=saved))


def play(task, team, order="sequential", past=(), condition="full", rounds=None):
    team = parse_team(team) if isinstance(team, str) else team
    log = play_in_memory(Setup(task, 0, order, condition, rounds), team, past)
    return Played(stored(log), [])


def play_mock(respond, task, team="dynamic:openai/mock", **terms):
    with Loopback(respond) as server:
        played = play(task, parse_team(team, server.url), **terms)
    assert server.faults == []
    return Played(played.log, server.requests)


def most_at_once(log):
    """Also checks that no seat has two workers, or two turns in a round, or one with no worker."""
    running, turns, most = set(), set(), 0
    for event in log:
        if isinstance(event, ev.WorkerStart):
            assert event.seat not in running
            running.add(event.seat)
        elif isinstance(event, ev.WorkerEnd):
            running.remove(event.seat)
        elif isinstance(event, ev.TurnEvent):
            assert event.seat in running
            assert (event.round, event.seat) not in turns
            turns.add((event.round, event.seat))
        most = max(most, len(running))
    assert not running
    return most


def course(log):
    """All that happened, without the model calls and their timing."""
    kept = (event for event in log[1:] if not isinstance(event, ev.ModelCall))
    return [ev.encode(event).split(b",", 2)[::2] for event in kept]
