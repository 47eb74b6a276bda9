"""The terminal closes."""

import os
import pty
import queue
import re
import signal
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from app.cli.console import signals
from app.store import Store
from tests.cli.command import COMMAND, in_process
from tests.cli.test_signals import SLOW_AGENT
from tests.serving import PATIENCE, wait_until
from tests.store.episodes import run, spec_of


@pytest.fixture(autouse=True)
def not_under_nohup():
    """An ignored SIGHUP is inherited, by the tests and by the commands that they start."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


@contextmanager
def on_a_terminal(folder, *arguments):
    """Closes the terminal in the middle of an agent's turn, once the block has started that."""
    (folder / "slow.py").write_text(SLOW_AGENT.format(""))
    ours, theirs = pty.openpty()
    command = [COMMAND, *map(str, arguments), "--team", f"{folder / 'slow.py'}:Slow"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, env=os.environ | {"TERM": "xterm"}, **streams) as process:
        try:
            os.close(theirs)
            yield ours
            wait_until((folder / "thinking").exists)
            os.close(ours)
            # The kernel sends one, and the shell another.
            for _ in range(2):
                process.send_signal(signal.SIGHUP)
                # The server waits a second before it says what it is waiting for.
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.7)
            (folder / "answer").touch()
            assert process.wait(PATIENCE) >= 0
        finally:
            process.kill()


def newest():
    with Store.open() as store:
        info = store.episodes()[0]
    return info.status, info.actions, info.reason


def test_a_run_stores_the_turn_in_flight(tmp_path):
    with on_a_terminal(tmp_path, "run", "magic-staff"):
        pass
    assert newest() == ("stopped", 1, "Stopped by SIGHUP.")


def test_the_server_stores_the_turn_in_flight(tmp_path):
    with Store.open() as store:
        run(store, spec_of("idle", rounds=1))
    with on_a_terminal(tmp_path, "serve", "--no-browser", "--port", 0) as terminal:
        with open(terminal, closefd=False) as screen:
            url = re.search(r"http://[\d.:]+", screen.readline())[0]
        body = {"task": "magic-staff", "team": "slow.py:Slow"}
        httpx.post(f"{url}/api/episodes", json=body, trust_env=False, timeout=PATIENCE)
    assert newest() == ("stopped", 1, "The server was shut down.")


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_an_export_leaves_no_temporary_file(tmp_path, capfd, monkeypatch, number):
    with Store.open() as store:
        episode = run(store, spec_of("idle", rounds=1)).id
    (folder := tmp_path / "out").mkdir()
    monkeypatch.setattr(signals, "_UNWIND_SECONDS", PATIENCE)
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(number))
    in_process(capfd, "export", episode, "-o", folder / "e.jsonl", status=130)
    assert list(folder.iterdir()) == []


def test_nohup_is_obeyed():
    before, stops = signal.signal(signal.SIGHUP, signal.SIG_IGN), []
    try:
        with signals.interrupted_by_signals(), signals.stopped_by_signals(stops.append, list):
            signal.raise_signal(signal.SIGHUP)
    finally:
        signal.signal(signal.SIGHUP, before)
    assert stops == []


def test_a_command_that_cannot_unwind_is_ended(monkeypatch):
    statuses = queue.SimpleQueue()
    monkeypatch.setattr(signals, "_UNWIND_SECONDS", 0)
    monkeypatch.setattr(os, "_exit", statuses.put)
    with signals.interrupted_by_signals():
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGTERM)
        assert statuses.get(timeout=PATIENCE) == 130
