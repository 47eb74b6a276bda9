"""What a mock judge is shown for a question, and which of its replies count."""

import asyncio
import hashlib
import json
import re
import shutil

import pytest

from annotation.judge import TRACE_VERSION, QuestionInquiry
from annotation.questions import Question
from annotation.record import Record
from app.store import Store
from engine.events import WorkerStart
from tests.analysis.test_own_verdicts import FROZEN
from tests.annotation.episodes import twelve_of_27
from tests.annotation.test_judge import OVERFLOW, Notes, client
from tests.channel_readers.test_analysis import relay
from tests.judging_workflows.test_reports import PLACE, played
from tests.loopback import Loopback
from tests.mock_judge import answer, answers_for, items_asked, mock_judge, sections
from tests.rating.marked import import_marked

RECORD = twelve_of_27()
# By TRACE_VERSION: a hash of the requests about one stored episode. Add a line; never change one.
REQUESTS = {1: "0ed3cec11fb0"}


def asked(unit, respond=None, record=RECORD, context=32_000, answers=("yes", "no"), notes=None):
    notes, inquiry = notes or Notes(), QuestionInquiry(record, Question("q", "So?", unit, answers))
    with Loopback(respond or mock_judge()) as server:
        asyncio.run(inquiry.run(client(server), notes, context))
    assert server.faults == []
    return notes.verdicts, server.requests


@pytest.mark.parametrize(("unit", "items"), [("action", 27), ("seat", 3), ("episode", 1)])
def test_the_judge_sees_every_action_position_and_bag_but_no_model(unit, items):
    answers, requests = asked(unit)
    assert [*answers] == [*range(items)] and {one.parts for one in answers.values()} == {1}
    for request in requests:
        assert [*sections(request)["Episode"]] == [*range(27)]
        assert "mage at (40, 4), health 100, holds 1 focus_gem, 1 coin" in request.text
        assert "Then: cutter at (4, 4), health 100, holds 1 log, 1 axe." in request.text
        assert "You are joiner." in request.text and "The team won in round 9." in request.text
        assert "SECRET" not in request.text and "PRIVATE" not in request.text


def test_under_a_limited_channel_it_sees_whom_each_message_reached():
    record = relay(loss=0.999)
    answers, (request,) = asked("message", record=record)
    assert [*answers] == [0, 4] and "It reached nobody." in items_asked(request)[0]
    assert record.deliveries.describe(4) in sections(request)["Episode"][4][0]


def test_an_episode_from_another_engine_is_asked_without_made_up_bags(tmp_path):
    with Store.open() as store:
        record = Record(store.log(import_marked(store, tmp_path)))
    answers, (request,) = asked("episode", record=record)
    assert [*answers] == [0] and "truly held is not known" in request.text
    assert "holds nothing" not in request.text


def test_it_sees_every_workers_instruction_and_report():
    _, (request,) = asked("episode", record=Record(played()))
    starts = {event.worker for event in played() if isinstance(event, WorkerStart)}
    assert {*map(int, re.findall(r"(?m)^  Worker (\d+) ", request.text))} == starts
    assert PLACE in request.text


@pytest.mark.parametrize(
    "fault",
    [
        {"answer": "maybe"},
        {"answer": None},
        {"answer": ["no"]},
        {"cites": [27]},
        {"cites": [-1]},
        {"cites": []},
        {"reason": ""},
    ],
)
def test_an_unreadable_answer_is_asked_again_and_then_left_unanswered(fault):
    def respond(request):
        return answer([one | fault if one["item"] == 1 else one for one in answers_for(request)])

    answers, requests = asked("seat", respond, answers=("yes", "no", "none"))
    assert [*answers] == [0, 2] and [[*items_asked(r)] for r in requests] == [[0, 1, 2], [1]]


def test_an_answer_about_an_action_cites_at_least_that_action():
    def respond(request):
        return answer([one | {"cites": [], "answer": False} for one in answers_for(request)])

    answers, _ = asked("message", respond)
    assert answers and all((a.answer, a.cites) == ("no", (n,)) for n, a in answers.items())


@pytest.mark.parametrize("context", [2300, 32_000])
def test_a_long_episode_is_read_whole_in_parts_and_only_the_last_answer_counts(context):
    """The mock says yes only if its notes carry the first action through to the last."""
    read = []

    def respond(request):
        shown = sections(request)["Episode"]
        if len(shown) > 15:
            return OVERFLOW
        read.extend(shown)
        knows = 0 in shown or "saw the start" in request.text
        said = {"reason": "I saw the start." if knows else "Nothing.", "cites": [0, max(shown)]}
        return answer([{"item": 0, "answer": "yes" if knows and 26 in shown else "no"} | said])

    answers, _ = asked("episode", respond, context=context)
    assert read[-27:] == [*range(27)]
    assert (answers[0].answer, answers[0].cites) == ("yes", (0, 26)) and answers[0].parts > 1


def test_the_requests_change_only_with_the_judges_version(tmp_path):
    """If this fails, raise TRACE_VERSION, so that the new answers are another judge's."""
    with Store.open(f"sqlite:///{shutil.copy(FROZEN / 'store.sqlite', tmp_path)}") as store:
        record = Record(store.log("c42qnzk2v2jp"))
    requests = asked("message", record=record)[1] + asked("seat", record=record, context=1)[1]
    sent = json.dumps([request.messages for request in requests])
    assert "Do not answer yet" in sent
    assert hashlib.sha256(sent.encode()).hexdigest()[:12] == REQUESTS[TRACE_VERSION]
