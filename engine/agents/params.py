"""The parameters of a user's class: which it takes, and whether a team's `params` fit them.

A class can declare them, as `params = {"every": 5, "goal": ...}`. It also takes each one that its
source reads by name, so a class that declares none is still checked before any money is spent.
"""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NoReturn, Self

from engine.agents.base import Agent
from engine.errors import InputError, did_you_mean


@dataclass(frozen=True)
class Signature:
    """What a subclass of `Agent` takes and needs."""

    names: frozenset[str]
    required: frozenset[str]
    # Whether it may take others too: it declares none, and passes `self.params` on whole.
    is_open: bool
    uses_model: bool

    @classmethod
    def of(cls, class_: type[Agent]) -> Self:
        declared = _declared(class_)
        nodes = [node for own in _own_classes(class_) for node in _source(own)]
        indexed = {name for n in nodes if (name := _indexed(n))}
        optional = {name for n in nodes if (name := _optional(n))}
        by_name = sum(bool(_indexed(n) or _optional(n)) for n in nodes)
        required = indexed - optional - declared.keys()
        used = {n.attr for n in nodes if isinstance(n, ast.Attribute) and _is_self(n.value)}
        return cls(
            names=frozenset(declared.keys() | indexed | optional),
            required=frozenset(required | {n for n, value in declared.items() if value is ...}),
            is_open=not declared and (not nodes or sum(map(_is_params, nodes)) > by_name),
            uses_model=any(
                name in used and getattr(class_, name) is getattr(Agent, name)
                for name in ("ask", "default_act")
            ),
        )

    def takes(self, name: str) -> bool:
        return self.is_open or name in self.names

    def check(self, given: Mapping[str, Any], label: str) -> None:
        """Raise InputError for a parameter that is unknown or missing. `label` names the class."""
        if unknown := [name for name in given if not self.takes(name)]:
            hint = did_you_mean(unknown[0], self.names)
            hint = hint or f" It takes {', '.join(sorted(self.names)) or 'none'}."
            raise InputError(
                f"{label} has no parameter `{unknown[0]}`.{hint} A class can declare its "
                "parameters, as in `params = {NAME: DEFAULT}`."
            )
        if missing := sorted(self.required - given.keys()):
            raise InputError(f"{label} {_needs(missing[0])}")


class MissingParam(KeyError):
    """An agent read a parameter that it was not given."""

    def __str__(self) -> str:
        return f"It {_needs(self.args[0])}"


class _Params(dict[str, Any]):
    def __missing__(self, name: str) -> NoReturn:
        raise MissingParam(name)


def params_for(class_: type[Agent], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return one agent's own copy of its parameters: the class's defaults, and those given."""
    defaults = {name: value for name, value in _declared(class_).items() if value is not ...}
    return _Params(defaults | deepcopy(dict(given)))


def _needs(name: str) -> str:
    return (
        f"needs the parameter `{name}`. Give it under `params` in a team file, or give the class "
        f'a default, as in `params = {{"{name}": DEFAULT}}`.'
    )


def _own_classes(class_: type) -> list[type]:
    return [own for own in class_.__mro__ if own not in (Agent, object)]


def _declared(class_: type) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for own in reversed(_own_classes(class_)):
        params = vars(own).get("params", {})
        if not (isinstance(params, Mapping) and all(isinstance(name, str) for name in params)):
            raise InputError(
                f"`params` of the class {own.__name__} must be a dict of names and defaults, as "
                'in {"every": 5}.'
            )
        found |= params
    return found


def _source(class_: type) -> Iterator[ast.AST]:
    """Yield every node of a class's definition, or none if its source cannot be found."""
    try:
        module = ast.parse(inspect.getsource(sys.modules[class_.__module__]))
    except (KeyError, OSError, TypeError, SyntaxError):
        return
    for node in ast.walk(module):
        if isinstance(node, ast.ClassDef) and node.name == class_.__name__:
            yield from ast.walk(node)


def _is_self(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "self"


def _is_params(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "params" and _is_self(node.value)


def _indexed(node: ast.AST) -> str | None:
    """Return NAME of `self.params[NAME]`."""
    match node:
        case ast.Subscript(value, ast.Constant(str(name)), ast.Load()) if _is_params(value):
            return name
    return None


def _optional(node: ast.AST) -> str | None:
    """Return NAME of `self.params.get(NAME)`, `NAME in self.params` and the like."""
    match node:
        case (
            ast.Call(ast.Attribute(value, "get" | "setdefault"), [ast.Constant(str(name)), *_])
            | ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn()], [value])
            | ast.Subscript(value, ast.Constant(str(name)), ast.Store())
        ) if _is_params(value):
            return name
    return None
