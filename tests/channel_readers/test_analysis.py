"""Judges, raters, findings and CCE under a limited channel and on the ladder."""

import asyncio

import pytest

from annotation.cce import JudgeVerdict, contributions
from annotation.cce.counterfactual import find_necessary
from annotation.cce.judged import judged_graph
from annotation.cce.ledger import ledger_graph
from annotation.findings.true_state import find_faults
from annotation.judge import ChatInquiry, by_definition
from annotation.judge.client import action_line, action_lines, task_section
from annotation.record import Record
from app.web.rating.blind import blind_events
from engine.runtime import Setup, play_in_memory
from engine.teams import parse_team
from tasks.loading import shipped_task
from tests.annotation.episodes import SLEEP, Written, call, twelve_of_27
from tests.annotation.test_judge import Notes, client, judge, key  # noqa: F401
from tests.loopback import Loopback
from tests.mock_judge import answer, sections, verdicts_for
from tests.worlds import scenario

LEVELS = ("shares@6", "muster@4", "supply@4")


def played(task, team="scripted", seed=0, **more):
    team = parse_team(team) if isinstance(team, str) else Written(team)
    return Record(play_in_memory(Setup(shipped_task(task).scenario, seed, **more), team))


def say(text, **more):
    return call("chat", message=text, **more)


def relay(order="sequential", **channel):
    """In a line of seats, ann's #0 can reach only bob. Bob's #4 passes it on, and cy's #8 wins."""
    seats = {"ann": {}, "bob": {}, "cy": {"bag": {"coin": 1}}}
    task = scenario(
        seats, goal=[{"holds": "coin", "owner": "ann"}], channel={"links": "line", **channel}
    )
    turns = {
        "ann": [say("I need the coin.")],
        "bob": [SLEEP, say("ann needs the coin.", to="cy")],
        "cy": [SLEEP, SLEEP, call("transfer_items", to="ann", item="coin")],
    }
    return Record(play_in_memory(Setup(task, order=order), Written(turns)))


def test_a_message_that_reached_nobody_is_a_no_whatever_the_judge_says():
    record = relay(loss=0.999999)
    assert by_definition(record) == {0: False, 4: False, 8: True}
    insisted = {n: JudgeVerdict(n, True, "It helped.", [8], direct=True) for n in (0, 4)}
    graph = judged_graph(record, insisted, "judge", "v")
    assert [graph.nodes[n]["contributing"] for n in (0, 4)] == [False, False]
    assert not graph.edges
    figures, requests = judge(lambda r: answer(verdicts_for(r, lambda _: True)), record=record)
    assert figures.contributing == [1, 2, 3, 5, 6, 7, 8]
    assert not any({0, 4} & sections(request)["Actions"].keys() for request in requests)


def test_a_message_is_no_cause_of_an_action_by_a_seat_that_it_did_not_reach():
    record = relay()
    stored = {0: JudgeVerdict(0, True, "Asked.", [4, 8]), 4: JudgeVerdict(4, True, "Told.", [8])}
    assert list(judged_graph(record, stored, "judge", "v").edges) == [(0, 4), (4, 8)]
    assert contributions(record, {0: JudgeVerdict(0, True, "Asked.", [8])})[0] is None

    def skips_the_relay_at_first(request):
        verdicts = verdicts_for(request)
        if "had not reached" not in request.messages[-1]["content"].rpartition("\n")[2]:
            verdicts = [v | {"enables": [8]} if v["action"] == 0 else v for v in verdicts]
        return answer(verdicts)

    figures, requests = judge(skips_the_relay_at_first, record=record)
    assert [(edge.source, edge.target) for edge in figures.edges] == [(0, 4), (4, 8)]
    assert "#0: it is a yes, but all that it enables was done by a seat that it had not" in str(
        requests[-1].messages
    )


