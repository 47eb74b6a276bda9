"""`make stress` is seldom run, so a renamed function must be noticed here."""

from importlib import import_module

from tests.stress.__main__ import PARTS


def test_every_part_can_be_imported():
    assert all(callable(import_module(f"tests.stress.{part}").run) for part in PARTS)
