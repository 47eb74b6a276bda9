"""Events in the world, and the scripted team's answer to them."""

import pytest

from engine import events as ev
from engine.errors import InputError
from engine.replay import verify
from tests.tasks.files import CUTTER, JOINER, PLANKS, YARD
from tests.worlds import ORDERS, Table, play, scenario

FIRE = {"after_round": 1, "says": "Fire!"}
PEDLAR = {"merchant": "pedlar", "at": "Camp", "sells": {"log": 1}}


def test_what_is_ruined_is_of_no_more_use_and_only_the_told_hear_of_it():
    things = [{"node": "oak", "at": "Camp"}, PEDLAR]
    event = FIRE | {"ruins": ["oak", "pedlar"], "told": ["ann"]}
    table = Table({"ann": CUTTER | {"bag": {"coin": 2}}, "bob": {}}, things, events=[event])
    table.do("ann", "harvest_resource", target="oak")
    table.rounds(12)
    assert table.game.observe("ann").notices == ["Fire! Ruined for good: oak-1, pedlar."]
    seen = table.game.observe("bob")
    assert seen.notices == [] and "merchant, ruined" in seen.text
    assert "ruined" in table.refusal("ann", "harvest_resource", target="oak")
    assert "ruined" in table.refusal("ann", "trade_item", merchant="pedlar", side="buy", item="log")


def test_a_ruined_gate_stays_shut_whatever_its_switches_do():
    things = [{"lever": "l", "at": "Camp"}, {"gate": "door", "at": "Door", "opened_by": ["l"]}]
    table = Table({"ann": {}}, things, events=[FIRE | {"ruins": ["door"]}])
    table.do("ann", "interact", target="l")
    assert table.things["door"].open
    table.rounds(2)
    assert not table.things["door"].open
    assert "no way" in table.refusal("ann", "move_character", target="Yard")


def test_seats_are_knocked_out_and_items_spoil_even_when_worn():
    event = FIRE | {"knocks_out": ["bob"], "spoils": ["axe"]}
    table = Table({"ann": CUTTER | {"bag": {"axe": 1, "log": 1}}, "bob": {}}, events=[event])
    table.rounds()
    ann, bob = table.things["ann"], table.things["bob"]
    assert (ann.bag, ann.gear, bob.hp) == ({"log": 1}, {}, 0)
    assert f"bob is at {bob.tile}." in table.game.observe("ann").text


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    "strikes", [{"ruins": ["oak"]}, {"ruins": ["oak"], "knocks_out": ["joiner"], "told": ["medic"]}]
)
def test_the_scripted_team_plans_again_from_where_the_work_stands(order, strikes):
    medic = {"skills": {"healing": 10}, "bag": {"coin": 2, "smelling_salts": 1}}
    seats = {"cutter": CUTTER, "joiner": JOINER, "medic": medic}
    event = {"after_round": 6, "says": "Lightning!"} | strikes
    world = scenario(seats, [*YARD, PEDLAR], PLANKS, events=[event])
    log = play(world, order=order)
    assert log[-1].status == "succeeded" and verify(log).matches
    assert "Lightning" not in log[0].briefing and "does not foresee" in log[0].briefing
    (purchase,) = [a for a in log if isinstance(a, ev.Action) and "You bought" in a.result]
    assert purchase.round > 6 and purchase.args["count"] <= 2
    assert play(world, order=order, condition="no-chat")[-1].status == "failed"


@pytest.mark.parametrize(
    ("event", "reason"),
    [({}, "needs `ruins`"), ({"ruins": ["oaks"]}, "called `oaks`"), ({"spoils": ["x"]}, "no `x`")],
)
def test_a_bad_event_is_refused(event, reason):
    with pytest.raises(InputError, match=reason):
        scenario({"ann": {}}, YARD, events=[FIRE | event])


def test_a_lone_seat_plans_again_too():
    seats = {"cutter": CUTTER, "joiner": JOINER | {"bag": {"coin": 4}}}
    world = scenario(seats, [*YARD, PEDLAR], PLANKS, events=[FIRE | {"ruins": ["oak"]}])
    assert play(world, condition="single-agent")[-1].status == "succeeded"
