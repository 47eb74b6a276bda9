"""Withdraw the traces of workflow teams, whose judges were shown no worker's report.

Every request and reply stays stored, with a fault that says so.
"""

import zlib
from contextlib import suppress
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_TRACES = """
SELECT id, episode FROM notebook WHERE question = 'trace'
AND EXISTS (SELECT 1 FROM event WHERE event.episode = notebook.episode AND kind = 'worker_start')
"""
_FAULT = "The judge was shown no worker's report, so its verdicts have been withdrawn."


def upgrade() -> None:
    for run, episode in _run(_TRACES).all():
        calls = _run("SELECT number, data FROM judge_call WHERE notebook = :n", n=run)
        for number, data in calls.all():
            # A damaged call reports that when it is read, and must not keep the database closed.
            with suppress(zlib.error, ValueError, LookupError, TypeError):
                call = msgspec.json.decode(zlib.decompress(data))
                call["faults"] = [_FAULT, *call["faults"]]
                _run(
                    "UPDATE judge_call SET data = :data WHERE notebook = :n AND number = :number",
                    data=zlib.compress(msgspec.json.encode(call)),
                    n=run,
                    number=number,
                )
        _run("DELETE FROM verdict WHERE notebook = :n", n=run)
        _run("DELETE FROM digest WHERE episode = :episode", episode=episode)


def _run(statement: str, **values: object) -> Any:
    return op.get_bind().execute(sa.text(statement), values)
