"""Seeds that no certificate uses. `python -m benchmarks.fresh_seeds` plays 20 on every task."""

import pytest

from engine.agents.scripted.win_check import play_scripted
from tasks.loading import shipped_task
from tasks.runs import TaskRun


@pytest.mark.parametrize(
    ("id_", "seed", "order"),
    [
        ("three-farms", 4241, "sequential"),
        ("three-farms", 4262, "simultaneous"),
        ("three-farms-hard", 4241, "sequential"),
        # One of a pair leaves for the boss before the other has seen it.
        ("two-fronts", 4241, "sequential"),
        # A monster dies out of sight of those who wait at its lair.
        ("corsair-fort", 4256, "simultaneous"),
        # The first fire is ready a round late.
        ("ember-road", 4248, "simultaneous"),
        # Two swarms strike from out of sight.
        ("hornet-summer", 4245, "sequential"),
        # A seat has seen the gate shut, before its teammates reached the plates.
        ("pilgrims-crossing", 4257, "sequential"),
        ("ebb-tide-hard", 4243, "sequential"),
    ],
)
def test_the_scripted_team_wins(id_, seed, order):
    assert TaskRun(shipped_task(id_), "scripted", seed, order).end.status == "succeeded"


@pytest.mark.parametrize("order", ["sequential", "simultaneous"])
def test_a_rehearsal_ends_as_the_episode_does(order):
    task = shipped_task("magic-staff")
    rounds = TaskRun(task, order=order).end.round
    assert play_scripted(task.scenario.rewritten(rounds=rounds), 0, order).won
    assert play_scripted(task.scenario.rewritten(rounds=rounds - 1), 0, order).out_of_rounds
