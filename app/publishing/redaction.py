"""Removes keys, tokens, endpoints and local paths from what is published.

Each is replaced by as many asterisks as it had bytes, wherever it stands. So an action still
agrees with its model's reply, a message costs what it did, and the log verifies.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from engine import events as ev
from engine.agents.providers.client import PROMPT_CUT
from engine.agents.providers.redaction import looks_like_key
from engine.errors import InputError
from engine.requests import shared_start

_NO_ERROR_TEXT = "The error's text is not published, since it may name an endpoint."

_SECRET_NAME = re.compile(
    r"(?i)key|token|secret|passw|credential|auth(?!or)|authorization|salt|^AGENTWORLD_SEAT$"
)
_ADDRESS_NAME = re.compile(r"(?i)base|endpoint|url|^AGENTWORLD_DB$")
# A server that checks no key is given one such as "anything", which a briefing may hold as a word.
_NO_SECRET = re.compile(r"(?s).{0,7}|[A-Za-z]{0,11}|[0-9]{0,11}")
# The text may be JSON, so no pattern takes in a quote or a backslash.
_REST = r"""[^\s"'`\\<>|,;()\[\]{}]*"""
_URL = re.compile(rf"(?:https?|wss?|tcp|sqlite|postgres(?:ql)?(?:\+\w+)?)://{_REST}")
_IP_AND_PORT = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}:[0-9]{2,5}")
# A setting that is a path on any machine.
_PATH_SETTING = re.compile(r"/[^/\s]+/.+")
# A label cuts a long parameter short, and ends it so.
_CUT = re.compile(r"\.\.\.[0-9a-f]{6}")
_LONG_WORD = re.compile(r"(?:\\[nrt])?([\w*.-]{19,})")


