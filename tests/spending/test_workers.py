"""Caps and progress where workers come and go: on Dask, and with workers that crash."""

import threading

from app.sweeps.execution import messages as m
from app.sweeps.execution.dask_backend import DaskBackend
from app.sweeps.execution.dispatcher import Dispatcher
from app.sweeps.execution.progress import RunStatus
from app.sweeps.execution.worker_pool import WorkerPool
from app.sweeps.plan.design import SweepDesign, SweepGrid
from app.sweeps.plan.planner import make_plan
from app.sweeps.run import run_sweep
from engine.teams.parsing import parse_team
from tests.loopback import Loopback, calls, in_turn
from tests.spending.test_paid_paths import DOLLAR
from tests.sweeps.sweeping import Notes, model, statuses, task


def adaptive_cluster(tmp_path):
    from distributed import Scheduler, SpecCluster, Worker

    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    worker = local | {"nthreads": 1, "local_directory": str(tmp_path)}
    cluster = SpecCluster(
        scheduler={"cls": Scheduler, "options": local | {"port": 0}},
        worker={"cls": Worker, "options": worker},
    )
    cluster.adapt(minimum=0, maximum=5, interval="100ms", wait_count=20)
    return cluster


def test_a_dask_cluster_scales_from_zero_and_holds_the_cap(store, tmp_path):
    with adaptive_cluster(tmp_path) as cluster, Loopback(in_turn()) as server:
        grid = SweepGrid(
            [task(tmp_path, rounds=30)], [model(tmp_path, server, **DOLLAR)], seeds=range(6)
        )
        design, notes = SweepDesign("s", [grid], max_cost=20), Notes()
        found = run_sweep(store, design, dask=cluster.scheduler_address, observer=notes)
    assert "no workers yet" in notes
    assert (statuses(found), len(server.requests)) == (["stopped"] * 6, 20)


def test_a_dask_cluster_grows_to_a_worker_for_every_eight_episodes(store, tmp_path, monkeypatch):
    sizes, asked, has_grown = [], [], threading.Event()
    scale_to = DaskBackend.scale_to
    monkeypatch.setattr(
        DaskBackend, "scale_to", lambda self, n: asked.append(n) or scale_to(self, n)
    )

    def respond(request):
        has_grown.wait(30)
        return calls("sleep")

    def update(status):
        sizes.append(len(cluster.plan))
        if sizes[-1] >= 3:
            has_grown.set()

    with adaptive_cluster(tmp_path) as cluster, Loopback(respond) as server:
        grid = SweepGrid([task(tmp_path, rounds=1)], [model(tmp_path, server)], seeds=range(20))
        notes = Notes()
        notes.update = update
        address = cluster.scheduler_address
        found = run_sweep(
            store, SweepDesign("s", [grid]), concurrency=64, dask=address, observer=notes
        )
    assert (max(asked), statuses(found)) == (3, ["failed"] * 20)
    # Dask may start more than it is asked for while new workers are slow to join.
    assert max(sizes) >= 3


class Crashing:
    """One worker at a time, which dies with all that it holds if it holds `random`."""

    size = 1

    def __init__(self, inbox):
        self._inbox, self._held, self._name = inbox, [], 0
        inbox.put(("0", m.Ready()))

    def scale_to(self, workers):
        pass

    def send(self, worker, order):
        if isinstance(order, m.Play):
            self._held.append(order)

    def work(self, status):
        held, self._held, name = self._held, [], str(self._name)
        if any(order.team.label == "random" for order in held):
            self._name += 1
            self._inbox.put((name, m.WorkerLost("A worker process ended.")))
            self._inbox.put((str(self._name), m.Ready()))
        else:
            for order in held:
                self._inbox.put((name, m.Finished(order.job, "failed")))


def test_an_agent_that_crashes_its_worker_costs_other_teams_no_episode(store, tmp_path):
    grid = SweepGrid([task(tmp_path)], [parse_team("random"), parse_team("idle")], seeds=range(4))
    plan, notes = make_plan(store, SweepDesign("s", [grid]), keep=True), Notes()
    pool = WorkerPool(Crashing, plan.tasks)
    notes.update = pool.backend.work
    dispatcher = Dispatcher(store, plan, pool, notes, {}, RunStatus.before(plan))
    dispatcher.run(concurrency=8)
    assert (dispatcher.status.scored, dispatcher.status.errors) == (4, 1)
    assert "No more episodes are begun for the team `random`" in notes


def test_a_sweep_stops_paying_a_server_that_cuts_prompts(store, tmp_path):
    usage = {"prompt_tokens": 2048, "completion_tokens": 10}
    with Loopback(lambda _: calls("chat", {"message": "Hello. " * 20}, usage=usage)) as server:
        grid = SweepGrid([task(tmp_path, rounds=9)], [model(tmp_path, server)], seeds=range(4))
        found = run_sweep(store, SweepDesign("s", [grid]), concurrency=1)
    assert ([episode.status for episode in found.episodes], len(server.requests)) == (["error"], 3)
