import random

import pytest

from annotation.record import Record
from engine import events as ev
from engine.reachability import proof_of_loss
from engine.replay import replay_event
from engine.runtime import Setup
from tasks.loading import shipped_task
from tests.worlds import SAMPLE_TASKS, Table, play

CUTTER = {"skills": {"woodcutting": 10}, "gear": ["axe"]}
JOINER = {"skills": {"carpentry": 10}}
BENCH = {"station": "workbench", "at": "Camp"}
OAK = {"node": "oak", "at": "Camp"}
PEDLAR = {"merchant": "pedlar", "at": "Camp", "sells": {"axe": 4, "log": 1}, "buys": {"axe": 2}}


def test_a_retirement_is_fatal_only_for_the_last_seat_with_a_skill():
    seats = {"ann": CUTTER, "bob": CUTTER, "cy": JOINER}
    table = Table(seats, [OAK, BENCH], [{"crafted": "stick"}])
    table.do("ann", "complete")
    assert proof_of_loss(table.game) is None
    table.do("bob", "complete")
    assert "needs log, which is out of reach" in proof_of_loss(table.game)


@pytest.mark.parametrize(("goal", "is_lost"), [({"owner": "cy"}, True), ({}, False)])
def test_a_retired_seat_keeps_its_bag(goal, is_lost):
    seats = {"ann": {"bag": {"log": 2}}, "bob": {}, "cy": {"bag": {"log": 1}}}
    things = [{"pile": "heap", "at": "Grove", "holds": {"log": 1}}]
    table = Table(seats, things, [{"holds": "log", "count": 4} | goal])
    table.do("bob", "complete")
    table.do("ann", "transfer_items", to="bob", item="log")
    assert bool(proof_of_loss(table.game)) == is_lost


def test_spent_coin_is_counted_with_what_could_be_sold_back():
    goal = [{"holds": "axe", "count": 2}]
    table = Table({"ann": {"bag": {"coin": 9}}, "bob": {}}, [PEDLAR | {"buys": {}}], goal)
    table.do("ann", "trade_item", merchant="pedlar", side="buy", item="log")
    assert proof_of_loss(table.game) is None
    table.do("ann", "trade_item", merchant="pedlar", side="buy", item="log")
    assert proof_of_loss(table.game) == "the goal needs 8 coin, and at most 7 can be had"


def test_a_trade_at_a_profit_is_no_shortage():
    things = [PEDLAR | {"buys": {"log": 3}, "stock": {"log": 4}}]
    goal = [{"traded": "log", "count": 4}, {"holds": "coin", "count": 9}]
    assert proof_of_loss(Table({"ann": {"bag": {"coin": 1}}, "bob": {}}, things, goal).game) is None


def test_a_chest_that_the_wrong_seat_opens_is_gone():
    things = [{"chest": "box", "at": "Camp"}]
    table = Table({"ann": {}, "bob": {}}, things, [{"activated": "box", "owner": "ann"}])
    table.do("bob", "interact", target="box")
    assert "another seat got to it first" in proof_of_loss(table.game)


def test_a_retired_seat_goes_on_holding_a_plate():
    things = [
        {"plate": "a", "at": [2, 2]},
        {"plate": "b", "at": [6, 2]},
        {"gate": "door", "at": "Door", "opened_by": ["a", "b"], "stays_open": True},
    ]
    for stands, is_lost in ((True, False), (False, True)):
        table = Table({"ann": {}, "bob": {}}, things, [{"reached": "Yard"}])
        if stands:
            table.do("ann", "interact", target="a")
        table.do("ann", "complete")
        assert bool(proof_of_loss(table.game)) == is_lost


def test_a_gate_whose_time_has_passed_is_shut_for_good():
    things = [{"gate": "door", "at": "Door", "opens_in_round": 2, "open_for": 1}]
    table = Table({"ann": {}, "bob": {}}, things, [{"reached": "Yard"}])
    proofs = []
    for _ in range(3):
        proofs.append(bool(proof_of_loss(table.game)))
        table.rounds()
    assert proofs == [False, False, True]


TRADING = ("salt-ladder", "wandering-caravans", "pawned-axe", "guild-loan")
LADDER = ("shares@6", "muster@4", "supply@4")


@pytest.mark.parametrize("task", [*SAMPLE_TASKS[:3], *SAMPLE_TASKS[4:], *TRADING, *LADDER])
def test_no_state_of_a_won_episode_is_proved_lost(task):
    record = Record(play(shipped_task(task).scenario, seed=random.Random(task).randrange(100)))
    assert record.succeeded
    game = Setup.from_start(record.start).new_game()
    for event in record.log:
        replay_event(game, "sequential", event)
        if getattr(event, "tool", None) != "sleep" and not isinstance(event, ev.RoundStart):
            assert proof_of_loss(game) is None, event
