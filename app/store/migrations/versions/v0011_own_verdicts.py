"""Withdraw verdicts that no judge gave: drafts, and traces for which it was never called.

Every request and reply stays stored. Replies are read as `annotation.judge.drafts` read them when
this was written; the rules are copied so that they cannot change.
"""

import json
import re
import zlib
from contextlib import suppress
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_NEVER_CALLED = """
UPDATE notebook SET first_used = NULL
WHERE NOT EXISTS (SELECT 1 FROM judge_call WHERE judge_call.notebook = notebook.id)
AND NOT EXISTS (SELECT 1 FROM verdict WHERE verdict.notebook = notebook.id)
AND episode IN (SELECT id FROM episode WHERE status <> 'succeeded')
"""
_DRAFT = "Its verdicts were only a draft in the judge's reasoning, and have been withdrawn."
_TAG = "(?:seed:|mm:)?(?:think|thinking|reasoning|thought)"
_REASONING_START = re.compile(
    rf"<{_TAG}>|\[THINK\]|◁think▷|<\|START_THINKING\|>|<\|channel>thought"
    r"|<\|channel\|>analysis<\|message\|>"
)
_REASONING_END = re.compile(
    rf"</{_TAG}>|\[/THINK\]|◁/think▷|<\|END_THINKING\|>|<channel\|>|<\|channel\|>final<\|message\|>"
    r"|<\|end\|>(?=<\|start\|>assistant(?: to=|<\|channel\|>(?:commentary|analysis to=)))"
    r"|assistantfinal|assistant(?=commentary to=)"
)


def upgrade() -> None:
    _run(_NEVER_CALLED)
    for run, episode in _run("SELECT id, episode FROM notebook").all():
        # A damaged run reports that when it is read, and must not keep the database from opening.
        with suppress(zlib.error, ValueError, LookupError, TypeError, AttributeError):
            _withdraw_drafts(run, episode)


def _withdraw_drafts(run: str, episode: str) -> None:
    rows = _run("SELECT data FROM judge_call WHERE notebook = :n ORDER BY number", n=run)
    calls = [msgspec.json.decode(zlib.decompress(data)) for (data,) in rows.all()]
    rows = _run("SELECT action, data FROM verdict WHERE notebook = :n", n=run)
    contributes = {action: json.loads(data).get("contributes") for action, data in rows.all()}
    drafts, withdrawn = {}, set[int]()
    for number, call in enumerate(calls):
        taken = _verdicts_taken(call)
        if not taken <= _actions_named(_answer(call)):
            withdrawn |= taken
            drafts[number] = call | {"faults": [_DRAFT, *call["faults"]]}
        elif not call["split"]:
            withdrawn -= taken
    withdrawn &= contributes.keys()
    # A "no" was kept out of the evidence for earlier actions, so their verdicts depend on it.
    last_no = max((n for n in withdrawn if contributes[n] is False), default=0)
    withdrawn |= {action for action in contributes if action < last_no}
    for number, call in drafts.items():
        _run(
            "UPDATE judge_call SET data = :data WHERE notebook = :n AND number = :number",
            data=zlib.compress(msgspec.json.encode(call)),
            n=run,
            number=number,
        )
    for action in withdrawn:
        _run("DELETE FROM verdict WHERE notebook = :n AND action = :a", n=run, a=action)
    if withdrawn:
        for table in ("digest", "finding", "chat_message", "indexed_episode"):
            _run(f"DELETE FROM {table} WHERE episode = :episode", episode=episode)


def _verdicts_taken(call: dict[str, Any]) -> set[int]:
    """A fault such as `#12: ...` is one action's. Any other that comes first is the reply's."""
    if call["faults"] and not call["faults"][0].startswith("#"):
        return set()
    faulty = {fault.partition(":")[0] for fault in call["faults"]}
    return {number for number in call["asked"] if f"#{number}" not in faulty}


def _answer(call: dict[str, Any]) -> str:
    """The reply without its reasoning. One that was cut off counts only if it is all JSON."""
    content = call["reply"].get("content")
    if isinstance(content, list):
        text = _text_of([chunk for chunk in content if not _is_reasoning(chunk)])
    else:
        text = str(content or "")
    if ends := _outside_strings(_REASONING_END, text):
        text = text[ends[-1].end() :]
    if starts := _outside_strings(_REASONING_START, text):
        text = text[: starts[0].start()]
    if call["finish_reason"] == "length":
        return text if _is_unfinished_json(text) else ""
    return "" if call["finish_reason"] == "content_filter" else text


def _is_reasoning(chunk: Any) -> bool:
    return isinstance(chunk, dict) and bool(
        chunk.get("type") not in (None, "text", "output_text") or chunk.get("thought")
    )


def _text_of(chunk: Any) -> str:
    if isinstance(chunk, dict):
        chunk = [chunk.get(name) for name in ("text", "thinking", "summary")]
    if isinstance(chunk, list):
        return "".join(map(_text_of, chunk))
    return chunk if isinstance(chunk, str) else ""


def _outside_strings(mark: re.Pattern[str], text: str) -> list[re.Match[str]]:
    def is_in_string(at: int) -> bool:
        line = re.sub(r"\\.", "", text[max(0, at - 4000) : at].rpartition("\n")[2])
        field = re.search(r'(^|\{)\s*"\w+"\s*:', line)
        return field is not None and line[field.start() :].count('"') % 2 == 1

    return [found for found in mark.finditer(text) if not is_in_string(found.start())]


def _is_unfinished_json(text: str) -> bool:
    text = re.sub(r"\A\s*(```\w*)?\s*", "", text).rstrip()
    with suppress(ValueError, RecursionError):
        try:
            json.loads(text, strict=False)
        except json.JSONDecodeError as error:
            at_end = error.msg.startswith("Unterminated") or error.pos > len(text) - len("false")
            return at_end and not error.msg.startswith("Extra data")
    return False


def _actions_named(text: str) -> set[int]:
    """The `action` of each JSON object in the text. Empty if any of them is unreadable."""

    def without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entry = dict(pairs)
        return entry | {key: None for key, value in pairs if entry[key] != value}

    decoder = json.JSONDecoder(strict=False, object_pairs_hook=without_conflicts)
    named, at = set[int](), 0
    for _ in range(500):
        if not (opening := re.compile(r'\{\s*"').search(text, at)):
            return named
        at = opening.start() + 1
        with suppress(ValueError, RecursionError):
            entry, end = decoder.raw_decode(text, opening.start())
            if "action" in entry:
                if not (
                    found := re.fullmatch(r"#?([0-9]{1,9})(\.0)?", str(entry["action"]).strip())
                ):
                    break
                named, at = named | {int(found[1])}, end
    return set()


def _run(statement: str, **values: object) -> Any:
    return op.get_bind().execute(sa.text(statement), values)
