from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from annotation.guideline import Guideline, shipped_guideline
from annotation.judge.trace import by_definition
from app.analysis import graph_of, judge_calls, judges_of, load_record, overview
from app.analysis.queries import own_verdicts
from app.store import Conflict, NotFound
from app.store.analysis import judge_runs
from app.store.analysis.tables import JUDGE_CALL, JUDGE_RUN, VERDICT
from engine.errors import InputError, RunError
from tests.analysis.stored import (
    ALL_CALLS,
    TRACE_CALLS,
    Held,
    judge,
    judge_at,
    judged,
    knowing,
    rows_in,
    won,
)
from tests.annotation.episodes import TWELVE
from tests.loopback import Loopback, fails, says
from tests.mock_judge import answer, mock_judge, sections, verdicts_for

V1 = shipped_guideline().version


def test_a_trace_is_stored_exactly_and_a_repeat_costs_nothing(store):
    id_ = won(store)
    with Loopback(knowing) as server:
        for _ in range(2):
            assert judge(store, id_[:6], judge_at(server)) == (0, 0)
            assert len(server.requests) == ALL_CALLS
    (view,) = judged(store, id_)
    assert (round(view["figures"]["cce"], 3), view["figures"]["contributing"]) == (0.444, TWELVE)
    assert view["key"] == f"judge:mock:{V1}"
    usage = view["usage"]
    assert (usage["calls"], usage["input_tokens"], usage["cost"]) == (TRACE_CALLS, 900, None)
    record = load_record(store, id_)
    said = own_verdicts(store, id_, record, "mock", V1)
    assert said | by_definition(record) == {n: n in TWELVE for n in range(27)}
    assert own_verdicts(store, id_, record, "other", V1) == {}

    calls = judge_calls(store, id_) + judge_calls(store, id_, question="review")
    assert [call.request["messages"] for call in calls] == [r.messages for r in server.requests]
    assert [call.asked for call in judge_calls(store, id_, "mock", "v1", action=4)] == [[3, 4, 5]]
    with store.database.reading() as connection:
        shared = connection.scalars(select(JUDGE_CALL.c.shared).where(JUDGE_CALL.c.number > 0))
        assert min(shared) > len(server.requests[0].messages[0]["content"])
        assert judge_runs.guideline_of(connection, V1) == shipped_guideline()
    (claim,) = [f for f in overview(store, id_)["findings"] if f["judge"]]
    assert (claim["action"], claim["text"]) == (1, "It has no <b>logs</b>\x00 木材.")


def test_an_outage_keeps_what_was_paid_for_and_the_trace_resumes(store):
    id_ = won(store)
    with Loopback(lambda r: fails(503) if len(server.requests) == 4 else knowing(r)) as server:
        with pytest.raises(RunError, match="no answer"):
            judge(store, id_, judge_at(server))
        figures = judged(store, id_)[0]["figures"]
        assert (figures["cce"], figures["unjudged"]) == (None, [n for n in range(18) if n != 16])
        assert overview(store, id_)["reviews"][0]["unreviewed"] == [1]
        judge(store, id_, judge_at(server))
    assert len(server.requests) == ALL_CALLS + 1
    assert judged(store, id_)[0]["figures"]["contributing"] == TWELVE


def test_only_unjudged_actions_are_asked_again(sqlite):
    id_ = won(sqlite)

    def skips(request):
        return answer([verdict for verdict in verdicts_for(request) if verdict["action"] != 7])

    with Loopback(skips) as server:
        assert judge(sqlite, id_, judge_at(server), review=False) == (1, 0)
        assert judged(sqlite, id_)[0]["usage"]["faulty_calls"] == 2
        server.respond, server.requests = mock_judge(), []
        assert judge(sqlite, id_, judge_at(server), review=False) == (0, 0)
    assert [list(sections(request)["Actions"]) for request in server.requests] == [[7]]


def test_a_call_and_its_verdicts_are_stored_together_or_not_at_all(store, monkeypatch):
    def broken(*_):
        raise RunError("The disk is full.")

    monkeypatch.setattr(judge_runs, "save_verdicts", broken)
    id_ = won(store)
    with Loopback(knowing) as server, pytest.raises(RunError, match="disk"):
        judge(store, id_, judge_at(server))
    assert (rows_in(store, JUDGE_CALL), judges_of(store, [id_])) == (0, [])


