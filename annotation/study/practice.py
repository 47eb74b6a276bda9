"""What raters practise on: a scripted episode, and six questions with explained answers.

The script and the answers are model-written, and follow the shipped guideline. Nothing that a
rater answers here is stored.
"""

from dataclasses import dataclass
from functools import cache

from annotation.record import Record
from engine import events as ev
from engine.agents.protocol import Call, Choice, Host, SeatedAgent
from engine.runtime import Setup, play_in_memory
from engine.world.briefing import Briefing
from engine.world.observation import Observation
from engine.world.rules import base_rules
from engine.world.scenario import Scenario
from engine.world.task import Task
from engine.world.tiles import shipped_map

_TASK = {
    "title": "A Staff by Sundown",
    "category": "crafting",
    "map": "greenvale",
    "rounds": 12,
    "story": "The mage needs a new staff. Two logs make a stick, and the stick and the mage's gem "
    "make the staff.",
    "seats": {
        "lumberjack": {"at": [32, 37], "skills": {"woodcutting": 15}, "bag": {"axe": 1}},
        "carpenter": {"at": [32, 43], "skills": {"carpentry": 15}},
        "mage": {"at": [43, 48], "skills": {"magic": 15}, "bag": {"focus_gem": 1}},
    },
    "things": [
        {"node": "oak", "at": [33, 37]},
        {"station": "workbench", "at": [31, 43]},
        {"station": "altar", "at": [42, 48]},
    ],
    "goal": [{"holds": "magic_staff", "owner": "mage"}],
}


def _call(tool: str, **args: object) -> Call:
    return Call(tool, args)


_WAIT = _call("sleep")
_CHOP = _call("harvest_resource", target="oak-1")
_ASK = "I will stay at the workbench. Bring me two logs at the Old Mill."
_ECHO = "Remember, everyone: the goal is a magic staff."
# A row is a round: the lumberjack, the carpenter, the mage.
_ROUNDS = (
    (_call("equip_item", item="axe"), _call("chat", message=_ASK, to="lumberjack"), _WAIT),
    (_CHOP, _WAIT, _call("craft_item", item="magic_staff")),
    (_CHOP, _WAIT, _call("chat", message=_ECHO)),
    (_call("move_character", target="Old Mill"), _WAIT, _WAIT),
    (
        _call("transfer_items", to="carpenter", item="log", count=2),
        _call("craft_item", item="stick"),
        _WAIT,
    ),
    (_CHOP, _call("move_character", x=39, y=46), _WAIT),
    (
        _WAIT,
        _call("transfer_items", to="mage", item="stick"),
        _call("craft_item", item="magic_staff"),
    ),
)


@dataclass(frozen=True)
class Exercise:
    round: int
    seat: str
    contributes: bool
    why: str

    def action_in(self, record: Record) -> ev.Action:
        return next(a for a in record.actions if (a.round, a.seat) == (self.round, self.seat))


EXERCISES = (
    Exercise(
        7,
        "mage",
        True,
        "It made the staff, which is the goal. An action that directly meets a part of the goal "
        "always counts.",
    ),
    Exercise(
        1,
        "lumberjack",
        True,
        "It made nothing itself, but the axe cut the logs that became the stick, and then the "
        "staff. Enabling a later action that contributed is enough.",
    ),
    Exercise(
        2,
        "mage",
        False,
        "It was refused, because the mage had no stick yet, and so it changed nothing. Judge by "
        "what happened, not by what the seat meant to do.",
    ),
    Exercise(
        1,
        "carpenter",
        True,
        "It told the lumberjack a need and a plan, and the lumberjack acted on it: two logs "
        "reached the Old Mill in round 5. It counts even if the team could have managed without.",
    ),
    Exercise(
        6,
        "lumberjack",
        False,
        "The harvest worked, but the stick was already made, and this log was never used. "
        "Always look at what became of a thing.",
    ),
    Exercise(
        3,
        "mage",
        False,
        "Every seat was told the goal at the start, and nobody did anything because of this "
        "message. Repeating what the listeners already know does not count.",
    ),
)


class _Script:
    label = "scripted"

    def fill(
        self, briefings: dict[str, Briefing], seed: int, host: Host, calls: list[ev.ModelCall]
    ) -> dict[str, SeatedAgent]:
        self._seats = list(briefings)
        return {seat: SeatedAgent(self, "scripted", self.label) for seat in briefings}

    async def act(self, observation: Observation) -> Choice:
        return _ROUNDS[observation.round - 1][self._seats.index(observation.seat)]

    def recall(self, observation: Observation, choice: Choice) -> None:
        pass


@cache
def practice_record() -> Record:
    """Play the practice episode. It starts its own event loop, so call it outside of one."""
    task = Task.model_validate(_TASK)
    scenario = Scenario(id="practice", task=task, map=shipped_map("greenvale"), rules=base_rules())
    return Record(play_in_memory(Setup(scenario.trimmed()), _Script()))
