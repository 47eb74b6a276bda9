"""The scripted planner as lead and as worker, and a workflow team as a team like any other."""

from pathlib import Path

import msgspec
import pytest

from annotation.cce.counterfactual import find_necessary
from annotation.record import Record
from app.exchange.json_reader import InvalidFile
from app.exchange.validation import validate_log
from engine import events as ev
from engine.agents.protocol import Call
from engine.errors import InputError
from engine.replay import fork_events, fork_turn, verify
from engine.runtime.setup import Setup
from engine.workflow.scripted.sentences import FORMS
from tasks.loading import shipped_task
from tests.workflow.mocks import step
from tests.workflow.playing import course, fire, following, most_at_once, play
from tests.worlds import ORDERS, scenario

FIRE = fire()


def test_a_dynamic_lead_recovers_from_a_surprise_that_beats_its_static_plan():
    assert play(fire(events=[]), "static:scripted").end.status == "succeeded"
    static, dynamic = (play(FIRE, f"{mode}:scripted") for mode in ("static", "dynamic"))
    plan = static.of(ev.WorkflowStart)[0].text
    assert not any(word in plan for word in ("if:", "repeat:", "trader"))
    assert (static.end.status, static.end.reason) == ("failed", "The workflow has ended.")

    assert dynamic.end.status == "succeeded"
    _, before, after = (call.text for call in dynamic.of(ev.WorkflowStart))
    assert "Harvest oak" in before and "trader" not in before
    assert "log from trader" in after and "Harvest oak" not in after


@pytest.mark.parametrize(
    ("task", "mode", "order"),
    [
        ("lost-crown", "static", "simultaneous"),
        ("lost-crown", "dynamic", "sequential"),
        ("keep-vault", "static", "sequential"),
        ("marsh-wyrm", "dynamic", "simultaneous"),
        ("long-night", "static", "sequential"),
        ("lighthouse", "dynamic", "sequential"),
    ],
)
def test_clues_switches_fights_hazards_and_crowds_need_no_chat(task, mode, order):
    played = play(shipped_task(task).scenario, f"{mode}:scripted", order)
    assert played.end.status == "succeeded"
    assert most_at_once(played.log) <= 16
    assert not any(action.message for action in played.of(ev.Action))


def test_a_scripted_worker_does_nothing_of_an_instruction_that_it_cannot_read():
    steps = [
        step("a", "cutter", "Harvest oak once. Then use your judgment.", 5),
        step("b", "cutter", "harvest  OAK twice.\nGo to (9,4)", 5),
        step("c", "joiner", "Craft stick once.", 5),
    ]
    first, second, third = play(FIRE, following(steps)).of(ev.WorkerEnd)
    assert (first.status, first.turns) == ("failed", 0)
    assert 'cannot read "Then use your judgment."' in first.report
    assert "Harvest {resource} {times}." in first.report and "[cut]" not in first.report
    assert (second.status, second.report[:18]) == ("succeeded", "Done. I hold 2 log")
    assert (third.status, third.turns) == ("failed", 0)
    assert "I have too little log." in third.report


@pytest.mark.parametrize("order", ORDERS)
def test_reports_cost_no_turn_on_any_seat(order):
    seats = ["buyer", "joiner", "cutter"] * 2
    steps = [step(f"s{n}", seat, "Go to Yard.", 1) for n, seat in enumerate(seats)]
    played = play(FIRE, following(steps), order)
    # Each acts in the round in which the one before it reports, though its own place has passed.
    assert [(a.round, a.seat) for a in played.of(ev.Action)] == list(enumerate(seats, 1))


def test_the_world_runs_on_for_a_team_that_has_to_last():
    task = scenario({"ann": {}}, goal=[{"reached": "Hollow"}], constraints={"until": 6})
    for instruction, status in (("Go to Hollow.", "succeeded"), ("Go to Grove.", "failed")):
        played = play(task, following([step("a", "ann", instruction, 4)]))
        assert (played.end.status, played.end.round) == (status, 6)
        assert verify(played.log).matches


def test_a_worker_on_a_seat_that_is_down_ends_at_once():
    task = scenario({"ann": {}, "bob": {"knocked_out": True}})
    played = play(task, following([step("a", "bob")]))
    assert [end.status for end in played.of(ev.WorkerEnd)] == ["knocked_out"]
    assert (played.end.status, played.end.round) == ("failed", 0)
    validate_log(played.log, str)


