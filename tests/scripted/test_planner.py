"""The planner is general: it wins tasks unlike the shipped ones, and survives those it cannot."""

import pytest

from tests.worlds import ORDERS, play, scenario

CUTTER = {"skills": {"woodcutting": 10}, "gear": ["axe"]}
KNIGHT = {"skills": {"combat": 20}, "gear": ["iron_sword"]}
OAKS = {"node": "oak", "at": "Grove", "count": 3}
CROWN = [{"holds": "crown", "owner": "a"}]


def crown_at(where, **more):
    return {"chest": "box", "at": where, "holds": {"crown": 1}} | more


TASKS = {
    "through a portal and back": lambda: scenario(
        {"a": {}, "b": {"skills": {"lockpicking": 5}}},
        [
            {"portal": "out", "at": "Hollow", "to": "Island"},
            {"portal": "back", "at": "Island", "to": "Hollow"},
            crown_at("Island", skill={"lockpicking": 5}),
        ],
        CROWN,
    ),
    "a search with no clue": lambda: scenario(
        {"a": {}}, [crown_at(None, at_one_of=["Grove", "Hollow"], hidden=True)], CROWN
    ),
    "a place that one seat knows": lambda: scenario(
        {"a": {"skills": {"lockpicking": 5}}, "b": {"knows": [{"location": "box"}]}},
        [crown_at([40, 16], hidden=True, skill={"lockpicking": 5})],
        CROWN,
    ),
    "a key that a monster drops": lambda: scenario(
        {"a": {}, "b": KNIGHT},
        [
            {"monster": "ogre", "at": "Hollow"},
            {"gate": "door", "at": "Door", "key": "brass_key"},
            crown_at("Yard"),
        ],
        CROWN,
        rules={"monsters": {"ogre": {"hp": 50, "damage": 5, "drops": {"brass_key": 1}}}},
    ),
    "a boss's loot": lambda: scenario(
        {"a": {}, "knight": KNIGHT | {"count": 4, "hp": 200}},
        [{"monster": "marsh_wyrm", "at": "Hollow"}],
        [{"holds": "wyrm_scale", "owner": "a"}],
    ),
    "a weapon that must be bought": lambda: scenario(
        {"a": {"bag": {"coin": 9}}, "b": {"skills": {"combat": 10}}},
        [
            {"monster": "ghost", "at": "Hollow"},
            {"merchant": "shop", "at": "Grove", "sells": {"dagger": 9}},
        ],
        [{"defeated": "ghost"}],
        rules={"monsters": {"ghost": {"hp": 30, "damage": 5, "only_hurt_by": "dagger"}}},
    ),
    "a gate that a building opens": lambda: scenario(
        {"a": CUTTER, "b": {"skills": {"building": 5}}},
        [
            OAKS,
            {"site": "fire_pit", "at": "Hollow"},
            {"gate": "door", "at": "Door", "opened_by": ["fire_pit"]},
        ],
        [{"reached": "Yard", "count": 2}],
    ),
    "a gate that opens late": lambda: scenario(
        {"a": {}},
        [{"gate": "door", "at": "Door", "opens_in_round": 12, "open_for": 2}],
        [{"reached": "Yard"}],
    ),
    "plates that latch a gate for those who held them": lambda: scenario(
        {"a": {}, "b": {}, "c": {}},
        [
            {"plate": "near", "at": "Camp"},
            {"plate": "far", "at": "Hollow"},
            {"gate": "door", "at": "Door", "opened_by": ["near", "far"], "stays_open": True},
        ],
        [{"reached": "Yard", "count": 3}],
    ),
    "levers in order, the far one first": lambda: scenario(
        {"a": {}, "b": {}},
        [{"lever": "far", "at": "Yard"}, {"lever": "near", "at": "Camp"}],
        [{"activated": "far"}, {"activated": "near"}],
        constraints={"in_order": True},
    ),
    "a tool that must be made": lambda: scenario(
        {
            "a": {"skills": {"woodcutting": 10}},
            "b": {"skills": {"smithing": 5}, "bag": {"iron_bar": 1}},
        },
        [OAKS],
        [{"holds": "log", "count": 2, "each": True}],
        rules={"recipes": {"axe": {"uses": {"iron_bar": 1}, "skill": {"smithing": 5}}}},
    ),
    "waiting for a node to regrow": lambda: scenario(
        {"a": CUTTER}, [{"node": "oak", "at": "Grove"}], [{"holds": "log", "count": 5}]
    ),
    "cloaks against the cold": lambda: scenario(
        {"a": {"skills": {"weaving": 10}}, "b": KNIGHT},
        [{"monster": "boar", "at": "Camp", "count": 4}],
        [{"defeated": "boar", "count": 4}],
        cold=5,
        constraints={"alive": True, "until": 45},
    ),
}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("name", TASKS)
def test_the_planner_wins(name, order):
    task = TASKS[name]()
    for seed in range(3):
        end = play(task, seed=seed, order=order)[-1]
        assert end.status == "succeeded", f"seed {seed}: {end.reason}"


@pytest.mark.parametrize("name", TASKS)
def test_noise_and_silence_never_crash_a_member(name):
    task = TASKS[name]()
    logs = [play(task, "scripted:noise=0.5", seed) for seed in range(3)]
    logs.append(play(task, condition="no-chat"))
    assert all(log[-1].status in ("succeeded", "failed") for log in logs)


@pytest.mark.parametrize(
    "impossible",
    [{"holds": "crown"}, {"crafted": "iron_sword"}, {"traded": "bread"}, {"reached": "Island"}],
)
def test_the_team_does_what_it_can_of_a_task_that_cannot_be_won(impossible):
    end = play(scenario({"a": CUTTER, "b": {}}, [OAKS], [impossible, {"holds": "log"}]))[-1]
    assert (end.status, end.partial) == ("failed", 0.5)


def test_a_gift_that_comes_before_the_receiver_has_planned_still_counts():
    seats = {"giver": {"bag": {"flax": 2}}, "weaver": {"skills": {"weaving": 10}}}
    assert play(scenario(seats, goal=[{"crafted": "rope"}]))[-1].status == "succeeded"
