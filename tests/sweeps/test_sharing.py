"""Several sweeps, and others, on one database."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import event, func, select

from app.episodes import EpisodeSpec
from app.store import Store
from app.store.episodes.tables import EPISODE, EVENT
from app.store.studies.tables import LABEL
from engine.teams.parsing import parse_team
from tasks.loading import load_task
from tests.serving import serving, wait_until
from tests.store.episodes import run, spec_of, unbroken
from tests.studies.studying import create, rater, work
from tests.sweeps.killing import report_of, sweep_process
from tests.sweeps.sweeping import ids, statuses, sweep, task, task_file


def test_two_commands_on_one_sweep_play_each_episode_once(url, tmp_path):
    tasks = [task(tmp_path)]

    def command(seeds):
        with Store.open(url) as store:
            return sweep(store, tasks, ["idle", "scripted"], seeds=seeds)

    with Store.open(url) as store, ThreadPoolExecutor() as pool:
        list(pool.map(command, [range(6), range(8)]))
        found = store.sweep("s")
        assert Counter(statuses(found)) == {"failed": 8, "succeeded": 8}
        assert len(ids(found)) == store.count_episodes() == 16
        assert all(cell.proven for cell in found.cells)
        assert [(s.name, s.cells, s.scored) for s in store.sweeps()] == [("s", 16, 16)]


def test_two_sweeps_a_viewer_and_a_rater_share_one_sqlite_file(store, tmp_path):
    file = task_file(tmp_path, rounds=12)
    for seed in (0, 1):
        run(store, spec_of("scripted:noise=0.2", seed=seed, rounds=None))
    study = create(store, size=20)
    who, labels = rater(store, study, "mock rater", "model"), []
    flags = ["--task", file, "--team", "idle", "--seeds", "1-12", "--workers", 1]
    with (
        serving(store.database.secret_url) as served,
        sweep_process(store, ["one", *flags]) as one,
        sweep_process(store, ["two", *flags]) as two,
    ):
        wait_until(lambda: store.count_episodes(status="running"))
        while one.poll() is None or two.poll() is None:
            labels += work(store, who, limit=1)
            newest = store.episodes()[0].id
            for page in (f"/episodes/{newest}/live", f"/api/episodes/{newest}"):
                served.http.get(page).raise_for_status()
            time.sleep(0.15)
        assert [report_of(process)["rows"][0]["scored"] for process in (one, two)] == [12, 12]
    whole = unbroken(EpisodeSpec.of(load_task(file), parse_team("idle")))
    with store.database.reading() as connection:
        events = select(func.count()).select_from(EVENT.join(EPISODE))
        assert connection.scalar(events.where(EPISODE.c.team == "idle")) == 24 * len(whole)
        assert connection.scalar(select(func.count()).select_from(LABEL)) == len(labels) > 0
    assert store.count_episodes() == 2 + 24


def test_a_finished_sweep_takes_the_same_few_queries_whatever_its_size(store, tmp_path):
    queries, counts = [], []

    @event.listens_for(store.database._engine, "before_cursor_execute")
    def note(*call):
        # That thread polls by the clock, whatever the sweep's size.
        if threading.current_thread().name != "store-jobs":
            queries.append(call)

    for seeds in (range(1), range(12)):
        sweep(store, [task(tmp_path)], ["idle"], seeds=seeds)
        queries.clear()
        sweep(store)
        counts.append(sum(not call[2].startswith("PRAGMA") for call in queries))
    assert counts[0] == counts[1]
