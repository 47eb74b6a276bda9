"""Parses a model's reply into a choice. It repairs format, and never guesses a tool or target."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from engine.agents.model.text_tool_calls import (
    TextToolCall,
    find_text_calls,
    only_markup,
    read_json,
)
from engine.agents.protocol import Call, Choice, NoCall
from engine.agents.providers.client import GARBLED_CALL
from engine.agents.providers.reply_text import paragraphs, parse_reply_text
from engine.agents.sanitize import to_storable
from engine.events import ModelCall

TEXT_CALL = '{"tool": "NAME", "args": {...}}'
_RESULT = re.compile(r"<tool_(response|result)>|\nObservation:|\nRound \d+ of \d+\. You are ")


class ParsedReply(NamedTuple):
    choice: Choice
    # How many calls came together. Only the first ran.
    among: int = 1


class _Unusable(Exception):
    """The reply holds no usable call. The message is sent to the model."""


def native_calls(message: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a message's native tool calls, also from the older `function_call` field."""
    older = [{"function": message["function_call"]}] if message.get("function_call") else []
    return message.get("tool_calls") or older


def parse_reply(call: ModelCall, tools: Collection[str], max_tokens: int | None) -> ParsedReply:
    """Parse a stored call's reply. `max_tokens` is only quoted, if the reply was cut off."""
    message = call.reply
    text, reasoning, cut, withheld = parse_reply_text(message, call.finish_reason)
    asides = [reasoning, text]
    repairs: list[str] = []
    if withheld:
        reason = "The provider's content filter withheld your reply."
        return ParsedReply(NoCall(reason, paragraphs(asides)))
    try:
        if native := native_calls(message):
            function, among = native[0].get("function") or {}, len(native)
            name, given = str(function.get("name") or ""), function.get("arguments")
            if cut and among == 1 and given in (None, "", "{}"):
                raise _Unusable("Its arguments were not written.")
        else:
            written = list(find_text_calls(text, tools))
            if real := _before_invented_result(text, written):
                written, cut = real, False
                repairs.append("ignored a result that the model made up, and what followed it")
            # In a reply that was cut off, a call with more words after it may be only a draft.
            if not written or (cut and not only_markup(text[written[-1].end :])):
                raise _Unusable(_why_no_call(call))
            written = _joined_lists(text, written)
            start, end, found, given, among, _ = written[-1]
            if found is None:
                raise _Unusable(f"Your call could not be read. Write it as {TEXT_CALL}.")
            name = found
            asides[1:] = _around(text[:start], text[end:])
            if written[-1].is_markup:
                repairs.append("read the call from the model's own markup")
            elif not call.text_mode:
                repairs.append("read the call from the message text")
            if len(written) > 1:
                repairs.append(f"took the last of {len(written)} calls in the text")
        if among > 1:
            repairs.append(f"ran the first of {among} calls")
        tool, args = _tool(name, tools, repairs), _arguments(given, repairs)
    except _Unusable as unusable:
        cap = f"the token cap of {max_tokens:,}" if max_tokens else "the provider's token cap"
        reason = f"Your reply was cut off at {cap} before a whole call. Say less, and call a tool."
        return ParsedReply(NoCall(reason if cut else str(unusable), paragraphs(asides)))
    return ParsedReply(Call(tool, args, paragraphs(asides), repairs), among)


def _before_invented_result(text: str, written: list[TextToolCall]) -> list[TextToolCall]:
    """Return the calls before a made-up tool result, if any. Small models write those too."""
    for count, call in enumerate(written, 1):
        after = text[call.end : call.end + 200]
        if (result := _RESULT.search(after)) and only_markup(after[: result.start()]):
            return written[:count]
    return []


def _joined_lists(text: str, written: list[TextToolCall]) -> list[TextToolCall]:
    """Join calls in a model's own markup that have no words between them: they are one list."""
    joined = written[:1]
    for call in written[1:]:
        last = joined[-1]
        if last.is_markup and call.is_markup and only_markup(text[last.end : call.start]):
            joined[-1] = last._replace(end=call.end, among=last.among + 1)
        else:
            joined.append(call)
    return joined


def _around(before: str, after: str) -> list[str]:
    before = re.sub(r"(```\w*|<[\w|]+>)\Z", "", before.rstrip())
    return [before, re.sub(r"\A\s*(```|</[\w|]+>)", "", after)]


def _why_no_call(call: ModelCall) -> str:
    if call.finish_reason == GARBLED_CALL:
        return "The server could not read your tool call. Give its arguments as a JSON object."
    how = f"End your reply with {TEXT_CALL}." if call.text_mode else "Call exactly one tool."
    return f"Your reply held no tool call. {how}"


def _tool(name: str, tools: Collection[str], repairs: list[str]) -> str:
    """Return the tool's name without known prefixes. An unknown one is for the engine to refuse."""
    # gpt-oss lets its markup run into the name: `chat<|channel|>commentary`.
    meant = name.partition("<|")[0].strip().lower()
    meant = meant.removeprefix("functions.").removeprefix("default_api.")
    if meant == name or meant not in tools:
        return str(to_storable(name))
    repairs.append(f"read the tool `{name.strip()}` as `{meant}`")
    return meant


def _arguments(given: Any, repairs: list[str]) -> dict[str, Any]:
    layers = 0
    while isinstance(given, str) and given.strip():
        try:
            given, layers = read_json(given), layers + 1
        except ValueError as error:
            detail = getattr(error, "msg", error)
            raise _Unusable(f"Your arguments were not a valid JSON object ({detail}).") from None
    if given is None or isinstance(given, str):
        repairs.append("read empty arguments as {}")
        return {}
    if not isinstance(given, dict):
        kind = "a list" if isinstance(given, list | tuple) else "a single value"
        raise _Unusable(f"Your arguments were {kind}. Give a JSON object that names each one.")
    if layers > 1:
        repairs.append("decoded arguments that were encoded twice")
    try:
        args: dict[str, Any] = to_storable(given)
    except TypeError as error:
        raise _Unusable(f"Your arguments were not valid JSON: {error}.") from None
    if args != given:
        repairs.append("replaced values that JSON cannot hold")
    return args
