"""Withdraws verdicts that no judge gave: drafts, and traces for which it was never called.

Every request and reply stays stored.
"""

import json
import zlib
from contextlib import suppress
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

from annotation.judge.drafts import withdraw_drafts
from annotation.judge.verdict_store import JudgeCall

revision = "0011"
down_revision = "0010"

_NEVER_CALLED = """
UPDATE notebook SET first_used = NULL
WHERE NOT EXISTS (SELECT 1 FROM judge_call WHERE judge_call.notebook = notebook.id)
AND NOT EXISTS (SELECT 1 FROM verdict WHERE verdict.notebook = notebook.id)
AND episode IN (SELECT id FROM episode WHERE status <> 'succeeded')
"""


def upgrade() -> None:
    _run(_NEVER_CALLED)
    for notebook, episode in _run("SELECT id, episode FROM notebook").all():
        # A damaged notebook says so when it is read, and must not keep the database shut.
        with suppress(zlib.error, msgspec.DecodeError, json.JSONDecodeError):
            _withdraw(notebook, episode)


def _withdraw(notebook: str, episode: str) -> None:
    rows = _run("SELECT data FROM judge_call WHERE notebook = :n ORDER BY number", n=notebook)
    calls = [msgspec.json.decode(zlib.decompress(data), type=JudgeCall) for (data,) in rows.all()]
    rows = _run("SELECT action, data FROM verdict WHERE notebook = :n", n=notebook)
    said = {action: json.loads(data).get("contributes") for action, data in rows.all()}
    marked, withdrawn = withdraw_drafts(calls, said)
    for number, call in enumerate(marked):
        if call != calls[number]:
            _run(
                "UPDATE judge_call SET data = :data WHERE notebook = :n AND number = :number",
                data=zlib.compress(msgspec.json.encode(call)),
                n=notebook,
                number=number,
            )
    for action in withdrawn:
        _run("DELETE FROM verdict WHERE notebook = :n AND action = :a", n=notebook, a=action)
    if withdrawn:
        for table in ("digest", "finding", "chat_message", "indexed_episode"):
            _run(f"DELETE FROM {table} WHERE episode = :episode", episode=episode)


def _run(statement: str, **values: object) -> Any:
    return op.get_bind().execute(sa.text(statement), values)