def test_one_run_writes_at_a_time_and_one_that_lost_its_lease_writes_nothing(store):
    id_, held = won(store), Held(at=2)
    with Loopback(held) as server, ThreadPoolExecutor() as pool:
        slow = pool.submit(judge, store, id_, judge_at(server))
        held.wait()
        server.respond = mock_judge()
        with pytest.raises(Conflict, match="already judging"):
            judge(store, id_, judge_at(server))
        assert len(server.requests) == 2
        with store.database.writing() as connection:
            connection.execute(update(JUDGE_RUN).values(lease_expires=0))
        judge(store, id_, judge_at(server))
        settled = judged(store, id_)
        held.go.set()
        with pytest.raises(RunError, match="taken over"):
            slow.result()
    assert judged(store, id_) == settled and settled[0]["usage"]["calls"] == TRACE_CALLS


def test_a_name_stands_for_the_settings_of_its_first_reply(store):
    first, second = won(store), won(store)
    with Loopback(lambda _: fails(404, "No such model.")) as server:
        with pytest.raises(RunError):
            judge(store, first, judge_at(server, model="openai/mistyped"))
        assert judged(store, first) == []
        server.respond = knowing
        judge(store, first, judge_at(server, temperature=0), review=False)
        before = len(server.requests)
        for id_ in (first, second):
            with pytest.raises(Conflict, match=r"temperature was 0\.0, and is 1\.0.*`label`"):
                judge(store, id_, judge_at(server, temperature=1))
        judge(store, first, judge_at(server, temperature=0, max_tokens=900), review=False)
    assert len(server.requests) == before


def test_two_settings_that_race_for_one_name_do_not_both_get_it(sqlite):
    first, second, held = won(sqlite), won(sqlite), Held(at=1)
    with Loopback(held) as server, ThreadPoolExecutor() as pool:
        slow = pool.submit(judge, sqlite, first, judge_at(server, temperature=1))
        held.wait()
        judge(sqlite, second, judge_at(server), review=False)
        held.go.set()
        with pytest.raises(Conflict, match="other settings"):
            slow.result()
    assert judged(sqlite, first) == []


def test_each_guideline_has_its_own_verdicts_and_time_of_first_use(store):
    early, late = won(store), won(store)
    strict = Guideline("strict", "# Was it needed?")
    with Loopback(knowing) as server:
        judge(store, early, judge_at(server))
        judge(store, late, judge_at(server), review=False)
        server.respond = mock_judge(lambda _: False)
        judge(store, early, judge_at(server), strict)
    assert len(server.requests) == 3 * TRACE_CALLS + 1
    uses = judges_of(store, [early, late])
    assert [use[:2] for use in uses] == [("mock", V1), ("mock", strict.version)]
    assert judges_of(store, [late]) == uses[:1] and uses[0].first_used < uses[1].first_used
    assert graph_of(store, early, "judge", "mock", "v1").nodes[0]["contributing"] is True
    assert graph_of(store, early, "judge", None, strict.version).nodes[0]["contributing"] is False
    with pytest.raises(InputError, match="Name the judge"):
        graph_of(store, early, "judge")
    with pytest.raises(NotFound, match="It has `mock`"):
        graph_of(store, late, "judge", "other")


def test_split_requests_and_known_prices_are_reported(sqlite):
    id_, price = won(sqlite), {"input": 1, "output": 10}
    with Loopback(knowing) as server:
        judge(sqlite, id_, judge_at(server, price=price), context=1000, review=False)
    (view,) = judged(sqlite, id_)
    assert view["usage"]["split_calls"] > 0 and view["figures"]["contributing"] == TWELVE
    assert view["usage"]["cost"] == pytest.approx(len(server.requests) * 200 / 1e6)


def test_prose_gives_no_verdict_and_no_clean_review(sqlite):
    id_ = won(sqlite)
    with Loopback(lambda _: says("They all did well.")) as server:
        assert judge(sqlite, id_, judge_at(server)) == (25, 1)
    assert rows_in(sqlite, VERDICT) == 0
    assert overview(sqlite, id_)["reviews"][0]["unreviewed"] == [1]
