"""Small helpers that turn values into text."""

import msgspec


def json_text(value: object) -> str:
    """Compact JSON, with no spaces."""
    return msgspec.json.encode(value).decode()


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 round" or "1,200 rounds"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
