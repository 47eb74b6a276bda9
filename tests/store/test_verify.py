import json
import zlib

import pytest
from sqlalchemy import delete, update

from app.episodes import verify_episode
from app.store.episodes.tables import EVENT
from engine.errors import RunError
from tests.store.episodes import resume, run, set_row, spec_of, sqlite_only


def rewrite(store, id_, seq, data):
    this = (EVENT.c.episode == id_, EVENT.c.seq == seq)
    change = delete(EVENT) if data is None else update(EVENT).values(data=data)
    with store.database.writing() as connection:
        connection.execute(change.where(*this))


def tamper(store, id_, kind, /, **changes):
    events = (json.loads(data) for _, data in store.read(id_))
    event = next(e for e in events if e["kind"] == kind and not e.get("message"))
    rewrite(store, id_, event["seq"], zlib.compress(json.dumps(event | changes).encode()))


def difference(store, id_):
    found = verify_episode(store, store.episode(id_))
    assert found.matches == (found.difference is None)
    return found.difference


@pytest.fixture
def episode(store):
    id_ = run(store, spec_of("scripted")).id
    assert difference(store, id_) is None
    return id_


@pytest.mark.parametrize(
    ("kind", "changes", "said"),
    [
        ("action", {"tool": "sleep", "args": {}}, "but the rules give"),
        ("action", {"seat": "nobody"}, "no seat"),
        ("action", {"number": "one"}, "is damaged"),
        ("round_end", {"state_hash": "0" * 16}, "state_hash"),
        ("end", {"status": "succeeded"}, "status"),
        ("start", {"seed": 7}, "event 1"),
        ("start", {"scenario": {}}, "cannot be read"),
        ("start", {"kind": "other"}, "start of episode"),
    ],
)
@sqlite_only
def test_a_changed_event_is_caught(store, episode, kind, changes, said):
    tamper(store, episode, kind, **changes)
    assert said in difference(store, episode)


def test_missing_and_damaged_events_are_caught(store, episode):
    rewrite(store, episode, store.episode(episode).last_seq, None)
    assert "ends before its last event" in difference(store, episode)
    rewrite(store, episode, 7, None)
    assert difference(store, episode) == f"Event 7 of episode {episode} is missing."
    rewrite(store, episode, 4, b"not zlib")
    assert difference(store, episode) == f"Event 4 of episode {episode} is damaged."


@pytest.mark.parametrize("change", [{"status": "succeeded"}, {"actions": 1}, {"cost": 0.5}])
def test_a_changed_figure_is_caught(store, episode, change):
    set_row(store, episode, **change)
    assert f"listed with {next(iter(change))}" in difference(store, episode)


@sqlite_only
def test_other_rules_are_not_a_mismatch(store):
    id_ = run(store, spec_of(), stop_at=3).id
    tamper(store, id_, "start", rules_version=0)
    for attempt in (difference, resume):
        with pytest.raises(RunError, match="rules version 0"):
            attempt(store, id_)


@sqlite_only
def test_a_log_that_diverges_is_an_error_not_a_score(store):
    id_ = run(store, spec_of("scripted"), stop_at=14).id
    tamper(store, id_, "action", tool="sleep", args={})
    info = resume(store, id_)
    assert (info.status, info.partial) == ("error", None)
    assert "cannot be resumed" in info.reason
