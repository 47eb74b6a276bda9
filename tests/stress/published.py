"""The fuzzing case for a published bundle, which this version has to make first."""

import json
from contextlib import suppress
from functools import cache

from app.exchange.chat import ChatExport
from app.exchange.importing import import_files
from app.sweeps.reports import report_of
from app.sweeps.reports.render.files import report_file
from app.sweeps.verify import verify_sweep
from app.tables import TABLE_KINDS, table_file, table_of
from engine.errors import InputError, RunError
from tests.faults.damage import damaged
from tests.frozen.freeze import freeze

_SCORES = ("team", "condition", "scored", "success_rate", "partial_rate")


@cache
def frozen_now(folder):
    freeze(folder / "frozen")
    return folder / "frozen"


@cache
def _lines(folder):
    path = frozen_now(folder) / "published.jsonl"
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def published(case):
    """Damage is refused, found by `verify --sweep`, told of in a note, or changes no score."""
    *episodes, last = lines = _lines(case.folder)
    if case.chance.random() < 0.3:
        text = "\n".join(map(json.dumps, [*episodes, damaged(last, case.chance)]))
        path = case.write(text, "case.jsonl")
    else:
        path = case.lines(lines)
    with case.store() as store:
        import_files(store, [path])
        for listed in store.sweeps():
            try:
                found, scores = _read(store, store.sweep(listed.name))
            except InputError as error:
                raise AssertionError(f"It was accepted, and cannot be used: {error}") from error
            whole = json.loads((frozen_now(case.folder) / "figures.json").read_bytes())
            if found.matches and not any(map(_tells_of_a_gap, found.notes)):
                assert scores == _scores(whole["sweeps"]["methods"])


def _tells_of_a_gap(note):
    return note.startswith(("Planned but not scored", "Set aside"))


def _read(store, sweep):
    found, report = verify_sweep(store, sweep), report_of(store, sweep.name)
    report_file(report, "html")
    for kind in TABLE_KINDS:
        table_file(table_of(store, sweep, kind), "csv")
    with suppress(InputError, RunError):
        b"".join(ChatExport(store, sweep.episodes, [], None, None))
    return found, _scores(report.as_json()["rows"])


def _scores(rows):
    return sorted(json.dumps([row[key] for key in _SCORES]) for row in rows)
