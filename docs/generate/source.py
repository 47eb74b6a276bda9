"""Reads classes from the source, with the comment above each field."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import cast

from docs.generate.markdown import one_line

ROOT = Path(__file__).parents[2]
PACKAGES = ("app", "annotation", "engine", "tasks")


@dataclass(frozen=True)
class SourceClass:
    name: str
    docstring: str
    bases: list[str]
    # The comment above each field that the class itself declares, by the field's key.
    comments: dict[str, str]

    def ancestors(self) -> Iterator["SourceClass"]:
        for name in self.bases:
            for base in source_classes(name):
                yield base
                yield from base.ancestors()

    def all_comments(self) -> dict[str, str]:
        classes = reversed([self, *self.ancestors()])
        return {key: text for each in classes for key, text in each.comments.items()}


@cache
def class_sources() -> dict[str, list[str]]:
    """By a class's name, the text of each module that defines such a class."""
    found = defaultdict(list)
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        for name in re.findall(r"\nclass (\w+)", source):
            found[name].append(source)
    return found


parse = cache(ast.parse)


@cache
def source_classes(name: str) -> list[SourceClass]:
    return [
        read_class(node, source.splitlines())
        for source in class_sources()[name]
        for node in cast(ast.Module, parse(source)).body
        if isinstance(node, ast.ClassDef) and node.name == name
    ]


def read_class(node: ast.ClassDef, lines: list[str]) -> SourceClass:
    comments = {}
    for field in node.body:
        if isinstance(field, ast.AnnAssign) and "ClassVar" not in ast.unparse(field.annotation):
            alias = re.search(r"\balias='(\w+)'", ast.unparse(field))
            above = map(str.strip, reversed(lines[: field.lineno - 1]))
            comment = reversed([*takewhile(lambda line: line.startswith("#"), above)])
            key = alias[1] if alias else ast.unparse(field.target)
            comments[key] = one_line(" ".join(line[1:] for line in comment))
    bases = [ast.unparse(base).partition("[")[0] for base in node.bases]
    return SourceClass(node.name, one_line(ast.get_docstring(node)), bases, comments)
