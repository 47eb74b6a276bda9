"""What the ledger credits where the engine's own record is corrected, and CCE beside lost turns."""

import pytest
from pytest import approx

from annotation.cce.counterfactual import replay_without
from annotation.cce.figures import compute_figures
from annotation.cce.ledger import ledger_graph
from annotation.findings.true_state import find_faults
from annotation.record import Record
from engine import events as ev
from engine.agents.protocol import Call
from engine.runtime.in_memory import play_in_memory
from engine.runtime.setup import Setup
from tasks.loading import shipped_task
from tasks.runs import TaskRun
from tests.annotation.episodes import CHOP, SLEEP, Written, call, give, record_of
from tests.worlds import scenario


def scored(record):
    return compute_figures(record, ledger_graph(record))


def credited(record):
    chain = sorted(record.credit.chain)
    return [f"{record.actions[n].seat} {record.actions[n].round}" for n in chain]


def turns_of(run):
    turns = {seat: [] for seat in run.start.seats}
    for action in run.actions:
        turns[action.seat].append(Call(action.tool, action.args))
    return turns


def replayed(task, turns):
    return Record(play_in_memory(Setup(shipped_task(task).scenario), Written(turns)))


def test_coin_that_the_caravans_team_passes_around_is_not_credited():
    turns = turns_of(TaskRun(shipped_task("wandering-caravans")))
    *walks, sale = turns["seller"]
    half = Call(sale.tool, sale.args | {"count": 2})
    turns["seller"] = [*walks, half, give("buyer", "coin", 30), half]
    turns["buyer"][-1:] = [call("move_character", **walks[-1].args)] * 5
    record = replayed("wandering-caravans", turns)
    gift = [action for action in record.actions if record.hand_over(action)][-1]
    sales = [a.number for a in record.actions if a.args.get("side") == "sell"]
    assert record.succeeded and gift.args["item"] == "coin"
    assert record.end.met_by[2] == [gift.number, sales[1]]
    assert record.credit.met_by[2] == sales
    followed = {a.number for a in record.actions[sales[0] - 8 :] if a.seat == "buyer"}
    assert not {gift.number, *followed} & record.credit.chain
    assert (gift.number, "unused_hand_over") in [(f.action, f.kind) for f in find_faults(record)]


CUTTER = {"skills": {"woodcutting": 10}, "gear": ["axe"]}
LOGS = {"holds": "log", "count": 2}


@pytest.mark.parametrize(
    ("goal", "turns", "expected"),
    [
        # Through two hands.
        (
            [LOGS],
            {"a": [CHOP, give("b", "log"), CHOP], "b": [SLEEP, give("c", "log")]},
            ["a 1", "a 3"],
        ),
        # In a loss, whose progress is traced.
        ([LOGS], {"a": [CHOP, give("b", "log")]}, ["a 1"]),
        # What the team began with was nobody's doing.
        ([{"holds": "coin", "count": 9}], {"c": [give("a", "coin")]}, []),
        # Only as many of the items as the checkpoint asks for.
        (
            [{"holds": "log"}, {"holds": "coin", "count": 9}],
            {"a": [CHOP, CHOP, give("b", "log", 2)]},
            ["a 1"],
        ),
        # It does count where it brings the item to its owner, or to each seat.
        ([{"holds": "log", "owner": "b"}], {"a": [CHOP, give("b", "log")]}, ["a 1", "a 2"]),
        ([{"holds": "log", "each": True}], {"a": [CHOP, give("b", "log")]}, ["a 1", "a 2"]),
    ],
)
def test_a_hand_over_counts_only_if_it_changes_who_holds_what_for_the_goal(goal, turns, expected):
    seats = {"a": CUTTER, "b": {}, "c": {"bag": {"coin": 1}}}
    task = scenario(seats, [{"node": "oak", "at": "Camp", "count": 2}], goal)
    record = record_of(task, turns, rounds=4)
    assert all(action.outcome == "done" for action in record.actions)
    assert credited(record) == expected
    rest = {action.number for action in record.actions} - record.credit.chain
    game, _ = replay_without(record, Setup(task, rounds=4), rest)
    assert game.goal.achieved == record.final.achieved


def test_a_hand_over_into_a_role_counts_and_one_within_it_does_not():
    seats = {"a": CUTTER, "porter": {"count": 2}}
    task = scenario(seats, [{"node": "oak", "at": "Camp"}], [LOGS | {"owner": "porter"}])
    turns = {"a": [CHOP, give("porter-1", "log")], "porter-1": [SLEEP, give("porter-2", "log")]}
    assert credited(record_of(task, turns, rounds=3)) == ["a 1", "a 2"]


@pytest.mark.parametrize(
    ("task", "team", "reader"),
    [
        ("lost-crown", "scripted", "scholar"),
        ("lost-crown", "static:scripted", "scholar"),
        ("lost-crown", "dynamic:scripted", "scholar"),
        ("blockade-bread", "static:scripted", "signalman"),
    ],
)
def test_whoever_read_a_hidden_things_place_is_credited_through_a_report(task, team, reader):
    record = Record(TaskRun(shipped_task(task), team).log)
    assert record.succeeded
    found = scored(record)
    assert found.per_seat[reader] > 0
    assert "clue" in [e.kind for e in found.edges if record.actions[e.source].seat == reader]


@pytest.mark.parametrize("silenced", [ev.WorkerEnd, ev.WorkerStart])
def test_a_clue_that_was_not_reported_or_not_passed_on_is_not_credited(silenced):
    log = TaskRun(shipped_task("lost-crown"), "static:scripted").log
    for event in log:
        if isinstance(event, silenced):
            setattr(event, *(("report", "") if silenced is ev.WorkerEnd else ("given", [])))
    assert scored(Record(log)).per_seat["scholar"] == 0


def test_lost_turns_in_place_of_sleep_raise_cce_but_not_per_turn():
    run = TaskRun(shipped_task("star-chart"))
    turns = turns_of(run)
    idle = {seat: [Call("nap") if c == SLEEP else c for c in own] for seat, own in turns.items()}
    slept, lost = (scored(replayed("star-chart", calls)) for calls in (turns, idle))
    expected = len(slept.contributing) / (len(run.start.seats) * run.end.round)
    assert lost.cce > slept.cce
    assert lost.per_turn == slept.per_turn == approx(expected)
    assert (slept.many_lost_turns, lost.many_lost_turns) == (False, True)
    assert lost.lost_turns == slept.total - lost.total


def test_per_turn_counts_every_turn_of_a_lone_seat_that_has_a_whole_teams():
    record = Record(TaskRun(shipped_task("magic-staff"), condition="single-agent=team-turns").log)
    assert scored(record).turns == 3 * record.end.round
