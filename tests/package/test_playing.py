import asyncio
import inspect
import json
import signal
import threading
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import agentworld
from app.sweeps.execution.worker_pool import TICK_SECONDS
from app.sweeps.plan import SweepSettings
from tests.loopback import Loopback, calls
from tests.mock_judge import mock_judge
from tests.package.using import mock_team, walk
from tests.serving import wait_until
from tests.sweeps.sweeping import CENT


def test_run_gives_what_the_command_does_even_inside_a_running_loop(command, capfd):
    async def cell():
        return agentworld.run("magic-staff", seed=np.int64(3), condition="budget=2x")

    episode = asyncio.run(cell())
    assert "Round 2/" in capfd.readouterr().err
    theirs = command("run", "magic-staff", "--seed", 3, "--condition", "budget=2x", "--json")
    assert episode.summary() == theirs | {"episode": episode.id}
    assert episode.success is True
    assert agentworld.episode(episode.id[:6]) == episode
    assert agentworld.cce(episode) == command("cce", episode.id, "--json")


def test_fork_replaces_an_action_and_changes_the_team():
    parent = agentworld.run(walk())
    hello = {"tool": "chat", "args": {"message": "Hello."}}
    fork = agentworld.fork(parent, 0, team="idle", replace=hello, message="Rest.")
    assert (fork.parent, fork.success, fork.team) == (parent.id, False, "idle (fork)")
    assert fork.table("actions")[["tool", "own"]].values.tolist() == [
        ["chat", False],
        ["sleep", True],
    ]


def test_a_team_is_the_same_as_a_dict_or_a_file(server):
    Path("prompt.txt").write_text("Be brief.\n$task")
    team = mock_team(server, prompt=Path("prompt.txt"), temperature=np.float32(0.5))
    assert agentworld.run(walk(), team=team).team == "openai/mock"
    Path("team.yaml").write_text(
        f"{{model: openai/mock, endpoint: '{server.url}', prompt: prompt.txt, temperature: 0.5}}"
    )
    assert agentworld.run(walk(), team=Path("team.yaml")).team == "team"
    assert server.requests[0].body == server.requests[2].body
    assert "Be brief." in server.requests[0].text
    mixed = team | {"select": {"first": "random"}}
    assert agentworld.run(walk(), team=mixed).team == "openai/mock (mixed)"


def test_a_dry_run_is_the_commands_and_a_cap_holds_until_it_is_lifted(server, command):
    Path("mock.json").write_text(json.dumps(mock_team(server, price=CENT)))
    task = walk(rounds=4)
    estimate = agentworld.run(task, team="mock.json", dry_run=True)
    assert vars(estimate) == command("run", task, "--team", "mock.json", "--dry-run", "--json")
    whole = agentworld.sweep("s", tasks=task, teams="mock.json", seeds=(1, 2), dry_run=True)
    assert (whole.calls, server.requests) == (2 * estimate.calls, [])

    episode = agentworld.run(task, team="mock.json", max_cost=0.02)
    assert (episode.status, episode.success, len(server.requests)) == ("stopped", None, 2)
    assert agentworld.resume(episode, no_cap=True).cost == pytest.approx(0.04)
    capped = agentworld.sweep(
        "s", tasks=task, teams="mock.json", seeds="1-2", max_cost=0.03, concurrency=1
    )
    assert (capped.complete, len(server.requests)) == (False, 4 + 3)
    assert agentworld.sweep("s", no_cap=True).complete
    assert len(server.requests) == 4 + 8


def interrupting(respond):
    """Interrupts the main thread during the first call, and answers once the work is stopping."""
    first = [True]

    def answer(request):
        if first and first.pop():
            # Reading the captured output empties it, and could drop the line as it is written.
            with patch("agentworld._waiting.tell") as tell:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                wait_until(lambda: tell.called)
            assert "Stopping once" in tell.call_args.args[0]
            # A sweep looks at its stop once in each tick.
            time.sleep(4 * TICK_SECONDS)
        return respond(request)

    return answer


