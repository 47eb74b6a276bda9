import json
import signal

import pytest

from app.store import Store
from tests.cli.command import as_json, episode_of, finished, started
from tests.store.episodes import wait_until

SLOW_AGENT = """
import pathlib, time
HERE = pathlib.Path(__file__).parent

class Slow:
    def __init__(self, briefing):
        pass

    {}def act(self, observation):
        (HERE / "thinking").touch()
        while not (HERE / "answer").exists():
            time.sleep(0.01)
        return {{"tool": "sleep"}}
"""


def slow_run(folder, *, blocks_the_loop=False):
    (folder / "slow.py").write_text(SLOW_AGENT.format("async " if blocks_the_loop else ""))
    flags = ("--team", f"{folder / 'slow.py'}:Slow", "--max-rounds", 2, "--json")
    return started("run", "magic-staff", *flags)


def interrupt(process, folder, number):
    id_ = episode_of(process)
    wait_until((folder / "thinking").exists)
    process.send_signal(number)
    assert "Stopping" in process.stderr.readline()
    return id_


@pytest.mark.parametrize(
    ("number", "cause"), [(signal.SIGINT, "Ctrl-C"), (signal.SIGTERM, "SIGTERM")]
)
def test_the_first_signal_stops_after_the_turn_in_flight(tmp_path, number, cause):
    with slow_run(tmp_path) as process:
        interrupt(process, tmp_path, number)
        (tmp_path / "answer").touch()
        result = json.loads(finished(process, 1)[0])
    assert (result["status"], result["actions"]) == ("stopped", 1)
    assert result["reason"] == f"Stopped by {cause}."


@pytest.mark.parametrize("blocks_the_loop", [False, True])
def test_the_second_signal_aborts(tmp_path, blocks_the_loop):
    with slow_run(tmp_path, blocks_the_loop=blocks_the_loop) as process:
        id_ = interrupt(process, tmp_path, signal.SIGINT)
        process.send_signal(signal.SIGINT)
        out, err = finished(process, 1)
    assert "Aborted" in err
    assert (json.loads(out)["status"], json.loads(out)["actions"]) == ("stopped", 0)
    (tmp_path / "answer").touch()
    assert as_json("resume", id_)["actions"] == 6


def test_a_run_goes_on_when_nobody_reads_its_progress(tmp_path):
    with slow_run(tmp_path) as process:
        id_ = episode_of(process)
        process.stderr.close()
        (tmp_path / "answer").touch()
        assert json.loads(process.stdout.read())["actions"] == 6
        assert process.wait() == 0
    with Store.open() as store:
        assert store.episode(id_).status == "failed"
