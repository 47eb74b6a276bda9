"""Pieces of Markdown."""

import re
from collections.abc import Iterable
from itertools import groupby


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def link(title: str, page: str = "") -> str:
    anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
    return f"[{title}]({page}#{anchor})"


def bullet(name: str, facts: Iterable[str], meaning: str) -> str:
    said = "; ".join(filter(None, facts))
    return f"- {name}{f' ({said})' if said else ''}{f': {meaning}' if meaning else ''}"


def key_lines(keys: Iterable[tuple[str, list[str], str]]) -> str:
    """A list of keys with their facts and meanings. Neighbours without a meaning share a line."""
    lines = []
    for is_described, run in groupby(keys, key=lambda key: bool(key[2])):
        items = [bullet(f"`{key}`", facts, meaning) for key, facts, meaning in run]
        lines += items if is_described else [",".join(items).replace(",- ", ", ")]
    return "\n".join(lines)
