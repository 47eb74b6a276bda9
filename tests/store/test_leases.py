import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from sqlalchemy import event, insert, select

from app.store import Conflict, LeaseLost, Store, StoreError
from app.store.db.process import ProcessIdentity, _start_time
from app.store.episodes import leases, log
from app.store.episodes.tables import EPISODE, EVENT
from app.store.errors import Unreachable
from engine import events as ev
from tests.store.episodes import note, set_row, start_event, wait_until


def take_over(store, seen):
    past = store.log(seen.id, seen.last_seq)
    return store.take_over(seen, past, "{}", ev.Control(command="resume"))


def status(store, lease):
    return store.episode(lease.episode).status


def test_a_runner_elsewhere_keeps_its_episode_until_the_lease_expires(store):
    old = store.create(start_event(), "{}")
    # Its token differs from now on, so this store's renewals do not reach it.
    set_row(store, old.episode, lease_host="elsewhere", lease_pid=2**31 - 1, lease_token="theirs")
    assert status(store, old) == "running"
    with pytest.raises(Conflict):
        take_over(store, store.episode(old.episode))
    set_row(store, old.episode, lease_expires=1.0, paused=True)
    seen = store.episode(old.episode)
    assert (seen.status, seen.paused) == ("stopped", False)
    assert status(store, take_over(store, seen)) == "running"


def test_a_runner_that_lost_its_lease_writes_nothing(store, monkeypatch):
    monkeypatch.setattr(leases.Leases, "poll", lambda self: None)
    old = store.create(start_event(), "{}")
    set_row(store, old.episode, lease_started=-5.0)
    new = take_over(store, store.episode(old.episode))
    for _ in range(3):
        with pytest.raises(LeaseLost, match="taken over"):
            old.append(note("old")).result()
    store.release(old)
    assert status(store, new) == "running"
    new.append(note("new")).result()
    assert [(e.seq, e.note) for e in store.log(new.episode)[1:]] == [(2, ""), (3, "new")]


def test_a_runner_that_overslept_carries_on_if_nobody_took_over(store):
    lease = store.create(start_event(), "{}")
    set_row(store, lease.episode, lease_expires=1.0)
    lease.append(note()).result()
    assert status(store, lease) == "running"


def test_a_dead_process_is_gone_at_once_even_as_a_zombie(store):
    lease = store.create(start_event(), "{}")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as child:
        process = psutil.Process(child.pid)
        set_row(store, lease.episode, lease_pid=child.pid, lease_started=_start_time(process))
        assert status(store, lease) == "running"
        child.kill()
        wait_until(lambda: process.status() == psutil.STATUS_ZOMBIE)
        assert status(store, lease) == "stopped"
    assert status(store, lease) == "stopped"


def test_a_pid_that_is_used_again_is_not_the_runner():
    me = ProcessIdentity.current()
    assert not me.is_known_dead()
    assert me._replace(started=me.started - 60).is_known_dead()
    assert not me._replace(host="elsewhere", started=0).is_known_dead()


def test_an_idle_lease_is_renewed(url, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0.6)

    def expires():
        with store.database.reading() as connection:
            return connection.scalar(select(EPISODE.c.lease_expires))

    with Store.open(url) as store:
        lease = store.create(start_event(), "{}")
        id_, first = lease.episode, expires()
        wait_until(lambda: expires() > first + 0.6 and store.episode(id_).status == "running")
        del lease
        wait_until(lambda: store.episode(id_).status == "stopped")


def test_one_of_many_takes_over(store):
    old = store.create(start_event(), "{}")
    store.release(old)
    seen = store.episode(old.episode)
    with ThreadPoolExecutor(6) as pool:
        tries = [pool.submit(take_over, store, seen) for _ in range(6)]
    assert sorted(type(t.exception()).__name__ for t in tries) == ["Conflict"] * 5 + ["NoneType"]
    # What was read before that runner came and went is stale.
    store.release(next(t.result() for t in tries if not t.exception()))
    with pytest.raises(Conflict):
        take_over(store, seen)
    assert len(store.read(old.episode)) == 2


def test_appends_share_commits_and_one_episodes_fault_spares_the_others(store):
    good, bad = (store.create(start_event(), "{}") for _ in range(2))
    commits = []
    with store.database.writing() as connection:
        event.listen(connection.engine, "commit", commits.append)
        # This holds the writer up, and takes the place of the bad episode's next event.
        connection.execute(select(EPISODE.c.id).with_for_update())
        connection.execute(insert(EVENT), log.pack(bad.episode, ev.Control(seq=2, command="play")))
        waits = [(good.append(note(str(n))), bad.append(note())) for n in range(100)]
    assert all(ok.result() is None and isinstance(no.exception(), StoreError) for ok, no in waits)
    assert [e.note for e in store.log(good.episode)[1:]] == [str(n) for n in range(100)]
    assert store.episode(bad.episode).last_seq == 1
    assert len(commits) < 10


def test_a_commit_whose_answer_was_lost_is_not_repeated(store, monkeypatch):
    lease = store.create(start_event(), "{}")
    writer = store._leases._writer
    commit = writer._commit

    def commit_then_drop(runs):
        monkeypatch.undo()
        commit(runs)
        raise Unreachable("The connection broke.")

    monkeypatch.setattr(writer, "_commit", commit_then_drop)
    for text in "ab":
        lease.append(note(text)).result()
    assert [event.note for event in store.log(lease.episode)[1:]] == ["a", "b"]


def test_closing_writes_what_is_queued_and_frees_the_episode(store, url):
    with Store.open(url) as other:
        lease = other.create(start_event(), "{}")
        for _ in range(50):
            lease.append(note())
    info = store.episode(lease.episode)
    assert (info.last_seq, info.status) == (51, "stopped")
    with pytest.raises(StoreError, match="closed"):
        lease.append(note())
