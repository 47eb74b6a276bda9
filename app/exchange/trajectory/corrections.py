"""What the files of AgentWorld's authors misstate: an outcome never measured, and a shared task id.

Both the import and the migration of earlier imports correct these here.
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
_OF_THE_TASK = (
    "task",
    "objectives",
    "success_criteria",
    "relevant_game_context",
    "max_action_steps",
)
_OF_AN_AGENT = ("location", "skill_levels", "inventory_items", "equipped_items")


def is_theirs(start: ev.Start) -> bool:
    """A trajectory that was exported from an episode of ours names its condition."""
    return start.is_foreign and start.condition == UNKNOWN


def unscored_end(log: Sequence[ev.Event]) -> ev.End | None:
    """The end to store in place of the log's own, if that gives an outcome nobody measured."""
    start, end = log[0], log[-1]
    if not (isinstance(start, ev.Start) and is_theirs(start) and isinstance(end, ev.End)):
        return None
    if end.status not in ("succeeded", "failed") or not (why := _why_unscored(log, end)):
        return None
    return msgspec.structs.replace(end, status="unverified", reason=f"{why}.", partial=None)


def _why_unscored(log: Sequence[ev.Event], end: ev.End) -> str | None:
    """A team that falls silent may have given up. To leave out such losses would raise its rate."""
    if not any(isinstance(event, ev.Action) for event in log):
        return "Every turn in its file is empty, as after an outage"
    if _NOT_VERIFIED.match(end.reason):
        return f"Its verifier gave no verdict ({end.reason.strip()})"
    return None


def long_name(task: str, provenance: dict[str, Any]) -> str:
    """Tells a variant from its parent. Who played, and under which names, is no part of it."""
    definition = _fields(_fields(provenance.get("trajectory")).get("task_definition"))
    told = {key: definition.get(key) for key in _OF_THE_TASK} | {
        key: [_fields(agent).get(name) for name in _OF_AN_AGENT]
        for key, agent in definition.items()
        if re.fullmatch("agent_[0-9]+", key)
    }
    return f"{task}-{digest(told)[:6]}"


def digest(data: Any) -> str:
    """The same however the JSON was spaced, ordered or encoded."""
    text = json.dumps(data, ensure_ascii=False)
    plain = json.loads(unicodedata.normalize("NFD", text), parse_float=_without_point_zero)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def _without_point_zero(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
