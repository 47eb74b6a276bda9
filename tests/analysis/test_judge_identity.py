"""A judge is told apart by all that shapes its requests, and by nothing else."""

import hashlib
import json
import shutil

import pytest

from annotation.judge.chat_review import HISTORY, REVIEW_VERSION
from annotation.judge.trace import TRACE_VERSION
from app.analysis import dump_judgments, judges, load_judgments
from app.store import Conflict, Store
from engine.agents.providers.settings import ModelSettings
from tests.analysis.stored import TRACE_CALLS, judge, judge_at, judged, knowing, won
from tests.analysis.test_own_verdicts import FROZEN, TRACED
from tests.cli.command import json_in_process
from tests.databases import migrated
from tests.loopback import Loopback, says
from tests.mock_judge import mock_judge, sections

KIND, STRICT = mock_judge(lambda line: True), mock_judge(lambda line: False)
# By version: a hash of the requests about one stored episode. Add a line; never change one.
TRACES = {1: "8d60441177c0"}
REVIEWS = {"chat-v1": "723ac52e95dc"}


def cce(capfd, id_, *options):
    judge = ("--judge", "openai/mock", "--no-chat-review")
    return json_in_process(capfd, "cce", id_, *judge, *options)


def test_one_model_name_at_two_endpoints_is_two_judges(sqlite, capfd, monkeypatch):
    id_ = won(sqlite)
    with Loopback(KIND) as first, Loopback(STRICT) as second:
        one = cce(capfd, id_, "--api-base", first.url)
        other = cce(capfd, id_, "--api-base", second.url)
        assert (one["judge"], one["cce"], other["cce"]) == ("openai/mock", 1, 2 / 27)
        assert other["judge"].startswith("openai/mock (") and second.url in other["notes"][0]
        # Each is known again under another spelling, and when a variable gives the endpoint.
        assert cce(capfd, id_, "--api-base", f"{first.url}/")["cce"] == 1
        monkeypatch.setenv("OPENAI_BASE_URL", second.url)
        assert cce(capfd, id_) == other
    assert len(first.requests) == len(second.requests) == TRACE_CALLS


def test_a_files_judge_from_another_endpoint_is_kept_apart_and_names_no_address(sqlite, tmp_path):
    with Store.open(migrated(f"sqlite:///{tmp_path / 'other.db'}")) as elsewhere:
        with Loopback(KIND) as first, Loopback(STRICT) as second:
            judge(elsewhere, theirs := won(elsewhere), judge_at(first), review=False)
            judge(sqlite, id_ := won(sqlite), judge_at(second), review=False)
        records = dump_judgments(elsewhere, theirs)
    assert "127.0.0.1" not in json.dumps(records)
    for _ in range(2):
        with sqlite.database.writing() as connection:
            load_judgments(connection, id_, records)
    assert sorted(view["figures"]["cce"] for view in judged(sqlite, id_)) == [2 / 27, 1]


def test_a_judge_of_the_release_takes_the_first_endpoint_and_no_second(
    tmp_path, monkeypatch, capfd
):
    path = shutil.copy(FROZEN / "store.sqlite", tmp_path)
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{path}")
    with Loopback(KIND) as first, Loopback(STRICT) as second:
        cce(capfd, TRACED, "--api-base", second.url, "--dry-run")
        kept = cce(capfd, TRACED, "--api-base", first.url)
        other = cce(capfd, TRACED, "--api-base", second.url)
    assert (kept["judge"], first.requests) == ("openai/mock", []) and first.url in kept["notes"][0]
    assert other["judge"] != kept["judge"] and other["cce"] < kept["cce"] and second.requests


def test_a_setting_that_the_release_never_sent_can_be_taken_out(sqlite):
    first, second = won(sqlite), won(sqlite)
    with Loopback(KIND) as server, Store.open(migrated(f"{sqlite.database.secret_url}2")) as old:
        judge(old, id_ := won(old), judge_at(server, temperature=0), review=False)
        (record,) = dump_judgments(old, id_)
        with pytest.raises(Conflict, match="temperature was"):
            judge(old, id_, judge_at(server), review=False)
        record["calls"] = [call | {"dropped_settings": ["temperature"]} for call in record["calls"]]
        with sqlite.database.writing() as connection:
            load_judgments(connection, first, [record])
        for id_ in (first, second):
            judge(sqlite, id_, judge_at(server), review=False)
    assert len(server.requests) == 2 * TRACE_CALLS
    assert [view["judge"] for view in judged(sqlite, second)] == ["mock"]


def test_a_new_version_of_the_prompts_is_another_judge(sqlite, monkeypatch):
    id_ = won(sqlite)
    with Loopback(KIND) as server:
        judge(sqlite, id_, judge_at(server), review=False)
        monkeypatch.setattr(judges, "TRACE_VERSION", TRACE_VERSION + 1)
        server.respond = STRICT
        judge(sqlite, id_, judge_at(server), review=False)
    assert [view["figures"]["cce"] for view in judged(sqlite, id_)] == [1, 2 / 27]


def test_every_setting_either_identifies_a_judge_or_is_known_to_shape_no_verdict():
    neutral = {"key_env", "price", "timeout", "retries", "max_tokens", "context"}
    assert set(ModelSettings.model_fields) == {*judges.SAMPLING, "endpoint", *neutral}


def test_the_prompts_change_only_with_their_version(tmp_path):
    """If this fails, raise TRACE_VERSION or REVIEW_VERSION, and add the new hash above."""

    def respond(request):
        is_first_try = "could not be used" not in request.text
        is_spoilt = is_first_try and 3 in sections(request)["Actions"]
        return says("Hm.") if is_spoilt else knowing(request)

    path = shutil.copy(FROZEN / "store.sqlite", tmp_path)
    with Store.open(f"sqlite:///{path}") as store, Loopback(respond) as server:
        # A win, and a loss. Stored logs keep the world's own wording out of this.
        judge(store, "c42qnzk2v2jp", judge_at(server))
        judge(store, "wqfqtgh52n", judge_at(server))

    def hashed(is_review):
        sent = [r.messages for r in server.requests if bool(sections(r)["Messages"]) == is_review]
        assert sent
        return hashlib.sha256(json.dumps([sent, is_review and HISTORY]).encode()).hexdigest()[:12]

    assert (hashed(False), hashed(True)) == (TRACES[TRACE_VERSION], REVIEWS[REVIEW_VERSION])
