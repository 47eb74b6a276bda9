"""Mock models as lead and workers, through real litellm: what each is sent, and what it may do."""

import re

import pytest

from engine import events as ev
from engine.fold import Tally
from engine.replay import verify
from engine.requests import unpack_requests
from engine.teams.parsing import parse_team
from engine.workflow.model_lead import draft_in
from tasks.loading import shipped_task
from tests.loopback import Loopback, Request, calls, fails, in_turn, says
from tests.workflow.mocks import answer, is_leads, staff_team, step
from tests.workflow.playing import course, most_at_once, play, play_mock
from tests.worlds import scenario

STAFF = shipped_task("magic-staff").scenario
STOP = says("I give up.\n```yaml\nsteps: []\n```")


def team_of(lead, worker):
    return lambda request: lead(request) if is_leads(request) else worker(request)


@pytest.mark.parametrize(
    ("mode", "order", "workflows"), [("static", "sequential", 1), ("dynamic", "simultaneous", 3)]
)
def test_a_model_leads_and_works_and_wins_the_magic_staff(mode, order, workflows):
    played = play_mock(staff_team, STAFF, f"{mode}:openai/mock", order=order)
    assert played.end.status == "succeeded"
    assert len(played.of(ev.WorkflowStart)) == sum(map(is_leads, played.requests)) == workflows
    assert verify(played.log).matches

    tally = Tally()
    for event in played.log:
        tally.add(event)
    assert tally.input_tokens == 100 * len(played.requests)
    reports = [end for end in played.of(ev.WorkerEnd) if end.report]
    assert len(played.requests) == workflows + len(reports) + tally.actions
    assert {action.tool for action in played.of(ev.Action)}.isdisjoint({"chat", "complete"})
    logged = [Request("", {}, body).text for body in unpack_requests(played.calls)]
    assert sorted(logged) == sorted(request.text for request in played.requests)


def secrets(**more):
    ann, bob = {"brief": "BRIEF-ANN", "bag": {"coin": 7317}}, {"brief": "BRIEF-BOB", "at": "Grove"}
    things = [{"node": "oak", "at": "Hollow"}]
    return scenario({"ann": ann, "bob": bob}, things, title="THE-TITLE", story="THE-STORY", **more)


SECRETS = secrets(events=[{"after_round": 50, "says": "THE-EVENT", "ruins": ["oak"]}])
PLANNED = secrets(plan={"ann": [{"say": "THE-PLAN"}], "bob": [{"say": "THE-PLAN"}]})
MARK = r"(?:BRIEF|THE|ORDER|REPORT|THOUGHT)-[A-Z0-9]+|7317|99 crown|My plan|You arrived"


def marks(request):
    return set(re.findall(MARK, str(request.body)))


@pytest.mark.parametrize("task", [SECRETS, PLANNED], ids=["events", "plan"])
def test_each_is_sent_what_the_protocol_lists_and_nothing_else(task):
    def worker(request):
        number = re.search(r"ORDER-(\d)", request.text)[1]
        if number == "1" and len(request.messages) == 2:
            return calls("move_character", {"x": 5, "y": 5}, content="THOUGHT-1")
        return calls("complete", {"summary": f"REPORT-{number}"}, content=f"THOUGHT-{number}")

    first = answer(
        step("one", "ann", "ORDER-1", 3),
        step("two", "ann", "ORDER-2"),
        step("three", "bob", "ORDER-3", 1, "two"),
    )
    lead = in_turn(first, answer(step("four", "bob", "ORDER-4", 1, "one")), STOP)
    played = play_mock(team_of(lead, worker), task, condition="free-chat")
    leads = [request for request in played.requests if is_leads(request)]
    workers = [request for request in played.requests if not is_leads(request)]

    assert [marks(request) for request in workers] == [
        {"BRIEF-ANN", "7317", "ORDER-1"},
        {"BRIEF-ANN", "7317", "ORDER-1", "You arrived"},
        {"BRIEF-ANN", "7317", "ORDER-2"},
        {"BRIEF-BOB", "ORDER-3", "REPORT-2"},
        {"BRIEF-BOB", "ORDER-4", "REPORT-1"},
    ]
    # Every character of a fresh worker's request is in the log, where the page shows it.
    start, ends = played.log[0], played.of(ev.WorkerEnd)
    for request, began, end in zip(
        workers[2:], played.of(ev.WorkerStart)[1:], ends[1:], strict=True
    ):
        system, user = (message["content"] for message in request.messages)
        told = [start.lead.worker_briefing, start.seats[began.seat].brief, began.told]
        assert re.sub(r"## How to act\n.*\n\n", "", system) == "\n\n".join(told)
        assert user == f"The task begins.\n\n{end.observation}"
        assert "essages" not in system + user
        assert "chat" not in [tool["function"]["name"] for tool in request.body["tools"]]

    public = {"THE-TITLE", "THE-STORY", "99 crown"}
    assert marks(leads[0]) == public
    assert marks(leads[-1]) == public | {f"{k}-{n}" for k in ("ORDER", "REPORT") for n in "1234"}
    assert not any("tools" in request.body for request in leads)
    assert (played.end.status, played.end.reason) == ("failed", "The lead chose to stop.")
    assert (played.end.round, len(played.of(ev.Action))) == (2, 1)


