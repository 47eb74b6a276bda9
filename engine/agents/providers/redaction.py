"""Keeps API keys out of what is stored and shown."""

import os
import re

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


def redact(text: str, key_env: str | None = None) -> str:
    """Replace every key in the text with `[key]`. `key_env` names one more secret variable.

    Providers quote the key that they refuse, and HTTP libraries the header or URL that it was in.
    """
    keys = [
        value.strip()
        for name, value in os.environ.items()
        if name == key_env or _SECRET_NAME.search(name)
    ]
    for key in sorted(keys, key=len, reverse=True):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, "[key]").replace(repr(key)[1:-1], "[key]")
    return _LABELLED.sub(r"\1[key]", _KEY.sub("[key]", text))
