"""Trajectory files as the authors' runner leaves them, and those that release 0.1 stored."""

import json
import os
import threading

import pytest
from alembic import command
from alembic.config import Config

from app.analysis import load_record
from app.exchange import json_reader, merging
from app.exchange.importing import import_files
from app.exchange.trajectory import reader
from app.exchange.trajectory.turn_fields import CUT
from app.store import Store, migrations
from engine import events as ev
from tests.databases import migrated
from tests.exchange.files import bring, exported, framed, sample, won
from tests.exchange.using import use_in_every_way
from tests.store.episodes import of_kind

# These are stored, so they must never change.
PARENT, VARIANT = "task_00-c217e3", "task_00-35ea70"


def turns(data):
    return [turn for round_ in data["rounds"] for turn in round_["actions"]]


def lost(message="Staff: 0/1", silent_from=None):
    data = sample()
    data["metrics"] |= {"task_verified_success": False, "task_verification_message": message}
    if silent_from:
        for turn in turns({"rounds": data["rounds"][silent_from - 1 :]}):
            turn["action"] = ""
    return data


def variant():
    data = sample() | {"timestamp": "2026-01-06T10:00:00"}
    data["task_definition"]["agent_3"]["inventory_items"] = []
    return data


def alone(name="agent_1"):
    data = sample()
    for round_ in data["rounds"]:
        round_["actions"] = [round_["actions"][0] | {"agent_name": name}]
    items = [{"key": "logs", "name": "Logs", "count": n} for n in (1, 2)]
    turns(data)[1]["observation"]["inventory"] = {"items": [*items, None]}
    return data


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ("chat(message=Status update:", "Status update: [cut]"),
        ("chat(message=Plan (step 1)", "Plan (step 1) [cut]"),
        ("chat(message=", " [cut]"),
        ("chat(message=Sorry :()", "Sorry :("),
    ],
)
def test_a_call_cut_at_its_first_line_is_imported_and_marked(home, tmp_path, call, text):
    data = sample()
    turns(data)[0]["action"] = call
    info = bring(home, tmp_path, data).info
    first = of_kind(home.log(info.id), ev.Action)[0]
    assert (info.actions, first.message.text) == (11, text)
    assert first.repairs == ([CUT] if "[cut]" in text else [])
    assert turns(json.loads(exported(home, info.id, "trajectory")))[0]["action"] == call


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (lost("Verification error: 'NoneType' object"), "no verdict (Verification error: "),
        (lost("No verifier for task 107"), "no verdict (No verifier for task 107)"),
        (lost(silent_from=1), "Every turn in its file is empty"),
        (lost() | {"rounds": []}, "Every turn in its file is empty"),
    ],
)
def test_an_outcome_that_nobody_measured_is_not_scored(home, tmp_path, data, why):
    info, _, notes = bring(home, tmp_path, data)
    assert (info.status, info.partial) == ("unverified", None)
    assert why in info.reason and "is not scored" in notes[0] and info.reason in notes[0]
    again = json.loads(exported(home, info.id, "trajectory"))["metrics"]
    assert again["task_verification_message"] == data["metrics"]["task_verification_message"]


def test_a_measured_loss_is_a_loss_even_if_the_team_fell_silent(home, tmp_path):
    for data in (lost("No logs were cut"), lost(silent_from=2)):
        assert bring(home, tmp_path, data).info.status == "failed"


@pytest.mark.parametrize("step", [1, -1])
def test_a_variant_is_told_from_its_parent_in_any_order(store, tmp_path, step):
    rerun = sample() | {"timestamp": "2026-01-07T10:00:00"}
    rerun["task_definition"]["agent_1"]["model"] = "another"
    files = [sample(), variant(), rerun, variant() | {"timestamp": "2026-01-01T10:00:00"}]
    found = [bring(store, tmp_path, data) for data in files[::step]]
    assert found[0].info.task == "task_00" and found[1].info.task in found[1].notes[0]
    names = [store.episode(one.info.id).task for one in found[::step]]
    assert names == [PARENT, VARIANT] * 2
    assert len(store.episodes(task=PARENT)) == 2 and not store.episodes(task="task_00")
    longer_id = bring(store, tmp_path, sample() | {"task_id": "task_0"})
    assert longer_id.info.task == "task_0"


