"""Reads a team as a program gives it: a name, the path of a file, or a dict."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from engine.errors import InputError
from engine.teams import TeamSpec, parse_team, team_from_dict

Team = str | os.PathLike[str] | Mapping[str, Any]


def read_team(team: Team, api_base: str | None) -> TeamSpec:
    check_team(plain := as_plain(team))
    return (parse_team if isinstance(plain, str) else team_from_dict)(plain, api_base)


def check_team(plain: object) -> None:
    if not isinstance(plain, str | dict):
        raise InputError(f"A team is a name, a file or a dict, not a {type(plain).__name__}.")


def as_plain(value: Any) -> Any:
    """Return settings as a file would hold them: dicts, lists, text and Python's own numbers."""
    if hasattr(value, "act"):
        name = getattr(value, "__name__", type(value).__name__)
        raise InputError(
            "Each seat loads its own copy of an agent, so give the class by its file, as in "
            f'"mine.py:{name}". In a notebook, `%%writefile mine.py` saves a cell.'
        )
    if isinstance(value, Mapping):
        return {key: as_plain(inner) for key, inner in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [*map(as_plain, value)]
    # A number from numpy or pandas.
    return value.item() if hasattr(value, "item") else value
