"""Correct two things that the authors' files misstate: unmeasured outcomes and shared task ids.

An episode is `unverified` if every turn is empty, as after an outage, or if its verifier did not
run: the message then begins `Verification error` or `No verifier`.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import msgspec

from app.store.imports import UNKNOWN
from engine import events as ev

_NOT_VERIFIED = re.compile(r"\s*(verification error|verifier error|no verifier)\b", re.IGNORECASE)
_TASK_KEYS = ("task", "objectives", "success_criteria", "relevant_game_context", "max_action_steps")
_AGENT_KEYS = ("location", "skill_levels", "inventory_items", "equipped_items")


def is_authors_file(start: ev.Start) -> bool:
    """Whether a log came from the authors' engine. One exported from ours names its condition."""
    return start.is_foreign and start.condition == UNKNOWN


def unscored_end(log: Sequence[ev.Event]) -> ev.End | None:
    """An `unverified` end to replace the log's own, if nobody measured that outcome."""
    start, end = log[0], log[-1]
    if not (isinstance(start, ev.Start) and is_authors_file(start) and isinstance(end, ev.End)):
        return None
    if end.status not in ("succeeded", "failed") or not (why := _why_unscored(log, end)):
        return None
    return msgspec.structs.replace(end, status="unverified", reason=f"{why}.", partial=None)


def _why_unscored(log: Sequence[ev.Event], end: ev.End) -> str | None:
    """Why the outcome was never measured, or None.

    A team that only falls silent may have given up, so that stays a loss: leaving it out would
    raise the team's success rate.
    """
    if not any(isinstance(event, ev.Action) for event in log):
        return "Every turn in its file is empty, as after an outage"
    if _NOT_VERIFIED.match(end.reason):
        return f"Its verifier gave no verdict ({end.reason.strip()})"
    return None


def suffixed_task_id(task: str, provenance: dict[str, Any]) -> str:
    """A task id whose suffix tells a variant from its parent. Agents' names do not affect it."""
    definition = _fields(_fields(provenance.get("trajectory")).get("task_definition"))
    identity = {key: definition.get(key) for key in _TASK_KEYS} | {
        key: [_fields(agent).get(name) for name in _AGENT_KEYS]
        for key, agent in definition.items()
        if re.fullmatch("agent_[0-9]+", key)
    }
    return f"{task}-{digest(identity)[:6]}"


def digest(data: Any) -> str:
    """A hash of JSON data that ignores spacing, key order and the encoding of accents."""
    text = json.dumps(data, ensure_ascii=False)
    plain = json.loads(unicodedata.normalize("NFD", text), parse_float=_without_point_zero)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def _without_point_zero(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
