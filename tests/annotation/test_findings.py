import pytest

from annotation.findings.true_state import find_faults
from annotation.record import Record
from engine.world.rules import EXPOSURE_DAMAGE
from tasks.loading import shipped_task
from tests.annotation.episodes import CHOP, SLEEP, call, give, record_of, staff_task
from tests.worlds import SAMPLE_TASKS, play, scenario

EQUIP, QUIT = call("equip_item", item="axe"), call("complete")
STICK, STAFF = call("craft_item", item="stick"), call("craft_item", item="magic_staff")


def found(turns, rounds, task=None):
    findings = find_faults(record_of(task or staff_task(), turns, rounds))
    return [(f.kind, f.round, f.seat, f.text) for f in findings]


def test_retiring_is_early_only_if_it_takes_away_what_the_goal_needs():
    assert found({"cutter": [QUIT]}, 3) == [], "the joiner can still cut wood"
    assert found({"cutter": [EQUIP, CHOP, QUIT]}, 4) == [
        ("early_complete", 3, "cutter", "Retired holding 1 log that the goal still needed.")
    ]
    assert found({"cutter": [QUIT], "joiner": [SLEEP, QUIT]}, 3) == [
        (
            "early_complete",
            2,
            "joiner",
            "Retired as the last seat that could craft stick or gather log.",
        )
    ]


def test_surplus_is_what_was_neither_used_nor_still_needed():
    assert found({"cutter": [EQUIP, CHOP, CHOP]}, 4) == []
    assert found({"cutter": [EQUIP, CHOP, CHOP, CHOP]}, 4) == [
        ("surplus_gathering", 4, "cutter", "Gathered 1 log that was never used or needed.")
    ]


def test_gathering_what_another_seat_already_did_is_duplicate():
    turns = {
        "cutter": [EQUIP, CHOP],
        "joiner": [CHOP, CHOP, STICK, give("mage", "stick")],
        "mage": [SLEEP] * 3 + [STAFF],
    }
    [(kind, round_, seat, text)] = found(turns, 4)
    assert (kind, round_, seat) == ("duplicate_gathering", 2, "cutter")
    assert "Also gathered by joiner" in text


def test_a_hand_over_is_unused_only_if_the_receiver_had_its_chance():
    assert found({"mage": [give("cutter", "coin")]}, 1) == []
    assert found({"mage": [give("cutter", "coin")]}, 2) == [
        ("unused_hand_over", 1, "mage", "Gave 1 coin to cutter, who never used it.")
    ]


def test_the_same_refusal_again_is_one_finding():
    assert found({"cutter": [CHOP, EQUIP, CHOP]}, 3) == []
    [(kind, round_, _, text)] = found({"cutter": [CHOP, SLEEP, CHOP, CHOP]}, 4)
    assert (kind, round_) == ("repeated_refusal", 3)
    assert "3 times" in text and "Needs axe equipped" in text


def test_five_sleeps_in_a_row_are_idling_but_not_on_a_plate():
    task = scenario({"holder": {}, "idler": {}}, [{"plate": "plate", "at": "Camp"}])
    turns = {
        "holder": [call("interact", target="plate")],
        "idler": [*[SLEEP] * 4, call("chat", message="Hm.")],
    }
    assert found(turns, 10, task) == [
        ("long_idling", 6, "idler", "Slept 5 turns in a row, from round 6 to 10.")
    ]


@pytest.mark.parametrize(
    ("terms", "kind", "gauge"),
    [({"hunger": 50}, "starving", "food"), ({"cold": 50}, "freezing", "warmth")],
)
def test_running_out_is_found_once_and_so_is_the_knock_out(terms, kind, gauge):
    record = record_of(scenario({"a": {}}, **terms), {}, 30)
    ran_out, fell = (f for f in find_faults(record) if f.action is None)
    assert (ran_out.kind, ran_out.round, ran_out.seat) == (kind, 2, "a") and gauge in ran_out.text
    assert (fell.kind, fell.round) == ("knocked_out", 1 + 100 // EXPOSURE_DAMAGE)
    assert fell.text == f"Lost its last {EXPOSURE_DAMAGE} health to {kind}."
    assert record.log[fell.seq - 1].delta.effects["a"]["hp"] == 0


def test_a_knock_out_by_the_tasks_own_event_is_no_mistake():
    event = {"after_round": 1, "says": "Rocks fall.", "knocks_out": ["a"]}
    record = record_of(scenario({"a": {}, "b": {}}, events=[event]), {}, 2)
    assert (record.final.state["a"]["hp"], find_faults(record)) == (0, [])


@pytest.mark.parametrize("task", SAMPLE_TASKS)
def test_clean_play_has_no_faults_but_waiting_and_any_play_can_be_read(task):
    shipped = shipped_task(task).scenario
    assert {finding.kind for finding in find_faults(Record(play(shipped)))} <= {"long_idling"}
    for team in ("scripted:noise=0.5", "random"):
        record = Record(play(shipped, team, 1))
        for finding in find_faults(record):
            assert record.log[finding.seq - 1].round == finding.round
            if finding.action is not None:
                action = record.actions[finding.action]
                assert (action.seat, action.seq) == (finding.seat, finding.seq)
