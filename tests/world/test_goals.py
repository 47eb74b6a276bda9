import pytest

from engine.errors import InputError
from engine.world.goals import partial_success
from tests.worlds import Table, play, scenario

PILE = {"pile": "heap", "at": "Camp", "holds": {"log": 4, "axe": 1}}
LEVERS = [{"lever": name, "at": "Camp"} for name in ("left", "right")]
PULL_BOTH = [{"activated": "left"}, {"activated": "right"}]


def status(table):
    return table.game.verdict and table.game.verdict.status


def test_partial_success_is_the_mean_of_capped_shares():
    assert partial_success([1, 9, 0], [4, 3, 1]) == pytest.approx((0.25 + 1 + 0) / 3)


def test_holds_follows_the_present_state_and_counts_worn_items():
    goal = [{"holds": "axe", "owner": "a"}, {"holds": "log", "count": 6}]
    table = Table({"a": {}, "b": {"bag": {"log": 1}}}, [PILE], goal)
    table.do("a", "interact", target="heap")
    table.do("a", "equip_item", item="axe")
    assert table.game.goal.achieved == [1, 5]
    table.do("a", "transfer_items", to="b", item="axe")
    assert table.game.goal.achieved == [0, 5]


def test_each_counts_no_seat_twice():
    table = Table({"a": {}, "b": {}}, [PILE], [{"holds": "log", "count": 2, "each": True}])
    table.do("a", "interact", target="heap")
    assert (table.game.goal.achieved, table.game.goal.required) == ([2], [4])
    table.do("a", "transfer_items", to="b", item="log", count=2)
    assert status(table) == "succeeded"


def test_crafted_stays_met_and_respects_its_owner():
    weaver = {"skills": {"weaving": 10}, "bag": {"flax": 4}}
    table = Table({"a": weaver, "b": weaver}, goal=[{"crafted": "rope", "count": 3, "owner": "a"}])
    table.do("b", "craft_item", item="rope", count=2)
    table.do("a", "craft_item", item="rope", count=2)
    table.do("a", "transfer_items", to="b", item="rope", count=2)
    assert table.game.goal.progress == [(2, (1,))]


def test_reached_counts_different_seats():
    table = Table({"a": {}, "b": {}}, goal=[{"reached": "Grove", "count": 2}])
    for place in ("Grove", "Camp", "Grove"):
        table.do("a", "move_character", target=place)
    assert table.game.goal.achieved == [1]
    while not status(table):
        table.act("b", "move_character", target="Grove")
    assert status(table) == "succeeded"


def test_built_counts_stages():
    seats = {"a": {"skills": {"masonry": 10}, "bag": {"stone": 6}}}
    table = Table(seats, [{"site": "footbridge", "at": "Camp"}], [{"built": "footbridge"}])
    for _ in range(3):
        table.do("a", "build_structure", site="footbridge")
    assert (table.game.goal.achieved, table.game.goal.required) == ([1], [2])


def test_the_same_lever_twice_is_one_activation():
    levers = [{"lever": "lever", "at": "Camp", "count": 2, "on_for": 1}]
    table = Table({"a": {}}, levers, [{"activated": "lever", "count": 2}])
    for _ in range(2):
        table.do("a", "interact", target="lever-1")
        table.rounds()
    assert table.game.goal.achieved == [1]


def test_the_wrong_order_fails():
    table = Table({"a": {}}, LEVERS, PULL_BOTH, constraints={"in_order": True})
    table.do("a", "interact", target="right")
    assert table.game.verdict.reason == "Met out of order: the team activates right."


def test_a_deadline_fails_at_the_end_of_its_round():
    table = Table({"a": {}}, LEVERS, [{"activated": "left", "by_round": 2}])
    table.rounds()
    assert status(table) is None
    table.rounds()
    assert "Missed the deadline of round 2" in table.game.verdict.reason


@pytest.mark.parametrize(
    ("hunger", "outcome", "round_"), [(1, "succeeded", 15), (100, "failed", 10)]
)
def test_survive_until_runs_on_with_retired_seats_still_in_the_world(hunger, outcome, round_):
    constraints = {"alive": True, "until": 15}
    table = Table({"a": {}}, LEVERS, PULL_BOTH[:1], constraints=constraints, hunger=hunger)
    table.do("a", "interact", target="left")
    table.do("a", "complete")
    while not status(table):
        table.rounds()
    assert (status(table), table.world.round) == (outcome, round_)


def test_staying_alive_adds_no_partial_success():
    log = play(
        scenario({"a": {}}, LEVERS, PULL_BOTH, constraints={"alive": True, "until": 5}), "idle"
    )
    assert (log[-1].status, log[-1].partial, log[-1].round) == ("failed", 0, 60)


def test_a_goal_that_is_met_at_the_start_is_refused():
    with pytest.raises(InputError, match="met at the start"):
        scenario({"a": {}}, goal=[{"reached": "Camp"}], constraints={"until": 5})
