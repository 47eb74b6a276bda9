"""Reads the YAML files that users write, and names the line of whatever is wrong in them."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer, MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from engine.errors import InputError, did_you_mean
from engine.userfiles import MAX_BYTES, read_text

MAX_DEPTH = 40
# The parser's time goes by values and not by bytes, and 1 MB can hold half a million.
MAX_VALUES = 50_000
MAX_PROBLEMS_SHOWN = 8
# To explain and locate a problem takes a search, so only so many are looked at.
_MAX_PROBLEMS_COUNTED = 100
_SURROGATE = re.compile("[\ud800-\udfff]")

Location = Sequence[str | int]
Problem = tuple[Location, str]


class Data(BaseModel):
    """The base class of frozen, validated input. An unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, str_strip_whitespace=True
    )


M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class YamlFile:
    """A parsed file, which remembers the line of each value."""

    path: Path
    data: dict[str, Any]
    # None for a dict from a program, which has no lines. `path` then only names it.
    root: Node | None = None

    def parse(self, model: type[M]) -> M:
        """Validate the data, or raise an InputError that gives the line of each problem."""
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            keys = _keys_of(model)
            raise self.error(_explain(detail, keys) for detail in error.errors()) from None

    def error(self, problems: Iterable[Problem]) -> InputError:
        """An error that lists the first few problems, each with its file and line."""
        rest = iter(problems)
        counted = islice(rest, _MAX_PROBLEMS_COUNTED)
        lines = list(dict.fromkeys(self._locate(where) + what for where, what in counted))
        if next(rest, None):
            lines[MAX_PROBLEMS_SHOWN:] = ["... and many more."]
        elif len(lines) > MAX_PROBLEMS_SHOWN:
            lines[MAX_PROBLEMS_SHOWN:] = [f"... and {len(lines) - MAX_PROBLEMS_SHOWN} more."]
        return InputError("\n".join(lines))

    def _locate(self, where: Location) -> str:
        if self.root is None:
            keys = ".".join(step for step in where if isinstance(step, str))
            return f"{self.path}: " + (f"{keys}: " if keys else "")
        node, line, trail = self.root, self.root.start_mark.line, []
        for step in where:
            if isinstance(node, SequenceNode) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
                line = node.start_mark.line
            elif isinstance(node, MappingNode):
                for key, value in node.value:
                    if key.value == str(step):
                        node, line = value, key.start_mark.line
                        trail.append(str(step))
                        break
        return f"{self.path}, line {line + 1}: " + (f"{'.'.join(trail)}: " if trail else "")


def read_yaml(path: Path, limits: Mapping[str, int] | None = None) -> YamlFile:
    return parse_yaml(read_text(path), path, limits)


def parse_yaml(text: str, path: Path, limits: Mapping[str, int] | None = None) -> YamlFile:
    """Parse a document whose top level is a mapping.

    `path` only names the text in errors. `limits` gives, by top-level key, the most entries that it
    may have.
    """
    if len(text) > MAX_BYTES:
        raise InputError(f"{path} is over the limit of 1 MB.")
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH
    composer = _BoundedComposer(yaml, path, limits or {})
    try:
        with warnings.catch_warnings(action="ignore"):
            root = _only_document(path, list(yaml.compose_all(text)))
            if composer.has_aliases:
                _check_expanded_size(path, root)
            data = yaml.constructor.construct_document(root)
    except MaxDepthExceededError:
        raise InputError(f"{path} is nested more than {MAX_DEPTH} levels deep.") from None
    except MarkedYAMLError as error:
        raise InputError(_syntax_error(path, text, error)) from None
    except InputError:
        raise
    except Exception as error:
        # At a bad tag or escape, the library lets out whatever Python raised.
        raise InputError(f"{path} is not valid YAML: {str(error)[:200]}") from None
    return YamlFile(path, data, root)


