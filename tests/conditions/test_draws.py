"""Random starts can be won, and what is drawn for one task says nothing of another."""

from itertools import combinations

import msgspec
import pytest

from engine import events as ev
from engine.runtime.episode import Episode
from engine.runtime.in_memory import MemoryHost, play_in_memory
from engine.runtime.setup import Setup
from engine.teams.parsing import parse_team
from engine.world.tiles import within
from tasks.loading import shipped_task
from tests.worlds import ORDERS, play, scenario

# One world under three titles: all that differs is the task's hash.
TRIPLETS = [
    scenario({"a": {}, "b": {}}, [], [{"reached": "Hollow"}], title=title) for title in "ABC"
]


def starts(task, seed=0, condition="random-spawn"):
    seats = Setup(task, seed, condition=condition).new_game().world.seats
    return [seat.tile for seat in seats.values()]


@pytest.mark.parametrize("id_", ["bare-hands", "blind-winches", "silver-hoist"])
def test_a_random_start_is_one_that_the_scripted_team_wins(id_):
    """Far starts lose these by the budget, by a timetable and by a deadline."""
    task = shipped_task(id_).scenario
    played = Setup(task, 42, condition="random-spawn").new_game().world.scenario
    assert starts(played, 42) != starts(task, 42, "full")
    ends = [play(played, "scripted", 42, order, "random-spawn")[-1] for order in ORDERS]
    assert [end.status for end in ends] == ["succeeded", "succeeded"]


def test_a_tight_deadline_keeps_the_start_near_on_every_seed():
    task = scenario({"a": {}}, [], [{"reached": "Grove", "by_round": 4}])
    logs = [play(task, "scripted", seed, condition="random-spawn") for seed in range(10)]
    assert {log[-1].status for log in logs} == {"succeeded"}
    assert len({str(log[0].state["a"]) for log in logs}) == 10


def test_a_task_that_is_not_known_to_be_winnable_moves_its_seats_a_little():
    task = scenario({"a": {}})
    [own], drawn = starts(task, 0, "full"), {starts(task, seed)[0] for seed in range(8)}
    assert len(drawn) > 4 and all(within(own, tile, 10) for tile in drawn)


def test_starts_differ_between_tasks():
    assert all(starts(one) != starts(other) for one, other in combinations(TRIPLETS, 2))


@pytest.mark.parametrize("team", ["random", "scripted:noise=0.5"])
@pytest.mark.parametrize("condition", ["full", "no-roles"])
def test_a_teams_draws_differ_between_tasks_and_repeat_within_one(team, condition):
    def calls(task):
        log = play(task, team, 3, condition=condition)
        return [(e.tool, e.args) for e in log if isinstance(e, ev.Action)]

    assert all(calls(one) != calls(other) for one, other in combinations(TRIPLETS, 2))
    assert calls(TRIPLETS[0]) == calls(TRIPLETS[0])


def test_a_log_with_no_team_seed_goes_on_with_the_slips_that_it_began_with():
    team = parse_team("scripted:noise=0.3")
    setup = Setup(shipped_task("magic-staff").scenario, 3, stored_team_seed=3)
    log = play_in_memory(setup, team)
    older = msgspec.structs.replace(log[0], team_seed=None)
    again = play_in_memory(Setup.from_start(older), team, [older, *log[1:20]])
    assert again[1:] == log[1:]
    assert Episode(Setup.from_start(older), team, MemoryHost(), ()).start_event().team_seed == 3