def test_an_interrupted_run_or_sweep_stores_the_call_in_flight_and_goes_on(server, store):
    task, team = walk(rounds=30), mock_team(server, price=CENT)
    server.respond = interrupting(lambda _: calls("sleep"))
    with pytest.raises(KeyboardInterrupt):
        agentworld.run(task, team=team, max_rounds=3)
    (stopped,) = store.episodes(status="stopped")
    assert (stopped.reason, stopped.cost) == ("Stopped by an interrupt.", pytest.approx(0.01))
    assert (agentworld.resume(stopped.id).success, len(server.requests)) == (False, 3)

    server.respond = interrupting(lambda _: calls("sleep"))
    with pytest.raises(KeyboardInterrupt):
        agentworld.sweep("s", tasks=task, teams=team)
    assert list(agentworld.table("episodes", "s")["status"]) == ["stopped"]
    assert (agentworld.sweep("s").complete, len(server.requests)) == (True, 3 + 30)


def test_a_sweep_is_judged_after_an_estimate_and_an_interrupt_with_no_call_twice():
    agentworld.sweep("s", tasks=walk(), teams="scripted", seeds=[0, 1])
    with Loopback(interrupting(mock_judge())) as judge:
        options = {"sweep": "s", "judge": "openai/mock", "api_base": judge.url, "concurrency": 1}
        estimate = agentworld.cce(dry_run=True, **options)
        assert (estimate.to_trace, judge.requests) == (2, [])
        with pytest.raises(KeyboardInterrupt):
            agentworld.cce(**options)
        assert len(judge.requests) == 1
        report = agentworld.cce(**options)
    assert len(judge.requests) == estimate.calls
    assert report.as_json()["cce_source"]["method"] == "judge"
    assert list(agentworld.table("episodes", "s")["cce"]) == [report.table()["cce"][0]] * 2


def test_a_report_is_the_commands(database, command):
    report = agentworld.report("small", baseline="random")
    assert report.as_json() == command("report", "small", "--baseline", "random", "--json")
    assert f"{report}\n" == command("report", "small", "--baseline", "random")
    rates = [row["success_rate"] for row in report.as_json()["rows"]]
    assert list(report.table()["success_rate"]) == rates


def test_sweep_takes_every_key_of_a_sweep_file_but_its_further_grids():
    taken = inspect.signature(agentworld.sweep).parameters
    assert set(SweepSettings.model_fields) - set(taken) == {"also"}


class Mine:
    def act(self, observation): ...


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: agentworld.run("magic-staf"), "Did you mean `magic-staff`"),
        (lambda: agentworld.run("magic-staff", team=Mine), 'as in "mine.py:Mine"'),
        (lambda: agentworld.run("magic-staff", team=["idle"]), "not a list"),
        (lambda: agentworld.run("magic-staff", team={"top-p": 1}), "team: top-p: .*`top_p`"),
        (lambda: agentworld.run("magic-staff", team={"api_key": "x"}), "cannot hold a key"),
        (lambda: agentworld.run("magic-staff", seed=-1), "The seed must be"),
        (lambda: agentworld.run("magic-staff", api_base="http://127.0.0.1:9"), "has no model"),
        (lambda: agentworld.sweep("s", teams=[{"agent": Mine}]), "by its file"),
        (lambda: agentworld.sweep("s", teams=[]), "teams: the list is empty"),
        (lambda: agentworld.sweep("s", teams="idle", repeats=0), "sweep: repeats: "),
        (lambda: agentworld.sweep("s", tasks=walk(), teams="idle", params={"evry": [1]}), "`evry`"),
        (lambda: agentworld.report("s", method="leger"), "Did you mean `ledger`"),
        (lambda: agentworld.table("episodes", "s"), "There is no sweep `s`"),
        (lambda: agentworld.episode("zz"), "There is no episode"),
        (lambda: agentworld.fork("zz", 0, replace={"name": "sleep"}), "Write `replace` as"),
        (lambda: agentworld.cce(), "either an episode or `sweep`"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(agentworld.InputError, match=message):
        call()