def test_a_users_class_can_be_a_worker(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Echo:\n"
        "    def __init__(self, briefing): self.step = briefing['step']\n"
        "    def act(self, seen): return {'tool': 'complete', 'args': {'summary': self.step}}\n"
    )
    team = following([step("a", "cutter", "Hum.")], f"{tmp_path}/mine.py:Echo")
    played = play(FIRE, team)
    assert played.of(ev.WorkerEnd)[0].report == played.of(ev.WorkerStart)[0].told


@pytest.mark.parametrize(("order", "first"), [("sequential", 1), ("simultaneous", 3)])
def test_it_resumes_from_anywhere(order, first):
    team = "dynamic:scripted,scripted:noise=0.2"
    whole = play(FIRE, team, order, rounds=6).log
    assert sum(isinstance(event, ev.WorkflowStart) for event in whole) >= 3
    for seq in range(first, len(whole), 5):
        assert course(play(FIRE, team, order, whole[:seq], rounds=6).log) == course(whole)


@pytest.mark.parametrize("order", ORDERS)
def test_a_fork_can_change_the_workers_or_let_the_lead_revise(order):
    parent, setup = play(FIRE, "static:scripted", order), Setup(FIRE, 0, order)
    for at, team in ((0, "static:scripted,idle"), (1, "dynamic:scripted")):
        past = [parent.log[0], *fork_events(parent.log, setup, fork_turn(parent.log, at))]
        fork = play(FIRE, team, order, past)
        assert fork.end.status == ("succeeded" if at else "failed")
        assert verify(fork.log).matches
    with pytest.raises(InputError, match="only one can go on"):
        play(FIRE, "scripted", order, past)
    with pytest.raises(InputError, match="no `complete` action"):
        fork_events(parent.log, setup, fork_turn(parent.log, 1), replacement=Call("complete"))
    with pytest.raises(InputError, match="had no lead"):
        play(FIRE, "dynamic:scripted", order, play(FIRE, "idle", order, rounds=1).log[:3])


def test_its_log_passes_import_and_cce_and_a_changed_one_does_not():
    log = play(FIRE, "dynamic:scripted").log
    validate_log(log, str)
    assert verify(log).matches and find_necessary(Record(log))

    def changed(kind, **fields):
        at = max(n for n, event in enumerate(log) if isinstance(event, kind))
        return [*log[:at], msgspec.structs.replace(log[at], **fields), *log[at + 1 :]]

    for kind, fields in [
        (ev.WorkerStart, {"instruction": "Win."}),
        (ev.WorkerEnd, {"turns": 0}),
        (ev.WorkflowStart, {"text": "steps: [{id: a, seat: buyer, instruction: x, turns: 1}]"}),
        (ev.Start, {"lead": None}),
    ]:
        assert not verify(changed(kind, **fields)).matches
    for kind, fields in [
        (ev.WorkerStart, {"seat": "nobody"}),
        (ev.WorkerStart, {"given": [999]}),
        (ev.WorkerEnd, {"worker": 1}),
        (ev.WorkflowStart, {"workflow": {"steps": [7]}}),
        (ev.WorkflowEnd, {"call": 9}),
    ]:
        with pytest.raises(InvalidFile):
            validate_log(changed(kind, **fields), str)


@pytest.mark.parametrize("condition", ["shared-plan", "discussion=2", "single-agent=team-turns"])
def test_conditions_that_bring_their_own_organisation_are_refused(condition):
    with pytest.raises(InputError, match="A workflow team"):
        play(FIRE, "dynamic:scripted", condition=condition)


@pytest.mark.parametrize("condition", ["no-roles+random-spawn", "single-agent", "oracle+no-chat"])
def test_the_other_conditions_apply(condition):
    played = play(FIRE, "dynamic:scripted", condition=condition)
    assert played.end.status == "succeeded" and verify(played.log).matches


def test_the_docs_list_every_sentence():
    page = (Path(__file__).parents[2] / "docs/reference/files.md").read_text()
    assert [form for form in FORMS.values() if form not in page] == []
