"""A SQLite file that is backed up, replaced, locked, on a network drive or read-only."""

import asyncio
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from sqlalchemy import text

from app.episodes import start_episode
from app.store import Store, StoreError
from app.store.db import database, sqlite_file
from app.store.studies import queries
from tests.cli.command import in_process, json_in_process
from tests.cli.forking import Forked
from tests.databases import migrated
from tests.docs.manual import ROOT, commands
from tests.serving import serving, wait_until
from tests.store.episodes import run, spec_of
from tests.sweeps.sweeping import statuses, sweep, task

RELEASE = ROOT / "tests/frozen/sweep-v0.1/store.sqlite"


@pytest.fixture
def file(tmp_path):
    migrated(f"sqlite:///{tmp_path / 'agentworld.db'}")
    return tmp_path / "agentworld.db"


def opened(file):
    return Store.open(f"sqlite:///{file}")


def query(file, statement):
    with closing(sqlite3.connect(file)) as connection:
        return [row[0] for row in connection.execute(statement)]


def sound_episodes(file):
    assert query(file, "PRAGMA integrity_check") == ["ok"]
    return set(query(file, "SELECT id FROM episode"))


def write(store, size=10):
    with store.database.writing(flush=False) as connection:
        queries.save_server_url(connection, os.urandom(size).hex(), False)


def play(store):
    return run(store, spec_of("idle", rounds=1)).id


def test_the_documented_backup_finishes_during_a_sweep(file, tmp_path):
    [line] = [line for line in commands(ROOT / "docs/database.md") if "sqlite3" in line]
    _, name, statement = shlex.split(line)
    is_copied, copy = threading.Event(), tmp_path / "copy.db"
    with opened(file) as store, ThreadPoolExecutor() as pool:

        def keep_sweeping():
            for seeds in range(1, 10**6):
                sweep(store, [task(tmp_path)], ["scripted"], seeds=[*range(seeds)])
                if is_copied.is_set():
                    return

        sweeping = pool.submit(keep_sweeping)
        try:
            wait_until(lambda: store.count_episodes(status="succeeded") or sweeping.done())
            before = {info.id for info in store.episodes()}
            with closing(sqlite3.connect(tmp_path / name)) as backup:
                # A write between the backup's steps is what makes `.backup` start again.
                backup.set_progress_handler(lambda: write(store), 500)
                backup.execute(statement.replace("copy.db", str(copy)))
        finally:
            is_copied.set()
        sweeping.result()
    assert before and before <= sound_episodes(copy)
    with opened(copy) as restored:
        assert "succeeded" in statuses(restored.sweep("s"))


def test_checkpoints_are_made_only_under_the_write_lock_and_bound_the_log(file, monkeypatch):
    monkeypatch.setattr(sqlite_file, "CHECKPOINT_BYTES", 200_000)
    checkpoint, refusals, sizes = sqlite_file._WalMonitor.checkpoint, [], []

    def beside_a_writer(watch):
        other = sqlite3.connect(file, timeout=0)
        with closing(other), pytest.raises(sqlite3.OperationalError, match="locked") as refusal:
            other.execute("BEGIN IMMEDIATE")
        refusals.append(refusal)
        return checkpoint(watch)

    monkeypatch.setattr(sqlite_file._WalMonitor, "checkpoint", beside_a_writer)
    with opened(file) as store, opened(file) as second:
        with store.database.reading() as connection:
            assert connection.scalar(text("PRAGMA wal_autocheckpoint")) == 0
        for writer in [store, second] * 20:
            write(writer, 25_000)
            sizes.append(Path(f"{file}-wal").stat().st_size)
    assert 5 < len(refusals) < 20 and max(sizes) < 300_000
    assert not Path(f"{file}-wal").exists() and sound_episodes(file) == set()


def mounted(monkeypatch, folder, kind, options="rw"):
    mounts = [("/", "ext4", "rw"), (str(folder), kind, options), (f"{folder}-not", "nfs", "rw")]
    found = [SimpleNamespace(mountpoint=at, fstype=type_, opts=opts) for at, type_, opts in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: found)


