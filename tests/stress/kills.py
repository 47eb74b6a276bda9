"""Kills the server, and then a sweep, at seeded random moments."""

import json
import random
import time

from app.store import Store
from tests.cli.command import as_json
from tests.faults.crowd import Crowd
from tests.faults.server import ServerProcess
from tests.loopback import Loopback, in_turn
from tests.sweeps.killing import actions_stored, outcome, report_of, sweep_process

# The share of kills that come while the command is starting.
EARLY = 0.1
FLAGS = ["night", "--team", "scripted:noise=0.3", "--seeds", "1-25", "--concurrency", 3]
FLAGS += ["--task", "magic-staff", "--task", "fever-cure", "--task", "star-chart"]


def run(folder, given):
    for line in (server, sweep):
        if given.only in (None, line.__name__):
            yield line(folder, given.kills, random.Random(given.seed)), []


def server(folder, kills, chance):
    url = f"sqlite:///{folder / 'server.db'}"
    with Store.open(url) as store, Loopback(in_turn()) as mock:
        crowd = Crowd(store)
        for _ in range(kills):
            with ServerProcess(url, mock) as process:
                if chance.random() < EARLY:
                    time.sleep(chance.uniform(0, 2))
                    continue
                with crowd.using(process.ready()):
                    crowd.goes_on()
                    time.sleep(chance.uniform(0, 0.5))
                    process.kill()
            assert "Traceback" not in process.said, process.said
        with ServerProcess(url, mock) as process, crowd.using(process.ready()):
            crowd.goes_on()
        crowd.check()
        _check_file(store)
    return f"server: {kills} kills; {crowd} kept, each once"


def sweep(folder, kills, chance):
    with Store.open(f"sqlite:///{folder / 'whole.db'}") as store:
        report = as_json("sweep", *FLAGS, "--workers", 1, AGENTWORLD_DB=store.database.secret_url)
        whole = outcome(store, "night")
    with Store.open(f"sqlite:///{folder / 'killed.db'}") as store:
        shown = {}
        for goal in sorted(chance.uniform(0, 0.9 * whole.actions) for _ in range(kills)):
            workers = 2 if chance.random() < 0.2 else 1
            with sweep_process(store, [*FLAGS, "--workers", workers]) as process:
                if chance.random() < EARLY:
                    time.sleep(chance.uniform(0, 2))
                else:
                    goal = max(goal, actions_stored(store) + 1)
                    while actions_stored(store) < goal and process.poll() is None:
                        time.sleep(0.02)
                for info in store.episodes(status="running"):
                    shown[info.id, info.last_seq] = store.read(info.id, limit=info.last_seq)
                assert process.poll() is None, f"It ended unkilled: {process.stderr.read()}"
        with sweep_process(store, [*FLAGS, "--workers", 1]) as process:
            again = report_of(process)
        found = outcome(store, "night")
        assert found == whole
        assert _figures(again) == _figures(report)
        assert all(store.read(id_, limit=seq) == rows for (id_, seq), rows in shown.items())
        _check_file(store)
    return (
        f"sweep: {kills} kills, {found.resumes} resumes; {found.episodes} episodes and "
        f"{found.actions:,} actions, with the hashes and report of an unbroken sweep"
    )


def _figures(report):
    return json.dumps(report["rows"])


def _check_file(store):
    with store.database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
