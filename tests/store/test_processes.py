"""Real processes, killed and racing, on one database."""

import json
import signal
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

import psutil
import pytest
from sqlalchemy import func, select

from app.episodes import verify_episode
from app.store import Store
from app.store.episodes.tables import EPISODE, EVENT
from engine import events as ev
from tests.cli import forking
from tests.cli.command import agentworld, as_json, episode_of, finished, started
from tests.cli.forking import LITELLM, Forked
from tests.loopback import Loopback
from tests.store.episodes import (
    controls,
    hashes,
    of_kind,
    resume,
    run,
    set_row,
    spec_of,
    sqlite_only,
    unbroken,
    wait_until,
)
from tests.store.mock_model import Wanderer


@pytest.fixture
def store(store, own_database, url, monkeypatch):
    """The processes open it too."""
    monkeypatch.setenv("AGENTWORLD_DB", url)
    return store


@pytest.mark.long
def test_a_run_killed_twice_resumes_to_the_hashes_of_an_unbroken_one(store):
    team = "scripted:noise=0.2"
    with started("run", "forge-team", "--team", team, "--seed", 42, "--pace", 0.02) as process:
        id_ = episode_of(process)
        wait_until(lambda: store.episode(id_).actions >= 13)
        process.kill()
        # It is not collected yet, so it is a zombie.
        wait_until(lambda: store.episodes(status="stopped"))
    with started("resume", id_) as process:
        actions = store.episode(episode_of(process)).actions
        wait_until(lambda: store.episode(id_).actions > actions + 5)
    assert verify_episode(store, store.episode(id_)).matches
    result = as_json("resume", id_[:5], "--pace", 0)

    log, whole = store.log(id_), unbroken(spec_of(team, "forge-team", seed=42, rounds=None))
    assert controls(log) == ["resume", "resume"]
    assert hashes(log) == hashes(whole)
    assert (result["status"], result["actions"]) == (
        whole[-1].status,
        len(of_kind(whole, ev.Action)),
    )


@pytest.mark.parametrize(
    ("url", "order", "stored_calls"),
    [("sqlite", "sequential", 4), ("sqlite", "simultaneous", 5), ("postgresql", "simultaneous", 5)],
    indirect=["url"],
)
def test_a_killed_model_team_repeats_only_the_call_in_flight(store, order, stored_calls):
    with Loopback(model := Wanderer(hang_at=5)) as server:
        flags = ("--team", "openai/mock", "--api-base", server.url, "--turns", order)
        with started("run", "magic-staff", "--max-rounds", 4, *flags, preload=LITELLM) as process:
            id_ = episode_of(process)
            wait_until(lambda: len(model.asked) > stored_calls)
            wait_until(lambda: store.episode(id_).input_tokens == 100 * stored_calls)
        assert store.episode(id_).actions == (4 if order == "sequential" else 3)
        info = resume(store, id_)
    assert [turn for turn, times in Counter(model.asked).items() if times > 1] == [model.asked[4]]
    assert (len(model.asked), info.input_tokens, server.faults) == (13, 1200, [])

    log = store.log(id_)
    assert sorted(call.reply["content"] for call in of_kind(log, ev.ModelCall)) == sorted(
        model.answers
    )
    assert sorted(action.reasoning for action in of_kind(log, ev.Action)) == sorted(model.answers)
    with Loopback(Wanderer()) as server:
        whole = unbroken(spec_of("openai/mock", api_base=server.url, order=order))
    assert hashes(log) == hashes(whole)
    assert len(set(hashes(log))) > 3


def test_of_two_runners_racing_for_an_episode_one_wins(store):
    id_ = run(store, spec_of(), stop_at=4).id
    with ExitStack() as stack:
        racers = [stack.enter_context(started("resume", id_, "--pace", 3600)) for _ in range(2)]
        [loser] = wait_until(lambda: [racer for racer in racers if racer.poll() is not None])
        _, said = finished(loser, 2)
        assert "still running" in said or "Another runner" in said
        store.send(id_, "stop")
        finished(next(racer for racer in racers if racer is not loser), 1)
    assert controls(store.log(id_)) == ["resume"]
    assert hashes(store.log(resume(store, id_, pace=0).id)) == hashes(unbroken(spec_of()))


