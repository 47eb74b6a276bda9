"""A server in use is killed, runs out of space, or loses its database."""

import asyncio
import resource
import time

import pytest

from app.episodes import EpisodeSpec, start_episode
from app.store import Store, StoreError
from app.store.episodes import writer
from app.store.seats import RemoteSeat
from engine import events as ev
from engine.errors import RunError
from engine.teams.parsing import parse_team
from tasks.loading import shipped_task
from tests.databases import migrated
from tests.faults.crowd import Crowd
from tests.faults.server import ServerProcess
from tests.loopback import Loopback, in_turn
from tests.serving import serving, wait_until
from tests.store.episodes import of_kind, until
from tests.sweeps.sweeping import statuses, sweep, task


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="It limits another process's files.")
@pytest.mark.long
def test_all_that_was_acknowledged_outlasts_a_full_disk_and_a_kill(tmp_path):
    url = migrated(f"sqlite:///{tmp_path / 'a.db'}")
    with Store.open(url) as store, Loopback(in_turn()) as mock:
        crowd = Crowd(store)
        with ServerProcess(url, mock) as server, crowd.using(server.ready()):
            crowd.goes_on()
            server.limit_files(1)
            wait_until(lambda: "labelling page failed" in server.said)
            server.limit_files(None)
            crowd.goes_on()
            server.kill()
        with serving(url) as served, crowd.using(served.url):
            crowd.goes_on()
        crowd.check()
    assert "free space" in server.said and "Traceback" not in server.said


def test_a_remote_seat_loses_no_turn_to_a_restart_of_postgresql(postgres, monkeypatch):
    monkeypatch.setattr(writer, "RECONNECT_SECONDS", 120)
    staff = shipped_task("magic-staff")
    team = parse_team("idle").with_remote(["mage"], staff.scenario.roles, 1000)

    async def play(store):
        runner = await start_episode(store, EpisodeSpec.of(staff, team, rounds=1))
        running, seat = (
            asyncio.create_task(runner.run()),
            RemoteSeat(store.database, runner.id, "mage"),
        )
        await until(lambda: seat.turn(1))
        await asyncio.to_thread(postgres.stop)
        await asyncio.sleep(0.5)
        back = time.monotonic()
        await asyncio.to_thread(postgres.start)
        # The deadline starts anew.
        await until(
            lambda: running.done() or seat.turn(1).seconds_left > 1000 - (time.monotonic() - back)
        )
        assert seat.close(1, {"tool": "chat", "args": {"message": "Still here."}})
        return await running

    with Store.open(postgres.new_database()) as store:
        info = asyncio.run(play(store))
        assert (info.status, info.lost_turns) == ("failed", 0)
        assert of_kind(store.log(info.id), ev.Action)[-1].args == {"message": "Still here."}


def test_a_sweep_that_loses_its_database_says_how_to_go_on(tmp_path, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    with Store.open(migrated(f"sqlite:///{tmp_path / 'a.db'}")) as store:
        with monkeypatch.context() as patch:
            patch.setattr(writer.Writer, "_commit", full)
            with pytest.raises(RunError, match=r"(?s)disk is full.*run the same command again"):
                sweep(store, [task(tmp_path)], ["scripted"])
        assert statuses(sweep(store)) == ["succeeded"]
