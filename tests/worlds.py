"""Small worlds for tests, written as task files and read by the real loader."""

import json
import tempfile
from pathlib import Path

from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from engine.world.game import Game
from tasks.loading import load_task

SEEDS = (0, 1, 42, 314, 819)
ORDERS = ("sequential", "simultaneous")
# Every category, from 3 seats to 20. The list is fixed so that a new task makes no test slower.
SAMPLE_TASKS = (
    "fever-cure",
    "forge-team",
    "keep-vault",
    "lighthouse",
    "long-night",
    "lost-crown",
    "magic-staff",
    "marsh-wyrm",
    "star-chart",
)

# A field, a walled yard in the east with one door, and an island in the south.
MAP = {
    "title": "Test field",
    "places": {
        "Camp": {"x": 4, "y": 4, "radius": 3},
        "Grove": {"x": 34, "y": 4, "radius": 3},
        "Hollow": {"x": 20, "y": 15, "radius": 2},
        "Door": {"x": 45, "y": 4, "radius": 0},
        "Yard": {"x": 55, "y": 4, "radius": 3},
        "Island": {"x": 10, "y": 23, "radius": 2},
    },
    "rows": [
        *("." * 45 + ("_" if y == 4 else "#") + "_" * 14 for y in range(18)),
        *("~" * 60 for _ in range(3)),
        *("~" * 5 + ":" * 11 + "~" * 44 for _ in range(5)),
    ],
}


def task_data(seats, things=(), goal=None, **more):
    """Seats start at Camp unless they say otherwise. The default goal is out of reach."""
    return {
        "title": "Test",
        "category": "coordination",
        "map": MAP,
        "rounds": 60,
        "seats": {name: {"at": "Camp", **seat} for name, seat in seats.items()},
        "things": list(things),
        "goal": goal or [{"holds": "crown", "count": 99}],
        **more,
    }


def scenario(*args, **more):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.yaml")
        path.write_text(json.dumps(task_data(*args, **more)))
        return load_task(path).scenario


class Table:
    """A game that a test plays by hand, in round 1 to begin with."""

    def __init__(self, *args, seed=0, **more):
        self.game = Game(scenario(*args, **more), seed)
        self.world, self.things = self.game.world, self.game.world.things
        self.steps = []
        self.game.begin_round("sequential")

    def act(self, seat, tool, **args):
        self.steps.append(self.game.act(seat, tool, args))
        return self.steps[-1]

    def do(self, seat, tool, **args):
        """Calls again for as long as the tool is walking, and expects it to work."""
        while (step := self.act(seat, tool, **args)).outcome == "walking":
            pass
        assert step.outcome == "done", step.result
        return step

    def refusal(self, seat, tool, **args):
        before = self.game.state_hash
        step = self.act(seat, tool, **args)
        assert step.outcome == "refused", step.result
        assert self.game.state_hash == before
        return step.result

    def rounds(self, count=1):
        for _ in range(count):
            self.game.end_round()
            if not self.game.verdict:
                self.game.begin_round("sequential")

    def chain(self, *steps):
        """The numbers of these actions and of all that they drew on."""
        found, stack = set(), [step.number for step in steps]
        while stack:
            if (number := stack.pop()) not in found:
                found.add(number)
                stack += [link.action for link in self.steps[number].links]
        return found


def play(scenario, team="scripted", seed=0, order="sequential", condition="full"):
    return play_in_memory(Setup(scenario, seed, order, condition), parse_team(team))
