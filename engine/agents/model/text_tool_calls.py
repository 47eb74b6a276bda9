"""Finds tool calls that a model wrote as text, in the formats that models are trained on."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

# A call comes last. Looking further back would let a runaway reply take quadratic time.
_LOOK_BACK = 50_000
_MOST_UNCLOSED = 20
_NAME_KEYS = ("tool", "name", "tool_name", "function", "action")
_ARGUMENT_KEYS = (
    "args",
    "arguments",
    "parameters",
    "params",
    "input",
    "tool_input",
    "action_input",
)
_OTHER_KEYS = ("type", "id", "thought", "thoughts", "reasoning")

# The open model families' own markup for a call, for when a server leaves it unparsed.
_TOOL = r"([\w.-]{1,80})"
# Each of these names the tool, and is followed by the arguments as a JSON object.
_JSON_HEADS = (
    rf"\[TOOL_CALLS\]\s*{_TOOL}(?:\[CALL_ID\]\w*)?(?:\[ARGS\])?",  # Mistral
    rf"<\|tool_call_begin\|>\s*{_TOOL}:\d+\s*<\|tool_call_argument_begin\|>",  # Kimi
    rf"<｜tool▁call▁begin｜>function<｜tool▁sep｜>{_TOOL}\s*```json",  # noqa: RUF001  # DeepSeek V3
    rf"<｜tool▁call▁begin｜>{_TOOL}<｜tool▁sep｜>",  # noqa: RUF001  # DeepSeek V3.1
    rf"to=functions\.{_TOOL}[^{{\n]{{0,80}}",  # gpt-oss
)
_BEFORE_JSON = "(?:" + "|".join(_JSON_HEADS) + r")\s*(?=\{|\Z)"
# Each of these names the tool, and its arguments run up to a closing tag.
_GLM = rf"<tool_call>\s*{_TOOL}\s*(?=<arg_key>|</tool_call>)"
_GEMMA = rf"<\|tool_call>call:{_TOOL}(?=\{{)"

_GLM_ARGUMENT = re.compile(r"<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>", re.S)
_GEMMA_QUOTE = '<|"|>'

# DeepSeek puts this before the names of its tags.
_DSML = "(?:｜DSML｜)?"  # noqa: RUF001
_OPENING = re.compile(
    r"""(?P<json>(?:\[\s*)?\{\s*["'])"""
    rf"""|<(?P<tag>{_DSML}(?:function|invoke))(?:=|\s+name=)["']?(?P<tagged>[\w.-]+)["']?>"""
    r"|(?:^|<tool_call>|<\|(?:python_start|python_tag|tool_call_start)\|>)"
    r"[ \t`\[]{0,12}(?i:(?:action|call): *`?)?(?P<python>\w+)\("
    rf"|(?P<headed>{_BEFORE_JSON})|(?P<glm>{_GLM})|(?P<gemma>{_GEMMA})",
    re.M,
)
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'|[][{}()]""", re.S)
_PARAMETER = re.compile(
    rf"""<{_DSML}parameter(?:=|\s+name=)["']?(\w+)[^<>]{{0,40}}>(.*?)</{_DSML}parameter>""", re.S
)
_NAMES_A_TOOL = re.compile(rf"""["'](?:{"|".join(_NAME_KEYS)})["']\s*:""")


class TextToolCall(NamedTuple):
    """A call in a reply's text, with the offsets where it starts and ends."""

    start: int
    end: int
    # None where a call was begun but cannot be read.
    tool: str | None
    arguments: Any = None
    # How many calls stood together in a list.
    among: int = 1
    # Whether it is in a model's own markup, which its server should have parsed.
    is_markup: bool = False


def read_json(text: str) -> Any:
    """Parse JSON or raise ValueError. Integers that the log cannot hold are left as text."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if value == text.strip():
        # Whoever unwraps text until it is no longer text would go round for ever.
        raise ValueError("only a long number")
    return value


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and any(found[key] != value for key, value in pairs):
        raise ValueError("a key is given twice")
    return found


_DECODER = json.JSONDecoder(
    strict=False,
    parse_int=lambda digits: int(digits) if len(digits) < 19 else digits,
    object_pairs_hook=_without_conflicts,
)


def find_text_calls(text: str, tools: Collection[str]) -> Iterator[TextToolCall]:
    """Yield the calls in order. Text inside a call, such as a chat message, is not searched."""
    at, unclosed = max(0, len(text) - _LOOK_BACK), 0
    while unclosed < _MOST_UNCLOSED and (opening := _OPENING.search(text, at)):
        start, name = opening.start(), opening["python"]
        if name and name not in tools:
            at = opening.end()
            continue
        if closer := _closer(opening):
            end = found + len(closer) if (found := text.find(closer, start)) > 0 else None
        elif opening["headed"]:
            end = _end_of_brackets(text, opening.end())
        else:
            end = _end_of_brackets(text, opening.end() - 1 if name else start)
        if end is None:
            unclosed += 1
            at = len(text) if (found := text.find("\n", opening.end())) < 0 else found
            if not opening["json"] or _NAMES_A_TOOL.search(text, start):
                yield TextToolCall(start, at, None)
            continue
        at = end
        if closer or opening["headed"]:
            body = text[opening.end() : end - len(closer)].strip()
            # The tool's name is the last group that matched.
            tool = [group for group in opening.groups() if group][-1].removeprefix("functions.")
            yield TextToolCall(start, end, tool, _marked_arguments(opening, body), is_markup=True)
        elif name:
            # "sleep() would be a waste" is prose.
            if only_markup(text[end : end + 200].partition("\n")[0]):
                arguments = _keywords(text[opening.start("python") : end])
                yield TextToolCall(start, end, None if arguments is None else name, arguments)
        elif call := _from_json(text[start:end], start, tools):
            yield call


def _closer(opening: re.Match[str]) -> str:
    if opening["tag"]:
        return f"</{opening['tag']}>"
    return "</tool_call>" if opening["glm"] else "<tool_call|>" if opening["gemma"] else ""


def _marked_arguments(opening: re.Match[str], body: str) -> dict[str, Any] | str:
    if opening["tag"]:
        return {key: value.strip() for key, value in _PARAMETER.findall(body)} or body or {}
    # A GLM body that holds anything but arguments is returned unchanged.
    if opening["glm"] and not _GLM_ARGUMENT.sub("", body).strip():
        return {key.strip(): value.strip() for key, value in _GLM_ARGUMENT.findall(body)}
    return _gemma_arguments(body) if opening["gemma"] else body


def only_markup(text: str) -> bool:
    """Whether the text has no words, apart from tags and code fences."""
    return not re.search(r"\w", re.sub(r"<[^<>]{0,40}>|```\w*", "", text))


def _end_of_brackets(text: str, start: int) -> int | None:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] in ("{", "[", "(")) - (token[0] in ("}", "]", ")"))
        if depth == 0:
            return token.end()
    return None


def _from_json(source: str, start: int, tools: Collection[str]) -> TextToolCall | None:
    end = start + len(source)
    try:
        value = read_json(source)
    except ValueError as error:
        value = _literal(_python(source)) if isinstance(error, json.JSONDecodeError) else None
    if not isinstance(value, dict | list):
        return TextToolCall(start, end, None) if _NAMES_A_TOOL.search(source) else None
    if isinstance(value, dict) and "tool_calls" in value:
        value = value["tool_calls"]
    among = len(value) if isinstance(value, list) else 1
    call = _name_and_arguments(value[0] if isinstance(value, list) and value else value, tools)
    return TextToolCall(start, end, *call, among) if call else None


def _name_and_arguments(value: Any, tools: Collection[str]) -> tuple[str, Any] | None:
    if not isinstance(value, dict):
        return None
    for wrapper in ("function", "function_call", "tool_call", "action"):
        if isinstance(value.get(wrapper), dict):
            value = value[wrapper]
    key = next((key for key in _NAME_KEYS if isinstance(value.get(key), str)), None)
    if key is None:
        return None
    if holder := next((holder for holder in _ARGUMENT_KEYS if holder in value), None):
        return value[key], value[holder]
    if key != "tool" and value[key] not in tools:
        return None
    return value[key], {k: v for k, v in value.items() if k != key and k not in _OTHER_KEYS}


def _keywords(source: str) -> dict[str, Any] | None:
    """Return the arguments of `tool(a=1)` or `tool({"a": 1})`. Nothing is run."""
    call = _python(source)
    if not isinstance(call, ast.Call):
        return None
    if call.args:
        given = _literal(call.args[0]) if len(call.args) == 1 and not call.keywords else None
        return given if isinstance(given, dict) else None
    arguments = {str(keyword.arg): _literal(keyword.value) for keyword in call.keywords}
    readable = len(arguments) == len(call.keywords) and ... not in arguments.values()
    return arguments if readable else None


def _python(source: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _literal(node: ast.expr | None) -> Any:
    """Return the value of a literal, or Ellipsis for what is not plain data."""
    try:
        return ... if node is None else ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError, OverflowError):
        return ...


def _gemma_arguments(body: str) -> str:
    """Convert Gemma's arguments to JSON. It has a quotation mark of its own, and bare keys."""
    return "".join(
        json.dumps(part) if n % 2 else re.sub(r"([{,]\s*)(\w+)\s*:", r'\1"\2":', part)
        for n, part in enumerate(body.split(_GEMMA_QUOTE))
    )
