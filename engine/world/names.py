"""Matching the names that agents write, and writing quantities for them."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache


class Refusal(Exception):
    """The action cannot be done. Raised before anything changes, in words a model can act on."""


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Case, quotes, and the choice of space, hyphen or underscore make no difference."""
    return re.sub(r"[\s_-]+", "-", re.sub("['\"`\u2019]", "", name).strip().casefold())


def match_name(name: str, choices: Collection[str]) -> str | None:
    if name in choices:
        return name
    key = name_key(name)
    for choice in choices:
        if name_key(choice) == key:
            return choice
    return None


def item_list(items: Mapping[str, int]) -> str:
    return ", ".join([f"{count} {item}" for item, count in items.items()]) or "nothing"


def skill_list(skills: Mapping[str, int]) -> str:
    return ", ".join([f"{skill} {level}" for skill, level in skills.items()])
