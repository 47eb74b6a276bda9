"""A number with its noun, for messages and pages."""

import msgspec


def json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