@pytest.mark.parametrize(
    ("kind", "options", "journal"),
    [
        *[(kind, "rw", "delete") for kind in ("nfs4", "cifs", "smbfs", "lustre", "fuse.sshfs")],
        ("NTFS", "rw,remote", "delete"),
        ("xfs", "rw", "wal"),
    ],
)
def test_a_network_drive_gets_no_wal(file, monkeypatch, kind, options, journal):
    """The list of mounts is made up. The file was in WAL mode, as the release left it."""
    mounted(monkeypatch, file.parent, kind, options)
    with opened(file) as store, store.database.writing(flush=False) as connection:
        assert connection.scalar(text("PRAGMA journal_mode")) == journal
        assert connection.scalar(text("PRAGMA synchronous")) == (1 if journal == "wal" else 2)


def test_a_sweep_and_its_report_work_without_wal(file, monkeypatch, capfd):
    mounted(monkeypatch, file.parent, "nfs")
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{file}")
    with opened(file) as store:
        found = sweep(store, [task(file.parent)], ["scripted"], seeds=[0, 1, 2])
        assert statuses(found) == ["succeeded"] * 3
        assert "100" in in_process(capfd, "report", "s")[0]
        assert not Path(f"{file}-wal").exists()


@pytest.mark.parametrize("put", [shutil.copyfile, os.replace], ids=["cp", "mv"])
@pytest.mark.parametrize("source", ["an older copy", "a backup", "another database", "the release"])
def test_a_file_that_takes_the_databases_place_is_noticed_and_left_sound(file, put, source):
    other = file.with_name("other.db")
    with opened(file) as store:
        play(store)
    if source == "another database":
        with opened(other) as store:
            play(store)
    elif source != "a backup":
        shutil.copyfile(file if source == "an older copy" else RELEASE, other)
    with opened(file) as store:
        play(store)
    with opened(file) as store:
        play(store)
        if source == "a backup":
            query(file, f"VACUUM INTO '{other}'")
        play(store)
        expected = other.read_bytes()
        put(other, file)
        for use in (play, Store.count_episodes):
            with pytest.raises(StoreError, match=r"was (replaced|overwritten) while it was in use"):
                use(store)
    assert file.read_bytes() == expected and not Path(f"{file}-wal").exists()
    assert sound_episodes(file)


@pytest.mark.parametrize("gone", ["", "-wal"])
def test_a_moved_file_or_one_whose_log_was_deleted_keeps_all_that_was_stored(file, gone):
    with opened(file) as store:
        episode = play(store)
        Path(f"{file}{gone}").rename(file.with_name("moved"))
        with pytest.raises(StoreError, match="its log" if gone else "deleted or moved"):
            play(store)
    assert sound_episodes(file if gone else file.with_name("moved")) == {episode}


def test_an_episode_whose_file_is_deleted_is_not_said_to_be_stored(file):
    async def play_on(store):
        runner = await start_episode(store, spec_of())
        file.unlink()
        await runner.run()

    with opened(file) as store, pytest.raises(StoreError, match="deleted or moved") as error:
        asyncio.run(play_on(store))
    assert "resume" not in str(error.value)


@pytest.mark.parametrize("statement", ["VACUUM", "ANALYZE", "CREATE TABLE mine (x)", "SELECT 1"])
def test_ordinary_use_by_another_program_is_no_replacement(file, statement):
    with opened(file) as store:
        first = play(store)
        query(file, statement)
        query(file, "PRAGMA wal_checkpoint(TRUNCATE)")
        os.utime(file)
        second = play(store)
    assert sound_episodes(file) == {first, second}


def test_a_server_whose_file_is_deleted_acknowledges_nothing_and_stops(file, monkeypatch):
    with serving(f"sqlite:///{file}") as served:
        with monkeypatch.context() as patch:
            # Or it might stop before the request arrives.
            patch.setattr(served.server, "on_tick", lambda _: _false())
            served.ended(served.start())
            file.unlink()
            answer = served.http.post("/api/episodes", json={"task": "magic-staff"})
        assert answer.status_code == 503 and "was deleted or moved" in answer.json()["detail"]
        assert "was deleted or moved" in str(wait_until(lambda: served.server.failure))
        assert served.server.should_exit
    assert not list(file.parent.glob(f"{file.name}*"))


