"""The first few fuzzing cases, and each kind of input that the long run has found wanting."""

import json

import pytest

from app.exchange import json_reader
from app.sweeps.plan.sweep_file import SweepSettings, build_design
from engine.errors import InputError
from engine.teams.parsing import parse_team
from engine.yamlfile import parse_yaml
from tests.faults.parsers import MOCK_KEY, PARSERS, is_accepted, prepare

CASES = {"task": 6, "trajectory": 3, "log": 4, "bundle": 2, "labels": 3, "provider_reply": 3}
CASES |= {"channel": 6, "level": 3, "agent_team": 6, "methods_sweep": 2}
CASES |= {"item_change": 2, "deletion": 2}


@pytest.mark.parametrize("parser", PARSERS, ids=lambda parser: parser.__name__)
def test_damaged_input_is_refused_or_harmless(parser, tmp_path, monkeypatch):
    monkeypatch.setenv(MOCK_KEY, "mock-key-for-tests")
    prepare(tmp_path)
    # A case's own assertions are about input that is accepted, so some of it must be.
    outcomes = set()
    for seed in range(100):
        outcomes.add(is_accepted(parser, seed, tmp_path))
        if len(outcomes) == 2 and seed + 1 >= CASES.get(parser.__name__, 20):
            break
    assert outcomes == {True, False}


@pytest.mark.parametrize("value", ['"\\U99999999"', "!!int", "!!float ''", "!!timestamp a"])
def test_a_bad_tag_or_escape_is_named_as_bad_yaml(value, tmp_path):
    with pytest.raises(InputError, match="not valid YAML"):
        parse_yaml(f"a: {value}", tmp_path / "a.yaml")


@pytest.mark.parametrize(
    ("path", "said"),
    [("~no-such-user/a", "~no-such-user"), ("a\0", "no path can"), ("x" * 300, "too long")],
)
def test_a_path_that_cannot_be_one_is_named(path, said, tmp_path):
    file = tmp_path / "a.yaml"
    for read, data in [
        (parse_team, {"model": "scripted", "workflow": path}),
        (parse_team, {"model": "openai/mock", "prompt": path}),
        (parse_team, {"model": f"{path}.py:Agent"}),
        (lambda name: build_design(name, None, SweepSettings()), {"tasks": f"{path}.yaml"}),
        (lambda name: build_design(name, None, SweepSettings()), {"suites": path}),
    ]:
        file.write_text(json.dumps(data))
        with pytest.raises(InputError, match=f"line 1: .*{said}"):
            read(str(file))
    for team in (f"{path}.yaml", f"saved:{path},scripted"):
        with pytest.raises(InputError, match=said):
            parse_team(team)


def test_a_value_that_outgrows_the_memory_is_named(tmp_path, monkeypatch):
    def exhausted(_):
        raise MemoryError

    monkeypatch.setattr(json_reader, "_without_repeats", exhausted)
    (path := tmp_path / "a.json").write_text("\n{}")
    with pytest.raises(InputError, match="line 2: this value needs more memory"):
        list(json_reader.read_values(path))