def test_a_suspended_runner_that_was_replaced_writes_nothing_more(store):
    flags = ("--team", "random", "--max-rounds", 4, "--pace", 3600)
    with started("run", "magic-staff", *flags) as process:
        id_ = episode_of(process)
        wait_until(lambda: store.episode(id_).actions)
        # Holding the row, so that the runner is not suspended inside a transaction of its own.
        with store.database.writing() as connection:
            connection.execute(select(EPISODE.c.id).with_for_update())
            process.send_signal(signal.SIGSTOP)
            wait_until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_STOPPED)
        set_row(store, id_, lease_expires=1.0)
        info = resume(store, id_, pace=0)
        process.send_signal(signal.SIGCONT)
        assert "Another runner has taken over" in finished(process, 1)[1]
    assert store.episode(id_) == info
    assert verify_episode(store, info).matches


WORKER = """
import asyncio, json, sys
from app.episodes import EpisodeSpec, start_episode
from app.store import Store

async def play(store, spec):
    runner = await start_episode(store, spec)
    await asyncio.to_thread(store.send, runner.id, "play")
    return (await runner.run()).status

async def main(store, spec):
    print(json.dumps(await asyncio.gather(*(play(store, spec) for _ in range(4)))))

print(flush=True)
spec = EpisodeSpec.model_validate_json(sys.stdin.readline())
with Store.open() as store:
    asyncio.run(main(store, spec))
"""


@pytest.mark.long
def test_several_processes_and_a_viewer_share_a_new_database(blank_url, monkeypatch):
    monkeypatch.setenv("AGENTWORLD_DB", blank_url)
    spec = spec_of("idle", rounds=30)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with ExitStack() as stack:
        command = [sys.executable, "-c", WORKER]
        workers = [stack.enter_context(Forked(command, text=True, **pipes)) for _ in "abc"]
        for worker in workers:
            worker.stdout.readline()
        for worker in workers:
            print(spec.model_dump_json(), file=worker.stdin, flush=True)
        store = stack.enter_context(Store.open(blank_url))

        def watch():
            for info in store.episodes():
                # The figures are never ahead of the log.
                assert store.read(info.id, info.last_seq - 1, 1)
            return all(worker.poll() is not None for worker in workers)

        wait_until(watch)
        assert [json.loads(finished(worker)[0]) for worker in workers] == [["failed"] * 4] * 3
        with store.database.reading() as connection:
            rows = connection.scalar(select(func.count()).select_from(EVENT))
        assert (store.count_episodes(), rows) == (12, 12 * len(unbroken(spec)))


@sqlite_only
@pytest.mark.parametrize(
    ("task", "team", "seed", "order"),
    [
        ("long-night", "scripted:noise=0.3", 0, "simultaneous"),
        ("keep-vault", "random", 1, "sequential"),
    ],
)
def test_the_hash_seed_changes_no_state_hash(store, task, team, seed, order):
    expected = hashes(unbroken(spec_of(team, task, seed=seed, order=order, rounds=None)))
    for hash_seed in ("0", "4711"):
        flags = ("--team", team, "--seed", seed, "--turns", order)
        id_ = as_json("run", task, *flags, PYTHONHASHSEED=hash_seed)["episode"]
        assert hashes(store.log(id_)) == expected
    assert len(set(expected)) > 5


@sqlite_only
def test_a_full_disk_says_what_to_do_and_loses_nothing_shown(store):
    flags = ["run", "lighthouse", "--team", "random", "--max-rounds", "10"]
    limited = (
        "import resource, app.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000,) * 2);"
        "app.cli.main()"
    )
    done = forking.run([sys.executable, "-c", limited, *flags])
    [info] = store.episodes(status="stopped")
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "free space" in done.stderr
    assert f"agentworld resume {info.id}" in done.stderr
    assert 0 < done.stderr.count("\nRound ") == len(of_kind(store.log(info.id), ev.RoundEnd))
    agentworld("resume", info.id)
    assert hashes(store.log(info.id)) == hashes(unbroken(spec_of(task="lighthouse", rounds=10)))
