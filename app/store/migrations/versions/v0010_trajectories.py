"""Correct imported trajectories: outcomes that nobody measured, and variants under one task id.

The rules are those that the import had when this was written, copied so that they cannot change.
"""

import hashlib
import json
import re
import unicodedata
import zlib
from collections import defaultdict
from contextlib import suppress
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_TRAJECTORIES = """
SELECT id, task, data FROM episode LEFT JOIN provenance ON provenance.episode = episode.id
WHERE origin = 'import' AND task_hash IS NULL AND condition = 'unknown'
"""
_NOT_VERIFIED = re.compile(r"\s*(verification error|verifier error|no verifier)\b", re.IGNORECASE)
_TASK_KEYS = ("task", "objectives", "success_criteria", "relevant_game_context", "max_action_steps")
_AGENT_KEYS = ("location", "skill_levels", "inventory_items", "equipped_items")


def upgrade() -> None:
    names: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for id_, task, provenance in _run(_TRAJECTORIES).all():
        names[task][id_] = f"{task}-{_task_digest(json.loads(provenance or '{}'))[:6]}"
        # A damaged log must not keep the rest of the database from opening.
        with suppress(zlib.error, TypeError, ValueError, LookupError):
            _mark_unverified(id_)
    for by_episode in names.values():
        if len({*by_episode.values()}) > 1:
            for id_, name in by_episode.items():
                _run("UPDATE episode SET task = :name WHERE id = :id", name=name, id=id_)


def _task_digest(provenance: dict[str, Any]) -> str:
    def fields(value: Any) -> dict[str, Any]:
        return value if isinstance(value, dict) else {}

    def number(text: str) -> float:
        return int(value) if (value := float(text)).is_integer() else value

    definition = fields(fields(provenance.get("trajectory")).get("task_definition"))
    task = {key: definition.get(key) for key in _TASK_KEYS} | {
        key: [fields(agent).get(name) for name in _AGENT_KEYS]
        for key, agent in definition.items()
        if re.fullmatch("agent_[0-9]+", key)
    }
    text = unicodedata.normalize("NFD", json.dumps(task, ensure_ascii=False))
    canonical = json.dumps(json.loads(text, parse_float=number), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()


def _mark_unverified(id_: str) -> None:
    rows = _run("SELECT kind, data FROM event WHERE episode = :id ORDER BY seq", id=id_).all()
    end = json.loads(zlib.decompress([data for kind, data in rows if kind == "end"][-1]))
    if end["status"] not in ("succeeded", "failed"):
        return
    if all(kind != "action" for kind, _ in rows):
        reason = "Every turn in its file is empty, as after an outage."
    elif _NOT_VERIFIED.match(end["reason"]):
        reason = f"Its verifier gave no verdict ({end['reason'].strip()})."
    else:
        return
    end |= {"status": "unverified", "reason": reason, "partial": None}
    _run(
        "UPDATE event SET data = :data WHERE episode = :id AND seq = :seq",
        data=zlib.compress(msgspec.json.encode(end), 3),
        id=id_,
        seq=end["seq"],
    )
    _run(
        "UPDATE episode SET status = 'unverified', reason = :reason, partial = NULL WHERE id = :id",
        # Text columns hold these characters escaped.
        reason=re.sub("[\x00\x1a]", lambda found: f"\x1a{ord(found[0]):04x}", reason),
        id=id_,
    )
    # Both are rebuilt from the log when they are next needed.
    for table in ("digest", "indexed_episode"):
        _run(f"DELETE FROM {table} WHERE episode = :id", id=id_)


def _run(statement: str, **values: object) -> Any:
    return op.get_bind().execute(sa.text(statement), values)
