"""Unusual tasks on which a careless rule would give a wrong outcome or a wrong link."""

import pytest

from annotation.findings.true_state import find_faults
from engine.errors import InputError
from engine.runtime.setup import Setup
from tests.annotation.episodes import SLEEP, call, record_of
from tests.worlds import MAP, Table, scenario

LEVER = {"lever": "lever", "at": "Camp"}
HEAP = {"pile": "heap", "at": "Yard", "holds": {"coin": 1}}
PLATE = {"plate": "plate", "at": "Camp"}
HELD_DOOR = {"gate": "door", "at": "Door", "opened_by": ["plate"]}


def test_a_team_that_is_wholly_knocked_out_has_not_lasted():
    table = Table(
        {"a": {"hp": 10}}, [LEVER], [{"activated": "lever"}], hunger=50, constraints={"until": 20}
    )
    table.do("a", "interact", target="lever")
    table.rounds(2)
    assert table.game.verdict.status == "failed"


def test_a_place_is_not_reached_through_its_wall_or_at_its_shut_gate():
    places = MAP["places"] | {"Cell": {"x": 48, "y": 10, "radius": 4}}
    goal = [{"reached": "Cell"}, {"reached": "Door"}]
    table = Table(
        {"a": {"at": [40, 10]}},
        [{"gate": "door", "at": "Door"}],
        goal,
        map=MAP | {"places": places},
    )
    table.do("a", "move_character", x=44, y=10)
    assert table.game.observe("a").place is None
    assert "stand outside" in table.do("a", "move_character", target="Door").result
    assert table.game.goal.achieved == [0, 0]


def test_a_gate_that_opens_by_itself_is_activated_by_going_through():
    gate = {"gate": "door", "at": "Door", "opens_in_round": 1}
    table = Table({"a": {"at": [40, 4]}}, [gate], [{"activated": "door"}])
    table.do("a", "move_character", x=47, y=4)
    assert table.game.verdict.status == "succeeded"


def test_a_seed_that_meets_the_goal_at_the_start_is_refused():
    chest = {"chest": "c", "at_one_of": ["Camp", "Grove"], "hidden": True}
    task = scenario({"a": {}}, [chest], [{"discovered": "c"}])
    with pytest.raises(InputError, match="seed 42, the task is decided"):
        Setup(task, 42).new_game()


def test_a_site_gives_no_warmth_before_it_is_built_whatever_its_name():
    fire = {"becomes": "campfire", "stages": [{"name": "all", "uses": {"log": 1}}]}
    table = Table(
        {"a": {}},
        [{"site": "campfire", "at": "Camp"}],
        cold=20,
        rules={"structures": {"campfire": fire}},
    )
    table.rounds(2)
    assert table.things["a"].warmth == 60


def test_a_monster_that_walks_into_sight_credits_the_walk_there():
    table = Table(
        {"a": {}}, [{"monster": "boar", "at": "Grove", "arrives": 3}], [{"discovered": "boar"}]
    )
    last = table.do("a", "move_character", target="Grove")
    table.rounds(2)
    assert table.game.goal.progress[0].actions == tuple(range(last.number + 1))


def test_a_gate_passed_on_the_way_to_useless_work_still_counts():
    things = [LEVER, HELD_DOOR | {"opened_by": ["lever"]}, {"sign": "sign", "at": [48, 4]}, HEAP]
    table = Table({"a": {"at": [42, 4]}, "b": {}}, things)
    table.do("b", "interact", target="lever")
    useless = table.do("a", "interact", target="sign")
    chain = table.chain(table.do("a", "interact", target="heap"))
    assert 0 in chain and useless.number not in chain


def test_a_plate_credits_whoever_holds_it_now_and_what_kept_them_up():
    seats = {"a": {}, "b": {"bag": {"bread": 1}}, "c": {"at": [42, 4]}}
    goal = [{"activated": "plate", "owner": "b"}, {"holds": "crown"}]
    table = Table(seats, [PLATE, HELD_DOOR, HEAP], goal, hunger=50)
    first, relief = (table.do(seat, "interact", target="plate") for seat in "ab")
    table.do("a", "move_character", target="Camp")
    table.rounds()
    meal = table.do("b", "use_item", item="bread")
    table.rounds()
    chain = table.chain(table.do("c", "interact", target="heap"))
    assert {relief.number, meal.number} <= chain and first.number not in chain
    assert table.game.goal.achieved[0] == 1


def test_a_word_that_the_seat_knew_credits_no_reading():
    sign = {"sign": "stone", "at": "Camp", "tells": [{"password": "box"}]}
    table = Table(
        {"a": {"knows": [{"password": "box"}]}, "b": {}},
        [sign, {"chest": "box", "at": "Camp", "password": 1}],
    )
    word = table.do("b", "interact", target="stone").result.split('"')[1]
    assert table.do("a", "interact", target="box", password=word).links == []


def test_a_type_does_not_lead_back_to_what_was_seen_spent():
    piles = [HEAP | {"at": at} for at in ([2, 4], [4, 6], [40, 4])]
    table = Table({"a": {}}, piles)
    for _ in range(9):
        if table.things["a"].bag != {"coin": 3}:
            table.act("a", "interact", target="heap")
    assert table.things["a"].bag == {"coin": 3}


def test_a_timed_gate_shuts_though_its_lever_stays_pulled():
    table = Table({"a": {}}, [LEVER, HELD_DOOR | {"opened_by": ["lever"], "open_for": 2}])
    table.do("a", "interact", target="lever")
    table.rounds()
    assert table.things["door"].open
    table.rounds(2)
    assert not table.things["door"].open


def test_findings_know_that_coin_tools_and_wares_were_still_needed():
    shop = {"merchant": "shop", "at": "Camp", "sells": {"crown": 20}, "buys": {"pearl": 5}}
    things = [shop, {"node": "oyster_bed", "at": "Camp"}, {"node": "oak", "at": "Camp"}]
    seats = {
        "a": {"bag": {"coin": 10, "axe": 1}},
        "b": {"skills": {"diving": 10, "woodcutting": 10}},
    }
    task = scenario(seats, things, [{"holds": "crown"}, {"holds": "log"}])
    dive = call("harvest_resource", target="oyster_bed")
    [finding] = find_faults(record_of(task, {"a": [SLEEP, call("complete")], "b": [dive, dive]}, 3))
    assert finding.text == "Retired holding 10 coin, 1 axe that the goal still needed."
