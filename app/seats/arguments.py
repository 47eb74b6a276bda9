"""Reads a tool call from the command line: the tool's name, then NAME=VALUE or one JSON object."""

import json
import shlex
from collections.abc import Sequence
from typing import Any

from engine.agents.protocol import Call
from engine.agents.sanitize import to_storable
from engine.errors import InputError
from engine.world.tools import ALL_SCHEMAS


def read_call(line: str) -> Call:
    tool, _, rest = line.strip().partition(" ")
    try:
        words = [rest] if rest.lstrip().startswith("{") else shlex.split(rest)
    except ValueError as error:
        raise InputError(f"Cannot read the call: {error}.") from None
    return Call(tool, to_storable(read_arguments(tool, words, list(ALL_SCHEMAS.values()))))


def read_arguments(
    tool: str, words: Sequence[str], schemas: list[dict[str, Any]]
) -> dict[str, Any]:
    """A shell has only text, so a value is a number where the tool takes one."""
    if len(words) == 1 and words[0].lstrip().startswith("{"):
        try:
            arguments: dict[str, Any] = json.loads(words[0])
        except (ValueError, RecursionError) as error:
            raise InputError(f"The arguments are not valid JSON: {error}.") from None
        return arguments
    fields: dict[str, Any] = next(
        (s["parameters"]["properties"] for s in schemas if s["name"] == tool), {}
    )
    arguments = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals or not name.isidentifier() or name in arguments:
            raise InputError(
                f"Cannot read `{word[:60]}`. Give each argument once as NAME=VALUE, and quote a "
                'value with spaces: target="Old Mill". Nothing was done.'
            )
        is_number = fields.get(name, {}).get("type") == "integer" and value.isdecimal()
        arguments[name] = int(value) if is_number and len(value) < 19 else value
    return arguments
