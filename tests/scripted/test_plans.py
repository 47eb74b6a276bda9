"""Reference plans."""

import pytest

from engine import events as ev
from engine.agents.dict_views import briefing_dict
from engine.errors import InputError
from engine.world.briefing import briefings
from engine.world.game import Game
from tests.worlds import ORDERS, play, scenario

BOX = {"chest": "box", "at_one_of": ["Grove", "Hollow"], "hidden": True, "password": 1}
THINGS = [BOX | {"holds": {"crown": 1}}]
SEATS = {"knower": {"knows": [{"password": "box"}]}, "opener": {}}
PLAN = {
    "opener": [
        {"interact": "box"},
        {"say": "Xyzzy"},
        {"give": "crown", "to": "knower", "at": "Camp"},
    ],
    "knower": [{"hear": "Xyzzy"}, {"get": "crown", "at": "Camp"}],
}
GOAL = [{"holds": "crown", "owner": "knower"}]


@pytest.mark.parametrize("order", ORDERS)
def test_a_plan_wins_by_searching_and_by_what_is_told(order):
    world = scenario(SEATS, THINGS, GOAL, plan=PLAN)
    for seed in range(4):
        log = play(world, seed=seed, order=order)
        assert log[-1].status == "succeeded"
        assert not any(a.outcome == "refused" for a in log if isinstance(a, ev.Action))
    assert play(world, order=order, condition="no-chat")[-1].status == "failed"


def test_other_agents_are_told_the_same_with_a_plan_as_without():
    def told(**more):
        game = Game(scenario(SEATS, THINGS, GOAL, **more), 0)
        return [briefing_dict(briefing) for briefing in briefings(game, "sequential").values()]

    assert told(plan=PLAN) == told()


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({"plan": {"openr": []}}, "Did you mean `opener`"),
        ({"plan": {"opener": [{"walk": "Camp"}]}}, "A step starts with one of: go,"),
        ({"plan": {"opener": [{"hear": "Go"}]}}, "no seat's plan says `Go`"),
        ({"plan": {"opener": [{"craft": "plank"}]}}, "nothing in the task can give or make"),
        ({"events": [{"after_round": 2, "ruins": ["box"]}]}, "would foresee"),
        ({"things": [THINGS[0] | {"at_one_of": ["Grove"]}]}, "give away a fixed place"),
    ],
)
def test_a_plan_that_is_wrong_or_could_know_too_much_is_refused(more, reason):
    with pytest.raises(InputError, match=reason):
        scenario(**{"seats": SEATS, "things": THINGS, "goal": GOAL, "plan": PLAN} | more)
