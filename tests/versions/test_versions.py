"""What agents are sent, and how the built-in teams play, changes only with a declared version."""

import shutil

import pytest

from engine.world.tools import SCHEMAS
from tasks.loading import shipped_task
from tests.versions import phrases, record, samples
from tests.versions.record import CURRENT, MOCK_KEYS, RELEASED, observed, read, undeclared

RECORD = "Run `python -m tests.versions.record`."


def test_nothing_has_changed_without_its_version(monkeypatch):
    for name, key in MOCK_KEYS.items():
        monkeypatch.setenv(name, key)
    now, recorded = observed(), read(CURRENT)
    assert not list(undeclared(read(RELEASED), now)), "Raise the version in engine/versions.py."
    assert not list(undeclared(recorded, now)), RECORD
    versions = [{name: entry["versions"] for name, entry in one.items()} for one in (now, recorded)]
    assert versions[0] == versions[1], RECORD


def test_a_renamed_argument_shows_in_a_sample(monkeypatch):
    task = shipped_task("magic-staff").scenario
    before = samples.told(task, rounds=1)
    assert samples.told(task, rounds=1) == before
    parameters = SCHEMAS["interact"]["parameters"]
    renamed = {name.replace("password", "words"): v for name, v in parameters["properties"].items()}
    monkeypatch.setitem(parameters, "properties", renamed)
    assert samples.told(task, rounds=1) != before


@pytest.fixture
def engine_copy(tmp_path, monkeypatch):
    copy = shutil.copytree(phrases.ENGINE / "world" / "tools", tmp_path / "engine")
    monkeypatch.setattr(phrases, "ENGINE", copy)
    forget = (phrases.phrases_in, phrases.refusals, phrases.tree_of)

    def entry():
        for cached in forget:
            cached.cache_clear()
        return {"phrases": {"versions": {"wording": 1}, "phrases": sorted(phrases.refusals())}}

    yield copy, entry
    for cached in forget:
        cached.cache_clear()


def test_a_reworded_refusal_is_not_recorded_under_its_released_version(
    engine_copy, tmp_path, monkeypatch
):
    copy, entry = engine_copy
    released = entry()
    monkeypatch.setattr(record, "read", lambda path: released)
    source = (copy / "interact.py").read_text(encoding="utf-8")
    (copy / "interact.py").unlink()
    (moved := copy / "moved.py").write_text(f"# A comment.\n{source}", encoding="utf-8")
    record.record(entry(), tmp_path / "same.json")

    moved.write_text(source.replace("That is not the password", "Wrong password"), encoding="utf-8")
    with pytest.raises(SystemExit, match="'That is not the password of ' is gone"):
        record.record(now := entry(), tmp_path / "reworded.json")
    now["phrases"]["versions"]["wording"] = 2
    record.record(now, tmp_path / "raised.json")
    assert sorted(path.stem for path in tmp_path.glob("*.json")) == ["raised", "same"]
