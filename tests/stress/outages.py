"""Refuses a server and a sweep more disk space, and stops PostgreSQL under them."""

import random
import resource
import time

from app.store import Store
from app.store.episodes import writer
from tests.cli.command import as_json
from tests.faults.crowd import Crowd
from tests.faults.server import ServerProcess
from tests.loopback import Loopback, in_turn
from tests.postgres import PASSWORD, Postgres
from tests.serving import wait_until
from tests.sweeps.killing import actions_stored, outcome, report_of, sweep_process

TIMES = 10
FLAGS = ["night", "--task", "star-chart", "--team", "scripted:noise=0.3", "--seeds", "1-8"]
FLAGS += ["--workers", 1]


def run(folder, given):
    chance = random.Random(given.seed)
    with Store.open(f"sqlite:///{folder / 'whole.db'}") as store:
        as_json("sweep", *FLAGS, AGENTWORLD_DB=store.database.secret_url)
        whole = outcome(store, "night")

    def fill_disk(server):
        server.limit_files(1)
        time.sleep(chance.uniform(0.1, 1))
        server.limit_files(None)

    def limit_files(process):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, 1))

    crowd = _server(f"sqlite:///{folder / 'a.db'}", [fill_disk] * TIMES, "free space")
    yield f"server, {TIMES} full disks: {crowd} kept", []
    said = _sweep(f"sqlite:///{folder / 'b.db'}", whole, limit_files, lambda: None, "free space")
    yield f"sweep, a full disk: {said}", []

    with Postgres() as postgres:

        def stop_for(seconds):
            return lambda _: (postgres.stop(), time.sleep(seconds), postgres.start())

        stops = [stop_for(chance.uniform(0, 2)) for _ in range(3)]
        stops.append(stop_for(2 * writer.RECONNECT_SECONDS + 3))
        crowd = _server(postgres.new_database(), stops, "server is up")
        yield f"server, {len(stops)} stops of PostgreSQL: {crowd} kept", []
        url = postgres.new_database()
        said = _sweep(url, whole, lambda _: postgres.stop(), postgres.start, "server is up")
        yield f"sweep, PostgreSQL stopped: {said}", []


def _server(url, outages, advice):
    with Store.open(url) as store, Loopback(in_turn()) as mock, ServerProcess(url, mock) as server:
        crowd = Crowd(store)
        with crowd.using(server.ready()):
            for outage in outages:
                crowd.goes_on()
                outage(server)
            crowd.goes_on()
        crowd.check()
    _check_words(server.said, advice)
    return crowd


def _sweep(url, whole, begin, end, advice):
    with Store.open(url) as store:
        with sweep_process(store, FLAGS) as process:
            wait_until(lambda: actions_stored(store) > whole.actions / 4)
            begin(process)
            _, said = process.communicate()
        end()
        assert process.returncode == 1, said
        _check_words(said, advice)
        with sweep_process(store, FLAGS) as process:
            report_of(process)
        assert outcome(store, "night") == whole
    return f"run again, it has the {whole.episodes} episodes of an unbroken one"


def _check_words(said, advice):
    assert advice in said and "Traceback" not in said and PASSWORD not in said, said
