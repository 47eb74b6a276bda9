"""Episodes written turn by turn, so that a test knows which actions won them."""

from annotation.record import Record
from engine import events as ev
from engine.agents.protocol import Call, SeatedAgent
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from tests.worlds import scenario

SLEEP = Call("sleep")
CHOP = Call("harvest_resource", {"target": "oak"})


def call(tool, **args):
    return Call(tool, args, reasoning="PRIVATE-THOUGHT")


def give(to, item, count=1):
    return call("transfer_items", to=to, item=item, count=count)


class Written:
    """Each seat makes the calls of its list, one a round, and then sleeps."""

    label = "SECRET-MODEL"

    def __init__(self, turns):
        self.turns = turns

    def fill(self, briefings, seed, host, calls):
        return {seat: SeatedAgent(self, "scripted", self.label) for seat in briefings}

    async def act(self, observation):
        calls = self.turns.get(observation.seat, [])
        return calls[observation.round - 1] if observation.round <= len(calls) else SLEEP


def record_of(task, turns, rounds=None):
    log = play_in_memory(Setup(task, rounds=rounds), Written(turns))
    return Record([ev.decode(ev.encode(event)) for event in log])


def staff_task(mage_at="Camp"):
    cutter = {"skills": {"woodcutting": 10}, "bag": {"axe": 1}}
    seats = {
        "cutter": cutter,
        "joiner": {"skills": {"carpentry": 10, "woodcutting": 10}, "gear": ["axe"]},
        "mage": {"at": mage_at, "skills": {"magic": 10}, "bag": {"focus_gem": 1, "coin": 1}},
    }
    things = [
        {"node": "oak", "at": "Camp", "count": 2},
        {"station": "workbench", "at": "Camp"},
        {"station": "altar", "at": "Camp"},
    ]
    return scenario(
        seats, things, [{"crafted": "stick"}, {"holds": "magic_staff", "owner": "mage"}]
    )


TO_CAMP = call("move_character", target="Camp")
STAFF_TURNS = {
    "cutter": [
        call("equip_item", item="axe"),
        CHOP,
        CHOP,
        give("joiner", "log"),
        give("joiner", "log"),
    ],
    "joiner": [
        call("chat", message="I need two logs."),
        *[SLEEP] * 4,
        call("craft_item", item="stick"),
        give("mage", "stick"),
    ],
    "mage": [*[TO_CAMP] * 4, *[SLEEP] * 4, call("craft_item", item="magic_staff")],
}
TWELVE = [0, 2, 3, 5, 6, 8, 9, 11, 12, 16, 19, 26]


def twelve_of_27(rounds=None):
    """Won by the last of its 27 actions, if it is given nine rounds."""
    return record_of(staff_task(mage_at=[40, 4]), STAFF_TURNS, rounds)
