"""No call, no verdict: a judge is credited only with what it said, as its answer."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import update

from app.analysis import (
    dump_judgments,
    judge_calls,
    judges_of,
    load_judgments,
    overview,
    search_findings,
)
from app.analysis.findings import review_key
from app.exchange.importing import import_files
from app.store import Store
from app.store.analysis.tables import JUDGE_CALL, VERDICT
from app.store.migrations.versions import v0011_own_verdicts
from engine.errors import RunError
from tests.analysis.stored import (
    TRACE_CALLS,
    chatting,
    judge,
    judge_at,
    judged,
    keep,
    knowing,
    rows_in,
    won,
)
from tests.annotation.episodes import TWELVE, twelve_of_27
from tests.cli.command import in_process, json_in_process
from tests.loopback import Loopback, fails, says
from tests.mock_judge import mock_judge, sections, verdicts_for

FROZEN = Path(__file__).parents[1] / "frozen" / "v0.1"
# In the frozen database: a win that `openai/mock` has traced, and a loss with no progress.
TRACED, LOST = "zd9vxztffr", "nk7rdbp9bc"
BLOCKED = fails(400, "The prompt was filtered.", code="content_filter")


def all_yes(request):
    return json.dumps({"verdicts": verdicts_for(request, lambda line: True)})


DRAFTS = {
    "cut off in unmarked reasoning": lambda d: says(f"Maybe {d} But", finish_reason="length"),
    "cut off just after a draft": lambda d: says(d, finish_reason="length"),
    "cut off inside a draft": lambda d: says(f"A first try: {d[:-2]}", finish_reason="length"),
    "cut off in marked reasoning": lambda d: says(f"<thinking>{d}", finish_reason="length"),
    "only in marked reasoning": lambda d: says(f"[THINK]{d}[/THINK]I cannot tell."),
    "only in the reasoning field": lambda d: says("I cannot tell.", reasoning_content=d),
    "stopped by the filter": lambda d: says(d, finish_reason="content_filter"),
}


@pytest.mark.parametrize("name", DRAFTS)
def test_a_draft_is_no_verdict_and_no_clean_review(sqlite, name):
    id_ = keep(sqlite, twelve_of_27().log)

    def respond(request):
        is_last_round = 24 in sections(request)["Actions"] or sections(request)["Messages"]
        return DRAFTS[name](all_yes(request)) if is_last_round else knowing(request)

    with Loopback(respond) as server:
        assert judge(sqlite, id_, judge_at(server)).unreviewed == 1
    figures = judged(sqlite, id_)[0]["figures"]
    assert figures["cce"] is None and {24, 25} <= set(figures["unjudged"])
    assert not {24, 25} & set(figures["contributing"])


def test_an_answer_that_is_cut_off_keeps_the_verdicts_that_it_finished(sqlite):
    def respond(request):
        text = json.dumps({"verdicts": verdicts_for(request, lambda line: False)})
        is_first = list(sections(request)["Actions"]) == [24, 25]
        return says(text[:-30], finish_reason="length") if is_first else says(text)

    id_ = won(sqlite)
    with Loopback(respond) as server:
        assert judge(sqlite, id_, judge_at(server), review=False) == (0, 0)
    assert [call.asked for call in judge_calls(sqlite, id_)[:2]] == [[24, 25], [25]]


@pytest.mark.parametrize("text_is_the_cause", [False, True])
def test_a_filtered_request_leaves_its_actions_unjudged_and_the_trace_goes_on(
    sqlite, text_is_the_cause
):
    def respond(request):
        shown = sections(request)
        line = (shown["Actions"] | (shown["Later"] if text_is_the_cause else {})).get(22)
        return BLOCKED if line and "withheld" not in line[0] else directly(request)

    def directly(request):
        verdicts = verdicts_for(request, lambda line: int(line[1]) in TWELVE)
        verdicts = [v | {"enables": ["goal"] * v["contributes"]} for v in verdicts]
        return says(json.dumps(verdicts))

    id_ = won(sqlite)
    with Loopback(respond) as server:
        assert judge(sqlite, id_, judge_at(server), review=False) == (3, 0)
        assert len(server.requests) == TRACE_CALLS + text_is_the_cause
        (view,) = judged(sqlite, id_)
        assert (view["figures"]["unjudged"], view["figures"]["contributing"]) == (
            [21, 22, 23],
            TWELVE,
        )
        assert (view["figures"]["cce"], view["usage"]["input_tokens"]) == (None, None)
        assert "content filter" in judge_calls(sqlite, id_, action=22)[0].faults[0]
        server.respond = directly
        assert judge(sqlite, id_, judge_at(server), review=False) == (0, 0)


def test_a_filtered_message_is_unreviewed_and_later_ones_are_read(sqlite):
    id_ = chatting(sqlite, "Forbidden.", *["Hello."] * 24)
    with Loopback(lambda r: BLOCKED if "Forbidden." in r.text else mock_judge()(r)) as server:
        assert judge(sqlite, id_, judge_at(server)) == (0, 20)


def test_chat_review_grows_in_line_with_the_chat(sqlite):
    with Loopback(mock_judge()) as server:
        judge(sqlite, chatting(sqlite, *["Hello. " * 20] * 200), judge_at(server))
        sizes = [len(sections(request)["Other"]) for request in server.requests]
    assert sizes == [0, 20, 40, 60, 80, 100, 100, 100, 100, 100]


def test_a_loss_with_no_progress_is_0_by_definition_and_names_no_judge(sqlite, capfd):
    id_ = keep(sqlite, twelve_of_27(rounds=2).log)
    with Loopback(knowing) as server:
        options = ("--judge", "openai/mock", "--api-base", server.url, "--no-chat-review")
        value = json_in_process(capfd, "cce", id_, *options)
        text, _ = in_process(capfd, "cce", id_, *options)
    assert (value["cce"], value["judge"], server.requests) == (0, None, [])
    assert "0 by definition" in text and "openai/mock" not in text
    assert judged(sqlite, id_) == judges_of(sqlite, [id_]) == []
    assert json_in_process(capfd, "cce", id_, "--method", "judge")["cce"] == 0


def as_a_draft(call):
    """As release 0.1 stored a reply that was cut off while the judge still reasoned."""
    reply = call["reply"] | {"content": f"Perhaps {call['reply']['content']} But wait"}
    return call | {"reply": reply, "finish_reason": "length"}


def test_the_releases_drafts_and_empty_traces_are_withdrawn_from_its_database(tmp_path):
    path = shutil.copy(FROZEN / "store.sqlite", tmp_path)
    with closing(sqlite3.connect(path)) as database, database:
        (notebook,) = database.execute(
            "SELECT id FROM notebook WHERE episode = ? AND question = 'trace'", [TRACED]
        ).fetchone()
        third = "WHERE notebook = ? AND number = 2"
        (data,) = database.execute(f"SELECT data FROM judge_call {third}", [notebook]).fetchone()
        draft = as_a_draft(json.loads(zlib.decompress(data)))
        data = zlib.compress(json.dumps(draft).encode())
        database.execute(f"UPDATE judge_call SET data = ? {third}", [data, notebook])
        database.execute(
            "INSERT INTO notebook (id, episode, judge, question, version, first_used) "
            "SELECT 'empty', ?, judge, question, version, first_used FROM notebook WHERE id = ?",
            [LOST, notebook],
        )
    with Store.open(f"sqlite:///{path}") as store, Loopback(mock_judge()) as server:
        assert judged(store, LOST) == []
        figures = judged(store, TRACED)[0]["figures"]
        assert figures["cce"] is None and set(draft["asked"]) <= set(figures["unjudged"])
        assert max(figures["unjudged"]) == max(draft["asked"])
        assert judge(store, TRACED, judge_at(server, "openai/mock")) == (0, 0)
        assert [list(sections(r)["Actions"]) for r in server.requests] == [draft["asked"]]
        mended, records = judged(store, TRACED), dump_judgments(store, TRACED)
    recorded = json.loads((FROZEN / "figures.json").read_bytes())["episodes"][TRACED]["methods"]
    assert mended[0]["figures"]["contributing"] == recorded[-1]["contributing"]
    # What was mended stays so in an export.
    with Store.open(f"sqlite:///{path}") as store, store.database.writing() as connection:
        assert load_judgments(connection, TRACED, records) == []


def test_the_migration_withdraws_a_reviews_draft_and_its_findings_on_either_database(store):
    id_ = won(store)
    with Loopback(knowing) as server:
        judge(store, id_, judge_at(server))
    assert search_findings(store, "false_claim").total == 1
    (call,) = judge_calls(store, id_, question="review")
    data = zlib.compress(json.dumps(as_a_draft(msgspec.to_builtins(call))).encode())
    of_review = JUDGE_CALL.c.notebook == review_key(id_, "mock").id
    with store.database.writing() as connection:
        connection.execute(update(JUDGE_CALL).where(of_review).values(data=data))
        with Operations.context(MigrationContext.configure(connection)):
            v0011_own_verdicts.upgrade()
    assert search_findings(store, "false_claim").total == 0
    assert overview(store, id_)["reviews"][0]["unreviewed"] == [1]
    assert judged(store, id_)[0]["figures"]["contributing"] == TWELVE


def test_they_are_withdrawn_from_its_exports_too(sqlite):
    id_, arrived, lost = won(sqlite), won(sqlite), keep(sqlite, twelve_of_27(rounds=2).log)
    with Loopback(mock_judge(lambda line: True)) as server:
        judge(sqlite, id_, judge_at(server))
    before, records = rows_in(sqlite, VERDICT), json.loads(json.dumps(dump_judgments(sqlite, id_)))
    drafts = [record | {"calls": [*map(as_a_draft, record["calls"])]} for record in records]
    with sqlite.database.writing() as connection:
        (note,) = load_judgments(connection, arrived, drafts)
        load_judgments(connection, lost, [records[0] | {"calls": [], "verdicts": []}])
    assert "draft" in note and rows_in(sqlite, VERDICT) == before
    assert (judged(sqlite, arrived)[0]["figures"]["cce"], judged(sqlite, lost)) == (None, [])
    assert overview(sqlite, arrived)["reviews"][0]["unreviewed"] == [1]


def test_the_releases_sound_verdicts_are_not_paid_for_again(sqlite):
    import_files(sqlite, [FROZEN / "episodes.jsonl"])
    with Loopback(knowing) as server:
        assert judge(sqlite, TRACED, judge_at(server, "openai/mock")) == (0, 0)
    assert not server.requests


def test_a_billed_request_with_no_reply_has_its_tokens_and_no_verdict(sqlite):
    id_, usage = won(sqlite), {"prompt_tokens": 100, "completion_tokens": 0, "total_tokens": 100}
    with Loopback(lambda _: says("", usage=usage)) as server, pytest.raises(RunError):
        judge(sqlite, id_, judge_at(server))
    (view,) = judged(sqlite, id_)
    assert (view["usage"]["input_tokens"], rows_in(sqlite, VERDICT)) == (100, 0)