@pytest.mark.parametrize(
    ("order", "delay", "round_"),
    [("sequential", 0, 1), ("simultaneous", 0, 2), ("sequential", 1, 2)],
)
def test_a_message_enables_nothing_before_its_seat_could_read_it(order, delay, round_):
    record = relay(order, delay=delay)
    bobs = [a for a in record.actions if a.seat == "bob"]
    anns = next(a.number for a in record.actions if a.seat == "ann")
    enabled = next(a for a in bobs if record.deliveries.may_enable(anns, a))
    read = next(a for a in bobs if "I need the coin." in a.observation)
    assert enabled is read and read.round == round_


def test_judges_and_raters_are_told_what_arrived_and_what_was_cut():
    record = relay(allowance=11, delay=1)
    words = 'It reached bob in round 2. The allowance cut off its end: " the coin.".'
    assert action_lines(record)[0].endswith(words)
    assert "# The channel" in task_section(record)
    start, *events = blind_events(record)
    first = next(event for event in events if event["kind"] == "action")
    assert (first["delivery"], first["reached"]) == (words, ["bob"])
    assert start["channel"]["neighbours"]["ann"] == ["bob"]
    assert action_lines(relay(loss=0.999999))[0].endswith(
        "It reached nobody. It was lost on the way to bob."
    )


def test_without_a_channel_judges_and_raters_get_nothing_new():
    record = twelve_of_27()
    assert action_lines(record) == [action_line(action) for action in record.actions]
    assert task_section(record) == f"# What the team was told\n\n{record.start.briefing}"
    assert not any(word in str(blind_events(record)) for word in ("'channel'", "'deliver"))


@pytest.mark.parametrize(("loss", "faulty"), [(0.0, [4]), (0.999999, [])])
def test_a_seat_that_heard_nothing_repeats_no_answered_question(loss, faulty):
    def accuses_all(request):
        fault = {"kind": "repeated_question", "reason": "It was answered."}
        return answer([{"action": n, "faults": [fault]} for n in sections(request)["Messages"]])

    notes = Notes()
    with Loopback(accuses_all) as server:
        asyncio.run(ChatInquiry(relay(loss=loss)).run(client(server), notes))
    assert sorted(notes.verdicts) == [0, 4]
    assert [number for number, review in notes.verdicts.items() if review.faults] == faulty


@pytest.mark.parametrize("task", LEVELS)
def test_the_exact_methods_work_on_the_ladder(task):
    record = played(task)
    graph = ledger_graph(record)
    heard = [(a, b) for a, b, edge in graph.edges(data=True) if edge["kind"] == "message"]
    assert heard and all(record.deliveries.may_enable(a, record.actions[b]) for a, b in heard)
    assert not any(graph.nodes[number]["contributing"] for number in record.deliveries.unread)
    work = [a.number for a in record.actions if a.tool not in ("chat", "sleep", "complete")]
    assert [need.action for need in find_necessary(record)] == work
    assert find_faults(record) == []


@pytest.mark.parametrize(
    ("task", "kind", "is_faulty"),
    [
        ("shares@6", "clash", lambda thing: thing.get("flow") == "burst"),
        ("muster@8", "failed_post", lambda t: "taken_by" in t and len(t["taken_by"]) != t["open"]),
        ("supply@4", "dead_end", lambda thing: thing.get("dead_end")),
    ],
)
def test_findings_name_each_thing_that_lost_the_game(task, kind, is_faulty):
    record = played(task, "random", rounds=200)
    faulty = [id_ for id_, thing in record.final.state.items() if is_faulty(thing)]
    found = [finding for finding in find_faults(record) if finding.kind != "repeated_refusal"]
    assert faulty and {finding.kind for finding in found} == {kind}
    for id_ in faulty:
        assert any(id_ in f.text.replace(",", " ").replace(":", " ").split() for f in found)


def test_a_team_that_only_waits_left_its_commits_undone():
    record = played("muster@4", "idle")
    left = record.start.channel.allowance
    tents = {t["owner"]: id_ for id_, t in record.start.state.items() if t["kind"] == "tent"}
    assert {(f.kind, f.seat, f.text) for f in find_faults(record)} == {
        ("left_undone", seat, f"Never committed {tent}. It had {left} bytes of its allowance left.")
        for seat, tent in tents.items()
    }