class _BoundedComposer(Composer):
    """Refuses a file at the value that passes a limit, without parsing the rest."""

    def __init__(self, yaml: YAML, path: Path, limits: Mapping[str, int]) -> None:
        # This makes it the composer that `yaml` uses.
        super().__init__(yaml)
        self._path, self._limits = path, limits
        self._values, self._top_key = 0, ""
        self.has_aliases = False

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise self._refusal(f"the file is over the limit of {MAX_VALUES:,} keys and values.")
        if self.depth == 1:
            self._top_key = index.value if isinstance(index, ScalarNode) else ""
        elif self.depth == 2 and len(parent.value) == self._limits.get(key := self._top_key):
            raise self._refusal(f"{key}: too many; the limit is {len(parent.value):,} {key}.")
        return super().compose_node(parent, index)

    def compose_scalar_node(self, anchor: Any) -> Any:
        node = super().compose_scalar_node(anchor)
        if _SURROGATE.search(node.value):
            # JSON escapes an emoji as two halves, which the YAML parser leaves apart.
            try:
                node.value = node.value.encode("utf-16", "surrogatepass").decode("utf-16")
            except UnicodeDecodeError:
                raise InputError(
                    f"{self._path}, line {node.start_mark.line + 1}: a `\\u` escape here is half "
                    "of a character. Remove it, or add the other half."
                ) from None
        return node

    def return_alias(self, a: Any) -> Any:
        self.has_aliases = True
        return a

    def _refusal(self, what: str) -> InputError:
        line = self.parser.peek_event().start_mark.line
        return InputError(f"{self._path}, line {line + 1}: {what}")


def _only_document(path: Path, documents: list[Node]) -> Node:
    filled = [document for document in documents if document.value != ""]
    if len(filled) > 1:
        line = filled[1].start_mark.line + 1
        raise InputError(f"{path}, line {line}: a second document starts here. Keep one to a file.")
    if not filled:
        raise InputError(f"{path} is empty.")
    if not isinstance(filled[0], MappingNode):
        raise InputError(f"{path} must hold `key: value` lines at its top level.")
    return filled[0]


def _check_expanded_size(path: Path, root: Node) -> None:
    """Aliases let a small file stand for a huge one, so count each as what it stands for."""
    left, stack = MAX_BYTES, [(root, 0)]
    while stack:
        node, depth = stack.pop()
        if depth > MAX_DEPTH:
            raise InputError(f"{path} is nested more than {MAX_DEPTH} levels deep.")
        if isinstance(node, MappingNode):
            stack += [(part, depth + 1) for pair in node.value for part in pair]
        elif isinstance(node, SequenceNode):
            stack += [(part, depth + 1) for part in node.value]
        left -= len(node.value) + 1
        if left < 0:
            raise InputError(f"{path} is over the limit of 1 MB once its aliases are expanded.")


def _syntax_error(path: Path, text: str, error: MarkedYAMLError) -> str:
    line = error.problem_mark.line if error.problem_mark else 0
    source = "".join(text.split("\n")[line : line + 1])
    hint = " Indent with spaces, not tabs." if "\t" in source else ""
    return f"{path}, line {line + 1}: not valid YAML: {str(error.problem)[:200]}.{hint}"


@cache
def _keys_of(model: type[BaseModel]) -> list[str]:
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return [key for part in parts for key in part.get("properties", {})]


def _explain(detail: ErrorDetails, keys: list[str]) -> Problem:
    where, given = detail["loc"], detail["input"]
    if detail["type"] == "missing":
        return where[:-1], f"`{where[-1]}` is missing."
    if detail["type"] == "extra_forbidden":
        others = [key for key in keys if key != where[-1]]
        return where, "no such key here." + did_you_mean(str(where[-1]), others)
    message = detail["msg"].removeprefix("Value error, ").rstrip(".")
    if detail["type"] == "string_pattern_mismatch":
        message = "A name is one word of letters, digits, `-` and `_`"
    got = "" if isinstance(given, dict | list) else f" (got {str(given)[:60]!r})"
    return where, f"{message}{got}."
