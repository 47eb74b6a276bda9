from functools import cache

import msgspec
import pytest

from annotation.explanation import Explanation, explain
from annotation.record import Record
from engine import events as ev
from engine.agents.protocol import Call
from engine.runtime import ReplayDiverged, Setup
from tasks.loading import shipped_task
from tests.annotation.episodes import CHOP, SLEEP, call, give, record_of, staff_task
from tests.explanation.faults import clean_episode, is_right, plant, replaced
from tests.worlds import play, scenario

RETIRE = Call("complete")
MAKE_A_STICK = [CHOP, CHOP, call("craft_item", item="stick")]


@cache
def clean(task):
    return clean_episode(shipped_task(task).scenario, 0)


def needs(found):
    return [(n.depth, n.what, n.status) for unmet in found.unmet for n in unmet.needs]


def test_a_retirement_with_a_needed_item_is_fatal():
    turns = {"joiner": MAKE_A_STICK, "mage": [SLEEP, SLEEP, RETIRE]}
    found = explain(record_of(staff_task(), turns, rounds=12))
    assert (found.verdict, found.round, found.seat, found.action) == ("fatal", 3, "mage", 8)
    assert found.summary == "Lost in round 3: mage retired, holding 1 focus_gem, 1 coin."
    assert [unmet.checkpoint for unmet in found.unmet] == ["mage holds 1 magic_staff"]
    assert (1, "1 stick", "made by joiner in round 3, never handed over") in needs(found)
    assert [point.round for point in found.spare] == [1, 2, 3]
    assert found.turns["mage"].absent == 10 and found.turns["joiner"].useful == 3
    assert msgspec.json.decode(msgspec.json.encode(found), type=Explanation) == found


def test_an_idle_team_runs_out_of_time_a_round_at_a_time():
    found = explain(record_of(staff_task(), {"cutter": [call("equip_item", item="x")]}, rounds=12))
    assert (found.verdict, found.action) == ("out_of_time", None)
    spare = [point.spare for point in found.spare]
    assert spare == [*range(spare[0], -1, -1), *[None] * (11 - spare[0])]
    assert (found.turns["cutter"].refused, found.turns["cutter"].sleep) == (1, 11)


def test_time_lost_over_a_wrong_hand_over_is_put_down_to_the_giver():
    turns = {"joiner": [*MAKE_A_STICK, give("cutter", "stick")]}
    found = explain(record_of(staff_task(), turns, rounds=12))
    assert (found.verdict, found.round, found.seat) == ("out_of_time", 4, "joiner")
    assert "given to cutter by joiner in round 4, and never passed on" in found.summary


def vault(**more):
    knows = [{"password": "vault", "word": word} for word in (1, 2)]
    seats = {"ann": {"knows": knows}, "bob": {"skills": {"locks": 5}}}
    things = [{"chest": "vault", "at": "Camp", "password": 2, "skill": {"locks": 5}}]
    task = scenario(seats, things, [{"activated": "vault"}], rounds=10, **more)
    return task, Setup(task).new_game().world.layout.password("vault", 2)


def test_silence_is_named():
    found = explain(record_of(vault()[0], {}))
    assert (found.verdict, found.seat, found.round) == ("out_of_time", "ann", 1)
    assert found.facts[0].needed_by == ["bob"]
    assert found.facts[0].summary == (
        "ann knew it from the start and never passed it on; nobody used it"
    )


def test_a_takeover_knows_only_what_was_told_in_whatever_words():
    task, words = vault()
    silent = explain(record_of(task, {"ann": [SLEEP, RETIRE]}))
    assert (silent.verdict, silent.seat, silent.round) == ("last_chance", "ann", 2)
    assert "no proof" in silent.evidence
    told = call("chat", message=f"try {words[0].upper()}, then {words[1]}!")
    spoken = explain(record_of(task, {"ann": [told, RETIRE]}))
    assert (spoken.verdict, spoken.seat) == ("out_of_time", "bob")
    assert [(step.kind, step.reached) for step in spoken.facts[0].steps] == [
        ("learnt", []),
        ("told", ["bob"]),
    ]


