"""Describes records from their JSON Schemas and the OpenAPI document."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, cast

import msgspec

from app.web.application import create_app
from docs.generate.markdown import code, key_lines, link, one_line
from docs.generate.source import SourceClass, source_classes

Schema = dict[str, Any]


def record_name(reference: str) -> str:
    """A schema's name without the prefix that the OpenAPI document gives to msgspec's."""
    return re.split(r"[/.]", reference)[-1]


def references(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict) and "$ref" in schema:
        yield record_name(schema["$ref"])
    elif isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from references(part)


def title_of(name: str) -> str:
    """`GateSpec` is "Gate", and `CceFigures` is "CCE figures"."""
    words = " ".join(re.findall("[A-Z][a-z]*", name.removesuffix("Spec"))).capitalize()
    return re.sub(r"(?i)\bcce\b", "CCE", words)


def choices(schema: Schema) -> list[Any]:
    options = [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    return [*schema.get("enum", ()), *(value for option in options for value in choices(option))]


def key_facts(schema: Schema, page: str = "") -> Iterator[str]:
    """The records that a key holds, and the values that it can have."""
    names = dict.fromkeys(references(schema))
    options = [schema, *schema.get("anyOf", ())]
    if held := ", ".join(link(title_of(name), page) for name in names):
        if any(option.get("type") == "array" for option in options):
            held = f"list of {held}"
        elif any(option.get("type") == "object" for option in options):
            held = f"by name: {held}"
    yield held
    yield code(value for value in choices(schema) if value is not None)


def input_facts(schema: Schema, is_required: bool) -> Iterator[str]:
    if is_required:
        yield "required"
    elif (default := schema.get("default")) and not isinstance(default, dict):
        yield f"default `{default if isinstance(default, str) else json.dumps(default)}`"


class Records:
    """Sections that describe some records and all that they hold, each once."""

    def __init__(self, schemas: dict[str, Schema], inputs: Iterable[str] = ()) -> None:
        self.schemas = {record_name(name): schema for name, schema in schemas.items()}
        self.inputs = set(self.below(inputs))
        self.written: set[str] = set()
        self.heirs = Counter(base for name in self.schemas for base in self.source(name).bases)

    def source(self, name: str) -> SourceClass:
        """The class of that name whose fields fit best. A generic one is named `Class_Item_`."""
        keys = self.schemas[name].get("properties", {}).keys()
        found = source_classes(name.partition("_")[0]) or [SourceClass(name, "", [], {})]
        return max(found, key=lambda each: len(each.all_comments().keys() & keys))

    def below(self, roots: Iterable[str]) -> list[str]:
        """These records and all that they hold, depth first."""
        found: dict[str, None] = {}
        waiting = [*roots]
        while waiting:
            if (name := waiting.pop(0)) not in found:
                found[name] = None
                waiting[:0] = references(self.schemas[name])
        return [*found]

    def sections(self, roots: Iterable[str], level: str) -> Iterator[str]:
        for name in self.below(roots):
            yield from self.section(name, self.source(name), f"{level} {title_of(name)}", level)

    def section(self, name: str, source: SourceClass, heading: str, level: str) -> Iterator[str]:
        """The keys of the schema `name` that `source` has, and then those of its shared base."""
        if heading in self.written:
            return
        self.written.add(heading)
        base = next(filter(self.is_shared, source.ancestors()), None)
        inherited = base.all_comments() if base else {}
        comments, schema = source.all_comments(), self.schemas[name]
        keys = []
        for key, field in schema.get("properties", {}).items():
            is_own = key in comments or source == self.source(name)
            if is_own and key not in inherited:
                facts = [*key_facts(field)]
                if name in self.inputs:
                    facts += input_facts(field, key in schema.get("required", ()))
                keys.append((key, facts, one_line(field.get("description") or comments.get(key))))
        also = f"Extends {link(title_of(base.name))}." if base else ""
        yield from (heading, one_line(f"{source.docstring} {also}"), key_lines(keys))
        if base:
            yield from self.section(name, base, f"{level} {title_of(base.name)}", level)

    def is_shared(self, base: SourceClass) -> bool:
        """Whether a base class has a section, so that its keys are described only once."""
        is_reused = base.name in self.schemas or self.heirs[base.name] > 1
        return is_reused and len(base.comments) > 2


def struct_schemas(kinds: Iterable[Any]) -> dict[str, Schema]:
    return {k: v for kind in kinds for k, v in msgspec.json.schema_components([kind])[1].items()}


@cache
def openapi() -> Schema:
    """The OpenAPI document, with schemas named after their classes so that those can be found."""
    # Describing the routes opens no database.
    app = create_app(cast(Any, None))
    # This returns a copy with the published names, and keeps the original.
    app.openapi()
    return cast(Schema, app.openapi_schema)


def operations() -> Iterator[tuple[str, str, Schema]]:
    for path, methods in openapi()["paths"].items():
        yield from ((method.upper(), path, operation) for method, operation in methods.items())


def answer_of(operation: Schema) -> tuple[str, Schema]:
    """The status of a success, and its schema."""
    status = min(operation["responses"])
    return status, json_in(operation["responses"][status])


def json_in(message: Schema) -> Schema:
    return dict(message.get("content", {}).get("application/json", {}).get("schema", {}))