async def _false():
    return False


WRITER = """
import sys
from app.store import Store
with Store.open(sys.argv[1]) as store:
    for _ in range(2):
        with store.database.writing():
            print(flush=True)
            input()
        print(flush=True)
        input()
"""


def test_ctrl_z_waits_for_the_write_and_a_stopped_holder_is_named(file, monkeypatch, caplog):
    monkeypatch.setattr(sqlite_file, "ATTEMPT_SECONDS", 0.01)
    monkeypatch.setattr(database, "QUIET_SECONDS", 0)
    command = [sys.executable, "-c", WRITER, f"sqlite:///{file}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with opened(file) as store, Forked(command, **pipes) as child:
        try:
            process = psutil.Process(child.pid)
            child.stdout.readline()
            threads = process.num_threads()
            child.send_signal(signal.SIGTSTP)
            wait_until(lambda: process.num_threads() > threads or process.status() == "stopped")
            child.stdin.write(b"\n")
            wait_until(lambda: process.status() == "stopped")
            monkeypatch.setattr(sqlite_file, "LOCK_WAIT_SECONDS", 0.03)
            write(store)
            assert not caplog.text

            child.send_signal(signal.SIGCONT)
            child.stdin.write(b"\n")
            assert child.stdout.readline() == child.stdout.readline() == b"\n"
            # No program can put this one off.
            child.send_signal(signal.SIGSTOP)
            wait_until(lambda: process.status() == "stopped")
            with pytest.raises(StoreError, match="database is locked") as error:
                write(store)
        finally:
            child.kill()
    if psutil.LINUX:
        named = f"Process {child.pid} "
        assert named in str(error.value) and "is suspended" in str(error.value)
        assert [named in record.message for record in caplog.records] == [True]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def read_only(tmp_path, monkeypatch):
    """A folder that the system says we may not write to. Permissions would not stop root."""
    folder, access = tmp_path / "mount", os.access
    folder.mkdir()
    monkeypatch.setattr(
        os, "access", lambda path, *rest, **more: path != folder and access(path, *rest, **more)
    )
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{folder / 'runs.db'}")
    return folder


def test_a_read_only_release_database_is_listed_and_reported_on(
    read_only, file, capfd, monkeypatch
):
    def results():
        asked = (["episodes"], ["report", "night"])
        return [json_in_process(capfd, *words) for words in asked]

    shutil.copyfile(RELEASE, read_only / "runs.db")
    query(read_only / "runs.db", "PRAGMA journal_mode = WAL")
    before = contents(read_only)
    found = results()
    _, error = in_process(capfd, "run", "magic-staff", status=1)
    assert "runs.db is read-only, so nothing new can be stored" in error
    assert contents(read_only) == before
    shutil.copyfile(RELEASE, file)
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{file}")
    assert found == results() and found[0]


@pytest.mark.parametrize("beside", [(), ("-wal",), ("-wal", "-shm")], ids=str)
def test_a_read_only_snapshot_is_served_with_what_its_log_holds(read_only, file, beside):
    with opened(file) as store:
        episode = run(store, spec_of("scripted", rounds=30)).id
        # By another process, since closing a file drops this one's locks on it.
        for end in beside:
            subprocess.run(["cp", f"{file}{end}", f"{read_only}/runs.db{end}"], check=True)
        if beside:
            subprocess.run(["cp", file, read_only / "runs.db"], check=True)
    if not beside:
        shutil.copyfile(file, read_only / "runs.db")
    before = (read_only / "runs.db").read_bytes()
    with serving(os.environ["AGENTWORLD_DB"]) as served:
        assert served.http.get(f"/api/episodes/{episode}").json()["status"] == "succeeded"
        assert episode in served.http.get("/api/chat").text
        assert served.http.post("/api/episodes", json={"task": "magic-staff"}).status_code == 503
    assert (read_only / "runs.db").read_bytes() == before