@pytest.mark.parametrize(("name", "seat"), [("agent_1", "woodcutter"), ("solo", "solo")])
def test_a_single_agent_run_has_one_seat_and_shows_its_bag(home, tmp_path, name, seat):
    info = bring(home, tmp_path, alone(name)).info
    record = load_record(home, info.id)
    assert (info.seats, list(record.start.seats)) == (1, [seat])
    assert "bag" not in record.start.state[seat]
    assert record.final.state[seat]["bag"] == {"logs": 3}
    again = json.loads(exported(home, info.id, "trajectory"))
    assert {turn["agent_name"] for turn in turns(again)} == {name}
    assert again["task_definition"] == sample()["task_definition"]
    use_in_every_way(home, tmp_path, info)


@pytest.fixture
def as_the_release(monkeypatch):
    """Imports as release 0.1 did, until `undo`."""
    monkeypatch.setattr(reader, "unscored_end", lambda log: None)
    monkeypatch.setattr(reader, "read_bag", lambda seen: {})
    monkeypatch.setattr(merging, "_task_name", lambda _, staged: staged.rows.columns["task"])
    roster = reader.SeatRoster
    monkeypatch.setattr(
        reader, "SeatRoster", lambda definition, names, alone: roster(definition, names)
    )
    return monkeypatch


def test_the_upgrade_corrects_stored_outcomes_and_tasks(store, tmp_path, as_the_release):
    files = [sample(), variant(), lost("No verifier for task 107"), lost(silent_from=1)]
    ids = [bring(store, tmp_path, data).info.id for data in files]
    assert [store.episode(id_).status for id_ in ids[2:]] == ["failed"] * 2
    old_export = exported(store, ids[2])
    as_the_release.undo()
    [path] = migrations._FOLDER.glob("versions/*_trajectories.py")
    revision, known = path.name[1:5], migrations.revisions()
    with store.database.writing() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(migrations._FOLDER))
        command.stamp(config, known[known.index(revision) - 1])
        command.upgrade(config, revision)
        command.stamp(config, "head")
    found = [store.episode(id_) for id_ in ids]
    assert [info.status for info in found] == ["succeeded"] * 2 + ["unverified"] * 2
    assert [info.task for info in found] == [PARENT, VARIANT, PARENT, PARENT]
    assert store.log(ids[2])[-1].status == "unverified"
    for content in (*files, old_export):
        assert bring(store, tmp_path, content).change == "present"
    with Store.open(migrated(f"sqlite:///{tmp_path / 'other.db'}")) as other:
        assert bring(other, tmp_path, old_export).info.status == "unverified"


def test_importing_again_replaces_the_releases_reading(store, tmp_path, as_the_release):
    old = bring(store, tmp_path, alone(), team="theirs").info
    old_export = exported(store, old.id)
    as_the_release.undo()
    info, change, _ = bring(store, tmp_path, alone())
    assert (old.seats, change, info.id, info.seats, info.team) == (
        3,
        "updated",
        old.id,
        1,
        "theirs",
    )
    record = load_record(store, info.id)
    assert (record.start.team, record.final.state["woodcutter"]["bag"]) == ("theirs", {"logs": 3})
    for content in (alone(), old_export):
        assert bring(store, tmp_path, content)[:2] == (info, "present")


def test_whatever_is_exported_imports_whatever_the_size_limit(home, tmp_path, monkeypatch):
    id_ = bring(home, tmp_path, framed(won())).info.id
    monkeypatch.setattr(json_reader, "MAX_BYTES", 100)
    for format_ in ("jsonl", "trajectory"):
        content = exported(home, id_, format_)
        assert bring(home, tmp_path, content).change == "present"
        os.mkfifo(pipe := tmp_path / format_)
        threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
        assert import_files(home, [pipe])[0].change == "present"
