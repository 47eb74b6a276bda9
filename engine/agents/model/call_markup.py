"""The open model families' own markup for a tool call, for when a server leaves it unparsed."""

import json
import re
from typing import Any

_NAME = r"([\w.-]{1,80})"
# Each of these names the tool, and is followed by the arguments as a JSON object.
_BEFORE_JSON = (
    rf"\[TOOL_CALLS\]\s*{_NAME}(?:\[CALL_ID\]\w*)?(?:\[ARGS\])?",  # Mistral
    rf"<\|tool_call_begin\|>\s*{_NAME}:\d+\s*<\|tool_call_argument_begin\|>",  # Kimi
    rf"<｜tool▁call▁begin｜>function<｜tool▁sep｜>{_NAME}\s*```json",  # noqa: RUF001  # DeepSeek V3
    rf"<｜tool▁call▁begin｜>{_NAME}<｜tool▁sep｜>",  # noqa: RUF001  # DeepSeek V3.1
    rf"to=functions\.{_NAME}[^{{\n]{{0,80}}",  # gpt-oss
)
BEFORE_JSON = "(?:" + "|".join(_BEFORE_JSON) + r")\s*(?=\{|\Z)"
# Each of these names the tool, and its arguments run up to a closing tag.
GLM = rf"<tool_call>\s*{_NAME}\s*(?=<arg_key>|</tool_call>)"
GEMMA = rf"<\|tool_call>call:{_NAME}(?=\{{)"

_GLM_ARGUMENT = re.compile(r"<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>", re.S)
_GEMMA_QUOTE = '<|"|>'


def tool_named(opening: re.Match[str]) -> str:
    """The name in a match of one of the patterns above. It is the last group that took part."""
    return [group for group in opening.groups() if group][-1].removeprefix("functions.")


def glm_arguments(body: str) -> dict[str, Any] | str:
    """The body comes back as it is if it holds more than whole arguments."""
    if _GLM_ARGUMENT.sub("", body).strip():
        return body
    return {key.strip(): value.strip() for key, value in _GLM_ARGUMENT.findall(body)}


def gemma_arguments(body: str) -> str:
    """As JSON. Gemma has a quotation mark of its own, and writes keys without any."""
    return "".join(
        json.dumps(part) if n % 2 else re.sub(r"([{,]\s*)(\w+)\s*:", r'\1"\2":', part)
        for n, part in enumerate(body.split(_GEMMA_QUOTE))
    )
