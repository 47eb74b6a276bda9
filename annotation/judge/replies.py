"""Parses a judge's reply. Anything that is not certain is a fault, and never counts as a "no"."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, Protocol, TypeVar

from engine.agents.providers.reply_text import ReplyText
from engine.agents.sanitize import to_storable


class HasConclusion(Protocol):
    @property
    def conclusion(self) -> object:
        """What two verdicts on one action must agree on."""


V = TypeVar("V", bound=HasConclusion)

_OBJECT = re.compile(r'\{\s*"')
_MAX_OBJECTS = 500
_FENCE = re.compile(r"\A\s*(```\w*)?\s*")

CUT_OFF = "The reply was cut off at its token cap. Reason less, and keep reasons short."
NO_REPLY = "The provider billed this request, but gave no reply."
FILTERED = "The provider's content filter blocked the request or its reply."


class UnreadableVerdict(Exception):
    """A verdict cannot be used. The message is sent back to the judge."""


def answer_in(said: ReplyText) -> str:
    """The text that verdicts may be read from. It is empty if it might be only a draft.

    Some servers do not mark reasoning. So a reply that was cut off counts only if it is the start
    of the JSON that was asked for, and nothing else.
    """
    if said.is_whole:
        return said.text
    return said.text if not said.withheld and _is_unfinished_json(said.text) else ""


def actions_named(text: str) -> set[int]:
    """The actions that an answer has an entry for, readable or not."""
    try:
        return {action_number(entry["action"]) for entry in _entries(text)}
    except UnreadableVerdict:
        return set()


def read_verdicts(
    text: str,
    asked: list[int],
    shown: Collection[int],
    read: Callable[[int, dict[str, Any]], V],
    key: str = "action",
) -> tuple[dict[int, V], list[str]]:
    """Parse a reply into usable verdicts and faults. `shown` is every action in the request.

    `key` is what the reply calls the number of the thing that a verdict is about.
    """
    entries: dict[int, list[dict[str, Any]]] = {}
    try:
        for entry in _entries(text, key):
            entries.setdefault(action_number(entry[key]), []).append(entry)
    except UnreadableVerdict as fault:
        return {}, [str(fault)]
    if not entries:
        return {}, ["The reply held no verdict in the JSON form asked for."]
    if unknown := [number for number in entries if number not in shown]:
        # Its numbering is off, so none of its verdicts can be pinned to an action.
        return {}, [f"There is no {key} #{unknown[0]} here."]
    verdicts, faults = {}, []
    for number in asked:
        try:
            if number not in entries:
                raise UnreadableVerdict("it was left out.")
            first, *others = (read(number, entry) for entry in entries[number])
            if any(other.conclusion != first.conclusion for other in others):
                raise UnreadableVerdict("it has conflicting verdicts.")
            verdicts[number] = first
        except UnreadableVerdict as fault:
            faults.append(f"#{number}: {fault}")
    return verdicts, faults


def action_number(value: Any) -> int:
    if found := re.fullmatch(r"#?([0-9]{1,9})(\.0)?", str(value).strip()):
        return int(found[1])
    raise UnreadableVerdict(f"{json.dumps(value)[:40]} is not an action's number.")


def yes_or_no(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "false", "no"):
        raise UnreadableVerdict("`contributes` must be true or false.")
    return word in ("true", "yes")


def reason_in(entry: dict[str, Any]) -> str:
    reason = entry.get("reason")
    return reason.strip() if isinstance(reason, str) else ""


def _is_unfinished_json(text: str) -> bool:
    text = _FENCE.sub("", text).rstrip()
    try:
        json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        # It may end inside a string, or inside a word such as `false`.
        at_the_end = error.msg.startswith("Unterminated") or error.pos > len(text) - len("false")
        return at_the_end and not error.msg.startswith("Extra data")
    except (ValueError, RecursionError):
        pass
    return False


def _entries(text: str, key: str = "action") -> Iterator[dict[str, Any]]:
    """Yield every JSON object with this key, even inside other text or an unfinished reply."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_marking_conflicts)
    at = 0
    for _ in range(_MAX_OBJECTS):
        if not (opening := _OBJECT.search(text, at)):
            return
        at = opening.start() + 1
        try:
            value, end = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            continue
        if key in value:
            at = end
            yield to_storable(value)
    raise UnreadableVerdict("The reply held far more than was asked for.")


def _marking_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    return found | {key: "(given twice)" for key, value in pairs if found[key] != value}
