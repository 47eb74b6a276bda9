"""Separates a reply's answer from its reasoning, for seats, leads, judges and task writing."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

_TAG = "(?:seed:|mm:)?(?:think|thinking|reasoning|thought)"
# How the open model families mark reasoning, where their server leaves it in the text.
_MARKS = (
    (rf"<{_TAG}>", rf"</{_TAG}>"),
    (r"\[THINK\]", r"\[/THINK\]"),
    ("◁think▷", "◁/think▷"),
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    (r"<\|channel>thought", r"<channel\|>"),
    # gpt-oss ends every message alike, so its reasoning ends where another channel starts.
    (
        r"<\|channel\|>analysis<\|message\|>",
        r"<\|channel\|>final<\|message\|>|<\|end\|>(?=<\|start\|>assistant"
        r"(?: to=|<\|channel\|>(?:commentary|analysis to=)))"
        # The same, from a server that has removed the special tokens.
        r"|assistantfinal|assistant(?=commentary to=)",
    ),
)
_OPENER, _CLOSER = (re.compile("|".join(marks)) for marks in zip(*_MARKS, strict=True))
_ANY_MARK = re.compile(rf"{_OPENER.pattern}|{_CLOSER.pattern}|<\|end\|>|<\|start\|>assistant")
_REASONING_FIELDS = ("reasoning_content", "reasoning", "thinking")


class ReplyText(NamedTuple):
    """The text of a reply, and whether it is complete."""

    # What the model answered. It never holds reasoning that is marked as such.
    text: str
    reasoning: str
    # It reached a token limit. The text may then be half an answer, or unmarked reasoning.
    cut_off: bool
    # The provider's content filter stopped it.
    withheld: bool

    @property
    def is_whole(self) -> bool:
        return not (self.cut_off or self.withheld)


def parse_reply_text(message: Mapping[str, Any], finish_reason: str | None) -> ReplyText:
    """Split an assistant message into answer and reasoning, in whatever form the reasoning came."""
    chunked, content = split_chunks(message.get("content"))
    marked, text = _split_marked(content)
    fields = (message.get(name) for name in _REASONING_FIELDS)
    apart = next((field for field in fields if field and isinstance(field, str)), "")
    return ReplyText(
        text,
        paragraphs([apart, chunked, marked]),
        cut_off=finish_reason == "length",
        withheld=finish_reason == "content_filter",
    )


def paragraphs(parts: list[str]) -> str:
    return "\n\n".join(part.strip() for part in parts if part.strip())


def split_chunks(content: Any) -> tuple[str, str]:
    """Return the reasoning and the text of a message's `content`, which may be a list of chunks."""
    if not isinstance(content, list):
        return "", str(content or "")
    reasoning: list[str] = []
    text: list[str] = []
    for chunk in content:
        is_text = not isinstance(chunk, dict) or (
            chunk.get("type") in (None, "text", "output_text") and not chunk.get("thought")
        )
        (text if is_text else reasoning).extend(_strings(chunk))
    return "".join(reasoning), "".join(text)


def _strings(chunk: Any) -> Iterator[str]:
    if isinstance(chunk, str):
        yield chunk
    elif isinstance(chunk, list):
        for part in chunk:
            yield from _strings(part)
    elif isinstance(chunk, dict):
        yield from _strings([chunk.get(name) for name in ("text", "thinking", "summary")])


def _split_marked(content: str) -> tuple[str, str]:
    """Split at reasoning marks such as `<think>`. A server may leave out either mark."""
    if not _ANY_MARK.search(content):
        return "", content
    reasoning = ""
    for closer in reversed(list(_CLOSER.finditer(content))):
        if not _in_string(content, closer.start()):
            reasoning, content = content[: closer.start()], content[closer.end() :]
            break
    for opener in _OPENER.finditer(content):
        if not _in_string(content, opener.start()):
            reasoning, content = reasoning + content[opener.start() :], content[: opener.start()]
            break
    return _ANY_MARK.sub("", reasoning), content


def _in_string(text: str, at: int) -> bool:
    """Whether this is within a JSON string, as a tag in a chat message is."""
    line = re.sub(r"\\.", "", text[max(0, at - 4000) : at].rpartition("\n")[2])
    field = re.search(r'(^|\{)\s*"\w+"\s*:', line)
    return field is not None and line[field.start() :].count('"') % 2 == 1