@pytest.mark.parametrize("order", ["sequential", "simultaneous"])
def test_of_20_seats_16_work_at_once_and_all_share_one_budget(order):
    task = shipped_task("lighthouse").scenario
    assert len(task.seats) == 20
    # The first two report in round 2, which makes room for two of the four that wait.
    steps = [step(f"s{n}", s, "Rest.", 1 if n < 2 else 99) for n, s in enumerate(task.seats)]

    def worker(request):
        return calls("complete" if "You have no turn left" in request.text else "sleep")

    mock = team_of(in_turn(answer({"parallel": steps})), worker)
    played = play_mock(mock, task, order=order, rounds=2)
    asked = {1: set(), 2: set()}
    for request in played.requests[1:]:
        scene = request.messages[-1]["content"]
        round_, seat = re.search(r"Round (\d+) of 2\. You are ([\w-]+)", scene).groups()
        asked[int(round_)] |= set() if "You have no turn left" in scene else {seat}
    seats = list(task.seats)
    assert asked == {1: set(seats[:16]), 2: set(seats[2:18])}
    assert most_at_once(played.log) == 16
    assert (len(played.requests), len(played.of(ev.Action))) == (1 + 32 + 2, 32)
    assert played.end.reason == "The budget of 2 rounds is used up."


def test_a_worker_cannot_chat_or_outstay_its_allowance():
    lead = in_turn(answer(step("talk", "ann", "Talk.", 2)))
    mock = team_of(lead, lambda _: calls("chat", {"message": "Hello"}))
    played = play_mock(mock, SECRETS, "static:openai/mock")
    assert [turn.reason for turn in played.of(ev.TurnEvent)] == [
        "There is no tool `chat`. Put it in your report."
    ] * 2
    assert [(end.status, end.turns) for end in played.of(ev.WorkerEnd)] == [("out_of_turns", 2)]


def test_an_invalid_workflow_goes_back_with_the_reason_a_bounded_number_of_times():
    wrong, right = answer(step("a", "an")), answer(step("a", "ann"))
    cut = says(
        "```yaml\nsteps: [{id: a, seat: ann, instruction: x, turns: 1}]\n```\nOr",
        finish_reason="length",
    )
    played = play_mock(in_turn(wrong, cut, right, then=wrong), SECRETS, "dynamic:openai/mock,idle")
    assert "line 5: steps.seat: the task has no seat `an`. Did you" in played.requests[1].text
    assert "cut off" in played.requests[2].messages[-1]["content"]
    assert [event.call for event in played.of(ev.WorkflowRefused)] == [1, 1, 2, 2, 2]
    assert (len(played.requests), played.end.status) == (6, "failed")
    assert played.end.reason == "The lead wrote no valid workflow in 3 attempts."
    assert verify(played.log).matches


def test_a_leads_calls_are_capped_and_its_outage_is_no_failure(waits):
    played = play_mock(lambda _: answer(step("a", "ann")), SECRETS, "dynamic:openai/mock,idle")
    assert (len(played.requests), played.end.round) == (10, 11)
    assert played.end.reason == "The lead has called all of its 10 workflows."
    played = play_mock(lambda _: fails(503), SECRETS, "static:openai/mock,idle")
    assert (played.end.status, played.end.partial) == ("error", None)


def test_workers_learn_once_a_seat_that_their_model_takes_no_tools():
    def model(request):
        refused = fails(400, "This model does not support tools.")
        return refused if "tools" in request.body else staff_team(request)

    played = play_mock(model, STAFF, "static:openai/mock")
    assert played.end.status == "succeeded"
    assert sum("tools" in request.body for request in played.requests) == 3


@pytest.mark.parametrize("order", ["sequential", "simultaneous"])
def test_a_resumed_episode_pays_for_no_call_twice(order):
    with Loopback(staff_team) as server:
        team = parse_team("dynamic:openai/mock", server.url)
        whole = play(STAFF, team, order, rounds=7)
        sent = [request.text for request in server.requests]
        second = whole.of(ev.WorkflowStart)[1].seq
        # From the report that ends the first workflow to the first action of the second.
        for seq in range(second - 3, second + 2):
            del server.requests[:]
            again = play(STAFF, team, order, whole.log[:seq], rounds=7)
            assert course(again.log) == course(whole.log)
            assert len(server.requests) == sum(call.seq > seq for call in whole.calls)
            assert {request.text for request in server.requests} <= set(sent)


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("```yaml\nsteps: [a]\n```\nNo, rather:\n```\nsteps: [b]\n```\nDone.", "steps: [b]"),
        ("<think>```yaml\nsteps: [a]\n```</think>\nsteps:\n- b", "steps:\n- b"),
        ('Here:\r\n{"steps": [1]}', '{"steps": [1]}'),
        ("```yaml\nsteps: [a]", "steps: [a]"),
        ("Nothing is left to do, so `steps: []`.", "steps: []"),
        ("I will now write the steps.", ""),
    ],
)
def test_the_workflow_is_found_in_a_reply(reply, text):
    fields = {"round": 0, "seat": None, "model": "", "request": {}, "blocks": {}, "seconds": 0}
    call = ev.ModelCall(reply={"content": reply}, finish_reason="stop", usage=ev.Usage(), **fields)
    assert draft_in(call).text.strip() == text
