"""Keeps API keys out of what is stored and shown."""

import os
import re
from collections.abc import Iterator
from typing import Any

_KEY = re.compile(
    r"(?<![\w/.-])(?:sk-[\w*.-]{16,}|(?:gsk_|hf_|xai-|pplx-|nvapi-)[A-Za-z0-9_*-]{24,}"
    r"|AIza[\w-]{20,}|AKIA[A-Z0-9]{16})"
)
_LABELLED = re.compile(r"(?i)(bearer\s+|[?&][\w-]*(?:key|token)=|://(?=[^\s/]+@))[^\s\"'&@]+")
_SECRET_NAME = re.compile(r"(?i)KEY|TOKEN|SECRET|PASSWORD")
# Servers that check no key are given one such as "none", which is also a word.
_SHORTEST_KEY = 6


def looks_like_key(text: str) -> bool:
    """Whether the text holds something in the form of a known provider's key."""
    return _KEY.search(text) is not None


def without_text(value: Any) -> Any:
    """Return JSON data with every text in it hidden, since any could be a secret."""
    if isinstance(value, dict):
        return {name: without_text(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [without_text(inner) for inner in value]
    return "[hidden]" if isinstance(value, str) else value


def texts_in(value: Any) -> Iterator[str]:
    """Yield every text among the values of JSON data."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner)


def redact(text: str, key_env: str | None = None, extra_body: Any = None) -> str:
    """Replace every key in the text with `[key]`.

    `key_env` names one more secret variable, and each text in `extra_body` counts as a key.
    Providers quote the key that they refuse, and HTTP libraries the header or URL that it was in.
    """
    keys = [
        value.strip()
        for name, value in os.environ.items()
        if name == key_env or _SECRET_NAME.search(name)
    ]
    for key in sorted([*keys, *texts_in(extra_body)], key=len, reverse=True):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, "[key]").replace(repr(key)[1:-1], "[key]")
    return _LABELLED.sub(r"\1[key]", _KEY.sub("[key]", text))
