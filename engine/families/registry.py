"""Finds the families. To add one, write a module here with a subclass of `Family`."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

from engine.errors import InputError, did_you_mean
from engine.families.family import Family


def _find_families() -> dict[str, Family]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name not in ("instances", "registry"):
            import_module(f"{__package__}.{module.name}")
    kinds = sorted(Family.__subclasses__(), key=lambda kind: kind.name)
    return {kind.name: kind() for kind in kinds}


FAMILIES = _find_families()


def parse_level(name: str) -> tuple[Family, int] | None:
    """Read a name such as `shares@24`. Return None if it is not meant as one.

    Raises InputError for an unknown family, or a level outside the family's limits.
    """
    word, at, level = (part.strip() for part in name.lower().partition("@"))
    if word not in FAMILIES and not (at and re.fullmatch(r"\w+", word) and level.isdecimal()):
        return None
    if word not in FAMILIES:
        hint = did_you_mean(word, FAMILIES) or f" Choose from {', '.join(FAMILIES)}."
        raise InputError(f"There is no task family `{word[:60]}`.{hint}")
    family = FAMILIES[word]
    if not re.fullmatch("[0-9]{1,9}", level) or not family.allows(int(level)):
        given = f"not `{level[:40]}`" if level else f"as in `{word}@{family.levels[0]}`"
        raise InputError(
            f"Give `{word}` a level from {family.min_level} to {family.max_level}, {given}."
        )
    return family, int(level)
