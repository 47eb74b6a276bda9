"""`make stress` runs the same commands under a cap on memory and time."""

import re

import pytest
from typer.testing import CliRunner

from app.cli import cli
from engine.errors import InputError
from tests.databases import migrated
from tests.faults.limits import PAST


@pytest.mark.parametrize("name", PAST)
@pytest.mark.long
def test_past_a_limit_the_command_names_it(name, tmp_path):
    command, words = PAST[name]
    env = {"AGENTWORLD_DB": migrated(f"sqlite:///{tmp_path / 'a.db'}")}
    refusal = CliRunner().invoke(cli, [*map(str, command(tmp_path))], env=env).exception
    assert isinstance(refusal, InputError) and re.search(words, str(refusal)), refusal
