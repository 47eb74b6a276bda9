"""The conditions that rewrite the task."""

import re

import pytest

from engine.agents.scripted.win_check import can_be_won
from engine.conditions import find_condition
from engine.errors import InputError
from engine.events import LostTurn
from engine.runtime.setup import Setup
from engine.world.briefing import briefings
from engine.world.briefing_text import public_text, seat_text
from engine.world.scenario import Scenario
from engine.world.validation import reference_problems
from tasks.loading import shipped_task
from tests.worlds import play, scenario

GUILD = scenario(
    {
        "guard": {
            "count": 2,
            "skills": {"combat": 9},
            "gear": ["spear"],
            "bag": {"coin": 3},
            "brief": "Guard the door, and obey the head cook's word.",
        },
        "ann": {
            "role": "head_cook",
            "at": "Grove",
            "skills": {"combat": 12, "cooking": 5},
            "gear": ["iron_sword"],
            "knows": [{"password": "safe"}],
            "hp": 150,
        },
    },
    [
        {
            "merchant": "grocer",
            "at": "Camp",
            "sells": {"log": 9},
            "for_roles": {"guard": {"sells": {"log": 2}}, "head_cook": {"sells": {"log": 5}}},
        },
        {"chest": "safe", "at": "Hollow", "password": 1, "holds": {"crown": 1}},
        {"sign": "notice", "at": "Camp", "text": "Guards only. Ask Ann."},
    ],
    [
        {"holds": "log", "owner": "guard", "each": True},
        {"holds": "log", "owner": "ann"},
        {"reached": "Hollow", "count": 2},
    ],
    story="The guards and a Head Cook need wood.",
    constraints={"alive": ["guard-2"]},
    events=[
        {"after_round": 50, "knocks_out": ["ann"], "told": ["guard"], "says": "Ann faints."},
        {"after_round": 51, "knocks_out": ["guard-1"], "ruins": ["grocer"]},
    ],
)


def played(condition, task=GUILD, seed=0):
    result = find_condition(condition).prepare(task, seed, can_be_won)
    assert list(reference_problems(result)) == []
    assert (
        Scenario.model_validate(result.model_dump(mode="json")).model_dump() == result.model_dump()
    )
    assert (result.written_hash, result.written_roles) == (task.content_hash, task.roles)
    return result


def test_one_seat_has_all_and_owes_all():
    alone = played("single-agent")
    [seat] = alone.seats.values()
    assert (seat.skills, seat.hp) == ({"combat": 12, "cooking": 5}, 150)
    assert (seat.gear, seat.bag) == (["iron_sword"], {"coin": 6, "spear": 2})
    assert [clue.password for clue in seat.knows] == ["safe"]
    assert alone.things["grocer"].prices("solo").sells == {"log": 2}
    goal = [point.describe() for point in alone.task.goal]
    assert goal == ["solo holds 2 log", "solo holds 3 log", "a seat reaches Hollow"]
    assert [(event.ruins, event.knocks_out) for event in alone.task.events] == [(["grocer"], [])]


def test_neutral_names_reach_every_reference():
    neutral = played("no-roles")
    assert neutral.roles == {"agent-1": "group-1", "agent-2": "group-1", "agent-3": "agent-3"}
    assert neutral.task.story == "group-1 and agent-3 need wood."
    assert neutral.seats["agent-1"].brief == "Guard the door, and obey agent-3's word."
    assert neutral.things["grocer"].prices("group-1").sells == {"log": 2}
    assert not re.search(r"guard(?! the)|cook\b|\bann\b", neutral.task.model_dump_json(), re.I)
    assert neutral.written_names(["group-1", "agent-3", "ann"]) == [*GUILD.seats, "ann"]


@pytest.mark.parametrize("task", ["forge-team", "star-chart", "marsh-wyrm", "lost-crown"])
def test_a_shipped_task_keeps_no_role_and_stays_winnable(task):
    written = shipped_task(task).scenario
    told = briefings(Setup(played("no-roles", written)).new_game(), "sequential").values()
    text = " ".join([public_text(next(iter(told)).guide), *map(seat_text, told)])
    assert not re.findall(rf"\b({'|'.join(written.roles.values())})s?\b", text, re.I)
    assert play(written, condition="no-roles")[-1].status == "succeeded"


def test_a_reference_plan_is_renamed_or_dropped():
    steps = [{"meet": ["b"], "at": "Camp"}, {"give": "log", "to": "b-2"}]
    seats = {"a": {"bag": {"log": 1}}, "b": {"count": 2}}
    task = scenario(seats, goal=[{"holds": "log", "owner": "b-2"}], plan={"a": steps})
    assert played("no-roles", task).task.plan["agent-1"][1].to == "agent-3"
    assert play(task, condition="no-roles")[-1].status == "succeeded"
    assert played("single-agent", task).task.plan == {}


def test_a_verifier_sees_the_written_names():
    task = GUILD.rewritten(verifier="check.py:won", goal=GUILD.task.goal[2:], events=[])
    task = Scenario(id="t", task=task.task, map=task.map, rules=task.rules)
    seen = []
    game = Setup(task, condition="no-roles", verifier=seen.append).new_game()
    game.begin_round("sequential")
    for seat in ["agent-1", "agent-2"] * 5:
        game.act(seat, "move_character", {"target": "Hollow"})
    assert (seen[0]["ann"]["id"], seen[0]["ann"]["type"]) == ("ann", "head_cook")
    assert "agent-1" not in seen[0]
    with pytest.raises(InputError, match="Python verifier"):
        played("single-agent", task)


def test_a_random_start_gives_nothing_away():
    task = scenario(
        {"a": {"count": 6}, "inmate": {"at": "Yard"}, "hurt": {"knocked_out": True}},
        [{"gate": "door", "at": "Door"}, {"sign": "stone", "at": "Grove"}],
        [{"reached": "Hollow"}, {"discovered": "stone"}],
    )
    usual, tiles = Setup(task).new_game().world.seats, set()
    for seed in range(20):
        game = Setup(task, seed, condition="random-spawn").new_game()
        seats = game.world.seats
        assert game.goal.achieved == [0, 0]
        assert seats["hurt"].tile == usual["hurt"].tile and seats["inmate"].x > 45
        assert all(seat.x < 45 and seat.y < 18 for seat in seats.values() if seat.type == "a")
        tiles |= {seat.tile for seat in seats.values()}
    assert len(tiles) > 100
    starts = [played(c, task, 3).seats.values() for c in ("random-spawn", "no-roles+random-spawn")]
    assert [seat.at for seat in starts[0]] == [seat.at for seat in starts[1]]


@pytest.mark.parametrize(
    ("task", "condition", "status"),
    [
        ("magic-staff", "single-agent", "succeeded"),
        ("star-chart", "single-agent", "succeeded"),
        ("lost-crown", "single-agent", "succeeded"),
        ("marsh-wyrm", "single-agent=team-turns", "succeeded"),
        # Two plates must be held at once.
        ("keep-vault", "single-agent", "failed"),
        ("magic-staff", "isolated", "failed"),
        ("star-chart", "discussion=3", "succeeded"),
        ("forge-team", "random-spawn", "succeeded"),
    ],
)
def test_the_scripted_team_shows_what_can_be_won(task, condition, status):
    log = play(shipped_task(task).scenario, condition=condition)
    assert log[-1].status == status
    assert not [event for event in log if isinstance(event, LostTurn)]
