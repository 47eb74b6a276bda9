"""JSON as text, in its shortest form."""

import msgspec


def json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()
