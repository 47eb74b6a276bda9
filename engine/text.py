"""Small helpers that turn values into text."""

from collections.abc import Sequence

import msgspec


def json_text(value: object) -> str:
    """Compact JSON, with no spaces."""
    return msgspec.json.encode(value).decode()


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 round" or "1,200 rounds"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """Words as a list in a sentence, such as "a, b and c"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
