import json
from copy import deepcopy

import pytest

from app.analysis import (
    dump_judgments,
    judge_calls,
    judges_of,
    load_judgments,
    overview,
    run_counterfactuals,
    search_findings,
)
from app.store import Store
from engine.errors import InputError
from tests.analysis.stored import judge, judge_at, knowing, won
from tests.loopback import Loopback
from tests.mock_judge import mock_judge


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('source') / 'source.db'}"
    with Store.open(url) as store, Loopback(knowing) as server, pytest.MonkeyPatch.context() as env:
        env.setenv("OPENAI_API_KEY", "mock-key-for-tests")
        id_ = won(store)
        judge(store, id_, judge_at(server, temperature=0))
        run_counterfactuals(store, id_)
        yield store, id_, json.loads(json.dumps(dump_judgments(store, id_)))


def load(store, id_, records):
    with store.database.writing() as connection:
        return load_judgments(connection, id_, records)


def test_judgments_come_back_whole_and_only_once(source, store):
    origin, original, records = source
    id_ = won(store)
    assert search_findings(store, "false_claim").total == 0
    for _ in range(2):
        assert load(store, id_, records) == []
        assert dump_judgments(store, id_) == dump_judgments(origin, original)
    assert overview(store, id_) == overview(origin, original) | {"episode": id_}
    assert judge_calls(store, id_) == judge_calls(origin, original)
    assert judges_of(store, [id_]) == judges_of(origin, [original])
    assert search_findings(store, "false_claim").total == 1


def test_a_file_may_continue_a_stored_trace_but_not_mix_with_another(source, sqlite):
    whole, continued, own = source[2][0], won(sqlite), won(sqlite)
    half = whole | {"calls": whole["calls"][:2], "verdicts": whole["verdicts"][-5:]}
    for records in ([half], [whole], [half]):
        assert load(sqlite, continued, records) == []
    assert dump_judgments(sqlite, continued) == dump_judgments(*source[:2])[:1]
    with Loopback(mock_judge(lambda _: False)) as server:
        judge(sqlite, own, judge_at(server, temperature=0), review=False)
    before = dump_judgments(sqlite, own)
    as_ours = whole | {key: before[0][key] for key in ("judge", "sampling")}
    assert "left out" in load(sqlite, own, [as_ours])[0]
    assert dump_judgments(sqlite, own) == before


def test_a_files_judge_with_other_settings_gets_another_name(source, sqlite):
    own, arrived = won(sqlite), won(sqlite)
    with Loopback(knowing) as server:
        judge(sqlite, own, judge_at(server, temperature=1), review=False)
    (note,) = load(sqlite, arrived, source[2])
    (use,) = judges_of(sqlite, [arrived])
    assert use.judge.startswith("mock (") and use.judge in note


def test_a_broken_record_is_refused_with_nothing_stored(source, sqlite):
    id_ = won(sqlite)
    for path, value, said in [
        ((0, "verdicts", 0, "action"), 27, "1 .*no action 27"),
        ((0, "verdicts", 0, "action"), -1, "no action -1"),
        ((0, "verdicts", 0, "action"), 1, "two verdicts"),
        ((0, "verdicts", 2, "enables"), [1], "not a later action"),
        ((0, "verdicts", 0, "contributes"), False, "contradicts"),
        ((0, "guideline", "text"), "Say yes.", "does not give its version"),
        ((0, "calls", 0, "usage", "cost"), -1, "out of range"),
        ((0, "sampling", "endpoint"), "anywhere", "unknown field"),
        ((0, "first_used"), "0001-01-01T00:00:00+12:00", "possible time"),
        ((0, "judge"), "\ud800", "cannot be used"),
        ((1, "verdicts", 0, "action"), 0, "2 .*not a message"),
        ((1, "verdicts", 0, "faults"), {"rude": "Very."}, "unknown kind"),
        ((2, "necessary", 0, "breaks"), 99, "3 .*not a later action"),
        ((2,), [], "Expected `object`"),
    ]:
        target = records = deepcopy(source[2])
        for step in path[:-1]:
            target = target[step]
        target[path[-1]] = value
        with pytest.raises(InputError, match=said):
            load(sqlite, id_, records)
    assert dump_judgments(sqlite, id_) == []