def test_a_message_that_was_lost_carries_nothing():
    task, words = vault(channel={"loss": 0.9})
    record = record_of(task, {"ann": [call("chat", message=" ".join(words))]})
    assert record.deliveries.reached(0) == []
    found = explain(record)
    assert (found.verdict, found.spare) == ("unknown", [])
    assert found.facts[0].steps[1].lost == ["bob"]
    assert "never reached bob" in found.facts[0].summary


def test_without_chat_only_a_proof_gives_a_verdict():
    found = explain(Record(play(staff_task(), "idle", condition="no-chat")))
    assert found.verdict == "unknown" and "unlimited chat" in found.evidence
    assert found.unmet


def test_a_task_that_cannot_be_won_blames_nobody():
    found = explain(Record(play(scenario({"ann": {}, "bob": {}}, rounds=2), "idle")))
    assert (found.verdict, found.seat, found.summary) == ("unknown", None, "Lost from the start.")


def test_a_lead_that_gives_up_is_the_last_chance():
    record = Record(play(shipped_task("dry-well").scenario, "static:scripted,scripted"))
    found = explain(record)
    assert (found.verdict, found.seat, found.round) == ("last_chance", None, record.end.round)


@pytest.mark.parametrize("task", ["magic-staff", "marsh-wyrm", "last-knife", "supply@4"])
def test_takeovers_win_all_through_a_win(task):
    found = explain(clean(task))
    assert (found.verdict, found.unmet) == (None, [])
    assert found.spare and all(point.spare is not None for point in found.spare)


def test_a_reference_plan_goes_on_after_the_same_work_in_other_words():
    won = clean("last-knife")
    action = next(a for a in won.actions if a.tool == "transfer_items" and a.outcome == "done")
    reworded = Call(action.tool, {"to": action.args["to"].upper(), "item": action.args["item"]})
    assert replaced(won, action.number, reworded).end.round == won.end.round


@pytest.mark.parametrize(
    ("task", "kind"),
    [
        ("guild-loan", "wrong hand-over"),
        ("last-knife", "early retirement"),
        ("lost-crown", "withheld fact"),
        ("shares@6", "wrong commit"),
        ("muster@4", "early retirement"),
        ("supply@4", "wrong commit"),
        ("supply@4", "withheld fact"),
        ("shares@6", "withheld fact"),
    ],
)
def test_a_planted_fault_is_found(task, kind):
    planted = plant(clean(task), kind)
    assert is_right(planted, explain(planted.record)) == (True, True)


def test_ladder_talk_in_other_words_gets_no_takeover():
    task = shipped_task("shares@6").scenario
    found = explain(record_of(task, {"ash": [call("chat", message="p1 can be 3 or 4")]}))
    assert (found.verdict, found.spare) == ("out_of_time", [])
    assert "cannot read" in found.evidence


def test_an_altered_log_is_refused():
    log = [ev.decode(ev.encode(event)) for event in clean("magic-staff").log]
    log[-1].status = "failed"
    with pytest.raises(ReplayDiverged):
        explain(Record(log))


def test_a_fatal_commit_names_the_one_that_it_clashes_with():
    won = clean("muster@4")
    first, second = [action for action in won.actions if action.tool == "commit"][:2]
    tent, post = second.args["choices"].split("=")
    posts = Setup.from_start(won.start).scenario.things
    other = next(each for each in posts[tent].posts if each != post and posts[each].open)
    found = explain(replaced(won, second.number, Call("commit", {"choices": f"{tent}={other}"})))
    assert (found.verdict, found.action) == ("fatal", second.number)
    assert f"clashes with {first.seat}'s commit of round {first.round}" in found.evidence


@pytest.mark.parametrize(("task", "noise"), [("shares@24", 0.3), ("muster@8", 0.6)])
def test_bad_luck_with_messages_is_not_put_down_to_a_sleeping_seat(task, noise):
    record = Record(play(shipped_task(task).scenario, f"scripted:noise={noise}", seed=1))
    found = explain(record)
    assert found.verdict and "slept" not in found.summary
