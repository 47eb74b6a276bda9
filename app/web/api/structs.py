"""Answers that FastAPI cannot describe by itself: msgspec structs, and files."""

from typing import Any

import msgspec
from fastapi import Response

Responses = dict[int | str, dict[str, Any]]

# The schemas that `answers_with` refers to, for the OpenAPI document. The prefix keeps their
# names apart from those of pydantic's models.
COMPONENTS: dict[str, Any] = {}
_PREFIX = "struct."

A_FILE: Responses = {200: {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}}


def answers_with(kind: Any) -> Responses:
    template = f"#/components/schemas/{_PREFIX}{{name}}"
    (schema,), parts = msgspec.json.schema_components([kind], ref_template=template)
    COMPONENTS.update({_PREFIX + name: part for name, part in parts.items()})
    return {200: {"content": {"application/json": {"schema": schema}}}}


def as_json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")