class Redactor:
    """Masks what is private to this machine.

    `settings` are the stored teams' and episodes'. The teams' `labels` stay distinct when masked.
    """

    def __init__(self, settings: Iterable[Any], labels: Iterable[str] = ()) -> None:
        named = {pair for one in settings for pair in _texts(one)}
        paths = {text for _, text in named if _PATH_SETTING.fullmatch(text)}
        variables = {value for name, value in named if name == "key_env"}
        named |= {("key", os.environ[name]) for name in variables if name in os.environ}
        named |= set(os.environ.items())
        keys = {
            text.strip() for name, text in named if name != "key_env" and _is_secret(name, text)
        }
        urls = (text for name, text in named if _ADDRESS_NAME.search(name))
        secrets = keys | paths | {host for url in urls for host in _hosts(url)}
        self._secrets = [
            (form, _mask(secret))
            for secret in sorted(secrets, key=len, reverse=True)
            for form in dict.fromkeys(_forms(secret))
        ]
        files = (Path(text) for name, text in named if name in ("model", "agent", "verifier"))
        folders = {Path.home(), Path.cwd(), *(file.parent for file in files if file.is_absolute())}
        own = {form for folder in folders if folder.name for form in _forms(str(folder))}
        roots = {f"{top}/" for top in Path("/").iterdir()} | {"/home/", "/Users/", "~/"}
        starts = "|".join(map(re.escape, sorted(own | roots, key=len, reverse=True)))
        self._path = re.compile(rf"(?:{starts}){_REST}")
        self._labels: list[tuple[str, str]] = []
        self._labels = sorted(dict(self._numbered(labels)).items(), key=lambda at: -len(at[0]))

    def text(self, text: str, public_urls: Collection[str] = ()) -> str:
        """Mask plain text or JSON. Of its URLs, only the `public_urls` are kept."""
        for form, numbered in self._labels:
            text = text.replace(form, numbered)
        text = _URL.sub(lambda url: url[0] if url[0] in public_urls else _mask(url[0]), text)
        for form, mask in self._secrets:
            text = text.replace(form, mask)
        text = self._without_cut_secrets(text)
        text = self._path.sub(_without_path, text)
        return _LONG_WORD.sub(_without_key, _IP_AND_PORT.sub(lambda at: _mask(at[0]), text))

    def settings(self, settings: Any) -> Any:
        """Mask a team's settings, where a value's name may be all that shows it to be secret."""
        text = ev.encode(settings).decode()
        for secret in {value for name, value in _texts(settings) if _is_secret(name, value)}:
            text = text.replace(ev.encode(secret).decode(), f'"{_mask(secret)}"')
        return json.loads(self.text(text))

    def bundle(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Mask a bundle's lines. Raises InputError if a task or guideline would change."""
        public_urls: list[str] = []
        for chunk in chunks:
            for line in chunk.splitlines():
                data = msgspec.json.decode(line)
                if data.get("kind") == "start":
                    task = data["scenario"]
                    public_urls = self._urls_in_hashed(task, f"The task `{task['id']}`")
                elif data.get("record") == "judgment":
                    for kind in data["data"].keys() & {"guideline", "question"}:
                        own = data["data"][kind]
                        public_urls += self._urls_in_hashed(own, f"The {kind} `{own['name']}`")
                elif data.get("record") == "episode":
                    data["provenance"] = self.settings(data["provenance"])
                if data.get("record") in ("episode", "sweep"):
                    # Names and tags are the owner's private notes.
                    data.pop("details", None)
                _drop_error_text(data)
                # Encoded again, since an imported line may write any character as an escape.
                yield self.text(ev.encode(data).decode(), public_urls).encode() + b"\n"

    def _numbered(self, labels: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Where labels would be masked alike, yield each with a number in its last asterisks."""
        alike = defaultdict[str, list[str]](list)
        for label in dict.fromkeys(labels):
            alike[self.text(label)].append(label)
        for masked, own in alike.items():
            before, _, after = masked.rpartition("*")
            for number, label in enumerate(own if len(own) > 1 else (), 1):
                public = f"{before.removesuffix('*' * (len(str(number)) - 1))}{number}{after}"
                yield from zip(_forms(label), _forms(public), strict=True)

    def _without_cut_secrets(self, text: str) -> str:
        for end in reversed([cut.start() for cut in _CUT.finditer(text)]):
            starts = (form[:n] for form, _ in self._secrets for n in range(4, min(len(form), 100)))
            shown = max((one for one in starts if text.endswith(one, 0, end)), key=len, default="")
            text = text[: end - len(shown)] + _mask(shown) + text[end:]
        return text

    def _urls_in_hashed(self, data: dict[str, Any], name: str) -> list[str]:
        """Return the URLs of something that is known by its hash, and so cannot be masked."""
        urls = _URL.findall(text := ev.encode(data).decode())
        if (masked := self.text(text, urls)) != text:
            at = shared_start(list(text), list(masked))
            raise InputError(
                f"{name} holds a key, an endpoint or a local path, after "
                f"`{masked[max(0, at - 40) : at]}`. Readers could not check it without that. "
                "Take it out, and run the sweep again under a new name."
            )
        return urls


def _drop_error_text(line: dict[str, Any]) -> None:
    """An error quotes a provider or a library, which can name a host in any way."""
    if line.get("kind") == "end" and line["status"] == "error":
        line["reason"] = _NO_ERROR_TEXT
    judged = line["data"].get("calls", []) if line.get("record") == "judgment" else []
    for call in [line] if line.get("kind") == "model_call" else judged:
        call["reply"] |= dict.fromkeys(call["reply"].keys() & {"error", PROMPT_CUT}, _NO_ERROR_TEXT)


def _texts(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Yield each text in some JSON, with its key."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _texts(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner, name)


def _is_secret(name: str, value: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _NO_SECRET.fullmatch(value.strip())


def _hosts(url: str) -> Iterator[str]:
    """Yield the ways to name a URL's server. A host that is a plain word needs its port."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return
    names = (parts.netloc.rpartition("@")[2], parts.hostname, parts.password)
    yield from (name for name in names if name and not name.isalpha() and len(name) > 3)


def _forms(text: str) -> list[str]:
    """The text as it is, and in up to three layers of JSON: arguments, a request and a line."""
    forms = [text]
    for _ in range(3):
        forms += [json.dumps(f, ensure_ascii=only)[1:-1] for f in forms for only in (True, False)]
    return forms


def _mask(text: str) -> str:
    return "*" * len(text.encode(errors="replace"))


def _without_path(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - 2) : found.start()]
    is_within_a_name = re.search(r"[\w.-]\Z", before) and not re.fullmatch(r"\\[nrt]", before)
    return found[0] if is_within_a_name else _mask(found[0])


def _without_key(word: re.Match[str]) -> str:
    return word[0].replace(word[1], _mask(word[1])) if looks_like_key(word[1]) else word[0]
