import pytest

from engine import events as ev
from tasks.loading import shipped_task
from tests.worlds import SAMPLE_TASKS, play

every_task = pytest.mark.parametrize("task", [*map(shipped_task, SAMPLE_TASKS)], ids=lambda t: t.id)


def actions(log, tool=None):
    return [e for e in log if isinstance(e, ev.Action) and tool in (None, e.tool)]


def test_members_share_nothing_but_chat():
    """Without it, a word that one seat knows never reaches the seat that needs it."""
    log = play(shipped_task("lost-crown").scenario, condition="no-chat")
    assert log[-1].status == "failed"
    assert log[-1].met_by[0], "the locksmith still finds the chest by searching"
    assert not any("password" in action.args for action in actions(log, "interact"))


def test_members_tell_each_other_what_they_read():
    log = play(shipped_task("lost-crown").scenario)
    said = " ".join(action.message.text for action in actions(log, "chat"))
    readings = [a.result.split("reads: ")[1] for a in actions(log) if "reads: " in a.result]
    assert len(readings) == 2
    assert all(reading in said for reading in readings)


def test_noise_makes_members_wander_over_gather_mis_deliver_and_quit():
    scenario = shipped_task("fever-cure").scenario
    clean = play(scenario)
    noisy = [play(scenario, "scripted:noise=0.4", seed) for seed in range(12)]

    def routes(log):
        return {(a.seat, a.args["to"]) for a in actions(log, "transfer_items")}

    def harvests(log):
        return sum(a.outcome == "done" for a in actions(log, "harvest_resource"))

    def wanders(log):
        return any("x" in action.args for action in actions(log, "move_character"))

    assert all(map(wanders, noisy)) and not wanders(clean)
    assert max(map(harvests, noisy)) > harvests(clean)
    assert any(routes(log) - routes(clean) for log in noisy)
    assert any("I think" in a.args["summary"] for log in noisy for a in actions(log, "complete"))
    assert any(log[-1].status == "failed" for log in noisy)


@every_task
def test_the_random_team_names_only_what_it_sees_or_holds(task):
    for action in actions(play(task.scenario, "random", 5)):
        if action.tool not in ("craft_item", "trade_item", "chat"):
            names = [name for name in action.args.values() if name not in task.scenario.map.places]
            assert all(name in action.observation for name in names), action
