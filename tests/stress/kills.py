"""Kills the server and the commands with SIGKILL at seeded moments, while work is under way."""

import json
import random
import re
import shutil
import signal
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed

from app.publishing.folder import MANIFEST, sha256_of
from app.store import Store
from tasks.loading import find_task
from tests import serving
from tests.cli.command import as_json
from tests.faults.crowd import Crowd
from tests.faults.paid_work import PaidQuestion, PaidSweep, ServedSweep
from tests.faults.parsers import FROZEN
from tests.faults.server import ConfinedProcess, ServerProcess
from tests.loopback import Loopback, in_turn
from tests.stress.victim import PRELOAD
from tests.sweeps.killing import actions_stored, outcome, report_of, sweep_process
from tests.sweeps.sweeping import sweep as play_sweep
from tests.tidying.tidying import change, delete, everything, rows

FLAGS = ["night", "--team", "scripted:noise=0.3", "--seeds", "1-25", "--concurrency", 3]
FLAGS += ["--task", "magic-staff", "--task", "fever-cure", "--task", "star-chart"]
# The share of the scripted sweep's kills that come while the command is starting.
EARLY = 0.1


def run(folder, given):
    """The lines run side by side, since each spends much of its time waiting."""
    # On a busy machine, a piece of work can take minutes.
    serving.PATIENCE = 900
    shares = {server: 0.16, served: 0.16, agents: 0.26, questions: 0.2}
    shares |= {tidy: 0.12, publish: 0.04, sweep: 0.06}
    lines = [line for line in shares if re.search(given.only, line.__name__)]
    with ThreadPoolExecutor(len(shares)) as threads:
        runs = [
            threads.submit(
                _run, line, folder, max(1, round(shares[line] * given.kills)), given.seed
            )
            for line in lines
        ]
        yield from (done.result() for done in as_completed(runs))


def _run(line, folder, kills, seed):
    name, began = line.__name__, time.monotonic()
    (folder := folder / name).mkdir()
    try:
        with Store.open(f"sqlite:///{folder / 'a.db'}") as store, Loopback(in_turn()) as mock:
            said = line(store, folder, mock, kills, random.Random(seed))
            with store.database.reading() as connection:
                assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
                assert not connection.exec_driver_sql("PRAGMA foreign_key_check").all()
    except Exception:
        return f"{name}: broke off", [traceback.format_exc()]
    return f"{name}: {kills} kills in {time.monotonic() - began:.0f} s; {said}", []


def server(store, folder, mock, kills, chance):
    url, crowd = store.database.secret_url, Crowd(store)
    for _ in range(kills):
        with ServerProcess(url, mock, preload=PRELOAD) as process, crowd.using(process.ready()):
            crowd.goes_on()
            time.sleep(chance.uniform(0, 0.2))
            process.kill()
        assert "Traceback" not in process.said, process.said
    with ServerProcess(url, mock, preload=PRELOAD) as process, crowd.using(process.ready()):
        crowd.goes_on()
    crowd.check()
    return f"{crowd} kept, each once"


def agents(store, folder, mock, kills, chance):
    return _pay(PaidSweep(store, folder, mock, PRELOAD), kills, chance, 24)


def served(store, folder, mock, kills, chance):
    return _pay(ServedSweep(store, folder, mock, PRELOAD), kills, chance, 24)


def questions(store, folder, mock, kills, chance):
    _sweep_to_read(store, range(4))
    return _pay(PaidQuestion(store, folder, mock, PRELOAD), kills, chance, 12)


def _pay(work, kills, chance, most_calls):
    work.finish()
    for _ in range(kills):
        work.kill(chance.randint(1, most_calls), chance.uniform(0, 0.05))
    work.finish()
    return work


def _sweep_to_read(store, seeds):
    tasks = [find_task("magic-staff"), find_task("shares@4")]
    play_sweep(store, tasks, ["scripted:noise=0.3"], name="asked", seeds=seeds)


