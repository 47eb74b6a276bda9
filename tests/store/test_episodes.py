import json
import zlib
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from sqlalchemy import insert, select

from app.episodes import MAX_SEED
from app.store import Conflict, NotFound, StoreError
from app.store.episodes import leases
from app.store.episodes.tables import EVENT
from engine import events as ev
from engine.errors import InputError
from engine.fold import Tally
from tests.store.episodes import note, resume, run, set_row, spec_of, start_event, unbroken


def test_the_stored_log_is_the_one_that_the_engine_gives(store):
    spec = spec_of(seed=MAX_SEED)
    info = run(store, spec)
    assert store.read(info.id) == [(event.seq, ev.encode(event)) for event in unbroken(spec)]
    assert (info.seed, info.origin, info.parent) == (MAX_SEED, "run", None)
    assert (info.task, info.title, info.seats, info.budget) == (
        "magic-staff",
        "The Magic Staff",
        3,
        4,
    )
    assert datetime.now(UTC) - timedelta(hours=1) < info.created_at <= info.updated_at
    assert info.created_at.utcoffset() == timedelta(0)
    assert [seq for seq, _ in store.read(info.id, after=3, limit=2)] == [4, 5]
    assert store.read(info.id, after=10**30) == store.read(info.id, limit=0) == []


def test_the_row_follows_the_log_event_by_event(store):
    start, *rest = unbroken(spec_of())
    lease, tally = store.create(start, "{}"), Tally()
    tally.add(start)
    for event in rest:
        lease.append(event).result()
        tally.add(event)
        info = store.episode(lease.episode)
        shared = vars(tally).keys() & vars(info).keys()
        assert {name: vars(info)[name] for name in shared} == {n: vars(tally)[n] for n in shared}
        assert info.last_seq == event.seq
    assert (info.actions, info.status, len(shared)) == (12, "failed", 16)


def test_events_are_compressed_and_unique(store):
    lease = store.create(start_event(), "{}")
    with store.database.reading() as connection:
        row = connection.execute(select(EVENT)).one()
    assert json.loads(zlib.decompress(row.data))["kind"] == row.kind == "start"
    with pytest.raises(StoreError, match=r"(?i)unique"), store.database.writing() as connection:
        connection.execute(insert(EVENT), row._asdict())
    assert len(store.read(lease.episode)) == 1


def test_a_kind_from_a_later_version_is_kept_but_skipped(store):
    class Weather(ev.Event, tag="weather"):
        pass

    lease = store.create(start_event(), "{}")
    lease.append(Weather())
    lease.append(note()).result()
    assert [seq for seq, _ in store.read(lease.episode)] == [1, 2, 3]
    assert [event.seq for event in store.log(lease.episode)] == [1, 3]


def test_any_text_can_be_stored(store):
    end = unbroken(spec_of("idle", rounds=1))[-1]

    @settings(max_examples=25)
    @given(st.text(st.characters(codec="utf-8") | st.sampled_from("\x00\x1a0%_\\"), min_size=1))
    @example("\x1a0000\x00木材🪵")
    def check(text):
        lease = store.create(start_event(team=text), text)
        store.send(lease.episode, "pause", key=text[:100])
        lease.append(replace(end, reason=text)).result()
        store.release(lease)
        [info, *_] = store.episodes(team=text)
        assert (info.id, info.team, info.reason) == (lease.episode, text, text)
        assert store.log(info.id)[-1].reason == store.spec(info.id) == text
        assert text in store.team_labels()

    check()


def test_half_a_character_is_replaced_and_the_rest_kept(store):
    lease = store.create(start_event(team="bad \udcff name"), "{}")
    lease.append(note("cut \ud83e")).result()
    assert store.log(lease.episode)[1].note == "cut \ufffd"
    assert store.episode(lease.episode).team == "bad \udcff name"


def test_an_episode_is_found_by_a_unique_prefix(store, monkeypatch):
    ids = iter(["bbbbbbbbbc", "bbbbbbbbbd"])
    monkeypatch.setattr(leases.queries, "format_id", lambda _: next(ids))
    first, second = (store.create(start_event(), "{}").episode for _ in range(2))
    assert store.episode(f" {first.upper()} ").id == first
    with pytest.raises(NotFound, match=f"Several episodes.*{first}, {second}"):
        store.episode("bb")
    monkeypatch.undo()
    third = store.create(start_event(), "{}").episode
    assert store.episode(third[:6]).id == third
    for wrong in ("", "%", "_" * 10, "\x00", "a", "\udcff", "b" * 10_000):
        with pytest.raises(NotFound, match="There is no episode"):
            store.episode(wrong)


def test_lists_filter_page_and_count(store):
    failed = run(store, spec_of("idle")).id
    stopped = run(store, spec_of(task="star-chart"), stop_at=3).id
    gone, running = (store.create(start_event(), "{}") for _ in range(2))
    store.release(gone)

    def ids(**filters):
        found = [info.id for info in store.episodes(**filters)]
        assert store.count_episodes(**filters) == len(found)
        return found

    assert ids() == [running.episode, gone.episode, stopped, failed]
    assert ids(status="running") == [running.episode]
    assert ids(status="stopped") == [gone.episode, stopped]
    assert ids(status="stopped", team="idle") == [gone.episode]
    assert ids(status="failed") == [failed]
    assert ids(task="star-chart") == [stopped]
    assert ids(task="\x00") == ids(status="unverified") == []
    assert [info.id for info in store.episodes(limit=2, offset=1)] == [gone.episode, stopped]
    assert store.episodes(offset=10**30) == []
    assert store.team_labels() == ["idle", "random"]
    with pytest.raises(InputError, match="no status `won`"):
        store.episodes(status="won")


def test_an_import_may_lack_spec_seed_hash_map_and_outcome(store):
    parent = run(store, spec_of("idle", rounds=1)).id
    id_ = store.create(start_event(), "{}", origin="import", parent=parent).episode
    missing = dict.fromkeys(["spec", "seed", "state_hash", "task_hash", "map", "partial"])
    set_row(store, id_, status="unverified", **missing)
    [info] = store.episodes(status="unverified")
    assert (info.seed, info.state_hash, info.origin, info.parent) == (None, None, "import", parent)
    with pytest.raises(Conflict, match="imported, so it cannot be resumed"):
        resume(store, id_)
