"""A report marks the episodes that an earlier release played with a fault."""

import shutil

import pytest

from tests.cli.command import in_process, json_in_process
from tests.frozen.test_release_sweep import FOLDER
from tests.reports.made_up import TODAY, MadeUp


def faults(notes):
    return [note for note in notes if note.startswith("Known fault")]


def test_the_releases_sweep_is_marked_and_so_is_its_bundle(tmp_path, monkeypatch, capfd):
    path = shutil.copy(FOLDER / "store.sqlite", tmp_path)
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{path}")
    found = faults(json_in_process(capfd, "report", "night")["notes"])
    requests, brief, random, oracle, noise = found
    assert "1 episode of random," in random and "same draws" in random
    assert "4 episodes of openai/mock, mixed on magic-staff-hard," in brief and "a brief" in brief
    assert "9 episodes of openai/mock, mixed," in requests and "lost turns" in requests
    assert "1 episode of scripted:noise=0.3," in noise and "p-values" in noise
    assert "4 episodes of openai/mock, mixed under oracle," in oracle and "private" in oracle

    in_process(capfd, "export", "--sweep", "night", "-o", tmp_path / "night.jsonl")
    monkeypatch.setenv("AGENTWORLD_DB", f"sqlite:///{tmp_path / 'other.db'}")
    in_process(capfd, "import", tmp_path / "night.jsonl")
    assert faults(json_in_process(capfd, "report", "night")["notes"]) == found


@pytest.mark.parametrize(
    ("key", "condition", "said"),
    [
        ({"code": "0"}, "full", "share state"),
        ({}, "random-spawn+rounds=9", "could not be won"),
        ({}, "isolated", "teammate's fall"),
    ],
)
def test_only_scored_episodes_of_an_earlier_version_are_marked(key, condition, said):
    def noted(key):
        return faults(MadeUp().row("a", "WLE", condition=condition, key=key).report().notes)

    [note] = noted(key)
    assert said in note and "2 episodes of a" in note
    assert noted(key | TODAY) == []
