"""Sweeps of the `augmented` tasks of release 0.1, which have since been generated again.

That release made the files in augmented-v0.1. Never change them. In the sweep `old`, `scripted` and
`idle` played magic-staff and two variants that had a decoy and a one-word password. In `cut`, a
mock model's key was refused after its first reply.
"""

import gzip
import json
from pathlib import Path

import pytest

from app.episodes import verify_episode
from app.store import Store
from tasks.loading import shipped_task
from tests.cli.command import in_process, json_in_process
from tests.frozen.test_frozen import assert_holds
from tests.loopback import Loopback, in_turn

FOLDER = Path(__file__).with_name("augmented-v0.1")
CHANGED = "2 tasks of the suite `augmented`"


def unpacked(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


@pytest.fixture
def store(tmp_path, monkeypatch):
    (path := tmp_path / "store.sqlite").write_bytes(unpacked("store.sqlite"))
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{path}")
    with Store.open() as opened:
        yield opened


def assert_the_releases_figures(report):
    assert_holds(report, json.loads(unpacked("report.json")) | {"notes": report["notes"]})


def episode(store, sweep, team):
    cells = store.sweep(sweep).cells
    [cell] = [c for c in cells if (c.task.id, c.team.label) == ("two-tongues-hard", team)]
    assert cell.task.hash != shipped_task("two-tongues-hard").scenario.content_hash
    return cell.episode


def test_running_it_again_plays_nothing_keeps_its_figures_and_says_what_changed(store, capfd):
    def stored():
        return [(c.task, c.episode) for c in store.sweep("old").cells], store.count_episodes()

    before = stored()
    out, said = in_process(capfd, "sweep", "old", "--json")
    assert_the_releases_figures(json.loads(out))
    assert f"An upgrade changed {CHANGED} since 2 episode(s) were played" in said
    assert stored() == before


def test_its_bundle_gives_the_same_figures(tmp_path, monkeypatch, capfd):
    (path := tmp_path / "bundle.jsonl").write_bytes(unpacked("bundle.jsonl"))
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{tmp_path / 'new.db'}")
    in_process(capfd, "import", path)
    assert_the_releases_figures(json_in_process(capfd, "report", "old"))


@pytest.mark.parametrize("flag", ["--seeds=1", "--task=magic-staff-hard"])
def test_no_variant_of_today_joins_the_old_ones(store, capfd, flag):
    before = store.sweep("old")
    _, said = in_process(capfd, "sweep", "old", "--team=idle", flag, status=2)
    said = " ".join(said.split())
    assert CHANGED in said and "another name" in said and "--redo" in said
    assert store.sweep("old") == before


def test_redo_replaces_every_old_variant_and_keeps_the_rest(store, capfd):
    kept = {c.episode.id for c in store.sweep("old").cells if c.task.id == "magic-staff"}
    in_process(capfd, "sweep", "old", "--team=idle", "--task=two-tongues-hard", "--redo")
    sweep = store.sweep("old")
    assert all(task.hash == shipped_task(task.id).scenario.content_hash for task in sweep.tasks)
    assert (sweep.set_aside, {info.id for info in sweep.episodes} > kept) == (4, True)


def test_its_episodes_verify_fork_and_resume_on_the_task_that_they_played(
    store, capfd, monkeypatch
):
    won, cut = episode(store, "old", "scripted"), episode(store, "cut", "openai/mock")
    fork = json_in_process(capfd, "fork", won.id, "--at=10")
    assert fork["status"] == "succeeded"
    with Loopback(in_turn()) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "mock-key-for-tests")
        in_process(capfd, "resume", cut.id)
    assert store.episode(cut.id).is_decided
    assert "spoiled-soapstone-heap" in json.dumps(server.requests[-1].messages)
    for info in store.episodes():
        assert verify_episode(store, info).matches
        if info.task == "two-tongues-hard":
            assert "spoiled-soapstone-heap" in store.log(info.id, 1)[0].state
