"""Answers that FastAPI cannot describe by itself: msgspec structs, and files."""

from typing import Any, get_args

import msgspec
from fastapi import Response

Responses = dict[int | str, dict[str, Any]]

# The schemas that `answers_with` refers to, for the OpenAPI document.
COMPONENTS: dict[str, Any] = {}

# It has no `type`, since the file may be JSON.
A_FILE: Responses = {200: {"content": {"*/*": {"schema": {"format": "binary"}}}}}


def answers_with(kind: Any) -> Responses:
    # Different modules have their own `Pair` or `Progress`, so each answer has its own names.
    prefix = f"{(get_args(kind) or [kind])[0].__name__}."
    template = f"#/components/schemas/{prefix}{{name}}"
    (schema,), parts = msgspec.json.schema_components([kind], ref_template=template)
    for name, part in parts.items():
        known = COMPONENTS.setdefault(prefix + name, part)
        assert known == part, f"Two answers are called {prefix} Rename one."
    return {200: {"content": {"application/json": {"schema": schema}}}}


def saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def as_json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")
