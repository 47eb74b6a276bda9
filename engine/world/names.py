"""Matches the names that agents write, and formats items and skills for them."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache


class Refusal(Exception):
    """An action cannot be done. Raise it before changing anything, and say what would help."""


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without case or quotes, and with spaces, hyphens and underscores made alike."""
    return re.sub(r"[\s_-]+", "-", re.sub("['\"`\u2019]", "", name).strip().casefold())


def match_name(name: str, choices: Collection[str]) -> str | None:
    """The choice that has the same `name_key` as the name, or None."""
    if name in choices:
        return name
    key = name_key(name)
    for choice in choices:
        if name_key(choice) == key:
            return choice
    return None


def item_list(items: Mapping[str, int]) -> str:
    """Items in words, such as "2 log, 1 axe"."""
    return ", ".join([f"{count} {item}" for item, count in items.items()]) or "nothing"


def skill_list(skills: Mapping[str, int]) -> str:
    """Skills in words, such as "mining 10, combat 5"."""
    return ", ".join([f"{skill} {level}" for skill, level in skills.items()])