def tidy(store, folder, mock, kills, chance):
    """Each kill comes before a seeded statement, on a copy of the release's database."""
    source, found = folder / "source.db", Counter()
    with Store.open(f"sqlite:///{shutil.copy(FROZEN / 'store.sqlite', source)}") as first:
        change(first, *(ids := everything(first)), add_tags=("old",))
        before = rows(first)
    commands = [["delete", "--yes"]] * 2 + [["archive"], ["tag", "--add", "new"]]
    # A command that ends unkilled has fewer such statements, so its number is lowered.
    most = {"delete": 60, "archive": 8, "tag": 8}
    url = f"sqlite:///{shutil.copy(source, folder / 'b.db')}"
    while found.total() < kills:
        command = chance.choice(commands)
        at = chance.randint(1, most[command[0]])
        moment = f"sql {at} {'DELETE' if command[0] == 'delete' else 'INSERT'}"
        with ConfinedProcess(url, mock, *command, *ids, preload=PRELOAD, KILL_AT=moment) as victim:
            status = victim.wait()
        with Store.open(url) as after:
            now = rows(after)
        if status:
            assert status == -signal.SIGKILL, victim.said
            assert now == before, f"`{command[0]}` was done in part, at {moment}."
            found[command[0]] += 1
        else:
            assert now != before and at > 1
            most[command[0]] = at - 1
            shutil.copy(source, folder / "b.db")
    with Store.open(url) as after:
        delete(after, *ids)
        assert not everything(after)
    return "no row changed by " + ", ".join(f"{n} of `{name}`" for name, n in found.items())


def publish(store, folder, mock, kills, chance):
    """Each kill comes at a seeded operation on a file, since the last few take under a moment."""
    _sweep_to_read(store, [0])
    (host := folder / "host").mkdir()
    site, found = host / "site", Counter()

    def process(**env):
        command = ["publish", "asked", "-o", site]
        return ConfinedProcess(store.database.secret_url, mock, *command, preload=PRELOAD, **env)

    def finish():
        with process() as unbroken:
            unbroken.finish()
        assert [*host.iterdir()] == [site], "A killed command's files were left."
        return _whole_site(site)

    names = finish().keys()
    moments = [("open", 3 * len(names))] * 3 + [("os.rename", 2), ("shutil.rmtree", 1)]
    for _ in range(kills):
        event, most = chance.choice(moments)
        before = _whole_site(site)
        with process(KILL_AT=f"{event} {chance.randint(1, most)} {host}") as victim:
            assert victim.wait() == -signal.SIGKILL, victim.said
        if site.exists():
            assert (now := _whole_site(site)).keys() == names
            found["the new site" if event == "shutil.rmtree" else "the old site"] += 1
            assert event == "shutil.rmtree" or now == before
        else:
            assert before in map(_whole_site, host.glob("*.old"))
            found["no site, between the two renames"] += 1
            finish()
    assert finish().keys() == names
    return "no site in part: " + ", ".join(f"{n} left {what}" for what, n in found.items())


def _whole_site(site):
    listed = json.loads((site / MANIFEST).read_bytes())["files"]
    files = (path for path in site.rglob("*") if path.is_file() and path.name != MANIFEST)
    assert {path.relative_to(site).as_posix(): sha256_of(path) for path in files} == listed
    return listed


def sweep(store, folder, mock, kills, chance):
    with Store.open(f"sqlite:///{folder / 'whole.db'}") as other:
        report = as_json("sweep", *FLAGS, "--workers", 1, AGENTWORLD_DB=other.database.secret_url)
        whole = outcome(other, "night")
    shown = {}
    for goal in sorted(chance.uniform(0, 0.9 * whole.actions) for _ in range(kills)):
        workers = 2 if chance.random() < 0.2 else 1
        with sweep_process(store, [*FLAGS, "--workers", workers]) as process:
            if chance.random() < EARLY:
                time.sleep(chance.uniform(0, 0.5))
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
    return (
        f"{found.resumes} resumes; {found.episodes} episodes and {found.actions:,} actions, with "
        "the hashes and report of an unbroken sweep"
    )


def _figures(report):
    return json.dumps(report["rows"])
