"""Kills real sweeps and Dask workers. The tests do it with 12 episodes, a benchmark with 300."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from sqlalchemy import func, select

from app.episodes import verify_episode
from app.store.episodes.tables import EPISODE
from engine import events as ev
from tests.cli.command import started
from tests.cli.forking import DASK, PROJECT, Forked
from tests.store.episodes import controls, hashes, wait_until


@dataclass
class Outcome:
    # By task, team, condition, seed and repeat: the state's hash after every round.
    hashes: dict
    # In the whole database, whether or not the sweep counts them.
    episodes: int
    actions: int
    resumes: int = field(compare=False)


def outcome(store, name):
    """Also checks that each episode's figures are those of its log, and its log the rules'."""
    found, resumes = {}, 0
    for cell in store.sweep(name).cells:
        assert cell.episode and cell.episode.is_decided, cell
        log = store.log(cell.episode.id)
        found[cell.task.id, cell.team.label, cell.condition, cell.seed, cell.repeat] = hashes(log)
        if resumed := controls(log).count("resume"):
            assert verify_episode(store, cell.episode).matches
            assert sum(isinstance(event, ev.Start) for event in log) == 1
        resumes += resumed
    return Outcome(found, store.count_episodes(), actions_stored(store), resumes)


def actions_stored(store):
    with store.database.reading() as connection:
        return connection.scalar(select(func.sum(EPISODE.c.actions))) or 0


def sweep_process(store, flags):
    preload = DASK if "--dask" in flags else PROJECT
    return started(
        "sweep", *flags, "--json", preload=preload, AGENTWORLD_DB=store.database.secret_url
    )


def report_of(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    assert "Traceback" not in err, err
    return json.loads(out)


def killed_and_resumed(store, commands, actions, cluster=None):
    """Kills each command but the last on the way to so many actions, and in the last a worker."""
    for kill, flags in enumerate(commands[:-1], 1):
        with sweep_process(store, flags) as process:
            before = store.count_episodes()
            goal = actions * kill / (len(commands) + 2)
            _wait_for(process, lambda: _is_past(store, before, goal))  # noqa: B023
            process.kill()
    with sweep_process(store, commands[-1]) as process:
        if cluster:
            before = store.count_episodes()
            _wait_for(process, lambda: store.count_episodes() > before and cluster.kill_one(store))
        return report_of(process)


def _is_past(store, episodes, actions):
    is_playing = store.count_episodes() > episodes and store.count_episodes(status="running")
    return is_playing and actions_stored(store) >= actions


def _wait_for(process, condition):
    while not condition():
        assert process.poll() is None, f"It ended before it was killed: {process.stderr.read()}"
        time.sleep(0.025)


@dataclass
class Cluster:
    address: str
    scheduler: subprocess.Popen
    workers: list

    def kill_one(self, store):
        """Only a worker that is in mid-episode. It is frozen first, so that it cannot finish."""
        c = EPISODE.c
        holders = select(c.lease_pid).where(c.status == "running", c.actions > 0)
        with store.database.reading() as connection:
            for worker in (w for w in self.workers if w.pid in connection.scalars(holders).all()):
                worker.send_signal(signal.SIGSTOP)
                is_playing = worker.pid in connection.scalars(holders).all()
                worker.send_signal(signal.SIGKILL if is_playing else signal.SIGCONT)
                if is_playing:
                    return True
        return False


@contextmanager
def dask_cluster(folder, workers=2):
    """A real scheduler and workers on loopback. They take their database from the command."""
    env = {name: value for name, value in os.environ.items() if name != "AGENTWORLD_DB"}
    file = folder / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def start(program, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *local, *options]
        log = stack.enter_context((folder / "dask.log").open("a"))
        process = Forked(command, preload=DASK, cwd=folder, env=env, stdout=log, stderr=log)
        stack.callback(process.wait)
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", file)
        options = ["--scheduler-file", file, "--no-nanny", "--nthreads", "1"]
        options += ["--local-directory", folder]
        hands = [start("worker", *options) for _ in range(workers)]
        wait_until(lambda: (folder / "dask.log").read_text().count("Registered to") == workers)
        yield Cluster(json.loads(file.read_text())["address"], scheduler, hands)
